"""A full disk is named wherever it is met, and loses nothing."""

import asyncio
import errno
import resource
import shutil
import threading
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import pytest

from storewright.api.clients.uploading import upload_file
from storewright.api.seam import StoreClient
from storewright.errors import ApiError
from tests.core.commerce.test_checkout import buy, orders
from tests.fakes.providers import Reply
from tests.support import mcp
from tests.support.command import Command
from tests.support.importing import uploaded
from tests.support.install import OWNER, collect, running_install
from tests.support.material import Web, noise, picture, published, start, upload
from tests.support.script import AUTO, step, write
from tests.support.waiting import until
from tests.web.site.test_forms import GOOD, entries, send

CHANGE = {"title": "Changed"}
# Every record takes new pages, so that none fits into the room that old pages have left.
FILL = """
CREATE TABLE ballast (bytes);
CREATE TRIGGER weigh AFTER INSERT ON records BEGIN INSERT INTO ballast VALUES (zeroblob(1000000)); END;
PRAGMA max_page_count = 1;
"""
FREE = "PRAGMA max_page_count = 1000000; DROP TRIGGER weigh; DROP TABLE ballast;"


@asynccontextmanager
async def full_database(install):
    """SQLite may use no more pages than it has."""
    documents = install.backend.documents
    await documents._run(lambda: documents._db.executescript(FILL).close())
    yield
    await documents._run(lambda: documents._db.executescript(FREE).close())


@contextmanager
def full_folder(room):
    """Each blob's file takes `room` bytes, and then fails as it would on a full disk."""
    real_open = Path.open

    class Cramped:
        def __init__(self, file):
            self._file = file

        def __getattr__(self, name):
            return getattr(self._file, name)

        def __enter__(self):
            return self

        def __exit__(self, *error):
            self._file.close()

        def write(self, content):
            written = self._file.write(content[: max(0, room - self._file.tell())])
            if written < len(content):
                raise OSError(errno.ENOSPC, "No space left on device")
            return written

    def cramped_open(path, mode="r", *more, **options):
        file = real_open(path, mode, *more, **options)
        return Cramped(file) if path.suffix in (".draft", ".partial") else file

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "open", cramped_open)
        yield


async def test_a_write_is_refused_whole_by_every_way_in(shop):
    before = await shop.everything()
    args = {"path": "en/pages/about", "values": CHANGE}
    async with full_database(shop):
        response = await shop.send("POST", "/admin/update", {"storeId": "sample", **args})
        assert (response.status_code, response.json()["error"]) == (507, "disk_full")
        assert "The disk is full" in await shop.refused("disk_full", "updateStoreDocument", args)
        assert (await mcp.call(shop, "updateStoreDocument", args))["error"] == "disk_full"
        assert await shop.everything() == before
        assert (await shop.ok("listChanges"))["changes"] == []
        assert (await shop.page("/about")).status_code == 200
    await shop.ok("updateStoreDocument", args)


async def test_a_publish_is_finished_by_repeating_it(store):
    await store.write("en/pages/long", CHANGE)
    async with full_database(store):
        await store.refused("disk_full", "publishSite")
    assert (await store.ok("publishSite"))["total"] == 1
    assert await store.everything("prod") == await store.everything("demo")


async def test_a_turn_ends_by_naming_it_and_can_be_continued(storage_env, fake, provider):
    env = storage_env | fake.env(provider) | {"STOREWRIGHT_LEASE_SECONDS": "1"}
    hold = threading.Event()
    fake.play(step(write("first")), Reply("Next", [write("second")], hold=hold), Reply("Done."))
    async with running_install(env, store="plain") as chat:
        async with chat.open_turn("Go", approval=AUTO) as events:
            await until(fake.holding.is_set)
            async with full_database(chat):
                hold.set()
                turn = await collect(events)
                assert (turn.ending["error"], "changeId" in turn.ending) == ("disk_full", True)
                body = {"storeId": "plain", "message": "Another"}
                assert (await chat.send("POST", "/agent/demo", body)).json()["error"] == "disk_full"
        assert [await chat.values(f"en/notes/{name}") for name in ("first", "second")] == [
            {"title": "A note"},
            None,
        ]
        assert (await chat.events(turn.session_id)).ending["status"] == "interrupted"
        assert (await chat.turn(sessionId=turn.session_id)).text == "Done."


