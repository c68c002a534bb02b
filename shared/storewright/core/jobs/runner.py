"""Runs a job from wherever its record says that it is, to its end.

A job on prod holds the head, so its batches are unseen until its last commit makes them the live edition.
"""

import logging
import time
from dataclasses import dataclass, replace
from typing import Any

from storewright.api.contracts.history import Conflict
from storewright.content.guards.uses import Thing
from storewright.core.calls import Call
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.in_use import Removals, add_warning, removed_things
from storewright.core.commits.reach import tell_saved_reach
from storewright.core.commits.receipts import Receipt
from storewright.core.editions.head import head_in, head_put, read_head
from storewright.core.jobs.batches import in_batches, require_small, stage_batch
from storewright.core.jobs.leases import Lease, renewing
from storewright.core.jobs.parts import delete_parts, load_planned, note_put, notes, save_planned
from storewright.core.jobs.records import Job, advanced, finished, job_put
from storewright.core.jobs.starters import starter_now
from storewright.core.jobs.states import Overtaken, State, holds_site, state_of, unmoved
from storewright.core.jobs.taking_back import marks_written, take_back, way_back
from storewright.core.jobs.tally import tallied
from storewright.core.jobs.work import Family, Plan, Work, work_class
from storewright.core.journal.records import change_shelf
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.logs import log_event
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import Delete, DocumentStore, Write, get

# A job that is cut short this often at one place, by errors or by kills, is given up.
MAX_RUNS = 5
# Visitors' instances catch up with fewer records than this sooner than a snapshot is made.
SNAPSHOT_RECORDS = 500
_REMOVED = "removed"
STOPPED = "stopped"

_log = logging.getLogger(__name__)


class OutOfTime(Exception):
    """The runner's deadline has passed. The job is unfinished."""


async def run(
    call: Call, job: Job, lease: Lease, plan: Plan | None = None, deadline: float | None = None
) -> None:
    """Call it with the job's lease. It raises what may pass, and saves any other failure in the job."""
    try:
        async with renewing(call.documents, job, lease):
            # Whoever had the lease before may have gone further than the caller knows.
            await unmoved(call.documents, job)
            if "failure" not in job:
                job = await _Runner(call, job, lease["runs"], deadline).through(plan)
            if job["status"] == "running":
                await _give_up(call, job)
    except (Overtaken, OutOfTime):
        return
    try:
        await delete_parts(call.documents, job)
    except ApiError:
        _log.warning("The parts of the job %s are left to expire", job["id"])


