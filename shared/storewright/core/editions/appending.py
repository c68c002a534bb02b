"""Saves a commit together with its log entry, and moves the head."""

import asyncio
import time
from collections.abc import Sequence
from weakref import WeakValueDictionary

from storewright.core.due.records import due_key, due_put
from storewright.core.editions.head import Head, Point, head_in, head_put, read_head
from storewright.core.editions.log import LoggedWrite, entry_put, logged_writes
from storewright.core.journal.records import timed
from storewright.core.space import Space
from storewright.ids import new_id
from storewright.storage.guarded import GuardedStore
from storewright.storage.records import Contended, DocumentStore, Record, Write, get, pause, retrying

SNAPSHOT = "snapshot"
# A new instance catches up with what its snapshot lacks, at a read or two for each record.
RECORDS_A_SNAPSHOT = 50
_SNAPSHOT_AFTER_SECONDS = 60
_ATTEMPTS = 8
_TICK_SECONDS = 1e-5

_locks: WeakValueDictionary[tuple[int, Space], asyncio.Lock] = WeakValueDictionary()


class SiteHeld(Exception):
    """A job is writing the next edition, so nothing else may write to the space. Nothing was written."""

    def __init__(self, job_id: str) -> None:
        super().__init__(job_id)
        self.job_id = job_id


async def commit_logged(
    documents: GuardedStore, space: Space, writes: Sequence[Write], job_id: str | None = None
) -> list[Record]:
    """Commits the writes. Unless a job holds the head, what they do to the site is an edition at once."""
    logged = logged_writes(space, writes)
    if not logged:
        return await documents.commit(writes)
    async with _locks.setdefault((id(documents.unguarded), space), asyncio.Lock()):
        # Read last, and not guarded: a commit of other documents is no reason to plan this one again.
        record = await read_head(documents.unguarded, space)
        for tried in range(_ATTEMPTS):
            if (holder := head_in(record).get("heldBy")) and holder != job_id:
                raise SiteHeld(holder)
            # Whatever each instance's clock says, the journal's times follow the order of commits.
            at = max(time.time(), head_in(record).get("at", 0) + _TICK_SECONDS)
            try:
                return await documents.commit([*timed(writes, at), *_moving(space, record, logged, at)])
            except Contended:
                await pause(tried)
                tried_over = record
                record = await read_head(documents.unguarded, space)
                if record.version == tried_over.version:
                    raise
    raise Contended


def _moving(space: Space, record: Record, logged: list[LoggedWrite], at: float) -> list[Write]:
    head: Head = head_in(record).copy()
    parent = head["latest"]
    point = Point(number=parent["number"] + 1, token=new_id("pt"), written=parent["written"] + len(logged))
    head["latest"] = point
    head["at"] = at
    if "heldBy" not in head:
        head["live"] = point
    writes: list[Write] = [entry_put(space, parent, point, logged)]
    is_time = point["written"] // RECORDS_A_SNAPSHOT > parent["written"] // RECORDS_A_SNAPSHOT
    if is_time and head.get("snapshotDue", 0) < time.time():
        head["snapshotDue"] = time.time() + _SNAPSHOT_AFTER_SECONDS
        writes.append(due_put(SNAPSHOT, space.store_id, head["snapshotDue"], {"env": space.env}))
    return [*writes, head_put(space, head, record)]


async def ask_for_snapshot(documents: DocumentStore, space: Space) -> None:
    """Has the tick replace a snapshot that was of no use. The site itself may not write blobs."""

    async def attempt() -> None:
        if await get(documents, due_key(SNAPSHOT, space.store_id, space.env)) is None:
            args = {"env": space.env, "replace": True}
            await documents.commit([due_put(SNAPSHOT, space.store_id, time.time(), args, space.env)])

    await retrying(attempt)
