"""A cart names variants and quantities. Every price comes from the store."""

import asyncio
from collections import Counter

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.content.commerce.pricing import is_amount, priced
from storewright.content.commerce.products import PRODUCTS, variants_by_sku
from storewright.content.documents.spelling import composed
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.site import Site
from storewright.core.space import View
from storewright.core.stock.counters import Stock, Variant
from storewright.errors import ApiError
from storewright.jsontext import Json

MAX_LINES = 25
MAX_QUANTITY = 999


class CartItem(Shape):
    product: str = Field(max_length=128)
    sku: str = Field(max_length=200)
    quantity: int = Field(default=1, ge=1, le=MAX_QUANTITY)


class Cart(Shape):
    items: list[CartItem] = Field(default_factory=list, max_length=MAX_LINES)
    locale: str | None = Field(default=None, max_length=30)


async def price_cart(view: View, cart: Cart) -> Json:
    """A line that cannot be had in full has `left`. Items that are no longer sold are in `unavailable`."""
    site = await Site.load(StoreReader(view))
    if not site.setup["commerce"].get("currency"):
        raise ApiError("unavailable", 'This site does not sell yet: "currency" is not set in setup/commerce.')
    locale = (
        cart.locale if cart.locale and cart.locale in site.routing.locales else site.routing.default_locale
    )
    wanted: Counter[tuple[str, str]] = Counter()
    for item in cart.items:
        wanted[composed(item.product), composed(item.sku)] += item.quantity
    entries = await asyncio.gather(*(site.entry(locale, PRODUCTS, product) for product, _ in wanted))
    lines: list[Json] = []
    unavailable: list[Json] = []
    for ((product, sku), quantity), entry in zip(wanted.items(), entries, strict=True):
        line: Json = {"product": product, "sku": sku, "quantity": min(quantity, MAX_QUANTITY)}
        variant = variants_by_sku(entry.values if entry else None).get(sku, {})
        if entry and is_amount(variant.get("price")):
            named = {"title": entry.values.get("title") or product, "url": site.address_of(entry, locale)}
            line["product"] = entry.id
            lines.append(line | named | {"options": variant.get("options") or {}, "price": variant["price"]})
        else:
            unavailable.append(line)
    stock = Stock(view)
    await stock.prepare(map(Variant.of, lines))
    for line in lines:
        left = await stock.left(Variant.of(line))
        if left is not None and left < line["quantity"]:
            line |= {"isShort": True, "left": left}
    return priced(lines, site.setup["commerce"]) | {"locale": locale, "unavailable": unavailable}
