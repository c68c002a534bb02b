"""Signals that an entry's stored JSON-LD no longer says what the entry says."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from storewright.content.commerce.products import PRODUCTS, is_priced_by_variants
from storewright.content.documents.keys import value_at
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.fields.values import walk
from storewright.content.review.outline import Finding, ReviewedEntry, line_of, named
from storewright.content.routing.addresses import Routing
from storewright.jsontext import Json

# Records of these types describe the entry itself, rather than the site or its owner.
_OWN_TYPES = ("Product", "Article", "BlogPosting", "NewsArticle", "Event", "Recipe", "WebPage", "Course")


def stale_json_ld(
    entry: ReviewedEntry, fields: list[FieldDeclaration], routing: Routing
) -> Iterator[Finding]:
    for key in {"jsonld", *(field["key"] for field in fields if kind_of(field).is_structured_data)}:
        stored = entry.values.get(key)
        records = stored.get("@graph", stored) if isinstance(stored, dict) else stored
        stale = [
            name
            for record in (records if isinstance(records, list) else [records])
            if isinstance(record, dict) and record.get("@type") in _OWN_TYPES
            for name in _stale(record, entry, routing)
        ]
        if stale:
            yield Finding(
                "structuredData.stale", str(entry.path), f"Not the entry's own: {named(stale)}.", key
            )


def _stale(record: Json, entry: ReviewedEntry, routing: Routing) -> Iterator[str]:
    path, values = entry
    titles = [line_of(values.get("title")), line_of(value_at(values, ["seo", "title"]))]
    yield from (key for key in ("name", "headline") if key in record and line_of(record[key]) not in titles)
    address = routing.address(path.locale, path.collection, path.id, values)
    url = line_of(record.get("url"))
    if address and url and not unquote(url).rstrip("/").endswith(unquote(address).rstrip("/")):
        yield "url"
    # The page makes these offers from the variants, whatever is stored.
    if path.collection == PRODUCTS and is_priced_by_variants(values):
        return
    prices = _prices([{"price": values.get("price")}, values.get("variants")])
    if prices and not _prices(record.get("offers")) <= prices:
        yield "offers.price"


def _prices(values: Any) -> set[float]:
    given = (str(each.get("price")) for each in walk(values) if isinstance(each, dict))
    return {float(price) for price in given if price.replace(".", "", 1).isdecimal()}
