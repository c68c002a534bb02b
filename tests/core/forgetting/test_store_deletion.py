"""The operator deletes a store."""

import asyncio
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace
from itertools import count

from storewright.api.rights import OPERATOR
from storewright.core.erasing import FOUND_OTHERWISE
from storewright.core.owned import OWNED
from storewright.core.space import Space
from storewright.storage.records import Put, Shelf
from tests.core.commerce.buying import buy
from tests.core.files.test_attachments import attached
from tests.core.forgetting.storage import blobs, files_holding, killed_after, stored
from tests.fakes.providers import Reply
from tests.support import services
from tests.support.command import Command
from tests.support.due import tick
from tests.support.entries import publish, status_at
from tests.support.indexes import DECLARED
from tests.support.install import OWNER, SECRETS, running_install
from tests.support.marks import on_both_back_ends
from tests.support.material import on_both_blob_stores, picture, start, upload

DELETE = "/project/stores/delete"
# The install's own, or else named by no store, of no use without a token or a chat, and soon expired.
NO_STORES = {"browserSessions", "commits", "oauth-clients", "parts", "probes", "signInLinks", "stores"}
NO_STORES |= {"editorAnswers", "editorCalls", "stops"}
# The id and the last balance outlive a store, so that restoring a backup gives back nothing that was spent.
NO_STORES |= {"closedWallets"}


def test_deletion_knows_every_kind_of_record():
    assert set(DECLARED) - NO_STORES - FOUND_OTHERWISE - set(OWNED) == set(), "Add these to core/owned.py"


def rows(data):
    with closing(sqlite3.connect(data / "storewright.db")) as db:
        return set(db.execute("SELECT shelf, id, json FROM records WHERE shelf != 'due:'"))


async def lived_in(shop):
    """Gives a member's token."""
    await shop.api("/project/stores/create", sample=True)
    token = await shop.token("owner", "ada@example.com")
    await shop.api("/admin/members/invite", subject="bob@example.com", role="editor")
    await shop.api("/project/domains/write", domains=[f"{shop.store}.example"])
    await shop.api("/project/wallet/topup", amountUsd=5)
    await upload(shop, "a.bin", shop.store.encode())
    await start(shop, "unfinished.bin", 10)
    await services.publish(shop, 'return Response.json(await env.state.increment("n"));')
    await publish(shop)
    await shop.page("/fn/s", host=f"{shop.store}.example")
    await shop.turn("Look", token=token, attachments=[attached(picture())], requestId="first")
    await shop.api("/project/backup/records")
    await shop.backend.core.catalogues.save_snapshot(Space(shop.store, "prod"))
    return token


async def test_everything_of_it_goes_and_nothing_of_a_store_whose_id_starts_alike(
    storage_env, fake, tmp_path
):
    data = tmp_path / "data"
    fake.respond = lambda request: Reply("Seen.")
    async with running_install(storage_env | fake.env("anthropic"), store=None) as install:
        shop, neighbour = replace(install, store="zqx"), replace(install, store="zqx-2")
        await lived_in(neighbour)
        await asyncio.sleep(0.3)
        before = rows(data), {file for file in (data / "blobs").rglob("*") if file.is_file()}
        await lived_in(shop)

        assert (await shop.api(DELETE, confirm="zqx"))["erased"]

        assert {row[:2] for row in rows(data) ^ before[0]} == {("stores:", "zqx"), ("closedWallets:", "zqx")}
        assert {file for file in (data / "blobs").rglob("*") if file.is_file()} == before[1]
        await tick(shop, after=200)
        assert files_holding(data, "zqx.example") == []
        assert (await neighbour.page("/", host="zqx-2.example")).status_code == 200


