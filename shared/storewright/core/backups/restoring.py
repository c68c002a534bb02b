"""The routes that make a new store from a backup. It does not exist until the last of them."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pydantic import Field

from storewright.api.clients.backups import BlobId
from storewright.api.contracts.route import StoreBody, StoreId
from storewright.content.documents.limits import JsonParser
from storewright.core.access.members import membership_put
from storewright.core.backups.kinds import KINDS, restored
from storewright.core.backups.reading import records_of
from storewright.core.calls import Call, Route, Routes
from storewright.core.files.upload_start import UPLOAD_SECONDS
from storewright.core.stores import STORES
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.jsontext import Json
from storewright.storage.records import Delete, Put, Record, get, in_halves, retrying


class RestoreBody(StoreBody):
    restore_id: str = Field(max_length=100)


class LinesBody(RestoreBody):
    from_store_id: StoreId
    lines: list[str] = Field(max_length=200)


class BlobBody(RestoreBody):
    blob: BlobId
    size: int = Field(ge=0)
    md5: str = Field(max_length=32)


async def begin(call: Call, body: StoreBody) -> Json:
    """Reserve the id, and clear what an earlier, unfinished restore left under it."""
    call.caller.require_operator()
    key, restore_id = STORES.key(body.store_id), new_id("rst")

    async def reserve() -> None:
        old = await get(call.documents, key)
        if old and "restoring" not in old.data:
            raise ApiError("conflict", f'The store "{body.store_id}" exists already. Choose another id.')
        await call.documents.commit([Put(key, {"restoring": restore_id}, old)])

    async def clear() -> None:
        for kind in (*KINDS, "search"):
            while left := await records_of(call.documents, kind, body.store_id):
                places = [
                    membership_put(body.store_id, each.key.id).key for each in left if kind == "members"
                ]
                left += filter(None, await call.documents.get_many(places))
                await in_halves([Delete(record) for record in left], call.documents.commit)

    await retrying(reserve)
    await retrying(clear)
    return {"restoreId": restore_id}


async def records(call: Call, body: LinesBody) -> Json:
    """Safe to repeat."""
    call.caller.require_operator()
    await in_halves(_puts(body), partial(_save, call, body, {"restoring": body.restore_id}))
    return {"saved": len(body.lines)}


async def finish(call: Call, body: LinesBody) -> Json:
    """Takes the root documents, with which the store begins to exist."""
    call.caller.require_operator()
    await _save(call, body, {"created": time.time()}, _puts(body))
    return {"saved": len(body.lines)}


async def blob(call: Call, body: BlobBody) -> Json:
    """An `uploadUrl` for a blob, unless it is there whole."""
    await _reservation(call, body)
    name = f"{body.store_id}/{body.blob}"
    if not body.size:
        await call.blobs.put(name, b"")
    if (facts := await call.blobs.facts(name)) and (facts.size, facts.md5) == (body.size, body.md5):
        return {}
    await call.blobs.delete(name)
    return {"uploadUrl": await call.blobs.open_upload(name, body.size, None, UPLOAD_SECONDS)}


async def _reservation(call: Call, body: RestoreBody) -> Record:
    call.caller.require_operator()
    record = await get(call.documents, STORES.key(body.store_id))
    if record is None or record.data.get("restoring") != body.restore_id:
        raise ApiError("conflict", f'Another restore has taken "{body.store_id}", or this one has ended.')
    return record


async def _save(call: Call, body: LinesBody, state: Json, puts: Sequence[Put]) -> None:
    async def attempt() -> None:
        reservation = await _reservation(call, body)
        olds = await call.documents.get_many([put.key for put in puts])
        writes = [replace(put, over=old) for put, old in zip(puts, olds, strict=True)]
        # Rewritten each time, so that a restore which has lost the id can save nothing.
        await call.documents.commit([Put(reservation.key, state, reservation), *writes])

    await retrying(attempt)


def _puts(body: LinesBody) -> Sequence[Put]:
    try:
        lines = list(map(JsonParser().parse, body.lines))
        return [put for line in lines for put in restored(line, body.from_store_id, body.store_id)]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ApiError(
            "invalid", "A record in this backup is damaged, or is from a newer Storewright."
        ) from None


ROUTES: Routes = {
    "/project/restore/begin": Route(StoreBody, "settings.write", begin),
    "/project/restore/records": Route(LinesBody, "settings.write", records),
    "/project/restore/blob": Route(BlobBody, "settings.write", blob),
    "/project/restore/finish": Route(LinesBody, "settings.write", finish),
}
