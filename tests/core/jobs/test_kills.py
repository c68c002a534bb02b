"""A visitor gets the site before a publish or after it, whatever becomes of the instance that publishes."""

import asyncio
from contextlib import asynccontextmanager
from itertools import chain, count, repeat

import pytest

from storewright.core.catalogue.snapshots import snapshot_folder
from storewright.core.commerce import checkout
from storewright.core.editions.head import head_in, read_head
from storewright.core.jobs import runner
from storewright.core.space import Space
from tests.core.jobs.editions import another_instance, live_changes, looks, running, seen, unpublished
from tests.support.due import tick
from tests.support.marks import on_firestore

PROD = Space("sample", "prod")


@asynccontextmanager
async def polling(shop, *sites):
    """Meanwhile a visitor keeps asking. Each answer is of one of the sites, and none goes back a site."""
    is_over = False

    async def poll():
        earliest = 0
        while not is_over:
            for name, look in looks(shop).items():
                found = await look()
                earliest = [site[name] for site in sites].index(found, earliest)
                await asyncio.sleep(0.02)

    visitor = asyncio.create_task(poll())
    try:
        yield
    finally:
        is_over = True
        await visitor


async def seen_cold(shop, storage_env):
    await shop.backend.core.blobs.delete_folder(snapshot_folder(PROD))
    async with another_instance(shop, storage_env) as cold:
        return await seen(cold)


@pytest.mark.usefixtures("no_lease")
async def test_a_kill_at_each_commit_of_a_publish_and_its_undo(redesign, other, storage_env, monkeypatch):
    shop = redesign
    monkeypatch.setattr(runner, "SNAPSHOT_RECORDS", 1)
    monkeypatch.setattr(checkout, "_MAX_PER_WINDOW", 10_000)
    old = await seen(shop)
    documents = await shop.everything("prod")
    waiting = await unpublished(shop)
    whole = await shop.ok("publishSite")
    new = await seen(shop)
    await shop.ok("undoChange", {"changeId": whole["changeId"]})
    assert [name for name in old if old[name] == new[name]] == []

    async def killed(commits, tool, args, before, after, unpublished_before):
        """The change that the tool makes, though its instance dies after this many commits."""
        earlier = (await live_changes(shop))[0]
        key = {"idempotencyKey": f"{tool}-{commits}"}
        other.backend.documents.dies_after(commits)
        async with polling(shop, before, after):
            result = await other.tool(tool, args, **key)
            if not result["ok"]:
                assert (await seen(shop), await seen_cold(shop, storage_env)) == (before, before)
                assert await unpublished(shop) == unpublished_before
                if commits % 3 == 2:
                    await tick(shop, after=60)
                    assert (await running(shop), await seen(shop)) == ([], after)
                result = await shop.ok(tool, args, **({} if commits % 3 == 1 else key))
        assert await seen(shop) == after
        made, last, *_ = await live_changes(shop)
        assert (made["changeId"], last["changeId"]) == (result["changeId"], earlier["changeId"])
        assert result["total"] == whole["total"]
        return result

    for commits in count():
        published = await killed(commits, "publishSite", {}, old, new, waiting)
        assert (published["changes"], await unpublished(shop)) == (whole["changes"], 0)
        has_died = other.backend.documents.has_stopped.is_set()
        await killed(commits, "undoChange", {"changeId": published["changeId"]}, new, old, 0)
        if not has_died and not other.backend.documents.has_stopped.is_set():
            break
    assert commits > 8
    assert (await shop.everything("prod"), await unpublished(shop)) == (documents, waiting)


@on_firestore
@pytest.mark.usefixtures("no_lease")
async def test_one_publish_and_its_undo_are_killed_after_every_commit(
    redesign, other, storage_env, monkeypatch
):
    """The emulator is too slow to start afresh for each kill, so one job dies again and again."""
    shop = redesign
    monkeypatch.setattr(runner, "SNAPSHOT_RECORDS", 1)
    monkeypatch.setattr(checkout, "_MAX_PER_WINDOW", 10_000)
    old = await seen(shop)
    earlier = await live_changes(shop)

    async def through_kills(tool, args, before):
        # A resumed job's first commit takes its lease, and saving a plan takes two more.
        for kills, commits in enumerate(chain((1, 2, 3), repeat(2, 10))):
            other.backend.documents.dies_after(commits)
            if (result := await other.tool(tool, args))["ok"]:
                assert kills > 6
                return result
            assert await seen(shop) == before
            if kills == 5:
                assert await seen_cold(shop, storage_env) == before
        pytest.fail("The job never ended.")

    published = await through_kills("publishSite", {}, old)
    new = await seen(shop)
    assert [name for name in old if old[name] == new[name]] == []
    undone = await through_kills("undoChange", {"changeId": published["changeId"]}, new)
    assert (await seen(shop), undone["total"]) == (old, published["total"])
    before_them = (await live_changes(shop))[2:]
    assert [each["changeId"] for each in before_them] == [each["changeId"] for each in earlier]


async def test_a_large_edition_has_its_snapshot_before_it_is_live(redesign, other, monkeypatch):
    monkeypatch.setattr(runner, "SNAPSHOT_RECORDS", 10)
    await redesign.ok("publishSite")
    head = head_in(await read_head(redesign.backend.documents, PROD))
    assert head["snapshots"][-1]["point"] == head["live"]
