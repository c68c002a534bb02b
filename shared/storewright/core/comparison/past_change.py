"""The review of a change, from the journal."""

import asyncio
from collections.abc import AsyncIterator, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from storewright.content.comparison.headlines import Versions
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.comparison.indexes import StoredIndex
from storewright.core.comparison.source import COMMERCE, Source
from storewright.core.journal.reading import Span, find_change, spans_of
from storewright.core.journal.records import header_in, revision_in, revisions_of
from storewright.core.past.view import PastView
from storewright.core.space import Space, View
from storewright.jsontext import Json
from storewright.storage.records import Position, scan

_REVISIONS_AT_ONCE = 50


@dataclass
class PastChange(Source):
    change_id: str
    began: float

    @classmethod
    async def of(cls, call: Call, store_id: str, change_id: str) -> Self:
        header = header_in(await find_change(call.documents, store_id, change_id))
        view = View(call.documents, Space(store_id, header["env"]))
        size = await call.documents.count(revisions_of(view.space, change_id))
        return cls(call, view, ("change", change_id), size, change_id, header["at"])

    async def versions(self, paths: Sequence[DocPath]) -> list[Versions]:
        return [each for found in await asyncio.gather(*map(self._steps, paths)) for each in found]

    async def _steps(self, path: DocPath) -> list[Versions]:
        query = revisions_of(self.view.space, self.change_id)
        after = Position(self.change_id, f"{path}\t")
        revisions: list[int] = []
        while True:
            # Nearly always there is one, and the record after it shows that.
            limit = min(_REVISIONS_AT_ONCE, 2 + 2 * len(revisions))
            records = await self.call.documents.query(replace(query, after=after, limit=limit))
            own = [record for record in records if revision_in(record)["path"] == str(path)]
            revisions += [revision_in(record)["rev"] for record in own]
            if len(own) < limit:
                break
            after = own[-1].position
        spans = await spans_of(View(self.call.documents, self.view.space), path, revisions)
        if any(span.is_purged for span in spans):
            self.purged.add(path)
        return [Versions(path, span.before, span.after) for span in spans]

    async def batches(self) -> AsyncIterator[list[Versions]]:
        batch: list[Versions] = []
        async for path, spans in spans_after(self.view, self.change_id, ""):
            batch += [Versions(path, span.before, span.after) for span in spans]
            if len(batch) >= _REVISIONS_AT_ONCE:
                yield batch
                batch = []
        yield batch

    async def state(self) -> Hashable:
        return self.began, self.size

    def stored_index(self) -> StoredIndex:
        return StoredIndex(self.call.documents, self.view.space.shelf("journal"), f"{self.change_id}\t")

    async def commerce(self) -> Json | None:
        if own := await self._steps(COMMERCE):
            return own[-1].after
        return await PastView(self.view, self.began).values(COMMERCE)


async def spans_after(view: View, change_id: str, last: str) -> AsyncIterator[tuple[DocPath, list[Span]]]:
    """What a change did to each document after the path `last`, in order, read as it is asked for."""
    # A revision's id is its path, a tab and digits, so this sorts after all of that path's.
    after = Position(change_id, f"{last}\t~") if last else None
    query = replace(revisions_of(view.space, change_id), after=after, limit=_REVISIONS_AT_ONCE)
    path = None
    revisions: list[int] = []
    async for record in scan(view.documents, query):
        revision = revision_in(record)
        following = DocPath.stored(revision["path"])
        if path and following != path:
            yield path, await spans_of(view.only([]), path, revisions)
            revisions = []
        path = following
        revisions.append(revision["rev"])
    if path:
        yield path, await spans_of(view.only([]), path, revisions)
