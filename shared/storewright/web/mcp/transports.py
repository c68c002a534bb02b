"""Puts the MCP server on one HTTP request, or on this process's standard streams."""

from collections.abc import Awaitable, Callable

from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from storewright.web.mcp.server import mcp_server
from storewright.web.mcp.toolbox import ConnectionTools


def http_exchange(tools: ConnectionTools, body: bytes) -> ASGIApp:
    """Answers a request whose body has been read."""

    async def same_tools() -> ConnectionTools:
        return tools

    async def exchange(scope: Scope, receive: Receive, send: Send) -> None:
        unread = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        # The answer is always JSON, and the SDK would refuse a client that did not say that it takes that.
        MutableHeaders(scope=scope)["Accept"] = "application/json, text/event-stream"
        # One manager for each request: functions-framework never runs an app's lifespan. With JSON
        # answers, a client that hangs up does not cancel a write halfway.
        manager = StreamableHTTPSessionManager(mcp_server(same_tools), stateless=True, json_response=True)
        async with manager.run():
            await manager.handle_request(scope, replay, send)

    return exchange


async def serve_stdio(current_tools: Callable[[], Awaitable[ConnectionTools]]) -> None:
    """Serves until standard input ends. Meanwhile the SDK sends any stray output to standard error."""
    server = mcp_server(current_tools)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
