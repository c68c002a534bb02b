"""The running turn's writes to its session. Each is a compare-and-swap, which is what the lease rests on."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from storewright.ai.loop.state import ChatState
from storewright.ai.providers.usage import Usage
from storewright.ai.turns.events import Event, LiveLog, batch_put, first_id
from storewright.ai.turns.segments import Segments
from storewright.ai.turns.sessions import ended_turn_put, saved_state, session_put
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Contended, DocumentStore, Record, Write


class LeaseLost(Exception):
    """Another instance has declared this turn over. Nothing more of it can be saved."""


class Ledger:
    def __init__(
        self,
        documents: DocumentStore,
        session_id: str,
        session: Json,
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
    def turn(self) -> Json:
        return dict(self.session["turn"])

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

    async def end(self, state: ChatState, usage: Usage, ending: Json, also: Sequence[Write]) -> None:
        """The last event is shown only once it is saved, so whoever has seen it can start the next turn."""
        async with self._holding():
            last = Event(self.log.next_id, ending)
            account = ended_turn_put(
                self.session_id, self.turn, self.turn["message"], [*self.log.events, last]
            )
            try:
                await self._save(state, usage, also=[account, *also], last=last)
            except ApiError as error:
                # No instance could save another ending either, so this one is shown unsaved.
                if error.code == "disk_full":
                    spent: Json = {key: ending[key] for key in ("usage", "changeId") if key in ending}
                    self.log.append({"type": "error", **error.body(), **spent})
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
        self, state: ChatState, usage: Usage, *, also: Sequence[Write] = (), last: Event | None = None
    ) -> None:
        plan = await self._segments.prepare(state.contents, pack=last is not None)
        turn = self.turn | {"usage": list(usage.steps), "inStep": not state.open_calls()}
        turn |= {"ending": last.data, "message": None, "usage": []} if last else {}
        session = self.session | {"segments": plan.ids, "state": saved_state(state), "turn": turn}
        await self._segments.adopt(plan, await self._commit(session, [*plan.writes, *also], last))

    async def _commit(self, session: Json, also: Sequence[Write], last: Event | None = None) -> list[Record]:
        session = session | {"turn": session["turn"] | {"leaseUntil": time.time() + self._lease_seconds}}
        events = [*self.log.since(self._stored_through), *([last] if last else [])]
        writes = [session_put(self.session_id, session, self._record), *also]
        writes += [batch_put(self.session_id, events, self._stored_through)] if events else []
        records = await self._documents.commit(writes)
        self._record, self.session = records[0], session
        self._stored_through = events[-1].id if events else self._stored_through
        return records
