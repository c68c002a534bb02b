"""Serves a large photo at a smaller width.

The site may not write blobs, so a size is made when it is asked for, and kept by the instance and by caches.
"""

import asyncio
from typing import NamedTuple
from weakref import WeakKeyDictionary

from starlette.requests import Request
from starlette.responses import Response

from storewright.content.files.photo_sizes import WIDTH_PARAMETER, WIDTHS, is_large_photo
from storewright.jsontext import Json
from storewright.media.sniffing import MAX_IMAGE_BYTES
from storewright.storage.blobs import BlobStore

_KEPT_BYTES = 32 * 2**20
_KEPT_SIZES = 2000


class _Fitted(NamedTuple):
    content: bytes
    content_type: str


class _Sizes:
    """The sizes that were last asked for. None stands for a photo that is best served as it is."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, int], _Fitted | None] = {}
        # One at a time bounds the memory, and lets visitors who ask together share the work.
        self._making = asyncio.Lock()

    async def get(self, blobs: BlobStore, blob: str, width: int) -> _Fitted | None:
        key = (blob, width)
        if key not in self._kept:
            async with self._making:
                if key not in self._kept:
                    self._keep(key, await _make(blobs, blob, width))
        self._kept[key] = self._kept.pop(key)
        return self._kept[key]

    def _keep(self, key: tuple[str, int], fitted: _Fitted | None) -> None:
        held = sum(len(each.content) for each in (fitted, *self._kept.values()) if each)
        while self._kept and (held > _KEPT_BYTES or len(self._kept) >= _KEPT_SIZES):
            if oldest := self._kept.pop(next(iter(self._kept))):
                held -= len(oldest.content)
        self._kept[key] = fitted


_sizes: WeakKeyDictionary[BlobStore, _Sizes] = WeakKeyDictionary()


async def _make(blobs: BlobStore, blob: str, width: int) -> _Fitted | None:
    from storewright.media.images import narrowed

    if (content := await blobs.get(blob)) is None:
        raise FileNotFoundError(blob)
    prepared = await narrowed(content, width)
    return _Fitted(prepared.main.content, f"image/{prepared.format}") if prepared else None


def wanted_width(request: Request, file: Json) -> int | None:
    """None unless the request asks for one of the widths in which this file is served."""
    asked = request.query_params.get(WIDTH_PARAMETER, "")
    if asked in map(str, WIDTHS) and is_large_photo(file) and file["size"] <= MAX_IMAGE_BYTES:
        return int(asked)
    return None


async def fitted_response(
    blobs: BlobStore, blob: str, width: int, headers: dict[str, str]
) -> Response | None:
    """None if the original should be sent. Raises `FileNotFoundError` if the blob is gone."""
    if (fitted := await _sizes.setdefault(blobs, _Sizes()).get(blobs, blob, width)) is None:
        return None
    return Response(fitted.content, 200, headers | {"X-Content-Type-Options": "nosniff"}, fitted.content_type)
