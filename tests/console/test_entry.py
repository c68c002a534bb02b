"""One entry's screen: its life from a draft to a deletion, its languages, and working in it together."""

import threading

import pytest
from playwright.async_api import expect

from tests.fakes.providers import Call, Reply
from tests.support.browser import open_tab
from tests.support.console import Console
from tests.support.entries import MUG, TASSE
from tests.support.script import step

pytestmark = pytest.mark.anyio

GLAZE = "en/articles/finding-a-glaze"


def box(tab, label):
    return tab.get_by_label(label, exact=True)


def badge(tab):
    return tab.locator(".entry-bar .badge")


async def more(console, action):
    await console.click("More actions", console.tab.locator(".entry-bar"))
    await console.click(action)


async def create(console, title):
    await console.click("New entry")
    await box(console.dialog, "Title").fill(title)
    await console.click("Create")
    await expect(console.tab.locator(".entry-bar h2")).to_have_text(title)


async def test_an_entry_from_its_draft_to_its_deletion(console, shop):
    tab = console.tab
    path = "en/articles/grosse-topfe-fur-lodz"
    await shop.write("en/pages/about", {"title": "Not yet"})
    await console.go("content/articles")
    await create(console, "Große Töpfe für Łódź")
    await expect(tab.get_by_text("/articles/grosse-topfe-fur-lodz").first).to_be_visible()
    await expect(box(tab, "Date")).to_have_attribute("aria-required", "true")

    await console.click("Publish entry")
    await expect(tab.get_by_text("First complete: Date.")).to_be_visible()
    await box(tab, "Date").fill("2027-03-01")
    await console.click("Publish entry")
    await console.click("Close", console.dialog)
    await expect(box(tab, "Status")).to_have_value("draft")

    await tab.get_by_role("link", name="French").click()
    await expect(tab.get_by_text("This entry is a draft")).to_be_visible()
    await box(tab, "Title").fill("Grands pots")
    await expect(tab.locator(".fields-source").first).to_contain_text("Große Töpfe")
    await console.click("Change the address")
    await box(tab, "Last part of the address").fill("a-la-recherche-d-un-email")
    await console.click("Change", console.dialog)
    await expect(console.dialog).to_contain_text("Another page has this address")
    await console.click("Make it from the title")
    await expect(box(tab, "Last part of the address")).to_have_value("grands-pots")
    await console.click("Change", console.dialog)
    await expect(tab.get_by_role("dialog")).to_have_count(0)
    assert "status" not in await shop.values(path.replace("en/", "fr/"))

    await console.click("Publish entry")
    await console.click("Publish now")
    await expect(badge(tab)).to_have_text("Live")
    await expect(tab.get_by_text("1 unpublished")).to_be_visible()
    assert "Grands pots" in (await shop.page("/fr/articles/grands-pots")).text

    await shop.write(path, {"title": "Pots"})
    await expect(tab.get_by_text("Changed since it was translated")).to_be_visible()
    await expect(badge(tab)).to_have_text("Changes not live")
    await tab.get_by_role("link", name="English").click()
    await expect(box(tab, "Title")).to_have_value("Pots")
    await more(console, "Earlier versions")
    await console.dialog.locator("summary").nth(1).click()
    await expect(box(console.dialog, "Title")).to_have_value("Große Töpfe für Łódź")
    assert await console.serious_findings() == []
    await console.click("Restore this version")
    await expect(badge(tab)).to_have_text("Live")

    await tab.set_viewport_size({"width": 390, "height": 700})
    await box(tab, "Title in search results").focus()
    await expect(box(tab, "Status")).to_be_in_viewport(ratio=1)
    await more(console, "Duplicate")
    await console.click("Duplicate", console.dialog)
    await expect(tab.get_by_role("dialog")).to_have_count(0)
    await expect(box(tab, "Title")).to_have_value("Große Töpfe für Łódź (copy)")
    await more(console, "Delete this entry")
    await console.click("Delete", console.dialog)
    await expect(tab.get_by_role("button", name="New entry")).to_be_visible()
    copies = [f"{locale}/articles/grosse-topfe-fur-lodz-copy" for locale in ("en", "fr")]
    assert [await shop.values(each) for each in copies] == [None, None]


