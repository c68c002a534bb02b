"""The Site and Content workspaces, and the editors, in Chromium."""

import base64
import json
import re
import threading

from playwright.async_api import expect

from storewright import FIELD_KINDS
from tests.fakes.providers import Call, Reply
from tests.support.material import opened
from tests.support.script import step

GLAZE = "en/articles/finding-a-glaze"
TABLE = '<table><tbody><tr><td colspan="2" class="wide">Ash</td></tr></tbody></table>'
IMAGES = (
    '<p><img src="/files/jug.svg" alt="A jug" width="80"><img src="https://example.com/a.png" alt="Far"></p>'
)


async def test_the_articles_site_example_and_the_selected_node(console, shop, fake):
    await console.go("site/page/about")
    await console.point_at("h1")
    await expect(console.tab.locator(".inspector")).to_contain_text("This page")
    button = {"parentId": "activePage.rootNodeId", "html": '<button class="btn-primary">Subscribe</button>'}
    fake.play(step(Call("site_insert_html", button)), Reply("Added."))
    await console.say('Add a primary button labeled "Subscribe".')
    await console.click("Allow")
    await expect(console.preview.get_by_role("button", name="Subscribe")).to_be_visible()
    await console.hears("What changed")
    assert re.search(r"page:about#\w+", json.dumps(fake.requests[0].body))

    await console.point_at("h1")
    await console.click("Edit text")
    await console.dialog.get_by_label("Text").fill("Who we are")
    await console.click("Save")
    await expect(console.preview.locator("h1")).to_have_text("Who we are")
    assert (await shop.values("en/pages/about"))["title"] == "Who we are"
    assert "uid=" not in (await shop.ok("renderPage", {"address": "/about"}))["html"]


async def test_a_snapshot_measures_the_real_layout(console, shop, fake):
    html = """<div style="width: 900px; height: 300px; background: #f00">Wide</div>
    <img src="/files/gone.png" alt="Gone"><img src="/files/jug.svg" alt="Jug"><p style="opacity: 0">Unseen</p>"""
    await shop.ok("writeWebTemplate", {"schemaId": "general/pages/about", "html": html})
    await console.go("site")
    fake.play(
        step(Call("site_open_document", {"document": {"type": "page", "id": "about"}})),
        step(Call("site_render_snapshot", {"breakpointId": "mobile"})),
        Reply("Seen."),
    )
    await console.say("Look")
    await console.hears("Seen.")
    _, result = fake.requests[-1].results[-1]
    own = [each for each in result["warnings"] if each["nodeId"].startswith("page:about#")]
    assert [each["type"] for each in own] == ["overflow", "broken-image", "invisible"]
    assert result["layout"]["scrollWidth"] == 900
    assert "Wide" in (await shop.ok("site_get_node_html", {"nodeId": own[0]["nodeId"]}))["html"]
    box = next(each for each in result["nodes"] if each["nodeId"] == own[0]["nodeId"])
    (data,) = re.findall(r'"data": "([^"]{500,})"', json.dumps(fake.requests[-1].body))
    image = opened(base64.b64decode(data)).convert("RGB")
    red, green, _ = image.getpixel((200, box["y"] + 150))
    assert (image.width, red > 240, green < 20) == (result["layout"]["width"], True, True)


async def test_the_articles_content_example_and_typing_survives_the_agents_edit(console, shop, fake):
    tab, hold = console.tab, threading.Event()
    await shop.write("en/articles/42", {"title": "The answer", "status": "draft"})
    await console.go("content/articles/en/finding-a-glaze")
    edit = {"documentId": "articles/finding-a-glaze", "fieldId": "summary", "value": "By the agent"}
    fake.play(
        step(Call("content_read_document", {"document": {"type": "collectionEntry", "id": "42"}})),
        lambda seen: Reply(seen.results[0][1]["title"]),
        step(Call("content_set_document_field", edit)),
        step(
            Call("content_set_document_field", edit | {"value": "By the agent, again"}),
            text="Wait.",
            hold=hold,
        ),
        Reply("Written."),
    )
    await console.say("What is the title of entry 42?")
    await console.hears("The answer")
    await console.say("Write a summary")
    await console.click("Allow")
    await expect(tab.get_by_label("Summary")).to_have_value("By the agent")
    title = tab.get_by_label("Title", exact=True)
    await title.fill("Typed ")
    hold.set()
    await tab.keyboard.type("while the agent wrote", delay=40)
    await expect(tab.get_by_label("Summary")).to_have_value("By the agent, again")
    await tab.keyboard.type("!")
    await console.is_saved()
    values = await shop.values(GLAZE)
    assert (values["title"], values["summary"]) == ("Typed while the agent wrote!", "By the agent, again")


