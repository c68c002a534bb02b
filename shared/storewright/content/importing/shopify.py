"""Shopify's product CSV: one row for each variant or image, grouped by handle."""

from collections import defaultdict

from storewright.content.importing.cells import Numbers, flag
from storewright.content.importing.identities import Categories
from storewright.content.importing.plan import Collection, Item, Plan, present
from storewright.content.importing.products import (
    PRODUCT_FIELDS,
    counts_of,
    emptied_keys,
    keep_rounded_codes,
    options_of,
    plain_text,
    selling_values,
    set_stock,
    sku_for,
    whole_code,
)
from storewright.content.importing.tables import Spreadsheet
from storewright.content.importing.texts import id_from, rich_text
from storewright.jsontext import Json

# Newer exports' names for the same columns.
_RENAMED = {
    "urlhandle": "handle",
    "description": "bodyhtml",
    "publishedononlinestore": "published",
    "customproducttype": "type",
    "sku": "variantsku",
    "barcode": "variantbarcode",
    "weightvaluegrams": "variantgrams",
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
# The columns that are read from a product's first row, from a variant's row, and from a picture's.
_OF_PRODUCT = {"handle", "title", "bodyhtml", "vendor", "type", "tags", "published", "status"}
_OF_PRODUCT |= {"seotitle", "seodescription", "option1name", "option2name", "option3name"}
_OF_VARIANT = {key for key in _RENAMED.values() if key.startswith("variant")}
_OF_VARIANT |= {"option1value", "option2value", "option3value"}
_OF_PICTURE = {"imagesrc", "imageposition", "imagealttext"}
_FILLED_BY = {
    "bodyhtml": ["description"],
    "vendor": ["vendor"],
    "type": ["productType", "seo.category"],
    "tags": ["tags"],
    "seotitle": ["seo.title"],
    "seodescription": ["seo.description"],
    "imagesrc": ["image", "imageAlt", "images"],
    "varianttaxable": ["taxExempt", "variants.taxExempt"],
    "variantcompareatprice": ["variants.compareAt"],
    "variantimage": ["variants.image"],
    "variantbarcode": ["variants.barcode"],
    "variantgrams": ["variants.grams"],
}
_NEEDED = {"title": "title", "price": "variantprice", "options": "option1value", "alt": "imagealttext"}

Cells = defaultdict[str, str]
Row = tuple[int, Cells]


def is_shopify(table: Spreadsheet) -> bool:
    names = table.names.keys()
    return bool(names & {"handle", "urlhandle"} and names & {"variantprice", "option1value", "variantsku"})


def is_part_of_shopify(table: Spreadsheet) -> bool:
    """Whether it is an export cut down to the columns that are to change."""
    names = {_RENAMED.get(key, key) for key in table.names}
    return {"handle"} < names <= _OF_PRODUCT | _OF_VARIANT | _OF_PICTURE


def read_shopify(table: Spreadsheet, decimal: str | None) -> Plan:
    return _Export(table.renamed(_RENAMED), decimal).plan


def _is_variant(cells: Cells) -> bool:
    return bool(cells["option1value"] or cells["variantprice"] or cells["variantsku"])


class _Export:
    def __init__(self, table: Spreadsheet, decimal: str | None) -> None:
        self._table = table
        self._absent = [name for name, column in _NEEDED.items() if column not in table.names]
        self._categories = Categories()
        self._numbers = Numbers(table.column("variantprice", "variantcompareatprice"), decimal)
        products = Collection("products", PRODUCT_FIELDS, "products", "products", self._categories.listed)
        self.plan = plan = Plan("shopify", [products])
        groups: dict[str, list[Row]] = defaultdict(list)
        for line, given in table.rows:
            if handle := given.get("handle"):
                groups[str(handle)].append((line, defaultdict(str, given)))
            else:
                plan.skip(line, "It has no handle.")
        for handle, rows in groups.items():
            try:
                plan.items.append(self._product(handle, rows))
            except ValueError as problem:
                reported = {each["line"] for each in plan.skipped[-len(rows) :]}
                for line, _ in rows:
                    if line not in reported:
                        plan.skip(line, f'The product "{handle[:100]}" is left out: {problem}.')
        plan.counts = counts_of(plan)

    def _product(self, handle: str, rows: list[Row]) -> Item:
        plan = self.plan
        line, main = next((row for row in rows if row[1]["title"]), rows[0])
        title = plain_text(plan, line, main["title"])
        if not title and "title" not in self._absent:
            raise ValueError("none of its rows has a title")
        name = id_from(handle) or id_from(title) or "product"
        item = Item(line, "products", name, {}, f"shopify:{handle}", [f"/products/{handle}"])
        variants: Json = {}
        for number, cells in rows:
            if _is_variant(cells):
                try:
                    self._add_variant(item, variants, main, (number, cells))
                except ValueError as problem:
                    plan.skip(number, f'A variant of "{handle[:100]}" is left out: {problem}.')
        if not variants and "price" not in self._absent:
            raise ValueError("it has no variant with a price")
        status = self._status(line, main)
        seo = {key: plain_text(plan, line, main[f"seo{key}"]) for key in ("title", "description")}
        if main["type"]:
            seo["category"] = self._categories.key_of(main["type"], main["type"])
        item.values = present(
            {
                "title": title,
                "status": status,
                "description": rich_text(main["bodyhtml"], plan, line),
                **selling_values(list(variants.values()), self._images(rows, title)),
                "vendor": main["vendor"],
                "productType": main["type"],
                "tags": [tag.strip() for tag in main["tags"].split(",") if tag.strip()],
                "seo": present(seo),
            }
        )
        item.emptied = emptied_keys(item.values, _FILLED_BY, self._table.names)
        item.absent = self._absent
        item.has_made_skus = "variantsku" not in self._table.names
        keep_rounded_codes(item, [cells for _, cells in rows], "variantsku", "variantbarcode")
        if name != handle:
            item.former_origin = f"shopify:{name}"
            plan.change("Handles, as ids in ASCII", line, handle, name)
        for row in rows:
            self._report_unread(row, main)
        return item

    def _status(self, line: int, main: Cells) -> str | None:
        if not self._table.names.keys() & {"published", "status"}:
            return None
        status = main["status"].lower()
        if status not in ("", "active", "draft"):
            self.plan.change("Statuses that become drafts", line, main["status"], "draft")
        return "published" if flag(main["published"] or "true") and status in ("", "active") else "draft"

    def _images(self, rows: list[Row], title: str) -> list[Json]:
        pictured = [row for row in rows if row[1]["imagesrc"]]
        pictured.sort(key=lambda row: row[1]["imageposition"].zfill(6) if row[1]["imageposition"] else "z")
        return [
            {"src": cells["imagesrc"], "alt": plain_text(self.plan, line, cells["imagealttext"]) or title}
            for line, cells in pictured
        ]

    def _add_variant(self, item: Item, variants: Json, main: Cells, row: Row) -> None:
        line, cells = row
        pairs = [(main[f"option{n}name"] or f"Option {n}", cells[f"option{n}value"]) for n in (1, 2, 3)]
        options = options_of(pair for pair in pairs if pair[1].lower() not in ("", "default title"))
        variant: Json = {"options": options}
        if "price" not in self._absent:
            if not cells["variantprice"]:
                raise ValueError("it has no price")
            variant["price"] = self._numbers.read(cells["variantprice"], line)
        if variant.get("price", 0) < 0:
            raise ValueError("its price is below zero")
        if cells["variantcompareatprice"]:
            variant["compareAt"] = self._numbers.read(cells["variantcompareatprice"], line)
        if cells["variantimage"]:
            variant["image"] = {"src": cells["variantimage"], "alt": " ".join(options.values())}
        if not flag(cells["varianttaxable"] or "true"):
            variant["taxExempt"] = True
        held = (
            self._numbers.read(cells["variantinventoryqty"], line) if cells["variantinventoryqty"] else None
        )
        if barcode := self._code(row, "variantbarcode"):
            variant["barcode"] = barcode
        if cells["variantgrams"]:
            try:
                variant["grams"] = self._numbers.read(cells["variantgrams"], line)
            except ValueError:
                self.plan.leave_out("Weights that are no numbers", line, cells["variantgrams"])
        sku = sku_for(self.plan, line, self._code(row, "variantsku"), item.id, options, variants)
        variants[sku] = {"sku": sku, **variant}
        if held is None:
            return
        if cells["variantinventorypolicy"].lower() in ("continue", "true"):
            self.plan.leave_out(
                "Stock counts of variants that are sold when out of stock", line, f"{sku}: {held}"
            )
        elif held > 0 or cells["variantinventorytracker"]:
            set_stock(self.plan, line, item, sku, held)
        else:
            self.plan.leave_out("Stock counts of 0 or less that are not tracked", line, f"{sku}: {held}")

    def _code(self, row: Row, column: str) -> str:
        """A SKU or a barcode. Shopify puts a ' before it to keep spreadsheets from reading it as a number."""
        line, cells = row
        code = cells[column].removeprefix("'")
        if code != cells[column]:
            self.plan.change(f"The ' before a {self._table.names[column]}", line, cells[column], code)
        return whole_code(self.plan, line, code)

    def _report_unread(self, row: Row, main: Cells) -> None:
        line, cells = row
        is_variant = _is_variant(cells)
        for key, cell in list(cells.items()):
            if not cell or (key in _OF_PRODUCT and cell == main[key]):
                continue
            if (key in _OF_VARIANT and is_variant) or (key in _OF_PICTURE and cells.get("imagesrc")):
                continue
            where = ", where it differs from the product's first row" if key in _OF_PRODUCT else ""
            self.plan.leave_out(f'The column "{self._table.names[key]}"{where}', line, cell)
