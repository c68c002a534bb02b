"""The client's half of Cloud Storage's resumable protocol."""

import asyncio
import hashlib
import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import BinaryIO

from storewright.errors import ApiError, ErrorCode, disk_full
from storewright.net.tls import tls_context

MAX_UPLOAD_BYTES = 1024**3
# Every chunk but the last is a multiple of this.
BLOCK_BYTES = 256 * 1024
CHUNK_BYTES = 32 * BLOCK_BYTES
# Where the uploads function stands in for Cloud Storage.
LOCAL_SESSIONS = "/admin/upload/session/"
LOCAL_READS = "/admin/upload/blob/"
# The waits before each further try that has not moved the upload on; about two minutes in all.
RETRY_SECONDS = (0.0, 0.2, 1.0, 2.0, 4.0, 8.0, 16.0, 30.0, 30.0, 30.0)

# Sends a Content-Range and its bytes; gives the number of bytes that the server holds.
PutChunk = Callable[[str, bytes], Awaitable[int]]
Progress = Callable[[int], None]


class Interrupted(Exception):
    """A request failed in a way that may pass. Some of its bytes may have arrived."""


def storage_host() -> str:
    """Gives Cloud Storage's origin, found as Google's client finds it."""
    return os.environ.get("STORAGE_EMULATOR_HOST", "").rstrip("/") or "https://storage.googleapis.com"


async def send(put: PutChunk, source: BinaryIO, size: int, chunk_bytes: int, progress: Progress) -> str:
    """Brings the session to its end from wherever it is, and gives the source's MD5."""
    md5 = hashlib.md5(usedforsecurity=False)
    hashed = 0

    def read(start: int) -> bytes:
        nonlocal hashed
        source.seek(start)
        wanted = min(chunk_bytes, size - start)
        chunk = source.read(wanted)
        if len(chunk) < wanted:
            raise ApiError("conflict", "The file shrank while it was being sent. Upload it again.")
        if start <= hashed < start + len(chunk):
            md5.update(memoryview(chunk)[hashed - start :])
            hashed = start + len(chunk)
        return chunk

    # None while the server must be asked: only its word says where to go on.
    held: int | None = None
    furthest = 0
    waits = iter(RETRY_SECONDS)
    while held != size:
        chunk = b"" if held is None else await asyncio.to_thread(read, held)
        span = "*" if held is None else f"{held}-{held + len(chunk) - 1}"
        try:
            held = await put(f"bytes {span}/{size}", chunk)
            progress(held)
            if held > furthest:
                furthest = held
                waits = iter(RETRY_SECONDS)
            elif chunk:
                raise Interrupted("the server keeps none of what it is sent")
        except Interrupted as cause:
            if (wait := next(waits, None)) is None:
                raise ApiError(
                    "unavailable", f"The upload stalled at byte {furthest} of {size}: {cause}."
                ) from None
            held = None
            await asyncio.sleep(wait)
    while hashed < size:
        await asyncio.to_thread(read, hashed)
    return md5.hexdigest()


@asynccontextmanager
async def session_at(url: str, size: int) -> AsyncIterator[PutChunk]:
    import httpx

    async def put(content_range: str, chunk: bytes) -> int:
        async def body() -> AsyncIterator[bytes]:
            # In pieces: httpx keeps a body given whole until the garbage collector runs.
            for start in range(0, len(chunk), BLOCK_BYTES):
                yield chunk[start : start + BLOCK_BYTES]

        headers = {"Content-Range": content_range, "Content-Length": str(len(chunk))}
        try:
            response = await http.put(url, content=body(), headers=headers)
        except httpx.TransportError as error:
            raise Interrupted(str(error) or type(error).__name__) from None
        finally:
            chunk = b""
        status = response.status_code
        if status in (200, 201):
            return size
        if status == 308:
            # No Range means that nothing has arrived.
            last = re.fullmatch(r"bytes=0-(\d{1,15})", response.headers.get("range", ""))
            held = int(last[1]) + 1 if last else 0
            if held < size:
                return held
        if status == HTTPStatus.INSUFFICIENT_STORAGE:
            raise disk_full()
        if status in (308, 408, 429) or status >= 500:
            raise Interrupted(f"storage answered {status}")
        code: ErrorCode = "not_found" if status in (403, 404, 410, 499) else "invalid"
        raise ApiError(code, f"Storage refused the upload ({status}): {response.text[:200]}")

    # The URL is the credential: no token goes with it, and no redirect is followed.
    async with httpx.AsyncClient(verify=tls_context(), timeout=httpx.Timeout(60, connect=10)) as http:
        yield put
