"""Looking at a page through a real browser."""

from typing import Literal, NotRequired

from pydantic import Field, field_validator
from typing_extensions import TypedDict

from storewright.api.contracts.look_shapes import Action
from storewright.api.contracts.route import Route, StoreBody
from storewright.api.shapes import Shape

# Chromium draws no taller picture.
WHOLE_HEIGHT = 16_000


class LookOptions(Shape):
    """What to open, what to do there, and what to show."""

    address: str = Field(default="/", max_length=2000)
    width: int = Field(default=1280, ge=280, le=2560)
    color_scheme: Literal["light", "dark"] = Field(default="light")
    actions: list[Action] = Field(default_factory=list, max_length=20)
    element: str | None = Field(default=None, max_length=500)
    # Without it: the first part or, after actions, what the window shows.
    part: int | None = Field(default=None, ge=1, le=100)
    whole_page: bool = Field(default=False)
    checks: bool = Field(default=True)

    @field_validator("address")
    @classmethod
    def _is_on_the_site(cls, address: str) -> str:
        if not address.startswith("/") or address[1:2] in ("/", "\\") or not address.isprintable():
            raise ValueError('give a path on the site, such as "/" or "/fr/about"')
        return address

    @property
    def height(self) -> int:
        """The window's height, which is a phone's or a laptop's."""
        return 844 if self.width < 700 else 800

    @property
    def is_touch_screen(self) -> bool:
        return self.width <= 820


class LookBody(LookOptions, StoreBody):
    proposed: str | None = Field(
        default=None,
        pattern=r"^(rel|link)_[A-Za-z0-9]{1,40}$",
        description="A release or a client's link. The look is at the live site with its changes.",
    )


class LookOrder(Shape):
    """What core sends the browser function."""

    options: LookOptions
    # The site takes it for one view of one store, for a short time.
    site_pass: str = Field(max_length=4000)
    # The origins at which visitors know this site. What a page asks of them, the site answers.
    origins: list[str] = Field(default_factory=list, max_length=100)


class Picture(TypedDict):
    mimeType: str
    # In base64.
    data: str
    width: int
    height: int


class LookFinding(TypedDict):
    check: str
    message: str
    selector: NotRequired[str]
    template: NotRequired[str]
    # How many nodes have it, if more than one, and which part of a long page shows the first.
    count: NotRequired[int]
    part: NotRequired[int]


class Seen(TypedDict):
    # Where the page was at the end.
    address: str
    status: int
    title: str
    picture: Picture
    part: int
    parts: int
    findings: list[LookFinding]


class BrowserStatus(TypedDict):
    isAvailable: bool
    # If not: how to get one.
    advice: NotRequired[str]
    # For the operator, where the browser is a function of its own.
    url: NotRequired[str]


LOOK = Route(
    "/project/look",
    "Open a page in a browser, try it, and get its picture and faults. Nothing is sent or ordered.",
    LookBody,
    Seen,
    needs="store.read",
)
READ_BROWSER = Route(
    "/project/browser",
    "Read whether there is a browser to look with, and how to get one.",
    StoreBody,
    BrowserStatus,
    needs="store.read",
)
