import re

import pytest

from storewright.content.documents.paths import DocPath
from storewright.content.guards.validation import Verdict, judge_entry, judge_structure
from storewright.content.words.table import LANGUAGES
from storewright.core.starters.contents import starter_contents
from tests.support.importing import blog, catalogue, imported, uploaded
from tests.support.install import running_install

SITES = ("shop", "blog", "business")
SECTIONS = {"hero", "text", "text-image", "cards", "gallery", "faq", "form", "video", "map"}
SECTIONS |= {"call-to-action", "entries"}


@pytest.fixture
async def install(storage_env):
    async with running_install(storage_env, store=None) as running:
        yield running


async def create(install, **body):
    await install.api("/project/stores/create", **body)


async def rendered(install, address):
    page = await install.ok("renderPage", {"address": address})
    assert page["findings"] == [], address


async def sections_of(install):
    listed = (await install.api("/admin/list", path="elements"))["documents"]
    elements = {each["path"].removeprefix("elements/"): each["values"] for each in listed}
    return {name: values for name, values in elements.items() if values.get("section")}


@pytest.mark.parametrize("starter", [*SITES, "empty"])
def test_every_document_of_a_starter_would_pass_a_commit(starter):
    locales = list(LANGUAGES)
    documents = starter_contents(starter, "Alder", locales).documents
    elements = {path[9:]: each["fields"] for path, each in documents.items() if path.startswith("elements/")}
    for name, values in documents.items():
        path = DocPath.stored(name)
        if path.is_content:
            fields = documents[f"schemas/{path.collection}"]["fields"]
            assert judge_entry(path, None, values, fields, locales, elements) == Verdict(), name
        else:
            assert judge_structure(path, None, values, locales, elements) == Verdict(), name


@pytest.mark.parametrize(
    ("starter", "locales"), [*((each, list(LANGUAGES)) for each in SITES), ("business", ["de", "en"])]
)
async def test_a_starter_is_live_translated_and_clean(install, starter, locales):
    await create(install, starter=starter, name="Alder", locales=locales)
    assert (await install.ok("checkSite"))["findings"] == []
    sitemap = (await install.page("/sitemap.xml")).text
    addresses = re.findall(r"<loc>https?://[^/]+([^<]*)</loc>", sitemap)
    assert len(addresses) >= 4 * len(locales)
    for address in addresses:
        await rendered(install, address)
        assert (await install.page(address)).text.count("<h1") == 1, address
    assert ('href="/cart' in (await install.page("/")).text) == (starter == "shop")
    assert ">A</text>" in (await install.page("/files/favicon.svg")).text


async def test_a_language_that_does_not_ship_is_left_to_translate(install):
    await create(install, starter="blog", locales=["fr-CA", "ja"])
    assert (await install.values("fr-CA/pages/about"))["title"] == "À propos"
    assert await install.values("ja/pages/about") is None
    assert (await install.page("/ja/a-propos")).status_code == 200


async def test_the_sample_and_a_starter_are_not_both_chosen(install):
    for body in ({"sample": True, "starter": "shop"}, {"starter": "bakery"}, {"locales": ["no/pe"]}):
        response = await install.send("POST", "/project/stores/create", {"storeId": "sample", **body})
        assert response.status_code == 400
    assert (await install.send("POST", "/project/stores/list", {})).json()["stores"] == []


@pytest.mark.parametrize("start", [{}, {"sample": True}], ids=["empty", "sample"])
async def test_a_new_page_shows_what_is_typed_and_each_section(install, start):
    await create(install, **start)
    await rendered(install, "/")
    assert (await install.values("setup/design"))["color"]["primary"]
    kit = await sections_of(install)
    assert set(kit) == SECTIONS
    sections = [
        {"type": "element", "id": name, "data": kit[name]["sample"]} for name in kit if name != "hero"
    ]
    body = {"type": "html", "value": "<p>Typed by hand</p>"}
    written = await install.write("en/pages/new", {"title": "New", "body": body, "sections": sections})
    assert not written.get("warnings")
    await rendered(install, "/new")
    await install.ok("publishSite")
    html = (await install.page("/new")).text
    assert "Typed by hand" in html
    shown = re.findall(r'<div data-sw="elements/([\w-]+)"', html)
    assert [name for name in shown if name in kit] == [each["id"] for each in sections]


