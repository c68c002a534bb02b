"""Restoring, discarding and rolling back from History, in Chromium."""

from playwright.async_api import expect

ABOUT = "en/pages/about"


async def test_history_restores_discards_and_rolls_back(console, shop):
    made = (await shop.values(ABOUT))["title"]
    await shop.write(ABOUT, {"title": "Published"}, via="console")
    await shop.ok("publishSite", via="console")
    await shop.write(ABOUT, {"title": "Kept"}, via="console", changeTitle="Keep this")
    await shop.write("en/pages/team", {"title": "Our team"}, via="console")
    await console.go("history")
    dialogs = console.tab.get_by_role("dialog")

    await console.tab.get_by_text("Keep this", exact=True).click()
    await console.click("Restore to here")
    await expect(console.dialog).to_contain_text("Our team")
    assert await console.serious_findings() == []
    # What a colleague does while the review is open is shown before it is taken back.
    await shop.write("en/pages/late", {"title": "A late page"})
    await console.click("Restore 1 document")
    await expect(console.dialog).to_contain_text("A late page")
    await console.click("Restore 2 documents")
    await expect(console.tab.get_by_text("Restored to just after “Keep this”")).to_be_visible()

    await console.click("Discard unpublished work")
    await console.click("Restore 1 document")
    await expect(dialogs).to_have_count(0)
    assert (await shop.values(ABOUT))["title"] == "Published"

    await console.click("Editions of the live site")
    await console.click("Roll back to this")
    await console.click("Roll back 1 document")
    await expect(dialogs).to_have_count(0)
    assert [(await shop.values(ABOUT, env))["title"] for env in ("demo", "prod")] == ["Published", made]

    await console.click("Restore to a time")
    await console.dialog.get_by_label("Time").fill("2001-01-01T10:00")
    await console.click("Review")
    await expect(console.dialog).to_contain_text("did not exist yet")
