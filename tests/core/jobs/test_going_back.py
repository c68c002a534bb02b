"""A restore and a roll-back as jobs: interrupted, and beside other people's work."""

import random

import pytest

from storewright.core.jobs import batches
from tests.core.commerce.buying import buy, stock
from tests.core.jobs.editions import running, seen, unpublished
from tests.support.due import tick
from tests.support.going_back import documents, newest_change, random_change, restore, roll_back
from tests.support.marks import on_both_back_ends

ABOUT = "en/pages/about"


async def interrupt(other, route, to):
    other.backend.documents.dies_after(5)
    response = await other.send("POST", route, {"storeId": other.store, "to": to})
    assert response.json()["error"] == "unavailable"
    (job,) = await running(other)
    assert 0 < job["done"] < job["total"]
    return job


async def editions(shop, **body):
    return (await shop.api("/project/editions/list", **body))["editions"]


@on_both_back_ends
@pytest.mark.usefixtures("no_lease")
async def test_an_edit_made_while_a_restore_runs_stays_and_is_reported(redesign, other):
    shop = redesign
    await interrupt(other, "/project/restore", "live")
    await shop.write("fr/notes/n3", {"title": "Meanwhile"})
    answer = await restore(shop, "live")
    assert {each["path"] for each in answer["conflicts"]} == {"en/notes/n3", "fr/notes/n3"}
    assert (await shop.values("fr/notes/n3"))["title"] == "Meanwhile"
    assert (await restore(shop, "live"))["total"] == 2
    assert (await documents(shop), await unpublished(shop)) == (await documents(shop, "prod"), 0)


@on_both_back_ends
@pytest.mark.usefixtures("no_lease")
async def test_visitors_get_one_whole_edition_or_the_other(redesign, other):
    shop = redesign
    old = await seen(shop)
    waiting = await unpublished(shop)
    working = await documents(shop)
    await shop.ok("publishSite")
    new = await seen(shop)
    listed = await editions(shop)
    job = await interrupt(other, "/project/editions/roll-back", listed[1]["id"])
    assert (await seen(shop), await editions(shop), await unpublished(shop)) == (new, listed, 0)
    await tick(shop, after=60)
    assert (await seen(shop), await unpublished(shop), await documents(shop)) == (old, waiting, working)
    await shop.ok("undoChange", {"changeId": job["changeId"]})
    assert (await seen(shop), await unpublished(shop)) == (new, 0)


@pytest.mark.usefixtures("no_lease")
async def test_a_roll_back_that_is_stopped_leaves_everything(redesign, other):
    await redesign.ok("publishSite")
    live = await documents(redesign, "prod")
    job = await interrupt(other, "/project/editions/roll-back", "start")
    await redesign.api("/project/jobs/stop", jobId=job["jobId"])
    await tick(redesign, after=60)
    assert (await documents(redesign, "prod"), await unpublished(redesign)) == (live, 0)


@pytest.mark.parametrize("seed", range(2))
async def test_any_edition_comes_back_exactly_and_so_does_the_present(shop, monkeypatch, seed):
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 3)
    dice = random.Random(seed)
    sites = {}
    for _ in range(40):
        await random_change(shop, dice, list(sites)[1:])
        sites[(await editions(shop, limit=1))[0]["id"]] = await documents(shop, "prod")
    assert len(sites) > 4
    present = await documents(shop, "prod")
    working = await documents(shop)
    for edition in dice.sample(list(sites), 4):
        answer = await roll_back(shop, edition)
        assert (await documents(shop, "prod"), answer["conflicts"]) == (sites[edition], [])
        if answer["total"]:
            await shop.ok("undoChange", {"changeId": answer["changeId"]})
        assert (await documents(shop, "prod"), await documents(shop)) == (present, working)


async def test_editions_say_who_when_and_what(shop):
    await shop.write(ABOUT, {"title": "Us"})
    draft = await newest_change(shop)
    await shop.ok("publishSite", token=await shop.token("owner", "ada"))
    await roll_back(shop, "start")
    listed = await editions(shop)
    assert [(each["title"], each.get("current")) for each in listed] == [
        ("Rolled the live site back to how the store was made", True),
        ("Published Us", None),
        ("As the store was made", None),
    ]
    assert listed[1]["subject"] == "ada"
    first = await shop.api("/project/editions/list", limit=2)
    assert first["editions"] + await editions(shop, limit=2, cursor=first["cursor"]) == listed
    for to, role, error in ((draft, "owner", "not_found"), ("start", "editor", "forbidden")):
        body = {"storeId": shop.store, "to": to}
        response = await shop.send("POST", "/project/editions/roll-back", body, await shop.token(role))
        assert response.json()["error"] == error


async def test_a_direct_edit_that_the_edition_had_survives_the_next_publish(shop):
    fixed = await shop.write(ABOUT, {"seo.title": "Hot fix"}, env="prod")
    await shop.write(ABOUT, {"title": "Published"})
    await shop.ok("publishSite")
    await shop.write(ABOUT, {"title": "Edited live"}, env="prod")
    await roll_back(shop, fixed["changeId"])
    assert (await shop.ok("publishSite"))["conflicts"] == []
    live = await shop.values(ABOUT, "prod")
    assert (live["title"], live["seo"]["title"]) == ("Published", "Hot fix")


async def test_stock_and_orders_stay(shop):
    await shop.write("en/products/everyday-bowl", {"variants.0.price": 5})
    await shop.ok("publishSite")
    order = (await buy(shop)).json()
    counts = await stock(shop)
    await roll_back(shop, "start")
    await restore(shop, "start")
    assert await stock(shop) == counts
    assert (await shop.api("/project/orders/status", id=order["id"], status="cancelled"))["order"]
