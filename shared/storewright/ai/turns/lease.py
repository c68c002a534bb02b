"""The running turn's writes to its session. Each is a compare-and-swap, which is what the lease rests on."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from storewright.ai.loop.state import ChatState
from storewright.ai.providers.usage import Usage
from storewright.ai.turns.events import Event, LiveLog, batch_put, first_id
from storewright.ai.turns.records import StoredSession, StoredTurn
from storewright.ai.turns.segments import Segments
from storewright.ai.turns.sessions import as_ended, ended_turn_put, saved_state, session_put
from storewright.api.contracts.events import ErrorEvent, LastEvent
from storewright.errors import ApiError
from storewright.storage.records import Contended, DocumentStore, Record, Write


class LeaseLost(Exception):
    """Another instance has declared this turn over. Nothing more of it can be saved."""


class Lease:
    """One turn's hold on its session, through which it saves its state and its events."""

    def __init__(
        self,
        documents: DocumentStore,
        session_id: str,
        session: StoredSession,
        segments: Segments,
        lease_seconds: float,
    ) -> None:
        self.session_id = session_id
        self.session = session
        self.log = LiveLog(session["turn"]["number"])
        self._documents = documents
        self._segments = segments
        self._lease_seconds = lease_seconds
        self._record: Record | None = None
        self._stored_through = first_id(session["turn"]["number"]) - 1
        self._lock = asyncio.Lock()

    @property
    def turn(self) -> StoredTurn:
        return self.session["turn"]

    async def acquire(
        self, over: Record | None, state: ChatState, usage: Usage, also: Sequence[Write]
    ) -> None:
        """Take the lease and save the opened state at once. Raises `Contended` if another came first."""
        self._record = over
        await self._save(state, usage, also=also)

    async def save(self, state: ChatState, usage: Usage) -> None:
        async with self._holding():
            await self._save(state, usage)

    async def keep(self) -> None:
        """Store the new events, and renew the lease if a third of it has passed."""
        async with self._holding():
            if self.session["turn"]["leaseUntil"] - time.time() < self._lease_seconds * 2 / 3:
                await self._commit(self.session, [])
            elif events := self.log.since(self._stored_through):
                await self._documents.commit([batch_put(self.session_id, events, self._stored_through)])
                self._stored_through = events[-1].id

    async def end(self, state: ChatState, usage: Usage, ending: LastEvent, also: Sequence[Write]) -> None:
        """The last event is shown only once it is saved, so whoever has seen it can start the next turn."""
        async with self._holding():
            account = ended_turn_put(self.session_id, self.turn, self.log.events, ending, self.log.next_id)
            try:
                await self._save(state, usage, also=[account, *also], ending=ending)
            except ApiError as error:
                # No instance could save another ending either, so this one is shown unsaved.
                if error.code == "disk_full":
                    self.log.append(_unsaved(ending, error))
                raise
            self.log.append(ending)

    @asynccontextmanager
    async def _holding(self) -> AsyncIterator[None]:
        async with self._lock:
            try:
                yield
            except Contended:
                raise LeaseLost from None

    async def _save(
        self, state: ChatState, usage: Usage, *, also: Sequence[Write] = (), ending: LastEvent | None = None
    ) -> None:
        plan = await self._segments.prepare(state.contents, pack=ending is not None)
        turn: StoredTurn = {**self.turn, "usage": list(usage.steps), "inStep": not state.open_calls()}
        if ending:
            turn = as_ended(turn, ending)
        session: StoredSession = {
            **self.session,
            "segments": plan.ids,
            "state": saved_state(state),
            "turn": turn,
        }
        committed = await self._commit(session, [*plan.writes, *also], ending)
        await self._segments.adopt(plan, committed)

    async def _commit(
        self, session: StoredSession, also: Sequence[Write], ending: LastEvent | None = None
    ) -> list[Record]:
        renewed: StoredTurn = {**session["turn"], "leaseUntil": time.time() + self._lease_seconds}
        session = {**session, "turn": renewed}
        events = self.log.since(self._stored_through)
        if ending:
            events.append(Event(self.log.next_id, ending))
        writes = [session_put(self.session_id, session, self._record), *also]
        if events:
            writes.append(batch_put(self.session_id, events, self._stored_through))
        records = await self._documents.commit(writes)
        self._record = records[0]
        self.session = session
        if events:
            self._stored_through = events[-1].id
        return records


def _unsaved(ending: LastEvent, error: ApiError) -> ErrorEvent:
    """The error that stands in for an ending which could not be saved, with what the turn spent and wrote."""
    event: ErrorEvent = {"type": "error", "error": error.code, "message": error.message}
    if "usage" in ending:
        event["usage"] = ending["usage"]
    if "changeId" in ending:
        event["changeId"] = ending["changeId"]
    return event
