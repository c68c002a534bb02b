import asyncio
import sys
import time
from types import SimpleNamespace

import pytest

from storewright.core.due import claims, runs
from storewright.core.due import tick as ticking
from storewright.core.due.kinds import KINDS, Kind
from storewright.core.due.records import due_key, due_put
from storewright.core.due.runs import STORES
from storewright.storage.records import Delete, Put, get
from storewright.web.admin import tick as served
from tests.fakes.issuer import new_key, running_issuer
from tests.support.due import due_work, tick
from tests.support.install import running_install
from tests.support.marks import on_both_back_ends
from tests.support.waiting import until

DAY = 86_400


@pytest.fixture
def kind(monkeypatch):
    """Makes the function the handler of the kind with its name. No other kind is for every store."""
    for name in [name for name, each in KINDS.items() if each.for_every_store]:
        monkeypatch.delitem(KINDS, name)

    def register(handle, **options):
        monkeypatch.setitem(sys.modules, f"storewright.{handle.__name__}", SimpleNamespace(handle=handle))
        monkeypatch.setitem(KINDS, handle.__name__, Kind(handle.__name__, **options))

    return register


async def note(install, kind, names=("one",), store="plain", after=0):
    puts = [due_put(kind, store, time.time() + after, {}, str(name)) for name in names]
    await install.backend.documents.commit(puts)


@on_both_back_ends
async def test_ticks_at_once_do_each_piece_once_and_none_early(store, kind):
    done = []

    @kind
    async def work(call, due):
        done.append(due.name)

    await note(store, "work", range(6))
    await note(store, "work", ["later"], after=600)
    await asyncio.gather(*(tick(store) for _ in range(3)))
    assert sorted(done) == list("012345")
    await tick(store, after=601)
    assert (done[6:], await due_work(store, "work")) == (["later"], [])


async def test_a_killed_ticks_work_is_done_when_its_lease_ends(store, kind):
    attempts = []

    @kind
    async def work(call, due):
        attempts.append(due.attempt)

    await note(store, "work")
    documents = store.backend.documents
    record = await get(documents, due_key("work", "plain", "one"))
    killed = await claims.Claim.take(documents, time.time, KINDS["work"], record)
    await tick(store, after=claims.LEASE_SECONDS - 5)
    assert attempts == []
    await tick(store, after=claims.LEASE_SECONDS + 1)
    await killed.retry_later("It was only stalled.")
    assert (attempts, await due_work(store, "work")) == ([2], [])


async def test_a_long_run_keeps_its_lease_and_work_noted_meanwhile_runs_after_it(store, kind, monkeypatch):
    monkeypatch.setattr(runs, "LEASE_SECONDS", 0.04)
    may_end = asyncio.Event()
    seen = []

    @kind
    async def work(call, due):
        seen.append(due.args)
        await may_end.wait()

    async def leased_until():
        return (await due_work(store, "work"))[0]["lease"]["until"]

    await note(store, "work")
    first = asyncio.create_task(tick(store))
    await until(lambda: seen)
    at_first = await leased_until()

    async def is_renewed():
        return await leased_until() > at_first

    await until(is_renewed)

    async def note_again():
        record = await get(store.backend.documents, due_key("work", "plain", "one"))
        await store.backend.documents.commit([due_put("work", "plain", 0, {"again": True}, "one", record)])

    await claims.retrying(note_again)
    await tick(store)
    assert seen == [{}]
    may_end.set()
    await first
    assert (seen, await due_work(store, "work")) == ([{}, {"again": True}], [])


async def test_a_failure_is_retried_ever_later_and_then_shown_to_the_operator(store, kind, caplog):
    times = []

    async def work(call, due):
        times.append(round(due.now - time.time()))
        raise KeyError("ada@example.com")

    kind(work, attempts=3)
    await note(store, "work")
    for after in (0, 8, 11, 28, 32, DAY):
        await tick(store, after)
    assert times == [0, 11, 32]
    (failing,) = (await store.send("POST", "/admin/due/status", {})).json()["failing"]
    assert (failing["storeId"], failing["givenUp"], failing["error"][:8]) == ("plain", True, "KeyError")
    assert ("was given up" in caplog.text, "ada@" in caplog.text + failing["error"]) == (True, False)
    assert (await store.send("POST", "/admin/due/retry", {})).json() == {"retried": 1}
    await tick(store)
    assert len(times) == 4


async def test_a_slow_backlog_holds_up_no_other_kind_or_store(store, kind, monkeypatch):
    monkeypatch.setattr(ticking, "_OLDEST", 30)
    await store.api("/project/stores/create", storeId="other")
    may_end = asyncio.Event()
    done = []

    @kind
    async def work(call, due):
        if due.store_id == "plain":
            await may_end.wait()
        done.append(due.store_id)

    @kind
    async def quick(call, due):
        done.append("quick")

    await note(store, "work", range(40))
    await note(store, "work", store="other")
    await note(store, "quick")
    running = asyncio.create_task(tick(store))
    await until(lambda: sorted(done) == ["other", "quick"])
    may_end.set()
    await running
    assert done.count("plain") == 40


