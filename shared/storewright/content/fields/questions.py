"""Finds the parts of a filter or an order that no entry could answer, such as a misspelt key.

A key need not be declared, and a schema may have changed since an entry was written. So the schema only
raises a doubt, and one stored entry that can answer lifts it.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC
from difflib import get_close_matches
from typing import Any

from storewright.content.documents.keys import list_index, values_at
from storewright.content.documents.moments import moment_of
from storewright.content.documents.spelling import is_among
from storewright.content.fields.declarations import declarations, item_field, with_built_ins
from storewright.content.fields.kinds import Holds, kind_of
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration
from storewright.content.fields.selection import UPDATED, Condition, Selection, conditions_in, sort_key
from storewright.content.fields.typed import is_rich_text
from storewright.frozen import frozen
from storewright.jsontext import Json, as_text, is_number

# Any listing may be ordered by these: the last change, and the place that the console gives an entry.
_OWN_ORDERS = (UPDATED, "order")
_SORTABLE: tuple[Holds, ...] = ("a number", "a date or time", "true or false", "text")
# Compared as text, these come before every time in their year or month.
_YEAR_OR_MONTH = re.compile(r"[0-9]{4}(-[0-9]{2})?")
# How many entries to consider of each selection that is worth it.
CONSIDERED = 100
_KEYS_NAMED = 20
_MAX_SEEN_KEYS = 1000


@frozen
class Doubt:
    key: str
    # Ends the sentence that says what the key holds.
    advice: str
    is_answered_by: Callable[[Any], bool]
    # An entry that meets this lifts the doubt, however few do.
    telling: Condition | None = None


class SelectionDoubts:
    """The doubts about one selection. It is shown stored entries until none is left, or they run out."""

    def __init__(self, selection: Selection, fields: list[FieldDeclaration] | None) -> None:
        self._declared = _by_plain_key(fields or [])
        conditions = conditions_in(selection.conditions)
        self.doubts = [doubt for each in conditions if (doubt := self._about_filter(each))]
        self._order_doubt = self._about_order(selection.order) if selection.order else None
        if self._order_doubt:
            self.doubts.append(self._order_doubt)
        self._seen_keys: set[str] = set()
        self._examples: dict[str, Any] = {}

    def worth_considering(self) -> Iterator[Selection]:
        """Where to look for entries that lift the doubts, for as long as any is left."""
        for doubt in list(self.doubts):
            for condition in (doubt.telling, Condition(doubt.key, "!=", None)):
                if condition and doubt in self.doubts:
                    yield Selection([condition])
        if self.doubts:
            yield Selection()

    def consider(self, values: Json) -> None:
        if len(self._seen_keys) < _MAX_SEEN_KEYS:
            self._seen_keys.update(_plain_keys(values))
        remaining = []
        for doubt in self.doubts:
            found = values_at(values, doubt.key.split("."))
            if not any(map(doubt.is_answered_by, found)):
                remaining.append(doubt)
                self._examples.update((doubt.key, value) for value in found if value is not None)
        self.doubts = remaining

    def problem(self) -> str | None:
        """What is wrong with the first part that is still in doubt."""
        if not self.doubts:
            return None
        doubt = self.doubts[0]
        field = self._field(doubt.key)
        if field is None and doubt.key not in self._examples:
            return _no_such_key(doubt.key, {*self._declared, *self._seen_keys})
        shape = kind_of(field).holds if field else _shape_of(self._examples[doubt.key])
        return f'"{doubt.key}" holds {shape}, {doubt.advice}'

    def is_harmless(self) -> bool:
        """Whether all that is in doubt is an order by a key that entries may yet get."""
        if self.doubts != [self._order_doubt] or self._order_doubt is None:
            return False
        key = self._order_doubt.key
        others = {*self._declared, *self._seen_keys} - {key}
        return self._field(key) is None and not _closest(key, others)

    def _field(self, key: str) -> ValueDeclaration | None:
        segments = key.split(".")
        field = self._declared.get(".".join(each for each in segments if list_index(each) is None))
        return item_field(field) if field and list_index(segments[-1]) is not None else field

    def _about_order(self, key: str) -> Doubt | None:
        field = self._field(key)
        if key in _OWN_ORDERS or (field and kind_of(field).holds in _SORTABLE):
            return None
        advice = "which has no order. Order by a text, a number or a date."
        return Doubt(key, advice, lambda value: sort_key(value) is not None)

    def _about_filter(self, condition: Condition) -> Doubt | None:
        key = condition.key
        operator = condition.operator
        given = condition.value if operator == "in" else [condition.value]
        wanted = [each for each in given if each is not None]
        field = self._field(key)
        looks_inside = operator not in ("==", "!=")
        if field and looks_inside and field["kind"] == "list":
            field = item_field(field) or field
            operator = "==" if operator == "contains" else operator
        if field and kind_of(field).has_options and operator in ("==", "!=", "in"):
            options = field["options"]
            if not (strays := [each for each in wanted if not is_among(each, options)]):
                return None
            advice = f"one of {', '.join(options[:_KEYS_NAMED])}; never {as_text(strays[0])[:80]}."
            stray = Condition(key, "in", strays)
            return Doubt(key, advice, lambda value: stray.holds_for(value, UTC), stray)

        def can_answer(shape: Holds) -> bool:
            return not wanted or any(_is_comparable(shape, operator, each) for each in wanted)

        def is_answered_by(value: Any) -> bool:
            if isinstance(value, list) and looks_inside:
                return condition.operator == "contains" or any(map(is_answered_by, value))
            return not wanted if value is None else can_answer(_shape_of(value))

        if field and (can_answer(kind_of(field).holds) or (looks_inside and field["kind"] == "list")):
            return None
        advice = (
            f'which "{condition.operator}" cannot compare with {as_text(condition.value)[:80]}. '
            'Give a value of that kind. A dotted key reaches inside an object, and "contains" looks in a '
            "list or a text."
        )
        is_negated = condition.operator == "!="
        telling = Condition(key, "==", condition.value) if is_negated else condition
        return Doubt(key, advice, is_answered_by, telling)


def having_keys(keys: Iterable[str]) -> Selection:
    """A selection about which the only doubt is whether entries have these keys at all."""
    return Selection([Condition(key, "!=", None) for key in keys])


def _closest(key: str, known: Iterable[str]) -> str | None:
    by_lower_case = {name.lower(): name for name in sorted(known)}
    close = get_close_matches(key[:200].lower(), by_lower_case, 1, 0.75)
    return by_lower_case[close[0]] if close else None


def _no_such_key(key: str, known: Iterable[str]) -> str:
    names = sorted(known)
    if meant := _closest(key, names):
        return f'"{key[:80]}" is not declared, and no entry was found that has it. Did you mean "{meant}"?'
    top = [name[:80] for name in names if "." not in name][:_KEYS_NAMED]
    return f'"{key[:80]}" is not declared, and no entry was found that has it. The keys are {", ".join(top)}.'


def _by_plain_key(fields: list[FieldDeclaration]) -> dict[str, ValueDeclaration]:
    """Each declaration by its dotted key, with nothing for the step into a list's items."""
    found: dict[str, ValueDeclaration] = {}
    for key, field in declarations(with_built_ins(fields)):
        plain = key.replace(".*", "")
        found.setdefault(plain, field)
        for member in kind_of(field).members:
            found[f"{plain}.{member['key']}"] = member
    return found


def _plain_keys(value: object, prefix: str = "") -> Iterator[str]:
    if isinstance(value, list):
        for item in value[:1]:
            yield from _plain_keys(item, prefix)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield prefix + key
            yield from _plain_keys(item, f"{prefix}{key}.")


def _shape_of(value: object) -> Holds:
    if isinstance(value, bool):
        return "true or false"
    if is_number(value):
        return "a number"
    if isinstance(value, str):
        return "a date or time" if moment_of(value, UTC) else "text"
    if isinstance(value, list):
        return "a list"
    return "rich text" if is_rich_text(value) else "an object"


def _is_comparable(shape: Holds, operator: str, wanted: Any) -> bool:
    if operator == "contains":
        return isinstance(wanted, str) and shape in ("text", "rich text", "a date or time")
    if shape == "text":
        return isinstance(wanted, str)
    if shape == "a date or time" and isinstance(wanted, str) and _YEAR_OR_MONTH.fullmatch(wanted):
        return operator not in ("==", "!=", "in")
    return shape == _shape_of(wanted)
