"""A release publishes what was reviewed, whole and on time, and takes it back."""

import asyncio
import time
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count

import pytest

from storewright.api.rights import OPERATOR
from storewright.core.jobs import batches, leases
from storewright.core.publishing.releases.running import take_due_steps
from tests.core.forgetting.storage import Killed, files_holding, killed_after
from tests.core.forgetting.test_purge import purge
from tests.fakes.providers.script import Call, Reply
from tests.fakes.smtp import running_mail_server
from tests.support.backups import back_up, restore
from tests.support.command import Command
from tests.support.due import tick
from tests.support.entries import MUG, publish, sold_at, status_at, undo
from tests.support.install import OWNER, running_install
from tests.support.marks import on_both_back_ends
from tests.support.releases import DAY, Client, in_days, on_day, schedule, shown, status_for
from tests.support.script import answer

ABOUT = "en/pages/about"
NEW = "en/pages/new"
YEAR = datetime.now(UTC).year + 2


async def live(shop, path=ABOUT, key="title"):
    return (await shop.values(path, "prod") or {}).get(key)


async def waiting(shop):
    return (await shop.api("/project/publish/count"))["total"]


async def price(shop, amount):
    await shop.write(MUG, {"variants.0.price": amount})


def last_sunday(month):
    return next(
        f"{YEAR}-{month:02}-{day}" for day in range(25, 32) if datetime(YEAR, month, day).weekday() == 6
    )


@on_both_back_ends
async def test_the_reviewed_revisions_go_on_time_and_are_taken_back(shop):
    before = await sold_at(shop, "fr")
    await price(shop, 5)
    await shop.write(NEW, {"title": "Sale"})
    review = await shop.ok("publishSite", {"dryRun": True})
    made = await schedule(shop, 1, 3, reviewId=review["reviewId"])
    await shop.write(NEW, {"title": "Edited later"})
    await shop.write(ABOUT, {"title": "Other work"})
    await tick(shop, DAY - 60)
    assert (await status_at(shop, "/new"), await sold_at(shop, "fr")) == (404, before)
    assert "Sale" in (await shop.ok("publishSite", {"dryRun": True}))["scheduled"][0]
    assert (await shop.api("/project/review", releaseId=made["releaseId"]))["summary"] == review["summary"]

    await asyncio.gather(on_day(shop, 1), on_day(shop, 1))
    assert (await live(shop, NEW), await sold_at(shop, "fr"), await waiting(shop)) == ("Sale", 5, 2)
    assert (await shown(shop, made))["status"] == "live"
    await shop.write(MUG, {"summary": "Later work"})
    await publish(shop, MUG)

    await on_day(shop, 3)
    assert (await status_at(shop, "/new"), await sold_at(shop, "fr")) == (404, before)
    assert await live(shop, MUG, "summary") == "Later work"
    assert (await shown(shop, made))["status"] == "takenBack"
    assert (await shop.ok("listReleases"))["releases"] == []


async def test_until_alone_publishes_now_and_a_repeat_makes_no_second_release(shop):
    await shop.write(NEW, {"title": "Today only"})
    args = {"until": in_days(1)}
    made, again = [await shop.ok("publishSite", args, idempotencyKey="once") for _ in range(2)]
    assert (made, await live(shop, NEW)) == (again, "Today only")
    assert (await shown(shop, made))["changeId"] == made["changeId"]
    await on_day(shop, 1)
    assert await live(shop, NEW) is None


async def test_times_are_by_the_stores_clocks(shop):
    await shop.write("setup/web", {"timeZone": "Europe/Paris"})
    for typed, moment in {
        f"{YEAR}-01-10T09:00": f"{YEAR}-01-10T08:00",
        f"{YEAR}-07-10 09:00": f"{YEAR}-07-10T07:00",
        f"{YEAR}-07-10": f"{YEAR}-07-09T22:00",
        f"{YEAR}-07-10T09:00-04:00": f"{YEAR}-07-10T13:00",
        f"{last_sunday(10)}T02:30": f"{last_sunday(10)}T00:30",
    }.items():
        made = await shop.ok("publishSite", {"at": typed})
        assert (await shown(shop, made))["at"] == f"{moment}:00+00:00"
    assert made["schedule"].endswith("at 02:30 (Europe/Paris, UTC+0200).")
    for args, why in [
        ({"at": f"{last_sunday(3)}T02:30"}, "skip 02:30"),
        ({"at": f"{YEAR}-02-30T09:00"}, "real date"),
        ({"at": "tomorrow"}, "real date"),
        ({"at": ""}, "real date"),
        ({"at": "2020-01-01T09:00"}, "in the past"),
        ({"until": "0001-01-01"}, "in the past"),
        ({"at": "9999-12-31"}, "years away"),
        ({"at": in_days(2), "until": in_days(1)}, "later than"),
    ]:
        for is_dry in (True, False):
            assert why in await shop.refused("invalid", "publishSite", args | {"dryRun": is_dry})
    assert await live(shop, "setup/web", "timeZone") is None


