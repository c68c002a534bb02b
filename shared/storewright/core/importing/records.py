"""What is stored of an import: its job, and what each of its batches found."""

import time
from collections import Counter
from collections.abc import Mapping
from typing import TypedDict, cast

from storewright.api.contracts.importing import Findings, ImportBody, ImportProgress, ImportWriteBody, Tally
from storewright.api.rights import Caller
from storewright.core.commits.draft import Draft
from storewright.core.jobs.records import KEPT_SECONDS, Job, advanced, finished, job_in, job_key, job_put
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json
from storewright.storage.records import Key, Put, Query, Record

IMPORT = "import"
# An import whose runner has saved nothing for this long is taken for dead.
IDLE_SECONDS = 90
# Longer than a job can wait for its runner, and then be kept.
_FINDINGS_SECONDS = 4 * KEPT_SECONDS


class Asked(TypedDict):
    # None where the runner has the file to itself.
    path: str | None
    options: Json
    isDry: bool
    # The structure that a dry run has not added, and judges its entries against.
    assumed: list[Json]
    # The starter's `read`, `earlierChanges` and `gate`, which hold for whoever goes on.
    ticket: Json


class State(TypedDict):
    tally: Tally
    hasWritten: bool
    hasFindings: bool


def asked_of(job: Job) -> Asked:
    return cast(Asked, job["asked"])


def state_of(job: Job) -> State:
    return cast(State, job["answer"] if job["status"] == "done" else job["state"])


def moved(job: Job, done: int, state: State) -> Job:
    return finished(job, state) if done >= job["total"] else advanced(job, done, state)


def progress_of(job: Job) -> ImportProgress:
    state = state_of(job)
    return {
        "jobId": job["id"],
        "nonce": job["nonce"],
        "changeId": job["changeId"],
        "status": job["status"],
        "done": job["done"],
        "tally": state["tally"],
        "hasWritten": state["hasWritten"],
        "hasFindings": state["hasFindings"],
    }


def findings_of(job: Job) -> Query:
    return Query(Space(job["storeId"], job["env"]).shelf("importFindings")).starting_with(f"{job['nonce']}/")


def findings_put(key: Key, findings: Findings, over: Record | None = None) -> Put:
    return Put(key, dict(findings), over, expires=time.time() + _FINDINGS_SECONDS)


def own_job(record: Record | None, caller: Caller, body: ImportBody) -> Job:
    job = job_in(record) if record else None
    if not job or (job["kind"], job["env"], job["by"]["subject"]) != (IMPORT, body.env, caller.subject):
        raise ended_import()
    if job["nonce"] != body.nonce:
        raise ended_import()
    return job


def ended_import() -> ApiError:
    return ApiError("not_found", "This import has ended. To import the file again, start without a cursor.")


@frozen
class RunningImport:
    """An import's job, as one attempt at a commit has read it."""

    draft: Draft
    record: Record
    job: Job

    @classmethod
    async def of(cls, draft: Draft, body: ImportWriteBody) -> "RunningImport":
        record = await draft.record(job_key(body.store_id, body.job_id))
        job = own_job(record, draft.change.caller, body)
        if job["changeId"] != draft.change.id:
            raise ApiError("invalid", f'This import is the change "{job["changeId"]}". Send that changeId.')
        assert record
        return cls(draft, record, job)

    def advance(
        self, steps: int, counted: Mapping[str, int], findings: Findings | None = None
    ) -> ImportProgress:
        """Saves the job, further on by what the draft has staged, in the same commit."""
        draft = self.draft
        job = self.job
        before = state_of(job)
        tally = Counter(cast(Mapping[str, int], before["tally"]))
        tally.update(counted)
        has_findings = any((findings or {}).values())
        if findings and has_findings:
            key = findings_of(job).shelf.key(f"{job['nonce']}/{job['done']:07d}")
            draft.also.append(findings_put(key, findings))
        state = State(
            tally=cast(Tally, dict(tally)),
            hasWritten=before["hasWritten"] or bool(draft.changed),
            hasFindings=before["hasFindings"] or has_findings,
        )
        job = moved(job, job["done"] + steps, state)
        draft.also.append(job_put(job, self.record))
        return {**progress_of(job), "alsoWritten": list(map(str, draft.changed))}
