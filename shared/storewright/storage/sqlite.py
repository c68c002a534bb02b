"""Records in one SQLite file. Several processes may share it."""

import asyncio
import logging
import secrets
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, asynccontextmanager
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from storewright.errors import ApiError, disk_full, naming_a_full_disk
from storewright.storage.layout import field_name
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
    SameVersion,
    Shelf,
    Write,
    decode,
)
from storewright.storage.sizes import NOTHING, Footprint, check_commit

_SWEEP_EVERY_SECONDS = 3600
_READERS_AWAITED_SECONDS = 2
# Reading this many takes less time than handing the work to the thread.
_FEW_KEYS = 8
# Search terms share the index table, under a name that no field can have.
_TERMS = ""
# SQLite says FULL only when a plain write finds no room. A quota, a limit on a file's size, and no room
# for the log's shared index come as these I/O errors.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
_SCHEMA = """
CREATE TABLE IF NOT EXISTS records (
    shelf TEXT NOT NULL, id TEXT NOT NULL, format INTEGER NOT NULL, version INTEGER NOT NULL,
    expires REAL, json TEXT NOT NULL, PRIMARY KEY (shelf, id)
);
CREATE INDEX IF NOT EXISTS records_by_expiry ON records (expires) WHERE expires IS NOT NULL;
CREATE TABLE IF NOT EXISTS entries (
    shelf TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, id TEXT NOT NULL,
    PRIMARY KEY (shelf, name, value, id),
    FOREIGN KEY (shelf, id) REFERENCES records ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS entries_by_record ON entries (shelf, id);
"""

T = TypeVar("T")
_log = logging.getLogger(__name__)


class SqliteStore:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._swept = 0.0

    async def get_many(self, keys: Sequence[Key]) -> list[Record | None]:
        if len(keys) <= _FEW_KEYS and "_db" in self.__dict__:
            return _get_many(self._reader, keys)
        return await self._run(lambda: _get_many(self._db, keys))

    async def query(self, query: Query) -> list[Record]:
        source, order, parameters = _source(query)
        sorted_as = "e.value" if query.field else "''"
        sql = f"SELECT r.id, r.json, r.format, r.version, {sorted_as} {source} ORDER BY {order} LIMIT ?"

        def read() -> list[Record]:
            rows = self._db.execute(sql, [*parameters, query.limit])
            return [
                Record(query.shelf.key(record_id), decode(text, written_as), version, value)
                for record_id, text, written_as, version, value in rows
            ]

        return await self._run(read)

    async def count(self, query: Query) -> int:
        return await self._run(lambda: self._count(query))

    async def below(self, top: Shelf, after: Key | None, limit: int) -> list[Record]:
        sql = "SELECT shelf, id, json, format, version FROM records WHERE (shelf, id) > (?, ?) AND shelf < ?"
        sql += " ORDER BY shelf, id LIMIT ?"
        start = (_name(after.shelf), after.id) if after else (f"{_name(top)}/", "")
        # "0" is the character after "/".
        rows = await self._run(lambda: self._db.execute(sql, (*start, f"{_name(top)}0", limit)).fetchall())
        return [
            Record(Shelf(*shelf.split(":", 1)).key(record_id), decode(text, written_as), version)
            for shelf, record_id, text, written_as, version in rows
        ]

    async def commit(self, writes: Sequence[Write | Guard]) -> list[Record]:
        return await self._run(lambda: self._commit(writes))

    @asynccontextmanager
    async def moment(self, name: str | None = None) -> AsyncIterator[Moment]:
        # This makes the tables, if nothing has yet.
        await self._run(lambda: self._db)
        async with aclosing(_HeldStore(self._file)) as held:
            await held._run(lambda: held._db)
            yield Moment(held, None)

    async def scrub(self) -> None:
        """Rewrites the file, and empties the write-ahead log: both keep what has been deleted."""

        def rewrite() -> bool:
            self._db.execute("VACUUM")
            # Every writer waits while this waits for readers.
            self._db.execute(f"PRAGMA busy_timeout = {_READERS_AWAITED_SECONDS * 1000}")
            try:
                return not self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            finally:
                self._db.execute("PRAGMA busy_timeout = 30000")

        if not await self._run(rewrite):
            raise ApiError("unavailable", "The database's log cannot be emptied while something reads it.")

    async def aclose(self) -> None:
        if "_reader" in self.__dict__:
            self._reader.close()
        if "_db" in self.__dict__:
            await self._run(self._db.close)
        self._thread.shutdown(wait=False)

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            with naming_a_full_disk():
                return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode not in _NO_ROOM:
                raise
            _log.error("%s cannot grow: %s (%s)", self._file, error, error.sqlite_errorname)
            raise disk_full() from error

    @cached_property
    def _db(self) -> sqlite3.Connection:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self._file, timeout=30, isolation_level=None)
        db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; {_SCHEMA}")
        # 32 MiB each, since a write touches the index at one place for each of its search terms.
        db.executescript("PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 8192")
        return db

    @cached_property
    def _reader(self) -> sqlite3.Connection:
        """The connection for the event loop's thread. With a write-ahead log, no writer makes it wait."""
        return sqlite3.connect(self._file, timeout=30, isolation_level=None)

    def _count(self, query: Query) -> int:
        source, _, parameters = _source(query, reads_records=False)
        return int(self._db.execute(f"SELECT count(*) {source}", parameters).fetchone()[0])

    def _commit(self, steps: Sequence[Write | Guard]) -> list[Record]:
        writes = [step for step in steps if isinstance(step, Write)]
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if not all(self._holds(step) for step in steps if isinstance(step, Guard)):
                raise Contended
            check_commit((write, self._footprint(write.over)) for write in writes)
            written = []
            for write in writes:
                if write.over is not None:
                    self._remove(write.over)
                if isinstance(write, Put):
                    written.append(self._insert(write))
            if (now := time.time()) - self._swept > _SWEEP_EVERY_SECONDS:
                self._swept = now
                self._db.execute("DELETE FROM records WHERE expires < ?", (now,))
            return written

    def _holds(self, guard: Guard) -> bool:
        if isinstance(guard, SameVersion):
            sql = "SELECT version FROM records WHERE shelf = ? AND id = ?"
            row = self._db.execute(sql, (_name(guard.key.shelf), guard.key.id)).fetchone()
            return bool((row[0] if row else None) == guard.version)
        if isinstance(guard, SameCount):
            return self._count(guard.query) == guard.count
        source, order, parameters = _source(guard.query)
        sql = f"SELECT r.id, r.version {source} ORDER BY {order} LIMIT ?"
        return self._db.execute(sql, [*parameters, guard.query.limit]).fetchall() == guard.versions

    def _footprint(self, record: Record | None) -> Footprint:
        if record is None:
            return NOTHING
        key = (_name(record.key.shelf), record.key.id)
        sql = "SELECT length(CAST(json AS BLOB)) FROM records WHERE shelf = ? AND id = ? AND version = ?"
        if (row := self._db.execute(sql, (*key, record.version)).fetchone()) is None:
            raise Contended
        sql = "SELECT name, value FROM entries INDEXED BY entries_by_record WHERE shelf = ? AND id = ?"
        entries = self._db.execute(sql, key).fetchall()
        fields = {field_name(name[1:]): value for name, value in entries if name != _TERMS}
        return Footprint(row[0], fields, [value for name, value in entries if name == _TERMS])

    def _remove(self, record: Record) -> None:
        removed = self._db.execute(
            "DELETE FROM records WHERE shelf = ? AND id = ? AND version = ?",
            (_name(record.key.shelf), record.key.id, record.version),
        )
        if not removed.rowcount:
            raise Contended

    def _insert(self, put: Put) -> Record:
        shelf = _name(put.key.shelf)
        version = secrets.randbits(63)
        inserted = self._db.execute(
            "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (shelf, put.key.id, FORMAT, version, put.expires, put.encoded.decode()),
        )
        if not inserted.rowcount:
            raise Contended
        entries = [(f".{name}", value) for name, value in put.fields.items()]
        entries += [(_TERMS, term) for term in set(put.terms)]
        self._db.executemany(
            "INSERT INTO entries VALUES (?, ?, ?, ?)", [(shelf, *entry, put.key.id) for entry in entries]
        )
        return Record(put.key, put.data, version)


