"""The addresses that the site answers by itself, where the store has put nothing: search, tags and feeds."""

from urllib.parse import quote, unquote

from storewright.content.routing.addresses import PAGES, tag_category
from storewright.core.render.finding.collections import has_feed
from storewright.core.render.reader import Entry
from storewright.core.render.site import Site, Target

SEARCH = "search"
FEED = "feed.xml"


def search_target(site: Site, locale: str) -> Target:
    values = {"title": site.word(locale, "finding.search"), "seo": {"noindex": True}}
    entry = Entry(locale, PAGES, SEARCH, values)
    return Target(locale, entry, f"{site.routing.prefix(locale)}/{SEARCH}", built_in="search")


def feed_address(site: Site, locale: str, collection: str) -> str:
    return f"{site.routing.prefix(locale)}/{quote(site.routing.routes[collection])}/{FEED}"


async def built_in_at(site: Site, path: str) -> Target | None:
    locale, rest = site.routing.split(unquote(path))
    if rest == SEARCH:
        return search_target(site, locale)
    for collection, slug in site.routing.candidates(rest):
        if collection == PAGES:
            continue
        if slug == FEED and await has_feed(site, locale, collection):
            address = feed_address(site, locale, collection)
            return Target(locale, address=address, listed=collection, built_in="feed")
        kind, _, tag = slug.partition("/")
        if kind == "tag" and tag:
            target = await site.category_target(locale, collection, tag_category(tag))
            if target.entry:
                return target
    return None
