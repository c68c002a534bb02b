"""Every model call is priced, and every turn charged once."""

import asyncio
import json
from datetime import UTC, datetime

import pytest

from tests.fakes.providers import Reply
from tests.support.marks import on_both_back_ends
from tests.support.script import read, step, write
from tests.support.waiting import until

# The fake's reply then costs 800 x 1000 + 200 x 500 + 100 x 1000 millionths: one dollar.
A_DOLLAR_A_STEP = json.dumps({"claude-sonnet-5-5": {"input": 1000, "cached": 500, "output": 1000}})


async def balance(install):
    return (await install.api("/project/wallet/read"))["balanceUsd"]


async def test_by_default_a_turn_is_metered_and_not_refused(chat, fake):
    fake.respond = lambda seen: Reply("Hello.")
    costs = [(await chat.turn("Hi")).ending["usage"]["costUsd"] for _ in range(2)]
    assert await balance(chat) == pytest.approx(-sum(costs))
    assert min(costs) > 0


@pytest.mark.parametrize(
    ("last", "ending"),
    [(Reply("Done."), "done"), (step(write("a")), "paused"), (Reply("No", refusal=True), None)],
)
async def test_a_turn_is_charged_once_with_the_margin_however_it_ends(instance, fake, last, ending):
    priced = await instance(prices=A_DOLLAR_A_STEP, margin=0.25)
    fake.play(step(read("a")), last)
    turn = await priced.turn("Go", requestId="once")
    await priced.turn("Go", requestId="once")
    assert (turn.ending.get("status"), turn.ending["usage"]["costUsd"]) == (ending, 2)
    assert await balance(priced) == -2.5


async def test_a_turn_that_died_unwatched_is_charged_before_the_next_may_spend(instance, fake):
    dying = await instance(prices=A_DOLLAR_A_STEP, lease_seconds=0.2)
    strict = await instance(enforce_credits=True)
    await strict.api("/project/wallet/topup", amountUsd=1)
    dying.backend.documents.fails = lambda writes: len(fake.requests) > 1
    fake.play(step(read("a")), Reply("Never saved."))
    await dying.send("POST", "/agent/demo?poll=true", {"storeId": "plain", "message": "Go"})

    async def has_lapsed():
        listed = await strict.send("GET", "/agent/demo/sessions?storeId=plain")
        return len(fake.requests) > 1 and listed.json()["sessions"][0]["status"] == "interrupted"

    await until(has_lapsed)
    refused = await strict.send("POST", "/agent/demo", {"storeId": "plain", "message": "Again"})
    assert (refused.status_code, await balance(strict)) == (402, 0)


@on_both_back_ends
async def test_turns_that_end_together_on_two_instances_are_all_charged(instance, fake):
    both = [await instance(prices=A_DOLLAR_A_STEP) for _ in range(2)]
    fake.respond = lambda seen: Reply("Hello.")
    await asyncio.gather(*(each.turn("Hi") for each in both * 4))
    assert await balance(both[0]) == -8


async def test_an_empty_wallet_is_refused_until_the_operator_tops_it_up(instance, fake):
    strict = await instance(prices=A_DOLLAR_A_STEP, enforce_credits=True)
    fake.respond = lambda seen: Reply("Hello.")

    async def start():
        return await strict.send("POST", "/agent/demo", {"storeId": "plain", "message": "Hi"})

    refused = await start()
    assert (refused.status_code, refused.json()["error"], fake.requests) == (402, "no_credit", [])
    top_up = {"storeId": "plain", "amountUsd": "1.50", "idempotencyKey": "payment-1"}
    by_owner = await strict.send("POST", "/project/wallet/topup", top_up, await strict.token("owner"))
    assert by_owner.status_code == 403
    assert [(await strict.api("/project/wallet/topup", **top_up))["balanceUsd"] for _ in range(2)] == [
        1.5,
        1.5,
    ]
    assert [(await start()).status_code for _ in range(3)] == [200, 200, 402]


async def test_a_model_with_no_price_is_shown_as_unpriced(chat, fake, monkeypatch):
    monkeypatch.setattr("storewright.ai.providers.usage.cost_usd", lambda call, at: None)
    fake.play(Reply("Hello."))
    usage = (await chat.turn("Hi")).ending["usage"]
    (row,) = (await chat.api("/project/usage"))["usage"]
    assert (usage["unpriced"], usage["costUsd"], row["unpricedCalls"], row["input"]) == (True, 0, 1, 1000)


async def test_usage_is_listed_by_user_agent_model_and_day(chat, fake):
    fake.respond = lambda seen: Reply("Hello.")
    ada, bo = await chat.token("editor", "ada"), await chat.token("editor", "bo")
    for token, model in [(ada, "sonnet"), (ada, "opus"), (ada, "opus"), (bo, "opus")]:
        await chat.turn("Hi", token=token, model=model)

    async def calls(*by, **options):
        rows = (await chat.api("/project/usage", by=by, **options))["usage"]
        return [(*(row[key] for key in by), row["calls"]) for row in rows]

    assert await calls("user") == [("ada", 3), ("bo", 1)]
    assert await calls("agent", "model") == [("code", "claude-opus-5-5", 3), ("code", "claude-sonnet-5-5", 1)]
    assert await calls("day") == [(datetime.now(UTC).date().isoformat(), 4)]
    assert await calls("day", until="2020-01-01") == []
    assert await calls("user", token=bo) == [("bo", 1)]
