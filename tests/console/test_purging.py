"""An owner finds what has been deleted and purges it, in Chromium."""

from playwright.async_api import expect

from tests.support.entries import publish


async def test_a_deleted_file_is_purged_once_its_deletion_is_live(console):
    shop, tab = console.shop, console.tab
    removal = await shop.ok("deleteStoreDocument", {"path": "files/mug.svg"})
    await publish(shop)
    await shop.ok("deleteStoreDocument", {"path": "en/pages/about"})
    await console.go("deleted")
    await expect(tab.get_by_role("row", name="en/pages/about")).to_contain_text("Still live")
    await console.click("Purge…")
    await expect(console.dialog).to_contain_text("Chats that quoted it")
    await console.dialog.get_by_label("I understand").check()
    await console.click("Purge", console.dialog)
    await expect(tab.locator(".toast")).to_have_text("Purged.")
    await expect(tab.get_by_role("row", name="files/mug.svg")).to_have_count(0)

    await console.go("history")
    await tab.locator("summary", has_text="a purged file").last.click()
    await expect(tab.locator(".diff summary")).to_have_text("Purged file: mug.svg")
    assert (await shop.ok("undoChange", {"changeId": removal["changeId"]}))["total"] == 0
