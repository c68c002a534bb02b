"""Placing an order, and what becomes of it. Each step commits the order and its stock together."""

import time
from decimal import Decimal

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.clock import iso_time
from storewright.content.paths import DocPath
from storewright.core.commerce.carts import Cart, price_cart
from storewright.core.commerce.stock import returning, taking
from storewright.core.form_entries import customer_shelf, entry_fields
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.storage.records import Put, Query, Record, get, retrying

_FIRST_NUMBER = 1001
_USUAL_MINUTES = 30
_MAX_PER_WINDOW, _WINDOW_SECONDS = 30, 600
_HOLDS_STOCK = ("pending", "invoiced", "paid")


class Customer(Shape):
    name: str = Field(pattern=r"\S", max_length=200)
    email: str = Field(pattern=r"^[^@\s,;<>]+@[^@\s,;<>]+\.[^@\s,;<>]+$", max_length=254)
    address: str = Field(pattern=r"\S", max_length=1000)
    note: str = Field("", max_length=2000)


class Checkout(Cart):
    key: str = Field(min_length=16, max_length=200, description="Random. A repeat gives the same order.")
    customer: Customer
    total: str | None = Field(None, max_length=30, description="What the buyer was shown.")


def _now(ahead: float = 0) -> str:
    return iso_time(time.time() + ahead, exact=True)


def _saving(view: View, order: Json, over: Record | None = None) -> Put:
    return Put(customer_shelf(view.space, "orders").key(order["id"]), order, over, entry_fields(order))


async def payment_settings(view: View) -> Json:
    return (await view.stored(DocPath("setup", "commerce")) or {}).get("payment") or {}


async def find_order(view: View, order_id: str) -> Record:
    if (record := await get(view.documents, customer_shelf(view.space, "orders").key(order_id))) is None:
        raise ApiError("not_found", "There is no such order.")
    return record


async def place_order(view: View, checkout: Checkout, visitor: str) -> tuple[Json, bool]:
    """The order, and whether this call made it."""
    await release_lapsed(view)
    documents, space, payment = view.documents, view.space, await payment_settings(view)
    order_id = f"ord_{digest(space.store_id, checkout.key)[:24]}"
    asked = digest(checkout.model_dump(include={"items", "customer"}))
    keys = [customer_shelf(space, "orders").key(order_id), space.shelf("stock", "counters").key("orders")]
    keys.append(space.shelf("formSenders").key(f"orders-{visitor}"))

    async def attempt() -> tuple[Json, bool]:
        earlier, numbering, sender = await documents.get_many(keys)
        if earlier:
            # A browser repeats its form after the first answer has emptied its cart.
            if checkout.items and earlier.data["asked"] != asked:
                raise ApiError("conflict", "This checkout has already made another order. Start a new one.")
            return earlier.data, False
        recent = [at for at in (sender.data["at"] if sender else []) if at > time.time() - _WINDOW_SECONDS]
        if len(recent) >= _MAX_PER_WINDOW:
            raise ApiError("busy", "You have placed many orders. Please try again in a few minutes.")
        cart = await price_cart(view, checkout)
        if cart.pop("unavailable") or not cart["lines"]:
            raise ApiError("conflict", "The cart is empty, or holds something that is no longer sold.")
        if checkout.total not in (None, cart["total"]):
            raise ApiError("conflict", "The total has changed. Please check it, and order again.")
        number = numbering.data["last"] + 1 if numbering else _FIRST_NUMBER
        order = {"id": order_id, "number": number, "at": _now(), "date": _now()[:10], "asked": asked, **cart}
        order |= {"customer": checkout.customer.model_dump(), "status": "invoiced"}
        if payment.get("service") and Decimal(cart["total"]):
            until = _now(60 * (payment.get("reserveMinutes") or _USUAL_MINUTES))
            order |= {"status": "pending", "reservedUntil": until}
        try:
            writes = await taking(documents, space, cart["lines"])
        except ApiError:
            # The same checkout, sent twice at once, may be what took the last one.
            if twin := await get(documents, keys[0]):
                return twin.data, False
            raise
        writes += [_saving(view, order), Put(keys[1], {"last": number}, numbering)]
        writes.append(
            Put(keys[2], {"at": [*recent, time.time()]}, sender, expires=time.time() + _WINDOW_SECONDS)
        )
        await documents.commit(writes)
        return order, True

    return await retrying(attempt)


async def change_order(view: View, order_id: str, status: str | None, **more: str) -> Json:
    """Stock follows the status. Money that arrives too late for its goods is marked `oversold`."""

    async def attempt() -> Json:
        record = await find_order(view, order_id)
        was = record.data["status"]
        if status == was or (status == "lapsed" and was != "pending"):
            return record.data
        order: Json = {**record.data, **more, "status": status or was}
        writes: list[Put] = []
        held = was in _HOLDS_STOCK and not order.get("oversold")
        if held and order["status"] not in _HOLDS_STOCK:
            writes = await returning(view.documents, view.space, order["lines"])
        elif status == "paid" and not held:
            try:
                writes, order["oversold"] = await taking(view.documents, view.space, order["lines"]), False
            except ApiError:
                order["oversold"] = True
        order |= {"paidAt": _now()} if status == "paid" else {}
        await view.documents.commit([*writes, _saving(view, order, record)])
        return order

    return await retrying(attempt)


async def release_lapsed(view: View) -> None:
    """Called before stock or orders are looked at, so that no timer is needed."""
    due = Query(customer_shelf(view.space, "orders"), "reservedUntil", low="0", high=_now(), limit=50)
    for record in await view.documents.query(due):
        await change_order(view, record.key.id, "lapsed")
