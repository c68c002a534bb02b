"""The blob store's protocol: immutable bytes under a name."""

import re
from collections.abc import AsyncIterator
from typing import Protocol

from storewright.errors import ApiError
from storewright.frozen import frozen

_NAME = re.compile(r"\w[\w-]*(/\w[\w-]*)*", re.ASCII)
_PASSIVE_TYPE = re.compile(r"image/(png|jpeg|gif|webp|avif)|(audio|video|font)/[\w.-]+|application/pdf")
LINK_SECONDS = 3600


@frozen
class BlobFacts:
    """A blob's size, and its checksums in hexadecimal."""

    size: int
    md5: str
    crc32c: str


@frozen
class ListedBlob:
    name: str
    # No earlier than when it got this name.
    created: float


class BlobRemoved(ApiError):
    def __init__(self) -> None:
        super().__init__("conflict", "This file's bytes have been removed from storage. Upload it again.")


class BlobStore(Protocol):
    # Its signed links lead to another service, which can carry more than a function's response.
    is_remote: bool
    # Where the function that takes its uploads is served; empty if it is not.
    uploads_url: str

    async def put(self, name: str, content: bytes) -> None:
        """Stores the blob. One that exists already stays as it is."""
        ...

    async def put_stream(self, name: str, size: int, pieces: AsyncIterator[bytes]) -> None:
        """Like `put`, in little memory. Raises `ValueError`, and stores nothing, unless `size` bytes come."""
        ...

    async def get(self, name: str) -> bytes | None: ...

    def stream(self, name: str, start: int, stop: int) -> AsyncIterator[bytes]:
        """The bytes from `start` up to `stop`. Raises `FileNotFoundError` before the first of them."""
        ...

    async def facts(self, name: str) -> BlobFacts | None: ...

    async def names(self, folder: str) -> list[str]:
        """The names of the blobs at `{folder}/{id}`, in order."""
        ...

    async def listing(self, folder: str, after: str, limit: int) -> list[ListedBlob]:
        """The first blobs at any depth in the folder whose names sort after `after`, in order."""
        ...

    async def copy(self, source: str, target: str) -> None:
        """Copies a blob without moving its bytes through this process. It never replaces one."""
        ...

    async def delete(self, name: str) -> None: ...

    async def delete_folder(self, folder: str, before: str | None = None) -> None:
        """Deletes all that is in the folder, at any depth, or the blobs whose id sorts before `before`."""
        ...

    async def read_link(self, name: str, content_type: str) -> str:
        """A signed URL for reading, good for at least half of `LINK_SECONDS`."""
        ...

    async def open_upload(self, name: str, size: int, origin: str | None, lifetime: int) -> str:
        """The URL of a resumable session that takes exactly `size` bytes, and only creates.

        A browser on `origin` may read its answers.
        """
        ...

    async def aclose(self) -> None: ...


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise ValueError(f"Not a blob name: {name!r}")
    return name


def is_passive(content_type: str) -> bool:
    """Whether a browser shows this type without running any script in it as the serving origin."""
    return bool(_PASSIVE_TYPE.fullmatch(content_type))


async def exactly(size: int, pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Holds the last piece back until the count is known, so a wrong stream never completes a blob."""
    count = 0
    last = b""
    async for piece in pieces:
        if piece:
            count += len(piece)
            if count > size:
                break
            yield last
            last = piece
    if count != size:
        raise ValueError(f"The stream does not hold {size} bytes.")
    yield last
