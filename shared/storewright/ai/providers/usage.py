"""What a turn has used, step by step, and what that cost."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal

from pydantic import Field

from storewright.ai.providers.prices import cost_usd
from storewright.ai.providers.types import CallUsage, Step
from storewright.api.contracts.events import StepUsage, TurnUsage
from storewright.api.shapes import Shape

_BYTES_PER_TOKEN = 4


class Price(Shape):
    """US dollars per million tokens. The cache's prices default to the input's."""

    input: Decimal = Field(ge=0)
    output: Decimal = Field(ge=0)
    cached: Decimal | None = Field(default=None, ge=0)
    cache_write: Decimal | None = Field(default=None, ge=0)

    def of(self, call: CallUsage) -> Decimal:
        cached_price = self.input if self.cached is None else self.cached
        cache_write_price = self.input if self.cache_write is None else self.cache_write
        uncached = call.input - call.cached - call.cache_write
        cost = (
            uncached * self.input
            + call.cached * cached_price
            + call.cache_write * cache_write_price
            + call.output * self.output
        )
        return cost / 1_000_000


@dataclass
class Usage:
    # Every call of a turn is priced as of its start.
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    steps: list[StepUsage] = field(default_factory=list)
    # The operator's own prices, which come before the catalogue's.
    prices: Mapping[str, Price] = field(default_factory=dict)

    async def admit(self) -> None:
        """Does nothing: a turn is admitted as a whole, when it starts."""

    async def add(self, step: Step, purpose: str | None = None) -> None:
        """Records a step. `purpose` marks a call that is not a step of the loop, such as a summary."""
        if not step.usage:
            return
        # Off the event loop, since the first price loads the catalogue.
        costs = await asyncio.to_thread(lambda: [self._cost(call) for call in step.usage])
        entry: StepUsage = {
            "model": step.usage[-1].model,
            "input": sum(call.input for call in step.usage),
            "output": sum(call.output for call in step.usage),
            "cached": sum(call.cached for call in step.usage),
            "cacheWrite": sum(call.cache_write for call in step.usage),
            "costUsd": round(float(sum(cost or 0 for cost in costs)), 9),
        }
        if None in costs:
            entry["unpriced"] = True
        if purpose:
            entry["purpose"] = purpose
        if step.dummy_signatures:
            entry["dummySignatures"] = step.dummy_signatures
        if step.thinking_dropped:
            entry["thinkingDropped"] = step.thinking_dropped
        self.steps.append(entry)

    async def estimate(self, model: str, sent_bytes: int, received_characters: int) -> None:
        """Records a step that was cancelled: the provider bills it, but never says how much."""
        tokens_in = sent_bytes // _BYTES_PER_TOKEN
        earlier = [step["input"] for step in self.steps if "purpose" not in step]
        cached = min(tokens_in, earlier[-1] if earlier else 0)
        call = CallUsage(model, tokens_in, received_characters // _BYTES_PER_TOKEN + 1, cached)
        await self.add(Step("error", usage=[call]))
        self.steps[-1]["estimated"] = True

    def _cost(self, call: CallUsage) -> Decimal | None:
        price = self.prices.get(call.model)
        return price.of(call) if price else cost_usd(call, self.started)

    @property
    def cost_usd(self) -> float:
        return round(float(sum(step["costUsd"] for step in self.steps)), 9)

    def report(self) -> TurnUsage:
        steps = list(self.steps)
        report: TurnUsage = {
            "input": sum(step["input"] for step in steps),
            "output": sum(step["output"] for step in steps),
            "cached": sum(step["cached"] for step in steps),
            "cacheWrite": sum(step["cacheWrite"] for step in steps),
            "dummySignatures": sum(step.get("dummySignatures", 0) for step in steps),
            "thinkingDropped": sum(step.get("thinkingDropped", 0) for step in steps),
            "costUsd": self.cost_usd,
            "steps": steps,
        }
        if any(step.get("unpriced") for step in steps):
            report["unpriced"] = True
        return report
