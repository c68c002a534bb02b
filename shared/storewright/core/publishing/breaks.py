"""What a publish would break. It renders each page that may change, before and after, a few at a time."""

from itertools import chain, zip_longest
from typing import Any

from storewright.api.contracts.comparison import Break, Breaks
from storewright.content.comparison.headlines import title_in
from storewright.content.comparison.vocabulary import in_words, language
from storewright.content.documents.paths import LAYOUT_PATH, DocPath
from storewright.content.guards.uses import entry_thing, thing_at
from storewright.content.routing.addresses import HOME, PAGES
from storewright.content.templates.findings import RenderFinding
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.catalogue.uses import folders, paths_in
from storewright.core.commits.users_of import UnsavedWrites, Uses, own_hosts
from storewright.core.comparison.source import remembered
from storewright.core.documents.site_reader import StoreReader
from storewright.core.jobs.work import Plan, Work
from storewright.core.publishing.proposals import proposed_edition
from storewright.core.render.page import render_page
from storewright.core.render.site import Site
from storewright.core.space import View

PAGES_AT_ONCE = 25
_CHECKS = ("template_error", "dead_link", "missing_image", "empty_binding", "not_checked")
_BREAKS_AT_ONCE = 50
# More than a render ever follows, so that old faults cannot hide a new one.
_FINDINGS = 1000

# An entry in one language, whether or not it has been translated.
Page = DocPath


async def check_pages(work: Work[Any, Any], plan: Plan, start: int = 0) -> Breaks:
    """The faults that are new on the next few pages. `checked` is where to go on from."""
    call = work.call
    live = await call.catalogues.edition(work.change.space)
    proposed = await proposed_edition(work, plan)
    hosts = await own_hosts(live, call.hosts)
    key = (
        "pages to check",
        live.space,
        catalogue_of(live).point["token"],
        plan.facts["point"],
        *plan.documents,
    )
    pages = await remembered(call, key, lambda: _pages_to_check(live, proposed, plan, hosts))
    before = _Renders(await Site.load(StoreReader(live)))
    after = _Renders(await Site.load(StoreReader(proposed)))
    breaks: dict[tuple[str, str], Break] = {}
    checked = min(start, len(pages))
    for page in pages[start : start + PAGES_AT_ONCE]:
        if len(breaks) >= _BREAKS_AT_ONCE:
            break
        checked += 1
        for fault, finding in (await _new_faults(page, before, after, live)).items():
            if fault in breaks:
                breaks[fault]["morePages"] = breaks[fault].get("morePages", 0) + 1
            else:
                breaks[fault] = await _in_words(after, page, finding)
    return Breaks(breaks=list(breaks.values()), checked=checked, total=len(pages))


class _Renders:
    def __init__(self, site: Site) -> None:
        self.site = site
        self._faults: dict[Page, dict[tuple[str, str], RenderFinding] | None] = {}

    async def faults(self, page: Page) -> dict[tuple[str, str], RenderFinding] | None:
        """By their check and first sentence, which stay the same when a line moves or the advice differs."""
        if page not in self._faults:
            self._faults[page] = None
            if address := await self.site.address_at(page):
                rendered = await render_page(self.site.reader, address, check=True, findings_kept=_FINDINGS)
                self._faults[page] = {
                    (finding["check"], finding["message"].partition(". ")[0]): finding
                    for finding in rendered.findings
                    if finding["check"] in _CHECKS
                }
        return self._faults[page]


async def _new_faults(
    page: Page, before: _Renders, after: _Renders, live: View
) -> dict[tuple[str, str], RenderFinding]:
    faults = await after.faults(page)
    if not faults:
        return {}
    known = await before.faults(page)
    if known is None:
        # A new page shares the faults of its layout and template with pages that are live.
        sibling = next(paths_in(catalogue_of(live).db, page.folder), None)
        known = dict(await before.faults(DocPath(f"{page.locale}/{PAGES}", HOME)) or {})
        known |= (await before.faults(sibling) if sibling else None) or {}
        # A field that was never filled in is no fault.
        known |= {fault: finding for fault, finding in faults.items() if fault[1].endswith("printed nothing")}
        known = {fault: finding for fault, finding in known.items() if fault[0] != "template_error"}
    return {
        fault: found for fault, found in faults.items() if fault not in known or fault[0] == "not_checked"
    }


async def _in_words(after: _Renders, page: Page, finding: RenderFinding) -> Break:
    entry = await after.site.entry(page.locale, page.collection, page.id)
    title = title_in(entry.values if entry else None) or in_words(page.id)
    if page.locale != after.site.routing.default_locale:
        title += f" ({language(page.locale)})"
    if finding["check"] == "template_error":
        message = "Visitors would get an error page."
    else:
        message = f"{finding['message'].partition('. ')[0].removesuffix('.')}."
    return Break(
        check=finding["check"],
        message=message,
        detail=finding["message"],
        title=title,
        address=await after.site.address_at(page) or "",
        path=finding.get("path", str(page)),
    )


async def _pages_to_check(live: View, proposed: View, plan: Plan, hosts: list[str]) -> list[Page]:
    """One page for each cause comes first, then a second for each, so that the first few tell the most."""
    routing = await proposed.routing()
    was = await Site.load(StoreReader(live))
    will_be = await Site.load(StoreReader(proposed))
    users = _Users(proposed, Uses(proposed, routing, UnsavedWrites(), hosts))
    former_uses = Uses(live, await live.routing(), UnsavedWrites(), hosts)
    causes: list[list[DocPath]] = []
    entries = []
    for path in plan.documents:
        if not path.is_content:
            causes.append(await users.pages_of([path]))
        elif await will_be.address_at(path):
            entries.append(path)
        else:
            # It is removed, hidden, or has no page of its own. Listings are on the site's plain pages.
            linking = await former_uses.users_of(entry_thing(path.collection, path.id))
            causes.append(await users.pages_of(list(linking)))
            causes += [] if await was.address_at(path) else [users.plain_pages]
    distinct = {id(cause): cause for cause in [*causes, entries]}.values()
    ordered = dict.fromkeys(path for turn in zip_longest(*distinct) for path in turn if path)
    routed = [path for path in ordered if path.collection == PAGES or path.collection in routing.routes]
    translated = (path.in_locale(locale) for path in routed for locale in routing.locales)
    return list(dict.fromkeys(chain(routed, translated)))


class _Users:
    def __init__(self, proposed: View, uses: Uses) -> None:
        self._uses = uses
        db = catalogue_of(proposed).db
        by_folder = [list(paths_in(db, name)) for name in folders(db) if DocPath(name, "").is_content]
        self._every_page = [path for turn in zip_longest(*by_folder) for path in turn if path]
        self.plain_pages = [path for path in self._every_page if path.collection == PAGES]

    async def pages_of(self, documents: list[DocPath]) -> list[DocPath]:
        """The entries among these, and those that use the others, however indirectly."""
        found = dict.fromkeys(documents)
        pending = [path for path in found if not path.is_content]
        while pending:
            path = pending.pop()
            if str(path) == LAYOUT_PATH or path.folder in ("store", "setup", "redirects", "slugs"):
                return self._every_page
            if thing := thing_at(path):
                users = [user for user in await self._uses.users_of(thing) if user not in found]
                found |= dict.fromkeys(users)
                pending += [user for user in users if not user.is_content]
        return [path for path in found if path.is_content]
