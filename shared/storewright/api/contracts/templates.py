"""A check of a template that is still being written."""

from typing import Literal

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody

_MAX_CHARACTERS = 500_000


class CheckTemplateBody(StoreBody):
    kind: Literal["page", "layout", "mail"] = Field(default="page", description='An element is a "page".')
    html: str = Field(default="", max_length=_MAX_CHARACTERS)
    css: str = Field(default="", max_length=_MAX_CHARACTERS)


class TemplateProblem(TypedDict):
    part: Literal["html", "css"]
    line: int | None
    message: str


class CheckedTemplate(TypedDict):
    problems: list[TemplateProblem]


CHECK_TEMPLATE = Route(
    "/project/templates/check",
    "Say why a template could not be saved, with the line of each fault. Nothing is written.",
    CheckTemplateBody,
    CheckedTemplate,
    needs="templates.write",
)
