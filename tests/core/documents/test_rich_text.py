"""Rich text keeps what is safe, and a write says what will not be shown."""

import pytest
from playwright.async_api import expect

from storewright.content.fields.unshown import left_out_of
from storewright.content.templates.sanitize import clean_html
from tests.support.importing import imported, uploaded

KEPT = (
    '<p id="terms">Terms<sup id="ref-1"><a href="#note-1" id="back1">1</a></sup></p><a name="old"></a>'
    '<ol reversed=""><li id="note-1"><a href="https://x.test/" rel="nofollow sponsored">N</a></li></ol>'
)


def body(html):
    return {"body": {"type": "html", "value": html}}


async def test_anchors_and_link_attributes_reach_the_page(shop):
    new_tab = '<a href="/contact" target="_blank">Ask</a>'
    assert "warning" not in await shop.write("en/pages/about", body(KEPT + new_tab), rev=1, env="prod")
    page = (await shop.page("/about")).text
    assert KEPT + '<a href="/contact" target="_blank" rel="noopener">Ask</a>' in page


@pytest.mark.parametrize(
    ("source", "shown", "said"),
    [
        (
            '<p style="color:red" onclick=go()>a</p>',
            "<p>a</p>",
            ["the attribute style", "the attribute onclick"],
        ),
        ("<IFRAME src='https://x.test'></IFRAME><script>a</script>", "", ["<iframe>", "<script>"]),
        ('<a href=" java&#9;script:go()">a</a>', "<a>a</a>", ["java\tscript: addresses"]),
        ('<a href="/" target="other">a</a>', '<a href="/">a</a>', ['target="other"']),
        (
            '<a rel="OPENER me" target=_blank>a</a>',
            '<a rel="me noopener" target="_blank">a</a>',
            ['rel="opener"'],
        ),
        ('<p id="dataLayer">a</p>', "<p>a</p>", ['id="dataLayer"']),
        ('<img name="cookie" alt="a > b">', '<img alt="a &gt; b">', ["the attribute name"]),
        ('<p title="<a id=" class=">">1 < 2</p>', '<p title="&lt;a id=" class="&gt;">1 &lt; 2</p>', []),
    ],
)
def test_what_is_left_out_is_what_is_said(source, shown, said):
    assert (clean_html(source), left_out_of(source)) == (shown, said)
    assert (clean_html(shown), left_out_of(shown)) == (shown, [])


async def test_a_write_names_what_will_not_be_shown_and_loses_nothing(shop):
    video = body('<p>Watch</p><iframe src="https://video.test/1"></iframe>')
    warning = (await shop.write("en/pages/about", video, rev=1))["warning"]
    assert '"body" is saved whole, but is shown without <iframe>.' in warning
    assert (await shop.values("en/pages/about"))["body"] == video["body"]
    assert "warning" not in await shop.write("en/pages/about", {"title": "Us"})
    assert '"footer.body"' in (await shop.write("setup/web", {"footer": video}))["warning"]


async def test_an_id_cannot_hand_a_script_an_address(shop, tab):
    links = '<a id="config" href="https://evil.test/x.js">a</a><img id="loader" src="/files/mug.svg" alt="">'
    await tab.set_content(clean_html(links))
    assert await tab.evaluate("[String(config), loader.src ?? null]") == ["[object HTMLSpanElement]", None]
    await expect(tab.locator("#config + a")).to_have_text("a")


async def test_an_import_keeps_anchors_and_says_what_it_left_out(shop):
    rows = ["One,2027-03-01,<p id=top style=x>A</p><iframe></iframe>", "Two,2027-03-02,<p style=y>B</p>"]
    sheet = "\n".join(["title,date,body", *rows])
    (result,) = await imported(shop, await uploaded(shop, sheet.encode()), collection="articles")
    assert (await shop.values("en/articles/one"))["body"]["value"] == '<p id="top">A</p>'
    counts = [(each["what"], each["count"]) for each in result["leftOut"]]
    assert counts == [("In rich text: the attribute style", 2), ("In rich text: <iframe>", 1)]
