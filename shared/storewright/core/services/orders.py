"""`env.orders`, which only the store's payment service gets."""

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.core.commerce.orders import payment_settings, receive_payment
from storewright.core.services.operations import Operations, operation
from storewright.core.space import View
from storewright.jsontext import Json


class _Payment(Shape):
    order_id: str = Field(pattern=r"^ord_\w{1,60}$")
    reference: str = Field(default="", max_length=200)


async def orders(view: View, service_id: str) -> Operations:
    async def mark_paid(payment: _Payment) -> Json:
        order = await receive_payment(view, payment.order_id, payment.reference)
        return {key: order[key] for key in ("id", "number", "status")}

    is_named = (await payment_settings(view)).get("service") == service_id
    return {"orders.markPaid": operation(_Payment, mark_paid)} if is_named else {}
