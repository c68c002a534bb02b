"""Tools for elements."""

from pydantic import Field

from storewright.ai.tools.kit.advice import add_advice, binding_advice
from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.ai.tools.templates.source_changes import SavedVersion, SourceChange, save_version
from storewright.jsontext import Json

_TEXTS = ("html", "css", "js")


class ElementChange(SourceChange):
    fields: list[Json] | None = Field(default=None, description="Every field, as in writeSchema.")
    html: str | None = Field(default=None, description="A Handlebars fragment of those fields.")
    css: str | None = Field(default=None, description="Scoped to the element.")
    js: str | None = Field(default=None, description="Runs once per placement; root is the node around it.")
    section: bool | None = Field(default=None, description="Offer it to editors for their pages.")


class WriteStoreElement(ElementChange):
    element_id: str


async def save_element(
    ctx: ToolContext, element_id: str, change: ElementChange, reader: str = "readStoreDocument"
) -> SavedVersion:
    path = f"elements/{element_id}"
    values = await change.values(ctx, path, _TEXTS, "fields", "section")
    written = await save_version(ctx, path, values, change.base_version, reader)
    if not values.keys() & {"html", "fields"}:
        return written
    saved = (await ctx.store.read(path, rev=written["version"], fields=["html", "fields"]))["values"]
    add_advice(written, await binding_advice(ctx, saved.get("html", ""), saved.get("fields", [])))
    return written


@tool("writeStoreElement", "write", "templates.write", rehearsable=True, subject=("name",))
async def write_store_element(ctx: ToolContext, args: WriteStoreElement) -> SavedVersion:
    """Create or change a reusable block, elements/{elementId}. What is left out stays as it is.
    Read the element-kits rule first."""
    return await save_element(ctx, args.element_id, args)
