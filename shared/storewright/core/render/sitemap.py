"""`sitemap.xml` and `robots.txt`."""

from collections.abc import AsyncIterator
from html import escape
from typing import cast

from storewright.api.contracts.site import SERVICES_PREFIX, SITEMAP
from storewright.content.routing.addresses import NOT_FOUND, PAGES
from storewright.content.routing.records import RedirectRule
from storewright.content.routing.redirects import Address
from storewright.core.render.reader import Entry
from storewright.core.render.site import Site
from storewright.core.render.values import member

# The most that the sitemap protocol allows in one file.
MAX_URLS = 50_000
CLOSED_ROBOTS = "User-agent: *\nDisallow: /\n"


def robots(origin: str) -> str:
    return f"User-agent: *\nDisallow: {SERVICES_PREFIX}\n\nSitemap: {origin}{SITEMAP.path}\n"


async def sitemap(site: Site, origin: str) -> str:
    overrides = {
        rule["from"]: cast(RedirectRule, rule)
        async for _, rule in site.reader.everything_in("redirects")
        if rule.get("overridePage")
    }
    urls = []
    async for locale, address in _addresses(site):
        if not overrides or not _is_overridden(overrides, site, locale, address):
            urls.append(f"<url><loc>{escape(origin + address)}</loc></url>\n")
        if len(urls) == MAX_URLS:
            break
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{"".join(urls)}</urlset>\n'
    )


def _is_overridden(overrides: dict[str, RedirectRule], site: Site, locale: str, address: str) -> bool:
    for path in (address, address.removeprefix(site.routing.prefix(locale))):
        rule = overrides.get(Address.parse(path).path)
        if rule and (rule.get("redirect") or locale in rule.get("redirects", ())):
            return True
    return False


def _is_indexed(entry: Entry) -> bool:
    if entry.collection == PAGES and entry.id == NOT_FOUND:
        return False
    return member(entry.values.get("seo"), "noindex") is not True


async def _addresses(site: Site) -> AsyncIterator[tuple[str, str]]:
    """Each canonical address with its locale, so that an untranslated entry is listed once."""
    routing = site.routing
    chosen = member(site.setup["web"].get("sitemap"), "collections")
    for collection in (PAGES, *(key for key in routing.routes if chosen is None or key in chosen)):
        for locale in routing.locales:
            async for entry in site.reader.written_in(locale, collection):
                if _is_indexed(entry) and (address := site.address_of(entry, locale)):
                    yield locale, address
            for category in routing.categories.get(collection, ()):
                target = await site.category_target(locale, collection, category)
                if target.entry and target.entry.locale == locale and _is_indexed(target.entry):
                    yield locale, target.address
