"""What happens around an unfinished job: other requests, edits, orders, lost rights and failures."""

import asyncio

import pytest

from storewright.core.jobs import batches
from storewright.core.publishing.publish import Publish
from storewright.errors import ApiError
from tests.core.commerce.buying import BOWL, buy, set_status, stock
from tests.core.jobs.editions import live_changes, running, seen, unpublished
from tests.support.due import tick
from tests.support.marks import on_both_back_ends
from tests.support.waiting import until

# Its opening, its plan's page, its plan, and then batches.
HALFWAY = 5
ALL_BATCHES = 7


async def interrupt(other, commits=HALFWAY, **options):
    other.backend.documents.dies_after(commits)
    await other.refused("unavailable", "publishSite", **options)
    (job,) = await running(other)
    return job


async def paused(other, request):
    documents = other.backend.documents
    documents.pauses = True
    documents.dies_after(HALFWAY)
    task = asyncio.create_task(request)
    await documents.has_stopped.wait()
    return task


async def test_a_small_publish_and_its_undo_are_one_commit_each(shop, other):
    await shop.write("en/pages/a", {"title": "A"})
    published = await other.ok("publishSite", idempotencyKey="once")
    await other.ok("undoChange", {"changeId": published["changeId"]})
    assert other.backend.documents.commits == 2


async def test_an_unfinished_job_is_listed_and_marked_in_the_history(redesign, other):
    job = await interrupt(other)
    assert (job["kind"], job["status"], 0 < job["done"] < job["total"]) == ("publish", "running", True)
    assert (await live_changes(redesign))[0]["unfinishedJob"] == job["jobId"]
    await tick(redesign, after=60)
    ended = await redesign.api("/project/jobs/read", jobId=job["jobId"])
    assert (ended["status"], ended["done"]) == ("done", job["total"])
    assert "unfinishedJob" not in (await live_changes(redesign))[0]


@on_both_back_ends
async def test_two_publishes_at_once_do_not_interleave(redesign, other):
    shop = redesign
    old = await seen(shop)
    colleague = await shop.token("owner", "colleague")
    first = await paused(other, other.ok("publishSite"))
    await shop.write("en/notes/n0", {"lead": "Later"})
    second = asyncio.create_task(shop.ok("publishSite", token=colleague))
    assert (await seen(shop), second.done()) == (old, False)
    other.backend.documents.goes_on.set()
    assert (await first)["total"] > 10
    assert (await second)["changes"] == [{"path": "en/notes/n0", "action": "updated"}]
    assert await shop.everything("prod") == await shop.everything()


@on_both_back_ends
@pytest.mark.usefixtures("no_lease")
async def test_racing_runners_make_one_change(redesign, other):
    earlier = await live_changes(redesign)
    total = (await redesign.ok("publishSite", {"dryRun": True}))["total"]
    answers = await asyncio.gather(*(each.ok("publishSite") for each in (redesign, other, other)))
    assert {answer["total"] for answer in answers} - {0} == {total}
    assert (await live_changes(redesign))[1:] == earlier


@pytest.mark.usefixtures("no_lease")
async def test_what_is_edited_meanwhile_stays_unpublished_whole(redesign, other):
    shop = redesign
    planned = await shop.everything()
    await interrupt(other)
    for path in ("en/notes/n0", "en/notes/n3", "en/notes/newer"):
        await shop.write(path, {"title": "Later"})
    await shop.api("/admin/delete", path="fr/notes/n3")
    await shop.write("en/products/everyday-bowl", {"variants.1.price": 99})
    await tick(shop, after=60)
    assert await shop.everything("prod") == planned
    assert (await shop.ok("publishSite"))["conflicts"] == []
    assert await shop.everything("prod") == await shop.everything()


