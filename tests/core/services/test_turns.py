import asyncio
from contextlib import suppress
from dataclasses import replace

import httpx
import pytest

from tests.fakes.providers import Call, Reply
from tests.support.processes import running_function
from tests.support.script import AUTO, answer, errors, step
from tests.support.services import handler, publish
from tests.support.waiting import until

CODE = handler('return new Response("three");')
POST = Call("callService", {"id": "s", "method": "POST"})


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (Call("writeService", {"id": "s", "code": CODE, "publish": True}), "new code live at /fn/s"),
        (POST, "POST /fn/s for real"),
        (Call("rollbackService", {"id": "s"}), "replaces the live code"),
    ],
)
async def test_the_gate_asks_even_in_auto_mode(chat, fake, call, reason):
    for word in ("one", "two"):
        await publish(chat, f'return new Response("{word}");')
    fake.play(step(call), Reply("Done."))
    paused = await chat.turn("Go", approval=AUTO)
    assert reason in paused.card["reasons"][0]
    assert (await chat.ok("readService", {"id": "s"}))["version"] == 2
    assert (await chat.turn(**answer(paused, "allow"))).tools == [(call.name, "ok")]


async def test_a_check_and_a_get_need_no_leave(chat, fake):
    await publish(chat, 'return new Response("one");')
    fake.play(
        step(Call("writeService", {"id": "s", "code": CODE}), Call("callService", {"id": "s"})),
        Reply("Done."),
    )
    assert (await chat.turn("Go")).tools == [("writeService", "ok"), ("callService", "ok")]


async def test_a_call_cut_off_by_a_death_is_unknown_and_not_made_again(chat, fake, upstream, storage_env):
    await publish(chat, f'return fetch("{upstream.url}/hold", {{ method: "POST" }});', egress=[upstream.host])
    fake.play(step(POST), Reply("I will check."))
    request = {"requestId": "r", "approval": {"allowed": ["callService"]}}
    with running_function(
        "agent", storage_env | fake.env("anthropic") | {"STOREWRIGHT_LEASE_SECONDS": "3"}
    ) as mortal:
        turn = asyncio.create_task(replace(chat, url=mortal.url).turn("Go", **request))
        await until(lambda: upstream.seen)
    with suppress(httpx.TransportError):
        await turn
    cut = await chat.turn("Go", **request)
    assert cut.ending["status"] == "interrupted"
    assert (await chat.turn(sessionId=cut.session_id)).ending["status"] == "done"
    assert (errors(fake.requests[-1].results), len(upstream.seen)) == (["outcome_unknown"], 1)


async def test_a_key_repeated_during_the_call_does_not_make_it_again(store, upstream):
    await publish(store, f'return fetch("{upstream.url}/hold");', egress=[upstream.host])
    first = asyncio.create_task(store.ok("callService", POST.args, idempotencyKey="k"))
    await until(lambda: upstream.seen)
    await store.refused("outcome_unknown", "callService", POST.args, idempotencyKey="k")
    upstream.release.set()
    assert ((await first)["status"], len(upstream.seen)) == (200, 1)
