"""Placing an element brings its script to pages that did not have it."""

from tests.fakes.providers import Call, Reply
from tests.support.script import AUTO, answer, step

TRACKER = {"html": "<p></p>", "js": "track()"}


def checkout(html, **options):
    return Call("writeWebTemplate", {"schemaId": "checkout", "html": html, **options})


async def test_placing_it_in_any_template_asks_once(chat, fake):
    await chat.write("elements/tracker", TRACKER)
    await chat.write("elements/badge", {"html": '{{element "tracker"}}'})
    placed = '{{element "badge"}}'
    fake.play(step(checkout(placed)), step(checkout(f"<h1>Pay</h1>{placed}", baseVersion=1)), Reply("Done."))
    paused = await chat.turn("Go", approval=AUTO)
    assert paused.card["reasons"] == [
        "It puts the element “Tracker”, which has a script, in the page template “Checkout”."
    ]
    assert await chat.values("templates/web/checkout") is None
    allowed = await chat.turn(**answer(paused, "allow"))
    assert allowed.tools == [("writeWebTemplate", "ok")] * 2


async def test_an_element_that_the_turn_made_has_one_card(chat, fake):
    element = Call("updateStoreDocument", {"path": "elements/tracker", "values": TRACKER})
    fake.play(step(element), step(checkout('{{element "tracker"}}')), Reply("Done."))
    paused = await chat.turn("Go", approval=AUTO)
    allowed = await chat.turn(**answer(paused, "allow"))
    assert allowed.tools == [("updateStoreDocument", "ok"), ("writeWebTemplate", "ok")]


def placing(path, element="badge", **values):
    sections = [{"type": "element", "id": element, "data": {}}]
    values = {"title": "About", "sections": sections, **values}
    return Call("updateStoreDocument", {"path": path, "values": values})


async def test_placing_it_in_an_entry_asks_once_for_all_its_locales(chat, fake):
    await chat.write("elements/tracker", TRACKER)
    await chat.write("elements/badge", {"html": '{{element "tracker"}}'})
    await chat.write("schemas/pages", {"fields.2": {"key": "sections", "kind": "list"}})
    fake.play(step(placing("en/pages/about")), step(placing("fr/pages/about")), Reply("Done."))
    paused = await chat.turn("Go", approval=AUTO)
    assert paused.card["reasons"] == [
        "It puts the element “Tracker”, which has a script, in the page “About”."
    ]
    assert await chat.values("en/pages/about") is None
    allowed = await chat.turn(**answer(paused, "allow"))
    assert allowed.tools == [("updateStoreDocument", "ok")] * 2


async def test_an_element_with_no_script_is_placed_in_an_entry_unasked(chat, fake):
    await chat.write("elements/badge", {"html": "<p>New</p>"})
    await chat.write("schemas/pages", {"fields.2": {"key": "sections", "kind": "list"}})
    fake.play(step(placing("en/pages/about")), Reply("Done."))
    assert (await chat.turn("Go", approval=AUTO)).tools == [("updateStoreDocument", "ok")]
