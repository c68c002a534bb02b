"""The routes that read and set stock. They are with the orders, as they first release the lapsed ones."""

import asyncio

from storewright.api.contracts import stock as contract
from storewright.api.contracts.stock import (
    ReadStockBody,
    SetStockBody,
    StockChanged,
    StockCount,
    StockLeft,
    StockTotals,
    StockTotalsBody,
)
from storewright.content.documents.readings import UNCOUNTED
from storewright.core.calls import Call, implements
from storewright.core.commerce.orders import release_lapsed
from storewright.core.commits.waiting import require_not_held, when_not_held
from storewright.core.space import View
from storewright.core.stock.counters import Stock, Variant
from storewright.errors import ApiError
from storewright.storage.guarded import GuardedStore, guarding


async def _stock_now(call: Call, body: ReadStockBody | StockTotalsBody) -> Stock:
    view = call.view(body)
    await release_lapsed(view)
    return Stock(await call.edition(body) if body.env == "prod" else view)


@implements(contract.READ_STOCK)
async def read_stock(call: Call, body: ReadStockBody) -> StockLeft:
    return {"stock": await (await _stock_now(call, body)).counts(body.product)}


@implements(contract.STOCK_TOTALS)
async def stock_totals(call: Call, body: StockTotalsBody) -> StockTotals:
    stock = await _stock_now(call, body)
    found = await asyncio.gather(*map(stock.left_of_each, body.products))
    return {
        "left": {
            product: None if None in left else sum(filter(None, left))
            for product, left in zip(body.products, found, strict=True)
            if left
        }
    }


@implements(contract.SET_STOCK)
async def set_stock(call: Call, body: SetStockBody) -> StockChanged:
    view = call.view(body)
    await view.root()
    # Otherwise goods that were due back before this count would be added to it afterwards.
    await release_lapsed(view)
    wanted = {Variant(each.product, each.sku): each.count for each in body.counts}

    async def attempt(documents: GuardedStore) -> StockChanged:
        # An unfinished edition may have renamed this SKU, and a count set meanwhile would be left behind.
        await require_not_held(call.documents, view.space)
        stock = Stock(View(documents, view.space))
        await stock.prepare(wanted)
        for each in body.counts:
            await _require_as_read(stock, each)
        changed = 0
        for variant, count in wanted.items():
            if body.only_new and await stock.own_record(variant):
                continue
            if count is not None or await stock.left(variant) is not None:
                changed += 1
            await stock.set_count(variant, count)
        if writes := await stock.writes():
            await documents.commit(writes)
        return {"changed": changed}

    return await when_not_held(call, view.space, lambda: guarding(call.documents, attempt))


async def _require_as_read(stock: Stock, wanted: StockCount) -> None:
    left = await stock.left(Variant(wanted.product, wanted.sku))
    now = UNCOUNTED if left is None else left
    if wanted.was is not None and wanted.was != now:
        raise ApiError(
            "conflict",
            f'The stock of "{wanted.sku}" has changed since you read it, by an order or by someone '
            "else. Nothing was saved. Read it again.",
        )
