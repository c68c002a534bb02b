"""What a reader makes of a file, before anything is written."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, TypedDict

from storewright.content.fields.records import FieldDeclaration
from storewright.content.routing.records import Category
from storewright.jsontext import Json

# Which of the kit's templates show a collection.
ShownAs = Literal["products", "articles"]


@dataclass
class Item:
    """One entry. Its images still have their old addresses."""

    line: int
    collection: str
    id: str
    values: Json
    # What it was in the old system, by which a repeat finds it. None if its id names the entry to update.
    origin: str | None
    old_addresses: list[str] = field(default_factory=list)
    # By SKU.
    stock: dict[str, int] = field(default_factory=dict)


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
    # What was taken out of rich text, and of how many texts.
    removed: Counter[str] = field(default_factory=Counter)

    def skip(self, line: int, reason: str) -> None:
        self.skipped.append({"line": line, "reason": reason})


def present(values: Json) -> Json:
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}
