"""The blocks that change the context. Each answers with its passes; none means its `{{else}}`."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from storewright.content.templates.handlebars.nodes import BlockTag, TemplateError
from storewright.core.render.engine.browsing import PAGE_SIZE, Browsing
from storewright.core.render.engine.invocation import Invocation
from storewright.core.render.engine.listings import (
    UNREGISTERED,
    collection_in,
    listing_of,
    question_in,
    unanswerable,
)
from storewright.core.render.engine.paging import PastTheEndError
from storewright.core.render.engine.partials import Partial
from storewright.core.render.engine.state import PageState
from storewright.core.render.finding.related import likenesses
from storewright.core.render.finding.retired import retired_entries
from storewright.core.render.reader import Entry
from storewright.core.render.values import is_true, member, text_of
from storewright.frozen import frozen
from storewright.jsontext import Json, is_number

DEFAULT_LIMIT = 100
MAX_LIMIT = 500


class Pass(NamedTuple):
    """One run of a block's body: its context, new `@` variables, and the values for `as |…|`."""

    context: Any
    variables: Json | None
    parameters: tuple[Any, ...]


@frozen
class Framed:
    """Passes whose output a built-in template places, as its `items`."""

    passes: Iterable[Pass]
    frame: Partial

    def __iter__(self) -> Iterator[Pass]:
        return iter(self.passes)


def entry_variables(page: PageState, entry: Entry) -> Json:
    site = page.site
    category = site.routing.category(entry.collection, member(entry.values.get("seo"), "category"))
    return {
        "id": entry.id,
        "url": site.address_of(entry, page.locale),
        "category": site.category_item(page.locale, entry.collection, category) if category else None,
    }


def _position(index: int, key: int | str, items: Sequence[Any] | Json) -> Json:
    return {"index": index, "key": key, "first": index == 0, "last": index == len(items) - 1}


def _report_unless_handled(call: Invocation, problem: str) -> None:
    if isinstance(call.tag, BlockTag) and call.tag.otherwise is None:
        call.report("empty_binding", f"{problem}, or add an {{{{else}}}}")


async def _each(call: Invocation) -> Iterable[Pass]:
    items = call.arguments[0]
    if not isinstance(items, list | dict):
        _report_unless_handled(call, "found no list. Check the name (a collection needs {{#list}})")
        return ()
    pairs: Iterable[tuple[Any, Any]] = items.items() if isinstance(items, dict) else enumerate(items)
    return (Pass(item, _position(index, key, items), (item, key)) for index, (key, item) in enumerate(pairs))


async def _with(call: Invocation) -> Iterable[Pass]:
    value = call.arguments[0]
    return [Pass(value, None, (value,))] if is_true(value) or is_number(value) else ()


async def _entry(call: Invocation) -> Iterable[Pass]:
    collection, entry_id = map(text_of, call.arguments)
    call.page.count_read(collection, entry_id)
    entry = await call.page.site.entry(call.page.locale, collection, entry_id)
    if entry is None:
        _report_unless_handled(call, f'found no published entry "{entry_id[:80]}". Give an entry\'s id')
        return ()
    return [Pass(entry.values, entry_variables(call.page, entry), (entry.values,))]


def _order(call: Invocation, collection: str) -> str | None:
    """With no order given, a search has its best matches first, and any other list the order made by hand."""
    if order := text_of(call.options.get("order")):
        return order
    row = call.page.site.collection(collection)
    is_ranked = text_of(call.options.get("search")).strip() or call.options.get("related")
    return "order" if row and row.get("reorder") and not is_ranked else None


async def _list(call: Invocation) -> Iterable[Pass]:
    page = call.page
    name = collection_in(call, '{{#list "articles"}}')
    question = question_in(call, call.arguments[1:], _order(call, name))
    limit = call.options.get("limit")
    is_browsed = is_true(call.options.get("browse"))
    if limit is None:
        limit = PAGE_SIZE if is_browsed else DEFAULT_LIMIT
    if not is_number(limit) or not 1 <= limit <= MAX_LIMIT:
        raise TemplateError(f"The limit of {{{{#list}}}} is a number from 1 to {MAX_LIMIT}, without quotes.")
    limit = int(limit)
    related = text_of(call.options.get("related"))
    left_out = call.options.get("except") or related or None
    is_paged = is_browsed or is_true(call.options.get("paged"))
    if is_paged and page.paging.links:
        raise TemplateError("A page can have only one {{#list}} with paged=true or browse=true.")
    start = (page.paging.wanted - 1) * limit if is_paged else 0
    question = replace(question, without=left_out if isinstance(left_out, str) else None)
    if question.search:
        question = replace(question, excluded=await retired_entries(page.site, page.locale, name))
    if related:
        question = replace(question, alike=await likenesses(page.site, page.locale, name, related))
    browsing = await Browsing.of(call, name, question) if is_browsed else None
    chosen = browsing.question if browsing else question
    listing = await listing_of(page, name, replace(chosen, limit=limit, offset=start))
    entries = listing.entries
    if start and not entries:
        raise PastTheEndError
    if is_paged:
        page.paging.settle(listing.total, limit)
    if listing.total > limit and "limit" not in call.options and not is_paged:
        call.report("listing_cut", f"shows only its first {limit} entries. Set a limit, up to {MAX_LIMIT}")
    elif not entries and not page.site.has_collection(name):
        call.report("empty_binding", UNREGISTERED)
    elif page.explains and (problem := await unanswerable(page, name, question.selection, entries)):
        call.report("empty_binding", f"cannot work: {problem.removesuffix('.')}")
    elif not entries and not browsing:
        _report_unless_handled(call, "found no published entries. Write some, check the filter")
    passes = (
        Pass(
            entry.values,
            {"total": listing.total} | _position(index, index, entries) | entry_variables(page, entry),
            (entry.values, index),
        )
        for index, entry in enumerate(entries)
    )
    return Framed(passes, await browsing.frame(listing.total)) if browsing else passes


CONTEXT_BLOCKS: dict[str, Callable[[Invocation], Awaitable[Iterable[Pass]]]] = {
    "each": _each,
    "with": _with,
    "entry": _entry,
    "list": _list,
}
