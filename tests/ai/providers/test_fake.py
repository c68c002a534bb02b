"""The fake's own strictness: a stand-in that accepts anything would prove nothing."""

import json

import pytest

from storewright.ai.providers.registry import Providers
from storewright.ai.providers.types import Declaration
from tests.ai.providers.chat import READ, answers, call, model, run, user
from tests.fakes.providers import Call, FakeProvider, Reply, parts_from, problems_with
from tests.fakes.providers.intake import accept
from tests.fakes.providers.offline import HEADERS, PATHS, body_for
from tests.fakes.providers.script import Refused
from tests.fakes.providers.signatures import sign

GONE = object()
TEXT = {"type": "text", "text": "More"}
MARKER = {"type": "ephemeral"}
PDF = {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "eA=="}}
REPLY = Reply("On it.", [Call("read", id="a"), Call("list", id="b")], "Two reads.", redacted=True)
LEVEL = "generationConfig.thinkingConfig"
DECLARATIONS = "tools.0.functionDeclarations"


def strict_tool(name, properties, **schema):
    schema = {"type": "object", "properties": properties, **schema}
    return {"name": name, "strict": True, "input_schema": schema}


def unions(count):
    properties = {f"p{n}": {"type": ["string", "null"]} for n in range(count)}
    return strict_tool("unions", properties, required=list(properties))


def valid_body(provider):
    turn = model(*parts_from(provider, REPLY))
    return json.loads(json.dumps(body_for(provider, [user("Hi"), turn, answers(turn)], [READ])))


def edited(body, path, change):
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    holder = body
    for step in steps:
        holder = holder[step]
    if change is GONE:
        del holder[last]
    else:
        holder[last] = change(holder[last]) if callable(change) else change
    return body


def send(provider, body, path=None, **headers):
    return accept(path or PATHS[provider], HEADERS[provider] | headers, json.dumps(body).encode())


# The assistant's blocks are: thinking, redacted thinking, text, two calls.
CLAUDE_FAULTS = [
    *((name, 1, "unknown fields") for name in ("temperature", "top_p", "top_k")),
    ("messages.1.content.2", PDF, "no document block"),
    ("tool_choice", {"type": "any"}, "cannot be forced"),
    ("thinking.type", "enabled", "only adaptive"),
    ("output_config.effort", "minimal", "effort"),
    ("messages.2", GONE, "prefill"),
    ("messages.1.content.0.thinking", "Edited.", "invalid signature"),
    ("messages.1.content.0.signature", "skip_thought_signature_validator", "invalid signature"),
    ("messages.1.content.1.data", lambda data: data[4:], "invalid signature"),
    ("messages.1.content", lambda blocks: [blocks[1], blocks[0], *blocks[2:]], "reordered"),
    ("thinking.block_binding", GONE, "different conversation"),
    ("messages.2.content.1", GONE, "has no tool_result"),
    ("messages.1.content.4", GONE, "has no tool_use"),
    ("messages", lambda messages: messages + messages[1:], "ids must be unique"),
    ("tools", lambda tools: tools * 2, "names must be unique"),
    ("messages.2.content.0", lambda block: block | {"is_error": True, "content": ""}, "result is empty"),
    ("messages", [], "at least one"),
    ("messages.0.content", [], "must not be empty"),
    ("messages.1.content", lambda blocks: blocks[2:] + blocks[:2], "end in thinking"),
    ("messages.1.content.3.issuer", "anthropic", "unknown fields"),
    ("tools.0.input_schema.type", "array", "must be object"),
    ("tools.0.input_schema.anyOf", [], "union at the top"),
    ("tools", [strict_tool(f"t{n}", {}) for n in range(21)], "too many strict"),
    ("tools", [strict_tool("t", {f"p{n}": {} for n in range(25)})], "too many optional"),
    ("tools", [unions(17)], "too many union"),
    ("tools", [strict_tool("t", {"child": {"$ref": "#"}})], "recursive"),
    ("system", lambda blocks: blocks * 4, "at most 4"),
    ("system.0.text", "", "blank"),
    ("cache_control", MARKER | {"ttl": "1h"}, "1h marker"),
    ("messages.2.content", lambda blocks: [TEXT, *blocks], "must come first"),
    ("messages.1.content.2.text", " ", "blank"),
    ("messages.1.content.3.id", "a.b", "invalid tool_use id"),
    ("tools.0.name", "a.b", "invalid name"),
    ("messages.0.content.0.text", "\ud83d", "not valid JSON"),
    ("max_tokens", GONE, "missing"),
]
# The model's parts are: a thought, text, two calls.
GEMINI_FAULTS = [
    ("contents.1.parts.2.thoughtSignature", GONE, "missing its thought signature"),
    ("contents.1.parts.2.thoughtSignature", lambda signature: signature[4:], "corrupted"),
    ("contents.2.parts.1", GONE, "1 responses to 2 calls"),
    ("contents", lambda turns: [turns[0], model("Hm"), *turns[1:]], "must follow a user"),
    ("contents.2", GONE, "ending with a model turn"),
    ("contents.2.parts", lambda parts: [*parts, {"text": "More"}], "text after function responses"),
    ("contents", lambda turns: [*turns, user("More")], "text after function responses"),
    ("contents.2.parts.0.functionResponse.id", GONE, "repeat its call's id"),
    ("contents.2.parts.0.functionResponse.name", "list", "repeat its call's id"),
    ("contents.2.parts.0.functionResponse.response", {"$ref": "x"}, "names no attached part"),
    (DECLARATIONS, [{"name": f"t{n}"} for n in range(513)], "at most 512"),
    (DECLARATIONS, lambda items: items * 2, "duplicate"),
    (f"{DECLARATIONS}.0.name", "1st", "invalid name"),
    (f"{DECLARATIONS}.0.parameters", {}, "two parameter schemas"),
    ("contents.0.parts", [], "must not be empty"),
    ("contents.0.parts.0.text", "", "must not be empty"),
    ("contents.1.parts.0.issuer", "gemini", "unknown fields"),
    (LEVEL, {"thinking_level": "MINIMAL"}, "not supported"),
    (f"{LEVEL}.thinkingBudget", 100, "not both"),
]


