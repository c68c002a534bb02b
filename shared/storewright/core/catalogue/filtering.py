"""Which of a folder's entries meet a filter.

The index only narrows. What a condition means is asked of the condition: for each value near its own, and for
each document that has something there which is not indexed, such as a long text.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from storewright.content.documents.moments import moment_of
from storewright.content.fields.places import LAST, place_of, places_near
from storewright.content.fields.selection import (
    RANGES,
    AnyOf,
    Condition,
    Filter,
    Selection,
    are_equal,
    bounds_beside,
    sort_key,
)
from storewright.core.catalogue.bits import bits_of
from storewright.core.catalogue.facts import ITEM, LIST, LONG_TEXT, OBJECT, VALUE, is_indexed_key, is_long
from storewright.core.catalogue.folders import Folder


class _Known(NamedTuple):
    certain: int
    # These include the certain ones.
    possible: int


def matching(folder: Folder, filters: Sequence[Filter], among: int) -> int:
    if not filters or not among:
        return among
    known = _all(folder, filters)
    unsure = among & known.possible & ~known.certain

    def confirm() -> int:
        selection = Selection(filters, zone=folder.zone)
        return bits_of([number for number, values in folder.read(unsure) if selection.matches(values)])

    confirmed = folder.remembered((filters, hex(unsure)), confirm) if unsure else 0
    return among & known.certain | confirmed


def _all(folder: Folder, filters: Sequence[Filter]) -> _Known:
    certain = folder.present
    possible = certain
    for each in filters:
        known = _any(folder, each) if isinstance(each, AnyOf) else _condition(folder, each, filters)
        certain &= known.certain
        possible &= known.possible
    return _Known(certain, possible)


def _any(folder: Folder, any_of: AnyOf) -> _Known:
    certain = 0
    possible = 0
    for alternative in any_of.alternatives:
        known = _all(folder, alternative)
        certain |= known.certain
        possible |= known.possible
    return _Known(certain, possible)


def _condition(folder: Folder, condition: Condition, beside: Sequence[Filter]) -> _Known:
    key = condition.key
    if condition.operator == "!=":
        equal = _condition(folder, Condition(key, "==", condition.value), ())
        return _Known(folder.present & ~equal.possible, folder.present & ~equal.certain)
    together = bounds_beside(condition, beside) if condition.operator in RANGES else [condition]
    holds_if_absent = Selection(together, zone=folder.zone).matches({})
    if not is_indexed_key(key):
        top = key.partition(".")[0]
        unsure = folder.having(top) if is_indexed_key(top) else folder.present
        absent = folder.present & ~unsure if holds_if_absent else 0
        return _Known(absent, absent | unsure)
    certain = folder.remembered(together, partial(_by_values, folder, together))
    if holds_if_absent:
        certain |= folder.present & ~folder.having(key)
    forms = _unindexed_forms(condition)
    return _Known(certain, certain | (folder.having(key, forms, high="") if forms else 0))


def _unindexed_forms(condition: Condition) -> tuple[int, ...]:
    """The forms of fact that may meet the condition, and whose values the index does not have."""
    if condition.operator in RANGES:
        return (LONG_TEXT,)
    if condition.operator == "contains" and isinstance(condition.value, str):
        # Rich text is an object.
        return (LONG_TEXT, OBJECT)
    wanted = condition.value if condition.operator == "in" else [condition.value]
    if any(isinstance(each, list | dict) for each in wanted):
        return (LONG_TEXT, LIST, OBJECT)
    return (LONG_TEXT,) if any(isinstance(each, str) and is_long(each) for each in wanted) else ()


def _by_values(folder: Folder, together: Sequence[Condition]) -> int:
    condition = together[0]
    key = condition.key
    if condition.operator in RANGES:
        return _within(folder, together)
    if condition.operator == "==":
        return _equal(folder, key, (VALUE,), condition.value)
    found = 0
    if condition.operator == "in":
        for each in condition.value:
            found |= _equal(folder, key, (VALUE, ITEM), each)
        return found
    if isinstance(condition.value, str):
        found = folder.passing(key, (VALUE,), lambda text: condition.holds_for(text, folder.zone), "s")
    return found | _equal(folder, key, (ITEM,), condition.value)


def _equal(folder: Folder, key: str, forms: Sequence[int], wanted: Any) -> int:
    low = place_of(wanted, folder.zone)
    high = low
    if moment_of(wanted, folder.zone):
        low, high = places_near(wanted)
    return folder.passing(key, forms, lambda value: are_equal(value, wanted, folder.zone), low, high)


def _within(folder: Folder, bounds: Sequence[Condition]) -> int:
    # A key's first letter is its type, and values of two types do not compare.
    types = {(sort_key(bound.value) or "")[:1] for bound in bounds}
    if len(types) > 1 or "" in types:
        return 0
    first = types.pop()
    lower = [(first, first), *(places_near(each.value) for each in bounds if each.operator.startswith(">"))]
    upper = [
        (first + LAST,) * 2,
        *(places_near(each.value) for each in bounds if each.operator.startswith("<")),
    ]
    low = max(near[0] for near in lower)
    past_low = max(near[1] for near in lower)
    short_of_high = min(near[0] for near in upper)
    high = min(near[1] for near in upper)

    def meets_all(value: Any) -> bool:
        return all(bound.holds_for(value, folder.zone) for bound in bounds)

    near = partial(folder.passing, bounds[0].key, (VALUE, ITEM), meets_all)
    if past_low >= short_of_high:
        return near(low, high)
    between = folder.having(bounds[0].key, (VALUE, ITEM), _just_after(past_low), _just_before(short_of_high))
    return near(low, past_low) | between | near(short_of_high, high)


def _just_after(place: str) -> str:
    return place + "\x00"


def _just_before(place: str) -> str:
    """Places are ASCII, so none lies between this and the place."""
    last = min(ord(place[-1]), 0x80)
    return place[:-1] + chr(last - 1) + LAST if last else place[:-1]
