"""What the site answers at an address, in each of its locales."""

import asyncio
from dataclasses import replace

from storewright.api.contracts import routing
from storewright.api.contracts.routing import AddressAnswer, ResolveAddressBody, ResolvedAddress
from storewright.content.routing.redirects import Address, parse_source
from storewright.core.calls import Call, implements
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.resolving import served_at
from storewright.core.render.site import Site, path_of

# What stands in for a wildcard when it is followed.
_ANYTHING = "any-page"


def unprefixed(site: Site, address: Address) -> Address:
    """Gives the address without its language's prefix."""
    if address.segments and address.segments[0] in site.routing.locales[1:]:
        return replace(address, segments=address.segments[1:])
    return address


def in_each_locale(site: Site, address: Address) -> dict[str, str]:
    """Gives the URL in every locale or, if the address names one, in that alone."""
    segments = (*address.segments[:-1], _ANYTHING) if address.is_wildcard else address.segments
    url = str(Address(segments, address.query))
    if unprefixed(site, address) != address:
        return {segments[0]: url}
    default, *others = site.routing.locales
    urls = {default: url}
    for locale in others:
        urls[locale] = str(Address((locale, *segments), address.query))
    return urls


async def _described(site: Site, url: str) -> AddressAnswer:
    answer = await served_at(site, url)
    target = answer.target
    described: AddressAnswer = {"address": url, "kind": answer.kind, "status": answer.status}
    if answer.location:
        described["location"] = answer.location
    if target.entry and not target.built_in:
        described["path"] = path_of(target.entry)
    if target.category:
        described["category"] = target.category["key"]
    if answer.rule:
        described["from"] = answer.rule["from"]
    if target.reason:
        described["reason"] = target.reason
    return described


async def answers_at(site: Site, address: Address) -> dict[str, AddressAnswer]:
    """Tells what the site answers at the address, by locale."""
    urls = in_each_locale(site, address)
    answers = await asyncio.gather(*(_described(site, url) for url in urls.values()))
    return dict(zip(urls, answers, strict=True))


@implements(routing.RESOLVE_ADDRESS)
async def resolve(call: Call, body: ResolveAddressBody) -> ResolvedAddress:
    site = await Site.load(StoreReader(await call.edition(body)))
    return {"locales": await answers_at(site, unprefixed(site, parse_source(body.address)))}
