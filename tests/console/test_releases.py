"""An owner schedules a release and shares it, and a client reads it on a phone, in Chromium."""

from datetime import UTC, datetime

from playwright.async_api import expect

from tests.support.entries import MUG, TASSE
from tests.support.releases import on_day, schedule

ABOUT = "en/pages/about"


async def test_a_release_is_scheduled_in_the_stores_zone_and_cancelled(console):
    shop, tab = console.shop, console.tab
    year = datetime.now(UTC).year + 1
    await console.go("settings/time")
    await tab.get_by_label("The store's clocks").select_option("Asia/Tokyo")
    await console.click("Save")
    await expect(tab.locator(".toast")).to_contain_text("Saved")
    await shop.write(ABOUT, {"title": "Spring"})
    await console.click("Publish")
    await console.click("Schedule…")
    await console.dialog.get_by_label("Goes live").fill("2020-03-01T09:00")
    await console.click("Schedule", console.dialog)
    await expect(console.dialog).to_contain_text("in the past")
    await console.dialog.get_by_label("Goes live").fill(f"{year}-03-01T09:00")
    await console.dialog.get_by_label("Is taken back").fill(f"{year}-03-08T09:00")
    await console.click("Schedule", console.dialog)
    await expect(tab.get_by_role("link", name="1 scheduled")).to_be_visible()
    assert (await shop.ok("listReleases"))["releases"][0]["at"] == f"{year}-03-01T00:00:00+00:00"

    await console.click("Publish")
    await expect(console.dialog).to_contain_text("Some work is scheduled")
    await tab.get_by_role("link", name="See the releases").click()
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
    await tab.reload()
    await expect(tab.get_by_role("link", name="A release needs you")).to_be_visible()
    await expect(tab.get_by_text("It was not published")).to_be_visible()
    assert await console.serious_findings() == []
    await console.click("Dismiss")
    await expect(tab.get_by_role("link", name="A release needs you")).to_have_count(0)


async def test_a_client_reads_and_browses_a_link_on_a_phone(console):
    shop, tab = console.shop, console.tab
    await shop.write(MUG, {"title": "Morning mug, in blue", "variants.0.price": 21})
    await shop.write(TASSE, {"title": "Tasse du matin, en bleu"})
    await console.click("Publish")
    await console.click("Share…")
    await console.dialog.get_by_label("Whom it is for").fill("The café")
    await console.click("Make the link")
    await expect(console.dialog).to_contain_text("The link is ready")
    (link,) = (await shop.ok("listSharedLinks"))["links"]

    phone = await tab.context.new_page()
    await phone.set_viewport_size({"width": 375, "height": 740})
    await phone.goto(link["url"])
    await expect(phone.locator("ins", has_text="€21.00").first).to_be_visible()
    assert await phone.evaluate("document.documentElement.scrollWidth") <= 375
    await phone.get_by_role("link", name="See this page").last.click()
    await expect(phone.get_by_role("heading", level=1)).to_have_text("Tasse du matin, en bleu")
    await phone.get_by_role("link", name="See what changes").click()
    await expect(phone.get_by_role("heading", level=1)).to_have_text("Changes for your review")

    await console.go("releases")
    await tab.reload()
    await console.click("Withdraw")
    await console.click("Withdraw", console.dialog)
    await expect(tab.get_by_text("There are none")).to_be_visible()
    await phone.reload()
    await expect(phone.get_by_role("heading", level=1)).to_have_text("This link has ended")
