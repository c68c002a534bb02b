"""Refunds through Stripe."""

from decimal import Decimal

from storewright.api.contracts.commerce import Order
from storewright.api.contracts.payments import Refund, RefundStatus
from storewright.clock import iso_time
from storewright.core.commerce.refunds import amount_text
from storewright.core.payments.stripe.amounts import from_minor, to_minor
from storewright.core.payments.stripe.client import Parameters, Stripe
from storewright.errors import ApiError
from storewright.jsontext import Json

_ENDINGS: dict[str, RefundStatus] = {"succeeded": "succeeded", "failed": "failed", "canceled": "failed"}


async def send_refund(stripe: Stripe, order: Order, amount: Decimal, key: str) -> Refund:
    minor = to_minor(amount, order["currency"])
    if (possible := from_minor(minor, order["currency"])) != amount:
        raise ApiError("invalid", f"Stripe cannot refund {amount:f} {order['currency']}. Try {possible:f}.")
    parameters: Parameters = {
        "payment_intent": order["paymentReference"],
        "amount": minor,
        "reason": "requested_by_customer",
        "metadata[key]": key,
    }
    return _refund(await stripe.post("/refunds", parameters, f"{order['id']}-refund-{key}"))


async def refunds_of(stripe: Stripe, payment_intent: str) -> list[Refund]:
    """The payment's refunds as they stand, oldest first."""
    found: list[Json] = []
    query: Parameters = {"payment_intent": payment_intent, "limit": 100}
    while True:
        page = await stripe.get("/refunds", query)
        found += page["data"]
        if not page["has_more"]:
            return [_refund(each) for each in reversed(found)]
        query = {**query, "starting_after": found[-1]["id"]}


def _refund(made: Json) -> Refund:
    currency = made["currency"].upper()
    refund: Refund = {
        "id": made["id"],
        "amount": amount_text(from_minor(made["amount"], currency), currency),
        "status": _ENDINGS.get(made["status"], "pending"),
        "at": iso_time(made["created"]),
    }
    if key := (made.get("metadata") or {}).get("key"):
        refund["key"] = key
    return refund
