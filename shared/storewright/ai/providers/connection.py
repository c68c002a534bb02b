"""A provider's SDK client: made on first use, off the event loop, and shared by its drivers."""

import asyncio
import functools
import gc
import ssl
import threading
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from typing import TYPE_CHECKING, Protocol

from pydantic_core import PydanticSerializationError, to_json

from storewright.ai.providers.endpoint import CONNECT_SECONDS, Endpoint
from storewright.jsontext import Json, as_text
from storewright.loading import without_collecting

if TYPE_CHECKING:
    import httpx2

# Takes a model id and a request body; gives an open 200 response or raises `Failure`.
Send = Callable[[str, bytes], Awaitable["httpx2.Response"]]

# One SDK loads at a time, because loading pauses the garbage collector for the whole process.
_loading = threading.Lock()


class Transport(Protocol):
    endpoint: Endpoint

    def stream(self, model: str, body: Json) -> AsyncGenerator[bytes, None]:
        """The bytes of one answer. Closing the generator closes the response, which stops the model."""
        ...

    async def aclose(self) -> None: ...


class SdkConnection(ABC):
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._http: httpx2.AsyncClient | None = None
        self._send: Send | None = None
        self._opening = asyncio.Lock()
        # What the SDK wraps a transport error in, if it does: when sending, and when reading.
        self._wrapped_errors: tuple[type[Exception], ...] = ()

    @abstractmethod
    def _sender(self, http: "httpx2.AsyncClient") -> Send:
        """Import the SDK and make its client. Runs in a thread."""

    async def stream(self, model: str, body: Json) -> AsyncGenerator[bytes, None]:
        send = self._send or await self._open()
        import httpx2

        try:
            async with (
                self.endpoint.unless_silent() as heard,
                aclosing(await send(model, encode_body(body))) as response,
            ):
                async for chunk in response.aiter_bytes():
                    heard()
                    yield chunk
        except (httpx2.RequestError, OSError) as error:
            raise self.endpoint.unreachable(error) from error
        except self._wrapped_errors as error:
            raise self.endpoint.unreachable(error.__cause__ or error) from error

    async def aclose(self) -> None:
        http = self._http
        self._http = None
        self._send = None
        if http is not None:
            await http.aclose()

    async def _open(self) -> Send:
        # Turns that arrive during the import wait here, not each in a thread of the shared pool.
        async with self._opening:
            return self._send or await asyncio.to_thread(self._load)

    def _load(self) -> Send:
        with _loading:
            if self._send is None:
                # Only where a function has frozen its own start: an embedding program's heap is not ours.
                with without_collecting(freeze=gc.get_freeze_count() > 0):
                    self.endpoint.check()
                    self._http = self._http_client()
                    self._send = self._sender(self._http)
            return self._send

    def _http_client(self) -> "httpx2.AsyncClient":
        import httpx2

        return httpx2.AsyncClient(
            verify=tls_context(),
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            # Every running turn holds a connection, and tools may run for a while between steps.
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=100, keepalive_expiry=30),
        )


@functools.cache
def tls_context() -> ssl.SSLContext:
    """The one TLS context. Left alone, the SDKs read the trust store up to three times a client."""
    import httpx2

    return httpx2.create_ssl_context()


def encode_body(body: object) -> bytes:
    """Compact JSON. Half a surrogate pair becomes U+FFFD: the APIs refuse it even as an escape."""
    try:
        return to_json(body)
    except PydanticSerializationError:
        return as_text(body).encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
