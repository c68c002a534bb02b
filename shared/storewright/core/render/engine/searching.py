"""The helpers for finding things: the site's search, and links to tags."""

from typing import TypedDict

from storewright.content.commerce.products import PRICE, PRODUCTS
from storewright.content.fields.listing import Question
from storewright.content.fields.public import TAGS
from storewright.content.fields.selection import Condition, Selection
from storewright.content.routing.addresses import NOT_FOUND, PAGES, tag_category
from storewright.content.templates.handlebars.nodes import TemplateError
from storewright.core.render.engine.invocation import Invocation
from storewright.core.render.engine.listings import collection_in, listing_of
from storewright.core.render.engine.partials import Partial
from storewright.core.render.engine.state import PageState
from storewright.core.render.finding.addresses import SEARCH
from storewright.core.render.finding.collections import Collection, is_unlisted, name_of
from storewright.core.render.finding.retired import retired_entries
from storewright.core.render.items import CategoryItem
from storewright.core.render.navigation import localized_href

_MAX_SECTIONS = 20
_PER_SECTION = 8
_INDEXED = Selection((Condition("seo.noindex", "!=", True),))


class _Section(TypedDict):
    """The results in one collection, and which of its fields a card may show."""

    key: str
    label: str
    total: int
    url: str
    current: bool
    rank: str
    leftOut: str | None
    picture: str | None
    dated: str | None
    priced: bool
    summarised: bool


async def search(call: Invocation) -> Partial:
    page = call.page
    if call.arguments[0] == "results":
        return await _results(page)
    if call.arguments[0] != "box":
        raise TemplateError('Write {{search "box"}} or {{search "results"}}.')
    address = await localized_href(page.site, page.locale, f"/{SEARCH}")
    # Only the search page repeats the query: any other may be cached, and indexed.
    query = page.choices.one("q") if address == page.paging.address else ""
    return Partial("search-box", {"address": address, "query": query})


async def _results(page: PageState) -> Partial:
    site = page.site
    query = page.choices.one("q")
    asked = page.choices.only(["q"])
    page.paging.choices = asked.query
    keys = [
        key
        for key in site.routing.routes
        if (site.collection(key) or {"key": key}).get("search") is not False
        and not await is_unlisted(site, page.locale, key)
    ]
    found = [await _section(page, key, query) for key in dict.fromkeys((*keys, PAGES))] if query else []
    # The collection with the best match comes first.
    sections = sorted(filter(None, found), key=lambda each: each["rank"])[:_MAX_SECTIONS]
    only = next((each for each in sections if each["current"] or len(sections) == 1), None)
    context = {
        "query": query,
        "sections": sections,
        "only": only,
        "shown": [only] if only else sections,
        "limit": None if only else _PER_SECTION,
        "all": asked.at(page.paging.address),
        "total": sum(each["total"] for each in sections),
    }
    return Partial("search-results", context)


async def _section(page: PageState, key: str, query: str) -> _Section | None:
    site = page.site
    left_out = NOT_FOUND if key == PAGES else None
    retired = await retired_entries(site, page.locale, key)
    question = Question(
        _INDEXED, query, limit=1, without=left_out, excluded=retired, is_public=True, is_passing=True
    )
    listing = await site.reader.select(page.locale, key, question)
    if not listing.total:
        return None
    collection = await Collection.load(site, key)
    return {
        "key": key,
        "label": await name_of(site, page.locale, key),
        "total": listing.total,
        "url": page.choices.only(["q"]).replacing("in", key).at(page.paging.address),
        "current": page.choices.one("in") == key,
        "rank": listing.first_place,
        "leftOut": left_out,
        "picture": collection.picture_key if key != PAGES else None,
        "dated": collection.date_key if collection.offers(collection.date_key or "") else None,
        "priced": key == PRODUCTS and collection.public.shows(PRICE),
        "summarised": key != PRODUCTS and collection.public.shows("summary"),
    }


async def tag_links(call: Invocation) -> list[CategoryItem]:
    """Links to the pages of the given tags or, with none given, of the collection's commonest."""
    page = call.page
    name = collection_in(call, '(tagLinks "articles" tags)')
    public = await page.site.public_fields(name)
    if not public.shows(TAGS):
        if not public.is_private(TAGS):
            call.report(
                "empty_binding", "has no tag pages to link to. Print the tags in the entries' template"
            )
        return []
    if len(call.arguments) > 1:
        tags = call.arguments[1] if isinstance(call.arguments[1], list) else []
    else:
        counts = (await listing_of(page, name, Question(facets=[TAGS]))).facets[TAGS]
        tags = [each["value"] for each in counts]
    texts = (tag for tag in tags if isinstance(tag, str) and tag.strip())
    return [page.site.category_item(page.locale, name, tag_category(tag)) for tag in texts]
