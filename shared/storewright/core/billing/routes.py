"""The routes that read and top up a wallet, and list what was used."""

from collections import Counter, defaultdict
from datetime import date

from storewright.api.contracts import billing
from storewright.api.contracts.billing import Balance, Dimension, TopUpBody, UsageBody, UsageReport, UsageRow
from storewright.api.contracts.route import StoreBody
from storewright.core.billing.wallet import (
    NANOS,
    Total,
    balance_in,
    balance_of,
    settle_bills,
    usage_in,
    wallet_key,
    wallet_put,
)
from storewright.core.calls import Call, implements
from storewright.core.commits.receipts import Receipt
from storewright.storage.records import (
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
        if (earlier := await receipt.earlier_answer(view, Balance)) is not None:
            return earlier
        wallet = await view.record(wallet_key(body.store_id))
        balance = balance_in(wallet) + int(body.amount_usd * NANOS)
        answer: Balance = {"storeId": body.store_id, "balanceUsd": balance / NANOS}
        await call.documents.commit([receipt.saving(answer), wallet_put(body.store_id, balance, wallet)])
        return answer

    return await retrying(attempt)


@implements(billing.LIST_USAGE)
async def list_usage(call: Call, body: UsageBody) -> UsageReport:
    await call.view(body).root()
    await settle_bills(call.documents, body.store_id)
    days = Query(
        Shelf("usage", body.store_id), low=f"{body.since or date.min}/", high=f"{body.until or date.max}/~"
    )
    groups: dict[tuple[str, ...], Counter[Total]] = defaultdict(Counter)
    async for record in scan(call.documents, days):
        line = usage_in(record)
        if call.caller.can("members.manage") or line["of"]["user"] == call.caller.subject:
            groups[tuple(line["of"][dimension] for dimension in body.by)].update(line["totals"])
    rows = [_row(dict(zip(body.by, group, strict=True)), groups[group]) for group in sorted(groups)]
    return {"usage": rows}


def _row(group: dict[Dimension, str], totals: Counter[Total]) -> UsageRow:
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
