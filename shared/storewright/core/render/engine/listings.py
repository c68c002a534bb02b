"""What a template asks about a collection: its entries, how many there are, and how many have each value."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from storewright.content.fields.listing import FacetCount, Question
from storewright.content.fields.public import TAGS
from storewright.content.fields.questions import CONSIDERED, SelectionDoubts, having_keys
from storewright.content.fields.search import MAX_QUERY_CHARACTERS
from storewright.content.fields.selection import Condition, Selection
from storewright.content.templates.handlebars.nodes import TemplateError
from storewright.core.render.engine.invocation import Invocation
from storewright.core.render.engine.logic import filters_in
from storewright.core.render.engine.state import PageState
from storewright.core.render.reader import Entry, Listing
from storewright.core.render.values import member, text_of
from storewright.errors import ApiError

UNREGISTERED = "names no registered collection. Check its key with listCollections"


def collection_in(call: Invocation, usage: str) -> str:
    name = call.arguments[0]
    if not isinstance(name, str) or not name or "/" in name:
        raise TemplateError(f"Give a collection's key in quotes, as in {usage}.")
    return name


def question_in(call: Invocation, filters: Sequence[Any], order: str | None = None) -> Question:
    """Asks for the entries that the filters, and the options `category` and `search`, leave."""
    conditions = filters_in(filters)
    category = call.options.get("category")
    if not category and call.options.get("browse") and call.arguments[0] == call.page.listed:
        category = call.page.variables["category"]
    if tag := member(category, "tag"):
        call.page.has_listed_tag = True
        conditions += (Condition(TAGS, "in", [tag]),)
    elif category:
        conditions += (Condition("seo.category", "==", member(category, "key") or category),)
    try:
        selection = replace(Selection.parse(None, order), conditions=conditions)
    except ApiError as error:
        raise TemplateError(error.message) from None
    search = text_of(call.options.get("search"))[:MAX_QUERY_CHARACTERS].strip()
    return Question(
        selection, search or None, is_public=True, is_passing=bool(search and call.page.choices.pairs)
    )


async def listing_of(page: PageState, collection: str, question: Question) -> Listing:
    page.count_listing(repr((collection, question)))
    try:
        return await page.site.reader.select(page.locale, collection, question)
    except ApiError as error:
        if error.code not in ("invalid", "forbidden"):
            raise
        raise TemplateError(f"{{{{#list}}}} cannot list that: {error.message}") from None


async def unanswerable(page: PageState, name: str, selection: Selection, shown: list[Entry]) -> str | None:
    """What is wrong with a filter or an order that no entry could answer, such as a misspelt key."""
    if not selection.conditions and not selection.order:
        return None
    reader = page.site.reader
    schema = await reader.read(f"schemas/{name}")
    question = SelectionDoubts(selection, schema["fields"] if schema else None)
    has_entries = bool(shown)
    for entry in shown:
        if question.doubts:
            question.consider(entry.values)
    for telling in question.worth_considering():
        for entry in (await reader.select(page.locale, name, Question(telling, limit=CONSIDERED))).entries:
            has_entries = True
            if question.doubts:
                question.consider(entry.values)
    return question.problem() if schema or has_entries else None


async def count(call: Invocation) -> int:
    name = collection_in(call, '{{count "articles"}}')
    question = question_in(call, call.arguments[1:])
    total = (await listing_of(call.page, name, question)).total
    if not total:
        await _explain_none(call, name, question.selection)
    return total


async def facets(call: Invocation) -> list[FacetCount]:
    name = collection_in(call, '(facets "products" "vendor")')
    key = text_of(call.arguments[1])
    question = replace(question_in(call, call.arguments[2:]), facets=[key])
    counts = (await listing_of(call.page, name, question)).facets[key]
    if not counts:
        conditions = (*question.selection.conditions, *having_keys([key]).conditions)
        await _explain_none(call, name, Selection(conditions))
    return counts


async def _explain_none(call: Invocation, name: str, selection: Selection) -> None:
    if not call.page.site.has_collection(name):
        call.report("empty_binding", UNREGISTERED)
    elif call.page.explains and (problem := await unanswerable(call.page, name, selection, [])):
        call.report("empty_binding", f"cannot work: {problem.removesuffix('.')}")
