"""Stops, deadlines and caps."""

import threading

import pytest

from tests.fakes.providers import Reply
from tests.support.install import collect
from tests.support.script import AUTO, read, step, write
from tests.support.waiting import until


async def stop(install, session):
    return (await install.send("POST", f"/agent/demo/sessions/{session}/stop")).json()


@pytest.mark.parametrize("from_afar", [False, True])
async def test_after_a_stop_writes_stand_usage_is_kept_and_the_model_is_told(chat, instance, fake, from_afar):
    stopper = await instance() if from_afar else chat
    fake.play(step(write("a")), Reply("Forgotten words", [write("b")], hold=threading.Event()), Reply("Yes."))
    async with chat.open_turn("Go", approval=AUTO) as events:
        session = (await anext(events))[1]["sessionId"]
        while (await anext(events))[1]["type"] != "text":
            pass
        assert (await stop(stopper, session))["stopping"]
        ending = (await collect(events)).ending
    await until(fake.hung_up.is_set)
    assert (ending["status"], await chat.values("en/notes/b")) == ("aborted", None)
    assert [each.get("estimated") for each in ending["usage"]["steps"]] == [None, True]
    assert (await chat.api("/project/usage"))["usage"][0]["costUsd"] == ending["usage"]["costUsd"]
    assert await stop(stopper, session) == {"stopping": False}

    assert (await stopper.turn("What happened?", sessionId=session)).ending["status"] == "done"
    seen = fake.requests[-1]
    assert [name for name, _ in seen.results] == ["updateStoreDocument"]
    assert "stand: en/notes/a." in "".join(seen.user_texts)
    assert "Forgotten" not in str(seen.body)


async def test_a_stored_stop_is_seen_before_the_next_write(chat, instance, fake):
    other, hold = await instance(), threading.Event()
    fake.play(Reply("Now.", [write("a")], hold=hold))
    async with chat.open_turn("Go", approval=AUTO) as events:
        session = (await anext(events))[1]["sessionId"]
        await until(fake.holding.is_set)
        await stop(other, session)
        hold.set()
        assert (await collect(events)).ending["status"] == "aborted"
    assert await chat.values("en/notes/a") is None


@pytest.mark.parametrize(
    ("setting", "reason"), [({"turn_seconds": 0.5}, "deadline"), ({"stream_bytes": 2000}, "stream_cap")]
)
async def test_near_a_limit_the_turn_saves_and_can_be_continued(chat, instance, fake, setting, reason):
    endless = Reply("x" * 3000 + " and more", hold=threading.Event())
    fake.respond = lambda seen: endless if seen.step else step(write("a"))
    cut = await (await instance(**setting)).turn("Go", approval=AUTO)
    assert (cut.ending["status"], cut.of("truncated")[0]["reason"]) == ("truncated", reason)

    fake.respond = lambda seen: Reply("Done.") if seen.step else step(write("a"))
    rest = await chat.turn(sessionId=cut.session_id)
    assert (rest.text, cut.tools + rest.tools) == ("Done.", [("updateStoreDocument", "ok")])


async def test_the_spend_cap_ends_a_turn_between_steps(instance, fake):
    capped = await instance(turn_cap_usd=2.5, prices='{"claude-sonnet-5-5": {"input": 1000, "output": 0}}')
    fake.respond = lambda seen: step(read(seen.step))
    turn = await capped.turn("Go")
    assert (turn.ending["status"], turn.of("truncated")[0]["reason"]) == ("truncated", "spend_cap")
    assert (turn.ending["usage"]["costUsd"], len(turn.tools)) == (3, 3)
