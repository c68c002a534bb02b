"""The client's half of a backup: a zip of `manifest.json`, `records.jsonl`, `blobs/` and `attachments/`."""

import asyncio
import base64
import hashlib
import json
import time
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import Field

from storewright.api.clients.uploading import Upload
from storewright.api.contracts import backups, payments, routing, services
from storewright.api.contracts.backups import BackupBlob, BackupLine, BlobDestination, BlobId, FinishedRestore
from storewright.api.seam import StoreClient
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_DOCUMENT_BYTES, JsonParser
from storewright.errors import ApiError, naming_a_full_disk
from storewright.jsontext import encode
from storewright.net.tls import tls_context

FORMAT = 2
_MANIFEST = "manifest.json"
_RECORDS = "records.jsonl"
_ATTEMPTS = 3
_PATIENCE_SECONDS = 3600
# Escaped once more in a request, a batch may double.
# No more than a document, so that a batch cannot hold more values than a request may.
_BATCH_BYTES = MAX_DOCUMENT_BYTES
_BATCH_LINES = 100

# Told how many of how many blobs are done.
BlobProgress = Callable[[int, int], None]


class Manifest(Shape):
    format: int
    store_id: str
    domains: list[str]
    records: int
    # Each one's MD5.
    blobs: dict[BlobId, str]
    attachments: dict[BlobId, str] = Field(default_factory=dict)
    # Other people's, in a backup that is not the operator's.
    chats_left_out: int = 0


async def back_up(store: StoreClient, file: Path, progress: BlobProgress) -> Manifest:
    attempts = _ATTEMPTS
    while True:
        try:
            with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                return await _Download(store, archive).run(progress)
        except ApiError as error:
            # A purge ends a backup, so that no backup made after it has what was purged.
            attempts -= 1
            if error.code != "conflict" or not attempts:
                raise


class _Download:
    """One backup, from its first request to its last."""

    def __init__(self, store: StoreClient, archive: ZipFile) -> None:
        self._store = store
        self._archive = archive
        self._backup_id: str | None = None

    async def run(self, progress: BlobProgress) -> Manifest:
        try:
            manifest = await self._write_all(progress)
        except BaseException:
            with suppress(ApiError):
                await self._end()
            raise
        # This fails if the backup was ended meanwhile, in which case its list of blobs may be short.
        await self._end()
        self._archive.writestr(_MANIFEST, encode(manifest.model_dump(by_alias=True)))
        return manifest

    async def _end(self) -> None:
        if self._backup_id:
            await self._store.call(backups.END_BACKUP, backup_id=self._backup_id)

    async def _write_all(self, progress: BlobProgress) -> Manifest:
        count = await self._write_records()
        outline = await self._store.call(backups.READ_OUTLINE, backup_id=self._backup_id)
        files = [("blobs", blob) for blob in outline["blobs"]]
        files += [("attachments", blob) for blob in outline["attachments"]]
        checksums: dict[str, dict[str, str]] = {"blobs": {}, "attachments": {}}
        for done, (folder, blob) in enumerate(files, 1):
            checksums[folder][blob] = await self._write_blob(folder, blob)
            progress(done, len(files))
        return Manifest.parse(
            {
                "format": FORMAT,
                "storeId": self._store.store_id,
                "domains": outline["domains"],
                "records": count,
                "chatsLeftOut": outline["chatsLeftOut"],
                **checksums,
            }
        )

    async def _write_records(self) -> int:
        count = 0
        cursor = None
        deadline = time.monotonic() + _PATIENCE_SECONDS
        with self._archive.open(_RECORDS, "w", force_zip64=True) as out:
            while True:
                page = await self._store.call(backups.READ_RECORDS, cursor=cursor)
                self._backup_id = page.get("backupId")
                if "waitingFor" in page and time.monotonic() > deadline:
                    raise ApiError(
                        "busy",
                        f"The store is still being changed, by {page['waitingFor']}. Back up later.",
                    )
                for line in page["lines"]:
                    out.write(f"{line}\n".encode())
                count += len(page["lines"])
                if not (cursor := page.get("cursor")):
                    return count

    async def _write_blob(self, folder: str, blob: str) -> str:
        async def read(offset: int) -> BackupBlob:
            return await self._store.call(
                backups.READ_BLOB,
                blob=blob,
                backup_id=self._backup_id,
                attachment=folder == "attachments",
                offset=offset,
            )

        md5 = hashlib.md5(usedforsecurity=False)
        entry = ZipInfo(f"{folder}/{blob}")
        entry.compress_type = ZIP_STORED
        facts = await read(0)
        pieces = _downloaded(facts["url"]) if "url" in facts else _relayed(read, facts)
        with self._archive.open(entry, "w", force_zip64=True) as out:
            async for piece in pieces:
                out.write(piece)
                md5.update(piece)
        if md5.hexdigest() != facts["md5"]:
            raise ApiError("unavailable", f"The blob {blob} did not arrive whole. Try again.")
        return md5.hexdigest()


