"""Starts, follows and stops hosted turns. Any instance can do any of these for any session."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from storewright.agents.modes import agent_for
from storewright.api.rights import Caller
from storewright.content.files import attachment_blob
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.jsontext import Json
from storewright.loop.state import ChatState
from storewright.models.usage import Usage
from storewright.storage.records import Contended, Key, Put, Record, Shelf, get, retrying
from storewright.tools.tool import ToolContext
from storewright.turns.archive import delete_session
from storewright.turns.attachments import Attached
from storewright.turns.choosing import choose
from storewright.turns.events import KEPT_SECONDS, Event, stored_events
from storewright.turns.hosting import Hosting
from storewright.turns.ledger import Ledger
from storewright.turns.recovery import interrupt
from storewright.turns.request import TurnRequest
from storewright.turns.running import RunningTurn
from storewright.turns.segments import Segments
from storewright.turns.sessions import (
    SESSIONS,
    find_session,
    has_lapsed,
    is_running,
    lapsed_sessions,
    loaded_state,
    stop_key,
    turn_key,
)

_TITLE_CHARACTERS = 80


class TurnRef(NamedTuple):
    session_id: str
    number: int


class Turns:
    def __init__(self, hosting: Hosting) -> None:
        self.documents = hosting.documents
        self.hosting = hosting
        self._limits = hosting.limits
        self._running: dict[TurnRef, tuple[RunningTurn, asyncio.Task[None]]] = {}

    async def start(self, context: ToolContext, request: TurnRequest) -> TurnRef:
        """Returns once the turn holds its lease. A refusal raises, and leaves the session as it was."""
        context.caller.require_store(request.store_id)
        context.caller.require("ai.chat")
        # Shielded, or a client that left at the wrong moment would strand a lease.
        return await asyncio.shield(retrying(lambda: self._start(context, request)))

    async def session(self, caller: Caller, env: str, session_id: str) -> Record:
        """The caller's session, with its turn marked as interrupted if the lease has lapsed."""

        async def attempt() -> Record:
            record = await find_session(self.documents, caller, env, session_id)
            return (
                await interrupt(self.documents, self.hosting.billing, record)
                if has_lapsed(record.data)
                else record
            )

        return await retrying(attempt)

    async def follow(self, turn: TurnRef, after: int = 0) -> AsyncIterator[list[Event]]:
        """The turn's events after that id, ending with exactly one `done` or `error`."""
        if turn in self._running:
            async for events in self._running[turn][0].ledger.log.follow(after):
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
                yield [Event(account.data["lastEventId"], account.data["ending"])]
                return
            elif session is None:
                yield [
                    Event(
                        after + 1,
                        {"type": "error", "error": "not_found", "message": "The session was deleted."},
                    )
                ]
                return
            elif has_lapsed(session.data):
                with suppress(Contended):
                    await interrupt(self.documents, self.hosting.billing, session)
                continue
            await asyncio.sleep(self._limits.poll_seconds)

    async def stop(self, record: Record) -> Json:
        session_id, session = record.key.id, record.data
        if not is_running(session):
            return {"stopping": False}
        if here := self._running.get(TurnRef(session_id, session["turn"]["number"])):
            here[0].signal.fire()
        else:
            with suppress(Contended):
                stop = Put(stop_key(session["turn"]["id"]), {}, expires=time.time() + KEPT_SECONDS)
                await self.documents.commit([stop])
        return {"stopping": True, "turnId": session["turn"]["id"]}

    async def delete(self, caller: Caller, env: str, session_id: str) -> Json:
        """With its attachments."""
        store_id = (await self.session(caller, env, session_id)).data["storeId"]
        deleted = await delete_session(self.documents, caller, env, session_id)
        await self.hosting.blobs.delete_folder(attachment_blob(store_id, session_id))
        return deleted

    async def drain(self) -> None:
        """Before this process exits: every turn in it saves, and ends as truncated."""
        while self._running:
            for turn, _ in self._running.values():
                turn.signal.fire("shutdown", resumable=True)
            await asyncio.wait([task for _, task in self._running.values()])

    async def _start(self, context: ToolContext, request: TurnRequest) -> TurnRef:
        request_key = _request_key(context, request)
        if request_key and (earlier := await get(self.documents, request_key)):
            return TurnRef(earlier.data["sessionId"], earlier.data["turn"])
        record = await self._idle_session(context, request, request_key)
        session_id = record.key.id if record else new_id("ses")
        session = record.data if record else _new_session(context, request)
        segments = Segments(self.documents, session_id)
        state = (
            loaded_state(session["state"], await segments.load(session["segments"]))
            if record
            else ChatState()
        )

        # An answer or a Continue belongs to the turn before it, and so keeps that turn's settings.
        previous = session["turn"] if record and session["turn"]["number"] and not request.text else {}
        agent = agent_for(previous.get("mode", request.mode))
        chosen = await choose(self.hosting, context, request, agent.mode, previous)
        driver, facilities = chosen.driver, replace(context.facilities, providers=chosen.providers)
        context = replace(
            context, facilities=facilities, read_only=request.read_only or previous.get("readOnly", False)
        )
        approval = request.approval
        if "approval" not in request.model_fields_set and previous:
            approval = approval.parse(previous["approval"])
        has_editor = previous.get("hasEditor", False) if request.editor is None else request.editor
        setup = replace(
            agent.setup(driver, context, has_editor=has_editor),
            approval=approval,
            usage=Usage(prices=self.hosting.prices),
        )
        files = Attached(request.store_id, session_id)
        await files.add(request.attachments)
        await agent.open(setup, state, request.text, request.answer, request.ctx, files.parts)
        await self._admit(request.store_id, is_charged=not chosen.credential_id)
        await files.save(self.hosting.blobs)

        ref = TurnRef(session_id, session["turn"]["number"] + 1 if record else 1)
        turn = {"id": new_id("trn"), "number": ref.number, "started": setup.usage.started.timestamp()}
        turn |= {"mode": agent.mode, "model": driver.model, "approval": approval.model_dump()}
        turn |= {"readOnly": context.read_only, "message": request.text, "ending": None}
        turn |= {"credentialId": chosen.credential_id, "hasEditor": has_editor, "files": files.files}
        session = session | {
            "title": session["title"] or " ".join((request.text or "").split())[:_TITLE_CHARACTERS]
        }
        ledger = Ledger(
            self.documents, session_id, session | {"turn": turn}, segments, self._limits.lease_seconds
        )
        opening = {"type": "session", "sessionId": session_id, "turnId": turn["id"], "model": driver.model}
        ledger.log.append(opening | ({"warning": chosen.warning} if chosen.warning else {}))
        attached = {"sessionId": session_id, "turn": ref.number}
        also = [Put(request_key, attached, expires=time.time() + KEPT_SECONDS)] if request_key else []
        await ledger.acquire(record, state, setup.usage, also)
        self._launch(
            ref, RunningTurn(replace(self.hosting, providers=chosen.providers), ledger, setup, state)
        )
        return ref

    async def _idle_session(
        self, context: ToolContext, request: TurnRequest, request_key: Key | None
    ) -> Record | None:
        if request.session_id is None:
            if not request.text:
                raise ApiError(
                    "nothing_pending", 'Send a "message", or the "sessionId" of a turn to continue.'
                )
            return None
        record = await self.session(context.caller, context.store.env, request.session_id)
        if record.data["storeId"] != request.store_id:
            raise ApiError("invalid", f'This session belongs to the store "{record.data["storeId"]}".')
        if is_running(record.data):
            if request_key and await get(self.documents, request_key):
                # This request's twin has just started that turn.
                raise Contended
            raise ApiError("busy", "This session has a turn running. Follow its events, or stop it first.")
        return record

    async def _admit(self, store_id: str, *, is_charged: bool) -> None:
        # A turn that died with nobody watching is charged here, before the next one may spend.
        for lapsed in await self.documents.query(lapsed_sessions(store_id)):
            with suppress(Contended):
                await interrupt(self.documents, self.hosting.billing, lapsed)
        if is_charged:
            await self.hosting.billing.admit(store_id)

    def _launch(self, ref: TurnRef, turn: RunningTurn) -> None:
        task = asyncio.create_task(turn.run())
        self._running[ref] = (turn, task)
        task.add_done_callback(lambda _: self._running.pop(ref))


def _request_key(context: ToolContext, request: TurnRequest) -> Key | None:
    store = context.store
    name = digest(store.store_id, store.env, context.caller.subject, request.request_id)
    return Shelf("requests").key(name) if request.request_id else None


def _new_session(context: ToolContext, request: TurnRequest) -> Json:
    session = {"storeId": request.store_id, "env": context.store.env, "subject": context.caller.subject}
    return session | {"title": "", "created": time.time()}
