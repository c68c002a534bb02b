"""A backup is of one moment, whatever people do while it is made."""

import asyncio
from itertools import count, cycle

import pytest

from storewright.api.rights import OPERATOR
from storewright.core.backups import purges, spooling
from storewright.core.jobs import leases
from storewright.errors import ApiError
from storewright.storage.records import Delete, Put, Query, Shelf
from tests.core.forgetting.storage import killed_after
from tests.support.backups import back_up, contents, restore
from tests.support.bulk import one_change
from tests.support.due import tick
from tests.support.importing import catalogue, imported, uploaded
from tests.support.install import OWNER, running_install
from tests.support.marks import on_both_back_ends
from tests.support.material import upload

BUYER = {"name": "Example Café", "email": "cafe@example.com", "address": "1 Example Street"}
BOWL = {"product": "everyday-bowl", "sku": "BOWL-M"}


def spooled(tmp_path):
    return [file for file in (tmp_path / "data/blobs/_backups").rglob("*") if file.is_file()]


@on_both_back_ends
async def test_every_way_of_reading_a_moment_ignores_what_came_after(store):
    documents = store.backend.documents
    shelf = Shelf("things", "top/a")
    long, gone = await documents.commit(
        [Put(shelf.key("long"), {"text": "a" * 900_000}, fields={"n": "1"}), Put(shelf.key("gone"), {})]
    )
    async with documents.moment() as moment:
        await documents.commit(
            [Put(long.key, {"text": "b" * 900_000}, long), Delete(gone), Put(shelf.key("new"), {})]
        )
        await documents.commit([Put(shelf.key("newer"), {})])
        past = moment.documents
        found = await past.get_many([long.key, gone.key, shelf.key("new")])
        assert [record and record.data for record in found] == [long.data, {}, None]
        assert [record.data for record in await past.query(Query(shelf, "n"))] == [long.data]
        assert [record.data for record in await past.below(Shelf("things", "top"), None, 9)] == [
            {},
            long.data,
        ]
        assert await past.count(Query(shelf)) == 2
    assert await documents.count(Query(shelf)) == 3


@on_both_back_ends
async def test_work_between_any_two_reads_of_a_backup_is_not_in_it(shop, storage_env, tmp_path, monkeypatch):
    await shop.ok("setStock", BOWL | {"count": 100}, env="prod")
    numbers = count()

    async def work():
        number = next(numbers)
        await shop.write("en/pages/about", {"title": f"About {number}"})
        if number < 4:
            await shop.ok("publishSite")
            await shop.api("/project/wallet/topup", amountUsd=1)
            cart = {
                "items": [BOWL | {"quantity": 1}],
                "customer": BUYER,
                "key": f"an-order-numbered-{number}",
            }
            assert (await shop.http.post(f"{shop.site_url}/cart/checkout", json=cart)).is_success

    async def state(install):
        return [
            await install.everything(),
            await install.everything("prod"),
            await install.api("/project/changes/list"),
            await install.api("/project/stock/read", env="prod", product=BOWL["product"]),
            len((await install.api("/project/customers/list", env="prod", kind="orders"))["entries"]),
            (await install.api("/project/wallet/read"))["balanceUsd"],
        ]

    await work()
    await shop.write("en/pages/contact", {"title": "Not published"})
    before = await state(shop)
    records_of = spooling.records_of

    async def after_work(*args):
        await work()
        return await records_of(*args)

    monkeypatch.setattr(spooling, "records_of", after_work)
    monkeypatch.setattr(spooling, "STEP_SECONDS", 0)
    async with running_install(storage_env, store=None) as other:
        instances = cycle(each.backend.core.api(OWNER) for each in (shop, other))
        await back_up(shop, tmp_path / "a.zip", api=lambda route, body: next(instances)(route, body))
    assert next(numbers) > 10
    copy, _ = await restore(shop, tmp_path / "a.zip", "copy", with_balance=True)
    assert await state(copy) == before
    assert (await copy.ok("publishSite", {"dryRun": True}))["total"] == 1
    assert spooled(tmp_path) == []


