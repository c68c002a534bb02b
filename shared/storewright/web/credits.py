"""Joins the AI side's usage to the store side's wallets."""

import json
import time
from dataclasses import dataclass, field
from functools import cache

from storewright.api.rights import Caller
from storewright.core.wallet import Wallets
from storewright.errors import ApiError
from storewright.models.types import Step
from storewright.models.usage import Price
from storewright.turns.allowance import DAY_CAP_USD, CappedUsage, allowance_of
from storewright.web.backend import Backend


def wallets(backend: Backend) -> Wallets:
    settings = backend.settings
    return Wallets(
        backend.documents,
        settings.number("STOREWRIGHT_MARGIN", 0),
        settings.flag("STOREWRIGHT_ENFORCE_CREDITS"),
    )


def day_cap(backend: Backend) -> float:
    return backend.settings.number("STOREWRIGHT_MEMBER_DAY_CAP_USD", DAY_CAP_USD)


def price_overrides(backend: Backend) -> dict[str, Price]:
    return _parse_prices(backend.settings.optional("STOREWRIGHT_PRICES") or "{}")


@cache
def _parse_prices(text: str) -> dict[str, Price]:
    try:
        return {model: Price.parse(price) for model, price in json.loads(text).items()}
    except (ValueError, AttributeError, ApiError) as error:
        example = '{"model-id": {"input": 3, "output": 15}}'
        raise ApiError("unavailable", f"STOREWRIGHT_PRICES must be JSON such as {example}: {error}") from None


@dataclass(frozen=True)
class WalletMeter:
    """Charges a model call that a tool makes outside any turn, such as an image over MCP."""

    backend: Backend
    store_id: str
    caller: Caller
    via: str
    # One for each call that is under way.
    _admitted: list[CappedUsage] = field(default_factory=list)

    async def admit(self) -> None:
        backend = self.backend
        await wallets(backend).admit(self.store_id)
        day = allowance_of(backend.documents, self.store_id, self.caller, day_cap(backend))
        usage = CappedUsage(prices=price_overrides(backend), day=day)
        await usage.admit()
        self._admitted.append(usage)

    async def add(self, step: Step, purpose: str | None = None) -> None:
        usage, billing = self._admitted.pop(), wallets(self.backend)
        await usage.add(step, purpose)
        await usage.close()
        if bill := billing.bill(self.store_id, self.caller.subject, self.via, time.time(), usage.steps):
            await self.backend.documents.commit(bill)
            await billing.settle(self.store_id)
