"""Pictures of the pages that a review affects, before and after."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.comparison import ReviewBody
from storewright.api.contracts.looks import Picture
from storewright.api.contracts.route import Route


class PicturedBody(ReviewBody):
    path: str = Field(max_length=1000, description="As a line of the review gives it.")


class PicturesBody(ReviewBody):
    page: str = Field(max_length=1000, description="A `page` from /project/review/pictured.")
    width: Literal[390, 1280] = 1280


class PicturedPage(TypedDict):
    page: str
    title: str


class PicturedPages(TypedDict):
    pages: list[PicturedPage]


class ChangedRegion(TypedDict):
    """In the picture's pixels."""

    left: int
    top: int
    width: int
    height: int


class MarkedPicture(Picture):
    address: str
    regions: list[ChangedRegion]


class BeforeAndAfter(TypedDict):
    """A side is missing if visitors get no such page there. With no regions, the two look the same."""

    before: NotRequired[MarkedPicture]
    after: NotRequired[MarkedPicture]
    # What the pictures lack, and so may differ unmarked: what other sites serve, or a very long page's end.
    leftOut: NotRequired[list[Literal["outside", "end"]]]


PICTURED_PAGES = Route(
    "/project/review/pictured",
    "List the pages on which a line of a review shows: an entry's own, or a few that share a template.",
    PicturedBody,
    PicturedPages,
    needs="store.read",
)
PICTURES = Route(
    "/project/review/pictures",
    "Get a page's pictures before and after what is reviewed, with the changed regions. Kept for a week.",
    PicturesBody,
    BeforeAndAfter,
    needs="store.read",
)
