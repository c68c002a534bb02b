"""Runs a step's calls: runs of reads together, writes in order, results in call order."""

import asyncio
import time
from itertools import takewhile
from typing import NamedTuple

from storewright.ai.loop.editor import ask_editor
from storewright.ai.loop.gate import (
    confirm_summary,
    note_outside_text,
    paths_on_card,
    reasons_to_ask,
    texts_of,
)
from storewright.ai.loop.rehearsal import ReasonCollector, rehearse
from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import ChatState, OpenCall
from storewright.ai.tools.kit.dispatch import admit, changes_anything, dispatch, failure, find_tool
from storewright.api.gate import NEEDS_APPROVAL, Reason
from storewright.content.documents.readings import Readings
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.logs import log_event

READ_CONCURRENCY = 8
OUTCOME_UNKNOWN = failure(
    "outcome_unknown",
    "The turn was interrupted during this call, which acts outside the store. It may or may not have "
    "gone through. Check before you repeat it.",
)
_SUMMARY_CHARACTERS = 200


class _Outcome(NamedTuple):
    result: Json
    # The documents that the result shows.
    shows: Readings
    # Why a commit of the call was refused until the person allows it.
    unconfirmed: list[Reason]


async def answer_open_calls(setup: LoopSetup, state: ChatState) -> bool:
    """False if the step has paused: on a card, which is then in `state.pending`, or on a silent editor."""
    while calls := state.open_calls():
        setup.signal.check()
        if reads := list(takewhile(lambda call: _is_read(setup, call), calls)):
            for call, outcome in zip(
                reads, await setup.signal.race(_read_all(setup, state, reads)), strict=True
            ):
                state.answer(call, outcome.result, outcome.shows)
        elif not await _run_alone(setup, state, calls[0]):
            return False
    return True


def note_writes(state: ChatState, result: Json) -> list[str]:
    """Add the paths that a write's result names to the change set's, and return them."""
    entries = [result, *(e for key in ("results", "restored", "changes") for e in result.get(key, ()))]
    paths = [
        path
        for entry in entries
        if entry.get("ok", True) and not entry.get("unchanged") and not result.get("dryRun")
        for path in (entry.get("path"), *entry.get("alsoWritten", ()))
        if path
    ]
    if result.get("changeId") == state.change_id:
        state.written = list(dict.fromkeys([*state.written, *paths]))
    return list(dict.fromkeys(paths))


def _is_read(setup: LoopSetup, call: OpenCall) -> bool:
    tool = setup.tools.get(call.call["name"])
    return (
        tool is not None and tool.effect == "read" and not (tool.outside_effects or _is_bridged(setup, call))
    )


def _is_bridged(setup: LoopSetup, call: OpenCall) -> bool:
    return setup.has_editor and setup.tools[call.call["name"]].browser


async def _read_all(setup: LoopSetup, state: ChatState, reads: list[OpenCall]) -> list[_Outcome]:
    slots = asyncio.Semaphore(READ_CONCURRENCY)

    async def read(call: OpenCall) -> _Outcome:
        async with slots:
            return await _run(setup, state, call)

    return await asyncio.gather(*map(read, reads))


async def _run_alone(setup: LoopSetup, state: ChatState, call: OpenCall) -> bool:
    if state.call_in_flight == call.id:
        _answer_unrun(setup, state, call, OUTCOME_UNKNOWN)
        return True
    try:
        card = await _card_for(setup, state, call)
    except ApiError as refusal:
        # A call that cannot run gets its error at once, and never troubles the person with a card.
        _answer_unrun(setup, state, call, failure(refusal.code, refusal.message))
        return True
    if card:
        state.pending = card
        return False
    await setup.host.before_write()
    setup.signal.check()
    if _is_bridged(setup, call):
        return await _run_in_editor(setup, state, call)
    is_outside = setup.tools[call.call["name"]].outside_effects
    if is_outside:
        state.call_in_flight = call.id
        await setup.host.save()
    # A write is never cancelled: its result says whether it stood.
    outcome = await _run(setup, state, call)
    if outcome.unconfirmed:
        state.call_in_flight = None
        state.pending = _confirm_card(setup, state, call, texts_of(outcome.unconfirmed), outcome.unconfirmed)
        return False
    state.answer(call, outcome.result, outcome.shows)
    if is_outside:
        await setup.host.save()
    return True


