"""Scheduled releases. A publish with `at` or `until` makes one."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.history import Conflict
from storewright.api.contracts.previews import PageLink
from storewright.api.contracts.route import ReleaseId, Route, StoreBody, WriteBody, Written

# "live" is published and waits to be taken back; "published" stays.
ReleaseStatus = Literal[
    "scheduled", "publishing", "live", "takingBack", "published", "takenBack", "cancelled", "failed"
]


class ListReleasesBody(StoreBody):
    ended: bool = Field(default=False, description="Also those that have ended with nothing left to tell.")
    cursor: str | None = None


class ReleaseBody(StoreBody):
    release_id: ReleaseId


class CancelReleaseBody(WriteBody):
    release_id: ReleaseId
    only_until: bool = Field(default=False, description="Cancel only the taking back, so that it stays live.")


class TimesBody(StoreBody):
    at: str | None = None
    until: str | None = None


class Schedule(TypedDict):
    schedule: str


class ShownRelease(TypedDict):
    releaseId: str
    status: ReleaseStatus
    # What it holds, and what is to happen to it or has, each in a sentence.
    summary: str
    schedule: str
    total: int
    subject: str
    at: str
    until: NotRequired[str]
    # Its publish, once that is made.
    changeId: NotRequired[str]
    # What did not go as planned. It needs attention until it is dismissed.
    problem: NotRequired[str]
    needsAttention: NotRequired[Literal[True]]
    conflicts: NotRequired[list[Conflict]]


class ReleasePage(TypedDict):
    releases: list[ShownRelease]
    cursor: NotRequired[str]


class CancelledRelease(Written):
    release: ShownRelease


LIST_RELEASES = Route(
    "/project/releases/list",
    "List the releases that are still to happen or need attention, soonest first.",
    ListReleasesBody,
    ReleasePage,
    needs="store.read",
)
READ_TIMES = Route(
    "/project/releases/times",
    "Check a release's times, and say them by the store's clocks.",
    TimesBody,
    Schedule,
    needs="store.read",
)
PREVIEW_RELEASE = Route(
    "/project/releases/preview",
    "Make a day's link to a release's review, and to the site as the release would leave it.",
    ReleaseBody,
    PageLink,
    needs="store.read",
)
CANCEL_RELEASE = Route(
    "/project/releases/cancel",
    "Cancel what is still to happen of a release. One that is live stays live.",
    CancelReleaseBody,
    CancelledRelease,
    needs="publish",
    also_needs=("store.read",),
)
DISMISS_RELEASE = Route(
    "/project/releases/dismiss",
    "Note that a release's problem has been seen.",
    ReleaseBody,
    ShownRelease,
    needs="publish",
    also_needs=("store.read",),
)
