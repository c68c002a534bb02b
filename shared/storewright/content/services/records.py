"""What is stored of a service: its document, the versions of its code, its secrets and its log."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from storewright.jsontext import Json

# Every version of a service's code is below this.
MAX_VERSION = 10**9


class ServiceRoute(TypedDict):
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
    path: str


class ServiceFacts(TypedDict):
    """The part of a service's document that every listing shows."""

    enabled: bool
    routes: list[ServiceRoute]
    egress: list[str]
    env: Json
    origins: list[str]
    description: NotRequired[str]
    # Of the live code, if there is any.
    version: NotRequired[int]


class ServiceDocument(ServiceFacts):
    # Their names only.
    secrets: list[str]
    code: NotRequired[str]


class ServiceVersionFacts(TypedDict):
    version: int
    at: str
    by: str
    note: NotRequired[str]


class ServiceVersion(ServiceVersionFacts):
    code: str


class SealedSecret(TypedDict):
    sealed: str
    # The only hosts to which it is sent.
    hosts: list[str]
    at: str
    by: str


class LogLine(TypedDict):
    level: Literal["info", "warn", "error"]
    text: str


class LoggedRequest(TypedDict):
    """One request to a service. Its query, headers and body are never kept."""

    at: str
    # As declared: "GET /orders/:id".
    route: str
    version: int
    status: int
    ms: int
    lines: list[LogLine]


ServiceFailureCode = Literal[
    "exception",
    "no_handler",
    "no_response",
    "import",
    "crashed",
    "time_limit",
    "memory_limit",
    "stack_limit",
    "size_limit",
    "call_limit",
]


class ServiceFailure(TypedDict):
    """Why a service's code gave no answer."""

    error: ServiceFailureCode
    message: str
    line: NotRequired[int]


class ShownCodeFinding(TypedDict):
    check: str
    line: NotRequired[int]
    message: str
