"""Checks a document's values against its fields."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from storewright.content.documents.limits import JsonParser, check_json
from storewright.content.documents.spelling import composed
from storewright.content.fields.declarations import item_field
from storewright.content.fields.index import FieldIndex
from storewright.content.fields.kinds import FieldKind, kind_of
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration
from storewright.jsontext import Json

# Every row of a list can lack every required field, so the search for them ends somewhere.
MAX_MISSING = 50_000
_OPTIONS_NAMED = 30


@dataclass
class ValueCheck:
    """One check's results: each faulty key's message, and the `undeclared` keys, which only warn."""

    require: bool = True
    problems: dict[str, str] = field(default_factory=dict)
    undeclared: list[str] = field(default_factory=list)
    index: FieldIndex = field(default_factory=FieldIndex)
    # Each select's options, by the identity of their list.
    _options: dict[int, set[str]] = field(default_factory=dict)

    def run(self, values: Json, fields: list[FieldDeclaration], prefix: str = "") -> "ValueCheck":
        self._members(values, fields, prefix)
        declared = self.index.of(fields).by_key
        self.undeclared += [prefix + key for key in values if key not in declared]
        return self

    def _members(self, values: Json, fields: Sequence[FieldDeclaration], prefix: str) -> None:
        require = self.require and len(self.problems) < MAX_MISSING
        for declaration in self.index.of(fields).bearing_on(values, require=require):
            self.member(declaration["key"], values.get(declaration["key"]), declaration, prefix)

    def member(self, name: str, value: Any, declaration: ValueDeclaration | None, prefix: str) -> None:
        """Checks one member of an object. `declaration` is None if it has none."""
        key = prefix + name
        if not declaration:
            self.undeclared.append(key)
        elif self.require and declaration.get("required") and value in (None, "", []):
            self.problems[key] = f'"{key}" is required'
        elif value is not None:
            self._value(value, declaration, key)

    def _value(self, value: Any, declaration: ValueDeclaration, key: str) -> None:
        kind = kind_of(declaration)
        if kind.has_options:
            self._choice(value, declaration["options"], key)
        elif not kind.fits(value):
            self.problems[key] = f'"{key}" must be {kind.expected}'
        elif kind.inner_problems:
            self.problems |= kind.inner_problems(value, key)
        elif kind.checks_members:
            self._members(value, kind.members, f"{key}.")
        elif declaration["kind"] == "object" and (fields := declaration.get("fields")):
            self.run(value, fields, f"{key}.")
        elif declaration["kind"] == "list" and (item := item_field(declaration)):
            for index, member in enumerate(value):
                self._value(member, item, f"{key}.{index}")

    def _choice(self, value: Any, options: list[str], key: str) -> None:
        if id(options) not in self._options:
            self._options[id(options)] = set(map(composed, options))
        if not isinstance(value, str) or composed(value) not in self._options[id(options)]:
            named = ", ".join(option[:80] for option in options[:_OPTIONS_NAMED])
            more = f", and {len(options) - _OPTIONS_NAMED} more" if len(options) > _OPTIONS_NAMED else ""
            self.problems[key] = f'"{key}" must be one of {named}{more}'


def json_for(kind: FieldKind, value: Any) -> Any:
    """Decodes JSON text, where a field of this kind cannot hold text."""
    if isinstance(value, str) and not kind.is_text:
        with suppress(ValueError):
            check_json(decoded := JsonParser().parse(value))
            return decoded
    return value


def walk(value: Any) -> Iterator[Any]:
    """The value and everything inside it, outermost first."""
    # A stack, since nested generators would hand each value up through every level.
    pending = [value]
    while pending:
        current = pending.pop()
        yield current
        if isinstance(current, dict | list):
            pending += reversed(current.values() if isinstance(current, dict) else current)
