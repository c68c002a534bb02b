"""Going back: the working copy to an earlier moment, and the live site to an earlier edition."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.comparison import ReviewId, ReviewLine
from storewright.api.contracts.history import ChangedDocument, Conflict
from storewright.api.contracts.route import STRUCTURE_RIGHTS, Route, StoreBody, WriteBody, Written

LIVE = "live"
START = "start"

Target = Annotated[str, Field(min_length=1, max_length=100)]


class GoBackBody(WriteBody):
    to: Target
    dry_run: bool = False
    review_id: ReviewId | None = Field(
        default=None, description="From a dry run. If it is outdated, nothing is changed."
    )
    cursor: str | None = Field(default=None, description="With a dry run: the next hundred documents.")


class RestoreBody(GoBackBody):
    to: Target = Field(description='A change\'s id, an ISO time, "live", or "start".')


class RollBackBody(GoBackBody):
    to: Target = Field(description="An edition's id.")


class ListEditionsBody(StoreBody):
    limit: int = Field(default=10, ge=1, le=25)
    cursor: str | None = None


class Restored(Written):
    to: str
    # The first hundred of the `total`.
    changes: list[ChangedDocument]
    total: int
    # What is not as it was then, each with the reason.
    conflicts: list[Conflict]
    changeId: NotRequired[str]
    dryRun: NotRequired[Literal[True]]
    # With a dry run: all of it in a sentence, the first lines of its review, and the way to more `changes`.
    summary: NotRequired[str]
    review: NotRequired[list[ReviewLine]]
    reviewId: NotRequired[str]
    cursor: NotRequired[str]
    # With a dry run: the releases that will go live all the same, unless they are cancelled.
    scheduled: NotRequired[list[str]]


class Edition(TypedDict):
    """The live site just after a change to it. The one that came with the store has no maker."""

    # That change's id, or "start".
    id: str
    title: str
    at: str
    subject: NotRequired[str]
    via: NotRequired[str]
    # Visitors get this one.
    current: NotRequired[Literal[True]]


class EditionPage(TypedDict):
    editions: list[Edition]
    cursor: NotRequired[str]


RESTORE = Route(
    "/project/restore",
    "Put the working copy back to an earlier moment, or to what is live, as one change.",
    RestoreBody,
    Restored,
    needs="content.write",
    or_needs=STRUCTURE_RIGHTS,
    also_needs=("store.read",),
    dry_run_needs="store.read",
)
LIST_EDITIONS = Route(
    "/project/editions/list",
    "List the live site's editions, newest first.",
    ListEditionsBody,
    EditionPage,
    needs="store.read",
)
ROLL_BACK = Route(
    "/project/editions/roll-back",
    "Put the live site back to an earlier edition. The working copy stays as it is.",
    RollBackBody,
    Restored,
    needs="publish",
    also_needs=("store.read",),
    dry_run_needs="store.read",
)