async def _run_in_editor(setup: LoopSetup, state: ChatState, call: OpenCall) -> bool:
    started, tool = time.monotonic(), setup.tools[call.call["name"]]
    _announce(setup, call)
    try:
        result = await ask_editor(setup, state, call)
    finally:
        # Whatever the editor says, or fails to say, the receipt shows what it wrote.
        paths = note_writes(state, await receipt_of(setup, state, call)) if tool.writes else []
    if result is None:
        # It need not pass the gate a second time.
        state.allowed_call = call.id
        return False
    _report(setup, call, result, paths, time.monotonic() - started)
    if result.get("error") == NEEDS_APPROVAL and (staged := await rehearse(setup, state, call)):
        # The store changed between the rehearsal and the editor's run.
        state.pending = _confirm_card(setup, state, call, texts_of(staged), staged)
        return False
    state.answer(call, result)
    return True


async def receipt_of(setup: LoopSetup, state: ChatState, call: OpenCall) -> Json:
    """A write's earlier result, or `not_run`. It writes nothing."""
    context = setup.context_for(state, call, replay_only=True)
    return await dispatch(setup.tools, context, call.call["name"], call.call["args"])


def _answer_unrun(setup: LoopSetup, state: ChatState, call: OpenCall, result: Json) -> None:
    name, store_id = call.call["name"], setup.context.store.store_id
    known = name if name in setup.tools else None
    log_event("tool", tool=known, storeId=store_id, callId=call.id, ok=False, error=result["error"], ms=0)
    _announce(setup, call)
    _report(setup, call, result)
    state.answer(call, result)


async def _card_for(setup: LoopSetup, state: ChatState, call: OpenCall) -> Json | None:
    tool, ctx = find_tool(setup.tools, call.call["name"]), setup.context_for(state, call)
    args = admit(tool, ctx, call.call["args"])
    if tool.effect == "interactive":
        shown = args.model_dump(by_alias=True, exclude_unset=True) | dict(await tool.run(ctx, args))
        return {"callId": call.id, "name": tool.name, "kind": "picker", "args": shown}
    if not changes_anything(tool, args):
        return None
    if state.allowed_call != call.id and not setup.approval.covers(tool):
        staged = await rehearse(setup, state, call)
        if reasons := reasons_to_ask(setup.approval, state, tool, ctx, args, staged):
            return _confirm_card(setup, state, call, reasons, staged)
    state.first_write_seen = True
    return None


def _confirm_card(
    setup: LoopSetup, state: ChatState, call: OpenCall, reasons: list[str], staged: list[Reason]
) -> Json:
    """Notes in `state` what allowing this card will confirm."""
    tool = setup.tools[call.call["name"]]
    shown = tool.parse(call.call["args"]).model_dump(by_alias=True, exclude_unset=True)
    state.asked = list(dict.fromkeys(reason.id for reason in staged))
    state.allowed_call = state.tool_request = None
    return {
        "callId": call.id,
        "name": tool.name,
        "kind": "confirm",
        "args": confirm_summary(shown),
        "reasons": reasons,
        "paths": paths_on_card(tool.paths_named(shown), staged),
    }


async def _run(setup: LoopSetup, state: ChatState, call: OpenCall) -> _Outcome:
    name, started = call.call["name"], time.monotonic()
    _announce(setup, call)
    if setup.tools[name].reads_outside:
        note_outside_text(state, name)
    collector = ReasonCollector(setup.context_for(state, call))
    result = await dispatch(setup.tools, collector.context, name, call.call["args"])
    paths = note_writes(state, result) if setup.tools[name].writes else []
    is_refused = bool(collector.reasons)
    reported = failure(NEEDS_APPROVAL, "It waits for the person.") if is_refused else result
    _report(setup, call, reported, paths, time.monotonic() - started)
    return _Outcome(result, collector.context.store.shown.readings, collector.reasons)


def _announce(setup: LoopSetup, call: OpenCall) -> None:
    setup.emit(
        _event(call, "start", _subject(setup, call))
        | ({"input": call.call["args"]} if setup.is_detailed else {})
    )


def _report(
    setup: LoopSetup, call: OpenCall, result: Json, paths: list[str] | None = None, seconds: float = 0
) -> None:
    event = (
        _event(call, "ok", _subject(setup, call))
        if result["ok"]
        else _event(call, "error", result["message"])
    )
    event |= {} if result["ok"] else {"error": result["error"]}
    setup.emit(event | {"paths": paths or [], "ms": round(seconds * 1000)})


def _event(call: OpenCall, status: str, summary: str) -> Json:
    event = {"type": "tool", "callId": call.id, "name": call.call["name"], "status": status}
    return event | {"summary": summary[:_SUMMARY_CHARACTERS]}


def _subject(setup: LoopSetup, call: OpenCall) -> str:
    tool = setup.tools.get(call.call["name"])
    return tool.subject_of(call.call["args"]) if tool else ""
