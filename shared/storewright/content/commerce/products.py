"""A product's variants, and what follows from them: its lowest price, and which of them were renamed."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise

from storewright.content.commerce.pricing import MAX_PRICE, is_amount
from storewright.content.documents.spelling import composed
from storewright.ids import digest
from storewright.jsontext import Json, is_number, same

PRODUCTS = "products"
PRICE = "price"


def is_products_folder(folder: str) -> bool:
    return folder.endswith(f"/{PRODUCTS}")


def variants_of(product: Json | None) -> list[Json]:
    variants = (product or {}).get("variants")
    return [each for each in variants if isinstance(each, dict)] if isinstance(variants, list) else []


def variants_by_sku(product: Json | None) -> dict[str, Json]:
    """The variants in the product's order. Of two with one SKU, the first is the one that is sold."""
    found: dict[str, Json] = {}
    for variant in variants_of(product):
        if isinstance(variant.get("sku"), str):
            found.setdefault(composed(variant["sku"]), variant)
    return found


def priced_variants(product: Json) -> list[Json]:
    return [variant for variant in variants_of(product) if is_amount(variant.get(PRICE))]


def is_priced_by_variants(product: Json) -> bool:
    return any(is_number(variant.get(PRICE)) for variant in variants_of(product))


def with_lowest_price(product: Json) -> Json:
    """The product with the `price` of its cheapest variant, whatever is stored under that key."""
    if not is_priced_by_variants(product):
        return product
    if prices := [variant[PRICE] for variant in priced_variants(product)]:
        return product | {PRICE: min(prices)}
    return {key: value for key, value in product.items() if key != PRICE}


def with_derived(folder: str, values: Json) -> Json:
    """A document's values as filters and orders see them."""
    return with_lowest_price(values) if is_products_folder(folder) else values


def with_prices_of(translation: Json, original: Json) -> Json:
    """The original says what is sold and at what price, even where `variants` is not a general field."""
    is_priced = is_priced_by_variants(original) or is_priced_by_variants(translation)
    if not is_priced or same(translation.get("variants"), original.get("variants")):
        return translation
    translated = variants_by_sku(translation)
    variants = [
        translated.get(sku, variant) | {key: variant.get(key) for key in (PRICE, "compareAt")}
        for sku, variant in variants_by_sku(original).items()
    ]
    return translation | {"variants": variants or variants_of(original)}


def as_offered(product: Json) -> Json:
    """The product as visitors get it. A price below zero may be stored, and is never shown."""
    offered = with_lowest_price(product)
    if _is_unsellable(offered):
        offered = offered | {PRICE: None}
    if any(map(_is_unsellable, variants_of(product))):
        offered = offered | {"variants": [each for each in variants_of(product) if not _is_unsellable(each)]}
    return offered


def _is_unsellable(priced: Json) -> bool:
    return is_number(priced.get(PRICE)) and not is_amount(priced[PRICE])


def price_problems(product: Json) -> dict[str, str]:
    """Faulty prices, by dotted key. The rules hold whatever the schema says, as the cart does not ask it."""
    return {
        key: f'"{key}" must be a number from 0 to {MAX_PRICE:,}, such as 12.5'
        for key, value in _prices(product)
        if value is not None and not is_amount(value)
    }


def _prices(product: Json) -> Iterator[tuple[str, object]]:
    # A catalogue that sells nothing may say "On request".
    if is_number(product.get(PRICE)):
        yield PRICE, product[PRICE]
    variants = product.get("variants")
    if not isinstance(variants, list):
        return
    for index, variant in enumerate(variants):
        if not isinstance(variant, dict):
            continue
        for key in (PRICE, "compareAt"):
            if is_number(variant.get(key)) or "sku" in variant:
                yield f"variants.{index}.{key}", variant.get(key)


def price_warnings(before: Json | None, after: Json) -> list[str]:
    written = after.get(PRICE)
    if written in (None, (before or {}).get(PRICE), with_lowest_price(after).get(PRICE)):
        return []
    return [
        'Writing "price" changes nothing: it is always that of the cheapest variant. '
        'Change the variants\' own, as in "variants.0.price".'
    ]


def sku_warnings(product: Json) -> list[str]:
    """Warns of a repeated SKU. It is no refusal, since swapping two SKUs, or typing one, repeats one."""
    skus = Counter(composed(each["sku"]) for each in variants_of(product) if isinstance(each.get("sku"), str))
    repeated = [sku for sku, count in skus.items() if count > 1]
    if not repeated:
        return []
    sku = repeated[0][:80]
    return [f'Several variants have the SKU "{sku}", and only the first is sold. Give each its own.']


def renamed_skus(before: dict[str, Json], after: dict[str, Json]) -> dict[str, str]:
    """Each SKU that its variant has given up, with the one that it has now. Both arguments are by SKU.

    A variant has no id but its SKU, so it is known by its options, or else by its place.
    """
    renamed = {old: new for chain in sku_chains(before, after) for old, new in pairwise(chain)}
    gone = [sku for sku in before if sku not in after]
    added = [sku for sku in after if sku not in before]
    old_places = {sku: index for index, sku in enumerate(before)}
    new_places = {sku: index for index, sku in enumerate(after)}

    def pair(old_mark: Callable[[str], object], new_mark: Callable[[str], object]) -> None:
        taken = set(renamed.values())
        waiting: dict[object, list[str]] = {}
        for sku in reversed(added):
            if sku not in taken:
                waiting.setdefault(new_mark(sku), []).append(sku)
        for sku in gone:
            if sku not in renamed and (alike := waiting.get(old_mark(sku))):
                renamed[sku] = alike.pop()

    pair(
        lambda sku: (options_mark(before[sku]), old_places[sku]),
        lambda sku: (options_mark(after[sku]), new_places[sku]),
    )
    pair(lambda sku: options_mark(before[sku]), lambda sku: options_mark(after[sku]))
    pair(old_places.get, new_places.get)
    pair(lambda sku: None, lambda sku: None)
    return renamed


def sku_chains(before: dict[str, Json], after: dict[str, Json]) -> list[list[str]]:
    """The renames in which a variant takes another's SKU: [S, M, X] where S has become M, and M has become X.

    Only options that no other variant has can tell that from a SKU which has stayed where it was.
    """
    if before.keys() <= after.keys():
        return []
    now = _by_own_options(after)
    successors = {sku: now.get(mark) for mark, sku in _by_own_options(before).items()}
    chains = []
    for first in before:
        chain = [first]
        while first not in after and (following := successors.get(chain[-1])):
            chain.append(following)
        if len(chain) > 2 and chain[-1] not in before:
            chains.append(chain)
    return chains


def _by_own_options(variants: dict[str, Json]) -> dict[str, str]:
    marks = {sku: options_mark(variant) for sku, variant in variants.items()}
    uses = Counter(marks.values())
    return {mark: sku for sku, mark in marks.items() if uses[mark] == 1}


def options_mark(variant: Json) -> str:
    """Text that is equal for two variants with the same options."""
    return digest(composed(json.dumps(variant.get("options") or {}, ensure_ascii=False, sort_keys=True)))[:16]
