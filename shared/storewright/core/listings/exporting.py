"""The route that gives a collection as CSV or as a workbook."""

import asyncio
import base64

from storewright.api.contracts import listings as routes
from storewright.api.contracts.documents import ListDocumentsBody
from storewright.api.contracts.listings import ExportedEntries, ExportEntriesBody
from storewright.api.cursors import Cursors
from storewright.content.commerce.products import PRODUCTS
from storewright.content.documents.keys import list_index
from storewright.content.documents.paths import DocPath
from storewright.content.exporting.cells import Cell, as_csv
from storewright.core.calls import Call, implements
from storewright.core.documents.reads import list_folder
from storewright.core.listings.choosing import chosen_entries, collection_folder
from storewright.core.listings.rows import OwnRows, ShopifyRows
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import size_of

_PAGE_ROWS = 200
# Quoted as CSV and then as JSON, a page grows.
_PAGE_BYTES = 2**20
# A workbook is made in one request, and sent in one answer.
_WORKBOOK_CELLS = 1_000_000
_WORKBOOK_CHARACTERS = 60_000_000
_WORKBOOK_BYTES = 20 * 2**20


@implements(routes.EXPORT_ENTRIES)
async def export_entries(call: Call, body: ExportEntriesBody) -> ExportedEntries:
    edition = await call.edition(body)
    folder = await collection_folder(edition, body.path)
    if body.columns == "fields":
        maker: OwnRows | ShopifyRows = await OwnRows.of(edition, folder, body.every_language)
    elif folder.partition("/")[2] == PRODUCTS and not body.every_language:
        maker = await ShopifyRows.of(call, body)
    else:
        raise ApiError("invalid", "Shopify's columns hold products, in one language.")
    rows: list[list[Cell]] = [] if body.cursor and body.format == "csv" else [maker.header]
    page = ExportedEntries(entries=0, notes=[])
    characters = 0
    while True:
        paths, cursor = await (_listed_page(call, body) if body.ids is None else _named_page(edition, body))
        made = await maker.rows(call.view(body), paths, page["notes"])
        rows += made
        page["entries"] += len(paths)
        if body.format == "csv":
            page["csv"] = as_csv(rows)
            return {**page, "cursor": cursor} if cursor else page
        characters += sum(len(str(cell)) for row in made for cell in row)
        if len(rows) * len(maker.header) > _WORKBOOK_CELLS or characters > _WORKBOOK_CHARACTERS:
            raise _too_large()
        if not cursor:
            return await _with_workbook(page, rows)
        body = body.model_copy(update={"cursor": cursor})


async def _with_workbook(page: ExportedEntries, rows: list[list[Cell]]) -> ExportedEntries:
    from storewright.content.exporting.workbooks import as_workbook

    content, too_long = await asyncio.to_thread(as_workbook, rows)
    if len(content) > _WORKBOOK_BYTES:
        raise _too_large()
    if too_long:
        page["notes"].append(f"Texts that are too long for a workbook's cell, and only in CSV: {too_long}.")
    return {**page, "xlsx": base64.b64encode(content).decode()}


def _too_large() -> ApiError:
    return ApiError("too_large", "This is too much for one workbook. Export it as CSV, or a part at a time.")


async def _listed_page(call: Call, body: ExportEntriesBody) -> tuple[list[DocPath], str | None]:
    asked = body.model_dump(by_alias=True, include=set(ListDocumentsBody.model_fields), exclude_none=True)
    asked |= {"withOriginals": True, "limit": _PAGE_ROWS, "maxBytes": _PAGE_BYTES}
    page = await list_folder(call, ListDocumentsBody.parse(asked))
    return [DocPath.stored(each["path"]) for each in page["documents"]], page.get("cursor")


async def _named_page(edition: View, body: ExportEntriesBody) -> tuple[list[DocPath], str | None]:
    ids = list(dict.fromkeys(body.ids or ()))
    cursors = Cursors("export", digest(ids))
    start = (list_index(cursors.place(body.cursor, 1)[0]) or 0) if body.cursor else 0
    paths: list[DocPath] = []
    size = 0
    for index in range(start, len(ids)):
        if len(paths) == _PAGE_ROWS or size > _PAGE_BYTES:
            return paths, cursors.at(str(index))
        for path in await chosen_entries(edition, body.model_copy(update={"ids": [ids[index]]})):
            paths.append(path)
            size += size_of(await edition.stored(path))
    return paths, None
