"""The routes that read: one document, a page of a folder, counts, search."""

from collections.abc import AsyncIterator

from pydantic import Field

from storewright.api.contracts.route import StoreBody
from storewright.api.cursors import Cursors
from storewright.content.commerce.products import PRICE, with_derived
from storewright.content.documents.keys import project
from storewright.content.documents.paths import FOLDERS, DocPath
from storewright.content.fields.search import Search, with_names
from storewright.content.fields.selection import Selection
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.core.calls import Call, Route, Routes
from storewright.core.commits.originals import as_read, entry_status, fetch_originals
from storewright.core.documents.questions import check_collection, check_selection
from storewright.core.documents.selecting import Place, candidates
from storewright.core.journal import revision_at
from storewright.core.space import View, missing_document
from storewright.jsontext import Json, size_of
from storewright.storage.records import Position, Query, Record, scan

# How many documents one request looks at before it answers with a cursor.
MAX_SCANNED = 1000
_MAX_PAGE_BYTES = 4 * 1024 * 1024
_ONLY_ENTRIES = (
    'Only entries were searched. For settings or code, give a path such as "setup" or "templates/web".'
)


class ReadBody(StoreBody):
    path: str
    fields: list[str] | None = None
    rev: int | None = Field(default=None, ge=1)
    # Adds what only an editor needs: its node ids, and when it was `updated`.
    editing: bool = False


class ListBody(StoreBody):
    path: str
    fields: list[str] | None = None
    where: Json | None = None
    order_by: str | None = None
    limit: int = Field(default=25, ge=1, le=200)
    cursor: str | None = None
    max_bytes: int = Field(default=_MAX_PAGE_BYTES, ge=1, le=_MAX_PAGE_BYTES)
    # Says so if the store has never had this collection, and refuses one that looks like a misspelling.
    check_path: bool = False
    # Shows the copies of general values that translations store, even if the original's have replaced them.
    stored: bool = False
    editing: bool = False


class CountsBody(StoreBody):
    paths: list[str] = Field(max_length=200)


class SearchBody(StoreBody):
    query: str = Field(max_length=300)
    path: str | None = None
    limit: int = Field(default=20, ge=1, le=50)
    cursor: str | None = None


async def read(call: Call, body: ReadBody) -> Json:
    view = call.view(body)
    path = await view.path(body.path)
    if body.rev:
        return _shown(path, await revision_at(view, path, body.rev), body)
    if (record := await view.record(view.space.document(path))) is None:
        raise missing_document(path)
    values = await as_read(view, path, record.data["values"])
    return _shown(path, record.data | {"values": values}, body) | await _entry_status(view, path)


async def list_folder(call: Call, body: ListBody) -> Json:
    view = call.view(body)
    folder = await view.folder(body.path)
    selection = Selection.parse(body.where, body.order_by)
    if selection.conditions or selection.order:
        selection = selection.in_zone(await view.time_zone())
    warning = {} if body.cursor else await check_selection(view, folder, selection)
    cursors = Cursors(folder, body.where or None, body.order_by or None)
    last = Place(*cursors.place(body.cursor, 2)) if body.cursor else None
    batch = max(body.limit + 1, 100 if selection.conditions else 0)
    documents: list[Json] = []
    scanned, size = 0, 0
    found = candidates(call.documents, view.space.folder(folder), selection, last, batch)
    async for place, record in _with_originals(view, folder, found, batch):
        scanned += 1
        path, values = DocPath(folder, record.key.id), record.data["values"]
        values = values if body.stored else await as_read(view, path, values)
        shown = None
        if selection.matches(with_derived(folder, values)):
            shown = _shown(path, record.data | {"values": values}, body) | await _entry_status(view, path)
        size += size_of(shown) + 1 if shown else 0
        is_full = shown and documents and (len(documents) == body.limit or size > body.max_bytes)
        if last and (is_full or scanned > MAX_SCANNED):
            return {"documents": documents, "cursor": cursors.at(*last)} | warning
        documents += [shown] if shown else []
        last = place
    if body.check_path and not scanned:
        return {"documents": []} | await check_collection(view, folder)
    return {"documents": documents} | warning


