"""One counter for each variant. A variant with none is not counted, and never runs out.

The record at a variant's key is its counter, `{count, held}`, in which `held` is what unpaid orders have
taken. When the variant is renamed or moved, the counter goes with it, and leaves `{movedTo}` behind for the
orders that name the old SKU. A `count` of None says that the owner stopped counting.
Where another variant has taken the old SKU, the record there has `formerly`, which tells the two apart.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypedDict, cast

from storewright.clock import iso_time
from storewright.content.commerce.products import PRODUCTS, options_mark, renamed_skus, variants_by_sku
from storewright.content.documents.paths import DocPath
from storewright.content.documents.spelling import composed, spellings
from storewright.core.journal.reading import read_revisions
from storewright.core.space import Space, View
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.storage.records import Delete, Key, Put, Query, Shelf, Write, scan

_REVISIONS_SEARCHED = 100
# The index field that says when a counter was last written.
CHANGED = "at"


class Variant(NamedTuple):
    product: str
    sku: str
    # The mark of its options, where an order or an edition names a variant as it once was.
    options: str | None = None


class VariantRecord(TypedDict, total=False):
    """A counter, or with `movedTo` the id of the record that its counter went to."""

    product: str
    sku: str
    count: int | None
    held: int
    movedTo: str
    # For each variant that had this SKU before, by the mark of its options: the record that it went to.
    formerly: dict[str, str]


class OrderTotals(TypedDict, total=False):
    # The number of the latest order.
    last: int
    # The units that all unpaid orders have taken.
    held: int


# A batch asks for each variant's keys a dozen times.
@lru_cache(4096)
def _record_ids(variant: Variant) -> tuple[str, ...]:
    return tuple(
        f"{product}/{_sku_id(sku)}"
        for product in dict.fromkeys((composed(variant.product), *spellings(variant.product)))
        for sku in dict.fromkeys((*spellings(composed(variant.sku)), variant.sku))
    )


@lru_cache(4096)
def _sku_id(sku: str) -> str:
    return digest(sku)[:24]


def counters_shelf(space: Space) -> Shelf:
    return space.shelf("stock", "products")


def _stamp() -> dict[str, str]:
    return {CHANGED: iso_time(exact=True)}


class Stock:
    """The counters, for one attempt at a commit. Reads show what has been staged, and `writes` saves it."""

    def __init__(self, view: View, *, looks_ahead: bool = False) -> None:
        self._view = view
        # Its reads by key share round trips (`looking_ahead`), so they are cheaper than a query.
        self._looks_ahead = looks_ahead
        self._shelf = counters_shelf(view.space)
        self._loose_shelf = view.space.shelf("stock", "looseSkus")
        self._totals_key = view.space.shelf("stock", "counters").key("orders")
        self._staged: dict[Key, Json | None] = {}
        self._listed: dict[str, list[Key]] = {}

    async def _read(self, key: Key) -> Json | None:
        if key in self._staged:
            return self._staged[key]
        record = await self._view.record(key)
        return record.data if record else None

    def _stage(self, key: Key, data: Mapping[str, object] | None) -> None:
        self._staged[key] = None if data is None else dict(data)

    async def _variant_record(self, key: Key) -> VariantRecord:
        return cast(VariantRecord, await self._read(key) or {})

    async def writes(self) -> list[Write]:
        writes: list[Write] = []
        for (key, data), old in zip(self._staged.items(), await self._view.fetch(self._staged), strict=True):
            if data is None:
                if old:
                    writes.append(Delete(old))
            elif old is None or old.data != data:
                writes.append(Put(key, data, old, _stamp() if key.shelf == self._shelf else {}))
        return writes

    def keys_of(self, variant: Variant) -> list[Key]:
        """Where the variant's record may be. A new one goes to the first."""
        return list(map(self._shelf.key, _record_ids(variant)))

    async def order_totals(self) -> OrderTotals:
        return cast(OrderTotals, await self._read(self._totals_key) or {})

    def set_order_totals(self, totals: OrderTotals) -> None:
        self._stage(self._totals_key, totals)

    def _loose_key(self, sku: str) -> Key:
        return self._loose_shelf.key(_sku_id(composed(sku)))

    async def former_product(self, sku: str) -> str | None:
        """The product that a counted SKU has left, by which its next product finds the counter."""
        loose = await self._read(self._loose_key(sku))
        return loose["product"] if loose else None

    def set_former_product(self, sku: str, product: str | None) -> None:
        self._stage(self._loose_key(sku), None if product is None else {"product": product})

    def _removed_key(self, product: str) -> Key:
        return self._view.space.shelf("stock", "removed").key(product)

    async def removed_variants(self, product: str) -> dict[str, str]:
        """The counted variants that have left this product: the mark of each one's options, by SKU."""
        removed = await self._read(self._removed_key(product))
        return dict(removed["variants"]) if removed else {}

    def set_removed_variants(self, product: str, variants: dict[str, str]) -> None:
        self._stage(self._removed_key(product), {"variants": variants} if variants else None)

    async def prepare_removed_variants(self, products: Iterable[str]) -> None:
        await self._view.fetch(map(self._removed_key, products))

    async def prepare(self, variants: Iterable[Variant]) -> None:
        """Fetches the variants' records in one round trip."""
        await self._view.fetch(
            key for each in variants for key in (*self.keys_of(each), self._loose_key(each.sku))
        )

    async def _own_key(self, variant: Variant) -> Key:
        keys = self.keys_of(variant)
        for key in keys:
            if await self._read(key) is not None:
                return key
        return keys[0]

    async def own_record(self, variant: Variant) -> VariantRecord:
        """What is stored under the variant's own name; empty if nothing is."""
        return await self._variant_record(await self._own_key(variant))

    async def counter_key(self, variant: Variant) -> Key | None:
        """Where the variant's counter is now; None if it is not counted."""
        key = await self._first_key(variant)
        seen = set()
        while key and key not in seen and (record := await self._variant_record(key)):
            following = record.get("formerly", {}).get(variant.options or "") or record.get("movedTo")
            if following is None:
                return None if record["count"] is None else key
            seen.add(key)
            key = self._shelf.key(following)
        return None

    async def _first_key(self, variant: Variant) -> Key | None:
        """The record from which `movedTo` leads to the variant's counter."""
        if await self.own_record(variant):
            return await self._own_key(variant)
        if product := await self.former_product(variant.sku):
            return await self._own_key(Variant(product, variant.sku))
        return await self._left_behind(variant)

    async def _counter(self, variant: Variant) -> VariantRecord:
        key = await self.counter_key(variant)
        return await self._variant_record(key) if key else {}

    async def left(self, variant: Variant) -> int | None:
        return (await self._counter(variant)).get("count")

    async def held(self, variant: Variant) -> int:
        return (await self._counter(variant)).get("held", 0)

    async def adjust(self, variant: Variant, *, count: int = 0, held: int = 0) -> None:
        """Adds to the variant's counter, if it has one."""
        if key := await self.counter_key(variant):
            counter = (await self._variant_record(key)).copy()
            counter["count"] = (counter["count"] or 0) + count
            counter["held"] = max(0, counter.get("held", 0) + held)
            self._stage(key, counter)

    async def set_count(self, variant: Variant, count: int | None) -> None:
        own = await self.own_record(variant)
        counter_key = await self.counter_key(variant)
        if counter_key is None and count is None:
            return
        # A name that has been given up, and is used again, starts a counter of its own.
        if counter_key and not own:
            await self.move(counter_key, variant)
            own = await self.own_record(variant)
        counter = VariantRecord(
            product=variant.product, sku=variant.sku, count=count, held=own.get("held", 0)
        )
        await self._replace(await self._own_key(variant), counter)

    async def _replace(self, key: Key, record: VariantRecord) -> None:
        """`formerly` belongs to the SKU, so it stays when a counter comes or goes."""
        record = record.copy()
        record.pop("formerly", None)
        if formerly := (await self._variant_record(key)).get("formerly"):
            record["formerly"] = formerly
        self._stage(key, record)

    async def vacate(self, variant: Variant, options: str, successor: Variant) -> None:
        """Frees a SKU for another variant. Its own, with these options, has become `successor`."""
        own = await self.own_record(variant)
        formerly = own.get("formerly", {}) | {options: (await self._own_key(successor)).id}
        record = VariantRecord(product=variant.product, sku=variant.sku, count=None, formerly=formerly)
        self._stage(await self._own_key(variant), record)

    async def occupy(self, variant: Variant, options: str) -> None:
        """The variant with these options has this SKU now, wherever one like it once went."""
        own = (await self.own_record(variant)).copy()
        if options in own.get("formerly", {}):
            own["formerly"] = {mark: went for mark, went in own["formerly"].items() if mark != options}
            self._stage(await self._own_key(variant), own)

    async def first_count(self, variant: Variant, count: int) -> Put | None:
        """The write that starts the variant's counter, apart from `writes`; None if it has had one."""
        if await self.own_record(variant) or await self.counter_key(variant):
            return None
        counter = VariantRecord(product=variant.product, sku=variant.sku, count=count, held=0)
        return Put(await self._own_key(variant), dict(counter), fields=_stamp())

    async def move(self, counter_key: Key, to: Variant) -> None:
        key = await self._own_key(to)
        counter = await self._variant_record(counter_key)
        if counter and key != counter_key:
            moved: VariantRecord = {**counter, "product": to.product, "sku": to.sku}
            await self._replace(key, moved)
            await self._replace(
                counter_key, VariantRecord(product=counter["product"], sku=counter["sku"], movedTo=key.id)
            )

    async def counts(self, product: str) -> dict[str, int]:
        """The product's counts by SKU, with those that are set for SKUs which it has not yet."""
        path = await self._path(product)
        current = variants_by_sku(await self._view.stored(path))
        await self.prepare(Variant(product, sku) for sku in current)
        stored = await self.counts_under(path.id)
        counts = {sku: count for sku, count in stored.items() if composed(sku) not in current}
        for sku, variant in current.items():
            if (left := await self.left(Variant(product, sku, options_mark(variant)))) is not None:
                counts[variant["sku"]] = left
        return counts

    async def left_of_each(self, product: str) -> list[int | None]:
        """What is left of each variant that the product has."""
        current = variants_by_sku(await self._view.stored(await self._path(product)))
        variants = [Variant(product, sku, options_mark(each)) for sku, each in current.items()]
        await self.prepare(variants)
        return [await self.left(each) for each in variants]

    async def _path(self, product: str) -> DocPath:
        """The product's document, in whichever Unicode form its id was stored."""
        folder = f"{(await self._view.locales())[0]}/{PRODUCTS}"
        paths = [DocPath(folder, each) for each in spellings(product)]
        for path in paths if len(paths) > 1 else ():
            if await self._view.stored(path) is not None:
                return path
        return DocPath(folder, product)

    async def counts_under(self, product: str) -> dict[str, int]:
        """The counts that are stored under this product's name, by SKU."""
        if product not in self._listed:
            query = Query(self._shelf, limit=500).starting_with(f"{product}/")
            records = [record async for record in scan(self._view.documents, query)]
            for record in records:
                self._view.remember(record)
            self._listed[product] = [record.key for record in records]
        counts = {}
        for key in self._listed[product]:
            counter = await self._variant_record(key)
            if (count := counter.get("count")) is not None:
                counts[counter["sku"]] = count
        return counts

    async def _left_behind(self, variant: Variant) -> Key | None:
        """The counter under a former SKU of this variant, which the product's revisions tell.

        Stores hold such counters from before counters followed their variants.
        """
        path = await self._path(variant.product)
        document = await self._view.document(path)
        if document is None or document["rev"] == 1:
            return None
        accounted = variants_by_sku(document["values"]).keys() | await self.removed_variants(variant.product)
        # One query spares most products the reading of their revisions.
        if (
            not self._looks_ahead
            and set(map(composed, await self.counts_under(variant.product))) <= accounted
        ):
            return None
        revs = range(document["rev"], max(0, document["rev"] - _REVISIONS_SEARCHED), -1)
        revisions = await read_revisions(self._view, [(path, rev) for rev in revs])
        saved = [each["values"] for each in revisions if each]
        history = [variants_by_sku(values) for values in saved if values]
        sku = composed(variant.sku)
        for later, earlier in pairwise(history):
            sku = renamed_skus(later, earlier).get(sku, sku)
            former = Variant(variant.product, sku)
            if sku not in accounted and (await self.own_record(former)).get("count") is not None:
                return await self._own_key(former)
        return None
