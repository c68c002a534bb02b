"""`sitemap.xml`, which for a large site is an index of parts, and `robots.txt`.

An entry's id alone decides which of so many parts it is in. So a crawler that fetches the parts of an index
while the site changes meets every address that stays exactly once.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from html import escape

from storewright.api.contracts.site import SERVICES_PREFIX, SITEMAP
from storewright.content.routing.addresses import NOT_FOUND, PAGES
from storewright.content.routing.records import RedirectRule
from storewright.content.routing.redirects import Address
from storewright.core.catalogue import sitemap_facts
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.catalogue.sitemap_facts import SPREAD
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.entries import visible_entry
from storewright.core.render.reader import Entry
from storewright.core.render.site import Site
from storewright.core.render.values import member
from storewright.core.space import View
from storewright.jsontext import Json

# How many documents a part has, at most, on average. The protocol allows 50,000 addresses and 50 MB.
PART_SIZE = 5000
# A part of an older index is served until the site has outgrown it this many times: 20,000 addresses of
# the protocol's greatest length, 2,048 characters, still fit.
_OUTGROWN = 4
_AT_ONCE = 100
_PART = re.compile(r"([1-9][0-9]{0,4})-of-([1-9][0-9]{0,4})")
CLOSED_ROBOTS = "User-agent: *\nDisallow: /\n"


def robots(origin: str) -> str:
    return f"User-agent: *\nDisallow: {SERVICES_PREFIX}\n\nSitemap: {origin}{SITEMAP.path}\n"


async def sitemap(edition: View, origin: str, part: str | None = None) -> str | None:
    """The sitemap or its index, or else the part that an index names. None if there is no such part."""
    site = await Site.load(StoreReader(edition))
    chosen = member(site.setup["web"].get("sitemap"), "collections")
    routed = (key for key in site.routing.routes if chosen is None or key in chosen)
    collections = list(dict.fromkeys((PAGES, *routed)))
    spread = range(SPREAD) if part is None else _spread_of(part)
    if not spread:
        return None
    db = catalogue_of(edition).db
    size = sum(sitemap_facts.count(db, collection, spread) for collection in collections)
    if part is None and size > PART_SIZE:
        # A power of two, so that the parts' addresses seldom change as the site grows.
        parts = 2 ** ((size - 1) // PART_SIZE).bit_length()
        names = (f"{SITEMAP.path}?part={number}-of-{parts}" for number in range(1, parts + 1))
        return _xml("sitemapindex", "sitemap", [origin + name for name in names])
    if size > PART_SIZE * _OUTGROWN:
        return None
    overrides = sitemap_facts.overrides(db)
    urls = [
        origin + address
        for collection in collections
        async for locale, address in _addresses(edition, site, collection, spread)
        if not overrides or not _is_overridden(overrides, site, locale, address)
    ]
    return _xml("urlset", "url", sorted(urls))


def _spread_of(part: str) -> range | None:
    if not (named := _PART.fullmatch(part)):
        return None
    number, parts = map(int, named.groups())
    return range(SPREAD * (number - 1) // parts, SPREAD * number // parts) if number <= parts else None


def _xml(root: str, item: str, urls: list[str]) -> str:
    items = "".join(f"<{item}><loc>{escape(url)}</loc></{item}>\n" for url in urls)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{items}</{root}>\n'
    )


def _is_overridden(overrides: Mapping[str, RedirectRule], site: Site, locale: str, address: str) -> bool:
    for path in (address, address.removeprefix(site.routing.prefix(locale))):
        rule = overrides.get(Address.parse(path).path)
        if rule and (rule.get("redirect") or locale in rule.get("redirects", ())):
            return True
    return False


def _is_listed(entry: Entry, locale: str) -> bool:
    """An untranslated entry is listed once, at its canonical address."""
    if entry.locale != locale or (entry.collection, entry.id) == (PAGES, NOT_FOUND):
        return False
    return member(entry.values.get("seo"), "noindex") is not True


class _FactsReader(StoreReader):
    """Gives these few of an entry's values in place of them all."""

    def __init__(self, view: View, facts: Mapping[str, Json]) -> None:
        super().__init__(view)
        self._facts = facts

    async def read(self, path: str) -> Json | None:
        return self._facts[path] if path in self._facts else await super().read(path)


async def _addresses(
    edition: View, site: Site, collection: str, spread: range
) -> AsyncIterator[tuple[str, str]]:
    """Each address with its locale. Those of categories are in the first part."""
    default = site.routing.default_locale
    for documents in sitemap_facts.in_batches(catalogue_of(edition).db, collection, spread, _AT_ONCE):
        # The catalogue answers without waiting, and other requests need their turn.
        await asyncio.sleep(0)
        reader = _FactsReader(edition.only(()), {str(path): facts for path, facts in documents})
        for path, _ in documents:
            if (locale := path.locale) not in site.routing.locales:
                continue
            entry = await visible_entry(reader, locale, collection, path.id, default=default, now=site.now)
            if entry and _is_listed(entry, locale) and (address := site.address_of(entry, locale)):
                yield locale, address
    for category in site.routing.categories.get(collection, ()) if spread.start == 0 else ():
        for locale in site.routing.locales:
            target = await site.category_target(locale, collection, category)
            if target.entry and _is_listed(target.entry, locale):
                yield locale, target.address
