"""Blobs on Cloud Storage.

Bytes move through signed URLs, asynchronously. Google's client blocks, so it runs in threads, and only
signs, opens sessions and handles metadata.
"""

import asyncio
import base64
import hashlib
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, suppress
from typing import Any, TypeVar

import httpx

from storewright.errors import ApiError
from storewright.net.tls import tls_context
from storewright.storage.blobs import LINK_SECONDS, BlobFacts, ListedBlob, checked_name, exactly, is_passive

T = TypeVar("T")

# Wider than storage alone, because signing without a key is a call to IAM.
_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
_BYTES = "application/octet-stream"
_LINKS_KEPT = 5000
_ATTEMPTS = 4
_RETRY_SECONDS = 20
_log = logging.getLogger(__name__)


class GcsBlobs:
    is_remote = True

    def __init__(self, bucket: str, uploads_url: str = "") -> None:
        self.uploads_url = uploads_url
        self._bucket_name = bucket
        self._bucket: Any = None
        self._credentials: Any = None
        self._lock = threading.Lock()
        self._http = httpx.AsyncClient(verify=tls_context(), timeout=httpx.Timeout(60, connect=10))
        # Each signature costs a call to IAM, so a link is used again for half of its life.
        self._links: dict[tuple[str, str], tuple[float, str]] = {}

    async def put(self, name: str, content: bytes) -> None:
        md5 = await asyncio.to_thread(hashlib.md5, content, usedforsecurity=False)
        headers = {"x-goog-if-generation-match": "0", "Content-MD5": base64.b64encode(md5.digest()).decode()}
        url = await self._signed(name, method="PUT", headers=dict(headers))
        response = await self._send(
            self._http.build_request("PUT", url, headers=headers, content=content), 412
        )
        await response.aclose()

    async def put_stream(self, name: str, size: int, pieces: AsyncIterator[bytes]) -> None:
        if not size:
            await self.put(name, b"".join([piece async for piece in exactly(0, pieces)]))
            return
        headers = {"x-goog-if-generation-match": "0"}
        url = await self._signed(name, method="PUT", headers=dict(headers))
        headers["Content-Length"] = str(size)
        request = self._http.build_request("PUT", url, headers=headers, content=exactly(size, pieces))
        # A stream cannot be sent twice.
        response = await self._send(request, 412, attempts=1)
        await response.aclose()

    async def get(self, name: str) -> bytes | None:
        try:
            return b"".join([piece async for piece in self._read(name, {})])
        except FileNotFoundError:
            return None

    def stream(self, name: str, start: int, stop: int) -> AsyncIterator[bytes]:
        return self._read(name, {"Range": f"bytes={start}-{stop - 1}"} if stop else {})

    async def facts(self, name: str) -> BlobFacts | None:
        blob = await self._in_thread(lambda bucket, retry: bucket.get_blob(checked_name(name), retry=retry))
        if blob is None:
            return None
        return BlobFacts(blob.size, *(base64.b64decode(each).hex() for each in (blob.md5_hash, blob.crc32c)))

    async def names(self, folder: str) -> list[str]:
        prefix = f"{checked_name(folder)}/"
        return await self._in_thread(
            lambda bucket, retry: [blob.name for blob in bucket.list_blobs(prefix=prefix, retry=retry)]
        )

    async def listing(self, folder: str, after: str, limit: int) -> list[ListedBlob]:
        def listing(bucket: Any, retry: Any) -> list[ListedBlob]:
            prefix = f"{checked_name(folder)}/"
            # The offset is inclusive.
            found = bucket.list_blobs(limit + 1, prefix=prefix, start_offset=after or None, retry=retry)
            return [
                ListedBlob(blob.name, blob.time_created.timestamp()) for blob in found if blob.name > after
            ]

        return (await self._in_thread(listing))[:limit]

    async def copy(self, source: str, target: str) -> None:
        def copy(bucket: Any, retry: Any) -> None:
            from google.api_core.exceptions import NotFound, PreconditionFailed

            original, copied = (bucket.blob(checked_name(name)) for name in (source, target))
            try:
                token = copied.rewrite(original, if_generation_match=0, retry=retry)[0]
                while token:
                    token = copied.rewrite(original, token, if_generation_match=0, retry=retry)[0]
            except PreconditionFailed:
                pass
            except NotFound:
                if not copied.exists(retry=retry):
                    raise FileNotFoundError(source) from None

        await self._in_thread(copy)

    async def delete(self, name: str) -> None:
        await self._in_thread(lambda bucket, retry: _delete(bucket.blob(checked_name(name)), retry))

    async def delete_folder(self, folder: str, before: str | None = None) -> None:
        def delete(bucket: Any, retry: Any) -> None:
            prefix = f"{checked_name(folder)}/"
            for blob in bucket.list_blobs(prefix=prefix, end_offset=before and prefix + before, retry=retry):
                _delete(blob, retry)

        await self._in_thread(delete)

    async def read_link(self, name: str, content_type: str) -> str:
        signed_at, link = self._links.get((name, content_type), (0.0, ""))
        if time.time() - signed_at > LINK_SECONDS / 2:
            disposition = None if is_passive(content_type) else "attachment"
            link = await self._signed(name, response_type=content_type, response_disposition=disposition)
            if len(self._links) >= _LINKS_KEPT:
                del self._links[next(iter(self._links))]
            self._links[name, content_type] = (time.time(), link)
        return link

    async def open_upload(self, name: str, size: int, origin: str | None, lifetime: int) -> str:
        """Opens a session, which Cloud Storage ends after a week, whatever the lifetime."""
        return await self._in_thread(
            lambda bucket, retry: str(
                bucket.blob(checked_name(name)).create_resumable_upload_session(
                    _BYTES, size, origin, if_generation_match=0, checksum=None, retry=retry
                )
            )
        )

    async def aclose(self) -> None:
        await self._http.aclose()
        if self._bucket:
            self._bucket.client.close()

    async def _read(self, name: str, headers: dict[str, str]) -> AsyncIterator[bytes]:
        request = self._http.build_request("GET", await self.read_link(name, _BYTES), headers=headers)
        async with aclosing(await self._send(request, 404)) as response:
            if response.status_code == 404:
                raise FileNotFoundError(name)
            try:
                async for piece in response.aiter_bytes():
                    yield piece
            except httpx.TransportError as error:
                raise _unavailable(error) from None

    async def _send(self, request: httpx.Request, expected: int, attempts: int = _ATTEMPTS) -> httpx.Response:
        """An open response: a success, or of the status that is also `expected`."""
        for attempt in range(attempts):
            await asyncio.sleep(0.1 * (2**attempt - 1))
            try:
                response = await self._http.send(request, stream=True)
                if response.is_success or response.status_code == expected:
                    return response
                async with aclosing(response):
                    cause: object = f"{response.status_code} {(await response.aread())[:300]!r}"
            except httpx.TransportError as error:
                cause = error
                continue
            if response.status_code < 500 and response.status_code not in (408, 429):
                break
        raise _unavailable(cause)

    async def _signed(self, name: str, **options: Any) -> str:
        def sign(bucket: Any, retry: Any) -> str:
            blob = bucket.blob(checked_name(name))
            return str(blob.generate_signed_url(LINK_SECONDS, version="v4", **self._signing(), **options))

        return await self._in_thread(sign)

    def _signing(self) -> dict[str, str]:
        """The options with which IAM signs for credentials that hold no key, such as Cloud Run's."""
        from google.auth.credentials import Signing
        from google.auth.transport.requests import Request

        credentials = self._credentials
        if isinstance(credentials, Signing):
            return {}
        if not hasattr(credentials, "service_account_email"):
            raise _unavailable("these credentials are a person's; use or impersonate a service account")
        with self._lock:
            # Until the first refresh, the e-mail address is "default".
            if not credentials.valid:
                credentials.refresh(Request())
            return {
                "service_account_email": credentials.service_account_email,
                "access_token": credentials.token,
            }

    async def _in_thread(self, work: Callable[[Any, Any], T]) -> T:
        def run() -> T:
            import google.auth
            from google.api_core.exceptions import GoogleAPIError
            from google.auth.exceptions import GoogleAuthError
            from google.cloud.storage.client import Client
            from google.cloud.storage.retry import DEFAULT_RETRY
            from requests import RequestException

            try:
                with self._lock:
                    if self._bucket is None:
                        self._credentials, _ = google.auth.default(_SCOPES)
                        self._bucket = Client(None, self._credentials).bucket(self._bucket_name)
                return work(self._bucket, DEFAULT_RETRY.with_timeout(_RETRY_SECONDS))
            except (GoogleAPIError, GoogleAuthError, RequestException) as error:
                raise _unavailable(error) from None

        return await asyncio.to_thread(run)


def _delete(blob: Any, retry: Any) -> None:
    from google.api_core.exceptions import NotFound

    with suppress(NotFound):
        blob.delete(retry=retry)


def _unavailable(cause: object) -> ApiError:
    _log.error("Cloud Storage failed: %r", cause)
    return ApiError(
        "unavailable", "File storage could not be used. Try again; the server's log has the cause."
    )
