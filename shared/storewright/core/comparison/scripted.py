"""The review of what a script would write."""

from bisect import bisect_right
from collections.abc import AsyncIterator, Hashable, Sequence
from dataclasses import dataclass
from typing import Self

from storewright.content.comparison.headlines import Versions
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.commits.kept_writes import KeptRun, Pages, Writes, find_run, missing_run, space_of
from storewright.core.comparison.source import Source
from storewright.core.journal.reading import read_revisions
from storewright.core.space import Space, View


@dataclass
class Scripted(Source):
    pages: Pages
    firsts: list[str]

    @classmethod
    def of(cls, call: Call, space: Space, run: KeptRun) -> Self:
        pages = Pages(call.documents, space, run["pages"])
        return cls(
            call, View(call.documents, space), ("script", pages.name), run["total"], pages, run["firsts"]
        )

    @classmethod
    async def reviewed(cls, call: Call, store_id: str, run_id: str) -> Self:
        space = space_of(store_id, run_id)
        if (run := await find_run(call.documents, space, run_id, call.caller.subject)) is None:
            raise missing_run()
        return cls.of(call, space, run)

    async def versions(self, paths: Sequence[DocPath]) -> list[Versions]:
        found: Writes = {}
        for number in {bisect_right(self.firsts, path.family) - 1 for path in paths} - {-1}:
            page = await self.pages.read(number)
            found |= {path: page[path] for path in paths if path in page}
        return await self._with_befores({path: found[path] for path in paths if path in found})

    async def batches(self) -> AsyncIterator[list[Versions]]:
        for number in range(len(self.firsts)):
            yield await self._with_befores(await self.pages.read(number))

    async def state(self) -> Hashable:
        return self.size

    async def _with_befores(self, writes: Writes) -> list[Versions]:
        replaced = [(path, write["over"]) for path, write in writes.items()]
        befores = await read_revisions(View(self.call.documents, self.view.space), replaced)
        return [
            Versions(path, before["values"] if before else None, write["values"])
            for (path, write), before in zip(writes.items(), befores, strict=True)
        ]
