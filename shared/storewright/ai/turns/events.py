"""A turn's events: in memory for its own instance's readers, and in stored batches for the rest.

Ids rise through a whole session: turn n uses those just above (n - 1) * IDS_PER_TURN.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import NamedTuple

from storewright.api.contracts.events import ShownEvent, TextEvent, TurnEvent
from storewright.jsontext import size_of
from storewright.storage.chats import batch_fields, event_shelf
from storewright.storage.records import DocumentStore, Put, Query, scan

IDS_PER_TURN = 1_000_000
KEPT_SECONDS = 24 * 3600
# What the stream adds around each event's JSON.
_FRAME_BYTES = 24


class Event(NamedTuple):
    id: int
    data: TurnEvent

    @property
    def is_last(self) -> bool:
        return self.data["type"] in ("done", "error")


def first_id(turn_number: int) -> int:
    return (turn_number - 1) * IDS_PER_TURN + 1


def batch_put(session_id: str, events: Sequence[Event], after: int) -> Put:
    """A batch is named for the event before it, so two writers can never both continue a log."""
    return Put(
        event_shelf(session_id).key(f"{after:015d}"),
        {"events": list(events)},
        fields=batch_fields(events[-1].id),
        expires=time.time() + KEPT_SECONDS,
    )


async def stored_events(
    documents: DocumentStore, session_id: str, turn_number: int, after: int
) -> list[Event]:
    after = max(after, first_id(turn_number) - 1)
    query = Query(
        event_shelf(session_id), "last", f"{after + 1:015d}", f"{first_id(turn_number + 1) - 1:015d}"
    )
    batches = [record.data["events"] async for record in scan(documents, query)]
    events = [Event(number, data) for batch in batches for number, data in batch]
    return [event for event in events if event.id > after]


class LiveLog:
    def __init__(self, turn_number: int) -> None:
        self._first = first_id(turn_number)
        self._followers: list[asyncio.Future[None]] = []
        self._closed = False
        self.events: list[Event] = []
        self.bytes = 0

    @property
    def next_id(self) -> int:
        return self._first + len(self.events)

    def append(self, data: TurnEvent) -> None:
        self.events.append(Event(self.next_id, data))
        self.bytes += size_of(data) + _FRAME_BYTES
        self._wake()

    def since(self, after: int) -> list[Event]:
        return self.events[max(0, after + 1 - self._first) :]

    def close(self) -> None:
        self._closed = True
        self._wake()

    async def follow(self, after: int) -> AsyncIterator[list[Event]]:
        """Yields all that is new each time, so that a busy stream needs few writes."""
        while True:
            if events := self.since(after):
                after = events[-1].id
                yield events
            elif self._closed:
                return
            else:
                grown = asyncio.get_running_loop().create_future()
                self._followers.append(grown)
                await grown

    def _wake(self) -> None:
        while self._followers:
            if not (follower := self._followers.pop()).done():
                follower.set_result(None)


def transcript(events: Iterable[Event]) -> list[ShownEvent]:
    """What a person saw: deltas joined, retried ones dropped, and each call's last state."""
    items: list[ShownEvent] = []
    place_of_call: dict[str, int] = {}
    for _, event in events:
        if event["type"] == "reset":
            while items and items[-1]["type"] in ("text", "reasoning"):
                items.pop()
        elif event["type"] in ("text", "reasoning"):
            _add_text(items, event)
        elif event["type"] == "tool":
            if event["callId"] in place_of_call:
                items[place_of_call[event["callId"]]] = event
            else:
                place_of_call[event["callId"]] = len(items)
                items.append(event)
        elif event["type"] in ("interactive", "design", "truncated"):
            items.append(event)
    return items


def _add_text(items: list[ShownEvent], delta: TextEvent) -> None:
    last = items[-1] if items else None
    if last and last["type"] in ("text", "reasoning") and last["type"] == delta["type"]:
        items[-1] = {"type": delta["type"], "text": last["text"] + delta["text"]}
    else:
        items.append(delta)
