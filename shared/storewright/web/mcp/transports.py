"""Puts the MCP server on one HTTP request, or on this process's standard streams."""

from collections.abc import Awaitable, Callable

from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from storewright.web.mcp.server import mcp_server
from storewright.web.mcp.toolbox import Bench


def http_exchange(bench: Bench, body: bytes) -> ASGIApp:
    """Answers a request whose body has been read."""

    async def the_bench() -> Bench:
        return bench

    async def exchange(scope: Scope, receive: Receive, send: Send) -> None:
        unread = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        # The answer is always JSON, and the SDK would refuse a client that did not say that it takes that.
        MutableHeaders(scope=scope)["Accept"] = "application/json, text/event-stream"
        # One manager for each request: functions-framework never runs an app's lifespan. With JSON
        # answers, a client that hangs up does not cancel a write halfway.
        manager = StreamableHTTPSessionManager(mcp_server(the_bench), stateless=True, json_response=True)
        async with manager.run():
            await manager.handle_request(scope, replay, send)

    return exchange


async def serve_stdio(bench: Callable[[], Awaitable[Bench]]) -> None:
    """Until standard input ends. Meanwhile the SDK sends any stray output to standard error."""
    server = mcp_server(bench)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
