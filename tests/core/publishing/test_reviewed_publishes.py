"""With a `reviewId`, exactly what was reviewed goes live, or nothing does."""

from itertools import count

import pytest

from storewright.core.choosing import reviews
from storewright.core.comparison import source
from storewright.core.jobs import batches, leases
from storewright.core.publishing import dry_runs
from storewright.core.space import Space
from tests.core.jobs.editions import another_instance
from tests.support.comparison import headlines
from tests.support.entries import publish, undo
from tests.support.marks import on_both_back_ends

pytestmark = pytest.mark.anyio

MUG = "en/products/morning-mug"
JUG = "en/products/harvest-jug"
VASE = "en/products/dune-vase"
CHOICES = pytest.mark.parametrize("choice", [{}, {"paths": ["en/products"]}, {"changes": ["both"]}], ids=str)


async def reviewed(shop, **choice):
    for path in (MUG, JUG):
        await shop.write(path, {"summary": "Reviewed"}, changeId="both")
    return {"reviewId": (await shop.ok("publishSite", {"dryRun": True, **choice}))["reviewId"]}


async def live(shop):
    """The paths, of the three, whose summary on the live site is one of the tests'."""
    summaries = {path: (await shop.values(path, "prod"))["summary"] for path in (MUG, JUG, VASE)}
    return {path: summary for path, summary in summaries.items() if " " not in summary}


BOTH = {MUG: "Reviewed", JUG: "Reviewed"}


@CHOICES
async def test_a_colleagues_edit_of_a_third_document_stays_behind(shop, choice, monkeypatch):
    monkeypatch.setattr(source, "COMPARED_ON_REQUEST", 1)
    review = await reviewed(shop, **choice)
    shown = await headlines(shop, **review)
    await shop.write(VASE, {"summary": "Later"})
    await shop.write("fr/products/morning-mug", {"summary": "Ensuite"})
    assert await headlines(shop, **review) == shown
    assert (await shop.ok("publishSite", review | choice))["total"] == 2
    assert await live(shop) == BOTH
    assert (await shop.api("/project/publish/count"))["total"] == 2
    assert "has been published since" in await shop.refused("conflict", "publishSite", review)


@CHOICES
@pytest.mark.parametrize("env", ["demo", "prod"])
async def test_an_edit_of_a_reviewed_document_is_a_conflict_and_nothing_goes(shop, choice, env):
    review = await reviewed(shop, **choice)
    await shop.write(MUG, {"title": "Another mug"}, env=env)
    assert "Morning mug" in await shop.refused("conflict", "publishSite", review)
    assert await live(shop) == {}


async def test_a_reviewed_edit_that_was_undone_is_a_conflict(shop):
    review = await reviewed(shop)
    await undo(shop, {"changeId": "both"})
    await shop.refused("conflict", "publishSite", review)


@on_both_back_ends
async def test_other_publishes_and_a_trimmed_log_leave_a_review_good(shop):
    await shop.write(VASE, {"summary": "Earlier"})
    earlier = await publish(shop)
    review = await reviewed(shop)
    await undo(shop, earlier)
    for number in range(3):
        await shop.write("en/pages/about", {"title": f"About {number}"})
        await publish(shop, "en/pages/about")
        for space in Space.both(shop.store):
            await shop.backend.core.catalogues.save_snapshot(space)
    assert (await shop.ok("publishSite", review))["total"] == 2
    assert await live(shop) == BOTH


async def test_a_viewer_reviews_and_an_owner_publishes(shop):
    await reviewed(shop)
    viewer = await shop.token("viewer")
    review = (await shop.api("/project/publish", viewer, dryRun=True, paths=[MUG]))["reviewId"]
    body = {"storeId": shop.store, "reviewId": review}
    assert (await shop.send("POST", "/project/publish", body, viewer)).status_code == 403
    await shop.refused("conflict", "publishSite", {"reviewId": review, "paths": [JUG]})
    await shop.refused("conflict", "publishSite", {"reviewId": "unknown"})
    await shop.ok("publishSite", {"reviewId": review})
    assert await live(shop) == {MUG: "Reviewed"}


async def test_a_review_with_force_overwrites_by_its_id_alone(shop):
    await shop.write(MUG, {"summary": "Direct"}, env="prod")
    await shop.ok("publishSite", await reviewed(shop, force=True))
    assert await live(shop) == BOTH


async def test_an_edit_while_the_review_is_read_is_not_in_it(shop, monkeypatch):
    overview = dry_runs.overview

    async def edited_first(source):
        await shop.write(VASE, {"summary": "Later"})
        return await overview(source)

    monkeypatch.setattr(dry_runs, "overview", edited_first)
    await shop.write(MUG, {"summary": "Reviewed"})
    trial = await shop.ok("publishSite", {"dryRun": True})
    assert (trial["total"], trial["summary"].count("summary changed")) == (1, 1)


@pytest.mark.parametrize("families", [1, 50], ids=["as a job", "in one commit"])
@pytest.mark.parametrize("env", ["demo", "prod"])
async def test_an_edit_just_after_the_check_never_goes_unreviewed(shop, monkeypatch, env, families):
    review = await reviewed(shop)
    monkeypatch.setattr(batches, "BATCH_FAMILIES", families)
    selection = reviews.PinnedReview.selection

    async def then_edited(self):
        monkeypatch.setattr(reviews.PinnedReview, "selection", selection)
        found = await selection(self)
        await shop.write(MUG, {"title": "Raced"}, env=env)
        return found

    monkeypatch.setattr(reviews.PinnedReview, "selection", then_edited)
    result = await shop.tool("publishSite", review)
    if env == "demo":
        assert (await live(shop), (await shop.values(MUG, "prod"))["title"]) == (BOTH, "Morning mug")
    else:
        assert (result["error"], await live(shop)) == ("conflict", {})


async def test_a_repeat_after_a_kill_at_each_commit_adds_nothing(shop, storage_env, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 1)
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0)
    async with another_instance(shop, storage_env) as other:
        for commits in count():
            review = await reviewed(shop)
            other.backend.documents.dies_after(commits)
            result = await other.tool("publishSite", review)
            later = await shop.write(VASE, {"summary": "Later"})
            published = result if result["ok"] else await shop.ok("publishSite", review)
            assert (published["total"], await live(shop)) == (2, BOTH)
            if result["ok"]:
                break
            await undo(shop, published)
            await undo(shop, later)
    assert commits > 3