async def _downloaded(url: str) -> AsyncIterator[bytes]:
    import httpx

    try:
        async with (
            httpx.AsyncClient(verify=tls_context(), timeout=60) as http,
            http.stream("GET", url) as response,
        ):
            async for piece in response.aiter_bytes():
                yield piece
    except httpx.TransportError as error:
        raise ApiError("unavailable", f"Storage could not be read: {error or type(error).__name__}") from None


async def _relayed(read: Callable[[int], Awaitable[BackupBlob]], answer: BackupBlob) -> AsyncIterator[bytes]:
    offset = 0
    while piece := base64.b64decode(answer["data"]):
        yield piece
        offset += len(piece)
        if offset >= answer["size"]:
            return
        answer = await read(offset)


def checked_manifest(file: Path) -> Manifest:
    """Reads the whole backup, so that a damaged one is refused before anything is restored."""
    try:
        with ZipFile(file) as archive:
            described = json.loads(archive.read(_MANIFEST))
            if described["format"] > FORMAT:
                raise ApiError("invalid", f"{file} is from a newer Storewright. Upgrade to restore it.")
            manifest = Manifest.parse(described)
            names = {_RECORDS, *(f"blobs/{blob}" for blob in manifest.blobs)}
            names |= {f"attachments/{blob}" for blob in manifest.attachments}
            if archive.testzip() or not names <= set(archive.namelist()):
                raise BadZipFile
            return manifest
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError):
        raise ApiError(
            "invalid", f"{file} is not a whole backup. Give the zip as `storewright store backup` wrote it."
        ) from None


async def restore(
    store: StoreClient, file: Path, manifest: Manifest, progress: BlobProgress, *, with_balance: bool = False
) -> list[str]:
    """Makes the store from the backup. Gives a note on each thing that must be set again."""
    restore_id = (await store.call(backups.BEGIN_RESTORE))["restoreId"]
    old_id = manifest.store_id
    total = len(manifest.blobs) + len(manifest.attachments)
    last: list[str] = []

    async def place_blob(blob: str, md5: str, size: int) -> BlobDestination:
        return await store.call(backups.RESTORE_BLOB, restore_id=restore_id, blob=blob, size=size, md5=md5)

    async def place_attachment(blob: str, md5: str, size: int) -> BlobDestination:
        return await store.call(
            backups.RESTORE_ATTACHMENT,
            restore_id=restore_id,
            from_store_id=old_id,
            blob=blob,
            size=size,
            md5=md5,
        )

    with ZipFile(file) as archive:
        for done, (blob, md5) in enumerate(manifest.blobs.items(), 1):
            await _upload(store, archive, f"blobs/{blob}", partial(place_blob, blob, md5))
            progress(done, total)
        for batch in _batches(archive, last):
            await store.call(
                backups.RESTORE_RECORDS, restore_id=restore_id, from_store_id=old_id, lines=batch
            )
        for done, (blob, md5) in enumerate(manifest.attachments.items(), len(manifest.blobs) + 1):
            await _upload(store, archive, f"attachments/{blob}", partial(place_attachment, blob, md5))
            progress(done, total)
    finished = await store.call(
        backups.FINISH_RESTORE,
        restore_id=restore_id,
        from_store_id=old_id,
        lines=last,
        with_balance=with_balance,
    )
    domain_notes = await _claim_domains(store, manifest)
    return [
        *_wallet_notes(store, finished),
        *domain_notes,
        *await _unset_secrets(store),
        *await _unset_stripe(store),
    ]


