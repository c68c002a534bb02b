"""Asks the store's payment service where a buyer pays."""

import json
import re
from contextlib import suppress

from storewright.core.commerce.orders import AddressedOrder, note_payment_url, payment_settings, public
from storewright.core.services.running import Platform, ServiceRequest, run_service
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import encode


async def payment_url(platform: Platform, view: View, order: AddressedOrder) -> str | None:
    """Gives the address, which is asked for only once. None if the service fails; its log says why."""
    if "paymentUrl" in order:
        return order["paymentUrl"]
    body = encode(public(order))
    request = ServiceRequest("store", "POST", "/checkout", [("content-type", "application/json")], body)
    with suppress(ApiError, ValueError, KeyError, TypeError):
        response = await run_service(platform, view, (await payment_settings(view))["service"], request)
        if response.status >= 300:
            return None
        url: str = json.loads(response.body)["url"]
        if re.fullmatch(r"https?://\S{1,4000}", url):
            await note_payment_url(view, order["id"], url)
            return url
    return None
