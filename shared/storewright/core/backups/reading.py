"""The routes that read a whole store out, a page at a time."""

import base64

from storewright.api.contracts import backups
from storewright.api.contracts.backups import (
    BackupBlob,
    BackupBlobBody,
    BackupOutline,
    BackupRecords,
    BackupRecordsBody,
)
from storewright.api.contracts.route import StoreBody
from storewright.api.cursors import Cursors
from storewright.core.backups.kinds import KINDS, STORE_WIDE, exported
from storewright.core.calls import Call, implements
from storewright.core.routing.domain_lists import domains_of
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.jsontext import encode
from storewright.storage.records import DocumentStore, Key, Position, Query, Record, Shelf

_PAGE_RECORDS = 100
_PAGE_BYTES = 4 * 2**20
_PIECE_BYTES = 2 * 2**20


async def records_of(
    documents: DocumentStore, kind: str, store_id: str, after: Key | None = None
) -> list[Record]:
    if kind in STORE_WIDE:
        place = Position("", after.id) if after else None
        return await documents.query(Query(Shelf(kind, store_id), after=place, limit=_PAGE_RECORDS))
    return await documents.below(Shelf(kind, store_id), after, _PAGE_RECORDS)


@implements(backups.READ_OUTLINE)
async def read_outline(call: Call, body: StoreBody) -> BackupOutline:
    view = call.view(body)
    await view.root()
    journals = (Space(body.store_id, "demo").shelf("journal"), Space(body.store_id, "prod").shelf("journal"))
    return {
        "revisions": sum([await call.documents.count(Query(shelf)) for shelf in journals]),
        "domains": await domains_of(view, call.hosts),
        "blobs": [name.rpartition("/")[2] for name in await call.blobs.names(body.store_id)],
    }


@implements(backups.READ_RECORDS)
async def read_records(call: Call, body: BackupRecordsBody) -> BackupRecords:
    cursors = Cursors("backup", body.store_id)
    kind = KINDS[0]
    after = None
    if body.cursor:
        kind, scope, last_id = cursors.place(body.cursor, 3)
        if kind not in KINDS or scope.partition("/")[0] not in ("", body.store_id):
            raise ApiError("invalid", "This is not a cursor of this store's backup.")
        if scope:
            after = Shelf(kind, scope).key(last_id)
    lines: list[str] = []
    size = 0
    for record in await records_of(call.documents, kind, body.store_id, after):
        line = encode(exported(record)).decode()
        lines.append(line)
        size += len(line)
        if size > _PAGE_BYTES or len(lines) == _PAGE_RECORDS:
            return {"lines": lines, "cursor": cursors.at(kind, record.key.shelf.scope, record.key.id)}
    if kind == KINDS[-1]:
        return {"lines": lines}
    next_kind = KINDS[KINDS.index(kind) + 1]
    return {"lines": lines, "cursor": cursors.at(next_kind, "", "")}


@implements(backups.READ_BLOB)
async def read_blob(call: Call, body: BackupBlobBody) -> BackupBlob:
    name = f"{body.store_id}/{body.blob}"
    if (facts := await call.blobs.facts(name)) is None:
        raise ApiError("not_found", f"There is no blob {body.blob}.")
    answer: BackupBlob = {"size": facts.size, "md5": facts.md5}
    if call.blobs.is_remote:
        answer["url"] = await call.blobs.read_link(name, "application/octet-stream")
    else:
        pieces = call.blobs.stream(name, body.offset, min(body.offset + _PIECE_BYTES, facts.size))
        answer["data"] = base64.b64encode(b"".join([piece async for piece in pieces])).decode()
    return answer
