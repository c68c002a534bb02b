"""Nothing typed is lost, and the screen is true."""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from deno import find_deno_bin
from playwright.async_api import Error, expect

from tests.support.browser import open_tab
from tests.support.console import Console

pytestmark = pytest.mark.anyio

ROOT = Path(__file__).parents[2]
PATH = "en/notes/tea"
FIELDS = [{"key": "title", "kind": "text", "required": True}, {"key": "text", "kind": "textarea"}]
VALUES = {"title": "Green tea", "text": "Boil water. Pour it.", "hero": {"heading": "Tea", "lead": "Hot"}}


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    """The console, with `draft_form.tsx` as its first screen."""
    bundle = tmp_path_factory.mktemp("drafts") / "home.js"
    modules = ROOT / "shared/node_modules"
    command = [find_deno_bin(), "run", "--quiet", "--allow-all", modules / "esbuild/bin/esbuild"]
    command += [Path(__file__).with_name("draft_form.tsx"), f"--outfile={bundle}", "--bundle", "--format=esm"]
    command += [f"--tsconfig={ROOT / 'shared/tsconfig.json'}", "--log-level=error"]
    env = os.environ | {"NODE_PATH": str(modules), "DENO_NO_UPDATE_CHECK": "1"}
    subprocess.run(command, cwd=ROOT / "shared", env=env, check=True)
    return bundle


@pytest.fixture
async def editor(store, script):
    """Opens the note in a tab."""
    await store.api("/admin/create", path="schemas/notes", values={"fields": FIELDS})
    await store.write(PATH, VALUES)
    await store.api("/project/publish")

    async def opened(tab):
        await tab.context.route(re.compile(r"/console/home\.js"), lambda route: route.fulfill(path=script))
        tab.on("dialog", lambda dialog: dialog.accept())
        console = await Console.signed_in(store, tab)
        await expect(box(tab, "Title")).to_be_visible()
        return console

    return opened


def box(tab, label):
    return tab.get_by_label(label, exact=True)


async def type_at(tab, label, key, text):
    await box(tab, label).press(key)
    await tab.keyboard.type(text, delay=40)


async def test_two_people_and_an_agent_in_one_entry(store, editor, tab, browser):
    ann = await editor(tab)
    await expect(tab.get_by_text("Everything is live")).to_be_visible()
    async with open_tab(browser) as other:
        bob = await editor(other)
        await box(other, "Lead").focus()
        await expect(tab.get_by_text("You, in another tab · in Hero")).to_be_visible()

        # Neither has seen the other's words when they save.
        await other.context.set_offline(True)
        await type_at(other, "Text", "End", " Wait.")
        await type_at(other, "Lead", "End", " and green")
        await type_at(other, "Title", "End", " cup")
        await type_at(tab, "Text", "Home", "First: ")
        await type_at(tab, "Title", "End", " pot")
        await type_at(tab, "Heading", "End", " for")
        await store.write(PATH, {"hero.picture": "none"})
        await tab.keyboard.type(" two, and more to come", delay=120)
        await expect(box(tab, "Heading")).to_be_focused()
        await ann.is_saved()
        await other.context.set_offline(False)

        await bob.click("Choose a version")
        await expect(bob.dialog.locator("mark")).to_have_text(["cup", "pot"])
        assert await bob.serious_findings() == []
        await bob.click("Keep mine")
        await bob.is_saved()
        await expect(other.get_by_role("dialog")).to_have_count(0)
        for page in (tab, other):
            await expect(box(page, "Title")).to_have_value("Green tea cup")
            await expect(box(page, "Text")).to_have_value("First: Boil water. Pour it. Wait.")
            await expect(page.get_by_text("1 unpublished")).to_be_visible()
    hero = {"heading": "Tea for two, and more to come", "lead": "Hot and green", "picture": "none"}
    assert (await store.values(PATH))["hero"] == hero
    changes = await store.api("/project/changes/list", via="console")
    assert len(changes["changes"]) == 2


