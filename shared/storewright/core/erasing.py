"""Erases what a store owns. It may be stopped at any point and repeated, and goes on with what is left."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from storewright.content.files.names import attachment_blob
from storewright.core.access.records import INVITES, TOKENS, membership_key
from storewright.core.due.records import due_of_store
from storewright.core.files.upload_start import STAGING, UPLOADS
from storewright.core.hosts import domain_claim_in, domain_key, domains_in, domains_key
from storewright.core.owned import OWNED, records_of
from storewright.storage.blobs import BlobStore
from storewright.storage.chats import SESSIONS, chat_shelves, sessions_of
from storewright.storage.records import (
    Contended,
    Delete,
    DocumentStore,
    Key,
    Query,
    Record,
    SameVersion,
    Shelf,
    get,
    in_halves,
    retrying,
    scan,
)

# What is erased beside `OWNED`. These are on shelves that all stores share, or that are a chat's.
FOUND_OTHERWISE = frozenset(
    {"memberships", "tokens", "invites", "domains", "storeDomains", "wallets", "uploads", "due"}
    | {"sessions", "history", "turns", "events", "requests"}
)
_SCANNED_AT_ONCE = 300
_BLOBS_AT_ONCE = 20


class Interrupted(Exception):
    """The time is up, or the store's own record has changed. There may be more to erase."""


class Eraser:
    """It erases only while the store's own record is as given, so a slow run spares the id's next store."""

    def __init__(
        self, documents: DocumentStore, store: Record, is_out_of_time: Callable[[], bool] = lambda: False
    ) -> None:
        self._documents = documents
        self._store = store
        self._store_id = store.key.id
        self._is_out_of_time = is_out_of_time
        self.has_found_any = False

    async def records(self, but: Key | None = None) -> None:
        """All but the store's own record, and the due work `but`. The ways in go first."""
        documents = self._documents
        store_id = self._store_id
        await self._drain(partial(members_of, documents, store_id))
        for shelf in (TOKENS, INVITES):
            await self._drain(partial(documents.query, Query(shelf, "listed").starting_with(f"{store_id}/")))
        await self._drain(self._domains)
        await self._chats()
        for kind in OWNED:
            await self._drain(partial(records_of, documents, kind, store_id))
        await self._drain(partial(self._found, [Shelf("wallets").key(store_id)]))

        async def due_work() -> list[Record]:
            return [record for record in await documents.query(due_of_store(store_id)) if record.key != but]

        # The tick notes work for every store id that is taken, which is no sign of a writer.
        has_found_any = self.has_found_any
        await self._drain(due_work)
        self.has_found_any = has_found_any

    async def blobs(self, blobs: BlobStore) -> None:
        """Its files, attachments, snapshots, backups in progress and uploads."""
        store_id = self._store_id
        async for upload in scan(self._documents, Query(UPLOADS, limit=_SCANNED_AT_ONCE)):
            if upload.data["storeId"] == store_id:
                await self._check_store()
                await blobs.delete(f"{STAGING}/{upload.key.id}")
                await self._drain(partial(self._found, [upload.key]))
        chats = attachment_blob(store_id, "").rstrip("/")
        for folder in (store_id, chats, f"_catalogues/{store_id}", f"_backups/{store_id}"):
            while page := await blobs.listing(folder, "", _BLOBS_AT_ONCE):
                self.has_found_any = True
                # A folder on disk goes at once. A bucket takes a request for each blob.
                if not blobs.is_remote:
                    break
                await self._check_store()
                await asyncio.gather(*(blobs.delete(blob.name) for blob in page))
                self._check_time()
            await self._check_store()
            await blobs.delete_folder(folder)

    async def parts_of_chat(self, session_id: str) -> None:
        for shelf in chat_shelves(session_id):
            await self._drain(partial(self._documents.query, Query(shelf, limit=20)))

    async def _domains(self) -> list[Record]:
        listed = await get(self._documents, domains_key(self._store_id))
        if listed is None:
            return []
        claims = await self._found([domain_key(domain) for domain in domains_in(listed)["domains"]])
        return [*(claim for claim in claims if domain_claim_in(claim)["storeId"] == self._store_id), listed]

    async def _chats(self) -> None:
        documents = self._documents
        session_ids = {record.key.id async for record in scan(documents, sessions_of(self._store_id))}
        if not session_ids:
            return
        async for request in scan(documents, Query(Shelf("requests"), limit=_SCANNED_AT_ONCE)):
            if request.data["sessionId"] in session_ids:
                await self._drain(partial(self._found, [request.key]))
        for session_id in session_ids:
            await self._chat(session_id)

    async def _chat(self, session_id: str) -> None:
        """Only the session leads to the rest, so it goes last, and only if no turn has saved since."""

        async def attempt() -> None:
            session = await get(self._documents, SESSIONS.key(session_id))
            await self.parts_of_chat(session_id)
            if session:
                await self._delete([session])
                self.has_found_any = True

        await retrying(attempt)

    async def _found(self, keys: Sequence[Key]) -> list[Record]:
        return [record for record in await self._documents.get_many(keys) if record] if keys else []

    async def _drain(self, find: Callable[[], Awaitable[list[Record]]]) -> None:
        """Deletes what `find` gives, in its order, until it gives nothing."""

        async def delete_some() -> bool:
            if records := await find():
                await in_halves(records, self._delete)
            return bool(records)

        while await retrying(delete_some):
            self.has_found_any = True
            self._check_time()

    async def _delete(self, records: Sequence[Record]) -> None:
        try:
            await self._documents.commit(
                [*map(Delete, records), SameVersion(self._store.key, self._store.version)]
            )
        except Contended:
            await self._check_store()
            raise

    async def _check_store(self) -> None:
        now = await get(self._documents, self._store.key)
        if now is None or now.version != self._store.version:
            raise Interrupted

    def _check_time(self) -> None:
        if self._is_out_of_time():
            raise Interrupted


async def members_of(documents: DocumentStore, store_id: str) -> list[Record]:
    """A page of the store's members, after the records that lead from each of them to the store."""
    members = await records_of(documents, "members", store_id)
    keys = [membership_key(store_id, member.key.id) for member in members]
    memberships = await documents.get_many(keys) if keys else []
    return [*filter(None, memberships), *members]
