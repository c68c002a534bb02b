"""Translating an entry in the console, in Chromium."""

import pytest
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


async def prices(shop):
    return [(variant["sku"], variant["price"]) for variant in (await shop.values(MUG))["variants"]]


@pytest.mark.parametrize("is_translated", [True, False])
async def test_typing_in_a_form_that_was_opened_earlier_puts_nothing_old_back(console, shop, is_translated):
    tab = console.tab
    if not is_translated:
        await shop.ok("deleteStoreDocument", {"path": TASSE})
    await console.go("content/products/fr/morning-mug")
    small, large = (tab.get_by_label("Price", exact=True).nth(index) for index in (0, 1))
    await expect(small).to_have_value("24")
    variants = [{"sku": "MUG-S", "price": 99}, {"sku": "MUG-L", "price": 29}, {"sku": "MUG-XL", "price": 35}]
    jug = {"src": "/files/jug.svg", "alt": "A jug"}
    await shop.write(MUG, {"variants": variants, "seo.category": "mugs", "image": jug})

    await large.fill("13")
    await console.is_saved()
    await tab.keyboard.type("0")
    await tab.get_by_label("Title in search results").fill("Tasse")
    await console.is_saved()
    assert await prices(shop) == [("MUG-S", 99), ("MUG-L", 130), ("MUG-XL", 35)]
    await expect(small).to_have_value("99")

    await shop.write(MUG, {"image.src": "/files/vase.svg", "seo.category": "vases"})
    await tab.get_by_label("Description, for people").first.fill("Un vase")
    await tab.get_by_label("Title in search results").fill("Vase")
    await console.is_saved()
    english, french = await shop.values(MUG), await shop.values(TASSE)
    assert (english["image"]["src"], english["image"]["alt"]) == ("/files/vase.svg", "A jug")
    assert (french["image"]["src"], french["image"]["alt"]) == ("/files/vase.svg", "Un vase")
    assert (english["seo"]["category"], french["seo"]["title"]) == ("vases", "Vase")


async def test_removing_a_row_in_an_old_form_keeps_what_was_done_to_the_others(console, shop):
    await console.go("content/products/en/morning-mug")
    await expect(console.tab.get_by_label("SKU", exact=True).first).to_have_value("MUG-S")
    await shop.write(MUG, {"variants.1": {"sku": "MUG-BIG", "price": 40}})
    await console.click("Remove Variants 1")
    await console.is_saved()
    assert await prices(shop) == [("MUG-BIG", 40)]


async def test_an_earlier_price_that_is_typed_into_a_new_translation_is_meant(console, shop):
    await shop.ok("deleteStoreDocument", {"path": TASSE})
    await shop.write(MUG, {"variants.0.price": 99})
    await console.go("content/products/fr/morning-mug")
    await console.tab.get_by_label("Price", exact=True).first.fill("24")
    await console.is_saved()
    assert await prices(shop) == [("MUG-S", 24), ("MUG-L", 29)]


async def test_arabic_is_typed_from_right_to_left(console, shop):
    await shop.write(MUG, {"title": "كوب", "description": {"type": "html", "value": "<p>مقبض كبير.</p>"}})
    await console.go("content/products/en/morning-mug")
    await expect(console.tab.get_by_label("Title", exact=True)).to_have_css("direction", "rtl")
    await expect(console.tab.locator(".rich")).to_have_css("direction", "rtl")
    await expect(console.tab.get_by_label("Summary")).to_have_css("direction", "ltr")
