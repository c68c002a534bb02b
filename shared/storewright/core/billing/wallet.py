"""A store's wallet, and the daily record of what its model calls used.

Work leaves a bill. Settling deletes the bill in the same commit that lowers the balance, so each
is charged exactly once, whoever settles it. Amounts are whole billionths of a US dollar.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Literal, TypedDict, cast
from weakref import WeakValueDictionary

from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.ids import digest, new_id
from storewright.storage.records import (
    Delete,
    DocumentStore,
    Key,
    Put,
    Query,
    Record,
    Shelf,
    Write,
    get,
    retrying,
)

if TYPE_CHECKING:
    from storewright.api.contracts.events import StepUsage

NANOS = 10**9
_BILLS_PER_COMMIT = 50
_settling: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()


Total = Literal["input", "output", "cached", "cacheWrite", "cost", "charged", "calls", "unpricedCalls"]


class UsageGroup(TypedDict):
    day: str
    user: str
    agent: str
    model: str


class BillLine(TypedDict):
    """What one group of calls used: a line of a bill, and once settled a record of its day."""

    of: UsageGroup
    totals: dict[Total, int]


class Bill(TypedDict):
    lines: list[BillLine]


class Wallet(TypedDict):
    balance: int


@frozen
class Wallets:
    documents: DocumentStore
    # 0.2 charges a fifth more than the provider does.
    margin: float = 0.0
    enforced: bool = False

    async def admit(self, store_id: str) -> None:
        if self.enforced and await balance_of(self.documents, store_id) <= 0:
            raise ApiError("no_credit", f'The wallet of "{store_id}" is empty. Its operator can top it up.')

    def bill(
        self,
        store_id: str,
        subject: str,
        agent: str,
        at: float,
        steps: Sequence["StepUsage"],
        *,
        own_key: bool = False,
    ) -> list[Put]:
        """The record of the steps' bill. Calls made with the person's `own_key` are counted, not charged."""
        if not steps:
            return []
        by_model: dict[str, Counter[Total]] = defaultdict(Counter)
        for step in steps:
            by_model[step["model"]].update(self._totals_of(step, own_key=own_key))
        day = datetime.fromtimestamp(at, UTC).date().isoformat()
        lines = [
            BillLine(of=UsageGroup(day=day, user=subject, agent=agent, model=model), totals=dict(totals))
            for model, totals in by_model.items()
        ]
        return [Put(Shelf("bills", store_id).key(new_id("bill")), dict(Bill(lines=lines)))]

    def _totals_of(self, step: "StepUsage", *, own_key: bool) -> dict[Total, int]:
        cost = round(step["costUsd"] * NANOS)
        return {
            "input": step["input"],
            "output": step["output"],
            "cached": step["cached"],
            "cacheWrite": step["cacheWrite"],
            "cost": cost,
            "charged": 0 if own_key else round(cost * (1 + self.margin)),
            "calls": 1,
            "unpricedCalls": 1 if step.get("unpriced") else 0,
        }

    async def settle(self, store_id: str) -> None:
        await settle_bills(self.documents, store_id)


def wallet_key(store_id: str) -> Key:
    return Shelf("wallets").key(store_id)


def balance_in(wallet: Record | None) -> int:
    return cast(Wallet, wallet.data)["balance"] if wallet else 0


def wallet_put(store_id: str, balance: int, over: Record | None) -> Put:
    return Put(wallet_key(store_id), dict(Wallet(balance=balance)), over)


def usage_in(record: Record) -> BillLine:
    return cast(BillLine, record.data)


async def balance_of(documents: DocumentStore, store_id: str) -> int:
    await settle_bills(documents, store_id)
    return balance_in(await get(documents, wallet_key(store_id)))


async def settle_bills(documents: DocumentStore, store_id: str) -> None:
    async def settle_some() -> bool:
        bills = await documents.query(Query(Shelf("bills", store_id), limit=_BILLS_PER_COMMIT))
        if bills:
            await documents.commit(await _settlement(documents, store_id, bills))
        return len(bills) == _BILLS_PER_COMMIT

    async with _settling.setdefault((id(documents), store_id), asyncio.Lock()):
        while await retrying(settle_some):
            pass


async def _settlement(documents: DocumentStore, store_id: str, bills: list[Record]) -> list[Write]:
    """The writes that delete the bills, lower the balance, and add their lines to the days' records."""
    groups: dict[Key, UsageGroup] = {}
    totals: dict[Key, Counter[Total]] = defaultdict(Counter)
    for bill in bills:
        for line in cast(Bill, bill.data)["lines"]:
            group = line["of"]
            key = Shelf("usage", store_id).key(f"{group['day']}/{digest(group)[:32]}")
            groups[key] = group
            totals[key].update(line["totals"])
    wallet, *stored = await documents.get_many([wallet_key(store_id), *groups])
    charged = sum(each["charged"] for each in totals.values())
    writes: list[Write] = [*map(Delete, bills), wallet_put(store_id, balance_in(wallet) - charged, wallet)]
    for (key, group), old in zip(groups.items(), stored, strict=True):
        if old:
            totals[key].update(usage_in(old)["totals"])
        writes.append(Put(key, dict(BillLine(of=group, totals=dict(totals[key]))), old))
    return writes


def closed_wallet_key(store_id: str) -> Key:
    """The last balance of a store that has been deleted. It is all that is kept of one."""
    return Shelf("closedWallets").key(store_id)


async def close_wallet(documents: DocumentStore, store_id: str) -> None:
    """Notes the balance of a store that is being deleted, so that no backup gives back what it has spent."""

    async def attempt() -> None:
        wallet, earlier = await documents.get_many([wallet_key(store_id), closed_wallet_key(store_id)])
        if wallet:
            await documents.commit([Put(closed_wallet_key(store_id), wallet.data, earlier)])

    await settle_bills(documents, store_id)
    await retrying(attempt)
