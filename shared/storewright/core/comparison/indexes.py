"""A review's entries in the order of their gists: from the records' own index, or worked out in memory."""

import asyncio
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import field, replace
from typing import NamedTuple, Protocol

from storewright.content.comparison.gists import Gist
from storewright.content.documents.paths import DocPath
from storewright.core.gist_fields import GIST, GREATEST
from storewright.frozen import frozen
from storewright.storage.records import DocumentStore, Position, Query, Record, Shelf


class Row(NamedTuple):
    """An entry's place in the index."""

    gist: str
    # A record's id, which starts with the document's path.
    id: str

    @property
    def path(self) -> DocPath:
        return DocPath.stored(self.id.partition("\t")[0])


class Index(Protocol):
    """`low` and `high` bound the gists' texts."""

    async def rows(self, low: str, high: str, limit: int, after: Row | None = None) -> list[Row]: ...

    async def count(self, low: str, high: str) -> int: ...

    async def greatest(self, low: str, high: str) -> int:
        """The most that a price has moved, in one group."""
        ...


@frozen
class StoredIndex:
    """It has a row for each document, so an entry may be in a group for each of its languages."""

    documents: DocumentStore
    shelf: Shelf
    prefix: str = ""
    # The gists of the few records that are no part of it, by their ids.
    without: Mapping[str, str] = field(default_factory=dict)

    async def rows(self, low: str, high: str, limit: int, after: Row | None = None) -> list[Row]:
        place = Position(self.prefix + after.gist, after.id) if after else None
        records = await self._first(replace(self._query(GIST, low, high), limit=limit, after=place))
        return [Row(record.sorted_as.removeprefix(self.prefix), record.key.id) for record in records]

    async def count(self, low: str, high: str) -> int:
        left_out = sum(low <= gist <= high for gist in self.without.values())
        return await self.documents.count(self._query(GIST, low, high)) - left_out

    async def greatest(self, low: str, high: str) -> int:
        queries = (
            replace(self._query(name, low, high), descending=True, limit=1) for name in (GIST, GREATEST)
        )
        found = await asyncio.gather(*map(self._first, queries))
        texts = [record.sorted_as.removeprefix(self.prefix) for records in found for record in records]
        return max((Gist.of(text).high for text in texts), default=0)

    async def _first(self, query: Query) -> list[Record]:
        found: list[Record] = []
        wanted = query.limit
        while True:
            records = await self.documents.query(query)
            found += [record for record in records if record.key.id not in self.without]
            if len(found) >= wanted or len(records) < query.limit:
                return found[:wanted]
            query = replace(query, after=records[-1].position, limit=wanted + len(self.without))

    def _query(self, name: str, low: str, high: str) -> Query:
        return Query(self.shelf, name, self.prefix + low, self.prefix + high)


class MemoryIndex:
    def __init__(self, entries: Iterable[tuple[Gist, DocPath]]) -> None:
        ordered = sorted((Row(gist.text, str(path)), gist.high) for gist, path in entries)
        self._rows = [row for row, _ in ordered]
        self._highs = [high for _, high in ordered]

    def __len__(self) -> int:
        return len(self._rows)

    async def rows(self, low: str, high: str, limit: int, after: Row | None = None) -> list[Row]:
        start, end = self._between(low, high)
        if after:
            start = max(start, bisect_right(self._rows, after))
        return self._rows[start : min(end, start + limit)]

    async def count(self, low: str, high: str) -> int:
        start, end = self._between(low, high)
        return max(0, end - start)

    async def greatest(self, low: str, high: str) -> int:
        start, end = self._between(low, high)
        return max(self._highs[start:end], default=0)

    def _between(self, low: str, high: str) -> tuple[int, int]:
        return bisect_left(self._rows, Row(low, "")), bisect_left(self._rows, Row(high, ""))
