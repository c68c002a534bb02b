"""The review of a release or of a client's link. It takes no word from the rest of the working copy."""

from collections.abc import AsyncIterator, Hashable, Sequence
from dataclasses import dataclass
from typing import Self

from storewright.content.comparison.headlines import Versions
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.comparison.source import Source
from storewright.core.past.pins import Pins, load_pins, pinned_versions
from storewright.core.space import Space, View
from storewright.jsontext import Json, same

_AT_ONCE = 50


class _PinnedView(View):
    """The live site, with the pinned documents over it."""

    def __init__(self, call: Call, store_id: str, pins: Pins) -> None:
        super().__init__(call.documents, Space(store_id, "prod"))
        self._pins = pins
        self._afters: dict[DocPath, Json | None] = {}

    async def values(self, path: DocPath) -> Json | None:
        if path in self._pins and path not in self._afters:
            versions = (await pinned_versions(self, self._pins, [path])).get(path)
            self._afters[path] = versions.after if versions else None
        return self._afters.get(path) or await self.stored(path)


@dataclass
class Pinned(Source):
    pins: Pins

    @classmethod
    def over(cls, call: Call, store_id: str, owner_id: str, pins: Pins) -> Self:
        return cls(call, _PinnedView(call, store_id, pins), ("pinned", owner_id), len(pins), pins)

    @classmethod
    async def of(cls, call: Call, store_id: str, owner_id: str) -> Self:
        return cls.over(call, store_id, owner_id, await load_pins(call.documents, store_id, owner_id))

    async def versions(self, paths: Sequence[DocPath]) -> list[Versions]:
        found = await pinned_versions(self.view, self.pins, paths)
        return [each for each in found.values() if not same(each.before, each.after)]

    async def batches(self) -> AsyncIterator[list[Versions]]:
        paths = list(self.pins)
        for start in range(0, len(paths), _AT_ONCE):
            yield await self.versions(paths[start : start + _AT_ONCE])

    async def state(self) -> Hashable:
        return self.size
