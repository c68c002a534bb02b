"""Ends a job before its work is done."""

from storewright.core.calls import Call
from storewright.core.jobs.records import Job, job_in, job_key, job_put
from storewright.core.jobs.resuming import finish
from storewright.core.jobs.runner import STOPPED
from storewright.core.jobs.work import is_run_by_core
from storewright.errors import ApiError
from storewright.storage.records import get, retrying


async def stop(call: Call, job: Job) -> None:
    """Its runner learns of it at the next batch, whose save of the job is refused."""

    async def attempt() -> None:
        record = await get(call.documents, job_key(job["storeId"], job["id"]))
        if record is None:
            return
        stopped = job_in(record).copy()
        if stopped["nonce"] != job["nonce"] or stopped["status"] != "running" or "failure" in stopped:
            return
        if is_run_by_core(job["kind"]):
            # It runs on, to take back an unfinished edition.
            error = ApiError("not_run", f"This {job['kind']} was stopped by {call.caller.subject}.")
            stopped["failure"] = error.body() | {STOPPED: True}
        else:
            stopped["status"] = "stopped"
        await call.documents.commit([job_put(stopped, record)])

    await retrying(attempt)
    await finish(call, job)
