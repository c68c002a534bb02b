"""The one upload client: starts an upload through the seam, sends its bytes, and finishes it."""

import base64
import os
from pathlib import Path
from typing import BinaryIO, Self

from storewright.api.contracts import files
from storewright.api.contracts.files import UploadedFile
from storewright.api.seam import StoreClient
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.net.resumable import (
    BLOCK_BYTES,
    CHUNK_BYTES,
    LOCAL_SESSIONS,
    Progress,
    send,
    session_at,
    storage_host,
)

# As base64, this fits in one request.
_SEAM_CHUNK_BYTES = 8 * BLOCK_BYTES


@frozen
class Upload:
    store: StoreClient
    id: str
    url: str
    size: int

    @classmethod
    async def start(
        cls,
        store: StoreClient,
        name: str,
        size: int,
        *,
        private: bool = False,
        bundle: bool = False,
        schema_id: str | None = None,
        field: str | None = None,
    ) -> Self:
        started = await store.call(
            files.START_UPLOAD,
            name=name,
            size=size,
            private=private,
            bundle=bundle,
            schema_id=schema_id,
            field=field,
        )
        return cls(store, started["uploadId"], started["uploadUrl"], size)

    async def complete(
        self, source: BinaryIO, progress: Progress = lambda held: None, alt: str | None = None
    ) -> UploadedFile:
        md5 = await self.send(source, progress)
        return await self.store.call(files.FINISH_UPLOAD, upload_id=self.id, md5=md5, alt=alt)

    async def send(self, source: BinaryIO, progress: Progress = lambda held: None) -> str:
        """Sends what the server lacks, and gives the source's MD5."""
        if self.url.startswith(LOCAL_SESSIONS):
            # A data folder that no server serves.
            return await send(self._put_through_seam, source, self.size, _SEAM_CHUNK_BYTES, progress)
        await self._check_destination()
        async with session_at(self.url, self.size) as put:
            return await send(put, source, self.size, CHUNK_BYTES, progress)

    async def _put_through_seam(self, content_range: str, chunk: bytes) -> int:
        data = base64.b64encode(chunk).decode()
        answer = await self.store.call(files.PUT_CHUNK, url=self.url, content_range=content_range, data=data)
        return answer["held"]

    async def _check_destination(self) -> None:
        if self.url.startswith(f"{storage_host()}/upload/"):
            return
        own = (await self.store.call(files.READ_UPLOADS_ADDRESS))["url"]
        if not (own and self.url.startswith(own + LOCAL_SESSIONS)):
            raise ApiError(
                "forbidden", "Nothing was sent: the upload URL is neither Cloud Storage's nor this install's."
            )


def open_file(path: Path) -> BinaryIO:
    # Checked first: opening a pipe would wait for ever.
    if not os.path.isfile(path):  # noqa: PTH113 (Path's own raises for a name that is too long)
        raise ApiError("not_found", f"{path} is not a file.")
    try:
        return path.open("rb")
    except OSError as error:
        raise ApiError("invalid", f"{path} cannot be read: {error.strerror}.") from None


async def upload_file(
    store: StoreClient,
    name: str,
    source: BinaryIO,
    progress: Progress = lambda held: None,
    *,
    private: bool = False,
    bundle: bool = False,
    schema_id: str | None = None,
    field: str | None = None,
) -> UploadedFile:
    size = source.seek(0, os.SEEK_END)
    upload = await Upload.start(
        store, name, size, private=private, bundle=bundle, schema_id=schema_id, field=field
    )
    return await upload.complete(source, progress)
