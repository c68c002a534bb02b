"""Runs a step's calls: runs of reads together, writes in order, results in call order."""

import asyncio
import time
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from storewright.ai.loop.call_events import announce_call, report_call
from storewright.ai.loop.card_words import put_in_words
from storewright.ai.loop.commit_watch import CommitWatch, paths_written
from storewright.ai.loop.editor import ask_editor
from storewright.ai.loop.gate import (
    confirm_summary,
    is_approved,
    note_outside_text,
    paths_on_card,
    reasons_to_ask,
    texts_of,
)
from storewright.ai.loop.pinning import pin_review
from storewright.ai.loop.rehearsal import rehearse
from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import ChatState, OpenCall
from storewright.ai.providers.types import Part
from storewright.ai.tools.kit.dispatch import (
    admit,
    changes_anything,
    dispatch,
    failure,
    find_tool,
    picture_apart,
)
from storewright.ai.tools.kit.tool import Tool
from storewright.api.contracts.events import Card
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


class _CallOutcome(NamedTuple):
    result: Json
    # The documents that the result shows.
    shows: Readings
    # Why a commit of the call was refused until the person allows it.
    unconfirmed: list[Reason]
    pictures: list[Part]


async def answer_open_calls(setup: LoopSetup, state: ChatState) -> bool:
    """Returns whether all have results. If not, the step waits on `state.pending`, or on a silent editor."""
    while calls := state.open_calls():
        setup.signal.check()
        if reads := list(takewhile(lambda call: _is_read(setup, call), calls)):
            outcomes = await setup.signal.race(_read_all(setup, state, reads))
            for call, outcome in zip(reads, outcomes, strict=True):
                state.answer(call, outcome.result, outcome.shows, outcome.pictures)
        elif not await _run_alone(setup, state, calls[0]):
            return False
    return True


def note_writes(state: ChatState, tool: Tool[Any], result: Json) -> list[str]:
    """Adds the paths that a write's result names to the change set's, and returns them."""
    paths = paths_written(result, tool.written_in)
    if result.get("changeId") == state.change_id:
        state.note_written(paths)
    return paths


def _is_read(setup: LoopSetup, call: OpenCall) -> bool:
    tool = setup.tools.get(call.name)
    if tool is None or tool.effect != "read":
        return False
    return not tool.outside_effects and not _is_bridged(setup, call)


def _is_bridged(setup: LoopSetup, call: OpenCall) -> bool:
    return setup.has_editor and setup.tools[call.name].browser


async def _read_all(setup: LoopSetup, state: ChatState, reads: list[OpenCall]) -> list[_CallOutcome]:
    slots = asyncio.Semaphore(READ_CONCURRENCY)

    async def read(call: OpenCall) -> _CallOutcome:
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
    # With the `reviewId` that it may just have been tied to.
    call = state.open_calls()[0]
    await setup.host.before_write()
    setup.signal.check()
    if _is_bridged(setup, call):
        return await _run_in_editor(setup, state, call)
    is_outside = setup.tools[call.name].outside_effects
    if is_outside:
        state.call_in_flight = call.id
        await setup.host.save()
    # A write is never cancelled: its result says whether it stood.
    outcome = await _run(setup, state, call)
    if outcome.unconfirmed:
        state.call_in_flight = None
        if is_approved(setup.approval, setup.tools[call.name]):
            # It was expected to need no card, and so has no review yet. Once allowed, it says why it fails.
            with suppress(ApiError):
                await pin_review(setup, state, call)
            call = state.open_calls()[0]
        state.pending = await _confirm_card(
            setup, state, call, texts_of(outcome.unconfirmed), outcome.unconfirmed
        )
        return False
    state.answer(call, outcome.result, outcome.shows, outcome.pictures)
    if is_outside:
        await setup.host.save()
    return True


