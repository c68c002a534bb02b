"""The chat beside the preview, in Chromium."""

import json
import threading

from playwright.async_api import expect

from tests.fakes.providers import Call, Reply
from tests.support import team_story
from tests.support.console import Console
from tests.support.install import OWNER, running_install
from tests.support.material import picture
from tests.support.script import step

MARKUP = '<img src=x onerror="alert(1)">'
HEADING = Call(
    "updateStoreDocument", {"path": "en/pages/home", "values": {"hero.data.heading": "Pots for life"}}
)


async def test_the_main_job_from_the_first_click(console, shop, fake):
    tab, before = console.tab, await shop.everything()
    await tab.get_by_role("link", name="Open the chat").click()
    await expect(console.preview.locator("h1")).to_have_text("Made slowly, used every day")
    await tab.evaluate("window.isSamePage = true")
    fake.play(step(HEADING, thinking="The hero holds it."), Reply("It is **done**."))
    await console.say("Change the heading")
    card = tab.get_by_role("group", name="Confirmation")
    await expect(card).to_contain_text("Home (English): heading changed.")
    await expect(card.locator("ins")).to_have_text("Pots for life")
    await console.click("Allow")
    await expect(console.preview.locator("h1")).to_have_text("Pots for life")
    await expect(console.log.locator("strong")).to_have_text("done")
    await expect(console.log.locator(".reasoning")).to_contain_text("The hero holds it.")
    await expect(console.log.locator("del")).to_have_text("Made slowly, used every day")
    await expect(tab.locator("sw-chat [role=status]")).to_contain_text("$")
    assert await console.serious_findings() == []

    await console.click("Publish")
    await expect(console.dialog.locator("ins")).to_have_text("Pots for life")
    assert "Pots for life" not in (await shop.page("/")).text
    await console.click("Publish 1 document")
    await expect(tab.get_by_text("Everything is live")).to_be_visible()
    assert "Pots for life" in (await shop.page("/")).text

    await console.click("Undo")
    await expect(console.preview.locator("h1")).to_have_text("Made slowly, used every day")
    assert (await shop.everything(), await tab.evaluate("window.isSamePage")) == (before, True)
    await console.go("history")
    await expect(tab.locator("summary")).to_contain_text(
        ["Undid “Change the heading”", "Published Home", "owner, through the assistant"]
    )


async def test_the_team_story_and_a_link_followed_in_the_preview(console, shop, fake):
    await console.go("chat")
    fake.respond = team_story.respond
    await console.click(team_story.MESSAGE)
    await console.tab.get_by_label("Message", exact=True).press("Enter")
    await console.click("Allow")
    await console.hears("What changed")
    await console.click("mobile width")
    await console.click("Click to select a part; turn off to follow links")
    await console.preview.get_by_role("link", name="Browse the shop").click()
    await expect(console.tab.get_by_label("Address")).to_have_value("/products")
    await console.tab.get_by_label("Address").fill("/team")
    await console.tab.get_by_label("Address").press("Enter")
    await expect(console.preview.locator("main a")).to_have_count(3)


async def test_a_clicked_region_a_file_and_the_chosen_model_go_with_the_message(console, fake):
    await console.go("chat")
    await console.point_at("h1")
    async with console.tab.expect_file_chooser() as chooser:
        await console.click("Attach files")
    await (await chooser.value).set_files({"name": "idea.png", "mimeType": "", "buffer": picture()})
    await expect(console.tab.locator(".tag")).to_have_text(["Made slowly, used every day", "idea.png"])
    await console.tab.get_by_label("Model").select_option(label="Claude Opus")
    fake.play(Reply("Seen."))
    await console.say("Like this")
    await console.hears("Seen.")
    sent = json.dumps(fake.requests[-1].body)
    assert [part in sent for part in ("section.hero", "Made slowly", '"image"', "claude-opus")] == [True] * 4


