"""The chat beside the preview, in Chromium."""

import asyncio
import json
import re
import threading

from playwright.async_api import expect

from tests.fakes.providers import Call, Reply
from tests.support import team_story
from tests.support.console import Console
from tests.support.install import OWNER, running_install
from tests.support.material import picture
from tests.support.script import step
from tests.support.scripting import script

MARKUP = '<img src=x onerror="alert(1)">'
HEADING = Call(
    "updateStoreDocument", {"path": "en/pages/home", "values": {"hero.data.heading": "Pots for life"}}
)
ABOUT = Call("updateStoreDocument", {"path": "en/pages/about", "values": {"title": "Who we are"}})
TIDYING = """
await store.update("en/pages/about", { title: "Us" });
await store.update("fr/pages/contact", { title: "Nous" });
await store.remove("en/articles/finding-a-glaze");
await store.update("en/products/dune-vase", { "variants.0.price": 0 });"""


def box(console):
    return console.tab.get_by_label("Message", exact=True)


def button(console, name):
    return console.tab.get_by_role("button", name=name, exact=True)


async def test_a_change_is_asked_for_allowed_published_and_undone(console, shop, fake):
    tab = console.tab
    before = await shop.everything()
    await console.go("chat")
    await expect(console.preview.locator("h1")).to_have_text("Made slowly, used every day")
    hold = threading.Event()
    fake.play(step(HEADING, thinking="The hero holds it."), Reply("It is **done**.", hold=hold))
    await console.say("Change the heading")
    card = tab.get_by_role("group", name="Confirmation")
    await expect(card).to_contain_text("heading changed.")
    await expect(card.locator("ins")).to_have_text("Pots for life")
    assert await console.serious_findings() == []

    await button(console, "Allow").dblclick()
    await expect(console.preview.locator("h1")).to_have_text("Pots for life")
    await expect(button(console, "Stop")).to_be_visible()
    await expect(tab.get_by_role("alert")).to_have_count(0)
    hold.set()
    await expect(console.log.locator("strong")).to_have_text("done")
    await expect(console.log.locator(".chat-reasoning")).to_contain_text("The hero holds it.")
    await expect(console.log.locator(".chat-answered")).to_contain_text("Allowed")
    await expect(console.log.locator("del")).to_have_text("Made slowly, used every day")
    await expect(console.log).not_to_contain_text("en/pages")
    await expect(tab.locator(".chat [role=status]")).to_contain_text("$")

    await console.click("Publish this change")
    await console.click("Publish now")
    await expect(console.log.locator(".badge")).to_have_text("Live")
    assert "Pots for life" in (await shop.page("/")).text
    await console.click("Undo", console.log)
    await expect(console.preview.locator("h1")).to_have_text("Made slowly, used every day")
    assert await shop.everything() == before


async def test_the_preview_follows_changes_and_links_on_a_phone_too(console, fake):
    tab = console.tab
    await console.go("chat")
    fake.respond = team_story.respond
    await console.click(team_story.MESSAGE)
    await box(console).press("Enter")
    await console.click("Allow")
    await console.hears("What changed")
    await expect(tab.get_by_label("Address")).not_to_have_value("/")

    fake.respond = None
    fake.play(step(ABOUT), Reply("See [the team](/team)."))
    await console.say("Rename the page")
    await expect(console.preview.locator("h1")).to_have_text("Who we are")
    await console.hears("See the team.")
    await tab.set_viewport_size({"width": 390, "height": 800})
    await tab.reload()
    await console.log.get_by_role("link", name="the team", exact=True).click()
    await expect(console.preview.locator("main a")).to_have_count(3)
    await expect(button(console, "mobile width")).to_have_attribute("aria-pressed", "true")


async def test_files_and_clicked_parts_survive_a_reload_and_a_photo_goes_alone(console, fake):
    tab = console.tab

    async def attach(name):
        async with tab.expect_file_chooser() as chooser:
            await console.click("Attach files")
        await (await chooser.value).set_files({"name": name, "mimeType": "image/png", "buffer": picture()})
        await expect(tab.locator(".chat-tag").last).to_have_text(name)

    await console.go("chat")
    await console.point_at("h1")
    await expect(tab.locator(".chat-tag")).to_have_count(1)
    await attach("idea.png")
    await tab.get_by_label("Model").select_option(label="Claude Opus")
    await tab.reload()
    await expect(tab.locator(".chat-tag")).to_have_text(["Made slowly, used every day", "idea.png"])
    fake.play(Reply("Seen."), Reply("A fine photo."))
    await console.say("Like this")
    await console.hears("Seen.")
    sent = json.dumps(fake.requests[-1].body)
    assert [part in sent for part in ("section.hero", "Made slowly", '"image"', "claude-opus")] == [True] * 4
    await tab.reload()
    await expect(console.log.locator(".chat-mine")).to_contain_text("Made slowly, used every day")
    await expect(tab.locator(".chat-tag")).to_have_count(0)

    await console.click("New chat")
    await attach("shelf.png")
    await console.click("Send")
    await console.hears("A fine photo.")
    await expect(console.log.get_by_alt_text("shelf.png")).to_be_visible()
    await console.click("Past chats")
    await expect(console.dialog.locator("button.link")).to_have_text(["shelf.png", "Like this"])
    assert await console.serious_findings() == []
    await console.click("Delete shelf.png")
    await console.click("Delete")
    await console.click("Like this")
    await console.hears("Seen.")


