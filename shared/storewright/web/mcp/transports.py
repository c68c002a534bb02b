"""Puts the MCP server on one HTTP request, or on this process's standard streams."""

import asyncio
import json
from collections.abc import Awaitable, Callable

from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from storewright.ai.tools.finding import call_meant
from storewright.api.progress import JOB_OF_TOOL
from storewright.web.mcp.server import instructions_for, mcp_server
from storewright.web.mcp.toolbox import ConnectionTools


def http_exchange(tools: ConnectionTools, body: bytes) -> ASGIApp:
    """Answers a request whose body has been read."""

    async def same_tools() -> ConnectionTools:
        return tools

    async def exchange(scope: Scope, receive: Receive, send: Send) -> None:
        headers = MutableHeaders(scope=scope)
        is_streamed = "text/event-stream" in headers.get("Accept", "") and _wants_progress(body)
        unread = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            if unread:
                return unread.pop()
            if is_streamed:
                # The SDK would cancel a write halfway if it heard that a stream's client has hung up.
                await asyncio.Event().wait()
            return await receive()

        # The SDK would refuse a client that did not say that it takes both.
        headers["Accept"] = "application/json, text/event-stream"
        # One manager for each request: functions-framework never runs an app's lifespan.
        server = mcp_server(same_tools)
        # Any other request is spared the read.
        if b"initialize" in body or b"discover" in body:
            server.instructions = await instructions_for(tools)
        manager = StreamableHTTPSessionManager(server, stateless=True, json_response=not is_streamed)
        async with manager.run():
            await manager.handle_request(scope, replay, send)

    return exchange


def _wants_progress(body: bytes) -> bool:
    """Whether this calls a tool that starts a long job, with a progress token. Any other answer is JSON."""
    if b"progressToken" not in body:
        return False
    try:
        params = json.loads(body)["params"]
        name, _ = call_meant(params["name"], params.get("arguments") or {})
        return name in JOB_OF_TOOL and params["_meta"]["progressToken"] is not None
    except (ValueError, LookupError, TypeError, RecursionError):
        return False


async def serve_stdio(current_tools: Callable[[], Awaitable[ConnectionTools]]) -> None:
    """Serves until standard input ends. Meanwhile the SDK sends any stray output to standard error."""
    server = mcp_server(current_tools)
    server.instructions = await instructions_for(await current_tools())
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
