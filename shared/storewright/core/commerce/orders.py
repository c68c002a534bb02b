"""What becomes of an order once it is placed. Each step commits the order and its stock together."""

from collections.abc import Awaitable, Callable
from typing import cast

from storewright.api.contracts.commerce import Order, OrderDetails
from storewright.api.contracts.site import CART_PAGE
from storewright.clock import iso_time
from storewright.content.documents.paths import DocPath
from storewright.core.commerce.reservations import UNPAID, Reservations, has_goods
from storewright.core.form_entries import customer_shelf, entry_fields
from storewright.core.space import Space, View
from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import Key, Put, Query, Record, Write, get

_LAPSED_PER_COMMIT = 20
_LAPSED_COMMITS_PER_REQUEST = 10
# What an order holds for the shop's own use.
_PRIVATE = ("asked", "heldUnits", "unsentMail")
_LINK_SECONDS = 10 * 365 * 86_400

_OrderChange = Callable[[Order, Reservations], Awaitable[None]]


class AddressedOrder(Order):
    """An order with the address of its page."""

    path: str
    url: str


class PublicOrder(OrderDetails):
    path: str
    url: str


def order_in(record: Record) -> Order:
    return cast(Order, record.data)


def order_key(view: View, order_id: str) -> Key:
    return customer_shelf(view.space, "orders").key(order_id)


def saving(view: View, order: Order, over: Record | None = None) -> Put:
    return Put(order_key(view, order["id"]), dict(order), over, entry_fields(order))


def order_link_key(signer: Signer, space: Space, order_id: str) -> str:
    """The last part of the address of the order's page."""
    return signer.sign("order", {"in": f"{space.store_id}/{space.env}", "id": order_id}, _LINK_SECONDS)


def order_id_behind(signer: Signer, space: Space, link_key: str) -> str | None:
    claims = signer.verify("order", link_key)
    return claims["id"] if claims and claims["in"] == f"{space.store_id}/{space.env}" else None


def addressed(order: Order, origin: str, link_key: str) -> AddressedOrder:
    path = f"{CART_PAGE.path}/order/{link_key}"
    return {**order, "path": path, "url": origin + path}


def public(order: AddressedOrder) -> PublicOrder:
    """The order as its buyer and the payment service get it."""
    return cast(PublicOrder, {key: value for key, value in order.items() if key not in _PRIVATE})


async def commerce_settings(view: View) -> Json:
    return await view.stored(DocPath("setup", "commerce")) or {}


async def payment_settings(view: View) -> Json:
    return (await commerce_settings(view)).get("payment") or {}


async def find_order(view: View, order_id: str) -> Record:
    if (record := await get(view.documents, order_key(view, order_id))) is None:
        raise ApiError("not_found", "There is no such order.")
    return record


async def _change(view: View, order_id: str, step: _OrderChange) -> Order:
    """`step` changes the order in place."""

    async def attempt(documents: GuardedStore) -> Order:
        record = await find_order(view, order_id)
        order = order_in(record).copy()
        reservations = Reservations(View(documents, view.space))
        await reservations.prepare([order])
        await step(order, reservations)
        if order != order_in(record):
            await documents.commit([*await reservations.writes(), saving(view, order, record)])
        return order

    return await guarding(view.documents, attempt)


async def _pay(order: Order, reservations: Reservations) -> None:
    """Marks the order paid. Money that arrives too late for its goods is marked `oversold`."""
    if order["status"] == "paid":
        return
    await reservations.end_hold(order)
    if not has_goods(order):
        try:
            await reservations.take(order)
            order["oversold"] = False
        except ApiError:
            order["oversold"] = True
            order.pop("released", None)
    if not order.pop("paidAfterCancel", False):
        order["paidAt"] = iso_time(exact=True)
    order["status"] = "paid"


async def mark_paid(view: View, order_id: str) -> Order:
    """Takes the owner's word that the order is paid, which also revives a cancelled one."""
    return await _change(view, order_id, _pay)


async def receive_payment(view: View, order_id: str, reference: str) -> Order:
    """Takes the payment service's word. A cancelled order stays so, and is marked `paidAfterCancel`."""

    async def step(order: Order, reservations: Reservations) -> None:
        if order["status"] == "paid":
            return
        if order["status"] != "cancelled":
            await _pay(order, reservations)
        # Providers repeat their webhooks, also after a paid order has been cancelled.
        elif order.get("paymentReference") != reference:
            order["paidAfterCancel"] = True
            order["paidAt"] = iso_time(exact=True)
        order["paymentReference"] = reference

    return await _change(view, order_id, step)


async def cancel(view: View, order_id: str) -> Order:
    """Cancels the order. Doing so again says that a payment which came since has been dealt with."""

    async def step(order: Order, reservations: Reservations) -> None:
        await reservations.give_back(order)
        order["status"] = "cancelled"
        order.pop("paidAfterCancel", None)

    return await _change(view, order_id, step)


async def keep_reserved(view: View, order_id: str) -> Order:
    """The owner vouches for an invoice: it has its goods with no end, and outside the bounds."""

    async def step(order: Order, reservations: Reservations) -> None:
        if order["status"] != "invoiced":
            raise ApiError("conflict", f"This order is {order['status']}. Only an open invoice can be kept.")
        await reservations.end_hold(order)
        if not has_goods(order):
            await reservations.take(order)
        order.pop("reservedUntil", None)

    return await _change(view, order_id, step)


async def note_payment_url(view: View, order_id: str, url: str) -> None:
    async def step(order: Order, reservations: Reservations) -> None:
        order["paymentUrl"] = url

    await _change(view, order_id, step)


async def freeing(view: View, orders: list[Order]) -> list[Write]:
    """The writes that go with deleting these orders. What has been paid for is sold, and does not return."""
    unpaid = [order.copy() for order in orders if order["status"] in UNPAID]
    reservations = Reservations(view)
    await reservations.prepare(unpaid)
    for order in unpaid:
        await reservations.give_back(order)
    return await reservations.writes()


async def release_lapsed(view: View) -> None:
    """Frees the goods of overdue orders. It runs before stock or orders are looked at, so needs no timer."""

    async def attempt(documents: GuardedStore) -> int:
        shelf = customer_shelf(view.space, "orders")
        due = Query(shelf, "reservedUntil", low="0", high=iso_time(exact=True), limit=_LAPSED_PER_COMMIT)
        if records := await view.documents.query(due):
            writes = await freeing(View(documents, view.space), [order_in(record) for record in records])
            for record in records:
                writes.append(saving(view, _lapsed(order_in(record)), record))
            await documents.commit(writes)
        return len(records)

    for _ in range(_LAPSED_COMMITS_PER_REQUEST):
        if await guarding(view.documents, attempt) < _LAPSED_PER_COMMIT:
            return


def _lapsed(order: Order) -> Order:
    """The order once its time is up. An invoice is still owed, so it only loses its goods."""
    lapsed = order.copy()
    lapsed.pop("heldUnits", None)
    if order["status"] == "pending":
        lapsed["status"] = "lapsed"
    else:
        lapsed["released"] = True
    return lapsed
