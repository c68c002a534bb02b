"""The index from each thing to the documents that name it."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from storewright.content.documents.paths import BRIEF, DocPath
from storewright.content.fields.placements import placed_ids
from storewright.content.fields.records import FieldDeclaration
from storewright.content.guards.links import is_relative
from storewright.content.guards.uses import Thing, named_by, reference_keys, referenced_by
from storewright.core.catalogue.tables import Changed, unpack, values_of
from storewright.jsontext import Json

SCHEMA = """
CREATE TABLE uses (
    kind TEXT NOT NULL, name BLOB NOT NULL, document INTEGER NOT NULL, PRIMARY KEY (kind, name, document)
) WITHOUT ROWID;
CREATE INDEX uses_by_document ON uses (document);
"""
# Such a link is filed under its last segment, since where it leads depends on its entry's address.
_RELATIVE = "relative link"
_USERS = "FROM uses JOIN documents ON documents.id = uses.document WHERE kind = ?"

# Gives the fields of a schema or an element; None if there is no such document.
FieldsAt = Callable[[DocPath], list[FieldDeclaration] | None]


def things_of(path: DocPath, values: Json, fields_at: FieldsAt) -> frozenset[Thing]:
    """All that a document names, its references included."""
    if path == BRIEF:
        return frozenset()
    things = named_by(path, values)
    fields: list[FieldDeclaration] = []
    if path.is_content:
        own, shared = (fields_at(DocPath("schemas", name)) for name in path.schema_ids)
        fields = own if own is not None else shared or []
    elif path.folder != "setup":
        return things
    if any(thing.kind == "element" for thing in things):
        elements = {name: fields_at(DocPath("elements", name)) or [] for name in placed_ids(values)}
        return things | referenced_by(values, fields, elements)
    return things | referenced_by(values, fields, {}) if reference_keys(fields) else things


def fields_in(values: Json | None) -> list[FieldDeclaration] | None:
    return None if values is None else values.get("fields") or []


def update(db: sqlite3.Connection, changed: Sequence[Changed]) -> None:
    fields_at = cache(partial(_stored_fields, db))
    outdated = {each.id for each in changed}
    for each in changed:
        if each.id and each.path.folder in ("schemas", "elements"):
            outdated.update(_with_other_references(db, each, fields_at(each.path)))
    for document in sorted(outdated):
        db.execute("DELETE FROM uses WHERE document = ?", (document,))
        row = db.execute("SELECT folder, name, body FROM documents WHERE id = ?", (document,)).fetchone()
        if row:
            things = things_of(DocPath(row[0], row[1]), unpack(row[2]), fields_at)
            db.executemany(
                "INSERT INTO uses VALUES (?, ?, ?)", ((*_filed(each), document) for each in things)
            )


def naming(db: sqlite3.Connection, thing: Thing) -> Iterator[DocPath]:
    """The documents that name the thing, in order."""
    sql = f"SELECT folder, documents.name {_USERS} AND uses.name = ? ORDER BY 1, 2"
    return (DocPath(*row) for row in db.execute(sql, _filed(thing)))


def relative_links(db: sqlite3.Connection, last_segment: str) -> Iterator[tuple[DocPath, str]]:
    """Each entry that has a relative link which ends so, with that link."""
    sql = f"SELECT folder, documents.name, uses.name {_USERS} AND uses.name BETWEEN ? AND ?"
    for folder, name, filed in db.execute(sql, (_RELATIVE, *_starting_with(f"{last_segment}/"))):
        yield DocPath(folder, name), filed.decode(errors="surrogatepass").partition("/")[2]


def has_links_below(db: sqlite3.Connection, prefixes: Sequence[str]) -> bool:
    """Whether any link may lead to an address that starts with one of these."""
    sql = "SELECT 1 FROM uses WHERE kind = ? AND name BETWEEN ? AND ? LIMIT 1"
    ranges = [(_RELATIVE, ""), *(("link", prefix) for prefix in prefixes)]
    return any(db.execute(sql, (kind, *_starting_with(prefix))).fetchone() for kind, prefix in ranges)


def _filed(thing: Thing) -> tuple[str, bytes]:
    if thing.kind == "link" and is_relative(thing.name):
        last_segment = thing.name.rstrip("/").rpartition("/")[2]
        return _RELATIVE, _encoded(f"{last_segment}/{thing.name}")
    return thing.kind, _encoded(thing.name)


def _encoded(name: str) -> bytes:
    # A text in a document may hold half of a surrogate pair, which SQLite's texts cannot.
    return name.encode(errors="surrogatepass")


def _starting_with(prefix: str) -> tuple[bytes, bytes]:
    return _encoded(prefix), _encoded(prefix) + b"\xff"


def _stored_fields(db: sqlite3.Connection, path: DocPath) -> list[FieldDeclaration] | None:
    # A placement may name anything at all.
    return fields_in(values_of(db, path)) if path.id.isprintable() else None


def _with_other_references(
    db: sqlite3.Connection, declaring: Changed, fields: list[FieldDeclaration] | None
) -> list[int]:
    """The documents in which other values are references, now that this schema or element has changed."""
    name = declaring.path.id
    before = fields_in(unpack(declaring.before)) if declaring.before else None
    is_own_schema = declaring.path.folder == "schemas" and name.startswith("general/")
    if not is_own_schema and reference_keys(before or []) == reference_keys(fields or []):
        return []
    if declaring.path.folder == "elements":
        rows = db.execute(
            "SELECT document FROM uses WHERE kind = ? AND name = ?", _filed(Thing("element", name))
        )
        return [document for (document,) in rows]
    collection, _, only = name.removeprefix("general/").partition("/")
    found = []
    for folder in folders(db):
        if folder.partition("/")[2] == collection:
            sql = "SELECT id FROM documents WHERE folder = ? AND name BETWEEN ? AND ?"
            found += [row[0] for row in db.execute(sql, (folder, only, only or "\U0010ffff"))]
    return found


def folders(db: sqlite3.Connection) -> Iterator[str]:
    """Each folder that has a document, in order, at one step for each."""
    folder = ""
    while folder := db.execute("SELECT min(folder) FROM documents WHERE folder > ?", (folder,)).fetchone()[0]:
        yield folder


def paths_in(db: sqlite3.Connection, folder: str, updated_since: float | None = None) -> Iterator[DocPath]:
    sql = "SELECT name FROM documents WHERE folder = ?1 AND (?2 IS NULL OR updated >= ?2) ORDER BY name"
    return (DocPath(folder, name) for (name,) in db.execute(sql, (folder, updated_since)))
