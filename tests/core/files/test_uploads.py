import asyncio
import base64
import hashlib
import time
from contextlib import aclosing
from types import SimpleNamespace

import pytest

from storewright.core.files import upload_finish, upload_start
from storewright.web.backend import Backend
from storewright.web.settings import Settings
from tests.support.install import SECRETS
from tests.support.marks import on_both_back_ends, on_firestore
from tests.support.material import (
    BLOCK,
    noise,
    on_both_blob_stores,
    on_cloud_storage,
    picture,
    published,
    start,
    upload,
)


async def finish(store, started, **more):
    token = more.pop("token", SECRETS["STOREWRIGHT_OWNER_TOKEN"])
    return await store.send("POST", "/admin/upload/finish", {"uploadId": started["uploadId"], **more}, token)


@on_both_back_ends
@on_both_blob_stores
async def test_finish_checks_what_arrived_and_is_safe_to_repeat(store):
    content = noise(BLOCK + 7)
    started, md5 = await start(store, "Café (1), 50%.bin", len(content)), hashlib.md5(content)
    assert set(started) == {"uploadId", "uploadUrl"}
    part = {"Content-Range": f"bytes 0-{BLOCK - 1}/{len(content)}"}
    await store.http.put(started["uploadUrl"], content=content[:BLOCK], headers=part)
    assert (await finish(store, started)).status_code == 409
    await store.http.put(started["uploadUrl"], content=content)
    assert "checksum" in (await finish(store, started, md5="0" * 32)).json()["message"]
    assert "checksum" in (await finish(store, started, crc32c="00000000")).json()["message"]
    assert (await store.ok("listStoreFiles"))["files"] == []

    sums = [md5.hexdigest(), base64.b64encode(md5.digest()).decode(), None]
    answers = [each.json() for each in await asyncio.gather(*(finish(store, started, md5=s) for s in sums))]
    file = (await finish(store, started)).json()
    assert answers == [file] * 3
    assert (file["path"], file["size"]) == ("files/Café (1), 50%.bin", len(content))
    assert len((await store.ok("listStoreFiles"))["files"]) == 1
    assert await published(store, file["url"]) == content
    assert await store.backend.blobs.names("_uploads") == []


@on_both_blob_stores
async def test_two_files_of_one_name_both_stay(store):
    contents = [picture(colour="red"), picture(colour="blue"), b"not a picture", b""]
    files = await asyncio.gather(*(upload(store, "logo.png", content) for content in contents))
    assert len({file["url"] for file in files}) == 4
    assert [await published(store, file["url"]) for file in files] == contents
    assert files[2]["contentType"] == "application/octet-stream"
    again = await upload(store, "logo.png", contents[1])
    assert (again["url"], again["unchanged"]) == (files[1]["url"], True)


async def test_an_address_that_was_live_never_gets_other_bytes(store):
    first = await upload(store, "terms.txt", b"first")
    await store.ok("publishSite")
    assert "for ever" in await store.refused(
        "conflict", "writeStoreFile", {"path": "terms.txt", "content": "x"}
    )
    await store.ok("deleteStoreDocument", {"path": first["path"]})
    await store.ok("publishSite")
    await store.refused("conflict", "writeStoreFile", {"path": "terms.txt", "content": "x"})
    assert (await upload(store, "terms.txt", b"second"))["url"] != first["url"]
    assert (await upload(store, "terms.txt", b"first"))["url"] == first["url"]


async def test_an_upload_is_undone(store):
    file = await upload(store, "a.bin", b"\0a")
    await store.ok("undoChange", {"changeId": file["changeId"]})
    await store.refused("not_found", "readStoreFile", {"path": file["url"]})
    assert (await upload(store, "a.bin", b"\0b"))["url"] == file["url"]