@dataclass
class _Runner:
    call: Call
    job: Job
    runs: int
    deadline: float | None

    async def through(self, plan: Plan | None) -> Job:
        """The job when it is done, or has a failure."""
        try:
            if self.runs > MAX_RUNS:
                raise ApiError("not_run", f"This {self.job['kind']} was cut short {MAX_RUNS} times in a row.")
            work = await self._work()
            plan = await self._plan(work, plan)
            await work.adopt(plan)
            await self._write(work, plan)
            await self._finish(work)
        except ApiError as error:
            if error.status >= 500:
                raise
            await self._save({**self.job, "failure": error.body()})
        return self.job

    async def _work(self) -> Work[Any, Any]:
        job = self.job
        kind = work_class(job["kind"])
        as_starter = replace(self.call, caller=await starter_now(self.call.documents, job))
        as_starter.caller.require_in(job["env"])
        work = await kind.of(as_starter, kind.body_type.parse(job["asked"]))
        work.change = replace(work.change, job=job["id"])
        return work

    async def _plan(self, work: Work[Any, Any], plan: Plan | None) -> Plan:
        state = state_of(self.job)
        if "plan" in state:
            planned = await load_planned(self.call.documents, self.job, state["plan"])
            if len(planned) != self.job["total"]:
                raise ApiError("not_run", f"This {self.job['kind']} was left unfinished for too long.")
            return Plan(planned, state["facts"])
        plan = plan or await work.plan()
        name = await save_planned(self.call.documents, self.job, plan.documents)
        planned_state = {**state, "plan": name, "facts": plan.facts}
        await self._save({**self.job, "state": planned_state, "total": len(plan.documents)})
        return plan

    async def _save(self, job: Job) -> None:
        async def attempt(documents: GuardedStore) -> None:
            await documents.commit([job_put(job, await unmoved(documents, self.job))])

        await guarding(self.call.documents, attempt)
        self.job = job

    async def _write(self, work: Work[Any, Any], plan: Plan) -> None:
        families = plan.families()
        places = {name: place for place, name in enumerate(families)}

        def past(state: State, batch: list[Family]) -> Job:
            ahead = {*state["ahead"], *(places[family[0].family] for family in batch)}
            following = state["next"]
            while following in ahead:
                ahead.remove(following)
                following += 1
            done = self.job["done"] + sum(map(len, batch))
            return advanced(self.job, done, {**state, "next": following, "ahead": sorted(ahead)})

        async def save(batch: list[Family], is_divisible: bool) -> None:
            async def staging(draft: Draft) -> Json:
                record = await unmoved(draft.documents, self.job)
                state = state_of(self.job).copy()
                state["tally"] = await stage_batch(work, draft, plan, batch, state["tally"])
                if is_divisible:
                    require_small(draft)
                if removed := await removed_things(draft, draft.changed):
                    draft.also.append(note_put(self.job, _REMOVED, {"things": removed}))
                if holds_site(self.job):
                    for mark in marks_written(draft):
                        state["marksCleared"] += isinstance(mark, Delete) - (mark.over is None)
                    draft.also += await way_back(draft, self.job)
                job = past(state, batch)
                draft.also.append(job_put(job, record))
                return {"job": job}

            self.job = (await commit(work.call, work.change, staging, is_whole_change=False))["job"]
            if self.deadline is not None and time.monotonic() > self.deadline:
                raise OutOfTime

        async def refuse(conflicts: list[Conflict], family: Family) -> None:
            state = state_of(self.job).copy()
            state["tally"] = tallied(state["tally"], [], conflicts, set())
            await self._save(past(state, [family]))

        state = state_of(self.job)
        pending = {
            name: family
            for name, family in families.items()
            if places[name] >= state["next"] and places[name] not in state["ahead"]
        }
        await in_batches(pending, save, refuse)

    async def _finish(self, work: Work[Any, Any]) -> None:
        call = self.call
        state = state_of(self.job)
        removals = Removals(is_undo=bool(work.change.undoes))
        async for note in notes(call.documents, self.job, _REMOVED):
            removals.things |= {Thing(*thing): None for thing in note["things"]}
        answer = work.answer(state["tally"])
        add_warning(answer, await removals.in_use(call, work.change.space))
        await tell_saved_reach(answer, call, work.change, state["tally"]["changes"])
        if holds_site(self.job):
            await self._save_snapshot(work.change.space)
        receipt = Receipt.of(work.call.caller, work.body)
        # A later request that waited for the job compares these facts with the present.
        ended: Job = {**finished(self.job, answer), "state": {"facts": state["facts"]}}

        async def attempt(documents: GuardedStore) -> None:
            writes = await _ending(documents, self.job, ended)
            writes += await work.closing(View(documents, work.change.space), state["tally"])
            # The site changes with this commit, so the right is asked for once more.
            if holds_site(self.job):
                (await starter_now(documents, self.job)).require("publish", "Changing the live site")
            if work.body.idempotency_key and await get(documents, receipt.key) is None:
                writes.append(receipt.saving(answer))
            await documents.commit(writes)

        await guarding(call.documents, attempt)
        self.job = ended

    async def _save_snapshot(self, space: Space) -> None:
        head = head_in(await read_head(self.call.documents, space))
        is_much = head["latest"]["written"] - head["live"]["written"] >= SNAPSHOT_RECORDS
        is_saved = any(snapshot["point"] == head["latest"] for snapshot in head["snapshots"])
        # It only saves visitors time, so an edition goes without one that keeps ending its runs.
        if is_much and not is_saved and self.runs < MAX_RUNS:
            try:
                await self.call.catalogues.save_snapshot(space)
            except Exception:
                _log.exception("The job %s could not save a snapshot", self.job["id"])


async def _give_up(call: Call, job: Job) -> None:
    """Ends a job that has a failure. In demo what it wrote stays, as a change that can be undone."""
    if holds_site(job):
        await take_back(call, job)
    is_stopped = job["failure"].get(STOPPED)

    async def attempt(documents: GuardedStore) -> None:
        ended: Job = {**job, "status": "stopped" if is_stopped else "failed", "state": {}}
        writes = await _ending(documents, job, ended)
        if holds_site(job) and state_of(job)["opensChange"]:
            # Its revisions cancel out, so the history does not list it.
            header = await get(documents, change_shelf(job["storeId"]).key(job["changeId"]))
            writes += [Delete(header)] if header else []
        await documents.commit(writes)

    await guarding(call.documents, attempt)
    log_event("job given up", kind=job["kind"], storeId=job["storeId"], error=job["failure"]["error"])


async def _ending(documents: DocumentStore, job: Job, ended: Job) -> list[Write]:
    """The writes that end the job, and make all that prod now holds the live edition."""
    writes: list[Write] = [job_put(ended, await unmoved(documents, job))]
    if holds_site(job):
        space = Space(job["storeId"], job["env"])
        record = await read_head(documents, space)
        head = head_in(record).copy()
        head.pop("heldBy", None)
        head["live"] = head["latest"]
        writes.append(head_put(space, head, record))
    return writes
