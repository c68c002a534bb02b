"""The server's half of Cloud Storage's resumable protocol, for blobs in a folder."""

import re
from collections.abc import AsyncIterator
from typing import Self

from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.net.resumable import BLOCK_BYTES
from storewright.storage.folder_blobs import FolderBlobs

_CONTENT_RANGE = re.compile(r"bytes (?:(\d{1,15})-(\d{1,15})|\*)/(\d{1,15}|\*)", re.ASCII)
_WRITE_BYTES = 4 * BLOCK_BYTES


@frozen
class FolderSession:
    blobs: FolderBlobs
    name: str
    id: str
    size: int

    @classmethod
    def signed_as(cls, blobs: object, signer: Signer, key: str) -> Self:
        claims = signer.verify("blob-write", key)
        if claims is None or not isinstance(blobs, FolderBlobs):
            raise ApiError("forbidden", "This upload URL is altered or has expired. Start the upload again.")
        return cls(blobs, claims["name"], claims["session"], claims["size"])

    async def put(self, content_range: str | None, length: int | None, body: AsyncIterator[bytes]) -> int:
        """Takes one request, and returns how many bytes are held. Of a broken one, whole blocks are kept."""
        held = await self._append(0, b"")
        start, stop = self._span(content_range, length)
        if start > held:
            raise ApiError("invalid", f"This chunk starts at byte {start}, but only {held} have arrived.")
        pending = bytearray()
        async for piece in body:
            pending += piece
            if start + len(pending) > stop:
                raise ApiError("invalid", "The body is longer than its Content-Range or the file's size.")
            # The last piece waits for the end of the request, which may yet turn out too long.
            if len(pending) > _WRITE_BYTES:
                whole = (len(pending) - 1) // BLOCK_BYTES * BLOCK_BYTES
                await self._append(start, bytes(pending[:whole]))
                start += whole
                del pending[:whole]
        if start + len(pending) < stop:
            raise ApiError("invalid", "The body is shorter than its Content-Range or the file's size.")
        return await self._append(start, bytes(pending))

    async def cancel(self) -> None:
        await self.blobs.cancel(self.name, self.id)

    def _span(self, content_range: str | None, length: int | None) -> tuple[int, int]:
        if content_range is None:
            start = 0
            stop = self.size
        elif not (found := _CONTENT_RANGE.fullmatch(content_range)):
            raise ApiError("invalid", 'Content-Range must be "bytes FIRST-LAST/SIZE", or "bytes */SIZE".')
        elif found[3] != "*" and int(found[3]) != self.size:
            raise ApiError("invalid", f"This upload was started for {self.size} bytes, not {found[3]}.")
        elif found[1]:
            start = int(found[1])
            stop = int(found[2]) + 1
        else:
            # "bytes */SIZE" only asks how much has come.
            start = 0
            stop = 0
        if not start <= stop <= self.size or length not in (None, stop - start):
            raise ApiError(
                "invalid", f"The body's length does not fit its Content-Range, or the size {self.size}."
            )
        if stop < self.size and (stop - start) % BLOCK_BYTES:
            raise ApiError("invalid", "Every chunk but the last must be a multiple of 256 KiB.")
        return start, stop

    async def _append(self, start: int, content: bytes) -> int:
        try:
            return await self.blobs.append(self.name, self.id, self.size, start, content)
        except FileNotFoundError:
            raise ApiError("not_found", "This upload is over: finished, cancelled or expired.") from None
        except FileExistsError:
            raise ApiError(
                "conflict", "A blob of this name exists, and an upload never replaces one."
            ) from None
