"""An import survives a kill, and is one change however it is resumed."""

import asyncio
import json
import threading
from itertools import count

import pytest

from storewright.core.editions.head import head_in, read_head
from storewright.core.space import Space
from storewright.storage.records import Put
from tests.fakes.providers import Call, Reply
from tests.support.command import Command
from tests.support.due import tick
from tests.support.importing import blog, catalogue, imported, sample, uploaded
from tests.support.install import OWNER
from tests.support.marks import on_both_back_ends
from tests.support.material import picture
from tests.support.script import AUTO, step

COLLECTIONS = ("pages", "products", "posts")
IDLE = 100


class Killed(Exception):
    pass


class Killer:
    """Lets an import make `left` commits. The next is lost or, if `late`, only its answer is."""

    def __init__(self, install, monkeypatch):
        self.left = None
        self.late = False
        commit = install.backend.documents.commit

        async def dying(writes):
            is_imports = any(isinstance(each, Put) and each.key.shelf.kind == "jobs" for each in writes)
            if self.left is None or not is_imports:
                return await commit(writes)
            if self.left == 0:
                self.left = None
                if self.late:
                    await commit(writes)
                raise Killed
            records = await commit(writes)
            self.left -= 1
            return records

        monkeypatch.setattr(install.backend.documents, "commit", dying)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("storewright.ai.tools.importing.job.MAX_STEPS", 2)


@pytest.fixture
def one_batch_a_call(monkeypatch):
    monkeypatch.setattr("storewright.ai.tools.importing.tool._SECONDS_PER_CALL", 0)


async def whole(shop):
    redirects = (await shop.api("/admin/list", path="redirects", limit=200))["documents"]
    return await shop.everything(collections=COLLECTIONS) | {
        each["path"]: each["values"] for each in redirects
    }


async def running(shop):
    return (await shop.api("/project/jobs/list"))["jobs"]


async def products(store):
    return len((await store.api("/admin/list", path="en/products", limit=200))["documents"])


async def newest_change(shop):
    return (await shop.ok("listChanges"))["changes"][0]["changeId"]


@on_both_back_ends
async def test_a_kill_at_each_commit_leaves_one_change_that_undoes_it_all(shop, web, monkeypatch):
    for at in range(3):
        web.add(f"/{at}.png", picture((8, 8 + at)), "image/png")
    path = await uploaded(shop, blog(4, body=f'<img src="http://{web.address}/{{at}}.png">'), "blog.xml")
    before = await whole(shop)
    (expected,) = await imported(shop, path)
    after = await whole(shop)
    assert (expected["created"], expected["filesCopied"], len(expected["failedImages"])) == (4, 3, 1)
    await shop.ok("undoChange", {"changeId": expected["changeId"]})
    killer = Killer(shop, monkeypatch)

    for number in count():
        killer.left, killer.late = divmod(number, 2)
        if (await shop.tool("importContent", {"path": path}))["ok"]:
            break
        jobs = await running(shop)
        if jobs and number % 3 == 0:
            await tick(shop, after=IDLE)
        elif await whole(shop) != after:
            (report,) = await imported(shop, path)
            assert report == expected | {"changeId": report["changeId"]}
        assert (await running(shop), await whole(shop)) == ([], after)
        change = jobs[0]["changeId"] if jobs else await newest_change(shop)
        assert (await shop.ok("undoChange", {"changeId": change}))["conflicts"] == []
        assert await whole(shop) == before
    # The structure, two batches, each with its files, and the feed's redirect.
    assert number == 2 * 6


