"""Times and rich text in the console's forms."""

from playwright.async_api import expect

ABOUT = "en/pages/about"


async def open_about(console):
    await console.go("content/pages")
    await console.tab.reload()
    await console.tab.get_by_role("link", name=(await console.shop.values(ABOUT))["title"]).first.click()


async def test_times_are_shown_and_typed_in_the_stores_zone(console, shop):
    await shop.write("setup/web", {"timeZone": "America/New_York"})
    await shop.write(ABOUT, {"publishAt": "2027-03-01T00:30:00+01:00"})
    await open_about(console)
    box = console.tab.get_by_label("Time in America/New York")
    await expect(box).to_have_value("2027-02-28T18:30")
    # An hour after the clocks have gone forward.
    await box.fill("2027-03-14T04:00")
    await console.is_saved()
    assert (await shop.values(ABOUT))["publishAt"] == "2027-03-14T08:00:00.000Z"


async def test_the_editor_keeps_anchors_and_link_attributes(console, shop):
    tab = console.tab
    link = '<p><a href="/contact" rel="nofollow">Ask</a></p>'
    await shop.write(ABOUT, {"body.value": f'<p id="start">Start</p>{link}<iframe></iframe>'}, rev=1)
    await open_about(console)
    await expect(tab.get_by_text("<iframe>")).to_be_visible()
    await tab.locator("[contenteditable=true]").get_by_text("Start").click()
    await tab.keyboard.press("End")
    await console.click("Heading")
    await tab.keyboard.press("ArrowLeft")
    await tab.keyboard.press("ArrowLeft")
    await tab.keyboard.press("Enter")
    await tab.keyboard.press("Shift+End")
    await console.click("Link")
    await console.dialog.get_by_label("Address").fill("/products")
    await console.dialog.get_by_label("Open in a new tab").check()
    await console.click("Add link")
    await expect(tab.locator("[contenteditable=true] h2 a")).to_be_visible()
    await console.is_saved()
    assert (await shop.values(ABOUT))["body"]["value"] == (
        f'<h2 id="start">Sta</h2><h2><a href="/products" target="_blank">rt</a></h2>{link}'
    )
