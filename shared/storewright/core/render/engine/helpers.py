"""The helpers that know the site and the visitor's locale. None is their answer to a missing value."""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from storewright.content.documents.moments import zone_named
from storewright.content.templates.sanitize import runs_script
from storewright.content.words.table import built_in_word
from storewright.core.render import formats
from storewright.core.render.engine import listings, product_parts, searching
from storewright.core.render.engine.budget import check_output_size
from storewright.core.render.engine.comparisons import COMPARISONS
from storewright.core.render.engine.embeds import embed
from storewright.core.render.engine.forms import form
from storewright.core.render.engine.invocation import Invocation
from storewright.core.render.items import CategoryItem
from storewright.core.render.navigation import localized_href
from storewright.core.render.sources import Traced
from storewright.core.render.values import Markup, UnusableValueError, escape, text_of
from storewright.jsontext import Json, is_number

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_MEASURE = re.compile(r"\d[\d.,/ -]*[A-Za-z]{0,2}|[XSML]+")
_CURRENCY = re.compile("[A-Z]{3}")


async def _t(call: Invocation) -> str:
    page = call.page
    key = ".".join(map(text_of, call.arguments))
    text = page.site.translation(page.locale, key)
    if text is None:
        if not _stands_for_itself(call):
            problem = f'has no text. Write "{page.locale}.{key[:80]}" in setup/translations'
            call.report("empty_binding", problem)
        if (text := built_in_word("en", key)) is None:
            return text_of(call.arguments[-1])
    if page.marker and not call.options:
        return Traced.of(text, "setup/translations", (page.locale, *key.split(".")))
    values = {name: text_of(value) for name, value in call.options.items()}
    check_output_size(sum(len(values.get(name, "")) for name in _PLACEHOLDER.findall(text)))
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text)


def _stands_for_itself(call: Invocation) -> bool:
    """Whether the key's last part is already what a visitor in this locale should read."""
    if len(call.arguments) != 2:
        return False
    group, value = map(text_of, call.arguments)
    page = call.page
    if group == "cart":
        # The cart's words are named by their English text.
        return page.locale.partition("-")[0] == "en"
    if _MEASURE.fullmatch(value):
        return True
    return page.locale == page.site.routing.default_locale and value[:1].isupper()


async def _link(call: Invocation) -> str | None:
    page = call.page
    names = [text_of(argument) for argument in call.arguments]
    if not all(names):
        return None
    page.count_read(*names)
    if len(names) == 1:
        return await localized_href(page.site, page.locale, names[0])
    entry = await page.site.entry(page.locale, *names)
    if entry is None:
        raise UnusableValueError(f'found no published entry "{names[1][:80]}". Give its id, not its slug')
    if (address := page.site.address_of(entry, page.locale)) is None:
        raise UnusableValueError(f'has no address: give "{entry.collection}" a route with registerCollection')
    return address


async def _image(call: Invocation) -> Markup | None:
    if not (value := call.arguments[0]):
        return None
    image = value if isinstance(value, dict) else {"src": value}
    source = image.get("src")
    if not isinstance(source, str) or not source or runs_script(source):
        raise UnusableValueError('needs an image such as {"src": "/files/photo.jpg", "alt": "…"}')
    alt = call.options.get("alt")
    if alt is None and not (alt := image.get("alt")):
        call.report(
            "missing_alt", f'shows {source[:120]} with no alt. Write one, or pass alt="" for decoration'
        )
    attributes = {
        "src": source,
        "alt": text_of(alt),
        **{side: image[side] for side in ("width", "height") if is_number(image.get(side))},
        **_responsive(image, call.options),
        "loading": "lazy",
        **(call.page.marker.picture(source, alt) if call.page.marker else {}),
        **{name: given for name, given in call.options.items() if name != "alt" and given},
    }
    written = " ".join(f'{name}="{escape(text_of(given))}"' for name, given in attributes.items())
    return Markup(f"<img {written}>")


def _responsive(image: Json, options: Json) -> dict[str, str]:
    if not (srcset := image.get("srcset")) or not isinstance(srcset, str):
        return {}
    if not is_number(width := image.get("width")):
        return {"srcset": srcset}
    # A lazy image is laid out before it loads, so the browser can measure it.
    measured = "auto, " if options.get("loading") != "eager" and is_number(image.get("height")) else ""
    return {"srcset": srcset, "sizes": f"{measured}(min-width: {width}px) {width}px, 100vw"}


async def _categories(call: Invocation) -> list[CategoryItem]:
    page = call.page
    collection = text_of(call.arguments[0])
    if not page.site.has_collection(collection):
        call.report("empty_binding", listings.UNREGISTERED)
    items = [
        page.site.category_item(page.locale, collection, category)
        for category in page.site.routing.categories.get(collection, ())
    ]
    for item in items:
        item["current"] = item == page.variables.get("category")
    return items


async def _money(call: Invocation) -> str | None:
    if (amount := call.arguments[0]) is None:
        return None
    currency = text_of(
        call.options.get("currency") or call.page.site.setup["commerce"].get("currency")
    ).upper()
    if not _CURRENCY.fullmatch(currency):
        call.report(
            "empty_binding", 'has no currency. Set "currency" in setup/commerce to a code such as "EUR"'
        )
        return formats.format_number(amount, call.page.locale)
    return formats.format_money(amount, currency, call.page.locale)


async def _number(call: Invocation) -> str | None:
    value = call.arguments[0]
    return None if value is None else formats.format_number(value, call.page.locale)


async def _date(call: Invocation) -> str | None:
    value = call.arguments[0]
    style = text_of(call.options.get("format")) or "long"
    if value is None:
        return None
    zone = zone_named(call.page.site.setup["web"].get("timeZone"))
    return formats.format_date(value, style, call.page.locale, zone)


SITE_HELPERS: dict[str, Callable[[Invocation], Awaitable[Any]]] = {
    **COMPARISONS,
    "t": _t,
    "link": _link,
    "image": _image,
    "embed": embed,
    "form": form,
    "buy": product_parts.buy,
    "photos": product_parts.photos,
    "variants": product_parts.variants,
    "categories": _categories,
    "count": listings.count,
    "facets": listings.facets,
    "search": searching.search,
    "tagLinks": searching.tag_links,
    "money": _money,
    "number": _number,
    "date": _date,
}
