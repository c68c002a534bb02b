"""A long chat is summarised, and goes on."""

import threading

import pytest

from tests.fakes.providers import Reply
from tests.support.install import collect
from tests.support.marks import in_both_wire_formats
from tests.support.script import read, step
from tests.support.waiting import until

BRIEF = "[compacted history]\nThe brief."
LONG = "x" * 3000


def summaries(fake):
    return [seen for seen in fake.requests if not seen.tool_names]


@pytest.fixture
async def short_memory(instance):
    return await instance(history_bytes=12_000)


async def talk(install, turns):
    session = None
    for n in range(turns):
        turn = await install.turn(f"Message {n} {LONG}", sessionId=session)
        session = turn.session_id
        assert turn.ending["status"] == "done"
    return turn


@in_both_wire_formats
async def test_the_oldest_turns_become_one_brief_and_the_tail_stays(short_memory, fake, provider):
    fake.respond = lambda seen: Reply("Noted." if seen.tool_names else "The brief.")
    last = await talk(short_memory, 7)
    texts = fake.requests[-1].user_texts
    assert (texts[0], texts.count(BRIEF), texts[-1]) == (BRIEF, 1, f"Message 6 {LONG}")
    assert "Message 0" not in "".join(texts)

    first, second = summaries(fake)
    assert ("Message 0" in first.user_texts[0], "The brief." in second.user_texts[0]) == (True, True)
    assert first.model == {"gemini": "gemini-flash-lite-latest", "anthropic": "claude-haiku-5-5"}[provider]
    charged = (await short_memory.api("/project/usage", by=["model"]))["usage"]
    assert sorted(row["calls"] for row in charged if row["costUsd"] > 0) == [2, 7]
    replay = await short_memory.send("GET", f"/agent/demo/sessions/{last.session_id}")
    assert replay.json()["turns"][0]["message"] == f"Message 0 {LONG}"


@in_both_wire_formats
async def test_one_long_turn_is_cut_between_steps_and_keeps_its_message(short_memory, fake):
    steps = iter(range(31))

    def respond(seen):
        if not seen.tool_names:
            return Reply("The brief.")
        assert ("Read them all" in seen.user_texts, len(seen.results) % 2) == (True, 0)
        n = next(steps)
        return step(read(f"a{n}"), read(f"b{n}"), thinking="Next.") if n < 30 else Reply("Done.")

    fake.respond = respond
    turn = await short_memory.turn("Read them all")
    assert (turn.text, len(turn.tools)) == ("Done.", 60)
    assert fake.requests[-1].user_texts[0] == BRIEF
    assert 0 < len(fake.requests[-1].results) < 60
    assert "summary" in [each.get("purpose") for each in turn.ending["usage"]["steps"]]


async def test_if_the_summary_fails_the_turn_goes_on_with_its_whole_history(short_memory, fake):
    fake.respond = lambda seen: Reply("Noted.") if seen.tool_names else Reply(status=400)
    await talk(short_memory, 5)
    assert summaries(fake)
    assert "Message 0" in "".join(fake.requests[-1].user_texts)


async def test_a_stop_during_the_summary_ends_the_turn_and_loses_nothing(chat, short_memory, fake):
    fake.respond = lambda seen: Reply("Noted.") if seen.tool_names else Reply("A b", hold=threading.Event())
    session = (await talk(chat, 5)).session_id
    async with short_memory.open_turn("More", sessionId=session) as events:
        await until(fake.holding.is_set)
        await chat.send("POST", f"/agent/demo/sessions/{session}/stop")
        assert (await collect(events)).ending["status"] == "aborted"
    await until(fake.hung_up.is_set)
    await chat.turn("Again", sessionId=session)
    assert "Message 0" in "".join(fake.requests[-1].user_texts)
