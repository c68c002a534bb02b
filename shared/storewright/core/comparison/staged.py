"""The review of writes that are not saved, such as those of a call that waits on its card."""

from collections.abc import AsyncIterator, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from storewright.content.comparison.headlines import Versions
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.commits.rehearsed import rehearsal_in, rehearsal_key
from storewright.core.comparison.source import Source
from storewright.core.journal.reading import read_revisions
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import get


class _StagedView(View):
    def __init__(self, call: Call, space: Space, staged: Mapping[DocPath, Versions]) -> None:
        super().__init__(call.documents, space)
        self._staged = staged

    async def values(self, path: DocPath) -> Json | None:
        staged = self._staged.get(path)
        return staged.after if staged and staged.after is not None else await self.stored(path)


@dataclass
class Staged(Source):
    documents: Mapping[DocPath, Versions]

    @classmethod
    def of(cls, call: Call, space: Space, name: str, documents: Sequence[Versions]) -> Self:
        """`name` stands for exactly these documents."""
        by_path = {each.path: each for each in documents}
        return cls(call, _StagedView(call, space, by_path), ("staged", name), len(by_path), by_path)

    @classmethod
    async def rehearsed(cls, call: Call, space: Space, rehearsal_id: str) -> Self:
        record = await get(call.documents, rehearsal_key(space, rehearsal_id))
        if record is None or rehearsal_in(record)["subject"] != call.caller.subject:
            raise ApiError("not_found", "There is no such review. A card's is kept for a week.")
        writes = {DocPath.stored(path): write for path, write in rehearsal_in(record)["writes"].items()}
        replaced = [(path, write["over"]) for path, write in writes.items()]
        befores = await read_revisions(View(call.documents, space), replaced)
        documents = [
            Versions(path, before["values"] if before else None, write["values"])
            for (path, write), before in zip(writes.items(), befores, strict=True)
        ]
        return cls.of(call, space, rehearsal_id, documents)

    async def versions(self, paths: Sequence[DocPath]) -> list[Versions]:
        return [self.documents[path] for path in paths if path in self.documents]

    async def batches(self) -> AsyncIterator[list[Versions]]:
        yield list(self.documents.values())

    async def state(self) -> Hashable:
        return self.size
