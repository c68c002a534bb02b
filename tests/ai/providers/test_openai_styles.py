"""OpenAI, OpenRouter, Ollama and compatible servers, and the catalogue."""

import base64
import json
import time
from contextlib import aclosing
from types import SimpleNamespace

import pytest

from storewright.ai.providers import listings
from storewright.ai.providers.registry import Providers
from storewright.errors import ApiError
from tests.ai.providers.chat import READ, Screen, answers, call, calls_in, model, run, text_of, user
from tests.fakes.providers import Call, Reply
from tests.support.material import picture

NAMES = ["gpt", "openrouter/anthropic/claude-sonnet-5.5", "ollama/qwen3:8b", "openai-compatible/deepseek"]
PHOTO = {"inlineData": {"mimeType": "image/png", "data": base64.b64encode(picture()).decode()}}
with_each_model = pytest.mark.parametrize("name", NAMES)


@pytest.fixture
async def named(fake):
    async with aclosing(Providers.from_env(fake.env_of_all())) as providers:

        async def driver(name):
            await providers.look_up(name)
            return providers.driver(name)

        yield driver


@with_each_model
async def test_a_step_with_calls_is_sent_back_with_its_reasoning(fake, named, name):
    driver, screen = await named(name), Screen()
    fake.play(Reply("Looking.", [Call("read", {"path": "é"}), Call("read")], "Hm, two."), Reply("Done."))
    step = await run(driver, screen=screen, tools=[READ])
    assert (step.stop, [each["args"] for each in calls_in(step.parts)]) == ("tool_use", [{"path": "é"}, {}])
    assert (screen.shown(), screen.shown("reasoning")) == ("Looking.", "Hm, two.")
    assert (step.usage[0].input, step.usage[0].cached, step.usage[0].output) == (1000, 200, 100)
    said = model(*step.parts)
    assert (await run(driver, [user("Hello"), said, answers(said)], tools=[READ])).stop == "end"
    assert (fake.refused, len(fake.requests[-1].results)) == ([], 2)
    assert ("Hm, two." in json.dumps(fake.requests[-1].body)) is not name.startswith("ollama")


@with_each_model
@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ({"cut_off": True}, "max_tokens"),
        ({"broken_args": True}, "max_tokens"),
        ({"refusal": True}, "refusal"),
        ({"finish": "novel_reason"}, "provider_error"),
        ({"early_end": True}, "provider_error"),
        ({"status": 401}, "provider_auth"),
    ],
)
async def test_an_answer_that_is_not_whole_runs_nothing(fake, named, name, fault, error):
    fake.respond = lambda seen: Reply(calls=[Call("read"), Call("read", {"path": "a"})], **fault)
    step = await run(await named(name), tools=[READ])
    assert (step.error, calls_in(step.parts)) == (error, [])


@with_each_model
async def test_a_failure_inside_a_stream_is_retried(fake, named, name):
    fake.play(
        Reply("Half", stream_error=True), Reply(status=429), Reply("Gone", disconnect=True), Reply("Whole.")
    )
    step = await run(await named(name), screen=(screen := Screen()))
    assert (text_of(step.parts), screen.shown(), screen.resets) == ("Whole.", "Whole.", 2)


@pytest.mark.parametrize("ids", [["a", "b"], [None, None]])
async def test_two_calls_at_one_index_with_object_arguments_and_a_plain_stop_both_run(fake, named, ids):
    pieces = [
        {"index": 0, "id": each, "function": {"name": "read", "arguments": {"n": n}}}
        for n, each in enumerate(ids)
    ]
    events = [{"choices": [{"delta": {"tool_calls": [piece]}}]} for piece in pieces]
    events.append({"choices": [{"delta": {}, "finish_reason": "stop"}]})
    fake.play(Reply(raw=[f"data: {json.dumps(event)}\n\n".encode() for event in events]))
    step = await run(await named("openai-compatible/local"), tools=[READ])
    assert (step.stop, [each["args"] for each in calls_in(step.parts)]) == ("tool_use", [{"n": 0}, {"n": 1}])


@pytest.mark.parametrize("name", [*NAMES[:3], "openai-compatible/local"])
async def test_a_model_that_can_see_gets_the_picture(fake, named, name):
    fake.play(Reply("Teal."))
    await run(await named(name), [user("Look", PHOTO)])
    assert fake.requests[0].files == [("image/png", picture())]


async def test_what_a_server_refuses_is_learnt_once(fake, named):
    driver, foreign = await named("openai-compatible/deepseek"), model(call(id="toolu_1", issuer="anthropic"))
    fake.respond = lambda seen: Reply("Fine.")
    for _ in range(2):
        assert (
            await run(driver, [user("Look", PHOTO), foreign, answers(foreign)], tools=[READ])
        ).stop == "end"
    assert (len(fake.refused), "cannot be shown" in fake.requests[-1].user_texts[0]) == (2, True)


@pytest.mark.parametrize(
    ("provider", "default"),
    [
        ("openai", "gpt-6.2-sol"),
        ("ollama", "ollama/qwen3:8b"),
        ("openai-compatible", "openai-compatible/local"),
    ],
)
async def test_any_one_provider_is_enough_and_an_unknown_name_runs_its_default(fake, provider, default):
    providers = Providers.from_env(fake.env(provider))
    await providers.look_up(f"{provider}/absent")
    assert providers.driver(f"{provider}/absent").model == default
    assert providers.cheap_driver().model in (default, "gpt-6-luna")
    with pytest.raises(ApiError) as refusal:
        providers.driver("sonnet")
    assert refusal.value.code == "claude_unavailable"


async def test_the_operator_adds_a_model(fake):
    providers = Providers.from_env(fake.env("openai") | {"STOREWRIGHT_MODELS": "openai/gpt-next, ollama/a"})
    assert (providers.driver("gpt-next").model, (await providers.offered())[0]["id"]) == ("gpt-next",) * 2
    with pytest.raises(ApiError, match="OLLAMA_HOST"):
        providers.driver("ollama/a")
    with pytest.raises(ApiError, match="STOREWRIGHT_MODELS"):
        Providers.from_env({"STOREWRIGHT_MODELS": "gpt-next"})


async def test_a_listing_narrows_the_curated_models_for_an_hour_and_stale_beats_broken(fake, monkeypatch):
    providers = Providers.from_env(fake.env("gemini") | fake.env("anthropic"))

    async def offered(hours_later):
        monkeypatch.setattr(listings, "time", SimpleNamespace(time=lambda: time.time() + hours_later * 3600))
        return [each["id"] for each in await providers.offered()], fake.listed

    served = ["gemini-flash-latest", "claude-opus-5-5"]
    fake.listing_status = 503
    assert len((await offered(0))[0]) == 8
    fake.listing_status, fake.listed = 200, 0
    assert [await offered(0), await offered(0.9)] == [(served, 2)] * 2
    fake.listing_status = 503
    assert [await offered(1.1), await offered(1.1)] == [(served, 4)] * 2
