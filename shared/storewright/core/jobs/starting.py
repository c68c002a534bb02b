"""Answers a request for work of any size: in one commit if that can hold it, and otherwise as a job."""

import time
from functools import partial
from typing import Any, cast

from storewright.api.contracts.route import Written
from storewright.core.calls import Call
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.in_use import Removals, add_warning
from storewright.core.commits.reach import tell_reach
from storewright.core.commits.receipts import Receipt
from storewright.core.due.records import due_put
from storewright.core.editions.head import Head, head_in, head_put, read_head
from storewright.core.jobs import batches
from storewright.core.jobs.leases import Lease, lease_put, new_lease
from storewright.core.jobs.records import Job, job_id_for, job_in, job_key, job_put, new_job, read_job
from storewright.core.jobs.rehearsal import rehearse
from storewright.core.jobs.resuming import CHECKED_AFTER_SECONDS, DUE_KIND, detached, finish, outwait
from storewright.core.jobs.runner import run
from storewright.core.jobs.states import State, holds_site
from storewright.core.jobs.tally import empty_tally
from storewright.core.jobs.work import B, Plan, W, Work
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import DocumentStore, Write, get

# After this many plans that other writers outdated, the work holds the head while it plans.
_PLANS = 3


class _Outrun(Exception):
    """Another request has come first. Nothing was written, and this one starts again."""


async def perform(call: Call, kind: type[Work[B, W]], body: B) -> W:
    """Answers when the work is done. A repeat of an unfinished job's request finishes that job."""
    # The stored request names its change, so that the job is the same change whoever resumes it.
    body = body.model_copy(update={"change_id": body.change_id or new_id("chg")})
    receipt = Receipt.of(call.caller, body)
    job_id = job_id_of(call, kind, body)
    is_rehearsal = bool(body.gate and body.gate.rehearsal)
    plans = 0
    while True:
        try:
            unfinished = await read_job(call.documents, body.store_id, job_id)
            if unfinished and unfinished["status"] == "running" and not is_rehearsal:
                return await _join(call, kind, body, unfinished)
            if (earlier := await receipt.earlier_answer(call.view(body), Written)) is not None:
                return cast(W, earlier)
            plans += 1
            return await _start(await kind.of(call, body), job_id, receipt, tries_one_commit=plans <= _PLANS)
        except _Outrun:
            continue


def job_id_of(call: Call, kind: type[Work[B, W]], body: B) -> str:
    request = Receipt.of(call.caller, kind.essence(body).model_copy(update={"fingerprint": None})).fingerprint
    return job_id_for(kind.kind, call.caller.subject, body.env, request)


async def _join(call: Call, kind: type[Work[B, W]], body: B, job: Job) -> W:
    is_same_call = bool(body.idempotency_key) and job["asked"].get("idempotencyKey") == body.idempotency_key
    if body.replay_only and not is_same_call:
        await Receipt.of(call.caller, body).earlier_answer(call.view(body), Written)
    ended = await finish(call, job)
    # A stop was meant for this work, whoever waits for it. Any other failure may not be this request's.
    was_doomed = "failure" in job or (ended is not None and ended["status"] == "failed" and not is_same_call)
    if ended is None or was_doomed or (is_same_call and ended["status"] == "done"):
        raise _Outrun
    answer = cast(W, _answer_of(ended))
    rest = body.model_copy(update={"change_id": job["asked"]["changeId"], "idempotency_key": None})
    answer = await (await kind.of(call, rest)).caught_up(answer, ended["state"]["facts"])
    receipt = Receipt.of(call.caller, body)

    async def save_receipt(documents: GuardedStore) -> None:
        if await get(documents, receipt.key) is None:
            await documents.commit([receipt.saving(answer)])

    if body.idempotency_key:
        await guarding(call.documents, save_receipt)
    return answer


