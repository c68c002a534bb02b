"""The ways in which a person's own files arrive: the command, stdio, curl and the drop page."""

import asyncio
import hashlib
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from playwright.async_api import expect

from storewright.api.clients.uploading import Upload
from storewright.api.seam import StoreClient, WriteTicket
from storewright.errors import ApiError
from tests.support import mcp
from tests.support.command import Command
from tests.support.install import OWNER, SECRETS
from tests.support.material import noise, on_both_blob_stores, on_cloud_storage, picture, published

PROGRAM = str(Path(sys.executable).with_name("storewright"))


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "photos"
    for name, content in {
        "a.png": picture(),
        "deep/é b.bin": noise(99),
        ".env": b"x",
        ".git/c": b"x",
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    (tmp_path / "outside.txt").write_text("outside")
    (root / "out.txt").symlink_to(tmp_path / "outside.txt")
    (root / "env.txt").symlink_to(root / ".env")
    return root


async def paths(install):
    return [file["path"] for file in (await install.ok("listStoreFiles"))["files"]]


@pytest.mark.parametrize("where", ["server", "data folder"])
async def test_the_command_uploads_a_folder_as_one_change(store, storage_env, folder, where):
    remote = {"STOREWRIGHT_URL": store.url, "STOREWRIGHT_TOKEN": OWNER}
    run = Command(folder.parent, remote if where == "server" else storage_env | SECRETS)
    assert "2 added" in await asyncio.to_thread(run, "upload", "photos", "--store", "plain", "--to", "new")
    assert await paths(store) == ["files/new/photos/a.png", "files/new/photos/deep/é b.bin"]
    (change,) = (await store.ok("listChanges"))["changes"]
    assert await published(store, "/files/new/photos/deep/é b.bin") == noise(99)
    await store.ok("undoChange", {"changeId": change["changeId"]})
    assert await paths(store) == []


@on_cloud_storage
async def test_the_command_goes_on_after_three_cuts(store, cloud, tmp_path):
    (tmp_path / "film.mp4").write_bytes(content := noise(10 * 2**20))
    cloud.faults += ["cut"] * 3
    run = Command(tmp_path, {"STOREWRIGHT_URL": store.url, "STOREWRIGHT_TOKEN": OWNER})
    await asyncio.to_thread(run, "upload", "film.mp4", "--store", "plain")
    assert (await store.values("files/film.mp4"))["md5"] == hashlib.md5(content).hexdigest()
    assert [start / 2**20 for start in cloud.chunk_starts] == [0, 4, 7, 8.5]


async def test_stdio_uploads_only_what_is_inside_its_root_and_not_hidden(store, storage_env, folder):
    words = ["mcp", "--store", "plain", "--upload-root", str(folder)]
    async with Client(
        StdioServerParameters(command=PROGRAM, args=words, env=SECRETS | storage_env)
    ) as client:

        async def error_of(path):
            return (await client.call_tool("uploadStoreFile", {"path": path})).structured_content.get("error")

        for path in ("../outside.txt", str(folder.parent / "outside.txt"), "out.txt", "../absent.txt"):
            assert await error_of(path) == "forbidden", path
        for path in (".env", ".git/c", "env.txt", "deep/../.env"):
            assert await error_of(path) == "forbidden", path
        assert [await error_of(path) for path in ("deep", "absent.png")] == ["not_found"] * 2
        assert await paths(store) == []
        assert [await error_of(path) for path in ("a.png", str(folder / "deep/é b.bin"))] == [None] * 2
    assert await paths(store) == ["files/a.png", "files/é b.bin"]
    assert "uploadStoreFile" not in await mcp.tool_names(store, path="/mcp/plain?toolsets=all")


async def test_bytes_go_nowhere_but_to_storage_or_this_install(store, web, folder):
    client = StoreClient(store.backend.core.api(OWNER), "plain", "demo", WriteTicket())
    for path in ("/upload/storage/v1/b/x/o", "/admin/upload/session/key"):
        with (folder / "a.png").open("rb") as source, pytest.raises(ApiError, match="Nothing was sent"):
            await Upload(client, "up_1", web.add(path), 1).complete(source)
    assert web.requests == []


@on_both_blob_stores
@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
async def test_a_hosted_client_uploads_with_curl(store, tmp_path):
    (file := tmp_path / "price list.pdf").write_bytes(content := noise(3000))
    started = await mcp.call(store, "startUpload", {"name": file.name, "size": 3000}, path="/mcp/plain")
    words = [str(file) if word == "FILE" else word for word in shlex.split(started["command"])]
    await asyncio.to_thread(subprocess.run, words, check=True, capture_output=True)
    finish = {"uploadId": started["uploadId"], "md5": hashlib.md5(content).hexdigest()}
    result = await mcp.call(store, "finishUpload", finish, path="/mcp/plain")
    assert await published(store, result["url"]) == content


@on_both_blob_stores
async def test_a_person_drops_files_on_a_signed_page(store, cloud, tab):
    link = await store.ok("requestUpload", {"folder": "inbox"}, token=await store.token("editor", "ada"))
    if cloud:
        cloud.faults += ["cut", "short"]
    await tab.goto(link["url"])
    contents = {"<b>a.png": picture(), "film.mp4": noise(2**20), "run.js": b"go()"}
    await expect(tab.locator("#zone")).to_be_visible()
    await tab.locator("input").set_input_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in contents.items()]
    )
    await expect(tab.locator("#summary")).to_contain_text("2")
    await expect(tab.locator("li").last).to_contain_text("Your role does not allow this")
    assert await tab.locator(".name").all_text_contents() == list(contents)
    assert await published(store, "/files/inbox/film.mp4") == contents["film.mp4"]


async def test_a_drop_link_ends_with_its_askers_membership(store):
    link = await store.ok("requestUpload", token=await store.token("editor", "ada"))
    key = link["url"].partition("#")[2]

    async def status(key, name="a.txt"):
        return (
            await store.send("POST", "/admin/upload/drop/start", {"name": name, "size": 1}, key)
        ).status_code

    assert [await status(key), await status(key[:-2]), await status(key, "../a.txt")] == [200, 403, 400]
    assert (await store.send("POST", "/admin/read", {"storeId": "plain"}, key)).status_code == 401
    await store.api("/admin/members/remove", subject="ada")
    assert await status(key) == 403