async def test_a_write_while_the_plan_is_made_is_left_out_whole(shop, monkeypatch):
    await shop.write("en/pages/a", {"title": "First"})
    documents = shop.backend.documents
    query = documents.query

    async def with_a_write(asked):
        found = await query(asked)
        if asked.shelf.kind == "unpublished":
            monkeypatch.undo()
            updates = [{"path": f"en/pages/{name}", "values": {"title": "Later"}} for name in "ab"]
            await shop.ok("updateStoreDocuments", {"updates": updates})
        return found

    monkeypatch.setattr(documents, "query", with_a_write)
    await shop.ok("publishSite")
    live = [await shop.values(f"en/pages/{name}", "prod") for name in "ab"]
    assert (live, await unpublished(shop)) == ([{"title": "First"}, None], 2)


@pytest.mark.usefixtures("no_lease")
async def test_publishing_again_carries_later_edits_in_the_same_change(redesign, other):
    shop = redesign
    before = await shop.everything("prod")
    job = await interrupt(other)
    await shop.write("en/pages/later", {"title": "Later"})
    again = await shop.ok("publishSite", idempotencyKey="again")
    assert (again["changeId"], again["total"]) == (job["changeId"], job["total"] + 1)
    assert await shop.ok("publishSite", idempotencyKey="again") == again
    assert await shop.everything("prod") == await shop.everything()
    await shop.ok("undoChange", {"changeId": job["changeId"]})
    assert await shop.everything("prod") == before


@pytest.mark.usefixtures("no_lease")
@pytest.mark.parametrize("meeting", ["write", "same write", "stock", "dry run", "undo"])
async def test_whoever_meets_the_job_finishes_it_first(redesign, other, meeting):
    shop = redesign
    old = await seen(shop)
    job = await interrupt(other, ALL_BATCHES)
    if meeting == "write":
        await shop.write("en/notes/n3", {"lead": "Direct"}, env="prod")
        assert "lead: Direct" in (await shop.page("/notes/n3")).text
    elif meeting == "same write":
        await shop.write("en/notes/late", {"lead": "New"}, env="prod")
        assert "lead: New" in (await shop.page("/notes/late")).text
    elif meeting == "stock":
        await shop.ok("setStock", BOWL | {"count": 0}, env="prod")
        assert "sold out" in (await buy(shop)).text
    elif meeting == "dry run":
        assert (await shop.ok("publishSite", {"dryRun": True}))["total"] == 0
    else:
        assert (await shop.ok("undoChange", {"changeId": job["changeId"]}))["total"] == job["total"]
        assert await seen(shop) == old
    assert await running(shop) == []


async def test_a_job_goes_on_when_its_caller_is_cancelled(redesign, other):
    core = other.backend.core
    request = await paused(other, core.api(core.operator_token)("/project/publish", {"storeId": "sample"}))
    request.cancel()
    other.backend.documents.goes_on.set()

    async def has_ended():
        return not await running(redesign)

    await until(has_ended)
    assert "lead: New" in (await redesign.page("/notes/late")).text


async def test_the_old_edition_sells_from_the_counters_that_have_moved_on(redesign, other):
    shop = redesign
    for sku, held in {"BOWL-S": 5, "BOWL-M": 2}.items():
        await shop.ok("setStock", BOWL | {"sku": sku, "count": held}, env="prod")
    job = await interrupt(other, ALL_BATCHES)
    assert job["done"] == job["total"]
    order = (await buy(shop, 2)).json()
    assert "sold out" in (await buy(shop)).text
    await buy(shop, item=BOWL | {"sku": "BOWL-S"})
    assert (await stock(shop)).items() >= {"BOWL-S": 4, "BOWL-M": 0}.items()
    await tick(shop, after=60)
    assert await stock(shop) == {"BOWL-M": 4, "NEW": 0}
    await set_status(shop, order, "cancelled")
    assert await stock(shop) == {"BOWL-M": 4, "NEW": 2}