async def _run_in_editor(setup: LoopSetup, state: ChatState, call: OpenCall) -> bool:
    started = time.monotonic()
    tool = setup.tools[call.name]
    announce_call(setup, call)
    try:
        answer = await ask_editor(setup, state, call)
    finally:
        # Whatever the editor says, or fails to say, the receipt shows what it wrote.
        paths = note_writes(state, tool, await receipt_of(setup, state, call)) if tool.writes else []
    if answer is None:
        # It need not pass the gate a second time.
        state.allowed_call = call.id
        return False
    result = dict(answer["result"])
    report_call(setup, call, result, paths, time.monotonic() - started, answer["files"])
    if result.get("error") == NEEDS_APPROVAL and (staged := await rehearse(setup, state, call)):
        # The store changed between the rehearsal and the editor's run.
        state.pending = await _confirm_card(setup, state, call, texts_of(staged), staged)
        return False
    state.answer(call, result, pictures=answer["files"])
    return True


async def receipt_of(setup: LoopSetup, state: ChatState, call: OpenCall) -> Json:
    """A write's earlier result, or `not_run`. It writes nothing."""
    context = setup.context_for(state, call, replay_only=True)
    return await dispatch(setup.tools, context, call.name, call.args)


def _answer_unrun(setup: LoopSetup, state: ChatState, call: OpenCall, result: Json) -> None:
    store_id = setup.context.store.store_id
    known = call.name if call.name in setup.tools else None
    log_event("tool", tool=known, storeId=store_id, callId=call.id, ok=False, error=result["error"], ms=0)
    announce_call(setup, call)
    report_call(setup, call, result)
    state.answer(call, result)


async def _card_for(setup: LoopSetup, state: ChatState, call: OpenCall) -> Card | None:
    tool = find_tool(setup.tools, call.name)
    ctx = setup.context_for(state, call)
    args = admit(tool, ctx, call.args)
    if tool.effect == "interactive":
        shown = args.model_dump(by_alias=True, exclude_unset=True) | dict(await tool.run(ctx, args))
        return {"callId": call.id, "name": tool.name, "kind": "picker", "args": shown}
    if not changes_anything(tool, args) or ctx.read_only:
        return None
    if state.allowed_call != call.id and not is_approved(setup.approval, tool):
        if (notes := await pin_review(setup, state, call)) is None:
            return None
        call = state.open_calls()[0]
        staged = await rehearse(setup, state, call)
        if reasons := reasons_to_ask(setup.approval, state, tool, ctx, args, staged):
            return await _confirm_card(setup, state, call, reasons + notes, staged)
    elif state.allowed_call != call.id and tool.may_only_read and ctx.store.ticket.gate:
        # Even an allowed tool's commit may yet be refused, and that card must show these very writes.
        await pin_review(setup, state, call)
    state.first_write_seen = True
    return None


async def _confirm_card(
    setup: LoopSetup, state: ChatState, call: OpenCall, reasons: list[str], staged: list[Reason]
) -> Card:
    """Makes the call's card, and notes in `state` what allowing it will confirm."""
    tool = setup.tools[call.name]
    shown = tool.parse(call.args).model_dump(by_alias=True, exclude_unset=True)
    state.asked = list(dict.fromkeys(reason.id for reason in staged))
    state.allowed_call = None
    state.tool_request = None
    card: Card = {
        "callId": call.id,
        "name": tool.name,
        "kind": "confirm",
        "args": confirm_summary(shown),
        "reasons": reasons,
        "paths": paths_on_card(tool.paths_named(shown), staged),
    }
    await put_in_words(card, setup, state, call, shown)
    return card


async def _run(setup: LoopSetup, state: ChatState, call: OpenCall) -> _CallOutcome:
    started = time.monotonic()
    tool = setup.tools[call.name]
    announce_call(setup, call)
    if tool.reads_outside:
        note_outside_text(state, tool.name)
    watch = CommitWatch(setup.context_for(state, call))
    try:
        result = await dispatch(setup.tools, watch.context, tool.name, call.args)
        paths = note_writes(state, tool, result) if tool.writes else []
    finally:
        state.note_written(watch.written)
    result, picture = picture_apart(result)
    pictures = [await setup.host.keep_picture(picture)] if picture else []
    reported = failure(NEEDS_APPROVAL, "It waits for the person.") if watch.reasons else result
    report_call(setup, call, reported, paths, time.monotonic() - started, pictures)
    return _CallOutcome(result, watch.context.store.shown.readings, watch.reasons, pictures)