async def test_a_stale_review_a_present_conflict_and_no_work_make_no_release(shop):
    assert "nothing to publish" in await shop.refused("invalid", "publishSite", {"at": in_days(1)})
    await shop.write(ABOUT, {"title": "Reviewed"})
    review = await shop.ok("publishSite", {"dryRun": True})
    await shop.write(ABOUT, {"title": "Not reviewed"})
    await shop.refused("conflict", "publishSite", {"at": in_days(1), "reviewId": review["reviewId"]})
    await shop.write(ABOUT, {"title": "Written live"}, env="prod")
    assert ABOUT in await shop.refused("conflict", "publishSite", {"at": in_days(1)})
    assert (await shop.ok("listReleases", {"ended": True}))["releases"] == []
    await schedule(shop, force=True)
    await on_day(shop, 1)
    assert (await live(shop), await waiting(shop)) == ("Not reviewed", 0)


@pytest.mark.parametrize("meanwhile", ["newer", "written live", "address taken"])
async def test_a_conflict_leaves_it_whole_and_tells_the_owner(storage_env, meanwhile, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 1)
    async with running_mail_server() as smtp, running_install(storage_env | smtp.env) as shop:
        await shop.write("setup/web", {"notify": ["studio@example.com"]}, env="prod")
        await shop.write(ABOUT, {"title": "Scheduled"})
        await shop.write(NEW, {"title": "Salt & pepper"})
        await price(shop, 5)
        made = await schedule(shop, force=meanwhile == "written live")
        if meanwhile == "newer":
            await shop.write(ABOUT, {"title": "Newer"})
            await publish(shop, ABOUT)
        elif meanwhile == "written live":
            await shop.write(ABOUT, {"title": "Newer"}, env="prod")
        else:
            await shop.write("en/pages/other", {"title": "Other", "slug": "new"}, env="prod")
        before = await shop.everything("prod"), await waiting(shop)
        for _ in range(2):
            await on_day(shop, 1)
        assert (await shop.everything("prod"), await waiting(shop)) == before
        (release,) = (await shop.ok("listReleases"))["releases"]
        assert (release["status"], release["needsAttention"]) == ("failed", True)
        assert release["conflicts"][0]["path"] == (NEW if meanwhile == "address taken" else ABOUT)
        ((to, mail),) = smtp.inbox
        assert (to, mail["Subject"]) == (
            ["studio@example.com"],
            "Galet: a scheduled release was not published",
        )
        assert "Salt &amp; pepper" in mail.get_body(["html"]).get_content()
        await shop.api("/project/releases/dismiss", releaseId=made["releaseId"])
        assert (await shop.ok("listReleases"))["releases"] == []


async def test_newer_work_that_holds_it_stays_and_the_owner_hears_that_it_will_not_end(shop):
    await shop.write(ABOUT, {"title": "Scheduled"})
    made = await schedule(shop, 1, 2)
    await shop.write(ABOUT, {"slug": "newer"})
    await publish(shop)
    before = await shop.everything("prod")
    await on_day(shop, 1)
    assert (await shop.everything("prod"), await waiting(shop)) == (before, 0)
    assert "live already" in (await shown(shop, made))["problem"]


