"""The blocks that change the context. Each answers with its passes; none means its `{{else}}`."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, NamedTuple

from storewright.content.documents.spelling import same_text
from storewright.content.fields.questions import SelectionDoubts
from storewright.content.fields.selection import Condition, Selection
from storewright.content.templates.handlebars.nodes import BlockTag, TemplateError
from storewright.core.render.engine.invocation import Invocation
from storewright.core.render.engine.paging import MAX_PAGED_ENTRIES, PastTheEndError
from storewright.core.render.engine.state import PageState
from storewright.core.render.reader import Entry
from storewright.core.render.values import is_true, member, text_of
from storewright.errors import ApiError
from storewright.jsontext import Json, is_number

DEFAULT_LIMIT = 100
MAX_LIMIT = 500
# An empty listing looks among this many entries for one that has the undeclared key it filters by.
_CONSIDERED = 500


class Pass(NamedTuple):
    """One run of a block's body: its context, new `@` variables, and the values for `as |…|`."""

    context: Any
    variables: Json | None
    parameters: tuple[Any, ...]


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


def _selection(call: Invocation, collection: str) -> Selection:
    conditions = call.arguments[1:]
    if not all(isinstance(condition, Condition) for condition in conditions):
        raise TemplateError(
            'A filter of {{#list}} is written (where "key" value) or (where "key" "<" value).'
        )
    if category := call.options.get("category"):
        conditions.append(Condition("seo.category", "==", member(category, "key") or category))
    row = call.page.site.collection(collection)
    by_hand = "order" if row and row.get("reorder") else None
    try:
        order = Selection.parse(None, text_of(call.options.get("order")) or by_hand)
        return Selection(tuple(conditions), order.order, order.descending)
    except ApiError as error:
        raise TemplateError(error.message) from None


def _skipped(page: PageState, size: int) -> int:
    """How many entries the earlier pages show."""
    if page.paging.links:
        raise TemplateError("A page can have only one {{#list}} with paged=true.")
    if page.paging.wanted * size > MAX_PAGED_ENTRIES:
        raise PastTheEndError
    return (page.paging.wanted - 1) * size


async def _unanswerable(page: PageState, name: str, selection: Selection, shown: list[Entry]) -> str | None:
    """What is wrong with a filter or an order that no entry could answer, such as a misspelt key."""
    if not selection.conditions and not selection.order:
        return None
    schema = await page.site.reader.read(f"schemas/{name}")
    question = SelectionDoubts(selection, schema["fields"] if schema else None)
    considered = shown
    if question.doubts and not shown:
        considered = await page.site.reader.select(page.locale, name, Selection(), _CONSIDERED)
    for entry in considered:
        if question.doubts:
            question.consider(entry.values)
    return question.problem() if schema or considered else None


async def _list(call: Invocation) -> Iterable[Pass]:
    page = call.page
    name = call.arguments[0]
    if not isinstance(name, str) or not name or "/" in name:
        raise TemplateError('{{#list}} takes a collection\'s key in quotes, as in {{#list "articles"}}.')
    selection = _selection(call, name)
    limit = call.options.get("limit")
    limit = DEFAULT_LIMIT if limit is None else limit
    if not is_number(limit) or not 1 <= limit <= MAX_LIMIT:
        raise TemplateError(f"The limit of {{{{#list}}}} is a number from 1 to {MAX_LIMIT}, without quotes.")
    limit = int(limit)
    left_out = call.options.get("except")
    is_paged = is_true(call.options.get("paged"))
    start = _skipped(page, limit) if is_paged else 0
    wanted = start + limit
    if left_out is not None:
        wanted += 1
    if is_paged or "limit" not in call.options:
        # One more tells whether the list goes on.
        wanted += 1
    page.count_listing(repr((name, selection, wanted)))
    try:
        found = await page.site.reader.select(page.locale, name, selection, wanted)
    except ApiError as error:
        if error.code not in ("invalid", "forbidden"):
            raise
        raise TemplateError(f"{{{{#list}}}} cannot list that: {error.message}") from None
    found = [entry for entry in found if not same_text(entry.id, left_out)][start:]
    entries = found[:limit]
    if start and not entries:
        raise PastTheEndError
    if is_paged:
        page.paging.settle(has_more=len(found) > limit and start + 2 * limit <= MAX_PAGED_ENTRIES)
    if len(found) > limit and "limit" not in call.options and not is_paged:
        call.report("listing_cut", f"shows only its first {limit} entries. Set a limit, up to {MAX_LIMIT}")
    elif not entries and not page.site.has_collection(name):
        call.report("empty_binding", "names no registered collection. Check its key with listCollections")
    elif page.explains and (problem := await _unanswerable(page, name, selection, entries)):
        call.report("empty_binding", f"cannot work: {problem.removesuffix('.')}")
    elif not entries:
        _report_unless_handled(call, "found no published entries. Write some, check the filter")
    return (
        Pass(
            entry.values,
            _position(index, index, entries) | entry_variables(page, entry),
            (entry.values, index),
        )
        for index, entry in enumerate(entries)
    )


CONTEXT_BLOCKS: dict[str, Callable[[Invocation], Awaitable[Iterable[Pass]]]] = {
    "each": _each,
    "with": _with,
    "entry": _entry,
    "list": _list,
}
