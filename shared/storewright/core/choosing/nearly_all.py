"""Tells that a large choice is all that is unpublished but for a few documents, and reads only those few.

Such a choice is reviewed from the marks' own index, as everything is. Where it cannot be told so cheaply
that the chosen documents need nothing of the rest, `select` walks them all.
"""

from dataclasses import dataclass, replace

from storewright.content.documents.diff import differences
from storewright.content.documents.keys import MISSING
from storewright.content.documents.paths import WEB_SETTINGS, DocPath
from storewright.content.guards.uses import reference_keys
from storewright.core.choosing.marks import marked_among, with_marks
from storewright.core.choosing.selecting import Choice
from storewright.core.commits.gists import gist_in
from storewright.core.commits.unpublished import marks_by_changes, published_base
from storewright.core.commits.unpublished_work import MAX_CHANGES
from storewright.core.gist_fields import GIST
from storewright.core.journal.reading import find_change
from storewright.core.journal.records import header_in
from storewright.core.space import View
from storewright.core.stored import document_in, mark_in
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Position, Query, scan

# A choice of up to this many documents is walked, and so is one that leaves more than this behind.
_FEW = 200
_LAST = "\U0010ffff"
# Of these, a page only ever needs a key that the live site lacks.
_NEEDED_BY_KEY = ("setup/translations", "setup/design", "setup/commerce")

# The documents that stay unpublished, each with the gist under which its mark is indexed.
LeftBehind = dict[str, str]


async def left_behind(demo: View, choice: Choice) -> LeftBehind | None:
    """None unless the choice carries every other unpublished document whole, and nothing of these."""
    total = await demo.documents.count(_marks(demo))
    if total <= _FEW:
        return None
    if choice.changes and choice.paths is None:
        left = await _by_other_changes(demo, set(choice.changes), total)
    elif choice.paths and choice.changes is None:
        left = await _in_other_folders(demo, choice.paths)
    else:
        return None
    if left is None or total - len(left) <= _FEW:
        return None
    rest = _Rest(await with_marks(demo, left), set(left), is_by_path=bool(choice.paths))
    gists: LeftBehind = {}
    for path in left:
        if await rest.may_be_needed(path) or (gist := await _indexed_gist(rest.demo, path)) is None:
            return None
        gists[str(path)] = gist
    return gists


def _marks(demo: View) -> Query:
    return Query(demo.space.shelf("unpublished"), limit=1)


async def _by_other_changes(demo: View, chosen: set[str], total: int) -> list[DocPath] | None:
    """Marks that name the same changes are together, so one read passes all of the chosen ones."""
    for change_id in chosen:
        if header_in(await find_change(demo.documents, demo.space.store_id, change_id))["env"] != "demo":
            return None
    query = replace(marks_by_changes(demo.space), limit=1)
    if await demo.documents.count(query) != total:
        return None
    left: list[DocPath] = []
    while marks := await demo.documents.query(query):
        (mark,) = marks
        changes = set(mark_in(mark)["changes"])
        if not 0 < len(changes) < MAX_CHANGES:
            return None
        if changes <= chosen:
            query = replace(query, low=f"{mark.sorted_as}~", after=None)
        elif changes & chosen or len(left) == _FEW:
            return None
        else:
            left.append(DocPath.stored(mark.key.id))
            query = replace(query, after=mark.position)
    return left


async def _in_other_folders(demo: View, texts: list[str]) -> list[DocPath] | None:
    folders = [await _folder_named(demo, text) for text in texts]
    if None in folders:
        return None
    query = _marks(demo)
    left: list[DocPath] = []
    while marks := await demo.documents.query(query):
        path = DocPath.stored(marks[0].key.id)
        if path.folder in folders:
            # "0" is the character after "/".
            query = replace(query, low=f"{path.folder}0", after=None)
        elif len(left) == _FEW:
            return None
        else:
            left.append(path)
            query = replace(query, after=marks[0].position)
    return left


async def _folder_named(demo: View, text: str) -> str | None:
    try:
        await demo.path(text)
    except ApiError:
        try:
            return await demo.folder(text)
        except ApiError:
            return None
    return None


async def _indexed_gist(demo: View, path: DocPath) -> str | None:
    """None if the mark is under another gist, as it can be once its schema has changed."""
    gist = (await gist_in(demo, path, await published_base(demo, path), await demo.stored(path))).text
    name = str(path)
    just_before = Position(gist, f"{name[:-1]}{chr(ord(name[-1]) - 1)}{_LAST}")
    found = await demo.documents.query(
        Query(_marks(demo).shelf, GIST, gist, gist, after=just_before, limit=1)
    )
    return gist if found and found[0].key.id == name else None


@dataclass
class _Rest:
    """What is left behind. It errs towards "may be needed", and has to cover all that `Needs` takes along."""

    demo: View
    paths: set[DocPath]
    is_by_path: bool
    _referred_to: set[str | None] | None = None

    async def may_be_needed(self, path: DocPath) -> bool:
        live = await self.demo.in_env("prod").stored(path)
        working = await self.demo.stored(path)
        if path.is_content:
            return await self._entry_may_be_needed(path, live, working)
        if working is None or path == WEB_SETTINGS or path.folder in ("redirects", "slugs"):
            return False
        if live is None:
            return True
        if str(path) in _NEEDED_BY_KEY:
            return any(each.before in (MISSING, None) for each in differences(live, working))
        if path.folder == "templates/web":
            return self.is_by_path and path.id.startswith("general/")
        if path.folder in ("elements", "files", "templates/store", "services") and not self.is_by_path:
            return any(live.get(key) != working.get(key) for key in ("fields", "private"))
        return True

    async def _entry_may_be_needed(self, path: DocPath, live: Json | None, working: Json | None) -> bool:
        family = {path.in_locale(locale) for locale in await self.demo.locales()}
        if await marked_among(self.demo, family - self.paths):
            return True
        if live is None:
            return await self._may_be_referred_to(path.collection)
        gives_up_its_address = working is None or live.get("slug") != working.get("slug")
        return gives_up_its_address and await self._has_chosen(path.collection)

    async def _may_be_referred_to(self, collection: str) -> bool:
        if self._referred_to is None:
            self._referred_to = set()
            for folder in ("schemas", "elements"):
                shelf = self.demo.space.document(DocPath(folder, "")).shelf
                async for record in scan(self.demo.documents, Query(shelf)):
                    keys = reference_keys(document_in(record)["values"].get("fields") or [])
                    holders = record.key.id.removeprefix("general/").partition("/")[0]
                    if keys and (folder == "elements" or await self._has_chosen(holders)):
                        self._referred_to |= {target for _, target in keys}
        return collection in self._referred_to

    async def _has_chosen(self, collection: str) -> bool:
        for locale in await self.demo.locales():
            folder = f"{locale}/{collection}"
            marks = await self.demo.documents.count(_marks(self.demo).starting_with(f"{folder}/"))
            if marks > sum(path.folder == folder for path in self.paths):
                return True
        return False
