"""A script's writes are saved once, as one change, and never over another person's."""

import asyncio
from itertools import count

import pytest

from storewright.core.jobs import batches
from tests.support.scripting import BURTON, add_products, burton_prices, script

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
async def products(shop, monkeypatch):
    await add_products(shop, 12)
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 2)


@pytest.mark.usefixtures("no_lease")
@pytest.mark.parametrize("env", ["demo", "prod"])
async def test_a_kill_at_each_commit_raises_no_price_twice(shop, other, env):
    if env == "prod":
        await shop.ok("publishSite")
    for commits in count():
        options = {"env": env, "idempotencyKey": f"k{commits}" if commits % 2 else None}
        other.backend.documents.dies_after(commits)
        first = await other.tool("runScript", BURTON, **options)
        if env == "prod" and not first["ok"]:
            assert await burton_prices(shop, env) == [100] * 6
        done = first if first["ok"] else await shop.ok("runScript", BURTON, **options)
        assert (done["result"], done["total"]) == ({"raised": 6}, 6)
        assert await burton_prices(shop, env) == [110.95] * 6
        await shop.ok("undoChange", {"changeId": done["changeId"]}, env=env)
        assert await burton_prices(shop, env) == [100] * 6
        if first["ok"]:
            break
    assert commits > 5


async def paused(other, commits):
    database = other.backend.documents
    database.pauses = True
    database.dies_after(commits)
    task = asyncio.create_task(other.tool("runScript", BURTON))
    await database.has_stopped.wait()
    return task


async def test_an_edit_made_meanwhile_stays(shop, other):
    task = await paused(other, 1)
    await shop.write("en/products/p8", {"variants.0.price": 5})
    other.backend.documents.goes_on.set()
    done = await task
    assert (done["total"], [each["path"] for each in done["conflicts"]]) == (5, ["en/products/p8"])
    assert await burton_prices(shop) == [110.95] * 5 + [5]


@pytest.mark.usefixtures("no_lease")
async def test_what_was_stopped_halfway_is_not_run_again_until_it_is_undone(shop, other):
    other.backend.documents.dies_after(6)
    await other.tool("runScript", BURTON)
    (job,) = (await shop.api("/project/jobs/list"))["jobs"]
    await shop.api("/project/jobs/stop", jobId=job["jobId"])
    assert set(await burton_prices(shop)) == {100, 110.95}
    assert job["changeId"] in await shop.refused("conflict", "runScript", BURTON)
    await shop.ok("undoChange", {"changeId": job["changeId"]})
    await shop.ok("runScript", BURTON)
    assert await burton_prices(shop) == [110.95] * 6


async def test_a_dry_run_is_saved_as_it_was_or_not_at_all(shop):
    chance = script(
        'const title = `${Math.random()}`; await store.update("en/products/p0", { title }); return title;'
    )
    shown = await shop.ok("runScript", chance | {"dryRun": True})
    pinned = {"reviewId": shown["reviewId"]}
    await shop.refused("conflict", "runScript", BURTON | pinned)
    await shop.refused("not_found", "runScript", chance | pinned, token=await shop.token("editor"))
    await shop.ok("runScript", chance | pinned)
    assert (await shop.values("en/products/p0"))["title"] == shown["result"]

    shown = await shop.ok("runScript", BURTON | {"dryRun": True})
    await shop.write("en/products/p8", {"title": "Mine"})
    assert "p8" in await shop.refused("conflict", "runScript", BURTON | {"reviewId": shown["reviewId"]})
    assert await burton_prices(shop) == [100] * 6


async def test_addresses_can_pass_along_between_batches(shop):
    body = """await store.update("en/products/p9", { slug: "spare" });
    for (let n = 8; n >= 0; n--) await store.update(`en/products/p${n}`, { slug: `p${n + 1}` });
    await store.update("en/products/p9", { slug: "p0" });"""
    done = await shop.ok("runScript", script(body))
    assert (done["total"], done.get("conflicts")) == (10, None)
