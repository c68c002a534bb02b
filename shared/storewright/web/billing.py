"""Joins the AI side's usage to the store side's wallets."""

import json
import time
from dataclasses import field

from storewright.ai.providers.types import Step
from storewright.ai.providers.usage import Price
from storewright.ai.turns.allowance import DAY_CAP_USD, CappedUsage, allowance_of
from storewright.api.rights import Caller
from storewright.core.billing.wallet import Wallets
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.storage.records import DocumentStore
from storewright.web.settings import Settings


@frozen
class Billing:
    """What model calls cost on this install, and where they are charged."""

    documents: DocumentStore
    wallets: Wallets
    prices: dict[str, Price]
    day_cap: float

    @classmethod
    def of(cls, settings: Settings, documents: DocumentStore) -> "Billing":
        margin = settings.number("STOREWRIGHT_MARGIN", 0)
        return cls(
            documents,
            Wallets(documents, margin, settings.flag("STOREWRIGHT_ENFORCE_CREDITS")),
            _parse_prices(settings.optional("STOREWRIGHT_PRICES") or "{}"),
            settings.number("STOREWRIGHT_MEMBER_DAY_CAP_USD", DAY_CAP_USD),
        )


def _parse_prices(text: str) -> dict[str, Price]:
    try:
        return {model: Price.parse(price) for model, price in json.loads(text).items()}
    except (ValueError, AttributeError, ApiError) as error:
        example = '{"model-id": {"input": 3, "output": 15}}'
        raise ApiError("unavailable", f"STOREWRIGHT_PRICES must be JSON such as {example}: {error}") from None


@frozen
class WalletMeter:
    """Charges a model call that a tool makes outside any turn, such as an image over MCP."""

    billing: Billing
    store_id: str
    caller: Caller
    via: str
    # One for each call that is under way.
    _admitted: list[CappedUsage] = field(default_factory=list)

    async def admit(self) -> None:
        billing = self.billing
        await billing.wallets.admit(self.store_id)
        day = allowance_of(billing.documents, self.store_id, self.caller, billing.day_cap)
        usage = CappedUsage(prices=billing.prices, day=day)
        await usage.admit()
        self._admitted.append(usage)

    async def add(self, step: Step, purpose: str | None = None) -> None:
        usage = self._admitted.pop()
        wallets = self.billing.wallets
        await usage.add(step, purpose)
        await usage.close()
        if bill := wallets.bill(self.store_id, self.caller.subject, self.via, time.time(), usage.steps):
            await self.billing.documents.commit(bill)
            await wallets.settle(self.store_id)
