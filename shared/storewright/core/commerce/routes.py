"""The owners' routes to stock and orders."""

import csv
import io
from dataclasses import replace
from typing import Literal

from pydantic import Field

from storewright.api.cursors import Cursors
from storewright.api.shapes import Shape
from storewright.content.limits import MAX_BATCH
from storewright.core.calls import Call, Route, Routes, StoreBody
from storewright.core.commerce.orders import change_order, release_lapsed
from storewright.core.commerce.stock import stock_key
from storewright.core.customers import CustomersBody, Name
from storewright.core.form_entries import customer_shelf
from storewright.jsontext import Json
from storewright.storage.records import Delete, Position, Put, Query, Write, retrying

_EXPORTED_AT_ONCE = 200
_SUMS = ("currency", "subtotal", "shipping", "tax", "total")
_CUSTOMER = ("name", "email", "address", "note")


class Count(Shape):
    product: str = Field(pattern=r"^\w[\w.-]{0,127}$")
    sku: str = Field(max_length=200)
    count: int | None = Field(None, ge=0, le=10**9, description="Left out, the variant is no longer counted.")


class SetStockBody(StoreBody):
    counts: list[Count] = Field(max_length=MAX_BATCH)
    only_new: bool = False


class StockBody(StoreBody):
    product: str = Field(max_length=128)


class StatusBody(CustomersBody):
    id: Name
    status: Literal["paid", "cancelled"]


class ExportBody(CustomersBody):
    cursor: str | None = None


async def read_stock(call: Call, body: StockBody) -> Json:
    """What is left of one product's counted variants, by SKU."""
    await release_lapsed(view := call.view(body))
    query = Query(view.space.shelf("stock", "products"), limit=2048).starting_with(f"{body.product}/")
    return {
        "stock": {record.data["sku"]: record.data["count"] for record in await call.documents.query(query)}
    }


async def set_stock(call: Call, body: SetStockBody) -> Json:
    """With `onlyNew`, a counter that exists is left alone."""
    call.caller.require_in(body.env, "Changing the live stock")
    await (view := call.view(body)).root()
    wanted = {stock_key(view.space, each.product, each.sku): each for each in body.counts}

    async def attempt() -> Json:
        writes: list[Write] = []
        for (key, each), record in zip(
            wanted.items(), await call.documents.get_many(list(wanted)), strict=True
        ):
            if not (record and body.only_new):
                writes += (
                    [Put(key, each.model_dump(), record)]
                    if each.count is not None
                    else [Delete(record)]
                    if record
                    else []
                )
        if writes:
            await call.documents.commit(writes)
        return {"changed": len(writes)}

    return await retrying(attempt)


async def set_status(call: Call, body: StatusBody) -> Json:
    """Mark an order as paid, or cancel it and return its goods to stock."""
    return {"order": await change_order(call.view(body), body.id, body.status)}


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
        out.writerow(["number", "placed", "status", *_CUSTOMER, "items", *_SUMS])
    for order in (record.data for record in records):
        items = "\n".join(f"{line['quantity']} × {line['title']} ({line['sku']})" for line in order["lines"])
        said = [_as_text(order["customer"][key]) for key in _CUSTOMER]
        out.writerow(
            [order["number"], order["at"][:19], order["status"], *said, items, *(order[key] for key in _SUMS)]
        )
    is_full = len(records) == _EXPORTED_AT_ONCE
    return {"csv": text.getvalue()} | ({"cursor": cursors.at(*records[-1].position)} if is_full else {})


ROUTES: Routes = {
    "/project/stock/read": Route(StockBody, "store.read", read_stock),
    "/project/stock/set": Route(SetStockBody, "content.write", set_stock),
    "/project/orders/status": Route(StatusBody, "settings.write", set_status),
    "/project/orders/export": Route(ExportBody, "settings.write", export_orders),
}
