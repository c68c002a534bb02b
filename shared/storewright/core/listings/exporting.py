"""The route that gives a collection as CSV."""

import csv
import io
from itertools import chain

from storewright.api.contracts import listings as routes
from storewright.api.contracts.documents import ListDocumentsBody
from storewright.api.contracts.listings import ExportedEntries, ExportEntriesBody
from storewright.api.cursors import Cursors
from storewright.content.documents.keys import list_index
from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import with_built_ins
from storewright.content.spreadsheets import as_cell, as_text
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.core.calls import Call, implements
from storewright.core.commits.originals import as_read, entry_status
from storewright.core.documents.reads import list_folder
from storewright.core.listings.choosing import chosen_entries, collection_folder
from storewright.core.space import View
from storewright.ids import digest
from storewright.jsontext import size_of

_PAGE_ROWS = 200
# Quoted as CSV and then as JSON, a page grows.
_PAGE_BYTES = 2**20
# A later page cannot add a column, so the keys that no schema declares share this one.
_OTHER = "(other)"


@implements(routes.EXPORT_ENTRIES)
async def export_entries(call: Call, body: ExportEntriesBody) -> ExportedEntries:
    edition = await call.edition(body)
    folder = await collection_folder(edition, body.path)
    schema = await edition.values(DocPath("schemas", folder.partition("/")[2])) or {}
    declared = [field["key"] for field in with_built_ins(schema.get("fields", []))]
    keys = list(dict.fromkeys(chain(["title", "slug", "status"], declared)))
    paths, cursor = await (_listed_page(call, body) if body.ids is None else _named_page(edition, body))
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    if not body.cursor:
        writer.writerow(["id", *keys, _OTHER])
    for path in paths:
        if (stored := await edition.stored(path)) is None:
            continue
        values = dict(without_node_ids(await as_read(edition, path, stored)))
        values["status"] = await entry_status(edition, path) or values.get("status") or "published"
        cells = [as_cell(values.pop(key, None)) for key in keys]
        writer.writerow([as_text(path.id), *cells, as_cell(values)])
    page = ExportedEntries(csv=text.getvalue())
    if cursor:
        page["cursor"] = cursor
    return page


async def _listed_page(call: Call, body: ExportEntriesBody) -> tuple[list[DocPath], str | None]:
    asked = body.model_dump(by_alias=True, exclude={"ids"}, exclude_none=True)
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
