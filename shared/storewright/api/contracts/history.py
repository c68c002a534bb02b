"""A store's history: versions, change sets, undo and publishing."""

from typing import Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.changes import ListedChange
from storewright.api.contracts.comparison import Break, ReviewId, ReviewLine
from storewright.api.contracts.route import STRUCTURE_RIGHTS, ChangeId, Route, StoreBody, WriteBody, Written
from storewright.content.documents.paths import Env

DocumentAction = Literal["created", "updated", "deleted", "purged"]
# `blocked`: conflicts left everything as it was. `already`: there was nothing to take back.
UndoOutcome = Literal["undone", "partly", "blocked", "already"]


class ListVersionsBody(StoreBody):
    path: str
    cursor: str | None = None


class ReadChangeBody(StoreBody):
    change_id: ChangeId
    cursor: str | None = None


class UndoBody(WriteBody):
    undo: ChangeId


class PublishBody(WriteBody):
    paths: list[str] | None = Field(default=None, max_length=2000)
    changes: list[ChangeId] | None = Field(default=None, max_length=100)
    review_id: ReviewId | None = Field(default=None, description="From a dry run: exactly that, or nothing.")
    at: str | None = Field(
        default=None, description="Make a release for then. With no offset, in `timeZone`."
    )
    until: str | None = Field(default=None, description="Take it back then.")
    dry_run: bool = False
    force: bool = False
    diff: bool = Field(default=False, description="With a dry run: show demo against prod, key by key.")
    cursor: str | None = Field(default=None, description="With a dry run: the next hundred documents.")


class KeyDifference(TypedDict):
    """A side is absent where the key is. A long value is cut to an excerpt."""

    key: str
    before: NotRequired[Any]
    after: NotRequired[Any]


class ChangedDocument(TypedDict):
    path: str
    action: DocumentAction
    diff: NotRequired[list[KeyDifference]]
    # How many differences `diff` leaves out.
    moreKeys: NotRequired[int]


class Conflict(TypedDict):
    """A document that was left as it is, wholly or at these keys."""

    path: str
    keys: list[str]
    moreKeys: NotRequired[int]
    # Why, if it is not that the keys were changed meanwhile.
    message: NotRequired[str]


class ConflictInWords(TypedDict):
    """The conflict at the same place in `conflicts`, for a person."""

    title: str
    why: str


class ChangeWithDocuments(ListedChange):
    documents: list[ChangedDocument]


class ChangeDetails(TypedDict):
    """`changes` holds the one change, with a page of its documents."""

    changes: list[ChangeWithDocuments]
    # The change in a sentence, and the first lines of its review.
    summary: str
    review: list[ReviewLine]
    cursor: NotRequired[str]


class DocumentVersion(TypedDict):
    """The keys from `changeId` on are its change's. A version that came with the store has none."""

    version: int
    action: DocumentAction
    keys: list[str]
    changeId: NotRequired[str]
    env: NotRequired[Env]
    subject: NotRequired[str]
    via: NotRequired[str]
    at: NotRequired[str]
    undoes: NotRequired[str]


class VersionPage(TypedDict):
    path: str
    versions: list[DocumentVersion]
    cursor: NotRequired[str]


class Undone(Written):
    outcome: UndoOutcome
    summary: str
    # The change's id, unless the outcome is `blocked`.
    undone: NotRequired[str]
    env: Env
    # The first hundred of the `total`.
    restored: list[ChangedDocument]
    total: int
    conflicts: list[Conflict]
    conflictsInWords: NotRequired[list[ConflictInWords]]
    # The undo's own change, if it changed anything.
    changeId: NotRequired[str]
    # The change had been published, and is undone in demo only.
    live: NotRequired[Literal[True]]


class Needed(TypedDict):
    """A document, or a part of one, that goes with what was chosen."""

    path: str
    why: str


class Published(Written):
    # The first hundred of the `total`.
    changes: list[ChangedDocument]
    total: int
    conflicts: list[Conflict]
    conflictsInWords: NotRequired[list[ConflictInWords]]
    changeId: NotRequired[str]
    dryRun: NotRequired[Literal[True]]
    # With a dry run: all of it in a sentence, the first lines of its review, and the way to more `changes`.
    summary: NotRequired[str]
    review: NotRequired[list[ReviewLine]]
    cursor: NotRequired[str]
    reviewId: NotRequired[str]
    # What goes too and changes other pages, so that the publish takes its `reviewId`; and what else goes too.
    # Each page of a dry run has those of its own `changes`, and the first has the first hundred.
    alsoPublishes: NotRequired[list[Needed]]
    brings: NotRequired[list[Needed]]
    breaks: NotRequired[list[Break]]
    # Says so if `breaks` is not of all pages. `/project/review/breaks` goes on from `breaksCursor`.
    unchecked: NotRequired[str]
    breaksCursor: NotRequired[str]
    # With `at` or `until`: the release, and its times in a sentence.
    releaseId: NotRequired[str]
    schedule: NotRequired[str]
    # With a dry run: a sentence for each release that is still to go live. Its work counts as unpublished.
    scheduled: NotRequired[list[str]]


class UnpublishedCount(TypedDict):
    total: int


LIST_VERSIONS = Route(
    "/admin/versions",
    "List a document's versions, newest first.",
    ListVersionsBody,
    VersionPage,
    needs="store.read",
)
READ_CHANGE = Route(
    "/project/changes/read",
    "Read what a change set did to each document.",
    ReadChangeBody,
    ChangeDetails,
    needs="store.read",
)
# It works in the change's environment, whichever the body names, so the commit asks for `publish` there.
UNDO = Route(
    "/project/changes/undo",
    "Undo a change set. A change to the live site takes the right to publish.",
    UndoBody,
    Undone,
    needs="content.write",
    or_needs=(*STRUCTURE_RIGHTS, "publish"),
    also_needs=("store.read",),
    writes_documents=True,
)
PUBLISH = Route(
    "/project/publish",
    "Publish demo's changes to the live site.",
    PublishBody,
    Published,
    needs="publish",
    also_needs=("store.read",),
    dry_run_needs="store.read",
)
COUNT_UNPUBLISHED = Route(
    "/project/publish/count",
    "Count the documents that have changed in demo since they were last published.",
    StoreBody,
    UnpublishedCount,
    needs="store.read",
)
