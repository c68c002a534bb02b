"""WooCommerce's product CSV: a row for each product, and one for each variation, which names its parent."""

import re
from collections import defaultdict
from datetime import date
from itertools import product
from math import prod

from storewright.content.fields.records import FieldDeclaration
from storewright.content.importing.cells import Dates, Numbers, stated_flag, whole_number
from storewright.content.importing.identities import Categories
from storewright.content.importing.paragraphs import with_paragraphs
from storewright.content.importing.plan import Collection, Item, Plan, present
from storewright.content.importing.products import (
    PRODUCT_FIELDS,
    counts_of,
    emptied_keys,
    is_rounded,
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

COLUMNS = {"regularprice", "saleprice", "shortdescription", "visibilityincatalog", "instock", "parent"}
_SUMMARY: FieldDeclaration = {"key": "summary", "kind": "textarea"}
_GRAMS = {"weightkg": 1000, "weightg": 1, "weightlbs": 453.59237, "weightoz": 28.349523125}
_MOST_CHOICES = 30
_FILLED_BY = {
    "description": ["description"],
    "shortdescription": ["summary"],
    "brands": ["vendor"],
    "categories": ["productType", "seo.category"],
    "tags": ["tags"],
    "images": ["image", "imageAlt", "images"],
    "taxstatus": ["taxExempt", "variants.taxExempt"],
    "saleprice": ["variants.compareAt"],
    "gtinupceanorisbn": ["variants.barcode"],
    **{column: ["variants.grams"] for column in _GRAMS},
}


class _Row:
    """A row that knows which of its cells have been read, so that the others can be reported."""

    def __init__(self, line: int, cells: dict[str, str]) -> None:
        self.line = line
        self.cells = cells
        self.unread = {key: cell for key, cell in cells.items() if cell}

    def __getitem__(self, key: str) -> str:
        self.unread.pop(key, None)
        cell = self.cells.get(key, "")
        if key == "id":
            return whole_number(cell)
        # The exporter puts a ' before what a spreadsheet would take for a formula.
        return cell[1:] if re.match(r"'[-=+@]", cell) else cell

    def list_in(self, key: str) -> list[str]:
        parts = (part.replace("\\,", ",").strip() for part in re.split(r"(?<!\\),", self[key]))
        return [part for part in parts if part]

    def text_in(self, key: str) -> str:
        r"""A description, in which a line break is written as \n, and those two characters as \\n."""
        return re.sub(r"\\(\\?)n", lambda found: "\\n" if found[1] else "\n", self[key])


def is_woocommerce(table: Spreadsheet) -> bool:
    return {"type", "name", "regularprice"} <= table.names.keys()


def read_woocommerce(table: Spreadsheet, decimal: str | None, date_order: str | None) -> Plan:
    return _Export(table, decimal, date_order).plan


class _Export:
    def __init__(self, table: Spreadsheet, decimal: str | None, date_order: str | None) -> None:
        self._names = table.names
        self._categories = Categories()
        self._numbers = Numbers(table.column("regularprice", "saleprice", *_GRAMS), decimal)
        self._dates = Dates(table.column("datesalepricestarts", "datesalepriceends"), date_order)
        self._attributes = [
            found[1] for key in table.names if (found := re.fullmatch(r"(attribute\d+)name", key))
        ]
        fields = [*PRODUCT_FIELDS, _SUMMARY]
        products = Collection("products", fields, "products", "products", self._categories.listed)
        self.plan = plan = Plan("woocommerce", [products])
        origins: set[str | None] = set()
        for row, variations in self._families([_Row(*each) for each in table.rows]):
            try:
                item = self._product(row, variations)
                if item.origin in origins:
                    raise ValueError("an earlier row has its ID")
            except ValueError as problem:
                for each in (row, *variations):
                    plan.skip(each.line, f'The product "{row["name"][:100]}" is left out: {problem}.')
                continue
            origins.add(item.origin)
            plan.items.append(item)
            for each in (row, *variations):
                for key, cell in each.unread.items():
                    where = "" if each is row else " of variations"
                    plan.leave_out(f'The column "{table.names[key]}"{where}', each.line, cell)
        plan.counts = counts_of(plan)

    def _families(self, rows: list[_Row]) -> list[tuple[_Row, list[_Row]]]:
        """Each product with its variations, which may come before it."""
        products = [row for row in rows if "variation" not in row.list_in("type")]
        named = {
            name: row
            for row in reversed(products)
            for name in (f"id:{row['id']}", row["sku"])
            if name and not is_rounded(name)
        }
        variations: dict[_Row, list[_Row]] = defaultdict(list)
        for row in rows:
            if "variation" not in row.list_in("type"):
                continue
            if parent := named.get(row["parent"]):
                variations[parent].append(row)
            else:
                self.plan.skip(row.line, f'Its parent "{row["parent"][:100]}" is not in the file.')
        return [(row, variations[row]) for row in products]

    def _product(self, row: _Row, variations: list[_Row]) -> Item:
        plan = self.plan
        line = row.line
        if not (title := plain_text(plan, line, row["name"])):
            raise ValueError("it has no name")
        name = id_from(title) or "product"
        origin = f"woocommerce:{row['id']}" if row["id"] else f"woocommerce-name:{row['sku'] or title}"
        item = Item(line, "products", name, {}, origin, [f"/product/{name}"])
        kinds = row.list_in("type")
        for kind in sorted({"external", "grouped", "downloadable", "virtual"}.intersection(kinds)):
            plan.leave_out(f"That a product is {kind}", line, title)
        variants: Json = {}
        if not variations and row["regularprice"] and "external" not in kinds:
            self._add_variant(item, variants, row, row)
        elif row["sku"]:
            plan.leave_out("SKUs of products that are not themselves sold", line, row["sku"])
        if "external" in kinds and row["regularprice"]:
            plan.leave_out("Prices of external products", line, row["regularprice"])
        for variation in sorted(variations, key=lambda each: each["position"].zfill(6)):
            if stated_flag(variation["published"]) is False:
                plan.leave_out("Variations that are turned off", variation.line, variation["name"])
                continue
            try:
                self._add_variant(item, variants, variation, row)
            except ValueError as problem:
                plan.skip(variation.line, f'A variation of "{title[:100]}" is left out: {problem}.')
        images = [{"src": url, "alt": title} for url in self._pictures(row)]
        category = self._category(row)
        item.values = present(
            {
                "title": title,
                "status": self._status(row, is_sold=bool(variants)),
                "summary": plain_text(plan, line, row.text_in("shortdescription")),
                "description": rich_text(with_paragraphs(row.text_in("description")), plan, line),
                **selling_values(list(variants.values()), images),
                "vendor": ", ".join(row.list_in("brands")),
                "productType": category,
                "tags": [plain_text(plan, line, tag) for tag in row.list_in("tags")],
                "seo": {"category": self._categories.key_of(category, category)} if category else None,
            }
        )
        item.emptied = emptied_keys(item.values, _FILLED_BY, self._names)
        item.has_made_skus = "sku" not in self._names
        sold = [each.cells for each in variations or [row]]
        keep_rounded_codes(item, sold, "sku", "gtinupceanorisbn")
        return item

    def _status(self, row: _Row, *, is_sold: bool) -> str | None:
        if row["visibilityincatalog"] == "hidden" or not is_sold:
            what = "Products hidden from the catalogue" if is_sold else "Products with no price of their own"
            self.plan.change(what, row.line, row["name"], "draft")
            row.unread.pop("published", None)
            return "draft"
        if row["visibilityincatalog"] not in ("", "visible"):
            self.plan.change("Visibility in the catalogue", row.line, row["visibilityincatalog"], "visible")
        if "published" not in self._names:
            return None
        return "published" if stated_flag(row["published"] or "1") else "draft"

    def _category(self, row: _Row) -> str:
        """The deepest category, with its path: men's and women's hats are two."""
        paths = sorted(row.list_in("categories"), key=lambda path: -path.count(">"))
        if not paths:
            return ""
        for path in paths[1:]:
            self.plan.leave_out("A product's further categories", row.line, path)
        return " › ".join(plain_text(self.plan, row.line, part.strip()) for part in paths[0].split(">"))

    def _pictures(self, row: _Row) -> list[str]:
        urls = []
        for name in row.list_in("images"):
            if re.match(r"(https?:)?//", name, re.IGNORECASE):
                urls.append(name)
            else:
                self.plan.leave_out("Pictures that are named without an address", row.line, name)
        return urls

    def _add_variant(self, item: Item, variants: Json, row: _Row, parent: _Row) -> None:
        shared = self._prices(row)
        if barcode := whole_code(self.plan, row.line, row["gtinupceanorisbn"]):
            shared["barcode"] = barcode
        for key, grams in _GRAMS.items():
            if weight := row[key] or parent[key]:
                shared["grams"] = round(self._numbers.read(weight, row.line) * grams, 2)
        if (row["taxstatus"] or parent["taxstatus"]) in ("none", "shipping"):
            shared["taxExempt"] = True
        held = None if row["stock"] in ("", "parent") else self._numbers.read(row["stock"], row.line)
        is_sold_out = stated_flag(row["instock"]) is False
        pictures = self._pictures(row) if row is not parent else []
        choices = self._choices(row, parent, is_counted=held is not None) if row is not parent else [{}]
        for options in choices:
            written = whole_code(self.plan, row.line, row["sku"])
            if written and len(choices) > 1:
                chosen = (value for name, value in options.items() if choices[0][name] != choices[-1][name])
                written = "-".join([written, *chosen])
                self.plan.change("SKUs of variations that take any value", row.line, row["sku"], written)
            sku = sku_for(self.plan, row.line, written, item.id, options, variants)
            variants[sku] = {"sku": sku, "options": options, **shared}
            if pictures:
                variants[sku]["image"] = {"src": pictures[0], "alt": " ".join(options.values())}
            if not (row["backordersallowed"] == "notify" or stated_flag(row["backordersallowed"])):
                if held is not None or is_sold_out:
                    set_stock(self.plan, row.line, item, sku, held or 0)
            elif held is not None:
                what = "Stock counts of variants that are sold when out of stock"
                self.plan.leave_out(what, row.line, f"{sku}: {held}")

    def _choices(self, row: _Row, parent: _Row, *, is_counted: bool) -> list[dict[str, str]]:
        """The options of each variant that a variation stands for. An empty attribute takes any value."""
        offered = {parent[f"{each}name"]: parent.list_in(f"{each}values") for each in self._attributes}
        named = [(row[f"{each}name"], row[f"{each}values"].replace("\\,", ",")) for each in self._attributes]
        open_names = [name for name, value in named if name and not value]
        # One count cannot be shared among several variants.
        if is_counted or prod(len(offered.get(name, ())) or 1 for name in open_names) > _MOST_CHOICES:
            offered = {}
        for name in open_names:
            if not offered.get(name):
                self.plan.leave_out("Options of which a variation takes any value", row.line, name)
        pairs = [
            [(name or "Option", each) for each in ([value] if value else offered.get(name, []))]
            for name, value in named
            if name or value
        ]
        return list(map(options_of, product(*filter(None, pairs))))

    def _prices(self, row: _Row) -> Json:
        if not row["regularprice"]:
            raise ValueError("it has no price")
        prices = {"price": self._numbers.read(row["regularprice"], row.line)}
        if row["saleprice"] and self._is_on_sale(row):
            prices = {"price": self._numbers.read(row["saleprice"], row.line), "compareAt": prices["price"]}
        elif row["saleprice"]:
            self.plan.leave_out("Sale prices that do not hold today", row.line, row["saleprice"])
        if prices["price"] < 0:
            raise ValueError("its price is below zero")
        return prices

    def _is_on_sale(self, row: _Row) -> bool:
        today = date.today()
        starts, ends = row["datesalepricestarts"], row["datesalepriceends"]
        if starts or ends:
            self.plan.leave_out("The dates of sales", row.line, f"{starts} – {ends}")
        has_begun = not starts or self._dates.read(starts, row.line).date() <= today
        return has_begun and (not ends or today <= self._dates.read(ends, row.line).date())
