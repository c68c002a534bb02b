"""An instance keeps a page, and never shows it past a change."""

from tests.support.marks import on_both_back_ends
from tests.support.releases import Client


@on_both_back_ends
async def test_a_kept_page_gives_way_to_a_publish_and_to_its_undo(shop):
    first = (await shop.page("/about")).text
    await shop.write("en/pages/about", {"title": "Just now"})
    assert (await shop.page("/about")).text == first
    published = await shop.ok("publishSite")
    assert "Just now" in (await shop.page("/about")).text
    await shop.ok("undoChange", {"changeId": published["changeId"]})
    assert (await shop.page("/about")).text == first


async def test_each_visitor_gets_the_form_of_a_kept_page_that_they_asked_for(shop):
    for _ in range(2):
        packed = await shop.page("/about", **{"Accept-Encoding": "gzip"})
        plain = await shop.page("/about", **{"Accept-Encoding": "identity"})
        known = await shop.page("/about", **{"If-None-Match": plain.headers["etag"]})
        assert [page.headers.get("content-encoding") for page in (packed, plain)] == ["gzip", None]
        assert (packed.text, known.status_code) == (plain.text, 304)
        assert packed.headers["x-content-type-options"] == "nosniff"
        assert (await shop.page("/about", host="sample--demo.localhost")).status_code == 403


async def test_a_kept_page_gives_way_to_a_change_of_domains(shop):
    await shop.api("/project/domains/write", domains=["a.example.com", "b.example.com"])
    assert (await shop.page("/about", host="a.example.com")).status_code == 200
    await shop.api("/project/domains/write", domains=["b.example.com", "a.example.com"])
    moved = await shop.page("/about", host="a.example.com")
    assert moved.headers["location"] == "https://b.example.com/about"


async def test_a_page_that_a_client_saw_through_a_link_is_not_kept_for_others(shop):
    await shop.write("en/pages/about", {"title": "Not yet"})
    url = (await shop.ok("shareChanges"))["url"]
    client, stranger = Client(shop, url), Client(shop, url)
    await client.browse()
    assert "Not yet" in (await client.send("/about")).text
    assert (await stranger.send("/about")).status_code == 403