async def test_a_page_that_opens_with_a_hero_still_shows_its_text(install):
    await create(install, name="Alder")
    await install.write("en/pages/home", {"body": {"type": "html", "value": "<p>Typed</p>"}}, env="prod")
    html = (await install.page("/")).text
    assert re.findall(r"<h1>(\w+)</h1>|<p>(Typed)</p>", html) == [("Alder", ""), ("", "Typed")]


async def test_a_form_section_takes_entries(install):
    await create(install, starter="business")
    html = (await install.page("/contact")).text
    hidden = dict(re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', html))
    answers = {"name": "Ada", "email": "ada@example.com", "message": "Hello"}
    sent = await install.http.post(
        f"{install.site_url}/contact", data=hidden | answers, headers={"Host": "sample.localhost"}
    )
    assert sent.status_code == 303
    assert "Thank you" in (await install.page(sent.headers["location"])).text


async def test_an_older_store_is_given_the_kit_and_keeps_what_it_has(store):
    own = {"html": "<p>Our own</p>", "fields": []}
    await store.ok("writeStoreElement", {"elementId": "faq", **own})
    await store.ok("writeWebTemplate", {"schemaId": "general/pages/home", "html": "<h1>Ours</h1>"})
    before = await store.everything()
    added = await store.api("/project/kit/add", pages=["home"])
    assert (await store.api("/project/kit/add", pages=["home"]))["written"] == []
    assert await store.values("elements/faq") == own
    # Its layout has no such class.
    assert ".button" in (await store.values("elements/call-to-action"))["css"]
    await store.ok("undoChange", {"changeId": added["changeId"]})
    assert await store.everything() == before

    await store.api("/project/kit/add", pages=["home"])
    section = {"type": "element", "id": "call-to-action", "data": {"heading": "Come by"}}
    assert not (await store.write("en/pages/home", {"sections": [section]})).get("warnings")
    await store.ok("publishSite")
    assert re.search("Ours.*Come by", (await store.page("/")).text, re.DOTALL)


@pytest.mark.parametrize(
    ("export", "name", "key", "titles"),
    [
        (catalogue(3), "a.csv", "products", ["Shop", "Boutique"]),
        (blog(3), "a.xml", "posts", ["Blog", "Blog"]),
    ],
    ids=["shopify", "wordpress"],
)
async def test_an_imported_collection_is_linked_from_the_menu(install, export, name, key, titles):
    await create(install, locales=["en", "fr"])
    await install.write("setup/commerce", {"currency": "EUR"})
    await imported(install, await uploaded(install, export, name))
    await install.ok("publishSite")
    for prefix, title in zip(("", "/fr"), titles, strict=True):
        assert f'<a href="{prefix}/{key}">{title}</a>' in (await install.page(prefix or "/")).text
        assert f'href="{prefix}/{key}/n2"' in (await install.page(f"{prefix}/{key}")).text
    await rendered(install, f"/{key}")
    await rendered(install, f"/{key}/n1")
    assert "Add to cart" not in (await install.page(f"/fr/{key}/n1")).text


async def test_products_imported_into_the_sample_say_nothing_of_pottery(shop):
    await imported(shop, await uploaded(shop, catalogue(1, "Boot")))
    await shop.ok("publishSite")
    main = (await shop.page("/products/n0")).text.partition("<main")[2].partition("</main>")[0]
    assert "Boot 0" in main
    assert not re.search("dishwasher|pieces|shelves", main)


@pytest.mark.parametrize("start", [{"starter": "shop"}, {"sample": True}], ids=["starter", "sample"])
async def test_approved_square_corners_reach_the_buttons(install, tab, start):
    await create(install, **start)
    # As the layouts of earlier stores draw them.
    css = (await install.values("templates/web/layout"))["css"]
    pills = css + "\n.hero .button { border-radius: var(--radius-full); }"
    await install.ok("writeWebTemplate", {"schemaId": "layout", "css": pills, "baseVersion": 1})
    preview = await install.ok("previewDesign", {"primary": "teal", "radius": 0})
    await install.ok("commitDesign", {"previewId": preview["previewId"]})
    await install.ok("publishSite")
    for address in ("/", "/contact"):
        await tab.goto(install.site_url.replace("127.0.0.1", "sample.localhost") + address)
        corners = await tab.locator(".button, main button").evaluate_all(
            "(all) => all.map((each) => getComputedStyle(each).borderRadius)"
        )
        assert set(corners) == {"0px"}
