"""One space's catalogue file: built from the records, and moved from point to point by the log."""

import asyncio
import sqlite3
import threading
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, replace
from typing import Self

from storewright.content.documents.paths import DocPath
from storewright.core.catalogue.indexes import INDEXES, SCHEMA
from storewright.core.catalogue.scratch import ScratchFile
from storewright.core.catalogue.tables import Changed, write_record
from storewright.core.editions.head import Point, head_in, read_head
from storewright.core.editions.log import (
    DOCUMENTS,
    FLAT_KINDS,
    NESTED_KINDS,
    BrokenLog,
    Name,
    differences,
    name_of,
)
from storewright.core.journal.reading import read_revisions
from storewright.core.space import Space, View
from storewright.ids import new_id
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Put, Query, Record, Write

_AT_ONCE = 200


@dataclass
class Copy:
    documents: DocumentStore
    space: Space
    file: ScratchFile
    point: Point

    @classmethod
    async def rebuilt(cls, documents: DocumentStore, space: Space, point: Point) -> Self:
        """Reads every record while others write, and then takes back all that came after the point."""
        copy = cls(documents, space, ScratchFile(), point)
        with closing(copy.file.connect()) as db:
            # With no log as yet, which would hold every page a second time.
            db.executescript(f"BEGIN; {SCHEMA} COMMIT")
        async with copy._writing() as writer:
            async for records in _every_record(documents, space):
                names = (name_of(space, record.key) for record in records)
                await writer.save(
                    {name: each.data for name, each in zip(names, records, strict=True) if name}
                )
            latest = head_in(await read_head(documents, space))["latest"]
            await copy._apply(writer, await differences(documents, space, latest, point))
        copy.allow_readers()
        return copy

    def allow_readers(self) -> None:
        """With a write-ahead log, a reader keeps its point while the file is written."""
        with closing(self.file.connect()) as db:
            db.execute("PRAGMA journal_mode = WAL")

    async def move_to(self, point: Point) -> None:
        if point["token"] != self.point["token"]:
            wanted = await differences(self.documents, self.space, self.point, point)
            async with self._writing() as writer:
                await self._apply(writer, wanted)
            self.point = point

    def branch(self) -> "Copy":
        """A copy of this copy, to `write` to. This one must not move meanwhile."""
        branch = replace(self, file=ScratchFile())
        with closing(self.file.connect()) as source, closing(branch.file.connect()) as target:
            source.backup(target)
        return branch

    async def write(self, writes: Sequence[Write]) -> None:
        """Shows writes that are not saved. The copy is then at a point that no log leads to."""
        records = {
            name: write.data if isinstance(write, Put) else None
            for write in writes
            if (name := name_of(self.space, write.key))
        }
        async with self._writing() as writer:
            await writer.save(records)
        self.point = {**self.point, "token": new_id("proposed")}

    async def _apply(self, writer: "_Writer", wanted: Mapping[Name, Json | None]) -> None:
        names = list(wanted)
        for start in range(0, len(names), _AT_ONCE):
            some = {name: wanted[name] for name in names[start : start + _AT_ONCE]}
            await writer.save(some | await self._with_values(some))

    async def _with_values(self, logged: Mapping[Name, Json | None]) -> dict[Name, Json | None]:
        """The documents among these, which the log names by revision."""
        stored = {name: data for name, data in logged.items() if data and name.kind == DOCUMENTS}
        numbered = [(DocPath(name.within, name.id), data["rev"]) for name, data in stored.items()]
        revisions = await read_revisions(View(self.documents, self.space), numbered)
        whole: dict[Name, Json | None] = {}
        for (name, data), revision in zip(stored.items(), revisions, strict=True):
            if revision is None or revision["values"] is None:
                raise BrokenLog
            whole[name] = {**data, "values": revision["values"]}
        return whole

    @asynccontextmanager
    async def _writing(self) -> AsyncIterator["_Writer"]:
        """One transaction, which ends with the indexes."""
        writer = _Writer(self.file.connect())
        try:
            yield writer
            await asyncio.to_thread(writer.finish)
        finally:
            # Closing may copy the log into the file.
            await asyncio.to_thread(writer.close)


class _Writer:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._changed: dict[DocPath, Changed] = {}
        # A thread goes on when its caller is cancelled, and must not have the connection closed under it.
        self._in_use = threading.Lock()
        db.execute("BEGIN")

    async def save(self, records: Mapping[Name, Json | None]) -> None:
        await asyncio.to_thread(self._save, records.items())

    def _save(self, records: Iterable[tuple[Name, Json | None]]) -> None:
        with self._in_use:
            for name, data in records:
                if changed := write_record(self._db, name, data):
                    self._note(changed)

    def _note(self, changed: Changed) -> None:
        """The indexes hear of each path once: as they last saw it, and as it ends up."""
        earlier = self._changed.get(changed.path)
        if earlier is None or not earlier.id:
            self._changed[changed.path] = changed
        elif changed.id:
            self._changed[changed.path] = changed._replace(before=earlier.before)

    def finish(self) -> None:
        with self._in_use:
            changed = list(self._changed.values())
            for index in INDEXES:
                index.update(self._db, changed)
            self._db.execute("COMMIT")

    def close(self) -> None:
        with self._in_use:
            self._db.close()


async def _every_record(documents: DocumentStore, space: Space) -> AsyncIterator[list[Record]]:
    for kind in NESTED_KINDS:
        after = None
        while records := await documents.below(space.shelf(kind), after, _AT_ONCE):
            yield records
            if len(records) < _AT_ONCE:
                break
            after = records[-1].key
    for kind in FLAT_KINDS:
        query = Query(space.shelf(kind), limit=_AT_ONCE)
        while records := await documents.query(query):
            yield records
            query = replace(query, after=records[-1].position)
