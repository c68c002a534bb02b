import pytest

from storewright.ai.tools.in_words import SENTENCES
from storewright.ai.tools.registry import tools_on
from storewright.content.comparison.plain_text import in_plain_text
from tests.fakes.providers.script import Call, Reply
from tests.support.comparison import differences_of

pytestmark = pytest.mark.anyio


async def card_of(chat, fake, name, args):
    fake.play(Reply(calls=[Call(name, args)]))
    return (await chat.turn("Go on", approval={"mode": "ask"})).card


async def test_a_card_says_what_its_rehearsed_writes_would_do_and_opens_into_them(chat, fake):
    fields = [{"key": "role", "kind": "text", "label": "Job title"}]
    card = await card_of(chat, fake, "writeSchema", {"id": "team", "fields": fields})
    assert card["title"] == "New set of fields: Team."
    of = card["review"]["of"]
    found = (await differences_of(chat, "schemas/team", **of))["schemas/team"]
    assert in_plain_text(found[0]) == "added Job title"
    assert await chat.values("schemas/team") is None
    colleague = await chat.token("owner")
    response = await chat.send("POST", "/project/review", {"storeId": chat.store, **of}, colleague)
    assert response.status_code == 404


async def test_cards_for_a_publish_and_an_undo_use_their_reviews(chat, fake):
    change = await chat.write("en/pages/team", {"title": "Our team"})
    assert (await card_of(chat, fake, "publishSite", {}))[
        "title"
    ] == "Publish to the live site: New page: Our team."
    card = await card_of(chat, fake, "undoChange", {"changeId": change["changeId"]})
    assert card["title"] == "Take back this change: New page: Our team."


async def test_a_call_that_cannot_be_rehearsed_has_a_plain_sentence(chat, fake):
    card = await card_of(chat, fake, "setStock", {"product": "mug", "sku": "MUG-S", "count": 12})
    assert card["title"] == "Set the stock of “mug” (MUG-S) to 12."
    tools = {name: tool for surface in ("agent", "mcp", "stdio") for name, tool in tools_on(surface).items()}
    assert {name for name, tool in tools.items() if tool.writes and not tool.rehearsable} == SENTENCES.keys()


async def test_a_card_says_that_a_whole_field_is_removed(chat, fake):
    await chat.write("fr/pages/accueil", {"title": "Accueil", "promises": [{"heading": "Cuit deux fois"}]})
    card = await card_of(chat, fake, "deleteStoreKeys", {"path": "fr/pages/accueil", "keys": ["promises"]})
    assert card["title"] == "Accueil (French): promises removed."