async def test_the_same_command_goes_on_with_the_same_change(store, tmp_path, monkeypatch):
    rows = sample("shopify-snowdevil.csv")
    (tmp_path / "shop.csv").write_bytes(rows)
    before = await whole(store)
    command = Command(tmp_path, {"STOREWRIGHT_URL": store.url, "STOREWRIGHT_TOKEN": OWNER})
    words = ("import", "shop.csv", "--no-images", "--store", store.store)
    # The command's own batches are large, so core is made to take only the start of each.
    monkeypatch.setattr("storewright.storage.sizes.MAX_COMMIT_BYTES", 2**20)
    Killer(store, monkeypatch).left = 3
    await asyncio.to_thread(command, *words, status=1)
    (job,) = await running(store)
    assert 0 < job["done"] < job["total"] == 278
    # The server has no copy of the file.
    await tick(store, after=IDLE)
    assert await running(store) == [job]
    report = json.loads(await asyncio.to_thread(command, *words))
    assert (report["created"], report["changeId"]) == (278, job["changeId"])
    await store.ok("undoChange", {"changeId": report["changeId"]})
    assert await whole(store) == before


async def test_the_tick_waits_for_a_live_runner_and_a_cursor_then_gives_the_rest_of_the_report(
    store, one_batch_a_call
):
    path = await uploaded(store, catalogue(7))
    first = await store.ok("importContent", {"path": path})
    await tick(store, after=30)
    assert await products(store) == 2
    await tick(store, after=IDLE)
    last = await store.ok("importContent", {"path": path, "cursor": first["cursor"]})
    assert (first["created"] + last["created"], last["changeId"], "cursor" in last) == (
        7,
        first["changeId"],
        False,
    )
    assert (await store.ok("readStock", {"product": "n6"}))["stock"] == {"Cup-6": 5}


async def test_two_runners_count_each_entry_once(store):
    path = await uploaded(store, catalogue(9))
    one, other = await asyncio.gather(*(store.ok("importContent", {"path": path}) for _ in range(2)))
    assert (one, one["created"]) == (other, 9)


@pytest.mark.parametrize("ending", ["stopped", "undone"])
async def test_an_import_that_was_ended_is_not_resumed(store, one_batch_a_call, ending):
    path = await uploaded(store, catalogue(7))
    first = await store.ok("importContent", {"path": path})
    if ending == "stopped":
        await store.api("/project/jobs/stop", jobId=(await running(store))[0]["jobId"])
    else:
        await store.ok("undoChange", {"changeId": first["changeId"]})
    await tick(store, after=IDLE)
    assert "stopped" in await store.refused(
        "conflict", "importContent", {"path": path, "cursor": first["cursor"]}
    )
    assert await products(store) == (2 if ending == "stopped" else 0)
    afresh = (await imported(store, path))[-1]
    assert (await products(store), afresh["changeId"] == first["changeId"]) == (7, False)


@pytest.mark.parametrize("is_removed", [False, True])
async def test_the_tick_acts_as_the_starter_while_they_have_the_right(store, one_batch_a_call, is_removed):
    token = await store.token("designer")
    path = await uploaded(store, catalogue(7))
    await store.ok("importContent", {"path": path}, token=token)
    (job,) = await running(store)
    if is_removed:
        await store.api("/admin/members/remove", subject="the-designer")
    await tick(store, after=IDLE)
    ended = await store.api("/project/jobs/read", jobId=job["jobId"])
    assert (ended["status"], await products(store)) == (("failed", 2) if is_removed else ("done", 7))


async def test_stopping_a_turn_stops_its_import(chat, fake, one_batch_a_call):
    path = await uploaded(chat, catalogue(7))
    fake.play(step(Call("importContent", {"path": path})), Reply("Going on", hold=threading.Event()))
    async with chat.open_turn("Import it", approval=AUTO) as events:
        async for _, event in events:
            if "sessionId" in event:
                session = event["sessionId"]
            if event["type"] == "text":
                await chat.send("POST", f"/agent/demo/sessions/{session}/stop")
    await tick(chat, after=IDLE)
    assert (await running(chat), await products(chat)) == ([], 2)


async def test_a_large_import_ends_with_a_fresh_snapshot(store, monkeypatch):
    monkeypatch.setattr("storewright.core.importing.routes._ENTRIES_A_SNAPSHOT", 5)
    await imported(store, await uploaded(store, catalogue(5)))
    head = head_in(await read_head(store.backend.documents, Space(store.store, "demo")))
    assert head["latest"] in [snapshot["point"] for snapshot in head["snapshots"]]
