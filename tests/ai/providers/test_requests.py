"""What goes on the wire."""

import pytest

from storewright.ai.providers.catalog import AGENT_MODELS, GEMINI, Model
from storewright.ai.providers.gemini.request import build_request
from storewright.ai.providers.registry import Providers
from storewright.ai.providers.types import ModelRequest
from tests.ai.providers.chat import READ, answers, call, model, run, user
from tests.fakes.providers import Reply, gemini_rules


def level_of(seen):
    return seen.body["generationConfig"]["thinkingConfig"].get("thinkingLevel")


async def test_claude_gets_every_option_and_no_other(fake, claude):
    fake.play(Reply("Hi"))
    await run(claude, tools=[READ], effort="high")
    [seen] = fake.requests
    assert seen.body == {
        "model": "claude-sonnet-5-5",
        "max_tokens": 64000,
        "stream": True,
        "thinking": {
            "type": "adaptive",
            "display": "summarized",
            "block_binding": {"prefix_mismatch_behavior": "drop_block"},
        },
        "output_config": {"effort": "high"},
        "fallbacks": "default",
        "cache_control": {"type": "ephemeral"},
        "tools": [{"name": "read", "description": "Reads a page.", "input_schema": READ.parameters}],
        "system": [{"type": "text", "text": "You run a shop.", "cache_control": {"type": "ephemeral"}}],
        "messages": [{"role": "user", "content": [{"type": "text", "text": "Hello"}]}],
    }
    betas = "thinking-binding-controls-2026-08-01,server-side-fallback-2026-07-01"
    assert seen.headers["anthropic-beta"] == betas
    assert "anthropic-workspace-id" not in seen.headers
    assert seen.headers["user-agent"].startswith("AsyncAnthropic/Python")


async def test_claude_gets_the_workspace(fake):
    providers = Providers.from_env(fake.env("anthropic") | {"ANTHROPIC_WORKSPACE_ID": "wrkspc_1"})
    fake.play(Reply("Hi"))
    await run(providers.driver())
    await providers.aclose()
    assert fake.requests[0].headers["anthropic-workspace-id"] == "wrkspc_1"


async def test_gemini_gets_every_option_and_no_other(fake, gemini):
    fake.play(Reply("Hi"))
    await run(gemini, tools=[READ], effort="high")
    [seen] = fake.requests
    declaration = {"name": "read", "description": "Reads a page.", "parametersJsonSchema": READ.parameters}
    assert seen.body == {
        "generationConfig": {"thinkingConfig": {"includeThoughts": True, "thinkingLevel": "HIGH"}},
        "systemInstruction": {"parts": [{"text": "You run a shop."}]},
        "tools": [{"functionDeclarations": [declaration]}],
        "contents": [user("Hello")],
    }
    assert seen.headers["user-agent"].startswith("google-genai-sdk/")
    assert "x-server-timeout" not in seen.headers


@pytest.mark.parametrize("entry", AGENT_MODELS, ids=lambda entry: entry.id)
async def test_every_model_takes_every_effort_at_the_first_try(fake, providers, entry):
    fake.respond = lambda seen: Reply("Hi")
    for effort in ("minimal", "low", "medium", "high"):
        assert (await run(providers.driver(entry.id), effort=effort)).stop == "end"
    assert [seen.model for seen in fake.requests] == [entry.wire_id] * 4
    assert fake.refused == []


async def test_the_cheap_model_works_with_no_tools_and_no_system_prompt(fake, provider):
    providers = Providers.from_env(fake.env(provider))
    fake.play(Reply("A summary."))
    step = await run(providers.cheap_driver(), system="", effort="minimal")
    await providers.aclose()
    [seen] = fake.requests
    assert (step.stop, seen.system, "tools" in seen.body) == ("end", "", False)
    if provider == "gemini":
        assert (seen.model, level_of(seen)) == ("gemini-flash-lite-latest", "MINIMAL")
    else:
        assert (seen.model, seen.body["output_config"]) == ("claude-haiku-5-5", {"effort": "low"})


async def test_a_rejected_thinking_level_is_lowered_and_remembered(fake, gemini, monkeypatch):
    monkeypatch.setitem(gemini_rules.LEVELS, "gemini-3.8-flash", {"LOW", "HIGH"})
    fake.respond = lambda seen: Reply("Hi")
    steps = [await run(gemini, effort=effort) for effort in ("medium", "medium", "high")]
    assert [step.stop for step in steps] == ["end"] * 3
    assert [level_of(seen) for seen in fake.requests] == ["LOW", "LOW", "HIGH"]
    assert len(fake.refused) == 1


async def test_with_every_level_rejected_the_model_chooses(fake, gemini, monkeypatch):
    monkeypatch.setitem(gemini_rules.LEVELS, "gemini-3.8-flash", set())
    fake.play(Reply("Hi"))
    assert (await run(gemini)).stop == "end"
    assert [level_of(seen) for seen in fake.requests] == [None]


async def test_lowering_the_level_comes_to_an_end(fake, gemini):
    fake.respond = lambda seen: Reply(status=400, message="Thinking level is not supported.")
    assert (await run(gemini)).error == "provider_error"
    assert [level_of(seen) for seen in fake.requests] == ["MEDIUM", "LOW", None]


def test_gemini_2_gets_neither_a_level_nor_a_dummy_signature():
    step = model(call())
    request = ModelRequest("", [user("Hi"), step, answers(step)])
    wire = build_request(Model("gemini-2.5-flash", "Old", GEMINI), request)
    assert wire.body["generationConfig"] == {"thinkingConfig": {"includeThoughts": True}}
    assert (wire.body["contents"][1], wire.dummy_signatures) == (step, 0)


async def test_half_a_surrogate_pair_is_replaced_and_a_split_pair_is_joined(fake, driver):
    fake.play(Reply("Hi"))
    await run(driver, [user("é \ud83d and " + "\ud83d" + "\ude00")])
    assert fake.requests[0].user_texts == ["é \ufffd and 😀"]


async def test_the_process_environment_cannot_redirect_a_driver(fake, driver, monkeypatch):
    for name in ("GOOGLE_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, "another-key")
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    monkeypatch.setenv("GOOGLE_GENAI_API_VERSION", "v1")
    fake.play(Reply("Hi"))
    assert (await run(driver)).stop == "end"


async def test_the_private_methods_of_google_genai_give_an_unread_response(fake):
    """The Gemini driver stands on these. If an upgrade moves them, this says so first."""
    import httpx2
    from google.genai import Client, types

    fake.play(Reply("Hi"))
    async with httpx2.AsyncClient() as http:
        options = types.HttpOptions(base_url=fake.url, api_version="v1beta", httpx_async_client=http)
        client = Client(vertexai=False, api_key=gemini_rules.KEY, http_options=options)
        path = "models/gemini-flash-latest:streamGenerateContent?alt=sse"
        request = client._api_client._build_request("post", path, {})
        request.data = b'{"contents":[{"role":"user","parts":[{"text":"Hello"}]}]}'
        request.timeout = httpx2.Timeout(7, connect=3)
        response = (await client._api_client._async_request(request, stream=True)).response_stream

        assert isinstance(response, httpx2.Response)
        assert not response.is_stream_consumed
        assert response.request.extensions["timeout"] == request.timeout.as_dict()
        assert b'"Hi"' in await response.aread()
