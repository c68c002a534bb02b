"""A service's settings and a call to it, which tools and routes both take.

So a tool refuses a secret before it sends anything. They are apart from the routes, which load later.
"""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from storewright.api.shapes import Shape
from storewright.content.services import declarations as rules
from storewright.jsontext import Json, encode, size_of

# With its settings and versions, it must fit one tool result.
MAX_CODE_BYTES = 48_000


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
EgressHost = Annotated[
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
    egress: list[EgressHost] | None = Field(
        default=None, max_length=20, description="The hosts that it may fetch."
    )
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
