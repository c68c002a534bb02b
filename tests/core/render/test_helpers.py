import pytest

from storewright.content.templates.handlebars.signatures import BLOCKS, HELPERS
from storewright.core.render.engine.blocks import CONTEXT_BLOCKS
from storewright.core.render.engine.helpers import SITE_HELPERS
from storewright.core.render.engine.logic import PURE_HELPERS
from storewright.core.render.page import render_page
from storewright.errors import ApiError
from tests.fakes.site import content_of, small_site

DOCUMENTS = {
    "en/posts/a": {"title": "Apple", "rank": 3, "tags": ["red"]},
    "fr/posts/a": {"title": "Pomme", "rank": 3, "slug": "pomme"},
    "en/posts/b": {"title": "Berry", "rank": 1, "tags": ["red", "small"], "url": "own"},
    "en/posts/c": {"title": "Cherry", "rank": 2},
    "en/posts/draft": {"title": "Draft", "status": "draft"},
    "en/posts/later": {"title": "Later", "status": "scheduled", "publishAt": "2999-01-01T00:00:00Z"},
    "setup/translations": {"en": {"hi": "Hi <{name}>", "size": {"s": "Small"}}, "fr": {"hi": "Salut {name}"}},
    "elements/badge": {"html": "<b>{{text}}{{secret}}</b>", "css": "b{color:red}", "js": "root.hidden=false"},
    "setup/elements": {"css": ".kit{top:0}", "js": "window.kit=1"},
}
VALUES = {
    "price": 1234.505,
    "date": "2026-03-01",
    "picked": ["c", "draft", "a"],
    "ranks": [1, 2],
    "secret": "page only",
    "photo": {"src": "/files/a.png", "alt": 'A "cat"', "width": 4, "height": 3},
    "badge": {"type": "element", "id": "badge", "data": {"text": "New"}},
    "blank": {"type": "html", "value": " "},
}
BADGE = '<div data-sw="elements/badge"><b>New</b></div>'


async def render(html, address="/", **documents):
    return await render_page(small_site(html, VALUES, documents=DOCUMENTS | documents), address)


def test_every_declared_helper_is_implemented():
    assert set(HELPERS) == {*PURE_HELPERS, *SITE_HELPERS, "element"}
    assert set(BLOCKS) == {*CONTEXT_BLOCKS, "if", "unless"}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('{{#list "posts"}}{{@id}}{{/list}}', "abc"),
        (
            '{{#list "posts" order="rank desc" limit=2}}{{@index}}{{title}}{{@last}} {{/list}}',
            "0Applefalse 1Cherrytrue ",
        ),
        ('{{#list "posts" (where "rank" ">" 1) (where "tags" "contains" "red")}}{{@id}}{{/list}}', "a"),
        (
            '{{#list "posts" (where "rank" "in" ranks) as |post|}}{{post.title}}{{../date}}{{/list}}',
            "Berry2026-03-01Cherry2026-03-01",
        ),
        ('{{#list "posts" limit=2 except="a"}}{{@id}}{{/list}}', "bc"),
        ('{{#list "posts" (where "status" "draft")}}x{{else}}none{{/list}}', "none"),
        ('{{#entry "posts" "b"}}{{url}} {{@url}}{{/entry}} {{@id}} {{@url}}', "own /blog/b home /"),
        ('{{#each picked}}{{#entry "posts" this}}{{title}}{{else}}-{{/entry}}{{/each}}', "Cherry-Apple"),
        ('{{#entry "posts" "../posts/a"}}x{{else}}-{{/entry}}', "-"),
        ('{{t "hi" name="{name}&"}} {{t "size" "s"}}', "Hi &lt;{name}&amp;&gt; Small"),
        (
            '{{money price}} {{money 0}} {{money 2.5 currency="JPY"}} {{number 1234.5}}',
            "€1,234.51 €0.00 ¥3 1,234.5",
        ),
        (
            '{{date}} {{date date}} {{date "2026-03-01T23:30:00-05:00" format="d MMM HH:mm"}}',
            "2026-03-01 March 1, 2026 1 Mar 23:30",
        ),
        ('{{eq 1 1.0}} {{eq 1 true}} {{eq 1 "1"}} {{ne missing null}}', "true false false false"),
        ('{{lt 2 10}} {{gte "b" "a"}} {{gt missing 0}} {{lte "1" 2}}', "true true false false"),
        ('{{or missing blank "x"}} {{and 1 2}} {{not ranks}} {{join ranks}}', "x 2 false 1, 2"),
        (
            "{{image photo}}",
            '<img src="/files/a.png" alt="A &quot;cat&quot;" width="4" height="3" loading="lazy">',
        ),
        (
            '{{image "/a.png" alt="" loading="eager" class="c"}}',
            '<img src="/a.png" alt="" loading="eager" class="c">',
        ),
        ('{{element badge}}{{{badge}}}{{element "badge" text="New"}}', BADGE * 3),
    ],
)
async def test_helpers(html, expected):
    assert content_of(await render(html)) == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('{{#list "posts" limit=2}}{{title}} {{@url}} {{/list}}', "Pomme /fr/blog/pomme Berry /fr/blog/b "),
        ('{{link "posts" "a"}} {{link "pages" "home"}} {{link "/"}}', "/fr/blog/pomme /fr /fr"),
        ('{{link "/blog/a#top"}} {{link "/files/a.pdf"}}', "/fr/blog/pomme#top /files/a.pdf"),
        ('{{link "https://example.com/"}} {{link "//example.com"}}', "https://example.com/ //example.com"),
        ('{{t "hi" name="Zoé"}} {{t "size.s"}}', "Salut Zoé Small"),
        ("{{money price}} {{date date}}", "1\u202f234,51\u00a0€ 1 mars 2026"),
    ],
)
async def test_helpers_follow_the_locale(html, expected):
    assert content_of(await render(html, "/fr")) == expected


async def test_a_locale_that_babel_lacks_still_formats():
    page = await render(
        "{{money 1}}", **{"store/sample": {"name": "S", "locales": ["qqq", "en"]}, "qqq/pages/home": {}}
    )
    assert content_of(page) == "€1.00"


async def test_element_code_is_sent_once_and_only_where_it_is_used():
    used, unused = await render("{{element badge}}{{element badge}}"), await render("plain")
    for code in ("b{color:red}", "root.hidden=false", ".kit{top:0}", "window.kit=1"):
        assert (used.html.count(code), unused.html.count(code)) == (1, 0)


async def test_an_element_that_the_layout_places_gets_its_css_into_the_head():
    layout = {"html": '<head>{{@head}}</head>{{@content}}{{element "badge"}}'}
    page = await render("", **{"templates/web/layout": layout})
    assert "b{color:red}" in page.html.partition("</head>")[0]


async def test_a_refused_listing_is_a_template_error_but_an_outage_is_raised():
    site = small_site('{{#list "customers"}}{{/list}}')
    code = "forbidden"

    async def refuse(*_):
        raise ApiError(code, "No.")

    site.select = refuse
    assert (await render_page(site, "/")).status == 500
    code = "unavailable"
    with pytest.raises(ApiError):
        await render_page(site, "/")
