"""What the person allows on a publish card is what goes, though the model gave no `reviewId`."""

import pytest

from tests.fakes.providers.script import Call, Reply
from tests.support.script import answer, step

pytestmark = pytest.mark.anyio

TEAM = "en/pages/team"


async def asked_to_publish(chat, fake, args=None):
    fake.play(step(Call("publishSite", args or {})), Reply("Done."))
    return await chat.turn("Publish")


async def test_what_a_colleague_writes_while_the_card_is_open_stays_behind(chat, fake):
    await chat.write(TEAM, {"title": "Our team"})
    asked = await asked_to_publish(chat, fake)
    await chat.write("en/pages/later", {"title": "Later"})
    assert (await chat.api("/project/review", **asked.card["review"]["of"]))["total"] == 1
    assert (await chat.turn(**answer(asked, "allow"))).tools == [("publishSite", "ok")]
    assert await chat.values(TEAM, "prod") == {"title": "Our team"}
    assert await chat.values("en/pages/later", "prod") is None


async def test_an_edit_of_what_the_card_shows_publishes_nothing(chat, fake):
    await chat.write(TEAM, {"title": "Our team"})
    asked = await asked_to_publish(chat, fake)
    await chat.write(TEAM, {"title": "Unseen"})
    assert (await chat.turn(**answer(asked, "allow"))).tools == [("publishSite", "error")]
    assert await chat.values(TEAM, "prod") is None


async def test_the_card_says_what_else_changes_and_what_breaks(chat, fake):
    await chat.write("en/pages/home", {"title": "Home"})
    await chat.ok("publishSite")
    await chat.api("/admin/create", path="templates/web/pages", values={"html": '<a href="/gone">Gone</a>'})
    await chat.write(TEAM, {"title": "Our team"})
    asked = await asked_to_publish(chat, fake, {"paths": [TEAM]})
    reasons = " ".join(asked.card["reasons"])
    assert "“Our team” needs the template of Pages. That also changes “Home”." in reasons
    assert 'The link to "/gone" leads nowhere' in reasons
    assert (await chat.turn(**answer(asked, "allow"))).tools == [("publishSite", "ok")]
