"""Files, Deleted and Import, in Chromium."""

import asyncio

from playwright.async_api import expect

from tests.support.entries import MUG, publish

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><circle r="4"/></svg>'


async def give_file(console, button, name, kind, content):
    async with console.tab.expect_file_chooser() as chooser:
        await button.click()
    await (await chooser.value).set_files({"name": name, "mimeType": kind, "buffer": content})


async def test_a_dropped_file_resumes_after_a_lost_chunk_and_is_found_by_its_name(console, shop):
    tab = console.tab
    await console.go("files")
    await tab.route("**/admin/upload/session/**", lambda route: route.abort(), times=2)
    files = await tab.evaluate_handle(
        "() => { const d = new DataTransfer(); d.items.add(new File(['x'.repeat(5e6)], 'a list.txt')); return d }"
    )
    await tab.locator(".files-drop").dispatch_event("drop", {"dataTransfer": files})
    await expect(tab.locator(".files-progress")).to_contain_text("Added")
    await tab.get_by_role("searchbox").fill("LIST")
    await expect(tab.locator(".files-tile")).to_have_count(1)
    assert (await shop.ok("listStoreFiles"))["files"][0]["size"] == 5_000_000


async def test_a_file_shows_its_uses_warns_before_it_goes_and_is_replaced_everywhere(console, shop):
    tab = console.tab
    await console.go("files")
    await tab.get_by_role("button", name="mug.svg").click()
    await expect(console.dialog).to_contain_text("Used in")
    await console.click("Delete", console.dialog)
    await expect(console.dialog).to_contain_text("This is in use")
    await expect(console.dialog).to_contain_text("Morning mug")
    await expect(console.dialog).not_to_contain_text("en/products")
    await console.click("Cancel", console.dialog)

    seen = asyncio.Event()

    async def once_seen(route):
        await seen.wait()
        await route.continue_()

    await tab.route("**/admin/upload/finish", once_seen)
    await console.click("Replace everywhere")
    await give_file(
        console, console.dialog.get_by_role("button", name="Upload"), "cup.svg", "image/svg+xml", SVG
    )
    await expect(console.dialog.get_by_role("progressbar")).to_be_visible()
    assert await console.serious_findings() == []
    seen.set()
    await expect(console.dialog).to_contain_text("in its place?")
    await console.click("Replace everywhere", console.dialog)
    await expect(tab.get_by_text("Replaced everywhere.")).to_be_visible()
    assert (await shop.values(MUG))["image"]["src"].endswith("cup.svg")
    await console.dialog.get_by_role("link", name="Morning mug").click()
    await expect(tab.get_by_role("dialog")).to_have_count(0)
    assert tab.url.endswith("content/products/en/morning-mug")

    await console.go("files?open=mug.svg")
    await console.click("Delete", console.dialog)
    await expect(console.dialog).to_contain_text("Delete “mug.svg”?")
    await expect(console.dialog).to_contain_text("Nothing else uses it")
    await console.click("Delete", console.dialog)
    await expect(tab.get_by_role("button", name="mug.svg")).to_have_count(0)


async def test_a_deleted_file_is_purged_once_its_deletion_is_live(console, shop):
    tab = console.tab
    removal = await shop.ok("deleteStoreDocument", {"path": "files/mug.svg"})
    await publish(shop)
    await shop.ok("deleteStoreDocument", {"path": "en/pages/about"})
    await console.go("deleted")
    await expect(tab.get_by_role("row", name="Pages")).to_contain_text("Still live")
    await console.click("Purge…")
    await expect(console.dialog).to_contain_text("Chats that quoted it")
    await console.dialog.get_by_label("I understand").check()
    await console.click("Purge", console.dialog)
    await expect(tab.locator(".toast")).to_have_text("Purged.")
    await expect(tab.get_by_role("row", name="mug.svg")).to_have_count(0)
    assert (await shop.ok("undoChange", {"changeId": removal["changeId"]}))["total"] == 0


async def test_an_import_asks_in_words_and_tells_what_it_would_do_before_it_does_it(console, shop):
    tab = console.tab
    fields = [{"key": "born", "kind": "date"}]
    await shop.ok("writeSchema", {"id": "team", "fields": fields})
    await shop.ok("registerCollection", {"key": "team"})
    await console.go("settings/import")
    sheet = b"Full name,Born,Shoe\nAnn,01/02/1990,38\nBob,03/04/1985,44\nCy,soon,41\n"
    await give_file(console, tab.get_by_role("button", name="Choose a file"), "team.csv", "text/csv", sheet)
    await console.click("Check the file")
    await expect(tab.get_by_role("alert")).to_contain_text("Choose the collection for its rows.")
    await tab.get_by_label("Put it in").select_option("team")
    await console.click("Check the file")
    await expect(tab.get_by_role("alert")).to_contain_text("Choose how its dates are written")
    await tab.get_by_label("Dates are written").select_option("dmy")
    await console.click("Match a column to a field")
    await tab.get_by_label("The column named").fill("Full name")
    await console.click("Check the file")
    screen = tab.locator(".screen")
    for words in (
        "2 entries will be added.",
        "Line 4:",
        'The column "Shoe", which matches no field: 2 times',
    ):
        await expect(screen).to_contain_text(words)
    assert await console.serious_findings() == []
    assert await shop.values("en/team/ann") is None
    await console.click("Import")
    await expect(screen).to_contain_text("2 entries were added.")
    assert (await shop.values("en/team/ann"))["born"] == "1990-02-01"
    assert (await shop.api("/project/files/list", search="team.csv"))["files"][0]["private"]
