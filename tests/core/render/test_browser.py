"""What only a browser can tell. Pages are handed to it directly, so nothing touches the network."""

import pytest

from storewright.core.render.page import render_page
from tests.fakes.site import sample_site, small_site

RED, GREEN, BLUE, BLACK = "rgb(255, 0, 0)", "rgb(0, 128, 0)", "rgb(0, 0, 255)", "rgb(0, 0, 0)"


async def test_css_and_scripts_stay_with_their_fragment(tab):
    site = small_site(
        '<p id="top">{{{body}}}</p>{{element "box" id="one"}}{{element "box" id="two"}}<p id="after"></p>',
        {"body": {"type": "html", "value": "<b>rich</b></div></div>"}},
        css="""
            @keyframes still { from, to { order: 7 } }
            p { border-color: red; animation: still 1000s }
            body, main { background-color: red }
            @media (min-width: 1px) { :root { --mine: green } b { color: var(--mine) } }
        """,
        documents={
            "templates/web/layout": {
                "html": '<!doctype html>{{@head}}<p id="outside"></p><main>{{@content}}</main>',
                "css": "p { border-color: black; outline-color: blue }",
            },
            "elements/box": {
                "html": '<p id="{{id}}"></p>',
                "css": "p { color: green; border-top-color: green }",
                "js": 'root.querySelector("p").textContent += "ran" // once each',
            },
        },
    )
    await tab.set_content((await render_page(site, "/")).html)

    async def style(selector, name):
        return await tab.eval_on_selector(selector, f"node => getComputedStyle(node).{name}")

    borders = [await style(node, "borderLeftColor") for node in ("#top", "#after", "#one", "#outside")]
    assert borders == [RED, RED, BLACK, BLACK]
    assert [await style(node, "borderTopColor") for node in ("#one", "#after")] == [GREEN, RED]
    assert await style("#one", "outlineColor") == BLUE
    assert await style("b", "color") == GREEN
    assert await style("#top", "order") == "7"
    assert RED not in [await style(node, "backgroundColor") for node in ("body", "main")]
    assert await tab.locator("#one, #two, #after").all_text_contents() == ["ran", "ran", ""]


@pytest.mark.parametrize("address", ["/fr", "/fr/products/theiere-maree", "/articles/finding-a-glaze"])
async def test_the_sample_fits_a_small_phone(tab, address):
    await tab.set_viewport_size({"width": 320, "height": 700})
    await tab.set_content((await render_page(sample_site(), address)).html)
    assert await tab.evaluate("document.documentElement.scrollWidth") == 320


async def test_tokens_follow_the_visitors_scheme(tab):
    site = sample_site()
    site.documents["setup/design"]["color"]["bg"] = {"light": "red", "dark": "blue"}
    await tab.set_content((await render_page(site, "/about")).html)
    for scheme, expected in (("dark", BLUE), ("light", RED)):
        await tab.emulate_media(color_scheme=scheme)
        assert await tab.evaluate("getComputedStyle(document.body).backgroundColor") == expected
