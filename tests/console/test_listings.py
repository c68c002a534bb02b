"""A collection's listing, and the picker of entries, in Chromium."""

import csv

from playwright.async_api import expect

from tests.fakes.providers import Call, Reply
from tests.support.script import step


async def add_teas(shop, count):
    fields = [{"key": "vendor", "kind": "text", "general": True}, {"key": "grams", "kind": "number"}]
    await shop.ok("writeSchema", {"id": "teas", "fields": fields})
    await shop.ok(
        "registerCollection", {"key": "teas", "columns": ["grams"], "categories": [{"key": "green"}]}
    )
    values = [{"title": f"Oolong {n:03}", "vendor": "AB"[n % 2], "grams": n} for n in range(count)]
    writes = [{"path": f"en/teas/n{n}", "rev": 0, "values": each} for n, each in enumerate(values)]
    await shop.api("/admin/replace", writes=writes)
    await shop.write("en/teas/sencha", {"title": "Sencha"})


async def test_a_search_goes_past_its_first_page_and_back_keeps_the_place(console, shop):
    tab = console.tab
    await add_teas(shop, 102)
    await console.go("content/teas")
    listing, titles = tab.locator(".listing"), tab.locator("td.listing-title bdi")
    await expect(listing).to_contain_text("1–50 of 103 entries")
    await tab.get_by_role("searchbox").press_sequentially("ool")
    await expect(listing).to_contain_text("1–50 of 102 matches")
    await expect(tab.get_by_role("searchbox")).to_be_focused()
    await tab.get_by_label("Sort by").select_option(label="Grams, highest first")
    await expect(titles.first).to_have_text("Oolong 101")
    await console.click("Next page")
    await expect(titles.first).to_have_text("Oolong 051")

    link = listing.get_by_role("link", name="Oolong 005")
    for go_back in (tab.go_back, tab.get_by_role("navigation", name="Collections").get_by_text("Teas").click):
        await link.click()
        await expect(tab.get_by_label("Grams")).to_have_value("5")
        await go_back()
        await expect(link).to_be_focused()
        await expect(link).to_be_in_viewport()
        await expect(tab.get_by_role("searchbox")).to_have_value("ool")

    await shop.write("en/teas/n5", {"title": "Oolong, renamed elsewhere"})
    await expect(listing).to_contain_text("renamed elsewhere")
    await tab.reload()
    await expect(listing).to_contain_text("51–100 of 102 matches")
    await tab.get_by_label("Sort by").select_option(label="Last changed")
    await expect(titles.first).to_have_text("Oolong, renamed elsewhere")
    await listing.get_by_role("link", name="French").click()
    await expect(tab.locator("td.listing-title small").first).to_have_text("B · Not translated")


async def test_pages_show_their_addresses_products_their_stock_and_the_assistant_folds_away(console, shop):
    tab = console.tab
    await console.go("content/pages")
    await expect(tab.get_by_role("cell", name="about", exact=True)).to_be_visible()

    bowls = (await shop.values("en/products/everyday-bowl"))["variants"]
    mugs = (await shop.values("en/products/morning-mug"))["variants"]
    teapots = (await shop.values("en/products/tide-teapot"))["variants"]
    counts = [{"product": "everyday-bowl", "sku": each["sku"], "count": 4} for each in bowls]
    counts += [{"product": "morning-mug", "sku": each["sku"], "count": 0} for each in mugs]
    counts += [{"product": "tide-teapot", "sku": teapots[0]["sku"]}]
    await shop.api("/project/stock/set", env="prod", counts=counts)
    await console.go("content/products")
    for title, left in (("bowl", str(4 * len(bowls))), ("Morning", "Sold out"), ("Tide", "No limit")):
        await expect(tab.get_by_role("row", name=title).locator("[data-kind=stock]")).to_have_text(left)

    message = tab.get_by_label("Message", exact=True)
    await message.fill("Half a thought")
    await console.click("Hide the assistant")
    await tab.reload()
    await expect(message).to_be_hidden()
    await console.click("Show the assistant")
    await expect(message).to_have_value("Half a thought")


