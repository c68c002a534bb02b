"""Content stays content, and no template can take the server with it."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storewright.core.render.engine import budget
from storewright.core.render.page import render_page
from tests.fakes.site import content_of, small_site

HOSTILE = '<p onclick="x()">Hi <a href="javascript:x()">there</a></p><script>x()</script><style>*{}</style>'


async def render(html, values, **documents):
    return await render_page(small_site(html, values, documents=documents), "/")


@pytest.mark.parametrize("html", ["{{rich}}", "{{{rich}}}", "{{{rich.value}}}", "{{{plain}}}", "{{&plain}}"])
async def test_html_from_content_is_sanitised(html):
    page = await render(html, {"rich": {"type": "html", "value": HOSTILE}, "plain": HOSTILE})
    assert content_of(page) == "<p>Hi <a>there</a></p>"


@pytest.mark.parametrize("html", ['<i title="{{{x}}}"></i>', "<textarea>{{x}}</textarea>", "<!-- {{x}} -->"])
async def test_rich_text_is_plain_text_where_markup_cannot_stand(html):
    page = await render(html, {"x": {"type": "html", "value": '<p>a"</p><p>&lt;/textarea&gt;--&gt;</p>'}})
    assert "a&quot; &lt;/textarea&gt;--&gt;" in content_of(page)


@pytest.mark.parametrize(
    ("attribute", "a", "b"),
    [
        ('href="{{a}}"', "javascript:x()", ""),
        ("HREF = '{{{a}}}'", " \x01JaVa\tScRiPt:x()", ""),
        ('href="{{a}}{{b}}"', "java", "script:x()"),
        ('href="{{a}}://{{b}}"', "javascript", "%0Ax()"),
        ('href="{{#if a}}{{link a}}{{else}}/{{/if}}"', "javascript:x()", ""),
        ('href="/" {{#if a}}formaction="{{a}}"{{/if}}', "javascript:x()", ""),
        ('src="{{a}}"', "data:text/html,x()", ""),
        ('href="javascript:go({{a}})"', "x()", ""),
    ],
)
async def test_content_cannot_make_a_script_url(attribute, a, b):
    page = await render(f"<a {attribute}>link</a>", {"a": a, "b": b})
    assert "about:invalid" in content_of(page)
    assert "x()" not in content_of(page)
    assert "unsafe_url" in [finding["check"] for finding in page.findings]


@pytest.mark.parametrize(
    "url", ["/a/javascript:b", "https://example.com", "tel:+331", "data:image/png;base64,AA"]
)
async def test_other_urls_pass(url):
    assert content_of(await render('<a href="{{url}}"></a>', {"url": url})) == f'<a href="{url}"></a>'


async def test_shared_code_cannot_close_its_tag():
    shared = {"css": "a{content:'</style><i>'}", "js": "'</script><i><!--'"}
    page = await render('{{element "e"}}', {}, **{"elements/e": {"html": ""}, "setup/elements": shared})
    assert "</style><i>" not in page.html
    assert r"'\x3C/script><i>\x3C!--'" in page.html


LOOPS = "{{#each @root.n}}" * 5 + "{{/each}}" * 5


@pytest.mark.parametrize(
    ("html", "limit"),
    [
        (LOOPS, "300,000 steps"),
        ("{{#each n}}{{../big}}{{/each}}", "5 MiB"),
        ("{{#if (join n big)}}{{/if}}", "5 MiB"),
        ("{{{tags}}}", "300,000 steps"),
        ('{{element "loop"}}', "Elements nest more than 10"),
        ('{{element "deep"}}', "nest more than 80"),
        ('{{#each n}}{{#list "posts" (where "n" this)}}{{/list}}{{/each}}', "50 listings"),
        (
            "{{#each n}}{{#each ../n}}{{#entry (t ../this) this}}{{/entry}}{{/each}}{{/each}}",
            "1000 documents",
        ),
    ],
)
async def test_limits(html, limit):
    elements = {
        "elements/loop": {"html": '{{element "loop"}}'},
        "elements/deep": {"html": "{{#if 1}}" * 40 + '{{element "deep"}}' + "{{/if}}" * 40},
    }
    page = await render(
        html, {"n": list(range(100)), "big": "é" * 60_000, "tags": "<b>" * 50_000}, **elements
    )
    [error] = [finding for finding in page.findings if finding["check"] == "template_error"]
    assert page.status == 500
    assert limit in error["message"]
    assert error["line"] == 1


async def test_a_long_render_lets_other_tasks_run(monkeypatch):
    monkeypatch.setattr(budget, "_SLICE_SECONDS", -1)
    rendering = asyncio.ensure_future(render("{{#each n}}{{/each}}", {"n": [0] * 500}))
    turns = 0
    while not rendering.done():
        await asyncio.sleep(0)
        turns += 1
    assert turns > 500


async def test_the_clock_ends_a_render(monkeypatch):
    monkeypatch.setattr(budget, "_SLICE_SECONDS", -1)
    monkeypatch.setattr(budget, "MAX_SECONDS", -1)
    assert "seconds" in (await render("x", {})).findings[0]["message"]


JSON_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=6)
    | st.sampled_from(
        ["html", "element", "posts", "2026-01-01", "0001-01-01T00:00+23:00", "\ud83d", "<script>", "/"]
    ),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["type", "value", "id", "data", "src", "alt", "page", "title"]), inner
        )
    ),
    max_leaves=5,
)
EVERY_HELPER = (
    '{{a}}{{{a}}}<a href="{{link a}}" title="{{a}}">{{link a b}}</a>{{image a alt=b}}{{element a}}{{t a x=b}}'
    "{{money a currency=b}}{{number a}}{{date a format=b}}{{join a b}}{{lookup a b}}{{lt a b}}{{eq a b}}"
    '{{#each a}}{{this}}{{/each}}{{#entry a b}}{{/entry}}{{#list "posts" (where "k" "in" a)}}{{/list}}'
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(a=JSON_VALUES, b=JSON_VALUES)
async def test_no_content_breaks_a_page(a, b):
    setup = {
        "setup/web": {"nav": a, "description": b, "favicon": a},
        "setup/design": {"color": a, "scheme": b},
    }
    site = small_site(EVERY_HELPER, {"a": a, "b": b, "title": a, "seo": b}, documents=setup)
    page = await render_page(site, "/", check=True)
    assert page.status == 200
    assert b"<script" not in page.html.encode()
