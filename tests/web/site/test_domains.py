"""A store's own domains, and a deployment with no site domain."""

from urllib.parse import urlsplit

from tests.support.install import running_install
from tests.support.marks import on_both_back_ends


async def claim(install, *domains, store="plain", **options):
    body = {"storeId": store, "domains": domains}
    return await install.send("POST", "/project/domains/write", body, **options)


@on_both_back_ends
async def test_the_first_domain_is_canonical_and_the_rest_redirect(store):
    saved = await claim(store, "https://Shop.example/", "www.shop.example")
    assert saved.json() == {"domains": ["shop.example", "www.shop.example"], "url": "https://shop.example"}
    for host in ("shop.example", "plain.localhost"):
        assert 'rel="canonical" href="https://shop.example/"' in (await store.page("/", host=host)).text
    moved = await store.page("/fr?a=b", host="WWW.shop.example:443")
    assert (moved.status_code, moved.headers["location"]) == (301, "https://shop.example/fr?a=b")

    await store.api("/project/stores/create", storeId="other", name="The other shop")
    assert (await claim(store, "www.shop.example", store="other")).status_code == 409
    await claim(store, "shop.example")
    await claim(store, "www.shop.example", store="other")
    assert "The other shop" in (await store.page("/", host="www.shop.example")).text


async def test_only_an_owner_sets_domains_and_only_real_ones(store):
    assert (await claim(store, "shop.example", token=await store.token("designer"))).status_code == 403
    for domain in (
        "shop",
        "*.shop.example",
        "shop.example:81",
        "shop.example/a",
        "other.localhost",
        "é.example",
    ):
        assert (await claim(store, domain)).status_code == 400, domain


async def test_without_a_site_domain_a_second_deployment_serves_the_demo(storage_env):
    env = storage_env | {"STOREWRIGHT_SITE_DOMAIN": ""}
    async with (
        running_install(env | {"STOREWRIGHT_SITE_ENV": "demo"}) as demo,
        running_install(env | {"STOREWRIGHT_DEMO_URL": demo.site_url}, store=None) as live,
    ):
        await live.write("en/pages/about", {"title": "Not yet public"})
        assert "Not yet public" not in (await live.page("/about", host="sample--demo.localhost")).text
        assert (await demo.page("/about")).status_code == 403
        link = (await live.ok("getPreviewLink", {"address": "/about"}))["url"]
        assert urlsplit(link).netloc == urlsplit(demo.site_url).netloc
        assert "Not yet public" in (await live.http.get(link, follow_redirects=True)).text