async def test_many_entries_are_exported_and_changed_as_one(console, shop):
    tab = console.tab
    await add_teas(shop, 120)
    await console.go("content/teas")
    listing = tab.locator(".listing")
    await console.click("Filter")
    await tab.get_by_label("Vendor").select_option(label="B (60)")
    await expect(listing).to_contain_text("of 60 matches")
    await tab.get_by_label("Select this page").check()
    await console.click("Select all 60")
    assert await console.serious_findings() == []
    await console.click("More actions for the selected")
    await console.click("Export selected")
    await tab.get_by_role("radio", name="CSV").check()
    assert await console.serious_findings() == []
    async with tab.expect_download() as download:
        await console.click("Save the file")
    with (await (await download.value).path()).open(encoding="utf-8-sig", newline="") as file:
        assert [row["vendor"] for row in csv.DictReader(file)] == ["B"] * 60

    async def drafts():
        return (await shop.api("/admin/list", path="en/teas", entryStatus="draft"))["total"]

    await console.click("Set as draft")
    await expect(tab.get_by_text("Set 60 entries as draft")).to_be_visible()
    assert await drafts() == 60
    await console.click("Undo")
    await expect(tab.get_by_role("row", name="Oolong 001")).to_contain_text("Published")
    await expect(tab.get_by_text("Set 60 entries as draft")).to_be_hidden()
    assert await drafts() == 0

    await tab.get_by_label("Select Oolong 001").click()
    await tab.get_by_label("Select Oolong 005").click(modifiers=["Shift"])
    await console.click("More actions for the selected")
    await console.click("Delete…")
    await expect(console.dialog).to_contain_text("Delete 3 entries?")
    await console.click("Delete", console.dialog)
    await expect(listing).to_contain_text("of 57 matches")
    await console.go("deleted")
    await console.click("Restore", tab.get_by_role("row", name="Oolong 003"))
    await expect(tab.get_by_role("row", name="Oolong")).to_have_count(2)
    assert (await shop.values("en/teas/n3"))["grams"] == 3


async def test_collections_are_made_grouped_and_ordered_by_hand(console, shop):
    tab = console.tab
    await console.go("content")
    await console.click("New collection")
    await console.dialog.get_by_label("Name").fill("Products")
    await console.click("Create")
    await expect(console.dialog).to_contain_text("There is already a collection")
    await console.dialog.get_by_label("Name").fill("Équipe")
    await console.click("Create")
    await expect(tab.locator(".listing h2")).to_have_text("Équipe")

    fields = [{"key": "order", "kind": "number", "general": True}, {"key": "age", "kind": "number"}]
    await shop.ok("writeSchema", {"id": "equipe", "fields": fields})
    await shop.ok("registerCollection", {"key": "equipe", "columns": ["title", "age"], "reorder": True})
    await shop.ok("writeDataGroups", {"groups": [{"name": "People", "members": ["equipe"]}]})
    for name in ("Ann", "Bob", "Cy"):
        await shop.write(f"en/equipe/{name.lower()}", {"title": name, "age": 30})
    await expect(tab.locator(".list-pane h2")).to_have_text(["Collections", "People"])
    await expect(tab.get_by_role("row", name="Cy")).to_contain_text("30")
    titles = tab.locator("td.listing-title bdi")
    await console.click("Move Ann down")
    await expect(titles).to_have_text(["Bob", "Ann", "Cy"])
    await expect(tab.get_by_label("Move Ann down")).to_be_focused()
    await titles.last.drag_to(titles.first)
    await expect(titles).to_have_text(["Cy", "Bob", "Ann"])


async def test_a_reference_is_chosen_by_searching_and_the_assistant_follows_the_screen(console, shop, fake):
    tab = console.tab
    await add_teas(shop, 45)
    fields = [{"key": "tea", "kind": "reference", "collection_ref": "teas"}]
    await shop.ok("writeSchema", {"id": "menus", "fields": fields})
    await shop.ok("registerCollection", {"key": "menus"})
    await shop.write("en/menus/42", {"title": "The answer"})
    fake.play(
        step(Call("content_set_active_document", {"documentId": "menus/42"})),
        Reply("It is open."),
    )
    await console.go("content/teas")
    await console.say("Open menu 42")
    await console.hears("It is open.")
    await console.click("Choose", tab.locator(".entries-chosen"))
    await expect(console.dialog).to_contain_text("46 entries")
    await expect(console.dialog.get_by_role("button", name="Oolong")).to_have_count(20)
    assert await console.serious_findings() == []
    await console.dialog.get_by_role("searchbox").fill("sen")
    await console.click("Sencha", console.dialog)
    await console.is_saved()
    assert (await shop.values("en/menus/42"))["tea"] == "sencha"
