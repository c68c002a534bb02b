import re
from html import unescape
from urllib.parse import urlsplit

from tests.support.load_more import with_load_more
from tests.support.marks import on_both_back_ends


async def test_the_sample_is_served_in_both_languages_with_its_images(shop):
    for address, language in [("/", "en"), ("/about", "en"), ("/products", "en"), ("/fr", "fr")]:
        response = await shop.page(address, host="any.example")
        assert (response.status_code, f'lang="{language}"' in response.text) == (200, True)
        assert (await shop.ok("renderPage", {"address": address}))["findings"] == []
    file = (await shop.ok("listStoreCollection", {"path": "files"}))["documents"][0]["path"]
    image = await shop.page(f"/{file}")
    assert (image.headers["content-type"], image.content[:4]) == ("image/svg+xml", b"<svg")
    for address in (
        "/nothing",
        "/files/nothing.png",
        "/%00",
        "/" + "a" * 3000,
        "/files/..%2F..%2Fsetup%2Fweb",
    ):
        assert (await shop.page(address)).status_code == 404


async def test_the_host_name_chooses_the_store(store):
    await store.api("/project/stores/create", storeId="other", name="The other shop")
    assert "The other shop" in (await store.page("/", host="Other.localhost:8081")).text
    assert "The other shop" not in (await store.page("/")).text
    assert (await store.page("/", host="absent.localhost")).status_code == 404


async def test_the_working_copy_needs_its_own_signed_link(store):
    await store.api("/project/stores/create", storeId="other")
    await store.write("en/pages/home", {"title": "Not yet public"})
    demo = "plain--demo.localhost"
    assert (await store.page("/", host=demo)).status_code == 403
    link = urlsplit((await store.api("/project/preview"))["url"])
    address = f"{link.path}?{link.query}"
    assert (await store.page(address, host="other--demo.localhost")).status_code == 403
    assert (await store.page(address[:-2], host=demo)).status_code == 403
    cookie = (await store.page(address, host=link.netloc)).headers["set-cookie"].partition(";")[0]
    page = await store.page("/", host=demo, Cookie=cookie)
    assert ("Not yet public" in page.text, page.headers["x-robots-tag"]) == (True, "noindex")
    assert "Not yet public" not in (await store.page("/", Cookie=cookie)).text


@on_both_back_ends
async def test_a_listing_filters_orders_and_falls_back_to_the_default_locale(store):
    entries = {
        "en/notes/a": {"title": "Bowl", "kind": "x"},
        "fr/notes/a": {"title": "Écuelle", "kind": "x"},
        "en/notes/b": {"title": "Cup", "kind": "x"},
        "fr/notes/c": {"title": "Assiette", "kind": "x"},
        "en/notes/d": {"title": "Draft", "kind": "x", "status": "draft"},
        "en/notes/e": {
            "title": "Early",
            "kind": "x",
            "status": "scheduled",
            "publishAt": "2999-01-01T00:00:00Z",
        },
        "en/notes/f": {"title": "Filtered", "kind": "y"},
        "en/notes/g": {
            "title": "Gone live",
            "kind": "x",
            "status": "scheduled",
            "publishAt": "2001-01-01T00:00",
        },
    }
    await store.ok(
        "updateStoreDocuments", {"updates": [{"path": p, "values": v} for p, v in entries.items()]}
    )
    html = '[{{#list "notes" (where "kind" "==" "x") order="title" limit=3}}{{title}};{{/list}}]'
    await store.ok("writeWebTemplate", {"schemaId": "pages", "html": html})
    await store.ok("publishSite")
    assert "[Bowl;Cup;Gone live;]" in (await store.page("/")).text
    assert "[Assiette;Cup;Écuelle;]" in (await store.page("/fr")).text


async def test_a_cdn_may_keep_a_page_and_a_browser_revalidates(shop):
    first = await shop.page("/about")
    assert (first.headers["cache-control"], first.headers["vary"]) == (
        "public, max-age=0, s-maxage=60",
        "Accept-Encoding",
    )
    assert "set-cookie" not in first.headers
    known = {"If-None-Match": first.headers["etag"]}
    assert (await shop.page("/about", **known)).status_code == 304
    await shop.write("en/pages/about", {"title": "New"}, env="prod")
    assert (await shop.page("/about", **known)).status_code == 200


async def test_the_stores_own_404_page_is_shown_at_every_missing_address(store):
    await store.write("en/pages/404", {"title": "Lost"}, env="prod")
    await store.write("fr/pages/404", {"title": "Perdu"}, env="prod")
    for address, title in (("/nothing", "Lost"), ("/fr/rien/du/tout", "Perdu"), ("/404", "Lost")):
        page = await store.page(address)
        assert (page.status_code, title in page.text, "noindex" in page.text) == (404, True, True)


async def test_a_paged_listing_shows_each_entry_once(shop):
    await with_load_more(shop)
    pages = [await shop.page(f"/fr/products{query}") for query in ("", "?page=2", "?page=3", "?page=x")]
    assert [page.status_code for page in pages] == [200, 200, 404, 200]
    first, second = (re.findall(r'href="(/fr/products/[^"]+)"', page.text) for page in pages[:2])
    assert (len(first), len(second), len({*first, *second})) == (4, 2, 6)
    assert '/fr/products?page=2"' in unescape(re.search('<link rel="canonical".*?>', pages[1].text)[0])
    assert "data-sw-more>" not in pages[1].text
