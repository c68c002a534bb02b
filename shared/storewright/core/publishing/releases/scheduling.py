"""Makes a release of what a publish would carry."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import replace

from storewright.api.contracts.history import PublishBody, Published
from storewright.core.calls import Call
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.receipts import Receipt
from storewright.core.comparison.pinned import Pinned
from storewright.core.comparison.reader import overview
from storewright.core.comparison.source import Source
from storewright.core.jobs.records import starter_of
from storewright.core.jobs.rehearsal import dry_run, rehearse
from storewright.core.past.pins import RELEASE_PREFIX, pin, save_pins
from storewright.core.publishing.pinned_publish import PinnedBody, PinnedTrial, plan_of
from storewright.core.publishing.releases.records import (
    KEPT_SECONDS,
    Release,
    find_release,
    new_release_puts,
    next_time,
    release_in,
    releases_of,
)
from storewright.core.publishing.releases.running import take_due_steps
from storewright.core.publishing.releases.showing import still_to_come
from storewright.core.publishing.releases.times import schedule_of, times_of
from storewright.errors import ApiError
from storewright.ids import new_id

MAX_PENDING = 100
SourceOf = Callable[[Call, PublishBody], Awaitable[Source]]


async def with_schedules(call: Call, body: PublishBody, dry: Published) -> Published:
    """A publish's dry run, with when it would happen, and with the releases that are still to go live."""
    zone = await call.view(body, "demo").time_zone()
    if body.at is not None or body.until is not None:
        dry["schedule"] = schedule_of(times_of(body.at, body.until, zone), zone)
    if scheduled := await still_to_come(call.view(body, "demo")):
        dry["scheduled"] = scheduled
    return dry


async def schedule(call: Call, body: PublishBody, reviewed: SourceOf) -> Published:
    receipt = Receipt.of(call.caller, body)
    answer = await receipt.earlier_answer(call.view(body), Published) or await _save(
        call, body, reviewed, receipt
    )
    if body.gate and body.gate.rehearsal:
        return answer
    release = release_in(await find_release(call.documents, body.store_id, answer["releaseId"]))
    # Not in the receipt, where a purge would not look for it.
    answer["summary"] = release["summary"]
    if body.at is not None:
        return answer
    await take_due_steps(call, body.store_id, time.time())
    release = release_in(await find_release(call.documents, body.store_id, answer["releaseId"]))
    if release["status"] == "failed":
        raise ApiError("conflict", release["problem"], conflicts=release.get("conflicts", []))
    if release.get("hasChange"):
        answer["changeId"] = release["changeId"]
    return answer


async def _save(call: Call, body: PublishBody, reviewed: SourceOf, receipt: Receipt) -> Published:
    documents = call.documents
    store_id = body.store_id
    zone = await call.view(body, "demo").time_zone()
    times = times_of(body.at, body.until, zone)
    if sum(next_time(each) is not None for each in await releases_of(documents, store_id)) >= MAX_PENDING:
        raise ApiError("too_large", f"This store has {MAX_PENDING} releases to come. Cancel one first.")
    pins = await pin(documents, store_id, (await reviewed(call, body)).batches())
    if not pins:
        raise ApiError("invalid", "There is nothing to publish, so no release was made.")
    release_id = new_id(RELEASE_PREFIX)
    asked = {"storeId": store_id, "env": "prod", "ownerId": release_id, "force": body.force}
    work = await PinnedTrial.of(call, PinnedBody.parse(asked))
    work.change = replace(work.change, gate=body.gate)
    plan = plan_of(pins)
    await rehearse(work, plan)
    try:
        answer = await dry_run(work, plan, diff=False)
    except ApiError as error:
        raise ApiError(error.code, f"No release was made. {error.message}", **error.details) from None
    answer["releaseId"] = release_id
    answer["schedule"] = schedule_of(times, zone)
    if body.gate and body.gate.rehearsal:
        return answer
    now = time.time()
    release = Release(
        id=release_id,
        status="scheduled",
        by=starter_of(call.caller),
        made=now,
        at=times.at or now,
        expires=(times.until or times.at or now) + KEPT_SECONDS,
        summary=(await overview(Pinned.over(call, store_id, release_id, pins)))["summary"],
        total=len(pins),
        force=body.force,
        changeId=work.change.id,
    )
    if times.until:
        release["until"] = times.until
    await save_pins(documents, store_id, release_id, pins, release["expires"])

    async def note(draft: Draft) -> Published:
        draft.also += new_release_puts(store_id, release)
        return answer

    return await commit(call, work.change, note, receipt=receipt)
