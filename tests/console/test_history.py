"""History's titles, filters, groups, undo and ways back, in Chromium."""

from playwright.async_api import expect

from storewright.core.jobs import leases
from tests.core.jobs.editions import another_instance
from tests.support.bulk import one_change
from tests.support.console import Console
from tests.support.entries import MUG

ABOUT = "en/pages/about"


def row(console, title):
    return console.tab.locator(".history-row", has=console.tab.get_by_text(title, exact=True)).last


async def toggle(console, title):
    await row(console, title).locator("summary").first.click()


async def test_history_filters_opens_a_group_and_publishes_one_change(console, shop):
    tab = console.tab
    await shop.write(MUG, {"summary": "A mug"}, via="console")
    await shop.ok("publishSite", via="console")
    for number in range(3):
        await shop.write(ABOUT, {"title": f"About {number}"}, changeTitle=f"<i>Step {number}</i>")
    await console.go("history")
    titles = tab.locator(".history-row > summary b")
    await expect(titles).to_have_text(
        ["<i>Step 2</i>, and 2 earlier changes", "Published Morning mug", "Edited Morning mug"]
    )
    await titles.first.click()
    await expect(row(console, "<i>Step 0</i>")).to_contain_text("Unpublished")
    # A run that grows stays open.
    await shop.write("en/pages/contact", {"title": "Write to us"}, changeTitle="Contact")
    await toggle(console, "Contact")
    assert await console.serious_findings() == []
    await console.click("Publish this change")
    await console.click("Publish now")
    await expect(row(console, "Contact")).to_contain_text("Live")
    assert (await shop.values(ABOUT, "prod"))["title"] != "About 2"

    await toggle(console, "Edited Morning mug")
    await row(console, "Edited Morning mug").get_by_role("link", name="Its history").click()
    await tab.reload()
    await expect(titles).to_have_text(["Published Morning mug", "Edited Morning mug"])
    await tab.get_by_label("State").select_option("unpublished")
    await expect(tab.get_by_text("No changes match")).to_be_visible()
    await console.click("Only Morning mug")
    await console.dialog.get_by_role("button", name=(await shop.values(ABOUT))["title"]).click()
    await expect(titles).to_have_count(3)


async def test_an_undo_says_what_it_left_and_is_marked_in_every_tab(console, shop):
    await shop.write(MUG, {"summary": "Mine"}, via="console", changeTitle="First")
    await shop.write(MUG, {"summary": "Theirs"}, via="console", changeTitle="Second")
    await console.go("history")
    other = Console(shop, await console.tab.context.new_page())
    await other.go("history")
    await toggle(other, "Second")
    await expect(other.tab.get_by_role("button", name="Undo")).to_be_visible()

    await toggle(console, "First")
    await console.click("Undo", row(console, "First"))
    await expect(console.dialog).to_contain_text("Nothing was undone")
    await console.click("Close", console.dialog)
    await toggle(console, "Second")
    await console.click("Undo", row(console, "Second"))
    await expect(row(other, "Second")).to_contain_text("Undone")
    await expect(other.tab.get_by_role("button", name="Undo")).to_have_count(0)


async def test_history_restores_discards_and_rolls_back(console, shop):
    tab = console.tab
    made = (await shop.values(ABOUT))["title"]
    await shop.write(ABOUT, {"title": "Published"}, via="console")
    await shop.ok("publishSite", via="console")
    await shop.write(ABOUT, {"title": "Kept"}, via="console", changeTitle="Keep this")
    await shop.write("en/pages/team", {"title": "Our team"}, via="console")
    await console.go("history")

    await toggle(console, "Keep this")
    await console.click("Restore to here")
    await expect(console.dialog).to_contain_text("Our team")
    assert await console.serious_findings() == []
    # What a colleague does while the review is open is shown before it is taken back.
    await shop.write("en/pages/late", {"title": "A late page"})
    await console.click("Restore")
    await expect(console.dialog).to_contain_text("A late page")
    await expect(console.dialog.get_by_role("alert")).to_contain_text("nothing was done")
    await console.click("Restore")
    await expect(tab.get_by_text("Restored to just after “Keep this”")).to_be_visible()

    await console.click("Discard unpublished work")
    await console.click("Discard")
    await expect(tab.get_by_text("Everything is live")).to_be_visible()
    assert (await shop.values(ABOUT))["title"] == "Published"
    await console.click("Undo", tab.locator(".toast", has_text="discarded"))
    await expect(tab.get_by_text("1 unpublished")).to_be_visible()

    await console.click("Restore to a time")
    await console.dialog.get_by_label("Time").fill("2001-01-01T10:00")
    await console.click("Review")
    await expect(console.dialog).to_contain_text("did not exist yet")
    await console.click("Close")

    await tab.get_by_role("link", name="Editions of the live site").click()
    await console.click("Roll back to this")
    await console.click("Roll back")
    await expect(tab.get_by_role("dialog")).to_have_count(0)
    assert [(await shop.values(ABOUT, env))["title"] for env in ("demo", "prod")] == ["Kept", made]


async def test_an_unfinished_publish_is_shown_and_stopped(console, shop, storage_env, monkeypatch):
    tab = console.tab
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0)
    await console.go("history")
    await one_change(shop, 60, "chg_many")
    async with another_instance(shop, storage_env) as other:
        other.backend.documents.dies_after(3)
        await other.refused("unavailable", "publishSite")
    await expect(tab.locator("header.top").get_by_role("progressbar", name="Publishing")).to_be_visible()
    await console.click("Stop")
    await console.click("Stop it")
    await expect(tab.get_by_role("progressbar")).to_have_count(0)
    await expect(tab.get_by_text("60 unpublished")).to_be_visible()


async def test_a_viewer_reads_and_is_offered_nothing_else(console, shop):
    tab = console.tab
    await shop.write(MUG, {"summary": "New"}, changeTitle="Reword")
    await console.click("Sign out")
    await tab.get_by_label("Access token").fill(await shop.token("viewer"))
    await console.click("Sign in")
    await expect(tab.locator(".overview-figure")).to_have_text("$0.00")
    await expect(tab.get_by_role("heading", name="Sales")).to_have_count(0)
    await console.go("history")
    await toggle(console, "Reword")
    await expect(tab.locator(".screen button")).to_have_text(["Choose an entry…", "Before and after"])
    await console.click("Review")
    await expect(console.dialog).to_contain_text("You may not publish")
