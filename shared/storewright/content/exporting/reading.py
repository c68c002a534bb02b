"""Reads a collection's own columns back. Of a row that this store has exported, only edited cells count."""

import json
import re
from typing import Any

from storewright.content.exporting.columns import ID, LANGUAGE, OTHER, Column, columns_of
from storewright.content.exporting.returned import Returned, ReturnedRow
from storewright.content.exporting.stamps import STAMP
from storewright.content.fields.kinds import kind_of
from storewright.content.importing.merging import VARIANTS, WHOLE_VARIANTS
from storewright.content.importing.plan import Item, Plan
from storewright.content.importing.sheets import SheetColumn, SheetOptions, read_sheet
from storewright.content.importing.tables import Spreadsheet, column_key
from storewright.content.importing.texts import id_from

_LONG_NUMBER = re.compile(r"-?\d+(\.\d+)?e[-+]\d\d{0,2}|-?(?=[\d.]{11,40}$)(0|[1-9]\d*)(\.\d+)?")


def is_exported(table: Spreadsheet) -> bool:
    headings = set(table.names.values())
    return STAMP in headings or {ID, LANGUAGE} <= headings


def read_exported(table: Spreadsheet, options: SheetOptions, store_id: str) -> Plan:
    plan = Plan("storewright")
    columns = columns_of(options.fields or [])
    mapped = {heading.casefold(): key for heading, key in options.mapping.items()}
    names = {key: mapped.get(name.casefold(), name) for key, name in table.names.items()}
    table = Spreadsheet(names, table.rows)
    options = options._replace(mapping={})
    returned = Returned(plan, store_id, options.collection)
    rows = returned.rows(table, ID, [LANGUAGE, OTHER, *(column.heading for column in columns)])
    if options.fields is None and not any(row.stamp for row in rows):
        return _as_new_collection(plan, rows, options)
    options = options._replace(
        decimal=options.decimal or returned.decimal, date_order=options.date_order or returned.date_order
    )
    reader = _Reader(plan, columns, rows, options)
    seen: set[tuple[str, str | None]] = set()
    for row in rows:
        try:
            item = reader.item(row)
        except ValueError as problem:
            plan.skip(row.line, f"{problem}.")
            continue
        if (item.origin or item.id, item.locale) in seen:
            plan.skip(row.line, f'An earlier row is "{item.id[:100]}" too. Give this one an id of its own.')
            continue
        seen.add((item.origin or item.id, item.locale))
        plan.items.append(item)
    # A language at a time, since one commit takes only one write of an entry.
    locales = list(dict.fromkeys(item.locale for item in plan.items))
    places = {locale: place for place, locale in enumerate(locales)}
    plan.items.sort(key=lambda item: places[item.locale])
    return plan


def _as_new_collection(unread: Plan, rows: list[ReturnedRow], options: SheetOptions) -> Plan:
    """With no fields to go by, it is a spreadsheet like any other, which has one language."""
    headings = [each for each in rows[0].cells if each not in (LANGUAGE, OTHER)] if rows else []
    table = Spreadsheet({column_key(heading): heading for heading in headings}, [])
    for row in rows:
        if row.cells.get(LANGUAGE) != rows[0].cells.get(LANGUAGE):
            unread.skip(row.line, "It is a translation. Import the file again, now that it has a collection.")
            continue
        table.rows.append((row.line, {key: row.cells[heading] for key, heading in table.names.items()}))
        if row.cells.get(OTHER):
            unread.leave_out(f'The column "{OTHER}"', row.line, row.cells[OTHER])
    plan = read_sheet(table, options)
    plan.skipped += unread.skipped
    plan.left_out |= unread.left_out
    return plan


class _Reader:
    def __init__(
        self, plan: Plan, columns: list[Column], rows: list[ReturnedRow], options: SheetOptions
    ) -> None:
        self._plan = plan
        self._collection = options.collection
        self._columns = {column.heading: column for column in columns}
        self._readers = {
            column.heading: SheetColumn(
                plan,
                column.field,
                [row.cells.get(column.heading, "") for row in rows],
                column.heading,
                options,
            )
            for column in columns
        }
        self._headings = {(column.key, column.member): column.heading for column in columns}

    def item(self, row: ReturnedRow) -> Item:
        cells = row.cells
        item = Item(row.line, self._collection, str(cells.get(ID, "")), {}, None)
        item.locale = str(cells.get(LANGUAGE, ""))
        item.exported = row.stamp.version if row.stamp else None
        if not item.id:
            if not (title := cells.get("title")):
                raise ValueError("It has no id or title")
            item.id = id_from(title) or "entry"
            item.origin = f"sheet:{title}"
            item.locale = None
        for heading, cell in cells.items():
            if heading not in row.edited or heading in (ID, LANGUAGE):
                continue
            if heading == OTHER:
                self._add_others(item, cell)
            elif column := self._columns.get(heading):
                self._add(item, column, row)
            elif cell:
                self._plan.leave_out(f'The column "{heading}", which matches no field', row.line, cell)
        return item

    def _add_others(self, item: Item, cell: str) -> None:
        if not cell and item.exported:
            self._plan.leave_out(
                f'Emptied cells of "{OTHER}". To clear a key, write null', item.line, item.id
            )
        others = _json(cell or "{}", OTHER)
        if not isinstance(others, dict):
            raise ValueError(f'"{OTHER}" must be a JSON object')
        item.values |= {key: value for key, value in others.items() if value is not None}
        item.emptied += [key for key, value in others.items() if value is None]

    def _add(self, item: Item, column: Column, row: ReturnedRow) -> None:
        key = column.key
        if column.member and key != "seo":
            value = self._file(key, row)
        else:
            key = f"{key}.{column.member}" if column.member else key
            cell = row.cells[column.heading]
            value = self._value(column, cell, row.line) if cell else None
        if value is None:
            item.emptied.append(key)
            return
        item.values[key] = value
        if key == VARIANTS:
            item.emptied.append(WHOLE_VARIANTS)

    def _file(self, key: str, row: ReturnedRow) -> dict[str, str] | None:
        source = self._headings[key, "src"]
        alt = self._headings.get((key, "alt"), "")
        if source not in row.cells:
            raise ValueError(f'"{alt}" can be changed only beside the column "{source}"')
        if not row.cells[source]:
            return None
        is_described = row.cells.get(alt) or (row.stamp and alt in row.edited)
        return {"src": str(row.cells[source])} | ({"alt": str(row.cells[alt])} if is_described else {})

    def _value(self, column: Column, cell: str, line: int) -> Any:
        kind = kind_of(column.field)
        item = column.field.get("of")
        is_listed = kind.holds == "a list" and not cell.startswith("[")
        if kind.holds in ("a list", "an object") and not is_listed:
            return _json(cell, column.heading)
        if is_listed and item and not (kind_of(item).is_text or kind_of(item).is_stored_file):
            return _json(f"[{cell}]", column.heading)
        # These are as the store holds them, and reading them as a stranger's would change them.
        if kind.is_rich_text and cell.startswith("<"):
            return {"type": "html", "value": str(cell)}
        if kind.holds == "a date or time" and kind.fits(cell):
            return str(cell)
        if kind.holds == "a number" and _LONG_NUMBER.fullmatch(cell):
            return _json(cell, column.heading)
        return self._readers[column.heading].read(cell, line)


def _json(cell: str, heading: str) -> Any:
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        raise ValueError(f'"{heading}" holds JSON, and "{cell[:40]}" is not whole JSON') from None
