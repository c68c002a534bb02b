"""Brings a request into a chat's state: a new message, an answer to a card, or Continue."""

from storewright.ai.loop.calls import OUTCOME_UNKNOWN, note_writes, receipt_of
from storewright.ai.loop.history import without_thoughts
from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import ChatState
from storewright.ai.providers.types import Part
from storewright.ai.tools.brief import read_notes
from storewright.ai.tools.kit.dispatch import failure
from storewright.api.contracts.turns import CardAnswer
from storewright.content.settings.brief import told
from storewright.errors import ApiError
from storewright.jsontext import encode

_BRIEF_TAG = "<brief>"
_DENIED = failure("denied", "The person did not allow this. Do not try it another way; ask what they want.")
_NOT_RUN = failure("not_run", "This call was not run.")


async def open_with_message(setup: LoopSetup, state: ChatState, parts: list[Part]) -> None:
    """Settles whatever the last turn left open, then starts a new change set."""
    brief = await _brief(setup, state)
    await _settle(setup, state)
    if not setup.keeps_thoughts:
        state.contents[:] = without_thoughts(state.contents)
    state.contents.append({"role": "user", "parts": [*_take_notes(state), *brief, *parts]})
    state.start_change()


def open_with_answer(setup: LoopSetup, state: ChatState, answer: CardAnswer) -> None:
    if not state.pending or state.pending["callId"] != answer.call_id:
        raise ApiError("nothing_pending", "That card is no longer waiting for an answer. Nothing was done.")
    call, *later = state.open_calls()
    if state.pending["kind"] == "picker":
        state.answer(call, {"ok": True, "value": answer.value})
        picker = setup.tools.get(call.name)
        if picker and picker.asks_consent and answer.value == "allow":
            state.first_write_seen = True
    elif answer.value == "allow":
        state.allow(call)
    elif answer.value == "deny":
        # The step's later calls may build on this one, and would each ask again.
        state.answer(call, _DENIED)
        for skipped in later:
            state.answer(skipped, _NOT_RUN)
    else:
        raise ApiError("invalid", 'A confirm card takes the value "allow" or "deny".')


def open_to_continue(state: ChatState) -> None:
    if state.open_calls():
        # A waiting call meets the gate again, under this request's approval.
        state.pending = None
        return
    if not state.contents or state.contents[-1]["role"] == "model":
        raise ApiError("nothing_pending", "There is nothing to continue. Send a message.")
    if notes := _take_notes(state):
        state.contents.append({"role": "user", "parts": notes})


async def _settle(setup: LoopSetup, state: ChatState) -> None:
    """Gives each open call its true result without running it: denied, done, not run, or unknown."""
    was_paused = state.pending is not None
    for place, call in enumerate(state.open_calls()):
        tool = setup.tools.get(call.name)
        if was_paused:
            result = _NOT_RUN if place else _DENIED
        elif state.call_in_flight == call.id:
            result = OUTCOME_UNKNOWN
        elif tool and tool.writes and not tool.outside_effects:
            result = await receipt_of(setup, state, call)
            note_writes(state, tool, result)
        else:
            result = _NOT_RUN
        state.answer(call, result)


async def _brief(setup: LoopSetup, state: ChatState) -> list[Part]:
    """The store's brief rides with each message, so a new note alters nothing that a provider has cached.

    A compacted history keeps the latest message whole, and with it the brief.
    """
    notes = await read_notes(setup.context.store)
    texts = (part.get("text", "") for content in state.contents for part in content["parts"])
    if not notes and not any(text.startswith(_BRIEF_TAG) for text in texts):
        return []
    # A note must not be able to close the tag.
    shown = encode(told(notes)).decode().replace("<", "\\u003c")
    return [{"text": f"{_BRIEF_TAG}{shown}</brief>"}]


def _take_notes(state: ChatState) -> list[Part]:
    notes = state.notes
    state.notes = []
    return [{"text": f"<note>{note}</note>"} for note in notes]
