"""A store's records as a backup's lines, and how each is indexed again when it is restored."""

import time
from collections.abc import Callable
from typing import cast

from storewright.api.contracts.backups import BackupLine
from storewright.core.access.members import membership_put
from storewright.core.backups.chats import CHAT_KINDS, restored_chat
from storewright.core.backups.wallets import WALLET
from storewright.core.commits.receipts import KEPT_SECONDS
from storewright.core.form_entries import entry_fields
from storewright.core.journal.records import change_fields, revision_fields
from storewright.core.owned import OWNED
from storewright.core.publishing.releases.records import Release, new_release_puts
from storewright.jsontext import Json
from storewright.storage.records import Key, Put, Record, Shelf

KINDS = tuple(kind for kind, owned in OWNED.items() if owned.is_backed_up)
_FIELDS: dict[str, Callable[[Json], dict[str, str]]] = {
    "changes": change_fields,
    "journal": revision_fields,
    "customers": entry_fields,
}


def exported(record: Record) -> BackupLine:
    kind, scope = record.key.shelf
    within = scope if kind in CHAT_KINDS else scope.partition("/")[2]
    return {"kind": kind, "within": within, "id": record.key.id, "data": record.data}


def restored(line: BackupLine, old_id: str, store_id: str) -> list[Put]:
    """Gives the record under the new store's id, and whatever is derived from it."""
    kind = line["kind"]
    if kind == WALLET:
        # The restore's last step decides what the wallet holds.
        return []
    if kind in CHAT_KINDS:
        return [restored_chat(line, old_id, store_id)]
    if kind not in (*KINDS, "receipts") or bool(line["within"]) == OWNED[kind].is_store_wide:
        raise ValueError(kind)
    line = _with_new_root(line, old_id, store_id)
    data = line["data"]
    key = Key(Shelf(kind, f"{store_id}/{line['within']}".rstrip("/")), line["id"])
    if kind == "documents" and not _is_document(data):
        raise ValueError(line["id"])
    if kind == "members":
        return [Put(key, data), membership_put(store_id, line["id"])]
    if kind == "releases":
        return new_release_puts(store_id, cast(Release, data))
    if kind == "releasePins":
        return [Put(key, data, expires=data["expires"])]
    if kind == "serviceState":
        return [Put(key, data, expires=data["until"])]
    if kind == "receipts":
        return [Put(key, data, expires=time.time() + KEPT_SECONDS)]
    return [Put(key, data, fields=_FIELDS[kind](data) if kind in _FIELDS else {})]


def _is_document(data: Json) -> bool:
    """One that is not would keep its whole space's catalogue from being built."""
    is_timed = all(isinstance(data.get(name, 0), int | float) for name in ("created", "updated"))
    return (
        is_timed and "created" in data and isinstance(data["rev"], int) and isinstance(data["values"], dict)
    )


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
