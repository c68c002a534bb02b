"""Copies a store's records, as they were at one moment, into a backup's spool."""

import asyncio
import time
import zlib
from collections.abc import AsyncIterator
from dataclasses import replace

from storewright.api.contracts.backups import BackupLine
from storewright.core.backups.chats import chat_records, copy_attachments
from storewright.core.backups.kinds import KINDS, exported
from storewright.core.backups.purges import PURGE, unfinished_purge
from storewright.core.backups.spools import (
    attachments_folder,
    backup_in,
    end_backup,
    ended,
    open_backup,
    pages_folder,
)
from storewright.core.backups.waiting_mail import waiting_mail, with_waiting_mail
from storewright.core.backups.wallets import WALLET, wallet_line
from storewright.core.calls import Call
from storewright.core.editions.head import head_in, head_key
from storewright.core.jobs.records import running_jobs
from storewright.core.jobs.work import is_run_by_core
from storewright.core.owned import records_of
from storewright.core.space import Space, View
from storewright.ids import new_id
from storewright.jsontext import encode
from storewright.storage.chats import sessions_of
from storewright.storage.records import (
    Contended,
    DocumentStore,
    Moment,
    Position,
    Put,
    Record,
    Shelf,
    get,
    scan,
)

# One request spools for this long, where another can go on from the same moment.
STEP_SECONDS = 20.0
_PAGE_BYTES = 2 * 2**20
_RECORDS_AT_ONCE = 100
_CHATS = "sessions"
# Chats come first, since a chat's attachments are deleted with it.
_ORDER = (_CHATS, WALLET, *KINDS)
_START = [_ORDER[0], "", ""]


async def begin_spool(call: Call, store_id: str) -> Record | str:
    """Gives the new backup's record or, if something is half done, its job's id or `PURGE`."""
    prod = Space(store_id, "prod")
    async with call.documents.moment() as moment:
        await View(moment.documents, prod).root()
        if job_id := await _half_done(moment.documents, prod):
            return job_id
        record = await open_backup(call, store_id, moment.name, _START)
        return await _Step(call, record, moment).run()


async def _half_done(documents: DocumentStore, prod: Space) -> str | None:
    head = await get(documents, head_key(prod))
    if head and (job_id := head_in(head).get("heldBy")):
        return job_id
    if await unfinished_purge(documents, prod.store_id):
        return PURGE
    # An import is not waited for: it goes on only while its client does, and each entry of it is whole.
    jobs = await running_jobs(documents, prod.store_id)
    return next((job["id"] for job in jobs if is_run_by_core(job["kind"])), None)


async def continue_spool(call: Call, record: Record) -> Record:
    name = backup_in(record)["moment"]
    if name is None:
        # The request that held the moment was killed.
        raise ended()
    async with call.documents.moment(name) as moment:
        return await _Step(call, record, moment).run()


async def spooled_lines(call: Call, record: Record, number: int) -> list[str]:
    packed = await call.blobs.get(f"{pages_folder(record.key)}/{backup_in(record)['pages'][number]}")
    if packed is None:
        raise ended()
    return zlib.decompress(packed).decode().split("\n")


class _Step:
    """One request's share of the spooling. Its pages count once the backup's record lists them."""

    def __init__(self, call: Call, record: Record, moment: Moment) -> None:
        self._call = call
        self._record = record
        self._moment = moment
        self._store_id = record.key.shelf.scope
        self._backup = backup_in(record).copy()
        self._lines: list[bytes] = []
        self._bytes = 0

    async def run(self) -> Record:
        deadline = time.monotonic() + STEP_SECONDS
        async for place in self._spool():
            if self._moment.name and time.monotonic() >= deadline:
                self._backup["place"] = place
                break
        else:
            self._backup["place"] = None
        await self._save_page()
        documents = self._call.documents
        try:
            return (await documents.commit([Put(self._record.key, dict(self._backup), self._record)]))[0]
        except Contended:
            # A repeat of this request came first, or the backup has been ended.
            if current := await get(documents, self._record.key):
                return current
            await end_backup(documents, self._call.blobs, self._record.key)
            raise ended() from None

    async def _spool(self) -> AsyncIterator[list[str]]:
        """Spools all that is left, and gives each place at which another step could take over."""
        first, *last = self._backup["place"] or _START
        for kind in _ORDER[_ORDER.index(first) :]:
            after = last if kind == first and any(last) else None
            if kind == WALLET:
                await self._add(await wallet_line(self._moment.documents, self._call.signer, self._store_id))
                continue
            async for done in self._spool_chats(after) if kind == _CHATS else self._spool_kind(kind, after):
                yield [kind, *done]

    async def _spool_kind(self, kind: str, after: list[str] | None) -> AsyncIterator[tuple[str, str]]:
        documents = self._moment.documents
        key = Shelf(kind, after[0]).key(after[1]) if after else None
        waiting = await waiting_mail(documents, self._store_id) if kind == "customers" else {}
        while records := await records_of(documents, kind, self._store_id, key, _RECORDS_AT_ONCE):
            for record in records:
                await self._add(with_waiting_mail(exported(record), waiting))
            key = records[-1].key
            yield key.shelf.scope, key.id
            if len(records) < _RECORDS_AT_ONCE:
                return

    async def _spool_chats(self, after: list[str] | None) -> AsyncIterator[tuple[str, str]]:
        documents = self._moment.documents
        query = replace(sessions_of(self._store_id), after=Position(*after) if after else None)
        folder = attachments_folder(self._record.key)
        async for session in scan(documents, query):
            # A chat is its person's alone. The operator has the database anyway.
            if self._backup["subject"] in (None, session.data["subject"]):
                await copy_attachments(self._call.blobs, self._store_id, session.key.id, folder)
                async for record in chat_records(documents, session):
                    await self._add(exported(record))
            else:
                self._backup["chatsLeftOut"] += 1
            yield session.position

    async def _add(self, line: BackupLine) -> None:
        self._lines.append(encode(line))
        self._bytes += len(self._lines[-1])
        if self._bytes >= _PAGE_BYTES:
            await self._save_page()

    async def _save_page(self) -> None:
        if not self._lines:
            return
        page = new_id("page")
        packed = await asyncio.to_thread(zlib.compress, b"\n".join(self._lines), 1)
        await self._call.blobs.put(f"{pages_folder(self._record.key)}/{page}", packed)
        self._backup["pages"] = [*self._backup["pages"], page]
        self._lines = []
        self._bytes = 0
