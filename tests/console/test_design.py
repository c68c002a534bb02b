"""The Design screen, in Chromium."""

from playwright.async_api import expect

from tests.fakes.providers import Call, Reply
from tests.support.script import step


async def test_the_pickers_answers_stay_and_the_design_is_asked_about_once(console, shop, fake):
    answers = {}

    def after(name, call):
        def reply(seen):
            answers[name] = seen.results[-1][1]
            return step(call())

        return reply

    def preview():
        colour, font, radius = (answers[name]["value"] for name in ("colour", "font", "radius"))
        return Call("previewDesign", {"primary": colour, "headingFont": font, "radius": radius})

    def previewed(name):
        return lambda: Call(name, {"previewId": answers["preview"]["previewId"]})

    fake.play(
        step(Call("pickColor", {"suggestions": ["#2450c8", "#7a3fb0"]})),
        after("colour", lambda: Call("pickFont")),
        after("font", lambda: Call("pickRadius")),
        after("radius", preview),
        after("preview", previewed("confirmDesign")),
        after("confirm", previewed("commitDesign")),
        Reply("It is in place."),
    )
    await console.go("design")
    await console.say("A new look")
    for name in ("#7a3fb0", "Use this colour", "Slab", "14 px"):
        await console.click(name)
    await expect(console.log.locator("iframe").content_frame.locator("h1").first).to_be_visible()
    assert await console.serious_findings() == []
    await console.click("Use this design")
    await console.hears("It is in place.")
    design = await shop.values("setup/design")
    assert (design["color"]["primary"]["light"], design["radius"]["md"]) == ("#7a3fb0", "0.875rem")
    await expect(console.tab.get_by_label("Primary, light", exact=True)).to_have_value("#7a3fb0")
    await expect(console.preview.locator("h1")).to_have_css("font-family", design["font"]["heading"])
    given = console.log.locator(".chat-answered b")
    await expect(given).to_have_text(["#7a3fb0", "Slab", "14 px", "Yes, use it"])
    await console.tab.reload()
    await expect(given).to_have_text(["#7a3fb0", "Slab", "14 px", "Yes, use it"])


async def test_tokens_by_hand(console, shop):
    tab = console.tab
    await console.go("design")
    await tab.get_by_label("Text, light", exact=True).fill("#dddddd")
    await expect(tab.get_by_text("Hard to read on “Page” in light.")).to_be_visible()
    await expect(console.preview.locator("body")).to_have_css("color", "rgb(221, 221, 221)")
    await tab.get_by_label("Success, dark").fill("#00ff00")
    await tab.get_by_label("Headings", exact=True).select_option(label="Slab")
    await tab.get_by_label("Buttons", exact=True).select_option(label="Your own…")
    await tab.get_by_label("Buttons, your own").fill("3px")
    await console.is_saved()
    design = await shop.values("setup/design")
    assert design["color"]["success"] == {"light": "#1c6f3a", "dark": "#00ff00"}
    assert (design["font"]["heading"][:8], design["radius"]) == ("Rockwell", {"button": "3px"})
    await tab.get_by_label("Headings", exact=True).select_option(label="Standard")
    await console.is_saved()
    assert "heading" not in (await shop.values("setup/design"))["font"]
