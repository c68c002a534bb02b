"""Every tool, by name, in the order of `tool_table.py`."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import Any

from storewright.ai.tools.kit.dispatch import Toolbox
from storewright.ai.tools.kit.tool import Surface, Tool
from storewright.ai.tools.tool_table import MODULE_OF


@cache
def declared_in(module: str) -> Toolbox:
    """The listed tools that are written in this module of `ai.tools`, which it imports."""
    loaded = import_module(f"storewright.ai.tools.{module}")
    tools = [value for value in vars(loaded).values() if isinstance(value, Tool)]
    return {tool.name: tool for tool in tools if tool.listed and tool.run.__module__ == loaded.__name__}


@cache
def all_tools() -> Toolbox:
    return _load(MODULE_OF)


@cache
def tools_on(surface: Surface) -> Toolbox:
    """The tools that are offered on this surface."""
    if surface == "agent":
        # The scopes have agents of their own, so no other turn waits for their tools to load.
        tools = _load(name for name, module in MODULE_OF.items() if not module.startswith("scopes."))
    else:
        tools = all_tools()
    return {name: tool for name, tool in tools.items() if not tool.only_on or surface in tool.only_on}


def in_toolset(toolset: str, toolbox: Toolbox) -> list[Tool[Any]]:
    return [tool for tool in toolbox.values() if tool.toolset == toolset]


def _load(names: Iterable[str]) -> Toolbox:
    return {name: declared_in(MODULE_OF[name])[name] for name in names}
