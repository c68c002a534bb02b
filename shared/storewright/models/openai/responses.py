"""The Responses API: a request's body, and its answer. Nothing is stored at OpenAI."""

from collections.abc import Collection, Iterator, Sequence

from storewright.ids import digest
from storewright.jsontext import Json, as_text
from storewright.models import failures
from storewright.models.catalog import OPENAI, Model, effort_for
from storewright.models.driver import Answer, Delta
from storewright.models.history import CallIds, adapt, is_visible, portable_name
from storewright.models.openai.connection import rejection
from storewright.models.openai.shapes import MEDIA_SIGNS, PDF, data_url, media_types, usage_of
from storewright.models.sse import parse_object
from storewright.models.types import CallUsage, Content, ModelRequest, Part

SIGNS = MEDIA_SIGNS | {
    "no reasoning": r"reasoning\.effort|encrypted content is not supported",
    # They are given only to a verified organisation.
    "no summaries": r"reasoning[ .]summar",
    "no phases": r"\bphase\b",
}
_ENDINGS = ("response.completed", "response.incomplete", "response.failed")


def build_body(model: Model, request: ModelRequest, quirks: Collection[str] = ()) -> Json:
    tools = [
        {"type": "function", "name": t.name, "description": t.description, "parameters": t.parameters}
        | {"strict": False}
        for t in request.tools
    ]
    body: Json = {"model": model.wire_id, "stream": True, "store": False}
    body["prompt_cache_key"] = digest(request.system, [tool.name for tool in request.tools])[:32]
    if "no reasoning" not in quirks:
        summary = {} if "no summaries" in quirks else {"summary": "auto"}
        body["reasoning"] = {"effort": effort_for(model, request.effort), **summary}
        body["include"] = ["reasoning.encrypted_content"]
    body |= {"instructions": request.system} if request.system.strip() else {}
    body |= {"tools": tools} if tools else {}
    ids, turns = CallIds(), adapt(request.contents, OPENAI.id, media_types(quirks).__contains__)
    return body | {"input": [item for turn in turns for item in _items(turn, ids, quirks)]}


def _items(turn: Content, ids: CallIds, quirks: Collection[str]) -> Iterator[Json]:
    parts = turn["parts"]
    if turn["role"] == "user" and "functionResponse" not in parts[0]:
        yield {"role": "user", "content": [_input(part) for part in parts]}
        return
    # Reasoning must be followed by what it led to.
    while turn["role"] == "model" and not is_visible(parts[-1]):
        parts = parts[:-1]
    phase = "commentary" if any("functionCall" in part for part in parts) else "final_answer"
    for part in parts:
        if result := part.get("functionResponse"):
            output = as_text(result["response"])
            yield {"type": "function_call_output", "call_id": ids.for_result(), "output": output}
        elif call := part.get("functionCall"):
            named = {"call_id": ids.for_call(call.get("id", "")), "name": portable_name(call["name"])}
            yield {"type": "function_call", **named, "arguments": as_text(call["args"])}
        elif part.get("thought") and "thoughtSignature" in part:
            summary = [{"type": "summary_text", "text": part["text"]}] if part["text"] else []
            yield {"type": "reasoning", "summary": summary, "encrypted_content": part["thoughtSignature"]}
        elif is_visible(part):
            said = {"role": "assistant", "content": part["text"]}
            yield said if "no phases" in quirks else said | {"phase": phase}


def _input(part: Part) -> Json:
    if not (file := part.get("inlineData")):
        return {"type": "input_text", "text": part["text"]}
    if file["mimeType"] == PDF:
        return {"type": "input_file", "filename": "attachment.pdf", "file_data": data_url(file)}
    return {"type": "input_image", "image_url": data_url(file)}


class ResponsesAnswer(Answer):
    def __init__(self, model: str) -> None:
        super().__init__(model)
        self._parts: list[Part] = []
        self._usage: list[CallUsage] = []
        self._incomplete = self._refusal = ""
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
            signed: Part = (
                {"thoughtSignature": item["encrypted_content"]} if item.get("encrypted_content") else {}
            )
            self._parts.append({"thought": True, "text": text, "issuer": OPENAI.id, **signed})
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
        self.raw_stop = response["status"] + (f":{self._incomplete}" if self._incomplete else "")
        if usage := response.get("usage"):
            self._usage = [usage_of(response.get("model") or self.model, usage, "input", "output")]
        if response["status"] == "failed":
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
