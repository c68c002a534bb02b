"""The kinds of record that a backup holds, and how each is indexed again when it is restored."""

from collections.abc import Callable

from storewright.api.contracts.backups import BackupLine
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


def exported(record: Record) -> BackupLine:
    kind, scope = record.key.shelf
    return {"kind": kind, "within": scope.partition("/")[2], "id": record.key.id, "data": record.data}


def restored(line: BackupLine, old_id: str, store_id: str) -> list[Put]:
    """Gives the record under the new store's id, and whatever is derived from it."""
    kind = line["kind"]
    if kind not in KINDS or bool(line["within"]) == (kind in STORE_WIDE):
        raise ValueError(kind)
    line = _with_new_root(line, old_id, store_id)
    data = line["data"]
    key = Key(Shelf(kind, f"{store_id}/{line['within']}".rstrip("/")), line["id"])
    if kind == "documents":
        env, _, folder = line["within"].partition("/")
        puts = [Put(key, data, fields=index_fields(data, folder))]
        path = DocPath(folder, line["id"])
        if path.is_content:
            search = Shelf("search", f"{store_id}/{env}").key(str(path))
            puts.append(Put(search, {}, terms=index_terms(data["values"])))
        return puts
    if kind == "members":
        return [Put(key, data), membership_put(store_id, line["id"])]
    if kind == "serviceState":
        return [Put(key, data, expires=data["until"])]
    return [Put(key, data, fields=_FIELDS[kind](data) if kind in _FIELDS else {})]


def _with_new_root(line: BackupLine, old_id: str, store_id: str) -> BackupLine:
    """Renames the root document, in the records that name it."""
    old_root = f"store/{old_id}"
    root = f"store/{store_id}"
    folder = line["within"].partition("/")[2]
    renamed = line.copy()
    if line["kind"] == "documents" and folder == "store" and line["id"] == old_id:
        renamed["id"] = store_id
    elif line["kind"] in ("unpublished", "journal") and line["id"].partition("\t")[0] == old_root:
        renamed["id"] = root + line["id"].removeprefix(old_root)
        if line["kind"] == "journal":
            renamed["data"] = line["data"] | {"path": root}
    return renamed
