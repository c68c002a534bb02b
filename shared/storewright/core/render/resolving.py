"""What the site answers at an address: a page, a redirect, or nothing."""

import asyncio
from collections.abc import Iterable
from typing import Literal, cast
from urllib.parse import unquote

from storewright.api.contracts.site import SERVICES_PREFIX
from storewright.content.documents.spelling import same_text
from storewright.content.routing.addresses import PAGES
from storewright.content.routing.records import FormerHolder, RedirectRule
from storewright.content.routing.redirects import WILDCARD, Address, encoded_query
from storewright.core.render.finding.addresses import built_in_at
from storewright.core.render.navigation import localized_href
from storewright.core.render.site import Site, Target
from storewright.frozen import frozen

MAX_HOPS = 10
_MAX_ROUTE_DEPTH = 8


@frozen
class Resolution:
    """What is at an address. `moved` is a former address of `target`, `alias` another spelling."""

    kind: Literal["page", "alias", "moved", "redirect", "none"]
    target: Target
    location: str | None = None
    # The stored redirect, for that kind.
    rule: RedirectRule | None = None

    @property
    def status(self) -> int:
        if self.location:
            return 302 if self.rule and self.rule.get("temporary") else 301
        return 200 if self.kind == "page" else 404


async def answer_at(site: Site, url: str) -> Resolution:
    """What is at `url`, a percent-encoded path that may have a query.

    In order: a redirect with a query or one that overrides the page, the page, a redirect of exactly
    this path, a former address, a wildcard.
    """
    path, _, query = url.partition("#")[0].partition("?")
    address = Address.parse(url)
    kept = encoded_query(query)
    bare = Address(address.segments)
    locale = site.routing.split(unquote(bare.path))[0]
    # A rule for "/old" also covers "/fr/old", unless that has a rule of its own.
    forms = [address]
    if site.routing.prefix(locale):
        forms.append(Address(address.segments[1:], address.query))
    with_query = [(form, each) for form in forms for each in form.with_fewer_parameters()]
    if queried := await _redirect(site, locale, with_query, ""):
        return queried
    target = await site.resolve(path)
    exact = await _redirect(site, locale, [(form, Address(form.segments)) for form in forms], kept)
    if exact and (target.entry is None or (exact.rule and exact.rule.get("overridePage"))):
        return exact
    if target.entry:
        is_proper = same_text(unquote(target.address), unquote(path))
        return Resolution("page", target) if is_proper else Resolution("alias", target, target.address + kept)
    moved, retired, wildcard = await asyncio.gather(
        _moved(site, bare),
        site.reader.read(str(bare.retirement_path)),
        _redirect(site, locale, [(form, each) for form in forms for each in form.wildcards()], kept),
    )
    if moved and not retired:
        return Resolution("moved", moved, moved.address + kept)
    return wildcard or Resolution("none", target)


async def served_at(site: Site, url: str) -> Resolution:
    """As `answer_at`, with what the site serves by itself where the store has nothing."""
    answer = await answer_at(site, url)
    path, _, query = url.partition("#")[0].partition("?")
    if answer.kind != "none" or (target := await built_in_at(site, path)) is None:
        return answer
    if same_text(unquote(target.address), unquote(path)):
        return Resolution("page", target)
    return Resolution("alias", target, target.address + encoded_query(query))


async def follow(site: Site, url: str) -> list[Resolution] | None:
    """Each answer up to the first that stays put or leaves the site; None if there is no end."""
    answers: list[Resolution] = []
    while len(answers) <= MAX_HOPS:
        answers.append(await served_at(site, url))
        url = answers[-1].location or ""
        if not url.startswith("/") or url.startswith(SERVICES_PREFIX) or await _is_file(site, url):
            return answers
    return None


async def _is_file(site: Site, url: str) -> bool:
    return url.startswith("/files/") and bool(await site.reader.read(unquote(Address.parse(url).path)))


async def _redirect(
    site: Site, locale: str, sources: Iterable[tuple[Address, Address]], query: str
) -> Resolution | None:
    """The first stored rule among `sources`, each given with the address that it would match."""
    pairs = list(sources)
    rules = await site.reader.read_all(str(source.rule_path) for _, source in pairs)
    for (address, source), stored in zip(pairs, rules, strict=True):
        rule = cast("RedirectRule | None", stored)
        if not rule or not (location := rule.get("redirect") or (rule.get("redirects") or {}).get(locale)):
            continue
        if location.endswith(f"/{WILDCARD}"):
            location = location[:-2] + Address(address.segments[len(source.segments) - 1 :]).path
        is_shared = rule.get("redirect") and source.segments[:1] != (locale,)
        if is_shared and site.routing.prefix(locale) and site.routing.split(location)[0] != locale:
            location = await localized_href(site, locale, location)
        before, mark, fragment = location.partition("#")
        if "?" not in before:
            location = before + query + mark + fragment
        return Resolution("redirect", Target(locale), location, rule)
    return None


async def _moved(site: Site, address: Address) -> Target | None:
    locale, rest = site.routing.split(unquote(address.path))
    segments = rest.split("/")
    routes = ["/".join(segments[:depth]) for depth in range(min(len(segments), _MAX_ROUTE_DEPTH), 0, -1)]
    collections = await asyncio.gather(*map(site.reader.former_collection, routes))
    former = [(name, rest[len(route) + 1 :]) for route, name in zip(routes, collections, strict=True) if name]
    for collection, slug in (*site.routing.candidates(rest), *former):
        if (target := await _holder(site, locale, collection, slug)) and target.address:
            return target
    return None


async def _holder(site: Site, locale: str, collection: str, slug: str) -> Target | None:
    """What has this slug now or, if nothing does, what had it last."""
    if not slug:
        entry = await site.index_page(locale, collection) if collection != PAGES else None
        return Target(locale, entry, site.address_of(entry, locale) or "") if entry else None
    entry_id = await site.locate(locale, collection, slug)
    category = None if entry_id else site.routing.category_at(locale, collection, slug)
    if not entry_id and not category:
        sources = site.with_fallback(locale)
        notes = await asyncio.gather(*(site.reader.former_holder(each, collection, slug) for each in sources))
        if note := cast("FormerHolder | None", next(filter(None, notes), None)):
            entry_id = note.get("entry")
            category = site.routing.category(collection, note.get("category"))
    if category:
        return await site.category_target(locale, collection, category)
    entry = await site.entry(locale, collection, entry_id or "")
    address = site.address_of(entry, locale) if entry else None
    return await site.resolve(address) if address else None
