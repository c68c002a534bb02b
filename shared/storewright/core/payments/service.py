"""What the store asks of its payment service. Importing this loads the sandbox."""

import json
import re
from contextlib import suppress
from decimal import Decimal

from storewright.api.contracts.commerce import Order
from storewright.api.contracts.payments import Refund
from storewright.clock import iso_time
from storewright.core.commerce.orders import (
    AddressedOrder,
    details,
    note_payment_url,
    payment_settings,
    public,
)
from storewright.core.commerce.refunds import amount_text
from storewright.core.services.running import Platform, ServiceRequest, ServiceResponse, run_service
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import encode

_BY_HAND = "Send the money back with your provider, then record the refund as made by hand."


async def _ask(platform: Platform, view: View, route: str, body: object) -> ServiceResponse:
    if not (service_id := (await payment_settings(view)).get("service")):
        raise ApiError("not_found", "The store has no payment service.")
    request = ServiceRequest("store", "POST", route, [("content-type", "application/json")], encode(body))
    return await run_service(platform, view, service_id, request)


async def payment_url(platform: Platform, view: View, order: AddressedOrder) -> str | None:
    """Gives the address, which is asked for only once. None if the service fails; its log says why."""
    if "paymentUrl" in order:
        return order["paymentUrl"]
    with suppress(ApiError, ValueError, KeyError, TypeError):
        response = await _ask(platform, view, "/checkout", public(order))
        if response.status >= 300:
            return None
        url: str = json.loads(response.body)["url"]
        if re.fullmatch(r"https?://\S{1,4000}", url):
            await note_payment_url(view, order["id"], url)
            return url
    return None


async def close_payment(platform: Platform, view: View, order: Order) -> None:
    await _ask(platform, view, "/cancel", details(order))


async def send_refund(platform: Platform, view: View, order: Order, amount: Decimal, key: str) -> Refund:
    text = amount_text(amount, order["currency"])
    try:
        response = await _ask(
            platform, view, "/refund", {"order": details(order), "amount": text, "key": key}
        )
    except ApiError as error:
        if error.code not in ("not_found", "method_not_allowed"):
            raise
        raise ApiError("conflict", f"The payment service has no route POST /refund. {_BY_HAND}") from None
    # A handler that takes every route may answer 200 and have done nothing, so it must name the refund.
    with suppress(ValueError, KeyError, TypeError):
        answer = json.loads(response.body)
        reference = answer["reference"]
        status = answer.get("status", "succeeded")
        is_named = isinstance(reference, str) and 0 < len(reference) <= 200
        if response.status < 300 and is_named and status in ("pending", "succeeded", "failed"):
            return {"id": reference, "key": key, "amount": text, "status": status, "at": iso_time()}
    raise ApiError("unavailable", "The payment service did not confirm the refund. Its log may say why.")
