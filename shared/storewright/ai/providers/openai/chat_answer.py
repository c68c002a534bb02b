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
class _Call:
    index: int | None
    id: str
    name: str = ""
    pieces: list[str] = field(default_factory=list)

    @property
    def args(self) -> Json | None:
        return parse_object("".join(self.pieces).strip() or "{}")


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
        self._calls: list[_Call] = []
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
                shown += [] if key == "refusal" else [("text" if key == "content" else "reasoning", text)]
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
            if value:
                last[key] = (last.get(key) or "") + value if key in _JOINED else value

    def _add_to_call(self, piece: Json) -> None:
        """Some servers give no index, or one index to all calls, or no id."""
        index, call_id, function = piece.get("index"), piece.get("id") or "", piece.get("function") or {}
        call = next((each for each in reversed(self._calls) if each.index == index), None)
        is_another = call and (
            call_id != call.id if call_id else function.get("name") and call.pieces and call.args is not None
        )
        if call is None or is_another:
            self._calls.append(call := _Call(index, call_id))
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
        text, reasoning, echoed = (
            "".join(self._said[key]) for key in ("content", "reasoning", "reasoning_content")
        )
        # What the server wants back with this message.
        opaque = {"reasoning_details": self._details, "reasoning_content": echoed}
        parts: list[Part] = []
        if reasoning or echoed:
            parts.append({"thought": True, "text": reasoning + echoed, "issuer": self.model})
        if opaque := {key: value for key, value in opaque.items() if value}:
            parts.append({"thought": True, "opaque": opaque, "issuer": self.model})
        parts += [{"text": text}] if text else []
        for call in self._calls:
            if (args := call.args) is not None:
                parts.append(
                    {"functionCall": {"name": call.name, "args": args, "id": call.id}, "issuer": self.model}
                )
        return parts

    def usage(self) -> list[CallUsage]:
        return self._usage
