"""The routes that read: one document, a page of a folder, counts."""

import asyncio
from collections.abc import Sequence

from storewright.api.contracts import documents as routes
from storewright.api.contracts.documents import (
    CountDocumentsBody,
    DocumentCounts,
    DocumentPage,
    ListDocumentsBody,
    ReadDocumentBody,
    ShownDocument,
)
from storewright.api.cursors import Cursors
from storewright.content.commerce.products import PRICE, with_derived
from storewright.content.documents.keys import project
from storewright.content.documents.paths import DocPath
from storewright.content.fields.listing import Found, Question, facets_that_fit
from storewright.content.fields.places import Place
from storewright.content.fields.selection import Selection
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.core.calls import Call, implements
from storewright.core.catalogue.asking import ask
from storewright.core.catalogue.audiences import Editors
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.commits.originals import as_read, entry_status
from storewright.core.documents.questions import check_collection, check_facets, check_selection
from storewright.core.journal.reading import values_at
from storewright.core.space import View, missing_document
from storewright.core.stored import document_in
from storewright.jsontext import Json, size_of, well_formed
from storewright.storage.records import Record

# Facet counts may take this much of a page's bytes, and its documents get the rest.
_FACETS_SHARE = 0.75


@implements(routes.READ)
async def read(call: Call, body: ReadDocumentBody) -> ShownDocument:
    # Prod's records hold half a publish while one runs. The working copy's need no catalogue.
    view = await call.edition(body) if body.env == "prod" else call.view(body)
    path = await view.path(body.path)
    if body.rev:
        # An earlier revision is shown as it was, with nothing derived from today's documents.
        return _shown(path, body.rev, await values_at(view, path, body.rev), body, updated=None)
    record = await view.record(view.space.document(path))
    if record is None:
        raise missing_document(path)
    values = await as_read(view, path, document_in(record)["values"])
    return await shown_current(view, path, record, values, body)


@implements(routes.LIST)
async def list_folder(call: Call, body: ListDocumentsBody) -> DocumentPage:
    view = await call.edition(body)
    folder = await view.folder(body.path)
    selection = Selection.parse(body.where, body.order_by)
    warning = None if body.cursor else await check_selection(view, folder, selection)
    search = body.search or None
    audience = Editors(body.stored, body.with_originals, body.entry_status)
    cursors = Cursors(folder, body.where or None, body.order_by or None, search)
    after = Place(*map(well_formed, cursors.place(body.cursor, 2))) if body.cursor else None
    # One more tells whether the list goes on.
    question = Question(
        selection, search, body.limit + 1, after, 0 if after else body.offset, body.facets or ()
    )
    answer = await ask(catalogue_of(view), folder, audience, question)
    facets = facets_that_fit(answer.facets, int(body.max_bytes * _FACETS_SHARE))
    documents = await _that_fit(view, answer.found[: body.limit], body, body.max_bytes - size_of(facets))
    page = DocumentPage(documents=documents, total=answer.total)
    if len(documents) < len(answer.found):
        page["cursor"] = cursors.at(*answer.found[len(documents) - 1].place)
    if body.facets:
        page["facets"] = facets
    if body.check_path and not answer.total:
        warning = await check_collection(view, folder) or warning
    warnings = [warning, await check_facets(view, folder, [key for key in facets if not answer.facets[key]])]
    if cut := [key[:80] for key in facets if len(facets[key]) < len(answer.facets[key])]:
        warnings.append(f"Only the commonest values of {', '.join(cut)} fit. Count fewer keys, or filter.")
    if any(warnings):
        page["warning"] = " ".join(filter(None, warnings))
    return page


async def _that_fit(
    view: View, found: Sequence[Found], body: ListDocumentsBody, room: int
) -> list[ShownDocument]:
    """As many of the documents as fit in these bytes, and at least one."""
    documents: list[ShownDocument] = []
    size = 0
    for each in found:
        path = DocPath(each.folder, each.id)
        record = await view.record(view.space.document(path))
        assert record is not None, "The catalogue that listed it holds it."
        values = document_in(record)["values"]
        if not body.stored:
            values = await as_read(view, path, values)
        shown = await shown_current(view, path, record, values, body)
        size += size_of(shown) + 1
        if documents and size > room:
            break
        documents.append(shown)
        # Reading an edition never waits, so other requests get their turn here.
        await asyncio.sleep(0)
    return documents


@implements(routes.COUNT)
async def counts(call: Call, body: CountDocumentsBody) -> DocumentCounts:
    view = await call.edition(body)
    folders = [await view.folder(path) for path in body.paths]
    catalogue = catalogue_of(view)
    return {"counts": {each: (await ask(catalogue, each, Editors(), Question())).total for each in folders}}


async def shown_current(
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
