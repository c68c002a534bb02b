"""Judges a job of several commits before it makes the first, so that it is refused whole or not at all."""

from collections.abc import Awaitable, Callable, Iterable

from storewright.api.gate import Reason
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.commits.approval import refusal, unconfirmed_reasons
from storewright.core.commits.draft import Draft
from storewright.core.commits.in_use import Removals
from storewright.core.journal import ChangeSet
from storewright.errors import ApiError

_FAMILIES_AT_ONCE = 50


def concerns_one_family(error: ApiError) -> bool:
    """Whether a job reports this refusal for the documents that it met, and goes on with the others."""
    return error.code in ("conflict", "too_large")


async def rehearse(
    call: Call,
    change: ChangeSet,
    plan: Callable[[Draft, list[DocPath]], Awaitable[object]],
    families: Iterable[list[DocPath]],
) -> None:
    """Stages each family and saves none. Raises if any needs a right that is lacking, or approval."""
    if change.gate is None and change.publishes and not change.undoes:
        return
    # An entry's rights follow from its path. It is staged only to learn what is left in use.
    finds_uses = change.gate is not None and not change.publishes
    judged = [family for family in families if finds_uses or not family[0].is_content]
    reasons: list[Reason] = []
    removals = Removals(is_undo=bool(change.undoes))
    for start in range(0, len(judged), _FAMILIES_AT_ONCE):
        batch = judged[start : start + _FAMILIES_AT_ONCE]
        draft = Draft(call.documents, change, call.catalogues)
        draft.is_rehearsal = True
        await draft.prepare(path for family in batch for path in family)
        for family in batch:
            try:
                await plan(draft, family)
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
