"""Putting the working copy back to an earlier moment, or to what is live."""

import asyncio
import random
from datetime import datetime
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from storewright.core.editions import appending
from storewright.core.jobs import batches
from tests.core.forgetting.test_purge import purge
from tests.core.jobs.editions import unpublished
from tests.support.command import Command
from tests.support.entries import publish, status_at
from tests.support.going_back import documents, newest_change, random_change, restore, roll_back
from tests.support.install import OWNER, SECRETS

ABOUT = "en/pages/about"


async def refusal(shop, token=OWNER, **body):
    return (await shop.send("POST", "/project/restore", {"storeId": shop.store, **body}, token)).json()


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


async def test_a_dry_run_reviews_and_an_outdated_review_changes_nothing(shop):
    first = await shop.write(ABOUT, {"title": "Us"})
    await shop.write("en/pages/team", {"title": "Our team"})
    trial = await restore(shop, first["changeId"], dryRun=True, token=await shop.token("viewer"))
    assert trial["changes"] == [{"path": "en/pages/team", "action": "deleted"}]
    assert "Our team" in trial["summary"]
    assert (await shop.api("/project/review", reviewId=trial["reviewId"]))["lines"] == trial["review"]
    await shop.write(ABOUT, {"title": "A colleague's"})
    assert (await refusal(shop, to=first["changeId"], reviewId=trial["reviewId"]))["error"] == "conflict"
    assert await shop.values("en/pages/team")


async def test_a_dry_run_pages_to_its_end(shop):
    writes = [{"path": f"en/pages/p{n}", "rev": 0, "values": {"title": "P"}} for n in range(130)]
    for start in range(0, 130, 10):
        await shop.api("/admin/replace", writes=writes[start : start + 10])
    first = await restore(shop, "live", dryRun=True)
    second = await restore(shop, "live", dryRun=True, cursor=first["cursor"])
    assert "cursor" not in second
    listed = [each["path"] for each in first["changes"] + second["changes"]]
    assert listed == sorted(write["path"] for write in writes)


async def test_a_change_of_several_commits_ends_with_its_last(shop):
    await shop.write(ABOUT, {"title": "One"}, changeId="long")
    between = await shop.write("en/pages/contact", {"title": "Between"})
    after_between = await documents(shop)
    await shop.write(ABOUT, {"title": "Two"}, changeId="long")
    after_long = await documents(shop)
    await shop.write(ABOUT, {"title": "Three"})
    await restore(shop, between["changeId"])
    assert await documents(shop) == after_between
    await restore(shop, "long")
    assert await documents(shop) == after_long


async def test_commits_keep_their_order_on_a_clock_that_is_behind(shop, monkeypatch):
    first = await shop.write(ABOUT, {"title": "First"})
    monkeypatch.setattr(appending, "time", SimpleNamespace(time=lambda: 0))
    await shop.write("en/pages/team", {"title": "Second"})
    assert (await restore(shop, first["changeId"]))["changes"] == [
        {"path": "en/pages/team", "action": "deleted"}
    ]


async def test_a_time_is_in_the_stores_zone(shop):
    await shop.write("setup/web", {"timeZone": "Asia/Tokyo"})
    then = await documents(shop)
    moment = datetime.now(ZoneInfo("Asia/Tokyo")).replace(tzinfo=None).isoformat()
    await shop.write(ABOUT, {"title": "Later"})
    await restore(shop, moment)
    assert await documents(shop) == then
    for to, error in (("2001-01-01", "invalid"), ("9999-12-31", "invalid"), ("yesterday", "not_found")):
        assert (await refusal(shop, to=to))["error"] == error


async def test_live_takes_in_what_was_edited_there_and_leaves_nothing_unpublished(shop):
    await shop.write(ABOUT, {"title": "Hot fix"}, env="prod")
    await shop.write("en/pages/only-live", {"title": "Only live"}, env="prod")
    for env in ("demo", "prod"):
        await shop.write("en/pages/contact", {"title": "The same in both"}, env=env)
    await shop.write("en/pages/team", {"title": "Draft"})
    await restore(shop, "live")
    assert (await documents(shop), await unpublished(shop)) == (await documents(shop, "prod"), 0)
    await shop.write(ABOUT, {"title": "Next"})
    assert (await shop.ok("publishSite"))["conflicts"] == []


async def test_swapped_and_reused_slugs_go_back_in_a_job(shop, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 1)
    for name in "abcd":
        last = await shop.write(f"en/pages/{name}", {"title": name, "slug": f"at-{name}"})
    then = await documents(shop)
    for name, slug in (("a", "aside"), ("b", "at-a"), ("c", "at-b"), ("a", "at-c")):
        await shop.write(f"en/pages/{name}", {"slug": slug})
    await shop.api("/admin/delete", path="en/pages/d")
    await shop.write("en/pages/z", {"title": "z", "slug": "at-d"})
    assert (await restore(shop, last["changeId"]))["conflicts"] == []
    assert await documents(shop) == then


