"""A store's services: their settings, code, secrets and logs, and calling them."""

from typing import Any, Literal, NotRequired

from pydantic import Field, field_validator
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody, WriteBody, Written
from storewright.api.contracts.service_shapes import (
    Code,
    EgressHost,
    Name,
    Note,
    ServiceCall,
    ServiceId,
)
from storewright.api.shapes import Shape
from storewright.content.documents.paths import Env
from storewright.content.services.records import (
    MAX_VERSION,
    LogLine,
    ServiceFacts,
    ServiceFailure,
    ServiceVersionFacts,
    ShownCodeFinding,
)
from storewright.jsontext import Json

DEFAULT_LOG_LINES = 50
_MIN_SECRET_CHARACTERS = 8
_MAX_SECRET_CHARACTERS = 8000


class ListServicesBody(StoreBody):
    cursor: str | None = Field(default=None)


class ServiceBody(StoreBody):
    id: ServiceId


class ReadServiceBody(ServiceBody):
    code: bool = Field(default=False)
    version: int | None = Field(default=None, ge=1, lt=MAX_VERSION)


class WithSettings(Shape):
    """The settings are nested, since a service's `env` is not the request's."""

    id: ServiceId
    settings: Json = Field(
        default_factory=dict,
        description="Any of description, routes, egress, env, origins, secretNames and enabled.",
    )


class WriteServiceBody(WithSettings, WriteBody):
    pass


class CheckServiceBody(WithSettings, StoreBody):
    code: Code


class PublishServiceBody(WriteServiceBody):
    code: Code
    note: Note | None = Field(default=None)


class RollbackServiceBody(WriteBody):
    id: ServiceId
    version: int | None = Field(default=None, ge=1, lt=MAX_VERSION)


class ServiceLogsBody(ServiceBody):
    failed_only: bool = Field(default=False)
    limit: int = Field(default=DEFAULT_LOG_LINES, ge=1, le=500)


class SecretBody(ServiceBody):
    name: Name


class SetSecretBody(SecretBody):
    value: str = Field(repr=False)
    # Given only with the value, so that nobody can point a secret that they do not know at their own host.
    hosts: list[EgressHost] | None = Field(
        default=None, max_length=10, description="Left out: those that you gave its last value, or none."
    )

    @field_validator("value")
    @classmethod
    def _trimmed(cls, value: str) -> str:
        value = value.removeprefix("\ufeff").strip()
        if not _MIN_SECRET_CHARACTERS <= len(value) <= _MAX_SECRET_CHARACTERS:
            raise ValueError(f"a secret is {_MIN_SECRET_CHARACTERS} to {_MAX_SECRET_CHARACTERS} characters")
        return value


class CallServiceBody(ServiceCall, WriteBody):
    pass


class ServiceSummary(ServiceFacts):
    id: str
    url: str
    rev: int
    # For each declared secret, whether it has a value.
    has_secrets: dict[str, bool]


class ServiceList(TypedDict):
    services: list[ServiceSummary]
    cursor: NotRequired[str]


class ShownCode(TypedDict):
    code: NotRequired[str]
    # Which version `code` is, if one was asked for.
    codeVersion: NotRequired[int]


class ServiceDetails(ServiceSummary, ShownCode):
    versions: list[ServiceVersionFacts]


class ServiceReport(TypedDict):
    errors: list[ShownCodeFinding]
    warnings: list[ShownCodeFinding]
    secretsToSet: list[str]


class ServiceChange(Written):
    path: NotRequired[str]
    rev: NotRequired[int]
    changeId: NotRequired[str]
    unchanged: NotRequired[Literal[True]]
    # The version that a publish or a rollback made live.
    version: NotRequired[int]


class SavedService(ServiceReport, ServiceChange):
    """Code with `errors` gets no `version`. If its settings were not saved either, there is no `path`."""


class RequestLogLine(LogLine):
    at: str
    route: str
    version: int
    status: int


class RouteHealth(TypedDict):
    """How a route fared in the service's latest requests."""

    route: str
    requests: int
    failed: int
    medianMs: NotRequired[int]
    slowestMs: NotRequired[int]
    lastAt: NotRequired[str]
    lastStatus: NotRequired[int]
    lastFailedAt: NotRequired[str]


class ServiceLogs(TypedDict):
    lines: list[RequestLogLine]
    olderLeftOut: NotRequired[bool]
    health: list[RouteHealth]


class ListedSecret(TypedDict):
    name: str
    set: bool
    hosts: NotRequired[list[str]]
    at: NotRequired[str]
    by: NotRequired[str]


class SecretList(TypedDict):
    secrets: list[ListedSecret]


class ChangedSecret(TypedDict):
    id: str
    env: Env
    name: str
    set: bool
    hosts: NotRequired[list[str]]


class ServiceAnswer(TypedDict):
    """There is either a `failure`, or `headers` with `body` or `bodyBase64`."""

    status: int
    version: int
    logs: list[LogLine]
    failure: NotRequired[ServiceFailure]
    headers: NotRequired[dict[str, str]]
    # Text, or whatever JSON the service answered.
    body: NotRequired[Any]
    bodyBase64: NotRequired[str]
    # The body was cut, and `size` is that of the whole.
    truncated: NotRequired[bool]
    size: NotRequired[int]


LIST_SERVICES = Route(
    "/project/services/list", "List services.", ListServicesBody, ServiceList, needs="store.read"
)
READ_SERVICE = Route(
    "/project/services/read",
    "Read a service's settings, its latest versions and, if asked, its code.",
    ReadServiceBody,
    ServiceDetails,
    needs="store.read",
)
WRITE_SERVICE = Route(
    "/project/services/write",
    "Create a service, or change its settings.",
    WriteServiceBody,
    SavedService,
    needs="scripts.write",
    changes_env=True,
)
CHECK_SERVICE = Route(
    "/project/services/check",
    "Check code against a service's settings, and save nothing.",
    CheckServiceBody,
    ServiceReport,
    needs="scripts.write",
)
PUBLISH_SERVICE = Route(
    "/project/services/publish",
    "Check code and, if it has no errors, make it the service's live version.",
    PublishServiceBody,
    SavedService,
    needs="scripts.write",
    changes_env=True,
)
ROLLBACK_SERVICE = Route(
    "/project/services/rollback",
    "Make an earlier version of a service's code live.",
    RollbackServiceBody,
    SavedService,
    needs="scripts.write",
    changes_env=True,
)
READ_LOGS = Route(
    "/project/services/logs",
    "Read a service's latest log lines, and the health of its routes.",
    ServiceLogsBody,
    ServiceLogs,
    # Lines can hold whatever visitors sent, so reading the store is not enough.
    needs="scripts.write",
)
LIST_SECRETS = Route(
    "/project/services/secrets/list",
    "List a service's secrets, without their values.",
    ServiceBody,
    SecretList,
    needs="scripts.write",
)
SET_SECRET = Route(
    "/project/services/secrets/set",
    "Set a secret's value, and the hosts to which it may be sent.",
    SetSecretBody,
    ChangedSecret,
    needs="scripts.write",
    changes_env=True,
    live_change="Changing a live secret",
)
DELETE_SECRET = Route(
    "/project/services/secrets/delete",
    "Delete a secret's value.",
    SecretBody,
    ChangedSecret,
    needs="scripts.write",
    changes_env=True,
    live_change="Changing a live secret",
)
CALL_SERVICE = Route(
    "/public/service",
    "Run one of a service's routes, and show its log and why it failed.",
    CallServiceBody,
    ServiceAnswer,
    needs="scripts.write",
    further_rights="In `prod`, any method but GET and HEAD also needs `publish`.",
)
