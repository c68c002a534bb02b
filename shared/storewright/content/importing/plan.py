"""What a reader makes of a file, before anything is written."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypedDict

from storewright.content.fields.records import FieldDeclaration
from storewright.content.routing.records import Category
from storewright.jsontext import Json

# Which of the kit's templates show a collection.
ShownAs = Literal["products", "articles"]
_EXAMPLE_CHARACTERS = 120


class ExportedFrom(NamedTuple):
    """The version of this store's entry that a row was exported from."""

    env: str
    locale: str
    rev: int


@dataclass
class Item:
    """One entry. Its images still have their old addresses."""

    line: int
    collection: str
    id: str
    values: Json
    # What it was in the old system, exactly, by which a repeat finds it. Items of different origins may wish
    # for one id: the later gets a number after it. None if its id names the entry to update.
    origin: str | None
    old_addresses: list[str] = field(default_factory=list)
    # By SKU.
    stock: dict[str, int] = field(default_factory=dict)
    # The origin that a stored entry may have for it instead: its name in ASCII, which others can share.
    former_origin: str | None = None
    # The id in its cell, where `id` is only the ASCII form of that.
    written_id: str | None = None
    # The dotted keys for which the file has a column, and nothing in it.
    emptied: list[str] = field(default_factory=list)
    # The file has no column of SKUs, so a variant that exists keeps its own.
    has_made_skus: bool = False
    # Which of "title", "price", "options" and "alt" the file has no column for.
    absent: list[str] = field(default_factory=list)
    # Of a row that Storewright has exported, whose `id` is exact. Empty for the default locale.
    locale: str | None = None
    # Given, the values and `emptied` are those of the edited cells alone.
    exported: ExportedFrom | None = None


@dataclass
class Collection:
    """What the store needs in order to hold and show the items. Nothing that it has is replaced."""

    key: str
    fields: list[FieldDeclaration]
    route: str | None = None
    shown_as: ShownAs | None = None
    categories: list[Category] = field(default_factory=list)


class SkippedLine(TypedDict):
    line: int
    reason: str


class MenuLink(TypedDict):
    label: str
    href: str


class MovedListing(NamedTuple):
    """The page of an old site's category or tag, or its feed."""

    old_addresses: list[str]
    address: str


class Difference(TypedDict):
    """One column or kind of thing that the store does not get as the file has it."""

    what: str
    count: int
    # Of the first, which is the example.
    line: int
    example: str


@dataclass
class Plan:
    """All that one file would add to a store, and what it leaves out."""

    format: str
    collections: list[Collection] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    # Files that stand alone, each with its line.
    media: list[tuple[int, str]] = field(default_factory=list)
    skipped: list[SkippedLine] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # Each by its `what`.
    left_out: dict[str, Difference] = field(default_factory=dict)
    changed: dict[str, Difference] = field(default_factory=dict)
    # Whether it is read from columns, of which any may be absent. Otherwise what an item lacks is gone.
    has_columns: bool = True
    # Whether its texts and menu may link to its own entries, at the addresses that they wish for.
    has_links: bool = False
    menu: list[MenuLink] = field(default_factory=list)
    listings: list[MovedListing] = field(default_factory=list)
    # The old site's files that texts link to or play, which are copied as pictures are.
    linked_files: set[str] = field(default_factory=set)

    @property
    def step_count(self) -> int:
        return len(self.items) + len(self.media) + len(self.listings)

    def skip(self, line: int, reason: str) -> None:
        self.skipped.append({"line": line, "reason": reason})

    def leave_out(self, what: str, line: int, example: str) -> None:
        """Counts one thing that is not imported. `what` is the same for all of its kind."""
        _count(self.left_out, what, line, _excerpt(example))

    def change(self, what: str, line: int, before: str, after: str) -> None:
        """Counts one value that is imported as another."""
        _count(self.changed, what, line, f"{_excerpt(before)} → {_excerpt(after)}")


def _count(kinds: dict[str, Difference], what: str, line: int, example: str) -> None:
    what = what[:200]
    if what not in kinds:
        kinds[what] = {"what": what, "count": 0, "line": line, "example": example}
    kinds[what]["count"] += 1


def _excerpt(text: str) -> str:
    return text if len(text) <= _EXAMPLE_CHARACTERS else f"{text[:_EXAMPLE_CHARACTERS]}…"


def present(values: Json) -> Json:
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}
