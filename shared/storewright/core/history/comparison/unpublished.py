"""The review of what a publish would carry: each document as it was last published, and as it is now."""

from collections.abc import AsyncIterator, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from storewright.content.comparison.headlines import Versions
from storewright.content.documents.paths import DocPath
from storewright.content.fields.general import with_general
from storewright.core.calls import Call
from storewright.core.history.choosing.reviews import PinnedReview
from storewright.core.history.choosing.selecting import Choice, select
from storewright.core.history.comparison.indexes import StoredIndex
from storewright.core.history.comparison.source import Source, remembered
from storewright.core.history.selection import Selection, carried_values, latest_point
from storewright.core.jobs.resuming import finish_all
from storewright.core.space import Space, View
from storewright.core.stored import mark_in
from storewright.jsontext import Json, same
from storewright.storage.records import Query

_AT_ONCE = 50


@dataclass
class Unpublished(Source):
    # None for everything.
    selection: Selection | None

    @classmethod
    async def of(cls, call: Call, store_id: str, named: list[str] | None) -> Self:
        demo = View(call.documents, Space(store_id, "demo"))
        await demo.root()
        # Half of a publish or an undo is nothing that anybody means to review.
        await finish_all(call, store_id)
        if named is None:
            size = await call.documents.count(Query(demo.space.shelf("unpublished")))
            return cls(call, demo, ("unpublished",), size, None)
        name = ("chosen", *named)
        key = ("selection", demo.space, name, await _points(demo))
        selection = await remembered(call, key, lambda: select(call, store_id, Choice(named)))
        return cls.of_selection(call, store_id, name, selection)

    @classmethod
    def of_selection(cls, call: Call, store_id: str, name: tuple[str, ...], selection: Selection) -> Self:
        demo = View(call.documents, Space(store_id, "demo"))
        return cls(call, demo, name, len(selection.documents), selection)

    @classmethod
    async def reviewed(cls, review: PinnedReview) -> Self:
        """What the review's id would publish. Raises if it is stale."""
        call = review.call
        space = review.demo.space
        await finish_all(call, space.store_id)
        name = ("reviewed", review.id)
        if review.choice.is_everything and await review.is_of_the_present():
            size = await call.documents.count(Query(space.shelf("unpublished")))
            return cls(call, review.demo, name, size, None)
        key = ("selection", space, name, await _points(review.demo))
        selection = await remembered(call, key, review.selection)
        return cls.of_selection(call, space.store_id, name, selection)

    async def versions(self, paths: Sequence[DocPath]) -> list[Versions]:
        chosen = [path for path in paths if self.selection is None or path in self.selection.documents]
        demo = self.view.only([])
        await demo.fetch(
            key(path) for path in chosen for key in (demo.space.unpublished, demo.space.document)
        )
        found = []
        for path in chosen:
            if mark := await demo.record(demo.space.unpublished(path)):
                base = mark_in(mark)["base"]
                carried = await self._carried(demo, path, base)
                if not same(base, carried):
                    found.append(Versions(path, base, carried))
        return found

    async def _carried(self, demo: View, path: DocPath, base: Json | None) -> Json | None:
        if self.selection is None:
            return await demo.stored(path)
        current = await carried_values(demo, path, self.selection.documents[path], base)
        if self.selection.documents[path].is_chosen:
            return current
        if base is None or current is None:
            return base
        return with_general(base, current, await self.view.fields(path) or [], base)

    async def batches(self) -> AsyncIterator[list[Versions]]:
        if self.selection:
            paths = list(self.selection.documents)
            for start in range(0, len(paths), _AT_ONCE):
                yield await self.versions(paths[start : start + _AT_ONCE])
            return
        query = Query(self.view.space.shelf("unpublished"), limit=_AT_ONCE)
        while marks := await self.call.documents.query(query):
            yield await self.versions([DocPath.stored(mark.key.id) for mark in marks])
            query = replace(query, after=marks[-1].position)

    async def state(self) -> Hashable:
        return await _points(self.view)

    def stored_index(self) -> StoredIndex | None:
        return (
            None if self.selection else StoredIndex(self.call.documents, self.view.space.shelf("unpublished"))
        )


async def _points(demo: View) -> tuple[str, str, int]:
    """A publish that finds the live site already so clears marks, and moves neither head."""
    working = await latest_point(demo)
    live = await latest_point(demo.in_env("prod"))
    return working["token"], live["token"], await demo.documents.count(Query(demo.space.shelf("unpublished")))
