"""The catalogues that one instance holds, within a budget."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar

from storewright.core.catalogue.edition import EditionStore
from storewright.core.catalogue.handle import Catalogue
from storewright.core.editions.head import Head, Which, head_in, read_head
from storewright.core.space import Space, View
from storewright.storage.blobs import BlobStore
from storewright.storage.records import DocumentStore

if TYPE_CHECKING:
    from storewright.core.catalogue.copy import Copy
    from storewright.core.catalogue.slot import Slot

# Each takes a few file descriptors.
_MAX_SPACES = 100

T = TypeVar("T")


class Catalogues:
    def __init__(self, documents: DocumentStore, blobs: BlobStore, max_bytes: int) -> None:
        self._documents = documents
        self._blobs = blobs
        self._max_bytes = max_bytes
        # The least recently used comes first.
        self._slots: OrderedDict[Space, Slot] = OrderedDict()
        self._work: set[asyncio.Future[Any]] = set()

    async def edition(self, space: Space, head: Head | None = None) -> View:
        """A view of the space as visitors get it now. `head` is its head, if the caller has just read it."""
        return View(EditionStore(self._documents, await self.open(space, "live", head)), space)

    async def open(self, space: Space, which: Which, head: Head | None = None) -> Catalogue:
        """The catalogue at that point of the head, or of a head that was read later."""
        head = head or head_in(await read_head(self._documents, space))
        slot = self._slot(space)
        return slot.handle(head, which) or await self._to_its_end(slot, slot.open(head, which))

    async def proposed(self, space: Space, name: str, propose: Callable[["Copy"], Awaitable[None]]) -> View:
        """A view of the live edition with what `propose` writes to a copy of it. `name` stands for that."""
        slot = self._slot(space)
        catalogue = await self._to_its_end(slot, slot.proposed(name, propose))
        return View(EditionStore(self._documents, catalogue), space)

    async def save_snapshot(self, space: Space, *, rebuild: bool = False) -> None:
        """Saves the latest point. With `rebuild`, no snapshot, log entry or instance keeps an earlier one."""
        slot = self._slot(space)
        await self._to_its_end(slot, slot.save_snapshot(rebuild=rebuild))
        if rebuild:
            self.forget(space)

    def forget(self, space: Space) -> None:
        self._slots.pop(space, None)

    async def aclose(self) -> None:
        for work in self._work:
            work.cancel()
        await asyncio.gather(*self._work, return_exceptions=True)
        self._slots.clear()

    def _slot(self, space: Space) -> "Slot":
        if space in self._slots:
            self._slots.move_to_end(space)
        else:
            # With the indexes, which a function that only reads single records never loads.
            from storewright.core.catalogue.slot import Slot

            self._slots[space] = Slot(self._documents, self._blobs, space)
        return self._slots[space]

    async def _to_its_end(self, slot: "Slot", work: Awaitable[T]) -> T:
        """Others wait for the same file, so a caller who gives up does not undo the work."""
        task = asyncio.ensure_future(work)
        self._work.add(task)
        task.add_done_callback(self._work.discard)
        task.add_done_callback(lambda _: self._make_room(slot))
        return await asyncio.shield(task)

    def _make_room(self, needed: "Slot") -> None:
        """A request that is reading a dropped catalogue keeps it until it ends."""
        total = sum(slot.size for slot in self._slots.values())
        for space, slot in list(self._slots.items()):
            if total <= self._max_bytes and len(self._slots) <= _MAX_SPACES:
                break
            if slot is not needed and not slot.moving.locked():
                total -= slot.size
                del self._slots[space]
