"""Streams from an OpenAI-style endpoint, with no SDK."""

from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any

from storewright.ai.providers import failures
from storewright.ai.providers.catalog import OLLAMA, OPENAI, Provider
from storewright.ai.providers.connection import encode_body
from storewright.ai.providers.endpoint import Endpoint
from storewright.ai.providers.failures import Failure
from storewright.ai.providers.sse import parse_object
from storewright.jsontext import Json

if TYPE_CHECKING:
    import httpx

# A person's own endpoint may be anything at all.
_MAX_ANSWER_BYTES = 64 * 2**20
_STATUS_OF = {"insufficient_quota": 402, "rate_limit_exceeded": 429, "invalid_request_error": 400}


class HttpConnection:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._http: httpx.AsyncClient | None = None
        paths = {OPENAI: "/responses", OLLAMA: "/v1/chat/completions"}
        self._url = endpoint.url.rstrip("/") + paths.get(endpoint.provider, "/chat/completions")

    async def stream(self, model: str, body: Json) -> AsyncGenerator[bytes, None]:
        endpoint = self.endpoint
        headers = {"Content-Type": "application/json"}
        async with endpoint.failing_clearly(), endpoint.unless_silent() as heard:
            if self._http is None:
                self._http = endpoint.http_client()
            http = self._http
            async with http.stream("POST", self._url, content=encode_body(body), headers=headers) as response:
                if response.status_code != 200:
                    said = (await anext(response.aiter_bytes(), b"")).decode(errors="replace")
                    error = (parse_object(said) or {}).get("error") or response.reason_phrase
                    wait = failures.retry_after(response.headers)
                    raise rejection(endpoint.provider, error, response.status_code, wait)
                async for chunk in response.aiter_bytes():
                    heard()
                    if response.num_bytes_downloaded > _MAX_ANSWER_BYTES:
                        raise Failure("sent an answer with no end")
                    yield chunk

    async def aclose(self) -> None:
        http = self._http
        self._http = None
        if http is not None:
            await http.aclose()


def rejection(provider: Provider, error: Any, status: int | None = None, wait: float = 0) -> Failure:
    """The failure for an error's body, which inside a 200 stream also gives the `status`."""
    error = error if isinstance(error, dict) else {"message": error}
    labels = [error.get(key) for key in ("status_code", "code", "type")]
    named = (label if isinstance(label, int) else _STATUS_OF.get(str(label)) for label in labels)
    if "insufficient_quota" in labels:
        status = 402
    elif not status:
        status = next(filter(None, named), 500)
    return failures.rejected(provider, status, str(error.get("message") or ""), wait)
