"""One stored history, adapted to whichever provider comes next."""

import base64
import copy
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.ai.providers.chat import READ, answers, call, calls_in, model, run, user
from tests.fakes.providers import Call, Reply, parts_from, problems_with
from tests.fakes.providers.gemini_rules import DUMMY_SIGNATURE
from tests.fakes.providers.offline import body_for

PROVIDERS = ("gemini", "anthropic")


def to_gemini(*history):
    assert problems_with(history) == []
    return body_for("gemini", history)["contents"]


def to_claude(*history):
    assert problems_with(history) == []
    return [message["content"] for message in body_for("anthropic", history)["messages"]]


def file(media_type, data=b"bytes"):
    return {"inlineData": {"mimeType": media_type, "data": base64.b64encode(data).decode()}}


async def test_a_chat_may_change_provider_at_every_step(fake, gemini, claude):
    fake.respond = lambda seen: Reply("On it.", [Call("read"), Call("read")], "Thinking.", redacted=True)
    history, steps = [user("Hi")], []
    for driver in (claude, gemini, claude, gemini, claude):
        steps.append(await run(driver, history, tools=[READ]))
        turn = model(*steps[-1].parts)
        history = json.loads(json.dumps([*history, turn, answers(turn)]))

    assert fake.refused == []
    assert [seen.step for seen in fake.requests] == [0, 1, 2, 3, 4]
    assert [step.dummy_signatures for step in steps] == [0, 1, 0, 2, 0]
    assert [step.thinking_dropped for step in steps] == [0] * 5
    for seen in fake.requests[3:]:
        sent = json.dumps(seen.body)
        for part in (part for step in steps[:3] for part in step.parts):
            call_id = part.get("functionCall", {}).get("id")
            for token in filter(
                None, (part.get("thoughtSignature"), part.get("opaque", {}).get("data"), call_id)
            ):
                assert (token in sent) == (part["issuer"] == seen.provider)


def test_parallel_gemini_calls_go_back_as_they_came():
    parts = parts_from("gemini", Reply("Both.", [Call("read"), Call("list")], "Two."))
    turn = model(*parts)
    sent = to_gemini(user("Hi"), turn, answers(turn))
    assert sent[1]["parts"] == [{key: part[key] for key in part if key != "issuer"} for part in parts]
    assert sent[2] == answers(turn)


def test_only_first_calls_of_the_current_turn_get_a_dummy_signature():
    turn = model(call(), call())
    sent = to_gemini(user("A"), turn, answers(turn), model("Done"), user("B"), turn, answers(turn))
    assert sent[1] == turn
    assert sent[5] == model(call(thoughtSignature=DUMMY_SIGNATURE), call())


@pytest.mark.parametrize("issuer", PROVIDERS)
@pytest.mark.parametrize("reply", [Reply(), Reply(" \n"), Reply(thinking="Hm.", redacted=True)])
def test_a_model_turn_that_says_nothing_is_not_sent(issuer, reply):
    history = user("A"), model("", *parts_from(issuer, reply)), user("B")
    assert to_gemini(*history) == [user("A", "B")]
    assert to_claude(*history) == [[{"type": "text", "text": "A"}, {"type": "text", "text": "B"}]]


def test_blank_text_goes_but_its_call_and_signature_stay():
    [signed] = parts_from("gemini", Reply(calls=[Call("read")]))
    turn = model("", signed)
    [sent] = to_gemini(user("Hi"), turn, answers(turn))[1]["parts"]
    assert sent["thoughtSignature"] == signed["thoughtSignature"]
    assert [block["type"] for block in to_claude(user("Hi"), turn, answers(turn))[1]] == ["tool_use"]


def test_a_blank_user_message_keeps_its_place():
    roles = [turn["role"] for turn in to_gemini(user(" "), model("Yes?"), user())]
    assert roles == ["user", "model", "user"]


def test_user_text_after_results_gets_its_own_gemini_turn_and_follows_them_for_claude():
    turn = model(call())
    history = user("A"), turn, answers(turn), user("B"), user("C")
    *_, results, bridge, words = to_gemini(*history)
    assert (results, bridge["role"], words) == (answers(turn), "model", user("B", "C"))
    assert [block["type"] for block in to_claude(*history)[-1]] == ["tool_result", "text", "text"]


