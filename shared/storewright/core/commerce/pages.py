"""The cart and an order as pages in the store's own layout."""

from dataclasses import replace
from decimal import Decimal
from functools import cache
from importlib.resources import files

from storewright.api.contracts.commerce import PricedCart
from storewright.api.contracts.site import CART_PAGE
from storewright.content.commerce.countries import country_names
from storewright.content.commerce.shipping import countries_served
from storewright.content.documents.keys import MISSING, value_at
from storewright.content.documents.paths import WEB_SETTINGS, DocPath
from storewright.content.words.table import is_shipped
from storewright.core.commerce.as_ordered import COMMERCE, AsOrdered
from storewright.core.commerce.orders import AddressedOrder, is_changeable, public
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.language import with_language
from storewright.core.render.navigation import ONE_ADDRESS
from storewright.core.render.page import PageResponse, render_page
from storewright.core.space import View
from storewright.jsontext import Json

_TRANSLATIONS = DocPath("setup", "translations")
# The keys of setup/web that belong to the site around an order, and not to the order.
_SURROUNDINGS = ("nav", "headTags", "codeAssets", "favicon")


class _InTodaysSite(AsOrdered):
    """The order's settings and words, with today's layout, pages and scripts around them."""

    async def values(self, path: DocPath) -> Json | None:
        if path in (self.space.root, COMMERCE):
            return await super().values(path)
        today = await self.stored(path)
        if path == _TRANSLATIONS:
            return _filled(await super().values(path) or {}, _without_cart(today or {}))
        if path == WEB_SETTINGS:
            return _with_todays_surroundings(await super().values(path) or {}, today or {})
        return today


def _with_todays_surroundings(then: Json, today: Json) -> Json:
    # An order that was placed with no time zone set does not get today's.
    settings = {**today, "timeZone": None}
    settings.update({key: value for key, value in then.items() if key not in _SURROUNDINGS})
    return settings


def _without_cart(translations: Json) -> Json:
    return {
        locale: {key: text for key, text in words.items() if key != "cart"}
        for locale, words in translations.items()
        if isinstance(words, dict)
    }


def _filled(words: Json, newer: Json) -> Json:
    """The words, and those that only the newer have, which today's layout may need."""
    filled = newer | words
    for key, inner in words.items():
        if isinstance(inner, dict) and isinstance(newer.get(key), dict):
            filled[key] = _filled(inner, newer[key])
    return filled


@cache
def _built_in() -> dict[str, str]:
    return {
        kind: (files("storewright.core.render") / f"cart.{kind}").read_text("utf-8")
        for kind in ("html", "css")
    }


class _CartReader(StoreReader):
    """Shows `values` as if they were the page "cart"."""

    def __init__(self, view: View, values: Json) -> None:
        super().__init__(view)
        self._values = values

    async def read(self, path: str) -> Json | None:
        if path == "templates/web/general/pages/cart":
            return await super().read("templates/web/cart") or _built_in()
        return self._values if path.partition("/")[2] == "pages/cart" else await super().read(path)

    async def locate(self, locale: str, collection: str, slug: str) -> str | None:
        if collection == "pages" and slug == "cart":
            return "cart"
        return await super().locate(locale, collection, slug)


async def checkout_choices(view: View, priced: PricedCart) -> Json:
    """What the cart's form offers."""
    settings = await view.values(COMMERCE) or {}
    served = countries_served(settings)
    return {
        "takesCodes": bool(settings.get("discounts")),
        "countries": [
            {"code": code, "name": name}
            for code, name in country_names(priced["locale"]).items()
            if code in served
        ],
    }


async def cart_page(view: View, origin: str, values: Json, *, check: bool = False) -> PageResponse:
    address = (await view.routing()).address(values["locale"], "pages", "cart", {}) or CART_PAGE.path
    as_page = {"title": (await view.root())["name"], "seo": {"noindex": True}}
    reader = _CartReader(view, values | as_page | {ONE_ADDRESS: values.get("path") or CART_PAGE.path})
    page = await render_page(reader, address, origin=origin, check=check)
    language = await _language_of_words(view, values["locale"])
    if language == values["locale"]:
        return page
    return replace(page, html=with_language(page.html, language, tuple(await view.locales())))


async def _language_of_words(view: View, locale: str) -> str:
    """In a language that does not ship, the built-in cart is in another until the store translates it."""
    if is_shipped(locale) or await view.values(DocPath("templates/web", "cart")):
        return locale
    words = await view.values(_TRANSLATIONS)
    for source in (locale, (await view.locales())[0]):
        if is_shipped(source) or value_at(words, [source, "cart", "Your cart"]) is not MISSING:
            return source
    return "en"


async def order_page(view: View, origin: str, order: AddressedOrder, problem: str | None) -> PageResponse:
    # A page's own "status" says whether it is published.
    values = {name: value for name, value in public(order).items() if name != "status"}
    values["order"] = {**public(order), "url": order["path"]}
    values["problem"] = problem
    values["isChangeable"] = is_changeable(order)
    values["isFree"] = not Decimal(order["total"])
    return await cart_page(_InTodaysSite(view, order, order["at"]), origin, values)
