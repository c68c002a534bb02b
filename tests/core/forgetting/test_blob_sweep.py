"""Blobs that nothing names are removed."""

import asyncio
import hashlib
import time

from storewright.core.forgetting import sweeping
from storewright.storage.records import Put
from tests.core.files.test_attachments import attached
from tests.core.forgetting.storage import DAY, as_in_format_1, blobs, stored
from tests.fakes.providers import Reply
from tests.support.due import tick
from tests.support.material import on_both_blob_stores, picture, published, start, upload


async def sweep(store, days):
    for _ in range(2):
        assert "failed" not in await tick(store, after=days * DAY)


async def orphan(store, content):
    """The bytes of a write that was refused after they were saved. Gives the blob's name."""
    before = await blobs(store)
    await store.backend.blobs.put(f"{store.store}/{hashlib.sha256(content).hexdigest()}", content)
    (name,) = await blobs(store) - before
    return name


@on_both_blob_stores
async def test_only_what_nothing_names_goes_and_only_after_the_grace(store, monkeypatch):
    monkeypatch.setattr(sweeping, "_LISTED_AT_ONCE", 3)
    monkeypatch.setattr(sweeping, "_MAX_SUSPECTS", 2)
    for text in ("old", "older"):
        await store.api("/project/files/write", path="files/a.txt", content=text)
    await as_in_format_1(store)
    await upload(store, "gone.bin", b"deleted")
    await store.ok("deleteStoreDocument", {"path": "files/gone.bin"})
    await store.api("/project/files/write", path="files/live.txt", content="live", env="prod")
    await store.backend.blobs.put("plain-2/abc", b"another store's")
    unfinished = await start(store, "late.bin", 4)
    await store.http.put(unfinished["uploadUrl"], content=b"late")
    named = await blobs(store)
    orphans = {await orphan(store, b"%d" % n) for n in range(4)}

    await sweep(store, 0.5)
    assert await blobs(store) == named | orphans
    await sweep(store, 3)
    assert (await blobs(store), await blobs(store, "plain-2")) == (named, {"plain-2/abc"})
    await store.api("/admin/upload/finish", uploadId=unfinished["uploadId"])


async def test_a_blob_is_judged_once(store, monkeypatch):
    await upload(store, "a.bin", b"a")
    await as_in_format_1(store)
    await sweep(store, 3)
    monkeypatch.setattr(sweeping, "is_indexed", None)
    monkeypatch.setattr(sweeping, "namings", None)
    await sweep(store, 5)
    assert len(await blobs(store)) == 1


async def test_a_sweep_that_is_cut_short_goes_on(store, monkeypatch):
    await sweep(store, 0)
    for name in "abc":
        await upload(store, f"{name}.bin", name.encode())
    await as_in_format_1(store)
    named = await blobs(store)
    await orphan(store, b"x")
    monkeypatch.setattr("storewright.core.due.records.Due.is_out_of_time", True)
    for _ in range(6):
        await sweep(store, 3)
    assert await blobs(store) == named


async def test_it_waits_for_a_running_backup(store):
    name = await orphan(store, b"x")
    await store.api("/project/backup/records")
    await sweep(store, 0.9)
    await store.backend.documents.commit([await kept_open(store)])
    await sweep(store, 3)
    assert name in await blobs(store)
    await sweep(store, 5)
    await sweep(store, 6)
    assert name not in await blobs(store)


async def kept_open(store):
    (record,) = await stored(store, "backups")
    return Put(record.key, record.data | {"until": time.time() + 4 * DAY}, record)


async def test_bytes_that_are_uploaded_again_while_they_are_removed_are_kept(store, monkeypatch):
    await orphan(store, b"h1{}")
    delete, uploads = store.backend.blobs.delete, []

    async def deleting_just_after_the_upload_has_found_it(name):
        if not uploads:
            uploads.append(asyncio.create_task(upload(store, "a.css", b"h1{}")))
            await found.wait()
        await delete(name)

    found, put = asyncio.Event(), store.backend.blobs.put

    async def putting(name, content):
        await put(name, content)
        found.set()

    monkeypatch.setattr(store.backend.blobs, "delete", deleting_just_after_the_upload_has_found_it)
    monkeypatch.setattr(store.backend.blobs, "put", putting)
    await sweep(store, 3)
    assert await published(store, (await uploads[0])["url"]) == b"h1{}"


async def test_bytes_that_are_named_after_the_records_were_read_are_kept(store, monkeypatch):
    await orphan(store, b"h1{}")
    remove = sweeping.remove_unnamed

    async def after_an_upload(*args):
        await upload(store, "a.css", b"h1{}")
        await remove(*args)

    monkeypatch.setattr(sweeping, "remove_unnamed", after_an_upload)
    await sweep(store, 3)
    assert await published(store, "/files/a.css") == b"h1{}"


async def test_attachments_stay_as_long_as_their_chat(chat, fake):
    fake.respond = lambda request: Reply("Seen.")
    await chat.turn("Look", attachments=[attached(picture())])
    kept = await blobs(chat, "_chats")
    await chat.backend.blobs.put("_chats/plain/ses_deleted/abc", b"left by a kill")
    await sweep(chat, 3)
    assert await blobs(chat, "_chats") == kept != set()