@pytest.mark.usefixtures("no_lease")
@pytest.mark.parametrize("cause", ["lost right", "revoked token", "stop", "refusal", "fault"])
async def test_a_publish_that_cannot_finish_is_taken_back(redesign, other, monkeypatch, cause):
    shop = redesign
    await shop.ok("setStock", BOWL | {"count": 3}, env="prod")
    await shop.write("en/notes/n0", {"slug": "first"})
    await shop.api("/admin/delete", path="en/notes/n1")
    await shop.write("en/notes/n2", {"title": "Live only"}, env="prod")

    async def state():
        moved = (await shop.page("/notes/first")).status_code
        review = await shop.ok("publishSite", {"dryRun": True})
        # It names the moment too.
        del review["reviewId"]
        return await seen(shop), moved, await shop.everything("prod"), await live_changes(shop), review

    before = await state()
    made = await shop.api("/admin/tokens", subject="leaver", role="editor", publish=True)
    job = await interrupt(other, ALL_BATCHES if cause in ("lost right", "stop") else 6, token=made["token"])

    async def failing(*_):
        raise ApiError("invalid", "No.") if cause == "refusal" else ZeroDivisionError

    with monkeypatch.context() as patch:
        if cause == "lost right":
            await shop.api("/admin/members/set", subject="leaver", role="editor", publish=False)
        elif cause == "revoked token":
            await shop.api("/admin/tokens/revoke", tokenId=made["tokenId"])
        elif cause == "stop":
            await shop.api("/project/jobs/stop", jobId=job["jobId"])
        else:
            patch.setattr(Publish, "stage", failing)
        for minutes in range(1, 7):
            await tick(shop, after=3600 * minutes)
    ended = await shop.api("/project/jobs/read", jobId=job["jobId"])
    assert ended["status"] == ("stopped" if cause == "stop" else "failed")
    assert await state() == before
    assert await stock(shop) == {"BOWL-M": 3}
    assert (await shop.ok("publishSite"))["changes"] == before[-1]["changes"]


@pytest.mark.usefixtures("no_lease")
async def test_taking_back_survives_a_kill_at_each_commit(redesign, other):
    shop = redesign
    before = await seen(shop), await unpublished(shop), await shop.everything("prod")
    job = await interrupt(other, ALL_BATCHES)
    stop = {"storeId": "sample", "jobId": job["jobId"]}
    for commits in range(1, 20):
        other.backend.documents.dies_after(commits)
        await other.send("POST", "/project/jobs/stop", stop)
        assert await seen(shop) == before[0]
        if not await running(shop):
            break
    assert commits > 3
    assert (await seen(shop), await unpublished(shop), await shop.everything("prod")) == before


async def test_the_caller_of_a_failed_publish_is_told_that_the_site_is_as_it_was(redesign, monkeypatch):
    old = await seen(redesign)
    stage = Publish.stage

    async def failing(self, draft, plan, families):
        if families[0][0].is_content:
            raise ApiError("invalid", "No.")
        return await stage(self, draft, plan, families)

    monkeypatch.setattr(Publish, "stage", failing)
    assert await redesign.refused("invalid", "publishSite") == "No. The live site is as it was."
    assert await seen(redesign) == old


async def test_only_an_owner_stops_anothers_job(redesign, other):
    job = await interrupt(other)
    body = {"storeId": "sample", "jobId": job["jobId"]}
    refused = await redesign.send("POST", "/project/jobs/stop", body, await redesign.token("designer"))
    assert (refused.status_code, len(await running(redesign))) == (403, 1)


@pytest.mark.usefixtures("no_lease")
async def test_an_interrupted_undo_in_the_working_copy_is_one_change(shop, other, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 2)
    updates = [{"path": f"en/pages/p{number}", "values": {"title": "P"}} for number in range(8)]
    made = await shop.ok("updateStoreDocuments", {"updates": updates})
    written = await shop.everything()
    other.backend.documents.dies_after(HALFWAY)
    await other.refused("unavailable", "undoChange", {"changeId": made["changeId"]})
    (job,) = await running(shop)
    # It would otherwise publish the half that is not undone yet.
    assert (await shop.ok("publishSite"))["total"] == 0
    await shop.ok("undoChange", {"changeId": job["changeId"]})
    assert await shop.everything() == written
