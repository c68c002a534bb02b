import pytest

from storewright.core.render.findings import MAX_PER_CHECK
from storewright.core.render.page import render_page
from tests.fakes.site import small_site

VALUES = {"title": "T", "photo": {"src": "/files/a b.png"}, "items": [1, 2, 3], "blank": ""}
DOCUMENTS = {
    "en/posts/a": {"title": "A"},
    "en/posts/draft": {"status": "draft"},
    "en/tags/red": {},
    "files/a b.png": {},
    "files/secret.png": {"private": True},
    "elements/broken": {"html": "\n\n{{#if x}}"},
}


async def check(html, css="", documents=DOCUMENTS):
    site = small_site(html, VALUES, css=css, documents=documents)
    return await render_page(site, "/", origin="https://shop.test", check=True)


@pytest.mark.parametrize(
    ("html", "kind", "advice"),
    [
        ("{{titel}}", "empty_binding", "The fields here are title, photo"),
        ("{{blank}}", "empty_binding", "printed nothing"),
        ("{{#each items}}{{name}}{{/each}}", "empty_binding", "{{name}}"),
        ("{{url}}", "empty_binding", "{{@url}}"),
        ("{{@slug}}", "empty_binding", "@locale"),
        ("{{photo}}", "empty_binding", "It is a map"),
        ("{{money cost}}", "empty_binding", "{{money cost}}"),
        ("{{money title}}", "empty_binding", "needs a number"),
        ("{{date title}}", "empty_binding", "ISO date"),
        ('{{date @now format="%Y"}}', "empty_binding", "a pattern such as"),
        ('{{t "hello"}}', "empty_binding", '"en.hello" in setup/translations'),
        ("{{#each posts}}{{/each}}", "empty_binding", "{{#list}}"),
        ('{{#list "post"}}{{else}}none{{/list}}', "empty_binding", "no registered collection"),
        ('{{#list "posts" (where "title" "x")}}{{/list}}', "empty_binding", "no published entries"),
        ('{{#list "posts" (where "x" 1)}}{{/list}}', "empty_binding", "not declared"),
        ('{{#list "tags"}}{{@url}}{{/list}}', "empty_binding", "route"),
        ('{{#entry "posts" "draft"}}{{/entry}}', "empty_binding", "no published entry"),
        ('{{element "nope"}}', "empty_binding", "elements/nope"),
        ('{{link "posts" "nope"}}', "dead_link", "its id"),
        ("{{image photo}}", "missing_alt", "/files/a b.png"),
        ('{{#list "posts" limit="3"}}{{/list}}', "template_error", "without quotes"),
        ('{{#list "posts" order="a b c"}}{{/list}}', "template_error", "Cannot order"),
        ('{{#list "posts" (where "a" "~" 1)}}{{/list}}', "template_error", "contains"),
        ("{{#list posts}}{{/list}}", "template_error", "in quotes"),
        ("{{shout title}}", "template_error", "unknown helper"),
    ],
)
async def test_a_binding_finding_has_its_line_and_says_what_to_do(html, kind, advice):
    [finding] = (await check(f"<h1>{{{{title}}}}</h1>\n{html}")).findings
    assert (finding["check"], finding["path"], finding["line"]) == (kind, "templates/web/pages", 2)
    assert advice in finding["message"]


@pytest.mark.parametrize(
    ("html", "kind", "advice"),
    [
        ('<a href="/nope">x</a><a href="/nope">y</a>', "dead_link", "No page"),
        ('<a href="blog/draft">x</a>', "dead_link", "draft"),
        ('<a href="https://shop.test/nope">x</a>', "dead_link", "No page"),
        ('<a href="/blog">x</a>', "dead_link", "no index page"),
        ('<a href="#">x</a>', "dead_link", "Give it an address"),
        ('<a href="#team">x</a>', "dead_link", "that id"),
        ('<a href="/files/menu.pdf">x</a>', "dead_link", "no such file"),
        ('<img src="/files/secret.png" alt="x">', "missing_image", "private"),
        ('<img src="team.jpg" alt="x">', "missing_image", "under /files/"),
        ('<img src="" alt="x">', "missing_image", "An image has no file. Give it a src"),
        ('<img srcset="/files/a%20b.png 1x">', "missing_alt", "An image has no alt."),
        ('<a href=" ">x</a>', "dead_link", "A link has no address."),
        ('<p style="background: url(/files/no.png)"></p>', "missing_image", "no such file"),
        ('<img src="/files/a%20b.png">', "missing_alt", "Describe it"),
    ],
)
async def test_links_and_images_are_followed(html, kind, advice):
    [finding] = (await check(html)).findings
    assert (finding["check"], finding["path"]) == (kind, "en/pages/home")
    assert advice in finding["message"]


async def test_what_is_sound_is_not_reported():
    page = await check(
        "{{#if nope}}{{nope}}{{/if}}{{#with nope}}{{x}}{{/with}}{{#each nope}}{{else}}-{{/each}}"
        '<a id="x" href="#x"></a><a href="/blog/a/?q#z"></a><a href="/fr"></a><a href="?page=2"></a>'
        '<a href="mailto:a@example.com"></a><a href="//example.com/x"></a><a href="http://[x"></a>'
        '<a href="/fn/quote"></a><img src="https://example.com/a.png" alt="">{{image photo alt=""}}<![x]>'
    )
    assert page.findings == []


async def test_a_failure_names_the_faulty_document_and_shows_visitors_nothing():
    page = await check('{{title}} {{element "broken"}}')
    [finding] = page.findings
    assert (page.status, finding["path"], finding["line"]) == (500, "elements/broken", 3)
    assert "broken" not in page.html


async def test_findings_are_capped_by_kind():
    page = await check("".join(f"{{{{f{n}}}}}" for n in range(50)) + '<a href="/nope">x</a>')
    kinds = [finding["check"] for finding in page.findings]
    assert kinds == ["empty_binding"] * MAX_PER_CHECK + ["dead_link", "empty_binding"]


async def test_a_listing_cut_by_the_default_limit_says_so():
    page = await check('{{#list "posts"}}<hr>{{/list}}', documents={f"en/posts/{n}": {} for n in range(101)})
    assert page.html.count("<hr>") == 100
    assert [finding["check"] for finding in page.findings] == ["listing_cut"]
