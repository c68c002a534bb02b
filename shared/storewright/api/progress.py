"""Tells whoever waits for a long job how far it is."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from storewright.api.seam import StoreClient
from storewright.errors import ApiError

# `await progress(done, total)`
Progress = Callable[[int, int], Awaitable[None]]

POLL_SECONDS = 0.4
# The kind of job that each of these tools starts, for a client that waits for the tool to answer.
JOB_OF_TOOL = {
    "importContent": "import",
    "publishSite": "publish",
    "writeSchema": "schema",
    "undoChange": "undo",
    "restoreStore": "restore",
    "rollBackSite": "rollback",
    "runScript": "script",
    "replaceInStore": "replace",
}


@asynccontextmanager
async def watching(store: StoreClient, kind: str | None, progress: Progress | None) -> AsyncIterator[None]:
    """While the body runs, reports on the caller's own job of this kind, whichever instance runs it."""
    if progress is None or kind is None:
        yield
        return
    from storewright.api.contracts.jobs import LIST_JOBS, READ_JOB

    job_id = None

    async def watch() -> None:
        nonlocal job_id
        while True:
            await asyncio.sleep(POLL_SECONDS)
            # The request that is being waited for reports its own failure.
            with suppress(ApiError):
                jobs = (await store.call(LIST_JOBS))["jobs"]
                if own := [job for job in jobs if job["own"] and job["kind"] == kind and job["total"]]:
                    job_id = own[-1]["jobId"]
                    await progress(own[-1]["done"], own[-1]["total"])

    watcher = asyncio.create_task(watch())
    try:
        yield
    finally:
        watcher.cancel()
    if job_id:
        with suppress(ApiError):
            job = await store.call(READ_JOB, job_id=job_id)
            await progress(job["done"], job["total"])
