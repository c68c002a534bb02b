"""Finds the entries that a request has chosen."""

import sys

from storewright.api.contracts.listings import ChosenEntries
from storewright.content.documents.paths import FOLDERS, DocPath
from storewright.content.fields.listing import Question
from storewright.content.fields.selection import Selection
from storewright.core.catalogue.asking import ask
from storewright.core.catalogue.audiences import Editors
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.documents.questions import check_selection
from storewright.core.space import View
from storewright.errors import ApiError

_ALL = sys.maxsize // 2


async def collection_folder(view: View, path: str) -> str:
    folder = await view.folder(path)
    if folder in FOLDERS:
        raise ApiError("invalid", f"{folder} holds no entries. Name a language and a collection.")
    return folder


async def chosen_entries(edition: View, body: ChosenEntries) -> list[DocPath]:
    """Each as its document in the request's locale or, if it has none, its original."""
    folder = await collection_folder(edition, body.path)
    if body.ids is not None:
        return await _named(edition, folder, body.ids)
    selection = Selection.parse(body.where, None)
    await check_selection(edition, folder, selection)
    question = Question(selection, body.search or None, _ALL)
    return await _found(edition, folder, question, body.entry_status)


async def in_manual_order(edition: View, folder: str) -> list[DocPath]:
    return await _found(edition, folder, Question(Selection(order="order"), limit=_ALL))


async def _found(edition: View, folder: str, question: Question, status: str | None = None) -> list[DocPath]:
    answer = await ask(catalogue_of(edition), folder, Editors(with_originals=True, status=status), question)
    return [DocPath(each.folder, each.id) for each in answer.found]


async def _named(edition: View, folder: str, ids: list[str]) -> list[DocPath]:
    default = await edition.default_locale()
    found = []
    for entry_id in dict.fromkeys(ids):
        path = await edition.path(f"{folder}/{entry_id}")
        found += (await present(edition, [path, path.in_locale(default)]))[:1]
    return found


async def present(edition: View, paths: list[DocPath]) -> list[DocPath]:
    # A view of its own, which lets the documents go.
    view = edition.only(())
    return [path for path in dict.fromkeys(paths) if await view.stored(path) is not None]
