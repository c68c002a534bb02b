"""Signals from declarations alone: schemas, elements' fields, groups and the pinned menu."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from storewright.content.fields.declarations import declarations
from storewright.content.fields.general import unshareable
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.review.outline import Finding, Outline, named
from storewright.content.review.units import Unit
from storewright.content.routing.addresses import PAGES
from storewright.content.routing.records import groups_of
from storewright.content.settings.records import PinnedItem

_NUMBER = re.compile(r"(?<=\D)\d{1,2}(?!\d)")
_ADDRESS = re.compile(r"(.+?)[_-]?(?:url|href|link)", re.IGNORECASE)
_CAPTION = re.compile(r"(.+?)[_-]?(?:label|text)", re.IGNORECASE)


def structure_signals(outline: Outline, units: Sequence[Unit]) -> Iterator[Finding]:
    for schema_id, schema in outline.schemas.items():
        path = f"schemas/{schema_id}"
        yield from _field_signals(path, schema["fields"], outline)
        shared = schema_id.split("/")[1] if "/" in schema_id else ""
        if shared in outline.schemas and outline.schemas[shared].get("locked"):
            label = f'It takes this entry out of "{shared}", whose structure is locked.'
            yield Finding("schemas.lockBypassed", path, label, evidence=[f"schemas/{shared}"])
    for unit in units:
        yield from _field_signals(unit.path, unit.fields, outline)
    groups = groups_of(outline.setting("data"))
    for group in groups:
        if not outline.collections_in(group["id"]):
            yield Finding("groups.empty", "setup/data", f'The group "{group["id"]}" is empty.', "groups")
    if groups and (loose := [k for k, row in outline.rows.items() if k != PAGES and not row.get("groups")]):
        yield Finding("groups.ungrouped", "setup/data", f"In no group: {named(loose)}.", "collections")


def menu_signals(outline: Outline, items: list[PinnedItem], absent: set[str]) -> Iterator[Finding]:
    """Finds pins that lead nowhere. `absent` are the pinned documents that no longer exist."""
    for item in items:
        if item.get("path") in absent or item.get("collection", PAGES) not in (PAGES, *outline.rows):
            target = item.get("path") or item["collection"]
            label = f'The console pins "{target}", which is gone. Bring it back, or use writeConsoleMenu.'
            yield Finding("menu.dangling", item.get("path", "setup/data"), label)


def _are_all_general(fields: list[FieldDeclaration] | None) -> bool:
    return bool(fields) and all(field.get("general") for field in fields or ())


def _field_signals(path: str, fields: list[FieldDeclaration], outline: Outline) -> Iterator[Finding]:
    def signal(check: str, label: str) -> Finding:
        return Finding(check, path, label, "fields")

    series: defaultdict[str, list[str]] = defaultdict(list)
    addresses = {}
    captions = {}
    unmatched = set(unshareable(fields))
    for key, field in declarations(fields):
        parent, _, name = key.rpartition(".")
        if _NUMBER.search(name):
            series[f"{parent}.{_NUMBER.sub('#', name)}"].append(key)
        kind = kind_of(field)
        is_text = field["kind"] == "text"
        if (is_text or kind.is_address) and (stem := _ADDRESS.fullmatch(name)):
            addresses[parent, stem[1]] = key
        if is_text and (stem := _CAPTION.fullmatch(name)):
            captions[parent, stem[1]] = key
        if kind.is_reference and field.get("collection_ref") not in outline.collections:
            yield signal("references.noCollection", f'"{key}" has no collection_ref that names a collection.')
        if field.get("general") and path.startswith("elements/"):
            yield signal("locales.nestedGeneral", f'"{key}" is general, which an element\'s field cannot be.')
        elif key in unmatched:
            label = f'"{key}" is general, which takes a "key", "id" or "sku" in each row of its list.'
            yield signal("locales.nestedGeneral", label)
        elif field["kind"] == "object" and not field.get("general") and _are_all_general(field.get("fields")):
            yield signal("locales.nestedGeneral", f'Every field of "{key}" is general. It could be itself.')
    if numbered := [key for keys in series.values() if len(keys) > 1 for key in keys]:
        yield signal("fields.positional", f"{named(numbered)} are numbered. One list could hold any number.")
    for pair in addresses.keys() & captions.keys():
        yield signal("fields.splitLink", f'"{captions[pair]}" and "{addresses[pair]}" could be one object.')
