"""What crawlers and link previews are told."""

import json
import re
from html import unescape
from xml.etree import ElementTree

from tests.support.reviews import plant

AWKWARD = 'Tom & "Jerry" <3 </ script \u2028'


async def listed(install):
    tree = ElementTree.fromstring((await install.page("/sitemap.xml")).content)
    return {each.text.removeprefix(install.site_url) for each in tree.iterfind(".//{*}loc")}


async def test_every_address_in_the_sitemap_is_a_page_and_its_own_canonical(shop):
    addresses = await listed(shop)
    assert {"/", "/fr", "/products/morning-mug", "/fr/products/theiere-maree"} <= addresses
    for address in addresses:
        assert f'<link rel="canonical" href="{shop.site_url}{address}">' in (await shop.page(address)).text
    assert f"Sitemap: {shop.site_url}/sitemap.xml" in (await shop.page("/robots.txt")).text
    assert "Disallow: /\n" in (await shop.page("/robots.txt", host="sample--demo.localhost")).text
    assert (await shop.page("/sitemap.xml", host="sample--demo.localhost")).status_code == 403
    assert (await shop.page("/favicon.ico")).headers["location"] == "/files/favicon.svg"


async def test_drafts_and_entries_that_are_not_due_stay_out(shop):
    before = await listed(shop)
    pages = {
        "draft": {"status": "draft"},
        "early": {"status": "scheduled", "publishAt": "2999-01-01T00:00:00Z"},
        "due": {"status": "scheduled", "publishAt": "2001-01-01T00:00:00Z", "slug": "r&d<é"},
        "hidden": {"seo": {"noindex": True}},
    }
    await plant(shop, {f"en/pages/{name}": {"title": name} | values for name, values in pages.items()})
    await shop.ok("publishSite")
    (added,) = await listed(shop) - before
    statuses = [(await shop.page(address)).status_code for address in ("/draft", "/early", added, "/hidden")]
    assert statuses == [404, 404, 200, 200]
    await shop.write("setup/web", {"sitemap.collections": []}, rev=1, env="prod")
    assert "/products/morning-mug" not in await listed(shop)


async def test_content_stays_text_in_tags_and_structured_data(shop):
    record = {"@type": "Product", "name": AWKWARD, "image": "/files/a b.png", "note": "<!--<script "}
    values = {"seo": {"title": AWKWARD, "description": AWKWARD}, "jsonld": record}
    await shop.write("en/products/morning-mug", values, env="prod")
    html = (await shop.page("/products/morning-mug")).text
    graph = {key: unescape(value) for key, value in re.findall(r'property="og:(.*?)" content="(.*?)">', html)}
    assert (graph["title"], graph["description"]) == (AWKWARD, AWKWARD)
    assert graph["image"] == f"{shop.site_url}/files/share.png"
    source, _ = re.findall(r'<script type="application/ld\+json">([^<]*)</script>', html)
    data = json.loads(source)
    assert (data["name"], data["image"]) == (AWKWARD, f"{shop.site_url}/files/a%20b.png")
    assert re.findall(r'<link rel="alternate" hreflang="(.*?)"', html) == ["en", "fr", "x-default"]
