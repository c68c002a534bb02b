"""Finds declarations by key, so that a long list's rows do not each cost all of their schema's fields."""

from dataclasses import dataclass
from functools import cached_property

from storewright.jsontext import Json


@dataclass
class Fields:
    declarations: list[Json]

    @cached_property
    def by_key(self) -> dict[str, Json]:
        return {field["key"]: field for field in self.declarations}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self.by_key)}

    @cached_property
    def _required(self) -> set[str]:
        return {key for key, field in self.by_key.items() if field.get("required")}

    def bearing_on(self, values: Json, *, require: bool) -> list[Json]:
        """Those that these values have, and with `require` those that they must have, as declared."""
        keys = {key for key in values if key in self.by_key} | (self._required if require else set())
        return [self.by_key[key] for key in sorted(keys, key=self._places.__getitem__)]


class FieldIndex:
    """For one pass over a document, during which no list of declarations changes."""

    def __init__(self) -> None:
        self._known: dict[int, Fields] = {}

    def of(self, declarations: list[Json]) -> Fields:
        if not declarations:
            return _NO_FIELDS
        if id(declarations) not in self._known:
            self._known[id(declarations)] = Fields(declarations)
        return self._known[id(declarations)]


_NO_FIELDS = Fields([])
