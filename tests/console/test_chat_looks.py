"""What an agent saw of a page shows in its chat, in Chromium."""

from playwright.async_api import expect

from tests.fakes.providers import Call, Reply
from tests.support.script import step


async def test_the_picture_is_in_the_transcript_also_when_an_editor_ran_the_tool(console, fake):
    tab = console.tab
    await console.go("chat")
    fake.play(step(Call("lookAtPage", {"address": "/about", "width": 390})), Reply("Seen."))
    await console.say("Look")
    await expect(console.log.get_by_alt_text("Looked at /about")).to_be_visible(timeout=60_000)
    await console.hears("Seen.")
    await tab.reload()
    await console.click("Looked at /about")
    await expect(console.dialog.locator("img")).to_have_js_property("naturalWidth", 390)
    await console.click("Close")

    await console.go("site/page/about")
    await expect(console.preview.locator("h1")).to_be_visible()
    fake.play(step(Call("site_render_snapshot", {"breakpointId": "mobile"})), Reply("Seen again."))
    async with tab.expect_request("**/admin/api/ai/tool-result?*", timeout=60_000):
        await console.say("Look")
    await console.hears("Seen again.")
    await expect(console.log.locator("img")).to_have_js_property("naturalWidth", 375)
    assert len(fake.requests[-1].files) == 1
