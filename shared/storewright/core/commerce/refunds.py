"""An order's refunds, as they are recorded. Sending the money is `core/payments`' part."""

from decimal import Decimal

from storewright.api.contracts.commerce import Order
from storewright.api.contracts.payments import PaidVia, Refund
from storewright.content.commerce.pricing import rounded
from storewright.core.commerce.orders import change_order, restock
from storewright.core.commerce.payment_alerts import report_problem
from storewright.core.commerce.reservations import Reservations
from storewright.core.space import View
from storewright.errors import ApiError

MAX_REFUNDS = 100
# A refund only moves along this, so old news of it changes nothing. A bank can return one that succeeded.
_PROGRESS = ("pending", "succeeded", "failed")


def amount_text(amount: Decimal, currency: str) -> str:
    """The amount with the currency's decimals, or with more where a provider counts in smaller units."""
    usual = rounded(amount, currency)
    return f"{usual if usual == amount else amount:f}"


def paid_via(order: Order) -> PaidVia:
    if "payment" in order:
        return order["payment"]["via"]
    return "service" if "paymentReference" in order else "owner"


def is_test(order: Order) -> bool:
    """Whether it was paid with test keys, so that no money has moved."""
    return "payment" in order and order["payment"].get("isTest", False)


def paid_amount(order: Order) -> Decimal:
    if "payment" in order:
        return Decimal(order["payment"]["amount"])
    return Decimal(order["total"] if order["status"] == "paid" or "paidAt" in order else 0)


def refundable(order: Order) -> Decimal:
    return paid_amount(order) - Decimal(order.get("refunded", 0))


def check_refund(order: Order, amount: Decimal) -> None:
    left = refundable(order)
    if left <= 0:
        reason = "has been refunded in full" if "refunded" in order else "has no payment to refund"
        raise ApiError("conflict", f"This order {reason}.")
    if not 0 < amount <= left:
        most = f"{amount_text(left, order['currency'])} {order['currency']}"
        raise ApiError("invalid", f"A refund must be more than nothing, and at most {most}.")
    if len(order.get("refunds", [])) >= MAX_REFUNDS:
        raise ApiError("conflict", f"An order can have up to {MAX_REFUNDS} refunds.")


async def record_refunds(
    view: View, order_id: str, news: list[Refund], *, is_checked: bool = False, restocks: bool = False
) -> Order:
    """Adds the refunds, or moves them on. `is_checked`: the provider has held them to what was paid."""

    async def step(order: Order, reservations: Reservations) -> None:
        for refund in news:
            is_new = all(known["id"] != refund["id"] for known in order.get("refunds", []))
            if is_new and not is_checked and refund["status"] != "failed":
                check_refund(order, Decimal(refund["amount"]))
            _merge(order, refund)
        _follow_refunds(order)
        if restocks and order["status"] == "refunded":
            await restock(order, reservations)

    order = await change_order(view, order_id, step)
    for refund in news:
        if refund["status"] == "failed":
            problem = f"A refund of {refund['amount']} {order['currency']} failed. The buyer has not had it."
            order = await report_problem(view, order, refund["id"], problem)
    return order


def _merge(order: Order, news: Refund) -> None:
    refunds = {refund["id"]: refund for refund in order.get("refunds", [])}
    known = refunds.get(news["id"], news)
    status = max(known["status"], news["status"], key=_PROGRESS.index)
    refunds[news["id"]] = {**news, **known, "status": status}
    order["refunds"] = list(refunds.values())
    total = sum(
        (Decimal(each["amount"]) for each in refunds.values() if each["status"] != "failed"), Decimal()
    )
    if total:
        order["refunded"] = amount_text(total, order["currency"])
    else:
        order.pop("refunded", None)


def _follow_refunds(order: Order) -> None:
    is_whole = "refunded" in order and refundable(order) <= 0
    if is_whole and order["status"] in ("paid", "cancelled"):
        if order["status"] == "cancelled":
            order["released"] = True
        order["status"] = "refunded"
        order.pop("paidAfterCancel", None)
        order.pop("paymentProblem", None)
    elif not is_whole and order["status"] == "refunded":
        if order.pop("released", False):
            # The shop has both the goods and the money.
            order["status"] = "cancelled"
            order["paidAfterCancel"] = True
        else:
            order["status"] = "paid"
