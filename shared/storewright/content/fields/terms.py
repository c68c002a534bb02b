"""What a template's expressions stand for, in terms of one entry, and what they come to for given values."""

import operator
from collections.abc import Mapping
from datetime import UTC
from enum import Enum
from typing import Any, NamedTuple

from storewright.content.documents.keys import list_index
from storewright.content.documents.moments import comparable_times, is_day
from storewright.content.documents.spelling import composed
from storewright.content.fields.selection import are_equal
from storewright.content.fields.typed import is_rich_text
from storewright.frozen import frozen
from storewright.jsontext import Json, is_number

# A member's name, or a number that stands for the current item of one loop.
Steps = tuple[str | int, ...]
ORDERINGS = {"lt": operator.lt, "lte": operator.le, "gt": operator.gt, "gte": operator.ge}
_MAX_PARTS = 200


class Vague(Enum):
    # Anything that the entry's values do not settle, such as the time or another entry.
    UNKNOWN = 1
    # These two are sure to pass an `#if`, and no more is known of them.
    SET = 2
    OWN_ID = 3
    # This is sure to fail one.
    UNSET = 4


@frozen
class Constant:
    value: str | int | float | bool | None
    # Python holds True equal to 1, and templates do not.
    is_boolean: bool = False


@frozen
class Field:
    steps: Steps


@frozen
class Position:
    """`@index`, `@key`, `@first` or `@last` of a loop."""

    loop: int
    name: str


@frozen
class Call:
    name: str
    arguments: tuple["Term", ...]
    parts: int


Term = Vague | Constant | Field | Position | Call


def call(name: str, *arguments: Term) -> Term:
    """Elements that hand a term on could double it at each level, so a large one is not followed."""
    parts = 1 + sum(each.parts if isinstance(each, Call) else 1 for each in arguments)
    return Call(name, arguments, parts) if parts <= _MAX_PARTS else Vague.UNKNOWN


class Item(NamedTuple):
    """Where a loop stands."""

    key: str | int
    place: int
    among: int


class Situation(NamedTuple):
    """The values that a template runs on, and where each of its loops stands."""

    values: Json
    items: Mapping[int, Item]

    def __call__(self, term: Field | Position) -> Any:
        if isinstance(term, Position):
            if (item := self.items.get(term.loop)) is None:
                return Vague.UNKNOWN
            ends = {"first": item.place == 0, "last": item.place == item.among - 1}
            return {"index": item.place, "key": item.key, **ends}[term.name]
        value: Any = self.values
        for step in term.steps:
            if isinstance(step, int) and step not in self.items:
                return Vague.UNKNOWN
            value = _member(value, step if isinstance(step, str) else str(self.items[step].key))
        return value


class Having(NamedTuple):
    """Any entry of which these fields are set."""

    fields: frozenset[Steps]

    def __call__(self, term: Field | Position) -> Any:
        return Vague.SET if isinstance(term, Field) and term.steps in self.fields else Vague.UNKNOWN


@frozen
class Guard:
    """A condition that must hold, or must not, for something to be printed."""

    condition: Term
    holds: bool

    def admits(self, known: Situation | Having) -> bool:
        return _truth(_value(self.condition, known)) is self.holds


def _member(value: Any, name: str) -> Any:
    if isinstance(value, dict):
        return value.get(name)
    if isinstance(value, list | str):
        if name == "length":
            return len(value)
        if (index := list_index(name)) is not None and index < len(value):
            return value[index]
    return None


def _truth(value: Any) -> bool | None:
    """Whether `#if` holds; None if that is not known."""
    if isinstance(value, Vague):
        return None if value is Vague.UNKNOWN else value is not Vague.UNSET
    if isinstance(value, dict):
        return not is_rich_text(value) or bool(str(value.get("value") or "").strip())
    return bool(value)


def _value(term: Term, known: Situation | Having) -> Any:
    if isinstance(term, Vague):
        return term
    if isinstance(term, Constant):
        return term.value
    if not isinstance(term, Call):
        return known(term)
    values = [_value(each, known) for each in term.arguments]
    match term.name, values:
        case "and" | "or", _:
            return _chosen(values, stops_at=term.name == "or")
        case "not", [value]:
            return Vague.UNKNOWN if value is Vague.UNKNOWN else not _truth(value)
        case "includeZero", [value]:
            return Vague.UNKNOWN if value is Vague.UNSET else is_number(value) or value
        case "category", [None]:
            return None
        case name, [left, right] if name in ("eq", "ne", *ORDERINGS):
            return _compared(name, left, right)
    return Vague.UNKNOWN


def _chosen(values: list[Any], *, stops_at: bool) -> Any:
    truths = [_truth(each) for each in values]
    place = truths.index(stops_at) if stops_at in truths else len(values) - 1
    if None not in truths[:place]:
        return values[place]
    # Which value it is cannot be told, but whether it passes may be.
    if truths[place] is not stops_at:
        return Vague.UNKNOWN
    return Vague.SET if stops_at else Vague.UNSET


def _compared(name: str, left: Any, right: Any) -> bool | Vague:
    if any(isinstance(each, Vague | list | dict) for each in (left, right)):
        return Vague.UNKNOWN
    # How times compare depends on the site's time zone.
    if comparable_times(left, right, UTC) and not (is_day(left) and is_day(right)):
        return Vague.UNKNOWN
    if name not in ORDERINGS:
        return are_equal(left, right, UTC) == (name == "eq")
    if isinstance(left, str) and isinstance(right, str):
        return bool(ORDERINGS[name](composed(left), composed(right)))
    return is_number(left) and is_number(right) and bool(ORDERINGS[name](left, right))
