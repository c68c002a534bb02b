"""The routes that read and top up a wallet, and list what was used."""

from collections import Counter, defaultdict
from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field

from storewright.core.billing.wallet import NANOS, TOKENS, balance_of, settle_bills, wallet_key
from storewright.core.calls import Call, Route, Routes, StoreBody, WriteBody
from storewright.core.commits.receipts import Receipt
from storewright.jsontext import Json
from storewright.storage.records import (
    Put,
    Query,
    Shelf,
    retrying,
    scan,
)

Dimension = Literal["day", "user", "agent", "model"]


class TopUpBody(WriteBody):
    # A negative amount corrects a mistake.
    amount_usd: Decimal = Field(ge=-(10**6), le=10**6, decimal_places=9)


class UsageBody(StoreBody):
    by: list[Dimension] = Field(default_factory=list)
    # Days in UTC, both included.
    since: date | None = None
    until: date | None = None


async def read_wallet(call: Call, body: StoreBody) -> Json:
    await call.view(body).root()
    return {"storeId": body.store_id, "balanceUsd": await balance_of(call.documents, body.store_id) / NANOS}


async def top_up(call: Call, body: TopUpBody) -> Json:
    call.caller.require_operator()
    await call.view(body).root()
    await settle_bills(call.documents, body.store_id)
    receipt = Receipt.of(call.caller, body)

    async def attempt() -> Json:
        view, key = call.view(body), wallet_key(body.store_id)
        if (earlier := await receipt.earlier_answer(view)) is not None:
            return earlier
        wallet = await view.record(key)
        balance = (wallet.data["balance"] if wallet else 0) + int(body.amount_usd * NANOS)
        answer = {"storeId": body.store_id, "balanceUsd": balance / NANOS}
        await call.documents.commit([receipt.saving(answer), Put(key, {"balance": balance}, wallet)])
        return answer

    return await retrying(attempt)


async def list_usage(call: Call, body: UsageBody) -> Json:
    """An owner sees everyone's usage; anyone else, their own."""
    await call.view(body).root()
    await settle_bills(call.documents, body.store_id)
    days = Query(
        Shelf("usage", body.store_id), low=f"{body.since or date.min}/", high=f"{body.until or date.max}/~"
    )
    groups: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    async for record in scan(call.documents, days):
        row = record.data
        if call.caller.can("members.manage") or row["of"]["user"] == call.caller.subject:
            groups[tuple(row["of"][dimension] for dimension in body.by)].update(row["totals"])
    return {
        "usage": [dict(zip(body.by, group, strict=True)) | _shown(groups[group]) for group in sorted(groups)]
    }


def _shown(totals: Counter[str]) -> Json:
    counts: Json = {key: totals[key] for key in ("calls", "unpricedCalls", *TOKENS)}
    return counts | {"costUsd": totals["cost"] / NANOS, "chargedUsd": totals["charged"] / NANOS}


ROUTES: Routes = {
    "/project/wallet/read": Route(StoreBody, "store.read", read_wallet),
    "/project/wallet/topup": Route(TopUpBody, "settings.write", top_up),
    "/project/usage": Route(UsageBody, "store.read", list_usage),
}
