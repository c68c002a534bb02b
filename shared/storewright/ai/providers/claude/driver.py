"""Claude through the anthropic SDK, below its stream helpers, which complete truncated JSON."""

from typing import TYPE_CHECKING

from storewright.ai.providers import failures
from storewright.ai.providers.catalog import ANTHROPIC
from storewright.ai.providers.claude.answer import ClaudeAnswer
from storewright.ai.providers.claude.request import BETAS, build_request
from storewright.ai.providers.connection import SdkConnection, Send
from storewright.ai.providers.driver import StreamedAnswer, StreamingDriver, WireRequest
from storewright.ai.providers.types import ModelRequest

if TYPE_CHECKING:
    import httpx2


class ClaudeDriver(StreamingDriver):
    def _wire_request(self, request: ModelRequest) -> WireRequest:
        return build_request(self._model, request)

    def _new_answer(self) -> StreamedAnswer:
        return ClaudeAnswer(self.model)


class ClaudeConnection(SdkConnection):
    def _sender(self, http: "httpx2.AsyncClient") -> Send:
        import anthropic
        import httpx2

        self._wrapped_errors = (anthropic.APIConnectionError,)
        headers = {"anthropic-beta": ",".join(BETAS)}
        if self.endpoint.workspace:
            headers["anthropic-workspace-id"] = self.endpoint.workspace
        client = anthropic.AsyncAnthropic(
            api_key=self.endpoint.key,
            base_url=self.endpoint.url,
            default_headers=headers,
            http_client=http,
            timeout=http.timeout,
            max_retries=0,
        )

        async def send(model: str, body: bytes) -> httpx2.Response:
            try:
                return await client.post("/v1/messages", cast_to=httpx2.Response, content=body, stream=True)
            except anthropic.APIStatusError as error:
                wait = failures.retry_after(error.response.headers)
                detail = error.api_message or error.response.reason_phrase
                raise failures.rejected(ANTHROPIC, error.status_code, str(detail), wait) from error

        return send
