"""The routes that read: one document, a page of a folder, counts, search."""

from collections.abc import AsyncIterator

from storewright.api.contracts import documents as routes
from storewright.api.contracts.documents import (
    CountDocumentsBody,
    DocumentCounts,
    DocumentPage,
    ListDocumentsBody,
    ReadDocumentBody,
    SearchDocumentsBody,
    SearchHit,
    SearchPage,
    ShownDocument,
)
from storewright.api.cursors import Cursors
from storewright.content.commerce.products import PRICE, with_derived
from storewright.content.documents.keys import project
from storewright.content.documents.paths import FOLDERS, DocPath
from storewright.content.fields.search import Search, with_names
from storewright.content.fields.selection import Selection
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.core.calls import Call, implements
from storewright.core.commits.originals import as_read, entry_status, fetch_originals
from storewright.core.documents.questions import check_collection, check_selection
from storewright.core.documents.selecting import Place, candidates
from storewright.core.journal import values_at
from storewright.core.space import View, missing_document
from storewright.core.stored import document_in
from storewright.jsontext import Json, size_of
from storewright.storage.records import Position, Query, Record, scan

# How many documents one request looks at before it answers with a cursor.
MAX_SCANNED = 1000
_ONLY_ENTRIES = (
    'Only entries were searched. For settings or code, give a path such as "setup" or "templates/web".'
)


@implements(routes.READ)
async def read(call: Call, body: ReadDocumentBody) -> ShownDocument:
    view = call.view(body)
    path = await view.path(body.path)
    if body.rev:
        # An earlier revision is shown as it was, with nothing derived from today's documents.
        return _shown(path, body.rev, await values_at(view, path, body.rev), body, updated=None)
    record = await view.record(view.space.document(path))
    if record is None:
        raise missing_document(path)
    values = await as_read(view, path, document_in(record)["values"])
    return await _shown_current(view, path, record, values, body)


@implements(routes.LIST)
async def list_folder(call: Call, body: ListDocumentsBody) -> DocumentPage:
    view = call.view(body)
    folder = await view.folder(body.path)
    selection = Selection.parse(body.where, body.order_by)
    if selection.conditions or selection.order:
        selection = selection.in_zone(await view.time_zone())
    warning = None if body.cursor else await check_selection(view, folder, selection)
    cursors = Cursors(folder, body.where or None, body.order_by or None)
    last = Place(*cursors.place(body.cursor, 2)) if body.cursor else None
    batch = max(body.limit + 1, 100 if selection.conditions else 0)
    documents: list[ShownDocument] = []
    page = DocumentPage(documents=documents)
    scanned = 0
    size = 0
    found = candidates(call.documents, view.space.folder(folder), selection, last, batch)
    async for place, record in _with_originals(view, folder, found, batch):
        scanned += 1
        path = DocPath(folder, record.key.id)
        values = document_in(record)["values"]
        if not body.stored:
            values = await as_read(view, path, values)
        shown = None
        if selection.matches(with_derived(folder, values)):
            shown = await _shown_current(view, path, record, values, body)
            size += size_of(shown) + 1
        is_full = shown and documents and (len(documents) == body.limit or size > body.max_bytes)
        if last and (is_full or scanned > MAX_SCANNED):
            page["cursor"] = cursors.at(*last)
            break
        if shown:
            documents.append(shown)
        last = place
    if body.check_path and not scanned:
        warning = await check_collection(view, folder)
    if warning:
        page["warning"] = warning
    return page


async def _with_originals(
    view: View, folder: str, found: AsyncIterator[tuple[Place, Record]], batch: int
) -> AsyncIterator[tuple[Place, Record]]:
    """The same records. The originals of a batch of translations are fetched together."""
    is_translated = folder not in FOLDERS and folder.partition("/")[0] != await view.default_locale()
    at_once = batch if is_translated else 1
    while True:
        taken: list[tuple[Place, Record]] = []
        while len(taken) < at_once and (each := await anext(found, None)):
            taken.append(each)
        if not taken:
            return
        await fetch_originals(view, [DocPath(folder, record.key.id) for _, record in taken])
        for each in taken:
            yield each


