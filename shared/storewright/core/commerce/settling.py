"""What a payment provider's news does to an order. Any of it may come twice, late, or out of order."""

import time
from contextlib import suppress
from decimal import Decimal

from storewright.api.contracts.commerce import Order
from storewright.api.contracts.payments import Dispute, Payment
from storewright.clock import iso_time
from storewright.content.commerce.settings import UnpaidBounds
from storewright.core.commerce.orders import change_order, commerce_settings, find_order, order_in, pay
from storewright.core.commerce.payment_alerts import note_stray_payment, report_problem
from storewright.core.commerce.reservations import Reservations
from storewright.core.space import View
from storewright.errors import ApiError

# A bank debit can take 14 working days.
_DELAYED_SECONDS = 21 * 86_400
_PAID_TWICE = "A payment came for an order that was paid already. Check with your provider for a double one."
_PAID_LATE = "A payment came after this order was cancelled. Refund it, or mark the order paid."


async def order_paid_for(view: View, order_id: str, reference: str) -> Order:
    """The order that a payment names. If it is gone someone has still paid, so the owner is told."""
    try:
        return order_in(await find_order(view, order_id))
    except ApiError as error:
        if error.code == "not_found":
            await note_stray_payment(view, order_id, reference)
        raise


async def refuse_payment(view: View, order: Order, reference: str, amount: Decimal, currency: str) -> None:
    problem = (
        f"A payment of {amount:f} {currency.upper()} came, and the order is for {order['total']} "
        f"{order['currency']}, so it was not marked paid. Settle it with your provider."
    )
    await report_problem(view, order, reference, problem)


async def receive_payment(view: View, order_id: str, reference: str, payment: Payment) -> Order:
    """Takes the provider's word. A cancelled order stays so, and is marked `paidAfterCancel`."""
    problem = None

    async def step(order: Order, reservations: Reservations) -> None:
        nonlocal problem
        problem = None
        if order.get("paymentReference") == reference:
            return
        if order["status"] in ("paid", "refunded"):
            problem = _PAID_TWICE
            # Where the owner marked it paid, this is the only payment that can be refunded from here.
            if "paymentReference" in order or "refunds" in order:
                return
        elif order["status"] == "cancelled":
            problem = _PAID_LATE
            order["paidAfterCancel"] = True
            order["paidAt"] = iso_time(exact=True)
        else:
            await pay(order, reservations)
            order.pop("paymentProblem", None)
        order["paymentReference"] = reference
        order["payment"] = payment

    order = await change_order(view, order_id, step)
    return await report_problem(view, order, reference, problem) if problem else order


def reserve_until(order: Order, moment: float) -> None:
    """Lengthens a pending order's reservation, and never shortens it."""
    order["reservedUntil"] = max(order.get("reservedUntil", ""), iso_time(moment, exact=True))


async def extend(view: View, order_id: str, seconds: float) -> Order:
    async def step(order: Order, reservations: Reservations) -> None:
        if order["status"] == "pending":
            reserve_until(order, time.time() + seconds)

    return await change_order(view, order_id, step)


async def await_payment(view: View, order_id: str, reference: str) -> Order:
    """Holds the goods for a payment that takes days. A lapsed order takes them again, if they are there."""

    async def step(order: Order, reservations: Reservations) -> None:
        if order.get("isProcessing") or reference in order.get("failedPayments", []):
            return
        if order["status"] == "lapsed":
            with suppress(ApiError):
                await reservations.take(order)
                order["status"] = "pending"
        if order["status"] == "pending":
            order["isProcessing"] = True
            reserve_until(order, time.time() + _DELAYED_SECONDS)

    return await change_order(view, order_id, step)


async def lapse(order: Order, reservations: Reservations) -> None:
    if order["status"] == "pending":
        await reservations.give_back(order)
        order["status"] = "lapsed"
        order.pop("isProcessing", None)


async def fail_payment(view: View, order_id: str, reference: str | None) -> Order:
    """No money will come, so a pending order's goods return. `reference` names a delayed payment."""

    async def step(order: Order, reservations: Reservations) -> None:
        failed = order.get("failedPayments", [])
        if reference in failed:
            return
        if reference and order["status"] in ("pending", "lapsed"):
            order["failedPayments"] = [*failed, reference]
        await lapse(order, reservations)

    return await change_order(view, order_id, step)


async def note_dispute(view: View, order_id: str, dispute: Dispute) -> Order:
    async def step(order: Order, reservations: Reservations) -> None:
        known = order.get("dispute")
        if dispute["status"] != "open" or not known or known["id"] != dispute["id"]:
            order["dispute"] = dispute

    order = await change_order(view, order_id, step)
    if order["dispute"] != dispute:
        return order
    if dispute["status"] == "open":
        problem = "The buyer disputes this payment. Answer in your provider's dashboard before its deadline."
    else:
        problem = f"The dispute over this payment has ended: {dispute['status']}."
    return await report_problem(view, order, dispute["id"], problem)


async def turn_into_invoice(view: View, order_id: str) -> Order:
    """An order that the provider will never take, being too small, is paid as an invoice is."""
    seconds = UnpaidBounds.of(await commerce_settings(view)).invoice_seconds

    async def step(order: Order, reservations: Reservations) -> None:
        if order["status"] != "pending":
            return
        order["status"] = "invoiced"
        if "heldUnits" in order:
            reserve_until(order, time.time() + seconds)
        else:
            del order["reservedUntil"]

    return await change_order(view, order_id, step)
