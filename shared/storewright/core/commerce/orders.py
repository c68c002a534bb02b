"""What becomes of an order once it is placed. Each step commits the order with its stock and mail."""

from collections.abc import Awaitable, Callable
from typing import cast

from storewright.api.contracts.commerce import Order, OrderDetails
from storewright.api.contracts.payments import PaymentNotes, Shipment
from storewright.api.contracts.site import CART_PAGE
from storewright.clock import iso_time
from storewright.content.documents.paths import DocPath
from storewright.core.commerce.code_uses import code_writes
from storewright.core.commerce.news import news_of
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
_PRIVATE = ("asked", "heldUnits", "unsentMail", *PaymentNotes.__annotations__)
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
    # Open consoles watch for the order that was changed last.
    fields = entry_fields(order) | {"changed": iso_time(exact=True)}
    return Put(order_key(view, order["id"]), dict(order), over, fields)


def order_link_key(signer: Signer, space: Space, order_id: str) -> str:
    """The last part of the address of the order's page."""
    return signer.sign("order", {"in": f"{space.store_id}/{space.env}", "id": order_id}, _LINK_SECONDS)


def order_id_behind(signer: Signer, space: Space, link_key: str) -> str | None:
    claims = signer.verify("order", link_key)
    return claims["id"] if claims and claims["in"] == f"{space.store_id}/{space.env}" else None


def addressed(order: Order, origin: str, link_key: str) -> AddressedOrder:
    path = f"{CART_PAGE.path}/order/{link_key}"
    return {**order, "path": path, "url": origin + path}


def details(order: Order) -> OrderDetails:
    """The order as its buyer and the payment service get it."""
    return cast(OrderDetails, {key: value for key, value in order.items() if key not in _PRIVATE})


def public(order: AddressedOrder) -> PublicOrder:
    return {**details(order), "path": order["path"], "url": order["url"]}


def is_changeable(order: Order) -> bool:
    """Whether its buyer may take it back into the cart. A service's payment page may outlive the order."""
    if order["status"] == "pending":
        return not order.get("isProcessing") and "paymentUrl" not in order
    return order["status"] == "lapsed"


async def commerce_settings(view: View) -> Json:
    return await view.stored(DocPath("setup", "commerce")) or {}


async def payment_settings(view: View) -> Json:
    return (await commerce_settings(view)).get("payment") or {}


async def find_order(view: View, order_id: str) -> Record:
    if (record := await get(view.documents, order_key(view, order_id))) is None:
        raise ApiError("not_found", "There is no such order.")
    return record


async def change_order(view: View, order_id: str, step: _OrderChange) -> Order:
    """`step` sets and removes the order's keys, and never alters a value in place."""

    async def attempt(documents: GuardedStore) -> Order:
        record = await find_order(view, order_id)
        order = order_in(record).copy()
        present = View(documents, view.space)
        reservations = Reservations(present)
        await reservations.prepare([order])
        await step(order, reservations)
        if order != order_in(record):
            mail = await news_of(view, order_in(record), order)
            uses = await code_writes(present, [(order_in(record), order)])
            await documents.commit([*await reservations.writes(), saving(view, order, record), *uses, *mail])
        return order

    return await guarding(view.documents, attempt)


async def pay(order: Order, reservations: Reservations) -> None:
    """Marks the order paid. Money that arrives too late for its goods is marked `oversold`."""
    if order["status"] == "paid":
        return
    if order["status"] == "refunded":
        raise ApiError("conflict", "This order has been refunded, so it cannot be marked paid.")
    order.pop("isProcessing", None)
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
    return await change_order(view, order_id, pay)


async def restock(order: Order, reservations: Reservations) -> None:
    """Returns a refunded order's goods to stock."""
    await reservations.give_back(order)
    order["released"] = True


async def cancel(view: View, order_id: str) -> Order:
    """Cancels the order. Doing so again says that a payment which came since has been dealt with.

    A refunded order stays so, and only its goods return.
    """

    async def step(order: Order, reservations: Reservations) -> None:
        if order["status"] == "refunded":
            await restock(order, reservations)
            return
        await reservations.give_back(order)
        order["status"] = "cancelled"
        order.pop("paidAfterCancel", None)
        order.pop("isProcessing", None)

    return await change_order(view, order_id, step)


async def _keep(order: Order, reservations: Reservations) -> None:
    await reservations.end_hold(order)
    if not has_goods(order):
        await reservations.take(order)
    order.pop("reservedUntil", None)


async def keep_reserved(view: View, order_id: str) -> Order:
    """The owner vouches for an invoice: it has its goods with no end, and outside the bounds."""

    async def step(order: Order, reservations: Reservations) -> None:
        if order["status"] != "invoiced":
            raise ApiError("conflict", f"This order is {order['status']}. Only an open invoice can be kept.")
        await _keep(order, reservations)

    return await change_order(view, order_id, step)


async def ship(view: View, order_id: str, shipment: Shipment) -> Order:
    """Marks the order shipped, or corrects how. An invoice that is shipped has its goods for good."""

    async def step(order: Order, reservations: Reservations) -> None:
        if order["status"] not in ("paid", "invoiced"):
            raise ApiError(
                "conflict", f"This order is {order['status']}. Only a paid or invoiced one can be shipped."
            )
        if order["status"] == "invoiced":
            await _keep(order, reservations)
        order["shipment"] = {**shipment, "at": order.get("shipment", shipment)["at"]}

    return await change_order(view, order_id, step)


async def note_payment_url(view: View, order_id: str, url: str) -> None:
    async def step(order: Order, reservations: Reservations) -> None:
        order["paymentUrl"] = url

    await change_order(view, order_id, step)


async def freeing(view: View, orders: list[Order]) -> list[Write]:
    """The writes that go with deleting these orders. What is paid for or shipped does not return."""
    unpaid = [order.copy() for order in orders if order["status"] in UNPAID and "shipment" not in order]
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
            present = View(documents, view.space)
            overdue = [order_in(record) for record in records]
            writes = await freeing(present, overdue)
            writes += await code_writes(present, [(order, _lapsed(order)) for order in overdue])
            for record in records:
                lapsed = _lapsed(order_in(record))
                writes += [saving(view, lapsed, record), *await news_of(view, order_in(record), lapsed)]
            await documents.commit(writes)
        return len(records)

    for _ in range(_LAPSED_COMMITS_PER_REQUEST):
        if await guarding(view.documents, attempt) < _LAPSED_PER_COMMIT:
            return


def _lapsed(order: Order) -> Order:
    """The order once its time is up. An invoice is still owed, so it only loses its goods."""
    lapsed = order.copy()
    lapsed.pop("heldUnits", None)
    lapsed.pop("isProcessing", None)
    if order["status"] == "pending":
        lapsed["status"] = "lapsed"
    else:
        lapsed["released"] = True
    return lapsed
