"""Tools for the console's pinned menu and its overview."""

from typing import TYPE_CHECKING

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.shapes import Shape
from storewright.content.settings.console import MENU, OVERVIEW
from storewright.jsontext import Json

if TYPE_CHECKING:
    from storewright.api.contracts.console_settings import ConsoleSettings, WrittenConsoleSetting

_REV = "The rev that you read; a newer one is a conflict."


class WriteMenu(Shape):
    items: list[Json] = Field(description='In order, such as {"kind": "collection", "collection": "team"}.')
    rev: int | None = Field(default=None, ge=0, description=_REV)


class WriteOverview(Shape):
    widgets: list[Json] = Field(description='In order, such as {"kind": "orders", "days": 7}.')
    rev: int | None = Field(default=None, ge=0, description=_REV)


@tool("readConsoleSettings", "read", toolset="console")
async def read_settings(ctx: ToolContext, args: Shape) -> "ConsoleSettings":
    """The admin console's pinned menu and overview widgets, with the vocabulary to write them."""
    from storewright.api.contracts import console_settings

    settings = await ctx.store.call(console_settings.READ)
    ctx.store.shown.whole(f"store/console/{MENU.name}", settings["menu"]["rev"])
    ctx.store.shown.whole(f"store/console/{OVERVIEW.name}", settings["overview"]["rev"])
    return settings


@tool("writeConsoleMenu", "write", "settings.write", toolset="console", rehearsable=True)
async def write_menu(ctx: ToolContext, args: WriteMenu) -> "WrittenConsoleSetting":
    """Replace the shortcuts pinned in the admin console's side menu. This is not the site's menu.
    Call readConsoleSettings first, and send every item that should stay."""
    from storewright.api.contracts import console_settings

    return await ctx.store.call(console_settings.WRITE_MENU, items=MENU.checked(args.items), rev=args.rev)


@tool("writeConsoleOverview", "write", "settings.write", toolset="console", rehearsable=True)
async def write_overview(ctx: ToolContext, args: WriteOverview) -> "WrittenConsoleSetting":
    """Replace the widgets on the admin console's overview. Call readConsoleSettings first, and send every
    widget that should stay."""
    from storewright.api.contracts import console_settings

    widgets = OVERVIEW.checked(args.widgets)
    return await ctx.store.call(console_settings.WRITE_OVERVIEW, widgets=widgets, rev=args.rev)
