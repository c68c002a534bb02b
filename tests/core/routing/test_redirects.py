"""Former addresses and set redirects, as the tools make them and as a visitor meets them."""

import pytest

from tests.support.marks import on_both_back_ends


async def answer(install, address):
    response = await install.page(address)
    return response.headers.get("location") or response.status_code


async def answers(install, *addresses):
    await install.ok("publishSite")
    return [await answer(install, address) for address in addresses]


def rule(source, target=None, **more):
    return {"from": source, "redirect": target, **more}


@on_both_back_ends
async def test_a_changed_slug_leaves_a_301_straight_to_the_newest(shop):
    for slug in ("studio", "workshop"):
        await shop.write("en/pages/about", {"slug": slug})
        await shop.ok("publishSite")
    assert await answers(shop, "/about?a=b", "/studio", "/workshop") == ["/workshop?a=b", "/workshop", 200]
    assert (await shop.page("/about")).status_code == 301
    await shop.write("en/pages/new", {"title": "New", "slug": "about"})
    assert await answers(shop, "/about") == [200]


async def test_a_slug_that_was_never_live_does_not_redirect_on_the_site(shop):
    for slug in ("typo", "studio"):
        await shop.write("en/pages/about", {"slug": slug})
    assert await answers(shop, "/typo", "/about") == [404, "/studio"]


async def test_a_changed_route_redirects_every_entry(shop):
    await shop.ok("registerCollection", {"key": "products", "route": "shop"})
    moved = await answers(shop, "/products/morning-mug", "/fr/products/theiere-maree", "/products/none")
    assert moved == ["/shop/morning-mug", "/fr/shop/theiere-maree", 404]


async def test_two_entries_cannot_share_an_address(shop):
    for path, slug in (("en/pages/x", "about"), ("en/pages/x", "products/morning-mug")):
        update = {"path": path, "values": {"title": "X", "slug": slug}}
        assert "has it" in await shop.refused("conflict", "updateStoreDocument", update)


async def test_only_a_former_address_is_retired(shop):
    await shop.write("en/pages/about", {"slug": "studio"})
    await shop.ok("setRedirect", rule("/old", "/studio"))
    assert await answers(shop, "/about") == ["/studio"]
    for code, address in (("conflict", "/studio"), ("not_found", "/never"), ("invalid", "/old")):
        await shop.refused(code, "retireFormerUrl", {"address": address})
    retired = await shop.ok("retireFormerUrl", {"address": "/about"})
    assert (retired["ledTo"], await answers(shop, "/about")) == ("/studio", [404])
    await shop.ok("undoChange", {"changeId": retired["changeId"]})
    assert await answers(shop, "/about") == ["/studio"]


@on_both_back_ends
async def test_any_old_address_can_be_redirected(shop):
    rules = [
        rule("https://old.example/About%20us.html/", "/about"),
        rule("/?p=12", "/articles/finding-a-glaze"),
        rule("/blog/*", "/articles/*"),
        rule("/blog/tag/*", "/articles"),
        rule("/files/old.pdf", "/files/share.png"),
        rule("/sale", redirects={"fr": "https://example.com/soldes d’été"}, temporary=True),
    ]
    await shop.ok("setRedirects", {"redirects": rules})
    french = (await shop.ok("resolveAddress", {"address": "/about"}))["locales"]["fr"]
    expected = {
        "/About us.html": "/about",
        "/fr/About us.html": french.get("location", french["address"]),
        "/?utm_source=x&p=12&other=1": "/articles/finding-a-glaze",
        "/?p=13": 200,
        "/blog/2020/é?x=1": "/articles/2020/%C3%A9?x=1",
        "/blog/tag/clay": "/articles",
        "/files/old.pdf": "/files/share.png",
        "/sale": 404,
        "/fr/sale": "https://example.com/soldes%20d%E2%80%99%C3%A9t%C3%A9",
    }
    assert dict(zip(expected, await answers(shop, *expected), strict=True)) == expected
    assert (await shop.page("/fr/sale")).status_code == 302


