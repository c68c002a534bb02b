"""A turn's events as the bridge's lines."""

from collections.abc import Iterator
from typing import cast

from storewright.ai.turns.events import Event
from storewright.api.contracts.bridge_lines import (
    BridgeLine,
    ConfirmLine,
    DoneLine,
    ErrorLine,
    PromptTokens,
    ReadyLine,
    ToolCallLine,
    ToolResultLine,
)
from storewright.api.contracts.events import LastEvent, SessionEvent, TokenCounts, ToolEvent, TurnEvent
from storewright.jsontext import encode


def lines_of(events: list[Event]) -> bytes:
    """A tool request that a later event here has settled is not asked again."""
    settled = {data["callId"] for _, data in events if data["type"] == "tool" and data["status"] != "start"}
    lines: list[BridgeLine] = []
    for number, event in events:
        if event["type"] != "toolRequest" or event["callId"] not in settled:
            lines += _translated(event, number)
    return b"".join(encode(line) + b"\n" for line in lines)


def _translated(event: TurnEvent, number: int) -> Iterator[BridgeLine]:
    if event["type"] == "session":
        yield _ready_line(event, number)
    elif event["type"] == "tool":
        yield _tool_line(event, number)
    elif event["type"] == "step":
        step = event["usage"]
        yield {"type": "context", **_prompt_tokens(step), "contextTokens": step["input"], "id": number}
    elif event["type"] == "interactive":
        yield cast(ConfirmLine, {**event, "type": "confirm", "id": number})
    elif event["type"] == "done" or event["type"] == "error":
        if usage := event.get("usage"):
            yield {
                "type": "usage",
                **_prompt_tokens(usage),
                "completionTokens": usage["output"],
                "costUsd": usage["costUsd"],
                "id": number,
            }
        yield _last_line(event, number)
    else:
        # The line of any other event is that event, with its id.
        yield cast(BridgeLine, {**event, "id": number})


def _prompt_tokens(usage: TokenCounts) -> PromptTokens:
    return {
        "promptTokens": usage["input"],
        "cacheReadTokens": usage["cached"],
        "cacheCreationTokens": usage["cacheWrite"],
    }


def _ready_line(event: SessionEvent, number: int) -> ReadyLine:
    line: ReadyLine = {
        "type": "bridgeReady",
        "bridgeId": event["sessionId"],
        "turnId": event["turnId"],
        "model": event["model"],
        "id": number,
    }
    if "warning" in event:
        line["warning"] = event["warning"]
    return line


def _tool_line(event: ToolEvent, number: int) -> ToolCallLine | ToolResultLine:
    if event["status"] == "start":
        return {
            "type": "toolCall",
            "toolCallId": event["callId"],
            "toolName": event["name"],
            "input": event.get("input", {}),
            "status": "pending",
            "id": number,
        }
    line: ToolResultLine = {
        "type": "toolResult",
        "toolCallId": event["callId"],
        "toolName": event["name"],
        "ok": event["status"] == "ok",
        "id": number,
    }
    if line["ok"]:
        line["paths"] = event["paths"]
    else:
        line["error"] = event["summary"]
    return line


def _last_line(event: LastEvent, number: int) -> DoneLine | ErrorLine:
    line: DoneLine | ErrorLine
    if event["type"] == "error":
        line = {"type": "error", "error": event["error"], "message": event["message"], "id": number}
    else:
        line = {"type": "done", "status": event["status"], "id": number}
        if "message" in event:
            line["message"] = event["message"]
    if "changeId" in event:
        line["changeId"] = event["changeId"]
    return line