@pytest.mark.parametrize("how", ["deleted", "undone"])
async def test_it_brings_back_what_was_published_by_mistake_but_not_what_was_deleted(shop, how):
    await shop.write(NEW, {"title": "New"})
    made = await schedule(shop)
    early = await publish(shop)
    if how == "undone":
        await undo(shop, early)
    else:
        await shop.ok("deleteStoreDocument", {"path": NEW})
        await publish(shop)
    await on_day(shop, 1)
    outcome = await live(shop, NEW), (await shown(shop, made))["status"]
    assert outcome == (("New", "published") if how == "undone" else (None, "failed"))


@pytest.mark.parametrize(("days", "status"), [((1, 2), "published"), ((2, 1), "failed")])
async def test_of_two_releases_of_one_document_the_newer_revision_stays(shop, days, status):
    await price(shop, 8)
    first = await schedule(shop, days[0])
    await price(shop, 6)
    await schedule(shop, days[1])
    await on_day(shop, 2)
    assert (await sold_at(shop, "en"), await sold_at(shop, "fr"), await waiting(shop)) == (6, 6, 0)
    assert (await shown(shop, first))["status"] == status


@pytest.mark.parametrize(
    ("spans", "prices"), [((1, 2, 2, 4), [8, 6, 6]), ((1, 3, 2, 4), [8, 6, 6]), ((1, 4, 2, 3), [8, 6, 8])]
)
async def test_sales_that_follow_or_overlap_end_at_the_first_price(shop, spans, prices):
    before = await sold_at(shop, "fr")
    await price(shop, 8)
    await schedule(shop, *spans[:2])
    await price(shop, 6)
    await schedule(shop, *spans[2:])
    for day, expected in enumerate([*prices, before], 1):
        await on_day(shop, day)
        assert await sold_at(shop, "fr") == expected
    assert (await shop.ok("listReleases"))["releases"] == []


async def test_one_that_is_reviewed_during_a_sale_goes_after_it_without_the_sale(shop):
    before = await sold_at(shop, "en")
    await price(shop, 8)
    await shop.write(ABOUT, {"title": "Sale"})
    await schedule(shop, None, 1)
    await shop.write(MUG, {"summary": "Next"})
    await shop.write(ABOUT, {"title": "Next"})
    await schedule(shop, 2)
    await on_day(shop, 2)
    assert (await sold_at(shop, "en"), await live(shop, MUG, "summary"), await live(shop)) == (
        before,
        "Next",
        "Next",
    )


async def test_one_that_was_undone_by_hand_ends_quietly_and_one_that_was_edited_says_so(shop):
    await shop.write(NEW, {"title": "Sale"})
    undone = await schedule(shop, None, 1)
    await undo(shop, undone)
    await shop.write(ABOUT, {"title": "Sale"})
    edited = await schedule(shop, None, 1, paths=[ABOUT])
    await shop.write(ABOUT, {"title": "Newer"})
    await publish(shop, ABOUT)
    await on_day(shop, 1)
    assert (await live(shop, NEW), await live(shop)) == (None, "Newer")
    (release,) = (await shop.ok("listReleases"))["releases"]
    assert (release["releaseId"], release["conflicts"][0]["keys"]) == (edited["releaseId"], ["title"])


async def test_a_tick_after_both_times_publishes_nothing(shop):
    await shop.write(NEW, {"title": "Missed"})
    made = await schedule(shop, 1, 2)
    await on_day(shop, 3)
    assert "end had passed" in (await shown(shop, made))["problem"]
    assert [each["env"] for each in (await shop.ok("listChanges"))["changes"]] == ["demo"]


async def test_a_maker_who_has_left_publishes_nothing_but_what_is_live_still_ends(shop):
    ada = await shop.token("owner", "ada")
    await shop.write(NEW, {"title": "Sale"})
    await schedule(shop, None, 2, ada)
    await shop.write(ABOUT, {"title": "Never"})
    made = await schedule(shop, 1, None, ada)
    assert await status_for(shop, "editor", "/project/publish", at=in_days(1)) == 403
    await shop.api("/admin/members/remove", subject="ada")
    await on_day(shop, 2)
    assert "may no longer publish" in (await shown(shop, made))["problem"]
    assert (await live(shop, NEW), await live(shop) == "Never") == (None, False)


