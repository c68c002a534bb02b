"""The groups of tools that an MCP client chooses between."""

from collections.abc import Collection
from typing import Any, Literal

from storewright.ai.tools.kit.dispatch import Toolbox
from storewright.ai.tools.kit.tool import Tool
from storewright.ai.tools.registry import tools_on
from storewright.errors import ApiError

# Enough to build a site, and small enough to sit beside other servers' tools in any client.
DEFAULT = ("core", "files")
# The default listing has no room for these. They are called like any tool of their toolset.
_RARE = ("listTemplateAssets", "readTemplateAsset", "writeTemplateAsset", "restoreStore")
# Without these a model cannot learn how to use the rest, so every choice has them.
_ALWAYS = ("getStoreOverview", "readRule")
_SUMMARIES = {
    "core": "Content, schemas, templates, previews, undo and publishing",
    "files": "Files, images and pages from the web",
    "templates": "Invoice and email templates, and earlier versions of any template",
    "releases": "Scheduled releases, and links that show changes to a client",
    "editions": "The live site's editions, and rolling it back",
    "routing": "Addresses and redirects",
    "services": "The store's own backend code",
    "console": "The console's menu and overview",
    "audit": "Checks of the whole site",
    "design": "Colours, fonts and the overall look",
    "site": "The visual editor's pages, blocks and styles",
    "content": "The content editor's entries and fields",
    "commerce": "Stock counts",
    "import": "Exports from other systems, and spreadsheets",
}


def toolsets() -> dict[str, str]:
    """Each toolset that has a tool, and what it is for."""
    names: dict[str, list[str]] = {}
    for tool in (offered("mcp") | offered("stdio")).values():
        names.setdefault(tool.toolset, []).append(tool.name)
    return {toolset: _SUMMARIES.get(toolset) or ", ".join(tools) for toolset, tools in names.items()}


def offered(surface: Literal["mcp", "stdio"]) -> dict[str, Tool[Any]]:
    """The tools that MCP can offer: it has no card to show a person."""
    return {name: tool for name, tool in tools_on(surface).items() if tool.effect != "interactive"}


def chosen(text: str | None) -> tuple[str, ...] | None:
    """The toolsets in a comma-separated list, where "default" and "all" count too. None if it is empty."""
    known = toolsets()
    groups = {name: (name,) for name in known} | {"default": DEFAULT, "all": tuple(known)}
    names = (text or "").replace(",", " ").split()
    if unknown := [name for name in names if name not in groups]:
        raise ApiError(
            "invalid", f'There is no toolset "{unknown[0][:40]}". Choose from: {", ".join(groups)}.'
        )
    return tuple(toolset for name in names for toolset in groups[name]) or None


def within(toolbox: Toolbox, names: Collection[str]) -> Toolbox:
    return {name: tool for name, tool in toolbox.items() if tool.toolset in names or name in _ALWAYS}


def shown(toolbox: Toolbox, names: Collection[str] | None = None) -> Toolbox:
    """Those of the tools that a connection with these toolsets is listed. `findTools` finds the rest."""
    if names is not None and set(names) != set(DEFAULT):
        return within(toolbox, names)
    return {name: tool for name, tool in within(toolbox, DEFAULT).items() if name not in _RARE}


def why_absent(name: str, surface: Literal["mcp", "stdio"]) -> str | None:
    """What to try, for a tool that exists but is not in the chosen toolsets."""
    if tool := offered(surface).get(name):
        return (
            f'{name} is in the toolset "{tool.toolset}", which this connection does not have. '
            "Ask the person to add it to the connection's toolsets."
        )
    if name in offered("stdio"):
        return f"{name} works on the person's own machine, so only `storewright mcp` offers it."
    return None
