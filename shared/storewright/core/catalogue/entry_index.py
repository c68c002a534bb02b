"""The index behind listings and search: which documents have each fact, and each word.

An entry has one number in all its locales, so the sets of two locales can be joined. What is indexed
depends on the original, the schema, the templates and elements, the default locale and the time zone, so a
change of any is followed.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import tzinfo
from functools import partial
from typing import TypeVar

from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import declarations
from storewright.content.fields.places import in_other_zone
from storewright.content.fields.public import PublicFields, listing_template_id
from storewright.content.fields.search import BREAK, divided_texts, searched_texts, spaced_words
from storewright.content.guards.uses import Thing
from storewright.core.catalogue import bits, uses
from storewright.core.catalogue.facts import Fact, columns_of, facts_about, facts_of, is_indexed_key
from storewright.core.catalogue.readings import EVERY_READING, STORED, Documents
from storewright.core.catalogue.tables import Changed
from storewright.jsontext import Json, same

SCHEMA = """
-- The folders of one collection share a numbering, which has the id of the first of them.
CREATE TABLE folders (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, numbering INTEGER NOT NULL);
CREATE TABLE numbers (
    numbering INTEGER NOT NULL, name TEXT NOT NULL, number INTEGER NOT NULL, PRIMARY KEY (numbering, name)
) WITHOUT ROWID;
CREATE UNIQUE INDEX numbers_in_order ON numbers (numbering, number);
CREATE TABLE fields (
    id INTEGER PRIMARY KEY, folder INTEGER NOT NULL, key TEXT NOT NULL, UNIQUE (folder, key)
);
CREATE TABLE facts (
    field INTEGER NOT NULL, place TEXT NOT NULL, form INTEGER NOT NULL, written TEXT NOT NULL,
    readings INTEGER NOT NULL, entries NOT NULL, PRIMARY KEY (field, place, form, written, readings)
) WITHOUT ROWID;
-- Words in the first column take the least room. `unshown` has those that visitors may not search.
CREATE VIRTUAL TABLE words USING fts5(body, title, unshown, content = '', columnsize = 0, tokenize = 'ascii');
"""
# A row of `words` has as its id its folder's, then its readings, then its entry's number.
FOLDER_SHIFT = 35
READINGS_SHIFT = 32
# Ends each title, so that a search can ask for a whole one.
TITLE_END = BREAK * 2

# How much is gathered before it is written.
_MAX_WAITING_FACTS = 50_000
_MAX_WAITING_CHARACTERS = 2_000_000
_FACT_ROW = "field = ?1 AND place = ?2 AND form = ?3 AND written = ?4 AND readings = ?5"

T = TypeVar("T", bound=Hashable)
_Readings = dict[int, Json]
# For each reading that differs: the title, the text that visitors are shown, and the rest.
_Texts = set[tuple[int, tuple[str, str, str]]]
# By folder, readings and fact: the entries' numbers.
_WaitingFacts = defaultdict[tuple[int, int, Fact], list[int]]


def update(db: sqlite3.Connection, changed: Sequence[Changed]) -> None:
    former = {each.path: each.before for each in changed if each.id}
    if not former:
        return
    before = Documents(db, former)
    after = Documents(db)
    if before.zone != after.zone:
        _move_times(db, after.zone)
    writer = _Writer(db, after.zone)
    gone = []
    placing = _placing_changed_elements(db, former, before, after)
    for path in sorted(_affected(db, [*former, *placing], before, after)):
        old = before.readings(path)
        new = after.readings(path)
        old_texts = partial(_texts, path, old, before)
        new_texts = partial(_texts, path, new, after)
        if not same(old, new):
            writer.replace_facts(path, old, new)
            writer.replace_words(path, old_texts(), new_texts())
        elif new and path.is_content and (placing or before.public_of(path) != after.public_of(path)):
            writer.replace_words(path, old_texts(), new_texts())
        if old and not new:
            gone.append(path)
    writer.flush()
    for path in gone:
        writer.free_number(path)


def _placing_changed_elements(
    db: sqlite3.Connection, paths: Iterable[DocPath], before: Documents, after: Documents
) -> set[DocPath]:
    """The documents that place an element whose HTML has changed, even through other elements."""
    names = (path.id for path in paths if path.folder == "elements")
    pending = [name for name in names if before.element_html(name) != after.element_html(name)]
    placing: set[DocPath] = set()
    while pending:
        found = set(uses.naming(db, Thing("element", pending.pop()))) - placing
        placing |= found
        pending += [path.id for path in found if path.folder == "elements"]
    return placing


def _affected(
    db: sqlite3.Connection, paths: list[DocPath], before: Documents, after: Documents
) -> set[DocPath]:
    """The documents that may read differently now."""
    affected = {path for path in paths if path.folder != "store"}
    folders = [DocPath(name, "") for (name,) in db.execute("SELECT name FROM folders")]
    whole = set()
    translated: defaultdict[str, list[str]] = defaultdict(list)
    for each in folders:
        if each.is_content and before.default_locale != after.default_locale:
            whole.add(each.folder)
        elif each.is_content and each.locale != after.default_locale:
            translated[each.collection].append(each.folder)
    for path in paths:
        if path.folder == "schemas" and path.id.startswith("general/"):
            collection, _, name = path.id.removeprefix("general/").partition("/")
            affected.update(DocPath(folder, name) for folder in translated[collection])
        elif path.folder == "schemas":
            if _shared_by(before.schema(path.id)) != _shared_by(after.schema(path.id)):
                whole.update(translated[path.id])
        elif path.is_content and path.locale == after.default_locale:
            affected.update(DocPath(folder, path.id) for folder in translated[path.collection])
    names_changed = {path.id for path in paths if path.folder in ("schemas", "templates/web")}
    listed = {each.collection for each in folders if each.is_content}
    for name in names_changed | {each for each in listed if listing_template_id(each) in names_changed}:
        collection, _, entry = name.removeprefix("general/").partition("/")
        own = [each.folder for each in folders if each.is_content and each.collection == collection]
        if entry:
            affected.update(DocPath(folder, entry) for folder in own)
        elif own and _shows_otherwise(db, own, before.public_in(collection), after.public_in(collection)):
            whole.update(own)
    for folder in whole:
        names = db.execute("SELECT name FROM documents WHERE folder = ?", (folder,))
        affected.update(DocPath(folder, name) for (name,) in names)
    return affected


def _shows_otherwise(
    db: sqlite3.Connection, folders: list[str], old: PublicFields, new: PublicFields
) -> bool:
    """Whether visitors are now shown other fields, of those that these folders' entries have."""
    if old.private != new.private or old.printed is None or new.printed is None:
        return old != new
    sql = "SELECT key FROM fields WHERE folder = (SELECT id FROM folders WHERE name = ?)"
    keys = {key for folder in folders for (key,) in db.execute(sql, (folder,))}
    changed = {each.steps[0] for each in old.shown ^ new.shown if each.steps}
    return any(
        isinstance(key, int) or key in keys or "." in key or not is_indexed_key(key) for key in changed
    )


