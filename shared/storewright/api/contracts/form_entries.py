"""The owners' routes that say which forms have entries, and export them."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.commerce import PlainName
from storewright.api.contracts.route import Route, StoreBody
from storewright.content.documents.paths import Env

MAX_COLUMNS = 2000


class FormsBody(StoreBody):
    env: Env = Field(default="prod", init=False)


class ExportFormEntriesBody(FormsBody):
    form: PlainName | None = Field(default=None, description="Left out: all forms.")
    cursor: str | None = Field(default=None)
    fields: list[Annotated[str, Field(max_length=64)]] = Field(
        default_factory=list, max_length=MAX_COLUMNS, description="Those of the page before."
    )


class ReceivingForm(TypedDict):
    form: str
    entries: int


class ReceivingForms(TypedDict):
    forms: list[ReceivingForm]


class ExportedFormEntries(TypedDict):
    # The line of column names, for this page and those before it.
    header: str
    csv: str
    # The forms' fields that have a column so far. A later page can only add to their end.
    fields: list[str]
    cursor: NotRequired[str]


LIST_FORMS = Route(
    "/project/forms/list",
    "List the forms that have entries, by name.",
    FormsBody,
    ReceivingForms,
    needs="settings.write",
)
EXPORT_ENTRIES = Route(
    "/project/forms/export",
    "Export the forms' entries, oldest first. The file is the last page's `header`, then each page's `csv`.",
    ExportFormEntriesBody,
    ExportedFormEntries,
    needs="settings.write",
)
