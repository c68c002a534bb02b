"""The client's half of a backup: a zip of `manifest.json`, `records.jsonl` and `blobs/`."""

import asyncio
import base64
import hashlib
import json
import zlib
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from storewright.api.clients.uploading import Upload
from storewright.api.contracts import backups, routing, services
from storewright.api.contracts.backups import BackupBlob, BackupLine, BlobId
from storewright.api.seam import StoreClient
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_DOCUMENT_BYTES, JsonParser
from storewright.errors import ApiError, naming_a_full_disk
from storewright.jsontext import encode
from storewright.net.tls import tls_context

FORMAT = 1
_MANIFEST = "manifest.json"
_RECORDS = "records.jsonl"
_ATTEMPTS = 3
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


async def back_up(store: StoreClient, file: Path, progress: BlobProgress) -> Manifest:
    for _ in range(_ATTEMPTS):
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            before = await store.call(backups.READ_OUTLINE)
            count = await _write_records(store, archive)
            after = await store.call(backups.READ_OUTLINE)
            if before["revisions"] != after["revisions"]:
                continue
            # Blobs never change, so they may take as long as they need.
            blobs: dict[str, str] = {}
            for blob in after["blobs"]:
                blobs[blob] = await _write_blob(store, archive, blob)
                progress(len(blobs), len(after["blobs"]))
            manifest = Manifest.parse(
                {
                    "format": FORMAT,
                    "storeId": store.store_id,
                    "domains": after["domains"],
                    "records": count,
                    "blobs": blobs,
                }
            )
            archive.writestr(_MANIFEST, encode(manifest.model_dump(by_alias=True)))
            return manifest
    raise ApiError("busy", "The store kept changing while it was read. Back it up when its writers pause.")


async def _write_records(store: StoreClient, archive: ZipFile) -> int:
    count = 0
    with archive.open(_RECORDS, "w", force_zip64=True) as out:
        async for line in store.rows(backups.READ_RECORDS, lambda page: page["lines"]):
            out.write(f"{line}\n".encode())
            count += 1
    return count


async def _write_blob(store: StoreClient, archive: ZipFile, blob: str) -> str:
    md5 = hashlib.md5(usedforsecurity=False)
    entry = ZipInfo(f"blobs/{blob}")
    entry.compress_type = ZIP_STORED
    facts = await store.call(backups.READ_BLOB, blob=blob)
    pieces = _downloaded(facts["url"]) if "url" in facts else _relayed(store, blob, facts)
    with archive.open(entry, "w", force_zip64=True) as out:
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


async def _relayed(store: StoreClient, blob: str, answer: BackupBlob) -> AsyncIterator[bytes]:
    offset = 0
    while piece := base64.b64decode(answer["data"]):
        yield piece
        offset += len(piece)
        if offset >= answer["size"]:
            return
        answer = await store.call(backups.READ_BLOB, blob=blob, offset=offset)


def checked_manifest(file: Path) -> Manifest:
    """Reads the whole backup, so that a damaged one is refused before anything is restored."""
    try:
        with ZipFile(file) as archive:
            described = json.loads(archive.read(_MANIFEST))
            if described["format"] > FORMAT:
                raise ApiError("invalid", f"{file} is from a newer Storewright. Upgrade to restore it.")
            manifest = Manifest.parse(described)
            names = {_RECORDS, *(f"blobs/{blob}" for blob in manifest.blobs)}
            if archive.testzip() or not names <= set(archive.namelist()):
                raise BadZipFile
            return manifest
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError):
        raise ApiError(
            "invalid", f"{file} is not a whole backup. Give the zip as `storewright store backup` wrote it."
        ) from None


async def restore(store: StoreClient, file: Path, manifest: Manifest, progress: BlobProgress) -> list[str]:
    """Makes the store from the backup. Gives a note on each thing that must be set again."""
    restore_id = (await store.call(backups.BEGIN_RESTORE))["restoreId"]
    old_id = manifest.store_id
    roots: list[str] = []
    with ZipFile(file) as archive:
        for done, (blob, md5) in enumerate(manifest.blobs.items(), 1):
            await _restore_blob(store, restore_id, archive, blob, md5)
            progress(done, len(manifest.blobs))
        for batch in _batches(archive, roots):
            await store.call(
                backups.RESTORE_RECORDS, restore_id=restore_id, from_store_id=old_id, lines=batch
            )
    await store.call(backups.FINISH_RESTORE, restore_id=restore_id, from_store_id=old_id, lines=roots)
    domain_notes = await _claim_domains(store, manifest)
    return domain_notes + await _unset_secrets(store)


async def _restore_blob(store: StoreClient, restore_id: str, archive: ZipFile, blob: str, md5: str) -> None:
    size = archive.getinfo(f"blobs/{blob}").file_size

    async def upload_url() -> str | None:
        """Gives None once the blob is there whole."""
        answer = await store.call(backups.RESTORE_BLOB, restore_id=restore_id, blob=blob, size=size, md5=md5)
        return answer.get("uploadUrl")

    if url := await upload_url():
        with archive.open(f"blobs/{blob}") as content:
            await Upload(store, blob, url, size).send(cast(BinaryIO, content))
        if await upload_url():
            raise ApiError("unavailable", f"The blob {blob} did not arrive whole. Try again.")


async def copy_store(source: StoreClient, store_id: str) -> list[str]:
    """Copies a store within one install, so the domains stay with the source."""
    with naming_a_full_disk(), TemporaryDirectory() as folder:
        file = Path(folder, "backup.zip")
        manifest = await back_up(source, file, lambda done, total: None)
        manifest = manifest.model_copy(update={"domains": []})
        return await restore(replace(source, store_id=store_id), file, manifest, lambda done, total: None)


def _batches(archive: ZipFile, roots: list[str]) -> Iterator[list[str]]:
    """Gives the records in batches, and sets the root documents aside in `roots`."""
    batch: list[str] = []
    size = 0
    with archive.open(_RECORDS) as lines:
        for line in lines:
            record: BackupLine = JsonParser().parse(line)
            if record["kind"] == "documents" and record["within"].partition("/")[2] == "store":
                roots.append(line.decode())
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
