"""The sample shop, in Chromium."""

import pytest
from playwright.async_api import expect

from tests.support.browser import open_tab
from tests.support.load_more import with_load_more


@pytest.mark.parametrize(("width", "scripts"), [(1440, True), (375, True), (375, False)])
async def test_a_visitor_switches_language_loads_more_and_sends_a_form(shop, browser, width, scripts):
    await with_load_more(shop)
    await shop.write(
        "elements/product-card", {"js": 'root.dataset.ran = (root.dataset.ran ?? "") + "x"'}, env="prod"
    )
    async with open_tab(
        browser, viewport={"width": width, "height": 800}, java_script_enabled=scripts
    ) as tab:
        await tab.goto(f"{shop.site_url}/products")
        await tab.locator("a[lang=fr]").first.click()
        await expect(tab.locator("html")).to_have_attribute("lang", "fr")

        cards = tab.locator("[data-sw-items] > *")
        await expect(cards).to_have_count(4)
        await tab.locator("[data-sw-more]").click()
        await expect(cards).to_have_count(6 if scripts else 2)
        await expect(tab.locator("[data-sw-more]")).to_have_count(0)
        await expect(tab.locator("[data-ran=x]")).to_have_count(6 if scripts else 0)

        await tab.locator("nav a[href$=contact]").first.click()
        for name, text in {"name": "Café Exemple", "email": "cafe@example.com", "message": "Bonjour"}.items():
            await tab.fill(f"[name={name}]", text)
        await tab.locator("form button").click()
        await expect(tab.locator(".sw-success")).to_contain_text("Merci")
    (entry,) = (await shop.api("/project/customers/list"))["entries"]
    assert (entry["locale"], entry["values"]["name"]) == ("fr", "Café Exemple")