@implements(routes.COUNT)
async def counts(call: Call, body: CountDocumentsBody) -> DocumentCounts:
    view = call.view(body)
    folders = [await view.folder(path) for path in body.paths]
    return {
        "counts": {folder: await call.documents.count(Query(view.space.folder(folder))) for folder in folders}
    }


@implements(routes.SEARCH)
async def search(call: Call, body: SearchDocumentsBody) -> SearchPage:
    view = call.view(body)
    wanted = Search(body.query)
    within = (body.path or "").strip("/")
    if within and within not in await view.locales():
        within = await view.folder(within)
        if warning := await check_collection(view, within):
            return {"results": [], "warning": warning}
    cursors = Cursors(body.query, body.path or None)
    after = Position("", *cursors.place(body.cursor, 1)) if body.cursor else None
    if within in FOLDERS:
        documents = _documents_in(view, within, after)
    else:
        documents = _indexed_entries(view, within, wanted, after, body.limit)
    results: list[SearchHit] = []
    scanned = 0
    last = ""
    async for place, path, values in documents:
        scanned += 1
        searched = values if path.is_content else with_names(path.id, values)
        excerpt = wanted.excerpt(searched) if values else None
        if (excerpt and len(results) == body.limit) or scanned > MAX_SCANNED:
            return {"results": results, "cursor": cursors.at(last)}
        if excerpt:
            results.append(await _hit(view, path, values, excerpt))
        last = place
    if not results and not within and not body.cursor:
        return {"results": [], "note": _ONLY_ENTRIES}
    return {"results": results}


async def _hit(view: View, path: DocPath, values: Json, excerpt: str) -> SearchHit:
    title = values.get("title")
    if not title and not path.is_content:
        title = values.get("name")
    document = await view.document(path)
    rev = document["rev"] if document else 0
    return {"path": str(path), "title": str(title or path.id)[:200], "excerpt": excerpt, "rev": rev}


async def _indexed_entries(
    view: View, within: str, wanted: Search, after: Position | None, batch: int
) -> AsyncIterator[tuple[str, DocPath, Json]]:
    """Each entry that the index of words offers, after the id that a cursor would name."""
    locales = await view.locales()
    query = Query(view.space.shelf("search"), terms=wanted.terms, after=after, limit=batch)
    async for entry in scan(view.documents, query.starting_with(f"{within}/") if within else query):
        path = DocPath.stored(entry.key.id)
        values = await view.stored(path) if path.locale in locales else None
        yield entry.key.id, path, values or {}


async def _documents_in(
    view: View, folder: str, after: Position | None
) -> AsyncIterator[tuple[str, DocPath, Json]]:
    """Each document of a folder that must be read through, as only entries have their words indexed."""
    async for record in scan(view.documents, Query(view.space.folder(folder), after=after)):
        view.remember(record)
        yield record.key.id, DocPath(folder, record.key.id), without_node_ids(document_in(record)["values"])


async def _shown_current(
    view: View, path: DocPath, record: Record, values: Json, body: ReadDocumentBody | ListDocumentsBody
) -> ShownDocument:
    # A stored copy of a product's price may be stale.
    if PRICE in values or PRICE in (body.fields or ()):
        values = with_derived(path.folder, values)
    stored = document_in(record)
    shown = _shown(path, stored["rev"], values, body, updated=stored.get("updated") or stored.get("created"))
    if status := await entry_status(view, path):
        shown["entryStatus"] = status
    return shown


def _shown(
    path: DocPath, rev: int, values: Json, body: ReadDocumentBody | ListDocumentsBody, updated: float | None
) -> ShownDocument:
    if not body.editing:
        values = without_node_ids(values)
    if body.fields:
        values = project(values, body.fields)
    shown = ShownDocument(path=str(path), rev=rev, values=values)
    if body.editing:
        shown["updated"] = updated
    return shown
