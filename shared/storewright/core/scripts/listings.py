"""`store.list`: the documents that matched when it began, each as it is when its turn comes."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from pydantic import Field

from storewright.api.contracts.documents import ReadDocumentBody, ShownDocument
from storewright.api.shapes import Shape
from storewright.content.commerce.products import with_derived
from storewright.content.documents.paths import DocPath
from storewright.content.fields.listing import Question
from storewright.content.fields.selection import UPDATED, Selection, conditions_in, sort_key
from storewright.core.catalogue.asking import ask
from storewright.core.catalogue.audiences import Editors
from storewright.core.commits.originals import as_read
from storewright.core.documents.questions import check_collection, check_selection
from storewright.core.documents.reads import shown_current
from storewright.core.scripts.allowance import LISTED, MATCHED, Allowance
from storewright.core.scripts.workspace import Workspace
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json, size_of

_FOUND_AT_ONCE = 2000
_PAGE_DOCUMENTS = 50
_PAGE_BYTES = 256_000
_BETWEEN_PAUSES = 50


class Listed(Shape):
    path: str
    where: Json | None = None
    order_by: str | None = None
    fields: list[str] | None = None
    limit: int | None = Field(default=None, ge=0)


class More(Shape):
    listing: int
    after: int


class Again(Shape):
    listing: int
    path: str


@frozen
class _Listing:
    folder: str
    selection: Selection
    fields: list[str] | None
    # Its rows of `listed` end here.
    last: int


async def shown(workspace: Workspace, path: DocPath, fields: list[str] | None = None) -> ShownDocument | None:
    """The document as the tools show it."""
    view = workspace.view()
    if (record := await view.record(view.space.document(path))) is None:
        return None
    workspace.note_read(path)
    values = await as_read(view, path, record.data["values"])
    return await shown_current(view, path, record, values, ReadDocumentBody.model_construct(fields=fields))


@dataclass
class Listings:
    workspace: Workspace
    allowance: Allowance
    warn: Callable[[str | None], None]
    _open: list[_Listing] = field(default_factory=list)

    async def begin(self, args: Listed) -> Json:
        workspace = self.workspace
        view = workspace.view()
        folder = await view.folder(args.path)
        selection = Selection.parse(args.where, args.order_by).in_zone(await view.time_zone())
        if UPDATED in (selection.order, *(each.key for each in conditions_in(selection.conditions))):
            raise ApiError("invalid", f'A script cannot list by "{UPDATED}". Use listStoreCollection.')
        # These checks know only the moment, in which the script's own keys and collections are missing.
        is_checked = not any(map(workspace.has_writes_in, (folder, "schemas")))
        if is_checked:
            self.warn(await check_selection(workspace.moment_view(), folder, selection))
        if not await self._find(folder, selection) and is_checked:
            self.warn(await check_collection(workspace.moment_view(), folder))
        db = workspace.db
        (before,) = db.execute("SELECT coalesce(max(place), 0) FROM listed").fetchone()
        direction = "DESC" if selection.descending else "ASC"
        count = db.execute(
            f"INSERT INTO listed (name) SELECT name FROM sorting ORDER BY value {direction} NULLS LAST, name "
            "LIMIT ?",
            (-1 if args.limit is None else args.limit,),
        ).rowcount
        self._open.append(_Listing(folder, selection, args.fields, before + count))
        number = len(self._open) - 1
        return {"listing": number, **await self.more(More(listing=number, after=before))}

    async def _find(self, folder: str, selection: Selection) -> int:
        """Fills `sorting` with the documents that match, and counts them."""
        workspace = self.workspace
        db = workspace.db
        db.execute("DELETE FROM sorting")
        question = Question(Selection(selection.conditions), limit=_FOUND_AT_ONCE)
        while found := (await ask(workspace.catalogue, folder, Editors(), question)).found:
            self.allowance.spend(MATCHED * len(found))
            db.executemany("INSERT INTO sorting (name) VALUES (?)", ((each.id,) for each in found))
            if len(found) < _FOUND_AT_ONCE:
                break
            question = Question(question.selection, limit=_FOUND_AT_ONCE, after=found[-1].place)
        # The index knows nothing of the script's writes, so those documents are judged one by one.
        db.execute("REPLACE INTO sorting (name) SELECT name FROM writes WHERE folder = ?", (folder,))
        if selection.order:
            judged = db.execute("SELECT name FROM sorting").fetchall()
        else:
            judged = db.execute("SELECT name FROM writes WHERE folder = ?", (folder,)).fetchall()
        for done, (name,) in enumerate(judged):
            self.allowance.spend(LISTED / 2)
            values = await _if_matching(workspace.view(), DocPath(folder, name), selection)
            if values is None:
                db.execute("DELETE FROM sorting WHERE name = ?", (name,))
            elif selection.order:
                key = sort_key(values.get(selection.order))
                db.execute("UPDATE sorting SET value = ? WHERE name = ?", (key, name))
            if done % _BETWEEN_PAUSES == 0:
                await asyncio.sleep(0)
        return int(db.execute("SELECT count(*) FROM sorting").fetchone()[0])

    async def more(self, args: More) -> Json:
        listing = self._listing(args.listing)
        sql = "SELECT place, name FROM listed WHERE place > ? AND place <= ? ORDER BY place LIMIT ?"
        rows = self.workspace.db.execute(sql, (args.after, listing.last, _PAGE_DOCUMENTS)).fetchall()
        documents = []
        size = 0
        reached = listing.last
        for place, name in rows:
            reached = place
            if document := await self._current(listing, DocPath(listing.folder, name)):
                documents.append(document)
                size += size_of(document)
            if size > _PAGE_BYTES:
                break
        return {"documents": documents, "next": reached if reached < listing.last else None}

    async def again(self, args: Again) -> ShownDocument | None:
        """A document that the script has written since its page was fetched."""
        return await self._current(self._listing(args.listing), await self.workspace.view().path(args.path))

    async def _current(self, listing: _Listing, path: DocPath) -> ShownDocument | None:
        self.allowance.spend(LISTED)
        workspace = self.workspace
        if (
            workspace.is_written(path)
            and await _if_matching(workspace.view(), path, listing.selection) is None
        ):
            return None
        return await shown(workspace, path, listing.fields)

    def _listing(self, number: int) -> _Listing:
        if not 0 <= number < len(self._open):
            raise ApiError("invalid", "There is no such listing.")
        return self._open[number]


async def _if_matching(view: View, path: DocPath, selection: Selection) -> Json | None:
    if (stored := await view.stored(path)) is None:
        return None
    values = with_derived(path.folder, await as_read(view, path, stored))
    return values if selection.matches(values) else None
