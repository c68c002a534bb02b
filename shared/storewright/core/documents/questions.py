"""Refuses a listing that could only ever answer with nothing: no such collection, or no such key."""

from collections.abc import Sequence
from difflib import get_close_matches

from storewright.content.commerce.products import with_derived
from storewright.content.documents.paths import FOLDERS, REGISTRY, DocPath, report_hint
from storewright.content.fields.listing import Question
from storewright.content.fields.questions import CONSIDERED, SelectionDoubts, having_keys
from storewright.content.fields.selection import Selection
from storewright.content.routing.addresses import PAGES
from storewright.content.routing.records import rows_of
from storewright.core.catalogue.asking import ask
from storewright.core.catalogue.audiences import Editors
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.storage.records import Query


async def check_selection(view: View, folder: str, selection: Selection) -> str | None:
    """Raises `invalid` if neither the schema nor a stored entry could answer some part of it.

    An order by a key that no entry has yet leaves the list whole, so that only returns a warning.
    """
    if (doubts := await _doubts_left(view, folder, selection)) is None:
        return None
    if doubts.is_harmless():
        return f"These are in the order of their ids: {doubts.problem()}"
    raise ApiError("invalid", f"Cannot list {folder} that way: {doubts.problem()}")


async def check_facets(view: View, folder: str, keys: Sequence[str]) -> str | None:
    """Warns of a key whose values are counted, though it is not declared and no entry has it."""
    doubts = await _doubts_left(view, folder, having_keys(keys))
    return f"There are no values to count: {doubts.problem()}" if doubts else None


async def _doubts_left(view: View, folder: str, selection: Selection) -> SelectionDoubts | None:
    if not selection.conditions and not selection.order:
        return None
    schema = None
    folders = [folder]
    if folder not in FOLDERS:
        collection = folder.partition("/")[2]
        schema = await view.values(DocPath("schemas", collection))
        folders = list(dict.fromkeys((folder, f"{await view.default_locale()}/{collection}")))
    question = SelectionDoubts(selection, schema["fields"] if schema else None)
    has_entries = False
    for telling in question.worth_considering():
        for each in folders:
            answer = await ask(catalogue_of(view), each, Editors(), Question(telling, limit=CONSIDERED))
            for found in answer.found:
                if not question.doubts:
                    return None
                has_entries = True
                # A view of its own, which lets the document go.
                values = await View(view.documents, view.space).stored(DocPath(each, found.id))
                question.consider(with_derived(folder, values or {}))
    return question if question.doubts and (schema or has_entries) else None


async def check_collection(view: View, folder: str) -> str | None:
    """Warns of a collection that the store never had, or raises `not_found` if it looks misspelt.

    A collection needs no registering, so one that is about to get its first entry is truly empty.
    """
    collection = folder.partition("/")[2]
    if folder in FOLDERS or collection == PAGES:
        return None
    other = view.in_env("demo" if view.space.env == "prod" else "prod")
    if await _knows(view, collection) or await _knows(other, collection):
        return None
    if hint := report_hint(collection):
        return f'There is no collection "{collection}".{hint}'
    known = [PAGES, *(key for key in await _registered(view) if key != PAGES)]
    by_lower_case = {key.lower(): key for key in known}
    if close := get_close_matches(collection.lower(), by_lower_case, 1, 0.75):
        meant = by_lower_case[close[0]]
        raise ApiError("not_found", f'There is no collection "{collection}". Did you mean "{meant}"?')
    return f'There is no collection "{collection}". The collections are {", ".join(known)}.'


async def _registered(view: View) -> list[str]:
    return [row["key"] for row in rows_of(await view.values(REGISTRY))]


async def _knows(view: View, collection: str) -> bool:
    if collection in await _registered(view) or await view.values(DocPath("schemas", collection)):
        return True
    for locale in (await view.values(view.space.root) or {}).get("locales", ()):
        present = Query(view.space.folder(f"{locale}/{collection}"), limit=1)
        deleted = Query(view.space.deletions, limit=1).starting_with(f"{locale}/{collection}/")
        if await view.documents.query(present) or await view.documents.query(deleted):
            return True
    return False
