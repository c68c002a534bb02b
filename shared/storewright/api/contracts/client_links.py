"""Links that show chosen changes to someone with no account."""

from typing import NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import ChangeId, ReleaseId, Route, StoreBody, WriteBody


class MakeLinkBody(WriteBody):
    """With none of `paths`, `changes` and `releaseId`, it shows all that is unpublished now."""

    paths: list[str] | None = Field(default=None, max_length=200)
    changes: list[ChangeId] | None = Field(default=None, max_length=100)
    review_id: str | None = Field(default=None, max_length=200, description="From a publish's dry run.")
    release_id: ReleaseId | None = None
    label: str = Field(default="", max_length=100, description="Whom it is for. Only members see this.")
    days: float = Field(default=7, gt=0, le=30, description="How long it lasts.")


class WithdrawLinkBody(StoreBody):
    link_id: str = Field(pattern=r"^[A-Za-z0-9_]{1,40}$")


class ShownLink(TypedDict):
    linkId: str
    label: str
    summary: str
    subject: str
    madeAt: str
    endsAt: str
    # Only for its maker: anyone else could keep it past the end of their own access.
    url: NotRequired[str]


class LinkList(TypedDict):
    links: list[ShownLink]


class WithdrawnLink(TypedDict):
    withdrawn: str


MAKE_CLIENT_LINK = Route(
    "/project/links/create",
    "Make a read-only link to the review and the preview of chosen changes, as they are now.",
    MakeLinkBody,
    ShownLink,
    needs="content.write",
    or_needs=("publish",),
    also_needs=("store.read",),
)
LIST_CLIENT_LINKS = Route(
    "/project/links/list",
    "List the clients' links that still work, newest first.",
    StoreBody,
    LinkList,
    needs="store.read",
)
WITHDRAW_CLIENT_LINK = Route(
    "/project/links/withdraw",
    "End a client's link now.",
    WithdrawLinkBody,
    WithdrawnLink,
    needs="store.read",
    further_rights="Another person's link takes `publish`.",
)
