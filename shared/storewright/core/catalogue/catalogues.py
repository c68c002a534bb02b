"""The catalogues that one instance holds, within a budget."""

import asyncio
import sqlite3
from collections import OrderedDict
from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from storewright.core.catalogue import snapshots
from storewright.core.catalogue.copy import Copy
from storewright.core.catalogue.edition import EditionStore
from storewright.core.catalogue.handle import Catalogue
from storewright.core.catalogue.scratch import ScratchFile
from storewright.core.editions.appending import ask_for_snapshot
from storewright.core.editions.head import Head, Point, Which, head_in, read_head
from storewright.core.editions.log import BrokenLog
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.storage.blobs import BlobStore
from storewright.storage.records import DocumentStore

# Each takes a few file descriptors.
_MAX_SPACES = 100
_ATTEMPTS = 3
# Loading a snapshot takes about as long as catching up with one record for each of these, and a few more.
_BYTES_A_RECORD = 100_000
_RECORDS_A_LOAD = 50

T = TypeVar("T")


@dataclass
class _Slot:
    """What the instance has of one space."""

    copy: Copy | None = None
    lineage: str = ""
    # By token. There are two while a job holds the head.
    handles: dict[str, Catalogue] = field(default_factory=dict)
    size: int = 0
    moving: asyncio.Lock = field(default_factory=asyncio.Lock)

    def handle(self, head: Head, which: Which) -> Catalogue | None:
        return self.handles.get(head[which]["token"]) if head["lineage"] == self.lineage else None


class Catalogues:
    def __init__(self, documents: DocumentStore, blobs: BlobStore, max_bytes: int) -> None:
        self._documents = documents
        self._blobs = blobs
        self._max_bytes = max_bytes
        # The least recently used comes first.
        self._slots: OrderedDict[Space, _Slot] = OrderedDict()
        self._work: set[asyncio.Future[Any]] = set()

    async def edition(self, space: Space, head: Head | None = None) -> View:
        """A view of the space as visitors get it now. `head` is its head, if the caller has just read it."""
        return View(EditionStore(self._documents, await self.open(space, "live", head)), space)

    async def open(self, space: Space, which: Which, head: Head | None = None) -> Catalogue:
        """The catalogue at that point of the head, or of a head that was read later."""
        head = head or await self._head(space)
        slot = self._slot(space)
        return slot.handle(head, which) or await self._to_its_end(self._opened(slot, space, which, head))

    async def save_snapshot(self, space: Space, *, rebuild: bool = False) -> None:
        """Saves the latest point. With `rebuild`, no snapshot, log entry or instance keeps an earlier one."""
        if rebuild:
            point = (await self._head(space))["latest"]
            copy = await Copy.rebuilt(self._documents, space, point)
            file = await asyncio.to_thread(snapshots.compacted, copy)
            lineage = None
            self.forget(space)
        else:
            file, point, lineage = await self._to_its_end(self._compacted(self._slot(space), space))
        snapshot = await snapshots.upload(self._blobs, space, file, point)
        await snapshots.adopt(self._documents, self._blobs, space, snapshot, lineage)

    def forget(self, space: Space) -> None:
        self._slots.pop(space, None)

    async def aclose(self) -> None:
        for work in self._work:
            work.cancel()
        await asyncio.gather(*self._work, return_exceptions=True)
        self._slots.clear()

    def _slot(self, space: Space) -> _Slot:
        if space in self._slots:
            self._slots.move_to_end(space)
        else:
            self._slots[space] = _Slot()
        return self._slots[space]

    async def _head(self, space: Space) -> Head:
        return head_in(await read_head(self._documents, space))

    async def _to_its_end(self, work: Awaitable[T]) -> T:
        """Others wait for the same file, so a caller who gives up does not undo the work."""
        task = asyncio.ensure_future(work)
        self._work.add(task)
        task.add_done_callback(self._work.discard)
        return await asyncio.shield(task)

    async def _opened(self, slot: _Slot, space: Space, which: Which, head: Head) -> Catalogue:
        async with slot.moving:
            has_passed = slot.copy and slot.copy.point["number"] > head[which]["number"]
            if not slot.handle(head, which) and (has_passed or slot.lineage not in ("", head["lineage"])):
                # The head was read before the wait, and going back to it would be for nothing.
                head = await self._head(space)
            if handle := slot.handle(head, which):
                return handle
            copy = await self._moved(slot, space, which, head)
            handle = slot.handles[copy.point["token"]] = Catalogue(space, copy.point, copy.file)
            return handle

    async def _compacted(self, slot: _Slot, space: Space) -> tuple[ScratchFile, Point, str]:
        async with slot.moving:
            copy = await self._moved(slot, space, "latest", await self._head(space))
            return await asyncio.to_thread(snapshots.compacted, copy), copy.point, slot.lineage

    async def _moved(self, slot: _Slot, space: Space, which: Which, head: Head) -> Copy:
        for _ in range(_ATTEMPTS):
            if slot.lineage != head["lineage"]:
                slot.copy = None
                slot.handles = {}
                slot.lineage = head["lineage"]
            # An open handle keeps the file's log from being folded in.
            current = (head["live"]["token"], head["latest"]["token"])
            slot.handles = {token: handle for token, handle in slot.handles.items() if token in current}
            try:
                slot.copy = await self._copy_at(slot.copy, space, head, head[which])
            except BrokenLog:
                slot.copy = None
                head = await self._head(space)
            else:
                slot.size = slot.copy.file.size()
                self._make_room(slot)
                return slot.copy
        raise ApiError("unavailable", "This site is changing too fast to be read. Try again in a moment.")

    async def _copy_at(self, own: Copy | None, space: Space, head: Head, point: Point) -> Copy:
        """Takes the cheapest way that works: the log from the own copy, from a snapshot, or every record."""
        snapshot = snapshots.nearest(head, point)
        if own and snapshot:
            loading = _RECORDS_A_LOAD + snapshot["size"] // _BYTES_A_RECORD
            if loading + snapshots.distance(snapshot["point"], point) < snapshots.distance(own.point, point):
                own = None
        if own and await _could_move(own, point):
            return own
        loaded = await snapshots.load(self._documents, self._blobs, space, snapshot) if snapshot else None
        if loaded and await _could_move(loaded, point):
            return loaded
        copy = await Copy.rebuilt(self._documents, space, point)
        if head["snapshots"]:
            await ask_for_snapshot(self._documents, space)
        return copy

    def _make_room(self, needed: _Slot) -> None:
        """A request that is reading a dropped catalogue keeps it until it ends."""
        total = sum(slot.size for slot in self._slots.values())
        for space, slot in list(self._slots.items()):
            if total <= self._max_bytes and len(self._slots) <= _MAX_SPACES:
                break
            if slot is not needed and not slot.moving.locked():
                total -= slot.size
                del self._slots[space]


async def _could_move(copy: Copy, point: Point) -> bool:
    # A cleaner of temporary files may have taken it.
    if not copy.file.path.exists():
        return False
    try:
        await copy.move_to(point)
    except (BrokenLog, sqlite3.DatabaseError):
        return False
    return True