class _HeldStore(SqliteStore):
    """Reads in one transaction, which holds up no writer and ends when this is closed."""

    async def get_many(self, keys: Sequence[Key]) -> list[Record | None]:
        return await self._run(lambda: _records(self._db, keys))

    @cached_property
    def _db(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._file, timeout=30, isolation_level=None)
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        # A transaction sees the database as it is at its first read.
        db.execute("SELECT 1 FROM records LIMIT 1").fetchall()
        return db


def _get_many(db: sqlite3.Connection, keys: Sequence[Key]) -> list[Record | None]:
    with db:
        # One snapshot, as on Firestore, whatever other processes write meanwhile.
        db.execute("BEGIN")
        return _records(db, keys)


def _records(db: sqlite3.Connection, keys: Sequence[Key]) -> list[Record | None]:
    sql = "SELECT json, format, version FROM records WHERE shelf = ? AND id = ?"
    rows = [(key, db.execute(sql, (_name(key.shelf), key.id)).fetchone()) for key in keys]
    return [row and Record(key, decode(row[0], row[1]), row[2]) for key, row in rows]


def _name(shelf: Shelf) -> str:
    return f"{shelf.kind}:{shelf.scope}"


def _source(query: Query, *, reads_records: bool = True) -> tuple[str, str, list[str]]:
    """The FROM and WHERE clauses, the ORDER BY columns, and the parameters."""
    shelf = _name(query.shelf)
    if query.field:
        joined = " CROSS JOIN records r USING (shelf, id)" if reads_records else ""
        source = f"FROM entries e{joined} WHERE e.shelf = ? AND e.name = ?"
        parameters = [shelf, f".{query.field}"]
        columns = ["e.value", "e.id"]
    else:
        source = "FROM records r WHERE r.shelf = ?"
        parameters = [shelf]
        columns = ["r.id"]
    if query.terms:
        marks = ", ".join("?" * len(query.terms))
        source += f" AND r.id IN (SELECT id FROM entries WHERE shelf = ? AND name = ? AND value IN ({marks}))"
        parameters += [shelf, _TERMS, *query.terms]
    low = query.low
    high = query.high
    if query.after:
        # Given both, SQLite seeks to the bound and steps over every earlier page.
        place = query.after[-len(columns)]
        if query.descending and high is not None and place <= high:
            high = None
        elif not query.descending and low is not None and place >= low:
            low = None
    for bound, operator in ((low, ">="), (high, "<=")):
        if bound is not None:
            source += f" AND {columns[0]} {operator} ?"
            parameters.append(bound)
    if query.after:
        marks = ", ".join("?" * len(columns))
        source += f" AND ({', '.join(columns)}) {'<' if query.descending else '>'} ({marks})"
        parameters += query.after[-len(columns) :]
    order = ", ".join(f"{column} {'DESC' if query.descending else 'ASC'}" for column in columns)
    return source, order, parameters
