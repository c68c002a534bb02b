"""Search, filters, tags, related entries, feeds and structured data, as a visitor gets them."""

import json
import re
from html import unescape
from xml.etree import ElementTree

import pytest
from playwright.async_api import expect

from storewright.core.space import Space
from storewright.core.stock.counters import counters_shelf
from storewright.storage.records import Put, Query
from tests.support.browser import open_tab

TAGS = {"key": "tags", "kind": "list", "of": {"kind": "text"}}
CARD = '<a class="card" href="{{@url}}">{{title}}</a>'
BOOTS = {
    "alp": ("Burton", ["warm", "new"], "boots", {"9": 100, "10": 110}),
    "bern": ("Burton", ["warm"], "boots", {"10": 200}),
    "col": ("Nitro & Co", ["warm", "new"], "boots", {"9": 150, "9.5": 150}),
    "dome": ("Anon", ["hard hat"], "helmets", {"M": 50}),
}


def texts(*keys):
    return [{"key": key, "kind": "text"} for key in keys]


async def template(store, name, html):
    stored = await store.tool("readWebTemplate", {"schemaId": name}, env="prod")
    given = {"schemaId": name, "html": html, "baseVersion": stored.get("version")}
    await store.ok("writeWebTemplate", given, env="prod")


async def put(store, path, values):
    await store.write(path, values, env="prod")


@pytest.fixture
async def site(store):
    fields = [*texts("title", "vendor", "material", "supplier"), TAGS, {"key": "variants", "kind": "list"}]
    await store.ok("writeSchema", {"id": "products", "fields": fields}, env="prod")
    categories = [
        {
            "key": "boots",
            "label": "Boots",
            "description": "For snow.",
            "descriptions": {"fr": "Pour la neige."},
        },
        {"key": "helmets", "label": "Helmets"},
    ]
    row = {"key": "products", "route": "products", "categories": categories}
    await store.ok("registerCollection", row, env="prod")
    await put(store, "setup/commerce", {"currency": "EUR"})
    await put(store, "en/pages/products", {"title": "Shop"})
    await template(
        store, "general/pages/products", '{{#list "products" browse=true limit=3}}' + CARD + "{{/list}}"
    )
    related = '{{#list "products" related=@id limit=2}}' + CARD + "{{/list}}"
    tags = '{{#each (tagLinks "products" tags)}}<a href="{{url}}">{{label}}</a>{{/each}}'
    await template(
        store, "products", "<h1>{{title}}</h1>{{material}}{{#if supplier}}!{{/if}}" + tags + related
    )
    for name, (vendor, tagged, category, prices) in BOOTS.items():
        variants = [
            {"sku": f"{name}-{size}", "options": {"Size": size}, "price": price, "note": "smuggled"}
            for size, price in prices.items()
        ]
        values = {"title": name, "vendor": vendor, "tags": tagged, "variants": variants}
        values |= {"material": "leather", "supplier": "Cheapco", "seo": {"category": category}}
        await put(store, f"en/products/{name}", values)
    return store


async def html_of(site, address):
    response = await site.page(address)
    assert response.status_code == 200, response.text
    return unescape(response.text)


async def listed(site, address):
    return re.findall(r'class="(?:card|sw-result)" href="[^"]*/([^"/]+)"', await html_of(site, address))


async def counts(site, address, name):
    pattern = rf'name="{name}" value="([^"]+)"[^>]*><span>[^<]*</span> <small>(\d+)'
    return [(value, int(count)) for value, count in re.findall(pattern, await html_of(site, address))]


async def records(site, address):
    found = re.findall(r'ld\+json">(.*?)</script>', (await site.page(address)).text)
    return [json.loads(each) for each in found]


async def set_stock(site, product, sku, count):
    await site.api(
        "/project/stock/set", env="prod", counts=[{"product": product, "sku": sku, "count": count}]
    )


async def test_filters_and_orders_come_from_the_query(site):
    for query, expected in {
        "vendor=Burton&sort=price": ["alp", "bern"],
        "vendor=Burton&sort=-price": ["bern", "alp"],
        "vendor=Anon&vendor=Nitro+%26+Co": ["col", "dome"],
        "tag=new&option.Size=10": ["alp"],
        "category=helmets": ["dome"],
        "minPrice=100&maxPrice=150": ["alp", "col"],
        "q=nitro": ["col"],
        "vendor=Nobody": [],
        "supplier=Nobody&sort=-supplier&minPrice=nan&maxPrice=": ["alp", "bern", "col"],
    }.items():
        assert await listed(site, f"/products?{query}") == expected, query


