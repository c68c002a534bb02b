"""The rich-text editor, in an entry."""

import base64
import io
from html.parser import HTMLParser

from PIL import Image
from playwright.async_api import expect

from storewright.content.templates.sanitize import RICH_TEXT_ATTRIBUTES, RICH_TEXT_TAGS

ABOUT = "en/pages/about"
PHRASES = (
    "abbr acronym b bdi cite code data dfn em i kbd mark s samp small span strike strong sub sup tt u var"
)
BOXES = "address article aside center div footer header hgroup nav section h1 h2 h3 h4 h5 h6"
CELL = 'align="left" char="." charoff="1"'
EVERYTHING = (
    '<p id="a" class="b" dir="ltr" lang="en" title="c" role="note" aria-label="d" aria-labelledby="e" '
    'aria-describedby="f" aria-hidden="false">Start</p>'
    + "<p>"
    + " ".join(f'<{tag} class="x">{tag}</{tag}>' for tag in PHRASES.split())
    + '<kbd>a</kbd><kbd>b</kbd><bdo dir="rtl">c</bdo><q cite="/q">d</q><time datetime="2027">e</time>'
    '<ins cite="/i" datetime="2027">f</ins><del cite="/d" datetime="2027">g</del><wbr><br class="y">'
    '<a href="geo:1,2" hreflang="en" rel="me" target="_self" download="z">h <b>i</b></a><a name="n"></a>'
    '<b>j <span id="s">k</span> l</b><ruby>漢<rp>(</rp><rt>kan</rt><rtc>m</rtc></ruby>&nbsp;&lt;3</p>'
    + "".join(f'<{tag} class="x">{tag}</{tag}>' for tag in BOXES.split())
    + '<a href="/card"><h3>Card</h3><p>Words</p></a><blockquote cite="/b">Said</blockquote>'
    '<ul><li>One<ol start="3" reversed="" type="a"><li><p>Two</p></li></ol></li><li><h4>Three</h4></li></ul>'
    '<dl><dt>Term</dt><dd>Meaning</dd></dl><details open=""><summary>More</summary><p>Hidden</p></details>'
    '<pre><code class="py">a\n  b</code></pre><hr align="left" size="1" width="2">'
    '<figure><picture><source src="/a" srcset="/files/mug.svg" type="image/svg+xml" media="all">'
    '<img src="/files/mug.svg" srcset="/files/mug.svg 2x" sizes="1px" alt="Mug" width="1" height="2" loading="lazy">'
    "</picture><figcaption>Caption</figcaption></figure><map><area></map>"
    '<video src="/files/a.mp4" poster="/p" controls="" loop="" muted="" playsinline="" width="1" height="2"></video>'
    '<audio src="/files/a.mp3" controls="" loop=""></audio>'
    '<figure class="sw-embed"><a href="https://vimeo.com/1">Film</a><figcaption>Ours</figcaption></figure>'
    f'<table {CELL} summary="s"><caption>Sizes</caption><colgroup {CELL} span="1"><col {CELL} span="2"></colgroup>'
    f'<thead {CELL}><tr {CELL}><th {CELL} scope="col" headers="h" colspan="2" rowspan="1">Head</th></tr></thead>'
    f'<tbody {CELL}><tr><td {CELL} headers="h" rowspan="2">A</td><td>B</td></tr><tr><td></td></tr></tbody>'
    f'<tfoot {CELL}><tr><td colspan="2">Foot</td></tr></tfoot></table>'
)
GOOGLE_DOCS = (
    '<meta charset="utf-8"><b style="font-weight:normal;" id="docs-internal-guid-1">'
    '<h2 dir="ltr" style="line-height:1.38"><span style="font-weight:400">Care</span></h2>'
    '<p dir="ltr"><span style="font-weight:400;white-space:pre-wrap">Wash it </span>'
    '<span style="font-weight:700">by hand</span><span style="font-weight:400">, </span>'
    '<a href="https://example.com/" style="text-decoration:none">'
    '<span style="text-decoration:underline;font-style:italic">see</span></a></p><br>'
    '<ul><li dir="ltr" aria-level="1"><p dir="ltr" role="presentation"><span>Warm</span></p></li>'
    '<ul><li dir="ltr" aria-level="2"><p role="presentation"><span>Not hot</span></p></li></ul></ul></b>'
    '<br class="Apple-interchange-newline">'
)


