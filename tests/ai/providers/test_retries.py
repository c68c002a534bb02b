"""Failures, retries and cancellation."""

import asyncio
import json
import socket
import threading
import time
from dataclasses import replace
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from storewright.ai.providers import driver as driver_module
from storewright.ai.providers.catalog import PROVIDERS
from storewright.ai.providers.endpoint import Endpoint
from storewright.ai.providers.failures import Failure, retry_after
from storewright.ai.providers.registry import Providers
from storewright.ai.providers.retries import RetryPolicy
from tests.ai.providers.chat import Screen, calls_in, run, text_of
from tests.fakes.providers import Call, Reply


@pytest.fixture
def waits(monkeypatch):
    """The waits that drivers ask for, in place of waiting."""
    asked = []

    async def sleep(seconds):
        asked.append(seconds)

    monkeypatch.setattr(driver_module, "asyncio", SimpleNamespace(sleep=sleep))
    return asked


@pytest.fixture
def endpoint(fake, provider):
    return Endpoint.from_env(next(p for p in PROVIDERS if p.id == provider), fake.env(provider))


async def run_at(endpoint, **options):
    providers = Providers([endpoint], RetryPolicy(first_delay=0))
    try:
        return await run(providers.driver(), **options)
    finally:
        await providers.aclose()


@pytest.mark.parametrize(
    "fault",
    [
        *(Reply(status=status) for status in (408, 429, 500, 503, 529)),
        Reply(status=502, raw=[b"<html>Bad gateway \xff</html>"]),
        Reply(stream_error=True),
        Reply(early_end=True),
        Reply(disconnect=True),
        Reply(raw=[b"<html>Sign in to this network</html>\n\n"]),
        Reply(raw=[b'data: {"type":"content_block_delta","index":9,"candidates":[7]}\n\n']),
    ],
)
async def test_a_fault_before_any_text_is_retried_unseen(fake, driver, fault):
    fake.play(fault, Reply("Hi"))
    screen = Screen()
    step = await run(driver, screen=screen)
    assert (step.stop, screen) == ("end", [("text", "Hi")])
    assert fake.requests[0].body == fake.requests[1].body


@pytest.mark.parametrize("fault", ["stream_error", "early_end", "disconnect"])
async def test_a_fault_after_some_text_resets_it_and_bills_both_attempts(fake, driver, fault):
    fake.play(Reply("Half", [Call("write")], input_tokens=900, **{fault: True}), Reply("Whole"))
    screen = Screen()
    step = await run(driver, screen=screen)
    assert screen == [("text", "Half"), ("reset", ""), ("text", "Whole")]
    assert (step.stop, text_of(step.parts), calls_in(step.parts)) == ("end", "Whole", [])
    assert [usage.input for usage in step.usage] == [900, 1000]


async def test_retries_are_bounded(fake, driver):
    fake.respond = lambda seen: Reply("Half", [Call("write")], stream_error=True)
    screen = Screen()
    step = await run(driver, screen=screen)
    assert (step.stop, step.error, calls_in(step.parts)) == ("error", "provider_error", [])
    assert (len(fake.requests), len(step.usage), screen.resets) == (4, 4, 3)
    assert "overloaded" in step.message


async def test_a_malformed_gemini_call_is_retried_then_an_error(fake, gemini):
    malformed = Reply(calls=[Call("write")], broken_args=True)
    fake.play(malformed, Reply(calls=[Call("write")]), *[malformed] * 4)
    assert (await run(gemini)).stop == "tool_use"
    step = await run(gemini)
    assert (step.stop, step.raw_stop, len(step.usage)) == ("error", "MALFORMED_FUNCTION_CALL", 4)


async def test_a_silent_stream_times_out_and_is_retried(fake, endpoint, waits):
    fake.respond = lambda seen: Reply("Half a", hold=threading.Event())
    step = await run_at(replace(endpoint, idle_timeout=0.05))
    assert (step.stop, len(waits)) == ("error", 3)
    assert "sent nothing for 0.05 s" in step.message


async def test_a_slow_stream_may_last_longer_than_a_silence(fake, endpoint):
    fake.play(Reply(text := "One more word. " * 7, delay=0.08))
    step = await run_at(replace(endpoint, idle_timeout=1))
    assert (step.stop, text_of(step.parts)) == ("end", text)


async def test_an_unreachable_provider_is_retried_then_named(endpoint, waits):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        step = await run_at(replace(endpoint, url=f"http://127.0.0.1:{not_listening.getsockname()[1]}"))
    assert (step.error, len(waits)) == ("provider_error", 3)
    assert "could not be reached" in step.message
    assert endpoint.provider.url_variable in step.message


