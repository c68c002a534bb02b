"""From a request to a turn that holds its session's lease."""

import time
from contextlib import suppress
from dataclasses import replace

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
from storewright.ai.turns.lease import Ledger
from storewright.ai.turns.recovery import current_session, interrupt
from storewright.ai.turns.request import TurnRequest
from storewright.ai.turns.running import RunningTurn
from storewright.ai.turns.segments import Segments
from storewright.ai.turns.sessions import TurnRef, is_running, lapsed_sessions, loaded_state
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.jsontext import Json
from storewright.storage.records import Contended, Key, Put, Record, Shelf, get

_TITLE_CHARACTERS = 80


async def open_turn(
    hosting: Hosting, context: ToolContext, request: TurnRequest
) -> tuple[TurnRef, RunningTurn | None]:
    """A repeated request gets no turn to run. Raises `Contended` if another came first."""
    documents, request_key = hosting.documents, _request_key(context, request)
    if request_key and (earlier := await get(documents, request_key)):
        return TurnRef(earlier.data["sessionId"], earlier.data["turn"]), None
    record = await _idle_session(hosting, context, request, request_key)
    session_id = record.key.id if record else new_id("ses")
    session = record.data if record else _new_session(context, request)
    segments = Segments(documents, session_id)
    state = (
        loaded_state(session["state"], await segments.load(session["segments"])) if record else ChatState()
    )

    # An answer or a Continue belongs to the turn before it, and so keeps that turn's settings.
    previous = session["turn"] if record and session["turn"]["number"] and not request.text else {}
    agent = agent_for(previous.get("mode", request.mode))
    chosen = await choose(hosting, context, request, agent.mode, previous)
    setup, settings = _set_up(hosting, context, request, previous, agent, chosen)
    usage = _usage(hosting, context, chosen)
    setup = replace(setup, usage=usage)

    files = Attached(request.store_id, session_id)
    await files.add(request.attachments)
    await agent.open(setup, state, request.text, request.answer, request.ctx, files.parts)
    await _admit(hosting, request.store_id, is_charged=not chosen.credential_id)

    ref = TurnRef(session_id, session["turn"]["number"] + 1 if record else 1)
    turn = {"id": new_id("trn"), "number": ref.number, "started": setup.usage.started.timestamp(), **settings}
    turn |= {"message": request.text, "files": files.files, "ending": None}
    title = session["title"] or " ".join((request.text or "").split())[:_TITLE_CHARACTERS]
    session = session | {"title": title, "turn": turn}
    ledger = Ledger(documents, session_id, session, segments, hosting.limits.lease_seconds)
    opening = {"type": "session", "sessionId": session_id, "turnId": turn["id"], "model": turn["model"]}
    ledger.log.append(opening | ({"warning": chosen.warning} if chosen.warning else {}))
    attached = {"sessionId": session_id, "turn": ref.number}
    also = [Put(request_key, attached, expires=time.time() + KEPT_SECONDS)] if request_key else []
    await usage.check()
    try:
        await files.save(hosting.blobs)
        await ledger.acquire(record, state, usage, also)
    except Exception:
        await usage.close()
        raise
    return ref, RunningTurn(replace(hosting, providers=chosen.providers), ledger, setup, state, usage)


def _usage(hosting: Hosting, context: ToolContext, chosen: Chosen) -> CappedUsage:
    """A person's own key has no cap."""
    if chosen.credential_id:
        return CappedUsage(prices=hosting.prices)
    limits = hosting.limits
    day = allowance_of(hosting.documents, context.store.store_id, context.caller, limits.day_cap)
    return CappedUsage(prices=hosting.prices, cap=limits.spend_cap, day=day)


def _set_up(
    hosting: Hosting, context: ToolContext, request: TurnRequest, previous: Json, agent: Agent, chosen: Chosen
) -> tuple[LoopSetup, Json]:
    """With the settings that a later turn inherits from this one."""
    read_only = request.read_only or previous.get("readOnly", False)
    has_editor = previous.get("hasEditor", False) if request.editor is None else request.editor
    approval = request.approval
    if "approval" not in request.model_fields_set and previous:
        approval = approval.parse(previous["approval"])
    facilities = replace(context.facilities, providers=chosen.providers)
    context = replace(context, facilities=facilities, read_only=read_only)
    setup = agent.setup(chosen.driver, context, has_editor=has_editor)
    settings = {
        "mode": agent.mode,
        "model": chosen.driver.model,
        "credentialId": chosen.credential_id,
        "approval": approval.model_dump(),
        "readOnly": read_only,
        "hasEditor": has_editor,
    }
    return replace(setup, approval=approval), settings


async def _idle_session(
    hosting: Hosting, context: ToolContext, request: TurnRequest, request_key: Key | None
) -> Record | None:
    if request.session_id is None:
        if not request.text:
            raise ApiError("nothing_pending", 'Send a "message", or the "sessionId" of a turn to continue.')
        return None
    record = await current_session(hosting, context.caller, context.store.env, request.session_id)
    if record.data["storeId"] != request.store_id:
        raise ApiError("invalid", f'This session belongs to the store "{record.data["storeId"]}".')
    if is_running(record.data):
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
    store = context.store
    name = digest(store.store_id, store.env, context.caller.subject, request.request_id)
    return Shelf("requests").key(name) if request.request_id else None


def _new_session(context: ToolContext, request: TurnRequest) -> Json:
    session = {"storeId": request.store_id, "env": context.store.env, "subject": context.caller.subject}
    return session | {"title": "", "created": time.time()}
