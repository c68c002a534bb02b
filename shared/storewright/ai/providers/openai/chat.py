"""A model request as a Chat Completions body, for OpenRouter, Ollama and compatible servers."""

from collections.abc import Collection, Iterator

from storewright.ai.providers.catalog import OLLAMA, OPENROUTER, Model, effort_for
from storewright.ai.providers.history import (
    CallIds,
    adapt,
    is_results,
    is_visible,
    portable_name,
    with_handovers,
)
from storewright.ai.providers.openai.shapes import MEDIA_SIGNS, NO_PDFS, PDF, data_url, media_types
from storewright.ai.providers.types import Content, ModelRequest, Part
from storewright.jsontext import Json, as_text

SIGNS = MEDIA_SIGNS | {
    "no usage option": r"stream_options",
    "reasoning on every call": r"reasoning_content.*(must|missing|required)|missing.*reasoning_content",
}


def build_body(model: Model, request: ModelRequest, quirks: Collection[str] = ()) -> Json:
    body: Json = {"model": model.wire_id, "stream": True}
    if "no usage option" not in quirks:
        body["stream_options"] = {"include_usage": True}
    if model.provider == OPENROUTER:
        body["reasoning"] = {"effort": effort_for(model, request.effort)}
        if model.wire_id.startswith("anthropic/"):
            body["cache_control"] = {"type": "ephemeral"}
    if request.tools:
        declared = (
            {"name": t.name, "description": t.description, "parameters": t.parameters} for t in request.tools
        )
        body["tools"] = [{"type": "function", "function": function} for function in declared]
    takes = media_types({*quirks, NO_PDFS} if model.provider == OLLAMA else quirks)
    # Behind one address there may be many models, so the model itself is the issuer.
    turns = with_handovers(adapt(request.contents, model.id, takes.__contains__, results_hold_pictures=False))
    ids = CallIds()
    messages: list[Json] = []
    if request.system.strip():
        messages.append({"role": "system", "content": request.system})
    for turn in turns:
        messages += _messages(turn, ids, quirks)
    body["messages"] = messages
    return body


def _messages(turn: Content, ids: CallIds, quirks: Collection[str]) -> Iterator[Json]:
    parts = turn["parts"]
    text = "\n\n".join(part["text"] for part in parts if "text" in part and is_visible(part))
    if is_results(turn):
        for part in parts:
            result = as_text(part["functionResponse"]["response"])
            yield {"role": "tool", "tool_call_id": ids.for_result(), "content": result}
    elif turn["role"] == "user":
        # Plain text where it will do, since some servers take nothing else.
        has_files = any("inlineData" in part for part in parts)
        yield {"role": "user", "content": [_input(part) for part in parts] if has_files else text}
    else:
        message: Json = {"role": "assistant", "content": text}
        if calls := [part["functionCall"] for part in parts if "functionCall" in part]:
            message["tool_calls"] = [
                {
                    "id": ids.for_call(call.get("id", "")),
                    "type": "function",
                    "function": {"name": portable_name(call["name"]), "arguments": as_text(call["args"])},
                }
                for call in calls
            ]
            if "reasoning on every call" in quirks:
                message["reasoning_content"] = ""
        for part in parts:
            if "opaque" in part:
                message.update(part["opaque"])
        yield message


def _input(part: Part) -> Json:
    if not (file := part.get("inlineData")):
        return {"type": "text", "text": part["text"]}
    if file["mimeType"] == PDF:
        return {"type": "file", "file": {"filename": "attachment.pdf", "file_data": data_url(file)}}
    return {"type": "image_url", "image_url": {"url": data_url(file)}}
