"""Finds declarations by key, so that a long list's rows do not each cost all of their schema's fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from storewright.content.fields.records import FieldDeclaration
from storewright.jsontext import Json


@dataclass
class Fields:
    declarations: Sequence[FieldDeclaration]

    @cached_property
    def by_key(self) -> dict[str, FieldDeclaration]:
        return {field["key"]: field for field in self.declarations}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self.by_key)}

    @cached_property
    def _required(self) -> set[str]:
        return {key for key, field in self.by_key.items() if field.get("required")}

    def bearing_on(self, values: Json, *, require: bool) -> list[FieldDeclaration]:
        """The fields that these values have, and with `require` those that they must have, in order."""
        keys = {key for key in values if key in self.by_key}
        if require:
            keys |= self._required
        return [self.by_key[key] for key in sorted(keys, key=self._places.__getitem__)]


class FieldIndex:
    """Indexes lists of declarations for one pass over a document, during which none of them changes."""

    def __init__(self) -> None:
        self._known: dict[int, Fields] = {}

    def of(self, declarations: Sequence[FieldDeclaration]) -> Fields:
        if not declarations:
            return _NO_FIELDS
        if id(declarations) not in self._known:
            self._known[id(declarations)] = Fields(declarations)
        return self._known[id(declarations)]


_NO_FIELDS = Fields([])
