"""A model request as a Responses API body. Nothing is stored at OpenAI."""

from collections.abc import Collection, Iterator

from storewright.ai.providers.catalog import OPENAI, Model, effort_for
from storewright.ai.providers.history import CallIds, adapt, is_visible, portable_name
from storewright.ai.providers.openai.shapes import MEDIA_SIGNS, PDF, data_url, media_types
from storewright.ai.providers.types import Content, ModelRequest, Part
from storewright.ids import digest
from storewright.jsontext import Json, as_text

SIGNS = MEDIA_SIGNS | {
    "no reasoning": r"reasoning\.effort|encrypted content is not supported",
    # They are given only to a verified organisation.
    "no summaries": r"reasoning[ .]summar",
    "no phases": r"\bphase\b",
}


def build_body(model: Model, request: ModelRequest, quirks: Collection[str] = ()) -> Json:
    tools = [
        {
            "type": "function",
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.parameters,
            "strict": False,
        }
        for tool in request.tools
    ]
    body: Json = {"model": model.wire_id, "stream": True, "store": False}
    body["prompt_cache_key"] = digest(request.system, [tool.name for tool in request.tools])[:32]
    if "no reasoning" not in quirks:
        body["reasoning"] = {"effort": effort_for(model, request.effort)}
        if "no summaries" not in quirks:
            body["reasoning"]["summary"] = "auto"
        body["include"] = ["reasoning.encrypted_content"]
    if request.system.strip():
        body["instructions"] = request.system
    if tools:
        body["tools"] = tools
    ids = CallIds()
    turns = adapt(request.contents, OPENAI.id, media_types(quirks).__contains__)
    body["input"] = [item for turn in turns for item in _items(turn, ids, quirks)]
    return body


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
            text = as_text(result["response"])
            pictures = result.get("parts")
            output = [_input({"text": text}), *map(_input, pictures)] if pictures else text
            yield {"type": "function_call_output", "call_id": ids.for_result(), "output": output}
        elif call := part.get("functionCall"):
            named = {"call_id": ids.for_call(call.get("id", "")), "name": portable_name(call["name"])}
            yield {"type": "function_call", **named, "arguments": as_text(call["args"])}
        elif part.get("thought") and "thoughtSignature" in part:
            summary = [{"type": "summary_text", "text": part["text"]}] if part["text"] else []
            yield {"type": "reasoning", "summary": summary, "encrypted_content": part["thoughtSignature"]}
        elif is_visible(part):
            said = {"role": "assistant", "content": part["text"]}
            if "no phases" not in quirks:
                said["phase"] = phase
            yield said


def _input(part: Part) -> Json:
    if not (file := part.get("inlineData")):
        return {"type": "input_text", "text": part["text"]}
    if file["mimeType"] == PDF:
        return {"type": "input_file", "filename": "attachment.pdf", "file_data": data_url(file)}
    return {"type": "input_image", "image_url": data_url(file)}
