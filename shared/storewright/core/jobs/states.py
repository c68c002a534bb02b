"""The `state` of a job that core runs, and the check that lets only an up-to-date runner write."""

from typing import NotRequired, TypedDict, cast

from storewright.core.jobs.records import Job, job_in, job_key
from storewright.core.jobs.tally import Tally
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Record, get


class State(TypedDict):
    # Whether its change had no commit before it.
    opensChange: bool
    # The name of its saved plan, and the plan's facts, once it has one.
    plan: NotRequired[str]
    facts: Json
    # The plan's families are done up to `next`, and so are those at the places in `ahead`.
    next: int
    ahead: list[int]
    tally: Tally
    # How many fewer documents are marked as unpublished for its batches, which are not live yet.
    marksCleared: int


class Overtaken(Exception):
    """Another runner has moved the job on, or it has been stopped. Nothing was written."""


def state_of(job: Job) -> State:
    return cast(State, job["state"])


def holds_site(job: Job) -> bool:
    return job["env"] == "prod"


async def unmoved(documents: DocumentStore, job: Job) -> Record:
    """The job's record, if it is where this runner left it. Read it through the commit's guarded store."""
    record = await get(documents, job_key(job["storeId"], job["id"]))
    if record is None or _place(job_in(record)) != _place(job):
        raise Overtaken
    return record


def _place(job: Job) -> tuple[object, ...]:
    return job["nonce"], job["status"], job["done"], job["state"].get("plan"), "failure" in job
