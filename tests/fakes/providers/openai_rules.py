"""What the Responses API and Chat Completions servers refuse."""

import base64
import json
import re

from tests.fakes.providers import claude_rules, gemini_rules
from tests.fakes.providers.script import Seen, only_fields, require
from tests.fakes.providers.signatures import verify

KEY = "the-openai-style-key"
OPENAI_MODELS = {"gpt-6.2-sol", "gpt-6.2-astra", "gpt-6.1-terra", "gpt-6-luna", "gpt-next"}
# Each stands for a kind of server: one that sees, one that cannot, and one that wants its reasoning back.
CHAT_MODELS = {
    "openrouter": {"anthropic/claude-sonnet-5.5", "google/gemini-3.5-flash-lite", "vendor/blind"},
    "ollama": {"qwen3:8b"},
    "openai-compatible": {"local", "blind", "deepseek"},
}
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


def _check_tools(tools):
    names = [tool["name"] for tool in tools]
    require(len(names) == len(set(names)) <= 128, "tools: at most 128, with distinct names")
    require(all(map(_NAME.fullmatch, names)), "tools: a name does not match the pattern")
    require(all(tool["parameters"]["type"] == "object" for tool in tools), "parameters must be an object")
    return names


def _file(url):
    kind, data = re.fullmatch("data:(.+?);base64,(.+)", url).groups()
    return kind, base64.b64decode(data)


class _Calls:
    """Each call needs its one result before anything else is said."""

    def __init__(self, seen):
        self._seen, self._open, self._used, self._results = seen, {}, set(), []

    def made(self, call_id, name, arguments):
        require(0 < len(call_id) <= 40 and call_id not in self._used, f"bad or repeated call id {call_id}")
        require(_NAME.fullmatch(name) and isinstance(json.loads(arguments), dict), "a malformed call")
        self._used.add(call_id)
        self._open[call_id] = name

    def answered(self, call_id, output):
        require(call_id in self._open, f"No tool call found for output with call_id {call_id}")
        self._results.append((self._open.pop(call_id), json.loads(output)))
        if not self._open:
            self._seen.add_user_message(self._results, [])
            self._results = []

    def settled(self):
        require(not self._open, f"No tool output found for function call {list(self._open)}")


def accept_responses(body, headers):
    require(headers.get("authorization") == f"Bearer {KEY}", "Incorrect API key provided", 401)
    known = "model stream store prompt_cache_key reasoning include instructions tools input"
    only_fields(body, known.split(), "body")
    require(body["model"] in OPENAI_MODELS, "The requested model does not exist.")
    require(body["stream"] is True and body["input"], "stream and input are required")
    require(body["reasoning"]["effort"] in ("low", "medium", "high"), "Unsupported value for effort")
    require(body.get("tools") != [], "tools must not be empty")
    seen = Seen("openai", body["model"], body, headers, body.get("instructions", ""), [])
    seen.tool_names, calls = _check_tools(body.get("tools", [])), _Calls(seen)
    for item, following in zip(body["input"], [*body["input"][1:], {}], strict=True):
        kind = item.get("type") or item["role"]
        require(body["store"] or "id" not in item, "Items are not persisted when store is false", 404)
        if kind == "reasoning":
            require(verify("openai", None, item["encrypted_content"]), "The encrypted content is invalid")
            leads_to = following.get("type") or following.get("role")
            require(leads_to in ("reasoning", "function_call", "assistant"), "no required following item")
        elif kind == "function_call":
            calls.made(item["call_id"], item["name"], item["arguments"])
        elif kind == "function_call_output":
            output = item["output"]
            if isinstance(output, list):
                require({p["type"] for p in output} <= {"input_text", "input_image"}, "a bad output part")
                seen.files += [_file(part["image_url"]) for part in output if "text" not in part]
                output = "".join(part.get("text", "") for part in output)
            calls.answered(item["call_id"], output)
        elif kind == "user":
            calls.settled()
            parts = item["content"]
            require({p["type"] for p in parts} <= {"input_text", "input_image", "input_file"}, "a bad part")
            seen.files += [_file(p.get("image_url") or p["file_data"]) for p in parts if "text" not in p]
            seen.add_user_message([], [part["text"] for part in parts if "text" in part])
        else:
            require(kind == "assistant" and item["content"], f"Invalid item {kind}")
    calls.settled()
    return seen


def accept_chat(provider, body, headers):
    wanted = None if provider == "ollama" else f"Bearer {KEY}"
    require(headers.get("authorization") == wanted, "Invalid API key", 401)
    own = ["reasoning", "cache_control"] if provider == "openrouter" else []
    only_fields(body, ["model", "stream", "stream_options", "tools", "messages", *own], "body")
    require(body["model"] in CHAT_MODELS[provider], "model not found", 404)
    require(body.get("tools") != [], "tools must not be empty")
    seen = Seen(provider, body["model"], body, headers, "", [])
    seen.tool_names, calls = _check_tools([tool["function"] for tool in body.get("tools", [])]), _Calls(seen)
    last = None
    for message in body["messages"]:
        role, content = message["role"], message["content"]
        require((last, role) != ("tool", "user"), "Expected an assistant message after a tool message")
        last = role
        if role == "tool":
            calls.answered(message["tool_call_id"], content)
            continue
        calls.settled()
        if role == "system":
            seen.system = content
        elif role == "user":
            parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
            for part in (part for part in parts if part["type"] != "text"):
                sees = not body["model"].endswith(("blind", "deepseek"))
                require(sees, f"unknown variant `{part['type']}`, expected `text`")
                seen.files.append(
                    _file(part["file"]["file_data"] if "file" in part else part["image_url"]["url"])
                )
            seen.add_user_message([], [part["text"] for part in parts if "text" in part])
        else:
            _check_assistant(body["model"], message, calls)
    calls.settled()
    require(last in ("user", "tool"), "The last message must be the user's or a tool's")
    return seen


def _check_assistant(model, message, calls):
    only_fields(
        message, ["role", "content", "tool_calls", "reasoning_content", "reasoning_details"], "message"
    )
    require(message["content"] or message.get("tool_calls"), "An assistant message needs content or calls")
    if model == "deepseek" and "tool_calls" in message:
        require("reasoning_content" in message, "The `reasoning_content` must be passed back to the API.")
    for detail in message.get("reasoning_details", ()):
        claims = verify("chat", detail["text"], detail.get("signature"))
        require(claims and claims["model"] == model, "Invalid signature in thinking block")
    for call in message.get("tool_calls", ()):
        calls.made(call["id"], call["function"]["name"], call["function"]["arguments"])


def listing(path, headers):
    """What any provider lists at this path."""
    if not path.startswith(("/ollama/", "/openrouter/v1/models")):
        key = headers.get("x-goog-api-key") or headers.get("authorization", "")
        require(
            key.removeprefix("Bearer ") in (KEY, claude_rules.KEY, gemini_rules.KEY), "Invalid API key", 401
        )
    provider = path.split("/")[1]
    if provider == "v1beta":
        return {"models": [{"name": "models/gemini-flash-latest", "inputTokenLimit": 1_000_000}]}
    if provider == "ollama":
        return {"models": [{"name": "embedder"}, {"name": "qwen3:8b"}]}
    names = CHAT_MODELS.get(provider) or (OPENAI_MODELS if provider == "openai" else {"claude-opus-5-5"})
    return {"data": [{"id": name, "supported_parameters": ["tools"]} for name in sorted(names, reverse=True)]}
