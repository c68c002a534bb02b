"""Hosted MCP: one JSON-RPC message in each request. The protocol defines each method's params and result."""

from dataclasses import replace
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from storewright.api.contracts.operation import Operation
from storewright.content.documents.paths import Env
from storewright.jsontext import Json


class McpQuery(TypedDict, total=False):
    env: Env
    toolsets: str


class McpMessage(TypedDict):
    """A message with no `id` is a notification, and is answered with 202 and no body."""

    jsonrpc: Literal["2.0"]
    id: NotRequired[int | str]
    method: str
    params: NotRequired[Json]


class McpFault(TypedDict):
    code: int
    message: str
    data: NotRequired[Any]


class McpReply(TypedDict):
    """A reply has either a `result` or an `error`."""

    jsonrpc: Literal["2.0"]
    id: int | str | None
    result: NotRequired[Json]
    error: NotRequired[McpFault]


EXCHANGE = Operation(
    "POST",
    "/mcp/{storeId}",
    "Send one MCP message, as JSON-RPC. With a progress token, a long job answers as an event stream.",
    functions=("mcp",),
    admits="mcp",
    further_rights="Each tool needs its own rights, which tools.json lists.",
    body=McpMessage,
    query=McpQuery,
    answer=McpReply,
)
# Without a store, it is the token's or else the default one. Some clients add a slash.
OTHER_SPELLINGS = tuple(replace(EXCHANGE, path=path) for path in ("/mcp", "/mcp/", "/mcp/{storeId}/"))
