"""Filters and order over a collection, the same for tools and for templates' listings."""

import struct
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, tzinfo
from functools import cached_property
from itertools import islice
from operator import ge, gt, le, lt
from typing import Any

from anyascii import anyascii

from storewright.content.documents.keys import values_at
from storewright.content.documents.moments import comparable_times, moment_of
from storewright.content.documents.spelling import composed, same_text
from storewright.content.fields.markup import words_of
from storewright.content.fields.typed import is_rich_text
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json

MAX_CONDITIONS = 50
# The key of a `where` that holds alternatives. No field can be declared with it.
ANY = "@any"
UPDATED = "@updated"
_MAX_NESTING = 5
_SORTED_CHARACTERS = 120
RANGES: dict[str, Callable[[Any, Any], bool]] = {
    "<": lt,
    "<=": le,
    ">": gt,
    ">=": ge,
}
OPERATORS = ("==", "!=", *RANGES, "in", "contains")


def sort_key(value: Any) -> str | None:
    """Text that sorts as the value should: booleans, numbers, then text without case or accents."""
    if isinstance(value, bool):
        return f"b{value:d}"
    if isinstance(value, int | float):
        within_floats = max(-sys.float_info.max, min(value, sys.float_info.max))
        bits: int = struct.unpack(">Q", struct.pack(">d", within_floats + 0.0))[0]
        # A float's bits sort as it does once a positive one has its sign flipped, and a negative one all.
        is_negative = bits >> 63
        flipped = 2**64 - 1 if is_negative else 2**63
        return f"n{bits ^ flipped:016x}"
    if isinstance(value, str):
        text = value if value.isascii() else anyascii(_start_of(value))
        return "s" + text[:_SORTED_CHARACTERS].lower()
    return None


def _start_of(text: str) -> str:
    # A letter is at most four characters when decomposed.
    return composed(text[: 4 * _SORTED_CHARACTERS])[:_SORTED_CHARACTERS]


def are_equal(left: Any, right: Any, zone: tzinfo) -> bool:
    """Equal as values: times by their moments, and texts whatever their Unicode form."""
    if times := comparable_times(left, right, zone):
        return times[0] == times[1]
    return same_text(left, right)


@frozen
class Condition:
    """One filter. A key that passes through a list holds if it does for any item; `!=`, if for all."""

    key: str
    operator: str
    value: Any

    @cached_property
    def _listed_texts(self) -> set[str]:
        return {composed(item) for item in self.value if isinstance(item, str)}

    def found_in(self, values: Json) -> list[Any]:
        found = values_at(values, self.key.split(".")) or ["published" if self.key == "status" else None]
        if self.operator in ("==", "!=", "contains"):
            return found
        items = [item for each in found if isinstance(each, list) for item in each]
        return found + items

    def holds(self, values: Json, zone: tzinfo = UTC) -> bool:
        found = self.found_in(values)
        if self.operator == "!=":
            return not any(are_equal(each, self.value, zone) for each in found)
        return any(self.holds_for(each, zone) for each in found)

    def holds_for(self, found: Any, zone: tzinfo) -> bool:
        if self.operator == "==":
            return are_equal(found, self.value, zone)
        if self.operator == "in":
            if isinstance(found, str) and moment_of(found, zone) is None:
                return composed(found) in self._listed_texts
            return any(are_equal(found, item, zone) for item in self.value)
        if self.operator == "contains":
            return _contains(found, self.value, zone)
        if times := comparable_times(found, self.value, zone):
            return RANGES[self.operator](*times)
        left = sort_key(found)
        right = sort_key(self.value)
        # A key's first letter is its type, and values of two types do not compare.
        if left is None or right is None or left[0] != right[0]:
            return False
        return RANGES[self.operator](left, right)


def _contains(whole: Any, part: Any, zone: tzinfo) -> bool:
    if isinstance(whole, list):
        return any(are_equal(item, part, zone) for item in whole)
    if is_rich_text(whole) and isinstance(whole.get("value"), str):
        whole = words_of(whole["value"])
    if not isinstance(whole, str) or not isinstance(part, str):
        return False
    return composed(part).casefold() in composed(whole).casefold()


@frozen
class AnyOf:
    """Holds if every filter of one of its alternatives does."""

    alternatives: Sequence[Sequence["Filter"]]


