"""An import's file: its bytes, and what they would add to a store."""

import base64
from dataclasses import replace

from storewright.ai.tools.importing.options import MAX_SOURCE_BYTES, ImportOptions
from storewright.api.contracts import documents, files
from storewright.api.contracts.importing import WantedCollection
from storewright.api.seam import StoreClient, WriteTicket
from storewright.content.documents.paths import REGISTRY
from storewright.content.exporting.reading import is_exported, read_exported
from storewright.content.exporting.reading_shopify import is_in_shopify_columns, read_exported_shopify
from storewright.content.fields.declarations import ORIGIN
from storewright.content.fields.records import FieldDeclaration
from storewright.content.importing import shopify, webflow, woocommerce
from storewright.content.importing.formats import format_of
from storewright.content.importing.identities import fit_categories, settle_ids, unnumbered
from storewright.content.importing.plan import Plan
from storewright.content.importing.sheets import SheetOptions, fields_by_column, read_sheet
from storewright.content.importing.tables import Spreadsheet, column_key, read_table
from storewright.errors import ApiError


async def stored_source(store: StoreClient, path: str, *, make_private: bool = False) -> bytes:
    content = bytearray()
    while True:
        piece = await store.call(files.READ_BYTES, path=path, offset=len(content))
        if make_private and not piece.get("private"):
            # A change of its own, so that undoing the import does not make the file public again.
            separately = replace(store, ticket=WriteTicket(via=store.ticket.via))
            await separately.call(files.WRITE_FILE, path=path, private=True)
        if piece["size"] > MAX_SOURCE_BYTES:
            raise ApiError("too_large", "An import's file is at most 50 MiB. Split it.")
        content += base64.b64decode(piece["data"])
        if len(content) >= piece["size"] or not piece["data"]:
            return bytes(content)


def plan_of(
    content: bytes, options: ImportOptions, fields: list[FieldDeclaration] | None, store_id: str = ""
) -> Plan:
    if export := format_of(content):
        return export.read(content, options.collection or "posts", options.encoding, options.old_site)
    known = {*shopify.COLUMNS, *woocommerce.COLUMNS, *webflow.COLUMNS}
    known |= {*fields_by_column(fields or []), *map(column_key, options.mapping)}
    unread = Plan("")
    table = read_table(content, known, unread, options.encoding, options.sheet)
    plan = _table_plan(table, options, fields, store_id)
    plan.skipped += unread.skipped
    plan.left_out = unread.left_out | plan.left_out
    settle_ids(plan)
    return plan


def _table_plan(
    table: Spreadsheet, options: ImportOptions, fields: list[FieldDeclaration] | None, store_id: str
) -> Plan:
    if is_exported(table) and is_in_shopify_columns(table):
        return read_exported_shopify(table, options.decimal, store_id)
    may_be_products = options.collection in (None, "products")
    is_shopify = shopify.is_shopify(table) or (may_be_products and shopify.is_part_of_shopify(table))
    if is_shopify and not options.mapping and not is_exported(table):
        plan = shopify.read_shopify(table, options.decimal)
        if not may_be_products:
            plan.notes.append(f'Shopify\'s products go to "products", and not to "{options.collection}".')
        return plan
    if woocommerce.is_woocommerce(table) and not options.mapping and may_be_products:
        return woocommerce.read_woocommerce(table, options.decimal, options.date_order)
    if not options.collection:
        raise ApiError(
            "invalid", 'This file does not say where it belongs. Give the "collection" for its rows.'
        )
    sheet = SheetOptions(options.collection, fields, options.mapping, options.decimal, options.date_order)
    if is_exported(table):
        return read_exported(table, sheet, store_id)
    return webflow.read_webflow(table, sheet) if webflow.is_webflow(table) else read_sheet(table, sheet)


async def fit_to_store(plan: Plan, store: StoreClient) -> None:
    if any(collection.categories for collection in plan.collections):
        registry = await store.find(str(REGISTRY))
        fit_categories(plan, registry["values"] if registry else None)
    # Its ids are made from titles, which change in the old shop.
    if plan.format == "woocommerce":
        folder = f"{(await store.root())['locales'][0]}/products"
        listed = store.rows(
            documents.LIST, lambda page: page["documents"], path=folder, limit=200, fields=[ORIGIN]
        )
        ids = {each["values"].get(ORIGIN): each["path"].rpartition("/")[2] async for each in listed}
        for item in plan.items:
            item.id = ids.get(item.origin, item.id)


def wanted_collections(plan: Plan) -> list[WantedCollection]:
    wanted = []
    for collection in plan.collections:
        if not (ids := {item.id for item in plan.items if item.collection == collection.key}):
            continue
        has_own_index = any((item.collection, item.id) == ("pages", collection.key) for item in plan.items)
        wanted.append(
            WantedCollection.model_construct(
                key=collection.key,
                fields=list(map(dict, collection.fields)),
                route=collection.route,
                shown_as=collection.shown_as,
                categories=list(map(dict, collection.categories)),
                taken=[
                    each["key"]
                    for each in collection.categories
                    if {each["key"], unnumbered(each["key"])} & ids
                ],
                has_own_index=has_own_index,
            )
        )
    return wanted
