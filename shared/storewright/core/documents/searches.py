"""The route that searches a folder, a locale or every entry of a store."""

import asyncio
from operator import itemgetter

from storewright.api.contracts import documents as routes
from storewright.api.contracts.documents import SearchDocumentsBody, SearchHit, SearchPage
from storewright.api.cursors import Cursors
from storewright.content.documents.paths import DocPath
from storewright.content.fields.listing import Found, Question
from storewright.content.fields.places import LAST, Place
from storewright.content.fields.search import Search, title_of
from storewright.content.fields.selection import Selection
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.core.calls import Call, implements
from storewright.core.catalogue.asking import ask, folders_in
from storewright.core.catalogue.audiences import Editors
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.commits.originals import as_read
from storewright.core.documents.questions import check_collection, check_selection
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import well_formed

_ONLY_ENTRIES = (
    'Only entries were searched. For settings or code, give a path such as "setup" or "templates/web".'
)


@implements(routes.SEARCH)
async def search(call: Call, body: SearchDocumentsBody) -> SearchPage:
    view = await call.edition(body)
    catalogue = catalogue_of(view)
    wanted = Search(body.query)
    if not wanted.terms:
        raise ApiError("invalid", "The query has no words. Give at least one, or list the collection.")
    selection = Selection.parse(body.where, None)
    within = (body.path or "").strip("/")
    locales = await view.locales()
    if within and within not in locales:
        folders = [await _folder(view, within)]
        if warning := await check_collection(view, folders[0]):
            return {"results": [], "total": 0, "warning": warning}
        await check_selection(view, folders[0], selection)
    else:
        searched = [within] if within else locales
        folders = [each for each in folders_in(catalogue) if each.partition("/")[0] in searched]
    cursors = Cursors(body.query, body.path or None, body.where or None)
    last = list(map(well_formed, cursors.place(body.cursor, 3))) if body.cursor else None
    found: list[Found] = []
    total = 0
    for folder in folders:
        question = Question(selection, body.query, body.limit + 1, _after(folder, *last) if last else None)
        answer = await ask(catalogue, folder, Editors(), question)
        found += answer.found
        total += answer.total
    if not total and selection.conditions:
        await _check_filters(view, folders, selection, body.query)
    found.sort(key=_standing)
    results = [await _hit(view, wanted, DocPath(each.folder, each.id)) for each in found[: body.limit]]
    page = SearchPage(results=results, total=total)
    if len(found) > body.limit:
        page["cursor"] = cursors.at(*_standing(found[body.limit - 1]))
    if not total and not within:
        page["note"] = _ONLY_ENTRIES
    return page


async def _check_filters(view: View, folders: list[str], selection: Selection, query: str) -> None:
    """Raises `invalid` if no folder could answer the filters, with the reason of the likeliest one."""
    refusals: list[tuple[int, ApiError]] = []
    for folder in folders:
        try:
            await check_selection(view, folder, selection)
        except ApiError as error:
            unfiltered = await ask(catalogue_of(view), folder, Editors(), Question(search=query))
            refusals.append((unfiltered.total, error))
        else:
            if (await ask(catalogue_of(view), folder, Editors(), Question())).total:
                return
    if refusals:
        raise max(refusals, key=itemgetter(0))[1]


async def _folder(view: View, text: str) -> str:
    try:
        return await view.folder(text)
    except ApiError as error:
        try:
            path = await view.path(text)
        except ApiError:
            raise error from None
    instead = "" if path.folder == "store" else f', or search its folder, "{path.folder}"'
    raise ApiError("invalid", f'"{text}" is one document, and a search takes a folder. Read it{instead}.')


def _standing(found: Found) -> tuple[str, str, str]:
    """Results of one rank are in the order of their paths."""
    return found.place.value, found.folder, found.id


def _after(folder: str, rank: str, last_folder: str, last_id: str) -> Place:
    """Where a folder's results go on, after the one that has this standing."""
    if folder == last_folder:
        return Place(rank, last_id)
    return Place(rank, LAST if folder < last_folder else "")


async def _hit(view: View, wanted: Search, path: DocPath) -> SearchHit:
    document = await view.document(path)
    assert document is not None, "The catalogue that found it holds it."
    values = without_node_ids(await as_read(view, path, document["values"]))
    return {
        "path": str(path),
        "title": str(title_of(path, values) or path.id)[:200],
        # Folding a long text takes a while.
        "excerpt": await asyncio.to_thread(wanted.excerpt, path, values),
        "rev": document["rev"],
    }
