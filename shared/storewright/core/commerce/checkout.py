"""Placing an order. One commit saves it and takes its stock."""

import re
import time
from datetime import datetime
from decimal import Decimal

from pydantic import Field, field_validator

from storewright.api.shapes import Shape
from storewright.clock import iso_time
from storewright.content.commerce.pricing import UnpaidBounds
from storewright.content.forms.definitions import EMAIL
from storewright.core.commerce.carts import Cart, price_cart
from storewright.core.commerce.orders import commerce_settings, order_key, release_lapsed, saving
from storewright.core.commerce.reservations import Reservations
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import Put

_FIRST_NUMBER = 1001
_MAX_PER_WINDOW = 30
_WINDOW_SECONDS = 600
# As in the site's forms, but with the letters of any script.
_EMAIL = re.compile(EMAIL.pattern)


class Customer(Shape):
    name: str = Field(pattern=r"\S", max_length=200)
    email: str = Field(max_length=254)
    address: str = Field(pattern=r"\S", max_length=1000)
    note: str = Field(default="", max_length=2000)

    @field_validator("email")
    @classmethod
    def _is_address(cls, text: str) -> str:
        if not _EMAIL.fullmatch(text):
            raise ValueError("it must be an e-mail address, such as name@example.com")
        return text


class Checkout(Cart):
    key: str = Field(min_length=16, max_length=200, description="Random. A repeat gives the same order.")
    customer: Customer
    total: str | None = Field(default=None, max_length=30, description="What the buyer was shown.")


async def place_order(view: View, checkout: Checkout, visitor: str) -> tuple[Json, bool]:
    """The order, and whether this call made it."""
    await release_lapsed(view)
    order_id = f"ord_{digest(view.space.store_id, checkout.key)[:24]}"
    asked = digest(checkout.model_dump(include={"items", "customer"}))
    sender_key = view.space.shelf("formSenders").key(f"orders-{visitor}")

    async def attempt(documents: GuardedStore) -> tuple[Json, bool]:
        earlier, sender = await documents.get_many([order_key(view, order_id), sender_key])
        if earlier:
            # A browser repeats its form after the first answer has emptied its cart.
            if checkout.items and earlier.data["asked"] != asked:
                raise ApiError("conflict", "This checkout has already made another order. Start a new one.")
            return earlier.data, False
        sent = sender.data if sender else {}
        recent = [at for at in sent.get("at", []) if at > time.time() - _WINDOW_SECONDS]
        if len(recent) >= _MAX_PER_WINDOW:
            raise ApiError("busy", "You have placed many orders. Please try again in a few minutes.")
        present = View(documents, view.space)
        order = {"id": order_id, "asked": asked, **await _priced_order(present, checkout)}
        settings = await commerce_settings(present)
        bounds = UnpaidBounds.of(settings)
        holding = await _still_holding(view, sent.get("holding", []))
        reservations = Reservations(present)
        order["number"] = await reservations.next_number(_FIRST_NUMBER)
        await reservations.take(order)
        await reservations.hold(order, bounds, sum(each["heldUnits"] for each in holding))
        order |= _terms(order, settings, bounds)
        holding += [order] if "heldUnits" in order else []
        ends = [datetime.fromisoformat(each["reservedUntil"]).timestamp() for each in holding]
        sent = {"at": [*recent, time.time()], "holding": [each["id"] for each in holding]}
        remembered = Put(sender_key, sent, sender, expires=max([time.time() + _WINDOW_SECONDS, *ends]))
        await documents.commit([*await reservations.writes(), saving(view, order), remembered])
        return order, True

    return await guarding(view.documents, attempt)


async def _priced_order(view: View, checkout: Checkout) -> Json:
    now = time.time()
    cart = await price_cart(view, checkout)
    if cart.pop("unavailable") or not cart["lines"]:
        raise ApiError("conflict", "The cart is empty, or holds something that is no longer sold.")
    if checkout.total not in (None, cart["total"]):
        raise ApiError("conflict", "The total has changed. Please check it, and order again.")
    day = datetime.fromtimestamp(now, await view.time_zone()).date().isoformat()
    return {"at": iso_time(now, exact=True), "date": day, **cart, "customer": checkout.customer.model_dump()}


async def _still_holding(view: View, order_ids: list[str]) -> list[Json]:
    records = await view.documents.get_many([order_key(view, each) for each in order_ids])
    return [record.data for record in records if record and "heldUnits" in record.data]


def _terms(order: Json, settings: Json, bounds: UnpaidBounds) -> Json:
    """How the order is to be paid, and how long it has its goods until then."""
    if (settings.get("payment") or {}).get("service") and Decimal(order["total"]):
        until = time.time() + bounds.payment_seconds
        return {"status": "pending", "reservedUntil": iso_time(until, exact=True)}
    if "heldUnits" in order:
        until = time.time() + bounds.invoice_seconds
        return {"status": "invoiced", "reservedUntil": iso_time(until, exact=True)}
    return {"status": "invoiced"}
