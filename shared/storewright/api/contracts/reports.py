"""Totals over orders and forms' entries. No answer holds a name, an address or anything a visitor typed."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody
from storewright.content.documents.paths import Env
from storewright.jsontext import Json

MAX_ROWS = 200


class ReportBody(StoreBody):
    env: Env = Field(default="prod", init=False)
    report: Literal["sales", "forms"]
    start: str | None = Field(
        default=None,
        max_length=40,
        description='The first day, month or moment, in the store\'s time zone; "month" is this month.',
    )
    end: str | None = Field(default=None, max_length=40, description="The last one, which is included.")
    by: Literal["product", "variant", "day", "code", "form", "choice"] | None = Field(default=None)
    limit: int = Field(default=40, ge=1, le=MAX_ROWS)
    cursor: str | None = Field(default=None)


class Sums(TypedDict):
    """Amounts are text, so that no float rounds them."""

    orders: int
    units: int
    amount: str


class SalesRow(Sums):
    currency: str
    product: NotRequired[str]
    title: NotRequired[str]
    sku: NotRequired[str]
    options: NotRequired[Json]
    day: NotRequired[str]
    # None for the orders that used no code.
    code: NotRequired[str | None]
    # The part of these sums that is still owed.
    unpaid: NotRequired[Sums]


class FormsRow(TypedDict):
    form: str
    day: NotRequired[str]
    field: NotRequired[str]
    choice: NotRequired[str | bool]
    entries: int


class Report(TypedDict):
    env: Env
    by: str
    timeZone: str
    # The first moment that is counted, and the first that is not.
    since: NotRequired[str]
    before: NotRequired[str]
    rows: list[SalesRow] | list[FormsRow]
    # Of rows, over all pages.
    total: int
    # For sales: the whole orders, with shipping and tax, in each currency.
    totals: NotRequired[list[SalesRow]]
    note: NotRequired[str]
    cursor: NotRequired[str]


READ_REPORT = Route(
    "/project/reports/read",
    "Sum the orders, or count the forms' entries.",
    ReportBody,
    Report,
    needs="reports.read",
)
