"""Starts, follows and stops hosted turns. Any instance can do any of these for any session."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

from storewright.ai.tools.kit.tool import ToolContext
from storewright.ai.turns.archive import delete_session
from storewright.ai.turns.events import KEPT_SECONDS, Event, stored_events
from storewright.ai.turns.hosting import Hosting
from storewright.ai.turns.recovery import current_session, interrupt
from storewright.ai.turns.running import RunningTurn
from storewright.ai.turns.sessions import (
    TurnRef,
    ended_turn_in,
    has_lapsed,
    is_running,
    latest_turn,
    session_in,
    stop_key,
    turn_key,
)
from storewright.ai.turns.starting import open_turn
from storewright.api.contracts.turns import DeletedSession, Stopping, TurnRequest
from storewright.api.rights import Caller
from storewright.content.files.names import attachment_blob
from storewright.errors import ApiError
from storewright.storage.chats import SESSIONS
from storewright.storage.records import Contended, Put, Record, retrying


class _TurnTask(NamedTuple):
    turn: RunningTurn
    task: asyncio.Task[None]


class Turns:
    def __init__(self, hosting: Hosting) -> None:
        self.documents = hosting.documents
        self.hosting = hosting
        self._limits = hosting.limits
        self._running: dict[TurnRef, _TurnTask] = {}

    async def start(self, context: ToolContext, request: TurnRequest) -> TurnRef:
        """Returns once the turn holds its lease. A refusal raises, and leaves the session as it was."""
        context.caller.require_store(request.store_id)
        context.caller.require("ai.chat")
        # Shielded, or a client that left at the wrong moment would strand a lease.
        return await asyncio.shield(retrying(lambda: self._start(context, request)))

    async def session(self, caller: Caller, env: str, session_id: str) -> Record:
        return await current_session(self.hosting, caller, env, session_id)

    async def follow(self, turn: TurnRef, after: int = 0) -> AsyncIterator[list[Event]]:
        """The turn's events after that id, ending with exactly one `done` or `error`."""
        if turn in self._running:
            async for events in self._running[turn].turn.lease.log.follow(after):
                after = events[-1].id
                yield events
                if events[-1].is_last:
                    return
        while True:
            # Read before the events: if the turn had ended by then, all of them are there.
            session, account = await self.documents.get_many([SESSIONS.key(turn.session_id), turn_key(*turn)])
            if events := await stored_events(self.documents, turn.session_id, turn.number, after):
                after = events[-1].id
                yield events
                if events[-1].is_last:
                    return
            elif account:
                # Its events have expired.
                ended = ended_turn_in(account)
                yield [Event(ended["lastEventId"], ended["ending"])]
                return
            elif session is None:
                message = "The session was deleted."
                yield [Event(after + 1, {"type": "error", "error": "not_found", "message": message})]
                return
            elif has_lapsed(session_in(session)):
                try:
                    with suppress(Contended):
                        await interrupt(self.documents, self.hosting.billing, session)
                except ApiError as error:
                    if error.code != "disk_full":
                        raise
                    yield [Event(after + 1, {"type": "error", "error": error.code, "message": error.message})]
                    return
                continue
            await asyncio.sleep(self._limits.poll_seconds)

    async def stop(self, record: Record) -> Stopping:
        session = session_in(record)
        if not is_running(session):
            return {"stopping": False}
        if here := self._running.get(latest_turn(record)):
            here.turn.signal.fire()
        else:
            with suppress(Contended):
                stop = Put(stop_key(session["turn"]["id"]), {}, expires=time.time() + KEPT_SECONDS)
                await self.documents.commit([stop])
        return {"stopping": True, "turnId": session["turn"]["id"]}

    async def delete(self, caller: Caller, env: str, session_id: str) -> DeletedSession:
        """Deletes the session and its attachments."""
        store_id = session_in(await self.session(caller, env, session_id))["storeId"]
        deleted = await delete_session(self.documents, caller, env, session_id)
        await self.hosting.blobs.delete_folder(attachment_blob(store_id, session_id))
        return deleted

    async def drain(self) -> None:
        """Has every turn in this process save and end as truncated, before the process exits."""
        while self._running:
            for turn, _ in self._running.values():
                turn.signal.fire("shutdown", resumable=True)
            await asyncio.wait([task for _, task in self._running.values()])

    async def _start(self, context: ToolContext, request: TurnRequest) -> TurnRef:
        ref, turn = await open_turn(self.hosting, context, request)
        if turn:
            task = asyncio.create_task(turn.run())
            self._running[ref] = _TurnTask(turn, task)
            task.add_done_callback(lambda _: self._running.pop(ref))
        return ref
