"""`env.orders`, which only the store's payment service gets."""

from decimal import Decimal
from typing import TypedDict

from pydantic import Field

from storewright.api.contracts.commerce import Order, OrderDetails
from storewright.api.contracts.orders import AMOUNT
from storewright.api.contracts.payments import Dispute, Payment, Refund, RefundStatus
from storewright.api.shapes import Shape
from storewright.clock import iso_time
from storewright.core.commerce import settling
from storewright.core.commerce.orders import details, find_order, order_in, payment_settings, release_lapsed
from storewright.core.commerce.refunds import amount_text, record_refunds
from storewright.core.services.operations import Operations, operation
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.frozen import frozen

_MAX_MINUTES = 30 * 24 * 60


class _OrderArguments(Shape):
    order_id: str = Field(pattern=r"^ord_\w{1,60}$")


class _ReferenceArguments(_OrderArguments):
    reference: str = Field(default="", max_length=200)


class _Received(Shape):
    amount: str = Field(pattern=AMOUNT)
    currency: str = Field(pattern="^[A-Za-z]{3}$")


class _PaidArguments(_ReferenceArguments):
    received: _Received | None = None


class _ExtendArguments(_OrderArguments):
    minutes: float = Field(gt=0, le=_MAX_MINUTES)


class _NamedArguments(_OrderArguments):
    reference: str = Field(min_length=1, max_length=200)


class _RefundArguments(_NamedArguments):
    amount: str = Field(pattern=AMOUNT)
    status: RefundStatus = "succeeded"


class _DisputeArguments(_NamedArguments):
    status: str = Field(default="open", min_length=1, max_length=40)


class _OrderState(TypedDict):
    id: str
    number: int
    status: str


def _state(order: Order) -> _OrderState:
    return {"id": order["id"], "number": order["number"], "status": order["status"]}


@frozen
class _Orders:
    view: View

    async def get(self, given: _OrderArguments) -> OrderDetails:
        await release_lapsed(self.view)
        return details(order_in(await find_order(self.view, given.order_id)))

    async def mark_paid(self, given: _PaidArguments) -> _OrderState:
        order = await settling.order_paid_for(self.view, given.order_id, given.reference)
        if received := given.received:
            amount = Decimal(received.amount)
            if amount != Decimal(order["total"]) or received.currency.upper() != order["currency"].upper():
                await settling.refuse_payment(self.view, order, given.reference, amount, received.currency)
                raise ApiError("conflict", f"The order is for {order['total']} {order['currency']}.")
        payment: Payment = {"via": "service", "amount": order["total"]}
        return _state(await settling.receive_payment(self.view, order["id"], given.reference, payment))

    async def mark_processing(self, given: _NamedArguments) -> _OrderState:
        return _state(await settling.await_payment(self.view, given.order_id, given.reference))

    async def extend(self, given: _ExtendArguments) -> _OrderState:
        return _state(await settling.extend(self.view, given.order_id, given.minutes * 60))

    async def release(self, given: _ReferenceArguments) -> _OrderState:
        return _state(await settling.fail_payment(self.view, given.order_id, given.reference or None))

    async def mark_refunded(self, given: _RefundArguments) -> _OrderState:
        order = order_in(await find_order(self.view, given.order_id))
        amount = amount_text(Decimal(given.amount), order["currency"])
        refund: Refund = {"id": given.reference, "amount": amount, "status": given.status, "at": iso_time()}
        return _state(await record_refunds(self.view, order["id"], [refund]))

    async def mark_disputed(self, given: _DisputeArguments) -> _OrderState:
        dispute: Dispute = {"id": given.reference, "status": given.status}
        return _state(await settling.note_dispute(self.view, given.order_id, dispute))


async def orders(view: View, service_id: str) -> Operations:
    if (await payment_settings(view)).get("service") != service_id:
        return {}
    powers = _Orders(view)
    return {
        "orders.get": operation(_OrderArguments, powers.get),
        "orders.markPaid": operation(_PaidArguments, powers.mark_paid),
        "orders.markProcessing": operation(_NamedArguments, powers.mark_processing),
        "orders.extend": operation(_ExtendArguments, powers.extend),
        "orders.release": operation(_ReferenceArguments, powers.release),
        "orders.markRefunded": operation(_RefundArguments, powers.mark_refunded),
        "orders.markDisputed": operation(_DisputeArguments, powers.mark_disputed),
    }
