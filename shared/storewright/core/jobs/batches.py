"""Divides a plan into commits, and stages one of them."""

from collections.abc import Awaitable, Callable, Container, Iterable
from itertools import islice
from typing import Any

from storewright.api.contracts.history import Conflict
from storewright.content.documents.paths import DocPath
from storewright.core.commits.diffs import changed_document
from storewright.core.commits.draft import Draft
from storewright.core.commits.locale_changes import follow_locales
from storewright.core.commits.locales import fetch_entries, keep_general_equal
from storewright.core.jobs.tally import Tally, tallied
from storewright.core.jobs.work import Family, Plan, Work
from storewright.errors import ApiError
from storewright.jsontext import size_of

BATCH_FAMILIES = 50
_BATCH_BYTES = 1024 * 1024
_ORDER = ("store", "setup", "schemas", "files", "elements", "templates/web", "templates/store")

# Commits these families. With True, it may refuse them as too large for one batch.
Save = Callable[[list[Family], bool], Awaitable[None]]
Refuse = Callable[[list[Conflict], Family], Awaitable[None]]


def in_order(paths: Iterable[DocPath], last: Container[DocPath] = ()) -> list[DocPath]:
    """Structure comes before the content that needs it. What is in `last` takes something away."""
    ranked = sorted(paths, key=_rank)
    others = [path for path in ranked if path not in last]
    return others + [path for path in reversed(ranked) if path in last]


def _rank(path: DocPath) -> tuple[int, str]:
    place = _ORDER.index(path.folder) if path.folder in _ORDER else len(_ORDER)
    return place, path.family


def concerns_one_family(error: ApiError) -> bool:
    """Whether a job reports this refusal for the documents that it met, and goes on with the others."""
    return error.code in ("conflict", "too_large")


def conflict_at(path: DocPath, keys: list[str]) -> Conflict:
    """The conflict of a three-way merge, in which the empty key stands for the whole document."""
    return {"path": str(path), "keys": [key for key in keys if key]}


async def in_batches(pending: dict[str, Family], save: Save, refuse: Refuse) -> None:
    """Saves or refuses each family, and takes it out of `pending`. A refused batch is halved."""

    async def together(names: list[str], *, is_divisible: bool) -> None:
        try:
            await save([pending[name] for name in names], is_divisible)
        except ApiError as error:
            if not concerns_one_family(error):
                raise
            if is_divisible:
                await divided(names[: len(names) // 2])
                await divided(names[len(names) // 2 :])
            else:
                await blocked(names, error)
        else:
            for name in names:
                del pending[name]

    async def divided(names: list[str]) -> None:
        if left := [name for name in names if name in pending]:
            await together(left, is_divisible=len(left) > 1)

    async def blocked(names: list[str], error: ApiError) -> None:
        holder = DocPath.stored(error.details["holder"]).family if "holder" in error.details else None
        if holder in pending and holder not in names:
            # The entry that holds a wanted slug may be about to give it up.
            await together([*names, str(holder)], is_divisible=False)
        else:
            family = pending.pop(names[0])
            await refuse(
                [{"path": str(path), "keys": [], "message": error.message} for path in family], family
            )

    while pending:
        await divided(list(islice(pending, BATCH_FAMILIES)))


async def stage_batch(
    work: Work[Any, Any],
    draft: Draft,
    plan: Plan,
    families: list[Family],
    tally: Tally,
    *,
    diff: bool = False,
    listed: Container[DocPath] | None = None,
) -> Tally:
    """Stages the families with all that follows from them, and gives the tally as it will then be.

    With `listed`, it tallies only those documents.
    """
    paths = [path for family in families for path in family]
    await draft.prepare(paths)
    await fetch_entries(draft, [path for path in paths if path.is_content])
    staged = await work.stage(draft, plan, families)
    # These change other documents, which the tally should list too.
    await follow_locales(draft)
    await keep_general_equal(draft)
    changes = [
        changed_document(path, [(await draft.stored(path), values)], with_diff=diff)
        for path, values in draft.changed.items()
        if listed is None or path in listed
    ]
    return tallied(tally, changes, staged.conflicts, staged.flags)


def require_small(draft: Draft) -> None:
    if sum(map(size_of, draft.changed.values())) > _BATCH_BYTES:
        raise ApiError("too_large", "These documents go fewer at a time.")
