"""The events with which a turn's stream shows each call."""

from collections.abc import Sequence
from typing import Literal

from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import OpenCall
from storewright.ai.providers.types import Part
from storewright.api.contracts.events import ToolEvent
from storewright.jsontext import Json

_SUMMARY_CHARACTERS = 200


def announce_call(setup: LoopSetup, call: OpenCall) -> None:
    event = _event(call, "start", _subject(setup, call))
    if setup.is_detailed:
        event["input"] = call.args
    setup.emit(event)


def report_call(
    setup: LoopSetup,
    call: OpenCall,
    result: Json,
    paths: list[str] | None = None,
    seconds: float = 0,
    pictures: Sequence[Part] = (),
) -> None:
    if result["ok"]:
        # An undo can succeed as a call, and still leave the change in place.
        event = _event(call, "ok", result["summary"] if "outcome" in result else _subject(setup, call))
    else:
        event = _event(call, "error", result["message"])
        event["error"] = result["error"]
    event["paths"] = paths or []
    event["ms"] = round(seconds * 1000)
    if pictures and (kept := pictures[0].get("attachment")):
        event["picture"] = kept[0]["blob"].rpartition("/")[2]
    setup.emit(event)


def _event(call: OpenCall, status: Literal["start", "ok", "error"], summary: str) -> ToolEvent:
    return {
        "type": "tool",
        "callId": call.id,
        "name": call.name,
        "status": status,
        "summary": summary[:_SUMMARY_CHARACTERS],
    }


def _subject(setup: LoopSetup, call: OpenCall) -> str:
    tool = setup.tools.get(call.name)
    return tool.subject_of(call.args) if tool else ""
