"""Any other table: each row is an entry, and each column a field."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from storewright.content.documents.spelling import composed
from storewright.content.fields.declarations import with_built_ins
from storewright.content.importing.cells import Dates, Numbers, flag
from storewright.content.importing.plan import Collection, Item, Plan
from storewright.content.importing.tables import Table, column_key
from storewright.content.importing.texts import id_from, note_removed, rich_text
from storewright.errors import ApiError
from storewright.jsontext import Json

_UNFIT = ("object", "element", "form", "seo", "jsonld")
_EXTRA = [{"key": key, "kind": "text"} for key in ("id", "seo.title", "seo.description")]


def fields_by_column(fields: list[Json]) -> dict[str, Json]:
    fitting = [
        field
        for field in (*with_built_ins(fields), *_EXTRA)
        if field["kind"] not in _UNFIT
        and (field["kind"] != "list" or field.get("of", {}).get("kind") == "text")
    ]
    return {
        column_key(field.get(name) or field["key"]): field for name in ("label", "key") for field in fitting
    }


def read_sheet(
    table: Table,
    collection: str,
    fields: list[Json] | None,
    mapping: dict[str, str],
    decimal: str | None,
    date_order: str | None,
) -> Plan:
    """With no `fields`, the collection is new, and gets a text field for each column."""
    plan, mapped = Plan("spreadsheet"), {column_key(name): key for name, key in mapping.items()}
    if unknown := [name for name in mapping if column_key(name) not in table.names]:
        raise ApiError(
            "invalid", f'There is no column "{unknown[0][:60]}". They are: {", ".join(table.names.values())}.'
        )
    if fields is None:
        named = {
            mapped.get(key) or id_from(name).replace("-", "_"): name for key, name in table.names.items()
        }
        own = {key: name for key, name in named.items() if column_key(key) not in fields_by_column([])}
        fields = [
            {"key": key if key[:1].isalpha() else f"_{key}", "kind": "text", "label": name}
            for key, name in own.items()
        ]
    plan.collections.append(Collection(collection, fields))
    columns = _columns(plan, table, fields_by_column(fields), mapped)
    readers = {
        key: _reader(plan, field, table.column(key), decimal, date_order) for key, field in columns.items()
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
        if not name or (given and seen[name] > 1):
            plan.skip(
                line, f'An earlier row has the id "{name}".' if name else "It has no id, slug or title."
            )
            continue
        name += f"-{seen[name]}" if seen[name] > 1 else ""
        plan.items.append(Item(line, collection, name, values, None if given else f"sheet:{name}"))
    note_removed(plan)
    return plan


def _columns(plan: Plan, table: Table, known: dict[str, Json], mapped: dict[str, str]) -> dict[str, Json]:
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


def _reader(
    plan: Plan, field: Json, cells: list[str], decimal: str | None, date_order: str | None
) -> Callable[[str, int], Any]:
    kind, dates = field["kind"], Dates(cells, date_order)
    options = {composed(option).casefold(): option for option in field.get("options") or []}
    if kind in ("number", "money"):
        return Numbers(cells, decimal).read
    readers: dict[str, Callable[[str, int], Any]] = {
        "date": lambda cell, line: dates.read(cell, line).date().isoformat(),
        "datetime": lambda cell, line: dates.read(cell, line).isoformat(),
        "boolean": lambda cell, _: flag(cell),
        "html": lambda cell, _: rich_text(cell, plan),
        "select": lambda cell, _: options.get(composed(cell).casefold(), cell),
        "image": lambda cell, _: {"src": cell},
        "file": lambda cell, _: {"src": cell},
        "list": lambda cell, _: [part.strip() for part in cell.split(",") if part.strip()],
    }
    return readers.get(kind, lambda cell, _: str(cell))
