"""What holds for every screen: the keyboard, a phone's width, the dark, plain words and a light first load."""

import gzip
import re

import pytest
from playwright.async_api import expect

from tests.support.console import Console

WORK = [
    "overview",
    "chat",
    "site",
    "content/products",
    "content/pages/fr/home",
    "files",
    "orders",
    "forms",
    "design",
    "schemas/products",
    "elements/hero",
    "emails",
    "releases",
    "history",
    "deleted",
]
FOR_PROGRAMS = re.compile(
    r"(?<![\w/.-])((en|fr)/[a-z]+/|(setup|schemas|templates|elements)/)\w|\b(demo|prod|rev)\b|\[object|undefined|NaN"
)
# What a mouse can use and a keyboard cannot.
MOUSE_ONLY = """() => [...document.querySelectorAll("main *")]
    .filter((each) => each.checkVisibility() && getComputedStyle(each).cursor === "pointer")
    .filter((each) => !each.closest("a[href], button, label, summary, input, select, [tabindex]"))
    .filter((each) => !each.closest("tr, li")?.querySelector("a[href], button"))
    .map((each) => each.outerHTML.slice(0, 120))"""
SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll(".screen, .pane")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.className)"""


async def faults_of(console, screen):
    tab = console.tab
    await console.go(screen)
    await expect(tab.locator(".screen *").first).to_be_attached()
    await expect(tab.locator(".screen .loading:visible")).to_have_count(0)
    text = await tab.locator(".screen").inner_text()
    faults = [found.group() for found in FOR_PROGRAMS.finditer(text)]
    faults += re.findall("This (?:screen )?could not be \\w+", text)
    for width, scheme in ((1440, "light"), (390, "dark")):
        await tab.set_viewport_size({"width": width, "height": 844})
        await tab.emulate_media(color_scheme=scheme)
        faults += [*await tab.evaluate(SIDEWAYS), *await tab.evaluate(MOUSE_ONLY)]
        faults += await console.serious_findings()
    return [(screen, fault) for fault in faults]


@pytest.mark.parametrize("group", ["work", "settings"])
async def test_every_screen_in_both_widths_and_schemes(console, group):
    await console.shop.write("en/pages/about", {"title": "Who we are"})
    screens = WORK
    if group == "settings":
        await console.go("settings")
        links = console.tab.locator(".screen nav a[href*='/settings/']")
        await expect(links.first).to_be_visible()
        screens = await links.evaluate_all(
            "links => links.map((each) => each.hash.split('/').slice(2).join('/'))"
        )
        assert len(screens) > 15
    assert [fault for screen in screens for fault in await faults_of(console, screen)] == []


async def test_the_keyboard_reaches_every_screen_also_on_a_phone(console):
    tab = console.tab
    await tab.set_viewport_size({"width": 390, "height": 844})
    names = await tab.locator(".side nav[aria-label=Console] a").all_text_contents()
    assert len(names) == len(WORK)
    for name in names[1:]:
        # A new screen's heading has the focus, and the menu's button stands before it.
        await tab.get_by_role("heading", level=1).first.focus()
        await tab.keyboard.press("Shift+Tab")
        await tab.keyboard.press("Enter")
        await expect(tab.locator(".side [aria-current]")).to_be_focused()
        await tab.keyboard.press("Tab")
        await tab.keyboard.press("Enter")
        await expect(tab.locator(".top h1")).to_have_text(name)
        await expect(tab.locator(".side")).to_be_hidden()


async def test_the_first_screen_loads_at_most_100_kb_of_script(shop, tab):
    scripts = []
    tab.on("response", lambda response: response.url.endswith(".js") and scripts.append(response))
    await Console.signed_in(shop, tab)
    await expect(tab.locator(".screen .card").first).to_be_visible()
    await expect(tab.locator(".screen .loading")).to_have_count(0)
    size = sum([len(gzip.compress(await script.body(), 4)) for script in scripts])
    assert 10_000 < size <= 100_000