async def test_start_checks_rights_size_and_name(store):
    viewer, editor = await store.token("viewer"), await store.token("editor")
    cases = [
        (401, None, {}),
        (403, viewer, {}),
        (403, editor, {"env": "prod"}),
        (403, editor, {"storeId": "other"}),
        (403, editor, {"name": "a.js"}),
        (403, editor, {"name": "a", "contentType": "text/javascript"}),
        (403, editor, {"name": "themes/a/b.css"}),
        (403, editor, {"bundle": True}),
        (413, editor, {"size": 2**30 + 1}),
        (200, editor, {"size": 2**30}),
        *((400, editor, {"size": size}) for size in (-1, 1.5, "1", True)),
        *((400, editor, {"name": n}) for n in ("", "../a", "a/../../b", ".env", "a\nb", "a/", "é" * 200)),
        (400, editor, {"contentType": "text/plain\r\nX: y"}),
        (400, editor, {"schemaId": "pages", "field": "title"}),
    ]
    for status, token, changed in cases:
        body = {"storeId": "plain", "name": "a.bin", "size": 1} | changed
        assert (await store.send("POST", "/admin/upload/start", body, token)).status_code == status, changed


async def test_only_its_starter_finishes_an_upload(store):
    ada, bo = await store.token("editor", "ada"), await store.token("editor", "bo")
    started = await start(store, "a.txt", 1, ada)
    await store.http.put(started["uploadUrl"], content=b"a")
    assert (await finish(store, started, token=bo)).status_code == 404
    assert (await finish(store, {"uploadId": ["x"]}, token=ada)).status_code == 404
    assert (await finish(store, started, token=ada, env="prod")).status_code == 400
    assert (await finish(store, started, token=ada)).status_code == 200


@on_both_blob_stores
async def test_a_page_on_an_allowed_origin_reads_every_reply(store):
    body, page = {"storeId": "plain", "name": "a.bin", "size": BLOCK + 1}, {"Origin": "https://admin.example"}
    elsewhere = await store.send(
        "POST", "/admin/upload/start", body, headers={"Origin": "https://other.example"}
    )
    assert elsewhere.status_code == 403
    url = (await store.send("POST", "/admin/upload/start", body, headers=page)).json()["uploadUrl"]
    for status, span, chunk in ((308, f"0-{BLOCK - 1}", noise(BLOCK)), (200, f"{BLOCK}-{BLOCK}", b"!")):
        reply = await store.http.put(
            url, content=chunk, headers=page | {"Content-Range": f"bytes {span}/{BLOCK + 1}"}
        )
        assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (status, page["Origin"])
        assert status == 200 or "Range" in reply.headers["access-control-expose-headers"]


@on_both_blob_stores
async def test_abandoned_uploads_expire(store, monkeypatch):
    started = await start(store, "a.bin", 1)
    await store.http.put(started["uploadUrl"], content=b"a")
    assert len(await store.backend.blobs.names("_uploads")) == 1
    for module in (upload_start, upload_finish):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda: time.time() + 26 * 3600))
    assert "expired" in (await finish(store, started)).json()["message"]
    await upload(store, "b.bin", b"b")
    assert await store.backend.blobs.names("_uploads") == []


@on_cloud_storage
async def test_on_cloud_storage_the_function_takes_no_bytes(store, cloud):
    assert (await start(store, "a.bin", 1))["uploadUrl"].startswith(cloud.url)
    assert (await store.send("PUT", "/admin/upload/session/key")).status_code == 404


@on_firestore
@on_cloud_storage
async def test_a_deployed_function_needs_no_folder(files_env):
    del files_env["STOREWRIGHT_DATA"]
    async with aclosing(Backend(Settings(SECRETS | files_env))) as backend:
        api = backend.core.api(backend.core.operator_token)
        await api("/project/stores/create", {"storeId": "sample", "sample": True})
        assert (
            "<svg" in (await api("/project/files/read", {"storeId": "sample", "path": "mug.svg"}))["content"]
        )


@pytest.mark.parametrize("body", [b"", b"abc", b"abcde"])
async def test_a_body_of_another_size_is_refused(store, body):
    started = await start(store, "a.bin", 4)
    assert (await store.http.put(started["uploadUrl"], content=body)).status_code == 400
    assert (await finish(store, started)).status_code == 409
