"""A product's offers in its structured data, made from its variants and the shop's currency."""

from typing import Any

from storewright.content.commerce.pricing import rounded
from storewright.content.commerce.products import PRICE, priced_variants
from storewright.jsontext import Json

_PRICE_KEYS = ("price", "lowPrice", "highPrice", "offerCount", "priceCurrency", "priceSpecification")
# What is true of one stored offer, and so not of all the variants.
_KEYS_OF_ONE = ("@type", "@id", "sku", "name", "offers")


def with_offers(record: Any, product: Json, currency: str, *, is_member: bool = False) -> Any:
    """The JSON-LD record, in which the product's own offers have today's prices and keep all else."""
    if not isinstance(record, dict):
        return record
    record = dict(record)
    for key in ("@graph", "mainEntity", "hasVariant"):
        if isinstance(record.get(key), list):
            are_members = key == "hasVariant"
            record[key] = [
                with_offers(each, product, currency, is_member=are_members) for each in record[key]
            ]
        elif key in record:
            record[key] = with_offers(record[key], product, currency)
    types = record.get("@type")
    types = types if isinstance(types, list) else [types]
    if "Product" not in types and not ("ProductGroup" in types and "offers" in record):
        return record
    variants = priced_variants(product)
    # A record for one variant names its SKU.
    if is_member:
        variants = [each for each in variants if each.get("sku") == record.get("sku")] or variants
    if not variants:
        return {key: value for key, value in record.items() if key != "offers"}
    return record | {"offers": _offers(record.get("offers"), variants, currency)}


def _offers(stored: Any, variants: list[Json], currency: str) -> Any:
    given = [each for each in (stored if isinstance(stored, list) else [stored]) if isinstance(each, dict)]
    shared = _without(given[0] if given else {}, *_PRICE_KEYS, *_KEYS_OF_ONE)
    in_currency = {"priceCurrency": currency} if currency else {}
    if isinstance(stored, list):
        by_sku = {str(each["sku"]): _without(each, *_PRICE_KEYS) for each in given if "sku" in each}
        # An offer that names its SKU says nothing of the others.
        if by_sku:
            shared = {}
        offers = []
        for variant in variants:
            sku = variant.get("sku")
            kept = by_sku.get(str(sku), shared)
            price = charged(variant, currency)
            offers.append({"@type": "Offer", "sku": sku, **kept, "price": price, **in_currency})
        return offers
    prices = [charged(variant, currency) for variant in variants]
    if len(prices) == 1:
        return {"@type": "Offer", **shared, **in_currency, "price": prices[0]}
    spread = {"lowPrice": min(prices), "highPrice": max(prices), "offerCount": len(prices)}
    return {"@type": "AggregateOffer", **shared, **in_currency, **spread}


def charged(variant: Json, currency: str) -> float:
    amount = rounded(variant[PRICE], currency)
    return int(amount) if amount == int(amount) else float(amount)


def _without(offer: Json, *keys: str) -> Json:
    return {key: value for key, value in offer.items() if key not in keys}
