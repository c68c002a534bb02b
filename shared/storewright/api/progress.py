"""Tells whoever waits for a long job how far it is."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from storewright.api.seam import StoreClient
from storewright.errors import ApiError

# `await progress(done, total)`
Progress = Callable[[int, int], Awaitable[None]]

POLL_SECONDS = 0.4


@asynccontextmanager
async def watching(store: StoreClient, kind: str, progress: Progress | None) -> AsyncIterator[None]:
    """While the body runs, reports on the caller's own job of this kind, whichever instance runs it."""
    if progress is None:
        yield
        return
    watcher = asyncio.create_task(_watch(store, kind, progress))
    try:
        yield
    finally:
        watcher.cancel()


async def _watch(store: StoreClient, kind: str, progress: Progress) -> None:
    from storewright.api.contracts.jobs import LIST_JOBS

    while True:
        await asyncio.sleep(POLL_SECONDS)
        # The request that is being waited for reports its own failure.
        with suppress(ApiError):
            jobs = (await store.call(LIST_JOBS))["jobs"]
            own = [job for job in jobs if job["own"] and job["kind"] == kind and "failure" not in job]
            if own and own[-1]["total"]:
                await progress(own[-1]["done"], own[-1]["total"])
