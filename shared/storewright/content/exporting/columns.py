"""A collection's own columns: one for each field, in which every kind of value has a cell."""

from typing import Any, NamedTuple

from storewright.content.documents.moments import is_day
from storewright.content.exporting.cells import Cell, Verbatim, cell_of
from storewright.content.exporting.stamps import STAMP, Source, stamp_of
from storewright.content.fields.declarations import ORIGIN, SCHEMA_STAMP, with_built_ins
from storewright.content.fields.kinds import KINDS, kind_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.fields.typed import is_rich_text
from storewright.content.importing.tables import column_key
from storewright.jsontext import Json

ID = "id"
LANGUAGE = "(language)"
# A later page cannot add a column, so the keys that no schema declares share this one.
OTHER = "(other)"
_FIRST = ("title", "slug", "status")


class Column(NamedTuple):
    heading: str
    # The entry's field, and the key within it if the column holds only that.
    key: str
    member: str | None
    # Of the cell's value.
    field: FieldDeclaration


def columns_of(fields: list[FieldDeclaration]) -> list[Column]:
    by_key = {field["key"]: field for field in with_built_ins(fields)}
    taken = {ID, LANGUAGE, OTHER, STAMP}
    columns = []
    for key in dict.fromkeys([*_FIRST, *by_key]):
        if key in (ORIGIN, SCHEMA_STAMP, "authorUserId"):
            continue
        for member, field in _parts(by_key[key]):
            heading = key if member in (None, "src") else f"{key}.{member}"
            # A spreadsheet's headings are told apart without regard to case.
            while heading.casefold() in taken or not column_key(heading):
                heading += " (field)"
            taken.add(heading.casefold())
            columns.append(Column(heading, key, member, field))
    return columns


def _parts(field: FieldDeclaration) -> list[tuple[str | None, FieldDeclaration]]:
    is_split = field["key"] == "seo" or kind_of(field).is_stored_file
    return [(each["key"], each) for each in KINDS[field["kind"]].members] if is_split else [(None, field)]


def header_of(columns: list[Column]) -> list[Cell]:
    return [ID, LANGUAGE, *(column.heading for column in columns), OTHER, STAMP]


def row_of(columns: list[Column], source: Source, locale: str, values: Json) -> list[Cell]:
    cells = {column.heading: _cell(column, values.get(column.key)) for column in columns}
    shown = {ORIGIN, SCHEMA_STAMP, *(column.key for column in columns)}
    other = {key: value for key, value in values.items() if key not in shown}
    if isinstance(seo := values.get("seo"), dict):
        members = {column.member for column in columns if column.key == "seo"}
        if rest := {key: value for key, value in seo.items() if key not in members}:
            other["seo"] = rest
    cells[OTHER] = cell_of(other)
    return [source.id, locale, *cells.values(), stamp_of(source, cells)]


def _cell(column: Column, value: Any) -> Cell:
    if column.member and isinstance(value, dict):
        return cell_of(value.get(column.member))
    if column.member not in (None, "src"):
        return ""
    if is_rich_text(value):
        return cell_of(value.get("value"))
    if (
        column.field["kind"] == "date"
        and isinstance(value, str)
        and is_day(value)
        and "1970" < value < "2030"
    ):
        # A year of two digits is read as one of these by every spreadsheet.
        return Verbatim(value)
    if isinstance(value, list) and all(map(_is_word, value)):
        return ", ".join(value)
    return cell_of(value)


def _is_word(item: Any) -> bool:
    """Whether it comes back from a list that commas part."""
    return isinstance(item, str) and item == item.strip() != "" and "," not in item and item[0] not in "[{"