@pytest.mark.parametrize(
    ("status", "message", "error"),
    [
        (400, "Something is wrong.", "provider_error"),
        (404, "No such model.", "provider_error"),
        (403, "Not allowed.", "provider_auth"),
        (402, "Pay first.", "provider_billing"),
        (400, "Your credit balance is too low.", "provider_billing"),
        (413, "Too large.", "context_overflow"),
        (400, "prompt is too long: 1200000 tokens > 1000000 maximum", "context_overflow"),
        (400, "The input token count (2000000) exceeds the maximum allowed.", "context_overflow"),
    ],
)
async def test_a_lasting_error_is_classified_and_not_retried(fake, driver, status, message, error):
    fake.play(Reply(status=status, message=message))
    step = await run(driver)
    assert (step.stop, step.error, len(fake.requests)) == ("error", error, 1)
    assert message in step.message


@pytest.mark.parametrize("key", ["wrong-key", "two\nlines", "“pasted”"])
async def test_a_bad_key_names_its_variable(endpoint, key):
    step = await run_at(replace(endpoint, key=key))
    assert step.error == "provider_auth"
    assert endpoint.provider.key_variable in step.message
    assert key not in step.message


@pytest.mark.parametrize("url", ["no-scheme", "http://", "http://127.0.0.1:port"])
async def test_a_bad_address_names_its_variable(endpoint, url, waits):
    step = await run_at(replace(endpoint, url=url))
    assert (step.error, waits) == ("provider_error", [])
    assert endpoint.provider.url_variable in step.message


async def test_a_key_that_the_provider_quotes_reaches_no_message_and_no_log(fake, endpoint, caplog):
    caplog.set_level("INFO", "storewright")
    fake.respond = lambda seen: Reply(status=500, message=f"{endpoint.key} " * 200)
    step = await run_at(endpoint)
    assert "[key]" in step.message
    assert "[key]" in caplog.text
    assert endpoint.key[:5] not in step.message + caplog.text + repr(endpoint)
    assert len(step.message) < 600


async def test_retry_after_is_honoured(fake, driver, waits):
    fake.play(Reply(status=429, retry_after=20), Reply("Hi"))
    assert (await run(driver)).stop == "end"
    assert waits == [pytest.approx(20, abs=0.01)]


async def test_a_wait_beyond_the_cap_ends_the_step_and_says_how_long(fake, driver, waits):
    fake.play(Reply(status=429, retry_after=3600))
    step = await run(driver)
    assert (step.error, waits) == ("provider_error", [])
    assert "in 3600 s" in step.message


async def test_gemini_s_wait_is_read_from_the_error_body(fake, gemini, waits):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}]
    body = json.dumps({"error": {"code": 429, "message": "Quota exceeded.", "details": details}})
    fake.play(Reply(status=429, raw=[body.encode()]), Reply("Hi"))
    assert (await run(gemini)).stop == "end"
    assert waits == [pytest.approx(37, abs=0.01)]


def test_retry_after_may_be_a_date_or_nonsense():
    assert 3000 < retry_after({"retry-after": formatdate(time.time() + 3600, usegmt=True)}) <= 3600
    assert {retry_after({"retry-after": value}) for value in ("", "soon", "-5", "nan", "inf")} == {0}


def test_back_off_doubles_with_jitter():
    for attempt, longest in [(1, 2), (2, 4), (3, 8)]:
        waits = {RetryPolicy(2).wait_after(Failure("failed", retry=True), attempt) for _ in range(20)}
        assert len(waits) > 1
        assert longest / 2 <= min(waits) <= max(waits) <= longest


async def test_cancelling_closes_the_upstream_response(fake, driver):
    fake.play(Reply("One two", hold=threading.Event()), Reply("Again"))
    first_delta = asyncio.Event()
    task = asyncio.create_task(run(driver, screen=lambda kind, text: first_delta.set()))
    await asyncio.wait_for(first_delta.wait(), 30)

    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task

    # Blocks the loop on purpose: the response must be closed by now, not by a later finaliser.
    assert fake.hung_up.wait(30)
    assert text_of((await run(driver)).parts) == "Again"


async def test_the_caller_s_own_exception_passes_through_and_closes_the_response(fake, driver):
    def broken(kind, text):
        raise KeyError("the caller's bug")

    fake.play(Reply("One two", hold=threading.Event()))
    with pytest.raises(KeyError, match="the caller's bug"):
        await run(driver, screen=broken)
    assert fake.hung_up.wait(30)


async def test_deltas_arrive_while_the_stream_is_open(fake, driver):
    hold = threading.Event()
    fake.play(Reply("One two", hold=hold, delay=0.001))
    step = await asyncio.wait_for(run(driver, screen=lambda kind, text: hold.set()), 30)
    assert text_of(step.parts) == "One two"