async def test_each_count_is_what_choosing_that_value_would_leave(site):
    address = "/products?vendor=Burton&tag=new"
    assert await counts(site, address, "vendor") == [("Burton", 1), ("Nitro & Co", 1)]
    assert await counts(site, address, "tag") == [("new", 1), ("warm", 2)]
    assert await counts(site, "/products", "option.Size") == [("M", 1), ("9", 2), ("9.5", 1), ("10", 2)]


async def test_pages_keep_the_choices(site):
    assert 'href="/products?sort=-price&page=2" rel="next"' in await html_of(
        site, "/products?sort=-price&x=1"
    )
    assert await listed(site, "/products?sort=-price&page=2") == ["dome"]
    assert (await site.page("/products?vendor=Anon&page=2")).status_code == 404


async def test_in_stock_means_in_the_size_that_is_chosen(site):
    assert await counts(site, "/products", "stock") == [("in", 4)]
    await set_stock(site, "bern", "bern-10", 0)
    await set_stock(site, "alp", "alp-9", 0)
    assert await listed(site, "/products?stock=in") == ["alp", "col", "dome"]
    assert await listed(site, "/products?stock=in&option.Size=9") == ["col"]
    assert await counts(site, "/products?stock=in", "option.Size") == [
        ("M", 1),
        ("9", 1),
        ("9.5", 1),
        ("10", 1),
    ]
    await set_stock(site, "bern", "bern-10", 2)
    assert await counts(site, "/products", "stock") == [("in", 4)]


async def test_a_counter_from_before_they_were_stamped_counts_too(site):
    await set_stock(site, "bern", "bern-10", 0)
    documents = site.backend.documents
    (counter,) = await documents.query(Query(counters_shelf(Space("plain", "prod"))))
    await documents.commit([Put(counter.key, counter.data, counter)])
    assert await listed(site, "/products?stock=in") == ["alp", "col", "dome"]


async def test_filtered_addresses_are_neither_indexed_nor_kept(site, monkeypatch):
    kept = []
    monkeypatch.setattr("storewright.web.site.page_cache.PageCache.keep", lambda *given: kept.append(given))
    for address in ("/products?vendor=Burton", "/products?sort=price", "/search?q=alp"):
        response = await site.page(address)
        assert response.headers["Cache-Control"] == "private, no-cache"
        assert '<meta name="robots" content="noindex">' in response.text
    assert kept == []
    response = await site.page("/products?page=2")
    assert ("s-maxage" in response.headers["Cache-Control"], "noindex" in response.text) == (True, False)
    assert len(kept) == 1


async def test_search_finds_only_what_pages_show(site):
    await put(site, "en/products/soon", {"title": "Alp two", "status": "draft"})
    await put(site, "en/pages/thanks", {"title": "Alp thanks", "seo": {"noindex": True}})
    assert await listed(site, "/search?q=ALP") == ["alp"]
    assert await listed(site, "/search?q=leather+burt") == ["alp", "bern"]
    assert await listed(site, "/search?q=leather&vendor=Anon") == ["dome"]
    for hidden in ("cheapco", "smuggled"):
        assert await listed(site, f"/search?q={hidden}") == await listed(site, f"/products?q={hidden}") == []
    assert (await site.ok("searchStore", {"query": "cheapco"}, env="prod"))["results"]
    await template(site, "products", "<h1>{{title}}</h1>{{supplier}}")
    assert len(await listed(site, "/search?q=cheapco")) == 4
    assert await listed(site, "/search?q=leather") == []


