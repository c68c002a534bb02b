"""Chat Completions chunks, reduced to parts, usage and an ending."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from storewright.ai.providers import failures
from storewright.ai.providers.catalog import OPENROUTER, Model
from storewright.ai.providers.driver import Delta, StreamedAnswer
from storewright.ai.providers.openai.connection import rejection
from storewright.ai.providers.openai.shapes import usage_of
from storewright.ai.providers.sse import parse_object
from storewright.ai.providers.types import CallUsage, Part
from storewright.jsontext import Json, as_text

_NORMAL_ENDINGS = ("stop", "tool_calls", "function_call", "eos", "end_turn")
_JOINED = ("text", "summary")


@dataclass
class _StreamedCall:
    index: int | None
    id: str
    name: str = ""
    pieces: list[str] = field(default_factory=list)

    @property
    def args(self) -> Json | None:
        return parse_object("".join(self.pieces).strip() or "{}")

    def is_ended_by(self, call_id: str, name: str | None) -> bool:
        """Whether a piece at this call's index, with this id and name, starts another call."""
        if call_id:
            return call_id != self.id
        return bool(name and self.pieces) and self.args is not None


class ChatAnswer(StreamedAnswer):
    def __init__(self, model: Model) -> None:
        super().__init__(model.id)
        self._provider = model.provider
        self._said: dict[str, list[str]] = {
            "content": [],
            "reasoning": [],
            "reasoning_content": [],
            "refusal": [],
        }
        self._details: list[Json] = []
        self._calls: list[_StreamedCall] = []
        self._usage: list[CallUsage] = []

    def feed(self, event: Json) -> Sequence[Delta]:
        if usage := event.get("usage"):
            billed = usage.get("cost") if self._provider == OPENROUTER else None
            self._usage = [replace(usage_of(self.model, usage, "prompt", "completion"), billed_usd=billed)]
        if error := event.get("error"):
            raise rejection(self._provider, error)
        if not event.get("choices"):
            return ()
        choice = event["choices"][0]
        self.raw_stop = choice.get("finish_reason") or self.raw_stop
        delta = choice.get("delta") or {}
        shown: list[Delta] = []
        for key in ("reasoning" if delta.get("reasoning") else "reasoning_content", "content", "refusal"):
            if text := delta.get(key):
                # Adding fails, as it should, on anything but text.
                self._said[key].append("" + text)
                if key == "content":
                    shown.append(("text", text))
                elif key != "refusal":
                    shown.append(("reasoning", text))
        for detail in delta.get("reasoning_details") or ():
            self._add_detail(detail)
        for piece in delta.get("tool_calls") or ():
            self._add_to_call(piece)
        return shown

    def _add_detail(self, detail: Json) -> None:
        last = self._details[-1] if self._details else {}
        if "data" in detail or any(last.get(key) != detail.get(key) for key in ("type", "index")):
            self._details.append(dict(detail))
            return
        for key, value in detail.items():
            if value and key in _JOINED:
                last[key] = (last.get(key) or "") + value
            elif value:
                last[key] = value

    def _add_to_call(self, piece: Json) -> None:
        """Adds a piece to its call. Some servers give no index, or one index to all calls, or no id."""
        index = piece.get("index")
        call_id = piece.get("id") or ""
        function = piece.get("function") or {}
        call = next((each for each in reversed(self._calls) if each.index == index), None)
        if call is None or call.is_ended_by(call_id, function.get("name")):
            call = _StreamedCall(index, call_id)
            self._calls.append(call)
        call.name = call.name or function.get("name") or ""
        if arguments := function.get("arguments"):
            call.pieces.append(arguments if isinstance(arguments, str) else as_text(arguments))

    def check_ending(self) -> None:
        if self.raw_stop is None:
            raise failures.ended_early()
        if self._said["refusal"] or self.raw_stop == "content_filter":
            raise failures.refused("".join(self._said["refusal"]))
        # Some label a cut as a normal stop.
        if self.raw_stop == "length" or any(call.args is None for call in self._calls):
            raise failures.cut_off()
        if self.raw_stop not in _NORMAL_ENDINGS:
            raise failures.unknown_ending(self.raw_stop)

    def parts(self) -> list[Part]:
        text = "".join(self._said["content"])
        reasoning = "".join(self._said["reasoning"])
        echoed = "".join(self._said["reasoning_content"])
        # What the server wants back with this message.
        opaque = {"reasoning_details": self._details, "reasoning_content": echoed}
        parts: list[Part] = []
        if reasoning or echoed:
            parts.append({"thought": True, "text": reasoning + echoed, "issuer": self.model})
        if opaque := {key: value for key, value in opaque.items() if value}:
            parts.append({"thought": True, "opaque": opaque, "issuer": self.model})
        if text:
            parts.append({"text": text})
        for call in self._calls:
            if (args := call.args) is not None:
                parts.append(
                    {"functionCall": {"name": call.name, "args": args, "id": call.id}, "issuer": self.model}
                )
        return parts

    def usage(self) -> list[CallUsage]:
        return self._usage
