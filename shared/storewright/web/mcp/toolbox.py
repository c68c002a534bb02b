"""The tools of one MCP connection: run in this process, or at a deployment."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal, Protocol

from storewright.ai.tools import toolsets
from storewright.ai.tools.brief import read_notes
from storewright.ai.tools.finding import CALL_TOOL, FIND_TOOLS, call_meant
from storewright.ai.tools.kit.dispatch import PICTURE, Toolbox, dispatch, failure
from storewright.ai.tools.kit.tool import ListedTool, Reach, Tool, ToolContext
from storewright.api.progress import JOB_OF_TOOL, Progress, watching
from storewright.api.seam import CoreApi
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json


class ConnectionTools(Protocol):
    async def listing(self) -> list[ListedTool]: ...

    async def call(self, name: str, arguments: Json | None, progress: Progress | None = None) -> Json: ...

    async def notes(self) -> dict[str, str]:
        """The store's brief."""
        ...


def listed(tool: Tool[Any], callable_tools: Toolbox) -> ListedTool:
    """The tool's listing. `callTool` is marked as the worst of what it can call."""
    listing = tool.listing()
    if tool.name == CALL_TOOL:
        hints = [each.listing()["annotations"] for each in callable_tools.values()]
        listing["annotations"] = {
            "readOnlyHint": all(each["readOnlyHint"] for each in hints),
            "destructiveHint": any(each["destructiveHint"] for each in hints),
            "openWorldHint": any(each["openWorldHint"] for each in hints),
        }
    return listing


@frozen
class LocalTools:
    context: ToolContext
    surface: Literal["mcp", "stdio"]
    # The toolsets to which somebody has limited the connection. Without any, only its rights limit it.
    chosen: Collection[str] | None

    async def listing(self) -> list[ListedTool]:
        callable_tools = self._open(self._granted())
        shown = toolsets.shown(callable_tools, self.chosen)
        return [listed(tool, callable_tools) for tool in shown.values()]

    async def call(self, name: str, arguments: Json | None, progress: Progress | None = None) -> Json:
        granted = self._granted()
        if CALL_TOOL in granted:
            name, arguments = call_meant(name, arguments or {})
        if name not in granted and (advice := toolsets.why_absent(name, self.surface)):
            return failure("not_found", advice)
        # A closed tool is refused by name when it is called, but is never suggested.
        known = {key: tool for key, tool in granted.items() if key == name or tool.is_open_to(self.context)}
        context = replace(self.context, progress=progress)
        if name == FIND_TOOLS:
            context = replace(context, reach=self._reach())
        return await dispatch(known, context, name, arguments)

    async def notes(self) -> dict[str, str]:
        return await read_notes(self.context.store)

    def _granted(self) -> Toolbox:
        offered = toolsets.offered(self.surface)
        return offered if self.chosen is None else toolsets.within(offered, self.chosen)

    def _open(self, toolbox: Toolbox) -> Toolbox:
        opened = {name: tool for name, tool in toolbox.items() if tool.is_open_to(self.context)}
        if self.context.caller.can_write_in(self.context.store.env):
            return opened
        # For this caller such a tool cannot write, so its annotations say that it reads.
        return {
            name: replace(tool, effect="read") if tool.may_only_read else tool
            for name, tool in opened.items()
        }

    def _reach(self) -> Reach:
        granted = self._open(self._granted())
        shown = toolsets.shown(granted, self.chosen)
        by_rights = self._open(toolsets.offered(self.surface))
        return Reach(
            unlisted={name: tool for name, tool in granted.items() if name not in shown},
            withheld={name: tool for name, tool in by_rights.items() if name not in granted},
        )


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
        meant, _ = call_meant(name, arguments or {})
        if _runs_here(meant):
            return await self.local.call(name, arguments, progress)
        async with watching(self.local.context.store, JOB_OF_TOOL.get(meant), progress):
            result = await self._ask("tools/call", {"name": name, "arguments": arguments or {}})
        if "structuredContent" in result:
            return dict(result["structuredContent"])
        text, image = result["content"]
        whole: Json = json.loads(text["text"])
        whole[PICTURE] |= {"mimeType": image["mimeType"], "data": image["data"]}
        return whole

    async def notes(self) -> dict[str, str]:
        return await self.local.notes()

    async def _ask(self, method: str, params: Json) -> Json:
        answer = await self.post(
            self.endpoint, {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        )
        if "error" in answer:
            raise ApiError("unavailable", f"The deployment refused {method}: {answer['error']['message']}")
        return dict(answer["result"])


def _runs_here(name: str) -> bool:
    return name in toolsets.offered("stdio") and name not in toolsets.offered("mcp")