def word_item(words, sign, level, name="l0"):
    return (
        f"<p class=MsoListParagraph style='text-indent:-.25in;mso-list:{name} level{level} lfo1'>"
        f"<![if !supportLists]><span style='font-family:Symbol'><span style='mso-list:Ignore'>{sign}"
        f"<span style='font:7.0pt \"Times New Roman\"'>&nbsp;&nbsp; </span></span></span><![endif]>{words}"
        "<o:p></o:p></p>\r\n"
    )


WORD = (
    '<html xmlns:o="urn:schemas-microsoft-com:office:office"><head><meta name=Generator content="Microsoft Word 15">'
    "<link rel=File-List href='file:///C:/x.xml'><style><!-- p.MsoNormal {margin:0} --></style></head>"
    "<body lang=EN-US style='tab-interval:.5in'><!--StartFragment-->"
    "<p class=MsoNormal>You\r\nneed <b style='mso-bidi-font-weight:normal'>these</b>:<o:p></o:p></p>"
    "<p class=MsoNormal><o:p>&nbsp;</o:p></p>"
    + word_item("Clay", "·", 1)
    + word_item("Red", "o", 2)
    + word_item("Water", "·", 1)
    + word_item("Throw", "1.", 1, "l1")
    + word_item("Fire", "2.", 1, "l1")
    + "<!--EndFragment--></body></html>"
)
PASTE = """(area, {html, text, picture}) => {
    const clipboardData = new DataTransfer();
    if (html) clipboardData.setData("text/html", html);
    if (text) clipboardData.setData("text/plain", text);
    if (picture) clipboardData.items.add(new File([new Uint8Array(picture)], "image.png", {type: "image/png"}));
    area.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
}"""


def png():
    file = io.BytesIO()
    Image.new("RGB", (60, 40), "teal").save(file, "PNG")
    return file.getvalue()


async def open_body(console, html, path=ABOUT):
    await console.shop.write(path, {"body": {"type": "html", "value": html}})
    locale, collection, entry = path.split("/")
    await console.go(f"content/{collection}/{locale}/{entry}")
    area = console.tab.locator(".rich-text[contenteditable=true]").first
    await expect(area).to_be_visible()
    return area


async def saved_body(console):
    await console.is_saved()
    return (await console.shop.values(ABOUT))["body"]["value"]


def test_the_specimen_has_all_that_the_sanitiser_allows():
    found = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attrs):
            found.setdefault(tag, set()).update(name for name, _ in attrs)

    Reader().feed(EVERYTHING)
    assert found.keys() == RICH_TEXT_TAGS
    for tag, names in RICH_TEXT_ATTRIBUTES.items():
        assert names <= found["p" if tag == "*" else tag], tag


async def test_all_that_the_site_shows_survives_an_edit_and_other_blocks_stay_as_written(console):
    tab = console.tab
    untouched = '<p style="color: red">\n  Laid <font>out</font>\n</p>\n<!-- note --><iframe></iframe>\n'
    area = await open_body(console, f"{untouched}<section>{EVERYTHING}<ul><ul></ul></ul></section>")
    await expect(tab.get_by_text("<font>, <iframe>")).to_be_visible()
    await area.get_by_text("Start").click()
    await tab.keyboard.press("End")
    await tab.keyboard.type("ed")
    edited = EVERYTHING.replace("Start", "Started").replace(' rowspan="1"', "")
    assert await saved_body(console) == f"{untouched}<section>{edited}</section>"
    assert await console.serious_findings() == []


