"""The two tools through which a model reaches those that it was not shown."""

import re
from typing import Any

from pydantic import Field

from storewright.ai.tools.kit.dispatch import Toolbox
from storewright.ai.tools.kit.tool import Result, Surface, Tool, ToolContext, tool
from storewright.api.shapes import Shape
from storewright.errors import ApiError
from storewright.jsontext import Json

FIND_TOOLS = "findTools"
CALL_TOOL = "callTool"
FINDING = (FIND_TOOLS, CALL_TOOL)
# Over HTTP there is no listing to be left out of.
_WITH_A_LISTING: tuple[Surface, ...] = ("agent", "mcp", "stdio")
_FOUND = 5
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}")
_FILLERS = {"the", "and", "for", "from", "with", "that", "this", "store", "tool", "what", "how", "which"}


class FindTools(Shape):
    query: str = Field(default="", max_length=400, description="Names or a few words. Empty lists all names.")


class CallTool(Shape):
    name: str = Field(min_length=1)
    args: Json = Field(default_factory=dict)


@tool(FIND_TOOLS, "read", only_on=_WITH_A_LISTING, subject=("query",))
async def find_tools(ctx: ToolContext, args: FindTools) -> Result:
    """Find the tools that are not in your list, with their arguments: imports, stock, services, redirects,
    mails, design, releases, the console's menu, audits and more. Run them with callTool."""
    reach = ctx.reach
    best = _ranked({**reach.unlisted, **reach.withheld}, args.query)[:_FOUND]
    result: Result = {"tools": [each.listing() for each in best if each.name in reach.unlisted]}
    if not best:
        result["toolsets"] = _names_by_toolset(reach.unlisted)
    withheld = {each.name: each for each in best or reach.withheld.values() if each.name in reach.withheld}
    if withheld:
        result["withheld"] = _names_by_toolset(withheld)
        result["note"] = (
            "This connection does not have the withheld toolsets. Ask the person to add the one that you "
            "need to the connection's toolsets."
        )
    return result


@tool(CALL_TOOL, "read", only_on=_WITH_A_LISTING, subject=("name",))
async def call_tool(ctx: ToolContext, args: CallTool) -> Result:
    """Run a tool that findTools or a rule names, exactly as if you had called it directly."""
    # Whoever offers this tool runs `call_meant` in its place, which leaves only a call of itself.
    raise ApiError("invalid", f'"name" is the tool to run, and cannot be {CALL_TOOL}.')


def call_meant(name: str, args: Json) -> tuple[str, Json]:
    """The call that a `callTool` stands for. Any other call, or a faulty one, stands for itself.

    It is taken out before anything looks at the call, so no right, gate or receipt can tell the two apart.
    """
    if name != CALL_TOOL:
        return name, args
    try:
        inner, title = call_tool.parse_titled(args, takes_title=True)
    except ApiError:
        return name, args
    if inner.name == CALL_TOOL:
        return name, args
    return inner.name, inner.args if title is None else {"changeTitle": title, **inner.args}


def _ranked(toolbox: Toolbox, query: str) -> list[Tool[Any]]:
    """The tools that the query names or, if it names none, those that share its words, the closest first."""
    named = set(re.findall(r"\w+", query.lower()))
    if exact := [each for each in toolbox.values() if each.name.lower() in named]:
        return exact
    asked = _words(query)

    def closeness(each: Tool[Any]) -> int:
        in_name = asked & _words(f"{each.name} {each.toolset}")
        return 3 * len(in_name) + len(asked & _words(each.declaration.description))

    return sorted(filter(closeness, toolbox.values()), key=closeness, reverse=True)


def _words(text: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in _WORD.findall(text) if word.lower() not in _FILLERS}


def _names_by_toolset(toolbox: Toolbox) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for each in toolbox.values():
        names.setdefault(each.toolset, []).append(each.name)
    return names
