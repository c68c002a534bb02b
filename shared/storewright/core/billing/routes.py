"""The routes that read and top up a wallet, and list what was used."""

from collections import Counter, defaultdict
from datetime import date

from storewright.api.contracts import billing
from storewright.api.contracts.billing import Balance, Dimension, TopUpBody, UsageBody, UsageReport, UsageRow
from storewright.api.contracts.route import StoreBody
from storewright.core.billing.wallet import NANOS, balance_of, settle_bills, wallet_key
from storewright.core.calls import Call, implements
from storewright.core.commits.receipts import Receipt
from storewright.storage.records import (
    Put,
    Query,
    Shelf,
    retrying,
    scan,
)


@implements(billing.READ_WALLET)
async def read_wallet(call: Call, body: StoreBody) -> Balance:
    await call.view(body).root()
    return {"storeId": body.store_id, "balanceUsd": await balance_of(call.documents, body.store_id) / NANOS}


@implements(billing.TOP_UP)
async def top_up(call: Call, body: TopUpBody) -> Balance:
    await call.view(body).root()
    await settle_bills(call.documents, body.store_id)
    receipt = Receipt.of(call.caller, body)

    async def attempt() -> Balance:
        view = call.view(body)
        key = wallet_key(body.store_id)
        if (earlier := await receipt.earlier_answer(view, Balance)) is not None:
            return earlier
        wallet = await view.record(key)
        balance = (wallet.data["balance"] if wallet else 0) + int(body.amount_usd * NANOS)
        answer: Balance = {"storeId": body.store_id, "balanceUsd": balance / NANOS}
        await call.documents.commit([receipt.saving(answer), Put(key, {"balance": balance}, wallet)])
        return answer

    return await retrying(attempt)


@implements(billing.LIST_USAGE)
async def list_usage(call: Call, body: UsageBody) -> UsageReport:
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
    rows = [_row(dict(zip(body.by, group, strict=True)), groups[group]) for group in sorted(groups)]
    return {"usage": rows}


def _row(group: dict[Dimension, str], totals: Counter[str]) -> UsageRow:
    row: UsageRow = {
        "calls": totals["calls"],
        "unpricedCalls": totals["unpricedCalls"],
        "input": totals["input"],
        "output": totals["output"],
        "cached": totals["cached"],
        "cacheWrite": totals["cacheWrite"],
        "costUsd": totals["cost"] / NANOS,
        "chargedUsd": totals["charged"] / NANOS,
    }
    for dimension, value in group.items():
        row[dimension] = value
    return row
