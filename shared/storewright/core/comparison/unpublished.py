"""The review of what a publish would carry: each document as it was last published, and as it is now."""

from collections.abc import AsyncIterator, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from storewright.content.comparison.headlines import Versions
from storewright.content.documents.diff import three_way
from storewright.content.documents.paths import DocPath
from storewright.content.fields.general import with_general
from storewright.core.calls import Call
from storewright.core.choosing.marks import marked_among
from storewright.core.choosing.nearly_all import LeftBehind, left_behind
from storewright.core.choosing.reviews import PinnedReview
from storewright.core.choosing.selecting import Choice, select
from storewright.core.choosing.selection import Selection, carried_values, latest_point
from storewright.core.comparison.indexes import StoredIndex
from storewright.core.comparison.source import Source, remembered
from storewright.core.jobs.resuming import finish_all
from storewright.core.space import Space, View
from storewright.core.stored import mark_in
from storewright.jsontext import Json, same
from storewright.storage.records import Query

_AT_ONCE = 50


@dataclass
class Unpublished(Source):
    # None for everything but what is `left`.
    selection: Selection | None
    left: LeftBehind = field(default_factory=dict)
    # It is of a forced publish, so what was edited on the live site is shown as lost.
    overwrites: bool = False

    @classmethod
    async def of(cls, call: Call, store_id: str, named: list[str] | None) -> Self:
        demo = View(call.documents, Space(store_id, "demo"))
        await demo.root()
        # Half of a publish or an undo is nothing that anybody means to review.
        await finish_all(call, store_id)
        if named is None:
            return await cls._of_marks(call, demo, ("unpublished",), {})
        name = ("chosen", *named)
        if (left := await left_behind(demo.only([]), Choice(named))) is not None:
            return await cls._of_marks(call, demo, name, left)
        key = ("selection", demo.space, name, await _points(demo))
        selection = await remembered(call, key, lambda: select(call, store_id, Choice(named)))
        return cls.of_selection(call, store_id, name, selection)

    @classmethod
    async def _of_marks(cls, call: Call, demo: View, name: tuple[str, ...], left: LeftBehind) -> Self:
        size = await call.documents.count(Query(demo.space.shelf("unpublished")))
        left = {str(path): left[str(path)] for path in await marked_among(demo, map(DocPath.stored, left))}
        return cls(call, demo, name, size - len(left), None, left)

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
        if review.left_behind is not None and await review.is_of_the_present():
            source = await cls._of_marks(call, review.demo, name, review.left_behind)
        else:
            key = ("selection", space, name, await _points(review.demo))
            source = cls.of_selection(
                call, space.store_id, name, await remembered(call, key, review.selection)
            )
        source.overwrites = review.stored["force"]
        return source

    def takes(self, path: DocPath) -> bool:
        """Whether the document goes, if it is unpublished."""
        return path in self.selection.documents if self.selection else str(path) not in self.left

    async def versions(self, paths: Sequence[DocPath]) -> list[Versions]:
        chosen = [path for path in paths if self.takes(path)]
        demo = self.view.only([])
        await demo.fetch(
            key(path) for path in chosen for key in (demo.space.unpublished, demo.space.document)
        )
        prod = demo.in_env("prod").only([])
        if self.overwrites:
            await prod.fetch(map(prod.space.document, chosen))
        found = []
        for path in chosen:
            if mark := await demo.record(demo.space.unpublished(path)):
                base = mark_in(mark)["base"]
                carried = await self._carried(demo, path, base)
                if self.overwrites and not same(base, carried):
                    live = await prod.stored(path)
                    carried, _ = three_way(base, live, carried)
                    base = live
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
        if self.selection:
            return None
        return StoredIndex(self.call.documents, self.view.space.shelf("unpublished"), without=self.left)


async def _points(demo: View) -> tuple[str, str, int]:
    """A publish that finds the live site already so clears marks, and moves neither head."""
    working = await latest_point(demo)
    live = await latest_point(demo.in_env("prod"))
    return working["token"], live["token"], await demo.documents.count(Query(demo.space.shelf("unpublished")))