@on_both_back_ends
async def test_it_ends_at_once_and_its_ids_next_store_inherits_nothing(shop):
    token = await shop.token("owner", "ada")
    await shop.api("/project/wallet/topup", amountUsd=5)
    assert (await buy(shop)).is_success
    preview = (
        (await shop.api("/project/preview", address="/"))["url"].partition("localhost")[2].partition("/")[2]
    )
    upload_key = (await shop.api("/project/uploads/link"))["url"].partition("#")[2]

    async def ways_in():
        link = await shop.send("POST", "/admin/upload/drop/describe", {}, upload_key)
        member = await shop.send("POST", "/admin/read", {"storeId": "sample", "path": "en/pages/home"}, token)
        previewed = await shop.page(f"/{preview}", host="sample--demo.localhost")
        return [not each.is_error for each in (link, member, previewed)]

    assert await ways_in() == [True] * 3
    for refused, body in ((token, {"confirm": "sample"}), (OWNER, {"confirm": "other"}), (OWNER, {})):
        assert (await shop.send("POST", DELETE, {"storeId": "sample", **body}, refused)).is_client_error
    assert await status_at(shop, "/") == 200

    with killed_after(shop, 1):
        body = {"storeId": "sample", "confirm": "sample"}
        await asyncio.gather(shop.backend.core.call(OPERATOR, DELETE, body), return_exceptions=True)

    assert (await status_at(shop, "/"), await ways_in()) == (404, [False] * 3)
    assert (await buy(shop)).status_code == 404
    assert (await shop.send("POST", "/project/stores/list", {})).json() == {"stores": []}
    await tick(shop)
    assert "being deleted" in (await shop.send("POST", "/project/stores/create", {"storeId": "sample"})).text
    # As a request that was under way would.
    await shop.backend.documents.commit([Put(Shelf("bills", "sample").key("late"), {"lines": []})])
    await tick(shop, after=200)
    assert (await shop.send("POST", "/project/stores/create", {"storeId": "sample"})).status_code == 409
    await tick(shop, after=400)

    await shop.api("/project/stores/create", name="New")
    await shop.token("owner", "ada")
    assert await ways_in() == [False] * 3
    assert (await stored(shop, "bills"), await stored(shop, "customers"), await blobs(shop)) == (
        [],
        [],
        set(),
    )
    assert (await shop.api("/project/wallet/read"))["balanceUsd"] == 0
    assert (await status_at(shop, "/"), await status_at(shop, "/products/morning-mug")) == (200, 404)


@on_both_blob_stores
async def test_the_tick_finishes_it_after_a_kill_at_any_commit(store):
    for commits in count(1):
        await upload(store, "a.bin", b"a")
        await store.token("editor")
        with killed_after(store, commits) as refused:
            body = {"storeId": "plain", "confirm": "plain"}
            await asyncio.gather(store.backend.core.call(OPERATOR, DELETE, body), return_exceptions=True)
        for after in (0, 200):
            assert "failed" not in await tick(store, after=after)
        assert [kind for kind in OWNED if await stored(store, kind)] == []
        assert await blobs(store) == set()
        await store.api("/project/stores/create")
        if not refused:
            break
    assert commits > 5


async def test_writers_that_are_under_way_leave_nothing(store):
    async def writing(n):
        for each in count():
            if not (
                await store.send(
                    "POST",
                    "/admin/create",
                    {"storeId": "plain", "path": f"en/pages/p{n}-{each}", "values": {}},
                )
            ).is_success:
                return

    writers = asyncio.gather(*map(writing, range(4)))
    await asyncio.sleep(0.2)
    await store.api(DELETE, confirm="plain")
    await writers
    assert [kind for kind in OWNED if await stored(store, kind)] == []


async def test_the_command_asks_for_the_id(store, tmp_path):
    run = Command(tmp_path, {"STOREWRIGHT_URL": store.url, "STOREWRIGHT_TOKEN": OWNER} | SECRETS)
    assert "Nothing was deleted" in await asyncio.to_thread(
        run, "store", "delete", "plain", typed="y\n", status=1
    )
    assert '"erased": true' in await asyncio.to_thread(run, "store", "delete", "plain", typed="plain\n")
    assert await status_at(store, "/") == 404


async def test_a_turn_that_is_under_way_leaves_nothing(chat, fake, tmp_path):
    asked, deleted = threading.Event(), threading.Event()

    def respond(request):
        asked.set()
        deleted.wait(20)
        return Reply("Too late.")

    fake.respond = respond
    turn = asyncio.create_task(chat.turn("Hello"))
    await asyncio.to_thread(asked.wait, 20)
    await chat.api(DELETE, confirm="plain")
    deleted.set()
    await turn
    for after in (200, 400):
        await tick(chat, after=after)
    assert {shelf for shelf, _, _ in rows(tmp_path / "data")} <= {"closedWallets:"}
