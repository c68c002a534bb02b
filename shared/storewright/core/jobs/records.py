"""A job as it is stored. Each batch saves it by compare-and-swap, so two runners of one job are harmless."""

import time
from collections.abc import Mapping
from typing import NotRequired, TypedDict, cast

from storewright.api.contracts.jobs import JobStatus
from storewright.api.rights import Caller, Capability, Role
from storewright.content.documents.paths import Env
from storewright.core.access.records import StoredMaker
from storewright.core.journal.change_set import ChangeSet
from storewright.ids import digest, new_id
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Key, Put, Query, Record, Shelf, get, scan

KEPT_SECONDS = 7 * 24 * 3600


class Starter(TypedDict):
    """Who started a job, and the rights that they had then."""

    subject: str
    role: Role
    capabilities: list[Capability]
    storeId: str | None
    makers: list[StoredMaker]


class Job(TypedDict):
    # The same for the same request, so that a repeat finds the job. A new job replaces one that has ended.
    id: str
    # Tells this job from those that had its id before.
    nonce: str
    kind: str
    storeId: str
    env: Env
    by: Starter
    via: str
    changeId: str
    # What was asked, and what the batches so far have come to. Both are the kind's own.
    asked: Json
    state: Json
    status: JobStatus
    done: int
    total: int
    started: float
    updated: float
    # The body of an `ApiError`. A job that has one and is still running is taking back what it wrote.
    failure: NotRequired[Json]
    answer: NotRequired[Json]


def job_id_for(kind: str, *request: object) -> str:
    """`request` is who asks, and for what."""
    return f"job_{digest(kind, *request)[:20]}"


def job_key(store_id: str, job_id: str) -> Key:
    return Shelf("jobs", store_id).key(job_id)


def job_in(record: Record) -> Job:
    return cast(Job, record.data)


def starter_of(caller: Caller) -> Starter:
    return Starter(
        subject=caller.subject,
        role=caller.role,
        capabilities=sorted(caller.capabilities),
        storeId=caller.store_id,
        makers=list(caller.makers),
    )


def new_job(job_id: str, kind: str, change: ChangeSet, asked: Json, total: int = 0) -> Job:
    now = time.time()
    return Job(
        id=job_id,
        nonce=new_id("run"),
        kind=kind,
        storeId=change.space.store_id,
        env=change.space.env,
        by=starter_of(change.caller),
        via=change.via,
        changeId=change.id,
        asked=asked,
        state={},
        status="running",
        done=0,
        total=total,
        started=now,
        updated=now,
    )


def advanced(job: Job, done: int, state: Mapping[str, object]) -> Job:
    return {**job, "done": done, "state": dict(state)}


def finished(job: Job, answer: Mapping[str, object]) -> Job:
    return {**job, "status": "done", "done": job["total"], "state": {}, "answer": dict(answer)}


def job_put(job: Job, over: Record | None) -> Put:
    """Saves the job. Put it in the same commit as the batch that it tells of."""
    now = time.time()
    key = job_key(job["storeId"], job["id"])
    data = {**job, "updated": now}
    if job["status"] == "running":
        return Put(key, data, over, fields={"running": job["changeId"]})
    return Put(key, data, over, expires=now + KEPT_SECONDS)


async def read_job(documents: DocumentStore, store_id: str, job_id: str) -> Job | None:
    record = await get(documents, job_key(store_id, job_id))
    return job_in(record) if record else None


async def running_jobs(documents: DocumentStore, store_id: str, change_id: str | None = None) -> list[Job]:
    """The store's unfinished jobs, or those of one change, oldest first."""
    query = Query(Shelf("jobs", store_id), "running", change_id, change_id)
    jobs = [job_in(record) async for record in scan(documents, query)]
    return sorted(jobs, key=lambda job: job["started"])
