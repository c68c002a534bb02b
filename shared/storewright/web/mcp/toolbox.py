"""The tools of one MCP connection: run in this process, or at a deployment."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal, Protocol, TypedDict

from storewright.ai.tools import toolsets
from storewright.ai.tools.kit.dispatch import Toolbox, dispatch, failure
from storewright.ai.tools.kit.tool import Tool, ToolContext
from storewright.api.progress import JOB_OF_TOOL, Progress, watching
from storewright.api.seam import CoreApi
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json


class ToolHints(TypedDict):
    readOnlyHint: bool
    destructiveHint: bool
    openWorldHint: bool


class ListedTool(TypedDict):
    """A tool, in the words of MCP's `tools/list`."""

    name: str
    description: str
    inputSchema: Json
    annotations: ToolHints


class ConnectionTools(Protocol):
    async def listing(self) -> list[ListedTool]: ...

    async def call(self, name: str, arguments: Json | None, progress: Progress | None = None) -> Json: ...


def listed(tool: Tool[Any]) -> ListedTool:
    takes_url = "url" in tool.declaration.parameters["properties"]
    return {
        "name": tool.name,
        "description": tool.declaration.description,
        "inputSchema": tool.declaration.parameters,
        "annotations": {
            "readOnlyHint": tool.effect == "read" and not tool.outside_effects,
            "destructiveHint": tool.effect == "destructive",
            "openWorldHint": tool.outside_effects or takes_url,
        },
    }


@frozen
class LocalTools:
    context: ToolContext
    surface: Literal["mcp", "stdio"]
    chosen: Collection[str]

    @property
    def toolbox(self) -> Toolbox:
        return toolsets.within(toolsets.offered(self.surface), self.chosen)

    async def listing(self) -> list[ListedTool]:
        return [listed(tool) for tool in self.toolbox.values() if tool.is_open_to(self.context)]

    async def call(self, name: str, arguments: Json | None, progress: Progress | None = None) -> Json:
        toolbox = self.toolbox
        if name not in toolbox and (advice := toolsets.why_absent(name, self.surface)):
            return failure("not_found", advice)
        # A closed tool is refused by name when it is called, but is never suggested.
        known = {key: tool for key, tool in toolbox.items() if key == name or tool.is_open_to(self.context)}
        return await dispatch(known, replace(self.context, progress=progress), name, arguments)


@frozen
class RemoteTools:
    """The deployment lists and runs its own tools. Those that need this machine run here."""

    post: CoreApi
    endpoint: str
    local: LocalTools

    async def listing(self) -> list[ListedTool]:
        theirs = await self._ask("tools/list", {})
        own = [tool for tool in await self.local.listing() if _runs_here(tool["name"])]
        return [*theirs["tools"], *own]

    async def call(self, name: str, arguments: Json | None, progress: Progress | None = None) -> Json:
        if _runs_here(name):
            return await self.local.call(name, arguments, progress)
        async with watching(self.local.context.store, JOB_OF_TOOL.get(name), progress):
            result = await self._ask("tools/call", {"name": name, "arguments": arguments or {}})
        return dict(result["structuredContent"])

    async def _ask(self, method: str, params: Json) -> Json:
        answer = await self.post(
            self.endpoint, {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        )
        if "error" in answer:
            raise ApiError("unavailable", f"The deployment refused {method}: {answer['error']['message']}")
        return dict(answer["result"])


def _runs_here(name: str) -> bool:
    return name in toolsets.offered("stdio") and name not in toolsets.offered("mcp")
