"""An edition: the document store for a reader who must see one point of a space, and nothing newer."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager

from storewright.core.catalogue.handle import Catalogue
from storewright.core.catalogue.tables import count_shelf, read_record, read_shelf
from storewright.core.editions.log import name_of, place_of
from storewright.core.space import View
from storewright.storage.guarded import unguarded
from storewright.storage.records import (
    DocumentStore,
    Guard,
    Key,
    Moment,
    Query,
    Record,
    SameVersion,
    Shelf,
    Write,
)

_LAST_ID = "\U0010ffff" * 2


class EditionStore:
    """Reads the logged records from the catalogue. Others, such as stock and orders, are today's."""

    def __init__(self, documents: DocumentStore, catalogue: Catalogue) -> None:
        self._documents = documents
        self.catalogue = catalogue

    @property
    def underneath(self) -> DocumentStore:
        return self._documents

    async def get_many(self, keys: Sequence[Key]) -> list[Record | None]:
        found: dict[Key, Record | None] = {}
        others = []
        for key in keys:
            if name := name_of(self.catalogue.space, key):
                data = read_record(self.catalogue.db, name)
                found[key] = None if data is None else Record(key, data, self.catalogue.point["token"])
            else:
                others.append(key)
        if others:
            found.update(zip(others, await self._documents.get_many(others), strict=True))
        return [found[key] for key in keys]

    async def query(self, query: Query) -> list[Record]:
        if (within := self._place_of(query)) is None:
            return await self._documents.query(query)
        rows = read_shelf(self.catalogue.db, query.shelf.kind, within, *_bounds(query), query.limit)
        return [Record(query.shelf.key(name), data, self.catalogue.point["token"]) for name, data in rows]

    async def count(self, query: Query) -> int:
        if (within := self._place_of(query)) is None:
            return await self._documents.count(query)
        return count_shelf(self.catalogue.db, query.shelf.kind, within, *_bounds(query))

    async def below(self, top: Shelf, after: Key | None, limit: int) -> list[Record]:
        if self._holds(top):
            raise TypeError("Ask the catalogue what is in several folders.")
        return await self._documents.below(top, after, limit)

    async def commit(self, writes: Sequence[Write | Guard]) -> list[Record]:
        """An edition never changes, so what was read of it needs no guard."""
        kept: list[Write | Guard] = []
        for write in writes:
            shelf = write.key.shelf if isinstance(write, Write | SameVersion) else write.query.shelf
            if not self._holds(shelf):
                kept.append(write)
            elif isinstance(write, Write):
                raise TypeError("Documents are written by a commit, never through an edition.")
        return await self._documents.commit(kept)

    def moment(self, name: str | None = None) -> AbstractAsyncContextManager[Moment]:
        raise TypeError("An edition is of one moment already.")

    async def aclose(self) -> None:
        """The store underneath belongs to whoever made it."""

    def _holds(self, shelf: Shelf) -> bool:
        return place_of(self.catalogue.space, shelf) is not None

    def _place_of(self, query: Query) -> str | None:
        within = place_of(self.catalogue.space, query.shelf)
        if within is not None and query.field:
            raise TypeError("Ask the catalogue for documents by a field.")
        return within


def catalogue_of(view: View) -> Catalogue:
    """The catalogue behind a view of an edition, or behind any view that was made from that one."""
    documents = unguarded(view.documents)
    if not isinstance(documents, EditionStore) or documents.catalogue.space != view.space:
        raise TypeError("This view reads records. A question about many documents needs an edition.")
    return documents.catalogue


def _bounds(query: Query) -> tuple[str, str]:
    low = query.low or ""
    if query.after:
        # The first text after that id.
        low = max(low, query.after.id + "\x00")
    return low, _LAST_ID if query.high is None else query.high