async def test_rich_text_keeps_tables_and_images_and_one_entry_is_published_alone(console, shop):
    tab = console.tab
    await shop.write(GLAZE, {"body": {"type": "html", "value": f"<p>Start</p>{TABLE}{IMAGES}"}})
    await shop.write("en/pages/about", {"title": "Not yet"})
    await console.go("content/articles")
    await tab.get_by_role("link", name=(await shop.values(GLAZE))["title"]).click()
    await tab.locator("[contenteditable=true]").get_by_text("Start").click()
    await tab.keyboard.press("End")
    await console.click("Bold")
    await tab.keyboard.type("ed <3")
    await console.is_saved()
    assert (await shop.values(GLAZE))["body"]["value"] == f"<p>Start<b>ed &lt;3</b></p>{TABLE}{IMAGES}"
    await console.click("Publish entry")
    await console.click("Publish 1 document")
    await expect(tab.get_by_text("1 unpublished")).to_be_visible()
    assert await shop.values(GLAZE, "prod") == await shop.values(GLAZE)


async def test_collections_show_in_their_groups_columns_and_order_and_entries_are_translated(console, shop):
    tab = console.tab
    fields = [
        {"key": "title", "kind": "text"},
        {"key": "order", "kind": "number"},
        {"key": "age", "kind": "number"},
    ]
    await shop.ok("writeSchema", {"id": "team", "fields": fields})
    await shop.ok("registerCollection", {"key": "team", "columns": ["title", "age"], "reorder": True})
    await shop.ok("writeDataGroups", {"groups": [{"name": "People", "members": ["team"]}]})
    await shop.write("en/team/first", {"title": "First", "age": 30})
    await console.go("content/team")
    await expect(tab.locator(".list h2")).to_have_text(["Collections", "People"])
    await console.click("New entry")
    await console.dialog.get_by_label("Title").fill("Second")
    await console.click("Create")
    await tab.get_by_label("Status").select_option("published")
    await tab.get_by_role("link", name="FR", exact=True).click()
    await expect(tab.get_by_text("Not translated yet")).to_be_visible()
    await tab.get_by_label("Title", exact=True).fill("Deuxième")
    await console.is_saved()
    assert await shop.values("fr/team/second") == {"title": "Deuxième", "status": "published"}
    await console.go("content/team/en")
    await console.click("Move Second up")
    await expect(tab.locator("tbody tr")).to_have_text(["Second", "First30"])


async def test_each_editor_has_its_own_agent_which_sees_what_is_unsaved(console, shop, fake):
    tab = console.tab
    await console.go("elements/hero")
    await expect(console.preview.locator("h1")).to_be_visible()
    await tab.get_by_role("textbox", name="HTML").fill("<h1>Typed</h1>")
    fake.play(
        step(Call("writeElement", {"edits": [{"search": "Typed", "replace": "Typed, then mended"}]})),
        Reply("Done."),
    )
    await console.say("Mend it")
    await console.click("Allow")
    await expect(console.preview.locator("h1")).to_have_text("Typed, then mended")
    await expect(tab.get_by_role("textbox", name="HTML")).to_have_value("<h1>Typed, then mended</h1>")

    await console.go("emails/invoice")
    await tab.get_by_role("textbox", name="HTML").fill("{{#if}")
    await console.click("Save")
    await expect(tab.locator(".work .problem").first).not_to_be_empty()
    await tab.get_by_role("link", name="Schemas").click()
    await console.click("Discard them")
    await expect(tab.get_by_role("region", name="Schema assistant")).to_be_visible()
    await console.click("Add a field")
    await tab.get_by_label("Key", exact=True).last.fill("subtitle")
    await console.click("Save")
    await console.is_saved()
    assert (await shop.values("schemas/articles"))["fields"][-1] == {"key": "subtitle", "kind": "text"}


async def test_an_accent_does_not_split_a_new_entrys_id(console, shop):
    await console.go("content/pages")
    await console.click("New entry")
    await console.dialog.get_by_label("Title").fill("Crème brûlée")
    await console.click("Create")
    await expect(console.tab.get_by_label("Status")).to_be_visible()
    assert (await shop.values("en/pages/creme-brulee"))["title"] == "Crème brûlée"


async def test_the_schema_editor_offers_every_kind_of_field(console):
    await console.go("schemas/products")
    await expect(console.tab.get_by_label("Kind").first.locator("option")).to_have_text(list(FIELD_KINDS))
