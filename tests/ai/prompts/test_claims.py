"""What the rules say in words, where no example of theirs shows it."""

from tests.core.render.test_rule_examples import call_of, examples


async def test_a_new_store_has_no_layout_to_read(store):
    await store.refused("not_found", "readWebTemplate", {"schemaId": "layout"})


async def test_an_editor_can_change_a_placed_frame_but_not_its_host(shop):
    name, args, _ = next(call_of(*each) for each in examples("embeds") if "calendarId" in each[1])
    await shop.ok(name, args)
    await shop.write("en/pages/home", {"hero": None})
    await shop.write("en/pages/home", {"hero": {"type": "element", "id": "calendar", "data": args["sample"]}})
    change = {"path": "en/pages/home", "values": {"hero.data.calendarId": 'x" y'}}
    assert (await shop.tool("updateStoreDocument", change, token=await shop.token("editor")))["ok"]
    html = (await shop.ok("renderPage", {"address": "/"}))["html"]
    assert '<iframe src="https://calendar.example.com/embed/x' in html
    assert 'x" y' not in html
