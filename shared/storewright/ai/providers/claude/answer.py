"""Messages API events, reduced to parts, usage and an ending."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from storewright.ai.providers import failures
from storewright.ai.providers.catalog import ANTHROPIC
from storewright.ai.providers.driver import Delta, StreamedAnswer
from storewright.ai.providers.sse import parse_object
from storewright.ai.providers.types import CallUsage, Part
from storewright.jsontext import Json

_STATUS_OF_ERROR = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "timeout_error": 504,
    "overloaded_error": 529,
}


@dataclass
class _Block:
    type: str
    start: Json
    pieces: list[str] = field(default_factory=list)
    signature: str = ""
    complete: bool = False
    call: Part | None = None

    def part(self) -> Part | None:
        text = "".join(self.pieces)
        match self.type:
            case "text" if text:
                return {"text": text}
            case "thinking" if text or self.signature:
                part: Part = {"text": text, "thought": True, "issuer": ANTHROPIC.id}
                if self.signature:
                    part["thoughtSignature"] = self.signature
                return part
            case "redacted_thinking" | "fallback":
                return {"thought": True, "opaque": self.start, "issuer": ANTHROPIC.id}
        return self.call

    def close(self) -> None:
        if self.type == "tool_use":
            text = "".join(self.pieces)
            args = parse_object(text) if text else self.start["input"]
            if not isinstance(args, dict):
                return
            self.call = {
                "functionCall": {"name": self.start["name"], "args": args, "id": self.start["id"]},
                "issuer": ANTHROPIC.id,
            }
        self.complete = True


class ClaudeAnswer(StreamedAnswer):
    def __init__(self, model: str) -> None:
        super().__init__(model)
        self._blocks: list[_Block] = []
        self._open: dict[int, _Block] = {}
        self._counts: Json = {}
        self._usage: list[CallUsage] = []
        self._explanation = ""
        self._stopped = False

    def feed(self, event: Json) -> Sequence[Delta]:
        match event.get("type"):
            case "content_block_delta":
                return self._extend(self._open[event["index"]], event["delta"])
            case "content_block_start":
                return self._start(event["index"], event["content_block"])
            case "content_block_stop":
                block = self._open.pop(event["index"])
                if not event.get("incomplete"):
                    block.close()
            case "message_start":
                self.model = event["message"].get("model") or self.model
                self._account(event["message"])
            case "message_delta":
                self.raw_stop = event["delta"].get("stop_reason") or self.raw_stop
                details = event["delta"].get("stop_details") or {}
                self._explanation = str(details.get("explanation") or details.get("category") or "")
                self._account(event)
            case "message_stop":
                self._stopped = True
            case "error":
                status = _STATUS_OF_ERROR.get(event["error"].get("type"), 500)
                raise failures.rejected(ANTHROPIC, status, str(event["error"].get("message", "")))
        return ()

    def check_ending(self) -> None:
        match self.raw_stop if self._stopped else None:
            case None | "server_timeout":
                raise failures.ended_early()
            case "max_tokens":
                raise failures.cut_off()
            case "refusal":
                raise failures.refused(self._explanation)
            case "model_context_window_exceeded":
                raise failures.context_overflow()
            case "end_turn" | "stop_sequence" | "tool_use":
                if not all(block.complete for block in self._blocks):
                    raise failures.cut_off()
                if self.raw_stop == "tool_use" and not any(block.call for block in self._blocks):
                    raise failures.ended_early()
            case reason:
                raise failures.unknown_ending(str(reason))

    def parts(self) -> list[Part]:
        return [part for block in self._blocks if (part := block.part())]

    def usage(self) -> list[CallUsage]:
        return self._usage

    def _start(self, index: int, start: Json) -> Sequence[Delta]:
        block = _Block(start["type"], start)
        deltas = self._hand_over(start) if block.type == "fallback" else []
        self._blocks.append(block)
        self._open[index] = block
        return [*deltas, *self._extend(block, start)]

    def _extend(self, block: _Block, delta: Json) -> Sequence[Delta]:
        if text := delta.get("text"):
            block.pieces.append(text)
            return (("text", text),) if block.type == "text" else ()
        block.signature += delta.get("signature") or ""
        if thinking := delta.get("thinking"):
            block.pieces.append(thinking)
            return (("reasoning", thinking),)
        if arguments := delta.get("partial_json"):
            block.pieces.append(arguments)
        return ()

    def _hand_over(self, fallback: Json) -> list[Delta]:
        """Lets another model take over. Of the one that declined, only finished text stands."""
        self.model = fallback["to"]["model"]
        before = self._blocks
        self._blocks = [block for block in before if block.complete and block.type in ("text", "fallback")]
        if len(self._blocks) == len(before):
            return []
        return [("reset", ""), ("text", "".join(piece for block in self._blocks for piece in block.pieces))]

    def _account(self, message: Json) -> None:
        if (changes := message.get("input_transformations")) is not None:
            self.thinking_dropped = sum(1 for change in changes if change["type"] == "thinking_dropped")
        # Counts are running totals, and a later event may leave some out.
        reported = message.get("usage") or {}
        self._counts.update({name: count for name, count in reported.items() if count is not None})
        if not self._counts:
            return
        self._usage = [self._call_usage(call) for call in self._counts.get("iterations") or [self._counts]]
        if details := self._counts.get("output_tokens_details"):
            self._usage[-1] = replace(self._usage[-1], reasoning=details.get("thinking_tokens"))

    def _call_usage(self, counts: Json) -> CallUsage:
        cached = counts.get("cache_read_input_tokens") or 0
        cache_write = counts.get("cache_creation_input_tokens") or 0
        return CallUsage(
            model=counts.get("model") or self.model,
            input=(counts.get("input_tokens") or 0) + cached + cache_write,
            output=counts.get("output_tokens") or 0,
            cached=cached,
            cache_write=cache_write,
        )
