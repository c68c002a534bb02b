"""A client's link shows the chosen changes, and nothing else of the working copy."""

import asyncio
import re
from html import unescape

import pytest

from tests.support.bulk import one_change
from tests.support.entries import BUYER, FRENCH_ADDRESS, ITEMS, MUG, TASSE, publish, write_template
from tests.support.material import picture, upload
from tests.support.releases import Client, schedule, status_for

ABOUT = "en/pages/about"
OTHER = "zqxother"


async def share(shop, token=None, **args):
    made = await shop.ok("shareChanges", args, **({"token": token} if token else {}))
    return made, Client(shop, made["url"])


async def every_page(client):
    """Follows each of the review's links to another of its pages."""
    pages, pending = {}, [""]
    while pending:
        query = pending.pop()
        if query not in pages:
            response = await client.review(query)
            assert response.status_code == 200, query
            pages[query] = response.text
            found = map(unescape, re.findall(r'href="(\?[^"]+)"', response.text))
            pending += [each for each in found if not each.startswith("?open=")]
    return "".join(pages.values())


async def test_it_shows_the_chosen_changes_in_each_language_and_no_other_work(shop):
    image = "/" + (await upload(shop, "chosen.png", picture()))["path"]
    unchosen = "/" + (await upload(shop, "unchosen.png", picture(colour="red")))["path"]
    await shop.write(MUG, {"title": "Mug 1 < 2 & more", "images": [{"src": image, "alt": "Mug"}]})
    await shop.write(TASSE, {"title": "Tasse choisie"})
    await shop.write(ABOUT, {"title": OTHER})
    await shop.write("en/products/secret", {"title": OTHER, "variants": [{"sku": "X", "price": 1}]})
    await shop.write("setup/web", {"notify": [f"{OTHER}@example.com"]})
    await shop.write("store/sample", {"name": OTHER})
    _, client = await share(shop, paths=[MUG, TASSE], label=OTHER)
    await shop.write(TASSE, {"title": OTHER})

    review = await every_page(client)
    assert "choisie" in review
    assert "French" in review
    assert "1 < 2" not in review
    assert OTHER not in review
    assert (await client.review(f"?path={ABOUT}")).status_code == 404
    assert (await client.send("/")).status_code == 403
    await client.browse()
    assert "Tasse choisie" in (await client.send(FRENCH_ADDRESS)).text
    assert "Tasse choisie" not in (await shop.page(FRENCH_ADDRESS)).text
    assert "choisie" in (await client.send("/_sw/review/opened")).text
    for address, status in {
        "/": 200,
        "/about": 200,
        "/products": 200,
        "/fr/products": 200,
        image: 200,
        unchosen: 404,
        "/products/secret": 404,
        "/sitemap.xml": 403,
        client.url.path: 200,
        f"{client.url.path}?after={image[1:]}": 200,
        f"{client.url.path}?before={image[1:]}": 404,
        f"{client.url.path}?after={unchosen[1:]}": 404,
    }.items():
        response = await client.send(address)
        assert (address, response.status_code) == (address, status)
        assert OTHER.encode() not in response.content
        assert (response.headers["cache-control"], response.headers["x-robots-tag"]) == (
            "private, no-store",
            "noindex",
        )
    assert (await client.review("?open=//example.com")).headers["location"] == "/"


async def test_it_is_read_only_and_leaves_private_files_out(shop):
    private = (await upload(shop, f"{OTHER}.png", picture(), private=True))["path"]
    await shop.write(ABOUT, {"title": "Chosen"})
    _, client = await share(shop)
    assert OTHER not in await every_page(client)
    await client.browse()
    assert (await client.send(f"/{private}")).status_code == 404
    for method, address, options in [
        ("POST", "/contact", {"data": {"name": "A"}}),
        ("POST", "/cart/checkout", {"json": {"items": ITEMS, "customer": BUYER}}),
        ("GET", "/cart", {}),
        ("GET", "/fn/any", {}),
        ("GET", "/_sw/design/any", {}),
    ]:
        response = await client.send(address, method, **options)
        assert (response.status_code, "only a preview" in response.text) == (403, True)
    key = client.url.path.rpartition("/")[2]
    assert (await client.send(f"/_sw/preview?key={key}")).status_code == 403
    assert (await shop.send("POST", "/project/review", {"storeId": "sample"}, key)).status_code == 401
    await shop.api("/project/stores/create", storeId="other")
    for host in ("sample.localhost", "other--demo.localhost"):
        assert (await shop.page(client.url.path, host)).status_code == 403