async def test_a_tick_starts_nothing_past_its_budget_and_unfinished_work_waits_for_the_next(store, kind):
    ran = []

    @kind
    async def work(call, due):
        ran.append(due.name)
        return due.now

    await note(store, "work")
    await tick(store, budget=0)
    assert ran == []
    for _ in range(2):
        await tick(store)
    assert ran == ["one", "one"]


async def test_a_restoring_stores_work_waits_and_a_deleted_stores_is_dropped(store, kind):
    ran = []

    @kind
    async def work(call, due):
        ran.append(due.store_id)

    documents = store.backend.documents
    (record,) = await documents.commit([Put(STORES.key("half"), {"restoring": "x"})])
    await note(store, "work", store="half")
    await tick(store)
    assert len(await due_work(store, "work")) == 1
    await documents.commit([Delete(record)])
    await tick(store, after=61)
    assert (ran, await due_work(store, "work")) == ([], [])


@on_both_back_ends
async def test_a_kind_for_every_store_needs_no_noting(store, kind, monkeypatch):
    monkeypatch.setattr("storewright.core.due.rounds._STORES_AT_ONCE", 1)
    ran = []

    async def once(call, due):
        ran.append(("once", due.store_id))

    async def daily(call, due):
        ran.append(("daily", due.store_id))
        return due.now + DAY

    await tick(store)
    kind(once, for_every_store=True)
    kind(daily, for_every_store=True)
    await tick(store)
    assert sorted(ran) == [("daily", "plain"), ("once", "plain")]
    await store.api("/project/stores/create", storeId="second")
    await tick(store, after=3601)
    assert sorted(ran[2:]) == [("daily", "second"), ("once", "second")]
    await tick(store, after=2 * DAY)
    assert sorted(ran[4:]) == [("daily", "plain"), ("daily", "second")]


async def test_an_idle_tick_is_one_query(store, kind, monkeypatch):
    await store.api("/admin/tick")
    documents = store.backend.documents
    asked = []

    def counting(name, method):
        def counted(*args):
            asked.append(name)
            return method(*args)

        return counted

    for name in ("get_many", "query", "count", "commit"):
        monkeypatch.setattr(documents, name, counting(name, getattr(documents, name)))
    assert (await store.api("/admin/tick"), asked) == ({"done": 0, "failed": 0}, ["query"])


async def test_the_operator_is_told_when_the_tick_has_stopped(store):
    async def status():
        return (await store.send("POST", "/admin/due/status", {})).json()

    await tick(store, after=-3600)
    assert ((await status())["isTicking"], (await status())["late"] > 0) == (False, True)
    await tick(store)
    assert ((await status())["isTicking"], (await status())["late"]) == (True, 0)


async def test_a_process_that_ticks_by_itself_hands_its_work_back_when_it_stops(store, kind, monkeypatch):
    monkeypatch.setattr(ticking, "_STOPPING_SECONDS", 0)
    monkeypatch.setattr(ticking, "_LOOK_EVERY_SECONDS", 0.01)
    attempts = []

    @kind
    async def work(call, due):
        attempts.append(due.attempt)
        if len(attempts) == 1:
            await asyncio.Event().wait()

    async with served.ticker_of(store.backend).ticking():
        await note(store, "work", after=0.05)
        await until(lambda: attempts)
    await tick(store)
    assert attempts == [1, 1]


async def test_a_process_can_leave_a_kind_to_others(store, kind):
    @kind
    async def work(call, due):
        pass

    await note(store, "work")
    await served.ticker_of(store.backend, leaves=["work"]).tick()
    assert [each["attempts"] for each in await due_work(store, "work")] == [0]


async def test_the_schedulers_token_opens_the_tick_and_nothing_else(storage_env, monkeypatch):
    account = "tick@shop.iam.gserviceaccount.com"
    with running_issuer() as google:
        monkeypatch.setattr(served, "GOOGLE", google.url)
        async with running_install(
            storage_env | {"STOREWRIGHT_TICK_ACCOUNT": account}, store="plain"
        ) as store:

            async def status(token, path="/admin/tick"):
                return (await store.send("POST", path, token=token)).status_code

            claimed = {"aud": f"{store.url}/admin/tick", "email": account}
            assert await status(google.id_token(**claimed)) == 200
            assert await status(google.id_token(**claimed), "/project/stores/list") == 401
            assert await status(google.id_token(**claimed), "/admin/tick/hurry") == 401
            assert await status(google.id_token(**claimed | {"email": "ada@example.com"})) == 403
            assert await status(google.id_token(**claimed | {"aud": "another"})) == 401
            assert await status(google.id_token(new_key(), **claimed)) == 401
            assert (await status(await store.token("owner")), await status(None)) == (403, 401)
