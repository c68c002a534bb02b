"""The one write path. Whatever changes a document stages it in a `Draft`, and `commit` saves it.

A commit applies its rules in this order. If any of them refuses, nothing is saved.

1. A repeat of a request gets its earlier answer, and ends here (`receipts`).
2. The route's plan stages documents. For each one, `Draft.stage` checks the caller's rights (`permissions`),
   the limits on its size, and that the writer had seen what it replaces (`stale_reads`). What only a direct
   write must pass, such as its schema, is in the plan (`core.documents.staging`).
3. The commit stages what follows from those: the same general values in each of an entry's locales
   (`locales`), and the end of a vacated address's retirement (`former_addresses`).
4. It builds the records (`saving`). Two entries at one address are refused here (`slugs`).
5. The answer warns of what is removed while something still uses it (`in_use`), and says which pages
   an edited element is on (`reach`).
6. Under a gate, what the person has yet to allow is refused (`approval`).
   So is a file whose bytes have just been removed (`removed_blobs`).
7. The records, the receipt and the log's entry (`core.editions`) are saved at once, if all that was read
   through the draft is still so. On any race the steps run again, on fresh reads.

A long job makes several commits (`core.jobs`). While one holds the live site, any other commit to prod waits
for it to end, or finishes it, and then starts again.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import cast
from weakref import WeakValueDictionary

from storewright.api.contracts.route import A, UnconfirmedReason, WriteBody, Written
from storewright.core.calls import Call
from storewright.core.commits.approval import refusal, unconfirmed_reasons
from storewright.core.commits.draft import Draft
from storewright.core.commits.former_addresses import VacatedAddresses
from storewright.core.commits.in_use import add_warning, in_use
from storewright.core.commits.locales import keep_general_equal
from storewright.core.commits.reach import tell_reach
from storewright.core.commits.receipts import Receipt
from storewright.core.commits.rehearsed import keep_for_review
from storewright.core.commits.removed_blobs import require_blobs
from storewright.core.commits.saving import change_writes, document_writes
from storewright.core.commits.waiting import require_not_held, when_not_held
from storewright.core.editions.appending import commit_logged
from storewright.core.journal.change_set import ChangeSet
from storewright.core.stock.renames import stock_writes
from storewright.errors import ApiError
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import Write

_locks: WeakValueDictionary[tuple[object, ...], asyncio.Lock] = WeakValueDictionary()


async def commit(
    call: Call,
    change: ChangeSet,
    plan: Callable[[Draft], Awaitable[A]],
    *,
    receipt: Receipt | None = None,
    queue: str = "",
    is_whole_change: bool = True,
) -> A:
    """Saves what `plan` stages, and returns its answer. This process's commits in one `queue` take turns.

    One of a job's several commits is not the whole change: the job says what is left in use, at its end.
    """

    async def attempt(guarded: GuardedStore) -> Written:
        draft = Draft(guarded, change, call.catalogues)
        always_read = [change.key, draft.space.document(draft.space.root)]
        if receipt:
            always_read.append(receipt.key)
        await draft.fetch(always_read)
        if receipt and (earlier := await receipt.earlier_answer(draft, Written)) is not None:
            return earlier

        answer = cast(Written, dict(await plan(draft)))
        if not draft.changed:
            await _distrust_if_held(call, change)
        writes = await _completed_writes(draft) if draft.changed else list(draft.also)

        findings = await in_use(call, draft) if is_whole_change else []
        add_warning(answer, findings)

        reasons = await unconfirmed_reasons(draft, findings)
        if change.gate and change.gate.rehearsal:
            answer["reasons"] = [UnconfirmedReason(id=r.id, path=r.path, text=r.text) for r in reasons]
            await keep_for_review(draft)
            return answer
        if reasons:
            raise refusal(reasons)

        await require_blobs(draft, call.blobs)
        if is_whole_change:
            await tell_reach(answer, draft)
        if receipt:
            writes.insert(0, receipt.saving(answer))
        if writes:
            await commit_logged(guarded, change.space, writes, change.job)
        return answer

    async def in_turn() -> Written:
        async with _locks.setdefault((id(call.documents), change.space, queue), asyncio.Lock()):
            try:
                return await guarding(call.documents, attempt)
            except ApiError as error:
                if error.code in ("invalid", "not_found", "conflict"):
                    await _distrust_if_held(call, change)
                raise

    return cast(A, await when_not_held(call, change.space, in_turn))


async def _distrust_if_held(call: Call, change: ChangeSet) -> None:
    """A refusal, or a write that changes nothing, may be owed to half of an edition that is taken back."""
    if change.job is None:
        await require_not_held(call.documents, change.space)


async def commit_request(
    call: Call, body: WriteBody, plan: Callable[[Draft], Awaitable[A]], queue: str = ""
) -> A:
    """Commits in the request's own change set, and with its receipt."""
    change = ChangeSet.of(call.caller, body)
    receipt = Receipt.of(call.caller, body)
    return await commit(call, change, plan, receipt=receipt, queue=queue)


async def _completed_writes(draft: Draft) -> list[Write]:
    writes = await site_writes(draft)
    writes += await stock_writes(draft, draft.changed)
    return writes + await change_writes(draft)


async def site_writes(draft: Draft) -> list[Write]:
    """Stages what follows from the plan's documents, and builds the records that save them."""
    await keep_general_equal(draft)
    vacated = await VacatedAddresses.of(draft, draft.changed)
    # Not through `stage`: whoever may move the page needs no further right for this.
    if not draft.is_verbatim:
        for retirement in await vacated.outdated_retirements():
            draft.changed[retirement] = None

    writes = await document_writes(draft)
    writes += await vacated.writes()
    return writes + draft.also
