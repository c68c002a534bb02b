"""Answers a GET or HEAD with a blob, or with the range of it that was asked for."""

import re
from collections.abc import AsyncIterator

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from storewright.storage.blobs import BlobStore, is_passive

_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII)


async def blob_response(
    request: Request, blobs: BlobStore, name: str, size: int, content_type: str, headers: dict[str, str]
) -> Response:
    """Raises `FileNotFoundError` if the blob is gone."""
    headers = headers | {"Accept-Ranges": "bytes", "X-Content-Type-Options": "nosniff"}
    if not is_passive(content_type):
        # Opened by itself, an SVG or HTML file gets no origin and runs no script.
        headers["Content-Security-Policy"] = "sandbox"
    is_current = request.headers.get("if-range") in (None, headers.get("ETag"))
    span = _span(request.headers.get("range", ""), size) if is_current else None
    start, stop = span or (0, size)
    if span and start >= stop:
        return Response(status_code=416, headers={"Content-Range": f"bytes */{size}"})
    headers["Content-Length"] = str(stop - start)
    if span:
        headers["Content-Range"] = f"bytes {start}-{stop - 1}/{size}"
    status = 206 if span else 200
    if request.method == "HEAD":
        return Response(b"", status, headers, content_type)
    pieces = blobs.stream(name, start, stop)
    # Before the status is sent, so that a failure of storage is not cached as an empty file.
    first = await anext(pieces, b"")

    async def body() -> AsyncIterator[bytes]:
        yield first
        async for piece in pieces:
            yield piece

    return StreamingResponse(body(), status, headers, content_type)


def _span(header: str, size: int) -> tuple[int, int] | None:
    """Gives None for no range, several, or a malformed one: those get the whole."""
    found = _RANGE.fullmatch(header.strip())
    if not found:
        return None
    first, last = found.groups()
    if first and last:
        return (int(first), min(int(last) + 1, size)) if int(first) <= int(last) else None
    if first:
        return int(first), size
    if last:
        return max(0, size - int(last)), size
    return None
