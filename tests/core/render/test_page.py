import pytest

from storewright.core.render.page import render_page
from tests.fakes.site import content_of, small_site

DOCUMENTS = {
    "en/pages/about": {"title": "About <us>", "seo": {"description": 'Say "hi"'}},
    "fr/pages/about": {"title": "À propos", "slug": "à-propos"},
    "en/pages/blog": {"title": "Blog"},
    "fr/pages/blog": {"title": "Carnet", "slug": "carnet"},
    "en/pages/help": {"title": "Help", "slug": "blog/help", "seo": {"title": "FAQ", "noindex": True}},
    "en/posts/one": {"title": "One"},
    "en/posts/due": {"title": "Due", "status": "scheduled", "publishAt": "2001-01-01T00:00:00Z"},
    "en/posts/later": {"status": "scheduled", "publishAt": "2999-01-01T00:00:00Z"},
    "en/posts/half": {"title": "Half"},
    "fr/posts/half": {"status": "draft"},
    "en/tags/red": {"title": "Red"},
}


async def render(address, html="{{title}}", documents=None, **options):
    site = small_site(html, {"title": "Home"}, documents=DOCUMENTS | (documents or {}))
    return await render_page(site, address, **options)


@pytest.mark.parametrize(
    ("address", "path"),
    [
        ("/?utm=1", "en/pages/home"),
        ("/fr", "en/pages/home"),
        ("about", "en/pages/about"),
        ("/fr/%C3%A0-propos", "fr/pages/about"),
        ("/blog/help", "en/pages/help"),
        ("/blog/due", "en/posts/due"),
        ("/fr/blog/one", "en/posts/one"),
    ],
)
async def test_addresses(address, path):
    page = await render(address)
    assert (page.status, page.path) == (200, path)


@pytest.mark.parametrize(
    ("address", "location"),
    [
        ("/fr/about?a=1&b=%20", "/fr/%C3%A0-propos?a=1&b=%20"),
        ("/home", "/"),
        ("/fr/", "/fr"),
        ("//about/", "/about"),
        ("/about/?x=\r\ny", "/about?x=%0D%0Ay"),
    ],
)
async def test_each_entry_has_one_address(address, location):
    page = await render(address)
    assert (page.status, page.location) == (301, location)
    assert (await render(location)).status == 200


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        ("/nope", 'No page has the slug "nope"'),
        ("/blog/nope", 'No entry of "posts"'),
        ("/tags/red", 'No collection has the route "tags"'),
        ("/fr/blog/later", "en/posts/later is scheduled"),
        ("/blog/later", "is scheduled"),
        ("/en/about", "has no prefix"),
        ("/%ff%00/..", "No collection"),
    ],
)
async def test_a_404_says_why_but_not_to_visitors(address, reason):
    page = await render(address, check=True)
    [finding] = page.findings
    assert (page.status, page.path, finding["check"]) == (404, None, "not_found")
    assert reason in finding["message"]
    assert reason not in page.html
    heading = "Page introuvable" if address.startswith("/fr/") else "Page not found"
    assert f"<h1>{heading}</h1>" in page.html
    assert "noindex" in page.html


async def test_head_tags():
    html = (await render("/about", origin="https://shop.test")).html
    assert "<title>About &lt;us&gt; · Shop</title>" in html
    assert '<meta name="description" content="Say &quot;hi&quot;">' in html
    assert '<link rel="canonical" href="https://shop.test/about">' in html
    assert 'hreflang="fr" href="https://shop.test/fr/%C3%A0-propos"' in html
    assert "noindex" not in html
    hidden = (await render("/blog/help")).html
    assert "<title>FAQ</title>" in hidden
    assert "noindex" in hidden


async def test_an_untranslated_entry_points_at_its_original():
    html = (await render("/fr/blog/one")).html
    assert '<link rel="canonical" href="/blog/one">' in html
    assert 'lang="en">One' in html
    assert "hreflang" not in html


async def test_an_entrys_own_template_wins():
    own = {"templates/web/general/pages/about": {"html": "own"}}
    assert [content_of(await render(address, documents=own)) for address in ("/about", "/")] == [
        "own",
        "Home",
    ]


async def test_a_store_without_templates_still_renders():
    values = {"title": "Hello", "body": {"type": "html", "value": "<p>Text</p>"}, "cost": "private"}
    site = small_site(values=values)
    del site.documents["templates/web/layout"], site.documents["templates/web/pages"]
    page = await render_page(site, "/", check=True)
    assert [finding["check"] for finding in page.findings] == ["missing_template"] * 2
    assert "<h1>Hello</h1>" in page.html
    assert "<p>Text</p>" in page.html
    assert "private" not in page.html


async def test_the_menu_is_ordered_translated_and_marks_the_section():
    nav = {
        "out": {"href": "https://example.com", "label": {"en": "Out", "fr": "Dehors"}},
        "blog": {"page": "blog", "order": 2},
        "about": {"page": "about", "order": 1},
        "gone": {"page": "gone"},
    }
    posts = {"html": "{{#each @nav}}{{label}} {{url}} {{current}};{{/each}}"}
    page = await render("/fr/blog/one", documents={"setup/web": {"nav": nav}, "templates/web/posts": posts})
    assert (
        content_of(page)
        == "À propos /fr/%C3%A0-propos false;Carnet /fr/carnet true;Dehors https://example.com false;"
    )
    assert [(finding["check"], finding["path"]) for finding in page.findings] == [("dead_link", "setup/web")]


async def test_the_switcher_leads_to_the_same_entry_or_else_home():
    html = "{{#each @languages}}{{name}} {{url}} {{current}};{{/each}}"
    assert content_of(await render("/blog", html)) == "English /blog true;Français /fr/carnet false;"
    documents = {"templates/web/posts": {"html": html}, "fr/posts/seul": {"title": "Seul"}}
    page = await render("/blog/half", documents=documents)
    assert content_of(page) == "English /blog/half true;Français /fr/blog/half false;"
    page = await render("/fr/blog/seul", documents=documents)
    assert content_of(page) == "English / false;Français /fr/blog/seul true;"
