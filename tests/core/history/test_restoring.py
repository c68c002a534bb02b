"""Putting the working copy back to an earlier moment, or to what is live."""

import random

import pytest

from storewright.core.jobs import batches
from tests.core.jobs.editions import unpublished
from tests.support.going_back import documents, random_change, restore


@pytest.mark.parametrize("seed", range(3))
async def test_any_moment_comes_back_exactly_and_so_does_the_present(shop, monkeypatch, seed):
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 3)
    dice = random.Random(seed)
    moments = {"start": await documents(shop)}
    for _ in range(40):
        if change_id := await random_change(shop, dice, list(moments)[1:]):
            moments[change_id] = await documents(shop)
    assert len(moments) > 15
    present = await documents(shop)
    live = await documents(shop, "prod")
    for to, then in [*dice.sample(list(moments.items()), 6), ("live", live)]:
        trial = await restore(shop, to, dryRun=True)
        restored = await restore(shop, to, reviewId=trial["reviewId"])
        assert (await documents(shop), restored["conflicts"]) == (then, []), to
        differing = [path for path in then | present if then.get(path) != present.get(path)]
        assert trial["total"] == restored["total"] == len(differing)
        if to == "live":
            assert await unpublished(shop) == 0
        if restored["total"]:
            undone = await shop.ok("undoChange", {"changeId": restored["changeId"]})
            assert (await documents(shop), undone["conflicts"]) == (present, []), to
    assert await documents(shop, "prod") == live
