"""`{{buy}}`, `{{photos}}` and `(variants)`: the parts of a product's page."""

from storewright.content.commerce.pricing import is_amount
from storewright.content.commerce.products import PRICE, PRODUCTS, variants_by_sku, variants_of
from storewright.core.render.engine.invocation import Invocation
from storewright.core.render.engine.partials import Partial
from storewright.core.render.engine.state import PageState
from storewright.core.render.reader import Entry
from storewright.core.render.values import Markup, UnusableValueError, member, text_of
from storewright.jsontext import Json

# More than this are offered as a menu.
_MAX_BUTTONS = 24


async def _product(call: Invocation) -> Entry:
    product_id = text_of(call.arguments[0])
    call.page.count_read(PRODUCTS, product_id)
    if (product := await call.page.site.entry(call.page.locale, PRODUCTS, product_id)) is None:
        raise UnusableValueError(f'found no published product "{product_id[:80]}". Give its id, as in @id')
    return product


async def offered_variants(page: PageState, product: Entry) -> list[Json]:
    """The variants that are sold, each with `soldOut`. The first that is in stock is `selected`."""
    sold = {sku: each for sku, each in variants_by_sku(product.values).items() if is_amount(each.get(PRICE))}
    if not sold:
        return []
    page.count_read("stock", product.id)
    gone = await page.site.reader.sold_out(product.id, frozenset(sold))
    selected = next((sku for sku in sold if sku not in gone), None)
    return [each | {"soldOut": sku in gone, "selected": sku == selected} for sku, each in sold.items()]


def _options(page: PageState, variant: Json) -> dict[str, str]:
    """A variant's options, with their values in the visitor's language."""
    options = variant.get("options")
    return {
        name: page.site.translation(page.locale, f"{name}.{text_of(value)}") or text_of(value)
        for name, value in (options.items() if isinstance(options, dict) else ())
    }


def _option_name(page: PageState, name: str) -> str | None:
    is_original = page.locale == page.site.routing.default_locale
    written = page.site.translation(page.locale, f"filters.{name}")
    return written or (name[:1].upper() + name[1:] if is_original else None)


async def variants(call: Invocation) -> list[Json]:
    offered = await offered_variants(call.page, await _product(call))
    return [each | {"label": " / ".join(_options(call.page, each).values())} for each in offered]


async def buy(call: Invocation) -> Partial | Markup:
    page = call.page
    product = await _product(call)
    if not (offered := await offered_variants(page, product)):
        return Markup("")
    options = [_options(page, each) for each in offered]
    common = {
        name: value for name, value in options[0].items() if all(each.get(name) == value for each in options)
    }
    for variant, own in zip(offered, options, strict=True):
        label = " / ".join(value for name, value in own.items() if name not in common)
        variant["label"] = label or variant["sku"]
        if not is_amount(variant.get("compareAt")) or variant["compareAt"] <= variant[PRICE]:
            variant["compareAt"] = None
    names = [_option_name(page, name) for name in options[0] if name not in common]
    context = {
        "product": product.id,
        "variants": offered,
        "first": offered[0],
        "lowest": min(each[PRICE] for each in offered),
        "common": " / ".join(common.values()),
        "legend": " / ".join(filter(None, names)) if all(names) else "",
        "hasOnePrice": len({(each[PRICE], each["compareAt"]) for each in offered}) == 1,
        "hasChoice": len(offered) > 1,
        "isMenu": len(offered) > _MAX_BUTTONS,
        "isSoldOut": all(each["soldOut"] for each in offered),
    }
    return Partial("buy", context)


async def photos(call: Invocation) -> Partial | Markup:
    product = await _product(call)
    values = product.values
    listed = values.get("images")
    of_variants = [each.get("image") for each in variants_of(values)]
    found: dict[str, Json] = {}
    for given in (values.get("image"), *(listed if isinstance(listed, list) else ()), *of_variants):
        image = {"src": given} if isinstance(given, str) else given
        if source := text_of(member(image, "src")):
            described = None if found else values.get("imageAlt")
            alt = described or member(image, "alt") or values.get("title") or ""
            found.setdefault(source, {"image": image, "alt": alt, "place": len(found) + 1})
    if not found:
        return Markup("")
    context = {"product": product.id, "photos": list(found.values()), "hasMany": len(found) > 1}
    return Partial("photos", context)
