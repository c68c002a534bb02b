"""Tools that teach a model this product and this store."""

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import Field

from storewright.ai.prompts.guide import agent_guide
from storewright.ai.prompts.rules import compose_rule, rule_names
from storewright.ai.tools.brief import read_notes
from storewright.ai.tools.documents.collections import list_collections
from storewright.ai.tools.kit.tool import Result, Surface, ToolContext, tool
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.content.settings.brief import told
from storewright.jsontext import size_of

if TYPE_CHECKING:
    from storewright.api.contracts.previews import PageLink

# The built-in agent has its own instructions and context, and its person has the console.
_OUTSIDE: tuple[Surface, ...] = ("mcp", "stdio", "api")
_LISTED = 100
_LIST_BYTES = 15_000


class ReadRule(Shape):
    name: str = Field(description=f"One of: {', '.join(rule_names())}.")


class PreviewLink(Shape):
    address: str = Field(default="/", description='The page to open, such as "/" or "/fr/team/ada".')


@tool("getStoreOverview", "read", only_on=_OUTSIDE)
async def store_overview(ctx: ToolContext, args: Shape) -> Result:
    """Call this first. Gives the guide to working here, your rights, and the store's locales, collections,
    schemas, pages, templates and elements."""
    store = ctx.store
    root, outline = await asyncio.gather(store.root(), list_collections.run(ctx, args))
    folders = {
        "schemas": ("schemas", ["fields", "locked"]),
        "pages": (f"{root['locales'][0]}/pages", ["title", "slug", "status"]),
        "templates": ("templates/web", ["name"]),
        "elements": ("elements", ["name", "label"]),
    }
    pages = await asyncio.gather(
        *(
            store.list_page(path, fields=keys, limit=_LISTED, max_bytes=_LIST_BYTES)
            for path, keys in folders.values()
        )
    )
    overview: Result = {
        "guide": agent_guide(),
        "storeId": store.store_id,
        "name": root["name"],
        "env": store.env,
        "role": ctx.caller.role,
        "rights": sorted(ctx.caller.capabilities),
        **outline,
    }
    if notes := await read_notes(store):
        overview["brief"] = told(notes)
    incomplete = []
    for (name, (path, _)), page in zip(folders.items(), pages, strict=True):
        room = min(_LIST_BYTES, MAX_READ_BYTES - size_of(overview))
        entries = []
        for document in page["documents"]:
            entry = {"path": document["path"], **document["values"]}
            room -= size_of(entry) + 1
            if room >= 0:
                entries.append(entry)
        overview[name] = entries
        if room < 0 or page.get("cursor"):
            incomplete.append(path)
    if incomplete:
        overview["note"] = f"There is more in {', '.join(incomplete)}: use listStoreCollection."
    return overview


@tool("readRule", "read", subject=("name",))
async def read_rule(ctx: ToolContext, args: ReadRule) -> Result:
    """Read one of the rules that say exactly how this product works. Read a rule before the first
    write in its area."""
    return {"name": args.name, "text": compose_rule(args.name)}


@tool("getPreviewLink", "read", only_on=_OUTSIDE, subject=("address",))
async def preview_link(ctx: ToolContext, args: PreviewLink) -> "PageLink":
    """A signed link that shows the working copy in a browser. Give it to the person, so that they can look
    before anything is published. To check a page yourself, use lookAtPage."""
    from storewright.api.contracts import previews

    return await replace(ctx.store, env="demo").call(previews.MAKE_PAGE_LINK, address=args.address)
