"""A store of format 1 upgrades by itself, through any kill, while its live site goes on."""

import asyncio
import re
import time
from collections import Counter
from contextlib import aclosing, suppress
from dataclasses import replace

import pytest

from storewright.api.rights import OPERATOR
from storewright.core.due.records import DUE, due_key, due_put
from storewright.core.due.runs import Runner
from storewright.core.due.tick import Ticker
from storewright.core.owned import OWNED, records_of
from storewright.storage.records import Put, Shelf, Write, get
from storewright.web.backend import Backend
from storewright.web.settings import Settings
from tests.support.due import tick
from tests.support.install import SECRETS, running_install
from tests.support.marks import on_both_back_ends
from tests.upgrades.test_whole_store import assert_chats_go_on, assert_same_answers, assert_store_is_whole

pytestmark = pytest.mark.xdist_group("upgrades")

ADDRESSES = ("/", "/products", "/products/morning-mug", "/studio", "/fr", "/files/mug.svg")
UPGRADE = due_key("upgrade", "sample", "")
HOUR = 3600


class Killed(Exception):
    pass


async def pages(install):
    responses = [await install.page(address) for address in ADDRESSES]
    return [(each.status_code, re.sub(r"http://[\w.]+:\d+", "", each.text)) for each in responses]


async def stored(install, *kinds):
    documents = install.backend.documents
    return [
        record for kind in kinds for record in await records_of(documents, kind, install.store, limit=999)
    ]


def signature(writes):
    """What tells one of the upgrade's commits from the others, and is the same when it is repeated."""
    first = next(write for write in writes if isinstance(write, Write))
    if first.key.shelf == DUE:
        return repr(first.data["args"].get("rebuilt")), first.data["at"] is None
    if isinstance(first, Put) and first.key.shelf.kind == "heads":
        return first.key, bool(first.over), first.over and first.over.data["lineage"] != first.data["lineage"]
    return first.key


async def run_until_killed(env, met, after):
    """An instance that dies before each commit that is new, and the next time just after it."""
    async with aclosing(Backend(Settings(SECRETS | env))) as backend:
        commit = backend.documents.commit
        is_dead = False

        async def dying(writes):
            nonlocal is_dead
            if is_dead:
                raise Killed
            if not writes:
                return []
            met[name := signature(writes)] += 1
            is_dead = met[name] <= 2
            written = await commit(writes) if met[name] > 1 else None
            if is_dead:
                raise Killed
            return written

        backend.documents.commit = dying
        runner = Runner(backend.core.acting_as(OPERATOR), backend, lambda: time.time() + after)
        with suppress(Killed):
            await Ticker(runner).hurry([UPGRADE])


async def upgrade_through_kills(shop, env):
    documents = shop.backend.documents
    await documents.commit([due_put("upgrade", "sample", 0, {}, "")])
    before = await pages(shop)
    assert {status for status, _ in before} == {200}
    polls = []

    async def poll():
        while True:
            polls.append(await pages(shop) == before)
            await asyncio.sleep(0.2)

    met = Counter()
    polling = asyncio.create_task(poll())
    for hours in range(0, 600, 6):
        await run_until_killed(env, met, hours * HOUR)
        async with running_install(env, store=None) as cold:
            assert await pages(cold) == before
        if (await get(documents, UPGRADE)).data["at"] is None:
            break
    assert not polling.done()
    polling.cancel()
    await asyncio.wait([polling])
    assert set(polls) == {True}
    assert len(met) >= 10
    assert not (await get(documents, UPGRADE)).data.get("givenUp")
    assert await stored(shop, "search", "uses", "stamps") == []


async def write_as_the_release_does(half, left):
    """Stands for a write that had read the store before its upgrade, and lands after it with no log entry."""
    for env, documents in left.items():
        values = documents["en/pages/home"] = {"title": "Written late"}
        home = await get(half.backend.documents, Shelf("documents", f"half/{env}/en/pages").key("home"))
        await half.backend.documents.commit([Put(home.key, home.data | {"values": values}, home)])


async def assert_half_a_publish_can_be_undone_or_finished(half, left):
    assert {env: await half.everything(env) for env in left} == left
    waiting = len(left["demo"]) - len(left["prod"])
    assert 0 < waiting < 70
    assert [(await half.page(address)).status_code for address in ("/p00", "/p69")] == [200, 404]
    assert (await half.ok("publishSite", {"dryRun": True}))["total"] == waiting
    assert (await half.ok("undoChange", {"changeId": "chg_killed-prod"}))["total"] == 70 - waiting
    assert (await half.page("/p00")).status_code == 404
    assert (await half.ok("publishSite"))["total"] == 70
    assert await half.everything("prod") == left["demo"]
    assert [(await half.page(address)).status_code for address in ("/p00", "/p69")] == [200, 200]


@on_both_back_ends
async def test_visitors_get_the_same_pages_through_a_kill_at_each_commit(
    run_under_release, storage_env, fake
):
    notes = run_under_release("half_published")
    async with running_install(storage_env | fake.env_of_all(), store=None) as shop:
        assert await stored(shop, "search")
        await upgrade_through_kills(shop, storage_env)

        everything = await stored(shop, *OWNED)
        refusals = await asyncio.to_thread(run_under_release, "meets_newer_data")
        assert refusals["visits"] == [503, 503]
        for status, text in refusals["answers"]:
            assert (status, "from a newer Storewright. Upgrade to open it." in text) == (503, True), text
        assert await stored(shop, *OWNED) == everything

        await assert_same_answers(shop, notes["ofTheInstall"])
        await assert_store_is_whole(shop, notes)
        await assert_chats_go_on(shop, fake, notes)

        # Nobody has used this store or noted any work for it.
        half = replace(shop, store="half")
        await tick(shop)
        await tick(shop, after=60)
        assert [len(head.data["snapshots"]) for head in await stored(half, "heads")] == [1, 1]
        await write_as_the_release_does(half, notes["half"])
        await tick(shop, after=HOUR)
        assert "Written late" in (await half.page("/")).text
        assert await stored(half, "search", "uses", "stamps") == []
        await assert_half_a_publish_can_be_undone_or_finished(half, notes["half"])
