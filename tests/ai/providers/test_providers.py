"""Choosing a model, loading SDKs, and prices."""

import asyncio
import gc
import subprocess
import sys
import threading
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from storewright.ai.providers.catalog import MODELS
from storewright.ai.providers.claude.driver import ClaudeConnection
from storewright.ai.providers.prices import cost_usd
from storewright.ai.providers.registry import Providers
from storewright.ai.providers.types import CallUsage
from storewright.errors import ApiError
from tests.ai.providers.chat import run, text_of, user
from tests.fakes.providers import Reply

GEMINI, CLAUDE = {"GEMINI_API_KEY": "g"}, {"ANTHROPIC_API_KEY": "a"}
DAY = datetime(2026, 12, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("env", "name", "chosen"),
    [
        (GEMINI, None, "gemini-flash-latest"),
        (CLAUDE, None, "claude-sonnet-5-5"),
        (CLAUDE | GEMINI, None, "gemini-flash-latest"),
        (CLAUDE | {"GEMINI_API_KEY": " \n"}, "", "claude-sonnet-5-5"),
        (CLAUDE, "gpt-2", "claude-sonnet-5-5"),
        (CLAUDE | GEMINI, "claude-fable-5-1", "claude-fable-5-1"),
        (CLAUDE | GEMINI, "Opus", "claude-opus-5-5"),
    ],
)
def test_the_choice_of_model(env, name, chosen):
    assert Providers.from_env(env).driver(name).model == chosen


@pytest.mark.parametrize(
    ("env", "name", "code", "variables"),
    [
        (GEMINI, "claude-opus-5-5", "claude_unavailable", "ANTHROPIC_API_KEY"),
        (CLAUDE, "gemini-4-argon", "gemini_unavailable", "GEMINI_API_KEY"),
        ({}, None, "model_unavailable", "GEMINI_API_KEY, ANTHROPIC_API_KEY, .*OLLAMA_HOST"),
        ({}, "sonnet", "model_unavailable", "GEMINI_API_KEY, ANTHROPIC_API_KEY, .*OLLAMA_HOST"),
    ],
)
def test_a_missing_key_is_named(env, name, code, variables):
    with pytest.raises(ApiError, match=variables) as raised:
        Providers.from_env(env).driver(name)
    assert (raised.value.code, raised.value.status) == (code, 503)


def test_knowing_a_model_needs_no_key():
    providers = Providers.from_env({})
    assert [providers.knows(name) for name in ("argon", "claude-opus-5-5", "gpt-2")] == [True, True, False]


@pytest.mark.parametrize("value", ["soon", "-1", "inf"])
def test_a_bad_retry_delay_is_named(value):
    with pytest.raises(ApiError, match="STOREWRIGHT_RETRY_DELAY"):
        Providers.from_env({"STOREWRIGHT_RETRY_DELAY": value})


def test_choosing_drivers_imports_no_sdk():
    script = f"""
import asyncio, sys
import storewright.ai.providers.prices
from storewright.ai.providers.registry import Providers
providers = Providers.from_env({GEMINI | CLAUDE})
providers.driver("opus"), providers.driver("pro"), providers.cheap_driver()
asyncio.run(providers.aclose())
print([name for name in ("anthropic", "google.genai", "genai_prices", "httpx2") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


async def test_concurrent_steps_share_one_client_made_off_the_event_loop(fake, providers, monkeypatch):
    threads = []
    make_sender = ClaudeConnection._sender

    def recording(self, http):
        threads.append(threading.current_thread())
        return make_sender(self, http)

    monkeypatch.setattr(ClaudeConnection, "_sender", recording)
    fake.respond = lambda seen: Reply(f"{seen.model} heard {seen.user_texts[0]}")
    asked = [(f"claude-{name}-5-5", str(number)) for name in ("opus", "sonnet") for number in range(10)]

    steps = await asyncio.gather(*(run(providers.driver(name), [user(text)]) for name, text in asked))

    assert [text_of(step.parts) for step in steps] == [f"{name} heard {text}" for name, text in asked]
    assert len(threads) == 1
    assert threads[0] is not threading.current_thread()
    assert gc.isenabled()


@pytest.mark.parametrize("model", MODELS)
def test_every_model_in_the_catalogue_has_a_price(model):
    assert cost_usd(CallUsage(model, input=1000, output=100), DAY) > 0


def test_cache_reads_and_writes_are_priced_apart():
    usage = CallUsage("claude-sonnet-5-5", input=60_000, output=1000, cached=40_000, cache_write=10_000)
    # Per million: $2 fresh, $0.10 read, $2.50 written, $10 out.
    assert cost_usd(usage, DAY) == Decimal("0.02") + Decimal("0.004") + Decimal("0.025") + Decimal("0.01")


def test_a_call_costs_the_price_of_its_day():
    usage = CallUsage("gemini-3.8-flash", input=100_000)
    assert cost_usd(usage, DAY) == Decimal("0.075")
    assert cost_usd(usage, datetime(2027, 1, 2, tzinfo=UTC)) == Decimal("0.15")


@pytest.mark.parametrize(
    "usage",
    [
        CallUsage("claude-unheard-of", input=1),
        CallUsage("home-made", input=1),
        CallUsage("claude-sonnet-5-5", input=1, cached=5),
        CallUsage("claude-sonnet-5-5", input=-1),
    ],
)
def test_what_cannot_be_priced_is_none(usage):
    assert cost_usd(usage, DAY) is None
