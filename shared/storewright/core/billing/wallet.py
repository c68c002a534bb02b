"""A store's wallet, and the daily record of what its model calls used.

Work leaves a bill. Settling deletes the bill in the same commit that lowers the balance, so each
is charged exactly once, whoever settles it. Amounts are whole billionths of a US dollar.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Final
from weakref import WeakValueDictionary

from storewright.api.contracts.events import StepUsage
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.jsontext import Json
from storewright.storage.records import (
    Delete,
    DocumentStore,
    Key,
    Put,
    Query,
    Shelf,
    Write,
    get,
    retrying,
)

NANOS = 10**9
TOKENS: Final = ("input", "output", "cached", "cacheWrite")
_BILLS_PER_COMMIT = 50
_settling: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()


@dataclass(frozen=True)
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
        steps: Sequence[StepUsage],
        *,
        own_key: bool = False,
    ) -> list[Put]:
        by_model: dict[str, Counter[str]] = defaultdict(Counter)
        for step in steps:
            cost = round(step["costUsd"] * NANOS)
            amounts = {"cost": cost, "charged": 0 if own_key else round(cost * (1 + self.margin))}
            counts = {"calls": 1, "unpricedCalls": int(step.get("unpriced", False))}
            by_model[step["model"]].update({key: step[key] for key in TOKENS} | amounts | counts)
        who = {"day": datetime.fromtimestamp(at, UTC).date().isoformat(), "user": subject, "agent": agent}
        lines = [{"of": who | {"model": model}, "totals": dict(totals)} for model, totals in by_model.items()]
        return [Put(Shelf("bills", store_id).key(new_id("bill")), {"lines": lines})] if lines else []

    async def settle(self, store_id: str) -> None:
        await settle_bills(self.documents, store_id)


def wallet_key(store_id: str) -> Key:
    return Shelf("wallets").key(store_id)


async def balance_of(documents: DocumentStore, store_id: str) -> int:
    await settle_bills(documents, store_id)
    wallet = await get(documents, wallet_key(store_id))
    return int(wallet.data["balance"]) if wallet else 0


async def settle_bills(documents: DocumentStore, store_id: str) -> None:
    async def settle_some() -> bool:
        bills = await documents.query(Query(Shelf("bills", store_id), limit=_BILLS_PER_COMMIT))
        if not bills:
            return False
        rows: dict[Key, Json] = {}
        for line in (line for bill in bills for line in bill.data["lines"]):
            key = Shelf("usage", store_id).key(f"{line['of']['day']}/{digest(line['of'])[:32]}")
            rows.setdefault(key, {"of": line["of"], "totals": Counter()})["totals"].update(line["totals"])
        wallet, *stored = await documents.get_many([wallet_key(store_id), *rows])
        charged = sum(row["totals"]["charged"] for row in rows.values())
        balance = (wallet.data["balance"] if wallet else 0) - charged
        writes: list[Write] = [*map(Delete, bills), Put(wallet_key(store_id), {"balance": balance}, wallet)]
        for (key, row), old in zip(rows.items(), stored, strict=True):
            row["totals"].update(old.data["totals"] if old else {})
            writes.append(Put(key, row, old))
        await documents.commit(writes)
        return len(bills) == _BILLS_PER_COMMIT

    async with _settling.setdefault((id(documents), store_id), asyncio.Lock()):
        while await retrying(settle_some):
            pass
