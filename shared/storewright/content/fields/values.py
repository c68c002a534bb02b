"""Checks a document's values against its fields."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC
from typing import Any

from storewright.content.documents.limits import JsonParser, check_json
from storewright.content.documents.moments import is_day, moment_of
from storewright.content.documents.spelling import composed
from storewright.content.fields.declarations import item_field
from storewright.content.fields.index import FieldIndex
from storewright.content.forms.definitions import form_problems
from storewright.jsontext import Json, is_number

# Every row of a list can lack every required field, so the search for them ends somewhere.
MAX_MISSING = 50_000
_OPTIONS_NAMED = 30
_SEO_FIELDS: list[Json] = [
    {"key": "title", "kind": "text"},
    {"key": "description", "kind": "textarea"},
    {"key": "noindex", "kind": "boolean"},
    {"key": "category", "kind": "text"},
]
_NOT_TEXT = frozenset(
    {"number", "money", "boolean", "image", "file", "element", "object", "form", "seo", "jsonld", "list"}
)
_URL = re.compile(r"((https?|mailto|tel|sms):|[^:]*([/?#]|$))[^\x00-\x1f]*", re.IGNORECASE)


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_object(value: Any) -> bool:
    return isinstance(value, dict)


def _matches(pattern: str | re.Pattern[str]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, str) and (not value or bool(re.fullmatch(pattern, value)))


def _is_time(value: Any) -> bool:
    return moment_of(value, UTC) is not None


def _has_text(key: str, tag: str | None = None) -> Callable[[Any], bool]:
    return lambda value: _is_object(value) and _is_text(value.get(key)) and tag in (None, value.get("type"))


_SHAPES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "text": (_is_text, "text"),
    "textarea": (_is_text, "text"),
    "icon": (_is_text, "text"),
    "html": (_has_text("value", "html"), 'rich text: {"type": "html", "value": "<p>…</p>"}'),
    "number": (is_number, "a number"),
    "money": (is_number, "a number in the currency's main unit, such as 12.5"),
    "boolean": (lambda value: isinstance(value, bool), "true or false"),
    "date": (lambda value: is_day(value) and _is_time(value), 'a date such as "2027-03-01"'),
    "datetime": (_is_time, 'a time such as "2027-03-01T09:00:00Z"'),
    "url": (_matches(_URL), "a path, or an http, https, mailto or tel address"),
    "email": (_matches(r"[^@\s]+@[^@\s]+"), "an e-mail address"),
    "color": (_matches(r"#[0-9a-fA-F]{3,8}|[a-zA-Z]+(\([\w\s.,%/-]*\))?"), 'a CSS colour such as "#1a2b3c"'),
    "image": (_has_text("src"), 'an image: {"src": "/files/…", "alt": "…"}'),
    "file": (_has_text("src"), 'a file: {"src": "/files/…"}'),
    "reference": (_is_text, "the id of an entry"),
    "element": (_has_text("id", "element"), 'a placement: {"type": "element", "id": "…", "data": {…}}'),
    "object": (_is_object, "an object"),
    "form": (_is_object, "an object"),
    "seo": (_is_object, 'an object such as {"title": "…", "description": "…"}'),
    "jsonld": (lambda value: isinstance(value, dict | list), "a JSON-LD object, or a list of them"),
    "list": (lambda value: isinstance(value, list), "a list"),
}


@dataclass
class ValueCheck:
    """`problems` maps each faulty key to its message; `undeclared` keys are allowed, with a warning."""

    require: bool = True
    problems: dict[str, str] = field(default_factory=dict)
    undeclared: list[str] = field(default_factory=list)
    index: FieldIndex = field(default_factory=FieldIndex)
    # Each select's options, by the identity of their list.
    _options: dict[int, set[str]] = field(default_factory=dict)

    def run(self, values: Json, fields: list[Json], prefix: str = "") -> "ValueCheck":
        self._members(values, fields, prefix)
        declared = self.index.of(fields).by_key
        self.undeclared += [prefix + key for key in values if key not in declared]
        return self

    def _members(self, values: Json, fields: list[Json], prefix: str) -> None:
        require = self.require and len(self.problems) < MAX_MISSING
        for declaration in self.index.of(fields).bearing_on(values, require=require):
            self.member(declaration["key"], values.get(declaration["key"]), declaration, prefix)

    def member(self, name: str, value: Any, declaration: Json, prefix: str) -> None:
        """Checks one member of an object. `declaration` is empty if it has none."""
        key = prefix + name
        if not declaration:
            self.undeclared.append(key)
        elif self.require and declaration.get("required") and value in (None, "", []):
            self.problems[key] = f'"{key}" is required'
        elif value is not None:
            self._value(value, declaration, key)

    def _value(self, value: Any, declaration: Json, key: str) -> None:
        kind = declaration["kind"]
        if kind == "select":
            self._choice(value, declaration["options"], key)
            return
        fits, shape = _SHAPES[kind]
        if not fits(value):
            self.problems[key] = f'"{key}" must be {shape}'
        elif kind == "form":
            self.problems |= form_problems(value, key)
        elif kind == "seo":
            self._members(value, _SEO_FIELDS, f"{key}.")
        elif kind == "object" and declaration.get("fields"):
            self.run(value, declaration["fields"], f"{key}.")
        elif kind == "list" and (item := item_field(declaration)):
            for index, member in enumerate(value):
                self._value(member, item, f"{key}.{index}")

    def _choice(self, value: Any, options: list[str], key: str) -> None:
        if id(options) not in self._options:
            self._options[id(options)] = set(map(composed, options))
        if not isinstance(value, str) or composed(value) not in self._options[id(options)]:
            named = ", ".join(option[:80] for option in options[:_OPTIONS_NAMED])
            more = f", and {len(options) - _OPTIONS_NAMED} more" if len(options) > _OPTIONS_NAMED else ""
            self.problems[key] = f'"{key}" must be one of {named}{more}'


def json_for(kind: str, value: Any) -> Any:
    """Decodes JSON text, where a field of this kind cannot hold text."""
    if isinstance(value, str) and kind in _NOT_TEXT:
        with suppress(ValueError):
            check_json(decoded := JsonParser().parse(value))
            return decoded
    return value


def walk(value: Any) -> Iterator[Any]:
    """The value and everything inside it, outermost first."""
    # A stack, since nested generators would hand each value up through every level.
    pending = [value]
    while pending:
        yield (current := pending.pop())
        if isinstance(current, dict | list):
            pending += reversed(current.values() if isinstance(current, dict) else current)
