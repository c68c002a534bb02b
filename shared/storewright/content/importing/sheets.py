"""Any other table: each row is an entry, and each column a field."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from storewright.content.documents.spelling import composed
from storewright.content.fields.declarations import with_built_ins
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.importing.cells import Dates, Numbers, flag
from storewright.content.importing.plan import Collection, Item, Plan
from storewright.content.importing.tables import Spreadsheet, column_key
from storewright.content.importing.texts import id_from, rich_text
from storewright.errors import ApiError
from storewright.jsontext import Json

# What a column can fill, though no schema declares it.
_EXTRA: list[FieldDeclaration] = [
    {"key": "id", "kind": "text"},
    {"key": "seo.title", "kind": "text"},
    {"key": "seo.description", "kind": "text"},
]


@dataclass
class _SheetColumn:
    """One column, whose cells together show how its numbers and dates are written."""

    plan: Plan
    field: FieldDeclaration
    cells: list[str]
    decimal: str | None
    date_order: str | None

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(self.cells, self.decimal)

    @cached_property
    def dates(self) -> Dates:
        return Dates(self.cells, self.date_order)

    @cached_property
    def options(self) -> dict[str, str]:
        return {composed(option).casefold(): option for option in self.field["options"]}

    def read(self, cell: str, line: int) -> Any:
        from_cell = kind_of(self.field).from_cell
        assert from_cell
        return from_cell(_SheetCell(self, cell, line))


class _SheetCell(NamedTuple):
    """The `Cell` that a kind of field reads its value from."""

    column: _SheetColumn
    written: str
    line: int

    @property
    def text(self) -> str:
        return str(self.written)

    def number(self) -> int | float:
        return self.column.numbers.read(self.written, self.line)

    def time(self) -> datetime:
        return self.column.dates.read(self.written, self.line)

    def flag(self) -> bool:
        return flag(self.written)

    def option(self) -> str:
        return self.column.options.get(composed(self.written).casefold(), self.written)

    def rich_text(self) -> Json | None:
        return rich_text(self.written, self.column.plan, self.line)


def fields_by_column(fields: list[FieldDeclaration]) -> dict[str, FieldDeclaration]:
    """The fields that a column can fill, by the column keys of their labels and of their keys."""
    fillable = [field for field in (*with_built_ins(fields), *_EXTRA) if _is_fillable(field)]
    by_label = {column_key(field.get("label") or field["key"]): field for field in fillable}
    by_key = {column_key(field["key"]): field for field in fillable}
    return by_label | by_key


def _is_fillable(field: FieldDeclaration) -> bool:
    if field["kind"] == "list":
        item = field.get("of")
        return item is not None and item["kind"] == "text"
    return kind_of(field).from_cell is not None


def read_sheet(
    table: Spreadsheet,
    collection: str,
    fields: list[FieldDeclaration] | None,
    mapping: dict[str, str],
    decimal: str | None,
    date_order: str | None,
) -> Plan:
    """Makes an entry of each row. With no `fields`, each column becomes a new text field."""
    plan = Plan("spreadsheet")
    mapped = {column_key(name): key for name, key in mapping.items()}
    if unknown := [name for name in mapping if column_key(name) not in table.names]:
        raise ApiError(
            "invalid", f'There is no column "{unknown[0][:60]}". They are: {", ".join(table.names.values())}.'
        )
    if fields is None:
        fields = _new_fields(table, mapped)
    plan.collections.append(Collection(collection, fields))
    columns = _columns(plan, table, fields_by_column(fields), mapped)
    readers = {
        key: _SheetColumn(plan, field, table.column(key), decimal, date_order).read
        for key, field in columns.items()
    }
    seen: Counter[str] = Counter()
    for line, cells in table.rows:
        if line == table.rows[-1][0] and column_key(next(iter(cells.values()))) in ("total", "totals", "sum"):
            plan.skip(line, "It is a row of totals.")
            continue
        try:
            values = {
                columns[key]["key"]: read(cells[key], line) for key, read in readers.items() if cells.get(key)
            }
        except ValueError as problem:
            plan.skip(line, f"{problem}.")
            continue
        given = values.pop("id", None) or values.get("slug")
        name = id_from(str(given or values.get("title") or next(iter(values.values()), "")))
        seen[name] += 1
        if not name:
            plan.skip(line, "It has no id, slug or title.")
            continue
        if given and seen[name] > 1:
            plan.skip(line, f'An earlier row has the id "{name}".')
            continue
        if seen[name] > 1:
            name += f"-{seen[name]}"
        plan.items.append(Item(line, collection, name, values, None if given else f"sheet:{name}"))
    return plan


def _new_fields(table: Spreadsheet, mapped: dict[str, str]) -> list[FieldDeclaration]:
    """A text field for each column that fills no built-in one."""
    built_in = fields_by_column([])
    labels = {mapped.get(key) or id_from(name).replace("-", "_"): name for key, name in table.names.items()}
    return [
        {"key": key if key[:1].isalpha() else f"_{key}", "kind": "text", "label": label}
        for key, label in labels.items()
        if column_key(key) not in built_in
    ]


def _columns(
    plan: Plan, table: Spreadsheet, known: dict[str, FieldDeclaration], mapped: dict[str, str]
) -> dict[str, FieldDeclaration]:
    choices = ", ".join(dict.fromkeys(field["key"] for field in known.values()))
    if unknown := [key for key in mapped.values() if column_key(key) not in known]:
        raise ApiError(
            "invalid", f'"{unknown[0][:60]}" is no field that a column can fill. They are: {choices}.'
        )
    columns = {key: known[name] for key in table.names if (name := column_key(mapped.get(key, key))) in known}
    taken = {columns[key]["key"] for key in mapped}
    columns = {key: field for key, field in columns.items() if key in mapped or field["key"] not in taken}
    if not columns:
        raise ApiError("invalid", f'No column is named like a field ({choices}). Give a "mapping".')
    if left := [name for key, name in table.names.items() if key not in columns]:
        plan.notes.append(f"These columns match no field, and are left out: {', '.join(left)[:600]}.")
    return columns
