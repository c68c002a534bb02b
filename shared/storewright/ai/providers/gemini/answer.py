"""generateContent chunks, reduced to parts, usage and an ending."""

import re
from collections.abc import Sequence

from storewright.ai.providers import failures
from storewright.ai.providers.catalog import GEMINI
from storewright.ai.providers.driver import Delta, StreamedAnswer
from storewright.ai.providers.failures import Failure
from storewright.ai.providers.sse import parse_object
from storewright.ai.providers.types import CallUsage, Part
from storewright.jsontext import Json

_CUT_OFF = {"MAX_TOKENS", "CONTINUATION"}
_GARBLED = {"MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL"}
_BLOCKED = {
    "SAFETY",
    "RECITATION",
    "LANGUAGE",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "IMAGE_SAFETY",
    "IMAGE_PROHIBITED_CONTENT",
    "IMAGE_RECITATION",
    "NO_IMAGE",
    "ESCALATION",
    "PUP_LIMITED_DISABLED",
    "MODEL_ARMOR",
}
_RETRY_DELAY = re.compile(r"'retryDelay': '(\d{1,9}(?:\.\d+)?)s'")


def rejection(status: int, error: Json, retry_after: float = 0.0) -> Failure:
    """A Google error object as a failure. It names its wait among its details, not in a header."""
    if delay := _RETRY_DELAY.search(str(error.get("details"))):
        retry_after = float(delay[1])
    return failures.rejected(GEMINI, status, str(error.get("message") or ""), retry_after)


class GeminiAnswer(StreamedAnswer):
    def __init__(self, model: str) -> None:
        super().__init__(model)
        self._parts: list[Part] = []
        self._usage: list[CallUsage] = []
        self._broken_call = False

    def feed(self, event: Json) -> Sequence[Delta]:
        if error := event.get("error"):
            code = error.get("code")
            raise rejection(code if isinstance(code, int) else 500, error)
        self.model = event.get("modelVersion") or self.model
        if (counts := event.get("usageMetadata")) and "promptTokenCount" in counts:
            self._usage = [self._call_usage(counts)]
        if reason := event.get("promptFeedback", {}).get("blockReason"):
            self.raw_stop = f"prompt:{reason}"
        if not event.get("candidates"):
            return ()
        candidate = event["candidates"][0]
        # STOP can come in mid-stream, so it settles nothing; any other reason is final.
        if (reason := candidate.get("finishReason")) and self.raw_stop in (None, "STOP"):
            self.raw_stop = str(reason)
        deltas: list[Delta] = []
        for raw in (candidate.get("content") or {}).get("parts") or ():
            if "functionCall" in raw:
                self._add_call(raw)
            elif "inlineData" in raw:
                file = raw["inlineData"]
                self._add({"inlineData": {"mimeType": file["mimeType"], "data": file["data"]}}, raw)
            else:
                self._add_text(raw)
                deltas.append(("reasoning" if raw.get("thought") else "text", raw.get("text", "")))
        return deltas

    def check_ending(self) -> None:
        reason = self.raw_stop
        if reason is None:
            raise failures.ended_early()
        if reason in _BLOCKED or reason.startswith("prompt:"):
            raise failures.refused(reason)
        if reason in _GARBLED:
            raise Failure("garbled its answer", detail=reason, retry=True)
        if reason in _CUT_OFF or self._broken_call:
            raise failures.cut_off()
        if reason != "STOP":
            raise failures.unknown_ending(reason)

    def parts(self) -> list[Part]:
        return self._parts

    def usage(self) -> list[CallUsage]:
        return self._usage

    def _add(self, part: Part, raw: Json) -> None:
        if raw.get("thought") and "functionCall" not in part:
            part["thought"] = True
            part["issuer"] = GEMINI.id
        _keep_signature(part, raw)
        self._parts.append(part)

    def _add_call(self, raw: Json) -> None:
        call = raw["functionCall"]
        args = call.get("args") or {}
        # Gateways in front of Gemini may pass the arguments on as text.
        if isinstance(args, str):
            args = parse_object(args)
        if not isinstance(args, dict) or call.get("willContinue"):
            self._broken_call = True
            return
        part: Part = {"functionCall": {"name": call["name"], "args": args}, "issuer": GEMINI.id}
        if call.get("id"):
            part["functionCall"]["id"] = call["id"]
        self._add(part, raw)

    def _add_text(self, raw: Json) -> None:
        """Chunks of one kind make one part, until a second signature shows that another has begun."""
        text = raw.get("text", "")
        signed = bool(raw.get("thoughtSignature"))
        last: Part = self._parts[-1] if self._parts else {}
        same_kind = "text" in last and last.get("thought", False) == bool(raw.get("thought"))
        if same_kind and not (signed and "thoughtSignature" in last):
            last["text"] += text
            _keep_signature(last, raw)
        elif text or signed:
            self._add({"text": text}, raw)

    def _call_usage(self, counts: Json) -> CallUsage:
        reasoning = counts.get("thoughtsTokenCount")
        return CallUsage(
            model=self.model,
            input=counts["promptTokenCount"] + counts.get("toolUsePromptTokenCount", 0),
            output=counts.get("candidatesTokenCount", 0) + (reasoning or 0),
            cached=counts.get("cachedContentTokenCount", 0),
            reasoning=reasoning,
            image_output=sum(
                detail.get("tokenCount", 0)
                for detail in counts.get("candidatesTokensDetails") or ()
                if detail.get("modality") == "IMAGE"
            ),
        )


def _keep_signature(part: Part, raw: Json) -> None:
    if signature := raw.get("thoughtSignature"):
        part["thoughtSignature"] = signature
        part["issuer"] = GEMINI.id
