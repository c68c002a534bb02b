"""What the Messages API refuses."""

import base64
import json
import re

from tests.fakes.providers.script import Seen, only_fields, require
from tests.fakes.providers.signatures import digest, verify

KEY = "sk-ant-fake-0123456789"
MODELS = {"claude-sonnet-5-5", "claude-opus-5-5", "claude-fable-5-1", "claude-haiku-5-5"}
EFFORTS = {"low", "medium", "high", "xhigh", "max"}
THINKING = ("thinking", "redacted_thinking")
NAME = re.compile(r"[A-Za-z0-9_-]+")
BODY_FIELDS = {
    *("model", "max_tokens", "messages", "system", "tools", "tool_choice", "stream", "thinking"),
    *("output_config", "fallbacks", "cache_control", "metadata", "stop_sequences"),
}
# Block type: the roles that may send it, its required fields, its optional fields.
BLOCKS = {
    "text": ({"user", "assistant"}, {"text"}, {"cache_control", "citations"}),
    "image": ({"user"}, {"source"}, {"cache_control"}),
    "document": ({"user"}, {"source"}, {"cache_control", "title", "context", "citations"}),
    "tool_result": ({"user"}, {"tool_use_id"}, {"content", "is_error", "cache_control"}),
    "tool_use": ({"assistant"}, {"id", "name", "input"}, {"cache_control", "caller"}),
    "thinking": ({"assistant"}, {"thinking", "signature"}, set()),
    "redacted_thinking": ({"assistant"}, {"data"}, set()),
    "fallback": ({"assistant"}, {"from", "to"}, {"trigger"}),
}
MEDIA_TYPES = {
    "image": {"image/jpeg", "image/png", "image/gif", "image/webp"},
    "document": {"application/pdf"},
}


def accept(body, headers):
    """The request as `Seen`, or `Refused`."""
    key = headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")
    require(key == KEY, "invalid x-api-key", 401)
    require("anthropic-version" in headers, "anthropic-version: header is required")
    require(body["model"] in MODELS, f"model: {body['model']}", 404)
    _check_options(body, headers.get("anthropic-beta", "").split(","))
    _check_tools(body.get("tools", []))
    _check_messages(body["messages"])
    _check_cache_markers(body)
    if stale_thinking(body):
        binding = body.get("thinking", {}).get("block_binding") or {}
        drops = binding.get("prefix_mismatch_behavior") == "drop_block"
        require(drops, "a thinking block is bound to a different conversation")
    return _seen(body, headers)


def prefix_digest(body, length):
    return digest([body.get("system"), body.get("tools"), body["messages"][:length]])


def stale_thinking(body):
    """Paths of thinking blocks whose conversation has changed since they were made."""
    return [
        f"messages.{i}.content.{j}"
        for i, message in enumerate(body["messages"])
        for j, block in enumerate(_blocks(message["content"]))
        if block["type"] in THINKING and _claims(block)["prefix"] != prefix_digest(body, i)
    ]


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _of_type(blocks, kind):
    return [block for block in blocks if block["type"] == kind]


def _claims(block):
    if block["type"] == "thinking":
        return verify("anthropic", block["thinking"], block["signature"])
    return verify("anthropic", None, block["data"])


def _check_options(body, betas):
    only_fields(body, BODY_FIELDS, "request")
    require(body.get("stream") is True, "stream: the fake only streams")
    require(0 < body["max_tokens"] <= 128_000, "max_tokens: out of range")
    require(body.get("tool_choice", {}).get("type") not in ("any", "tool"), "tool_choice: cannot be forced")
    thinking = body.get("thinking", {"type": "adaptive"})
    require(thinking["type"] == "adaptive", "thinking.type: only adaptive is supported")
    only_fields(thinking, {"type", "display", "block_binding"}, "thinking")
    displays = (None, "summarized", "omitted", "updates", "titles")
    require(thinking.get("display") in displays, "thinking.display: unknown value")
    only_fields(body.get("output_config", {}), {"effort", "format"}, "output_config")
    require(body.get("output_config", {}).get("effort", "high") in EFFORTS, "effort: not supported")
    if "block_binding" in thinking:
        require("thinking-binding-controls-2026-08-01" in betas, "block_binding: needs its beta header")
    if "fallbacks" in body:
        require("server-side-fallback-2026-07-01" in betas, "fallbacks: needs its beta header")
    for block in _blocks(body.get("system", [])):
        require(block["type"] == "text", "system: only text blocks")
        _check_block(block, "user", "system")


def _check_tools(tools):
    names = [tool["name"] for tool in tools]
    require(len(set(names)) == len(names), "tools: names must be unique")
    for tool in tools:
        where, schema = f"tool {tool['name']!r}", tool["input_schema"]
        only_fields(tool, {"name", "description", "input_schema", "cache_control", "strict"}, where)
        require(NAME.fullmatch(tool["name"]) and len(tool["name"]) <= 128, f"{where}: invalid name")
        require(schema.get("type") == "object", f"{where}: input_schema.type must be object")
        require(not {"oneOf", "anyOf", "allOf"} & set(schema), f"{where}: a union at the top level")
    _check_strict_schemas([tool["input_schema"] for tool in tools if tool.get("strict")])


