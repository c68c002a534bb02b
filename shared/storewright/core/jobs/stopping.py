"""Ends a job before its work is done."""

from storewright.core.calls import Call
from storewright.core.jobs.records import Job, job_in, job_key, job_put
from storewright.storage.records import get, retrying


async def stop(call: Call, job: Job) -> None:
    """Its runner learns of it at the next batch, whose save of the job is refused."""

    async def attempt() -> None:
        record = await get(call.documents, job_key(job["storeId"], job["id"]))
        if record and job_in(record)["nonce"] == job["nonce"] and job_in(record)["status"] == "running":
            await call.documents.commit([job_put({**job_in(record), "status": "stopped"}, record)])

    await retrying(attempt)