def _shared_by(schema: Json | None) -> list[tuple[str, str, bool]]:
    """All in a schema that decides what a translation takes from its original."""
    declared = dict(declarations(schema["fields"] if schema else []))
    general = [f"{key}." for key, field in declared.items() if field.get("general")]
    return [
        (key, field["kind"], bool(field.get("general")))
        for key, field in declared.items()
        if any(each.startswith(f"{key}.") for each in general)
    ]


def _move_times(db: sqlite3.Connection, zone: tzinfo) -> None:
    db.create_function("in_other_zone", 1, lambda place: in_other_zone(place, zone), deterministic=True)
    db.execute("UPDATE facts SET place = in_other_zone(place) WHERE place GLOB 's????-??-??t*s*'")


def _by_readings(readings: _Readings, parts_of: Callable[[Json], Iterable[T]]) -> Iterator[tuple[int, T]]:
    """Each part of a document once, with the readings that have it."""
    distinct: list[tuple[int, Json]] = []
    for reading, values in readings.items():
        for index, (others, known) in enumerate(distinct):
            if same(values, known):
                distinct[index] = (others | reading, known)
                break
        else:
            distinct.append((reading, values))
    found: dict[T, int] = {}
    for mask, values in distinct:
        if not found:
            found = dict.fromkeys(parts_of(values), mask)
            continue
        for part in parts_of(values):
            found[part] = found.get(part, 0) | mask
    return zip(found.values(), found, strict=True)


def _facts(readings: _Readings) -> set[tuple[int, Fact]]:
    if not readings:
        return set()
    about = ((EVERY_READING, fact) for fact in facts_about(readings[STORED]))
    return {*_by_readings(readings, facts_of), *about}


def _texts(path: DocPath, readings: _Readings, documents: Documents) -> _Texts:
    def texts(values: Json) -> list[tuple[str, str, str]]:
        # A slug that is only the entry's id was not written by anyone.
        written = values | {"slug": None} if values.get("slug") == path.id else values
        if path.is_content:
            return [divided_texts(path, written, documents.public_of(path), documents.element_html)]
        return [(*searched_texts(path, written), "")]

    return set(_by_readings(readings, texts))


