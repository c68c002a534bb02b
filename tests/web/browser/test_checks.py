"""What a look finds in a page, and what it leaves alone."""

import base64
import io

import pytest
from PIL import Image

from storewright.api.contracts.looks import LookOptions
from storewright.errors import ApiError
from storewright.web.browser.inspecting import inspect_page

ORIGIN = "http://shop.localhost"
HEAD = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
TEMPLATE = "templates/web/pages"
WORDS = "Stoneware from a small kiln by the river, glazed by hand and fired twice."
DARK_PICTURE = (
    "<svg xmlns='http://www.w3.org/2000/svg' width='300' height='300'><rect width='300' height='300'/></svg>"
)


@pytest.fixture
def look(browser):
    async def look_at(body, head=HEAD, **given):
        options = LookOptions.parse({"width": 390, **given})
        html = f'{head}<body><div data-sw="{TEMPLATE}" style="display:contents">{body}</div>'

        async def answer(route):
            path = route.request.url.removeprefix(ORIGIN)
            if path == "/dark.svg":
                await route.fulfill(body=DARK_PICTURE, content_type="image/svg+xml")
            elif path == "/next":
                await route.fulfill(body=f"{HEAD}<title>Next</title>", content_type="text/html")
            else:
                await route.fulfill(status=200 if path == "/" else 404, body=html, content_type="text/html")

        size = {"width": options.width, "height": options.height}
        async with await browser.new_context(viewport=size, color_scheme=options.color_scheme) as context:
            await context.route("**/*", answer)
            return await inspect_page(await context.new_page(), f"{ORIGIN}/", options)

    return look_at


def picture_of(seen):
    picture = Image.open(io.BytesIO(base64.b64decode(seen["picture"]["data"])))
    assert picture.size == (seen["picture"]["width"], seen["picture"]["height"])
    return picture


def kinds(seen):
    return [finding["check"] for finding in seen["findings"]]


PLANTED = {
    "wide table": ("overflow", "table.it", '<table class="it" width="700"><tr><td>Sizes</table>'),
    "long word": ("overflow", "h1.it", '<h1 class="it">Donaudampfschifffahrtsgesellschaftskapitän</h1>'),
    "switcher pushed out": (
        "off_screen",
        "nav > a.it",
        '<style>html{overflow-x:hidden}</style><nav style="display:flex"><b style="flex:0 0 400px">Shop</b>'
        '<a class="it" href="/fr">Français</a></nav>',
    ),
    "switcher scrolled out": (
        "off_screen",
        "nav > a.it",
        '<nav style="display:flex;overflow:auto"><b style="flex:0 0 400px">Shop</b>'
        '<a class="it" hreflang="fr" href="/fr">Français</a></nav>',
    ),
    "low box": ("clipped_text", "p.it", f'<p class="it" style="height:20px;overflow:hidden">{WORDS}</p>'),
    "narrow button": (
        "clipped_text",
        "button.it",
        '<button class="it" style="width:60px;height:40px;overflow:hidden;white-space:nowrap">'
        "Add to the cart</button>",
    ),
    "pulled up": (
        "overlapping_text",
        "p.it",
        '<h2>Mugs</h2><p class="it" style="margin-top:-42px">From 12</p>',
    ),
    "missing image": ("broken_image", "img.it", '<img class="it" src="/files/gone.jpg" alt="A mug">'),
    "lazy image": (
        "broken_image",
        "img.it",
        '<img class="it" loading="lazy" style="margin-top:9000px" src="/files/gone.jpg" alt="">',
    ),
    "script": (
        "script_error",
        "script.it",
        '<script>1</script><script class="it">\nfilters.start()</script>',
    ),
    "syntax": ("script_error", "script.it", '<script class="it" type="module">let = = 1</script>'),
    "style sheet": ("failed_request", "link.it", '<link class="it" rel="stylesheet" href="/files/gone.css">'),
    "pale": ("contrast", "p.it", '<p class="it" style="color:oklch(.8 0 0)">Free returns</p>'),
    "pale gradient": (
        "contrast",
        "p.it",
        '<p class="it" style="background:linear-gradient(#fff,#0002);color:#fff">Sale</p>',
    ),
    "pale field": ("contrast", "input.it", '<input class="it" style="color:#eee;height:30px">'),
    "background": ("broken_image", "p.it", '<p class="it" style="background:url(/files/gone.jpg)">Sale</p>'),
    "icon": (
        "small_tap_target",
        "button.it",
        '<button class="it" style="all:unset;font-size:12px">×</button>',
    ),
    "crowded": (
        "small_tap_target",
        "a.it",
        '<a class="it" style="display:block;font-size:9px" href="/a">Terms</a>'
        '<a class="it" style="display:block;font-size:9px" href="/b">Privacy</a>',
    ),
    "no photo": ("empty_box", "div.it", '<div class="it" style="height:440px;background:#eee"></div>'),
}