async def test_a_download_needs_no_moment_and_an_abandoned_one_is_cleared_away(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(spooling, "_PAGE_BYTES", 10_000)
    first = await shop.api("/project/backup/records")
    monkeypatch.setattr(shop.backend.documents, "moment", None)
    await tick(shop, after=23 * 3600)
    assert (await shop.api("/project/backup/records", cursor=first["cursor"]))["lines"]
    await tick(shop, after=25 * 3600)
    assert spooled(tmp_path) == []
    late = await shop.send(
        "POST", "/project/backup/records", {"storeId": "sample", "cursor": first["cursor"]}
    )
    assert "has ended" in late.text


async def test_a_backup_that_fails_leaves_nothing(shop, tmp_path):
    api = shop.backend.core.api(OWNER)

    async def failing(route, body):
        if route.endswith("/blob"):
            assert spooled(tmp_path)
            raise ApiError("unavailable", "Cut off.")
        return await api(route, body)

    with pytest.raises(ApiError, match="Cut off"):
        await back_up(shop, tmp_path / "a.zip", api=failing)
    assert spooled(tmp_path) == []


@pytest.mark.parametrize("tool", ["publishSite", "undoChange"])
async def test_a_job_whose_instance_died_is_finished_first(shop, tmp_path, monkeypatch, tool):
    await one_change(shop, 300, "many")
    env, args = ("prod", {}) if tool == "publishSite" else ("demo", {"changeId": "many"})
    documents = shop.backend.documents
    products = Query(Shelf("documents", f"sample/{env}/en/products"))
    before = await documents.count(products)
    commit = documents.commit

    async def dying(writes):
        if await documents.count(products) != before:
            raise ApiError("unavailable", "Killed.")
        return await commit(writes)

    with monkeypatch.context() as patch:
        patch.setattr(documents, "commit", dying)
        patch.setattr(leases, "LEASE_SECONDS", 0.1)
        await shop.refused("unavailable", tool, args)
    assert 0 < abs(await documents.count(products) - before) < 300
    await back_up(shop, tmp_path / "a.zip")
    copy, _ = await restore(shop, tmp_path / "a.zip", "copy")
    assert abs(await documents.count(Query(Shelf("documents", f"copy/{env}/en/products"))) - before) == 300
    assert (await copy.ok("publishSite", {"dryRun": True}))["total"] == 0


async def test_half_an_import_restores_as_one_change(shop, tmp_path, monkeypatch):
    documents = shop.backend.documents
    commit = documents.commit
    path = await uploaded(shop, catalogue(600))

    async def products(install):
        return await documents.count(Query(Shelf("documents", f"{install.store}/demo/en/products")))

    async def backing_up(writes):
        if await products(shop) > before:
            monkeypatch.setattr(documents, "commit", commit)
            await back_up(shop, tmp_path / "a.zip")
        return await commit(writes)

    before = await products(shop)
    monkeypatch.setattr(documents, "commit", backing_up)
    change_id = (await imported(shop, path))[-1]["changeId"]
    copy, _ = await restore(shop, tmp_path / "a.zip", "copy")
    assert before < await products(copy) < await products(shop)
    await copy.ok("undoChange", {"changeId": change_id})
    assert await products(copy) == before
    await imported(copy, path)
    assert await products(copy) == await products(shop)


async def test_a_purge_makes_a_backup_begin_again_without_what_was_purged(store, tmp_path):
    await upload(store, "secret.txt", b"Not to be kept")
    api = store.backend.core.api(OWNER)
    files = ["files/secret.txt"]

    async def purging(route, body):
        if route.endswith("/blob") and files:
            await store.ok("deleteStoreDocument", {"path": (path := files.pop())})
            plan = await store.api("/project/deleted/purge", path=path, dryRun=True)
            await store.api("/project/deleted/purge", path=path, confirmation=plan["confirmation"])
        return await api(route, body)

    assert (await back_up(store, tmp_path / "a.zip", api=purging)).blobs == {}
    copy, _ = await restore(store, tmp_path / "a.zip", "copy")
    assert (files, await copy.values("files/secret.txt")) == ([], None)


async def test_a_purge_whose_instance_died_is_finished_first(store, tmp_path, monkeypatch):
    monkeypatch.setattr(purges, "PATIENCE_SECONDS", 0)
    await upload(store, "secret.txt", b"Not to be kept")
    await store.ok("deleteStoreDocument", {"path": "files/secret.txt"})
    body = {"storeId": store.store, "path": "files/secret.txt"}
    plan = await store.api("/project/deleted/purge", dryRun=True, path=body["path"])
    with killed_after(store, 1) as refused:
        purging = store.backend.core.call(
            OPERATOR, "/project/deleted/purge", body | {"confirmation": plan["confirmation"]}
        )
        await asyncio.gather(purging, return_exceptions=True)
    assert refused
    assert (await back_up(store, tmp_path / "a.zip")).blobs == {}
    assert b'"purged":true' in contents(tmp_path / "a.zip")["records.jsonl"]
