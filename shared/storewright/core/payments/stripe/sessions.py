"""The Checkout session in which an order is paid."""

import time
from datetime import datetime
from decimal import Decimal

from storewright.api.contracts.commerce import Order
from storewright.api.contracts.payments import StripeSession
from storewright.core.commerce.orders import AddressedOrder, change_order
from storewright.core.commerce.reservations import Reservations
from storewright.core.commerce.settling import lapse, reserve_until, turn_into_invoice
from storewright.core.payments.stripe.amounts import to_minor
from storewright.core.payments.stripe.client import Parameters, Refusal, Stripe
from storewright.core.space import Space, View
from storewright.ids import new_id

# Stripe takes 30 minutes to 24 hours from when it gets the request.
_SHORTEST_SECONDS = 31 * 60
_LONGEST_SECONDS = 24 * 3600 - 60
_LOCALES = frozenset(
    [
        "ar",
        "bg",
        "cs",
        "da",
        "de",
        "el",
        "en",
        "en-GB",
        "es",
        "es-419",
        "et",
        "fi",
        "fil",
        "fr",
        "fr-CA",
        "he",
        "hi-IN",
        "hr",
        "hu",
        "id",
        "it",
        "ja",
        "ko",
        "lt",
        "lv",
        "ms",
        "mt",
        "nb",
        "nl",
        "pl",
        "pt",
        "pt-BR",
        "ro",
        "ru",
        "sk",
        "sl",
        "sv",
        "th",
        "tr",
        "vi",
        "zh",
        "zh-HK",
        "zh-TW",
    ]
)


def shop_mark(space: Space) -> str:
    """Tells this shop's payments from those of others on the same account."""
    return f"{space.store_id}/{space.env}"


async def session_url(stripe: Stripe, view: View, order: AddressedOrder) -> str | None:
    """The address of an open session. None if the order no longer waits for one."""
    earlier = order.get("stripeSession")
    # Once the keys are live, a payment on a test page would never be heard of.
    if earlier and earlier["expiresAt"] > time.time() and not (earlier.get("isTest") and stripe.is_live):
        return earlier["url"]
    parameters = await _parameters(view, order)
    try:
        # Each attempt has its own key, as `expires_at` differs. Nobody is sent to a session that is not kept.
        made = await stripe.post("/checkout/sessions", parameters, new_id(order["id"]))
    except Refusal as refusal:
        if refusal.reason != "amount_too_small":
            raise
        await turn_into_invoice(view, order["id"])
        return None
    session: StripeSession = {"id": made["id"], "url": made["url"], "expiresAt": made["expires_at"]}
    if not stripe.is_live:
        session["isTest"] = True

    async def step(current: Order, reservations: Reservations) -> None:
        if current["status"] == "pending" and current.get("stripeSession") in (earlier, None):
            current["stripeSession"] = session
            current.pop("paymentProblem", None)
            # Nobody should be able to pay for goods that are back on sale.
            reserve_until(current, session["expiresAt"])

    saved = await change_order(view, order["id"], step)
    return saved["stripeSession"]["url"] if saved["status"] == "pending" else None


async def _parameters(view: View, order: AddressedOrder) -> Parameters:
    now = time.time()
    expires = min(max(_reserved_until(order), now + _SHORTEST_SECONDS), now + _LONGEST_SECONDS)
    name = f"{(await view.root())['name']} #{order['number']}"
    items = ", ".join(f"{line['quantity']} × {line['title']}" for line in order["lines"])
    locales = (order["locale"], order["locale"].partition("-")[0])
    marks = {"order": order["id"], "storewright": shop_mark(view.space)}
    return {
        "mode": "payment",
        "client_reference_id": order["id"],
        "customer_email": order["customer"]["email"],
        "success_url": order["url"],
        "cancel_url": order["url"],
        "expires_at": int(expires),
        "locale": next((each for each in locales if each in _LOCALES), "auto"),
        # One line for the whole order: discount, shipping and tax then cannot add up to anything else.
        "line_items[0][quantity]": 1,
        "line_items[0][price_data][currency]": order["currency"].lower(),
        "line_items[0][price_data][unit_amount]": to_minor(Decimal(order["total"]), order["currency"]),
        "line_items[0][price_data][product_data][name]": name[-250:],
        "line_items[0][price_data][product_data][description]": items[:500],
        "payment_intent_data[description]": name[-250:],
        **{f"metadata[{key}]": value for key, value in marks.items()},
        # Refunds and disputes name the payment, and not the session.
        **{f"payment_intent_data[metadata][{key}]": value for key, value in marks.items()},
    }


def _reserved_until(order: Order) -> float:
    return datetime.fromisoformat(order["reservedUntil"]).timestamp()


async def note_expiry(view: View, order_id: str, session_id: str) -> None:
    """The order lapses with its session, unless it is reserved for longer than a session can last."""

    async def step(order: Order, reservations: Reservations) -> None:
        session = order.get("stripeSession")
        if not session or session["id"] != session_id:
            return
        if order["status"] != "pending" or order.get("isProcessing"):
            return
        del order["stripeSession"]
        if int(_reserved_until(order)) <= session["expiresAt"]:
            await lapse(order, reservations)

    await change_order(view, order_id, step)


async def close_session(stripe: Stripe, session: StripeSession) -> None:
    await stripe.post(f"/checkout/sessions/{session['id']}/expire", {}, new_id("expiry"))
