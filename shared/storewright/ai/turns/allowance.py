"""What a turn, and a member's day, may spend on the operator's model key.

A member's day is one record. Work draws an advance from it before it calls a model, draws again only
when that is spent, and at its end gives back the rest. So parallel work cannot spend the same dollar
twice, and most steps touch no record. The advance of an instance that dies stays spent.
"""

import asyncio
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from weakref import WeakValueDictionary

from storewright.ai.providers.usage import Usage
from storewright.api.contracts.events import StepUsage
from storewright.api.rights import Caller
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.storage.records import DocumentStore, Key, Put, Shelf, get, retrying

TURN_CAP_USD = 20.0
DAY_CAP_USD = 100.0
_ADVANCE_USD = 2.0
# A small cap still leaves room for this many turns at once.
_ADVANCES_IN_A_CAP = 10
# What counts against a cap, and is never charged, where the cost is not known: dollars per million tokens
# of a model with no price, and dollars for a call that reported no usage.
_UNPRICED_INPUT = 5
_UNPRICED_CACHED = 0.5
_UNPRICED_OUTPUT = 25
_UNREPORTED_USD = 0.1
_KEPT_SECONDS = 2 * 24 * 3600
_drawing: WeakValueDictionary[tuple[int, Key], asyncio.Lock] = WeakValueDictionary()


@dataclass
class DayAllowance:
    """One piece of work's part in a member's day, in UTC."""

    documents: DocumentStore
    key: Key
    cap: float
    _drawn: float = 0.0

    async def cover(self, spent: float) -> None:
        """Raises `spend_cap` unless there is room beyond what this work has spent."""
        if spent >= self._drawn:
            await self._draw(spent, max(spent, min(_ADVANCE_USD, self.cap / _ADVANCES_IN_A_CAP)))
        if spent >= self._drawn:
            raise ApiError(
                "spend_cap",
                f"You have reached today's cap of ${self.cap:g} on the operator's model key, counting turns "
                "that are still running. It starts again at midnight UTC. Until then, use a key of your own, "
                "or ask the operator to raise STOREWRIGHT_MEMBER_DAY_CAP_USD.",
            )

    async def close(self, spent: float) -> None:
        if spent != self._drawn:
            await self._draw(spent, 0)

    async def _draw(self, spent: float, advance: float) -> None:
        async def attempt() -> None:
            record = await get(self.documents, self.key)
            others = (record.data["usd"] if record else 0) - self._drawn
            drawn = spent + max(0, min(advance, round(self.cap - others - spent, 9)))
            if drawn != self._drawn:
                total = {"usd": round(others + drawn, 9)}
                await self.documents.commit(
                    [Put(self.key, total, record, expires=time.time() + _KEPT_SECONDS)]
                )
                self._drawn = drawn

        async with _drawing.setdefault((id(self.documents), self.key), asyncio.Lock()):
            await retrying(attempt)


def allowance_of(documents: DocumentStore, store_id: str, caller: Caller, cap: float) -> DayAllowance | None:
    """The operator has no allowance: the key is their own."""
    if caller.store_id is None or cap == math.inf:
        return None
    day = datetime.now(UTC).date().isoformat()
    return DayAllowance(
        documents, Shelf("daySpend", store_id).key(f"{day}/{digest(caller.subject)[:32]}"), cap
    )


@dataclass
class CappedUsage(Usage):
    """Usage that refuses a further model call once a cap is reached."""

    cap: float = math.inf
    day: DayAllowance | None = None
    _admitted: int = field(default=0, init=False)

    async def admit(self) -> None:
        await self.check()
        self._admitted += 1

    async def check(self) -> None:
        """Raises `spend_cap` if no further call may be made."""
        spent = self._counted_usd()
        if spent >= self.cap:
            raise ApiError(
                "spend_cap",
                f"This turn has reached its cap of ${self.cap:g} on the operator's model key. Continue it, "
                "use a key of your own, or ask the operator to raise STOREWRIGHT_TURN_CAP_USD.",
            )
        if self.day:
            await self.day.cover(spent)

    async def close(self) -> None:
        if self.day:
            await self.day.close(self._counted_usd())

    def _counted_usd(self) -> float:
        reported = len([step for step in self.steps if step.get("purpose") != "summary"])
        unreported = max(0, self._admitted - reported)
        return round(_priced(self.steps) + unreported * _UNREPORTED_USD, 9)


def _priced(steps: Sequence[StepUsage]) -> float:
    total = 0.0
    for step in steps:
        total += step["costUsd"]
        if step.get("unpriced"):
            fresh = max(0, step["input"] - step["cached"])
            millionths = fresh * _UNPRICED_INPUT + step["cached"] * _UNPRICED_CACHED
            total += (millionths + step["output"] * _UNPRICED_OUTPUT) / 1_000_000
    return total
