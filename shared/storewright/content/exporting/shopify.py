"""Products in the columns of Shopify's product CSV: a row for each variant or picture."""

import re
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from storewright.content.commerce.products import variants_of
from storewright.content.documents.status import schedule_of
from storewright.content.exporting.cells import Cell, Verbatim, cell_of
from storewright.content.exporting.stamps import STAMP, Source, stamp_of
from storewright.content.fields.typed import is_rich_text
from storewright.jsontext import Json

HANDLE = "Handle"
QUANTITY = "Variant Inventory Qty"
# A stamp notes the site's own address under this name, as if it were a cell.
SITE = "(site)"
OPTIONS = (1, 2, 3)
_PICTURES = ("image", "imageAlt", "images")
# Each column, with the keys that an edit of it changes.
KEYS_BY_HEADING: dict[str, tuple[str, ...]] = {
    HANDLE: (),
    "Title": ("title",),
    "Body (HTML)": ("description",),
    "Vendor": ("vendor",),
    "Type": ("productType",),
    "Tags": ("tags",),
    "Published": ("status",),
    **{f"Option{number} {part}": ("variants.options",) for number in OPTIONS for part in ("Name", "Value")},
    "Variant SKU": ("variants.sku",),
    "Variant Grams": ("variants.grams",),
    "Variant Inventory Tracker": (),
    QUANTITY: (),
    "Variant Inventory Policy": (),
    "Variant Fulfillment Service": (),
    "Variant Price": ("variants.price",),
    "Variant Compare At Price": ("variants.compareAt",),
    "Variant Taxable": ("taxExempt", "variants.taxExempt"),
    "Variant Barcode": ("variants.barcode",),
    "Image Src": _PICTURES,
    "Image Position": _PICTURES,
    "Image Alt Text": _PICTURES,
    "SEO Title": ("seo.title",),
    "SEO Description": ("seo.description",),
    "Variant Image": ("variants.image",),
    "Status": ("status",),
}
HEADER: list[Cell] = [*KEYS_BY_HEADING, STAMP]
# Shopify would show a guard before a size such as 9.5, and a spreadsheet leaves that as it is.
_PLAIN_NUMBER = re.compile(r"(0|[1-9]\d{0,5})(\.\d{0,2}[1-9])?")


def shopify_rows(source: Source, product: Json, stock: Mapping[str, int], site: str) -> list[list[Cell]]:
    """`stock` is by SKU, and `site` is the origin at which others can fetch the store's pictures."""
    variants = variants_of(product) or [{"price": product.get("price")}]
    names = _option_names(variants)
    rows: list[dict[str, Any]] = []
    for variant, picture in zip_longest(variants, _pictures(product)):
        row: dict[str, Any] = {HANDLE: source.id} | ({} if rows else _product_cells(product, names))
        if variant is not None:
            row |= _variant_cells(variant, names, stock, site)
            row["Variant Taxable"] = not (product.get("taxExempt") or variant.get("taxExempt"))
        if picture:
            row["Image Src"] = _address(picture, site)
            row["Image Position"] = len(rows) + 1
            row["Image Alt Text"] = picture.get("alt")
        rows.append(row)
    filled = [{heading: _cell(row.get(heading)) for heading in KEYS_BY_HEADING} for row in rows]
    return [
        [*cells.values(), stamp_of(source, cells | {SITE: site}, number, len(rows))]
        for number, cells in enumerate(filled)
    ]


def has_more_options(product: Json) -> bool:
    return len(_option_names(variants_of(product))) > len(OPTIONS)


def _cell(value: Any) -> Cell:
    return Verbatim(value) if isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value) else cell_of(value)


def _options(variant: Json) -> Json:
    options = variant.get("options")
    return options if isinstance(options, dict) else {}


def _option_names(variants: list[Json]) -> list[str]:
    return list(dict.fromkeys(name for variant in variants for name in _options(variant)))


def _pictures(product: Json) -> list[Json]:
    gallery = product.get("images")
    pictures: dict[str, Json] = {}
    for each in [product.get("image"), *(gallery if isinstance(gallery, list) else [])]:
        if isinstance(each, dict) and isinstance(each.get("src"), str):
            pictures.setdefault(each["src"], each)
    return list(pictures.values())


def _address(picture: Any, site: str) -> str:
    src = str(picture.get("src") or "") if isinstance(picture, dict) else ""
    return site + src if src.startswith("/files/") else src


def _product_cells(product: Json, names: list[str]) -> dict[str, Any]:
    description: Any = product.get("description")
    tags = product.get("tags")
    seo = product["seo"] if isinstance(product.get("seo"), dict) else {}
    is_shown = not schedule_of(product)
    return {
        "Title": product.get("title"),
        "Body (HTML)": description.get("value") if is_rich_text(description) else description,
        "Vendor": product.get("vendor"),
        "Type": product.get("productType"),
        "Tags": ", ".join(map(str, tags)) if isinstance(tags, list) else tags,
        "Published": is_shown,
        **{f"Option{number} Name": name for number, name in zip(OPTIONS, names or ["Title"], strict=False)},
        "SEO Title": seo.get("title"),
        "SEO Description": seo.get("description"),
        "Status": "active" if is_shown else "draft",
    }


def _variant_cells(variant: Json, names: list[str], stock: Mapping[str, int], site: str) -> dict[str, Any]:
    values = [_options(variant).get(name) for name in names] or ["Default Title"]
    count = stock.get(str(variant.get("sku")))
    return {
        **{f"Option{number} Value": value for number, value in zip(OPTIONS, values, strict=False)},
        "Variant SKU": variant.get("sku"),
        "Variant Grams": variant.get("grams"),
        "Variant Inventory Tracker": None if count is None else "shopify",
        QUANTITY: count,
        "Variant Inventory Policy": "deny",
        "Variant Fulfillment Service": "manual",
        "Variant Price": variant.get("price"),
        "Variant Compare At Price": variant.get("compareAt"),
        "Variant Barcode": variant.get("barcode"),
        "Variant Image": _address(variant.get("image"), site),
    }
