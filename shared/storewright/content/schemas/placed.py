"""Takes an element's placements, wherever they stand in a document, from one list of fields to another."""

from collections.abc import Callable, Mapping
from typing import Any

from storewright.content.fields.records import FieldDeclaration
from storewright.content.fields.typed import is_placement
from storewright.content.schemas.migration import Migration
from storewright.content.schemas.rebinding import Elsewhere, Rebound, rebound
from storewright.content.schemas.renames import Renames
from storewright.jsontext import Json

# The fields are migrated as members of a group, where no key is built in as an entry's "title" is.
_DATA = "data"


def _grouped(fields: list[FieldDeclaration]) -> list[FieldDeclaration]:
    return [{"key": _DATA, "kind": "object", "fields": fields}]


class ElementMigration:
    def __init__(
        self,
        element_id: str,
        old: list[FieldDeclaration],
        new: list[FieldDeclaration],
        renames: Mapping[str, str],
        has_entry: Callable[[str, str], bool],
    ) -> None:
        self.element_id = element_id
        given = {f"{_DATA}.{source}": target.rpartition(".")[2] for source, target in renames.items()}
        checked = Renames.checked(given, _grouped(old), _grouped(new))
        self._migration = Migration(_grouped(old), _grouped(new), checked, has_entry)

    @property
    def moves_values(self) -> bool:
        return bool(self._migration.reached)

    def data(self, data: Json) -> tuple[Json, list[str]]:
        """One placement's data under the new fields, and why it does not fit."""
        moved, problems = self._migration.apply({_DATA: data})
        return moved[_DATA], [problem.replace(f'"{_DATA}.', '"', 1) for problem in problems]

    def document(self, values: Json) -> tuple[Json, list[str]]:
        problems: list[str] = []
        return self._within(values, problems), problems

    def html(self, source: str) -> Rebound:
        return rebound(source, (_DATA,), self._migration, lambda *_: Elsewhere.OTHER)

    def _within(self, value: Any, problems: list[str]) -> Any:
        if isinstance(value, list):
            return [self._within(item, problems) for item in value]
        if not isinstance(value, dict):
            return value
        inner = {key: self._within(member, problems) for key, member in value.items()}
        if is_placement(inner) and inner["id"] == self.element_id and isinstance(inner.get("data"), dict):
            inner["data"], own = self.data(inner["data"])
            problems += own
        return inner