async def test_a_blob_that_does_not_fit_leaves_no_file(store, tmp_path):
    args = {"path": "files/notes.txt", "content": "x" * 5000}
    with full_folder(room=1000):
        await store.refused("disk_full", "writeStoreFile", args)
    assert [file for file in (tmp_path / "data/blobs").rglob("*") if file.is_file()] == []
    assert await store.values("files/notes.txt") is None
    await store.ok("writeStoreFile", args)


async def test_an_upload_goes_on_from_where_the_disk_filled(store):
    content = noise(600_000)
    started = await start(store, "film.mp4", len(content))
    url = started["uploadUrl"]
    with full_folder(room=100_001):
        refused = await store.http.put(url, content=content)
    assert (refused.status_code, refused.json()["error"]) == (507, "disk_full")
    status = await store.http.put(url, headers={"Content-Range": "bytes */600000"})
    assert (status.status_code, status.headers["range"]) == (308, "bytes=0-100000")
    await store.http.put(
        url, content=content[100_001:], headers={"Content-Range": "bytes 100001-599999/600000"}
    )
    finished = await store.send("POST", "/admin/upload/finish", {"uploadId": started["uploadId"]})
    assert await published(store, finished.json()["url"]) == content


async def test_an_upload_that_cannot_fit_is_refused_at_its_start(store, monkeypatch):
    monkeypatch.setattr(
        shutil, "disk_usage", lambda path, real=shutil.disk_usage: real(path)._replace(free=9999)
    )
    body = {"storeId": "plain", "name": "film.mp4", "size": 10_000}
    assert (await store.send("POST", "/admin/upload/start", body)).json()["error"] == "disk_full"
    await upload(store, "small.txt", b"small")


async def test_the_upload_client_does_not_wait_for_room(store, tmp_path):
    (file := tmp_path / "film.mp4").write_bytes(noise(600_000))
    client = StoreClient(store.backend.core.api(OWNER), "plain", "demo")
    with full_folder(room=1000), file.open("rb") as source, pytest.raises(ApiError, match="disk is full"):
        await asyncio.wait_for(upload_file(client, "film.mp4", source), 30)


def test_the_commands_name_it_under_a_real_limit_on_files(tmp_path):
    command = Command(tmp_path, {"PYTHONDONTWRITEBYTECODE": "1"})

    def cramped(*words, room):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        with command.start(*words, preexec_fn=limit) as process:
            printed = process.communicate(timeout=120)[0]
        assert (process.returncode, "The disk is full" in printed, "Traceback" in printed) == (1, True, False)

    (tmp_path / "film.mp4").write_bytes(noise(2**21))
    # Before there are secrets, and before there is a sample store.
    cramped("store", "list", room=10)
    assert list((tmp_path / ".storewright").iterdir()) == []
    cramped("store", "list", room=100_000)
    assert "sample" in command("store", "list")
    cramped("upload", "film.mp4", room=2**20)
    assert "/files/film.mp4" in command("upload", "film.mp4")
    cramped("store", "copy", "twin", room=2**20)


async def test_a_visitor_is_never_told_that_an_unsaved_form_or_order_went_through(shop):
    async with full_database(shop):
        form = await send(shop, GOOD)
        order = await buy(shop)
    assert (form.status_code, order.status_code, order.json()["error"]) == (507, 507, "disk_full")
    assert (await entries(shop), await orders(shop)) == ([], [])


async def test_an_import_stops_at_an_image_that_does_not_fit(storage_env):
    with Web() as web:
        url = web.add("/cup.png", picture(), "image/png")
        async with running_install(storage_env | web.env) as shop:
            path = await uploaded(shop, f"Handle,Title,Variant Price,Image Src\ncup,Cup,5,{url}\n".encode())
            with full_folder(room=10):
                await shop.refused("disk_full", "importContent", {"path": path})
            assert await shop.values("en/products/cup") is None
            assert (await shop.ok("importContent", {"path": path}))["filesCopied"] == 1
