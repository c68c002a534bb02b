"""The routes that make a new store from a backup. It does not exist until the last of them."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TypedDict

from storewright.api.contracts import backups
from storewright.api.contracts.backups import (
    BackupLine,
    BegunRestore,
    BlobDestination,
    RestoreBlobBody,
    RestoredRecords,
    RestoreRecordsBody,
    RestoringBody,
)
from storewright.api.contracts.route import StoreBody
from storewright.content.documents.limits import JsonParser
from storewright.core.access.members import membership_put
from storewright.core.backups.kinds import KINDS, restored
from storewright.core.backups.reading import records_of
from storewright.core.calls import Call, implements
from storewright.core.files.upload_start import UPLOAD_SECONDS
from storewright.core.stores import STORES
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.storage.records import Delete, Put, Record, get, in_halves, retrying


class _StoreState(TypedDict, total=False):
    """A store's record has `restoring`, the restore's id, until it has `created`."""

    restoring: str
    created: float


@implements(backups.BEGIN_RESTORE)
async def begin(call: Call, body: StoreBody) -> BegunRestore:
    key = STORES.key(body.store_id)
    restore_id = new_id("rst")

    async def reserve() -> None:
        old = await get(call.documents, key)
        if old and "restoring" not in old.data:
            raise ApiError("conflict", f'The store "{body.store_id}" exists already. Choose another id.')
        await call.documents.commit([Put(key, {"restoring": restore_id}, old)])

    async def clear() -> None:
        for kind in (*KINDS, "search"):
            while left := await records_of(call.documents, kind, body.store_id):
                if kind == "members":
                    keys = [membership_put(body.store_id, member.key.id).key for member in left]
                    left.extend(record for record in await call.documents.get_many(keys) if record)
                await in_halves([Delete(record) for record in left], call.documents.commit)

    await retrying(reserve)
    await retrying(clear)
    return {"restoreId": restore_id}


@implements(backups.RESTORE_RECORDS)
async def restore_records(call: Call, body: RestoreRecordsBody) -> RestoredRecords:
    state: _StoreState = {"restoring": body.restore_id}
    await in_halves(_puts(body), partial(_save, call, body, state))
    return {"saved": len(body.lines)}


@implements(backups.FINISH_RESTORE)
async def finish(call: Call, body: RestoreRecordsBody) -> RestoredRecords:
    await _save(call, body, {"created": time.time()}, _puts(body))
    return {"saved": len(body.lines)}


@implements(backups.RESTORE_BLOB)
async def restore_blob(call: Call, body: RestoreBlobBody) -> BlobDestination:
    await _reservation(call, body)
    name = f"{body.store_id}/{body.blob}"
    if not body.size:
        await call.blobs.put(name, b"")
    facts = await call.blobs.facts(name)
    if facts and facts.size == body.size and facts.md5 == body.md5:
        return {}
    await call.blobs.delete(name)
    return {"uploadUrl": await call.blobs.open_upload(name, body.size, None, UPLOAD_SECONDS)}


async def _reservation(call: Call, body: RestoringBody) -> Record:
    record = await get(call.documents, STORES.key(body.store_id))
    if record is None or record.data.get("restoring") != body.restore_id:
        raise ApiError("conflict", f'Another restore has taken "{body.store_id}", or this one has ended.')
    return record


async def _save(call: Call, body: RestoreRecordsBody, state: _StoreState, puts: Sequence[Put]) -> None:
    async def attempt() -> None:
        reservation = await _reservation(call, body)
        olds = await call.documents.get_many([put.key for put in puts])
        writes = [replace(put, over=old) for put, old in zip(puts, olds, strict=True)]
        # Rewritten each time, so that a restore which has lost the id can save nothing.
        await call.documents.commit([Put(reservation.key, dict(state), reservation), *writes])

    await retrying(attempt)


def _puts(body: RestoreRecordsBody) -> Sequence[Put]:
    try:
        lines: list[BackupLine] = list(map(JsonParser().parse, body.lines))
        return [put for line in lines for put in restored(line, body.from_store_id, body.store_id)]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ApiError(
            "invalid", "A record in this backup is damaged, or is from a newer Storewright."
        ) from None
