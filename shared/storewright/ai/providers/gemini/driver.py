"""Gemini through google-genai, below its typed stream, which is slow and drops fields it does not know."""

import re
from typing import TYPE_CHECKING, Any, cast

from storewright.ai.providers import failures
from storewright.ai.providers.catalog import Model
from storewright.ai.providers.connection import SdkConnection, Send, Transport, tls_context
from storewright.ai.providers.driver import StreamedAnswer, StreamingDriver, WireRequest
from storewright.ai.providers.gemini.answer import GeminiAnswer, rejection
from storewright.ai.providers.gemini.request import build_request, thinking_level
from storewright.ai.providers.retries import RetryPolicy
from storewright.ai.providers.types import ModelRequest

if TYPE_CHECKING:
    import httpx2

_ABOUT_THE_LEVEL = re.compile(r"thinking[ _]?level", re.I)


class GeminiDriver(StreamingDriver):
    def __init__(self, model: Model, connection: Transport, retries: RetryPolicy) -> None:
        super().__init__(model, connection, retries)
        # A rolling alias can move to a model with other levels. Remembered, so it costs one request.
        self._rejected_levels: set[str] = set()

    def _wire_request(self, request: ModelRequest) -> WireRequest:
        return build_request(self._model, request, self._rejected_levels)

    def _new_answer(self) -> StreamedAnswer:
        return GeminiAnswer(self.model)

    def _adjust(self, sent: WireRequest, failure: failures.Failure) -> bool:
        level = thinking_level(sent)
        if level is None or failure.status != 400 or not _ABOUT_THE_LEVEL.search(failure.detail):
            return False
        self._rejected_levels.add(level)
        return True


class GeminiConnection(SdkConnection):
    def _sender(self, http: "httpx2.AsyncClient") -> Send:
        import httpx2
        from google.genai import Client, errors, types

        options = types.HttpOptions(
            base_url=self.endpoint.url,
            # The rolling aliases exist only there.
            api_version="v1beta",
            httpx_async_client=http,
            client_args={"verify": tls_context()},
            async_client_args={"ssl": tls_context()},
        )
        client = Client(vertexai=False, api_key=self.endpoint.key, http_options=options)

        async def send(model: str, body: bytes) -> httpx2.Response:
            # The two private halves of `async_request_streamed`, which itself parses and re-encodes
            # every chunk, and hides the response from a caller that must close it.
            api = client._api_client
            request: Any = api._build_request("post", f"models/{model}:streamGenerateContent?alt=sse", {})
            # The SDK's own time-out option would also be sent as a deadline for the whole answer.
            request.timeout = http.timeout
            request.data = body
            try:
                response = await api._async_request(request, stream=True)
            except errors.APIError as error:
                reported = error.details.get("error") if isinstance(error.details, dict) else None
                raise rejection(
                    error.code,
                    reported if isinstance(reported, dict) else {"message": error.status},
                    failures.retry_after(cast(httpx2.Response, error.response).headers),
                ) from error
            except UnicodeDecodeError as error:
                raise failures.unreadable() from error
            return cast(httpx2.Response, response.response_stream)

        return send
