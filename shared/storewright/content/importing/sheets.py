"""Any other table: each row is an entry, and each column a field."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property
from typing import Any, NamedTuple

from storewright.content.documents.spelling import composed
from storewright.content.documents.status import STATUSES
from storewright.content.fields.declarations import with_built_ins
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.importing.cells import Dates, Numbers, flag, stated_flag
from storewright.content.importing.guessing import guessed_field
from storewright.content.importing.identities import free_name
from storewright.content.importing.plan import Collection, Item, Plan
from storewright.content.importing.tables import Spreadsheet, column_key
from storewright.content.importing.texts import id_from, rich_text
from storewright.errors import ApiError
from storewright.jsontext import Json

_TOTALS = ("total", "totals", "sum")
# Other systems' words for whether the public sees an entry.
_HIDDEN = ("draft", "private", "hidden", "unpublished", "trash")
_SHOWN = ("publish", "published", "public", "live")
# What a column can fill, though no schema declares it.
_EXTRA: list[FieldDeclaration] = [
    {"key": "id", "kind": "text"},
    {"key": "seo.title", "kind": "text"},
    {"key": "seo.description", "kind": "text"},
]


class SheetOptions(NamedTuple):
    collection: str
    # None if the collection is new.
    fields: list[FieldDeclaration] | None
    # A field's key, by a column's heading.
    mapping: dict[str, str]
    decimal: str | None = None
    date_order: str | None = None
    # Whether it is Webflow's, whose every column gets a field, and whose lists are parted by semicolons.
    is_export: bool = False


@dataclass
class SheetColumn:
    """One column, whose cells together show how its numbers and dates are written."""

    plan: Plan
    field: FieldDeclaration
    cells: list[str]
    heading: str
    sheet: SheetOptions

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(self.cells, self.sheet.decimal)

    @cached_property
    def dates(self) -> Dates:
        return Dates(self.cells, self.sheet.date_order)

    @cached_property
    def options(self) -> dict[str, str]:
        return {composed(option).casefold(): option for option in self.field["options"]}

    def read(self, cell: str, line: int) -> Any:
        if item := self.field.get("of"):
            parts = filter(
                None, map(str.strip, cell.split(";" if self.sheet.is_export and ";" in cell else ","))
            )
            return [{"src": part} if kind_of(item).is_stored_file else part for part in parts]
        from_cell = kind_of(self.field).from_cell
        assert from_cell
        return from_cell(_SheetCell(self, cell, line))


class _SheetCell(NamedTuple):
    """The `Cell` that a kind of field reads its value from."""

    column: SheetColumn
    written: str
    line: int

    @property
    def text(self) -> str:
        return str(self.written)

    def number(self) -> int | float:
        number = self.column.numbers.read(self.written, self.line)
        if re.search(r"[$€£¥₹%]|[A-Z]{3}", self.written):
            self._changed("Currencies and units", str(number))
        return number

    def time(self) -> datetime:
        moment = self.column.dates.read(self.written, self.line)
        if self.column.field["kind"] == "date" and moment.time() != time():
            self._changed("Times of day", moment.date().isoformat())
        return moment

    def _changed(self, what: str, after: str) -> None:
        self.column.plan.change(f'{what} in the column "{self.column.heading}"', self.line, self.text, after)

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
    # A field that is labelled "Status" comes before the built-in one, unless that is declared too.
    declared = {field["key"] for field in fields}
    labelled = {name: field for name, field in by_label.items() if field["key"] in declared}
    return (
        by_label
        | by_key
        | labelled
        | {key: field for key, field in by_key.items() if field["key"] in declared}
    )


def _is_fillable(field: FieldDeclaration) -> bool:
    if field["kind"] == "list":
        item = field.get("of")
        return item is not None and item["kind"] in ("text", "image")
    return kind_of(field).from_cell is not None


def read_sheet(table: Spreadsheet, options: SheetOptions) -> Plan:
    """Makes an entry of each row. In a new collection, each column gets a field of the kind of its cells."""
    plan = Plan("spreadsheet")
    mapped = _mapped(table, options.mapping)
    fields = options.fields or []
    columns = _columns(table, fields, mapped, is_new=options.fields is None)
    if options.fields is None or options.is_export:
        added = _new_fields(table, columns, mapped, options)
        fields = [*fields, *added.values()]
        columns = {key: field for key in table.names if (field := columns.get(key) or added.get(key))}
    if not columns:
        raise ApiError("invalid", f'No column is named like a field ({_choices(fields)}). Give a "mapping".')
    plan.collections.append(Collection(options.collection, fields))
    readers = {
        key: SheetColumn(plan, field, table.column(key), table.names[key], options).read
        for key, field in columns.items()
    }
    naming = _Naming(plan, options.collection)
    has_status = options.is_export or any(field["key"] == "status" for field in columns.values())
    for line, cells in table.rows:
        if line == table.rows[-1][0] and column_key(next(iter(cells.values()), "")) in _TOTALS:
            plan.skip(line, "It is a row of totals.")
            continue
        try:
            values = {
                columns[key]["key"]: read(cells[key], line) for key, read in readers.items() if cells.get(key)
            }
            item = naming.item(
                line, {key: value for key, value in values.items() if value is not None}, cells
            )
        except ValueError as problem:
            plan.skip(line, f"{problem}.")
            continue
        item.emptied = [
            field["key"] for field in columns.values() if field["key"] not in {"id", *item.values}
        ]
        plan.items.append(item)
        telling = None
        if not has_status and (stated := _stated_status(cells)):
            telling, item.values["status"] = stated
            if stated[1] == "draft":
                plan.change(f'Drafts, by the column "{table.names[telling]}"', line, cells[telling], "draft")
        for key, heading in table.names.items():
            if key not in columns and key != telling and cells.get(key):
                plan.leave_out(f'The column "{heading}", which matches no field', line, cells[key])
    return plan


def _stated_status(cells: dict[str, str]) -> tuple[str, str] | None:
    """The column in which a row says whether it is public, and its status. Hiding prevails."""
    word = cells.get("status", "").casefold()
    is_draft = stated_flag(cells.get("draft", ""))
    is_shown = {
        "status": word in _SHOWN if word in (*_SHOWN, *_HIDDEN) else None,
        "published": stated_flag(cells.get("published", "")),
        "draft": None if is_draft is None else not is_draft,
    }
    for wanted, status in ((False, "draft"), (True, "published")):
        for key, said in is_shown.items():
            if said is wanted:
                return key, status
    return None


class _Naming:
    """Gives each row its id, and what a repeat finds its entry by."""

    def __init__(self, plan: Plan, collection: str) -> None:
        self._plan = plan
        self._collection = collection
        self._given: set[tuple[str, str]] = set()
        self._ids: Counter[str] = Counter()
        self._titles: Counter[str] = Counter()

    def item(self, line: int, values: Json, cells: dict[str, str]) -> Item:
        given = values.pop("id", None) or values.get("slug")
        first = next(iter(values.values()), "")
        if not isinstance(first, str | int):
            first = next(filter(None, cells.values()))
        written = str(given or values.get("title") or first)
        if not written:
            raise ValueError("It has no id, slug or title")
        name = id_from(written) or "entry"
        # Checked here, since a dry run's later batches do not see what the earlier ones would write.
        claims = {(what, text) for what, text in (("id", given), ("slug", values.get("slug"))) if text}
        for what, text in sorted(claims & self._given):
            raise ValueError(f'An earlier row has the {what} "{text[:100]}"')
        self._given |= claims
        self._ids[name] += 1
        item = Item(line, self._collection, name, values, None)
        if not given:
            self._name_by_title(item, written)
        elif written != name:
            item.origin = f"id:{written}"
            item.written_id = written
            self._plan.change("Ids, in ASCII where no entry has them as written", line, written, name)
        return item

    def _name_by_title(self, item: Item, title: str) -> None:
        self._titles[title] += 1
        uses = self._ids[item.id]
        numbered = item.id if uses == 1 else f"{item.id}-{uses}"
        item.former_origin = f"sheet:{numbered}"
        item.origin = f"sheet:{title}"
        if self._titles[title] > 1:
            item.id = numbered
            item.origin = f"sheet-{self._titles[title]}:{title}"
            what = 'Rows of one name, which are told apart by their order unless they have an "id"'
            self._plan.change(what, item.line, title, numbered)


def _mapped(table: Spreadsheet, mapping: dict[str, str]) -> dict[str, str]:
    """The mapping, by the columns' keys."""
    keys = {heading: key for key, heading in table.names.items()}
    mapped = {}
    for heading, field in mapping.items():
        if (key := keys.get(heading, column_key(heading))) not in table.names:
            raise ApiError("invalid", f'There is no column "{heading[:60]}". They are: {", ".join(keys)}.')
        mapped[key] = field
    return mapped