def _answer_of(job: Job) -> Any:
    if "failure" not in job:
        return dict(job["answer"])
    details = dict(job["failure"])
    if holds_site(job):
        left = "The live site is as it was."
    else:
        left = f'What it had written stays, as the change "{job["changeId"]}".' if job["done"] else ""
    raise ApiError(details.pop("error"), f"{details.pop('message')} {left}".strip(), **details)


async def _start(work: Work[B, W], job_id: str, receipt: Receipt, *, tries_one_commit: bool) -> W:
    call = work.call
    gate = work.change.gate
    head = await _live_head(call.documents, work.change.space)
    if head and "heldBy" in head and not (gate and gate.rehearsal):
        if head["heldBy"] != job_id:
            await outwait(call, work.body.store_id, head["heldBy"])
        raise _Outrun
    plan = await work.plan()
    await rehearse(work, plan)
    if gate and gate.rehearsal:
        return work.answer(empty_tally())
    if tries_one_commit and len(plan.families()) <= batches.BATCH_FAMILIES:
        try:
            return await _in_one_commit(work, plan, head, receipt)
        except ApiError as error:
            if not batches.concerns_one_family(error):
                raise
    job = new_job(job_id, work.kind, work.change, work.body.model_dump(mode="json", by_alias=True))

    async def open_and_run() -> None:
        lease = new_lease(job)
        is_plan_current = await guarding(call.documents, partial(_open, work, job, lease, head))
        await run(call, job, lease, plan if is_plan_current else None)

    await detached(open_and_run())
    if (ended := await finish(call, job)) is None:
        raise _Outrun
    return cast(W, _answer_of(ended))


async def _live_head(documents: DocumentStore, space: Space) -> Head | None:
    """None for demo, which has no editions to keep apart."""
    return head_in(await read_head(documents, space)) if space.env == "prod" else None


async def _in_one_commit(work: Work[B, W], plan: Plan, planned_at: Head | None, receipt: Receipt) -> W:
    async def staging(draft: Draft) -> W:
        # Another publish may have carried later revisions than this plan's.
        head = await _live_head(draft.documents, draft.space)
        if head and planned_at and ("heldBy" in head or head["latest"] != planned_at["latest"]):
            raise _Outrun
        families = list(plan.families().values())
        tally = await batches.stage_batch(work, draft, plan, families, empty_tally())
        draft.also += await work.closing(draft, tally)
        answer = work.answer(tally)
        await tell_reach(answer, draft)
        removals = Removals(is_undo=bool(work.change.undoes))
        await removals.note(draft, draft.changed)
        if removals.things:
            removals.unsaved.add(draft.changed)
            add_warning(answer, await removals.in_use(work.call, draft.space))
        return answer

    return await commit(work.call, work.change, staging, receipt=receipt, is_whole_change=False)


async def _open(
    work: Work[B, W], job: Job, lease: Lease, planned_at: Head | None, documents: GuardedStore
) -> bool:
    """Saves the job, and on prod takes the head. Tells whether a plan made at `planned_at` still holds."""
    space = work.change.space
    keys = [job_key(space.store_id, job["id"]), work.change.key, Receipt.of(work.call.caller, work.body).key]
    earlier, header, receipt = await View(documents, space).fetch(keys)
    if receipt or (earlier and job_in(earlier)["status"] == "running"):
        raise _Outrun
    # This refuses a change id that is another person's.
    work.change.opening(header)
    state = State(opensChange=header is None, facts={}, next=0, ahead=[], tally=empty_tally(), marksCleared=0)
    job["state"] = dict(state)
    writes: list[Write] = [
        job_put(job, earlier),
        lease_put(job, lease, None),
        due_put(DUE_KIND, space.store_id, time.time() + CHECKED_AFTER_SECONDS, {"jobId": job["id"]}),
    ]
    is_plan_current = True
    if planned_at:
        record = await read_head(documents, space)
        head = head_in(record)
        if "heldBy" in head:
            raise _Outrun
        is_plan_current = head["latest"] == planned_at["latest"]
        writes.append(head_put(space, {**head, "heldBy": job["id"]}, record))
    await documents.commit(writes)
    return is_plan_current
