"""A collection's list, in Chromium."""

from playwright.async_api import expect


async def test_a_list_and_its_search_say_how_many_there_are_and_go_on(console, shop):
    writes = [
        {"path": f"en/articles/n{n}", "rev": 0, "values": {"title": f"Oolong {n}", "status": "draft"}}
        for n in range(60)
    ]
    await shop.api("/admin/replace", writes=writes)
    total = (await shop.api("/admin/list", path="en/articles"))["total"]
    await console.go("content/articles")
    screen = console.tab.locator(".screen")
    await expect(screen).to_contain_text(f"50 of {total} entries")
    await console.tab.get_by_role("searchbox").fill("ool")
    await console.tab.keyboard.press("Enter")
    await expect(screen).to_contain_text("50 of 60 matches")
    await console.tab.get_by_role("button", name="Show more").click()
    await expect(screen.locator("tbody tr")).to_have_count(60)
