"""What the Gemini API refuses."""

import base64
import json
import re

from tests.fakes.providers.script import Seen, only_fields, require
from tests.fakes.providers.signatures import verify

KEY = "AIzaFake0123456789"
DUMMY_SIGNATURE = "skip_thought_signature_validator"
ALIASES = {
    "gemini-pro-latest": "gemini-3.1-pro-preview",
    "gemini-flash-latest": "gemini-3.8-flash",
    "gemini-flash-lite-latest": "gemini-3.5-flash-lite",
}
LEVELS = {
    "gemini-4-argon": {"LOW", "MEDIUM", "HIGH"},
    "gemini-3.1-pro-preview": {"LOW", "MEDIUM", "HIGH"},
    "gemini-3.8-flash": {"LOW", "MEDIUM", "HIGH"},
    "gemini-3.5-flash-lite": {"MINIMAL", "LOW", "MEDIUM", "HIGH"},
    "gemini-3.1-flash-lite-image": set(),
    "gemini-3-pro-image": set(),
}
RATIOS = {"1:1", "2:3", "3:2", "3:4", "4:3", "4:5", "5:4", "9:16", "16:9", "21:9"}
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.:-]{0,127}")
MEDIA_TYPE = re.compile(r"image/(png|jpeg|webp|heic|heif)|application/pdf|(text|audio|video)/.+")
RESULT_TYPE = re.compile(r"image/(png|jpeg|webp)|application/pdf|text/plain")
PART_KINDS = {"text", "functionCall", "functionResponse", "inlineData"}
# The values of these fields are the caller's own JSON.
FREE_FORM = {"args", "response", "parameters", "parametersJsonSchema"}


def accept(body, headers, version, model):
    """The request as `Seen`, or `Refused`."""
    require(headers.get("x-goog-api-key") == KEY, "API key not valid (API_KEY_INVALID).")
    served = ALIASES.get(model, model) if version == "v1beta" else model
    require(served in LEVELS, f"models/{model} is not found for API version {version}", 404)
    request = _camel_case(body)
    fields = {"contents", "systemInstruction", "tools", "toolConfig", "generationConfig", "safetySettings"}
    only_fields(request, fields, "request")
    _check_thinking(request.get("generationConfig", {}).get("thinkingConfig", {}), LEVELS[served])
    _check_image_options(request, served)
    declarations = [item for tool in request.get("tools", []) for item in tool["functionDeclarations"]]
    require(declarations or not request.get("tools"), "tools: a tool is empty")
    _check_declarations(declarations)
    system = request.get("systemInstruction", {}).get("parts", [])
    require(all(part["text"] for part in system), "systemInstruction: text must not be empty")
    _check_contents(request.get("contents"))

    system_text = "".join(part["text"] for part in system)
    seen = Seen("gemini", model, body, headers, system_text, [item["name"] for item in declarations])
    for content in request["contents"]:
        if content["role"] == "user":
            results = [
                (item["name"], _result(item["response"])) for item in _all(content, "functionResponse")
            ]
            seen.add_user_message(results, _all(content, "text"))
    return seen


def _camel_case(value):
    """The API takes both spellings of a field, and its SDK sends a mixture."""
    if isinstance(value, list):
        return [_camel_case(item) for item in value]
    if not isinstance(value, dict):
        return value
    renamed = {re.sub(r"_(.)", lambda match: match[1].upper(), key): item for key, item in value.items()}
    return {key: item if key in FREE_FORM else _camel_case(item) for key, item in renamed.items()}


def _all(content, kind):
    return [part[kind] for part in content["parts"] if kind in part]


def _result(response):
    return json.loads(response["output"]) if list(response) == ["output"] else response


def _check_thinking(config, levels):
    only_fields(config, {"includeThoughts", "thinkingLevel", "thinkingBudget"}, "thinkingConfig")
    if level := config.get("thinkingLevel"):
        require("thinkingBudget" not in config, "Set a thinking budget or a level, not both.")
        require(level.upper() in levels, f"Thinking level {level} is not supported for this model.")


def _check_image_options(request, model):
    config = request.get("generationConfig", {})
    if model.endswith("-image"):
        require("tools" not in request, "Function calling is not enabled for this model.")
        only_fields(config.get("imageConfig", {}), {"aspectRatio", "imageSize"}, "imageConfig")
        require(config.get("imageConfig", {}).get("aspectRatio", "1:1") in RATIOS, "Unknown aspect ratio.")
    else:
        require("IMAGE" not in config.get("responseModalities", ()), "This model only supports text output.")