@pytest.mark.parametrize(("kind", "node", "body"), PLANTED.values(), ids=PLANTED)
async def test_a_planted_fault_is_the_one_finding(look, kind, node, body):
    findings = (await look(body))["findings"]
    assert [(each["check"], each["selector"], each["template"]) for each in findings] == [
        (kind, node, TEMPLATE)
    ]


async def test_what_designers_do_on_purpose_is_no_finding(look):
    seen = await look(f"""
        <a href="#main" style="position:absolute;left:-999px">Skip to the content</a>
        <span style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)">{WORDS}</span>
        <nav style="position:fixed;inset:0;transform:translateX(100%)"><a href="/a">A closed drawer</a></nav>
        <h1 style="line-height:.9;overflow:hidden">{WORDS}</h1>
        <p style="white-space:nowrap;overflow:hidden;text-overflow:ellipsis">{WORDS}</p>
        <p style="display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:1;
          overflow:hidden">{WORDS}</p>
        <p>Read <a href="/a">it</a>, or<br>see <em><a href="/b">us</a></em> here.</p>
        <div style="overflow:auto"><table width="900"><tr><td>{WORDS}<td>{WORDS}</table></div>
        <div style="overflow:hidden"><div style="display:flex">
          <p style="flex:0 0 100%">One slide</p><p style="flex:0 0 100%">Another</p></div></div>
        <details><summary>More</summary><p>{WORDS}</p></details>
        <div style="height:0;overflow:hidden"><p>{WORDS}</p></div>
        <div style="position:relative"><img src="/dark.svg" alt="">
          <b style="position:absolute;top:9px;left:9px;color:#fff">On a photo</b></div>
        <p style="background:linear-gradient(#000,#222);color:#fff">On a gradient</p>
        <p style="background:linear-gradient(90deg,#000,#fff);color:#fff">On its dark end</p>
        <p style="background:linear-gradient(#000,#000) bottom/100% 1px no-repeat">Underlined</p>
        <div style="height:300px;background:url(/dark.svg)"></div>
        <div style="position:relative"><p>Under a menu</p>
          <p style="position:absolute;top:0;margin:0;background:#fff">An open menu</p></div>
        <p><button disabled style="color:#ccc">Sold out</button></p>
        <p><label><input type="checkbox"> Wrap it as a gift</label></p>
        <p style="color:#ddd">·</p>
    """)
    assert seen["findings"] == []


async def test_dark_has_its_own_colours(look):
    body = '<style>:root{color-scheme:light dark}</style><p style="color:#333">Free returns</p><p>Plain</p>'
    dark = await look(body, colorScheme="dark")
    assert (kinds(await look(body)), kinds(dark)) == ([], ["contrast"])
    assert max(picture_of(dark).getpixel((200, 400))) < 40


async def test_a_layout_with_no_viewport_is_named(look):
    (finding,) = (await look("Hello", head="<!doctype html>"))["findings"]
    assert (finding["check"], finding["template"]) == ("no_viewport", "templates/web/layout")


async def test_a_page_cannot_talk_its_checks_round(look):
    lies = "<script>getComputedStyle = Element.prototype.getBoundingClientRect = null</script>"
    assert kinds(await look(lies + PLANTED["pale"][2])) == ["contrast"]


async def test_a_long_page_comes_in_parts_and_repeats_are_counted(look):
    body = '<div style="margin-top:3000px;background:#f00;color:#f11">' + "<p>Red</p>" * 30 + "</div>"
    first = await look(body)
    assert (first["parts"], picture_of(first).size) == (3, (390, 1500))
    assert [(each["count"], each["part"]) for each in first["findings"]] == [(30, 3)]
    assert picture_of(await look(body, part=3)).getpixel((200, 400))[1] < 30
    assert picture_of(await look(body, wholePage=True)).height > 4000
    with pytest.raises(ApiError, match="the last is 3"):
        await look(body, part=4)


