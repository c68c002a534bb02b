"""What a turn and a member's day may spend on the operator's key, and a turn whose person has left."""

import asyncio
import json
import threading
from datetime import UTC, datetime, timedelta

import pytest

from storewright.storage.records import Put
from tests.fakes.providers import Call, Reply, claude_rules
from tests.support.marks import on_both_back_ends
from tests.support.material import picture
from tests.support.script import AUTO, errors, read, step
from tests.support.waiting import until


def a_step_costs(dollars, model="claude-sonnet-5-5"):
    """The fake's reply reads 1,000 tokens."""
    return json.dumps({model: {"input": dollars * 1000, "output": 0}})


def endless(seen):
    return step(read(seen.step))


async def start(install, token, **body):
    return await install.send("POST", "/agent/demo", {"storeId": "plain", "message": "Go", **body}, token)


async def test_by_default_a_viewers_turn_and_day_end_and_say_how_to_go_on(instance, fake, monkeypatch):
    install = await instance(prices=a_step_costs(10))
    ada = await install.token("viewer", "ada")
    fake.respond = endless
    for _ in range(5):
        turn = await install.turn("Go", token=ada)
        assert (turn.of("truncated")[0]["reason"], turn.ending["usage"]["costUsd"]) == ("spend_cap", 20)
        assert "raise STOREWRIGHT_TURN_CAP_USD" in turn.ending["message"]
    refused = await start(install, ada, sessionId=turn.session_id, message=None)
    assert (refused.status_code, refused.json()["error"], len(fake.requests)) == (402, "spend_cap", 10)
    assert "raise STOREWRIGHT_MEMBER_DAY_CAP_USD" in refused.json()["message"]
    assert (await start(install, await install.token("viewer", "ada"))).status_code == 402
    assert (await start(install, await install.token("viewer", "bo"))).status_code == 200

    class Tomorrow:
        now = staticmethod(lambda zone: datetime.now(UTC) + timedelta(days=1))

    monkeypatch.setattr("storewright.ai.turns.allowance.datetime", Tomorrow)
    assert (await start(install, ada)).status_code == 200


@on_both_back_ends
async def test_parallel_turns_on_two_instances_share_the_day(instance, fake):
    both = [await instance(prices=a_step_costs(1), member_day_cap_usd=20) for _ in range(2)]
    ada = await both[0].token("viewer")
    fake.respond = endless
    await asyncio.gather(*(start(each, ada) for each in both * 8))
    while (await start(both[0], ada)).status_code == 200:
        pass
    assert len(fake.requests) == 20


async def test_what_a_turn_does_not_spend_is_given_back_and_its_steps_touch_no_record(instance, fake):
    install = await instance(prices=a_step_costs(0.01))
    totals = []

    def watch(writes):
        totals.extend(w.data["usd"] for w in writes if isinstance(w, Put) and w.key.shelf.kind == "daySpend")

    install.backend.documents.fails = watch
    fake.respond = lambda seen: endless(seen) if seen.step < 9 else Reply("Done.")
    await install.turn("Go", token=await install.token("viewer"))
    assert totals == [2, 0.1]


async def test_a_model_with_no_price_counts_and_is_not_charged(instance, fake, monkeypatch):
    monkeypatch.setattr("storewright.ai.providers.usage.cost_usd", lambda call, at: None)
    install = await instance(member_day_cap_usd=3)
    fake.respond = lambda seen: step(read(seen.step), input_tokens=200_000, cached_tokens=0)
    turn = await install.turn("Go", token=await install.token("viewer"))
    assert (len(fake.requests), turn.ending["usage"]["costUsd"]) == (3, 0)
    assert "STOREWRIGHT_MEMBER_DAY_CAP_USD" in turn.ending["message"]


async def test_calls_that_report_no_usage_count(instance, fake):
    install = await instance(member_day_cap_usd=0.3)
    ada = await install.token("viewer")
    fake.respond = lambda seen: Reply(status=400)
    assert [(await start(install, ada)).status_code for _ in range(4)] == [200, 200, 200, 402]


async def test_a_persons_own_key_has_no_cap_and_the_operator_no_day(instance, fake):
    install = await instance(prices=a_step_costs(15), member_day_cap_usd=0)
    ada = await install.token("viewer")
    own = {"providerId": "anthropic", "apiKey": claude_rules.KEY}
    saved = (await install.send("POST", "/admin/api/ai/credentials", own, ada)).json()["credential"]
    fake.respond = lambda seen: endless(seen) if seen.step < 2 else Reply("Done.")
    assert (await start(install, ada)).status_code == 402
    turn = await install.turn("Go", token=ada, credentialId=saved["id"], model="claude-sonnet-5-5")
    assert (turn.ending["status"], turn.ending["usage"]["costUsd"]) == ("done", 45)
    assert (await install.turn("Go")).ending["usage"]["costUsd"] == 30


@pytest.mark.parametrize("provider", ["gemini"])
async def test_a_tools_model_calls_count_in_a_turn_and_outside_one(instance, fake, monkeypatch):
    monkeypatch.setattr("storewright.ai.providers.usage.cost_usd", lambda call, at: 1)
    install = await instance(turn_cap_usd=3, member_day_cap_usd=5)
    ada = await install.token("editor")
    paint = [Call("generateImage", {"prompt": f"A jug {number}"}) for number in range(4)]
    fake.respond = lambda seen: step(*paint) if seen.tool_names else Reply(image=picture())
    turn = await install.turn("Go", token=ada, approval=AUTO)
    assert [status for _, status in turn.tools] == ["ok", "ok", "error", "error"]
    lone = [("", await install.tool("generateImage", call.args, token=ada)) for call in paint[:3]]
    assert (errors(lone), len(fake.requests)) == ([None, None, "spend_cap"], 5)


async def test_a_removed_members_turn_takes_no_further_step(chat, fake, monkeypatch):
    monkeypatch.setattr("storewright.core.gateway._RECHECK_SECONDS", 0)
    hold = threading.Event()
    fake.play(step(read("a"), text="Looking.", hold=hold))
    fake.respond = endless
    running = asyncio.create_task(chat.turn("Go", token=await chat.token("viewer", "ada")))

    async def has_begun():
        return bool(fake.requests)

    await until(has_begun)
    await chat.api("/admin/members/remove", subject="ada")
    hold.set()
    assert ((await running).ending["error"], len(fake.requests)) == ("unauthorized", 1)
