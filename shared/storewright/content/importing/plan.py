"""What a reader makes of a file, before anything is written."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from storewright.jsontext import Json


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
    fields: list[Json]
    route: str | None = None
    template: str | None = None
    categories: list[Json] = field(default_factory=list)


@dataclass
class Plan:
    format: str
    collections: list[Collection] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    # Files that stand alone, each with its line.
    media: list[tuple[int, str]] = field(default_factory=list)
    skipped: list[Json] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # What was taken out of rich text, and of how many texts.
    removed: Counter[str] = field(default_factory=Counter)

    def skip(self, line: int, reason: str) -> None:
        self.skipped.append({"line": line, "reason": reason})


def declared(general: str = "", **kinds: Any) -> list[Json]:
    """Fields by key, each a kind or a declaration. `general` names those that all locales share."""
    return [
        {"key": key, **({"kind": kind} if isinstance(kind, str) else kind)}
        | ({"general": True} if key in general.split() else {})
        for key, kind in kinds.items()
    ]


def present(values: Json) -> Json:
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}
