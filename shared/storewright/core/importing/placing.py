"""Finds the entry that an imported one updates, or else a free id for it."""

from contextlib import suppress
from itertools import count

from storewright.api.contracts.importing import ImportedEntry
from storewright.content.documents.paths import REGISTRY, DocPath
from storewright.content.documents.spelling import same_text
from storewright.content.fields.declarations import ORIGIN
from storewright.content.routing.addresses import segment_of, slug_from
from storewright.content.routing.records import rows_of
from storewright.core.commits.draft import Draft
from storewright.errors import ApiError
from storewright.jsontext import Json


async def place_of(draft: Draft, entry: ImportedEntry) -> DocPath:
    """Where the entry goes. One from elsewhere is never replaced."""
    folder = f"{await draft.default_locale()}/{entry.collection}"
    if entry.written_id and "/" not in entry.written_id:
        with suppress(ApiError):
            path = await draft.path(f"{folder}/{entry.written_id}")
            if await draft.values(path) is not None:
                return path
    for number in count(1):
        path = await draft.path(f"{folder}/{entry.id}" if number == 1 else f"{folder}/{entry.id}-{number}")
        found = await draft.values(path)
        if found is None and entry.origin and "slug" not in entry.values and await _is_category(draft, path):
            continue
        if found is None or entry.origin in (None, found.get(ORIGIN)):
            break
        if entry.written_id and number == 1 and _is_named(entry, found):
            break
        if entry.former_origin and entry.former_origin == found.get(ORIGIN) and _is_alike(entry, found):
            break
    return path


async def _is_category(draft: Draft, path: DocPath) -> bool:
    """Whether a category has the address that an entry of this id would."""
    rows = (row for row in rows_of(await draft.values(REGISTRY)) if row["key"] == path.collection)
    return any(
        segment_of(each, path.locale) == path.id for row in rows for each in row.get("categories") or ()
    )


def _is_named(entry: ImportedEntry, found: Json) -> bool:
    """Whether an id that is not spelled as the entry's own, such as "Ada" for "ada", means that entry."""
    written = entry.written_id or ""
    if ORIGIN in found:
        return written.lower() == entry.id and not str(found[ORIGIN]).startswith("id:")
    if "slug" in found and "slug" in entry.values:
        return same_text(found["slug"], entry.values["slug"])
    return written.lower() == entry.id or _is_alike(entry, found)


def _is_alike(entry: ImportedEntry, found: Json) -> bool:
    """Whether an entry that is known only by the sound of its name is this one."""
    title = entry.values.get("title")
    if title is None or same_text(title, found.get("title")) or _skus(entry.values) & _skus(found):
        return True
    # Under a title that sounds different, it has been renamed here.
    is_named_by_title = slug_from(str(title)) == slug_from(entry.id)
    return is_named_by_title and slug_from(str(found.get("title"))) != slug_from(str(title))


def _skus(values: Json) -> set[str]:
    variants = values.get("variants")
    rows = variants if isinstance(variants, list) else []
    return {str(row["sku"]) for row in rows if isinstance(row, dict) and "sku" in row}
