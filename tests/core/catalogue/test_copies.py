"""An instance's copy of a store: cheap to read, and right whatever happens to what it is made from."""

import asyncio
import gc
import shutil
from pathlib import Path

import pytest

from storewright.core.catalogue.snapshots import snapshot_folder
from storewright.core.editions.head import head_in, read_head
from storewright.core.space import Space
from storewright.errors import disk_full
from storewright.storage.records import Delete, Query, scan
from storewright.storage.sqlite import SqliteStore
from tests.support.bulk import counted_reads, one_change
from tests.support.due import tick
from tests.support.entries import MUG, publish
from tests.support.install import running_install
from tests.support.marks import on_both_back_ends

LIVE = Space("sample", "prod")
ADDRESSES = ("/", "/products", "/fr/products/tasse-du-matin", "/products/new-7", "/files/vase.svg")


async def site_of(shop):
    pages = [await shop.page(address) for address in ADDRESSES]
    return [(page.status_code, page.text) for page in pages]


async def grown(shop, name="new"):
    """Publishes enough for the tick to save a snapshot."""
    await one_change(shop, 30, name)
    await publish(shop)
    await tick(shop, after=120)


def snapshot_files(env):
    return list(Path(env["STOREWRIGHT_DATA"], "blobs", snapshot_folder(LIVE)).iterdir())


def records_in(read):
    return [key for key in read if key.shelf.kind != "stock"]


@pytest.mark.parametrize("host", ["sample.localhost", "shop.example.com"])
async def test_any_page_or_file_costs_two_reads(shop, host):
    if host == "shop.example.com":
        await shop.api("/project/domains/write", domains=[host])
    await shop.page("/about", host)
    for address in (*ADDRESSES, "/fr/articles", "/sitemap.xml", "/nowhere", "/"):
        with counted_reads() as read:
            assert (await shop.page(address, host)).status_code in (200, 404)
        assert len(records_in(read)) == 2, address


async def test_a_domain_that_moves_to_another_store_shows_that_one_at_once(shop):
    await shop.api("/project/domains/write", domains=["shop.example.com"])
    assert "Galet" in (await shop.page("/", "shop.example.com")).text
    await shop.api("/project/domains/write", domains=[])
    await shop.api("/project/stores/create", storeId="other", name="Another")
    await shop.api("/project/domains/write", storeId="other", domains=["shop.example.com"])
    assert "Another" in (await shop.page("/", "shop.example.com")).text


async def test_a_new_instance_reads_the_snapshot_and_what_came_after_it(shop, storage_env):
    await grown(shop)
    await shop.write(MUG, {"title": "After the snapshot"})
    await publish(shop)
    async with running_install(storage_env, store=None) as other:
        with counted_reads() as read:
            assert "After the snapshot" in (await other.page("/products/morning-mug")).text
    assert sorted(key.shelf.kind for key in records_in(read)) == ["heads", "journal", "log", "storeDomains"]


@pytest.mark.parametrize("harm", ["lost", "cut", "flipped", "log lost"])
async def test_harm_to_what_is_derived_changes_no_answer_and_is_mended(shop, storage_env, harm):
    await grown(shop)
    await shop.write(MUG, {"variants": [{"sku": "MUG-S", "price": 1}]}, rev=1)
    await publish(shop)
    documents = shop.backend.documents
    for file in snapshot_files(storage_env):
        content = file.read_bytes()
        file.unlink()
        if harm != "lost":
            harmed = {"cut": content[:9000], "flipped": content.replace(b"new-7", b"new-X")}
            file.write_bytes(harmed.get(harm, content))
    if harm == "log lost":
        await documents.commit([Delete(record) async for record in scan(documents, Query(LIVE.shelf("log")))])
    async with running_install(storage_env | {"STOREWRIGHT_SITE_URL": shop.site_url}, store=None) as other:
        assert await site_of(other) == await site_of(shop)
    await tick(shop, after=120)
    async with running_install(storage_env, store=None) as mended:
        with counted_reads() as read:
            assert (await mended.page("/products/new-7")).status_code == 200
    assert len(records_in(read)) == 2


