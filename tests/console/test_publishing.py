"""The Publish dialog publishes the review that it shows, now or later."""

from datetime import UTC, datetime

from playwright.async_api import expect

from tests.support.bulk import one_change
from tests.support.entries import MUG, TASSE
from tests.support.looking import needs_chromium
from tests.support.releases import on_day, schedule

JUG = "en/products/harvest-jug"
ABOUT = "en/pages/about"


async def test_only_what_was_read_goes_live(console, shop):
    tab = console.tab
    await expect(tab.get_by_text("Everything is live")).to_be_visible()
    await shop.write(MUG, {"summary": "Reviewed"})
    await expect(tab.get_by_text("1 unpublished")).to_be_visible()
    await expect(tab.get_by_text("Everything is live")).to_have_count(0)

    await console.click("Publish")
    await expect(console.dialog.locator("ins")).to_have_text("Reviewed")
    await shop.write(MUG, {"summary": "Again"})
    await expect(console.dialog).to_contain_text("edited since this review was made")
    await expect(console.dialog.locator("ins")).to_have_text("Reviewed")
    await console.click("Publish now")
    await expect(console.dialog.get_by_role("alert")).to_contain_text("Nothing was published")
    await expect(console.dialog.locator("ins")).to_have_text("Again")
    await shop.write(JUG, {"summary": "Later"})
    await console.click("Publish now")
    await expect(tab.get_by_role("dialog")).to_have_count(0)
    assert (await shop.values(MUG, "prod"))["summary"] == "Again"
    assert (await shop.values(JUG, "prod"))["summary"] != "Later"

    await shop.write(JUG, {"summary": "Written live"}, env="prod")
    await console.click("Publish")
    await console.click("Overwrite the live version")
    await expect(console.dialog.locator("del").first).to_contain_text("Written")
    await console.click("Publish now")
    await expect(tab.get_by_text("Everything is live")).to_be_visible()
    assert (await shop.values(JUG, "prod"))["summary"] == "Later"


async def test_an_entry_a_change_and_a_large_group_are_chosen(console, shop):
    tab = console.tab
    await shop.write("en/pages/team", {"title": "Our team"})
    await shop.write("en/products/cup", {"title": "Cup"})
    body = {"type": "html", "value": '<p>Meet <a href="/team">the team</a>.</p>'}
    await shop.write("en/articles/finding-a-glaze", {"product": "cup", "body": body})
    await shop.write(MUG, {"summary": "Theirs"}, token=await shop.token("editor"))
    await shop.write(MUG, {"title": "Our mug"}, changeTitle="Rename the mug")
    await console.click("Publish")
    await console.click(
        "Publish only this", console.dialog.locator("details", has_text="Finding a glaze").first
    )
    await expect(console.dialog).to_contain_text("needs “Cup”")
    await expect(console.dialog).to_contain_text('The link to "/team" leads nowhere')
    assert await console.serious_findings() == []
    await console.click("Back")

    await console.click("Choose changes")
    await console.dialog.get_by_text("Rename the mug").click()
    await expect(console.dialog.locator("ins")).to_contain_text("Our")
    await console.dialog.get_by_label("Rename the mug").check()
    await console.click("Review 1 chosen")
    await console.click("Publish now")
    await expect(tab.get_by_role("dialog")).to_have_count(0)
    live = await shop.values(MUG, "prod")
    assert (live["title"], live["summary"] == "Theirs") == ("Our mug", False)

    await one_change(shop, 210, "chg_many")
    await console.click("Publish")
    await console.click("Choose entries")
    await console.dialog.get_by_role("checkbox", name="products").first.check()
    assert await console.serious_findings() == []
    await console.dialog.get_by_role("button", name="chosen").click()
    await console.click("Publish now")
    await expect(tab.get_by_role("dialog")).to_have_count(0, timeout=30_000)
    assert (await shop.api("/admin/counts", env="prod", paths=["en/products"]))["counts"]["en/products"] > 210
    assert await shop.values("en/pages/team", "prod") is None


