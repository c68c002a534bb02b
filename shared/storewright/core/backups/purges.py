"""A backup waits for a purge. Half of one would hold what was purged, in a store that never finishes it."""

import asyncio
import time
from dataclasses import replace

from storewright.api.rights import OPERATOR
from storewright.core.calls import Call
from storewright.core.due.records import due_in, due_of_kind
from storewright.core.due.runs import Runner
from storewright.errors import ApiError
from storewright.storage.records import DocumentStore, Record

# What a backup says that it waits for, in place of a job's id.
PURGE = "purge"
# The request that began a purge holds no lease, so it is given this long before it is taken for dead.
PATIENCE_SECONDS = 5.0
_POLL_SECONDS = 0.2
_RUN_SECONDS = 240


async def unfinished_purge(documents: DocumentStore, store_id: str) -> Record | None:
    records = await documents.query(replace(due_of_kind(PURGE, store_id), limit=1))
    return records[0] if records else None


async def outwait_purge(call: Call, store_id: str) -> None:
    """Waits a little for it, and then finishes it, since a command on a local folder has no tick."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while record := await unfinished_purge(call.documents, store_id):
        if time.monotonic() >= deadline:
            break
        await asyncio.sleep(_POLL_SECONDS)
    if record is None:
        return
    work = due_in(record)
    if "lease" in work and work["lease"]["until"] > time.time():
        # A tick is at it.
        return
    runner = Runner(replace(call, caller=OPERATOR), backend=None)
    if await runner.run(record, _RUN_SECONDS, _RUN_SECONDS) == "failed":
        raise ApiError("busy", "A purge could not be finished yet, and will be tried again. Back up later.")
