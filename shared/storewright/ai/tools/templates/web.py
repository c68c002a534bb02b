"""Tools for web templates, and for seeing what they render."""

from typing import Literal

from pydantic import Field

from storewright.ai.tools.kit.advice import add_advice, binding_advice
from storewright.ai.tools.kit.parts import part_index, split_text
from storewright.ai.tools.kit.tool import Result, ToolContext, tool
from storewright.ai.tools.templates.source_changes import (
    SavedVersion,
    SourceEdit,
    base_texts,
    edited,
    save_version,
)
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.content.documents.paths import LAYOUT
from storewright.content.fields.declarations import with_built_ins
from storewright.content.fields.records import FieldDeclaration
from storewright.errors import ApiError
from storewright.jsontext import size_of

_SCHEMA_ID = "A collection's key, general/{collection}/{id} for one document's own template, or \"layout\"."
_FOLDER = "templates/web/"
_PAGE_PART_BYTES = 30_000


class ReadTemplate(Shape):
    schema_id: str = Field(description=_SCHEMA_ID)
    version: int | None = Field(default=None, ge=1, description="An earlier version.")
    part: int | None = Field(default=None, ge=1, description="For a template too large for one result.")


class WriteTemplate(Shape):
    schema_id: str = Field(description=_SCHEMA_ID)
    html: str | None = Field(default=None, description="The whole Handlebars fragment.")
    css: str | None = Field(default=None, description="The whole style sheet. Left out, it stays as it is.")
    edits: list[SourceEdit] | None = Field(
        default=None, min_length=1, description="Instead of html and css; all or nothing."
    )
    base_version: int | None = Field(
        default=None, ge=0, description="The version that you read. Required once one exists."
    )
    replace_all: bool = Field(
        default=False, description="Confirms replacing a template that is read in parts."
    )


class RenderPage(Shape):
    address: str = Field(description='Such as "/", "/fr/team/ada" or "/cart".')
    show: Literal["page", "layout", "all"] = Field(
        default="page", description='"layout" adds the head, menu and footer; "all" also the CSS.'
    )
    part: int | None = Field(default=None, ge=1, description="For a page too large for one result.")


@tool("readWebTemplate", "read", subject=("schemaId",))
async def read_template(ctx: ToolContext, args: ReadTemplate) -> Result:
    """Read a web template's source and version."""
    stored = await ctx.store.read(template_path(args.schema_id), rev=args.version)
    if args.version is None:
        ctx.store.shown.whole(stored["path"], stored["rev"])
    source = {name: stored["values"].get(name, "") for name in ("html", "css")}
    if size_of(source) <= MAX_READ_BYTES:
        part_index(args.part, 1)
        return {**source, "version": stored["rev"]}
    parts = [{name: piece} for name, text in source.items() if text for piece in split_text(text)]
    index = part_index(args.part, len(parts))
    note = "This is one part of the source. Change this template with edits."
    return {**parts[index], "version": stored["rev"], "part": index + 1, "parts": len(parts), "note": note}


@tool("writeWebTemplate", "write", "templates.write", rehearsable=True, subject=("schemaId",))
async def write_template(ctx: ToolContext, args: WriteTemplate) -> SavedVersion:
    """Write the Handlebars template that renders a collection's entries, one document, or the layout around
    them all. Read the handlebars-binding and css-scoping rules first. Prefer edits for small changes.
    Then check the result with renderPage."""
    source = _rewritten(await _base(ctx, args), args)
    written = await save_version(
        ctx, template_path(args.schema_id), source, args.base_version or 0, "readWebTemplate"
    )
    fields = await _fields_shown(ctx, written["path"].removeprefix(_FOLDER))
    add_advice(written, await binding_advice(ctx, source["html"], fields))
    return written


@tool("renderPage", "read", subject=("address",))
async def render_page(ctx: ToolContext, args: RenderPage) -> Result:
    """Render a page's own markup as a visitor would get it once published, to check your work. findings
    covers the layout too: template errors with their line, bindings that gave nothing, dead internal links,
    missing images and missing alt text. Fix them before you finish."""
    from storewright.api.contracts import previews

    page = await ctx.store.call(previews.RENDER_PAGE, address=args.address, show=args.show)
    if rev := page.pop("rev", None):
        ctx.store.shown.part(page["path"], rev)
    parts = split_text(page["html"], _PAGE_PART_BYTES)
    index = part_index(args.part, len(parts))
    result: Result = {**page, "html": parts[index]}
    if len(parts) > 1:
        result |= {"part": index + 1, "parts": len(parts)}
    return result


def template_path(schema_id: str) -> str:
    """The template's path. One that is a path already, as in a finding, stays as it is."""
    return _FOLDER + schema_id.strip("/").removeprefix(_FOLDER)


async def _base(ctx: ToolContext, args: WriteTemplate) -> dict[str, str]:
    has_edits = args.edits is not None
    has_source = args.html is not None or args.css is not None
    if has_edits == has_source:
        raise ApiError("invalid", 'Give either "html" (with "css" if it changes) or "edits".')
    return await base_texts(
        ctx, template_path(args.schema_id), ("html", "css"), args.base_version, args.edits
    )


async def _fields_shown(ctx: ToolContext, schema_id: str) -> list[FieldDeclaration]:
    """The fields that a template shows: its own schema's, or else those of the entry's collection."""
    if schema_id == LAYOUT:
        return with_built_ins([])
    for candidate in (schema_id, *schema_id.split("/")[1:2]):
        if schema := await ctx.store.find(f"schemas/{candidate}"):
            return with_built_ins(schema["values"]["fields"])
    return with_built_ins([])


def _rewritten(base: dict[str, str], args: WriteTemplate) -> dict[str, str]:
    if args.edits:
        return edited(base, args.edits)
    if size_of(base) > MAX_READ_BYTES and not args.replace_all:
        raise ApiError(
            "invalid",
            "This template is read in parts, and sending it whole would lose any part left out. "
            'Use "edits", or add "replaceAll": true to discard all of the old source.',
        )
    return base | args.model_dump(include={"html", "css"}, exclude_none=True)
