"""The kinds of record that a backup holds, and how each is indexed again when it is restored.

A record in a backup is `{kind, within, id, data}`: nothing in it depends on the database, and only its
root document's path on the store's id.
"""

from collections.abc import Callable

from storewright.content.documents.paths import DocPath
from storewright.content.fields.search import index_terms
from storewright.core.access.members import membership_put
from storewright.core.commits.indexing import index_fields
from storewright.core.form_entries import entry_fields
from storewright.core.journal import change_fields, revision_fields
from storewright.jsontext import Json
from storewright.storage.records import Key, Put, Record, Shelf

# Each has one shelf for the whole store. Every other kind has shelves below it.
STORE_WIDE = ("members", "changes")
KINDS = (
    *STORE_WIDE,
    "documents",
    "graves",
    "unpublished",
    "slugs",
    "formerSlugs",
    "formerRoutes",
    "journal",
    "customers",
    "stock",
    "serviceVersions",
    "serviceState",
)
_FIELDS: dict[str, Callable[[Json], dict[str, str]]] = {
    "changes": change_fields,
    "journal": revision_fields,
    "customers": entry_fields,
}


def exported(record: Record) -> Json:
    kind, scope = record.key.shelf
    return {"kind": kind, "within": scope.partition("/")[2], "id": record.key.id, "data": record.data}


def restored(line: Json, old_id: str, store_id: str) -> list[Put]:
    """The record under the new store's id, and whatever is derived from it."""
    kind, within, record_id, data = line["kind"], line["within"], line["id"], line["data"]
    if kind not in KINDS or bool(within) == (kind in STORE_WIDE):
        raise ValueError(kind)
    env, _, folder = within.partition("/")
    old_root, root = f"store/{old_id}", f"store/{store_id}"
    if (kind, folder, record_id) == ("documents", "store", old_id):
        record_id = store_id
    elif kind in ("unpublished", "journal") and record_id.partition("\t")[0] == old_root:
        record_id = root + record_id.removeprefix(old_root)
        data = data | ({"path": root} if kind == "journal" else {})
    key = Key(Shelf(kind, f"{store_id}/{within}".rstrip("/")), record_id)
    fields = _FIELDS[kind](data) if kind in _FIELDS else {}
    if kind == "documents":
        fields = index_fields(data, folder)
    puts = [Put(key, data, fields=fields, expires=data["until"] if kind == "serviceState" else None)]
    if kind == "documents" and (path := DocPath(folder, record_id)).is_content:
        search = Shelf("search", f"{store_id}/{env}").key(str(path))
        puts.append(Put(search, {}, terms=index_terms(data["values"])))
    return [*puts, membership_put(store_id, record_id)] if kind == "members" else puts
