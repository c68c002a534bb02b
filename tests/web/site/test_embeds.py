"""Videos, maps and sound, in rich text and as a field."""

import re
from html import escape, unescape

import pytest

from storewright.content.importing.plan import Plan
from storewright.content.importing.texts import rich_text
from storewright.content.templates.embeds import embed_markup, embed_of
from tests.support.importing import blog, imported, uploaded

VIDEO = "https://www.youtube.com/watch?v=abcDEF12345"
VIDEO_FRAME = "https://www.youtube-nocookie.com/embed/abcDEF12345?autoplay=1"
MAP = "https://www.openstreetmap.org/?mlat=45.76&mlon=4.835#map=15/45.76/4.835"
GOOGLE = "https://www.google.com/maps"


@pytest.mark.parametrize(
    ("address", "frame"),
    [
        (VIDEO, VIDEO_FRAME),
        ("https://youtu.be/abcDEF12345?si=tracking&t=1m30s", f"{VIDEO_FRAME}&start=90"),
        ("https://m.youtube.com/shorts/abcDEF12345", VIDEO_FRAME),
        ("//www.youtube.com/embed/abcDEF12345?rel=0", VIDEO_FRAME),
        ("https://vimeo.com/123/ab12cd34", "https://player.vimeo.com/video/123?autoplay=1&dnt=1&h=ab12cd34"),
        ("https://player.vimeo.com/video/123", "https://player.vimeo.com/video/123?autoplay=1&dnt=1"),
        (
            MAP,
            "https://www.openstreetmap.org/export/embed.html"
            "?bbox=4.829507,45.757253,4.840493,45.762747&layer=mapnik&marker=45.76,4.835",
        ),
        ("https://maps.google.co.uk/?q=York+Minster", f"{GOOGLE}?q=York+Minster&output=embed"),
        (f"{GOOGLE}/place/Lyon/@45.7,4.8,12z", f"{GOOGLE}?q=Lyon&ll=45.7%2C4.8&z=12&output=embed"),
        (f"{GOOGLE}/embed?pb=!1m2!2sA%20b", f"{GOOGLE}/embed?pb=!1m2!2sA%20b"),
        ("https://maps.app.goo.gl/abc", None),
    ],
)
def test_a_pasted_address_gives_its_providers_frame(address, frame):
    embed = embed_of(address)
    assert embed.frame == frame
    assert embed_of(embed.address) == embed


@pytest.mark.parametrize(
    "address",
    [
        "https://youtube.com.example.com/watch?v=abcDEF12345",
        "https://youtube.com@example.com/watch?v=abcDEF12345",
        'https://youtu.be/abc"onload=',
        "https://www.youtube.com/@channel",
        "https://www.google.com/search?q=maps",
        "javascript://youtu.be/abcDEF12345",
        "javascript:go()//a.mp4",
        "https://[",
        "/files/menu.pdf",
    ],
)
def test_any_other_address_is_no_embed(address):
    assert embed_of(address) is None


async def show(shop, body, video=""):
    fields = [{"key": "title", "kind": "text"}, {"key": "body", "kind": "html"}]
    fields.append({"key": "video", "kind": "embed"})
    await shop.ok("writeSchema", {"id": "general/pages/about", "fields": fields}, env="prod")
    html = "<h1>{{title}}</h1>{{embed video title=title}}{{{body}}}"
    await shop.ok("writeWebTemplate", {"schemaId": "general/pages/about", "html": html}, env="prod")
    values = {"body": {"type": "html", "value": body}, "video": video}
    return await shop.write("en/pages/about", values, env="prod")


