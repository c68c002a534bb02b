"""Blobs in a folder. Its signed links are served by the uploads function."""

import asyncio
import hashlib
import heapq
import os
import secrets
import shutil
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from storewright.crypto import Signer
from storewright.errors import disk_full, naming_a_full_disk
from storewright.net.resumable import LOCAL_READS, LOCAL_SESSIONS
from storewright.storage.blobs import LINK_SECONDS, BlobFacts, ListedBlob, checked_name, exactly

_PIECE_BYTES = 1024 * 1024


class FolderBlobs:
    is_remote = False

    def __init__(self, folder: Path, signer: Signer, uploads_url: str = "") -> None:
        """Without an `uploads_url`, links are paths."""
        self._folder = folder
        self._signer = signer
        self.uploads_url = uploads_url
        self._appending = threading.Lock()

    async def put(self, name: str, content: bytes) -> None:
        await asyncio.to_thread(_create, self._file(name), content)

    async def put_stream(self, name: str, size: int, pieces: AsyncIterator[bytes]) -> None:
        with _creating(self._file(name)) as file:
            async for piece in exactly(size, pieces):
                await asyncio.to_thread(file.write, piece)

    async def get(self, name: str) -> bytes | None:
        try:
            return await asyncio.to_thread(self._file(name).read_bytes)
        except FileNotFoundError:
            return None

    async def stream(self, name: str, start: int, stop: int) -> AsyncIterator[bytes]:
        with await asyncio.to_thread(self._file(name).open, "rb") as file:
            file.seek(start)
            while piece := await asyncio.to_thread(file.read, min(_PIECE_BYTES, stop - file.tell())):
                yield piece

    async def facts(self, name: str) -> BlobFacts | None:
        file = self._file(name)
        try:
            return await asyncio.to_thread(lambda: _facts(file, file.stat().st_mtime_ns))
        except FileNotFoundError:
            return None

    async def names(self, folder: str) -> list[str]:
        files = await asyncio.to_thread(sorted, self._file(folder).glob("*"))
        return [f"{folder}/{file.name}" for file in files if not file.suffix]

    async def listing(self, folder: str, after: str, limit: int) -> list[ListedBlob]:
        return await asyncio.to_thread(self._listing, folder, after, limit)

    async def copy(self, source: str, target: str) -> None:
        await asyncio.to_thread(_link, self._file(source), self._file(target))

    async def delete(self, name: str) -> None:
        await asyncio.to_thread(_delete, self._file(name))

    async def delete_folder(self, folder: str, before: str | None = None) -> None:
        await asyncio.to_thread(_delete_folder, self._file(folder), before)

    async def read_link(self, name: str, content_type: str) -> str:
        claims = {"name": checked_name(name), "type": content_type}
        return self.uploads_url + LOCAL_READS + self._signer.sign("blob-read", claims, LINK_SECONDS)

    async def open_upload(self, name: str, size: int, origin: str | None, lifetime: int) -> str:
        claims = {"name": checked_name(name), "size": size, "session": secrets.token_hex(8)}
        await asyncio.to_thread(_start, self._partial(name, claims["session"]), size)
        return self.uploads_url + LOCAL_SESSIONS + self._signer.sign("blob-write", claims, lifetime)

    async def append(self, name: str, session: str, size: int, start: int, content: bytes) -> int:
        """Add what an open session lacks of these bytes, and return how many it has.

        Raises `FileNotFoundError` if there is no such session, and `FileExistsError` if it is
        complete but the name belongs to another blob.
        """
        return await asyncio.to_thread(self._append, name, session, size, start, content)

    async def cancel(self, name: str, session: str) -> None:
        await asyncio.to_thread(self._partial(name, session).unlink, missing_ok=True)

    async def aclose(self) -> None:
        """Nothing stays open."""

    def _append(self, name: str, session: str, size: int, start: int, content: bytes) -> int:
        partial = self._partial(name, session)
        blob = self._file(name)
        with self._appending, naming_a_full_disk(), partial.open("r+b") as file:
            # Only ever at the end: a resent chunk changes nothing, and nor can one sent after the last.
            held = file.seek(0, 2)
            if start <= held:
                held += file.write(content[held - start : size - start])
        if held == size:
            # The session's file stays, as a second name, so that it can still say that it is done.
            _link(partial, blob)
            if not partial.samefile(blob):
                raise FileExistsError(name)
        return held

    def _listing(self, folder: str, after: str, limit: int) -> list[ListedBlob]:
        def later_names() -> Iterator[str]:
            for parent, _, files in os.walk(self._file(folder)):
                within = Path(parent).relative_to(self._folder).as_posix()
                yield from (
                    name for file in files if "." not in file and (name := f"{within}/{file}") > after
                )

        listed = []
        for name in heapq.nsmallest(limit, later_names()):
            with suppress(FileNotFoundError):
                # Making a link sets this time, and leaves the time of the last write as it was.
                listed.append(ListedBlob(name, self._file(name).stat().st_ctime))
        return listed

    def _file(self, name: str) -> Path:
        return self._folder / checked_name(name)

    def _partial(self, name: str, session: object) -> Path:
        return self._file(name).with_suffix(f".{session}.partial")


def _start(partial: Path, size: int) -> None:
    _create(partial, b"")
    # Refused now, an upload that cannot fit leaves the remaining room to the database.
    if shutil.disk_usage(partial).free < size:
        partial.unlink()
        raise disk_full()


def _create(file: Path, content: bytes) -> None:
    if not file.exists():
        with _creating(file) as draft:
            draft.write(content)


@contextmanager
def _creating(file: Path) -> Iterator[BinaryIO]:
    """Opens a new blob, which is linked into place at the end, so that nobody reads half a blob."""
    draft = file.with_suffix(f".{secrets.token_hex(8)}.draft")
    try:
        with naming_a_full_disk():
            file.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as opened:
                yield opened
        _link(draft, file)
    finally:
        draft.unlink(missing_ok=True)


def _link(source: Path, target: Path) -> None:
    with naming_a_full_disk():
        target.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            target.hardlink_to(source)


def _delete(file: Path) -> None:
    # With its uploads' files, and any draft that a killed process left.
    for each in (file, *file.parent.glob(f"{file.name}.*")):
        each.unlink(missing_ok=True)


def _delete_folder(folder: Path, before: str | None) -> None:
    for file in folder.glob("*"):
        if before is None and file.is_dir():
            _delete_folder(file, None)
        elif before is None or file.name < before:
            file.unlink(missing_ok=True)
    if before is None:
        with suppress(OSError):
            folder.rmdir()


@lru_cache(maxsize=64)
def _facts(file: Path, modified: int) -> BlobFacts:
    """A file's size and checksums. They are cached, since both an upload's last chunk and its finish ask."""
    import google_crc32c

    md5 = hashlib.md5(usedforsecurity=False)
    crc32c = 0
    with file.open("rb") as opened:
        while piece := opened.read(_PIECE_BYTES):
            md5.update(piece)
            crc32c = google_crc32c.extend(crc32c, piece)
        return BlobFacts(opened.tell(), md5.hexdigest(), f"{crc32c:08x}")