async def test_a_release_or_only_its_end_is_cancelled(shop):
    made = {}
    for name in ("never", "stays", "kept"):
        await shop.write(f"en/pages/{name}", {"title": name})
        made[name] = {"releaseId": (await schedule(shop, 1, 2, paths=[f"en/pages/{name}"]))["releaseId"]}
    assert await status_for(shop, "editor", "/project/releases/cancel", **made["never"]) == 403
    await shop.ok("cancelRelease", made["never"])
    await shop.ok("cancelRelease", made["stays"] | {"onlyUntil": True})
    await on_day(shop, 1)
    await shop.ok("cancelRelease", made["kept"])
    await on_day(shop, 2)
    assert [await status_at(shop, f"/{name}") for name in made] == [404, 200, 200]
    await shop.refused("conflict", "cancelRelease", made["stays"])
    await shop.refused("not_found", "cancelRelease", {"releaseId": "rel_0"})


@pytest.mark.parametrize("families", [1, 50])
async def test_a_kill_at_any_commit_publishes_and_takes_back_once(store, monkeypatch, families):
    monkeypatch.setattr(batches, "BATCH_FAMILIES", families)
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0)
    paths = ["en/pages/a", "en/pages/b"]
    call = store.backend.core.acting_as(OPERATOR)
    for commits in count():
        for path in paths:
            await store.write(path, {"title": "Sale"})
        made = await schedule(store, 1, 2)
        kills = 0
        for day, expected in ((1, "Sale"), (2, None)):
            with killed_after(store, commits) as refused, suppress(Killed):
                await take_due_steps(call, store.store, time.time() + day * DAY)
            kills += len(refused)
            assert await status_at(store, "/a") == await status_at(store, "/b")
            await on_day(store, day)
            assert [await live(store, path) for path in paths] == [expected] * 2
        release = await shown(store, made)
        assert (release["status"], "problem" in release) == ("takenBack", False)
        assert await waiting(store) == 0
        versions = (await store.api("/admin/versions", path=paths[0], env="prod"))["versions"]
        assert versions[0]["version"] == 2 * commits + 2
        if not kills:
            break


async def test_a_purge_reaches_a_release_and_a_link(store, tmp_path):
    await store.write(NEW, {"title": "zqxsecret"})
    await publish(store)
    await store.write(NEW, {"slug": "moved"}, env="prod")
    await store.write(NEW, {"title": "zqxsecret again"})
    await store.write(ABOUT, {"title": "About"})
    made = await schedule(store)
    client = Client(store, (await store.ok("shareChanges"))["url"])
    assert "zqxsecret" in (await client.review()).text
    await store.ok("deleteStoreDocument", {"path": NEW})
    await store.ok("publishSite", {"paths": [NEW], "force": True})
    await purge(store, NEW)
    assert files_holding(tmp_path, "zqxsecret") == []
    page = (await client.review()).text
    assert "About" in page
    assert "zqxsecret" not in page
    await on_day(store, 1)
    assert ("purged" in (await shown(store, made))["problem"], await live(store)) == (True, None)


async def test_a_restored_store_keeps_its_releases_but_not_its_links(shop, tmp_path):
    ada = await shop.token("owner", "ada")
    await shop.write(NEW, {"title": "Sale"})
    await schedule(shop, None, 1)
    await shop.write(ABOUT, {"title": "Missed"})
    missed = await schedule(shop, 2 / DAY)
    await shop.write("store/sample", {"name": "Renamed"})
    await schedule(shop, 1, None, ada, paths=["store/sample"])
    await shop.ok("shareChanges")
    await back_up(shop, tmp_path / "backup.zip")
    await asyncio.sleep(2)
    copy, _ = await restore(shop, tmp_path / "backup.zip", "copy")
    assert (await live(copy, NEW), (await copy.ok("listSharedLinks"))["links"]) == ("Sale", [])
    await on_day(copy, 1)
    assert (await live(copy, NEW), await live(copy, "store/copy", "name")) == (None, "Renamed")
    assert "restored" in (await shown(copy, missed))["problem"]
    assert (await live(shop), await live(copy) == "Missed") == ("Missed", False)


