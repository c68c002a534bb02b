"""The loop with no host, on the real drivers."""

import asyncio
import copy
import threading

import pytest

from storewright.ai.agents.unhosted import run_turn
from storewright.ai.loop.abort import AbortError
from storewright.ai.loop.history import responses_in
from storewright.ai.loop.opening import open_with_message
from storewright.ai.loop.setup import Host
from storewright.ai.loop.state import ChatState
from storewright.ai.loop.tool_loop import ToolLoop
from storewright.ai.tools.kit.tool import tool
from storewright.api.contracts.turns import CardAnswer
from storewright.api.shapes import Shape
from tests.fakes.providers import Call, Reply, problems_with
from tests.support.marks import in_both_wire_formats
from tests.support.script import errors, read, step, write
from tests.support.waiting import until


class Numbered(Shape):
    n: int


def thoughts(contents):
    return [part for content in contents for part in content["parts"] if part.get("thought")]


async def test_reads_run_eight_at_once_and_writes_alone_and_all_answer_in_call_order(make_setup, fake):
    running, most, log = set(), [], []
    full = asyncio.Event()

    @tool("look", "read")
    async def look(ctx, args: Numbered):
        """Reads."""
        running.add(args.n)
        most.append(len(running))
        if len(running) == 8:
            full.set()
        await full.wait()
        # The earlier the call, the later it ends.
        for _ in range(20 - args.n):
            await asyncio.sleep(0)
        running.remove(args.n)
        log.append(args.n)
        return {"n": args.n}

    @tool("change", "write")
    async def change(ctx, args: Numbered):
        """Writes."""
        assert not running
        running.add(args.n)
        await asyncio.sleep(0)
        running.remove(args.n)
        log.append(args.n)
        return {"n": args.n}

    names = ["look"] * 12 + ["change", "change", "look"]
    fake.play(step(*(Call(name, {"n": n}) for n, name in enumerate(names))), Reply("Done."))
    await run_turn(make_setup(look, change), ChatState(), "Go")

    assert max(most) == 8
    assert log[:12] != sorted(log[:12])
    assert log[12:] == [12, 13, 14]
    assert [result["n"] for _, result in fake.requests[-1].results] == list(range(15))


async def test_a_step_is_saved_before_its_tools_run(make_setup, fake, chat):
    state, saves = ChatState(), []

    class Recording(Host):
        async def save(self):
            saves.append((len(state.open_calls()), await chat.values("en/notes/a") is not None))

    fake.play(step(write("a")), Reply("Done."))
    setup = make_setup(host=Recording())
    await open_with_message(setup, state, [{"text": "Go"}])
    await ToolLoop(setup, state).run()
    assert saves == [(1, False), (0, True)]


@in_both_wire_formats
async def test_thoughts_are_kept_for_the_turn_and_stripped_after(make_setup, fake):
    fake.play(step(read("a"), thinking="Look first."), Reply("Nothing there.", thinking="So."), Reply("Yes."))
    first = await run_turn(make_setup(), ChatState(), "Go")
    await run_turn(make_setup(), first.state, "Sure?")
    assert ["Look first." in str(seen.body) for seen in fake.requests] == [False, True, False]
    assert thoughts(first.state.contents) == []


@in_both_wire_formats
async def test_a_read_that_was_repeated_is_stubbed(make_setup, fake, chat):
    await chat.write("en/notes/a", {"title": "Old"})
    await chat.write("en/notes/b", {"title": "Other"})
    fake.play(step(read("a"), read("b")), step(write("a", "New")), step(read("a")), Reply("Done."))
    await run_turn(make_setup(), ChatState(), "Go")
    first, other, _, again = (result for _, result in fake.requests[-1].results)
    assert "superseded" in first
    assert "values" not in first
    assert (other["values"], again["values"]) == ({"title": "Other"}, {"title": "New"})


@in_both_wire_formats
async def test_the_step_cap_truncates_and_the_turn_can_go_on(make_setup, fake):
    fake.respond = lambda seen: step(read(seen.step)) if seen.step < 32 else Reply("Done.")
    capped = await run_turn(make_setup(), ChatState(), "Go")
    assert (capped.ending.status, capped.ending.reason, len(fake.requests)) == ("truncated", "step_cap", 32)
    assert responses_in(capped.state.contents[-1])
    rest = await run_turn(make_setup(), capped.state)
    assert (rest.ending.status, rest.text) == ("done", "Done.")


@in_both_wire_formats
async def test_usage_is_kept_for_each_step(make_setup, fake):
    fake.play(
        step(read("a"), input_tokens=1000, cached_tokens=0, output_tokens=50),
        Reply("Done.", input_tokens=1500, cached_tokens=900, output_tokens=70),
    )
    usage = (await run_turn(make_setup(), ChatState(), "Go")).usage
    counts = [(each["input"], each["cached"], each["output"]) for each in (*usage["steps"], usage)]
    assert counts == [(1000, 0, 50), (1500, 900, 70), (2500, 900, 120)]
    assert usage["costUsd"] == pytest.approx(sum(each["costUsd"] for each in usage["steps"]))
    assert all(each["costUsd"] > 0 for each in usage["steps"])


