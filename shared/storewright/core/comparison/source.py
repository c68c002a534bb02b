"""What a review is of. To review something new, subclass `Source`."""

from abc import ABC, abstractmethod
from collections import OrderedDict, defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from storewright.content.comparison.gists import Gist, entry_gist
from storewright.content.comparison.headlines import Versions
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.commits.gists import gist_in
from storewright.core.comparison.indexes import Index, MemoryIndex, StoredIndex
from storewright.core.gist_fields import SPOKEN_FOR
from storewright.core.space import View
from storewright.jsontext import Json

# Up to this many documents are compared on request, which joins each entry's languages in one line.
COMPARED_ON_REQUEST = 200
COMMERCE = DocPath("setup", "commerce")
_REMEMBERED = 8

T = TypeVar("T")
_memories: WeakKeyDictionary[object, OrderedDict[Hashable, Any]] = WeakKeyDictionary()


async def remembered(call: Call, key: Hashable, work: Callable[[], Awaitable[T]]) -> T:
    """Keeps the instance's last few answers that took a pass over a whole review, for its next pages."""
    memory = _memories.setdefault(call.catalogues, OrderedDict())
    answer = memory.pop(key) if key in memory else await work()
    memory[key] = answer
    while len(memory) > _REMEMBERED:
        memory.popitem(last=False)
    return cast(T, answer)


@dataclass
class Source(ABC):
    call: Call
    # Its schemas, titles and settings give the words.
    view: View
    # Tells its cursors from another source's.
    name: tuple[str, ...]
    # How many records say that a document differs.
    size: int
    # Those of the documents that `versions` has given whose values are gone for good.
    purged: set[DocPath] = field(default_factory=set, init=False)

    @abstractmethod
    async def versions(self, paths: Sequence[DocPath]) -> list[Versions]:
        """Those of these documents that differ. One that was changed in several steps comes once for each."""

    @abstractmethod
    def batches(self) -> AsyncIterator[list[Versions]]:
        """Every document that differs. All of one document's steps are in one batch."""

    @abstractmethod
    async def state(self) -> Hashable:
        """Changes whenever the source does."""

    def stored_index(self) -> StoredIndex | None:
        return None

    async def commerce(self) -> Json | None:
        """The settings that say what its amounts were in."""
        return await self.view.values(COMMERCE)

    async def complete_index(self) -> StoredIndex | None:
        """The records' own index, if the source is large. Old or restored records are not in it."""
        stored = self.stored_index()
        if stored and self.size > COMPARED_ON_REQUEST and await stored.count("", "\x7f") == self.size:
            return stored
        return None

    async def index(self) -> tuple[Index, int]:
        """Its index, and how many documents differ."""
        if stored := await self.complete_index():
            return stored, self.size - await stored.count(SPOKEN_FOR, "\x7f")
        if self.size <= COMPARED_ON_REQUEST:
            return await self._compared()
        return await remembered(self.call, (self.view.space, self.name, await self.state()), self._compared)

    async def _compared(self) -> tuple[Index, int]:
        locales = await self.view.locales()
        entries: dict[str, dict[DocPath, Gist]] = defaultdict(dict)
        async for batch in self.batches():
            schemas = {name for each in batch if each.path.is_content for name in each.path.schema_ids}
            await self.view.fetch(self.view.space.document(DocPath("schemas", name)) for name in schemas)
            origins: dict[DocPath, Json | None] = {}
            for path, before, after in batch:
                entry = path.family if path.locale in locales else str(path)
                entries[entry][path] = await gist_in(self.view, path, origins.setdefault(path, before), after)
        rows = []
        for gists in entries.values():
            paths = [path for path in family_of(next(iter(gists)), locales) if path in gists]
            rows.append((entry_gist([gists[path] for path in paths]), paths[0]))
        return MemoryIndex(rows), sum(map(len, entries.values()))


def family_of(path: DocPath, locales: Sequence[str]) -> list[DocPath]:
    """The documents that a review shows with this one. One in a language that the store lacks is alone."""
    if path.is_content and path.locale in locales:
        return [path.in_locale(locale) for locale in locales]
    return [path]