async def test_its_review_opens_and_pages_to_the_end_and_names_no_draft(shop):
    words = " ".join(f"word{number}" for number in range(400))
    await shop.write("en/pages/long", {"title": "Long", "body": {"type": "html", "value": f"<p>{words}</p>"}})
    await shop.write("en/articles/draft", {"title": OTHER, "status": "draft"})
    await publish(shop)
    await shop.write("en/pages/long", {"body": {"type": "html", "value": f"<p>{words} FREE SHIPPING</p>"}})
    await write_template(shop, "articles", "<h1>{{title}}</h1>")
    await one_change(shop, 60, "new")
    _, client = await share(shop)
    review = await every_page(client)
    assert [number for number in range(60) if f"new-{number}<" not in review] == []
    assert "FREE SHIPPING" in review
    assert "word0 " in review
    assert "?open=%2Farticles%2F" in review
    assert OTHER not in review


async def test_two_links_and_a_releases_preview_each_show_their_own(shop):
    clients = {}
    for title in ("First", "Second"):
        await shop.write(ABOUT, {"title": f"{title} title"})
        _, clients[title] = await share(shop, paths=[ABOUT])
    change = await shop.write("en/pages/third", {"title": "Third title"})
    made = await schedule(shop, changes=[change["changeId"]])
    third = await Client(
        shop, (await shop.ok("previewRelease", {"releaseId": made["releaseId"]}))["url"]
    ).browse()
    for title, client in clients.items():
        assert f"{title} title" in (await (await client.browse()).send("/about")).text
    assert "Third title" in (await third.send("/third")).text
    assert "Second title" not in (await third.send("/about")).text


@pytest.mark.parametrize("how", ["withdrawn", "expired", "maker removed"])
async def test_it_ends(shop, how):
    ada = await shop.token("editor", "ada")
    await shop.write(ABOUT, {"title": "Chosen"})
    made, client = await share(shop, ada, days=2 / 86400 if how == "expired" else 1)
    await client.browse()
    (listed,) = (await shop.ok("listSharedLinks"))["links"]
    assert (listed["linkId"], "url" in listed) == (made["linkId"], False)
    if how == "withdrawn":
        link = {"linkId": made["linkId"]}
        await shop.refused("forbidden", "withdrawSharedLink", link, token=await shop.token("editor"))
        await shop.ok("withdrawSharedLink", link, token=ada)
    elif how == "expired":
        await asyncio.sleep(2)
    else:
        await shop.api("/admin/members/remove", subject="ada")
    for address in (client.url.path, "/about", "/files/mug.svg"):
        assert (await client.send(address)).status_code == 403
    assert (await shop.ok("listSharedLinks"))["links"] == []


async def test_bad_requests_make_no_link(shop):
    await shop.refused("invalid", "shareChanges")
    await shop.write(ABOUT, {"title": "Chosen"})
    for days in (0, 31):
        await shop.refused("invalid", "shareChanges", {"days": days})
    await shop.refused("not_found", "shareChanges", {"releaseId": "rel_0"})
    assert await status_for(shop, "viewer", "/project/links/create") == 403
    _, client = await share(shop)
    for query in ("?cursor=x", "?group=%00", "?path=%00/x", "?pages=a/b", "?before=../x", "?after=%00"):
        assert (await client.review(query)).status_code in (400, 404)


async def test_it_leaves_out_what_no_visitor_would_see(shop):
    code = f'export default {{ fetch: () => new Response("{OTHER}") }}'
    routes = [{"method": "GET", "path": "/"}]
    await shop.ok("writeService", {"id": "hook", "routes": routes, "code": code, "publish": True})
    await shop.write("setup/web", {"notify": ["boss@example.com"]})
    await shop.refused("invalid", "shareChanges", {})
    await shop.write("setup/web", {"timeZone": "Europe/Oslo"})
    _, client = await share(shop)
    shown = await every_page(client) + (await client.review("?path=setup/web&whole=yes")).text
    assert "Site settings" in shown
    assert OTHER not in shown
    assert "boss@" not in shown


async def test_a_file_that_becomes_public_does_not_show_its_private_text(shop):
    await shop.ok("writeStoreFile", {"path": "files/notes.txt", "content": OTHER, "private": True})
    await publish(shop)
    await shop.ok("writeStoreFile", {"path": "files/notes.txt", "content": "For all", "private": False})
    _, client = await share(shop)
    assert OTHER not in await every_page(client) + (await client.review("?before=notes.txt")).text
