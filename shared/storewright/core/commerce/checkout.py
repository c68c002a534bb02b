"""Placing an order. One commit saves it, takes its stock and notes its mail."""

import time
from datetime import datetime
from decimal import Decimal
from typing import TypedDict, cast

from storewright.api.contracts.commerce import (
    Checkout,
    Customer,
    Order,
    OrderCustomer,
    PostalAddress,
    PricedLines,
)
from storewright.clock import iso_time
from storewright.content.commerce.countries import NEED_POSTCODE, address_text
from storewright.content.commerce.settings import UnpaidBounds
from storewright.content.words.refusals import VisitorError
from storewright.core.commerce.carts import quote
from storewright.core.commerce.code_uses import code_writes
from storewright.core.commerce.orders import (
    commerce_settings,
    order_in,
    order_key,
    payment_settings,
    release_lapsed,
    saving,
)
from storewright.core.commerce.reservations import Reservations
from storewright.core.documents.site_reader import StoreReader
from storewright.core.letters import Letter, Recipient, letter_put, shop_addresses
from storewright.core.render.site import Site
from storewright.core.space import View
from storewright.ids import digest
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import Key, Put, Record

_FIRST_NUMBER = 1001
_MAX_PER_WINDOW = 30
_WINDOW_SECONDS = 600
_ASKED = {"items", "customer", "code", "country", "shipping_method"}


class _Buyer(TypedDict, total=False):
    """What is remembered of one visitor."""

    # When they placed their latest orders.
    at: list[float]
    # The ids of their orders that count against the bounds on unpaid ones.
    holding: list[str]


async def place_order(
    view: View, checkout: Checkout, visitor: str, mail_origin: str | None
) -> tuple[Order, list[Letter]]:
    """The order, and the mail that this call noted. `mail_origin` is the site's, if mail is set up."""
    await release_lapsed(view)
    order_id = f"ord_{digest(view.space.store_id, checkout.key)[:24]}"
    asked = digest(checkout.model_dump(include=_ASKED, exclude_none=True))
    buyer_key = view.space.shelf("formSenders").key(f"orders-{visitor}")

    async def attempt(documents: GuardedStore) -> tuple[Order, list[Letter]]:
        earlier, buyer_record = await documents.get_many([order_key(view, order_id), buyer_key])
        if earlier:
            # A browser repeats its form after the first answer has emptied its cart.
            if checkout.items and order_in(earlier)["asked"] != asked:
                raise VisitorError("conflict", "alreadyOrdered")
            return order_in(earlier), []
        buyer = cast(_Buyer, buyer_record.data) if buyer_record else _Buyer()
        recent = [at for at in buyer.get("at", []) if at > time.time() - _WINDOW_SECONDS]
        if len(recent) >= _MAX_PER_WINDOW:
            raise VisitorError("busy", "manyOrders")
        present = View(documents, view.space)
        reservations = Reservations(present)
        order = await _new_order(present, reservations, checkout, order_id, asked)
        bounds = UnpaidBounds.of(await commerce_settings(present))
        holding = await _still_holding(view, buyer.get("holding", []))
        await reservations.take(order)
        await reservations.hold(order, bounds, sum(each["heldUnits"] for each in holding))
        await _set_terms(present, order, bounds)
        if "heldUnits" in order:
            holding.append(order)
        remembered = _remembering(buyer_key, buyer_record, [*recent, time.time()], holding)
        letters = []
        if mail_origin and order["status"] != "pending":
            letters = await _confirmations(view, order_id, mail_origin)
        uses = await code_writes(present, [(None, order)])
        mail = [letter_put(view.space.store_id, letter) for letter in letters]
        await documents.commit([*await reservations.writes(), saving(view, order), remembered, *uses, *mail])
        return order, letters

    return await guarding(view.documents, attempt)


async def _confirmations(view: View, order_id: str, origin: str) -> list[Letter]:
    recipients: list[Recipient] = ["buyer", "shop"] if await shop_addresses(view) else ["buyer"]
    return [{"env": view.space.env, "id": order_id, "to": to, "origin": origin} for to in recipients]


async def _new_order(
    view: View, reservations: Reservations, checkout: Checkout, order_id: str, asked: str
) -> Order:
    now = time.time()
    priced = await _as_agreed(view, checkout)
    return {
        **cast(Order, priced),
        "id": order_id,
        "asked": asked,
        "at": iso_time(now, exact=True),
        "date": datetime.fromtimestamp(now, await view.time_zone()).date().isoformat(),
        "customer": _customer(checkout.customer, priced["locale"]),
        "number": await reservations.next_number(_FIRST_NUMBER),
        "status": "invoiced",
    }


def _customer(given: Customer, locale: str) -> OrderCustomer:
    if isinstance(given.address, str):
        return {"name": given.name, "email": given.email, "address": given.address, "note": given.note}
    parts = given.address.model_dump(by_alias=True)
    return {
        "name": given.name,
        "email": given.email,
        "address": address_text(parts, locale),
        "postalAddress": cast(PostalAddress, parts),
        "note": given.note,
    }


async def _as_agreed(view: View, checkout: Checkout) -> PricedLines:
    """The checkout's items at today's prices, which must be what the buyer was shown."""
    address = checkout.customer.address
    if not isinstance(address, str):
        if address.country in NEED_POSTCODE and not address.postal_code.strip():
            raise VisitorError("invalid", "postcode")
        checkout = checkout.model_copy(update={"country": address.country})
    found = await quote(view, await Site.load(StoreReader(view)), checkout)
    priced = found.priced
    if found.unavailable or not priced["lines"]:
        raise VisitorError("conflict", "cartEmpty")
    if refusal := found.code_refusal or found.shipping_refusal:
        raise refusal
    if checkout.total not in (None, priced["total"]):
        raise VisitorError("conflict", "totalChanged")
    return priced


async def _still_holding(view: View, order_ids: list[str]) -> list[Order]:
    records = await view.documents.get_many([order_key(view, each) for each in order_ids])
    orders = [order_in(record) for record in records if record]
    return [order for order in orders if "heldUnits" in order]


async def _set_terms(view: View, order: Order, bounds: UnpaidBounds) -> None:
    """Says how the order is to be paid, and how long it has its goods until then."""
    payment = await payment_settings(view)
    if (payment.get("service") or payment.get("provider")) and Decimal(order["total"]):
        order["status"] = "pending"
        order["reservedUntil"] = iso_time(time.time() + bounds.payment_seconds, exact=True)
    elif "heldUnits" in order:
        order["reservedUntil"] = iso_time(time.time() + bounds.invoice_seconds, exact=True)


def _remembering(key: Key, over: Record | None, placed_at: list[float], holding: list[Order]) -> Put:
    """A buyer is remembered while the rate limit needs it, and while an order of theirs holds goods."""
    buyer: _Buyer = {"at": placed_at, "holding": [order["id"] for order in holding]}
    expires = time.time() + _WINDOW_SECONDS
    for order in holding:
        expires = max(expires, datetime.fromisoformat(order["reservedUntil"]).timestamp())
    return Put(key, dict(buyer), over, expires=expires)
