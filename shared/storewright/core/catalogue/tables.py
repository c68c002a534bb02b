"""The tables that copy a space's records, and how to read and write them."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from storewright.content.documents.paths import DocPath
from storewright.core.editions.log import DOCUMENTS, Name
from storewright.core.stored import StoredDocument
from storewright.jsontext import Json, as_text

SCHEMA = """
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, folder TEXT NOT NULL, name TEXT NOT NULL,
    rev INTEGER NOT NULL, created REAL NOT NULL, updated REAL, body BLOB NOT NULL, UNIQUE (folder, name)
);
CREATE TABLE records (
    kind TEXT NOT NULL, within TEXT NOT NULL, name TEXT NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (kind, within, name)
) WITHOUT ROWID;
"""
_STORED = "rev, created, updated, body"


class Changed(NamedTuple):
    """A document that an index must look at again. `values_of` gives what it holds now."""

    path: DocPath
    # Its row in `documents`, which no other document ever gets.
    id: int
    # Its former body, for `unpack`; None if it is new.
    before: bytes | None
    is_deleted: bool


def pack(values: Json) -> bytes:
    return zlib.compress(as_text(values).encode(errors="surrogatepass"))


def unpack(body: bytes) -> Json:
    values: Json = json.loads(zlib.decompress(body))
    return values


def values_of(db: sqlite3.Connection, path: DocPath) -> Json | None:
    sql = "SELECT body FROM documents WHERE folder = ? AND name = ?"
    row = db.execute(sql, (path.folder, path.id)).fetchone()
    return unpack(row[0]) if row else None


def read_record(db: sqlite3.Connection, name: Name) -> Json | None:
    """The record's data, as the document store has it."""
    if name.kind == DOCUMENTS:
        sql = f"SELECT {_STORED} FROM documents WHERE folder = ? AND name = ?"
        row = db.execute(sql, (name.within, name.id)).fetchone()
        return _stored_document(*row) if row else None
    row = db.execute("SELECT body FROM records WHERE kind = ? AND within = ? AND name = ?", name).fetchone()
    return json.loads(row[0]) if row else None


def read_shelf(
    db: sqlite3.Connection, kind: str, within: str, low: str, high: str, limit: int
) -> Iterator[tuple[str, Json]]:
    """The id and data of the records from `low` to `high`, in order."""
    bounded = "name BETWEEN ? AND ? ORDER BY name LIMIT ?"
    if kind == DOCUMENTS:
        sql = f"SELECT name, {_STORED} FROM documents WHERE folder = ? AND {bounded}"
        for record_id, *stored in db.execute(sql, (within, low, high, limit)):
            yield record_id, _stored_document(*stored)
    else:
        sql = f"SELECT name, body FROM records WHERE kind = ? AND within = ? AND {bounded}"
        for record_id, body in db.execute(sql, (kind, within, low, high, limit)):
            yield record_id, json.loads(body)


def count_shelf(db: sqlite3.Connection, kind: str, within: str, low: str, high: str) -> int:
    if kind == DOCUMENTS:
        sql = "SELECT count(*) FROM documents WHERE folder = ? AND name BETWEEN ? AND ?"
        return int(db.execute(sql, (within, low, high)).fetchone()[0])
    sql = "SELECT count(*) FROM records WHERE kind = ? AND within = ? AND name BETWEEN ? AND ?"
    return int(db.execute(sql, (kind, within, low, high)).fetchone()[0])


def write_record(db: sqlite3.Connection, name: Name, data: Json | None) -> Changed | None:
    """Saves the record or, with None, removes it. Says what the indexes must know of it, if anything."""
    if name.kind == DOCUMENTS:
        return _write_document(db, DocPath(name.within, name.id), data)
    if data is None:
        db.execute("DELETE FROM records WHERE kind = ? AND within = ? AND name = ?", name)
    else:
        db.execute("REPLACE INTO records VALUES (?, ?, ?, ?)", (*name, json.dumps(data)))
    if name.kind == "graves":
        # How an original was deleted decides whether its translations are shown.
        return Changed(DocPath.stored(name.id), 0, None, is_deleted=True)
    return None


def _write_document(db: sqlite3.Connection, path: DocPath, data: Json | None) -> Changed | None:
    place = (path.folder, path.id)
    old = db.execute("SELECT id, body FROM documents WHERE folder = ? AND name = ?", place).fetchone()
    if data is None:
        if old is None:
            return None
        db.execute("DELETE FROM documents WHERE id = ?", (old[0],))
        return Changed(path, old[0], old[1], is_deleted=True)
    stored = (data["rev"], data["created"], data.get("updated"), pack(data["values"]))
    if old:
        db.execute(f"UPDATE documents SET ({_STORED}) = (?, ?, ?, ?) WHERE id = ?", (*stored, old[0]))
        return Changed(path, old[0], old[1], is_deleted=False)
    sql = f"INSERT INTO documents (folder, name, {_STORED}) VALUES (?, ?, ?, ?, ?, ?)"
    return Changed(path, db.execute(sql, (*place, *stored)).lastrowid or 0, None, is_deleted=False)


def _stored_document(rev: int, created: float, updated: float | None, body: bytes) -> Json:
    document = StoredDocument(rev=rev, values=unpack(body), created=created)
    if updated is not None:
        document["updated"] = updated
    return dict(document)
