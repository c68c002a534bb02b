"""Follows a list's items through an edit, which may move, change, add and remove them."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from storewright.content.comparison.alignment import aligned
from storewright.ids import digest

ROW_NAMES = ("key", "id", "sku")
# Past this many pairs of changed items, they are known only by name and place.
_MAX_COMPARED = 10_000
_LEAST_LIKENESS = 0.5


def origins(base: Sequence[Any], side: Sequence[Any]) -> dict[int, int]:
    """For each place in `side` whose item comes from `base`, its place there."""
    base_sums = list(map(digest, base))
    side_sums = list(map(digest, side))
    found = {place: origin for origin, place in aligned(base_sums, side_sums)}
    _pair_equal(found, base_sums, side_sums)
    _pair_equal(found, list(map(_name, base)), list(map(_name, side)))
    _pair_alike(found, base, side)
    taken = set(found.values())
    # What is left was rewritten, if it stands where an item has gone from.
    for place, item in enumerate(side):
        origin = found.get(place - 1, len(base)) + 1 if place else 0
        if place not in found and origin < len(base) and origin not in taken and _may_be(base[origin], item):
            found[place] = origin
            taken.add(origin)
    return found


def _name(item: Any) -> Hashable:
    if not isinstance(item, dict):
        return None
    return next(((key, item[key]) for key in ROW_NAMES if item.get(key) and isinstance(item[key], str)), None)


def _may_be(before: Any, after: Any) -> bool:
    if not isinstance(before, dict) or not isinstance(after, dict):
        return type(before) is type(after)
    return all(before.get(key) == after.get(key) for key in ("id", "element"))


def _pair_equal(found: dict[int, int], base: Sequence[Hashable], side: Sequence[Hashable]) -> None:
    taken = set(found.values())
    free: dict[Hashable, deque[int]] = defaultdict(deque)
    for origin, mark in enumerate(base):
        if origin not in taken and mark is not None:
            free[mark].append(origin)
    for place, mark in enumerate(side):
        if place not in found and free[mark]:
            found[place] = free[mark].popleft()


def _pair_alike(found: dict[int, int], base: Sequence[Any], side: Sequence[Any]) -> None:
    taken = set(found.values())
    if (len(base) - len(found)) * (len(side) - len(found)) > _MAX_COMPARED:
        return
    gone = {origin: set(_words(item)) for origin, item in enumerate(base) if origin not in taken}
    new = {place: set(_words(item)) for place, item in enumerate(side) if place not in found}
    pairs = [
        (-2 * len(before & after) / (len(before) + len(after)), abs(place - origin), place, origin)
        for place, after in new.items()
        for origin, before in gone.items()
        if before and _may_be(base[origin], side[place])
    ]
    for unlikeness, _, place, origin in sorted(pairs):
        if -unlikeness >= _LEAST_LIKENESS and place not in found and origin not in taken:
            found[place] = origin
            taken.add(origin)


def _words(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, member in value.items():
            yield from _words(member, name)
    elif isinstance(value, list):
        for item in value:
            yield from _words(item, key)
    else:
        yield from ((key, word) for word in str(value).split())


def interleaved(
    leading: Sequence[Hashable], following: Sequence[Hashable], is_kept: Callable[[Hashable], bool]
) -> Iterator[Hashable]:
    """The leading order. What only the other has goes after its neighbour there."""
    # A linked list, from None to None.
    after: dict[Hashable, Hashable] = dict(pairwise([None, *leading, None]))
    previous: Hashable = None
    for name in following:
        if name not in after:
            after[name] = after[previous]
            after[previous] = name
        previous = name
    current = after[None]
    while current is not None:
        if is_kept(current):
            yield current
        current = after[current]
