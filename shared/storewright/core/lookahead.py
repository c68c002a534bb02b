"""Runs rules that read a record at a time, over many documents, in a few round trips.

The work first runs as if every record that has yet to be fetched were absent, and those records are then
fetched together. If they are absent, as most are, its outcome stands. Otherwise it runs again, knowing more.
"""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import TypeVar

from storewright.core.space import View
from storewright.storage.records import DocumentStore, Guard, Key, Moment, Query, Record, Shelf, Write

T = TypeVar("T")


class _Fetched:
    """A store that has only the records that a view has fetched, and notes which others it is asked for."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.assumed_absent: dict[Key, None] = {}

    async def get_many(self, keys: Sequence[Key]) -> list[Record | None]:
        records: list[Record | None] = []
        for key in keys:
            if self._view.has_fetched(key):
                records.append(await self._view.record(key))
            else:
                self.assumed_absent[key] = None
                records.append(None)
        return records

    async def query(self, query: Query) -> list[Record]:
        return await self._view.documents.query(query)

    async def count(self, query: Query) -> int:
        return await self._view.documents.count(query)

    async def below(self, top: Shelf, after: Key | None, limit: int) -> list[Record]:
        return await self._view.documents.below(top, after, limit)

    async def commit(self, writes: Sequence[Write | Guard]) -> list[Record]:
        raise TypeError("Work that may run again cannot commit.")

    def moment(self, name: str | None = None) -> AbstractAsyncContextManager[Moment]:
        return self._view.documents.moment(name)

    async def aclose(self) -> None:
        """The store underneath belongs to whoever made it."""


async def looking_ahead(view: View, work: Callable[[DocumentStore], Awaitable[T]]) -> T:
    """The outcome of `work`, which reads through the store that it is given, and changes nothing outside.

    All that it reads ends up in `view`, so a draft guards it. Fetch first what is likely to exist.
    """
    while True:
        documents = _Fetched(view)
        try:
            outcome = await work(documents)
        except Exception:
            # Work may rely on a record being there, such as the base of a compressed revision.
            if not any(await view.fetch(documents.assumed_absent)):
                raise
        else:
            if not any(await view.fetch(documents.assumed_absent)):
                return outcome