async def test_what_fades_in_on_scrolling_is_in_the_picture(look):
    seen = await look("""<p style="margin:1200px 0 0;height:200px;background:#00f;color:#fff;
        opacity:0;transition:9s">Hi</p>
        <script>const p = document.querySelector("p");
        new IntersectionObserver(([seen]) => seen.isIntersecting && (p.style.opacity = 1))
          .observe(p)</script>""")
    assert picture_of(seen).getpixel((200, 1300))[0] < 30


BLUE = '<p id="blue" style="margin:0;height:200px;background:#00f"></p>'
FAR = '<div style="height:5000px"></div>'
BODY_SCROLLS = "<style>html,body{height:100%;overflow-x:hidden}</style>"
TOO_WIDE = '<p style="width:1500px">Wide</p>'


@pytest.mark.parametrize(
    "body",
    [
        BODY_SCROLLS + FAR + BLUE,
        f'{FAR}<div style="content-visibility:auto">{BLUE}</div>',
        f"<style>html{{direction:rtl}}</style>{TOO_WIDE}{FAR}{BLUE}",
        f"<style>html{{direction:rtl;overflow-x:hidden}}</style>{TOO_WIDE}{FAR}{BLUE}",
        f"<style>@media (hover:hover),(pointer:fine){{#blue{{opacity:0}}}}</style>{FAR}{BLUE}",
    ],
    ids=["the body scrolls", "drawn late", "right to left", "right to left and locked", "touch"],
)
async def test_the_picture_is_what_a_phone_shows_at_the_end_of_the_page(look, body):
    for options in ({"part": 4}, {"element": "#blue"}, {"actions": [{"do": "scroll", "target": "#blue"}]}):
        picture = picture_of(await look(body, **options))
        assert picture.getpixel((200, picture.height - 100))[0] < 30, options


async def test_a_body_that_scrolls_is_scrolled(look):
    seen = await look(BODY_SCROLLS + FAR + BLUE, actions=[{"do": "scroll", "value": "bottom"}])
    assert picture_of(seen).getpixel((200, 740))[0] < 30


async def test_one_element_shows_alone_with_its_own_findings(look):
    body = PLANTED["pale"][2] + '<p id="card" style="margin:2000px 20px;width:200px;height:100px">A card</p>'
    seen = await look(body, element="#card")
    assert (picture_of(seen).size, seen["findings"]) == ((216, 116), [])
    assert kinds(await look(body, element=f'[data-sw="{TEMPLATE}"]')) == ["contrast"]
    with pytest.raises(ApiError, match="Nothing that shows"):
        await look(body, element="#none[")


FORM = """<p><label>Name <input></label><p><label for="size">Size</label>
    <select id="size"><option>Small<option value="l">Large (+2)</select>
    <fieldset><legend>Glaze</legend>
    <p><label><input type="radio" name="glaze" value="ash"> Ash</label></fieldset>
    <p><button onclick="document.title =
      [...document.querySelectorAll('input:not([type]), select, :checked[name]')]
      .map(each => each.value) + ',' + (scrollY > 0)" style="margin-top:2000px">Show</button>
    <p><a href="/next">Go on</a><p hidden>Secret</p>"""


async def test_actions_are_done_in_order_and_the_window_is_shown(look):
    actions = [
        {"do": "type", "target": "Name", "value": "Ada"},
        {"do": "choose", "target": "Size", "value": "large"},
        {"do": "choose", "target": "Glaze", "value": "Ash"},
        {"do": "scroll", "value": "bottom"},
        {"do": "click", "target": "p > button"},
    ]
    seen = await look(FORM, actions=actions)
    assert (seen["title"], seen["findings"], picture_of(seen).size) == ("Ada,l,ash,true", [], (390, 844))
    followed = await look(FORM, actions=[{"do": "click", "target": "Go on"}])
    assert (followed["address"], followed["title"]) == ("/next", "Next")


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ({"do": "click", "target": "Pay (now"}, "Nothing on the page"),
        ({"do": "click", "target": "Secret"}, "hidden"),
        ({"do": "choose", "target": "Size", "value": "Huge"}, "Small, Large (+2)"),
        ({"do": "press", "value": "Nokey"}, "Nokey"),
    ],
)
async def test_an_action_that_fails_says_why_and_ends_the_actions(look, action, reason):
    seen = await look(FORM, actions=[action, {"do": "click", "target": "Go on"}])
    assert (kinds(seen), seen["address"]) == (["action_failed"], "/")
    assert reason in seen["findings"][0]["message"]
