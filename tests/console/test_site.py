"""Editing on the page, in Chromium."""

import asyncio
import json
import re

from playwright.async_api import expect

from tests.fakes.providers import Call, Reply
from tests.support.script import step

HOME = "en/pages/home"


async def open_page(console, address):
    await console.go(f"site/{address}")
    await console.click("tablet width")
    await expect(console.preview.locator("h1")).to_be_visible()


async def retype(console, text, words):
    await text.click()
    await expect(console.preview.get_by_role("textbox", name="Text")).to_be_focused()
    await console.tab.keyboard.press("Control+a")
    await console.tab.keyboard.type(words)


async def finish(console):
    """Ends the typing, and waits for the page as the store then has it."""
    sheet = await console.tab.locator(".preview iframe:not(.waiting)").get_attribute("data-sheet")
    await console.tab.keyboard.press("Enter")
    await expect(console.tab.locator(f"[data-sheet='{sheet}']")).to_have_count(0)


async def test_text_is_typed_where_it_stands_whatever_value_it_comes_from(console, shop):
    tab, page = console.tab, console.preview
    dock = tab.get_by_role("region", name="Editing")
    await open_page(console, "page/home")
    await retype(console, page.locator("h1"), "Made <here>")
    await expect(dock).to_contain_text("In “Home”, in English")
    # A change from elsewhere takes neither the focus nor the words.
    await shop.write(HOME, {"articlesHeading": "From the agent"})
    await expect(tab.get_by_text("1 unpublished")).to_be_visible()
    await tab.keyboard.type(" & now")
    await retype(console, page.get_by_text("Fired twice"), "Fired thrice")
    await retype(console, page.locator(".card h3").first, "A listed mug")
    await retype(console, page.locator("header").get_by_text("Cart"), "Basket")
    await retype(console, page.locator("header .brand"), "Pebble")
    await retype(console, page.locator("header").get_by_text("About"), "Our story")
    await finish(console)
    await expect(page.get_by_text("From the agent")).to_be_visible()
    await expect(page.locator("footer")).to_contain_text("Our story")
    home = await shop.values(HOME)
    assert (home["hero"]["data"]["heading"], home["promises"][1]["heading"]) == (
        "Made <here> & now",
        "Fired thrice",
    )
    html = (await shop.api("/project/render", address="/"))["html"]
    assert all(words in html for words in (">A listed mug<", ">Basket<", ">Pebble<"))
    assert (await shop.values("en/pages/about"))["title"] == "About"
    french = (await shop.values("fr/pages/about"))["title"]
    assert (await shop.values("setup/web"))["nav"]["about"]["label"] == {"en": "Our story", "fr": french}

    await page.locator("header").get_by_text("Contact").click()
    await console.click("Remove from the menu")
    await expect(console.dialog).to_contain_text("Remove “Contact” from the menu?")
    await console.click("Remove", console.dialog)
    await expect(page.locator("header .site-menu a")).to_have_count(4)
    assert set((await shop.values("setup/web"))["nav"]) == {"products", "articles", "about"}

    await page.locator(".hero img").click()
    await console.click("Replace the picture")
    await console.dialog.get_by_role("button", name="kiln.svg").click()
    await tab.get_by_label("Description, for people").fill("The kiln")
    await expect(page.locator(".hero img")).to_have_attribute("alt", "The kiln")
    assert (await shop.values(HOME))["hero"]["data"]["image"]["src"] == "/files/kiln.svg"
    assert await console.serious_findings() == []


async def test_a_body_keeps_its_formatting_and_a_translation_gets_its_own_words(console, shop):
    tab, page = console.tab, console.preview
    before = (await shop.values("en/pages/about"))["body"]["value"]
    await open_page(console, "page/about")
    await page.get_by_text("Nothing wasted").click(position={"x": 1, "y": 12})
    await expect(tab.locator(".site-dock [contenteditable=true]")).to_be_focused()
    await tab.keyboard.type("Really: ")
    await expect(page.get_by_text("Really: Nothing wasted")).to_be_visible()
    assert (await shop.values("en/pages/about"))["body"]["value"] == before.replace(
        "Nothing", "Really: Nothing"
    )

    await shop.write("en/pages/care", {"title": "Care", "intro": "Wash it warm."})
    await open_page(console, "page/care?locale=fr")
    await retype(console, page.get_by_text("Wash it warm."), "Lavez à chaud.")
    await expect(tab.get_by_text("Editing starts its French translation")).to_be_visible()
    await tab.context.set_offline(True)
    await tab.keyboard.type("..")
    await tab.keyboard.press("Enter")
    await expect(tab.get_by_text("Not saved").first).to_be_visible()
    await expect(page.get_by_text("Lavez à chaud...")).to_be_visible()
    await tab.context.set_offline(False)
    await console.is_saved()
    assert await shop.values("fr/pages/care") == {"title": "Care", "intro": "Lavez à chaud..."}
    assert (await shop.values("en/pages/care"))["intro"] == "Wash it warm."