async def test_a_new_french_entry_a_schedule_and_the_front_page(console, shop):
    tab = console.tab
    await shop.write("setup/web", {"timeZone": "America/New_York"})
    await console.go("content/pages/fr")
    await create(console, "やきもの")
    await expect(tab.get_by_text("only on the French site")).to_be_visible()
    assert await shop.values("en/pages/yakimono") is None
    await box(tab, "Status").select_option("scheduled")
    await expect(console.dialog).to_contain_text("Time in America/New York")
    # An hour after the clocks have gone forward.
    await box(console.dialog, "Visible from").fill("2037-03-08T04:00")
    await console.click("Schedule", console.dialog)
    await expect(box(tab, "Status")).to_have_value("scheduled")
    await console.is_saved()
    assert (await shop.values("fr/pages/yakimono"))["publishAt"] == "2037-03-08T08:00:00.000Z"
    await shop.write("fr/pages/yakimono", {"publishAt": "2037-03-01T00:30:00+01:00"})
    await expect(box(tab, "Visible from")).to_have_value("2037-02-28T18:30")
    await console.click("Preview")
    await expect(console.preview.get_by_role("heading", level=1)).to_have_text("やきもの")

    await console.go("content/pages/en/home")
    await box(tab, "Status").select_option("draft")
    await expect(tab.locator(".toast")).to_contain_text("as the front page")
    await expect(badge(tab)).to_have_text("Still live")
    await expect(tab.get_by_role("button", name="Take off the site")).to_be_visible()
    await console.go("content/pages/en/nothing")
    await expect(tab.get_by_text("This entry is not there")).to_be_visible()


async def test_a_form_that_was_opened_earlier_puts_nothing_old_back(console, shop):
    tab = console.tab
    await shop.ok("deleteStoreDocument", {"path": TASSE})
    await console.go("content/products/fr/morning-mug")
    await expect(tab.get_by_text("Not translated yet")).to_be_visible()
    await tab.route("**/project/live", lambda route: route.abort())
    variants = [{"sku": "MUG-S", "price": 99}, {"sku": "MUG-L", "price": 29}, {"sku": "MUG-XL", "price": 35}]
    variants = [
        old | new for old, new in zip([*(await shop.values(MUG))["variants"], {}], variants, strict=True)
    ]
    await shop.write(MUG, {"variants": variants, "featured": False})
    large = tab.locator(".entry-variant").nth(1).get_by_role("textbox").first
    await large.fill("13")
    await tab.get_by_label("Description, for people").first.fill("Une tasse")
    await console.is_saved()
    english, french = await shop.values(MUG), await shop.values(TASSE)
    assert [each["price"] for each in english["variants"]] == [99, 13, 35]
    assert (english["featured"], french["image"]["alt"], french["imageAlt"]) == (
        False,
        "Une tasse",
        "Une tasse",
    )
    assert english["image"]["alt"] != "Une tasse"


async def test_two_browsers_and_the_assistant_a_cut_network_and_a_deletion(console, shop, fake, browser):
    tab = console.tab
    hold = threading.Event()
    await shop.write(GLAZE, {"body.value": "<p>One.</p><p>Two.</p>"}, rev=1)
    await console.go("content/articles/en/finding-a-glaze")
    edit = {"documentId": "articles/finding-a-glaze", "fieldId": "summary", "value": "By the assistant"}
    fake.play(
        step(Call("content_set_document_field", edit)),
        step(Call("content_set_document_field", edit | {"value": "Again"}), text="Wait.", hold=hold),
        Reply("Written."),
    )

    async def type_after(page, words, typed):
        await page.locator("[contenteditable=true] p", has_text=words).click()
        await page.keyboard.press("End")
        await page.keyboard.type(typed, delay=30)

    async with open_tab(browser) as other:
        colleague = await Console.signed_in(shop, other)
        await colleague.go("content/articles/en/finding-a-glaze")
        await type_after(other, "Two.", " Hers.")
        await expect(tab.locator(".presence").first).to_contain_text("in Text")
        await console.say("Write a summary")
        # The first turn loads the provider's library.
        await tab.get_by_role("button", name="Allow", exact=True).click(timeout=120_000)
        await expect(box(other, "Summary")).to_have_value("By the assistant")

        await other.context.set_offline(True)
        await other.keyboard.type(" Offline.")
        await expect(other.get_by_role("alert")).to_contain_text("kept in this browser")
        await type_after(tab, "One.", " His")
        hold.set()
        await tab.keyboard.type(", while the assistant wrote", delay=60)
        await expect(box(tab, "Summary")).to_have_value("Again")
        await tab.keyboard.type(".")
        await console.is_saved()
        await other.context.set_offline(False)
        paragraphs = ["One. His, while the assistant wrote.", "Two. Hers. Offline."]
        for page in (tab, other):
            await expect(page.locator("[contenteditable=true] p")).to_have_text(paragraphs)
        assert (await shop.values(GLAZE))["body"]["value"] == "<p>{}</p><p>{}</p>".format(*paragraphs)

        await more(console, "Delete this entry")
        await console.click("Delete", console.dialog)
        await expect(other.get_by_text("This entry has been deleted")).to_be_visible()
        await box(other, "Title").fill("Too late")
        await expect(other.get_by_text("so your edits are not saved")).to_be_visible()
        assert await shop.values(GLAZE) is None
        await console.click("Undo", tab.locator(".toasts"))
        await colleague.is_saved()
    values = await shop.values(GLAZE)
    assert (values["title"], values["summary"]) == ("Too late", "Again")