async def test_an_entry_is_hidden_or_shown_by_its_translation_as_it_was(shop):
    await shop.write("fr/pages/seule", {"title": "Seule"})
    await shop.write("en/pages/gone", {"title": "Gone"})
    await shop.write("fr/pages/gone", {"title": "Partie"})
    await shop.api("/admin/delete", path="en/pages/gone")
    then = await newest_change(shop)
    for name in ("seule", "gone"):
        await shop.write(f"en/pages/{name}", {"title": "English"})
    await restore(shop, then)
    assert "entryStatus" not in await shop.api("/admin/read", path="fr/pages/seule")
    assert (await shop.api("/admin/read", path="fr/pages/gone"))["entryStatus"] == "deleted"


async def test_what_is_purged_stays_away_and_the_answer_says_so(shop):
    there = await shop.write("en/pages/secret", {"title": "Secret"})
    await shop.api("/admin/delete", path="en/pages/secret")
    gone = await newest_change(shop)
    await purge(shop, "en/pages/secret")
    await shop.write(ABOUT, {"title": "Later"})
    assert (await restore(shop, gone, dryRun=True))["conflicts"] == []
    for dry_run in (True, False):
        answer = await restore(shop, there["changeId"], dryRun=dry_run)
        assert (answer["total"], [each["path"] for each in answer["conflicts"]]) == (1, ["en/pages/secret"])
        assert "purged" in answer["warning"]
    assert await shop.values("en/pages/secret") is None


async def test_it_needs_the_rights_of_all_that_it_writes(shop):
    editor = await shop.token("editor")
    await shop.write(ABOUT, {"title": "Later"})
    assert (await restore(shop, "live", token=editor))["total"] == 1
    await shop.write(ABOUT, {"title": "Later"})
    await shop.write("setup/web", {"headTags": "<script>1</script>"})
    present = await documents(shop)
    for token in (editor, await shop.token("viewer")):
        assert (await refusal(shop, to="live", token=token))["error"] == "forbidden"
    assert await documents(shop) == present


async def test_its_cost_follows_what_changed_since(shop, monkeypatch):
    async def records_read():
        for start in range(0, 100, 10):
            names = [f"en/pages/p{dice.random():.9f}".replace(".", "") for _ in range(10)]
            writes = [{"path": name, "rev": 0, "values": {"title": f"P{start}"}} for name in names]
            await shop.api("/admin/replace", writes=writes, changeId=f"large-{len(counts)}")
        await shop.write(ABOUT, {"title": "Later"})
        read.clear()
        assert (await restore(shop, f"large-{len(counts)}"))["total"] == 1
        return len(read)

    async def query(asked):
        records = await real_query(asked)
        read.extend(record for record in records if record.key.shelf.kind != "log")
        return records

    dice = random.Random(0)
    read = []
    counts = []
    real_query = shop.backend.documents.query
    monkeypatch.setattr(shop.backend.documents, "query", query)
    for _ in range(2):
        counts.append(await records_read())
    assert counts[0] == counts[1] < 30


async def test_the_commands_review_ask_and_go_back(shop, tmp_path):
    command = Command(tmp_path, SECRETS | {"STOREWRIGHT_URL": shop.url, "STOREWRIGHT_TOKEN": OWNER})

    async def run(*words, **options):
        return await asyncio.to_thread(command, *words, **options)

    await shop.write("en/pages/team", {"title": "Our team"})
    await shop.ok("publishSite")
    assert "Published Our team (live now)" in await run("editions")
    assert "Our team" in await run("roll-back", "start", typed="y\n")
    assert await shop.values("en/pages/team", "prod") is None
    assert "Our team" in await run("restore", "live", "--dry-run")
    assert await shop.values("en/pages/team")
    assert "can be undone" in await run("restore", "live", "--yes")
    assert await shop.values("en/pages/team") is None


async def test_history_calls_a_restore_to_what_is_live_live(shop):
    await shop.write(ABOUT, {"title": "Discarded"})
    await shop.write("en/pages/team", {"title": "Our team"})
    await restore(shop, "live")
    states = [change["state"] for change in (await shop.ok("listChanges"))["changes"]]
    assert states[:3] == ["live", "replaced", "replaced"]


@pytest.mark.parametrize("way", ["restore", "roll back", "only the original was deleted"])
async def test_an_entry_comes_back_as_it_was_before_it_had_an_original(shop, way):
    written = await shop.write("fr/pages/seul", {"title": "Seul"})
    edition = await publish(shop)
    await shop.write("en/pages/seul", {"title": "Alone"})
    await publish(shop)
    for locale in ("en",) if way.startswith("only") else ("en", "fr"):
        await shop.ok("deleteStoreDocument", {"path": f"{locale}/pages/seul"})
    await publish(shop)
    if way.startswith("only"):
        for is_dry in (True, False):
            answer = await restore(shop, written["changeId"], dryRun=is_dry)
            assert [conflict["path"] for conflict in answer["conflicts"]] == ["en/pages/seul"]
        return
    if way == "restore":
        await restore(shop, written["changeId"])
        await publish(shop)
    else:
        await roll_back(shop, edition["changeId"])
    assert (await status_at(shop, "/fr/seul"), await status_at(shop, "/seul")) == (200, 404)
