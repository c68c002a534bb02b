"""Exact search over all that a store holds, and replacing."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.comparison import ReviewId, ReviewLine
from storewright.api.contracts.history import ChangedDocument, Conflict
from storewright.api.contracts.route import STRUCTURE_RIGHTS, Route, StoreBody, WriteBody, Written

Sought = Annotated[str, Field(min_length=1, max_length=1000)]
Paths = Annotated[
    list[str] | None,
    Field(min_length=1, max_length=200, description="Only these locales, folders and documents."),
]


class FindTextBody(StoreBody):
    search: Sought
    paths: Paths = None
    limit: int = Field(default=20, ge=1, le=50)
    cursor: str | None = None


class ReplaceTextBody(WriteBody):
    search: Sought
    replace: str = Field(max_length=2000, description="It is written as text, wherever it lands.")
    paths: Paths = None
    inside_words: bool = Field(default=False, description="Also where it is part of a longer word.")
    dry_run: bool = False
    review_id: ReviewId | None = Field(default=None, description="From a dry run: exactly that, or nothing.")
    cursor: str | None = Field(default=None, description="With a dry run: more of what is left.")


class Occurrence(TypedDict):
    path: str
    # Dotted. "@id" is the document's own id or name, and "content" a file's text.
    key: str
    # Around the first match there.
    excerpt: str
    # How many matches there are, if several.
    count: NotRequired[int]


class LeftMatch(Occurrence):
    reason: str


class LeftReason(TypedDict):
    count: int
    why: str


class Occurrences(TypedDict):
    results: list[Occurrence]
    # How many results there are, on all pages.
    total: int
    # On the first page: how often it occurs in other capitals, by spelling.
    otherSpellings: NotRequired[dict[str, int]]
    cursor: NotRequired[str]
    warning: NotRequired[str]


class ReplacedText(Written):
    # Documents, and the first few of them.
    total: int
    changes: list[ChangedDocument]
    summary: str
    # A page of the `leftTotal` rows, and all their matches counted by reason.
    left: list[LeftMatch]
    leftTotal: int
    leftBecause: dict[str, LeftReason]
    otherSpellings: NotRequired[dict[str, int]]
    cursor: NotRequired[str]
    # Documents that were edited while it ran, and are left as they are.
    conflicts: NotRequired[list[Conflict]]
    changeId: NotRequired[str]
    dryRun: NotRequired[Literal[True]]
    review: NotRequired[list[ReviewLine]]
    reviewId: NotRequired[str]


FIND_TEXT = Route(
    "/project/text/find",
    "Find an exact text in entries, templates, elements, mails, settings and text files.",
    FindTextBody,
    Occurrences,
    needs="store.read",
)
REPLACE_TEXT = Route(
    "/project/text/replace",
    "Replace a text wherever it is words, as one change, and list the matches that are left.",
    ReplaceTextBody,
    ReplacedText,
    needs="content.write",
    or_needs=STRUCTURE_RIGHTS,
    also_needs=("store.read",),
    changes_env=True,
    writes_documents=True,
)
