"""History's titles, filters, groups and undo, in Chromium."""

from playwright.async_api import expect

from tests.fakes.providers import Call, Reply
from tests.support.console import Console
from tests.support.script import step

MUG = "en/products/morning-mug"
ABOUT = "en/pages/about"


def card(console, title):
    return console.tab.locator("details.card", has=console.tab.get_by_text(title, exact=True)).last


async def test_history_filters_and_opens_a_group(console, shop):
    await shop.write(MUG, {"summary": "A mug"}, via="console")
    await shop.ok("publishSite", via="console")
    for number in range(3):
        await shop.write(ABOUT, {"title": f"About {number}"}, changeTitle=f"<i>Step {number}</i>")
    await console.go("history")
    titles = console.tab.locator("details.card > summary b")
    await expect(titles).to_have_text(
        ["<i>Step 2</i>, and 2 earlier changes", "Published Morning mug", "Edited Morning mug"]
    )
    await titles.first.click()
    await expect(card(console, "<i>Step 0</i>")).to_contain_text("Unpublished")
    assert await console.serious_findings() == []
    await console.tab.get_by_label("Entry").fill("Morning mug")
    await expect(titles).to_have_text(["Published Morning mug", "Edited Morning mug"])
    await console.tab.get_by_label("State").select_option("unpublished")
    await expect(console.tab.get_by_text("No changes match")).to_be_visible()


async def test_an_undo_says_what_it_left_and_is_marked_in_every_tab(console, shop):
    await shop.write(MUG, {"summary": "Mine"}, via="console", changeTitle="Mine")
    await shop.write(MUG, {"summary": "Theirs"}, via="console", changeTitle="Theirs")
    await console.go("history")
    other = Console(shop, await console.tab.context.new_page())
    await other.go("history")
    await card(other, "Theirs").get_by_text("Theirs").click()
    await expect(card(other, "Theirs").get_by_role("button", name="Undo")).to_be_visible()

    await card(console, "Mine").locator("summary").first.click()
    await console.click("Undo", card(console, "Mine"))
    await expect(console.dialog).to_contain_text("Nothing was undone")
    await console.click("Close", console.dialog)
    await card(console, "Mine").locator("summary").first.click()
    await card(console, "Theirs").locator("summary").first.click()
    await console.click("Undo", card(console, "Theirs"))
    await expect(card(other, "Theirs")).to_contain_text("Undone")
    await expect(other.tab.get_by_role("button", name="Undo")).to_have_count(0)


async def test_a_chat_does_not_offer_an_undo_twice(console, shop, fake):
    await console.tab.get_by_role("link", name="Open the chat").click()
    fake.play(step(Call("updateStoreDocument", {"path": MUG, "values": {"summary": "New"}})), Reply("Done."))
    await console.say("Reword the mug")
    await console.click("Allow")
    await console.click("Undo")
    await expect(console.log.get_by_text("Undone", exact=True)).to_be_visible()
    await console.tab.reload()
    await expect(console.log.get_by_text("Undone", exact=True)).to_be_visible()
    await expect(console.log.get_by_role("button", name="Undo")).to_have_count(0)
    titles = [change["title"] for change in (await shop.ok("listChanges"))["changes"]]
    assert titles == ["Undid “Reword the mug”", "Reword the mug"]
