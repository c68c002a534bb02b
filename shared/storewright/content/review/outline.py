"""What a review knows of a store before it reads the entries, and what it reports."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from storewright.content.documents.paths import DocPath
from storewright.content.fields.records import FieldDeclaration, SchemaValues
from storewright.content.routing.addresses import PAGES, Routing
from storewright.content.routing.records import RegistryRow, rows_of
from storewright.frozen import frozen
from storewright.jsontext import Json

_NAMED = 5


class Finding(NamedTuple):
    """What a review found. `path` is the document to change, and `key` the dotted key in it, if any."""

    check: str
    path: str
    label: str
    key: str = ""
    evidence: Sequence[str] = ()
    # Made only for the findings that are shown.
    excerpt: Callable[[], str] | None = None


class ReviewedEntry(NamedTuple):
    path: DocPath
    values: Json


class Schema(NamedTuple):
    path: str
    fields: list[FieldDeclaration]


@frozen
class Outline:
    root: Json
    # By id: "web", "data" and so on; "pages", "general/pages/home" and so on.
    setup: Mapping[str, Json]
    schemas: Mapping[str, SchemaValues]

    @cached_property
    def routing(self) -> Routing:
        return Routing.of(self.root, self.setting("data"))

    @cached_property
    def rows(self) -> dict[str, RegistryRow]:
        return {row["key"]: row for row in rows_of(self.setting("data"))}

    @cached_property
    def collections(self) -> list[str]:
        """The collections that are registered or have a schema."""
        declared = (key.split("/")[1] if "/" in key else key for key in self.schemas)
        return sorted({PAGES, *self.rows, *declared})

    def setting(self, name: str) -> Json:
        return self.setup.get(name) or {}

    def collections_in(self, group_id: str) -> list[str]:
        return [key for key, row in self.rows.items() if group_id in (row.get("groups") or ())]

    def has_pages(self, collection: str) -> bool:
        return collection == PAGES or collection in self.routing.routes

    def schema_of(self, *ids: str) -> Schema:
        """The first of these schemas that exists; else the last, with no fields."""
        found = next((key for key in ids if key in self.schemas), ids[-1])
        fields = self.schemas[found]["fields"] if found in self.schemas else []
        return Schema(f"schemas/{found}", fields)


def line_of(value: object) -> str:
    """A text on one line; anything else is empty."""
    return " ".join(value.split()) if isinstance(value, str) else ""


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 70 else f'"{text[:69]}…"'


def named(items: Sequence[str]) -> str:
    more = f" and {len(items) - _NAMED} more" if len(items) > _NAMED else ""
    return ", ".join(item[:130] for item in items[:_NAMED]) + more


@dataclass
class Tally:
    """How many documents, and the first few of them."""

    count: int = 0
    paths: tuple[str, ...] = ()

    def add(self, path: object) -> None:
        self.count += 1
        if len(self.paths) < _NAMED:
            self.paths += (str(path),)
