"""From a request to a turn that holds its session's lease."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import cast

from storewright.ai.agents.agent import Agent
from storewright.ai.agents.modes import agent_for
from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import ChatState
from storewright.ai.tools.kit.tool import ToolContext
from storewright.ai.turns.allowance import CappedUsage, allowance_of
from storewright.ai.turns.attachments import Attached
from storewright.ai.turns.choosing import Chosen, choose
from storewright.ai.turns.events import KEPT_SECONDS
from storewright.ai.turns.hosting import Hosting
from storewright.ai.turns.lease import Lease
from storewright.ai.turns.records import StartedTurn, StoredTurn, TurnSettings
from storewright.ai.turns.recovery import current_session, interrupt
from storewright.ai.turns.running import RunningTurn
from storewright.ai.turns.segments import Segments
from storewright.ai.turns.sessions import (
    TurnRef,
    is_running,
    lapsed_sessions,
    loaded_state,
    new_session,
    session_in,
)
from storewright.api.contracts.events import SessionEvent
from storewright.api.contracts.turns import Approval, TurnOpening, TurnRequest
from storewright.content.comparison.titles import title_of_request
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.jsontext import Json, size_of
from storewright.storage.records import Contended, Key, Put, Record, Shelf, get

_TITLE_CHARACTERS = 80
_ANSWER_BYTES = 10_000
_PARTS = 20


async def open_turn(
    hosting: Hosting, context: ToolContext, request: TurnRequest
) -> tuple[TurnRef, RunningTurn | None]:
    """A repeated request gets no turn to run. Raises `Contended` if another came first."""
    documents = hosting.documents
    request_key = _request_key(context, request)
    if request_key and (earlier := await get(documents, request_key)):
        first = cast(StartedTurn, earlier.data)
        return TurnRef(first["sessionId"], first["turn"]), None
    record = await _idle_session(hosting, context, request, request_key)
    session_id = record.key.id if record else new_id("ses")
    segments = Segments(documents, session_id)
    if record:
        session = session_in(record)
        state = loaded_state(session["state"], await segments.load(session["segments"]))
    else:
        session = new_session(request.store_id, context.store.env, context.caller.subject, request.mode, None)
        state = ChatState()

    # An answer or a Continue belongs to the turn before it, and so keeps that turn's settings.
    previous = session["turn"] if session["turn"]["number"] and not request.text else None
    agent = agent_for(previous["mode"] if previous else request.mode)
    chosen = await choose(hosting, context, request, agent.mode, previous)
    settings = _settings(request, previous, chosen)
    usage = _usage(hosting, context, chosen)
    setup = replace(
        _setup(context, agent, chosen, settings), usage=usage, keeps_thoughts=hosting.limits.keeps_thoughts
    )

    files = Attached(request.store_id, session_id)
    await files.add(request.attachments)
    await agent.open(setup, state, request.text, request.answer, request.ctx, files.parts)
    message = _message(request)
    subject = message or ", ".join(file["name"] or "An attachment" for file in files.files)
    if files.files and not message:
        state.change_title = title_of_request(subject)
    await _admit(hosting, request.store_id, is_charged=not chosen.credential_id)

    turn: StoredTurn = {
        **settings,
        "id": new_id("trn"),
        "number": session["turn"]["number"] + 1,
        "started": usage.started.timestamp(),
        "mode": agent.mode,
        "model": chosen.driver.model,
        "message": message,
        "opening": _opening(request),
        "files": files.files,
        "ending": None,
        # The lease sets these at each save.
        "leaseUntil": 0,
        "usage": [],
        "inStep": True,
    }
    title = session["title"] or " ".join(subject.split())[:_TITLE_CHARACTERS]
    session = {**session, "title": title, "turn": turn}
    lease = Lease(documents, session_id, session, segments, hosting.limits.lease_seconds)
    lease.log.append(_first_event(session_id, turn["id"], chosen))
    also = []
    if request_key:
        started: StartedTurn = {"sessionId": session_id, "turn": turn["number"]}
        also.append(Put(request_key, dict(started), expires=time.time() + KEPT_SECONDS))
    await usage.check()
    try:
        await files.save(hosting.blobs)
        await lease.acquire(record, state, usage, also)
    except Exception:
        await usage.close()
        raise
    running = RunningTurn(replace(hosting, providers=chosen.providers), lease, setup, state, usage)
    return TurnRef(session_id, turn["number"]), running


def _message(request: TurnRequest) -> str | None:
    """The person's own words. With files alone there are none, though the model is told of them."""
    return request.message if request.message and request.message.strip() else None


