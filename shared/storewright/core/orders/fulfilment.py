"""The routes that ship an order and refund it."""

import re
from decimal import Decimal

from storewright.api.contracts import orders
from storewright.api.contracts.commerce import ChangedOrder, Order
from storewright.api.contracts.orders import OneOrderBody, RefundOrderBody, ShipOrderBody
from storewright.api.contracts.payments import Refund, Shipment
from storewright.clock import iso_time
from storewright.content.commerce.pricing import rounded
from storewright.core.calls import Call, implements
from storewright.core.commerce.orders import find_order, order_in, ship
from storewright.core.commerce.payment_alerts import set_problem
from storewright.core.commerce.refunds import amount_text, check_refund, record_refunds, refundable
from storewright.core.payments.providers import Payments
from storewright.core.space import View
from storewright.errors import ApiError


def payments_of(call: Call, view: View) -> Payments:
    return Payments(view, call.signer, call.hosts, call.fetcher)


@implements(orders.SHIP_ORDER)
async def ship_order(call: Call, body: ShipOrderBody) -> ChangedOrder:
    shipment: Shipment = {"at": iso_time()}
    if carrier := body.carrier.strip():
        shipment["carrier"] = carrier
    if link := body.tracking_url.strip():
        if not re.fullmatch(r"https?://[^\s/]\S*", link):
            raise ApiError("invalid", "A tracking link is a whole address, which starts with https://.")
        shipment["trackingUrl"] = link
    return {"order": await ship(await call.edition(body), body.id, shipment)}


@implements(orders.REFUND_ORDER)
async def refund_order(call: Call, body: RefundOrderBody) -> ChangedOrder:
    view = await call.edition(body)
    order = order_in(await find_order(view, body.id))
    refund = next((each for each in order.get("refunds", []) if each.get("key") == body.key), None)
    payments = payments_of(call, view)
    is_sent = not body.by_hand and await payments.can_refund(order)
    if refund and body.amount and Decimal(body.amount) != Decimal(refund["amount"]):
        raise ApiError("conflict", "This key has already made a refund of another amount. Use a new one.")
    if refund is None:
        amount = _amount(order, body)
        if is_sent:
            refund = await payments.refund(order, amount, body.key)
        else:
            refund = _by_hand(order, amount, body.key)
    order = await record_refunds(view, body.id, [refund], is_checked=is_sent, restocks=body.restock)
    if refund["status"] == "failed":
        raise ApiError("conflict", "The provider could not make this refund. The buyer has not had it.")
    return {"order": order}


def _amount(order: Order, body: RefundOrderBody) -> Decimal:
    amount = Decimal(body.amount) if body.amount else refundable(order)
    check_refund(order, amount)
    if amount != refundable(order):
        if amount != rounded(amount, order["currency"]):
            raise ApiError("invalid", f"{amount:f} has more decimals than {order['currency']} has.")
        if body.restock:
            raise ApiError("invalid", "Only a whole refund returns the goods. Correct the count under Stock.")
    return amount


def _by_hand(order: Order, amount: Decimal, key: str) -> Refund:
    text = amount_text(amount, order["currency"])
    return {"id": key, "key": key, "amount": text, "status": "succeeded", "at": iso_time()}


@implements(orders.DISMISS_PROBLEM)
async def dismiss_problem(call: Call, body: OneOrderBody) -> ChangedOrder:
    return {"order": await set_problem(await call.edition(body), body.id, None)}
