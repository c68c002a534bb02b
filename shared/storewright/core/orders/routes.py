"""The owners' routes to orders and forms' entries. No tool calls them, and no document path leads there."""

import asyncio
from dataclasses import replace
from datetime import UTC
from typing import cast

from storewright.api.contracts import commerce
from storewright.api.contracts.commerce import (
    ChangedOrder,
    CustomerEntries,
    DeleteCustomersBody,
    DeletedCustomerEntries,
    ExportedOrders,
    ExportOrdersBody,
    FormEntry,
    ListCustomersBody,
    Order,
    OrderBody,
    OrderStatusBody,
)
from storewright.api.contracts.orders import COUNT_CODE_USES, CodeUses, CodeUsesBody
from storewright.api.cursors import Cursors
from storewright.core.calls import Call, implements
from storewright.core.commerce.code_uses import code_writes, uses_of
from storewright.core.commerce.order_csv import orders_as_csv
from storewright.core.commerce.orders import (
    cancel,
    find_order,
    freeing,
    keep_reserved,
    mark_paid,
    order_in,
    release_lapsed,
)
from storewright.core.commerce.reservations import UNPAID
from storewright.core.form_entries import customer_shelf
from storewright.core.orders.fulfilment import payments_of
from storewright.core.space import View
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import Delete, Position, Query, Record

_EXPORTED_AT_ONCE = 200


@implements(commerce.LIST_CUSTOMERS)
async def list_entries(call: Call, body: ListCustomersBody) -> CustomerEntries:
    view = call.view(body)
    await view.root()
    if body.kind == "orders":
        await release_lapsed(view)
    query = Query(customer_shelf(view.space, body.kind), "at", descending=True, limit=body.limit + 1)
    if body.form:
        query = replace(query, field="formAt").starting_with(f"{body.form} ")
    if body.since:
        since = body.since.astimezone(UTC).isoformat(timespec="microseconds")
        query = replace(query, low=(query.low or "") + since)
    cursors = Cursors(body.env, body.kind, body.form)
    after = Position(*cursors.place(body.cursor, 2)) if body.cursor else None
    records = await call.documents.query(replace(query, after=after))
    shown = records[: body.limit]
    answer: CustomerEntries = {
        "entries": [cast(FormEntry | Order, record.data) for record in shown],
        "total": await call.documents.count(query),
    }
    if len(records) > body.limit:
        answer["cursor"] = cursors.at(*shown[-1].position)
    return answer


@implements(commerce.DELETE_CUSTOMERS)
async def delete_entries(call: Call, body: DeleteCustomersBody) -> DeletedCustomerEntries:
    space = call.view(body).space
    shelf = customer_shelf(space, body.kind)

    async def attempt(documents: GuardedStore) -> list[Record]:
        found = await documents.get_many([shelf.key(each) for each in dict.fromkeys(body.ids)])
        records = [record for record in found if record]
        orders = [order_in(record) for record in records] if body.kind == "orders" else []
        present = View(documents, space)
        freed = await freeing(present, orders)
        freed += await code_writes(present, [(order, None) for order in orders if order["status"] in UNPAID])
        if records:
            await documents.commit([*map(Delete, records), *freed])
        return records

    deleted = await guarding(call.documents, attempt)
    if pending := [order_in(record) for record in deleted if record.data.get("status") == "pending"]:
        payments = payments_of(call, await call.edition(body))
        for order in pending:
            await payments.stop(order)
    return {"deleted": [record.key.id for record in deleted]}


@implements(commerce.SET_ORDER_STATUS)
async def set_status(call: Call, body: OrderStatusBody) -> ChangedOrder:
    change = mark_paid if body.status == "paid" else cancel
    view = await call.edition(body)
    was = order_in(await find_order(view, body.id))["status"]
    order = await change(view, body.id)
    if was in ("pending", "lapsed"):
        await payments_of(call, view).stop(order)
    return {"order": order}


@implements(commerce.KEEP_ORDER)
async def keep_order(call: Call, body: OrderBody) -> ChangedOrder:
    return {"order": await keep_reserved(await call.edition(body), body.id)}


@implements(COUNT_CODE_USES)
async def count_code_uses(call: Call, body: CodeUsesBody) -> CodeUses:
    view = call.view(body)
    await view.root()
    await release_lapsed(view)
    return {"uses": await asyncio.gather(*(uses_of(view, code) for code in body.codes))}


@implements(commerce.EXPORT_ORDERS)
async def export_orders(call: Call, body: ExportOrdersBody) -> ExportedOrders:
    view = call.view(body)
    await release_lapsed(view)
    cursors = Cursors("orders", body.env)
    after = Position(*cursors.place(body.cursor, 2)) if body.cursor else None
    query = Query(customer_shelf(view.space, "orders"), "at", after=after, limit=_EXPORTED_AT_ONCE)
    records = await call.documents.query(query)
    answer: ExportedOrders = {"csv": orders_as_csv(map(order_in, records), has_header=not body.cursor)}
    if len(records) == _EXPORTED_AT_ONCE:
        answer["cursor"] = cursors.at(*records[-1].position)
    return answer
