"""What an instance has of one space, and the cheapest way to bring that to a point."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress

from storewright.core.catalogue import snapshots
from storewright.core.catalogue.copy import Copy
from storewright.core.catalogue.handle import Catalogue
from storewright.core.editions.appending import ask_for_snapshot
from storewright.core.editions.head import Head, Point, Which, head_in, read_head
from storewright.core.editions.log import BrokenLog
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.storage.blobs import BlobStore
from storewright.storage.records import DocumentStore

_ATTEMPTS = 3
# Loading a snapshot takes about as long as catching up with one record for each of these, and a few more.
_BYTES_A_RECORD = 100_000
_RECORDS_A_LOAD = 50
# Each is as large as the catalogue itself.
_MAX_PROPOSALS = 2


class Slot:
    def __init__(self, documents: DocumentStore, blobs: BlobStore, space: Space) -> None:
        self._documents = documents
        self._blobs = blobs
        self._space = space
        self._copy: Copy | None = None
        self._lineage = ""
        # By token. There are two while a job holds the head.
        self._handles: dict[str, Catalogue] = {}
        # By the token of the point that each starts from, and its name. The least recently used is first.
        self._proposals: dict[tuple[str, str], Catalogue] = {}
        self._proposing = asyncio.Lock()
        self._file_size = 0
        self.moving = asyncio.Lock()

    @property
    def size(self) -> int:
        return self._file_size * (1 + len(self._proposals))

    def handle(self, head: Head, which: Which) -> Catalogue | None:
        """The catalogue at that point, if it is open already."""
        return self._handles.get(head[which]["token"]) if head["lineage"] == self._lineage else None

    async def open(self, head: Head, which: Which) -> Catalogue:
        async with self.moving:
            has_passed = self._copy and self._copy.point["number"] > head[which]["number"]
            if not self.handle(head, which) and (has_passed or self._lineage not in ("", head["lineage"])):
                # The head was read before the wait, and going back to it would be for nothing.
                head = await self._head()
            if handle := self.handle(head, which):
                return handle
            copy = await self._moved(head, which)
            handle = self._handles[copy.point["token"]] = Catalogue(self._space, copy.point, copy.file)
            return handle

    async def proposed(self, name: str, propose: Callable[[Copy], Awaitable[None]]) -> Catalogue:
        async with self._proposing:
            head = await self._head()
            key = (head["live"]["token"], name)
            proposal = self._proposals.pop(key, None) if head["lineage"] == self._lineage else None
            if proposal is None:
                async with self.moving:
                    live = await self._moved(await self._head(), "live")
                    copy = await asyncio.to_thread(live.branch)
                key = (copy.point["token"], name)
                await propose(copy)
                proposal = Catalogue(self._space, copy.point, copy.file)
            self._proposals[key] = proposal
            self._proposals = dict(list(self._proposals.items())[-_MAX_PROPOSALS:])
            return proposal

    async def save_snapshot(self, *, rebuild: bool) -> None:
        lineage = None
        if rebuild:
            point = (await self._head())["latest"]
            copy = await Copy.rebuilt(self._documents, self._space, point)
            file = await asyncio.to_thread(snapshots.compacted, copy)
        else:
            async with self.moving:
                copy = await self._moved(await self._head(), "latest")
                file = await asyncio.to_thread(snapshots.compacted, copy)
                point = copy.point
                lineage = self._lineage
        snapshot = await snapshots.upload(self._blobs, self._space, file, point)
        await snapshots.adopt(self._documents, self._blobs, self._space, snapshot, lineage)

    async def _head(self) -> Head:
        return head_in(await read_head(self._documents, self._space))

    async def _moved(self, head: Head, which: Which) -> Copy:
        for _ in range(_ATTEMPTS):
            if self._lineage != head["lineage"]:
                self._copy = None
                self._handles = {}
                self._proposals = {}
                self._lineage = head["lineage"]
            # An open handle keeps the file's log from being folded in.
            current = (head["live"]["token"], head["latest"]["token"])
            self._handles = {token: handle for token, handle in self._handles.items() if token in current}
            self._proposals = {key: each for key, each in self._proposals.items() if key[0] in current}
            try:
                self._copy = await self._copy_at(head, head[which])
            except BrokenLog:
                self._copy = None
                head = await self._head()
            else:
                self._file_size = self._copy.file.size()
                return self._copy
        raise ApiError("unavailable", "This site is changing too fast to be read. Try again in a moment.")

    async def _copy_at(self, head: Head, point: Point) -> Copy:
        """Takes the cheapest way that works: the log from the own copy, from a snapshot, or every record."""
        own = self._copy
        snapshot = snapshots.nearest(head, point)
        if own and snapshot:
            loading = _RECORDS_A_LOAD + snapshot["size"] // _BYTES_A_RECORD
            if loading + snapshots.distance(snapshot["point"], point) < snapshots.distance(own.point, point):
                own = None
        if own and await _could_move(own, point):
            return own
        if snapshot:
            loaded = await snapshots.load(self._documents, self._blobs, self._space, snapshot)
            if loaded and await _could_move(loaded, point):
                return loaded
        copy = await Copy.rebuilt(self._documents, self._space, point)
        if head["snapshots"]:
            # The copy is good without it, and the next instance that has to rebuild asks again.
            with suppress(ApiError):
                await ask_for_snapshot(self._documents, self._space)
        return copy


async def _could_move(copy: Copy, point: Point) -> bool:
    # A cleaner of temporary files may have taken it.
    if not copy.file.path.exists():
        return False
    try:
        await copy.move_to(point)
    except (BrokenLog, sqlite3.DatabaseError):
        return False
    return True
