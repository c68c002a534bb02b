"""The index of what decides each entry's place in the sitemap, which so reads no entry whole."""

import json
import sqlite3
from collections.abc import Iterator, Sequence

from storewright.content.documents.keys import value_at
from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import SCHEMA_STAMP
from storewright.content.routing.records import RedirectRule
from storewright.core.catalogue.tables import Changed, values_of
from storewright.ids import digest
from storewright.jsontext import Json

SCHEMA = """
CREATE TABLE sitemap_facts (
    collection TEXT NOT NULL, spread INTEGER NOT NULL, name TEXT NOT NULL, locale TEXT NOT NULL,
    facts TEXT NOT NULL, PRIMARY KEY (collection, spread, name, locale)
) WITHOUT ROWID;
CREATE TABLE overriding_redirects (name TEXT PRIMARY KEY, rule TEXT NOT NULL) WITHOUT ROWID;
"""
# Each entry has a number below this. They are evenly spread, and follow from nothing but its id.
SPREAD = 2**32
_KEPT = ("slug", "status", "publishAt", SCHEMA_STAMP)
_WITHIN = "FROM sitemap_facts WHERE collection = ? AND spread >= ? AND spread < ?"


def update(db: sqlite3.Connection, changed: Sequence[Changed]) -> None:
    for each in changed:
        if each.path.is_content:
            _update_entry(db, each.path)
        elif each.path.folder == "redirects":
            db.execute("DELETE FROM overriding_redirects WHERE name = ?", (each.path.id,))
            if (rule := values_of(db, each.path)) and rule.get("overridePage"):
                db.execute("INSERT INTO overriding_redirects VALUES (?, ?)", (each.path.id, json.dumps(rule)))


def _update_entry(db: sqlite3.Connection, path: DocPath) -> None:
    key = (path.collection, int(digest(path.id)[:8], 16), path.id, path.locale)
    values = values_of(db, path)
    if values is None or values.get("status") == "draft":
        db.execute("DELETE FROM sitemap_facts WHERE (collection, spread, name, locale) = (?, ?, ?, ?)", key)
    else:
        db.execute("REPLACE INTO sitemap_facts VALUES (?, ?, ?, ?, ?)", (*key, json.dumps(_facts(values))))


def overrides(db: sqlite3.Connection) -> dict[str, RedirectRule]:
    """The redirects that hide a page, by the address that each is from."""
    rules = (json.loads(rule) for (rule,) in db.execute("SELECT rule FROM overriding_redirects"))
    return {rule["from"]: rule for rule in rules}


def count(db: sqlite3.Connection, collection: str, spread: range) -> int:
    """How many documents, in all locales, the entries in this range have. Drafts are left out."""
    return int(
        db.execute(f"SELECT count(*) {_WITHIN}", (collection, spread.start, spread.stop)).fetchone()[0]
    )


def in_batches(
    db: sqlite3.Connection, collection: str, spread: range, size: int
) -> Iterator[list[tuple[DocPath, Json]]]:
    """Those documents, entry by entry, with only the values that say whether and where it is listed."""
    sql = f"SELECT locale, name, facts {_WITHIN} ORDER BY spread, name, locale"
    rows = db.execute(sql, (collection, spread.start, spread.stop))
    while batch := rows.fetchmany(size):
        yield [(DocPath(f"{locale}/{collection}", name), json.loads(facts)) for locale, name, facts in batch]


def _facts(values: Json) -> Json:
    facts = {key: values[key] for key in _KEPT if key in values}
    if value_at(values, ["seo", "noindex"]) is True:
        facts["seo"] = {"noindex": True}
    return facts
