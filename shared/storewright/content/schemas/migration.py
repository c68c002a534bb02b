"""Takes an entry's values from one list of fields to another."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from storewright.content.documents.diff import three_way
from storewright.content.documents.keys import MISSING
from storewright.content.fields.declarations import item_field, with_built_ins
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.markup import markup_problems
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration
from storewright.content.fields.typed import typed_values
from storewright.content.fields.values import ValueCheck
from storewright.content.schemas.conversion import converted
from storewright.content.schemas.renames import FieldKey, Renames, declared
from storewright.jsontext import Json, encode, same

_EMPTY: tuple[object, ...] = (None, "", [], MISSING)
_QUOTED_CHARACTERS = 60


@dataclass
class Migration:
    old: list[FieldDeclaration]
    new: list[FieldDeclaration]
    renames: Renames
    # Whether a collection has an entry with this id.
    has_entry: Callable[[str, str], bool] = lambda collection, entry_id: True

    @cached_property
    def before(self) -> dict[FieldKey, ValueDeclaration]:
        return declared(with_built_ins(self.old))

    @cached_property
    def after(self) -> dict[FieldKey, ValueDeclaration]:
        return declared(with_built_ins(self.new))

    @cached_property
    def retyped(self) -> dict[FieldKey, ValueDeclaration]:
        """The new declaration of each field whose values must be held against it, by its old key."""
        found = {}
        for key in {*self.before, *self.renames.names}:
            later = self.after.get(self.renames.key_after(key))
            if later and (key not in self.before or _kinds(self.before[key]) != _kinds(later)):
                found[key] = later
        return found

    @cached_property
    def reached(self) -> set[FieldKey]:
        """The old keys that change, and those that hold them."""
        changed = (*self.retyped, *self.renames.names)
        return {key[:length] for key in changed for length in range(1, len(key) + 1)}

    @property
    def top_keys(self) -> list[str]:
        """The top-level keys that it may change, by their old names and their new."""
        return sorted({name for key in self.reached for name in (key[0], self.renames.key_after(key)[0])})

    def apply(self, values: Json) -> tuple[Json, list[str]]:
        """The values under the new fields, and why they do not fit. What does not fit is kept as it is."""
        run = _Run(self)
        return run.members(values, ()), run.problems

    def apply_beneath(self, earlier: Json, edited: Json) -> tuple[Json, list[str]]:
        """For an entry that was `edited` under the new fields while it still held its `earlier` values."""
        moved, _ = self.apply(earlier)
        merged, _ = three_way(earlier, moved, edited)
        run = _Run(self, is_mixed=True)
        return run.members(merged or {}, ()), run.problems


def _kinds(declaration: ValueDeclaration | None) -> tuple[str, ...]:
    """A field's kind, and for a list those of its items."""
    if declaration is None:
        return ()
    inner = item_field(declaration) if declaration["kind"] == "list" else None
    return (declaration["kind"], *_kinds(inner))


@dataclass
class _Run:
    migration: Migration
    # Some values are under their new names already, so only a name that is no longer declared moves.
    is_mixed: bool = False
    problems: list[str] = field(default_factory=list)

    def members(self, values: Json, parent: FieldKey) -> Json:
        result: Json = {}
        moved_from: dict[str, str] = {}
        for name, value in values.items():
            key, new_name = self._renamed(parent, name)
            if key in self.migration.reached:
                value = self._value(value, key)
            if value is MISSING:
                continue
            if new_name in result and not same(result[new_name], value):
                if value in _EMPTY or (self.is_mixed and new_name == name):
                    continue
                if result[new_name] not in _EMPTY and not self.is_mixed:
                    source = moved_from.get(new_name, name)
                    self.problems.append(f'"{source}" would replace the value that "{new_name}" has')
                    return values
            if new_name != name:
                moved_from[new_name] = name
            result[new_name] = value
        return result

    def _renamed(self, parent: FieldKey, name: str) -> tuple[FieldKey, str]:
        """The old key of the field that this member belongs to, and its new name."""
        renames = self.migration.renames
        key = (*parent, name)
        if self.is_mixed and (*renames.key_after(parent), name) in self.migration.after:
            sources = (each for each, new in renames.names.items() if each[:-1] == parent and new == name)
            return next(sources, () if key in renames.names else key), name
        return key, renames.names.get(key, name)

    def _value(self, value: Any, key: FieldKey) -> Any:
        value = self._inside(value, key)
        if value is None or (declaration := self.migration.retyped.get(key)) is None:
            return value
        result = self._as_kind(value, declaration)
        if result is MISSING or not (problem := self._problem(".".join(key), result, declaration)):
            return result
        shown = encode(value).decode()
        cut = "…" if len(shown) > _QUOTED_CHARACTERS else ""
        self.problems.append(f"{problem}; it has {shown[:_QUOTED_CHARACTERS]}{cut}")
        return value

    def _inside(self, value: Any, key: FieldKey) -> Any:
        if isinstance(value, list):
            return [self._inside(item, key) for item in value]
        return self.members(value, key) if isinstance(value, dict) else value

    def _as_kind(self, value: Any, declaration: ValueDeclaration | None) -> Any:
        if declaration is None:
            return value
        if declaration["kind"] == "list":
            if value == "":
                return []
            items = value if isinstance(value, list) else [value]
            results = (self._as_kind(item, item_field(declaration)) for item in items)
            return [item for item in results if item is not MISSING]
        if isinstance(value, list) and len(value) < 2 and not kind_of(declaration).fits(value):
            return self._as_kind(value[0], declaration) if value else MISSING
        return converted(value, declaration)

    def _problem(self, name: str, value: Any, declaration: ValueDeclaration) -> str | None:
        check = ValueCheck(require=False)
        check.member(name, value, declaration, "")
        if check.problems:
            return next(iter(check.problems.values()))
        typed = list(typed_values({name: value}, [{**declaration, "key": name}], {}))
        if markup_problems(typed):
            return f'"{name}" would be plain text, and show its tags'
        for key, inner, each in typed:
            collection = each.get("collection_ref") if each and kind_of(each).is_reference else None
            if collection and inner and not self.migration.has_entry(collection, inner):
                return f'"{key}" must be the id of an entry of {collection}'
        return None
