"""Which variants have run out, for listings. An instance reads every counter once, then those that change."""

import asyncio
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from storewright.clock import iso_time
from storewright.content.documents.spelling import composed
from storewright.core.space import Space
from storewright.core.stock.counters import CHANGED, counters_shelf
from storewright.storage.records import DocumentStore, Query, scan

# A counter is stamped before its commit lands, and by another instance's clock.
_OVERLAP_SECONDS = 15
# This catches up with what left no stamp, such as a restored backup.
_REREAD_SECONDS = 900
_MAX_SPACES = 100


@dataclass
class _Known:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    # Each one's product and SKU, by its record's id.
    variants: dict[str, tuple[str, str]] = field(default_factory=dict)
    read_whole_at: float = 0
    read_at: float = 0


_KNOWN: WeakKeyDictionary[DocumentStore, OrderedDict[Space, _Known]] = WeakKeyDictionary()


async def all_sold_out(documents: DocumentStore, space: Space) -> dict[str, set[str]]:
    """The SKUs of which none is left, by product."""
    spaces = _KNOWN.setdefault(documents, OrderedDict())
    known = spaces.setdefault(space, _Known())
    spaces.move_to_end(space)
    if len(spaces) > _MAX_SPACES:
        spaces.popitem(last=False)
    asked_at = time.time()
    async with known.lock:
        # Those who waited together share one reading.
        if known.read_at < asked_at:
            await _catch_up(known, documents, space)
    skus: dict[str, set[str]] = {}
    for product, sku in known.variants.values():
        skus.setdefault(product, set()).add(sku)
    return skus


async def _catch_up(known: _Known, documents: DocumentStore, space: Space) -> None:
    now = time.time()
    is_whole = now - known.read_whole_at > _REREAD_SECONDS
    if is_whole:
        query = Query(counters_shelf(space), limit=1000)
    else:
        since = iso_time(known.read_at - _OVERLAP_SECONDS, exact=True)
        query = Query(counters_shelf(space), CHANGED, low=since, limit=1000)
    variants = {} if is_whole else dict(known.variants)
    async for record in scan(documents, query):
        count = record.data.get("count")
        if count is not None and count <= 0:
            variants[record.key.id] = (record.data["product"], composed(record.data["sku"]))
        else:
            variants.pop(record.key.id, None)
    known.variants = variants
    known.read_at = now
    if is_whole:
        known.read_whole_at = now
