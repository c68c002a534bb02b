"""A backup that is being made: its record, and its spool, the blobs that hold one moment until it is fetched.

A database keeps a moment for a short time only, and a download may take any time.
"""

import time
from contextlib import suppress
from typing import TypedDict, cast

from storewright.api.rights import Caller
from storewright.core.calls import Call
from storewright.core.due.records import Due, due_put
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.storage.blobs import BlobStore
from storewright.storage.records import (
    Contended,
    Delete,
    DocumentStore,
    Key,
    Put,
    Query,
    Record,
    Shelf,
    get,
    retrying,
)

# A backup whose client has gone is ended this long after its last request.
_KEPT_SECONDS = 24 * 3600
_RENEWED_EVERY_SECONDS = 3600
# Each takes as much room as the store's records, so one more ends the one that was used longest ago.
_MAX_OPEN = 8


class StoredBackup(TypedDict):
    # Whose chats it holds. None for the operator's, which holds everyone's.
    subject: str | None
    moment: str | None
    # The kind that is being spooled, and two texts that name the last record done. None once all are.
    place: list[str] | None
    # The spool's blobs of lines, in order.
    pages: list[str]
    chatsLeftOut: int
    until: float


def backup_in(record: Record) -> StoredBackup:
    return cast(StoredBackup, record.data)


def pages_folder(key: Key) -> str:
    return f"_backups/{key.shelf.scope}/{key.id}"


def attachments_folder(key: Key) -> str:
    return f"{pages_folder(key)}-attachments"


def ended() -> ApiError:
    return ApiError("conflict", "This backup has ended, or something in it has been purged. Begin another.")


async def open_backup(call: Call, store_id: str, moment: str | None, place: list[str]) -> Record:
    now = time.time()
    others = sorted(await _backups(call.documents, store_id), key=lambda each: -backup_in(each)["until"])
    for number, other in enumerate(others, 1):
        if number >= _MAX_OPEN or backup_in(other)["until"] < now:
            await end_backup(call.documents, call.blobs, other.key)
    backup = StoredBackup(
        subject=_reader(call.caller),
        moment=moment,
        place=place,
        pages=[],
        chatsLeftOut=0,
        until=now + _KEPT_SECONDS,
    )
    key = _shelf(store_id).key(new_id("bak"))
    ending = due_put("backup", store_id, backup["until"], {}, key.id)
    record, _ = await call.documents.commit([Put(key, dict(backup)), ending])
    return record


async def find_backup(call: Call, store_id: str, backup_id: str) -> Record:
    """The caller's own backup, which this keeps open."""
    record = await get(call.documents, _shelf(store_id).key(backup_id))
    if record is None or backup_in(record)["subject"] != _reader(call.caller):
        raise ended()
    until = time.time() + _KEPT_SECONDS
    if until - backup_in(record)["until"] > _RENEWED_EVERY_SECONDS:
        with suppress(Contended):
            (record,) = await call.documents.commit([Put(record.key, record.data | {"until": until}, record)])
    return record


async def has_open_backup(documents: DocumentStore, store_id: str) -> bool:
    """Whether a backup may still fetch blobs that the store named at its moment."""
    return any(backup_in(record)["until"] > time.time() for record in await _backups(documents, store_id))


async def end_backups(documents: DocumentStore, blobs: BlobStore, store_id: str) -> None:
    """Ends the store's open backups. Their clients begin again, at a later moment."""
    for record in await _backups(documents, store_id):
        await end_backup(documents, blobs, record.key)


async def end_backup(documents: DocumentStore, blobs: BlobStore, key: Key) -> None:
    async def remove() -> None:
        if record := await get(documents, key):
            await documents.commit([Delete(record)])

    # The record first, so that nobody takes part of a spool for all of it.
    await retrying(remove)
    await blobs.delete_folder(pages_folder(key))
    await blobs.delete_folder(attachments_folder(key))


async def handle(call: Call, due: Due) -> float | None:
    """Removes what a backup has left, if its client or an instance was killed."""
    key = _shelf(due.store_id).key(due.name)
    record = await get(call.documents, key)
    if record and backup_in(record)["until"] > due.now:
        return backup_in(record)["until"]
    await end_backup(call.documents, call.blobs, key)
    return None


def _shelf(store_id: str) -> Shelf:
    return Shelf("backups", store_id)


async def _backups(documents: DocumentStore, store_id: str) -> list[Record]:
    return await documents.query(Query(_shelf(store_id)))


def _reader(caller: Caller) -> str | None:
    return caller.subject if caller.store_id else None
