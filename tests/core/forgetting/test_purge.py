"""An owner purges a deleted file or entry."""

import asyncio
import sqlite3
import zipfile
from contextlib import closing
from itertools import count

import pytest

from storewright.api.rights import OPERATOR
from storewright.core.space import Space
from tests.core.commerce.buying import buy
from tests.core.forgetting.storage import as_in_format_1, blobs, files_holding, history, killed_after
from tests.support.command import Command
from tests.support.due import due_work, tick
from tests.support.entries import publish, set_locales, status_at, undo
from tests.support.install import OWNER, SECRETS, running_install
from tests.support.marks import on_both_back_ends
from tests.support.material import COVER, declare, on_both_blob_stores, picture, upload

PURGE = "/project/deleted/purge"
SECRET = "zqxsecret"
ENTRY = "en/pages/case"


async def purge(store, path, token=OWNER):
    plan = await store.api(PURGE, token, path=path, dryRun=True)
    done = await store.api(PURGE, token, path=path, confirmation=plan["confirmation"])
    assert done["finished"]
    return done


async def refusal(store, token=OWNER, **body):
    response = await store.send("POST", PURGE, {"storeId": store.store, **body}, token)
    return response.status_code, response.json()["message"]


async def delete(store, *paths):
    changes = [await store.ok("deleteStoreDocument", {"path": path}) for path in paths]
    await publish(store)
    return changes


async def deleted(store):
    return {each["path"]: each["isLive"] for each in (await store.api("/project/deleted/list"))["deleted"]}


async def a_case(store):
    """An entry with a history in two languages, and a former address. Gives the changes."""
    long = f"{SECRET} " * 3000
    changes = [await store.write(ENTRY, {"title": SECRET, "slug": f"{SECRET}-1", "notes": long})]
    changes.append(await store.write("fr/pages/case", {"title": f"Le {SECRET}", "slug": f"le-{SECRET}"}))
    changes.append(await publish(store))
    changes.append(await store.write(ENTRY, {"slug": f"{SECRET}-2"}))
    changes.append(await publish(store))
    return changes


def command(store, folder):
    return Command(folder, {"STOREWRIGHT_URL": store.url, "STOREWRIGHT_TOKEN": OWNER} | SECRETS)


async def test_its_bytes_are_nowhere_in_the_data_folder_or_a_later_backup(store, tmp_path):
    data, run = tmp_path / "data", command(store, tmp_path)
    # SQLite as it is built by default, which leaves deleted rows in free pages.
    await store.backend.documents._run(
        lambda: store.backend.documents._db.execute("PRAGMA secure_delete = 0")
    )
    await set_locales(store, "en", "fr", "de")
    await store.write("de/pages/case", {"title": f"Der {SECRET}"})
    await a_case(store)
    await set_locales(store, "en", "fr")
    await upload(store, "scan.bin", SECRET.encode() * 1000)
    for text in (f"{SECRET} one", f"{SECRET} two"):
        await store.api("/project/files/write", path="files/notes.txt", content=text)
    await publish(store)
    for space in Space.both(store.store):
        await store.backend.core.catalogues.save_snapshot(space)
    await tick(store)
    await delete(store, ENTRY, "files/scan.bin", "files/notes.txt")
    await store.api("/project/backup/records")
    assert files_holding(data, SECRET)
    assert await deleted(store) == {ENTRY: False, "files/notes.txt": False, "files/scan.bin": False}

    assert (await purge(store, "fr/pages/case"))["paths"] == ["de/pages/case", ENTRY, "fr/pages/case"]
    assert (await purge(store, "files/scan.bin"))["bytes"] == 9000
    said = await asyncio.to_thread(run, "purge", "files/notes.txt", "--store", "plain", typed="y\n")
    assert ("Chats that quoted it" in said, said.endswith("Purged.\n")) == (True, True)

    assert files_holding(data, SECRET) == []
    assert SECRET not in str((await history(store)).values())
    assert (await blobs(store), await deleted(store), await due_work(store, "purge")) == (set(), {}, [])
    # A snapshot holds documents compressed, where no search for bytes would find them.
    for snapshot in (data / "blobs/_catalogues").rglob("*_*"):
        with closing(sqlite3.connect(f"file:{snapshot}?immutable=1", uri=True)) as db:
            assert db.execute("SELECT name FROM documents WHERE name = 'case'").fetchall() == []
    await asyncio.to_thread(run, "store", "backup", "later.zip", "--store", "plain")
    with zipfile.ZipFile(tmp_path / "later.zip") as backup:
        assert not any(SECRET.encode() in backup.read(name) for name in backup.namelist())


@on_both_back_ends
async def test_history_undo_and_the_path_all_work_afterwards(store):
    changes = await a_case(store)
    both = [
        {"path": ENTRY, "values": {"title": "x"}},
        {"path": "en/pages/home", "values": {"title": "Changed"}},
    ]
    shared = await store.ok("updateStoreDocuments", {"updates": both})
    changes += await delete(store, ENTRY)
    await tick(store)
    await purge(store, ENTRY)

    assert len((await store.api("/project/changes/list", limit=25))["changes"]) >= len(changes)
    (read,) = (await store.api("/project/changes/read", changeId=shared["changeId"]))["changes"]
    assert {each["path"]: each["action"] for each in read["documents"]} == {
        ENTRY: "purged",
        "en/pages/home": "updated",
    }
    assert {each["action"] for each in (await store.api("/admin/versions", path=ENTRY))["versions"]} == {
        "purged"
    }
    assert (await undo(store, shared))["restored"] == [{"path": "en/pages/home", "action": "updated"}]
    assert (await undo(store, changes[-1]))["total"] == 0
    assert await status_at(store, f"/{SECRET}-1") == 404

    await store.write(ENTRY, {"title": "Another case"})
    await publish(store)
    for change in changes:
        assert (await undo(store, change))["total"] == 0
    assert "Another case" in (await store.page("/case")).text
    assert await store.values("fr/pages/case") is None


