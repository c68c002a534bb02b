"""The routes that read a whole store out, as it was at one moment, a page at a time."""

import asyncio
import base64
from contextlib import suppress

from storewright.api.contracts import backups
from storewright.api.contracts.backups import (
    BackupBlob,
    BackupBlobBody,
    BackupBody,
    BackupOutline,
    BackupOutlineBody,
    BackupRecords,
    BackupRecordsBody,
    EndedBackup,
)
from storewright.api.cursors import Cursors
from storewright.core.backups.purges import PURGE, outwait_purge
from storewright.core.backups.spooling import begin_spool, continue_spool, spooled_lines
from storewright.core.backups.spools import attachments_folder, backup_in, end_backup, find_backup
from storewright.core.calls import Call, implements
from storewright.core.jobs.resuming import detached, outwait
from storewright.core.routing.domain_lists import domains_of
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.storage.records import Query

_PIECE_BYTES = 2 * 2**20
_WAIT_SECONDS = 20


@implements(backups.READ_RECORDS)
async def read_records(call: Call, body: BackupRecordsBody) -> BackupRecords:
    cursors = Cursors("backup", body.store_id)
    backup_id, page = cursors.place(body.cursor, 2) if body.cursor else ("", "0")
    if backup_id:
        record = await find_backup(call, body.store_id, backup_id[:100])
        if backup_in(record)["place"]:
            record = await continue_spool(call, record)
    else:
        begun = await begin_spool(call, body.store_id)
        if isinstance(begun, str):
            await _wait_a_while(call, body.store_id, begun)
            return {"lines": [], "cursor": cursors.at("", "0"), "waitingFor": begun}
        record = begun
    backup = backup_in(record)
    answer: BackupRecords = {"lines": [], "backupId": record.key.id}
    if backup["place"]:
        return answer | {"cursor": cursors.at(record.key.id, "0")}
    if page not in map(str, range(len(backup["pages"]))):
        raise ApiError("invalid", "This is not a cursor of this store's backup.")
    answer["lines"] = await spooled_lines(call, record, int(page))
    if int(page) + 1 < len(backup["pages"]):
        answer["cursor"] = cursors.at(record.key.id, str(int(page) + 1))
    return answer


async def _wait_a_while(call: Call, store_id: str, awaited: str) -> None:
    """The job or the purge goes on past this, here if its own instance has died."""
    ending = detached(outwait_purge(call, store_id)) if awaited == PURGE else outwait(call, store_id, awaited)
    with suppress(TimeoutError):
        await asyncio.wait_for(ending, _WAIT_SECONDS)


@implements(backups.READ_OUTLINE)
async def read_outline(call: Call, body: BackupOutlineBody) -> BackupOutline:
    view = call.view(body)
    await view.root()
    journals = (Space(body.store_id, "demo").shelf("journal"), Space(body.store_id, "prod").shelf("journal"))
    outline: BackupOutline = {
        "revisions": sum([await call.documents.count(Query(shelf)) for shelf in journals]),
        "domains": await domains_of(view, call.hosts),
        "blobs": await _ids_in(call, body.store_id),
    }
    if body.backup_id:
        record = await find_backup(call, body.store_id, body.backup_id)
        outline["attachments"] = await _ids_in(call, attachments_folder(record.key))
        outline["chatsLeftOut"] = backup_in(record)["chatsLeftOut"]
    return outline


async def _ids_in(call: Call, folder: str) -> list[str]:
    return [name.rpartition("/")[2] for name in await call.blobs.names(folder)]


@implements(backups.READ_BLOB)
async def read_blob(call: Call, body: BackupBlobBody) -> BackupBlob:
    folder = body.store_id
    if body.backup_id or body.attachment:
        record = await find_backup(call, body.store_id, body.backup_id or "none")
        if body.attachment:
            folder = attachments_folder(record.key)
    name = f"{folder}/{body.blob}"
    if (facts := await call.blobs.facts(name)) is None:
        raise ApiError("not_found", f"There is no blob {body.blob}.")
    answer: BackupBlob = {"size": facts.size, "md5": facts.md5}
    if call.blobs.is_remote:
        answer["url"] = await call.blobs.read_link(name, "application/octet-stream")
    else:
        pieces = call.blobs.stream(name, body.offset, min(body.offset + _PIECE_BYTES, facts.size))
        answer["data"] = base64.b64encode(b"".join([piece async for piece in pieces])).decode()
    return answer


@implements(backups.END_BACKUP)
async def end(call: Call, body: BackupBody) -> EndedBackup:
    record = await find_backup(call, body.store_id, body.backup_id)
    await end_backup(call.documents, call.blobs, record.key)
    return {"ended": body.backup_id}
