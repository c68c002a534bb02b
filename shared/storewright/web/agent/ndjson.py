"""A turn's events as the bridge's lines."""

from collections.abc import Iterator

from storewright.ai.turns.events import Event
from storewright.jsontext import Json, encode


def lines_of(events: list[Event]) -> bytes:
    """Each line has its event's `id`. A request that a later event here has settled is not asked again."""
    settled = {data["callId"] for _, data in events if data["type"] == "tool" and data["status"] != "start"}
    wanted = [
        event
        for event in events
        if event.data["type"] != "toolRequest" or event.data["callId"] not in settled
    ]
    return b"".join(
        encode(line | {"id": event.id}) + b"\n" for event in wanted for line in _translated(event.data)
    )


def _tokens(usage: Json) -> Json:
    return {
        "promptTokens": usage["input"],
        "cacheReadTokens": usage["cached"],
        "cacheCreationTokens": usage["cacheWrite"],
    }


def _translated(event: Json) -> Iterator[Json]:
    kind, rest = event["type"], {key: value for key, value in event.items() if key not in ("type", "usage")}
    if kind == "session":
        yield {"type": "bridgeReady", "bridgeId": rest.pop("sessionId"), **rest}
    elif kind == "tool":
        call = {"toolCallId": event["callId"], "toolName": event["name"]}
        if event["status"] == "start":
            yield {"type": "toolCall", **call, "input": event.get("input", {}), "status": "pending"}
        else:
            outcome = (
                {"ok": True, "paths": event["paths"]}
                if event["status"] == "ok"
                else {"ok": False, "error": event["summary"]}
            )
            yield {"type": "toolResult", **call, **outcome}
    elif kind == "step":
        yield {"type": "context", **_tokens(event["usage"]), "contextTokens": event["usage"]["input"]}
    elif kind == "interactive":
        yield {"type": "confirm", **rest}
    else:
        if usage := event.get("usage"):
            yield {
                "type": "usage",
                **_tokens(usage),
                "completionTokens": usage["output"],
                "costUsd": usage["costUsd"],
            }
        yield {"type": kind, **rest}