async def test_a_lost_snapshot_costs_no_answer_while_nothing_can_be_written(shop, storage_env, monkeypatch):
    async def refuse(writes):
        raise disk_full()

    await grown(shop)
    for file in snapshot_files(storage_env):
        file.unlink()
    async with running_install(storage_env, store=None) as other:
        monkeypatch.setattr(other.backend.documents, "commit", refuse)
        assert (await other.page("/products/new-7")).status_code == 200


@on_both_back_ends
async def test_an_instance_that_the_log_has_left_behind_catches_up(shop, storage_env):
    async with running_install(storage_env | {"STOREWRIGHT_SITE_URL": shop.site_url}, store=None) as other:
        await other.page("/")
        for name in ("new", "newer", "newest"):
            await one_change(shop, 2, name)
            await publish(shop)
            await shop.backend.catalogues.save_snapshot(LIVE)
        assert await shop.backend.documents.count(Query(LIVE.shelf("log"))) == 1
        assert len(snapshot_files(storage_env)) == 2
        assert (await other.page("/products/newest-1")).status_code == 200
        assert await site_of(other) == await site_of(shop)


async def test_a_reader_keeps_its_edition_while_newer_ones_are_served(shop):
    earlier = await shop.backend.catalogues.edition(LIVE)
    await shop.write(MUG, {"title": "Newer"})
    await publish(shop)
    assert "Newer" in (await shop.page("/products/morning-mug")).text
    assert (await earlier.values(await earlier.path(MUG)))["title"] == "Morning mug"


async def test_a_copy_that_is_built_while_others_write_is_of_one_moment(shop, monkeypatch):
    below = SqliteStore.below
    edits = [("en/pages/about", {"slug": "story"}), (MUG, {"title": "Meanwhile"})]

    async def with_a_write(self, top, after, limit):
        if edits and top.scope == "sample/prod":
            await shop.write(*edits.pop(), env="prod")
        return await below(self, top, after, limit)

    monkeypatch.setattr(SqliteStore, "below", with_a_write)
    edition = await shop.backend.catalogues.edition(LIVE)
    assert edits == []
    assert (await edition.values(await edition.path(MUG)))["title"] == "Morning mug"
    assert await edition.record(LIVE.slug("en", "pages", "about"))
    assert not await edition.record(LIVE.slug("en", "pages", "story"))
    assert not await edition.record(LIVE.former_slug("en", "pages", "about"))
    assert (await shop.page("/about")).headers["location"] == "/story"


@on_both_back_ends
async def test_writers_on_two_instances_all_land_and_each_sees_its_own_write(shop, storage_env):
    async def write(install, number):
        await install.write(f"en/pages/p{number}", {"title": f"Page {number}"})
        page = await install.ok("renderPage", {"address": f"/p{number}"})
        assert f"Page {number}" in page["html"]

    async with running_install(storage_env, store=None) as other:
        await asyncio.gather(*(write((shop, other)[number % 2], number) for number in range(12)))
    head = head_in(await read_head(shop.backend.documents, Space("sample", "demo")))
    assert head["latest"]["number"] == 12


async def test_a_copy_whose_file_was_cleaned_away_is_made_again(shop):
    await shop.page("/")
    catalogue = await shop.backend.catalogues.open(LIVE, "live")
    shutil.rmtree(Path(catalogue.db.execute("PRAGMA database_list").fetchone()[2]).parent)
    await shop.write(MUG, {"title": "Newer"})
    await publish(shop)
    assert "Newer" in (await shop.page("/products/morning-mug")).text


async def test_an_instance_keeps_only_what_its_budget_holds(storage_env):
    async with running_install(storage_env | {"STOREWRIGHT_CATALOGUES_MIB": "0.01"}) as shop:
        files = []
        for number in range(4):
            await shop.api("/project/stores/create", storeId=f"s{number}", name=f"Shop {number}")
            assert f"Shop {number}" in (await shop.page("/", f"s{number}.localhost")).text
            catalogue = await shop.backend.catalogues.open(Space(f"s{number}", "prod"), "live")
            files.append(Path(catalogue.db.execute("PRAGMA database_list").fetchone()[2]))
        gc.collect()
        assert [file.exists() for file in files] == [False, False, False, True]
        assert "Shop 0" in (await shop.page("/", "s0.localhost")).text