def _check_strict_schemas(schemas):
    require(len(schemas) <= 20, "tools: too many strict tools")
    parameters = [
        (name in node.get("required", ()), parameter)
        for node in _nodes(schemas)
        if node.get("type") == "object"
        for name, parameter in node.get("properties", {}).items()
    ]
    optional = sum(not required for required, _ in parameters)
    unions = sum("anyOf" in p or isinstance(p.get("type"), list) for _, p in parameters)
    require(optional <= 24, "tools: too many optional parameters in strict tools")
    require(unions <= 16, "tools: too many union parameters in strict tools")
    for schema in schemas:
        _check_not_recursive(schema, schema, ("#",))


def _check_not_recursive(root, schema, trail):
    own = {key: value for key, value in schema.items() if key != "$defs"}
    for reference in (node["$ref"] for node in _nodes(own) if "$ref" in node):
        require(reference not in trail, "tools: a strict schema is recursive")
        _check_not_recursive(root, root["$defs"][reference.rpartition("/")[2]], (*trail, reference))


def _nodes(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _nodes(item)


def _check_messages(messages):
    require(messages, "messages: at least one is required")
    require(messages[0]["role"] == "user", "messages: the first must be the user's")
    require(messages[-1]["role"] == "user", "messages: this model does not support prefill")
    all_calls, unanswered = [], []
    for index, message in enumerate(messages):
        where, blocks = f"messages.{index}", _blocks(message["content"])
        only_fields(message, {"role", "content"}, where)
        require(blocks, f"{where}: content must not be empty")
        for block in blocks:
            _check_block(block, message["role"], where)
        answered = [block["tool_use_id"] for block in _of_type(blocks, "tool_result")]
        require(set(unanswered) <= set(answered), f"{where}: a tool_use has no tool_result")
        require(sorted(answered) == sorted(unanswered), f"{where}: a tool_result has no tool_use")
        leading = _of_type(blocks[: len(answered)], "tool_result")
        require(len(leading) == len(answered), f"{where}: tool results must come first")
        unanswered = [block["id"] for block in _of_type(blocks, "tool_use")]
        all_calls += unanswered
        require(len(set(all_calls)) == len(all_calls), f"{where}: tool_use ids must be unique")
        _check_thinking(blocks, where)


def _check_block(block, role, where):
    kind = block["type"]
    require(kind in BLOCKS, f"{where}: unknown block type {kind!r}")
    roles, required, optional = BLOCKS[kind]
    require(role in roles, f"{where}: no {kind} block is allowed for the role {role}")
    require(required <= set(block), f"{where}: a {kind} block needs {sorted(required)}")
    only_fields(block, {"type", *required, *optional}, where)
    if kind == "text":
        require(block["text"].strip(), f"{where}: text blocks must not be blank")
    elif kind == "tool_use":
        require(NAME.fullmatch(block["id"]), f"{where}: invalid tool_use id")
        require(NAME.fullmatch(block["name"]), f"{where}: invalid tool_use name")
        require(isinstance(block["input"], dict), f"{where}: tool_use input must be an object")
    elif kind == "tool_result":
        require(block.get("content") or not block.get("is_error"), f"{where}: an error result is empty")
        for inner in _blocks(block.get("content") or []):
            require(inner["type"] in ("text", *MEDIA_TYPES), f"{where}: a result cannot hold this block")
            _check_block(inner, role, where)
    elif kind in MEDIA_TYPES:
        require(block["source"]["media_type"] in MEDIA_TYPES[kind], f"{where}: unsupported media type")
        require(base64.b64decode(block["source"]["data"], validate=True), f"{where}: the {kind} is empty")
    elif kind in THINKING:
        require(_claims(block), f"{where}: invalid signature in a {kind} block")


def _check_thinking(blocks, where):
    require(blocks[-1]["type"] not in THINKING, f"{where}: a message cannot end in thinking")
    previous, called = None, False
    for block in blocks:
        called |= block["type"] == "tool_use"
        if block["type"] == "fallback":
            require(not called, f"{where}: a tool_use before a fallback block must be left out")
            previous = None
        elif block["type"] in THINKING:
            claims = _claims(block)
            if previous and previous["answer"] == claims["answer"]:
                require(previous["place"] < claims["place"], f"{where}: thinking blocks were reordered")
                require(previous["model"] == claims["model"], f"{where}: a fallback block is missing")
            previous = claims


def _check_cache_markers(body):
    blocks = [block for message in body["messages"] for block in _blocks(message["content"])]
    holders = [*body.get("tools", []), *_blocks(body.get("system", [])), *blocks, body]
    markers = [holder["cache_control"] for holder in holders if holder.get("cache_control")]
    require(len(markers) <= 4, "cache_control: at most 4 markers")
    require(all(marker["type"] == "ephemeral" for marker in markers), "cache_control: unknown type")
    lives = [marker.get("ttl", "5m") for marker in markers]
    require(lives == sorted(lives), "cache_control: a 1h marker after a 5m one")


def _seen(body, headers):
    system = "".join(block["text"] for block in _blocks(body.get("system", [])))
    tool_names = [tool["name"] for tool in body.get("tools", [])]
    seen = Seen("anthropic", body["model"], body, headers, system, tool_names)
    names = {}
    for message in body["messages"]:
        blocks = _blocks(message["content"])
        names.update((block["id"], block["name"]) for block in _of_type(blocks, "tool_use"))
        if message["role"] == "user":
            results = _of_type(blocks, "tool_result")
            seen.add_user_message(
                [
                    (names[block["tool_use_id"]], json.loads(_blocks(block["content"])[0]["text"]))
                    for block in results
                ],
                [block["text"] for block in _of_type(blocks, "text")],
            )
    return seen
