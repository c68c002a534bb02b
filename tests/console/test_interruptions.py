"""A cut network and a stray key, away from any entry."""

from playwright.async_api import expect


async def test_a_cut_network_is_said_and_screens_come_back_by_themselves(console):
    tab = console.tab
    await tab.context.set_offline(True)
    await expect(tab.get_by_text("Offline", exact=True)).to_be_visible()
    await expect(tab.get_by_text("Everything is live")).to_have_count(0)
    await console.click("Publish")
    await tab.get_by_role("link", name="History", exact=True).click()
    await console.click("Try again")
    await expect(tab.locator(".screen")).to_contain_text("There is no connection.")

    await tab.context.set_offline(False)
    await expect(tab.get_by_role("button", name="Restore to a time")).to_be_visible()
    await expect(tab.get_by_text("Offline", exact=True)).to_have_count(0)
    await console.click("Publish")
    await expect(console.dialog).to_contain_text("Nothing to publish")


async def test_one_escape_or_a_reload_does_not_take_what_is_typed_in_a_dialog(console):
    tab = console.tab
    title = console.dialog.get_by_label("Title", exact=True)
    await console.go("content/articles")
    await console.click("New entry")
    await title.press("Escape")
    await expect(tab.get_by_role("dialog")).to_have_count(0)

    await console.click("New entry")
    await title.press_sequentially("A long title")
    tab.once("dialog", lambda question: question.dismiss())
    async with tab.expect_event("dialog"):
        await tab.evaluate("setTimeout(() => location.reload())")
    await title.press("Escape")
    await expect(console.dialog).to_contain_text("What you typed here is not saved")
    await expect(title).to_have_value("A long title")
    await title.press("Escape")
    await expect(tab.get_by_role("dialog")).to_have_count(0)


async def test_a_failed_save_leaves_the_box_in_view_and_publish_names_unsaved_code(console):
    tab = console.tab
    await tab.set_viewport_size({"width": 390, "height": 700})
    await console.go("content/products/en/dune-vase")
    await expect(tab.locator(".ProseMirror")).to_be_visible()
    price = tab.get_by_label("Price of medium", exact=True)
    await tab.route("**/admin/save", lambda route: route.abort())
    await price.fill("70")
    await price.evaluate("box => box.scrollIntoView({block: 'end'})")
    await expect(tab.locator(".save-trouble")).to_be_visible()
    await expect(price).to_be_in_viewport()
    await tab.unroute("**/admin/save")
    await console.is_saved()

    await console.go("elements/hero")
    await tab.get_by_role("textbox", name="HTML").press("x")
    await console.click("Publish")
    await expect(console.dialog).to_contain_text("“Hero” are not saved, so they are not part of this")