def _choices(fields: list[FieldDeclaration]) -> str:
    return ", ".join(dict.fromkeys(field["key"] for field in fields_by_column(fields).values()))


def _columns(
    table: Spreadsheet, fields: list[FieldDeclaration], mapped: dict[str, str], *, is_new: bool
) -> dict[str, FieldDeclaration]:
    """The field that each column fills, of those that there are. No two columns fill one."""
    known = fields_by_column(fields)
    by_key = {field["key"]: field for field in (*with_built_ins(fields), *_EXTRA) if _is_fillable(field)}
    by_label = {field.get("label"): field for field in by_key.values()}
    columns: dict[str, FieldDeclaration] = {}
    taken: set[str] = set()
    for key in sorted(table.names, key=lambda key: key not in mapped):
        heading = table.names[key]
        if key in mapped:
            field = by_key.get(mapped[key]) or known.get(column_key(mapped[key]))
            if field is None and not is_new:
                problem = f'"{mapped[key][:60]}" is no field that a column can fill.'
                raise ApiError("invalid", f"{problem} They are: {_choices(fields)}.")
        else:
            field = by_label.get(heading) or by_key.get(heading) or known.get(key)
            if (
                is_new
                and key == "status"
                and not {cell.lower() for cell in table.column(key)} <= {"", *STATUSES}
            ):
                # Such as "Sold": a field of its own.
                continue
        if field and field["key"] not in taken:
            columns[key] = field
            taken.add(field["key"])
    title = next((field for field in fields if field["key"] == "title" and _is_fillable(field)), None)
    if title and "title" not in taken and "name" in table.names.keys() - columns:
        columns["name"] = title
    return {key: columns[key] for key in table.names if key in columns}


def _new_fields(
    table: Spreadsheet, columns: dict[str, FieldDeclaration], mapped: dict[str, str], options: SheetOptions
) -> dict[str, FieldDeclaration]:
    """A field for each column that has none, by the column's key."""
    taken = {field["key"] for field in (*with_built_ins(options.fields or []), *_EXTRA)}
    separator = ";" if options.is_export else ","
    fields = {}
    for key, heading in table.names.items():
        if key in columns:
            continue
        stem = mapped.get(key) or id_from(heading).replace("-", "_")[:60] or "column"
        name = free_name(stem if stem[:1].isalpha() else f"_{stem}", taken, "_")
        taken.add(name)
        cells = table.column(key)
        numbers = Numbers(cells, options.decimal)
        fields[key] = guessed_field(
            name, heading, cells, numbers, Dates(cells, options.date_order), separator
        )
    return fields
