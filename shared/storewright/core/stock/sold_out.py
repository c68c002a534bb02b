"""Which of a product's variants a visitor cannot have, in one query for most products."""

from storewright.clock import iso_time
from storewright.content.documents.spelling import composed
from storewright.core.form_entries import customer_shelf
from storewright.core.space import View
from storewright.core.stock.counters import Stock, Variant
from storewright.storage.records import Query


async def sold_out_skus(view: View, product: str, skus: frozenset[str]) -> frozenset[str]:
    stock = Stock(view)
    counts = await stock.counts_under(product)
    # A counter under a SKU that the product no longer has may belong to a variant that was renamed.
    if not set(map(composed, counts)) <= skus:
        counts = await stock.counts(product)
    gone = [sku for sku, count in counts.items() if count <= 0]
    reserved = [sku for sku in gone if await stock.held(Variant(product, sku))]
    # The cart frees the goods of an overdue order, so the way there must stay open.
    if reserved and await _is_any_order_overdue(view):
        gone = [sku for sku in gone if sku not in reserved]
    return frozenset(map(composed, gone))


async def _is_any_order_overdue(view: View) -> bool:
    shelf = customer_shelf(view.space, "orders")
    return bool(
        await view.documents.query(Query(shelf, "reservedUntil", low="0", high=iso_time(exact=True), limit=1))
    )