async def test_a_store_with_no_filters_gives_away_nothing_that_its_pages_never_showed(site):
    await put(site, "en/products/alp", {"summary": "Overstocked"})
    index = '{{#list "products" category=@category}}' + CARD + "{{/list}}"
    await template(site, "general/pages/products", index)
    await template(site, "products", "<h1>{{title}}</h1>{{material}}")
    for word in ("burton", "warm", "overstocked", "alp-9"):
        assert await listed(site, f"/search?q={word}") == [], word
    assert await listed(site, "/search?q=leather&vendor=Anon&maxPrice=60&sort=price") == list(BOOTS)
    assert not re.search("Burton|hard hat|€|sort=price", await html_of(site, "/search?q=leather"))
    assert (await records(site, "/products/alp"))[0].keys() == {"@context", "@type", "name", "url"}
    assert (await site.page("/products/tag/warm")).status_code == 404
    await template(site, "general/pages/products", index.replace("{{title}}", "{{title}} {{vendor}}"))
    assert await listed(site, "/search?q=burton") == ["alp", "bern"]


async def test_what_a_switch_hides_on_a_page_stays_hidden(site):
    fields = [*(await site.values("schemas/products", "prod"))["fields"], {"key": "ask", "kind": "boolean"}]
    await site.ok("writeSchema", {"id": "products", "fields": fields}, env="prod")
    await put(site, "en/products/alp", {"ask": True})
    await template(site, "products", "{{#if ask}}Ask us{{else}}{{buy @id}}{{material}}{{/if}}")
    assert await listed(site, "/search?q=leather") == ["bern", "col", "dome"]
    assert "€" not in await html_of(site, "/search?q=alp")
    assert await listed(site, "/products?minPrice=101") == ["alp", "bern", "col"]
    offers = ["offers" in (await records(site, f"/products/{name}"))[0] for name in ("alp", "bern")]
    assert offers == [False, True]
    await template(site, "products", '{{#unless (eq vendor "Burton")}}{{material}}{{/unless}}')
    assert await listed(site, "/search?q=leather") == ["col", "dome"]


async def test_pages_that_nothing_leads_to_are_not_searched_or_fed(store):
    fields = [*texts("title"), {"key": "date", "kind": "date"}]
    await store.ok("writeSchema", {"id": "quotes", "fields": fields}, env="prod")
    await store.ok("registerCollection", {"key": "quotes", "route": "q"}, env="prod")
    await template(store, "quotes", "<h1>{{title}}</h1>")
    await put(store, "en/quotes/x7k2", {"title": "Quote for Ada", "date": "2020-01-02"})
    await put(store, "setup/web", {"sitemap": {"collections": ["pages"]}})
    assert await listed(store, "/search?q=quote") == []
    assert (await store.page("/q/feed.xml")).status_code == 404
    assert "feed.xml" not in await html_of(store, "/")
    await store.ok("registerCollection", {"key": "quotes", "search": True}, env="prod")
    assert await listed(store, "/search?q=quote") == ["x7k2"]
    for address in ("/search?q=quote", "/q/feed.xml", "/q/x7k2"):
        assert not re.search(r"\b2020\b", await html_of(store, address))


async def test_a_page_that_a_redirect_hides_is_not_found(site):
    await put(site, "en/pages/offer", {"title": "Leather at half price"})
    for source in ("/offer", "/products/bern"):
        rule = {"from": source, "redirect": "/products", "overridePage": True}
        await site.ok("setRedirect", rule, env="prod")
    for prefix in ("", "/fr"):
        assert await listed(site, f"{prefix}/search?q=leather&stock=in") == ["alp", "col", "dome"]
    assert "Taille" in await html_of(site, "/fr/products")


async def test_of_a_group_only_the_printed_members_are_searched(site):
    await template(site, "products", "{{#each makers}}{{name}}{{/each}}{{#each specs}}{{this}}{{/each}}")
    await put(
        site, "en/products/alp", {"makers": [{"name": "Ada"}, {"fee": "hefty"}], "specs": {"Flex": "soft"}}
    )
    found = [await listed(site, f"/search?q={word}") for word in ("ada", "soft", "hefty")]
    assert found == [["alp"], ["alp"], []]


async def test_a_private_field_is_never_searched_filtered_or_described(site):
    fields = (await site.values("schemas/products", "prod"))["fields"]
    fields = [field | {"private": field["key"] in ("vendor", "tags")} for field in fields]
    await site.ok("writeSchema", {"id": "products", "fields": fields}, env="prod")
    assert await listed(site, "/search?q=burton") == []
    assert await listed(site, "/products?vendor=Anon") == ["alp", "bern", "col"]
    assert "Burton" not in await html_of(site, "/products") + await html_of(site, "/products/alp")
    assert (await site.page("/products/tag/warm")).status_code == 404


