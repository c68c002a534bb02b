"""Overview's findings, sales, first steps and widgets, in Chromium."""

import json

from playwright.async_api import expect

from tests.core.commerce.buying import buy, orders
from tests.fakes.providers import Reply


def card(console, title):
    return console.tab.locator(".card", has=console.tab.get_by_role("heading", name=title, exact=True))


async def test_overview_follows_the_store_and_hands_findings_to_the_assistant(console, shop, fake):
    tab = console.tab
    sales = card(console, "Sales")
    await expect(sales).to_contain_text("no orders")
    assert (await buy(shop, 2)).is_success
    (order,) = await orders(shop)
    await expect(sales.locator(".overview-figure").first).to_have_text(f"€{order['total']}")
    await expect(sales).to_contain_text("Everyday bowl2 sold")

    for name in ("about", "contact"):
        await shop.write(f"en/pages/{name}", {"seo.description": None})
    await expect(card(console, "First steps")).to_contain_text("Make your first change (done)")
    group = tab.locator(".overview-finding", has_text="No description for search results")
    await group.locator("summary").click()
    await expect(group.get_by_role("link")).to_have_count(2)
    await shop.write(
        "en/pages/kiln", {"title": "A new kiln", "seo.description": "All about our new kiln. " * 3}
    )
    untranslated = tab.locator(".overview-finding", has_text="Not translated")
    await untranslated.locator("summary").click()
    await expect(untranslated.get_by_role("listitem")).to_have_text('"A new kiln" · French')
    await expect(card(console, "Site check")).not_to_contain_text("pages/")
    assert await console.serious_findings() == []

    await console.click("Choose widgets and pins")
    await console.dialog.get_by_label("Latest changes").uncheck()
    for label in ("Products: how many", "Pages: the latest", "Orders, over 30 days"):
        await console.dialog.get_by_label(label).check()
    await console.dialog.get_by_label("Products", exact=True).check()
    await console.click("Save")
    await expect(card(console, "Products").locator(".overview-figure")).to_have_text("6")
    await expect(card(console, "Orders").locator(".overview-figure")).to_have_text("1")
    await expect(card(console, "Pages: the latest").get_by_role("link").first).to_have_text("A new kiln")
    await expect(card(console, "Latest changes")).to_have_count(0)
    await expect(tab.get_by_role("navigation", name="Pinned")).to_have_text("Products")

    fake.play(Reply("Mended."))
    await console.click("Fix this", group)
    await console.hears("Mended.")
    assert "descriptions.missing" in json.dumps(fake.requests[0].body["messages"])


async def test_a_large_site_is_checked_only_on_request(console, shop):
    tab = console.tab
    await shop.write("en/pages/about", {"seo.description": None})
    await tab.route("**/admin/counts", lambda route: route.fulfill(json={"counts": {"en/products": 30_000}}))
    await tab.reload()
    await expect(card(console, "Site check")).to_contain_text("only when you ask")
    await expect(tab.locator(".overview-finding")).to_have_count(0)
    await console.click("Check now")
    await expect(card(console, "Site check")).to_contain_text("No description for search results")