async def _upload(
    store: StoreClient, archive: ZipFile, name: str, destination: Callable[[int], Awaitable[BlobDestination]]
) -> None:
    size = archive.getinfo(name).file_size
    if url := (await destination(size)).get("uploadUrl"):
        with archive.open(name) as content:
            await Upload(store, name, url, size).send(cast(BinaryIO, content))
        if "uploadUrl" in await destination(size):
            raise ApiError("unavailable", f"{name} did not arrive whole. Try again.")


def _wallet_notes(store: StoreClient, finished: FinishedRestore) -> list[str]:
    balance = finished["balanceUsd"]
    claimed = finished["claimedUsd"]
    if balance == claimed:
        return [f"Its wallet has ${balance:.2f}."] if balance else []
    return [
        f"Its wallet has ${balance:.2f}, where the backup says ${claimed:.2f}. If you know that to be owed: "
        f"storewright wallet topup --store {store.store_id} -- {claimed - balance:.6f}"
    ]


async def copy_store(source: StoreClient, store_id: str) -> list[str]:
    """Copies a store within one install, so the domains stay with the source."""
    with naming_a_full_disk(), TemporaryDirectory() as folder:
        file = Path(folder, "backup.zip")
        manifest = await back_up(source, file, lambda done, total: None)
        manifest = manifest.model_copy(update={"domains": []})
        return await restore(replace(source, store_id=store_id), file, manifest, lambda done, total: None)


def _batches(archive: ZipFile, last: list[str]) -> Iterator[list[str]]:
    """Gives the records in batches, and sets the root documents and the wallet aside in `last`."""
    batch: list[str] = []
    size = 0
    with archive.open(_RECORDS) as lines:
        for line in lines:
            record: BackupLine = JsonParser().parse(line)
            is_root = record["kind"] == "documents" and record["within"].partition("/")[2] == "store"
            if is_root or record["kind"] == "wallets":
                last.append(line.decode())
                continue
            if batch and (size + len(line) > _BATCH_BYTES or len(batch) == _BATCH_LINES):
                yield batch
                batch = []
                size = 0
            batch.append(line.decode())
            size += len(line)
    yield batch


async def _claim_domains(store: StoreClient, manifest: Manifest) -> list[str]:
    """Asks for the backup's domains without granting them, since anyone can edit a backup."""
    if not manifest.domains:
        return []
    try:
        asked = await store.call(routing.WRITE_DOMAINS, domains=manifest.domains, grant=[])
    except ApiError as error:
        return [f"Its domains were not set. {error.message}"]
    return [
        *(each["problem"] for each in asked["pending"] if "problem" in each),
        "Its domains are not served until they are proved. If you know them to be its own, grant them: "
        f"storewright store domains --store {store.store_id} {' '.join(asked['wanted'])}",
    ]


async def _unset_stripe(store: StoreClient) -> list[str]:
    stripe = await replace(store, env="prod").call(payments.READ_STRIPE)
    if stripe["connected"] or not stripe["inUse"]:
        return []
    return ["Nobody can pay by card until you paste Stripe's two secrets again, in Settings, Payment."]


async def _unset_secrets(store: StoreClient) -> list[str]:
    listed = await asyncio.gather(
        replace(store, env="demo").call(services.LIST_SERVICES),
        replace(store, env="prod").call(services.LIST_SERVICES),
    )
    unset = {
        f"{service['id']} {name}"
        for page in listed
        for service in page["services"]
        for name in service["has_secrets"]
    }
    return [f"Set this secret again: storewright service secret set {each}" for each in sorted(unset)]
