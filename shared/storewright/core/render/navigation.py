"""Links that keep a visitor in their language: the menu, the language switcher, addresses in content."""

import re

from storewright.content.routing.addresses import PAGES
from storewright.core.render.finding.addresses import built_in_at, search_target
from storewright.core.render.findings import Findings
from storewright.core.render.formats import language_name
from storewright.core.render.items import LanguageItem, NavItem
from storewright.core.render.site import Site, Target
from storewright.core.render.values import text_of
from storewright.jsontext import Json, is_number

MAX_NAV_ITEMS = 50
# A page that the site makes itself, such as the cart, has under this key its one address for all locales.
ONE_ADDRESS = "@address"
_SITE_PATH = re.compile(r"(/(?!/)[^?#]*)(.*)", re.DOTALL)


async def localized_href(site: Site, locale: str, href: str) -> str:
    """The address in `locale` of the entry at `href`. Anything else is left as it is."""
    if parts := _SITE_PATH.fullmatch(href):
        target = await site.resolve(parts[1])
        if target.entry is None and (own := await built_in_at(site, parts[1])) and own.built_in:
            routing = site.routing
            return routing.prefix(locale) + own.address.removeprefix(routing.prefix(own.locale)) + parts[2]
        if target.category:
            return f"{site.routing.category_address(locale, target.listed, target.category)}{parts[2]}"
        if target.entry and (entry := await site.entry(locale, target.entry.collection, target.entry.id)):
            return f"{site.address_of(entry, locale)}{parts[2]}"
    return href


async def nav_items(site: Site, target: Target, findings: Findings) -> list[NavItem]:
    """`@nav`, from the map `nav` of `setup/web`."""
    nav = site.setup["web"].get("nav") or {}
    if not isinstance(nav, dict):
        findings.add(
            "empty_binding", '"nav" must be a map: {"team": {"page": "team", "order": 4}}.', "setup/web"
        )
        return []
    rows = [(key, row if isinstance(row, dict) else {}) for key, row in nav.items() if row is not None]
    rows.sort(key=lambda pair: pair[1]["order"] if is_number(pair[1].get("order")) else float("inf"))
    items = [await _nav_item(site, target, row) for _, row in rows[:MAX_NAV_ITEMS]]
    for (key, _), item in zip(rows, items, strict=False):
        if item is None:
            message = (
                f"The menu link “{key}” leads to no page, and is left out. "
                f'Give "nav.{key}" a "page", which is a published page\'s id, or "href" and "label".'
            )
            findings.add("dead_link", message, "setup/web")
    if more := len(rows[MAX_NAV_ITEMS:]):
        message = f'A menu shows {MAX_NAV_ITEMS} items, so the last {more} of "nav" are left out.'
        findings.add("listing_cut", message, "setup/web")
    return [item for item in items if item]


async def _nav_item(site: Site, target: Target, row: Json) -> NavItem | None:
    label = site.localized(row.get("label"), target.locale)
    if page := await site.entry(target.locale, PAGES, text_of(row.get("page"))):
        url = site.address_of(page, target.locale) or ""
        label = label or text_of(page.values.get("title")) or page.id
    else:
        url = await localized_href(site, target.locale, text_of(row.get("href")))
    if not url or not label:
        return None
    # An entry belongs to the section whose page has its route as an id, whatever that page's slug.
    route = site.routing.routes.get(target.entry.collection) if target.entry else None
    below = url != (site.routing.prefix(target.locale) or "/") and target.address.startswith(f"{url}/")
    current = url == target.address or below or (page is not None and page.id == route)
    return {"label": label, "url": url, "current": current}


async def versions_of(site: Site, target: Target) -> dict[str, Target]:
    """What each locale shows in this place, where it shows anything."""

    async def version(locale: str) -> Target:
        assert target.entry
        if target.built_in:
            return search_target(site, locale)
        if target.category:
            return await site.category_target(locale, target.listed, target.category)
        entry = await site.entry(locale, target.entry.collection, target.entry.id)
        address = site.address_of(entry, locale) if entry else None
        return Target(locale, entry, address or "")

    if target.entry is None:
        return {}
    found = [await version(locale) for locale in site.routing.locales]
    return {each.locale: each for each in found if each.entry}


def _switch_address(version: Target) -> str:
    shared = version.entry.values.get(ONE_ADDRESS) if version.entry else None
    return f"{shared}?locale={version.locale}" if shared else version.address


def language_items(site: Site, current: str, versions: dict[str, Target]) -> list[LanguageItem]:
    """`@languages`: this page in each locale, or else that locale's front page. Empty with one locale."""
    if len(site.routing.locales) < 2:
        return []
    return [
        {
            "locale": locale,
            "name": language_name(locale),
            "url": _switch_address(versions[locale])
            if locale in versions
            else site.routing.prefix(locale) or "/",
            "current": locale == current,
        }
        for locale in site.routing.locales
    ]
