"""What an editor says of its screen, at the start of a turn and with each result."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_DOCUMENT_BYTES
from storewright.jsontext import Json, size_of

Short = Annotated[str, Field(max_length=500)]


class _Partial(Shape):
    """A shape that ignores other keys: an editor may know more of a thing than the server needs."""

    model_config = ConfigDict(extra="ignore")


class Ref(Shape):
    type: Literal["page", "template", "visualComponent"]
    id: str = Field(max_length=300, description="A page's id; \"layout\" or a template's; an element's.")


class OpenPage(_Partial):
    id: Short
    title: Short | None = None
    slug: Short | None = None


class OpenSite(_Partial):
    pages: list[OpenPage] = Field(default_factory=list, max_length=1000)


class SiteSnapshot(Shape):
    page: OpenPage | None = None
    current_document: Ref | None = None
    site: OpenSite = Field(default_factory=OpenSite)
    selected_node_id: Short | None = None
    active_breakpoint_id: Short = "desktop"
    locale: Short | None = None

    @property
    def current(self) -> Ref:
        return self.current_document or Ref(type="page", id=self.page.id if self.page else "home")


class OpenCollection(_Partial):
    id: Short
    label: Short | None = None


class OpenEntry(_Partial):
    id: Short
    table_id: Short
    title: Short | None = None
    slug: Short | None = None
    status: Short | None = None
    fields: Json = Field(default_factory=dict)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if size_of(self.fields) > MAX_DOCUMENT_BYTES:
            raise ValueError("its fields are larger than a document may be")
        return self


class SignedInUser(_Partial):
    id: Short
    display_name: Short | None = None


class ContentSnapshot(Shape):
    collections: list[OpenCollection] = Field(default_factory=list, max_length=500)
    active_table_id: Short | None = None
    active_document: OpenEntry | None = None
    current_user: SignedInUser | None = None
    locale: Short | None = None


def snapshot_for(toolset: str) -> type[Shape]:
    return SiteSnapshot if toolset == "site" else ContentSnapshot


def as_editor(snapshot: Shape) -> Json:
    """The snapshot as tools find it in `ctx.editor`."""
    return snapshot.model_dump(by_alias=True, exclude_defaults=True)
