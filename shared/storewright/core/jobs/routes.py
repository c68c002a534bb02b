"""Shows and stops a store's jobs."""

from storewright.api.contracts import jobs as routes
from storewright.api.contracts.jobs import JobBody, RunningJobs, ShownJob
from storewright.api.contracts.route import StoreBody
from storewright.clock import iso_time
from storewright.core.calls import Call, implements
from storewright.core.jobs import records
from storewright.core.jobs.records import Job, running_jobs
from storewright.core.jobs.stopping import stop
from storewright.errors import ApiError


@implements(routes.READ_JOB)
async def read_job(call: Call, body: JobBody) -> ShownJob:
    return _shown(call, await _find(call, body))


@implements(routes.LIST_JOBS)
async def list_jobs(call: Call, body: StoreBody) -> RunningJobs:
    return {"jobs": [_shown(call, job) for job in await running_jobs(call.documents, body.store_id)]}


@implements(routes.STOP_JOB)
async def stop_job(call: Call, body: JobBody) -> ShownJob:
    job = await _find(call, body)
    if job["by"]["subject"] != call.caller.subject:
        call.caller.require("members.manage", "Stopping another person's job")
    await stop(call, job)
    return _shown(call, await _find(call, body))


async def _find(call: Call, body: JobBody) -> Job:
    job = await records.read_job(call.documents, body.store_id, body.job_id)
    if job is None:
        raise ApiError("not_found", f'There is no job "{body.job_id}" in this store.')
    return job


def _shown(call: Call, job: Job) -> ShownJob:
    shown = ShownJob(
        jobId=job["id"],
        kind=job["kind"],
        env=job["env"],
        subject=job["by"]["subject"],
        own=job["by"]["subject"] == call.caller.subject,
        via=job["via"],
        changeId=job["changeId"],
        status=job["status"],
        done=job["done"],
        total=job["total"],
        startedAt=iso_time(job["started"]),
        updatedAt=iso_time(job["updated"]),
    )
    if "failure" in job:
        shown["failure"] = {"error": job["failure"]["error"], "message": job["failure"]["message"]}
    return shown
