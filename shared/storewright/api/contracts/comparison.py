"""Reviews: what is unpublished, what a change did, or what a call would do, in an owner's words."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import ChangeId, ReleaseId, Route, StoreBody
from storewright.api.gate import RehearsalId
from storewright.content.comparison.records import Action, Difference

ReviewId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,200}$")]


class ReviewBody(StoreBody):
    """With no id and no `paths`, it is about all that is unpublished."""

    change_id: ChangeId | None = Field(default=None, description="A past change.")
    rehearsal_id: RehearsalId | None = Field(default=None, description="What a card's call would write.")
    review_id: ReviewId | None = Field(default=None, description="What a dry run reviewed.")
    release_id: ReleaseId | None = Field(default=None, description="What a scheduled release holds.")
    paths: list[str] | None = Field(
        default=None, max_length=200, description="What a publish of only these would carry."
    )
    cursor: str | None = None


class GroupBody(ReviewBody):
    group: str = Field(max_length=1000, description="As a line of the review gives it.")


class EntryBody(ReviewBody):
    path: str = Field(max_length=1000, description="As a line of the review gives it.")


class DifferencesBody(EntryBody):
    whole: bool = Field(default=False, description="Give each changed text whole, with nothing folded.")


class BreaksBody(StoreBody):
    review_id: ReviewId
    cursor: str | None = None


class ReviewLine(TypedDict):
    """One entry, with its `path`, or a group of `count` entries, with its `group`."""

    headline: str
    action: Action
    count: int
    path: NotRequired[str]
    # All of the entry's documents that differ.
    documents: NotRequired[list[str]]
    group: NotRequired[str]


class LinesPage(TypedDict):
    lines: list[ReviewLine]
    cursor: NotRequired[str]


class Review(LinesPage):
    summary: str
    # How many documents differ. An entry has one for each language.
    total: int


class DocumentDifferences(TypedDict):
    path: str
    # For an entry of a store with several languages.
    language: NotRequired[str]
    differences: list[Difference]


class EntryDifferences(TypedDict):
    title: str
    headline: str
    # A document's differences may go on in the next page.
    documents: list[DocumentDifferences]
    # It is code or design, so other pages change with it.
    affectsPages: NotRequired[Literal[True]]
    cursor: NotRequired[str]


class AffectedPage(TypedDict):
    path: str
    title: str


class AffectedPages(TypedDict):
    """With `everyPage`, none is listed."""

    sentence: str
    everyPage: bool
    total: int
    pages: list[AffectedPage]
    cursor: NotRequired[str]


class Break(TypedDict):
    """A fault that a page would have after a publish, and has not now."""

    # As in a render's findings.
    check: str
    message: str
    # The finding itself, with how to mend it.
    detail: str
    # The first page that has it, and how many more of those just checked.
    title: str
    address: str
    morePages: NotRequired[int]
    # The document to mend.
    path: str


class Breaks(TypedDict):
    breaks: list[Break]
    # How many have been checked so far, of the pages that the publish may change.
    checked: int
    total: int
    cursor: NotRequired[str]


REVIEW = Route(
    "/project/review",
    "Read a review: its summary, and a line for each entry or group of entries.",
    ReviewBody,
    Review,
    needs="store.read",
)
REVIEW_GROUP = Route(
    "/project/review/group", "List the entries of a review's group.", GroupBody, LinesPage, needs="store.read"
)
REVIEW_ENTRY = Route(
    "/project/review/entry",
    "Read every difference of one entry of a review, in all its languages.",
    DifferencesBody,
    EntryDifferences,
    needs="store.read",
)
REVIEW_BREAKS = Route(
    "/project/review/breaks",
    "Find the dead links, missing images and template errors that a reviewed publish would cause.",
    BreaksBody,
    Breaks,
    needs="store.read",
)
REVIEW_PAGES = Route(
    "/project/review/pages",
    "List the pages that a review's template, element, file or design affects.",
    EntryBody,
    AffectedPages,
    needs="store.read",
)