async def test_a_collection_chooses_its_filters_and_may_stay_out_of_search(site):
    await site.ok("registerCollection", {"key": "products", "filters": ["tags"], "search": False}, env="prod")
    assert set(re.findall(r'checkbox" name="([^"]+)"', await html_of(site, "/products"))) == {"tag"}
    assert await listed(site, "/search?q=alp") == []
    await site.refused("invalid", "registerCollection", {"key": "products", "filters": ["page"]})


async def test_search_groups_collections_speaks_the_language_and_yields_to_a_page(site):
    await put(site, "en/pages/leather", {"title": "Leather"})
    assert await listed(site, "/search?q=leather") == ["leather", *BOOTS]
    assert await listed(site, "/search?q=leather&in=pages") == ["leather"]
    french = (await site.page("/fr/search?q=%22%3E%3Cscript%3Ex")).text
    assert ("Aucun résultat" in french, "<script>x" in french) == (True, False)
    await put(site, "en/pages/search", {"title": "Our own"})
    assert "Our own" in await html_of(site, "/search?q=alp")


async def test_tags_have_pages_and_entries_have_relatives(site):
    assert 'href="/products/tag/hard%20hat"' in await html_of(site, "/products/dome")
    assert await listed(site, "/products/tag/hard%20hat") == ["dome"]
    assert await listed(site, "/fr/products/tag/new") == ["alp", "col"]
    assert (await site.page("/products/tag/none")).status_code == 404
    assert await listed(site, "/products/col") == ["alp", "bern"]
    assert await listed(site, "/products/bern") == ["alp", "col"]
    await template(site, "general/pages/products", '{{#list "products"}}' + CARD + "{{/list}}")
    assert (await site.page("/products/tag/new")).status_code == 404


async def test_a_category_has_its_own_entries_and_description(site):
    assert await listed(site, "/products/helmets") == ["dome"]
    assert '<meta name="description" content="For snow.">' in await html_of(site, "/products/boots")
    assert '<meta name="description" content="Pour la neige.">' in await html_of(site, "/fr/products/boots")


async def test_a_product_describes_itself(site):
    await set_stock(site, "alp", "alp-9", 0)
    product, crumbs = await records(site, "/products/alp")
    assert (product["name"], product["brand"]["name"]) == ("alp", "Burton")
    assert [(each["price"], each["availability"].rpartition("/")[2]) for each in product["offers"]] == [
        (100, "OutOfStock"),
        (110, "InStock"),
    ]
    assert [each["name"] for each in crumbs["itemListElement"]][-3:] == ["Shop", "Boots", "alp"]
    assert crumbs["itemListElement"][-1]["item"] == product["url"]
    await put(site, "en/products/alp", {"jsonld": {"@type": "Product", "name": "Own"}})
    assert [each.get("name") for each in await records(site, "/products/alp")] == ["Own", None]


async def test_a_dated_collection_has_a_feed_in_each_locale_and_articles(store):
    fields = [*texts("title", "summary", "note"), {"key": "date", "kind": "date", "general": True}]
    await store.ok("writeSchema", {"id": "posts", "fields": fields}, env="prod")
    await store.ok("registerCollection", {"key": "posts", "route": "blog"}, env="prod")
    await put(
        store, "en/posts/a", {"title": "R&D", "date": "2020-01-02", "summary": "1 < 2\x0b", "note": "Shh"}
    )
    await put(store, "en/posts/b", {"title": "Later", "date": "2021-01-02"})
    await put(store, "en/posts/c", {"title": "Draft", "date": "2022-01-02", "status": "draft"})
    await put(store, "fr/posts/b", {"title": "Plus tard", "slug": "plus-tard"})
    response = await store.page("/fr/blog/feed.xml")
    assert response.headers["Content-Type"].startswith("application/rss+xml")
    later, first = ElementTree.fromstring(response.content).iter("item")
    assert (later.findtext("title"), first.findtext("title")) == ("Plus tard", "R&D")
    assert re.fullmatch("http://.*/fr/blog/plus-tard", later.findtext("link"))
    assert first.findtext("pubDate") == "Thu, 02 Jan 2020 00:00:00 +0000"
    assert (first.findtext("description"), "Shh" in response.text) == ("1 &lt; 2", False)
    assert '/blog/feed.xml">' in await html_of(store, "/blog/a")
    article = (await records(store, "/blog/a"))[0]
    assert (article["headline"], article["datePublished"]) == ("R&D", "2020-01-02T00:00:00+00:00")


