"""Parts of a document: one key at any depth, or one named row of a list, taken from another version."""

from collections.abc import Iterator, Sequence
from typing import Any

from storewright.content.documents.keys import MISSING
from storewright.jsontext import Json, same

# A member's name, a row's name, or a place in a list of unnamed items. None, last, is the order of the rows.
Step = str | int | None
PartKey = Sequence[Step]

_ROW_NAMES = ("key", "id", "sku")
# Half of an image, a placement or a row is of no use.
_INDIVISIBLE = frozenset({"type", "src", *_ROW_NAMES})


def part_at(values: Any, key: PartKey) -> Any:
    """MISSING where there is no such part."""
    found = MISSING if values is None else values
    for step in key:
        if step is None:
            return list(_members(found) or ())
        if isinstance(step, int):
            found = found[step] if isinstance(found, list) and step < len(found) else MISSING
        else:
            found = (_members(found) or {}).get(step, MISSING)
    return found


def with_part(base: Json | None, source: Json | None, key: PartKey) -> Json | None:
    """The base, with this part as the source has it. What it lacks of the part's holders comes too."""
    taken = _taken(MISSING if base is None else base, MISSING if source is None else source, key)
    return None if taken is MISSING else dict(taken)


def _taken(base: Any, source: Any, key: PartKey) -> Any:
    if not key:
        return source
    step, *rest = key
    if isinstance(step, int):
        if not (isinstance(base, list) and isinstance(source, list) and len(base) == len(source)):
            return source
        return [*base[:step], _taken(base[step], source[step], rest), *base[step + 1 :]]
    if (theirs := _members(source)) is None:
        return source
    if type(base) is not type(source):
        if isinstance(source, dict) and _INDIVISIBLE & source.keys():
            return source
        base = type(source)()
    if (ours := _members(base)) is None:
        return source
    names = list(ours)
    if step is None:
        ordered = iter(name for name in theirs if name in ours)
        return [ours[next(ordered) if name in theirs else name] for name in names]
    member = _taken(ours.get(step, MISSING), theirs.get(step, MISSING), rest)
    if step not in ours and step in theirs:
        earlier = [name for name in list(theirs)[: list(theirs).index(step)] if name in ours]
        names.insert(names.index(earlier[-1]) + 1 if earlier else 0, step)
    members = {name: member if name == step else ours[name] for name in names}
    kept = {name: value for name, value in members.items() if value is not MISSING}
    return kept if isinstance(base, dict) else list(kept.values())


def changed_parts(before: Any, after: Any, base: Any, key: PartKey = ()) -> Iterator[PartKey]:
    """The smallest parts in which `after` differs from `before`, and that can be put into `base` alone."""
    if same(before, after):
        return
    if isinstance(after, dict) and not _INDIVISIBLE & after.keys():
        before, base = ({} if side is MISSING else side for side in (before, base))
        if not after and not before:
            yield key
    sides = (before, after, base)
    if all(isinstance(side, dict) for side in sides) and _is_one_thing(sides):
        for name in before | after:
            yield from _changed_member(before, after, base, key, name)
    elif not all(isinstance(side, list) for side in sides):
        yield key
    elif _row_name([row for side in sides for row in side]) and None not in map(_members, sides):
        old, new, live = (_members(side) or {} for side in sides)
        for name in old | new:
            yield from _changed_member(old, new, live, key, name)
        if [name for name in old if name in new] != [name for name in new if name in old]:
            yield (*key, None)
    elif _keeps_places(before, after, base):
        for place, items in enumerate(zip(*sides, strict=True)):
            yield from changed_parts(*items, (*key, place))
    else:
        yield key


def _changed_member(before: Json, after: Json, base: Json, key: PartKey, name: str) -> Iterator[PartKey]:
    old, new, live = (side.get(name, MISSING) for side in (before, after, base))
    return changed_parts(old, new, live, (*key, name))


def _is_one_thing(sides: Sequence[Json]) -> bool:
    """A placement's data means nothing to another element, nor a picture's size to another picture."""
    return all(same(side.get(name), sides[0].get(name)) for side in sides for name in ("type", "id", "src"))


def _keeps_places(before: list[Any], after: list[Any], base: list[Any]) -> bool:
    """Whether each place holds the same item in all three, however edited. A moved item is found whole."""
    if not len(before) == len(after) == len(base):
        return False
    return all(
        same(item, before[place]) or item not in before
        for side in (after, base)
        for place, item in enumerate(side)
    )


def _members(value: Any) -> Json | None:
    """A map, or a list whose items each have a name of their own, by name."""
    if isinstance(value, dict):
        return value
    if not isinstance(value, list):
        return None
    if all(isinstance(item, str) for item in value):
        named = {item: item for item in value}
    else:
        name = _row_name(value)
        named = {row[name]: row for row in value} if name else {}
    return named if len(named) == len(value) else None


def _row_name(rows: list[Any]) -> str | None:
    for name in _ROW_NAMES:
        if all(isinstance(row, dict) and isinstance(row.get(name), str) for row in rows):
            return name
    return None