async def test_a_save_outlives_a_lost_answer_a_cut_network_and_a_reload(store, editor, tab):
    console = await editor(tab)

    async def lose_answer(route):
        # The route may be lifted while a try is on its way.
        with suppress(Error):
            await route.fetch()
            await route.abort()

    await tab.route("**/admin/save", lose_answer)
    await type_at(tab, "Text", "End", " Wait.")
    await expect(tab.get_by_role("alert")).to_contain_text("kept in this browser")
    await expect(tab.get_by_text("Everything is live")).to_be_hidden()
    await tab.set_viewport_size({"width": 390, "height": 700})
    await expect(tab.get_by_role("alert")).to_be_in_viewport(ratio=1)
    await store.write(PATH, {"text": "Boil water. Pour it. Rest."})
    await type_at(tab, "Text", "Home", "First: ")

    await tab.reload()
    await expect(box(tab, "Text")).to_have_value("First: Boil water. Pour it. Wait.")
    await tab.unroute("**/admin/save")
    await console.is_saved()
    await expect(box(tab, "Text")).to_have_value("First: Boil water. Pour it. Rest.")
    assert [key for key in await tab.evaluate("Object.keys(localStorage)") if "unsaved" in key] == []


async def test_the_caret_stays_and_a_refusal_or_a_deletion_is_said_plainly(store, editor, tab):
    console = await editor(tab)
    await type_at(tab, "Title", "Home", "My ")
    await console.is_saved()
    await store.write(PATH, {"title": "Oh, My Green tea"})
    await expect(box(tab, "Title")).to_have_value("Oh, My Green tea")
    await tab.keyboard.type("own ")
    await expect(box(tab, "Title")).to_have_value("Oh, My own Green tea")

    await box(tab, "Title").fill("")
    await expect(tab.get_by_text("Fill this in.")).to_be_visible()
    await expect(tab.get_by_role("button", name="Not saved")).to_be_visible()
    await box(tab, "Title").fill("Green tea")
    await console.is_saved()

    deletion = await store.api("/admin/delete", path=PATH)
    await type_at(tab, "Text", "End", " Wait.")
    await expect(tab.get_by_role("alert")).to_contain_text("“Green tea” was deleted")
    assert await store.values(PATH) is None
    await store.ok("undoChange", {"changeId": deletion["changeId"]})
    await console.is_saved()
    assert await store.values(PATH) == VALUES | {"text": "Boil water. Pour it. Wait."}


async def test_an_idle_tab_polls_seldom_and_a_hidden_one_never(store, editor, tab):
    await tab.clock.install()
    await editor(tab)
    await tab.evaluate("""() => {
        const send = fetch;
        window.polls = 0;
        window.fetch = (url, options) => (url.endsWith("/project/live") && polls++, send(url, options));
    }""")

    async def show(is_hidden):
        async with tab.expect_response("**/project/live"):
            await tab.evaluate(
                """(value) => {
                    Object.defineProperty(document, "hidden", { value, configurable: true });
                    document.dispatchEvent(new Event("visibilitychange"));
                }""",
                is_hidden,
            )

    async def polls_within(time):
        before = await tab.evaluate("polls")
        await tab.clock.run_for(time)
        return await tab.evaluate("polls") - before

    await store.write("en/notes/other", {"title": "Other"})
    await expect(tab.get_by_text("1 unpublished")).to_be_visible()
    async with tab.expect_response("**/project/live") as polled:
        await tab.clock.fast_forward("10:00")
    await (await polled.value).finished()
    assert await polls_within("00:20") == 0
    await show(is_hidden=True)
    assert (await store.api("/project/live"))["others"] == []
    assert await polls_within("10:00") == 0
    await store.write(PATH, {"title": "Black tea"})
    await show(is_hidden=False)
    await expect(box(tab, "Title")).to_have_value("Black tea")
