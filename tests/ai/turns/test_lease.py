"""One turn at a time in a session, whichever instances are asked."""

import asyncio
import threading

from storewright.ai.turns.limits import TurnLimits
from tests.fakes.providers import Call, Reply
from tests.support.install import collect
from tests.support.marks import on_both_back_ends
from tests.support.script import AUTO, errors, step, write
from tests.support.waiting import until


def test_a_dead_turn_s_lease_lapses_within_fifteen_seconds():
    assert TurnLimits().lease_seconds + TurnLimits().tick_seconds < 15


@on_both_back_ends
async def test_of_two_messages_at_once_one_runs_and_the_other_is_told_busy(chat, instance, fake):
    other, hold = await instance(), threading.Event()
    fake.play(Reply("Hello."), Reply("One answer.", hold=hold))
    body = {"storeId": "plain", "message": "Go", "sessionId": (await chat.turn("Hi")).session_id}
    posts = [asyncio.create_task(each.send("POST", "/agent/demo", body)) for each in (chat, other)]
    refused = await next(asyncio.as_completed(posts))
    assert (refused.status_code, refused.json()["error"]) == (409, "busy")
    hold.set()
    assert sorted(response.status_code for response in await asyncio.gather(*posts)) == [200, 409]
    assert len(fake.requests) == 2


@on_both_back_ends
async def test_a_former_holder_can_save_nothing(chat, instance, fake):
    cut_off, hold = await instance(lease_seconds=0.3), threading.Event()
    fake.play(Reply("Late words", [write("late")], hold=hold), step(write("new")), Reply("Done."))
    async with cut_off.open_turn("Go", approval=AUTO) as events:
        session = (await anext(events))[1]["sessionId"]
        await until(fake.holding.is_set)
        cut_off.backend.documents.fails = lambda writes: True
        assert (await chat.events(session)).ending["status"] == "interrupted"
        assert (await chat.turn(sessionId=session)).text == "Done."
        cut_off.backend.documents.fails = lambda writes: False
        hold.set()
        assert (await collect(events)).ending["status"] == "interrupted"
    assert [await chat.values(f"en/notes/{name}") for name in ("late", "new")] == [None, {"title": "A note"}]
    replay = (await chat.send("GET", f"/agent/demo/sessions/{session}")).json()
    assert [turn["ending"]["status"] for turn in replay["turns"]] == ["interrupted", "done"]


async def test_a_message_after_a_death_between_two_writes_tells_the_model_which_stood(chat, instance, fake):
    dying, commits = await instance(lease_seconds=0.3), []

    def after_the_first_write(writes):
        is_dead = any(commits)
        commits.append(any(getattr(w, "key", None) and w.key.shelf.kind == "journal" for w in writes))
        return is_dead

    request = {"approval": AUTO, "requestId": "r"}
    dying.backend.documents.fails = after_the_first_write
    fake.play(step(write("a"), write("b"), Call("listCollections")), Reply("Going on."))
    await dying.send("POST", "/agent/demo?poll=true", {"storeId": "plain", "message": "Go", **request})
    died = await chat.turn("Go", **request)
    assert died.ending["status"] == "interrupted"
    await chat.turn("go on", sessionId=died.session_id)
    assert errors(fake.requests[-1].results) == [None, "not_run", "not_run"]
    assert (await chat.ok("undoChange", {"changeId": died.ending["changeId"]}))["total"] == 1


@on_both_back_ends
async def test_a_repeated_request_id_attaches_to_its_turn(chat, instance, fake):
    other, hold = await instance(), threading.Event()
    fake.play(Reply("Only once.", hold=hold), Reply("Another person's."))
    twins = asyncio.gather(*(each.turn("Go", requestId="r1") for each in (chat, other, chat)))
    await until(fake.holding.is_set)
    hold.set()
    first, *rest = await twins
    assert (first.text, rest) == ("Only once.", [first, first])
    assert await other.turn("Go", requestId="r1") == first
    assert (
        await chat.turn("Go", requestId="r1", token=await chat.token("editor"))
    ).text == "Another person's."
