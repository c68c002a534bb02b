"""A model request as a generateContent body."""

import re
from collections.abc import Collection, Sequence
from typing import cast

from storewright.ai.providers.catalog import GEMINI, Model, effort_for
from storewright.ai.providers.driver import WireRequest
from storewright.ai.providers.history import adapt, is_results, with_handovers
from storewright.ai.providers.types import Content, FunctionResponse, ModelRequest
from storewright.jsontext import Json, as_text

# Google's documented stand-in, for a call that Gemini did not make.
DUMMY_SIGNATURE = "skip_thought_signature_validator"
_MEDIA_TYPES = re.compile(r"image/(png|jpeg|webp|heic|heif)|application/pdf|(audio|video)/.+")
_GENERATION = re.compile(r"gemini-(\d+)")
# What to ask for when a level is rejected. Past the end of this, the model chooses.
_NEXT_LEVEL = {"MINIMAL": "LOW", "MEDIUM": "LOW"}


def build_request(model: Model, request: ModelRequest, rejected_levels: Collection[str] = ()) -> WireRequest:
    turns = _turns(model, request.contents)
    thinking: Json = {"includeThoughts": True}
    dummy_signatures = 0
    if _is_gemini_3_or_later(model.id):
        dummy_signatures = _sign_current_turn(turns)
        level: str | None = effort_for(model, request.effort).upper()
        while level and level in rejected_levels:
            level = _NEXT_LEVEL.get(level)
        if level:
            thinking["thinkingLevel"] = level

    body: Json = {"generationConfig": {"thinkingConfig": thinking}}
    if request.system.strip():
        body["systemInstruction"] = {"parts": [{"text": request.system}]}
    if request.tools:
        declarations = [
            {"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters}
            for tool in request.tools
        ]
        body["tools"] = [{"functionDeclarations": declarations}]
    body["contents"] = turns
    return WireRequest(body, dummy_signatures)


def thinking_level(request: WireRequest) -> str | None:
    return cast(str | None, request.body["generationConfig"]["thinkingConfig"].get("thinkingLevel"))


def _is_gemini_3_or_later(model: str) -> bool:
    generation = _GENERATION.match(model)
    return int(generation[1]) >= 3 if generation else model.endswith("-latest")


def _turns(model: Model, contents: Sequence[Content]) -> list[Content]:
    adapted = adapt(
        contents,
        GEMINI.id,
        lambda kind: bool(_MEDIA_TYPES.fullmatch(kind)),
        results_hold_pictures=_is_gemini_3_or_later(model.id),
    )
    turns = with_handovers(adapted)
    for turn in turns:
        for part in turn["parts"]:
            if "functionResponse" in part:
                _quote_references(part["functionResponse"])
    return turns


def _quote_references(result: FunctionResponse) -> None:
    """Sends a result that has a `$ref` key as text, or Gemini takes it for a file's name."""
    text = as_text(result["response"])
    if '"$ref":' in text:
        result["response"] = {"output": text}


def _sign_current_turn(turns: list[Content]) -> int:
    """Signs each step's first call since the person last spoke, and counts the stand-ins."""
    added = 0
    for turn in reversed(turns):
        if turn["role"] == "user" and not is_results(turn):
            break
        first_call = next((part for part in turn["parts"] if "functionCall" in part), None)
        if first_call and "thoughtSignature" not in first_call:
            first_call["thoughtSignature"] = DUMMY_SIGNATURE
            added += 1
    return added
