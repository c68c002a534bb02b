"""Parts, usage and endings."""

import json

import pytest

from storewright.ai.providers.types import CallUsage
from tests.ai.providers.chat import Screen, answers, call, calls_in, model, run, text_of, user
from tests.fakes.providers import Call, Reply
from tests.fakes.providers.claude_stream import frame

WRITE = Call("write", {"menu": ["home", "shop", "about"]})


def gemini_says(*parts, finish="STOP"):
    candidates = [*({"content": {"parts": [part]}} for part in parts), {"finishReason": finish}]
    events = [json.dumps({"candidates": [candidate]}, ensure_ascii=False) for candidate in candidates]
    return Reply(raw=[f"data: {event}\n\n".encode() for event in events])


def claude_says(*events, stop="end_turn", usage=None):
    ending = {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    return Reply(raw=[frame(event) for event in (*events, ending, {"type": "message_stop"})])


def block(index, start, *deltas, **stop):
    return [
        {"type": "content_block_start", "index": index, "content_block": start},
        *({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": index, **stop},
    ]


async def test_a_step_streams_and_keeps_its_parts_in_order(fake, driver, provider):
    fake.play(Reply("Let me look.", [Call("read", {"path": "a"}), Call("list")], thinking="Two reads."))
    screen = Screen()
    step = await run(driver, screen=screen)

    assert screen == [
        *(("reasoning", word) for word in ("Two", " reads.")),
        *(("text", word) for word in ("Let", " me", " look.")),
    ]
    thought, text, first, second = step.parts
    assert (thought["text"], thought["thought"], text) == ("Two reads.", True, {"text": "Let me look."})
    assert [(c["name"], c["args"]) for c in calls_in(step.parts)] == [("read", {"path": "a"}), ("list", {})]
    assert {part["issuer"] for part in (thought, first, second)} == {provider}
    signed = [part for part in step.parts if "thoughtSignature" in part]
    assert signed == [first if provider == "gemini" else thought]
    served = "gemini-3.8-flash" if provider == "gemini" else "claude-sonnet-5-5"
    assert step.usage == [CallUsage(served, input=1000, output=100, cached=200, reasoning=40)]
    assert (step.stop, step.error, step.message) == ("tool_use", None, None)


async def test_gemini_parts_are_never_merged_across_signatures(fake, gemini):
    fake.play(
        gemini_says(
            {"text": "a", "thought": True},
            {"text": "b", "thought": True, "thoughtSignature": "one"},
            {"text": "c", "thoughtSignature": "two"},
            {"text": "\u2028d"},
            {"text": "e", "thoughtSignature": "three"},
            {"functionCall": {"name": "read"}},
            {"text": "", "thoughtSignature": "four"},
        )
    )
    assert (await run(gemini)).parts == [
        {"text": "ab", "thought": True, "thoughtSignature": "one", "issuer": "gemini"},
        {"text": "c\u2028d", "thoughtSignature": "two", "issuer": "gemini"},
        {"text": "e", "thoughtSignature": "three", "issuer": "gemini"},
        call(issuer="gemini"),
        {"text": "", "thoughtSignature": "four", "issuer": "gemini"},
    ]


@pytest.mark.parametrize(
    ("ending", "stop", "error"),
    [
        ({"cut_off": True}, "max_tokens", "max_tokens"),
        ({"refusal": True}, "refusal", "refusal"),
        ({"finish": "SOMETHING_NEW"}, "error", "provider_error"),
    ],
)
async def test_a_bad_ending_yields_no_call_and_is_not_retried(fake, driver, ending, stop, error):
    fake.play(Reply("Writing.", [Call("read"), WRITE], **ending))
    step = await run(driver)
    assert (step.stop, step.error, calls_in(step.parts), len(fake.requests)) == (stop, error, [], 1)
    assert step.usage[0].output == 100
    assert step.message.startswith(("Gemini ", "Claude "))


@pytest.mark.parametrize("label", ["tool_use", "end_turn"])
async def test_claude_s_broken_arguments_under_a_normal_stop_are_a_cut_off(fake, claude, label):
    fake.play(Reply(calls=[Call("read"), WRITE], broken_args=True, finish=label))
    step = await run(claude)
    assert (step.stop, step.raw_stop, step.parts) == ("max_tokens", label, [])


@pytest.mark.parametrize(
    ("arguments", "stop"),
    [("[1]", {}), ('{"n":NaN}', {}), ('{"n":1e999}', {}), ("{}{}", {}), ("{}", {"incomplete": True})],
)
async def test_claude_s_call_runs_only_if_it_is_a_whole_json_object(fake, claude, arguments, stop):
    start = {"type": "tool_use", "id": "a", "name": "write", "input": {}}
    fake.play(claude_says(*block(0, start, {"partial_json": arguments}, **stop), stop="tool_use"))
    step = await run(claude)
    assert (step.stop, step.parts) == ("max_tokens", [])


async def test_gemini_s_broken_arguments_under_a_normal_stop_are_a_cut_off(fake, gemini):
    fake.play(gemini_says({"functionCall": {"name": "write", "args": '{"menu":["home","shop"'}}))
    step = await run(gemini)
    assert (step.stop, step.parts) == ("max_tokens", [])


async def test_complete_calls_continue_the_loop_whatever_the_normal_label(fake, claude):
    fake.play(Reply(calls=[WRITE], finish="end_turn"))
    assert (await run(claude)).stop == "tool_use"


@pytest.mark.parametrize(
    ("finish", "error"),
    [
        ("model_context_window_exceeded", "context_overflow"),
        ("schema_enforcement_failed", "provider_error"),
        ("pause_turn", "provider_error"),
    ],
)
async def test_claude_s_other_stops_are_errors(fake, claude, finish, error):
    fake.play(Reply(calls=[WRITE], finish=finish))
    step = await run(claude)
    assert (step.stop, step.error, step.raw_stop, step.parts) == ("error", error, finish, [])


async def test_a_later_stop_does_not_hide_a_gemini_block(fake, gemini):
    fake.play(Reply(raw=[*gemini_says({"text": "a"}, finish="SAFETY").raw, *gemini_says().raw]))
    assert (await run(gemini)).stop == "refusal"


async def test_silence_after_tool_results_is_an_end(fake, driver):
    fake.play(Reply())
    step = model(call())
    assert (await run(driver, [user("Hi"), step, answers(step)])).stop == "end"


@pytest.mark.parametrize("silence", [Reply(), Reply(" \n"), Reply(thinking="Hm.")])
async def test_silence_after_a_person_s_words_is_retried_then_an_error(fake, driver, silence):
    fake.respond = lambda seen: silence
    step = await run(driver)
    assert (step.stop, len(fake.requests)) == ("error", 4)
    assert "empty answer" in step.message


async def test_a_fallback_drops_what_the_first_model_began_and_is_echoed_in_place(fake, claude):
    declined = Reply("Well,", [Call("delete")], thinking="Risky.", output_tokens=7)
    fake.play(
        Reply(" yes.", [Call("read")], thinking="Fine.", redacted=True, declined=declined), Reply("Done")
    )
    screen = Screen()
    step = await run(claude, screen=screen)

    assert [c["name"] for c in calls_in(step.parts)] == ["read"]
    assert text_of(step.parts) == screen.shown() == "Well, yes."
    assert text_of(step.parts, thought=True) == screen.shown("reasoning") == "Fine."
    assert [(u.model, u.output) for u in step.usage] == [("claude-sonnet-5-5", 7), ("claude-opus-4-8", 100)]
    assert all(part["thought"] for part in step.parts if "opaque" in part)

    turn = model(*step.parts)
    assert (await run(claude, [user("Hello"), turn, answers(turn)])).stop == "end"
    echoed = [block["type"] for block in fake.requests[1].body["messages"][1]["content"]]
    assert echoed == ["text", "fallback", "thinking", "redacted_thinking", "text", "tool_use"]


async def test_a_fallback_may_take_the_index_of_an_incomplete_block(fake, claude):
    fake.play(Reply("Hi", declined=Reply(calls=[WRITE], cut_off=True)))
    step = await run(claude)
    assert (step.stop, text_of(step.parts)) == ("end", "Hi")


async def test_claude_s_input_includes_cache_reads_and_writes(fake, claude):
    counts = {"input_tokens": 3, "cache_read_input_tokens": 50, "cache_creation_input_tokens": 700}
    start = {"type": "message_start", "message": {"usage": counts}}
    text = block(0, {"type": "text", "text": "Hi"})
    fake.play(claude_says(start, *text, usage={"input_tokens": None, "output_tokens": 9}))
    expected = CallUsage("claude-sonnet-5-5", input=753, output=9, cached=50, cache_write=700)
    assert (await run(claude)).usage == [expected]


async def test_thinking_that_a_stub_unbinds_is_counted(fake, claude):
    fake.respond = lambda seen: Reply(calls=[Call("read")], thinking="Again.")
    history = [user("Hi")]
    for _ in range(3):
        step = await run(claude, history)
        assert step.thinking_dropped == 0
        history += [turn := model(*step.parts), answers(turn)]

    history[2] = answers(history[1], {"ok": True, "superseded": True})
    step = await run(claude, history)
    assert (step.stop, step.thinking_dropped) == ("tool_use", 2)
