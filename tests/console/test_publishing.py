"""The Publish dialog publishes the review that it shows."""

from playwright.async_api import expect

MUG = "en/products/morning-mug"
JUG = "en/products/harvest-jug"


async def test_a_stale_review_is_replaced_and_later_work_stays_behind(console, shop):
    await shop.write(MUG, {"summary": "Reviewed"})
    await console.tab.reload()
    await console.click("Publish")
    await expect(console.dialog.locator("ins")).to_have_text("Reviewed")
    await shop.write(MUG, {"summary": "Again"})
    await console.click("Publish 1 document")
    await expect(console.tab.get_by_text("has been edited since this review")).to_be_visible()
    await expect(console.dialog.locator("ins")).to_have_text("Again")
    await shop.write(JUG, {"summary": "Later"})
    await console.click("Publish 1 document")
    await expect(console.tab.get_by_text("1 unpublished")).to_be_visible()
    assert (await shop.values(MUG, "prod"))["summary"] == "Again"
    assert (await shop.values(JUG, "prod"))["summary"] != "Later"


async def test_one_entry_has_a_review_of_its_own(console, shop):
    await shop.write("en/pages/team", {"title": "Our team"})
    await shop.write("en/products/cup", {"title": "Cup"})
    body = {"type": "html", "value": '<p>Meet <a href="/team">the team</a>.</p>'}
    await shop.write("en/articles/finding-a-glaze", {"product": "cup", "body": body})
    await console.tab.reload()
    await console.click("Publish")
    await console.click(
        "Publish only this", console.dialog.locator("details", has_text="Finding a glaze").first
    )
    await expect(console.dialog).to_contain_text("needs “Cup”")
    await expect(console.dialog).to_contain_text('The link to "/team" leads nowhere')
    assert await console.serious_findings() == []
    await console.click("Publish 3 documents")
    await expect(console.dialog).to_contain_text("Publish 1 document")
    assert await shop.values("en/pages/team", "prod") is None


async def test_a_change_is_published_from_the_history(console, shop):
    await shop.write(JUG, {"summary": "Other work"}, token=await shop.token("editor"))
    await shop.write(MUG, {"summary": "Ours"})
    await console.go("history")
    await console.tab.locator("summary", has_text="Morning mug").click()
    await console.click("Publish this change")
    await console.click("Publish 1 document")
    await expect(console.tab.get_by_text("1 unpublished")).to_be_visible()
    assert (await shop.values(MUG, "prod"))["summary"] == "Ours"