@in_both_wire_formats
async def test_a_picker_pauses_the_step_and_its_answer_resumes_it(make_setup, fake, chat):
    @tool("pick", "interactive")
    async def pick(ctx, args: Numbered):
        """Asks."""
        return {"choices": ["red", "blue"]}

    events = []
    fake.play(step(write("a"), Call("pick", {"n": 2}), write("b")), Reply("Blue it is."))
    paused = await run_turn(make_setup(pick, emit=events.append), ChatState(), "Go")
    assert (paused.ending.status, events[-1]["type"]) == ("paused", "interactive")
    assert events[-1]["args"] == {"n": 2, "choices": ["red", "blue"]}
    assert await chat.values("en/notes/b") is None

    answer = CardAnswer(callId=events[-1]["callId"], value="blue")
    resumed = await run_turn(make_setup(pick), paused.state, answer=answer)
    written, picked, later = (result for _, result in fake.requests[-1].results)
    assert (resumed.ending.status, picked) == ("done", {"ok": True, "value": "blue"})
    assert (written["rev"], later["rev"], written["changeId"]) == (1, 1, later["changeId"])


async def test_a_request_with_nothing_to_run_calls_no_model(make_setup, fake):
    fake.play(Reply("Hello."))
    ended = (await run_turn(make_setup(), ChatState(), "Hi")).state
    before = copy.deepcopy(ended)
    for prior, answer in [(ChatState(), None), (ended, None), (ended, CardAnswer(callId="x", value="allow"))]:
        turn = await run_turn(make_setup(), prior, answer=answer)
        assert (turn.ending.status, turn.ending.reason, turn.state) == ("error", "nothing_pending", prior)
    assert (ended, len(fake.requests)) == (before, 1)


@in_both_wire_formats
@pytest.mark.parametrize("fault", [{"cut_off": True}, {"refusal": True}, {"finish": "NEW_REASON"}])
async def test_a_bad_ending_runs_no_tool_and_is_not_stored(make_setup, fake, chat, fault):
    fake.respond = lambda seen: step(write("a"), write("b"), **fault)
    turn = await run_turn(make_setup(), ChatState(), "Go")
    assert turn.ending.status == "error"
    assert [content["role"] for content in turn.state.contents] == ["user"]
    assert await chat.values("en/notes/a") is None

    fake.respond = lambda seen: Reply("Done.")
    await run_turn(make_setup(), turn.state)
    assert ("Send less" in fake.requests[-1].user_texts[-1]) == ("cut_off" in fault)


@in_both_wire_formats
async def test_a_retried_step_resets_its_text_and_runs_no_tool_again(make_setup, fake):
    events = []
    fake.play(step(write("a")), Reply("Half of", stream_error=True), Reply("Whole."))
    turn = await run_turn(make_setup(emit=events.append), ChatState(), "Go")
    kinds = [event.get("status", event["type"]) for event in events]
    assert (turn.text, kinds) == ("Whole.", ["start", "ok", "text", "text", "reset", "text"])


async def test_a_bad_call_is_answered_and_the_turn_goes_on(make_setup, fake):
    @tool("crash", "read")
    async def crash(ctx, args: Shape):
        """Fails."""
        raise RuntimeError("the-hidden-cause")

    fake.play(step(Call("readStoreDoc"), Call("updateStoreDocument"), Call("crash")), Reply("Sorry."))
    turn = await run_turn(make_setup(crash), ChatState(), "Go")
    assert turn.ending.status == "done"
    assert errors(fake.requests[-1].results) == ["not_found", "invalid", "internal"]
    assert "the-hidden-cause" not in str(fake.requests[-1].body)


@in_both_wire_formats
async def test_an_aborted_code_turn_returns_the_history_it_was_given(make_setup, fake, chat):
    fake.play(Reply("Hello."), step(write("a")), Reply("Half a thought", hold=threading.Event()))
    prior = (await run_turn(make_setup(), ChatState(), "Hi")).state
    before, events = copy.deepcopy(prior.contents), []
    setup = make_setup(emit=events.append)
    running = asyncio.create_task(run_turn(setup, prior, "Go"))
    await until(lambda: events and events[-1]["type"] == "text")
    setup.signal.fire()

    turn = await running
    assert (turn.ending.status, turn.text, turn.state.contents) == ("aborted", "Half", before)
    assert turn.state.first_write_seen
    assert await chat.values("en/notes/a") == {"title": "A note"}
    await until(fake.hung_up.is_set)

    again = await run_turn(setup, prior, "Go")
    assert (again.ending.status, again.state.contents, len(fake.requests)) == ("aborted", before, 3)


async def test_an_abort_between_two_writes_leaves_the_history_on_its_last_whole_step(make_setup, fake, chat):
    state = ChatState()
    setup = make_setup(emit=lambda event: "en/notes/b" in event.get("paths", ()) and setup.signal.fire())
    fake.play(step(write("a")), step(write("b"), write("c")))
    await open_with_message(setup, state, [{"text": "Go"}])
    with pytest.raises(AbortError):
        await ToolLoop(setup, state).run()
    assert [content["role"] for content in state.contents] == ["user", "model", "user"]
    assert problems_with(state.contents) == []
    assert [await chat.values(f"en/notes/{name}") is not None for name in "abc"] == [True, True, False]
