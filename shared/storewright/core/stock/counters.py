"""One counter for each variant. A variant with none is not counted, and never runs out.

The record at a variant's key is its counter, `{count, held}`, in which `held` is what unpaid orders have
taken. When the variant is renamed or moved, the counter goes with it, and leaves `{movedTo}` behind for the
orders that name the old SKU. A `count` of None says that the owner stopped counting.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from storewright.content.commerce.products import PRODUCTS, renamed_skus, variants_by_sku
from storewright.content.documents.paths import DocPath
from storewright.content.documents.spelling import composed, spellings
from storewright.core.journal import revision_key
from storewright.core.space import View
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.storage.records import Delete, Key, Put, Query, Write, scan

_REVISIONS_SEARCHED = 100


class Variant(NamedTuple):
    product: str
    sku: str

    @classmethod
    def of(cls, line: Json) -> "Variant":
        return cls(line["product"], line["sku"])


class Stock:
    """The counters, for one attempt at a commit. Reads show what has been staged, and `writes` saves it."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._shelf = view.space.shelf("stock", "products")
        self._staged: dict[Key, Json | None] = {}
        self._listed: dict[str, list[Key]] = {}

    async def read(self, key: Key) -> Json | None:
        if key in self._staged:
            return self._staged[key]
        record = await self._view.record(key)
        return record.data if record else None

    def stage(self, key: Key, data: Json | None) -> None:
        self._staged[key] = data

    async def writes(self) -> list[Write]:
        writes: list[Write] = []
        for (key, data), old in zip(self._staged.items(), await self._view.fetch(self._staged), strict=True):
            if data is None:
                writes += [Delete(old)] if old else []
            elif old is None or old.data != data:
                writes.append(Put(key, data, old))
        return writes

    def _keys(self, variant: Variant) -> list[Key]:
        """Where its record may be. A new one goes to the first."""
        names = spellings(composed(variant.sku))
        return [
            self._shelf.key(f"{product}/{digest(sku)[:24]}")
            for product in dict.fromkeys((composed(variant.product), *spellings(variant.product)))
            for sku in dict.fromkeys((*names, variant.sku))
        ]

    def loose_key(self, sku: str) -> Key:
        """Names the `product` that a counted SKU has left, so that its next product finds the counter."""
        return self._view.space.shelf("stock", "looseSkus").key(digest(composed(sku))[:24])

    def removed_key(self, product: str) -> Key:
        """Holds the counted `variants` that have left this product: each one's options, by SKU."""
        return self._view.space.shelf("stock", "removed").key(product)

    async def prepare(self, variants: Iterable[Variant]) -> None:
        """Fetches their records in one round trip."""
        await self._view.fetch(
            key for each in variants for key in (*self._keys(each), self.loose_key(each.sku))
        )

    async def _own_key(self, variant: Variant) -> Key:
        keys = self._keys(variant)
        for key in keys:
            if await self.read(key) is not None:
                return key
        return keys[0]

    async def own_record(self, variant: Variant) -> Json:
        """What is stored under its own name; empty if nothing is."""
        return await self.read(await self._own_key(variant)) or {}

    async def counter_key(self, variant: Variant) -> Key | None:
        """Where its counter is now; None if it is not counted."""
        key: Key | None = await self._own_key(variant)
        if not await self.own_record(variant):
            if loose := await self.read(self.loose_key(variant.sku)):
                key = await self._own_key(Variant(loose["product"], variant.sku))
            else:
                key = await self._left_behind(variant)
        seen = set()
        while key and key not in seen and (data := await self.read(key)):
            if "movedTo" not in data:
                return None if data["count"] is None else key
            seen.add(key)
            key = self._shelf.key(data["movedTo"])
        return None

    async def counter(self, variant: Variant) -> Json | None:
        key = await self.counter_key(variant)
        return await self.read(key) if key else None

    async def left(self, variant: Variant) -> int | None:
        counter = await self.counter(variant)
        return int(counter["count"]) if counter else None

    async def adjust(self, variant: Variant, *, count: int = 0, held: int = 0) -> None:
        """Adds to its counter, if it has one."""
        if (key := await self.counter_key(variant)) and (counter := await self.read(key)):
            now_held = max(0, counter.get("held", 0) + held)
            self.stage(key, counter | {"count": counter["count"] + count, "held": now_held})

    async def set_count(self, variant: Variant, count: int | None) -> None:
        own = await self.own_record(variant)
        counter_key = await self.counter_key(variant)
        if counter_key is None and count is None:
            return
        # A name that has been given up, and is used again, starts a counter of its own.
        if counter_key and not own:
            await self.move(counter_key, variant)
            own = await self.own_record(variant)
        counter = {**variant._asdict(), "count": count, "held": own.get("held", 0)}
        self.stage(await self._own_key(variant), counter)

    async def move(self, counter_key: Key, to: Variant) -> None:
        key = await self._own_key(to)
        counter = await self.read(counter_key)
        if counter and key != counter_key:
            self.stage(key, counter | to._asdict())
            self.stage(counter_key, Variant.of(counter)._asdict() | {"movedTo": key.id})

    async def counts(self, product: str) -> dict[str, int]:
        """By SKU: the product's counted variants, and counts that are set for SKUs which it has not yet."""
        path = await self._path(product)
        current = variants_by_sku(await self._view.stored(path))
        await self.prepare(Variant(product, sku) for sku in current)
        counts = {each["sku"]: each["count"] for each in await self._counters_under(product)}
        for sku, variant in current.items():
            if (left := await self.left(Variant(product, sku))) is not None:
                counts[variant["sku"]] = left
        return counts

    async def _path(self, product: str) -> DocPath:
        return DocPath(f"{(await self._view.locales())[0]}/{PRODUCTS}", product)

    async def _counters_under(self, product: str) -> list[Json]:
        if product not in self._listed:
            query = Query(self._shelf, limit=500).starting_with(f"{product}/")
            records = [record async for record in scan(self._view.documents, query)]
            for record in records:
                self._view.remember(record)
            self._listed[product] = [record.key for record in records]
        found = [await self.read(key) for key in self._listed[product]]
        return [data for data in found if data and data.get("count") is not None]

    async def _left_behind(self, variant: Variant) -> Key | None:
        """The counter under a former SKU of this variant, which the product's revisions tell.

        Stores hold such counters from before counters followed their variants.
        """
        counters = await self._counters_under(variant.product)
        if not counters:
            return None
        path = await self._path(variant.product)
        record = await self._view.record(self._view.space.document(path))
        current = variants_by_sku(record.data["values"]) if record else {}
        removed = (await self.read(self.removed_key(variant.product)) or {}).get("variants", {})
        orphans = {composed(each["sku"]) for each in counters} - current.keys() - removed.keys()
        if not record or not orphans:
            return None
        revs = range(record.data["rev"], max(0, record.data["rev"] - _REVISIONS_SEARCHED), -1)
        revisions = await self._view.fetch(revision_key(self._view.space, path, rev) for rev in revs)
        history = [variants_by_sku(each.data["values"]) for each in revisions if each and each.data["values"]]
        sku = composed(variant.sku)
        for later, earlier in pairwise(history):
            sku = renamed_skus(later, earlier).get(sku, sku)
            if sku in orphans:
                return await self._own_key(Variant(variant.product, sku))
        return None
