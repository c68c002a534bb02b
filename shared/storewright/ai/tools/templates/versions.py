"""Tools for the earlier versions of web templates, store templates and elements."""

from typing import TYPE_CHECKING

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.ai.tools.templates.source_changes import SavedVersion, as_version
from storewright.api.contracts import documents
from storewright.api.shapes import Shape
from storewright.errors import ApiError

if TYPE_CHECKING:
    from storewright.api.contracts.history import VersionPage

_PATH = "templates/web/{schemaId}, templates/store/{id} or elements/{id}"


class ListVersions(Shape):
    path: str = Field(description=f"{_PATH}.")
    cursor: str | None = None


class RestoreVersion(Shape):
    path: str = Field(description=f"{_PATH}.")
    version: int = Field(ge=1)


def _template(ctx: ToolContext, text: str) -> str:
    path = ctx.store.relative(text)
    if not path.startswith(("templates/web/", "templates/store/", "elements/")):
        raise ApiError("invalid", f'"{text[:200]}" is not a template. Give {_PATH}.')
    return path


@tool("listTemplateVersions", "read", toolset="templates", paths_in="path")
async def list_versions(ctx: ToolContext, args: ListVersions) -> "VersionPage":
    """A template's or element's versions, newest first: when, by whom, and which keys changed."""
    from storewright.api.contracts import history

    return await ctx.store.call(history.LIST_VERSIONS, path=_template(ctx, args.path), cursor=args.cursor)


@tool(
    "restoreTemplateVersion",
    "write",
    "templates.write",
    toolset="templates",
    rehearsable=True,
    paths_in="path",
)
async def restore_version(ctx: ToolContext, args: RestoreVersion) -> SavedVersion:
    """Save an earlier version of a template or element, even a deleted one, as its newest version."""
    path = _template(ctx, args.path)
    written = await ctx.store.call(documents.RESTORE, path=path, version=args.version)
    return as_version(written)
