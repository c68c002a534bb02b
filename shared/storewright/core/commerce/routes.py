"""The owners' routes to stock and orders."""

import csv
import io
from dataclasses import replace
from typing import Literal

from pydantic import Field

from storewright.api.contracts.route import StoreBody
from storewright.api.cursors import Cursors
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_BATCH
from storewright.content.documents.readings import UNCOUNTED
from storewright.core.calls import Call, Route, Routes
from storewright.core.commerce.customers import CustomersBody, Name
from storewright.core.commerce.orders import cancel, keep_reserved, mark_paid, release_lapsed
from storewright.core.form_entries import customer_shelf
from storewright.core.space import View
from storewright.core.stock.counters import Stock, Variant
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import Position, Query

_EXPORTED_AT_ONCE = 200
_SUMS = ("currency", "subtotal", "shipping", "tax", "total")
_FLAGS = ("oversold", "paidAfterCancel", "released")
_CUSTOMER = ("name", "email", "address", "note")


class Count(Shape):
    product: str = Field(pattern=r"^\w[\w.-]{0,127}$")
    sku: str = Field(max_length=200)
    count: int | None = Field(
        default=None, ge=0, le=10**9, description="Left out, the variant is no longer counted."
    )
    was: int | None = Field(
        default=None,
        ge=UNCOUNTED,
        description="The count that you read, or -1 for none. Any other is a conflict.",
    )


class SetStockBody(StoreBody):
    counts: list[Count] = Field(max_length=MAX_BATCH)
    only_new: bool = False


class StockBody(StoreBody):
    product: str = Field(max_length=128)


class OrderBody(CustomersBody):
    id: Name


class StatusBody(OrderBody):
    status: Literal["paid", "cancelled"]


class ExportBody(CustomersBody):
    cursor: str | None = None


async def read_stock(call: Call, body: StockBody) -> Json:
    """What is left of one product's counted variants, by SKU."""
    await release_lapsed(view := call.view(body))
    return {"stock": await Stock(view).counts(body.product)}


async def set_stock(call: Call, body: SetStockBody) -> Json:
    """With `onlyNew`, a counter that exists is left alone."""
    call.caller.require_in(body.env, "Changing the live stock")
    view = call.view(body)
    await view.root()
    # Otherwise goods that were due back before this count would be added to it afterwards.
    await release_lapsed(view)
    wanted = {Variant(each.product, each.sku): each.count for each in body.counts}

    async def attempt(documents: GuardedStore) -> Json:
        stock = Stock(View(documents, view.space))
        await stock.prepare(wanted)
        for each in body.counts:
            left = await stock.left(Variant(each.product, each.sku))
            if each.was not in (None, UNCOUNTED if left is None else left):
                raise ApiError(
                    "conflict",
                    f'The stock of "{each.sku}" has changed since you read it, by an order or by someone '
                    "else. Nothing was saved. Read it again.",
                )
        changed = 0
        for variant, count in wanted.items():
            if not (body.only_new and await stock.own_record(variant)):
                changed += count is not None or await stock.left(variant) is not None
                await stock.set_count(variant, count)
        if writes := await stock.writes():
            await documents.commit(writes)
        return {"changed": changed}

    return await guarding(call.documents, attempt)


async def set_status(call: Call, body: StatusBody) -> Json:
    """Mark an order as paid, or cancel it and return its goods to stock."""
    change = mark_paid if body.status == "paid" else cancel
    return {"order": await change(call.view(body), body.id)}


async def keep_order(call: Call, body: OrderBody) -> Json:
    """Let an unpaid invoice have its goods with no end, as when they have been sent."""
    return {"order": await keep_reserved(call.view(body), body.id)}


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and strips a number's zeros."""
    is_at_risk = cell.lstrip().startswith(tuple("=+-@")) or cell.startswith(("\t", "\r")) or cell.isdigit()
    return f"'{cell}" if is_at_risk else cell


async def export_orders(call: Call, body: ExportBody) -> Json:
    """Orders as `csv`, oldest first. Join the pages: only the first has the header."""
    await release_lapsed(view := call.view(body))
    cursors, query = (
        Cursors("orders", body.env),
        Query(customer_shelf(view.space, "orders"), "at", limit=_EXPORTED_AT_ONCE),
    )
    records = await call.documents.query(
        replace(query, after=Position(*cursors.place(body.cursor, 2)) if body.cursor else None)
    )
    out = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL)
    if not body.cursor:
        out.writerow(["number", "placed", "status", *_CUSTOMER, "items", *_SUMS, "date", "flags"])
    for order in (record.data for record in records):
        items = "\n".join(f"{line['quantity']} × {line['title']} ({line['sku']})" for line in order["lines"])
        said = [_as_text(order["customer"][key]) for key in _CUSTOMER]
        sums = [order[key] for key in _SUMS]
        flags = " ".join(flag for flag in _FLAGS if order.get(flag))
        out.writerow(
            [order["number"], order["at"][:19], order["status"], *said, items, *sums, order["date"], flags]
        )
    is_full = len(records) == _EXPORTED_AT_ONCE
    return {"csv": text.getvalue()} | ({"cursor": cursors.at(*records[-1].position)} if is_full else {})


ROUTES: Routes = {
    "/project/stock/read": Route(StockBody, "store.read", read_stock),
    "/project/stock/set": Route(SetStockBody, "content.write", set_stock),
    "/project/orders/status": Route(StatusBody, "settings.write", set_status),
    "/project/orders/keep": Route(OrderBody, "settings.write", keep_order),
    "/project/orders/export": Route(ExportBody, "settings.write", export_orders),
}