async def test_a_phone_without_scripts_filters_pages_and_comes_back(site, browser):
    async with open_tab(browser, viewport={"width": 390, "height": 800}, java_script_enabled=False) as tab:
        await tab.goto(site.site_url.replace("127.0.0.1", "plain.localhost") + "/products")
        await tab.get_by_text("Filters").click()
        for name in ("Boots", "Helmets"):
            await tab.get_by_role("checkbox", name=name).check()
        await tab.get_by_role("button", name="Show results").click()
        await tab.wait_for_url(re.compile("category=boots&category=helmets"))
        await tab.get_by_label("Next page").click()
        await tab.get_by_role("link", name="dome").click()
        await tab.wait_for_url("**/dome")
        await tab.go_back()
        await expect(tab.locator(".card")).to_have_text(["dome"])
        await expect(tab.locator(".sw-chip")).to_have_count(2)


async def test_back_returns_to_what_load_more_had_brought(site, tab):
    html = '<div data-sw-items>{{#list "products" paged=true limit=1}}<p style="height: 900px">' + CARD
    html += '</p>{{/list}}</div>{{#if @paging.next}}<a href="{{@paging.next}}" data-sw-more>More</a>{{/if}}'
    await template(site, "general/pages/products", html)
    await tab.goto(site.site_url.replace("127.0.0.1", "plain.localhost") + "/products")
    for name in ("bern", "col"):
        await tab.get_by_text("More").click()
        await tab.get_by_text(name, exact=True).wait_for()
    await tab.get_by_text("col", exact=True).click()
    await tab.wait_for_url("**/col")
    await tab.go_back()
    await tab.wait_for_function("document.querySelectorAll('.card').length === 3 && scrollY > 900")


async def test_putting_the_usual_filters_in_order_reveals_nothing(site):
    await template(site, "general/pages/products", '{{#list "products"}}' + CARD + "{{/list}}")
    await template(site, "products", "<h1>{{title}}</h1>{{material}}")
    filters = ["tags", "category", "vendor", "options", "price", "stock"]
    await site.ok("registerCollection", {"key": "products", "filters": filters}, env="prod")
    assert await listed(site, "/search?q=leather&vendor=Anon&maxPrice=60&option.Size=M") == list(BOOTS)
    assert not re.search("Burton|hard hat|minPrice|option.Size", await html_of(site, "/search?q=leather"))
    await template(site, "products", "<h1>{{title}}</h1>{{material}}{{vendor}}")
    assert await listed(site, "/search?q=leather&vendor=Anon") == ["dome"]


async def test_search_follows_what_elements_print_as_they_change(site):
    async def element(name, html):
        fields = texts("heading", "memo", "text")
        await put(site, f"elements/{name}", {"name": name, "html": html, "fields": fields})

    async def found(prefix):
        words = ("spring", "margin", "cheapco")
        return [word for word in words if "alp" in await listed(site, f"{prefix}/search?q={word}")]

    await element("inner", "<p>Hello</p>")
    await element("banner", '{{heading}}{{element "inner" text=memo}}')
    await template(site, "products", '{{element banner}}{{element "inner" text=supplier}}')
    placed = {"type": "element", "id": "banner", "data": {"heading": "Spring", "memo": "Margin"}}
    await put(site, "en/products/alp", {"banner": placed})
    assert await found("") == await found("/fr") == ["spring"]
    await element("inner", "<p>{{text}}</p>")
    assert await found("") == await found("/fr") == ["spring", "margin", "cheapco"]
    await element("inner", "<p>Goodbye</p>")
    assert await found("") == await found("/fr") == ["spring"]
    assert (await site.ok("searchStore", {"query": "margin"}, env="prod"))["results"]
