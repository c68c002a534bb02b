"""Advice that comes back with a write that was saved."""

import asyncio
import re
from contextlib import suppress

from storewright.ai.tools.kit.tool import ToolContext
from storewright.api.contracts.route import Written
from storewright.content.documents.keys import overlap
from storewright.content.fields.bindings import binding_warnings, listed_collections
from storewright.content.fields.records import FieldDeclaration
from storewright.content.fields.values import walk
from storewright.content.templates.handlebars.compiler import compile_template
from storewright.errors import ApiError
from storewright.jsontext import Json

_MAX_SCHEMAS = 20
_STORE_SCRIPT = re.compile(r"/files/[^\s\"'<>]{1,400}\.m?js\b", re.IGNORECASE)


def add_advice(written: Written, advice: list[str]) -> None:
    """Appends the advice to the write's warning."""
    warning = " ".join(filter(None, [written.get("warning"), *advice]))
    if warning:
        written["warning"] = warning


def head_tag_advice(values: Json) -> list[str]:
    """The advice for a write of these values to `setup/web`."""
    for text in walk([value for key, value in values.items() if overlap(key, "headTags")]):
        if isinstance(text, str) and (script := _STORE_SCRIPT.search(text)):
            return [
                f"headTags loads {script[0]} on every page. Put a block's behaviour in its element's js "
                "(writeStoreElement), and code that elements share in the js of setup/elements: "
                "those are sent only where they are used. Keep headTags for other sites' tags."
            ]
    return []


async def binding_advice(ctx: ToolContext, html: str, fields: list[FieldDeclaration]) -> list[str]:
    """Says where the braces of a template that shows `fields` disagree with the kinds that are declared."""
    nodes = (await asyncio.to_thread(compile_template, html)).nodes
    schemas: dict[str, list[FieldDeclaration]] = {}

    async def read_schema(key: str) -> None:
        with suppress(ApiError):
            schemas[key] = (await ctx.store.read(f"schemas/{key}"))["values"]["fields"]

    await asyncio.gather(*map(read_schema, sorted(listed_collections(nodes))[:_MAX_SCHEMAS]))
    return binding_warnings(nodes, fields, schemas)
