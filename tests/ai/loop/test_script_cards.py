"""A script's card is judged from what it staged, and exactly that is saved."""

import pytest

from storewright.core.scripts import runs
from tests.fakes.providers.script import Call, Reply
from tests.support.scripting import script

pytestmark = pytest.mark.anyio
TEAM = "en/pages/team"
RETITLE = f'await store.update("{TEAM}", {{ title: `Team ${{Math.random()}}` }});'


async def ask(chat, fake, body, *then, mode="ask", **options):
    fake.play(Reply(calls=[Call("runScript", script(body))]), *then)
    return await chat.turn("Do it", approval={"mode": mode}, **options)


async def allow(chat, fake, asked):
    fake.play(Reply("Done."))
    await chat.turn(sessionId=asked.session_id, answer={"callId": asked.card["callId"], "value": "allow"})


async def test_what_is_saved_is_what_the_card_showed(chat, fake):
    asked = await ask(chat, fake, RETITLE)
    assert asked.card["reasons"] == ["It is this chat's first change."]
    assert await chat.values(TEAM) is None
    await allow(chat, fake, asked)
    assert asked.card["title"] == f"Run a script: New page: {(await chat.values(TEAM))['title']}."


async def test_only_its_writes_ask(chat, fake):
    assert not (await ask(chat, fake, RETITLE, Reply("Done."), mode="auto")).of("interactive")
    read = await ask(chat, fake, f'return store.read("{TEAM}");', Reply("Done."))
    assert (read.of("interactive"), read.tools) == ([], [("runScript", "ok")])
    asked = await ask(chat, fake, f'await store.remove("{TEAM}");', mode="auto")
    assert asked.card["reasons"] == [f"It deletes the page “{(await chat.values(TEAM))['title']}”."]
    await allow(chat, fake, asked)
    assert await chat.values(TEAM) is None


async def test_what_needed_no_card_is_not_run_a_second_time(chat, fake, monkeypatch):
    started = []
    running = runs.Running
    monkeypatch.setattr(runs, "Running", lambda *args: started.append(1) or running(*args))
    await ask(chat, fake, RETITLE, Reply("Done."), mode="auto")
    assert await chat.values(TEAM)
    assert started == [1]


async def test_a_read_only_turn_may_read_and_not_write(chat, fake):
    assert (await ask(chat, fake, "return 1;", Reply("One."), readOnly=True)).tools == [("runScript", "ok")]
    assert (await ask(chat, fake, RETITLE, Reply("No."), readOnly=True)).tools == [("runScript", "error")]
    assert await chat.values(TEAM) is None


async def test_an_allowed_script_that_writes_the_brief_after_outside_text_asks(chat, fake):
    body = 'await store.update("setup/brief", { notes: { a: `Say ${Math.random()}` } });'
    fake.play(Reply(calls=[Call("runScript", script(body))]))
    attached = [{"name": "page.txt", "mimeType": "text/plain", "data": "SGVsbG8="}]
    asked = await chat.turn("Go", approval={"mode": "auto", "allowed": ["runScript"]}, attachments=attached)
    assert "brief" in asked.card["title"]
    await allow(chat, fake, asked)
    assert (await chat.values("setup/brief"))["notes"]["a"] in asked.card["reasons"][0]
