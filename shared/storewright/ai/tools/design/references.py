"""The tool that takes a look from a website, a picture or a theme."""

import asyncio
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from html import unescape
from urllib.parse import urljoin

from pydantic import Field

from storewright.ai.tools.files.web_pages import MAX_PAGE_BYTES
from storewright.ai.tools.kit.slow_work import stoppable
from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.shapes import Shape
from storewright.content.files.names import THEMES
from storewright.errors import ApiError
from storewright.media.budgets import fetched_bytes
from storewright.media.sniffing import image_kind
from storewright.media.texts import text_of

_MAX_SHEETS = 5
_LINK = re.compile(r"<link\b[^<>]{0,2000}>", re.IGNORECASE)
_HREF = re.compile(r"""\bhref\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
# Their palettes are not the theme's own.
_LIBRARY = re.compile(r"bootstrap|awesome|normalize|animate|vendor", re.IGNORECASE)


class Reference(Shape):
    url: str | None = Field(default=None, max_length=8000, description="A public page or picture.")
    image: str | None = Field(
        default=None, description="A picture's path in the store, or its attachment: address."
    )
    bundle: str | None = Field(default=None, pattern=r"^[^/]+$", description="A template bundle's name.")


@tool("parseReference", "read", "ai.chat", reads_outside=True, toolset="design")
async def parse_reference(ctx: ToolContext, args: Reference) -> Mapping[str, object]:
    """The colours, fonts and radii that a website, a picture or a theme uses most, to take seeds from."""
    from storewright.api.contracts import previews
    from storewright.content.design.references import by_use, styles_in

    if len(args.model_dump(exclude_none=True)) != 1:
        raise ApiError("invalid", 'Give exactly one of "url", "image" and "bundle".')
    if args.image:
        found = await ctx.store.call(previews.READ_COLOURS, path=args.image)
        return by_use(Counter(found["colours"]))
    if args.url is None:
        return await asyncio.to_thread(styles_in, await _sheets_of_bundle(ctx, args.bundle or ""))
    async with fetched_bytes.reserve(MAX_PAGE_BYTES):
        fetched = await stoppable(ctx, ctx.facilities.fetcher.get(args.url, "text/html,*/*", MAX_PAGE_BYTES))
        if image_kind(fetched.content):
            from storewright.media.images import main_colours

            return by_use(Counter(await main_colours(fetched.content)))
    page = text_of(fetched.content, fetched.content_type)
    sources = [page]
    links = (_HREF.search(link) for link in _LINK.findall(page) if "stylesheet" in link.lower())
    for address in _own([unescape(link[1]) for link in links if link]):
        # One sheet that cannot be had does not spoil the rest.
        with suppress(ApiError, ValueError):
            wanted = ctx.facilities.fetcher.get(urljoin(fetched.url, address), "text/css", MAX_PAGE_BYTES)
            sources.append(text_of((await stoppable(ctx, wanted)).content))
    return await asyncio.to_thread(styles_in, sources)


async def _sheets_of_bundle(ctx: ToolContext, bundle: str) -> list[str]:
    from storewright.api.contracts import files

    listed = ctx.store.rows(
        files.LIST_FILES, lambda page: page["files"], prefix=f"{THEMES}/{bundle}/", limit=500
    )
    paths = [file["path"] async for file in listed]
    if not paths:
        raise ApiError("not_found", f'There is no bundle "{bundle[:100]}". listTemplateAssets names them.')
    sheets = []
    for path in _own([path for path in paths if path.endswith((".css", f"{bundle}/index.html"))]):
        file = await ctx.store.call(files.READ_FILE, path=path)
        sheets.append(file.get("content", ""))
    return sheets


def _own(sheets: list[str]) -> list[str]:
    """Picks the first few sheets, leaving out libraries unless there is nothing else."""
    own = [sheet for sheet in sheets if not _LIBRARY.search(sheet)]
    return (own or sheets)[:_MAX_SHEETS]
