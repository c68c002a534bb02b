"""Starts, stops and refunds an order's payment, with whichever provider has it."""

import logging
from contextlib import suppress
from decimal import Decimal
from typing import TYPE_CHECKING

from storewright.api.contracts.commerce import Order
from storewright.api.contracts.payments import Refund
from storewright.core.commerce.orders import AddressedOrder, change_order, is_changeable, payment_settings
from storewright.core.commerce.payment_alerts import set_problem
from storewright.core.commerce.refunds import is_test, paid_via
from storewright.core.commerce.reservations import Reservations
from storewright.core.commerce.settling import lapse
from storewright.core.hosts import Hosts
from storewright.core.payments.stripe import events, refunds, sessions
from storewright.core.payments.stripe.client import Stripe
from storewright.core.space import View
from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.net.fetch import Fetcher

if TYPE_CHECKING:
    from storewright.core.services.running import Platform

_log = logging.getLogger(__name__)


@frozen
class Payments:
    """The payment service is imported only where it is used, since that loads the sandbox."""

    view: View
    signer: Signer
    hosts: Hosts
    fetcher: Fetcher

    async def _stripe(self) -> Stripe:
        return await Stripe.of(self.view, self.signer, self.fetcher)

    def _platform(self) -> "Platform":
        from storewright.core.services.running import Platform

        return Platform(self.signer, self.hosts, self.fetcher)

    async def start(self, order: AddressedOrder) -> str | None:
        """Where the buyer pays. None if there is nothing to pay now, or the provider has failed."""
        if order["status"] != "pending" or order.get("isProcessing"):
            return None
        if "paymentUrl" in order or (await payment_settings(self.view)).get("provider") != "stripe":
            from storewright.core.payments.service import payment_url

            return await payment_url(self._platform(), self.view, order)
        try:
            return await sessions.session_url(await self._stripe(), self.view, order)
        except ApiError as error:
            _log.error("A payment in %s could not be started (%s).", self.view.space.store_id, error.code)
            await set_problem(self.view, order["id"], f"The payment could not be started. {error.message}")
            return None

    async def catch_up(self, order: Order) -> None:
        """Asks how the order's session stands, since its buyer may be back before the webhook has come."""
        if order["status"] != "pending" or "stripeSession" not in order:
            return
        if order.get("isProcessing"):
            return
        # The webhook will bring the same news.
        with suppress(ApiError):
            stripe = await self._stripe()
            session = await stripe.get(f"/checkout/sessions/{order['stripeSession']['id']}")
            await events.apply_session(stripe, self.view, session)

    async def stop(self, order: Order) -> None:
        """Closes the payment page of an order that was pending. If that fails, a payment is still flagged."""
        with suppress(ApiError):
            if "stripeSession" in order:
                await sessions.close_session(await self._stripe(), order["stripeSession"])
            elif "paymentUrl" in order:
                from storewright.core.payments.service import close_payment

                await close_payment(self._platform(), self.view, order)

    async def withdraw(self, order: Order) -> bool:
        """Lets an order lapse at its buyer's wish, but only once nobody can pay it. Says whether it has."""
        if not is_changeable(order):
            return False
        closed = order.get("stripeSession")
        if order["status"] == "pending" and closed:
            try:
                await sessions.close_session(await self._stripe(), closed)
            except ApiError:
                return False

        async def step(current: Order, reservations: Reservations) -> None:
            if is_changeable(current) and current.get("stripeSession") in (closed, None):
                await lapse(current, reservations)

        return (await change_order(self.view, order["id"], step))["status"] == "lapsed"

    async def can_refund(self, order: Order) -> bool:
        """Whether a provider has the payment. Live keys do not reach one that was made with test keys."""
        if is_test(order):
            return not (await self._stripe()).is_live
        return paid_via(order) != "owner"

    async def refund(self, order: Order, amount: Decimal, key: str) -> Refund:
        if paid_via(order) == "stripe":
            return await refunds.send_refund(await self._stripe(), order, amount, key)
        from storewright.core.payments.service import send_refund

        return await send_refund(self._platform(), self.view, order, amount, key)
