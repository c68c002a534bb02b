"""Stripe's news of a session, a refund or a dispute, applied to its order."""

import re
from decimal import Decimal

from storewright.api.contracts.commerce import Order
from storewright.api.contracts.payments import Payment
from storewright.core.commerce import settling
from storewright.core.commerce.refunds import amount_text, record_refunds
from storewright.core.payments.stripe.amounts import from_minor, to_minor
from storewright.core.payments.stripe.client import Refusal, Stripe
from storewright.core.payments.stripe.refunds import refunds_of
from storewright.core.payments.stripe.sessions import note_expiry, shop_mark
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json

_FAILED = "checkout.session.async_payment_failed"
_DISPUTE_OPENED = "charge.dispute.created"
_OF_SESSIONS = (
    "checkout.session.completed",
    "checkout.session.async_payment_succeeded",
    _FAILED,
    "checkout.session.expired",
)
_OF_REFUNDS = ("charge.refunded", "refund.created", "refund.updated", "refund.failed")
_OF_DISPUTES = (_DISPUTE_OPENED, "charge.dispute.closed")
EVENTS = (*_OF_SESSIONS, *_OF_REFUNDS, *_OF_DISPUTES)


async def apply_event(stripe: Stripe, view: View, event: Json) -> str | None:
    """Gives the id of the order that the event was about. Other shops' events change nothing."""
    if event.get("type") not in EVENTS or event.get("livemode") != stripe.is_live:
        return None
    subject = event["data"]["object"]
    try:
        if event["type"] in _OF_SESSIONS:
            return await apply_session(stripe, view, subject, has_failed=event["type"] == _FAILED)
        return await _after_payment(stripe, view, event["type"], subject)
    except ApiError as error:
        # The order has been deleted, which a retry would not mend.
        if error.code == "not_found":
            return None
        raise


def _order_id(view: View, subject: Json) -> str | None:
    marks = subject.get("metadata") or {}
    order_id = str(marks.get("order"))
    is_ours = marks.get("storewright") == shop_mark(view.space) and re.fullmatch(r"ord_\w{1,60}", order_id)
    return order_id if is_ours else None


async def apply_session(stripe: Stripe, view: View, session: Json, *, has_failed: bool = False) -> str | None:
    if (order_id := _order_id(view, session)) is None:
        return None
    if has_failed:
        await settling.fail_payment(view, order_id, session["id"])
    elif session["payment_status"] == "paid":
        await _paid(
            stripe, view, order_id, session["payment_intent"], session["amount_total"], session["currency"]
        )
    elif session["status"] == "complete":
        await settling.await_payment(view, order_id, session["id"])
    elif session["status"] == "expired":
        await note_expiry(view, order_id, session["id"])
    return order_id


async def _paid(
    stripe: Stripe, view: View, order_id: str, reference: str, minor: int, currency: str
) -> Order:
    order = await settling.order_paid_for(view, order_id, reference)
    amount = from_minor(minor, currency)
    if currency.upper() != order["currency"].upper() or minor != to_minor(Decimal(order["total"]), currency):
        await settling.refuse_payment(view, order, reference, amount, currency)
        return order
    payment: Payment = {"via": "stripe", "amount": amount_text(amount, order["currency"])}
    if not stripe.is_live:
        payment["isTest"] = True
    return await settling.receive_payment(view, order_id, reference, payment)


async def _after_payment(stripe: Stripe, view: View, kind: str, subject: Json) -> str | None:
    """Asks Stripe how the payment stands, since this news may have overtaken that of the payment itself."""
    if not (reference := subject.get("payment_intent")):
        return None
    try:
        intent = await stripe.get(f"/payment_intents/{reference}")
    except Refusal as refusal:
        if refusal.reason == "resource_missing":
            return None
        raise
    if (order_id := _order_id(view, intent)) is None or intent["status"] != "succeeded":
        return None
    order = await _paid(stripe, view, order_id, reference, intent["amount_received"], intent["currency"])
    if kind in _OF_DISPUTES:
        status = "open" if kind == _DISPUTE_OPENED else subject["status"]
        await settling.note_dispute(view, order_id, {"id": subject["id"], "status": status})
    elif order.get("paymentReference") == reference:
        await record_refunds(view, order_id, await refunds_of(stripe, reference), is_checked=True)
    return order_id
