"""`env.content`: the entries that a visitor to the same site could be shown."""

import asyncio

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.content.fields.selection import Selection
from storewright.core.documents.questions import check_collection, check_selection
from storewright.core.documents.site_reader import StoreReader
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
    limit: int = Field(default=25, ge=1, le=100)


class ContentListing(ContentPath):
    options: ContentListOptions = ContentListOptions()


def content(site: View) -> Operations:
    # One at a time, each through a view of its own, so that what a request has scanned does not pile up.
    in_turn = asyncio.Lock()

    async def read(args: ContentPath) -> Json | None:
        async with in_turn:
            path = await site.path(args.path)
            if not path.is_content:
                raise _not_content(args.path)
            reader = StoreReader(View(site.documents, site.space))
            entry = await reader.entry(path.locale, path.collection, path.id, await site.now())
            return entry.values if entry else None

    async def select(args: ContentListing) -> list[Json]:
        async with in_turn:
            locale, _, collection = (await site.folder(args.path)).partition("/")
            if locale not in await site.locales():
                raise _not_content(args.path)
            selection = Selection.parse(args.options.where, args.options.order_by)
            await check_selection(site, f"{locale}/{collection}", selection)
            reader = StoreReader(View(site.documents, site.space))
            entries = await reader.select(locale, collection, selection, args.options.limit)
            if not entries:
                await check_collection(site, f"{locale}/{collection}")
            listed = [{"id": entry.id, "values": entry.values} for entry in entries]
            if size_of(listed) > _MAX_LIST_BYTES:
                raise ApiError("too_large", "This listing is over 1 MiB. Lower its limit.")
            return listed

    return {"content.get": operation(ContentPath, read), "content.list": operation(ContentListing, select)}


def _not_content(path: str) -> ApiError:
    return ApiError("forbidden", f'"{path}" is not content. A service reads {{locale}}/{{collection}} only.')
