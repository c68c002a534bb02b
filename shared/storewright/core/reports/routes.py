"""The one way from a tool to orders and forms' entries, which gives totals only."""

from dataclasses import replace
from datetime import UTC
from typing import cast

from storewright.api.contracts.commerce import FormEntry, Order
from storewright.api.contracts.reports import READ_REPORT, FormsRow, Report, ReportBody, SalesRow
from storewright.api.cursors import Cursors
from storewright.content.commerce.products import PRODUCTS
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call, implements
from storewright.core.form_entries import customer_shelf
from storewright.core.reports.forms import FormCounts
from storewright.core.reports.periods import Period
from storewright.core.reports.sales import Sales
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import size_of
from storewright.storage.records import Query, scan

MAX_RECORDS = 100_000
_PAGE_BYTES = 40_000
# The first of each is its default.
_GROUPINGS = {"sales": ("product", "variant", "day", "code"), "forms": ("form", "choice", "day")}


@implements(READ_REPORT)
async def read_report(call: Call, body: ReportBody) -> Report:
    groupings = _GROUPINGS[body.report]
    by = body.by or groupings[0]
    if by not in groupings:
        raise ApiError("invalid", f'The report "{body.report}" goes by {", ".join(groupings)}.')
    cursors = Cursors(body.env, body.report, by, body.start, body.end)
    (place,) = cursors.place(body.cursor, 1) if body.cursor else ["0"]
    start = int(place) if place.isdecimal() and len(place) < 10 else 0
    site = await call.edition(body)
    await site.root()
    now = await site.now()
    zone = now.tzinfo or UTC
    period = Period.between(body.start, body.end, now)
    shelf = customer_shelf(site.space, "orders" if body.report == "sales" else "forms")
    query = Query(shelf, "at", *period.bounds)
    if await call.documents.count(query) > MAX_RECORDS:
        raise ApiError(
            "too_large", f"A report covers at most {MAX_RECORDS:,} records. Ask for a shorter time."
        )
    records = scan(call.documents, replace(query, limit=200))

    report = Report(env=body.env, by=by, timeZone=str(zone), rows=[], total=0)
    rows: list[SalesRow] | list[FormsRow]
    if body.report == "sales":
        sales = Sales(by, zone, counts_tests=body.env == "demo")
        async for record in records:
            sales.add(cast(Order, record.data))
        rows = sales.rows()
        await _retitle(site, rows[start : start + body.limit])
        report["totals"] = sales.totals()
        report["note"] = sales.note()
    else:
        counts = FormCounts(by, zone, site)
        async for record in records:
            await counts.add(cast(FormEntry, record.data))
        rows = counts.rows()
        if note := counts.note():
            report["note"] = note

    shown = rows[start : start + body.limit]
    while len(shown) > 1 and size_of(shown) > _PAGE_BYTES:
        shown = shown[: len(shown) // 2]
    report["rows"] = shown
    report["total"] = len(rows)
    if start + len(shown) < len(rows):
        report["cursor"] = cursors.at(str(start + len(shown)))
    if period.since:
        report["since"] = period.since.isoformat()
    if period.before:
        report["before"] = period.before.isoformat()
    return report


async def _retitle(site: View, rows: list[SalesRow]) -> None:
    """An order has its buyer's language. A product that still exists gets its title in the store's own."""
    folder = f"{await site.default_locale()}/{PRODUCTS}"
    for row in rows:
        if "product" in row:
            product = await View(site.documents, site.space).stored(DocPath(folder, row["product"]))
            row["title"] = str((product or {}).get("title") or row["title"])
