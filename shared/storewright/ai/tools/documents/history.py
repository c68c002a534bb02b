"""Tools for change sets: list, undo, publish."""

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.progress import watching
from storewright.api.shapes import Shape

if TYPE_CHECKING:
    from storewright.api.contracts.changes import ChangePage
    from storewright.api.contracts.history import ChangeDetails, Published, Undone

# The summary and the total say the rest, and `listChanges` lists it.
_RESTORED_SHOWN = 20


class ListChanges(Shape):
    change_id: str | None = Field(default=None, description="Show what this change did.")
    subject: str | None = None
    via: str | None = None
    path: str | None = None
    state: Literal["unpublished", "live", "undone"] | None = None
    grouped: bool = False
    group: str | None = None
    cursor: str | None = None


class UndoChange(Shape):
    change_id: str


class PublishSite(Shape):
    paths: list[str] | None = Field(
        default=None,
        description="Only these documents or collections, with what they need. Left out: everything.",
    )
    changes: list[str] | None = Field(default=None, description="Only these changeIds.")
    review_id: str | None = Field(default=None, description="From a dry run: exactly that, or a conflict.")
    at: str | None = Field(default=None, description="Schedule it: 2030-03-01T09:00, in the store's zone.")
    until: str | None = Field(default=None, description="Take it back then.")
    dry_run: bool = Field(default=False, description="Only report what would change.")
    force: bool = Field(default=False, description="Resolve conflicts by overwriting the live values.")
    cursor: str | None = Field(default=None, description="From a dry run: its next page.")


@tool("listChanges", "read", subject=("changeId",))
async def list_changes(ctx: ToolContext, args: ListChanges) -> "ChangeDetails | ChangePage":
    """The store's changes, newest first, with title, maker and state. With a changeId, what it did.
    A whole turn is one change."""
    from storewright.api.contracts import changes, history

    if args.change_id:
        return await ctx.store.call(history.READ_CHANGE, change_id=args.change_id, cursor=args.cursor)
    return await ctx.store.call(changes.LIST_CHANGES, **args.model_dump(exclude={"change_id"}))


@tool("undoChange", "write", "content.write", rehearsable=True, subject=("changeId",), written_in="restored")
async def undo_change(ctx: ToolContext, args: UndoChange) -> "Undone":
    """Take a change back. Keys that someone has changed since are left, and listed in conflicts.
    Tell the person its summary. An undo can itself be undone."""
    from storewright.api.contracts import history

    async with watching(ctx.store, "undo", ctx.progress):
        undone = await ctx.store.call(history.UNDO, undo=args.change_id)
    undone["restored"] = undone["restored"][:_RESTORED_SHOWN]
    return undone


@tool("publishSite", "destructive", "publish", rehearsable=True, paths_in="paths", written_in="changes")
async def publish_site(ctx: ToolContext, args: PublishSite) -> "Published":
    """Put the working copy's changes on the live site. Call it only when the person asks for that."""
    from storewright.api.contracts import history

    async with watching(ctx.store, "publish", ctx.progress):
        return await ctx.store.call(
            history.PUBLISH,
            paths=args.paths,
            changes=args.changes,
            at=args.at,
            until=args.until,
            review_id=args.review_id,
            dry_run=args.dry_run,
            force=args.force,
            cursor=args.cursor,
        )