async def test_an_agent_asks_on_a_card_that_says_when(chat, fake):
    await chat.write("setup/web", {"timeZone": "Asia/Tokyo"})
    await publish(chat)
    await chat.write(NEW, {"title": "Our team"})
    fake.play(Reply(calls=[Call("publishSite", {"at": f"{YEAR}-03-01T09:00"})]), Reply("Scheduled."))
    asked = await chat.turn("Publish it in March")
    assert f"1 March {YEAR} at 09:00 (Asia/Tokyo)" in asked.card["title"]
    assert "Our team" in asked.card["title"]
    assert (await chat.ok("listReleases"))["releases"] == []
    await chat.write(ABOUT, {"title": "Not on the card"})
    await chat.turn(**answer(asked, "allow"))
    (release,) = (await chat.ok("listReleases"))["releases"]
    assert release["summary"] == "New page: Our team."
    for name, args in (("cancelRelease", {"releaseId": release["releaseId"]}), ("shareChanges", {})):
        fake.play(Reply(calls=[Call(name, args)]))
        card = (await chat.turn("Go on", approval={"mode": "auto"})).card
        assert "Our team" in str(card)
    assert (await chat.ok("listReleases"))["releases"] == [release]
    assert (await chat.ok("listSharedLinks"))["links"] == []


async def test_the_command_schedules_lists_shares_and_cancels(shop, tmp_path):
    command = Command(tmp_path, {"STOREWRIGHT_URL": shop.url, "STOREWRIGHT_TOKEN": OWNER})

    async def run(*words):
        return await asyncio.to_thread(command, *words)

    await shop.write(NEW, {"title": "Our team"})
    assert "Goes live on" in await run("publish", "--at", in_days(1), "--yes")
    release_id, status, *_ = (await run("release", "list")).split()
    assert status == "scheduled"
    assert "Our team" in await run("review", "--release", release_id)
    assert (
        "Our team"
        in (await Client(shop, (await run("release", "preview", release_id)).strip()).review()).text
    )
    client = Client(shop, (await run("link", "create", "--release", release_id)).split()[-1])
    await run("link", "withdraw", (await run("link", "list")).split()[0])
    assert (await client.review()).status_code == 403
    assert "cancelled" in await run("release", "cancel", release_id)


@pytest.mark.parametrize("batch", [1, 50])
async def test_the_next_publish_does_not_bring_an_ended_sale_back(shop, monkeypatch, batch):
    monkeypatch.setattr(batches, "BATCH_FAMILIES", batch)
    before = await sold_at(shop, "en")
    await price(shop, 5)
    await shop.write(NEW, {"title": "Sale"})
    for name in ("sale.css", "shared.css"):
        await shop.ok("writeStoreFile", {"path": f"files/{name}", "content": "a{}"})
    await schedule(shop, 1, 2)
    link = {"type": "html", "value": '<p><a href="/files/shared.css">Styles</a></p>'}
    await shop.write(ABOUT, {"body": link})
    await on_day(shop, 1)
    await shop.write(MUG, {"summary": "Later work"})
    await on_day(shop, 2)
    discarded = (await shop.ok("listChanges"))["changes"][0]
    assert discarded["title"].startswith("Took out of the working copy")

    published = {change["path"] for change in (await publish(shop))["changes"]}
    assert published == {MUG, ABOUT, "files/shared.css"}
    assert (await sold_at(shop, "en"), await sold_at(shop, "fr"), await live(shop, NEW)) == (
        before,
        before,
        None,
    )
    await undo(shop, discarded)
    await publish(shop)
    assert (await sold_at(shop, "fr"), await live(shop, NEW)) == (5, "Sale")


async def test_a_sale_stays_in_the_working_copy_until_its_last_release_ends(shop):
    before = await sold_at(shop, "en")
    await price(shop, 5)
    await schedule(shop, 1, 2)
    await schedule(shop, 3, 4)
    assert len((await shop.ok("restoreStore", {"to": "live", "dryRun": True}))["scheduled"]) == 2
    for day, sold, unpublished in [(1, 5, 0), (2, before, 2), (3, 5, 0), (4, before, 0)]:
        await on_day(shop, day)
        assert (await sold_at(shop, "en"), await waiting(shop)) == (sold, unpublished)


async def test_a_sale_that_was_undone_early_leaves_the_working_copy_at_its_end(shop):
    await price(shop, 5)
    await undo(shop, await schedule(shop, None, 1))
    await on_day(shop, 1)
    assert await waiting(shop) == 0