async def test_a_new_page_shows_what_is_typed_and_its_sections_are_added_moved_and_removed(console, shop):
    tab, page = console.tab, console.preview
    await open_page(console, "page/home")
    await console.click("New page")
    await console.dialog.get_by_label("Title").fill("Große Töpfe")
    await console.dialog.get_by_label("Add it to the menu").check()
    # While the front page still stands in, nothing offers to give it the new page's sections.
    held = asyncio.Queue()
    await tab.route("**/project/canvas", held.put)
    await console.click("Create")
    await expect(tab).to_have_url(re.compile("grosse-topfe"))
    await expect(tab.get_by_role("link", name="Page details")).to_have_count(0)
    await expect(tab.get_by_role("button", name="Add a section")).to_have_count(0)
    await tab.unroute("**/project/canvas")
    await expect(page.locator("h1")).to_have_text("Große Töpfe")
    await expect(page.locator("header .site-menu")).to_contain_text("Große Töpfe")
    await console.click("Add a section")
    assert await console.serious_findings() == []
    await console.click("Text", console.dialog)
    await tab.get_by_label("Heading", exact=True).fill("First")
    await expect(page.locator("main h2")).to_have_text(["First"])
    await console.click("Sections")
    await console.click("Add a section")
    await console.click("Call to action", console.dialog)
    await expect(page.locator("main h2")).to_have_count(2)
    await retype(console, page.locator("main h2").last, "Second")
    await finish(console)
    await console.click("Sections")
    await console.click("Move “Call to action” up")
    await expect(tab.get_by_role("button", name="Move “Call to action” up")).to_be_focused()
    await expect(page.locator("main h2")).to_have_text(["Second", "First"])
    await console.click("Remove “Text”")
    await console.click("Remove", console.dialog)
    await expect(page.locator("main h2")).to_have_text(["Second"])
    values = await shop.values("en/pages/grosse-topfe")
    assert (values["status"], [each["id"] for each in values["sections"]]) == (
        "published",
        ["call-to-action"],
    )

    await console.click("Add a section")
    await console.click("Entries of a collection", console.dialog)
    await tab.get_by_role("combobox", name="Collection").select_option(label="Products")
    await expect(page.locator("main")).to_contain_text("Everyday bowl")


async def test_a_templates_own_words_its_parts_and_its_code(console, shop):
    tab, page = console.tab, console.preview
    name = "general/pages/about"
    html = "<h1>{{title}}</h1><p>🙂 Hello</p><button>Bye</button>{{#each @nav}}<hr size=20>{{/each}}"
    await shop.ok("writeWebTemplate", {"schemaId": name, "html": html})
    await open_page(console, "page/about")
    await retype(console, page.get_by_text("Hello"), "Hi {{there}}")
    await page.get_by_role("button", name="Bye").focus()
    await tab.keyboard.press("Enter")
    await tab.keyboard.type(" for now")
    await finish(console)
    await expect(page.locator("main")).to_have_text("AboutHi {{there}}Bye for now")
    await page.locator("hr").first.click()
    await console.click("Change the design here")
    await console.click("Delete from the design")
    await expect(console.dialog).to_contain_text("This page shows it 4 times")
    await console.click("Delete", console.dialog)
    await expect(page.locator("hr")).to_have_count(0)
    await page.locator("h1").click()
    await console.click("Change the design here")
    await tab.get_by_role("link", name="Edit the code").click()
    await tab.get_by_role("textbox", name="HTML").press("Control+a")
    await tab.keyboard.press("Delete")
    await tab.keyboard.insert_text("<h1>By hand</h1>")
    await console.click("Save")
    await expect(page.locator("h1")).to_have_text("By hand")


async def test_the_assistant_knows_the_selected_part_and_the_preview_follows_links(console, shop, fake):
    tab, page = console.tab, console.preview
    await open_page(console, "page/about")
    await page.locator("h1").click()
    button = {"parentId": "activePage.rootNodeId", "html": '<button class="btn-primary">Subscribe</button>'}
    contact = {"document": {"type": "page", "id": "contact"}}
    fake.play(
        step(Call("site_insert_html", button)),
        Reply("Added."),
        step(Call("site_open_document", contact)),
        Reply("Open."),
    )
    await console.say('Add a primary button labeled "Subscribe".')
    await console.click("Allow")
    await expect(page.get_by_role("button", name="Subscribe")).to_be_visible()
    await console.hears("Added.")
    assert re.search(r"page:about#\w+", json.dumps(fake.requests[0].body))
    await console.say("Open the contact page")
    await console.hears("Open.")
    await expect(tab.get_by_label("Address")).to_have_value("/contact")

    await console.click("Click to select a part; turn off to follow links")
    await page.locator("header .site-menu").get_by_text("About").click()
    await expect(tab.get_by_label("Page or template")).to_have_value("page/about")
    await tab.go_back()
    await expect(tab.get_by_label("Address")).to_have_value("/contact")


async def test_typing_outlives_the_screen_and_never_lands_on_a_value_that_was_not_shown(console, shop):
    tab, page = console.tab, console.preview
    mug = "en/products/morning-mug"
    title = (await shop.values(mug))["title"]
    await open_page(console, "page/home")
    await retype(console, page.locator("h1"), "Left in mid-word")
    await tab.go_back()
    await expect(tab.get_by_text("1 unpublished")).to_be_visible()
    await open_page(console, "page/home")
    await expect(page.locator("h1")).to_have_text("Left in mid-word")

    await tab.route("**/project/live", lambda request: request.abort())
    await shop.write(mug, {"title": "A colleague's"})
    await retype(console, page.get_by_text(title), "Mine")
    await tab.keyboard.press("Enter")
    await expect(console.dialog.get_by_label("What you typed")).to_have_value("Mine")
    assert (await shop.values(mug))["title"] == "A colleague's"
