"""The cart as whoever checks its template sees it: with one product in it, and a made-up buyer."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from storewright.api.contracts.commerce import Cart, CartLine
from storewright.api.contracts.site import CART_PAGE
from storewright.content.commerce.products import PRODUCTS, variants_by_sku
from storewright.content.fields.listing import Question
from storewright.core.commerce.carts import price_cart
from storewright.core.commerce.pages import cart_page, checkout_choices
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.page import PageResponse
from storewright.core.space import View

_TEMPLATE = "templates/web/cart"
_RENDERED_AS = "templates/web/general/pages/cart"
_PRODUCTS_TRIED = 10
_BUYER = {"name": "A buyer", "email": "buyer@example.com", "address": "1 Example Street", "note": "A note"}


def is_cart(address: str) -> bool:
    return urlsplit(address).path.rstrip("/") == CART_PAGE.path


async def sample_cart(view: View, address: str) -> PageResponse:
    default_locale, *_ = await view.locales()
    products = await StoreReader(view).select(default_locale, PRODUCTS, Question(limit=_PRODUCTS_TRIED))
    lines = [
        CartLine(product=entry.id, sku=sku, quantity=1)
        for entry in products.entries
        for sku in variants_by_sku(entry.values)
    ]
    locale = dict(parse_qsl(urlsplit(address).query)).get("locale")
    priced = await price_cart(view, Cart.parse({"items": lines[:1], "locale": locale}))
    page = await cart_page(
        view,
        "",
        {
            **priced,
            **await checkout_choices(view, priced),
            "key": "sample",
            "shown": "sample",
            "customer": _BUYER,
        },
        check=True,
    )
    findings = [
        finding | {"path": _TEMPLATE} if finding.get("path") == _RENDERED_AS else finding
        for finding in page.findings
    ]
    return replace(page, findings=findings, path=None)
