"""The routes that connect a store to Stripe. No tool calls them."""

import re

from storewright.api.contracts import payments
from storewright.api.contracts.payments import ConnectStripeBody, StripeBody, StripeConnection
from storewright.api.contracts.site import STRIPE_WEBHOOK
from storewright.clock import iso_time
from storewright.core.calls import Call, implements
from storewright.core.commerce.orders import payment_settings
from storewright.core.payments.stripe.client import API_VERSION, Refusal, Stripe
from storewright.core.payments.stripe.events import EVENTS
from storewright.core.routing.domain_lists import domains_of
from storewright.core.space import View
from storewright.core.stripe_keys import StoredKeys, keys_key, opened, purpose, stored_keys
from storewright.errors import ApiError
from storewright.storage.records import Delete, Put, get, retrying


@implements(payments.READ_STRIPE)
async def read_connection(call: Call, body: StripeBody) -> StripeConnection:
    view = await call.edition(body)
    await view.root()
    origin = call.hosts.origin_of(view.space, await domains_of(view, call.hosts))
    connection: StripeConnection = {
        "connected": False,
        "inUse": (await payment_settings(view)).get("provider") == "stripe",
        "webhookUrl": origin + STRIPE_WEBHOOK.path if origin else None,
        "events": list(EVENTS),
        "apiVersion": API_VERSION,
    }
    stored = await stored_keys(view)
    if stored and opened(call.signer, view.space, stored, "secretKey"):
        connection.update({"connected": True, "mode": stored["mode"], "at": stored["at"], "by": stored["by"]})
    return connection


@implements(payments.CONNECT_STRIPE)
async def connect(call: Call, body: ConnectStripeBody) -> StripeConnection:
    view = call.view(body)
    await view.root()
    stripe = Stripe(call.fetcher, body.secret_key.strip(), body.webhook_secret.strip())
    await _check(stripe, view)
    sealed: StoredKeys = {
        "secretKey": call.signer.seal(purpose(view.space, "secretKey"), stripe.secret_key),
        "webhookSecret": call.signer.seal(purpose(view.space, "webhookSecret"), stripe.webhook_secret),
        "mode": "live" if stripe.is_live else "test",
        "at": iso_time(),
        "by": call.caller.subject,
    }

    async def attempt() -> None:
        key = keys_key(view.space)
        await call.documents.commit([Put(key, dict(sealed), await get(call.documents, key))])

    await retrying(attempt)
    return await read_connection(call, body)


async def _check(stripe: Stripe, view: View) -> None:
    if not re.fullmatch(r"[sr]k_(live|test)_\w+", stripe.secret_key, re.ASCII):
        raise ApiError("invalid", "The secret key starts with sk_ or rk_. The publishable one will not do.")
    if not re.fullmatch(r"whsec_[!-~]+", stripe.webhook_secret):
        raise ApiError("invalid", "The webhook's signing secret starts with whsec_.")
    if stripe.is_live and view.space.env == "demo":
        raise ApiError("invalid", "The working copy takes only a test key, so that a preview charges nobody.")
    try:
        await stripe.get("/checkout/sessions", {"limit": 1})
    except Refusal as refusal:
        raise ApiError("invalid", refusal.message) from None


@implements(payments.DISCONNECT_STRIPE)
async def disconnect(call: Call, body: StripeBody) -> StripeConnection:
    async def attempt() -> None:
        if record := await get(call.documents, keys_key(call.view(body).space)):
            await call.documents.commit([Delete(record)])

    await retrying(attempt)
    return await read_connection(call, body)
