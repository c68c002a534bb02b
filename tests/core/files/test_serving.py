"""Files as tools write them, and as the site serves them."""

import pytest

from tests.support.marks import on_both_back_ends
from tests.support.material import (
    COVER,
    declare,
    noise,
    on_both_blob_stores,
    on_cloud_storage,
    picture,
    published,
    upload,
)


@on_both_blob_stores
async def test_ranges_and_caching(store):
    content = noise(1000)
    url = (await upload(store, "clip.mp4", content))["url"]
    assert (await store.page(url)).status_code == 404
    await store.ok("publishSite")
    whole = await store.page(url)
    assert (whole.content, whole.headers["content-type"]) == (content, "video/mp4")
    assert "immutable" in whole.headers["cache-control"]
    for asked, start, stop in (("0-9", 0, 10), ("990-", 990, 1000), ("-5", 995, 1000), ("7-5000", 7, 1000)):
        part = await store.page(url, Range=f"bytes={asked}")
        assert (part.status_code, part.content) == (206, content[start:stop])
        assert part.headers["content-range"] == f"bytes {start}-{stop - 1}/1000"
    assert (await store.page(url, Range="bytes=1000-")).status_code == 416
    for headers in (
        {"Range": "bytes=9-1"},
        {"Range": "bytes=0-1,4-5"},
        {"Range": "bytes=0-1", "If-Range": '"x"'},
    ):
        assert (await store.page(url, **headers)).content == content
    assert (await store.page(url, **{"If-None-Match": f"W/{whole.headers['etag']}"})).status_code == 304
    head = await store.http.head(store.site_url + url, headers={"Host": "plain.localhost"})
    assert (head.headers["content-length"], head.content) == ("1000", b"")


@on_cloud_storage
async def test_storage_serves_a_large_file_itself(store, cloud):
    url = (await upload(store, "clip.mp4", content := noise(9 * 2**20)))["url"]
    await store.ok("publishSite")
    redirect = await store.page(url)
    assert (redirect.status_code, "immutable" in redirect.headers["cache-control"]) == (302, False)
    part = await store.http.get(redirect.headers["location"], headers={"Range": "bytes=5-9"})
    assert (part.content, part.headers["content-type"]) == (content[5:10], "video/mp4")


async def test_a_private_file_is_never_served(store):
    secret = await upload(store, "plan.pdf", b"%PDF-plan", private=True)
    image = await upload(store, "a.png", picture(), **await declare(store, COVER))
    await store.ok("publishSite")
    marked = await store.ok("writeStoreFile", {"path": image["url"], "private": True})
    assert "until it is published" in marked["warning"]
    await store.ok("writeStoreFile", {"path": "n.txt", "content": "a", "private": True})
    await store.ok("writeStoreFile", {"path": "n.txt", "content": "b"})
    await store.ok("publishSite", {"paths": [image["path"], "files/n.txt"]})
    for url in (secret["url"], image["url"], image["image"]["thumb"], "/files/n.txt", "/files/x/../n.txt"):
        assert (await store.page(url)).status_code == 404
    link = (await store.ok("readStoreFile", {"path": secret["path"]}))["downloadUrl"]
    assert (await store.http.get(link)).content == b"%PDF-plan"


@pytest.mark.parametrize("name", ["a.svg", "a.html", "a.xml", "a.xhtml"])
async def test_an_active_file_cannot_run(store, name):
    file = await upload(store, name, b'<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>')
    await store.ok("publishSite")
    served = await store.page(file["url"])
    assert served.headers["content-security-policy"] == "sandbox"
    assert b"alert" not in (await store.send("GET", file["url"])).content
    link = await store.backend.blobs.read_link(
        f"plain/{(await store.values(file['path']))['blob']}", "text/html"
    )
    headers = (await store.http.get(link)).headers
    assert (headers["content-security-policy"], headers["content-disposition"]) == ("sandbox", "attachment")


@on_both_back_ends
async def test_a_text_file_is_written_edited_and_undone(store):
    first = await store.ok("writeStoreFile", {"path": "css/é a.css", "content": "p { color: red }\r\n"})
    assert (first["path"], first["url"]) == ("files/css/é a.css", "/files/css/%C3%A9%20a.css")
    edit = {"path": first["url"], "edits": [{"search": "red", "replace": "blue"}]}
    second = await store.ok("writeStoreFile", edit, idempotencyKey="k")
    assert await store.ok("writeStoreFile", edit, idempotencyKey="k") == second
    assert await published(store, first["url"]) == b"p { color: blue }\r\n"
    assert (await store.page(first["url"])).headers["cache-control"] == "no-cache"
    await store.ok("undoChange", {"changeId": second["changeId"]})
    for spelling in (first["path"], first["url"], "css/e\u0301 a.css", f"store/plain/{first['path']}"):
        assert (await store.ok("readStoreFile", {"path": spelling}))["content"] == "p { color: red }\r\n"


async def test_what_cannot_be_written(store):
    editor = await store.token("editor")
    await store.ok("writeStoreFile", {"path": "site.css", "content": "p{}"})
    for path in ("site.css", "a.js", "themes/a/b.txt"):
        await store.refused("forbidden", "writeStoreFile", {"path": path, "content": "x"}, token=editor)
    for path in ("a.png", "../a.txt", ".htaccess", "bundles/a.txt"):
        await store.refused("invalid", "writeStoreFile", {"path": path, "content": "x"})
    await store.refused("invalid", "writeStoreFile", {"path": "a.txt"})
    await store.refused("not_found", "writeStoreFile", {"path": "a.txt", "private": True})
    await store.refused("too_large", "writeStoreFile", {"path": "a.txt", "content": "x" * (3 * 2**20 + 1)})


async def test_long_texts_and_lists_come_in_pieces(store):
    text = 'é"\n' * 30_000
    await store.ok("writeStoreFile", {"path": "long.txt", "content": text})
    count = (await store.ok("readStoreFile", {"path": "long.txt"}))["parts"]
    parts = [await store.ok("readStoreFile", {"path": "long.txt", "part": n + 1}) for n in range(count)]
    assert (count, "".join(part["content"] for part in parts)) == (4, text)
    for name in "abc":
        await upload(store, f"d/{name}.csv", "nom;prix\r\ncafé;2".encode("utf-16"))
    assert (await store.ok("readStoreFile", {"path": "d/a.csv"}))["content"] == "nom;prix\r\ncafé;2"
    first = await store.ok("listStoreFiles", {"prefix": "d/", "limit": 2})
    rest = await store.ok("listStoreFiles", {"prefix": "d/", "cursor": first["cursor"]})
    assert [file["url"] for file in first["files"] + rest["files"]] == [f"/files/d/{n}.csv" for n in "abc"]


async def test_publishing_a_document_carries_the_files_that_it_needs(store):
    field = await declare(store, COVER, {"key": "body", "kind": "html"}, {"key": "sheet", "kind": "file"})
    image = (await upload(store, "my photo (1).png", picture(), **field))["image"]
    urls = [(await upload(store, n, b"\0"))["url"] for n in ("a, b (2).pdf", "l'été 1.pdf", "unused.pdf")]
    body = {"type": "html", "value": '<a href="/files/l\'été 1.pdf#page=2">Read</a>'}
    await store.write(
        "en/pages/home", {"cover": image, "body": body, "sheet": {"src": "/files/a, b (2).pdf"}}
    )
    await store.ok("publishSite", {"paths": ["en/pages/home"]})
    wanted = [image["src"], image["thumb"], image["square"], *urls]
    assert [(await store.page(url)).status_code for url in wanted] == [200] * 5 + [404]
