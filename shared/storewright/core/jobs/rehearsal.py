"""Goes through a job with nothing saved: to refuse it whole before its first commit, or as a dry run."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

from storewright.api.contracts.history import Conflict
from storewright.api.gate import Reason
from storewright.content.documents.paths import DocPath
from storewright.core.commits.approval import refusal, unconfirmed_reasons
from storewright.core.commits.draft import Draft
from storewright.core.commits.in_use import Removals, add_warning
from storewright.core.commits.saving import document_writes
from storewright.core.jobs.batches import (
    concerns_one_family,
    in_batches,
    require_small,
    stage_batch,
)
from storewright.core.jobs.tally import empty_tally, tallied
from storewright.core.jobs.work import Family, Plan, W, Work
from storewright.errors import ApiError

_FAMILIES_AT_ONCE = 50


async def rehearse(work: Work[Any, Any], plan: Plan) -> None:
    """Stages each family and saves none. Raises if any needs a right that is lacking, or approval."""
    call = work.call
    change = work.change
    if change.gate is None and change.publishes and not change.goes_back:
        return
    # An entry's rights follow from its path. It is staged only to learn what is left in use.
    finds_uses = change.gate is not None and not change.publishes and not change.restores
    judged = [family for family in plan.families().values() if finds_uses or not family[0].is_content]
    reasons: list[Reason] = []
    removals = Removals(is_undo=bool(change.undoes))
    for start in range(0, len(judged), _FAMILIES_AT_ONCE):
        batch = judged[start : start + _FAMILIES_AT_ONCE]
        draft = Draft(call.documents, change, call.catalogues)
        draft.is_rehearsal = True
        await draft.prepare(path for family in batch for path in family)
        for family in batch:
            try:
                await work.stage(draft, plan, [family])
            except ApiError as error:
                if not concerns_one_family(error):
                    raise
        reasons += await unconfirmed_reasons(draft)
        if finds_uses:
            await removals.note(draft, draft.changed)
            removals.unsaved.add(draft.changed)
    rest = Draft(call.documents, change, call.catalogues)
    reasons += await unconfirmed_reasons(rest, await removals.in_use(call, change.space))
    if reasons:
        raise refusal(list(dict.fromkeys(reasons)))


async def dry_run(
    work: Work[Any, W], plan: Plan, *, diff: bool, listed: Container[DocPath] | None = None
) -> W:
    """What the job would answer, with this plan."""
    call = work.call
    change = replace(work.change, gate=None)
    tally = empty_tally()
    removals = Removals(is_undo=bool(change.undoes))

    async def save(families: list[Family], is_divisible: bool) -> None:
        nonlocal tally
        draft = Draft(call.documents, change, call.catalogues)
        with_these = await stage_batch(work, draft, plan, families, tally, diff=diff, listed=listed)
        if is_divisible:
            require_small(draft)
        await document_writes(draft)
        await removals.note(draft, draft.changed)
        removals.unsaved.add(draft.changed)
        tally = with_these

    async def refuse(conflicts: list[Conflict], family: Family) -> None:
        nonlocal tally
        tally = tallied(tally, [], conflicts, set())

    await in_batches(plan.families(), save, refuse)
    answer = work.answer(tally)
    add_warning(answer, await removals.in_use(call, change.space))
    return answer