@needs_chromium
async def test_a_page_is_shown_before_and_after(console, shop):
    await shop.write(ABOUT, {"title": "Who we are, and why"})
    await console.click("Publish")
    await console.click("Before and after")
    after = console.dialog.get_by_role("region", name="After")
    await expect(after.locator(".review-region").first).to_be_in_viewport(timeout=60_000)
    for picture in await console.dialog.get_by_role("img").all():
        await expect(picture).to_have_js_property("naturalWidth", 1280)
    assert await console.serious_findings() == []


async def test_a_release_is_scheduled_in_the_stores_zone_and_cancelled(console, shop):
    tab = console.tab
    year = datetime.now(UTC).year + 2
    await shop.write("setup/web", {"timeZone": "Asia/Tokyo"})
    await shop.write(ABOUT, {"title": "Spring"})
    await console.go("releases")
    await expect(tab.get_by_text("Times are in Asia/Tokyo")).to_be_visible()
    await console.click("Publish")
    await console.click("Schedule…")
    await console.dialog.get_by_label("Goes live").fill("2020-03-01T09:00")
    await console.click("Schedule", console.dialog)
    await expect(console.dialog.get_by_role("alert")).to_contain_text("in the past")
    await console.dialog.get_by_label("Goes live").fill(f"{year}-03-01T09:00")
    await console.dialog.get_by_label("Is taken back").fill(f"{year}-03-08T09:00")
    await console.click("Schedule", console.dialog)
    await expect(tab.get_by_role("link", name="1 scheduled")).to_be_visible()
    assert (await shop.ok("listReleases"))["releases"][0]["at"] == f"{year}-03-01T00:00:00+00:00"

    await console.click("Publish")
    await expect(console.dialog).to_contain_text("Some work is scheduled")
    await console.click("Close")
    await console.click("Preview")
    await expect(console.dialog.locator("ins", has_text="Spring")).to_be_visible()
    await console.click("Close")
    await console.click("Don't take it back")
    await console.click("Keep it live")
    await expect(tab.get_by_role("button", name="Don't take it back")).to_have_count(0)
    await console.click("Cancel")
    await console.click("Cancel the release")
    await expect(tab.get_by_text("Cancelled", exact=True)).to_be_visible()

    await schedule(shop)
    await shop.write(ABOUT, {"title": "Written live"}, env="prod")
    await on_day(shop, 1)
    await expect(tab.get_by_role("link", name="A release needs you")).to_be_visible()
    await expect(tab.get_by_text("It was not published")).to_be_visible()
    await expect(tab.locator(".screen")).not_to_contain_text("pages/")
    await tab.set_viewport_size({"width": 390, "height": 740})
    assert (await tab.locator("header.top").bounding_box())["height"] < 60
    await expect(tab.get_by_role("button", name="Publish", exact=True)).to_be_in_viewport(ratio=1)
    assert await console.serious_findings() == []
    await console.click("Dismiss")
    await expect(tab.get_by_role("link", name="A release needs you")).to_have_count(0)


async def test_a_client_reads_and_browses_a_link_on_a_phone(console, shop):
    tab = console.tab
    await shop.write(MUG, {"title": "Morning mug, in blue", "variants.0.price": 21})
    await shop.write(TASSE, {"title": "Tasse du matin, en bleu"})
    await console.click("Publish")
    await console.click("Share…")
    await console.dialog.get_by_label("Whom it is for").fill("The café")
    await console.click("Make the link")
    address = await console.dialog.get_by_label("Link", exact=True).input_value()

    phone = await tab.context.new_page()
    await phone.set_viewport_size({"width": 375, "height": 740})
    await phone.goto(address)
    await expect(phone.locator("ins", has_text="€21.00").first).to_be_visible()
    assert await phone.evaluate("document.documentElement.scrollWidth") <= 375
    await phone.get_by_role("link", name="See this page").last.click()
    await expect(phone.get_by_role("heading", level=1)).to_have_text("Tasse du matin, en bleu")
    await phone.get_by_role("link", name="See what changes").click()
    await expect(phone.get_by_role("heading", level=1)).to_have_text("Changes for your review")

    await console.go("releases")
    await console.click("Withdraw")
    await console.click("Withdraw", console.dialog)
    await expect(tab.get_by_text("There are none")).to_be_visible()
    await phone.reload()
    await expect(phone.get_by_role("heading", level=1)).to_have_text("This link has ended")