@pytest.mark.parametrize(
    ("api", "path", "change", "reason"),
    [*(("anthropic", *fault) for fault in CLAUDE_FAULTS), *(("gemini", *fault) for fault in GEMINI_FAULTS)],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_one_fault_in_a_valid_request_is_refused(api, path, change, reason):
    assert send(api, valid_body(api)).step == 1
    with pytest.raises(Refused, match=reason) as raised:
        send(api, edited(valid_body(api), path, change))
    assert raised.value.status == 400


def test_thinking_runs_of_two_models_need_the_fallback_block_between_them():
    def thinking(place, by):
        signature = sign("anthropic", "Hm.", place=place, model=by, answer=1, prefix="")
        return {"type": "thinking", "thinking": "Hm.", "signature": signature}

    runs = [thinking(0, "first"), thinking(2, "second")]
    with pytest.raises(Refused, match="fallback block is missing"):
        send("anthropic", edited(valid_body("anthropic"), "messages.1.content", lambda old: runs + old[2:]))


@pytest.mark.parametrize(
    ("api", "change", "status"),
    [
        ("anthropic", {"anthropic-beta": "server-side-fallback-2026-07-01"}, 400),
        ("anthropic", {"anthropic-beta": "thinking-binding-controls-2026-08-01"}, 400),
        ("anthropic", {"authorization": "Bearer wrong"}, 401),
        ("gemini", {"x-goog-api-key": "wrong"}, 400),
        ("gemini", {"path": PATHS["gemini"].replace("v1beta", "v1")}, 404),
        ("gemini", {"path": PATHS["gemini"].replace("flash", "unheard-of")}, 404),
    ],
)
def test_headers_and_paths_are_checked(api, change, status):
    with pytest.raises(Refused) as raised:
        send(api, valid_body(api), **change)
    assert raised.value.status == status


@pytest.mark.parametrize(("maker", "claimed"), [("gemini", "anthropic"), ("anthropic", "gemini")])
def test_a_foreign_signature_is_a_problem(maker, claimed):
    [foreign] = [part["thoughtSignature"] for part in parts_from(maker, REPLY) if "thoughtSignature" in part]
    turn = model({"text": "Hm.", "thought": True, "thoughtSignature": foreign, "issuer": claimed}, call())
    [problem] = problems_with([user("Hi"), turn, answers(turn)])
    assert problem.startswith(claimed)
    assert "signature" in problem


async def test_a_refusal_is_listed_and_takes_no_reply(fake, driver):
    fake.play(Reply("Hi"))
    refused = await run(driver, tools=[Declaration("no spaces", "", READ.parameters)])
    assert (refused.stop, len(fake.refused), fake.requests) == ("error", 1, [])
    assert (await run(driver)).stop == "end"


async def test_a_request_is_seen_alike_in_both_formats(fake, driver, provider):
    old, first, second = model(call("old")), model(call("first")), model(call("a"), call("b"))
    ok, failed = {"ok": True, "$ref": 1}, {"ok": False}
    history = [user("A", "B"), old, answers(old, ok), user("C")]
    fake.respond = lambda seen: Reply("Hi")
    await run(driver, history, tools=[READ])
    await run(driver, [*history, first, answers(first, ok), second, answers(second, failed)])

    before, after = fake.requests
    assert (before.provider, before.system, before.tool_names) == (provider, "You run a shop.", ["read"])
    assert (before.step, before.last_results, before.user_texts) == (0, [], ["A", "B", "C"])
    assert (after.step, after.last_results) == (2, [("a", failed), ("b", failed)])
    assert after.results == [("old", ok), ("first", ok), *after.last_results]


async def test_a_script_that_runs_out_fails_the_step_at_once(fake, driver):
    step = await run(driver)
    assert (step.stop, len(fake.requests)) == ("error", 1)
    assert "no reply left" in step.message


async def test_a_failed_assertion_in_a_script_fails_the_test():
    async def use_a_failing_script():
        with FakeProvider() as fake:
            fake.play(lambda seen: pytest.fail("wrong request"))
            providers = Providers.from_env(fake.env("gemini"))
            await run(providers.driver())
            await providers.aclose()

    with pytest.raises(pytest.fail.Exception, match="wrong request"):
        await use_a_failing_script()
