"""A runner's lease on a job. It only saves work being done twice: the job's own record keeps that right."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TypedDict, cast

from storewright.core.jobs.parts import part_expiry, part_key
from storewright.core.jobs.records import Job
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.storage.records import Contended, DocumentStore, Put, Record, get

LEASE_SECONDS = 6.0
_RENEW_SECONDS = 2.0


class Lease(TypedDict):
    id: str
    until: float
    # How many runs in a row have begun with this much done.
    runs: int
    done: int


def new_lease(job: Job, runs: int = 1) -> Lease:
    return Lease(id=new_id("lease"), until=time.time() + LEASE_SECONDS, runs=runs, done=job["done"])


def lease_put(job: Job, lease: Lease, over: Record | None) -> Put:
    return Put(part_key(job, "lease"), dict(lease), over, expires=part_expiry())


async def claim(documents: DocumentStore, job: Job, now: float) -> Lease | None:
    """None if another runner has it."""
    record = await get(documents, part_key(job, "lease"))
    earlier = cast(Lease, record.data) if record else None
    if earlier and earlier["until"] > now:
        return None
    lease = new_lease(job, earlier["runs"] + 1 if earlier and earlier["done"] == job["done"] else 1)
    try:
        await documents.commit([lease_put(job, lease, record)])
    except Contended:
        return None
    return lease


@asynccontextmanager
async def renewing(documents: DocumentStore, job: Job, lease: Lease) -> AsyncIterator[None]:
    """Keeps the lease while the body runs. If that fails, the next runner need not wait for it."""

    async def extend(seconds: float) -> None:
        with suppress(Contended, ApiError):
            record = await get(documents, part_key(job, "lease"))
            if record and record.data["id"] == lease["id"]:
                await documents.commit([lease_put(job, {**lease, "until": time.time() + seconds}, record)])

    async def renew() -> None:
        while True:
            await asyncio.sleep(_RENEW_SECONDS)
            await extend(LEASE_SECONDS)

    renewals = asyncio.create_task(renew())
    try:
        yield
    except Exception:
        renewals.cancel()
        await extend(0)
        raise
    finally:
        renewals.cancel()
