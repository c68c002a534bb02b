"""A model request as a Messages API body."""

from collections.abc import Sequence

from storewright.ai.providers.catalog import ANTHROPIC, Model, effort_for
from storewright.ai.providers.driver import WireRequest
from storewright.ai.providers.history import CallIds, adapt, is_visible, portable_name
from storewright.ai.providers.types import Content, FunctionResponse, ModelRequest, Part
from storewright.jsontext import Json, as_text

BETAS = ("thinking-binding-controls-2026-08-01", "server-side-fallback-2026-07-01")
_MAX_TOKENS = 64_000
_MEDIA_TYPES = frozenset({"image/jpeg", "image/png", "image/gif", "image/webp", "application/pdf"})


def build_request(model: Model, request: ModelRequest) -> WireRequest:
    body: Json = {
        "model": model.id,
        "max_tokens": _MAX_TOKENS,
        "stream": True,
        "thinking": {
            "type": "adaptive",
            "display": "summarized",
            # Stubbing an old read changes what later thinking was bound to. Lose that, not the turn.
            "block_binding": {"prefix_mismatch_behavior": "drop_block"},
        },
        "output_config": {"effort": effort_for(model, request.effort)},
        "fallbacks": "default",
        # At the top level, this is a breakpoint that follows the end of the history.
        "cache_control": {"type": "ephemeral"},
    }
    if request.tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in request.tools
        ]
    if request.system.strip():
        body["system"] = [{"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}]
    body["messages"] = _messages(request.contents)
    return WireRequest(body)


def _messages(contents: Sequence[Content]) -> list[Json]:
    messages: list[Json] = []
    ids = CallIds()
    for turn in adapt(contents, ANTHROPIC.id, _MEDIA_TYPES.__contains__):
        role = "assistant" if turn["role"] == "model" else "user"
        parts = turn["parts"]
        # A message may not end in thinking.
        while role == "assistant" and not is_visible(parts[-1]):
            parts = parts[:-1]
        blocks = [block for part in parts if (block := _block(part, ids))]
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += blocks
        else:
            messages.append({"role": role, "content": blocks})
    return messages


def _block(part: Part, ids: CallIds) -> Json | None:
    if "opaque" in part:
        return part["opaque"]
    if part.get("thought"):
        signature = part.get("thoughtSignature")
        return {"type": "thinking", "thinking": part["text"], "signature": signature} if signature else None
    if call := part.get("functionCall"):
        call_id = ids.for_call(call.get("id", ""))
        return {"type": "tool_use", "id": call_id, "name": portable_name(call["name"]), "input": call["args"]}
    if result := part.get("functionResponse"):
        return _result_block(result, ids)
    if file := part.get("inlineData"):
        return {
            "type": "document" if file["mimeType"] == "application/pdf" else "image",
            "source": {"type": "base64", "media_type": file["mimeType"], "data": file["data"]},
        }
    return {"type": "text", "text": part["text"]} if is_visible(part) else None


def _result_block(result: FunctionResponse, ids: CallIds) -> Json:
    text = as_text(result["response"])
    block: Json = {"type": "tool_result", "tool_use_id": ids.for_result(), "content": text}
    if pictures := result.get("parts"):
        block["content"] = [{"type": "text", "text": text}, *(_block(part, ids) for part in pictures)]
    if result["response"].get("ok") is False:
        block["is_error"] = True
    return block
