"""Every tool, by name, in a fixed order."""

from functools import cache
from typing import Any, Literal

from storewright.ai.tools import commerce, console, guidance, routing, services
from storewright.ai.tools.design import previews
from storewright.ai.tools.documents import collections, groups, history, schemas
from storewright.ai.tools.documents import read as store_read
from storewright.ai.tools.documents import write as store_write
from storewright.ai.tools.files import listing
from storewright.ai.tools.importing import tool as importing
from storewright.ai.tools.kit.dispatch import Toolbox
from storewright.ai.tools.kit.tool import Tool
from storewright.ai.tools.review import checks
from storewright.ai.tools.templates import elements, mail
from storewright.ai.tools.templates import web as web_template

_GENERAL: tuple[Tool[Any], ...] = (
    *guidance.TOOLS,
    *store_read.TOOLS,
    *store_write.TOOLS,
    *schemas.TOOLS,
    *collections.TOOLS,
    *groups.TOOLS,
    *routing.TOOLS,
    *web_template.TOOLS,
    *elements.TOOLS,
    *mail.TOOLS,
    *previews.TOOLS,
    *listing.TOOLS,
    *importing.TOOLS,
    *commerce.TOOLS,
    *services.TOOLS,
    *console.TOOLS,
    *checks.TOOLS,
    *history.TOOLS,
)


@cache
def all_tools() -> Toolbox:
    from storewright.ai.tools.scopes.listing import CONTENT_TOOLS, SITE_TOOLS

    return {tool.name: tool for tool in (*_GENERAL, *SITE_TOOLS, *CONTENT_TOOLS)}


@cache
def tools_on(surface: Literal["agent", "mcp", "stdio", "api"]) -> Toolbox:
    """The tools for an agent's turn, hosted MCP, the stdio MCP server, or HTTP and the command line."""
    # The scopes have agents of their own, so no other turn waits for their tools to load.
    tools = _GENERAL if surface == "agent" else all_tools().values()
    return {tool.name: tool for tool in tools if not tool.only_on or surface in tool.only_on}
