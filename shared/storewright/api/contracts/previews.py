"""Seeing a store's pages and designs before they are live."""

from typing import Literal, NotRequired

from pydantic import Field, field_validator
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody
from storewright.content.templates.findings import RenderFinding
from storewright.jsontext import Json


class SiteAddressBody(StoreBody):
    address: str = Field(default="/", max_length=2000)

    @field_validator("address")
    @classmethod
    def _is_on_the_site(cls, address: str) -> str:
        if not address.startswith("/") or address[1:2] in ("/", "\\") or not address.isprintable():
            raise ValueError('give a path on the site, such as "/" or "/fr/about"')
        return address


PageExtent = Literal["page", "layout", "all"]


class RenderPageBody(SiteAddressBody):
    show: PageExtent = Field(
        default="all", description="The page's own markup; that in its layout, with no CSS; or everything."
    )


class RenderTemplateBody(StoreBody):
    template_id: str = Field(max_length=128)
    locale: str | None = Field(default=None)


class CanvasBody(SiteAddressBody):
    path: str | None = Field(default=None, description="Show this entry's page, even if it is a draft.")
    element_id: str | None = Field(default=None, description="Show this element alone, with its sample.")
    sources: bool = Field(default=False, description="Mark which stored value each part comes from.")


class MarkupBody(StoreBody):
    html: str | None = Field(default=None)
    markdown: str = Field(default="", max_length=400_000)


class PreviewDesignBody(StoreBody):
    tokens: Json
    html: str | None = Field(default=None, max_length=40_000)
    css: str = Field(default="", max_length=20_000)


class ReadDesignBody(StoreBody):
    preview_id: str = Field(max_length=100)


class ColoursBody(StoreBody):
    path: str = Field(
        max_length=500,
        pattern=r"^(attachment:[A-Za-z0-9_]{1,100}/[0-9a-f]{32}|[^:]+)$",
        description="A file's path, or the address of a chat's attachment.",
    )


class RenderedPage(TypedDict):
    status: int
    # The document that is shown, and its revision.
    path: NotRequired[str]
    rev: NotRequired[int]
    # Where a redirect leads.
    location: NotRequired[str]
    findings: list[RenderFinding]
    html: str


class RenderedTemplate(TypedDict):
    subject: str
    html: str
    findings: list[RenderFinding]


class PageLink(TypedDict):
    url: str
    # A link to the live site does not expire.
    expiresIn: NotRequired[int]


class PageSource(TypedDict):
    """Where to write to change a part of a page. The HTML names it by its place in `sources`."""

    kind: Literal["text", "rich", "picture", "section", "menu", "template"]
    path: str
    at: list[str | int]
    # The text that was shown, a picture's address, or a section's element.
    text: str
    # Of an entry.
    title: NotRequired[str]
    # All languages have this one value.
    isShared: NotRequired[bool]
    # There is no document at `path` yet, and it would be a translation of this one.
    original: NotRequired[str]
    # The document at `path` is not published, so the page shows its original's value.
    isHeldBack: NotRequired[bool]
    # Of a picture: where its description is.
    altAt: NotRequired[list[str | int]]
    # Of a menu's link: what it says in each locale.
    labels: NotRequired[dict[str, str]]
    # Of a template's own words: where they start in it, in code points.
    start: NotRequired[int]


class CanvasPage(TypedDict):
    address: str
    status: int
    path: str | None
    location: str | None
    html: str
    findings: list[RenderFinding]
    sources: NotRequired[list[PageSource]]


class CanvasFilesLink(TypedDict):
    # On the admin function.
    path: str
    expiresIn: int


class MarkupElement(TypedDict):
    tag: str
    attributes: dict[str, str]
    children: list["str | MarkupElement"]


class MarkupTree(TypedDict):
    nodes: list[str | MarkupElement]
    warning: NotRequired[str]


class DesignPreview(TypedDict):
    tokens: Json
    html: str


class NewDesignPreview(DesignPreview):
    previewId: str
    url: NotRequired[str]


class MainColours(TypedDict):
    # Each colour, in hexadecimal, with its weight.
    colours: dict[str, int]


RENDER_PAGE = Route(
    "/project/render", "Render and check a page.", RenderPageBody, RenderedPage, needs="store.read"
)
RENDER_TEMPLATE = Route(
    "/project/render/template",
    "Render a store template, such as an email, with sample data.",
    RenderTemplateBody,
    RenderedTemplate,
    needs="store.read",
)
MAKE_PAGE_LINK = Route(
    "/project/preview",
    "Make a link to a page. In demo it is signed, and expires.",
    SiteAddressBody,
    PageLink,
    needs="store.read",
)
RENDER_CANVAS = Route(
    "/project/canvas",
    "Render a page for an editor's frame, each node with its id. Redirects within the site are followed.",
    CanvasBody,
    CanvasPage,
    needs="store.read",
)
MAKE_CANVAS_FILES_LINK = Route(
    "/project/canvas/files",
    "Make a path under which demo's public files can be read with no token for a day.",
    StoreBody,
    CanvasFilesLink,
    needs="store.read",
)
PARSE_MARKUP = Route(
    "/project/markup",
    "Sanitise HTML or Markdown, and give it as a tree.",
    MarkupBody,
    MarkupTree,
    needs="store.read",
)
PREVIEW_DESIGN = Route(
    "/project/design/preview",
    "Keep design tokens for a week, with a page that shows them over the store's own.",
    PreviewDesignBody,
    NewDesignPreview,
    needs="styles.write",
)
READ_DESIGN = Route(
    "/project/design/read", "Read a design's preview.", ReadDesignBody, DesignPreview, needs="store.read"
)
READ_COLOURS = Route(
    "/project/design/colours",
    "Find the main colours of a picture in the store or in a chat.",
    ColoursBody,
    MainColours,
    needs="store.read",
)
