"""A commit is applied once, and its sender is told the truth, whatever becomes of Firestore's answer."""

import asyncio

import pytest

from storewright.errors import ApiError
from storewright.storage import firestore_commits
from storewright.storage.guarded import GuardedStore
from storewright.storage.records import Contended, Delete, Put, Query, Shelf, get, retrying
from tests.core.commerce.test_checkout import BOWL, buy, left, orders
from tests.fakes.firestore import Refusal, arrives_twice, fails, loses_answer
from tests.fakes.providers import Reply
from tests.support import services
from tests.support.marks import on_firestore
from tests.support.script import AUTO, step, write

pytestmark = on_firestore

KEY = Shelf("things", "a").key("one")
FAULTS = {
    "unavailable": loses_answer(),
    "deadline": loses_answer(code="DEADLINE_EXCEEDED"),
    "internal": loses_answer(code="INTERNAL"),
    "sent twice": arrives_twice,
    "never arrived": fails("UNAVAILABLE"),
    "aborted": fails("ABORTED"),
    "exhausted": fails("RESOURCE_EXHAUSTED"),
}


async def increment(documents):
    async def attempt():
        old = await get(documents, KEY)
        await documents.commit([Put(KEY, {"n": old.data["n"] + 1 if old else 1}, old)])

    await retrying(attempt)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("guarded", [False, True])
async def test_each_kind_of_write_succeeds_once(documents, firestore, fault, guarded):
    async def commit(write):
        store = GuardedStore(documents)
        if guarded:
            await get(store, KEY.shelf.key("beside"))
        firestore.on_commit(FAULTS[fault])
        return await store.commit([write])

    (created,) = await commit(Put(KEY, {"n": 1}))
    (replaced,) = await commit(Put(KEY, {"n": 2}, created))
    assert await get(documents, KEY) == replaced
    await commit(Delete(replaced))
    assert await get(documents, KEY) is None


async def test_success_is_known_after_someone_else_has_overwritten_it(documents, firestore):
    firestore.on_commit(loses_answer(meanwhile=lambda: increment(documents)))
    await increment(documents)
    assert (await get(documents, KEY)).data == {"n": 2}


async def test_its_version_is_then_stale(documents, firestore):
    firestore.on_commit(loses_answer(meanwhile=lambda: increment(documents)))
    (ours,) = await documents.commit([Put(KEY, {"n": 1})])
    with pytest.raises(Contended):
        await documents.commit([Delete(ours)])


async def test_someone_else_s_delete_is_not_taken_for_ours(documents, firestore):
    (record,) = await documents.commit([Put(KEY, {})])

    async def overtaken(apply):
        await documents.commit([Delete(record)])
        raise Refusal("UNAVAILABLE", "Connection reset.")

    firestore.on_commit(overtaken)
    with pytest.raises(Contended):
        await documents.commit([Delete(record)])


async def test_a_commit_that_was_given_up_cannot_arrive_later(documents, firestore):
    delayed = []

    async def delay(apply):
        delayed.append(apply)
        raise Refusal("DEADLINE_EXCEEDED", "Deadline exceeded.")

    firestore.on_commit(delay)
    (record,) = await documents.commit([Put(KEY, {})])
    await documents.commit([Delete(record)])
    with pytest.raises(Refusal):
        await delayed[0]()
    assert await get(documents, KEY) is None


async def test_endless_aborts_are_no_lost_race(documents, firestore, monkeypatch):
    monkeypatch.setattr(firestore_commits, "_TRIES", 3)
    firestore.on_commit(*[fails("ABORTED")] * 3)
    with pytest.raises(ApiError, match="Nothing was saved") as refusal:
        await documents.commit([Put(KEY, {})])
    assert refusal.value.code == "unavailable"


async def test_a_service_s_state_counts_and_adds_once(store, firestore):
    code = 'return Response.json([await env.state.increment("n"), await env.state.add("new", 1)]);'
    await services.publish(store, code)
    firestore.on_commit(loses_answer(), loses_answer(), kind="serviceState")
    assert (await services.call(store))["body"] == [1, True]


async def test_stock_is_taken_and_given_back_once(shop, firestore):
    await shop.ok("setStock", BOWL | {"count": 5}, env="prod")
    firestore.on_commit(loses_answer(), kind="stock")
    assert (await buy(shop, 2)).is_success
    assert await left(shop) == 3
    (order,) = await orders(shop)
    firestore.on_commit(loses_answer(meanwhile=lambda: buy(shop)), kind="stock")
    await shop.api("/project/orders/status", id=order["id"], status="cancelled")
    assert await left(shop) == 4


async def test_a_turn_keeps_its_lease_and_is_charged_once(chat, firestore, fake):
    fake.play(step(write("a")), step(write("b")), Reply("Done."))
    firestore.on_commit(*[loses_answer(), fails("ABORTED"), arrives_twice] * 2, kind="sessions")
    firestore.on_commit(loses_answer(), kind="wallets")
    turn = await chat.turn("Go", approval=AUTO)
    assert (turn.ending["status"], turn.text) == ("done", "Done.")
    balance = (await chat.api("/project/wallet/read"))["balanceUsd"]
    assert balance == pytest.approx(-turn.ending["usage"]["costUsd"])


async def test_a_new_store_does_not_find_itself_in_the_way(store, firestore):
    firestore.on_commit(loses_answer())
    assert (await store.api("/project/stores/create", storeId="new"))["storeId"] == "new"


async def test_a_guarded_commit_that_fails_or_is_cancelled_holds_no_lock(documents, firestore):
    arrived = asyncio.Event()

    async def hang(apply):
        arrived.set()
        await asyncio.Future()

    async def guarded_commit():
        guarded = GuardedStore(documents)
        await guarded.query(Query(KEY.shelf))
        await guarded.commit([Put(KEY.shelf.key("beside"), {})])

    firestore.on_commit(fails("ALREADY_EXISTS"), hang)
    with pytest.raises(Contended):
        await guarded_commit()
    task = asyncio.create_task(guarded_commit())
    await arrived.wait()
    task.cancel()
    await asyncio.wait([task])
    firestore.calls.clear()
    await increment(documents)
    assert firestore.calls == ["BatchGetDocuments", "Commit"]


async def test_an_outcome_that_cannot_be_learnt_is_said_to_be_unknown(documents, firestore, monkeypatch):
    async def go_down():
        firestore.is_down = True

    monkeypatch.setattr(firestore_commits, "_TRIES", 2)
    firestore.on_commit(loses_answer(meanwhile=go_down))
    with pytest.raises(ApiError, match="may or may not be saved"):
        await documents.commit([Put(KEY, {})])
