"""A large site's sitemap is an index of parts, which together hold each address once."""

from xml.etree import ElementTree

import pytest

from storewright.core.routing import sitemap

NAMESPACE = "{http://www.sitemaps.org/schemas/sitemap/0.9}"


async def fetched(shop, address="/sitemap.xml"):
    response = await shop.page(address)
    assert (response.status_code, response.headers["content-type"]) == (200, "application/xml")
    tree = ElementTree.fromstring(response.content)
    addresses = [each.text.removeprefix(shop.site_url) for each in tree.iter(f"{NAMESPACE}loc")]
    return tree.tag.removeprefix(NAMESPACE), addresses


async def add_articles(shop, numbers):
    statuses = ({}, {}, {}, {"status": "draft"}, {"seo": {"noindex": True}})
    writes = [
        {"path": f"{locale}/articles/n{n}", "rev": 0, "values": {"title": "N", "date": "2020-01-01", **own}}
        for n in numbers
        for locale, own in (("en", statuses[n % 5]), ("fr", statuses[n % 4]))
    ]
    await shop.api("/admin/replace", writes=writes, env="prod")


async def test_the_parts_hold_what_one_sitemap_would_even_if_the_site_grows_meanwhile(shop, monkeypatch):
    await shop.ok("registerCollection", {"key": "products", "categories": [{"key": "mugs"}]}, env="prod")
    await add_articles(shop, range(40))
    kind, whole = await fetched(shop)
    assert kind == "urlset"
    assert {"/", "/fr/products/mugs", "/articles/n0", "/fr/articles/n0"} <= set(whole)
    assert not {
        "/articles/n3",
        "/fr/articles/n3",
        "/articles/n4",
        "/fr/articles/n8",
        "/fr/articles/n7",
    } & set(whole)

    monkeypatch.setattr(sitemap, "PART_SIZE", 30)
    kind, parts = await fetched(shop)
    assert (kind, parts) == ("sitemapindex", [f"/sitemap.xml?part={n}-of-4" for n in (1, 2, 3, 4)])
    assert sorted([address for part in parts for address in (await fetched(shop, part))[1]]) == whole

    crawled = []
    for number, part in enumerate(parts):
        await add_articles(shop, range(100 + 10 * number, 110 + 10 * number))
        crawled += (await fetched(shop, part))[1]
    assert len((await fetched(shop))[1]) == 8
    assert len(crawled) == len(set(crawled))
    assert set(crawled) > set(whole)
    # No part is larger than the protocol allows, whatever is asked for.
    assert (await shop.page("/sitemap.xml?part=1-of-1")).status_code == 404


@pytest.mark.parametrize("part", ["", "0-of-2", "3-of-2", "1", "１-of-2", "1-of-" + "9" * 5000])
async def test_a_part_that_no_index_names_is_not_found(store, part):
    assert (await store.page(f"/sitemap.xml?part={part}")).status_code == 404


async def test_it_reads_no_more_records_than_robots_txt(shop, monkeypatch):
    await fetched(shop)
    documents = shop.backend.documents
    read = []
    for name in ("get_many", "query", "below"):

        async def counted(*arguments, original=getattr(documents, name)):  # noqa: B008
            read.extend(records := await original(*arguments))
            return records

        monkeypatch.setattr(documents, name, counted)
    await shop.page("/robots.txt")
    for_robots = len(read)
    await fetched(shop)
    assert len(read) == 2 * for_robots
