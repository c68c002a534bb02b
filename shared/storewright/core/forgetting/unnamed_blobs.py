"""Finds which of a store's blobs its files name, and removes others without racing a new upload."""

import asyncio
import time
from collections.abc import AsyncGenerator, Collection
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from storewright.core.calls import Call
from storewright.core.commits.removed_blobs import Removal, removal_in, removal_key
from storewright.core.journal.records import revisions_naming
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.storage.records import Contended, DocumentStore, Position, Put, Query, get, scan

_REMOVING_SECONDS = 120
# Far longer than any request that saved the bytes before they went.
_REMOVAL_KEPT_SECONDS = 7 * 24 * 3600
_RECORDS_AT_ONCE = 500


class Place(NamedTuple):
    """Where a reading of a store's file records has got to."""

    shelf: int = 0
    record_id: str = ""


class Naming(NamedTuple):
    path: str
    blob: str
    place: Place


async def namings(documents: DocumentStore, store_id: str, after: Place) -> AsyncGenerator[Naming, None]:
    """The blob of each file, and of each of its revisions. This needs no index, so it covers format 1."""
    spaces = Space.both(store_id)
    queries = [Query(space.folder("files")) for space in spaces]
    queries += [Query(space.shelf("journal")).starting_with("files/") for space in spaces]
    for number, query in list(enumerate(queries))[after.shelf :]:
        start = Position("", after.record_id) if number == after.shelf and after.record_id else None
        async for record in scan(documents, replace(query, after=start, limit=_RECORDS_AT_ONCE)):
            if blob := (record.data["values"] or {}).get("blob"):
                path = record.data.get("path") or f"files/{record.key.id}"
                yield Naming(path, blob, Place(number, record.key.id))


async def is_indexed(documents: DocumentStore, store_id: str, blob: str) -> bool:
    """Whether a revision names the blob, of those saved since format 1."""
    for space in Space.both(store_id):
        if await documents.query(revisions_naming(space, blob)):
            return True
    return False


async def remove_unnamed(call: Call, store_id: str, blobs: Collection[str], now: float) -> None:
    """Removes blobs that were not among the `namings`, unless a commit has named them since."""
    outcomes = await asyncio.gather(
        *(_remove(call, store_id, blob, now) for blob in blobs), return_exceptions=True
    )
    for outcome in outcomes:
        if outcome:
            raise outcome


async def _remove(call: Call, store_id: str, blob: str, now: float) -> None:
    key = removal_key(store_id, blob)
    earlier = await get(call.documents, key)
    if earlier and removal_in(earlier)["until"] > max(now, time.time()):
        raise ApiError("unavailable", "Another run may still be removing this blob.")
    expires = time.time() + _REMOVAL_KEPT_SECONDS
    # Well within the time for which commits are kept waiting.
    async with asyncio.timeout(_REMOVING_SECONDS / 4):
        removal = Removal(until=time.time() + _REMOVING_SECONDS)
        (record,) = await call.documents.commit([Put(key, dict(removal), earlier, expires=expires)])
        if not await is_indexed(call.documents, store_id, blob):
            await call.blobs.delete(f"{store_id}/{blob}")
    with suppress(Contended):
        await call.documents.commit([Put(key, dict(Removal(until=0)), record, expires=expires)])
