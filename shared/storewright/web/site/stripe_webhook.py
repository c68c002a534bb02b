"""Receives Stripe's webhooks."""

import json

from starlette.requests import Request
from starlette.responses import Response

from storewright.core.letters import waiting_letters
from storewright.core.payments.stripe.client import Stripe
from storewright.core.payments.stripe.events import apply_event
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.web.backend import Backend
from storewright.web.common.http import json_response, read_body
from storewright.web.site.outbox import Outbox

_MAX_EVENT_BYTES = 2**20


async def receive_event(backend: Backend, outbox: Outbox, view: View, request: Request) -> Response:
    """Answers 200 only once the order is saved. Stripe sends the event again after any other answer."""
    body = await read_body(request, _MAX_EVENT_BYTES)
    stripe = await Stripe.of(view, backend.signer, backend.fetcher)
    if not stripe.has_signed(body, request.headers.get("stripe-signature", "")):
        raise ApiError("invalid", "The signature is wrong or too old. Check the webhook's signing secret.")
    order_id = await apply_event(stripe, view, json.loads(body))
    if order_id and outbox.is_set_up:
        await outbox.hurry(view.space.store_id, await waiting_letters(view, order_id))
    return json_response({"received": True})
