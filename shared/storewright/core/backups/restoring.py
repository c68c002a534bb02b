"""The routes that make a new store from a backup. It does not exist until the last of them."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import TypedDict

from storewright.api.contracts import backups
from storewright.api.contracts.backups import (
    BackupLine,
    BegunRestore,
    BlobDestination,
    FinishedRestore,
    FinishRestoreBody,
    RestoreAttachmentBody,
    RestoreBlobBody,
    RestoredRecords,
    RestoreRecordsBody,
    RestoringBody,
)
from storewright.api.contracts.route import StoreBody
from storewright.content.documents.limits import JsonParser
from storewright.content.files.names import attachment_blob
from storewright.core.backups.chats import require_own_session, restored_session_id, sessions_behind
from storewright.core.backups.kinds import restored
from storewright.core.backups.wallets import WALLET, RestoredWallet, restored_wallet
from storewright.core.billing.wallet import NANOS, settle_bills, wallet_put
from storewright.core.calls import Call, implements
from storewright.core.due.records import due_put
from storewright.core.editions.appending import SNAPSHOT
from storewright.core.erasing import Eraser, Interrupted
from storewright.core.files.upload_start import UPLOAD_SECONDS
from storewright.core.space import STORES
from storewright.core.store_deletion import require_no_deletion
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.storage.blobs import checked_name
from storewright.storage.chats import SESSIONS
from storewright.storage.records import Put, Record, get, in_halves, retrying


class _StoreState(TypedDict, total=False):
    """A store's record has `restoring`, the restore's id, until it has `created`."""

    restoring: str
    created: float


@implements(backups.BEGIN_RESTORE)
async def begin(call: Call, body: StoreBody) -> BegunRestore:
    key = STORES.key(body.store_id)
    restore_id = new_id("rst")

    async def reserve() -> Record:
        old = await get(call.documents, key)
        if old and "restoring" not in old.data:
            raise ApiError("conflict", f'The store "{body.store_id}" exists already. Choose another id.')
        return (await call.documents.commit([Put(key, {"restoring": restore_id}, old)]))[0]

    await require_no_deletion(call, body.store_id)
    # What an unfinished restore has left. Its blobs stay, and need not be sent again.
    # If another restore takes the id meanwhile, this one's next step says so.
    with suppress(Interrupted):
        await Eraser(call.documents, await retrying(reserve)).records()
    return {"restoreId": restore_id}


@implements(backups.RESTORE_RECORDS)
async def restore_records(call: Call, body: RestoreRecordsBody) -> RestoredRecords:
    state: _StoreState = {"restoring": body.restore_id}
    await in_halves(_puts(body), partial(_save, call, body, state))
    return {"saved": len(body.lines)}


@implements(backups.FINISH_RESTORE)
async def finish(call: Call, body: FinishRestoreBody) -> FinishedRestore:
    await _reservation(call, body)
    wallet = RestoredWallet(0, 0)
    with _refusing_damage():
        for line in _lines(body):
            if line["kind"] == WALLET:
                wallet = await restored_wallet(call, line, body.store_id, is_granted=body.with_balance)
        # Only to count them as usage: the backup's balance is without them, and replaces what they leave.
        await settle_bills(call.documents, body.store_id)
        answer: FinishedRestore = {
            "saved": len(body.lines),
            "balanceUsd": wallet.balance / NANOS,
            "claimedUsd": wallet.claimed / NANOS,
        }
    puts = [*_puts(body), wallet_put(body.store_id, wallet.balance, None)]
    # The site may not save a snapshot, and without one each of its instances reads every record.
    puts += [due_put(SNAPSHOT, body.store_id, time.time(), {"env": env}) for env in ("prod", "demo")]
    await _save(call, body, {"created": time.time()}, puts)
    return answer


@implements(backups.RESTORE_BLOB)
async def restore_blob(call: Call, body: RestoreBlobBody) -> BlobDestination:
    await _reservation(call, body)
    return await _destination(call, body, f"{body.store_id}/{body.blob}")


@implements(backups.RESTORE_ATTACHMENT)
async def restore_attachment(call: Call, body: RestoreAttachmentBody) -> BlobDestination:
    await _reservation(call, body)
    with _refusing_damage():
        old_session_id, attachment = body.blob.split("-")
        session_id = restored_session_id(old_session_id, body.from_store_id, body.store_id)
        name = checked_name(attachment_blob(body.store_id, f"{session_id}/{attachment}"))
    session = await get(call.documents, SESSIONS.key(session_id))
    require_own_session(session.data if session else None, body.store_id)
    return await _destination(call, body, name)


async def _destination(call: Call, body: RestoreBlobBody, name: str) -> BlobDestination:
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
        await _require_own_chats(call, body.store_id, puts)
        olds = await call.documents.get_many([put.key for put in puts])
        writes = [replace(put, over=old) for put, old in zip(puts, olds, strict=True)]
        # Rewritten each time, so that a restore which has lost the id can save nothing.
        await call.documents.commit([Put(reservation.key, dict(state), reservation), *writes])

    await retrying(attempt)


async def _require_own_chats(call: Call, store_id: str, puts: Sequence[Put]) -> None:
    """Chats are not kept below a store's id, so an edited backup could otherwise write into any."""
    new = {put.key: put.data for put in puts}
    keys = list(sessions_behind(new))
    for key, stored in zip(keys, await call.documents.get_many(keys), strict=True):
        require_own_session(stored.data if stored else new.get(key), store_id)


def _lines(body: RestoreRecordsBody) -> list[BackupLine]:
    return list(map(JsonParser().parse, body.lines))


def _puts(body: RestoreRecordsBody) -> Sequence[Put]:
    with _refusing_damage():
        return [put for line in _lines(body) for put in restored(line, body.from_store_id, body.store_id)]


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise ApiError(
            "invalid", "A record in this backup is damaged, or is from a newer Storewright."
        ) from None
