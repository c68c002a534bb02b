"""What the site answers at an address, in each of its locales."""

import asyncio
from dataclasses import replace

from pydantic import Field

from storewright.api.contracts.route import StoreBody
from storewright.content.routing.redirects import MAX_ADDRESS, Address, parse_source
from storewright.core.calls import Call, Route, Routes
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.resolving import Answer, answer_at
from storewright.core.render.site import Site, path_of
from storewright.jsontext import Json

# What stands in for a wildcard when it is followed.
_ANYTHING = "any-page"


class SlugBody(StoreBody):
    address: str = Field(max_length=MAX_ADDRESS)


def unprefixed(site: Site, address: Address) -> Address:
    has_prefix = address.segments and address.segments[0] in site.routing.locales[1:]
    return replace(address, segments=address.segments[1:]) if has_prefix else address


def in_each_locale(site: Site, address: Address) -> dict[str, str]:
    """The URL in every locale or, if the address names one, in that alone."""
    segments = (*address.segments[:-1], _ANYTHING) if address.is_wildcard else address.segments
    if unprefixed(site, address) != address:
        return {segments[0]: str(Address(segments, address.query))}
    default, *others = site.routing.locales
    prefixes = {default: (), **{locale: (locale,) for locale in others}}
    return {locale: str(Address((*prefix, *segments), address.query)) for locale, prefix in prefixes.items()}


def _described(url: str, answer: Answer) -> Json:
    target = answer.target
    described = {
        "address": url,
        "kind": answer.kind,
        "status": answer.status,
        "location": answer.location,
        "path": path_of(target.entry) if target.entry else None,
        "category": target.category and target.category["key"],
        "from": answer.rule and answer.rule["from"],
        "reason": target.reason,
    }
    return {key: value for key, value in described.items() if value}


async def answers_at(site: Site, address: Address) -> Json:
    urls = in_each_locale(site, address)
    answers = await asyncio.gather(*(answer_at(site, url) for url in urls.values()))
    return {code: _described(url, answer) for (code, url), answer in zip(urls.items(), answers, strict=True)}


async def resolve(call: Call, body: SlugBody) -> Json:
    site = await Site.load(StoreReader(call.view(body)))
    return {"locales": await answers_at(site, unprefixed(site, parse_source(body.address)))}


ROUTES: Routes = {"/public/slug": Route(SlugBody, "store.read", resolve)}
