"""History's list of changes, with their titles, states and groups."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import ChangeId, Route, StoreBody
from storewright.content.documents.paths import Env

ChangeState = Literal["unpublished", "live", "undone", "replaced"]


class ListChangesBody(StoreBody):
    subject: str | None = Field(default=None, max_length=400, description="Only this person's.")
    via: str | None = Field(default=None, pattern=r"^[a-z]{1,20}$", description="Only those made this way.")
    path: str | None = Field(default=None, description="Only those to this entry, in any language.")
    state: Literal["unpublished", "live", "undone"] | None = None
    grouped: bool = Field(default=False, description="Give a client's run of calls as its newest change.")
    group: str | None = Field(
        default=None,
        pattern=r"^[\w:-]{1,100}\.\.[\w:-]{1,100}$",
        description="Only the changes of this group.",
    )
    limit: int = Field(default=10, ge=1, le=25)
    cursor: str | None = None


class DescribeChangeBody(StoreBody):
    change_id: ChangeId


class ChangeFacts(TypedDict):
    changeId: str
    env: Env
    subject: str
    via: str
    at: str
    undoes: NotRequired[str]


class ChangeStanding(TypedDict):
    """A change is `replaced` if later work has left nothing of it, on the site or to publish."""

    state: ChangeState
    partlyLive: NotRequired[Literal[True]]
    partlyUndone: NotRequired[Literal[True]]
    # It is undone in the working copy, and that is not published yet.
    stillLive: NotRequired[Literal[True]]
    undoneBy: NotRequired[str]


class ChangeGroup(TypedDict):
    id: str
    title: str
    count: int
    since: str


class ListedChange(ChangeFacts, ChangeStanding):
    title: str
    paths: list[str]
    morePaths: NotRequired[Literal[True]]
    # The job that is still writing it. On prod, none of that is live yet.
    unfinishedJob: NotRequired[str]
    # The run of calls of which it is the newest, and for which it stands.
    group: NotRequired[ChangeGroup]


class ChangePage(TypedDict):
    changes: list[ListedChange]
    cursor: NotRequired[str]


class ChangeMakers(TypedDict):
    subjects: list[str]
    vias: list[str]


LIST_CHANGES = Route(
    "/project/changes/list",
    "List the change sets, newest first.",
    ListChangesBody,
    ChangePage,
    needs="store.read",
)
DESCRIBE_CHANGE = Route(
    "/project/changes/describe",
    "Read one change set's title and state.",
    DescribeChangeBody,
    ListedChange,
    needs="store.read",
)
LIST_MAKERS = Route(
    "/project/changes/makers",
    "List the people who have made changes, and the ways in which they did.",
    StoreBody,
    ChangeMakers,
    needs="store.read",
)
