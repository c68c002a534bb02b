"""The tool that says what uses a document."""

from typing import TYPE_CHECKING

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.shapes import Shape

if TYPE_CHECKING:
    from storewright.api.contracts.uses import UsersPage


class FindUses(Shape):
    path: str = Field(description='Such as "files/logo.svg", "elements/hero" or "en/pages/about".')
    cursor: str | None = None


@tool("findUses", "read", paths_in="path")
async def find_uses(ctx: ToolContext, args: FindUses) -> "UsersPage":
    """What uses a file, element or template, or links or refers to an entry, in any locale.
    Ask before deleting or hiding one."""
    from storewright.api.contracts import uses

    return await ctx.store.call(uses.LIST_USERS, path=args.path, limit=100, cursor=args.cursor)
