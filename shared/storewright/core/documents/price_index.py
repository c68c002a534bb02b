"""Brings up to date the index of products that were indexed by a stored copy of their price."""

from collections.abc import AsyncIterator

from storewright.content.commerce.products import PRICE, is_products_folder
from storewright.content.fields.selection import Selection
from storewright.core.commits.indexing import index_fields
from storewright.storage.records import DocumentStore, Put, Query, Record, Shelf, get, retrying, scan

# This many of the largest documents fit in one commit.
_PER_COMMIT = 5


async def ensure_prices_indexed(documents: DocumentStore, shelf: Shelf, selection: Selection) -> None:
    """The first question about a folder's prices reads it through, and leaves a mark. No value changes."""
    keys = [selection.order, *(condition.key for condition in selection.conditions)]
    if PRICE not in keys or not is_products_folder(shelf.scope):
        return
    mark = Shelf("stamps", shelf.scope).key("prices")

    async def attempt() -> None:
        if await get(documents, mark):
            return
        puts: list[Put] = []
        async for record in _indexed(documents, shelf):
            fields = index_fields(record.data, shelf.scope)
            if record.sorted_as != fields.get(PRICE, ""):
                puts.append(Put(record.key, record.data, record, fields))
            if len(puts) == _PER_COMMIT:
                await documents.commit(puts)
                puts = []
        await documents.commit([*puts, Put(mark, {})])

    await retrying(attempt)


async def _indexed(documents: DocumentStore, shelf: Shelf) -> AsyncIterator[Record]:
    """Each record, with the price that it is indexed by as its `sorted_as`."""
    seen = set()
    async for record in scan(documents, Query(shelf, PRICE, limit=500)):
        seen.add(record.key)
        yield record
    if len(seen) < await documents.count(Query(shelf)):
        async for record in scan(documents, Query(shelf, limit=500)):
            if record.key not in seen:
                yield record