async def test_a_wildcard_never_sends_a_visitor_to_another_host(shop):
    await shop.ok("setRedirect", rule("/old/*", "/*"))
    for location in await answers(
        shop, "/old//other.example", "/old/%2Fother.example", "/old/%5Cother.example"
    ):
        assert location in ("/other.example", "/%5Cother.example")


async def test_a_redirect_reports_each_language_and_is_cleared(shop):
    made = await shop.ok("setRedirect", rule("/old", "/products"))
    found = {code: (each["kind"], each["location"]) for code, each in made["locales"].items()}
    assert found == {"en": ("redirect", "/products"), "fr": ("redirect", "/fr/products")}
    assert "404" in (await shop.ok("setRedirect", rule("/older", "/nothing")))["warning"]
    cleared = await shop.ok("setRedirect", {"from": "/old", "clear": True})
    assert {each["kind"] for each in cleared["locales"].values()} == {"none"}


async def test_a_live_page_is_hidden_only_on_purpose(shop):
    assert "overridePage" in await shop.refused("conflict", "setRedirect", rule("/about", "/contact"))
    await shop.ok("setRedirects", {"redirects": [rule("/products/*", "/contact")]})
    await shop.ok("setRedirect", rule("/about", "/contact", overridePage=True))
    assert await answers(shop, "/about", "/products/morning-mug") == ["/contact", 200]
    assert "/about<" not in (await shop.page("/sitemap.xml")).text


@pytest.mark.parametrize(
    ("code", "wanted", "cause"),
    [
        ("invalid", rule("/a"), "exactly one"),
        ("invalid", rule("/a", "/about", redirects={"en": "/about"}), "exactly one"),
        ("invalid", rule("/a", redirects={"de": "/about"}), '"de"'),
        ("invalid", rule("/products", "/about", overridePage=True), "route"),
        ("invalid", rule("/fr", "/about", overridePage=True), "prefix"),
        ("invalid", rule("/fn/a", "/about"), "itself"),
        ("invalid", rule("/a/*/b", "/about"), "wildcard"),
        ("invalid", rule("/a", "/b/*"), "only if"),
        ("invalid", rule("/a", "javascript:go()"), "cannot be a target"),
        ("invalid", rule("/a", "//other.example"), "cannot be a target"),
        ("invalid", rule("/a", "/b\r\nX: y"), "cannot be a target"),
        ("not_found", {"from": "/a", "clear": True}, "No redirect"),
        ("conflict", rule("/a", "/a/"), "loop"),
        ("conflict", rule("/a/*", "/a/b/*"), "loop"),
    ],
)
async def test_a_faulty_redirect_is_refused(shop, code, wanted, cause):
    assert cause in await shop.refused(code, "setRedirect", wanted)
    assert (await shop.ok("listChanges"))["changes"] == []


async def test_a_batch_keeps_all_but_the_one_that_closes_a_loop(shop):
    rules = [rule("/a", "/b"), rule("/b", "/c"), rule("/c", "/a"), rule("/d", "/about")]
    result = await shop.tool("setRedirects", {"redirects": rules})
    assert (result["ok"], [each["ok"] for each in result["results"]]) == (False, [True, True, False, True])
    assert await answers(shop, "/a", "/c", "/d") == ["/b", 404, "/about"]
    await shop.ok("undoChange", {"changeId": result["changeId"]})
    assert await answers(shop, "/a", "/d") == [404, 404]


async def test_an_address_is_resolved_in_every_locale_whatever_its_prefix(shop):
    plain, prefixed = [
        await shop.ok("resolveAddress", {"address": f"{prefix}/products/theiere-maree"})
        for prefix in ("", "/fr")
    ]
    assert plain == prefixed
    assert (plain["locales"]["fr"]["path"], plain["locales"]["en"]["status"]) == (
        "fr/products/tide-teapot",
        404,
    )
