"""Which document a visitor gets for an entry in a locale. Every route asks here.

A listing asks the same of all entries at once: see `shown_in`, in `core/catalogue/audiences.py`.
"""

from dataclasses import replace
from datetime import datetime

from storewright.content.commerce.products import PRODUCTS, as_offered, with_prices_of
from storewright.content.documents.status import is_visible, with_schedule_of
from storewright.content.fields.declarations import SCHEMA_STAMP
from storewright.content.fields.general import with_general
from storewright.content.fields.records import FieldDeclaration
from storewright.core.render.reader import Entry, SiteReader
from storewright.jsontext import Json


async def visible_entry(
    reader: SiteReader, locale: str, collection: str, entry_id: str, *, default: str, now: datetime
) -> Entry | None:
    """The entry as visitors see it in `locale`, if they do.

    The document in the `default` locale, the original, decides whether the entry is shown at all.
    It stands in for a translation that is missing or held back, and gives any other its general values.
    An entry that never had an original is shown in its own locales only.
    """
    entry = await _document_shown(reader, locale, collection, entry_id, default, now)
    if entry is None or collection != PRODUCTS:
        return entry
    original = await reader.read(f"{default}/{collection}/{entry_id}")
    return replace(entry, values=shown_product(entry.values, original))


def shown_product(values: Json, original: Json | None) -> Json:
    return as_offered(with_prices_of(values, original or values))


def shown_translation(own: Json, original: Json, schema: Json | None) -> Json:
    fields: list[FieldDeclaration] = schema["fields"] if schema else []
    return with_schedule_of(with_general(own, original, fields), original)


async def _document_shown(
    reader: SiteReader, locale: str, collection: str, entry_id: str, default: str, now: datetime
) -> Entry | None:
    name = f"{collection}/{entry_id}"
    if locale == default:
        values = await reader.read(f"{default}/{name}")
        if values is None or not is_visible(values, now):
            return None
        return Entry(default, collection, entry_id, values)
    own, original, schema = await reader.read_all(
        (f"{locale}/{name}", f"{default}/{name}", f"schemas/{collection}")
    )
    if original is not None and not is_visible(original, now):
        return None
    if own is None or not is_visible(own, now):
        return None if original is None else Entry(default, collection, entry_id, original)
    if original is None:
        is_deleted = await reader.is_deleted(f"{default}/{name}")
        return None if is_deleted else Entry(locale, collection, entry_id, own)
    # The stamp spares a listing one read for each of its entries.
    if SCHEMA_STAMP in original:
        schema = await reader.read(f"schemas/general/{name}") or schema
    return Entry(locale, collection, entry_id, shown_translation(own, original, schema))


async def why_hidden(reader: SiteReader, locale: str, name: str, *, default: str, now: datetime) -> str:
    """Why `visible_entry` does not show the entry `{collection}/{id}`; empty if it has no document."""
    for path in (f"{default}/{name}", f"{locale}/{name}"):
        values = await reader.read(path)
        if values is None and locale != default and await reader.is_deleted(path):
            return f"{path} is deleted, so its translations are hidden. Undo that, or write it again."
        if values is not None and not is_visible(values, now):
            if values.get("status") == "scheduled":
                return f"{path} is scheduled, and stays hidden until its publishAt."
            return f'{path} is a draft. Set its status to "published" to show it.'
    return ""
