"""Tools that are bound to the item that the person has open. They see its unsaved state, and take no id.

`ctx.editor` holds the item's `path`, the `version` at which the turn found it, and its `unsaved` values.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from pydantic import Field

from storewright.ai.tools.documents.schemas import SchemaChange, save_schema
from storewright.ai.tools.kit.tool import Result, ToolContext, tool
from storewright.ai.tools.templates import web as web_template
from storewright.ai.tools.templates.elements import ElementChange, save_element
from storewright.ai.tools.templates.mail import StoreTemplateChange, save_store_template
from storewright.ai.tools.templates.source_changes import (
    SavedVersion,
    SourceChange,
    as_version,
    edited,
    save_version,
)
from storewright.api.shapes import Shape
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json

C = TypeVar("C", bound=SourceChange)


@frozen
class _OpenItem:
    path: str
    # The latest that this turn has seen or made; 0 for an item that is not saved yet.
    version: int
    # Less what this turn has written over.
    unsaved: Json

    @classmethod
    def of(cls, ctx: ToolContext) -> "_OpenItem":
        path = ctx.editor["path"]
        version = ctx.editor["version"]
        unsaved = ctx.editor["unsaved"]
        exchanges = ctx.turn.exchanges(since_message=True) if ctx.turn else ()
        for _, _, result in exchanges:
            if result.get("ok") and result.get("path") == path and "version" in result:
                version = result["version"]
                unsaved = {key: value for key, value in unsaved.items() if key not in result.get("saved", ())}
        return cls(path, version, unsaved)

    @property
    def id(self) -> str:
        folder = "templates/store/" if self.path.startswith("templates/") else "elements/"
        return self.path.removeprefix(folder)

    async def resolved(self, ctx: ToolContext, change: C, texts: tuple[str, ...]) -> C:
        """The change, with its edits applied to what the person sees."""
        update: dict[str, object] = {"base_version": self.version, "edits": None}
        if change.edits:
            if any(getattr(change, key) is not None for key in texts):
                raise ApiError("invalid", 'Give either whole texts or "edits".')
            stored = (await ctx.store.read(self.path, rev=self.version))["values"] if self.version else {}
            seen = {key: (stored | self.unsaved).get(key, "") for key in texts}
            update |= {key: text for key, text in edited(seen, change.edits).items() if text != seen[key]}
        return change.model_copy(update=update)


class _Versionless(Shape):
    """The open item's version is known, so the model is not asked for it."""

    base_version: int | None = Field(default=None, exclude=True)


class OpenElementChange(_Versionless, ElementChange):
    pass


class OpenTemplateChange(_Versionless, StoreTemplateChange):
    pass


def _saved(written: SavedVersion, change: Shape) -> Result:
    """The write's result, with the keys whose unsaved values it has replaced."""
    return {**written, "saved": list(change.model_dump(by_alias=True, exclude_none=True))}


@tool("readContext", "read", listed=False)
async def read_context(ctx: ToolContext, args: Shape) -> Result:
    """The open item as the person sees it now, with their unsaved changes."""
    item = _OpenItem.of(ctx)
    stored = await ctx.store.current(item.path)
    ctx.store.shown.whole(item.path, stored["rev"])
    values = stored["values"] | item.unsaved
    return {"path": item.path, "version": stored["rev"], "values": values, "unsaved": list(item.unsaved)}


@tool("proposeSchema", "write", "schemas.write", rehearsable=True, listed=False)
async def propose_schema(ctx: ToolContext, args: SchemaChange) -> Result:
    """Replace the open schema's fields. Send all that should stay, the person's unsaved ones included."""
    item = _OpenItem.of(ctx)
    if args.renames:
        written = as_version(await save_schema(ctx, item.path, args, item.version))
    else:
        written = await save_version(ctx, item.path, args.values, item.version, "readContext")
    return {**written, "saved": list(args.values)}


@tool("writeElement", "write", "templates.write", rehearsable=True, subject=("name",), listed=False)
async def write_element(ctx: ToolContext, args: OpenElementChange) -> Result:
    """Change the open element. What is left out stays as it is."""
    item = _OpenItem.of(ctx)
    change = await item.resolved(ctx, args, ("html", "css", "js"))
    return _saved(await save_element(ctx, item.id, change, "readContext"), change)


@tool("writeStoreTemplate", "write", "templates.write", rehearsable=True, subject=("name",), listed=False)
async def write_open_template(ctx: ToolContext, args: OpenTemplateChange) -> Result:
    """Change the open invoice or e-mail template. What is left out stays as it is. findings says what its
    sample then fails to show."""
    from storewright.api.contracts import previews

    item = _OpenItem.of(ctx)
    change = await item.resolved(ctx, args, ("data", "subject"))
    written = _saved(await save_store_template(ctx, item.id, change, "readContext"), change)
    try:
        rendered = await ctx.store.call(previews.RENDER_TEMPLATE, template_id=item.id)
    except ApiError as error:
        return written | {"warning": error.message}
    return written | {"findings": rendered["findings"]}


async def _read_for_builder(ctx: ToolContext, args: web_template.ReadTemplate) -> Mapping[str, object]:
    if ctx.editor.get("failRead"):
        raise ApiError("unavailable", "The template could not be read.")
    return await web_template.read_template.run(ctx, args)


async def _write_for_builder(ctx: ToolContext, args: web_template.WriteTemplate) -> Mapping[str, object]:
    """Writes only over a source that this chat has seen: a version can be guessed, or come in a conflict."""
    path = web_template.template_path(args.schema_id)
    seen = {
        result.get("version")
        for name, called, result in (ctx.turn.exchanges() if ctx.turn else ())
        if name in ("readWebTemplate", "writeWebTemplate")
        and result.get("ok")
        and web_template.template_path(called["schemaId"]) == path
    }
    if args.base_version and args.base_version not in seen:
        raise ApiError(
            "forbidden",
            f"You have not read version {args.base_version} of {path}, so it was not overwritten. "
            "Call readWebTemplate; if that fails, tell the person.",
        )
    return await web_template.write_template.run(ctx, args)


builder_read_template = replace(web_template.read_template, run=_read_for_builder, listed=False)
builder_write_template = replace(web_template.write_template, run=_write_for_builder, listed=False)