async def test_it_is_refused_while_in_use_unconfirmed_or_not_an_owners(store):
    await a_case(store)
    assert "working copy" in (await refusal(store, path=ENTRY, dryRun=True))[1]
    await store.ok("deleteStoreDocument", {"path": "fr/pages/case"})
    assert "working copy" in (await refusal(store, path="fr/pages/case", dryRun=True))[1]
    removal = await store.ok("deleteStoreDocument", {"path": ENTRY})
    assert await deleted(store) == {ENTRY: True}
    assert "live site" in (await refusal(store, path=ENTRY, dryRun=True))[1]
    await publish(store)
    before = await history(store)
    confirmation = (await store.api(PURGE, path=ENTRY, dryRun=True))["confirmation"]
    designer = await store.token("designer", publish=True)
    assert (await refusal(store, designer, path=ENTRY, confirmation=confirmation))[0] == 403
    assert (await refusal(store, path=ENTRY))[0] == 400
    assert (await refusal(store, path=ENTRY, confirmation="yes"))[0] == 409
    assert (await refusal(store, path="en/pages/never", dryRun=True))[0] == 404
    assert (await refusal(store, path="schemas/pages", dryRun=True))[0] == 400
    assert await history(store) == before

    await undo(store, removal)
    await store.ok("deleteStoreDocument", {"path": ENTRY})
    assert "dry run again" in (await refusal(store, path=ENTRY, confirmation=confirmation))[1]
    await purge(store, ENTRY, await store.token("owner"))


@on_both_blob_stores
async def test_an_image_goes_with_its_variants_and_keeps_its_address(store):
    field = await declare(store, COVER)
    image = await upload(store, "face.png", picture(), **field)
    other = await upload(store, "face.other.png", picture(colour="red"))
    await publish(store)
    await delete(store, image["path"])
    assert list(await deleted(store)) == [image["path"]]

    assert len((await purge(store, image["path"]))["paths"]) == 3

    assert len(await blobs(store)) == 1
    assert [await status_at(store, url) for url in (image["image"]["thumb"], other["url"])] == [404, 200]
    for content in (picture(colour="blue"), picture()):
        again = await upload(store, "face.png", content, **field)
        assert again["url"] != image["url"]
    await publish(store)
    assert await status_at(store, again["image"]["thumb"]) == 200


async def test_a_permanent_files_address_takes_no_text_either(store):
    await upload(store, "a.txt", b"one")
    await publish(store)
    await delete(store, "files/a.txt")
    await purge(store, "files/a.txt")
    body = {"storeId": store.store, "path": "files/a.txt", "content": "two"}
    assert (await store.send("POST", "/project/files/write", body)).is_client_error


async def test_bytes_that_another_file_has_or_had_stay(store):
    for name in ("a.bin", "b.bin"):
        await upload(store, name, b"the same")
    _, removal = await delete(store, "files/a.bin", "files/b.bin")
    await as_in_format_1(store)
    done = await purge(store, "files/a.bin")
    assert (done["sharedWith"], done["bytes"]) == (["files/b.bin"], 0)
    await undo(store, removal)
    await publish(store)
    assert (await store.page("/files/b.bin")).content == b"the same"


async def test_a_late_repeat_of_a_write_does_not_bring_it_back(store):
    await store.write(ENTRY, {"title": SECRET}, idempotencyKey="k")
    await delete(store, ENTRY)
    await purge(store, ENTRY)
    args = {"path": ENTRY, "values": {"title": SECRET}, "rev": None}
    assert "purged" in await store.refused("conflict", "updateStoreDocument", args, idempotencyKey="k")


async def test_an_order_keeps_its_papers(shop):
    order = (await buy(shop)).json()
    invoice = f"{order['path']}/invoice" if "path" in order else f"{order['order']['path']}/invoice"
    before = (await shop.page(invoice)).text
    for env in ("demo", "prod"):
        await shop.api("/admin/delete", path="en/products/everyday-bowl", env=env)
    await purge(shop, "en/products/everyday-bowl")
    assert "Everyday bowl" in before
    assert (await shop.page(invoice)).text == before


@pytest.mark.parametrize("path", [ENTRY, "files/notes.txt"])
async def test_a_kill_at_any_commit_leaves_it_whole_or_for_the_tick_to_finish(path, tmp_path):
    async with running_install({"STOREWRIGHT_DATA": str(tmp_path)}, store="plain") as store:
        for commits in count(1):
            if path == ENTRY:
                await a_case(store)
            else:
                await store.api("/project/files/write", path=path, content=f"{SECRET}{commits}")
            await delete(store, path)
            plan = await store.api(PURGE, path=path, dryRun=True)
            body = {"storeId": "plain", "path": path, "confirmation": plan["confirmation"]}
            with killed_after(store, commits) as refused:
                await asyncio.gather(store.backend.core.call(OPERATOR, PURGE, body), return_exceptions=True)
            assert await status_at(store, "/") == 200
            assert "failed" not in await tick(store, after=300)
            assert files_holding(tmp_path, SECRET) == [], commits
            if not refused:
                break
    assert commits > 5
