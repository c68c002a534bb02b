"""What the registry of collections, `setup/data`, must look like."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from storewright.content.documents.paths import check_collection_key
from storewright.content.documents.spelling import composed
from storewright.content.forms.definitions import NAME
from storewright.content.routing.addresses import PAGES, segment_of
from storewright.content.routing.records import groups_of
from storewright.content.routing.slugs import is_taken_by_site, is_url_path
from storewright.jsontext import Json, are_texts

MAX_COLUMNS = 12
MAX_CATEGORIES = 200
MAX_FILTERS = 12
_GROUPS_NAMED = 30
# A listing's address has these parameters already.
_FILTER = re.compile(r"(?!(?:q|in|sort|page)$)[\w-]+")
_COLUMN = re.compile(r"[\w-]+(\.[\w-]+)?")


def _are_rows(rows: object, *names: str) -> bool:
    return isinstance(rows, list) and all(
        isinstance(row, dict) and are_texts([row.get(name) for name in names]) for row in rows
    )


def _group_problems(groups: Any) -> Iterator[str]:
    if not _are_rows(groups, "id", "name"):
        yield '"groups" must be a list of {id, name} objects; use writeDataGroups'
        return
    counts = Counter(group["id"] for group in groups)
    for group in groups:
        if not group["id"] or not group["name"].strip():
            yield "a group needs an id and a name"
        elif counts[group["id"]] > 1:
            yield f'the group "{group["id"]}" is listed twice'


def _listing_problems(row: Json, groups: Collection[str]) -> Iterator[str]:
    columns = row.get("columns") or []
    if not are_texts(columns) or len(columns) > MAX_COLUMNS or not all(map(_COLUMN.fullmatch, columns)):
        yield f'"columns" must list up to {MAX_COLUMNS} field keys, at most one level deep as in "cover.src"'
    filters = row.get("filters") or []
    if not are_texts(filters) or len(filters) > MAX_FILTERS or not all(map(_FILTER.fullmatch, filters)):
        yield f'"filters" must list up to {MAX_FILTERS} of: a field\'s key, category, options, price, stock'
    for flag in ("reorder", "search"):
        if not isinstance(row.get(flag), bool | None):
            yield f'"{flag}" must be true or false'
    if not are_texts(chosen := row.get("groups") or []):
        yield '"groups" must list the ids of groups'
    elif unknown := [group for group in chosen if group not in groups]:
        known = ", ".join(islice(groups, _GROUPS_NAMED)) or "none"
        yield f'there is no group "{unknown[0]}" (known: {known}); writeDataGroups makes groups'


def _category_problems(categories: Any, locales: list[str]) -> Iterator[str]:
    if not _are_rows(categories, "key") or len(categories) > MAX_CATEGORIES:
        yield f'"categories" must list up to {MAX_CATEGORIES} of {{key, label, labels, segments}}'
        return
    holders: dict[tuple[str, str], str] = {}
    for index, category in enumerate(categories):
        key = category["key"]
        labels = category.get("labels") or {}
        segments = category.get("segments") or {}
        descriptions = category.get("descriptions") or {}
        if not NAME.fullmatch(f"c{key}") or not key:
            yield f'"{key[:80]}" cannot be a category\'s key: use letters, digits, _ and -'
        elif any(earlier["key"] == key for earlier in categories[:index]):
            yield f'the category "{key}" is listed twice'
        elif not all(isinstance(each, dict) and are_texts([*each.values()]) for each in (labels, segments)):
            yield f'the "labels" and "segments" of "{key}" must each map a locale to a text'
        elif not isinstance(descriptions, dict) or not are_texts(
            [*descriptions.values(), category.get("description") or ""]
        ):
            yield f'the "description" of "{key}" must be a text, and "descriptions" map a locale to one'
        elif wrong := [text for text in segments.values() if not is_url_path(text)]:
            yield f'"{wrong[0][:80]}" cannot be a segment: use words joined by -'
        else:
            taken = {
                holders.setdefault((code, composed(segment_of(category, code))), key) for code in locales
            }
            yield from (f'the categories "{other}" and "{key}" share a segment' for other in taken - {key})


def registry_problems(registry: Json, locales: list[str]) -> Iterator[str]:
    if problems := list(_group_problems(registry.get("groups") or [])):
        yield from problems
    else:
        yield from _row_problems(registry, locales)


def _row_problems(registry: Json, locales: list[str]) -> Iterator[str]:
    rows = registry.get("collections", [])
    if not _are_rows(rows, "key"):
        yield '"collections" must be a list of {key, label, route} objects; use registerCollection'
        return
    keys: set[str] = set()
    routes: dict[str, str] = {}
    groups = dict.fromkeys(group["id"] for group in groups_of(registry))
    for row in rows:
        key = check_collection_key(row["key"])
        route = row.get("route")
        if key in keys:
            yield f'the collection "{key}" is listed twice'
        keys.add(key)
        yield from _listing_problems(row, groups)
        yield from _category_problems(row.get("categories") or [], locales)
        if not route:
            continue
        if key == PAGES:
            yield '"pages" takes no route: a page\'s address is its slug'
        elif not is_url_path(route) or is_taken_by_site(route, locales):
            yield f'"{route}" cannot be a route: use a word such as "team" that is not a locale or reserved'
        elif routes.setdefault(composed(route), key) != key:
            yield f'the route "{route}" already belongs to "{routes[composed(route)]}"'
