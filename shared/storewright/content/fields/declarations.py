"""Field declarations: what a schema or an element says its values are."""

import re
from collections.abc import Iterator
from typing import Any

from storewright.content.documents.status import STATUSES
from storewright.content.fields.kinds import KINDS
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration

FIELD_KINDS = tuple(KINDS)
# The key in which the core notes that an entry has a schema of its own.
SCHEMA_STAMP = "schemaId"
# The key in which an import notes where an entry came from.
ORIGIN = "importedFrom"

# Every content document may have these, declared or not.
BUILT_IN_FIELDS: tuple[FieldDeclaration, ...] = (
    {"key": "title", "kind": "text"},
    {"key": "slug", "kind": "text"},
    {"key": "status", "kind": "select", "options": list(STATUSES)},
    {"key": "publishAt", "kind": "datetime"},
    {"key": "seo", "kind": "seo"},
    {"key": "authorUserId", "kind": "text"},
    {"key": SCHEMA_STAMP, "kind": "text"},
)

_KEY = re.compile(r"[^\W\d][\w-]{0,63}")


def with_built_ins(fields: list[FieldDeclaration]) -> list[FieldDeclaration]:
    """Adds the built-in fields, which a schema may label or make required or general, but not redefine."""
    by_key = {field["key"]: field for field in fields}
    for built_in in BUILT_IN_FIELDS:
        key = built_in["key"]
        by_key[key] = by_key.get(key, built_in) | built_in
    return list(by_key.values())


def general_keys(fields: list[FieldDeclaration]) -> list[str]:
    return [field["key"] for field in fields if field.get("general")]


def item_field(field: ValueDeclaration) -> ValueDeclaration | None:
    """What a list holds: its `of`, or objects with its `fields`. None if it does not say."""
    if item := field.get("of"):
        return item
    if members := field.get("fields"):
        return {"kind": "object", "fields": members}
    return None


def declarations(fields: list[FieldDeclaration], prefix: str = "") -> Iterator[tuple[str, ValueDeclaration]]:
    """Every field at any depth, by its dotted key. A list's items are at `*`."""
    for field in fields:
        yield from _with_inner(prefix + field["key"], field)


def _with_inner(key: str, field: ValueDeclaration) -> Iterator[tuple[str, ValueDeclaration]]:
    yield key, field
    if field["kind"] == "object":
        yield from declarations(field.get("fields") or [], f"{key}.")
    elif field["kind"] == "list" and (item := item_field(field)):
        yield from _with_inner(f"{key}.*", item)


def outline(fields: list[FieldDeclaration]) -> set[tuple[str, str]]:
    """Each field's dotted key and kind: the structure, without labels or options."""
    return {(key, field["kind"]) for key, field in declarations(fields)}


def built_in_problems(fields: list[FieldDeclaration]) -> Iterator[str]:
    kinds = {field["key"]: field["kind"] for field in BUILT_IN_FIELDS}
    for field in fields:
        if kinds.get(field["key"], field["kind"]) != field["kind"]:
            yield f'"{field["key"]}" is built in, with the kind {kinds[field["key"]]}; choose another key'


def declaration_problems(fields: object, where: str = "fields") -> Iterator[str]:
    if not isinstance(fields, list):
        yield f'"{where}" must be a list of {{key, kind}} objects'
        return
    seen: set[str] = set()
    for index, field in enumerate(fields):
        here = f"{where}.{index}"
        key = field.get("key") if isinstance(field, dict) else None
        if not isinstance(key, str) or not _KEY.fullmatch(key):
            yield f'"{here}" needs a "key" of letters, digits, _ and -, starting with a letter'
            continue
        if key in seen:
            yield f'"{here}" repeats the key "{key}"'
        seen.add(key)
        yield from _field_problems(field, here)


def _field_problems(field: Any, where: str) -> Iterator[str]:
    kind = field.get("kind") if isinstance(field, dict) else None
    if not isinstance(kind, str) or kind not in KINDS:
        yield f'"{where}" needs a "kind", one of {", ".join(KINDS)}'
        return
    for flag in ("required", "general", "literal", "translate", "private"):
        if not isinstance(field.get(flag) or False, bool):
            yield f'"{where}.{flag}" must be true or false'
    if own_problems := KINDS[kind].declaration_problems:
        yield from own_problems(field, where)
    if not isinstance(field.get("collection_ref") or "", str):
        yield f'"{where}.collection_ref" must be a collection\'s key'
    if kind in ("object", "list") and field.get("fields") is not None:
        yield from declaration_problems(field["fields"], f"{where}.fields")
    if kind == "list" and field.get("of") is not None:
        yield from _field_problems(field["of"], f"{where}.of")
