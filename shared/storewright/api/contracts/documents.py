"""Reading and writing a store's documents."""

from typing import NotRequired

from typing_extensions import TypedDict


class UnconfirmedReason(TypedDict):
    """One staged thing that the person has yet to allow."""

    id: str
    path: str
    text: str


class Written(TypedDict):
    """What the answer of any commit may gain."""

    warning: NotRequired[str]
    # Only in a gate's rehearsal, which saves nothing.
    reasons: NotRequired[list[UnconfirmedReason]]
