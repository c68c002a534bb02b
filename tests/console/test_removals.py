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
    await expect(console.tab.locator(".toast")).to_contain_text(
        'It removes the page pages/home, which is in use by the address "/", as the front page'
    )


async def test_hiding_the_front_page_says_so_too(console):
    await console.go("content/pages/en/home")
    await console.tab.get_by_label("Status").select_option("draft")
    await expect(console.tab.locator(".toast")).to_contain_text("as the front page")


async def test_a_file_an_entry_and_an_element_show_what_uses_them(console):
    await console.go("files")
    await console.tab.get_by_role("button", name="mug.svg").click()
    await expect(console.dialog).to_contain_text("Used by")
    await console.dialog.get_by_role("link", name="Morning mug").click()
    await expect(console.tab.get_by_label("Title").first).to_have_value("Morning mug")

    await console.go("content/pages/en/about")
    await console.click("Delete this entry")
    await expect(console.dialog).to_contain_text("setup/web")
    await console.click("Cancel", console.dialog)

    await console.go("elements/hero")
    await console.click("Used by")
    await expect(console.dialog).to_contain_text("en/pages/home")
