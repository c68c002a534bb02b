"""Checks each placement's data, at any depth, against the fields that its element declares."""

from collections.abc import Iterable
from typing import Any

from storewright.content.documents.levels import levels
from storewright.content.fields.records import ValueDeclaration
from storewright.content.fields.typed import Elements, Typed, is_placement, is_rich_text
from storewright.content.fields.values import MAX_MISSING, ValueCheck
from storewright.jsontext import encode

_MAX_SUGGESTED = 12


def placed_ids(values: Any) -> set[str]:
    return {value["id"] for level in levels(values) for value in level.of(dict) if is_placement(value)}


def placement_faults(
    values: Iterable[Typed], elements: Elements, *, require: bool
) -> tuple[dict[str, str], dict[str, str]]:
    """Problems and warnings, each by its dotted key."""
    problems: dict[str, str] = {}
    warnings: dict[str, str] = {}
    check = ValueCheck(require)
    for key, value, _ in values:
        if not is_placement(value):
            continue
        element = f"elements/{value['id'][:130]}"
        data = value.get("data")
        if data is not None and not isinstance(data, dict):
            problems[f"{key}.data"] = f'"{key}.data" must be an object of the values of {element}'
        elif value["id"] not in elements:
            warnings[key] = f'"{key}" places {element}, which does not exist. Write it with writeStoreElement'
        else:
            fields = check.index.of(elements[value["id"]])
            data = data or {}
            wanted = fields.bearing_on(data, require=require and len(problems) < MAX_MISSING)
            for name in dict.fromkeys([*(field["key"] for field in wanted), *data]):
                given = data.get(name)
                declared = fields.by_key.get(name)
                check.problems.clear()
                check.undeclared.clear()
                check.member(name, given, declared, f"{key}.data.")
                for where, message in check.problems.items():
                    alternative = _or_redeclare(name, given, declared)
                    problems[where] = f"{message}, as {element} declares{alternative}"
                for where in check.undeclared:
                    warnings[where] = (
                        f'"{where}" is kept, but {element} does not declare it. '
                        f"Give it the field {_suggested(name, given)}"
                    )
    return problems, warnings


def _or_redeclare(name: str, given: Any, declared: ValueDeclaration | None) -> str:
    if declared is None or given in (None, ""):
        return ""
    wanted = _declaration(given)["kind"]
    if wanted == declared["kind"] and wanted != "list":
        return ""
    return f". To keep this shape, first give the element the field {_suggested(name, given)}"


def _suggested(name: str, value: Any) -> str:
    return encode({"key": name, **_declaration(value)}).decode()[:400]


def _declaration(value: Any) -> ValueDeclaration:
    """The field that this value would fit."""
    if isinstance(value, list):
        return {"kind": "list", "of": _declaration(value[0])} if value else {"kind": "list"}
    if isinstance(value, bool):
        return {"kind": "boolean"}
    if isinstance(value, int | float):
        return {"kind": "number"}
    if not isinstance(value, dict):
        return {"kind": "text"}
    if is_rich_text(value) or is_placement(value):
        return {"kind": value["type"]}
    if "src" in value:
        return {"kind": "image"}
    members = list(value.items())[:_MAX_SUGGESTED]
    return {"kind": "object", "fields": [{"key": key, **_declaration(member)} for key, member in members]}
