"""`env.orders`, which only the store's payment service gets."""

from typing import TypedDict

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.core.commerce.orders import payment_settings, receive_payment
from storewright.core.commerce.stray_payments import note_stray_payment
from storewright.core.services.operations import Operations, operation
from storewright.core.space import View
from storewright.errors import ApiError


class _MarkPaidArguments(Shape):
    order_id: str = Field(pattern=r"^ord_\w{1,60}$")
    reference: str = Field(default="", max_length=200)


class _PaidOrder(TypedDict):
    id: str
    number: int
    status: str


async def orders(view: View, service_id: str) -> Operations:
    async def mark_paid(payment: _MarkPaidArguments) -> _PaidOrder:
        try:
            order = await receive_payment(view, payment.order_id, payment.reference)
        except ApiError as error:
            if error.code == "not_found":
                await note_stray_payment(view, payment.order_id, payment.reference)
            raise
        return {"id": order["id"], "number": order["number"], "status": order["status"]}

    is_named = (await payment_settings(view)).get("service") == service_id
    return {"orders.markPaid": operation(_MarkPaidArguments, mark_paid)} if is_named else {}
