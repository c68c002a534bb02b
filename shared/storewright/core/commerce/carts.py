"""A cart names variants and quantities. Every price comes from the store."""

import asyncio
from collections import Counter
from decimal import Decimal
from typing import cast

from storewright.api.contracts.commerce import (
    MAX_QUANTITY,
    Cart,
    CartLine,
    PricedCart,
    PricedLine,
    PricedLines,
    ShippingMethod,
)
from storewright.content.commerce.discounts import discount_named, why_refused
from storewright.content.commerce.pricing import (
    LineAmount,
    Terms,
    is_amount,
    rounded,
    shipping_price,
    sums_of,
    tax_rate_for,
)
from storewright.content.commerce.products import PRODUCTS, variants_by_sku
from storewright.content.commerce.shipping import all_methods, countries_served, default_country, methods_for
from storewright.content.documents.spelling import composed
from storewright.content.words.refusals import VisitorError
from storewright.core.commerce.code_uses import uses_of
from storewright.core.commerce.reservations import variant_of
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.formats import format_money
from storewright.core.render.site import Site
from storewright.core.space import View
from storewright.core.stock.counters import Stock, Variant
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json


@frozen
class Quote:
    """A cart's items that are sold, with their sums, and what would stop its checkout."""

    priced: PricedLines
    unavailable: list[CartLine]
    methods: list[ShippingMethod]
    code_refusal: VisitorError | None
    shipping_refusal: VisitorError | None


def known_locale(site: Site, locale: str | None) -> str:
    return locale if locale and locale in site.routing.locales else site.routing.default_locale


async def price_cart(view: View, cart: Cart) -> PricedCart:
    site = await Site.load(StoreReader(view))
    found = await quote(view, site, cart)
    priced = cast(PricedCart, {**found.priced, "unavailable": found.unavailable})
    if found.methods:
        priced["shippingMethods"] = found.methods
    if found.code_refusal:
        priced["codeProblem"] = site.worded(priced["locale"], found.code_refusal)
    if found.shipping_refusal:
        priced["shippingProblem"] = site.worded(priced["locale"], found.shipping_refusal)
    return priced


async def quote(view: View, site: Site, cart: Cart) -> Quote:
    settings = site.setup["commerce"]
    if not settings.get("currency"):
        raise ApiError(
            "unavailable",
            'This site does not sell yet: "currency" is not set in setup/commerce.',
            reason="notSelling",
        )
    currency = settings["currency"].upper()
    locale = known_locale(site, cart.locale)
    lines, unavailable = await _priced_lines(site, _merged_lines(cart), locale, currency)
    await _mark_short_lines(view, lines)
    amounts = [LineAmount(Decimal(line["amount"]), "taxExempt" in line) for line in lines]
    subtotal = rounded(sum(line.amount for line in amounts), currency)
    discount, code_refusal = await _discount(view, site, cart, subtotal)
    country = cart.country or default_country(settings)
    methods = methods_for(country, settings)
    chosen = next((each for each in methods if each["id"] == cart.shipping_method), None)
    shipping_refusal = None
    if country and country not in countries_served(settings):
        shipping_refusal = VisitorError("conflict", "noShipping")
    elif methods and cart.shipping_method and chosen is None:
        shipping_refusal = VisitorError("conflict", "shippingMethod")
    chosen = chosen or next(iter(methods), None)
    terms = Terms(
        discount=discount,
        shipping=(chosen or {}) if all_methods(settings) else settings.get("shipping") or {},
        tax_rate=tax_rate_for(country, settings),
        is_tax_included=(settings.get("tax") or {}).get("included") is not False,
    )
    sums = sums_of(amounts, currency, terms)
    priced: PricedLines = {
        "currency": currency,
        "lines": lines,
        "taxRate": float(terms.tax_rate),
        "taxIncluded": terms.is_tax_included,
        "subtotal": str(sums.subtotal),
        "discount": str(sums.discount),
        "shipping": str(sums.shipping),
        "tax": str(sums.tax),
        "total": str(sums.total),
        "locale": locale,
    }

    def offered(method: Json) -> ShippingMethod:
        price = shipping_price(sums.subtotal - sums.discount, currency, method)
        return {
            "id": method["id"],
            "name": site.localized(method["name"], locale) or method["id"],
            "price": str(price),
        }

    if discount:
        priced["code"] = discount["code"].strip()
    if country:
        priced["country"] = country
    if chosen:
        priced["shippingMethod"] = offered(chosen)
    return Quote(priced, unavailable, list(map(offered, methods)), code_refusal, shipping_refusal)


async def _discount(
    view: View, site: Site, cart: Cart, subtotal: Decimal
) -> tuple[Json, VisitorError | None]:
    """The discount that the cart's code gives, or why it gives none."""
    settings = site.setup["commerce"]
    if not cart.code or not cart.code.strip():
        return {}, None
    if (discount := discount_named(cart.code, settings)) is None:
        return {}, VisitorError("conflict", "codeUnknown")
    currency = settings["currency"].upper()
    if reason := why_refused(discount, subtotal, currency, await uses_of(view, cart.code), site.now):
        least = format_money(discount.get("minSubtotal") or 0, currency, known_locale(site, cart.locale))
        return {}, VisitorError("conflict", reason, amount=least)
    return discount, None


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
        # As with prices, the original decides for every language.
        original = await site.entry(site.routing.default_locale, PRODUCTS, product.id) or product
        own = variants_by_sku(original.values).get(line["sku"], {})
        if original.values.get("taxExempt") is True or own.get("taxExempt") is True:
            lines[-1]["taxExempt"] = True
    return lines, unavailable


async def _mark_short_lines(view: View, lines: list[PricedLine]) -> None:
    stock = Stock(view)
    await stock.prepare(map(variant_of, lines))
    for line in lines:
        left = await stock.left(variant_of(line))
        if left is not None and left < line["quantity"]:
            line["isShort"] = True
            line["left"] = left
