"""Tools that go back: the working copy to an earlier moment, and the live site to an earlier edition."""

from typing import TYPE_CHECKING

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.progress import watching
from storewright.api.shapes import Shape

if TYPE_CHECKING:
    from storewright.api.contracts.restoring import EditionPage, Restored


class RestoreStore(Shape):
    to: str = Field(description='A changeId (just after it), an ISO time, or "live".')
    dry_run: bool = False
    review_id: str | None = None
    cursor: str | None = None


class RollBackSite(RestoreStore):
    to: str = Field(description="An edition's id.")


class ListEditions(Shape):
    cursor: str | None = None


@tool("restoreStore", "destructive", "content.write", rehearsable=True, subject=("to",), written_in="changes")
async def restore_store(ctx: ToolContext, args: RestoreStore) -> "Restored":
    """Put the whole working copy back to an earlier moment, or to what is live. It can be undone."""
    from storewright.api.contracts.restoring import RESTORE

    async with watching(ctx.store, "restore", ctx.progress):
        return await ctx.store.call(
            RESTORE, to=args.to, dry_run=args.dry_run, review_id=args.review_id, cursor=args.cursor
        )


@tool("listEditions", "read", toolset="editions")
async def list_editions(ctx: ToolContext, args: ListEditions) -> "EditionPage":
    """The live site's editions, newest first: who made each, when, and its title."""
    from storewright.api.contracts.restoring import LIST_EDITIONS

    return await ctx.store.call(LIST_EDITIONS, cursor=args.cursor)


@tool(
    "rollBackSite",
    "destructive",
    "publish",
    rehearsable=True,
    toolset="editions",
    subject=("to",),
    written_in="changes",
)
async def roll_back_site(ctx: ToolContext, args: RollBackSite) -> "Restored":
    """Put the live site back to an earlier edition, from listEditions. The working copy stays as it is.
    Call it only when the person asks for that. It can be undone."""
    from storewright.api.contracts.restoring import ROLL_BACK

    async with watching(ctx.store, "rollback", ctx.progress):
        return await ctx.store.call(
            ROLL_BACK, to=args.to, dry_run=args.dry_run, review_id=args.review_id, cursor=args.cursor
        )
