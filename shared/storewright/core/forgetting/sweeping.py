"""Due work that removes the blobs that nothing names, such as a refused write's or a killed upload's.

History goes on naming a blob until a purge, which removes the blob itself. So each is judged only once: a
sweep lists the folder, asks the index about the new ones, and reads the file records only if any is unknown.
"""

import asyncio
from contextlib import aclosing
from typing import NotRequired, TypedDict, cast

from storewright.content.files.names import attachment_blob
from storewright.core.backups.spools import has_open_backup
from storewright.core.calls import Call
from storewright.core.due.records import Due, save_args
from storewright.core.forgetting.unnamed_blobs import Place, is_indexed, namings, remove_unnamed
from storewright.storage.chats import SESSIONS

# Twice as long as an upload may take.
GRACE_SECONDS = 2 * 24 * 3600
_EVERY_SECONDS = 24 * 3600
_BACKUP_WAIT_SECONDS = 3600
_LISTED_AT_ONCE = 1000
_MAX_SUSPECTS = 5000
_AT_ONCE = 20


class _Sweep(TypedDict):
    """The work's args. A sweep judges the blobs that were made after `since`, up to `until`."""

    since: float
    until: float
    # The last blob's name that has been listed. None after the last of all.
    listed: str | None
    # Those that no record has yet been seen to name.
    suspects: list[str]
    # A `Place`, while the file records are read for the suspects; None once they all have been.
    place: NotRequired[tuple[int, str] | None]


async def handle(call: Call, due: Due) -> float:
    if "until" in due.args:
        sweep = cast(_Sweep, dict(due.args))
    else:
        sweep = _Sweep(since=due.args.get("since", 0), until=due.now - GRACE_SECONDS, listed="", suspects=[])
    while sweep["listed"] is not None or sweep["suspects"]:
        if "place" not in sweep:
            await _find_suspects(call, due, sweep)
        elif sweep["place"] is not None:
            await _clear_named(call, due, sweep, Place(*sweep["place"]))
        elif await has_open_backup(call.documents, due.store_id):
            await save_args(call.documents, due, dict(sweep))
            return due.now + _BACKUP_WAIT_SECONDS
        else:
            await remove_unnamed(call, due.store_id, sweep["suspects"][:_AT_ONCE], due.now)
            sweep["suspects"] = sweep["suspects"][_AT_ONCE:]
        if not sweep["suspects"]:
            sweep.pop("place", None)
        if due.is_out_of_time:
            await save_args(call.documents, due, dict(sweep))
            return due.now
    await _remove_deleted_chats_attachments(call, due.store_id, sweep["until"])
    await save_args(call.documents, due, {"since": sweep["until"]})
    return due.now + _EVERY_SECONDS


async def _find_suspects(call: Call, due: Due, sweep: _Sweep) -> None:
    page = await call.blobs.listing(due.store_id, sweep["listed"] or "", _LISTED_AT_ONCE)
    new = [blob.name.partition("/")[2] for blob in page if sweep["since"] < blob.created <= sweep["until"]]
    for start in range(0, len(new), _AT_ONCE):
        some = new[start : start + _AT_ONCE]
        known = await asyncio.gather(*(is_indexed(call.documents, due.store_id, blob) for blob in some))
        sweep["suspects"] += [blob for blob, is_known in zip(some, known, strict=True) if not is_known]
    sweep["listed"] = page[-1].name if len(page) == _LISTED_AT_ONCE else None
    if sweep["listed"] is None or len(sweep["suspects"]) >= _MAX_SUSPECTS:
        sweep["place"] = Place()


async def _clear_named(call: Call, due: Due, sweep: _Sweep, after: Place) -> None:
    suspects = set(sweep["suspects"])
    sweep["place"] = None
    async with aclosing(namings(call.documents, due.store_id, after)) as found:
        async for naming in found:
            suspects.discard(naming.blob)
            if due.is_out_of_time or not suspects:
                sweep["place"] = naming.place
                break
    sweep["suspects"] = sorted(suspects)


async def _remove_deleted_chats_attachments(call: Call, store_id: str, until: float) -> None:
    """A chat's id is never used again, so nothing can come to name these."""
    folder = attachment_blob(store_id, "").rstrip("/")
    after = ""
    while page := await call.blobs.listing(folder, after, _LISTED_AT_ONCE):
        after = page[-1].name
        old = [(blob.name, SESSIONS.key(blob.name.split("/")[-2])) for blob in page if blob.created <= until]
        keys = list({key for _, key in old})
        chats = {record.key for record in await call.documents.get_many(keys) if record} if keys else set()
        for name, key in old:
            if key not in chats:
                await call.blobs.delete(name)
