"""Keeps each counter with its variant through any commit that renames, moves or removes variants."""

from collections.abc import Mapping
from itertools import pairwise

from storewright.content.commerce.products import (
    PRODUCTS,
    options_mark,
    renamed_skus,
    sku_chains,
    variants_by_sku,
)
from storewright.content.documents.paths import DocPath, Env
from storewright.core.lookahead import looking_ahead
from storewright.core.space import View
from storewright.core.stock.counters import Stock, Variant
from storewright.frozen import frozen
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Key, Write


@frozen
class _VariantsChange:
    """One product's variants, by SKU."""

    product: str
    before: dict[str, Json]
    after: dict[str, Json]

    @property
    def gone(self) -> list[Variant]:
        return [Variant(self.product, sku) for sku in self.before if sku not in self.after]

    @property
    def added(self) -> list[Variant]:
        return [Variant(self.product, sku) for sku in self.after if sku not in self.before]

    @property
    def with_new_options(self) -> list[str]:
        """The SKUs that are new, or stand for other options than they did."""
        return [
            sku
            for sku, variant in self.after.items()
            if sku not in self.before or self.before[sku].get("options") != variant.get("options")
        ]


async def stock_writes(view: View, changed: Mapping[DocPath, Json | None]) -> list[Write]:
    """`changed` is what the commit is about to save over what `view` has stored."""

    async def writes(documents: DocumentStore) -> list[Write]:
        ahead = View(documents, view.space)
        own = await _stock_after(ahead, changed)
        other = await _other_stock_after(ahead, changed)
        return [*await own.writes(), *await other.writes()]

    return await looking_ahead(view, writes)


async def first_counts(
    view: View, changed: Mapping[DocPath, Json | None], counts: Mapping[Variant, int], env: Env
) -> tuple[list[Write], list[Variant]]:
    """Starts a counter in `env` for each of these variants that has none once `view` has saved `changed`.

    It also gives those that have a counter already, with another count. The view must look ahead.
    """
    stock_after = _stock_after if env == view.space.env else _other_stock_after
    stock = await stock_after(view, changed)
    puts: dict[Key, Write] = {}
    differing = []
    for variant, count in counts.items():
        if put := await stock.first_count(variant, count):
            puts[put.key] = put
        elif await stock.left(variant) != count:
            differing.append(variant)
    return list(puts.values()), differing


async def _stock_after(view: View, changed: Mapping[DocPath, Json | None]) -> Stock:
    stock = Stock(view, looks_ahead=True)
    edits = await _edits(view, changed)
    await stock.prepare(variant for edit in edits for variant in (*edit.gone, *edit.added))
    await stock.prepare_removed_variants(edit.product for edit in edits)
    # Read first, since each step below changes what a name leads to.
    counters = {variant: await stock.counter_key(variant) for edit in edits for variant in edit.gone}
    loose = {variant: key for variant, key in counters.items() if key}
    for variant in loose:
        stock.set_former_product(variant.sku, variant.product)
    for variant, key in loose.items():
        if not await stock.own_record(variant):
            await stock.move(key, variant)
    for edit in edits:
        await _follow_chains(stock, edit)
        await _take_loose_skus(stock, edit, loose)
    for edit in edits:
        await _follow_renames(stock, edit, loose)
        for sku in edit.with_new_options:
            await stock.occupy(Variant(edit.product, sku), options_mark(edit.after[sku]))
    return stock


async def _other_stock_after(view: View, changed: Mapping[DocPath, Json | None]) -> Stock:
    """The other environment's. No publish would tell a live count of a rename before its SKU went live.

    Only SKUs that are not on sale are touched, so this takes no right to the live site.
    """
    if view.space.env == "prod":
        return Stock(view.in_env("demo"), looks_ahead=True)
    live = view.in_env("prod")
    stock = Stock(live, looks_ahead=True)
    for edit in await _edits(view, changed):
        # From the end of a chain, so that each SKU is free when it is taken.
        for old, new in reversed(renamed_skus(edit.before, edit.after).items()):
            former = Variant(edit.product, old)
            successor = Variant(edit.product, new)
            if not await _has_counter(stock, former):
                continue
            path = DocPath(f"{(await view.locales())[0]}/{PRODUCTS}", edit.product)
            if variants_by_sku(await live.stored(path)).keys() & {old, new}:
                continue
            await _hand_over(stock, former, successor)
            if old in edit.after:
                await stock.vacate(former, options_mark(edit.before[old]), successor)
    return stock


async def _edits(view: View, changed: Mapping[DocPath, Json | None]) -> list[_VariantsChange]:
    """The default locale's document says which variants there are."""
    paths = [path for path in changed if path.is_content and path.collection == PRODUCTS]
    if not paths:
        return []
    default = (await view.locales())[0]
    edits = [
        _VariantsChange(path.id, variants_by_sku(await view.stored(path)), variants_by_sku(changed[path]))
        for path in paths
        if path.locale == default
    ]
    return [edit for edit in edits if edit.gone or edit.with_new_options]


async def _follow_chains(stock: Stock, edit: _VariantsChange) -> None:
    """Moves on the counter of each SKU that another variant takes, from the last, so that each is free.

    The first SKU of a chain has gone, and is then renamed as any other.
    """
    for chain in sku_chains(edit.before, edit.after):
        for old, new in reversed(list(pairwise(chain[1:]))):
            former = Variant(edit.product, old)
            successor = Variant(edit.product, new)
            await _hand_over(stock, former, successor)
            await stock.vacate(former, options_mark(edit.before[old]), successor)


async def _take_loose_skus(stock: Stock, edit: _VariantsChange, loose: dict[Variant, Key]) -> None:
    """A SKU that has left a product, in this commit or before, brings its counter to the next."""
    for variant in edit.added:
        if product := await stock.former_product(variant.sku):
            former = Variant(product, variant.sku)
            await _hand_over(stock, former, variant)
            loose.pop(former, None)


async def _follow_renames(stock: Stock, edit: _VariantsChange, loose: dict[Variant, Key]) -> None:
    """A variant that is removed, and added later under another SKU, is known by its options."""
    removed = await stock.removed_variants(edit.product)
    for old, new in renamed_skus(edit.before, edit.after).items():
        if (former := Variant(edit.product, old)) in loose:
            await _hand_over(stock, former, Variant(edit.product, new))
            del loose[former]
    by_options = {mark: sku for sku, mark in removed.items() if sku not in edit.after}
    for variant in edit.added:
        removed.pop(variant.sku, None)
        if await _has_counter(stock, variant):
            continue
        if sku := by_options.pop(options_mark(edit.after[variant.sku]), None):
            del removed[sku]
            former = Variant(edit.product, sku)
            # Otherwise it has gone on to another product since.
            if await _has_counter(stock, former):
                await _hand_over(stock, former, variant)
    removed |= {each.sku: options_mark(edit.before[each.sku]) for each in edit.gone if each in loose}
    stock.set_removed_variants(edit.product, removed)


async def _has_counter(stock: Stock, variant: Variant) -> bool:
    return (await stock.own_record(variant)).get("count") is not None


async def _hand_over(stock: Stock, former: Variant, successor: Variant) -> None:
    """A count that has been set for the new name stands."""
    if not await _has_counter(stock, successor) and (key := await stock.counter_key(former)):
        await stock.move(key, successor)
    if await stock.former_product(former.sku) == former.product:
        stock.set_former_product(former.sku, None)
