"""Which changes made a demo document differ from its base, by its revisions."""

from collections.abc import Collection

from storewright.content.documents.diff import differences, three_way
from storewright.content.documents.paths import DocPath
from storewright.core.journal.reading import read_revisions
from storewright.core.space import View
from storewright.jsontext import Json, same

# A mark names at most this many changes, the latest.
MAX_CHANGES = 500
_MAX_AT_ONCE = 32


async def changes_since(demo: View, path: DocPath, base: Json | None) -> list[str]:
    """Oldest first. It goes back until each key that differs has had its base's value.

    It goes by keys because a partial publish can leave a base that no revision ever was.
    """
    rev = await demo.latest_rev(path)
    after = await demo.stored(path)
    waiting = _keys(base, after)
    found: dict[str, None] = {}
    at_once = 1
    while rev and waiting and len(found) < MAX_CHANGES:
        numbers = range(rev, max(rev - at_once, 0) - 1, -1)
        revision, *earlier = await read_revisions(demo, [(path, number) for number in numbers])
        for previous in earlier:
            before = previous["values"] if previous else None
            if revision and _overlapping(_keys(before, after), waiting) and not holds(base, before, after):
                found[revision["changeId"]] = None
            waiting = _overlapping(_keys(base, before), waiting)
            revision = previous
            after = before
        rev = numbers[-1]
        at_once = min(4 * at_once, _MAX_AT_ONCE)
    return list(found)[:MAX_CHANGES][::-1]


def holds(values: Json | None, before: Json | None, after: Json | None) -> bool:
    """Whether `values` already has all of the step from `before` to `after`."""
    merged, conflicts = three_way(before, after, values)
    return not conflicts and same(merged, values)


def _keys(before: Json | None, after: Json | None) -> set[str]:
    return {difference.key for difference in differences(before, after)}


def _overlapping(keys: set[str], others: Collection[str]) -> set[str]:
    """The keys that are among the others, or inside or around one of them."""
    around = {outer for other in others for outer in _outwards(other)}
    return {key for key in keys if key in around or any(outer in others for outer in _outwards(key))}


def _outwards(key: str) -> list[str]:
    parts = key.split(".")
    return [".".join(parts[:length]) for length in range(len(parts) + 1)]
