"""The one write path. Whatever changes a document stages it in a `Draft`, and `commit` saves it.

One atomic commit holds the documents, their slugs, index fields and search terms, the journal,
the marks for publishing and the receipt. It is saved only if all that the plan read through
`draft.documents` is still so. On any race the plan runs again on fresh reads.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import cast
from weakref import WeakValueDictionary

from storewright.api.contracts.documents import Written
from storewright.api.contracts.route import A, WriteBody
from storewright.core.calls import Call
from storewright.core.commits.approval import refusal, unconfirmed_reasons
from storewright.core.commits.draft import Draft
from storewright.core.commits.in_use import add_warning, in_use
from storewright.core.commits.receipts import Receipt
from storewright.core.commits.saving import all_writes
from storewright.core.commits.search_entries import commit_with_search
from storewright.core.journal import ChangeSet
from storewright.jsontext import Json
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import DocumentStore

_locks: WeakValueDictionary[tuple[object, ...], asyncio.Lock] = WeakValueDictionary()


async def commit(
    documents: DocumentStore,
    change: ChangeSet,
    plan: Callable[[Draft], Awaitable[A]],
    *,
    receipt: Receipt | None = None,
    queue: str = "",
    is_whole_change: bool = True,
) -> A:
    """Save what `plan` stages, and return its answer. This process's commits in one `queue` take turns.

    The answer warns of what it removes that is in use. A job of several commits does so at its end.
    Under a gate, nothing is saved that the person has yet to allow.
    """

    async def attempt(guarded: GuardedStore) -> Json:
        draft = Draft(guarded, change)
        await draft.fetch(
            [change.key, draft.space.document(draft.space.root), *([receipt.key] if receipt else [])]
        )
        if receipt and (earlier := await receipt.earlier_answer(draft, dict)) is not None:
            return earlier
        answer: Json = dict(await plan(draft))
        writes = await all_writes(draft)
        findings = await in_use(draft.unguarded(), draft.changed, stored=draft) if is_whole_change else []
        add_warning(cast(Written, answer), findings)
        reasons = await unconfirmed_reasons(draft, findings)
        if change.gate and change.gate.rehearsal:
            return answer | {"reasons": [reason.model_dump() for reason in reasons]}
        if reasons:
            raise refusal(reasons)
        writes = [receipt.saving(answer), *writes] if receipt else writes
        if writes:
            await commit_with_search(guarded, writes)
        return answer

    async with _locks.setdefault((id(documents), change.space, queue), asyncio.Lock()):
        return cast(A, await guarding(documents, attempt))


async def commit_request(
    call: Call, body: WriteBody, plan: Callable[[Draft], Awaitable[A]], queue: str = ""
) -> A:
    """In the request's own change set, and with its receipt."""
    change, receipt = ChangeSet.of(call.caller, body), Receipt.of(call.caller, body)
    return await commit(call.documents, change, plan, receipt=receipt, queue=queue)
