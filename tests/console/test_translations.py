"""Translating an entry in the console, in Chromium."""

from playwright.async_api import expect

from tests.support.entries import MUG, TASSE


async def test_a_translation_goes_live_with_its_entry_and_is_deleted_with_it(console, shop):
    tab = console.tab
    await shop.write("en/pages/new", {"title": "New", "status": "draft"})
    await console.go("content/pages/fr/new")
    await expect(tab.get_by_text("This entry is a draft")).to_be_visible()
    await tab.get_by_label("Title", exact=True).fill("Nouveau")
    await console.is_saved()
    assert await shop.values("fr/pages/new") == {"title": "Nouveau"}
    await console.go("content/pages/fr")
    await expect(tab.get_by_role("row", name="Nouveau")).to_contain_text("Draft")

    await console.go("content/pages/en/new")
    await tab.get_by_label("Status").select_option("published")
    await console.click("Publish entry")
    await console.click("Publish 2 documents")
    await expect(tab.get_by_text("Published 2 documents")).to_be_visible()
    assert "Nouveau" in (await shop.page("/fr/new")).text

    await console.click("Delete this entry")
    await console.click("Delete", console.dialog)
    await expect(tab.get_by_role("button", name="New entry")).to_be_visible()
    assert [await shop.values(f"{locale}/pages/new") for locale in ("en", "fr")] == [None, None]


async def test_a_form_that_was_opened_earlier_starts_the_translation_from_the_present(console, shop):
    await shop.ok("deleteStoreDocument", {"path": TASSE})
    await shop.write(MUG, {"featured": False})
    await console.go("content/products/fr/morning-mug")
    await expect(console.tab.get_by_text("Not translated yet")).to_be_visible()
    await shop.write(MUG, {"variants.0.price": 99, "summary": "Newer"})
    # The entry had this value before, but here it is chosen, not copied.
    await console.tab.get_by_label("Show on the front page").check()
    await console.is_saved()
    for path in (MUG, TASSE):
        values = await shop.values(path)
        assert (values["variants"][0]["price"], values["summary"], values["featured"]) == (99, "Newer", True)
