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
from typing import Annotated, BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import Field

from storewright.api.clients.uploading import Upload
from storewright.api.seam import StoreClient
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_DOCUMENT_BYTES, JsonParser
from storewright.errors import ApiError, naming_a_full_disk
from storewright.jsontext import Json, encode
from storewright.net.tls import tls_context

FORMAT = 1
_MANIFEST, _RECORDS = "manifest.json", "records.jsonl"
_ATTEMPTS = 3
# Escaped once more in a request, a batch may double.
# No more than a document, so that a batch cannot hold more values than a request may.
_BATCH_BYTES = MAX_DOCUMENT_BYTES
_BATCH_LINES = 100

BlobId = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,127}$")]
# Told how many of how many blobs are done.
Progress = Callable[[int, int], None]


class Manifest(Shape):
    format: int
    store_id: str
    domains: list[str]
    records: int
    # Each one's MD5.
    blobs: dict[BlobId, str]


async def back_up(store: StoreClient, file: Path, progress: Progress) -> Manifest:
    for _ in range(_ATTEMPTS):
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            before = await store.ask("/project/backup/outline")
            count = await _write_records(store, archive)
            after = await store.ask("/project/backup/outline")
            if before["revisions"] != after["revisions"]:
                continue
            # Blobs never change, so they may take as long as they need.
            blobs: dict[str, str] = {}
            for blob in after["blobs"]:
                blobs[blob] = await _write_blob(store, archive, blob)
                progress(len(blobs), len(after["blobs"]))
            manifest = {"format": FORMAT, "storeId": store.store_id, "domains": after["domains"]}
            manifest |= {"records": count, "blobs": blobs}
            archive.writestr(_MANIFEST, encode(manifest))
            return Manifest.parse(manifest)
    raise ApiError("busy", "The store kept changing while it was read. Back it up when its writers pause.")


async def _write_records(store: StoreClient, archive: ZipFile) -> int:
    count, cursor = 0, None
    with archive.open(_RECORDS, "w", force_zip64=True) as out:
        while True:
            page = await store.ask("/project/backup/records", cursor=cursor)
            out.writelines(f"{line}\n".encode() for line in page["lines"])
            count += len(page["lines"])
            if not (cursor := page.get("cursor")):
                return count


async def _write_blob(store: StoreClient, archive: ZipFile, blob: str) -> str:
    entry, md5 = ZipInfo(f"blobs/{blob}"), hashlib.md5(usedforsecurity=False)
    entry.compress_type = ZIP_STORED
    facts = await store.ask("/project/backup/blob", blob=blob)
    with archive.open(entry, "w", force_zip64=True) as out:
        async for piece in _downloaded(facts["url"]) if "url" in facts else _relayed(store, blob, facts):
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


async def _relayed(store: StoreClient, blob: str, answer: Json) -> AsyncIterator[bytes]:
    offset = 0
    while piece := base64.b64decode(answer["data"]):
        yield piece
        if (offset := offset + len(piece)) >= answer["size"]:
            return
        answer = await store.ask("/project/backup/blob", blob=blob, offset=offset)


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


async def restore(store: StoreClient, file: Path, manifest: Manifest, progress: Progress) -> list[str]:
    """Returns a note on each thing that must be set again."""
    held = await store.ask("/project/restore/begin")
    source = held | {"fromStoreId": manifest.store_id}
    roots: list[str] = []
    with ZipFile(file) as archive:
        for done, (blob, md5) in enumerate(manifest.blobs.items(), 1):
            size = archive.getinfo(f"blobs/{blob}").file_size
            wanted = held | {"blob": blob, "size": size, "md5": md5}
            if url := (await store.ask("/project/restore/blob", **wanted)).get("uploadUrl"):
                with archive.open(f"blobs/{blob}") as content:
                    await Upload(store, blob, url, size).send(cast(BinaryIO, content))
                if await store.ask("/project/restore/blob", **wanted):
                    raise ApiError("unavailable", f"The blob {blob} did not arrive whole. Try again.")
            progress(done, len(manifest.blobs))
        for batch in _batches(archive, roots):
            await store.ask("/project/restore/records", **source, lines=batch)
    await store.ask("/project/restore/finish", **source, lines=roots)
    return [*await _claim_domains(store, manifest), *await _unset_secrets(store)]


async def copy_store(source: StoreClient, store_id: str) -> list[str]:
    """Within one install, so the domains stay with the source."""
    with naming_a_full_disk(), TemporaryDirectory() as folder:
        manifest = await back_up(source, file := Path(folder, "backup.zip"), lambda done, total: None)
        manifest = manifest.model_copy(update={"domains": []})
        return await restore(replace(source, store_id=store_id), file, manifest, lambda done, total: None)


def _batches(archive: ZipFile, roots: list[str]) -> Iterator[list[str]]:
    """Sets the root documents aside, in `roots`."""
    batch: list[str] = []
    size = 0
    with archive.open(_RECORDS) as lines:
        for line in lines:
            record = JsonParser().parse(line)
            if record["kind"] == "documents" and record["within"].partition("/")[2] == "store":
                roots.append(line.decode())
                continue
            if batch and (size + len(line) > _BATCH_BYTES or len(batch) == _BATCH_LINES):
                yield batch
                batch, size = [], 0
            batch.append(line.decode())
            size += len(line)
    yield batch


async def _claim_domains(store: StoreClient, manifest: Manifest) -> list[str]:
    """Anyone can edit a backup, so its domains are only asked for."""
    if not manifest.domains:
        return []
    try:
        asked = await store.ask("/project/domains/write", domains=manifest.domains, grant=[])
    except ApiError as error:
        return [f"Its domains were not set. {error.message}"]
    return [
        *(each["problem"] for each in asked["pending"] if "problem" in each),
        "Its domains are not served until they are proved. If you know them to be its own, grant them: "
        f"storewright store domains --store {store.store_id} {' '.join(asked['wanted'])}",
    ]


async def _unset_secrets(store: StoreClient) -> list[str]:
    listed = await asyncio.gather(*(store.ask("/project/services/list", env=env) for env in ("demo", "prod")))
    unset = {
        f"{service['id']} {name}"
        for page in listed
        for service in page["services"]
        for name in service["has_secrets"]
    }
    return [f"Set this secret again: storewright service secret set {each}" for each in sorted(unset)]