def test_claude_gets_unique_ids_and_each_result_goes_to_its_own_call():
    ids = ["toolu_1", "toolu_1", None, "not valid!", "call_2"]
    turn = model(*(call(id=call_id, issuer="anthropic") for call_id in ids))
    history = user("Hi"), turn, answers(turn), turn, answers(turn)
    _, calls, results, later_calls, _ = to_claude(*history)
    assert calls[0]["id"] == "toolu_1"
    assert len({block["id"] for block in calls + later_calls}) == 10
    assert [block["tool_use_id"] for block in results] == [block["id"] for block in calls]
    assert to_claude(*history[:3]) == to_claude(*history)[:3]


def test_a_failed_result_is_marked_for_claude():
    turn, failure = model(call("default_api:read")), {"ok": False, "error": "invalid", "message": "Où ?"}
    [result] = to_claude(user("Hi"), turn, answers(turn, failure))[2]
    assert (result["is_error"], json.loads(result["content"])) == (True, failure)


def test_claude_never_gets_a_message_that_ends_in_thinking():
    turn = model("Hi", *parts_from("anthropic", Reply(thinking="Hm.", redacted=True)))
    assert to_claude(user("A"), turn, user("B"))[1] == [{"type": "text", "text": "Hi"}]


def test_a_result_with_a_ref_key_reaches_gemini_as_text():
    turn, result = model(call()), {"ok": True, "schema": [{"$ref": "#/$defs/page"}]}
    [part] = to_gemini(user("Hi"), turn, answers(turn, result))[2]["parts"]
    assert json.loads(part["functionResponse"]["response"]["output"]) == result


def test_files_become_what_each_provider_reads():
    text = file("text/csv; charset=utf-8", "prix,€".encode())
    message = user(file("image/JPG"), file("application/pdf"), text, file("image/gif"), file("audio/mp3"))

    [[image, pdf, decoded, gif, audio]] = to_claude(message)
    source = {"type": "base64", "media_type": "image/jpeg", "data": "Ynl0ZXM="}
    assert image == {"type": "image", "source": source}
    assert (pdf["type"], decoded["text"], gif["type"]) == ("document", "prix,€", "image")
    assert "audio/mp3" in audio["text"]

    image, pdf, decoded, gif, audio = to_gemini(message)[0]["parts"]
    assert [image, pdf, audio] == [file("image/jpeg"), file("application/pdf"), file("audio/mp3")]
    assert decoded == {"text": "prix,€"}
    assert "image/gif" in gif["text"]


texts = st.sampled_from(["", " \n", "Hello there", "half \ud83d", "\u2028é"])
files = st.builds(
    file,
    st.sampled_from(["image/png", "image/gif", "image/svg+xml", "application/pdf", "application/zip"]),
    st.sampled_from([b"", b"\xff\x00"]),
)
user_messages = st.lists(texts | files, max_size=2).map(lambda items: user(*items))
calls = st.builds(
    Call,
    st.sampled_from(["read", "api.write"]),
    st.sampled_from([{}, {"rows": [["\ud83d", 1.5]]}]),
    st.sampled_from([None, "same", "call_1", "not valid!"]),
)
plain_replies = st.builds(Reply, texts, st.lists(calls, max_size=3), texts, redacted=st.booleans())
replies = st.builds(Reply, texts, st.lists(calls, max_size=3), texts, declined=plain_replies) | plain_replies
results = st.sampled_from([{"ok": True, "$ref": "\ud83d"}, {"ok": False, "error": "no", "message": ""}])


@st.composite
def histories(draw):
    history = [draw(user_messages)]
    for number in range(draw(st.integers(0, 6))):
        parts = parts_from(draw(st.sampled_from(PROVIDERS)), draw(replies), number)
        history.append(model(*parts))
        if calls_in(parts):
            history.append(answers(history[-1], draw(results)))
        if not calls_in(parts) or draw(st.booleans()):
            if draw(st.booleans()):
                history = [c | {"parts": [p for p in c["parts"] if not p.get("thought")]} for c in history]
            history += draw(st.lists(user_messages, min_size=1, max_size=2))
    return history


@settings(max_examples=200, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow])
@given(histories())
def test_any_history_is_accepted_by_both_apis_with_every_call_and_is_left_unchanged(history):
    stored = copy.deepcopy(history)
    assert problems_with(history, [READ]) == []
    made = sum(len(calls_in(content["parts"])) for content in history)
    for provider, marker in zip(PROVIDERS, ('"functionCall"', '"tool_use"'), strict=True):
        body = json.dumps(body_for(provider, history))
        assert body.count(marker) == made
        assert body == json.dumps(body_for(provider, history))
    assert history == stored
