"""Sees an unfinished job to its end: for the tick, for a repeat of its request, or for whoever meets it."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from storewright.content.documents.paths import Env
from storewright.core.calls import Call
from storewright.core.due.records import Due
from storewright.core.jobs.leases import claim
from storewright.core.jobs.records import Job, read_job, running_jobs
from storewright.core.jobs.runner import MAX_RUNS, run
from storewright.core.jobs.work import is_run_by_core
from storewright.core.space import missing_store
from storewright.storage.records import pause

DUE_KIND = "job"
CHECKED_AFTER_SECONDS = 20.0
_POLL_SECONDS = 0.2

_log = logging.getLogger(__name__)
# The event loop itself holds tasks only weakly.
_detached: set[asyncio.Task[None]] = set()


async def detached(work: Coroutine[Any, Any, None]) -> None:
    """Awaits work that goes on even if the caller is cancelled, as when a client hangs up."""

    def forget(task: asyncio.Task[None]) -> None:
        _detached.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _log.warning("A job was cut short by %s", type(error).__name__)

    task = asyncio.create_task(work)
    _detached.add(task)
    task.add_done_callback(forget)
    await asyncio.shield(task)


async def finish(call: Call, job: Job) -> Job | None:
    """Waits for the job's runner, or else runs it. Gives it ended; None if another job has its id by then."""
    while True:
        found = await read_job(call.documents, job["storeId"], job["id"])
        if found is None or found["nonce"] != job["nonce"]:
            return None
        if found["status"] != "running":
            return found
        if lease := await claim(call.documents, found, time.time()):
            await detached(run(call, found, lease))
        else:
            await asyncio.sleep(_POLL_SECONDS)


async def outwait(call: Call, store_id: str, job_id: str) -> None:
    """Finishes another request's job. Its faults are not this caller's, so it is run until it is given up."""
    if (job := await read_job(call.documents, store_id, job_id)) is None:
        # Only the deletion of its store removes an unfinished job.
        raise missing_store(store_id)
    for tried in range(MAX_RUNS):
        with suppress(Exception):
            await finish(call, job)
            return
        await pause(tried + 2)
    await finish(call, job)


async def finish_all(call: Call, store_id: str, env: Env | None = None) -> None:
    """Finishes each job that core runs in the store, or in one of its environments."""
    for job in await running_jobs(call.documents, store_id):
        if is_run_by_core(job["kind"]) and env in (None, job["env"]):
            await outwait(call, store_id, job["id"])


async def handle(call: Call, due: Due) -> float | None:
    job = await read_job(call.documents, due.store_id, due.args["jobId"])
    if job is None or job["status"] != "running":
        return None
    lease = await claim(call.documents, job, due.now)
    if lease is None:
        return due.now + CHECKED_AFTER_SECONDS
    await run(call, job, lease, deadline=due.deadline)
    job = await read_job(call.documents, due.store_id, job["id"])
    return due.now if job and job["status"] == "running" else None
