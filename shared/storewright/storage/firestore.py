"""Records on Firestore, as `layout` arranges them."""

import os
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, TypeVar

from google.api_core.exceptions import FailedPrecondition
from google.auth.credentials import AnonymousCredentials
from google.cloud.firestore import AsyncClient, FieldFilter

from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.storage.firestore_commits import Expectations, commit_once, named_failures
from storewright.storage.layout import document_id, field_name, split, text_of
from storewright.storage.records import (
    FORMAT,
    Contended,
    Guard,
    Key,
    Moment,
    Put,
    Query,
    Record,
    SameCount,
    SameMatches,
    SameVersion,
    Shelf,
    Write,
    decode,
    retrying,
)
from storewright.storage.sizes import NOTHING, Footprint, check_commit

_ID = "__name__"
_ANY_KEY = Shelf("probes").key("time")

T = TypeVar("T")


@frozen
class _Version:
    updated: Any
    parts: int
    footprint: Footprint = field(compare=False)


_ABSENT = _Version(None, 0, NOTHING)


class FirestoreStore:
    def __init__(self, project: str, database: str = "(default)") -> None:
        self._project = project
        self._database = database
        # Set only in the store of a `Moment`.
        self._read_time: datetime | None = None

    @cached_property
    def _client(self) -> Any:
        # Made on first use: a client belongs to the event loop that first runs it.
        emulated = os.environ.get("FIRESTORE_EMULATOR_HOST")
        credentials = AnonymousCredentials() if emulated else None  # type: ignore[no-untyped-call]
        return AsyncClient(self._project, credentials, self._database)

    async def get_many(self, keys: Sequence[Key]) -> list[Record | None]:
        if not keys:
            return []
        references = {key: self._reference(key) for key in keys}

        async def attempt() -> list[Record | None]:
            found = await self._snapshots(list(references.values()))
            return [await self._record(key, found[references[key].path]) for key in keys]

        return await _reading(attempt)

    async def query(self, query: Query) -> list[Record]:
        async def attempt() -> list[Record]:
            snapshots = await self._query(query).limit(query.limit).get(read_time=self._read_time)
            records = [await self._record(query.shelf.key(s.get("id")), s, query.field) for s in snapshots]
            return [record for record in records if record]

        return await _reading(attempt)

    async def count(self, query: Query) -> int:
        with named_failures():
            return int((await self._query(query).count().get(read_time=self._read_time))[0][0].value)

    async def below(self, top: Shelf, after: Key | None, limit: int) -> list[Record]:
        # A collection group in the order of its paths needs no index.
        first = document_id(f"{top.scope}/")
        start = self._reference(after) if after else self._client.document("shelves", first)
        end = self._client.document("shelves", first[:-1] + "\x7f")
        query = self._client.collection_group(top.kind).order_by(_ID).start_after([start]).end_before([end])

        async def attempt() -> list[Record]:
            records = []
            for snapshot in await query.limit(limit).get(read_time=self._read_time):
                shelf = Shelf(top.kind, text_of(snapshot.reference.parent.parent.id))
                records.append(await self._record(shelf.key(snapshot.get("id")), snapshot))
            return [record for record in records if record]

        return await _reading(attempt)

    async def commit(self, writes: Sequence[Write | Guard]) -> list[Record]:
        if not writes:
            return []
        changes = [write for write in writes if isinstance(write, Write)]
        check_commit((write, _replaced(write).footprint) for write in changes)
        batch = self._client.batch()
        parts = [self._stage(batch, write) for write in changes]
        updated = await commit_once(self._client, batch._write_pbs, self._expectations(writes))
        return [
            Record(write.key, write.data, _Version(updated, count, Footprint.of(write)))
            for write, count in zip(changes, parts, strict=True)
            if isinstance(write, Put)
        ]

    @asynccontextmanager
    async def moment(self, name: str | None = None) -> AsyncIterator[Moment]:
        if name is None:
            # By the database's clock, since an instance's may be ahead of it or behind the last commit.
            with named_failures():
                (snapshot,) = (await self._snapshots([self._reference(_ANY_KEY)])).values()
            name = str(snapshot.read_time.isoformat())
        past = FirestoreStore(self._project, self._database)
        past._client = self._client
        past._read_time = datetime.fromisoformat(name)
        try:
            yield Moment(past, name)
        except FailedPrecondition as error:
            raise ApiError("conflict", "Firestore keeps a moment for an hour, which has passed.") from error

    async def aclose(self) -> None:
        if "_client" in self.__dict__:
            await self._client._firestore_api.transport.close()

    def _expectations(self, guards: Sequence[Write | Guard]) -> Expectations:
        documents = {}
        matches = []
        counts = []
        for guard in guards:
            if isinstance(guard, SameVersion):
                documents[self._reference(guard.key)._document_path] = _own(guard.version).updated
            elif isinstance(guard, SameMatches):
                versions = [(record_id, _own(version).updated) for record_id, version in guard.versions]
                matches.append((self._query(guard.query).limit(guard.query.limit), versions))
            elif isinstance(guard, SameCount):
                counts.append((self._query(guard.query), guard.count))
        return Expectations(documents, matches, counts)

    def _collection(self, shelf: Shelf) -> Any:
        return self._client.collection("shelves", document_id(shelf.scope), shelf.kind)

    def _reference(self, key: Key) -> Any:
        return self._collection(key.shelf).document(document_id(key.id))

    async def _snapshots(self, references: list[Any]) -> dict[str, Any]:
        snapshots = self._client.get_all(references, read_time=self._read_time)
        return {snapshot.reference.path: snapshot async for snapshot in snapshots}

    async def _record(self, key: Key, snapshot: Any, field: str | None = None) -> Record | None:
        if not snapshot.exists:
            return None
        text = snapshot.get("json")
        parts = snapshot.get("parts")
        if parts:
            references = [_part(snapshot.reference, number) for number in range(parts)]
            found = await self._snapshots(references)
            rest = [found[reference.path] for reference in references]
            if not all(part.exists and part.get("stamp") == snapshot.get("stamp") for part in rest):
                raise Contended
            text += "".join(part.get("json") for part in rest)
        sorted_as = snapshot.get(f"ix.{field_name(field)}") if field else ""
        footprint = Footprint(len(text.encode()), snapshot.get("ix"), snapshot.get("terms"))
        version = _Version(snapshot.update_time, parts, footprint)
        return Record(key, decode(text, snapshot.get("format")), version, sorted_as)

    def _stage(self, batch: Any, write: Write) -> int:
        """Adds the write to the batch, its own document first. Returns its number of extra parts."""
        reference = self._reference(write.key)
        old = _replaced(write)
        unchanged = self._client.write_option(last_update_time=old.updated) if write.over else None
        rest: list[str] = []
        if isinstance(write, Put):
            first, *rest = split(write.encoded)
            # The stamp ties the parts to this write, and makes an identical write move `update_time`.
            shared = {
                "stamp": secrets.token_hex(8),
                "expires": datetime.fromtimestamp(write.expires, UTC) if write.expires else None,
            }
            body = shared | {
                "format": FORMAT,
                "id": write.key.id,
                "json": first,
                "parts": len(rest),
                "ix": {field_name(name): value for name, value in write.fields.items()},
                "terms": sorted(write.terms),
            }
            if unchanged:
                batch.update(reference, body, option=unchanged)
            else:
                batch.create(reference, body)
            for number, text in enumerate(rest):
                batch.set(_part(reference, number), shared | {"json": text})
        else:
            batch.delete(reference, option=unchanged)
        for number in range(len(rest), old.parts):
            batch.delete(_part(reference, number))
        return len(rest)

    def _query(self, query: Query) -> Any:
        found = self._collection(query.shelf)
        direction = "DESCENDING" if query.descending else "ASCENDING"
        column = f"ix.{field_name(query.field)}" if query.field else _ID
        if query.terms:
            found = found.where(filter=FieldFilter("terms", "array_contains_any", list(query.terms)))
        for bound, operator in ((query.low, ">="), (query.high, "<=")):
            if bound is not None:
                value = bound if query.field else self._reference(query.shelf.key(bound))
                found = found.where(filter=FieldFilter(column, operator, value))
        if query.field:
            found = found.order_by(column, direction=direction)
        found = found.order_by(_ID, direction=direction)
        if query.after:
            last = self._reference(query.shelf.key(query.after.id))
            found = found.start_after([query.after.value, last] if query.field else [last])
        return found


async def _reading(attempt: Callable[[], Awaitable[T]]) -> T:
    """Reads again if a record was replaced between its parts."""
    with named_failures():
        return await retrying(attempt)


def _own(version: object) -> _Version:
    assert version is None or isinstance(version, _Version)
    return version or _ABSENT


def _replaced(write: Write) -> _Version:
    return _own(write.over.version if write.over else None)


def _part(reference: Any, number: int) -> Any:
    return reference.collection("parts").document(str(number))
