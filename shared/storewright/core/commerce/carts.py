"""A cart names variants and quantities. Every price comes from the store."""

import asyncio
from collections import Counter
from decimal import Decimal

from storewright.api.contracts.commerce import (
    MAX_QUANTITY,
    Cart,
    CartLine,
    PricedCart,
    PricedLine,
    PricedLines,
)
from storewright.content.commerce.pricing import is_amount, rounded, sums_of
from storewright.content.commerce.products import PRODUCTS, variants_by_sku
from storewright.content.documents.spelling import composed
from storewright.core.commerce.reservations import variant_of
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.site import Site
from storewright.core.space import View
from storewright.core.stock.counters import Stock, Variant
from storewright.errors import ApiError


async def price_cart(view: View, cart: Cart) -> PricedCart:
    priced, unavailable = await price_items(view, cart)
    return {**priced, "unavailable": unavailable}


async def price_items(view: View, cart: Cart) -> tuple[PricedLines, list[CartLine]]:
    """The cart's items that are sold, with their sums, and those that no longer are."""
    site = await Site.load(StoreReader(view))
    settings = site.setup["commerce"]
    if not settings.get("currency"):
        raise ApiError("unavailable", 'This site does not sell yet: "currency" is not set in setup/commerce.')
    currency = settings["currency"].upper()
    locale = site.routing.default_locale
    if cart.locale and cart.locale in site.routing.locales:
        locale = cart.locale
    lines, unavailable = await _priced_lines(site, _merged_lines(cart), locale, currency)
    await _mark_short_lines(view, lines)
    sums = sums_of([Decimal(line["amount"]) for line in lines], currency, settings)
    priced: PricedLines = {
        "currency": currency,
        "lines": lines,
        "taxRate": float(sums.tax_rate),
        "taxIncluded": sums.is_tax_included,
        "subtotal": str(sums.subtotal),
        "shipping": str(sums.shipping),
        "tax": str(sums.tax),
        "total": str(sums.total),
        "locale": locale,
    }
    return priced, unavailable


def _merged_lines(cart: Cart) -> list[CartLine]:
    """One line for each variant, however often the cart names it."""
    quantities: Counter[Variant] = Counter()
    for item in cart.items:
        quantities[Variant(composed(item.product), composed(item.sku))] += item.quantity
    return [
        {"product": variant.product, "sku": variant.sku, "quantity": min(quantity, MAX_QUANTITY)}
        for variant, quantity in quantities.items()
    ]


async def _priced_lines(
    site: Site, wanted: list[CartLine], locale: str, currency: str
) -> tuple[list[PricedLine], list[CartLine]]:
    products = await asyncio.gather(*(site.entry(locale, PRODUCTS, line["product"]) for line in wanted))
    lines: list[PricedLine] = []
    unavailable: list[CartLine] = []
    for line, product in zip(wanted, products, strict=True):
        variant = variants_by_sku(product.values if product else None).get(line["sku"], {})
        if product is None or not is_amount(variant.get("price")):
            unavailable.append(line)
            continue
        price = rounded(variant["price"], currency)
        lines.append(
            {
                "product": product.id,
                "sku": line["sku"],
                "quantity": line["quantity"],
                "title": product.values.get("title") or line["product"],
                "url": site.address_of(product, locale),
                "options": variant.get("options") or {},
                "price": str(price),
                "amount": str(price * line["quantity"]),
            }
        )
    return lines, unavailable


async def _mark_short_lines(view: View, lines: list[PricedLine]) -> None:
    stock = Stock(view)
    await stock.prepare(map(variant_of, lines))
    for line in lines:
        left = await stock.left(variant_of(line))
        if left is not None and left < line["quantity"]:
            line["isShort"] = True
            line["left"] = left