async def test_a_reload_or_a_lost_connection_in_mid_turn_loses_nothing(console, fake):
    tab, hold = console.tab, threading.Event()
    await console.go("chat")
    fake.play(Reply("One two three four five six.", hold=hold))
    await console.say("Count")
    await expect(console.log).to_contain_text("One")
    await tab.get_by_label("Message", exact=True).fill("Half a thought")
    await tab.route("**/events?*", lambda route: route.abort(), times=2)
    await tab.reload()
    await expect(console.log).to_contain_text("One")
    hold.set()
    await console.hears("six.")
    await expect(console.log).to_have_text("CountOne two three four five six.")
    await expect(tab.get_by_label("Message", exact=True)).to_have_value("Half a thought")
    assert len(fake.requests) == 1


async def test_stop_continue_and_past_chats(console, fake):
    await console.go("chat")
    hold = threading.Event()
    fake.play(Reply("A long answer.", hold=hold), Reply(status=400, message="Not today."), Reply("At last."))
    await console.say("First")
    await expect(console.log.locator(".said")).to_be_visible()
    await console.click("Stop")
    await console.hears("Stopped.")
    hold.set()
    await console.say("Again")
    await console.click("Continue")
    await console.hears("At last.")
    await console.click("New chat")
    await console.click("Past chats")
    await console.click("First")
    await console.hears("At last.")
    await expect(console.tab.get_by_role("button", name="Continue")).to_have_count(0)


async def test_the_design_flow_through_its_pickers(console, shop, fake):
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
    await console.click("Allow")
    await console.hears("It is in place.")
    design = await shop.values("setup/design")
    assert (design["color"]["primary"]["light"], design["radius"]["md"]) in [
        ("#7a3fb0", "14px"),
        ("#7a3fb0", "0.875rem"),
    ]
    await expect(console.tab.get_by_label("Primary, light", exact=True)).to_have_value("#7a3fb0")
    await expect(console.preview.locator("h1")).to_have_css("font-family", design["font"]["heading"])


async def test_a_stores_script_cannot_reach_the_token_and_no_text_becomes_markup(console, shop, fake):
    probe = """const tries = [() => localStorage.length, () => parent.localStorage.length, () => parent.document.title];
    const outcomes = tries.map((get) => { try { return `got ${get()}`; } catch { return "refused"; } });
    root.querySelector("h1").textContent = [origin, ...outcomes].join(" ");"""
    await shop.write("elements/hero", {"js": probe})
    await shop.write("schemas/articles", {"fields.0.label": MARKUP})
    await console.go("chat")
    await expect(console.preview.locator("h1")).to_have_text("null refused refused refused")
    assert OWNER not in await console.preview.locator("html").inner_html()

    fake.play(Reply(f"{MARKUP} ![leak](https://example.com/a.png) [go](javascript:alert(1))"))
    await console.say(MARKUP)
    await expect(console.log.locator(".prose")).to_contain_text(MARKUP)
    await expect(console.log.locator("[src], [href]")).to_have_count(0)
    await console.go("content/articles/en/finding-a-glaze")
    await expect(console.tab.get_by_label(MARKUP)).to_be_visible()


async def test_with_no_key_it_says_how_to_get_one_and_a_persons_own_key_is_enough(storage_env, tab, fake):
    async with running_install(storage_env | {"STOREWRIGHT_EGRESS_ALLOW": fake.url.split("//")[1]}) as shop:
        console = await Console.signed_in(shop, tab)
        await console.go("chat")
        await tab.get_by_role("link", name="Connect an MCP client").click()
        await expect(tab.get_by_label("MCP address")).to_have_value(f"{shop.url}/mcp/sample")
        await tab.go_back()
        await tab.get_by_role("link", name="Add a key").click()
        await console.click("Add a key")
        await tab.get_by_label("Provider").select_option("ollama")
        await tab.get_by_label("Server address").fill(fake.env("ollama")["OLLAMA_HOST"])
        await console.click("Save")
        await expect(tab.get_by_role("button", name="Test")).to_be_visible()
        await console.go("chat")
        await expect(tab.get_by_label("Model")).to_be_visible()
        fake.play(Reply("Hello."))
        await console.say("Hi")
        await console.hears("Hello.")