async def test_a_reload_or_a_lost_connection_in_mid_turn_loses_nothing(console, fake):
    tab = console.tab
    hold = threading.Event()
    await console.go("chat")
    fake.play(Reply("One two three four five six.", hold=hold))
    await console.say("Count")
    await expect(console.log).to_contain_text("One")
    await box(console).fill("Half a thought")
    await box(console).press("Enter")
    await expect(tab.get_by_text("The assistant is still working")).to_be_visible()
    await tab.route("**/events?*", lambda route: route.abort(), times=2)
    await tab.reload()
    await expect(console.log).to_contain_text("One")
    hold.set()
    await console.hears("six.")
    await expect(console.log).to_have_text("CountOne two three four five six.")
    await expect(box(console)).to_have_value("Half a thought")
    assert len(fake.requests) == 1


async def test_a_message_whose_arrival_is_not_known_is_shown_and_done_once(console, fake):
    tab = console.tab
    arrived = asyncio.Event()

    async def never_answer(route):
        await route.fetch()
        arrived.set()

    await console.go("chat")
    fake.play(Reply("Added."), Reply("Again."))
    for message, answer, is_reloaded in [("Add a page", "Added.", True), ("One more", "Again.", False)]:
        arrived.clear()
        await tab.route(re.compile(r"/agent/demo\?"), never_answer, times=1)
        await console.say(message)
        await arrived.wait()
        if is_reloaded:
            await tab.reload()
        else:
            await console.go("history")
            await expect(console.log).to_have_count(0)
            await console.go("chat")
        await expect(box(console)).to_have_value("")
        await console.hears(answer)
    await expect(console.log).to_have_text("Add a pageAdded.One moreAgain.")
    assert len(fake.requests) == 2


async def test_stop_and_continue_on_the_model_now_chosen(console, fake):
    model = console.tab.get_by_label("Model")
    await console.go("chat")
    hold = threading.Event()
    refusal = Reply(status=400, message="Not today.")
    fake.play(Reply("A long answer.", hold=hold), refusal, refusal, Reply("At last."))
    await console.say("First")
    await expect(console.log.locator(".chat-said")).to_be_visible()
    await console.click("Stop")
    await console.hears("Stopped.")
    hold.set()
    await console.say("Again")
    await console.hears("Not today.")
    await model.select_option(label="Claude Opus")
    await console.click("Continue")
    await expect(console.log.get_by_text("Not today.")).to_have_count(2)
    await model.select_option(label="Default model")
    await console.click("Continue")
    await console.hears("At last.")
    assert ["opus" in request.body["model"] for request in fake.requests] == [False, False, True, False]
    await expect(button(console, "Continue")).to_have_count(0)


async def test_a_second_tab_follows_and_a_card_answered_by_typing_keeps_the_undo(console, shop, fake):
    other = Console(shop, await console.tab.context.new_page())
    await console.go("chat")
    await other.go("chat")
    await expect(other.log).to_contain_text("What would you like to change?")
    fake.play(step(HEADING), step(Call("runScript", script(TIDYING))), Reply("As you wish."))
    await console.say("Tidy up")
    await other.click("Allow")

    card = console.tab.get_by_role("group", name="Confirmation")
    lines = card.locator(".review-line > summary")
    await expect(lines).to_have_count(4, timeout=15_000)
    for line in await lines.all():
        await expect(line).to_be_in_viewport()
    await lines.get_by_text("Dune vase: price down 100%").click()
    await expect(card).to_contain_text("€54.00")
    await console.say("No, leave those")
    await console.hears("As you wish.")
    await expect(other.log).to_contain_text("As you wish.", timeout=15_000)
    await expect(button(other, "Allow")).to_have_count(0)
    await console.click("Undo", console.log)
    await expect(other.log.locator(".badge")).to_have_text("Undone", timeout=15_000)
    assert "Pots for life" not in json.dumps(await shop.values("en/pages/home"))


async def test_fix_this_keeps_what_was_being_written(console, shop, fake):
    await shop.write("en/pages/about", {"body.value": '<p><a href="/nowhere">Gone</a></p>'})
    await console.go("chat")
    await box(console).fill("Half a thought")
    await console.go("overview")
    fake.play(Reply("Mended."))
    await button(console, "Fix this").first.click()
    await console.hears("Mended.")
    await expect(box(console)).to_have_value("Half a thought")
    assert "Half a thought" not in json.dumps(fake.requests[-1].body)


async def test_a_stores_script_cannot_reach_the_token_and_no_text_becomes_markup(console, shop, fake):
    probe = """const tries = [() => localStorage.length, () => parent.localStorage.length, () => parent.document.title];
    const outcomes = tries.map((get) => { try { return `got ${get()}`; } catch { return "refused"; } });
    root.querySelector("h1").textContent = [origin, ...outcomes].join(" ");"""
    await shop.write("elements/hero", {"js": probe})
    await console.go("chat")
    await expect(console.preview.locator("h1")).to_have_text("null refused refused refused")
    assert OWNER not in await console.preview.locator("html").inner_html()

    fake.play(Reply(f"{MARKUP} ![leak]({fake.url}/a.png) [go](javascript:alert(1))"))
    await console.say(MARKUP)
    await expect(console.log.locator(".chat-prose")).to_contain_text(MARKUP)
    await expect(console.log.locator("[src], [href]")).to_have_count(0)


async def test_with_no_key_it_says_how_to_get_one_and_a_persons_own_key_is_enough(storage_env, tab, fake):
    async with running_install(storage_env | {"STOREWRIGHT_EGRESS_ALLOW": fake.url.split("//")[1]}) as shop:
        console = await Console.signed_in(shop, tab)
        await console.go("chat")
        await expect(tab.get_by_role("link", name="Connect your own assistant")).to_be_visible()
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
