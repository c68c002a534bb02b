"""Read, decide, commit: saves only if all that was read to decide is still so."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import TypeVar

from storewright.errors import ApiError
from storewright.storage.records import (
    Contended,
    DocumentStore,
    Guard,
    Key,
    Moment,
    Query,
    Record,
    SameCount,
    SameMatches,
    SameVersion,
    Shelf,
    Write,
    retrying,
    versions_of,
)

T = TypeVar("T")


class GuardedStore:
    """A store for one attempt. It notes each read, of an absent record too, and its commit guards them."""

    def __init__(self, documents: DocumentStore) -> None:
        # For reads that only advise, such as a long scan for a warning: a change there is no reason to retry.
        self.unguarded = documents
        self._versions: dict[Key, object] = {}
        self._queries: list[SameMatches | SameCount] = []
        self._saw_a_change = False

    async def get_many(self, keys: Sequence[Key]) -> list[Record | None]:
        records = await self.unguarded.get_many(keys)
        for key, record in zip(keys, records, strict=True):
            self._note(key, record)
        return records

    async def query(self, query: Query) -> list[Record]:
        records = await self.unguarded.query(query)
        self._queries.append(SameMatches(query, versions_of(records)))
        return records

    async def count(self, query: Query) -> int:
        count = await self.unguarded.count(query)
        self._queries.append(SameCount(query, count))
        return count

    async def below(self, top: Shelf, after: Key | None, limit: int) -> list[Record]:
        raise TypeError("A read across shelves cannot be guarded. Query each shelf, or read `unguarded`.")

    async def commit(self, writes: Sequence[Write | Guard]) -> list[Record]:
        written = {write.key: write.over for write in writes if isinstance(write, Write)}
        if self._saw_a_change:
            raise Contended
        for key, over in written.items():
            if key in self._versions and self._versions[key] != _version(over):
                raise Contended
        # A write is its own guard.
        guards = [SameVersion(key, version) for key, version in self._versions.items() if key not in written]
        records = await self.unguarded.commit([*writes, *guards, *self._queries])
        self._versions.clear()
        self._queries.clear()
        return records

    def moment(self, name: str | None = None) -> AbstractAsyncContextManager[Moment]:
        raise TypeError("A moment cannot be guarded. Take it from `unguarded`.")

    async def aclose(self) -> None:
        """The store underneath belongs to whoever made it."""

    async def is_current(self) -> bool:
        """Whether everything read so far is still as it was."""
        fresh = await self.unguarded.get_many(list(self._versions))
        if self._saw_a_change or list(map(_version, fresh)) != list(self._versions.values()):
            return False
        for guard in self._queries:
            if isinstance(guard, SameCount):
                if await self.unguarded.count(guard.query) != guard.count:
                    return False
            elif versions_of(await self.unguarded.query(guard.query)) != guard.versions:
                return False
        return True

    def _note(self, key: Key, record: Record | None) -> None:
        if self._versions.setdefault(key, _version(record)) != _version(record):
            self._saw_a_change = True


def unguarded(documents: DocumentStore) -> DocumentStore:
    """The store underneath a guarded one; any other store itself."""
    return documents.unguarded if isinstance(documents, GuardedStore) else documents


async def guarding(documents: DocumentStore, attempt: Callable[[GuardedStore], Awaitable[T]]) -> T:
    """Runs `attempt`, which reads and commits through the store that it is given, until its reads hold."""

    async def once() -> T:
        guarded = GuardedStore(documents)
        try:
            return await attempt(guarded)
        except ApiError as refusal:
            # A refusal commits nothing, so nothing else would notice that its reads straddled a write.
            if refusal.status < 500 and not await guarded.is_current():
                raise Contended from refusal
            raise

    return await retrying(once)


def _version(record: Record | None) -> object:
    return record.version if record else None