async def _with_originals(
    view: View, folder: str, found: AsyncIterator[tuple[Place, Record]], batch: int
) -> AsyncIterator[tuple[Place, Record]]:
    """The same records. The originals of a batch of translations are fetched together."""
    is_translated = folder not in FOLDERS and folder.partition("/")[0] != (await view.locales())[0]
    while True:
        taken: list[tuple[Place, Record]] = []
        while len(taken) < (batch if is_translated else 1) and (each := await anext(found, None)):
            taken.append(each)
        if not taken:
            return
        await fetch_originals(view, [DocPath(folder, record.key.id) for _, record in taken])
        for each in taken:
            yield each


async def _entry_status(view: View, path: DocPath) -> Json:
    return {"entryStatus": status} if (status := await entry_status(view, path)) else {}


async def counts(call: Call, body: CountsBody) -> Json:
    view = call.view(body)
    folders = [await view.folder(path) for path in body.paths]
    return {
        "counts": {folder: await call.documents.count(Query(view.space.folder(folder))) for folder in folders}
    }


async def search(call: Call, body: SearchBody) -> Json:
    view, wanted = call.view(body), Search(body.query)
    within = (body.path or "").strip("/")
    if within and within not in await view.locales():
        within = await view.folder(within)
        if unknown := await check_collection(view, within):
            return {"results": []} | unknown
    cursors = Cursors(body.query, body.path or None)
    after = Position("", *cursors.place(body.cursor, 1)) if body.cursor else None
    if within in FOLDERS:
        documents = _documents_in(view, within, after)
    else:
        documents = _indexed_entries(view, within, wanted, after, body.limit)
    results: list[Json] = []
    scanned, last = 0, ""
    async for place, path, values in documents:
        scanned += 1
        searched = values if path.is_content else with_names(path.id, values)
        excerpt = wanted.excerpt(searched) if values else None
        if (excerpt and len(results) == body.limit) or scanned > MAX_SCANNED:
            return {"results": results, "cursor": cursors.at(last)}
        if excerpt:
            title = values.get("title") or (not path.is_content and values.get("name")) or path.id
            hit = {"path": str(path), "title": str(title)[:200], "excerpt": excerpt}
            record = await view.record(view.space.document(path))
            results.append(hit | {"rev": record.data["rev"] if record else 0})
        last = place
    if not results and not within and not body.cursor:
        return {"results": [], "note": _ONLY_ENTRIES}
    return {"results": results}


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
    """Only entries have their words indexed, so any other folder is read through."""
    async for record in scan(view.documents, Query(view.space.folder(folder), after=after)):
        view.remember(record)
        yield record.key.id, DocPath(folder, record.key.id), without_node_ids(record.data["values"])


def _shown(path: DocPath, data: Json, body: ReadBody | ListBody) -> Json:
    values = data["values"] if body.editing else without_node_ids(data["values"])
    # A stored copy of a product's price may be stale. An earlier revision is shown as it was.
    is_current = not (isinstance(body, ReadBody) and body.rev)
    if is_current and (PRICE in values or PRICE in (body.fields or ())):
        values = with_derived(path.folder, values)
    shown = {
        "path": str(path),
        "rev": data["rev"],
        "values": project(values, body.fields) if body.fields else values,
    }
    return shown | ({"updated": data.get("updated") or data.get("created")} if body.editing else {})


ROUTES: Routes = {
    "/admin/read": Route(ReadBody, "store.read", read),
    "/admin/list": Route(ListBody, "store.read", list_folder),
    "/admin/counts": Route(CountsBody, "store.read", counts),
    "/admin/search": Route(SearchBody, "store.read", search),
}
