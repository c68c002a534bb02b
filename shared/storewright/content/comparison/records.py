"""The parts of a review, as they go over the wire."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

Action = Literal["created", "updated", "deleted"]
Change = Literal["added", "removed", "changed", "moved"]
TextKind = Literal["text", "richText", "code"]


class Piece(TypedDict):
    """A stretch of a compared text."""

    change: Literal["same", "removed", "added"]
    text: str
    # What is stored, where `text` only stands for it.
    source: NotRequired[str]
    # The text describes formatting, a link or white space, and is not itself on the page.
    isNote: NotRequired[Literal[True]]


class Shown(TypedDict):
    """A value for a person. `text` always says it; the others let a screen show the thing itself."""

    text: str
    image: NotRequired[str]
    color: NotRequired[str]


class Start(TypedDict):
    """A new object or list, as it is before the differences inside it."""

    key: list[str | int]
    value: Any


class Difference(TypedDict):
    """One thing that differs. A text has one for each passage, with `pieces`; the others have sides."""

    # The labels from the document down to the value.
    labels: list[str]
    change: Change
    kind: Literal["value", "item"] | TextKind
    before: NotRequired[Shown]
    after: NotRequired[Shown]
    pieces: NotRequired[list[Piece]]
    # The passage's first line, in code.
    line: NotRequired[int]
    # Unchanged text is left out on that side of the passage.
    foldedBefore: NotRequired[Literal[True]]
    foldedAfter: NotRequired[Literal[True]]

    # The rest is for programs. `key` leads to the value, by the new places of lists' items.
    # A difference that only explains another, such as what a removed item held, has none.
    key: NotRequired[list[str | int]]
    value: NotRequired[Any]
    starts: NotRequired[list[Start]]
    # The former place of an item that is moved, or that is removed from the list at `key`.
    formerPlace: NotRequired[int]
    # Where the passage starts in the former text, in code points.
    offset: NotRequired[int]
