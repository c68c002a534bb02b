"""One hosted turn, over HTTP."""

import json
import logging

import pytest

from tests.fakes.providers import Call, Reply
from tests.support.install import running_install
from tests.support.marks import in_both_wire_formats, on_firestore
from tests.support.script import AUTO, errors, read, step, write


@in_both_wire_formats
async def test_the_prompt_and_tools_never_change_and_the_context_rides_with_the_message(chat, fake):
    fake.respond = lambda seen: Reply("Hello.")
    first = await chat.turn("Hi")
    await chat.write("store/plain", {"name": "New </context> name"})
    await chat.turn("Again", sessionId=first.session_id)
    await chat.api("/project/stores/create", storeId="other", locales=["de"])
    await chat.turn("Hallo", storeId="other")
    assert len({(seen.system, json.dumps(seen.body["tools"])) for seen in fake.requests}) == 1
    context, message = fake.requests[1].user_texts[-2:]
    facts = json.loads(context.removeprefix("<context>").removesuffix("</context>"))
    assert (facts["name"], facts["locales"], message) == ("New </context> name", ["en", "fr"], "Again")
    assert context.count("</context>") == 1


async def test_a_chat_changes_provider_from_turn_to_turn(storage_env, fake):
    fake.respond = lambda seen: Reply("Done.") if seen.step else step(read("a"), read("b"), thinking="Hm.")
    async with running_install(
        storage_env | fake.env("gemini") | fake.env("anthropic"), store="plain"
    ) as chat:
        session = None
        for model in ("claude-sonnet-5-5", "gemini-flash", "claude-opus-5-5"):
            turn = await chat.turn("Look", sessionId=session, model=model)
            session = turn.session_id
            assert (turn.ending["status"], "warning" in turn.events[0]) == ("done", False)
    assert [seen.provider for seen in fake.requests[::2]] == ["anthropic", "gemini", "anthropic"]
    assert len(fake.requests[-1].results) == 6


async def test_a_model_can_do_no_more_than_its_person(chat, fake):
    fake.respond = lambda seen: Reply("No.") if seen.step else step(write("a"), Call("publishSite"))
    await chat.turn("Go", token=await chat.token("viewer"), approval=AUTO)
    assert "updateStoreDocument" not in fake.requests[-1].tool_names
    assert errors(fake.requests[-1].results) == ["not_found", "not_found"]
    await chat.turn("Go", readOnly=True, approval=AUTO)
    assert errors(fake.requests[-1].results) == ["forbidden", "forbidden"]
    assert await chat.values("en/notes/a") is None


async def test_a_key_that_someone_changed_since_the_agent_read_it_is_not_overwritten(chat, fake):
    await chat.write("en/notes/a", {"title": "First", "size": 1})
    size = Call("updateStoreDocument", {"path": "en/notes/a", "values": {"size": 2}})
    fake.play(
        step(read("a")), step(write("a", "The agent's"), size), step(read("a")), step(write("a", "Both"))
    )
    fake.play(Reply("Done."))
    paused = await chat.turn("Go")
    await chat.write("en/notes/a", {"title": "A person's"}, token=await chat.token("editor"))
    await chat.turn(sessionId=paused.session_id, approval=AUTO)
    assert errors(fake.requests[-1].results) == [None, "conflict", None, None, None]
    assert await chat.values("en/notes/a") == {"title": "Both", "size": 2}


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({}, 400, '"message"'),
        ({"message": "  "}, 400, '"message"'),
        ({"message": "Hi", "mode": "poet"}, 400, "The modes are"),
        ({"message": "Hi", "sessionId": "ses_none"}, 404, "no session"),
        ({"message": "Hi", "storeId": "nowhere"}, 404, "nowhere"),
        ({"message": "Hi", "approval": {"mode": "never"}}, 400, "approval.mode"),
        ({"message": "Hi", "answer": {"callId": "c", "value": "allow"}}, 400, "not both"),
        ({"message": "x" * 200_001}, 400, "200000"),
        ({"message": "Hi", "model": "gemini-flash"}, 503, "GEMINI_API_KEY"),
    ],
)
async def test_a_bad_request_is_refused_before_any_session_or_model_call(chat, fake, body, status, words):
    response = await chat.send("POST", "/agent/demo", {"storeId": "plain", **body})
    assert (response.status_code, words in response.json()["message"]) == (status, True), response.text
    assert (await chat.send("GET", "/agent/demo/sessions?storeId=plain")).json()["sessions"] == []
    assert fake.requests == []


async def test_a_provider_s_failure_ends_the_stream_with_an_error_and_can_be_continued(chat, fake):
    fake.play(step(write("a")), *[Reply(status=500)] * 4, Reply("Done."))
    failed = await chat.turn("Go", approval=AUTO)
    assert (failed.ending["type"], len(failed.ending["usage"]["steps"])) == ("error", 1)
    rest = await chat.turn(sessionId=failed.session_id)
    assert (rest.text, rest.tools, rest.ending["changeId"]) == ("Done.", [], failed.ending["changeId"])


@on_firestore
async def test_firestore_s_limits_never_reach_a_history(storage_env, fake):
    deep = {"leaf": [["S", 1], ["M", 2]], "": 1, "__name__": 2}
    for _ in range(25):
        deep = {"inner": deep}
    huge = "€" * 400_000
    fake.play(step(Call("listCollections", deep), Call("listCollections", {"text": huge})), Reply("Done."))
    # Every summary fails, and saving must not depend on one.
    fake.respond = lambda seen: Reply("Still here.") if seen.tool_names else Reply(status=400)
    env = storage_env | fake.env("anthropic") | {"STOREWRIGHT_HISTORY_BYTES": "5000000"}
    async with running_install(env, store="plain") as chat:
        first = await chat.turn("Go")
    async with running_install(env | {"STOREWRIGHT_HISTORY_BYTES": "400000"}, store=None) as chat:
        second = await chat.turn("Again", storeId="plain", sessionId=first.session_id)
    assert (first.ending["status"], second.text) == ("done", "Still here.")
    calls = fake.requests[-1].body["messages"][1]["content"]
    assert [call["input"] for call in calls] == [deep, {"text": huge}]


async def test_each_turn_and_tool_call_logs_one_line_with_no_content(chat, fake, caplog):
    fake.play(step(write("private-name", "private title"), Call("privateTool")), Reply("private words"))
    with caplog.at_level(logging.INFO, "storewright.operations"):
        turn = await chat.turn("private request", approval=AUTO)
        await chat.tool("readStoreDocument", {"path": "en/notes/private-name"})
    texts = [record.message for record in caplog.records if record.name == "storewright.operations"]
    written, unknown, ended, lone = map(json.loads, texts)
    assert "private" not in "".join(texts)
    ids = {"sessionId": turn.session_id, "turnId": turn.events[0]["turnId"], "storeId": "plain"}
    assert all(ids.items() <= line.items() and line["ms"] >= 0 for line in (written, unknown, ended))
    assert (written["tool"], written["changeId"]) == ("updateStoreDocument", turn.ending["changeId"])
    assert (unknown["error"], ended["status"], ended["steps"]) == ("not_found", "done", 2)
    assert (lone["via"], "sessionId" in lone) == ("api", False)
