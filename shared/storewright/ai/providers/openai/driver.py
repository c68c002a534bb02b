"""The drivers for both formats. Each learns what its model refuses, and then leaves that out."""

import re
from collections.abc import Mapping

from storewright.ai.providers.catalog import Model
from storewright.ai.providers.connection import Transport
from storewright.ai.providers.driver import StreamedAnswer, StreamingDriver, WireRequest
from storewright.ai.providers.failures import Failure
from storewright.ai.providers.openai import chat, responses
from storewright.ai.providers.openai.chat_answer import ChatAnswer
from storewright.ai.providers.openai.responses_answer import ResponsesAnswer
from storewright.ai.providers.retries import RetryPolicy
from storewright.ai.providers.types import ModelRequest


class _LearningDriver(StreamingDriver):
    # For each quirk, the words of a rejection that reveal it.
    _SIGNS: Mapping[str, str]

    def __init__(self, model: Model, connection: Transport, retries: RetryPolicy) -> None:
        super().__init__(model, connection, retries)
        self._quirks: set[str] = set()

    def _adjust(self, sent: WireRequest, failure: Failure) -> bool:
        # OpenRouter answers 404 when no host of a model takes pictures.
        detail = failure.detail if failure.status in (400, 404, 422) else ""
        found = {quirk for quirk, sign in self._SIGNS.items() if re.search(sign, detail, re.IGNORECASE)}
        self._quirks |= found
        return bool(found - sent.quirks)


class ResponsesDriver(_LearningDriver):
    _SIGNS = responses.SIGNS

    def _wire_request(self, request: ModelRequest) -> WireRequest:
        quirks = frozenset(self._quirks)
        return WireRequest(responses.build_body(self._model, request, quirks), quirks=quirks)

    def _new_answer(self) -> StreamedAnswer:
        return ResponsesAnswer(self.model)


class ChatDriver(_LearningDriver):
    _SIGNS = chat.SIGNS

    def _wire_request(self, request: ModelRequest) -> WireRequest:
        quirks = frozenset(self._quirks)
        return WireRequest(chat.build_body(self._model, request, quirks), quirks=quirks)

    def _new_answer(self) -> StreamedAnswer:
        return ChatAnswer(self._model)
