"""A document as the facts that are indexed. Each gives a value of a key, which may pass through lists."""

import json
from datetime import tzinfo
from typing import Any

from storewright.content.documents.keys import list_index
from storewright.content.documents.spelling import composed
from storewright.content.documents.status import schedule_of
from storewright.content.fields.places import place_of
from storewright.content.fields.selection import sort_key
from storewright.jsontext import Json, well_formed

# The forms of a fact. These two have a value that is no list, object or long text.
VALUE = 0
ITEM = 1
# These only say that the key has such a thing. A filter that could match one has the document read.
LONG_TEXT = 2
LIST = 3
OBJECT = 4
# This has only the place of a long text, to order by.
PLACE = 5

# Facts about the document itself, under keys that no filter can name.
PRESENT = ".present"
HELD_BACK = ".held"
DUE = ".due"

_LONGEST_TEXT = 80
_LONGEST_KEY = 200

# The key, the form and the value. The value's type comes last, as Python holds True equal to 1.
Fact = tuple[str, int, Any, type]


def is_indexed_key(key: str) -> bool:
    """Whether facts are kept under this key. None are under a place in a list, as in `variants.0`."""
    first, *inner = key.split(".")
    if len(key) > _LONGEST_KEY or not _is_storable(key) or not first:
        return False
    return all(list_index(each) is None for each in inner)


def is_long(text: str) -> bool:
    return len(composed(text)) > _LONGEST_TEXT or not _is_storable(text)


def _is_storable(text: str) -> bool:
    return text.isascii() or well_formed(text) == text


def facts_of(values: Json) -> set[Fact]:
    facts: set[Fact] = set()
    for key, value in values.items():
        if "." not in key and is_indexed_key(key):
            _add(facts, key, value, VALUE)
            if isinstance(value, str) and is_long(value):
                facts.add((key, PLACE, sort_key(value), str))
    return facts


def facts_about(stored: Json) -> set[Fact]:
    """That the document exists, and what decides whether visitors see it."""
    facts: set[Fact] = {(PRESENT, OBJECT, None, object)}
    if schedule := schedule_of(stored):
        facts.add((HELD_BACK, OBJECT, None, object))
        if isinstance(due := schedule.get("publishAt"), str):
            _add(facts, DUE, due, VALUE)
    return facts


def _add(facts: set[Fact], key: str, value: Any, form: int) -> None:
    if isinstance(value, str):
        if len(value) <= _LONGEST_TEXT and value.isascii():
            facts.add((key, form, value, str))
        elif len(value) > 4 * _LONGEST_TEXT or is_long(value):
            facts.add((key, LONG_TEXT, None, object))
        else:
            facts.add((key, form, composed(value), str))
    elif isinstance(value, dict):
        if form == VALUE:
            facts.add((key, OBJECT, None, object))
        _add_members(facts, key, value)
    elif not isinstance(value, list):
        facts.add((key, form, value, bool if isinstance(value, bool) else object))
    elif form == VALUE:
        facts.add((key, LIST, None, object))
        for item in value:
            _add(facts, key, item, ITEM)
    else:
        _add_members(facts, key, value)


def _add_members(facts: set[Fact], key: str, value: Any) -> None:
    """A key reaches the members of an object through any number of lists."""
    if isinstance(value, list):
        for item in value:
            _add_members(facts, key, item)
    elif isinstance(value, dict):
        for name, member in value.items():
            inner = f"{key}.{name}"
            is_plain = name.isascii() and name.isidentifier() and len(inner) <= _LONGEST_KEY
            if is_plain or ("." not in name and is_indexed_key(inner)):
                _add(facts, inner, member, VALUE)


def columns_of(form: int, value: Any, zone: tzinfo) -> tuple[str, str]:
    """A fact's place, and its value as written. A text that its place spells out is not written again."""
    place = place_of(value[1:] if form == PLACE else value, zone)
    if value is None or form == PLACE:
        return place, ""
    if isinstance(value, str):
        return place, "" if value == place[1:] else f'"{value}'
    if isinstance(value, float) and value.is_integer():
        return place, str(int(value))
    return place, json.dumps(value)


def value_in(place: str, written: str) -> Any:
    if written:
        return written[1:] if written.startswith('"') else json.loads(written)
    return place[1:] if place else None