Filter = Condition | AnyOf


def conditions_in(filters: Sequence[Filter]) -> Iterator[Condition]:
    for each in filters:
        if isinstance(each, Condition):
            yield each
        else:
            for alternative in each.alternatives:
                yield from conditions_in(alternative)


def bounds_beside(bound: Condition, filters: Sequence[Filter]) -> list[Condition]:
    """One item must meet all of a key's bounds: variants at 5 and at 50 make none between 10 and 20."""
    conditions = (each for each in filters if isinstance(each, Condition))
    return [each for each in conditions if each.key == bound.key and each.operator in RANGES]


def _all_hold(filters: Sequence[Filter], values: Json, zone: tzinfo) -> bool:
    def holds(one: Filter) -> bool:
        if isinstance(one, AnyOf):
            return any(_all_hold(alternative, values, zone) for alternative in one.alternatives)
        if one.operator not in RANGES:
            return one.holds(values, zone)
        bounds = bounds_beside(one, filters)
        return any(all(each.holds_for(found, zone) for each in bounds) for found in one.found_in(values))

    return all(map(holds, filters))


@frozen
class Selection:
    """Entries that meet every condition, by `order` (those without it last), then by id."""

    conditions: Sequence[Filter] = ()
    order: str | None = None
    descending: bool = False
    # Where dates, and times with no offset, are.
    zone: tzinfo = UTC

    def __post_init__(self) -> None:
        if next(islice(conditions_in(self.conditions), MAX_CONDITIONS, None), None):
            raise ApiError("invalid", f"A listing has at most {MAX_CONDITIONS} filters.")

    @classmethod
    def parse(cls, where: Json | None, order_by: str | None) -> "Selection":
        """Reads a listing's `where`, {key: value or {operator: value}}, and `order_by`, `key [desc]`."""
        conditions = _filters(where or {})
        match (order_by or "").split():
            case []:
                return cls(conditions)
            case [key] if "." not in key:
                return cls(conditions, key.removeprefix("-"), key.startswith("-"))
            case [key, direction] if "." not in key and direction.lower() in ("asc", "desc"):
                return cls(conditions, key, direction.lower() == "desc")
        raise ApiError(
            "invalid", f'Cannot order by "{order_by}". Give one top-level key, as in "title" or "date desc".'
        )

    def in_zone(self, zone: tzinfo) -> "Selection":
        return replace(self, zone=zone)

    def matches(self, values: Json) -> bool:
        return _all_hold(self.conditions, values, self.zone)


def _filters(where: Json, depth: int = 0) -> list[Filter]:
    filters: list[Filter] = []
    for key, test in where.items():
        if key == ANY:
            filters.append(_any_of(test, depth))
        elif test == {}:
            raise ApiError(
                "invalid", f'The filter on "{key}" is empty. Give a value, or {{operator: value}}.'
            )
        else:
            tests = test if isinstance(test, dict) else {"==": test}
            filters += [_condition(key, operator, value) for operator, value in tests.items()]
    return filters


def _any_of(wheres: Any, depth: int) -> AnyOf:
    if not (wheres and isinstance(wheres, list) and all(each and isinstance(each, dict) for each in wheres)):
        raise ApiError(
            "invalid", f'"{ANY}" takes a list of filters, as in [{{"vendor": "Acme"}}, {{"featured": true}}].'
        )
    if depth == _MAX_NESTING:
        raise ApiError("invalid", f'"{ANY}" nests at most {_MAX_NESTING} deep.')
    return AnyOf([_filters(each, depth + 1) for each in wheres])


def _condition(key: str, operator: str, value: Any) -> Condition:
    if operator not in OPERATORS:
        raise ApiError(
            "invalid",
            f'The filter on "{key}" has no operator "{operator}". Use one of {", ".join(OPERATORS)}; '
            f'a nested key is written "{key}.{operator}".',
        )
    if operator == "in" and not isinstance(value, list):
        raise ApiError("invalid", f'The "in" filter on "{key}" takes a list.')
    if operator in RANGES and sort_key(value) is None:
        raise ApiError("invalid", f'The "{operator}" filter on "{key}" takes a number, a text or a date.')
    return Condition(key, operator, value)