def _check_declarations(declarations):
    names = [item["name"] for item in declarations]
    require(len(names) <= 512, "tools: at most 512 declarations")
    require(len(set(names)) == len(names), "tools: duplicate function declaration")
    for item in declarations:
        where = f"function {item['name']!r}"
        only_fields(item, {"name", "description", "parameters", "parametersJsonSchema"}, where)
        require(NAME.fullmatch(item["name"]), f"{where}: invalid name")
        require(not {"parameters", "parametersJsonSchema"} <= set(item), f"{where}: two parameter schemas")
        schema = item.get("parametersJsonSchema", {"type": "object"})
        require(schema.get("type") == "object", f"{where}: the parameters must be an object")


def _check_contents(contents):
    require(contents, "contents is not specified")
    require(contents[-1]["role"] == "user", "Requests ending with a model turn are not supported.")
    previous = {"role": None, "parts": []}
    unsigned_steps = []
    for index, content in enumerate(contents):
        where = f"contents[{index}]"
        only_fields(content, {"role", "parts"}, where)
        require(content["role"] in ("user", "model"), f"{where}: unknown role")
        require(content["parts"], f"{where}: parts must not be empty")
        for part in content["parts"]:
            _check_part(part, content["role"], where)
        _check_sequence(previous, content, where)
        calls = [part for part in content["parts"] if "functionCall" in part]
        if calls and "thoughtSignature" not in calls[0]:
            unsigned_steps.append(where)
        if content["role"] == "user" and not _all(content, "functionResponse"):
            unsigned_steps = []
        previous = content
    require(not unsigned_steps, f"{unsigned_steps}: a function call is missing its thought signature")


def _check_sequence(previous, content, where):
    calls, responses = _all(previous, "functionCall"), _all(content, "functionResponse")
    require(len(calls) == len(responses), f"{where}: {len(responses)} responses to {len(calls)} calls")
    for call, response in zip(calls, responses, strict=True):
        same = (call["name"], call.get("id")) == (response["name"], response.get("id"))
        require(same, f"{where}: a response must repeat its call's id and name")
    if _all(content, "functionCall"):
        require(previous["role"] == "user", f"{where}: a call must follow a user or response turn")
    if content["role"] == "user":
        # Neighbouring user contents are one turn to the API.
        parts = [*(previous["parts"] if previous["role"] == "user" else []), *content["parts"]]
        answers = ["functionResponse" in part for part in parts]
        require(answers == sorted(answers), f"{where}: text after function responses in the same turn")


def _check_part(part, role, where):
    only_fields(part, {*PART_KINDS, "thought", "thoughtSignature"}, where)
    require(len(PART_KINDS & set(part)) == 1, f"{where}: a part holds exactly one kind of data")
    if (signature := part.get("thoughtSignature", DUMMY_SIGNATURE)) != DUMMY_SIGNATURE:
        subject = part.get("functionCall", {}).get("name")
        require(verify("gemini", subject, signature), f"{where}: corrupted thought signature")
    if "text" in part:
        require(part["text"] or "thoughtSignature" in part, f"{where}: text must not be empty")
    elif call := part.get("functionCall"):
        only_fields(call, {"id", "name", "args"}, where)
        require(role == "model", f"{where}: only the model calls functions")
        require(isinstance(call.get("args", {}), dict), f"{where}: args must be an object")
    elif response := part.get("functionResponse"):
        only_fields(response, {"id", "name", "response", "parts"}, where)
        for inner in response.get("parts", []):
            only_fields(inner, {"inlineData"}, where)
            only_fields(inner["inlineData"], {"mimeType", "data", "displayName"}, where)
            require(RESULT_TYPE.fullmatch(inner["inlineData"]["mimeType"]), f"{where}: unsupported MIME type")
        require(role == "user", f"{where}: only the user answers calls")
        require(isinstance(response["response"], dict), f"{where}: response must be an object")
        require('"$ref":' not in json.dumps(response["response"]), f"{where}: a $ref names no attached part")
    else:
        require(MEDIA_TYPE.fullmatch(part["inlineData"]["mimeType"]), f"{where}: unsupported MIME type")
        require(base64.b64decode(part["inlineData"]["data"], validate=True), f"{where}: the file is empty")
