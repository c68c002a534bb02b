"""Gemini's image models: one prompt in, one picture out."""

from storewright.ai.providers.catalog import Model
from storewright.ai.providers.connection import Transport
from storewright.ai.providers.driver import StreamedAnswer, StreamingDriver, WireRequest
from storewright.ai.providers.gemini.answer import GeminiAnswer
from storewright.ai.providers.retries import RetryPolicy
from storewright.ai.providers.types import ModelRequest


class GeminiImageDriver(StreamingDriver):
    def __init__(self, model: Model, connection: Transport, retries: RetryPolicy, aspect_ratio: str) -> None:
        super().__init__(model, connection, retries)
        self._aspect_ratio = aspect_ratio

    def _wire_request(self, request: ModelRequest) -> WireRequest:
        config = {"responseModalities": ["IMAGE"], "imageConfig": {"aspectRatio": self._aspect_ratio}}
        return WireRequest({"generationConfig": config, "contents": list(request.contents)})

    def _new_answer(self) -> StreamedAnswer:
        return GeminiAnswer(self.model)
