"""Reads Shopify's columns back. Of a product that this store has exported, only edited columns count."""

import math
import re

from storewright.content.commerce.products import PRODUCTS
from storewright.content.documents.keys import MISSING, value_at
from storewright.content.exporting.columns import ID
from storewright.content.exporting.returned import Returned, ReturnedRow
from storewright.content.exporting.shopify import HANDLE, KEYS_BY_HEADING, QUANTITY, SITE
from storewright.content.exporting.stamps import Stamp
from storewright.content.importing.cells import Shown
from storewright.content.importing.plan import Item, Plan
from storewright.content.importing.shopify import read_shopify
from storewright.content.importing.tables import Spreadsheet, column_key

_VARIANT = "variants."
_OF_ROWS = ("Variant", "Option", "Image")
_NUMBERS = ("Variant Price", "Variant Compare At Price", "Variant Grams", QUANTITY)
# The same in every row of an export, for Shopify's sake.
_FIXED = ("Variant Fulfillment Service",)


def is_in_shopify_columns(table: Spreadsheet) -> bool:
    return HANDLE in table.names.values() and ID not in table.names.values()


def read_exported_shopify(table: Spreadsheet, decimal: str | None, store_id: str) -> Plan:
    unread = Plan("shopify")
    returned = Returned(unread, store_id, PRODUCTS)
    products: dict[str, list[ReturnedRow]] = {}
    for row in returned.rows(table, HANDLE, KEYS_BY_HEADING):
        products.setdefault(row.cells.get(HANDLE, ""), []).append(row)
    spoilt_lines = {each["line"] for each in unread.skipped}
    spoilt = {cells.get("handle", "").removeprefix("'") for line, cells in table.rows if line in spoilt_lines}
    edited = Spreadsheet({key: name for key, name in table.names.items() if key != "exported"}, [])
    own: dict[str, tuple[Stamp, set[str]]] = {}
    for handle, rows in products.items():
        if handle in spoilt:
            for row in rows:
                unread.skip(row.line, f'Another row of "{handle[:100]}" is left out.')
            continue
        if stamp := next((row.stamp for row in rows if row.stamp), None):
            # Sorting the sheet changes nothing.
            rows.sort(key=lambda row: row.stamp.row if row.stamp else math.inf)
            own[handle] = stamp, _edited_headings(rows, stamp)
            if not own[handle][1]:
                unread.items.append(
                    Item(rows[0].line, PRODUCTS, handle, {}, None, locale="", exported=stamp.version)
                )
                continue
        edited.rows += [(row.line, _cells(row, unread)) for row in rows]
    plan = read_shopify(edited, decimal or returned.decimal)
    for item in plan.items:
        handle = (item.origin or "").removeprefix("shopify:")
        if handle in own:
            _narrow(item, handle, *own[handle])
    plan.items += unread.items
    if all(item.exported for item in plan.items):
        plan.collections.clear()
    plan.skipped += unread.skipped
    plan.left_out |= unread.left_out
    return plan


def _edited_headings(rows: list[ReturnedRow], stamp: Stamp) -> set[str]:
    edited = {heading for row in rows for heading in row.edited if row.stamp or row.cells[heading]}
    if [row.stamp and row.stamp.row for row in rows] != list(range(stamp.rows)):
        edited |= {heading for heading in rows[0].cells if heading.startswith(_OF_ROWS)}
    return edited - {HANDLE}


def _cells(row: ReturnedRow, plan: Plan) -> dict[str, str]:
    cells = {heading: cell for heading, cell in row.cells.items() if heading not in _FIXED}
    for heading in _NUMBERS:
        if heading not in row.edited and re.fullmatch(r"-?\d+\.\d+", cells.get(heading, "")):
            cells[heading] = Shown.of(cells[heading], float(cells[heading]))
    if not row.stamp:
        return {column_key(heading): cell for heading, cell in cells.items()}
    for heading in ("Image Src", "Variant Image"):
        found = re.fullmatch(r"(https?://[^/]+.*?)(/files/.+)", cells.get(heading, ""))
        if found and row.stamp.unedited(SITE, found[1]):
            cells[heading] = found[2]
    if QUANTITY in row.edited and row.stamp.unedited(QUANTITY, "") is None:
        plan.leave_out("Edited stock counts, which are set under Stock", row.line, cells[QUANTITY])
    if QUANTITY not in row.edited:
        cells.pop(QUANTITY, None)
    # Either column alone shows or hides the product.
    for changed, other in (("Status", "Published"), ("Published", "Status")):
        if changed in row.edited and other not in row.edited:
            cells.pop(other, None)
    return {column_key(heading): cell for heading, cell in cells.items()}


def _narrow(item: Item, handle: str, stamp: Stamp, headings: set[str]) -> None:
    """Leaves the item only what those columns hold."""
    keys = list(
        dict.fromkeys(key for heading in sorted(headings) for key in KEYS_BY_HEADING.get(heading, ()))
    )
    of_variants = [key.removeprefix(_VARIANT) for key in keys if key.startswith(_VARIANT)]
    values = {key: value_at(item.values, key.split(".")) for key in keys if not key.startswith(_VARIANT)}
    item.emptied = [key for key in keys if values.get(key, MISSING) is MISSING]
    variants = item.values.get("variants", [])
    item.values = {key: value for key, value in values.items() if value is not MISSING}
    if of_variants or item.stock:
        # A variant whose SKU has changed is known by its options.
        kept = {"sku", *of_variants, *(["options"] if "sku" in of_variants else [])}
        item.values["variants"] = [{key: each[key] for key in each if key in kept} for each in variants]
        for variant in item.values["variants"]:
            # The file has no column for its description.
            variant.get("image", {}).pop("alt", None)
    item.id = handle
    item.origin = None
    item.former_origin = None
    item.old_addresses = []
    item.locale = stamp.version.locale
    item.exported = stamp.version
