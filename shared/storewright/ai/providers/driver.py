"""What all streaming drivers share: attempts, resets, and the verdict on a step."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import aclosing
from typing import Literal

from storewright.ai.providers import failures
from storewright.ai.providers.catalog import Model
from storewright.ai.providers.connection import Transport
from storewright.ai.providers.failures import Failure
from storewright.ai.providers.history import is_visible
from storewright.ai.providers.retries import RetryPolicy
from storewright.ai.providers.sse import EventSplitter
from storewright.ai.providers.types import CallUsage, ModelRequest, OnDelta, Part, Step
from storewright.frozen import frozen
from storewright.jsontext import Json

log = logging.getLogger(__name__)

Delta = tuple[Literal["text", "reasoning", "reset"], str]


@frozen
class WireRequest:
    body: Json
    dummy_signatures: int = 0
    # What its driver knew of the model when it was built.
    quirks: frozenset[str] = frozenset()


class StreamedAnswer(ABC):
    """Reduces the raw events of one attempt. No I/O."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.raw_stop: str | None = None
        self.thinking_dropped = 0

    @abstractmethod
    def feed(self, event: Json) -> Sequence[Delta]:
        """Take one event and return what to show. An error event raises `Failure`."""

    @abstractmethod
    def check_ending(self) -> None:
        """Raise `Failure` unless the answer is whole."""

    @abstractmethod
    def parts(self) -> list[Part]: ...

    @abstractmethod
    def usage(self) -> list[CallUsage]: ...


class StreamingDriver(ABC):
    def __init__(self, model: Model, connection: Transport, retries: RetryPolicy) -> None:
        self.model = model.id
        self._model = model
        self._connection = connection
        self._retries = retries

    @abstractmethod
    def _wire_request(self, request: ModelRequest) -> WireRequest: ...

    @abstractmethod
    def _new_answer(self) -> StreamedAnswer: ...

    def _adjust(self, sent: WireRequest, failure: Failure) -> bool:
        """Learn from a rejection. True if the request, built again, will differ."""
        return False

    async def step(self, request: ModelRequest, on_delta: OnDelta) -> Step:
        display = _Display(on_delta)
        usage: list[CallUsage] = []
        wire = self._wire_request(request)
        attempt = 1
        while True:
            answer = self._new_answer()
            step = Step("end", usage=usage, dummy_signatures=wire.dummy_signatures)
            failure = await self._attempt(request, wire, answer, display)
            usage += answer.usage()
            step.raw_stop = answer.raw_stop
            step.thinking_dropped = answer.thinking_dropped
            if failure is None:
                step.parts = answer.parts()
                if any("functionCall" in part for part in step.parts):
                    step.stop = "tool_use"
                return step

            message = self._connection.endpoint.explain(failure)
            if self._adjust(wire, failure):
                wire = self._wire_request(request)
                wait = 0.0
            elif (back_off := self._retries.wait_after(failure, attempt)) is not None:
                attempt += 1
                wait = back_off
            else:
                step.stop = failure.stop
                step.error = failure.code
                step.message = message
                step.parts = [part for part in answer.parts() if "functionCall" not in part]
                return step
            log.info("Trying %s again in %.1f s. %s", self.model, wait, message)
            display.reset()
            await asyncio.sleep(wait)

    async def _attempt(
        self, request: ModelRequest, wire: WireRequest, answer: StreamedAnswer, display: "_Display"
    ) -> Failure | None:
        splitter = EventSplitter()
        try:
            async with aclosing(self._connection.stream(self.model, wire.body)) as chunks:
                async for chunk in chunks:
                    _reduce(splitter.feed(chunk), answer, display)
            _reduce(splitter.finish(), answer, display)
            answer.check_ending()
        except Failure as failure:
            return failure
        # Models do end in silence once their tools have run. To a person's words, silence is a fault.
        after_tools = any("functionResponse" in part for c in request.contents[-1:] for part in c["parts"])
        if not after_tools and not any(map(is_visible, answer.parts())):
            return Failure("sent an empty answer", retry=True)
        return None


class _Display:
    """Passes deltas on, and knows whether there is anything to take back."""

    def __init__(self, on_delta: OnDelta) -> None:
        self._on_delta = on_delta
        self._shown = False

    def show(self, deltas: Sequence[Delta]) -> None:
        for kind, text in deltas:
            if kind == "reset":
                self.reset()
            elif text:
                self._shown = True
                self._on_delta(kind, text)

    def reset(self) -> None:
        if self._shown:
            self._shown = False
            self._on_delta("reset", "")


def _reduce(events: Iterable[Json], answer: StreamedAnswer, display: _Display) -> None:
    for event in events:
        try:
            deltas = answer.feed(event)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            log.warning("An event from %s has an unexpected shape", answer.model, exc_info=True)
            raise failures.unreadable() from error
        display.show(deltas)
