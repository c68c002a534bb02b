"""A turn's events as a stream or, behind a proxy that holds streams back, by polling."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from storewright.ai.turns.events import Event
from storewright.ai.turns.sessions import TurnRef, ended_turn_in, turn_key
from storewright.api.contracts.conversations import LINE_STREAM
from storewright.api.contracts.turns import EVENT_STREAM, EventBatch, StreamQuery
from storewright.errors import ApiError
from storewright.jsontext import encode
from storewright.storage.records import get
from storewright.web.agent.ndjson import lines_of
from storewright.web.backend import Backend
from storewright.web.common.bindings import ApiRequest
from storewright.web.common.http import STREAM_HEADERS


class Framing(NamedTuple):
    media_type: str
    frames: Callable[[list[Event]], bytes]
    heartbeat: bytes


def _sse_frames(events: list[Event]) -> bytes:
    return b"".join([b"id: %d\ndata: %s\n\n" % (number, encode(data)) for number, data in events])


SSE = Framing(EVENT_STREAM.media_type, _sse_frames, b": alive\n\n")
NDJSON = Framing(LINE_STREAM.media_type, lines_of, b"\n")


def last_event_id(request: Request) -> int:
    text = request.headers.get("last-event-id", "").strip() or "0"
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise ApiError("invalid", "Last-Event-ID must be the id of an event from this session.")
    return int(text)


async def turn_response(
    backend: Backend, request: ApiRequest[object, StreamQuery], turn: TurnRef, framing: Framing = SSE
) -> EventBatch | Response:
    turns = backend.turns
    after = last_event_id(request)
    account = await get(turns.documents, turn_key(*turn)) if after else None
    if not turn.number or (account and after >= ended_turn_in(account)["lastEventId"]):
        # This is what tells an EventSource to stop reconnecting.
        return Response(status_code=204)
    batches = turns.follow(turn, after)
    seconds = turns.hosting.limits.heartbeat_seconds
    if request.read_query().get("poll") == "true":
        return await _next_events(batches, seconds)
    return _TurnStream(batches, framing, seconds)


async def _next_events(batches: AsyncIterator[list[Event]], wait_seconds: float) -> EventBatch:
    """Answers as soon as there are any, and with none once the wait is over."""
    try:
        events = await asyncio.wait_for(anext(batches), wait_seconds)
    except TimeoutError:
        events = []
    return {"events": [{"id": event.id, "data": event.data} for event in events]}


class _TurnStream(Response):
    """The heartbeat has a task of its own, since a timer for each batch would cost more than the batch."""

    def __init__(self, batches: AsyncIterator[list[Event]], framing: Framing, seconds: float) -> None:
        self._batches = batches
        self._framing = framing
        self._seconds = seconds
        self.media_type = framing.media_type
        self.init_headers(STREAM_HEADERS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def relay() -> None:
            async for events in self._batches:
                await send(_piece(self._framing.frames(events)))

        async def beat() -> None:
            while True:
                await asyncio.sleep(self._seconds)
                await send(_piece(self._framing.heartbeat))

        async def until_the_client_leaves() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass

        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        tasks = [asyncio.create_task(work()) for work in (relay, beat, until_the_client_leaves)]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        await asyncio.gather(*done)
        await send({"type": "http.response.body"})


def _piece(body: bytes) -> Message:
    return {"type": "http.response.body", "body": body, "more_body": True}
