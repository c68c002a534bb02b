"""The MCP server, on the official SDK. It is the same over HTTP and stdio."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from storewright import __version__
from storewright.ai.tools.kit.dispatch import failure, picture_apart
from storewright.api.progress import Progress
from storewright.content.settings.brief import told
from storewright.errors import ApiError
from storewright.jsontext import encode
from storewright.web.mcp import library
from storewright.web.mcp.toolbox import ConnectionTools


async def instructions_for(tools: ConnectionTools) -> str:
    """What a client is told as it connects. One that may not read the store learns so from a call."""
    with suppress(ApiError):
        if notes := await tools.notes():
            return f"{library.INSTRUCTIONS}\n\nThe store's brief: {encode(told(notes)).decode()}"
    return library.INSTRUCTIONS


def mcp_server(current_tools: Callable[[], Awaitable[ConnectionTools]]) -> Server[Any]:
    """`current_tools` is asked anew for each request, so a long connection follows its token's rights."""

    async def list_tools(ctx: Any, params: Any) -> types.ListToolsResult:
        with _as_protocol_error(types.INTERNAL_ERROR):
            tools = await current_tools()
            return types.ListToolsResult.model_validate({"tools": await tools.listing()})

    async def call_tool(ctx: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            tools = await current_tools()
            result = await tools.call(params.name, params.arguments, _progress_of(ctx))
        except ApiError as error:
            result = failure(error.code, error.message)
        result, picture = picture_apart(result)
        twin = types.TextContent(text=encode(result).decode())
        if picture:
            # Some clients show a model only the structured content, if there is any.
            image = types.ImageContent(data=picture["data"], mime_type=picture["mimeType"])
            return types.CallToolResult(content=[twin, image], is_error=False)
        return types.CallToolResult(content=[twin], structured_content=result, is_error=not result["ok"])

    return Server(
        "storewright",
        title="Storewright",
        version=__version__,
        instructions=library.INSTRUCTIONS,
        # No tool takes an argument from a header, so the SDK need not list them all before each call.
        get_tool_input_schema=lambda name: None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=_list_resources,
        on_list_resource_templates=_list_resource_templates,
        on_read_resource=_read_resource,
        on_list_prompts=_list_prompts,
        on_get_prompt=_get_prompt,
    )


def _progress_of(ctx: Any) -> Progress | None:
    """None unless the client has sent a progress token."""
    if (ctx.meta or {}).get("progress_token") is None:
        return None
    reported = -1

    async def notify(done: int, total: int) -> None:
        nonlocal reported
        # The protocol wants each notification to show more than the last.
        if done > reported:
            reported = done
            await ctx.session.report_progress(done, total)

    return notify


async def _list_resources(ctx: Any, params: Any) -> types.ListResourcesResult:
    return types.ListResourcesResult.model_validate({"resources": library.resources()})


async def _list_resource_templates(ctx: Any, params: Any) -> types.ListResourceTemplatesResult:
    return types.ListResourceTemplatesResult(resource_templates=[])


async def _read_resource(ctx: Any, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    with _as_protocol_error(types.INVALID_PARAMS):
        text = library.resource_text(params.uri)
    return types.ReadResourceResult(
        contents=[types.TextResourceContents(uri=params.uri, mime_type="text/markdown", text=text)]
    )


async def _list_prompts(ctx: Any, params: Any) -> types.ListPromptsResult:
    return types.ListPromptsResult.model_validate({"prompts": library.prompts()})


async def _get_prompt(ctx: Any, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    with _as_protocol_error(types.INVALID_PARAMS):
        text = library.prompt_text(params.name, params.arguments or {})
    return types.GetPromptResult(
        messages=[types.PromptMessage(role="user", content=types.TextContent(text=text))]
    )


@contextmanager
def _as_protocol_error(code: int) -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        raise MCPError(code, error.message, error.details or None) from None
