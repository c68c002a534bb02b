"""A dated collection's latest entries, as RSS 2.0."""

import re
from html import escape

from storewright.content.documents.moments import moment_of
from storewright.content.fields.listing import Question
from storewright.content.fields.selection import Condition, Selection
from storewright.content.routing.addresses import HOME, PAGES
from storewright.core.render.finding.addresses import feed_address
from storewright.core.render.finding.collections import Collection, has_feed, name_of
from storewright.core.render.finding.retired import retired_entries
from storewright.core.render.finding.summaries import summary_of
from storewright.core.render.reader import Entry
from storewright.core.render.site import Site, Target
from storewright.core.render.values import text_of

MEDIA_TYPE = "application/rss+xml"
_ENTRIES = 30
_NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"


async def feed(site: Site, target: Target, origin: str) -> str:
    locale = target.locale
    collection = await Collection.load(site, target.listed)
    selection = Selection((Condition("seo.noindex", "!=", True),), collection.date_key, descending=True)
    retired = await retired_entries(site, locale, collection.key)
    question = Question(selection, limit=_ENTRIES, excluded=retired)
    listing = await site.reader.select(locale, collection.key, question)
    index = await site.index_page(locale, collection.key)
    address = (index and site.address_of(index, locale)) or site.routing.prefix(locale) or "/"
    title = await _title(site, locale, collection.key)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel>',
        _tag("title", title),
        _tag("link", origin + address),
        _tag("description", site.localized(site.setup["web"].get("description"), locale) or title),
        _tag("language", locale),
        f'<atom:link rel="self" type="{MEDIA_TYPE}" href="{escape(origin + target.address)}"/>',
        *[await _item(site, locale, collection, entry, origin) for entry in listing.entries],
        "</channel></rss>\n",
    ]
    return re.sub(_NOT_XML, "", "\n".join(lines))


async def _item(site: Site, locale: str, collection: Collection, entry: Entry, origin: str) -> str:
    from email.utils import format_datetime

    public = await site.public_values(entry)
    moment = moment_of(public.get(collection.date_key or ""), site.time_zone)
    # It outlasts a change of slug, so that readers do not show the entry again.
    identity = f"{site.reader.store_id}/{locale}/{collection.key}/{entry.id}"
    parts = [
        _tag("title", text_of(public.get("title")) or entry.id),
        _tag("link", origin + (site.address_of(entry, locale) or "")),
        f'<guid isPermaLink="false">{escape(identity)}</guid>',
        _tag("pubDate", format_datetime(moment)) if moment else "",
        # Readers take a description for HTML.
        _tag("description", escape(summary_of(public), quote=False)),
    ]
    return f"<item>{''.join(parts)}</item>"


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


async def _title(site: Site, locale: str, collection: str) -> str:
    return f"{await name_of(site, locale, collection)} · {site.name}"


async def feed_links(site: Site, target: Target, origin: str) -> list[str]:
    """The tags by which a reader finds feeds: all on the front page, and its own on a collection's pages."""
    if (entry := target.entry) is None:
        return []
    is_home = (entry.collection, entry.id) == (PAGES, HOME)
    links = []
    for key, route in site.routing.routes.items():
        is_index = entry.collection == PAGES and (
            entry.id in (key, route) or entry.values.get("slug") == route
        )
        if (is_home or is_index or key == entry.collection) and await has_feed(site, target.locale, key):
            title = escape(await _title(site, target.locale, key))
            href = escape(origin + feed_address(site, target.locale, key))
            links.append(f'<link rel="alternate" type="{MEDIA_TYPE}" title="{title}" href="{href}">')
    return links
