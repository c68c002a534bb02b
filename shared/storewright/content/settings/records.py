"""The rows of the console's pinned menu and of its overview, as they are stored."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict


class PinnedItem(TypedDict):
    kind: Literal["page", "collection", "document", "link"]
    label: NotRequired[str]
    page: NotRequired[str]
    collection: NotRequired[str]
    path: NotRequired[str]
    url: NotRequired[str]


class OverviewWidget(TypedDict):
    kind: Literal["findings", "changes", "count", "latest", "forms", "orders", "usage"]
    label: NotRequired[str]
    collection: NotRequired[str]
    days: NotRequired[int]
