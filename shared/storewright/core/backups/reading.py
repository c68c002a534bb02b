"""The routes that read a whole store out, a page at a time."""

import base64

from pydantic import Field

from storewright.api.clients.backups import BlobId
from storewright.api.contracts.route import StoreBody
from storewright.api.cursors import Cursors
from storewright.core.backups.kinds import KINDS, STORE_WIDE, exported
from storewright.core.calls import Call, Route, Routes
from storewright.core.routing.domains import domains_of
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.jsontext import Json, encode
from storewright.storage.records import DocumentStore, Key, Position, Query, Record, Shelf

_PAGE_RECORDS = 100
_PAGE_BYTES = 4 * 2**20
_PIECE_BYTES = 2 * 2**20


class RecordsBody(StoreBody):
    cursor: str | None = None


class BlobBody(StoreBody):
    blob: BlobId
    offset: int = Field(default=0, ge=0)


async def records_of(
    documents: DocumentStore, kind: str, store_id: str, after: Key | None = None
) -> list[Record]:
    if kind in STORE_WIDE:
        place = Position("", after.id) if after else None
        return await documents.query(Query(Shelf(kind, store_id), after=place, limit=_PAGE_RECORDS))
    return await documents.below(Shelf(kind, store_id), after, _PAGE_RECORDS)


async def outline(call: Call, body: StoreBody) -> Json:
    """What a backup needs beside records. `revisions` grows with every change to a document."""
    view = call.view(body)
    await view.root()
    journals = (Space(body.store_id, "demo").shelf("journal"), Space(body.store_id, "prod").shelf("journal"))
    return {
        "revisions": sum([await call.documents.count(Query(shelf)) for shelf in journals]),
        "domains": await domains_of(view, call.hosts),
        "blobs": [name.rpartition("/")[2] for name in await call.blobs.names(body.store_id)],
    }


async def records(call: Call, body: RecordsBody) -> Json:
    """A page of a store's records, each as a line of JSON."""
    call.caller.require("members.manage", "A backup")
    cursors = Cursors("backup", body.store_id)
    kind, scope, last = cursors.place(body.cursor, 3) if body.cursor else (KINDS[0], "", "")
    if kind not in KINDS or scope.partition("/")[0] not in ("", body.store_id):
        raise ApiError("invalid", "This is not a cursor of this store's backup.")
    page = await records_of(
        call.documents, kind, body.store_id, Shelf(kind, scope).key(last) if scope else None
    )
    lines, size = [], 0
    for record in page:
        lines.append(encode(exported(record)).decode())
        size += len(lines[-1])
        if size > _PAGE_BYTES or len(lines) == _PAGE_RECORDS:
            return {"lines": lines, "cursor": cursors.at(kind, record.key.shelf.scope, record.key.id)}
    later = KINDS[KINDS.index(kind) + 1 :]
    return {"lines": lines} | ({"cursor": cursors.at(later[0], "", "")} if later else {})


async def blob(call: Call, body: BlobBody) -> Json:
    """A blob's size and MD5, with a signed `url` or, from a folder, a piece of it in base64."""
    name = f"{body.store_id}/{body.blob}"
    if (facts := await call.blobs.facts(name)) is None:
        raise ApiError("not_found", f"There is no blob {body.blob}.")
    described = {"size": facts.size, "md5": facts.md5}
    if call.blobs.is_remote:
        return described | {"url": await call.blobs.read_link(name, "application/octet-stream")}
    pieces = call.blobs.stream(name, body.offset, min(body.offset + _PIECE_BYTES, facts.size))
    return described | {"data": base64.b64encode(b"".join([piece async for piece in pieces])).decode()}


ROUTES: Routes = {
    "/project/backup/outline": Route(StoreBody, "settings.write", outline),
    "/project/backup/records": Route(RecordsBody, "settings.write", records),
    "/project/backup/blob": Route(BlobBody, "settings.write", blob),
}
