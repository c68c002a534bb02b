"""The declaration of an HTTP operation that a function serves itself, rather than through a core route."""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY
from typing import Any, Generic, Literal, NamedTuple, Never
from urllib.parse import quote

from typing_extensions import TypedDict, TypeVar

from storewright.api.rights import Capability
from storewright.errors import ErrorCode
from storewright.frozen import frozen

Function = Literal["admin", "agent", "mcp", "uploads", "site"]
Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
Admission = Literal[
    "anyone",
    # A member's token, or the operator's.
    "token",
    "operator",
    # The operator's token, or an ID token that Google signed for Cloud Scheduler's account.
    "scheduler",
    # A token, or an OAuth access token that was issued for the MCP server.
    "mcp",
    # A signature that was made for one upload, file or check, in the path or as the bearer token.
    "signature",
    # A registered OAuth client, with its secret if it has one.
    "client",
    # Anyone on the live site. On demo, whoever has opened a preview link.
    "visitor",
]

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
HTML = "text/html"
ANY_FILE = "*/*"

B = TypeVar("B", covariant=True, default=Never)
Q = TypeVar("Q", covariant=True, default=Never)
A = TypeVar("A", bound=Mapping[str, object], default=Never)

_PARAMETER = re.compile(r"{(\w+)(:path)?}")


class Stream(NamedTuple):
    """An answer that arrives in pieces, each of which is one JSON `item`."""

    media_type: str
    item: object
    # With the header Last-Event-ID, it goes on after that item.
    is_resumable: bool = True


@frozen
class Operation(Generic[B, Q, A]):
    """A function binds a handler to it, clients take its path from it, and OpenAPI describes it.

    For the admissions `token` and `operator`, the binding checks the token and `needs` before the handler
    runs. Every other admission is its handler's to check.
    """

    method: Method
    # With `{name}` for one segment, and `{name:path}` for all the rest.
    path: str
    summary: str
    _: KW_ONLY
    functions: tuple[Function, ...]
    admits: Admission
    needs: Capability | None = None
    # The subject of the sentence that refuses a caller who lacks `needs`.
    action: str = "This"
    # What else the handler asks of its caller, in words.
    further_rights: str = ""
    # A `Shape`, or a `TypedDict` that describes what the handler reads for itself.
    body: type[B] | None = None
    body_type: str = JSON
    # A `Shape`, or a `TypedDict` of strings where unknown keys are ignored.
    query: type[Q] | None = None
    # A `TypedDict`, with the keys that go over the wire.
    answer: type[A] | None = None
    stream: Stream | None = None
    # The media type of an answer that is not JSON.
    sends: str | None = None
    status: int = 200

    @property
    def parameters(self) -> list[str]:
        return [found[1] for found in _PARAMETER.finditer(self.path)]

    @property
    def prefix(self) -> str:
        """The path, up to its first parameter."""
        return self.path.partition("{")[0]

    def url(self, **parameters: str) -> str:
        """The path, with its parameters filled in."""

        def filled(found: re.Match[str]) -> str:
            return quote(parameters[found[1]], safe="/" if found[2] else "")

        return _PARAMETER.sub(filled, self.path)


AnyOperation = Operation[Any, Any, Any]


class Refusal(TypedDict):
    """The answer to a request that failed. Some codes add keys of their own."""

    error: ErrorCode
    message: str
