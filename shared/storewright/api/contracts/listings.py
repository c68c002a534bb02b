"""Acting on many documents at once: a listing's entries, or all that show a file."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.history import Conflict
from storewright.api.contracts.route import STRUCTURE_RIGHTS, Route, StoreBody, WriteBody, Written
from storewright.jsontext import Json

MAX_NAMED = 5000


class ChosenEntries(StoreBody):
    """The entries that `ids` names or, without it, all that `/admin/list` gives `withOriginals`."""

    path: str = Field(description="A collection in one locale, such as en/products.")
    ids: list[str] | None = Field(default=None, min_length=1, max_length=MAX_NAMED)
    where: Json | None = None
    search: str | None = Field(default=None, max_length=300)
    entry_status: Literal["published", "draft", "scheduled"] | None = None


class ChangeEntriesBody(ChosenEntries, WriteBody):
    action: Literal["show", "hide", "categorise", "move", "delete"] = Field(
        description="`show` sets the status to published, and `hide` to draft. Neither is a publish."
    )
    category: str | None = Field(default=None, description="For `categorise`. Absent, they have none.")
    position: int = Field(default=0, ge=0, description="For `move`: where they go in the `order`, from 0.")
    expected: int | None = Field(default=None, description="Refuses, unless exactly so many are chosen.")


class ExportEntriesBody(ChosenEntries):
    order_by: str | None = None
    format: Literal["csv", "xlsx"] = "csv"
    columns: Literal["fields", "shopify"] = Field(default="fields", description="Shopify's are for products.")
    every_language: bool = Field(default=False, description="Give each of an entry's translations a row too.")
    cursor: str | None = None


class ReplaceFileBody(WriteBody):
    path: str
    replacement: str = Field(description="Another file in the store.")


class ChangedMany(Written):
    # How many documents changed.
    total: int
    changeId: NotRequired[str]
    # The first hundred documents that are left as they were, and how many there are.
    conflicts: list[Conflict]
    conflicting: int


class ExportedEntries(TypedDict):
    # The first page has the header. Joined, the pages are one file.
    csv: NotRequired[str]
    # The whole workbook, in base64.
    xlsx: NotRequired[str]
    entries: int
    # What the file could not hold.
    notes: list[str]
    cursor: NotRequired[str]


CHANGE_ENTRIES = Route(
    "/admin/entries/change",
    "Show, hide, categorise, move or delete any number of entries, as one change.",
    ChangeEntriesBody,
    ChangedMany,
    needs="content.write",
    also_needs=("store.read",),
    changes_env=True,
    writes_documents=True,
)
EXPORT_ENTRIES = Route(
    "/admin/entries/export",
    "Read entries for a spreadsheet: as CSV, a page at a time, or as one workbook.",
    ExportEntriesBody,
    ExportedEntries,
    needs="store.read",
)
REPLACE_FILE = Route(
    "/project/files/replace",
    "Put another file wherever one is used, as one change. The old file stays in the store.",
    ReplaceFileBody,
    ChangedMany,
    needs="content.write",
    or_needs=STRUCTURE_RIGHTS,
    also_needs=("store.read",),
    changes_env=True,
    writes_documents=True,
)
