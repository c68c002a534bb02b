"""The document store's protocol: JSON records on shelves, changed only by compare-and-swap."""

import asyncio
import json
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import field, replace
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json, encode

FORMAT = 2
_ATTEMPTS = 30

T = TypeVar("T")


class Shelf(NamedTuple):
    """Records of one `kind` that are queried together, such as one collection in one locale."""

    kind: str
    scope: str = ""

    def key(self, record_id: str) -> "Key":
        return Key(self, record_id)


class Key(NamedTuple):
    shelf: Shelf
    id: str


class Position(NamedTuple):
    """A place in a query's order. `value` is empty when the order is by id alone."""

    value: str
    id: str


@frozen
class Record:
    key: Key
    data: Json
    # Opaque: the back end's proof of which write this was.
    version: object
    sorted_as: str = ""

    @property
    def position(self) -> Position:
        return Position(self.sorted_as, self.key.id)


@frozen
class Put:
    """A write that replaces the record `over` or, without one, creates a record that must not exist."""

    key: Key
    data: Json
    over: Record | None = None
    fields: Mapping[str, str] = field(default_factory=dict)
    terms: Collection[str] = ()
    # The record is removed some time after this moment; until then it can be read.
    expires: float | None = None

    @cached_property
    def encoded(self) -> bytes:
        return encode(self.data)


@frozen
class Delete:
    over: Record

    @property
    def key(self) -> Key:
        return self.over.key


Write = Put | Delete


@frozen
class Query:
    """A shelf's records in order of one index field, or of id; `low` and `high` bound that, inclusively.

    Each shape here is served by a single-field index, so Firestore needs no composite one:
    `terms` (any of them) goes only with the order by id, and `descending` only with a field.
    """

    shelf: Shelf
    field: str | None = None
    low: str | None = None
    high: str | None = None
    terms: Sequence[str] = ()
    descending: bool = False
    after: Position | None = None
    limit: int = 100

    def __post_init__(self) -> None:
        if (self.field and self.terms) or (not self.field and self.descending):
            raise ValueError("This query would need a composite index.")

    def starting_with(self, prefix: str) -> "Query":
        return replace(self, low=prefix, high=prefix + "\U0010ffff")


@frozen
class SameVersion:
    key: Key
    # None if the record must still be absent.
    version: object


@frozen
class SameMatches:
    query: Query
    versions: Sequence[tuple[str, object]]


@frozen
class SameCount:
    query: Query
    count: int


# What a commit has read and does not write. It must still be so, and is left untouched.
Guard = SameVersion | SameMatches | SameCount


class Contended(Exception):
    """A record was not as the commit expected. Nothing was written."""


class TooLarge(ApiError):
    """The commit is more than the database takes at once. Nothing was written."""

    def __init__(self, message: str) -> None:
        super().__init__("too_large", message)


class Moment(NamedTuple):
    """All records as they were at one instant, for reading only."""

    documents: "DocumentStore"
    # Any instance can open the moment by this for an hour. None where it ends with its `async with`.
    name: str | None


class DocumentStore(Protocol):
    async def get_many(self, keys: Sequence[Key]) -> list[Record | None]: ...

    async def query(self, query: Query) -> list[Record]: ...

    async def count(self, query: Query) -> int:
        """How many records match, whatever the limit."""
        ...

    async def below(self, top: Shelf, after: Key | None, limit: int) -> list[Record]:
        """Records of `top`'s kind on every shelf whose scope starts with `top`'s and a slash."""
        ...

    async def commit(self, writes: Sequence[Write | Guard]) -> list[Record]:
        """Applies all, once, or raises `Contended` and applies none. Returns the records that were put."""
        ...

    def moment(self, name: str | None = None) -> AbstractAsyncContextManager[Moment]:
        """Opens the present moment, or the named one. It holds up no writer."""
        ...

    async def aclose(self) -> None: ...


async def get(store: DocumentStore, key: Key) -> Record | None:
    return (await store.get_many([key]))[0]


async def scan(store: DocumentStore, query: Query) -> AsyncIterator[Record]:
    """Every match, fetched `query.limit` at a time."""
    while True:
        page = await store.query(query)
        for record in page:
            yield record
        if len(page) < query.limit:
            return
        query = replace(query, after=page[-1].position)


async def retrying(attempt: Callable[[], Awaitable[T]]) -> T:
    """Runs a read-and-commit until it is not contended."""
    for tried in range(_ATTEMPTS):
        try:
            return await attempt()
        except Contended:
            await pause(tried)
    raise ApiError("conflict", "Too many writers are changing this at once. Nothing was saved; try again.")


async def pause(tried: int) -> None:
    await asyncio.sleep(random.uniform(0, min(1.0, 0.02 * 2**tried)))


async def in_halves(items: Sequence[T], save: Callable[[Sequence[T]], Awaitable[object]]) -> None:
    """Saves items that need not be saved together, in as few commits as halving finds room for."""
    try:
        await save(items)
    except TooLarge:
        if len(items) < 2:
            raise
        await in_halves(items[: len(items) // 2], save)
        await in_halves(items[len(items) // 2 :], save)


def versions_of(records: Sequence[Record]) -> list[tuple[str, object]]:
    return [(record.key.id, record.version) for record in records]


def decode(text: str | bytes, written_as: int) -> Json:
    if written_as > FORMAT:
        raise ApiError(
            "unavailable",
            f"This data is in format {written_as}, from a newer Storewright. Upgrade to open it.",
        )
    data: Json = json.loads(text)
    return data
