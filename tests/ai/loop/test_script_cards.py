"""A script's card is judged from what it staged, and exactly that is saved."""

import pytest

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
    assert asked.card["reasons"] == [f"It deletes {TEAM}."]
    await allow(chat, fake, asked)
    assert await chat.values(TEAM) is None


async def test_a_read_only_turn_may_read_and_not_write(chat, fake):
    assert (await ask(chat, fake, "return 1;", Reply("One."), readOnly=True)).tools == [("runScript", "ok")]
    assert (await ask(chat, fake, RETITLE, Reply("No."), readOnly=True)).tools == [("runScript", "error")]
    assert await chat.values(TEAM) is None
