"""Asks the store's payment service where a buyer pays."""

import json
import re
from contextlib import suppress

from storewright.core.commerce.orders import note_payment_url, payment_settings, public
from storewright.core.services.running import Platform, ServiceRequest, run_service
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, encode


async def payment_url(platform: Platform, view: View, order: Json) -> str | None:
    """None if the service fails; its log says why. Once it has answered, it is not asked again."""
    if "paymentUrl" in order:
        return str(order["paymentUrl"])
    body = encode(public(order))
    request = ServiceRequest("store", "POST", "/checkout", [("content-type", "application/json")], body)
    with suppress(ApiError, ValueError, KeyError, TypeError):
        response = await run_service(platform, view, (await payment_settings(view))["service"], request)
        if response.status < 300 and re.fullmatch(
            r"https?://\S{1,4000}", url := json.loads(response.body)["url"]
        ):
            await note_payment_url(view, order["id"], url)
            return str(url)
    return None
