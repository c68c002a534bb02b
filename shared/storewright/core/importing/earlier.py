"""Remembers what imports have put in an entry, so that the next one can tell what was edited here.

An entry that has been imported once needs no record: its first revision is what the file gave it.
"""

from collections.abc import Iterable
from typing import Literal, TypedDict, cast

from storewright.api.contracts.importing import ExportedRow
from storewright.content.commerce.products import with_derived
from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import ORIGIN
from storewright.content.importing.merging import EMPTY, Earlier, by_place, marks_of
from storewright.core.commits.draft import Draft
from storewright.core.journal.reading import find_header, find_revision
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Key, Put, Record

# How a file names the entry. To a file of one sort, what another sort has written is an edit made here.
Naming = Literal["origin", "id", "export"]
# So many imports of an entry can be undone in a row without its values passing for edits.
_IMPORTS_KEPT = 5


class _Import(TypedDict):
    change: str | None
    # By place, where they differ from those of the imports before.
    marks: dict[str, str]


def imports_key(space: Space, path: DocPath) -> Key:
    return space.shelf("importedValues").key(str(path))


class EarlierImports:
    """One entry's imports from files of one sort, the oldest first."""

    def __init__(self, draft: Draft, path: DocPath, naming: Naming, record: Record | None) -> None:
        self._draft = draft
        self._path = path
        self._naming = naming
        self._record = record
        self._imports = list(cast(list[_Import], record.data.get(naming, []))) if record else []
        self._known = Earlier(is_complete=naming != "id")

    @classmethod
    async def of(cls, draft: Draft, path: DocPath, naming: Naming) -> "EarlierImports":
        return cls(draft, path, naming, await draft.record(imports_key(draft.space, path)))

    async def earlier(self, exported: ExportedRow | None) -> Earlier:
        known = self._known
        if not self._imports and self._naming == "origin":
            first = await self._first_values()
            self._imports = [{"change": None, "marks": marks_of(first) if ORIGIN in first else {}}]
        elif self._naming == "id":
            first_revision = await find_revision(self._draft, self._path, 1)
            # Format 1 does not say which entries a spreadsheet with ids has made.
            if first_revision and "at" not in first_revision:
                known.first = marks_of(first_revision["values"] or {})
        settled: set[str] = set()
        for each in reversed(self._imports):
            marks = {place: mark for place, mark in each["marks"].items() if place not in settled}
            for place, mark in marks.items():
                known.marks.setdefault(place, set()).add(mark)
            header = await find_header(self._draft, each["change"]) if each["change"] else None
            if not header or not header.get("undos"):
                settled |= marks.keys()
        for place in known.marks.keys() - settled:
            known.marks[place].add(EMPTY)
        if exported:
            values = await self._exported_values(exported)
            known.exported = by_place(values)
            marks = marks_of(values)
            for place in marks.keys() | known.marks.keys():
                known.marks.setdefault(place, set()).add(marks.get(place, EMPTY))
        return known

    async def _first_values(self) -> Json:
        document = await self._draft.document(self._path)
        if document and document["rev"] == 1:
            return document["values"]
        revision = await find_revision(self._draft, self._path, 1)
        return (revision and revision["values"]) or {}

    async def _exported_values(self, row: ExportedRow) -> Json:
        draft = self._draft
        view = draft if row.env == draft.space.env else draft.in_env(row.env)
        source = await draft.path(f"{row.locale}/{self._path.collection}/{self._path.id}")
        document = await view.document(source)
        if document and document["rev"] == row.rev:
            return with_derived(source.folder, document["values"])
        revision = await find_revision(view, source, row.rev)
        if not revision or revision["values"] is None:
            raise ApiError("invalid", "The version that this row was exported from is gone. Export it again.")
        return with_derived(source.folder, revision["values"])

    def after_update(self, values: Json, taken: Iterable[str]) -> Put | None:
        """The write that notes the entry's new values in these places; None if they are known."""
        marks = marks_of(values)
        unknown = {EMPTY} if self._known.is_complete else None
        news = {
            place: marks.get(place, EMPTY)
            for place in taken
            if self._known.marks.get(place, unknown) != {marks.get(place, EMPTY)}
        }
        if not news:
            return None
        imports = [*self._imports, _Import(change=self._draft.change.id, marks=news)]
        if len(imports) > _IMPORTS_KEPT + 1:
            oldest, following, *rest = imports
            imports = [_Import(change=None, marks=oldest["marks"] | following["marks"]), *rest]
        return self._put((self._record.data if self._record else {}) | {self._naming: imports})

    async def after_creation(self, values: Json, emptied: Iterable[str]) -> Put | None:
        if self._naming == "origin" and not await self._draft.latest_rev(self._path):
            return None
        marks = dict.fromkeys(emptied, EMPTY) | marks_of(values)
        return self._put({self._naming: [_Import(change=None, marks=marks)]})

    def _put(self, data: Json) -> Put:
        return Put(imports_key(self._draft.space, self._path), data, self._record)
