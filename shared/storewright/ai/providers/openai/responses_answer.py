"""Responses API events, reduced to parts, usage and an ending."""

from collections.abc import Sequence

from storewright.ai.providers import failures
from storewright.ai.providers.catalog import OPENAI
from storewright.ai.providers.driver import Delta, StreamedAnswer
from storewright.ai.providers.openai.connection import rejection
from storewright.ai.providers.openai.shapes import usage_of
from storewright.ai.providers.sse import parse_object
from storewright.ai.providers.types import CallUsage, Part
from storewright.jsontext import Json

_ENDINGS = ("response.completed", "response.incomplete", "response.failed")


class ResponsesAnswer(StreamedAnswer):
    def __init__(self, model: str) -> None:
        super().__init__(model)
        self._parts: list[Part] = []
        self._usage: list[CallUsage] = []
        self._incomplete = ""
        self._refusal = ""
        self._has_broken_call = False

    def feed(self, event: Json) -> Sequence[Delta]:
        match event.get("type", "error"):
            case "response.output_text.delta":
                return [("text", event["delta"])]
            case "response.reasoning_summary_text.delta":
                return [("reasoning", event["delta"])]
            case "response.reasoning_summary_part.added" if event["summary_index"]:
                return [("reasoning", "\n\n")]
            case "response.output_item.done":
                # Not from `.added`, whose encrypted content is a different one.
                self._take(event["item"])
            case "error":
                self.raw_stop = "failed"
                raise rejection(OPENAI, event.get("error") or event)
            case kind if kind in _ENDINGS:
                self._end(event["response"])
        return ()

    def _take(self, item: Json) -> None:
        if item["type"] == "reasoning":
            text = "\n\n".join(each["text"] for each in item.get("summary") or ())
            thought: Part = {"thought": True, "text": text, "issuer": OPENAI.id}
            if signature := item.get("encrypted_content"):
                thought["thoughtSignature"] = signature
            self._parts.append(thought)
        elif item["type"] == "message":
            self._refusal += "".join(each.get("refusal", "") for each in item["content"])
            if text := "".join(each.get("text", "") for each in item["content"]):
                self._parts.append({"text": text})
        elif item["type"] == "function_call":
            args = parse_object(item["arguments"] or "{}")
            if args is None or item.get("status") == "incomplete":
                self._has_broken_call = True
                return
            self._parts.append(
                {
                    "functionCall": {"name": item["name"], "args": args, "id": item["call_id"]},
                    "issuer": OPENAI.id,
                }
            )

    def _end(self, response: Json) -> None:
        self._incomplete = (response.get("incomplete_details") or {}).get("reason", "")
        status: str = response["status"]
        self.raw_stop = f"{status}:{self._incomplete}" if self._incomplete else status
        if usage := response.get("usage"):
            self._usage = [usage_of(response.get("model") or self.model, usage, "input", "output")]
        if status == "failed":
            raise rejection(OPENAI, response.get("error"))

    def check_ending(self) -> None:
        if self.raw_stop is None:
            raise failures.ended_early()
        if self._refusal or self._incomplete == "content_filter":
            raise failures.refused(self._refusal or self._incomplete)
        if self._has_broken_call or self._incomplete == "max_output_tokens":
            raise failures.cut_off()
        if self.raw_stop != "completed":
            raise failures.unknown_ending(self.raw_stop)

    def parts(self) -> list[Part]:
        return self._parts

    def usage(self) -> list[CallUsage]:
        return self._usage
