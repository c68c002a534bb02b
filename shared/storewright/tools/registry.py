"""Every tool, by name, in a fixed order."""

from functools import cache
from typing import Any, Literal

from storewright.tools import (
    console,
    data_collections,
    data_groups,
    design,
    elements,
    guidance,
    history,
    importing,
    material,
    services,
    site_checks,
    stock,
    store_read,
    store_template,
    store_write,
    structure,
    url_routes,
    web_template,
)
from storewright.tools.dispatch import Toolbox
from storewright.tools.tool import Tool

_GENERAL: tuple[Tool[Any], ...] = (
    *guidance.TOOLS,
    *store_read.TOOLS,
    *store_write.TOOLS,
    *structure.TOOLS,
    *data_collections.TOOLS,
    *data_groups.TOOLS,
    *url_routes.TOOLS,
    *web_template.TOOLS,
    *elements.TOOLS,
    *store_template.TOOLS,
    *design.TOOLS,
    *material.TOOLS,
    *importing.TOOLS,
    *stock.TOOLS,
    *services.TOOLS,
    *console.TOOLS,
    *site_checks.TOOLS,
    *history.TOOLS,
)


@cache
def all_tools() -> Toolbox:
    from storewright.tools.scopes.listing import CONTENT_TOOLS, SITE_TOOLS

    return {tool.name: tool for tool in (*_GENERAL, *SITE_TOOLS, *CONTENT_TOOLS)}


@cache
def tools_on(surface: Literal["agent", "mcp", "stdio", "api"]) -> Toolbox:
    """The tools for an agent's turn, hosted MCP, the stdio MCP server, or HTTP and the command line."""
    # The scopes have agents of their own, so no other turn waits for their tools to load.
    tools = _GENERAL if surface == "agent" else all_tools().values()
    return {tool.name: tool for tool in tools if not tool.only_on or surface in tool.only_on}
