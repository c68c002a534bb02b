"""An agent goes back only through a card, and only as that card showed."""

import pytest

from tests.fakes.providers.script import Call, Reply

pytestmark = pytest.mark.anyio
TEAM = "en/pages/team"


async def allow(chat, fake, asked):
    fake.play(Reply("Done."))
    await chat.turn(sessionId=asked.session_id, answer={"callId": asked.card["callId"], "value": "allow"})


@pytest.mark.parametrize(
    ("name", "env", "lead"),
    [
        ("restoreStore", "demo", "Put the working copy back"),
        ("rollBackSite", "prod", "Roll the live site back"),
    ],
)
async def test_the_card_has_the_review_and_a_later_edit_is_not_lost(chat, fake, name, env, lead):
    async def ask():
        fake.play(Reply(calls=[Call(name, {"to": "start"})]))
        return await chat.turn("Go back", approval={"mode": "auto"})

    await chat.write(TEAM, {"title": "Our team"}, env=env)
    asked = await ask()
    assert asked.card["title"] == f"{lead}: Deleted page: Our team."
    await chat.write(TEAM, {"title": "A colleague's"}, env=env)
    await allow(chat, fake, asked)
    assert await chat.values(TEAM, env)
    await allow(chat, fake, await ask())
    assert await chat.values(TEAM, env) is None
