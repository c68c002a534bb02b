"""Products as any shop's export gives them."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence

from storewright.content.documents.keys import MISSING, value_at
from storewright.content.fields.markup import words_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.importing.identities import free_name
from storewright.content.importing.plan import Item, Plan
from storewright.content.importing.texts import id_from
from storewright.jsontext import Json

_VARIANT: list[FieldDeclaration] = [
    {"key": "sku", "kind": "text"},
    {"key": "options", "kind": "object"},
    {"key": "price", "kind": "money"},
    {"key": "compareAt", "kind": "money"},
    {"key": "image", "kind": "image"},
    {"key": "barcode", "kind": "text", "label": "Barcode"},
    {"key": "grams", "kind": "number", "label": "Weight in grams"},
    {"key": "taxExempt", "kind": "boolean", "label": "No tax is charged"},
]
PRODUCT_FIELDS: list[FieldDeclaration] = [
    {"key": "title", "kind": "text"},
    {"key": "description", "kind": "html"},
    {"key": "price", "kind": "money", "general": True},
    {"key": "image", "kind": "image", "general": True},
    {"key": "imageAlt", "kind": "text"},
    {"key": "images", "kind": "list", "of": {"kind": "image"}, "general": True},
    {"key": "variants", "kind": "list", "of": {"kind": "object", "fields": _VARIANT}, "general": True},
    {"key": "taxExempt", "kind": "boolean", "label": "No tax is charged", "general": True},
    {"key": "vendor", "kind": "text"},
    {"key": "productType", "kind": "text"},
    {"key": "tags", "kind": "list", "of": {"kind": "text"}},
]


def plain_text(plan: Plan, line: int, written: str) -> str:
    """The text for a field that takes no markup."""
    words = words_of(written)
    if words.split() != written.split():
        plan.change("Markup in plain text", line, written, words)
    return words


def options_of(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    options: dict[str, str] = {}
    for name, value in pairs:
        options[free_name(name, options, " ")] = value
    return options


def is_rounded(code: str) -> bool:
    """Whether a spreadsheet has saved a long code as it shows it, such as 8.8626E+11."""
    return bool(re.fullmatch(r"\d(?:[.,]\d+)?[Ee]\+\d\d", code))


def whole_code(plan: Plan, line: int, code: str) -> str:
    """A SKU or a barcode. One whose digits are lost is none."""
    if not is_rounded(code):
        return str(code)
    plan.leave_out("SKUs and barcodes that a spreadsheet has rounded, which need a fresh export", line, code)
    return ""


def keep_rounded_codes(item: Item, rows: Sequence[Mapping[str, str]], sku: str, barcode: str) -> None:
    """Has a product that exists keep its codes, where those in the columns `sku` and `barcode` are lost."""
    if any(is_rounded(row.get(sku, "")) for row in rows):
        item.has_made_skus = True
    if any(is_rounded(row.get(barcode, "")) for row in rows):
        item.emptied = [key for key in item.emptied if key != "variants.barcode"]


def sku_for(
    plan: Plan, line: int, written: str, product: str, options: dict[str, str], variants: Json
) -> str:
    """The SKU as written or, where that cannot tell the variant from the earlier `variants`, a new one."""
    if written and written not in variants:
        return written
    made = id_from(" ".join([product, *options.values()]))
    if made in variants:
        made = free_name(f"{made}-{len(variants) + 1}", variants)
    what = "SKUs that a product has twice" if written else "SKUs made for variants that have none"
    plan.change(what, line, written or "(empty)", made)
    return made


def set_stock(plan: Plan, line: int, item: Item, sku: str, held: float) -> None:
    item.stock[sku] = max(0, int(held))
    if item.stock[sku] != held:
        plan.change("Stock counts that are below zero or not whole", line, str(held), str(item.stock[sku]))


def selling_values(variants: list[Json], images: list[Json]) -> Json:
    """The values that follow from a product's variants and pictures. An exemption of all is the product's."""
    is_exempt = bool(variants) and all(variant.get("taxExempt") for variant in variants)
    for variant in variants if is_exempt else ():
        del variant["taxExempt"]
    return {
        "price": min((variant["price"] for variant in variants if "price" in variant), default=None),
        "image": images[0] if images else None,
        "imageAlt": images[0]["alt"] if images else None,
        "images": images,
        "variants": variants,
        "taxExempt": is_exempt or None,
    }


def emptied_keys(values: Json, filled_by: dict[str, list[str]], columns: Container[str]) -> list[str]:
    """The keys that the file's columns fill, and that the product, or any of its variants, lacks."""

    def is_lacking(key: str) -> bool:
        if key.startswith("variants."):
            return any(key.removeprefix("variants.") not in each for each in values.get("variants", ()))
        return value_at(values, key.split(".")) is MISSING

    return [key for column, keys in filled_by.items() if column in columns for key in keys if is_lacking(key)]


def counts_of(plan: Plan) -> dict[str, int]:
    return {key: sum(len(item.values.get(key, ())) for item in plan.items) for key in ("variants", "images")}
