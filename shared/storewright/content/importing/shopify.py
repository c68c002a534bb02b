"""Shopify's product CSV: one row for each variant or image, grouped by handle."""

from collections import defaultdict

from storewright.content.fields.markup import words_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.importing.cells import Numbers, flag
from storewright.content.importing.plan import Collection, Item, Plan, present
from storewright.content.importing.tables import Spreadsheet
from storewright.content.importing.texts import id_from, rich_text
from storewright.jsontext import Json

# Newer exports' names for the same columns.
_RENAMED = {
    "urlhandle": "handle",
    "description": "bodyhtml",
    "publishedononlinestore": "published",
    "sku": "variantsku",
    "price": "variantprice",
    "compareatprice": "variantcompareatprice",
    "inventorytracker": "variantinventorytracker",
    "inventoryquantity": "variantinventoryqty",
    "continuesellingwhenoutofstock": "variantinventorypolicy",
    "chargetax": "varianttaxable",
    "productimageurl": "imagesrc",
    "variantimageurl": "variantimage",
}
COLUMNS = {*_RENAMED, *_RENAMED.values()}
_VARIANT: list[FieldDeclaration] = [
    {"key": "sku", "kind": "text"},
    {"key": "options", "kind": "object"},
    {"key": "price", "kind": "money"},
    {"key": "compareAt", "kind": "money"},
    {"key": "image", "kind": "image"},
]
_FIELDS: list[FieldDeclaration] = [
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

Row = tuple[int, defaultdict[str, str]]


def is_shopify(table: Spreadsheet) -> bool:
    names = table.names.keys()
    return bool(names & {"handle", "urlhandle"} and names & {"variantprice", "option1value", "variantsku"})


def read_shopify(table: Spreadsheet, decimal: str | None) -> Plan:
    plan = Plan("shopify", [Collection("products", _FIELDS, "products", "products")])
    numbers = Numbers(
        table.column("variantprice", "variantcompareatprice", "price", "compareatprice"), decimal
    )
    groups: dict[str, list[Row]] = defaultdict(list)
    for line, given in table.rows:
        cells = defaultdict(str, {_RENAMED.get(key, key): cell for key, cell in given.items()})
        if handle := id_from(cells["handle"]):
            groups[handle].append((line, cells))
        else:
            plan.skip(line, "It has no handle.")
    for handle, rows in groups.items():
        try:
            plan.items.append(_product(plan, handle, rows, numbers))
        except ValueError as problem:
            reported = {each["line"] for each in plan.skipped[-len(rows) :]}
            for line, _ in rows:
                if line not in reported:
                    plan.skip(line, f'The product "{handle}" is left out: {problem}.')
    plan.counts = {
        key: sum(len(item.values.get(key, ())) for item in plan.items) for key in ("variants", "images")
    }
    return plan


def _product(plan: Plan, handle: str, rows: list[Row], numbers: Numbers) -> Item:
    line, main = next((row for row in rows if row[1]["title"]), rows[0])
    if not (title := words_of(main["title"])):
        raise ValueError("none of its rows has a title")
    is_live = flag(main["published"] or "true") and main["status"].lower() in ("", "active")
    item = Item(line, "products", handle, {}, f"shopify:{handle}", [f"/products/{main['handle']}"])
    variants: dict[str, Json] = {}
    for number, cells in rows:
        if cells["option1value"] or cells["variantprice"] or cells["variantsku"]:
            try:
                _add_variant(item, variants, main, (number, cells), numbers)
            except ValueError as problem:
                plan.skip(number, f'A variant of "{handle}" is left out: {problem}.')
    if not variants:
        raise ValueError("it has no variant with a price")
    pictured = [cells for _, cells in rows if cells["imagesrc"]]
    pictured.sort(key=lambda cells: cells["imageposition"].zfill(6) if cells["imageposition"] else "z")
    images = [
        {"src": cells["imagesrc"], "alt": words_of(cells["imagealttext"]) or title} for cells in pictured
    ]
    is_taxed = any(flag(cells["varianttaxable"] or "true") for _, cells in rows if cells["variantprice"])
    item.values = present(
        {
            "title": title,
            "status": "published" if is_live else "draft",
            "description": rich_text(main["bodyhtml"], plan, line),
            "price": min(variant["price"] for variant in variants.values()),
            "image": images[0] if images else None,
            "imageAlt": images[0]["alt"] if images else None,
            "images": images,
            "variants": list(variants.values()),
            "taxExempt": None if is_taxed else True,
            "vendor": main["vendor"],
            "productType": main["type"],
            "tags": [tag.strip() for tag in main["tags"].split(",") if tag.strip()],
            "seo": present({key: words_of(main[f"seo{key}"]) for key in ("title", "description")}),
        }
    )
    return item


def _add_variant(
    item: Item, variants: dict[str, Json], main: dict[str, str], row: Row, numbers: Numbers
) -> None:
    line, cells = row
    options = {main[f"option{n}name"] or f"Option {n}": cells[f"option{n}value"] for n in (1, 2, 3)}
    options = {name: value for name, value in options.items() if value.lower() not in ("", "default title")}
    if (price := numbers.read(cells["variantprice"], line)) < 0:
        raise ValueError("its price is below zero")
    # Shopify puts a ' before a SKU to keep spreadsheets from reading it as a number.
    sku = cells["variantsku"].removeprefix("'")
    made = id_from(" ".join([item.id, *options.values()]))
    sku = next(each for each in (sku, made, f"{made}-{len(variants) + 1}") if each and each not in variants)
    variant: Json = {"sku": sku, "options": options, "price": price}
    if cells["variantcompareatprice"]:
        variant["compareAt"] = numbers.read(cells["variantcompareatprice"], line)
    if cells["variantimage"]:
        variant["image"] = {"src": cells["variantimage"], "alt": " ".join(options.values())}
    held = int(numbers.read(cells["variantinventoryqty"], line)) if cells["variantinventoryqty"] else None
    variants[sku] = variant
    sells_on = cells["variantinventorypolicy"].lower() in ("continue", "true")
    if held is not None and not sells_on and (held > 0 or cells["variantinventorytracker"]):
        item.stock[sku] = max(0, held)
