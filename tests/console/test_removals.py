"""The console says when what a person removes is in use, in Chromium."""

from playwright.async_api import expect


async def test_deleting_a_picture_names_what_shows_it(console):
    await console.go("files")
    await console.tab.get_by_role("button", name="mug.svg").click()
    await console.click("Delete", console.dialog)
    await console.click("Delete", console.dialog)
    await expect(console.tab.locator(".toast")).to_contain_text("in use by")
    await expect(console.tab.locator(".toast")).to_contain_text("en/products/morning-mug")


async def test_deleting_the_front_page_says_what_it_was(console):
    await console.go("content/pages/en/home")
    await console.click("Delete this entry")
    await console.click("Delete", console.dialog)
    await expect(console.tab.locator(".toast")).to_have_text(
        'It removes the page pages/home, which is in use by the address "/", as the front page.'
    )


async def test_hiding_the_front_page_says_so_too(console):
    await console.go("content/pages/en/home")
    await console.tab.get_by_label("Status").select_option("draft")
    await expect(console.tab.locator(".toast")).to_contain_text("as the front page")
