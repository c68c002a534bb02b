"""What each agent is told of the person's screen: the `ctx` of a turn."""

from typing import Annotated

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.jsontext import Json

Name = Annotated[str, Field(min_length=1, max_length=400)]


class Region(Shape):
    """A part of the preview: a document's field, or markup that a template renders."""

    path: Name | None = None
    field: Name | None = None
    selector: Name | None = None
    schema_id: Name | None = None
    template_version: int | None = None
    element_id: Name | None = None
    text: str | None = Field(default=None, max_length=2000)


class DesignContext(Shape):
    design_draft: Json | None = Field(default=None, description="Unsaved values of setup/design.")


class CodeContext(DesignContext):
    path: Name | None = Field(default=None, description="The open document or file.")
    address: Name | None = Field(default=None, description="The page in the preview.")
    schema_id: Name | None = None
    template_id: Name | None = None
    element_id: Name | None = None
    contexts: list[Region] = Field(default_factory=list, max_length=20)


class WebContext(Shape):
    path: Name = Field(description="The open page or entry.")
    values: Json | None = Field(default=None, description="Its unsaved values.")
    contexts: list[Region] = Field(default_factory=list, max_length=20)
    fail_read: bool = Field(
        default=False, description="Makes every read of a template fail, to try the guard."
    )


class SchemaContext(Shape):
    """Each key but the id is unsaved state."""

    schema_id: Name
    fields: list[Json] | None = None
    locked: bool | None = None


class TemplateContext(Shape):
    """Each key but the id is unsaved state."""

    template_id: Name
    name: str | None = None
    subject: str | None = None
    data: str | None = None
    sample: Json | None = None


class ElementContext(Shape):
    """Each key but the id is unsaved state."""

    element_id: Name
    name: str | None = None
    fields: list[Json] | None = None
    html: str | None = None
    css: str | None = None
    js: str | None = None
    sample: Json | None = None
