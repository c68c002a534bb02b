"""`env.content`: the entries that a visitor to the same site could be shown."""

import asyncio

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.content.fields.listing import Question
from storewright.content.fields.search import MAX_QUERY_CHARACTERS
from storewright.content.fields.selection import Selection
from storewright.core.documents.questions import check_collection, check_selection
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.reader import Listing
from storewright.core.services.operations import Operations, operation
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, size_of

_MAX_LIST_BYTES = 2**20


class ContentPath(Shape):
    path: str


class ContentListOptions(Shape):
    where: Json | None = None
    order_by: str | None = None
    search: str | None = Field(default=None, max_length=MAX_QUERY_CHARACTERS)
    offset: int = Field(default=0, ge=0)
    limit: int = Field(default=25, ge=1, le=100)


class ContentListing(ContentPath):
    options: ContentListOptions = ContentListOptions()


class ContentCountOptions(Shape):
    where: Json | None = None
    search: str | None = Field(default=None, max_length=MAX_QUERY_CHARACTERS)
    facets: list[str] = Field(default_factory=list)


class ContentCounting(ContentPath):
    options: ContentCountOptions = ContentCountOptions()


def content(site: View) -> Operations:
    # One at a time, each through a view of its own, so that what a request has read does not pile up.
    in_turn = asyncio.Lock()

    async def read(args: ContentPath) -> Json | None:
        async with in_turn:
            path = await site.path(args.path)
            if not path.is_content:
                raise _not_content(args.path)
            reader = StoreReader(View(site.documents, site.space))
            entry = await reader.entry(path.locale, path.collection, path.id, await site.now())
            return entry.values if entry else None

    async def listing_of(path: str, question: Question) -> Listing:
        async with in_turn:
            folder = await site.folder(path)
            locale, _, collection = folder.partition("/")
            if locale not in await site.locales():
                raise _not_content(path)
            await check_selection(site, folder, question.selection)
            listing = await StoreReader(View(site.documents, site.space)).select(locale, collection, question)
            if not listing.total:
                await check_collection(site, folder)
            return listing

    async def select(args: ContentListing) -> list[Json]:
        options = args.options
        selection = Selection.parse(options.where, options.order_by)
        question = Question(selection, options.search or None, options.limit, offset=options.offset)
        listing = await listing_of(args.path, question)
        listed = [{"id": entry.id, "values": entry.values} for entry in listing.entries]
        if size_of(listed) > _MAX_LIST_BYTES:
            raise ApiError("too_large", "This listing is over 1 MiB. Lower its limit.")
        return listed

    async def count(args: ContentCounting) -> Json:
        options = args.options
        question = Question(
            Selection.parse(options.where, None), options.search or None, facets=options.facets
        )
        listing = await listing_of(args.path, question)
        return {"total": listing.total, "facets": listing.facets}

    return {
        "content.get": operation(ContentPath, read),
        "content.list": operation(ContentListing, select),
        "content.count": operation(ContentCounting, count),
    }


def _not_content(path: str) -> ApiError:
    return ApiError("forbidden", f'"{path}" is not content. A service reads {{locale}}/{{collection}} only.')