async def test_each_way_of_pasting_gives_a_player_and_a_link_stays_a_link(shop):
    pasted = [
        f"<p>{VIDEO}</p>",
        f'<p><a rel="nofollow" href="{VIDEO}">{VIDEO}</a></p>',
        embed_markup(VIDEO, "<b>Ours</b>"),
        f'<p><iframe width="560" src="{VIDEO_FRAME}" title="Theirs" allowfullscreen></iframe></p>',
    ]
    links = f'<p><a href="{VIDEO}">Watch</a></p><p>See {VIDEO}</p>'
    forged = '<a class="sw-player" href="/" data-sw-frame="https://example.com">x</a>'
    assert "<iframe>" not in str(await show(shop, "".join(pasted) + links + forged, VIDEO))
    page = (await shop.page("/about")).text
    assert re.findall(r'data-sw-frame="(.*?)"', page) == [escape(VIDEO_FRAME).replace("=", "&#x3D;")] * 5
    assert links in page
    assert "<iframe" not in page
    assert "<strong>&lt;b&gt;Ours&lt;/b&gt;</strong>" in page
    assert "sw-embed" not in (await shop.page("/contact")).text


async def test_a_field_refuses_what_it_cannot_show_and_any_editor_may_embed(shop):
    await show(shop, "", "/files/talk.mp3")
    body = {"type": "html", "value": f'<iframe src="{VIDEO_FRAME}"></iframe>'}
    await shop.write("en/pages/about", {"body": body}, token=await shop.token("editor"))
    assert '<audio src="/files/talk.mp3" controls' in (await shop.page("/about")).text
    values = {"video": "https://example.com/page"}
    refusal = await shop.refused(
        "invalid", "updateStoreDocument", {"path": "en/pages/about", "values": values}, env="prod"
    )
    assert "YouTube or Vimeo" in refusal


async def test_a_player_speaks_the_visitors_language(shop):
    await shop.write("fr/pages/about", {"body": {"type": "html", "value": f"<p>{MAP}</p>"}}, env="prod")
    slug = (await shop.values("fr/pages/about", "prod"))["slug"]
    assert "Afficher la carte" in unescape((await shop.page(f"/fr/{slug}")).text)


def test_an_import_keeps_a_known_frame():
    plan = Plan("wordpress")
    assert embed_markup(VIDEO, "A") in rich_text(f'<iframe title=A src="{VIDEO}"></iframe>', plan, 1)["value"]
    assert not plan.left_out


async def test_nothing_is_asked_of_another_site_until_a_click(shop, tab):
    body = (
        f"<p>{escape(MAP)}</p><p>https://example.com/talk.mp3</p><p>https://example.com/film.mp4</p>"
        '<video poster="https://example.com/a.jpg"><source src="https://example.com/b.mp4"></video>'
    )
    await show(shop, body, VIDEO)
    site = shop.site_url.replace("127.0.0.1", "sample.localhost")
    asked = []

    async def answer_for_them(route):
        asked.append(route.request.url)
        await route.fulfill(body="A player", content_type="text/html")

    await tab.route(lambda url: not url.startswith(site), answer_for_them)
    await tab.set_viewport_size({"width": 390, "height": 800})
    await tab.goto(f"{site}/about", wait_until="networkidle")
    assert asked == []
    assert await tab.evaluate("document.documentElement.scrollWidth") == 390
    before = await tab.locator(".sw-player").first.bounding_box()
    await tab.locator(".sw-player").first.click()
    await tab.frame_locator("iframe").get_by_text("A player").wait_for()
    assert asked == [VIDEO_FRAME]
    assert await tab.locator("iframe").bounding_box() == before


async def test_an_imported_blog_plays_its_shortcodes_and_embed_blocks(store):
    body = """

[audio https://old.example/a.mp3]

[video poster="https://old.example/p.jpg" mp4="https://old.example/v.mp4"][/video]

[embed]https://vimeo.com/123456[/embed]

[video of the week]

<figure class="wp-block-embed"><div class="wp-block-embed__wrapper">
https://youtu.be/ex8fMxXJDJw
</div><figcaption>Ours</figcaption></figure>"""
    await imported(store, await uploaded(store, blog(1, body=body), "blog.xml"), images=False)
    html = (await store.api("/project/canvas", path="en/posts/n0"))["html"].partition("<body")[2]
    assert re.findall(r'<figure class="sw-embed sw-(\w+)', html) == ["audio", "video", "video", "video"]
    assert re.findall(r"\[/?(?:audio|video|embed)[^]]*]", html) == ["[video of the week]"]
