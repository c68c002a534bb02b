"""What differs between versions of a document, and the three-way merge behind publish and undo."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from storewright.content.documents.keys import MISSING
from storewright.frozen import frozen
from storewright.jsontext import Json, same

_ROW_NAMES = ("key", "id", "sku")
_INDIVISIBLE = frozenset({"type", "src", *_ROW_NAMES})


@frozen
class Difference:
    key: str
    before: Any
    after: Any


def differences(before: Any, after: Any, key: str = "") -> Iterator[Difference]:
    """The deepest keys that differ. Lists of one length are compared item by item."""
    # A stack, since nested generators would hand each difference up through every level.
    pending = [iter([(key, before, after)])]
    while pending:
        for where, old, new in pending[-1]:
            if same(old, new):
                continue
            if (members := _paired(where, old, new)) is not None:
                pending.append(members)
                break
            yield Difference(where, old, new)
        else:
            pending.pop()


def _paired(key: str, before: Any, after: Any) -> Iterator[tuple[str, Any, Any]] | None:
    """Each member's key with its two values, or None if these differ as a whole."""
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return ((_join(key, str(index)), item, after[index]) for index, item in enumerate(before))
    if isinstance(before, dict) and isinstance(after, dict):
        return (
            (_join(key, name), before.get(name, MISSING), after.get(name, MISSING)) for name in before | after
        )
    return None


def three_way(base: Json | None, source: Json | None, target: Json | None) -> tuple[Json | None, list[str]]:
    """Carry the change from `base` to `source` onto `target`; None is a document that does not exist.

    Also returns the keys that both sides changed in different ways. Those keep the target's value.
    """
    conflicts: list[str] = []
    merged = _merge(_or_missing(base), _or_missing(source), _or_missing(target), "", conflicts)
    if merged is MISSING:
        return None, conflicts
    return merged, conflicts


def _or_missing(document: Json | None) -> object:
    return MISSING if document is None else document


def _merge(base: Any, source: Any, target: Any, key: str, conflicts: list[str]) -> Any:
    if same(base, source) or same(source, target):
        return target
    if same(base, target):
        return source
    if isinstance(source, dict) and isinstance(target, dict) and (base is MISSING or isinstance(base, dict)):
        return _merge_members({} if base is MISSING else base, source, target, key, conflicts)
    if rows := _as_rows(base, source, target):
        return _merge_rows(rows[0], rows[1], rows[2], key, conflicts)
    if source is MISSING and isinstance(base, dict) and isinstance(target, dict):
        if key and not _INDIVISIBLE & base.keys():
            return _merge_members(base, {}, target, key, conflicts) or MISSING
        # Removing only the untouched keys would leave an entry, image or row without its essentials.
        conflicts += [difference.key for difference in differences(base, target, key)]
    else:
        conflicts.append(key)
    return target


def _merge_members(base: Json, source: Json, target: Json, key: str, conflicts: list[str]) -> Json:
    merged: Json = {}
    for name in {**target, **source, **base}:
        was = base.get(name, MISSING)
        wanted = source.get(name, MISSING)
        found = target.get(name, MISSING)
        if (item := _merge(was, wanted, found, _join(key, name), conflicts)) is not MISSING:
            merged[name] = item
    return merged


def _as_rows(*sides: Any) -> list[Json] | None:
    """Lists whose items all have a distinct name, such as fields or variants, as maps by that name."""
    if not all(isinstance(side, list) and all(isinstance(row, dict) for row in side) for side in sides):
        return None
    for name in _ROW_NAMES:
        if all(isinstance(row.get(name), str) for side in sides for row in side):
            maps = [{row[name]: row for row in side} for side in sides]
            if all(len(named) == len(side) for named, side in zip(maps, sides, strict=True)):
                return maps
    return None


def _merge_rows(base: Json, source: Json, target: Json, key: str, conflicts: list[str]) -> list[Json]:
    merged = _merge_members(base, source, target, key, conflicts)
    reordered = [name for name in base if name in source] != [name for name in source if name in base]
    leading = source if reordered else target
    following = target if reordered else source
    # A linked list, from None to None. A row that only the following side has goes after its neighbour there.
    kept = [name for name in leading if name in merged]
    after: dict[str | None, str | None] = dict(pairwise([None, *kept, None]))
    previous = None
    for name in following:
        if name not in merged:
            continue
        if name not in after:
            after[name] = after[previous]
            after[previous] = name
        previous = name
    rows = []
    current = after[None]
    while current is not None:
        rows.append(merged[current])
        current = after[current]
    return rows


def _join(key: str, name: str) -> str:
    return f"{key}.{name}" if key else name