class _Writer:
    """Gathers the differences of many documents, so that a fact that they share is written once."""

    def __init__(self, db: sqlite3.Connection, zone: tzinfo) -> None:
        self._db = db
        self._zone = zone
        self._folders = {name: (own, shared) for own, name, shared in db.execute("SELECT * FROM folders")}
        self._numberings = {DocPath(name, "").family: ids[1] for name, ids in self._folders.items()}
        self._fields: dict[tuple[int, str], int] = {}
        self._removed: _WaitingFacts = defaultdict(list)
        self._added: _WaitingFacts = defaultdict(list)
        self._old_words: list[tuple[int, str, str, str]] = []
        self._new_words: list[tuple[int, str, str, str]] = []
        self._characters = 0
        db.create_function("joined", 2, bits.joined, deterministic=True)
        db.create_function("less", 2, bits.without, deterministic=True)

    def replace_facts(self, path: DocPath, old: _Readings, new: _Readings) -> None:
        folder, numbering = self._folder(path)
        number = self._number(numbering, path.id)
        old_facts = _facts(old)
        new_facts = _facts(new)
        for waiting, facts in ((self._removed, old_facts - new_facts), (self._added, new_facts - old_facts)):
            for readings, fact in facts:
                waiting[folder, readings, fact].append(number)

    def replace_words(self, path: DocPath, old_texts: _Texts, new_texts: _Texts) -> None:
        folder, numbering = self._folder(path)
        number = self._number(numbering, path.id)
        for rows, texts in (
            (self._old_words, old_texts - new_texts),
            (self._new_words, new_texts - old_texts),
        ):
            for readings, (title, body, unshown) in texts:
                row_id = folder << FOLDER_SHIFT | readings << READINGS_SHIFT | number
                rows.append(
                    (row_id, f"{spaced_words(title)} {TITLE_END}", spaced_words(body), spaced_words(unshown))
                )
                self._characters += len(title) + len(body) + len(unshown)
        waiting_facts = len(self._added) + len(self._removed)
        if waiting_facts > _MAX_WAITING_FACTS or self._characters > _MAX_WAITING_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        db = self._db
        removed = self._rows(self._removed)
        db.executemany(f"UPDATE facts SET entries = less(entries, ?6) WHERE {_FACT_ROW}", removed)
        db.executemany(f"DELETE FROM facts WHERE {_FACT_ROW} AND entries = ''", (row[:5] for row in removed))
        db.executemany(
            "DELETE FROM fields WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM facts WHERE field = ?1)",
            {row[:1] for row in removed},
        )
        self._fields.clear()
        db.executemany(
            "INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET entries = joined(entries, excluded.entries)",
            self._rows(self._added),
        )
        # FTS5 starts a new segment whenever an id is lower than the last.
        forget = "INSERT INTO words (words, rowid, title, body, unshown) VALUES ('delete', ?, ?, ?, ?)"
        db.executemany(forget, sorted(self._old_words))
        db.executemany(
            "INSERT INTO words (rowid, title, body, unshown) VALUES (?, ?, ?, ?)", sorted(self._new_words)
        )
        for waiting in (self._removed, self._added, self._old_words, self._new_words):
            waiting.clear()
        self._characters = 0

    def free_number(self, path: DocPath) -> None:
        """Forgets the entry, unless it has a document in another locale."""
        self._db.execute(
            "DELETE FROM numbers WHERE numbering = ?1 AND name = ?2 AND NOT EXISTS (SELECT 1 FROM folders "
            "CROSS JOIN documents ON folder = folders.name AND documents.name = ?2 WHERE numbering = ?1)",
            (self._folder(path)[1], path.id),
        )

    def _rows(self, waiting: _WaitingFacts) -> list[tuple[int, str, int, str, int, bits.Packed]]:
        rows = []
        for (folder, readings, (key, form, value, _)), numbers in waiting.items():
            place, written = columns_of(form, value, self._zone)
            rows.append(
                (self._field(folder, key), place, form, written, readings, bits.packed_numbers(numbers))
            )
        return sorted(rows, key=lambda row: row[:2])

    def _folder(self, path: DocPath) -> tuple[int, int]:
        """The ids of the path's folder, and of its numbering."""
        if path.folder not in self._folders:
            own = len(self._folders) + 1
            numbering = self._numberings.setdefault(DocPath(path.folder, "").family, own)
            self._folders[path.folder] = (own, numbering)
            self._db.execute(
                "INSERT INTO folders (name, id, numbering) VALUES (?, ?, ?)",
                (path.folder, *self._folders[path.folder]),
            )
        return self._folders[path.folder]

    def _number(self, numbering: int, name: str) -> int:
        find = "SELECT number FROM numbers WHERE numbering = ? AND name = ?"
        if row := self._db.execute(find, (numbering, name)).fetchone():
            return int(row[0])
        last = self._db.execute(
            "SELECT max(number) FROM numbers WHERE numbering = ?", (numbering,)
        ).fetchone()
        number = 0 if last[0] is None else int(last[0]) + 1
        self._db.execute("INSERT INTO numbers VALUES (?, ?, ?)", (numbering, name, number))
        return number

    def _field(self, folder: int, key: str) -> int:
        if (folder, key) not in self._fields:
            self._db.execute("INSERT OR IGNORE INTO fields (folder, key) VALUES (?, ?)", (folder, key))
            find = "SELECT id FROM fields WHERE folder = ? AND key = ?"
            self._fields[folder, key] = self._db.execute(find, (folder, key)).fetchone()[0]
        return self._fields[folder, key]