def _opening(request: TurnRequest) -> TurnOpening:
    opening: TurnOpening = {}
    if answer := request.answer:
        opening["answer"] = {"callId": answer.call_id}
        if size_of(answer.value) <= _ANSWER_BYTES:
            opening["answer"]["value"] = answer.value
    regions = request.ctx.get("contexts")
    if request.text and isinstance(regions, list) and regions:
        opening["parts"] = [_words_of(region) for region in regions[:_PARTS] if isinstance(region, dict)]
    return opening


def _words_of(region: Json) -> str:
    return str(region.get("text") or "")[:_TITLE_CHARACTERS]


def _first_event(session_id: str, turn_id: str, chosen: Chosen) -> SessionEvent:
    event: SessionEvent = {
        "type": "session",
        "sessionId": session_id,
        "turnId": turn_id,
        "model": chosen.driver.model,
    }
    if chosen.warning:
        event["warning"] = chosen.warning
    return event


def _usage(hosting: Hosting, context: ToolContext, chosen: Chosen) -> CappedUsage:
    """A person's own key has no cap."""
    if chosen.credential_id:
        return CappedUsage(prices=hosting.prices)
    limits = hosting.limits
    day = allowance_of(hosting.documents, context.store.store_id, context.caller, limits.day_cap)
    return CappedUsage(prices=hosting.prices, cap=limits.spend_cap, day=day)


def _settings(request: TurnRequest, previous: StoredTurn | None, chosen: Chosen) -> TurnSettings:
    """The request's settings. The previous turn's stand in for those that it leaves out."""
    inherited = previous or TurnSettings()
    settings: TurnSettings = {
        "credentialId": chosen.credential_id,
        "approval": {"mode": request.approval.mode, "allowed": request.approval.allowed},
        "readOnly": request.read_only or inherited.get("readOnly", False),
        "hasEditor": inherited.get("hasEditor", False) if request.editor is None else request.editor,
    }
    if previous and "approval" not in request.model_fields_set:
        settings["approval"] = previous["approval"]
    return settings


def _setup(context: ToolContext, agent: Agent, chosen: Chosen, settings: TurnSettings) -> LoopSetup:
    facilities = replace(context.facilities, providers=chosen.providers)
    context = replace(context, facilities=facilities, read_only=settings["readOnly"])
    setup = agent.setup(chosen.driver, context, has_editor=settings["hasEditor"])
    return replace(setup, approval=Approval.parse(settings["approval"]))


async def _idle_session(
    hosting: Hosting, context: ToolContext, request: TurnRequest, request_key: Key | None
) -> Record | None:
    if request.session_id is None:
        if not request.text:
            raise ApiError("nothing_pending", 'Send a "message", or the "sessionId" of a turn to continue.')
        return None
    record = await current_session(hosting, context.caller, context.store.env, request.session_id)
    session = session_in(record)
    if session["storeId"] != request.store_id:
        raise ApiError("invalid", f'This session belongs to the store "{session["storeId"]}".')
    if is_running(session):
        if request_key and await get(hosting.documents, request_key):
            # This request's twin has just started that turn.
            raise Contended
        raise ApiError("busy", "This session has a turn running. Follow its events, or stop it first.")
    return record


async def _admit(hosting: Hosting, store_id: str, *, is_charged: bool) -> None:
    # A turn that died with nobody watching is charged here, before the next one may spend.
    for lapsed in await hosting.documents.query(lapsed_sessions(store_id)):
        with suppress(Contended):
            await interrupt(hosting.documents, hosting.billing, lapsed)
    if is_charged:
        await hosting.billing.admit(store_id)


def _request_key(context: ToolContext, request: TurnRequest) -> Key | None:
    if not request.request_id:
        return None
    store = context.store
    name = digest(store.store_id, store.env, context.caller.subject, request.request_id)
    return Shelf("requests").key(name)