async def test_pastes_from_google_docs_and_word_come_out_right_and_are_undone(console):
    tab = console.tab
    area = await open_body(console, "")
    await area.click()
    await area.evaluate(PASTE, {"html": GOOGLE_DOCS, "text": "Care"})
    assert await saved_body(console) == (
        '<h2>Care</h2><p>Wash it <strong>by hand</strong>, <a href="https://example.com/"><em>see</em></a></p>'
        "<ul><li>Warm<ul><li>Not hot</li></ul></li></ul>"
    )
    await tab.keyboard.press("Control+z")
    await tab.keyboard.type("Hi. ")
    # Word offers a picture of the words too.
    await area.evaluate(PASTE, {"html": WORD, "text": "You need", "picture": list(png())})
    assert await saved_body(console) == (
        "<p>Hi. You need <b>these</b>:</p><ul><li>Clay<ul><li>Red</li></ul></li><li>Water</li></ul>"
        "<ol><li>Throw</li><li>Fire</li></ol>"
    )
    await tab.keyboard.press("Control+z")
    assert await saved_body(console) == "<p>Hi. </p>"

    await area.evaluate(PASTE, {"picture": list(png())})
    await expect(area.locator("img[src]")).to_have_js_property("naturalWidth", 60)
    await console.click("Add alt text")
    await console.dialog.get_by_label("Alt text").fill("A teal tile")
    await console.click("Save", console.dialog)
    await expect(area.get_by_alt_text("A teal tile")).to_be_visible()
    await expect(area).to_be_focused()
    await tab.keyboard.press("ArrowRight")
    inline = f"data:image/png;base64,{base64.b64encode(png()).decode()}"
    await area.evaluate(PASTE, {"html": f'<img src="{inline}" alt="Again" onerror="alert(1)">'})
    await expect(area.get_by_alt_text("Again")).to_be_visible()
    await area.evaluate(
        PASTE, {"text": '<iframe src="https://www.youtube.com/embed/aaaaaaaaaaa" title="Film"></iframe>'}
    )
    body = await saved_body(console)
    assert body.count('<img src="/files/') == 2
    assert ('alt="A teal tile"' in body, "data:" in body, "onerror" in body) == (True, False, False)
    assert (
        '<figure class="sw-embed"><a href="https://www.youtube.com/embed/aaaaaaaaaaa">Film</a></figure>'
        in body
    )


async def test_links_anchors_tables_and_direction(console, shop):
    tab = console.tab
    ask = '<p><a href="/contact" rel="nofollow">Ask</a></p>'
    area = await open_body(console, f'<p id="start">Start</p>{ask}')
    await area.get_by_text("Start").click()
    await tab.keyboard.press("End")
    await tab.get_by_label("Text style").first.select_option("Heading 2")
    await expect(area).to_be_focused()
    for key in ("ArrowLeft", "ArrowLeft", "Enter", "Shift+End", "Control+k"):
        await tab.keyboard.press(key, delay=30)
    await console.dialog.get_by_label("Address").fill("javascript:alert(1)")
    await console.click("Add link")
    await expect(console.dialog.get_by_role("alert")).to_contain_text("cannot lead there")
    await console.dialog.get_by_label("Address").fill("www.example.com")
    await console.dialog.get_by_label("Open in a new tab").check()
    await console.click("Add link")
    await expect(area).to_be_focused()
    for key in ("End", "Enter"):
        await tab.keyboard.press(key, delay=30)
    await tab.keyboard.type("www.example.org, שלום")
    await console.click("More formatting")
    await console.click("Switch writing direction")
    await expect(area.get_by_text("שלום")).to_have_css("direction", "rtl")
    assert await saved_body(console) == (
        '<h2 id="start">Sta</h2><h2><a href="https://www.example.com" target="_blank">rt</a></h2>'
        f'<p dir="rtl"><a href="https://www.example.org">www.example.org</a>, שלום</p>{ask}'
    )
    await console.click("Table")
    await expect(area.locator("th")).to_have_count(3)
    await tab.keyboard.type("Size")
    await console.click("Add a row")
    body = await saved_body(console)
    assert "<table><tbody><tr><th>Size</th><th></th>" in body
    assert body.count("<tr>") == 4

    await shop.write(f"store/{shop.store}", {"locales": ["en", "fr", "ar"]})
    await shop.write("ar/pages/about", {"title": "عنا"})
    await tab.reload()
    arabic = await open_body(console, "<p>iPhone جديد</p>", "ar/pages/about")
    await expect(arabic).to_have_css("direction", "rtl")


async def test_a_colleagues_edits_on_both_sides_leave_the_caret_and_undo_in_place(console, shop):
    tab = console.tab
    area = await open_body(console, "<p>First</p><p>Middle</p><p>Last</p>")
    await area.get_by_text("Middle").click()
    await tab.keyboard.press("End")
    await tab.keyboard.type(" of ")
    await saved_body(console)
    theirs = '<h2>New</h2><p><b>First</b> of all</p><p>Middle of </p><p class="end">Last words</p>'
    await shop.write(ABOUT, {"body": {"type": "html", "value": theirs}})
    await expect(area).to_contain_text("Last words", timeout=10_000)
    await tab.keyboard.type("it")
    assert await saved_body(console) == theirs.replace("Middle of ", "Middle of it")
    await tab.keyboard.press("Control+z")
    await tab.keyboard.press("Control+z")
    assert await saved_body(console) == theirs.replace("Middle of ", "Middle")
