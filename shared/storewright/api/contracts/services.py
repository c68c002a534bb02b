"""A store's services: their settings, code, secrets and logs, and calling them.

The tools accept the same settings as the routes, so that a tool refuses a secret before it sends anything.
"""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator
from typing_extensions import TypedDict

from storewright.api.contracts.documents import Written
from storewright.api.contracts.route import Route, StoreBody, WriteBody
from storewright.api.shapes import Shape
from storewright.content.documents.paths import Env
from storewright.content.services import declarations as rules
from storewright.content.services.records import (
    MAX_VERSION,
    LogLine,
    ServiceFacts,
    ServiceFailure,
    ServiceVersionFacts,
    ShownCodeFinding,
)
from storewright.jsontext import Json, encode, size_of

# With its settings and versions, it must fit one tool result.
MAX_CODE_BYTES = 48_000
DEFAULT_LOG_LINES = 50
_MIN_SECRET_CHARACTERS = 8
_MAX_SECRET_CHARACTERS = 8000


def _matching(pattern: re.Pattern[str], advice: str, tidy: Callable[[str], str] = str) -> AfterValidator:
    def checked(text: str) -> str:
        tidied = tidy(text)
        if not pattern.fullmatch(tidied):
            raise ValueError(advice)
        return tidied

    return AfterValidator(checked)


def _address(text: str) -> str:
    return text.strip().lower().removesuffix("/")


def _fitting(code: str) -> str:
    if size_of(code) > MAX_CODE_BYTES:
        raise ValueError(f"code is at most {MAX_CODE_BYTES // 1000} KB. Split it over several services")
    if "\0" in code:
        raise ValueError("code cannot hold a NUL character; write it as \\0")
    return code


_UPPER = BeforeValidator(lambda method: method.upper() if isinstance(method, str) else method)
_NAME_ADVICE = "a name is capitals, digits and _, as in API_BASE"

ServiceId = Annotated[str, _matching(rules.SERVICE_ID, "an id is up to 64 letters, digits, _ and -")]
Name = Annotated[str, _matching(rules.NAME, _NAME_ADVICE)]
Host = Annotated[
    str,
    _matching(rules.HOST, 'give a whole host, as in "api.example.com", with no scheme, path or *', _address),
]
Origin = Annotated[
    str, _matching(rules.ORIGIN, 'give an origin, as in "https://example.com", or "*"', _address)
]
Code = Annotated[str, AfterValidator(_fitting)]
Note = Annotated[str, Field(max_length=200)]


class DeclaredRoute(Shape):
    method: Annotated[Literal["GET", "POST", "PUT", "PATCH", "DELETE"], _UPPER]
    path: Annotated[str, _matching(rules.ROUTE_PATH, 'give a path like "/hook", "/orders/:id" or "/files/*"')]


class ServiceSettings(Shape):
    """Each setting that is given replaces the stored one whole."""

    id: ServiceId
    description: Note | None = None
    routes: list[DeclaredRoute] | None = Field(
        default=None, max_length=30, description='Under /fn/{id}: "/hook", "/orders/:id".'
    )
    egress: list[Host] | None = Field(default=None, max_length=20, description="The hosts that it may fetch.")
    env: Json | None = Field(default=None, description="Plain values, read as env.NAME.")
    origins: list[Origin] | None = Field(
        default=None, max_length=20, description="Other sites whose pages may call it."
    )
    secret_names: list[Name] | None = Field(
        default=None, max_length=20, description="Names only, never values."
    )
    enabled: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_secret_values(cls, data: Any) -> Any:
        if isinstance(data, dict) and any(data.get(key) for key in ("secrets", "secretValues", "values")):
            raise ValueError(f"A secret's value is never accepted here. {rules.HOW_TO_SET_A_SECRET[:-1]}")
        return data

    @field_validator("env")
    @classmethod
    def _plain(cls, env: Json) -> Json:
        for name, value in env.items():
            if rules.is_credential_name(name) or list(rules.credentials_in(f"{name} {value}")):
                shown = name if rules.NAME.fullmatch(name) else "an entry"
                raise ValueError(f"{shown} looks like a credential. {rules.HOW_TO_SET_A_SECRET[:-1]}")
            if not rules.NAME.fullmatch(name):
                raise ValueError(_NAME_ADVICE)
        return env

    def given(self) -> Json:
        """Gives the settings that are set, under their names on the wire."""
        names = ServiceSettings.model_fields.keys() - {"id"}
        return self.model_dump(by_alias=True, include=names, exclude_none=True)


class ServiceCall(Shape):
    id: ServiceId
    method: Annotated[Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"], _UPPER] = Field(default="GET")
    path: str = Field(
        default="/", max_length=4000, description='Under /fn/{id}, with any query: "/hook?a=1".'
    )
    headers: dict[str, str] = Field(default_factory=dict)
    body: str | None = Field(default=None, description="Text, or JSON as text.")

    @field_validator("body", mode="before")
    @classmethod
    def _as_text(cls, body: Any) -> Any:
        return body if isinstance(body, str) else encode(body).decode()

    @field_validator("path")
    @classmethod
    def _is_a_path(cls, path: str) -> str:
        if not path.startswith("/"):
            raise ValueError('give the route\'s path, such as "/hook"')
        return path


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
    hosts: list[Host] = Field(default_factory=list, max_length=10)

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
