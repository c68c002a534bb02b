import time
from unittest.mock import patch

import pytest

from storewright.storage.sqlite import SqliteStore
from tests.core.commerce.buying import buy, orders, set_status
from tests.fakes.providers.script import Reply
from tests.support.bulk import counted_reads
from tests.support.marks import on_both_back_ends
from tests.web.site.test_forms import GOOD, entries, send

pytestmark = pytest.mark.anyio


class Tab:
    def __init__(self, install, **body):
        self.install = install
        self.body = body

    async def poll(self, **body):
        news = await self.install.api("/project/live", **self.body | body)
        self.body["since"] = news["cursor"]
        return news


async def test_it_tells_the_paths_that_changed_and_the_count(store):
    tab = Tab(store, topics=["published"])
    first = await tab.poll()
    assert first["everything"]
    await store.write("en/notes/a", {"title": "A"})
    news = await tab.poll()
    assert (news["paths"], news["everything"], news["topics"]) == (["en/notes/a"], False, [])
    assert news["unpublished"] == first["unpublished"] + 1
    await store.api("/project/publish")
    news = await tab.poll()
    assert (news["paths"], news["topics"], news["unpublished"]) == ([], ["published"], 0)
    await store.api("/admin/delete", path="en/notes/a")
    assert (await tab.poll())["paths"] == ["en/notes/a"]


@pytest.mark.parametrize("since", ["nonsense", "0.0.pt_other", "999999.0.pt_ahead"])
async def test_a_cursor_that_leads_nowhere_means_everything(store, since):
    assert (await Tab(store).poll(since=since))["everything"]


async def test_a_poll_that_finds_nothing_reads_three_records_and_writes_none(store):
    tab = Tab(store, tab="a", at={"path": "en/notes/a"}, topics=["published", "jobs"])
    await tab.poll()
    with counted_reads() as read, patch.object(SqliteStore, "commit", side_effect=AssertionError):
        news = await tab.poll()
    assert (news["paths"], news["everything"], news["topics"]) == ([], False, [])
    assert len(read) == 3


async def test_it_shows_who_else_is_where_until_they_leave_or_fall_silent(store):
    mine = Tab(store, tab="a", at={"path": "en/notes/a"})
    theirs = Tab(store, tab="a", token=await store.token("editor", "ann"))
    there = {"path": "en/notes/a", "field": "title"}
    await theirs.poll(at=there)
    assert (await mine.poll())["others"] == [{"subject": "ann", "own": False, **there}]
    await theirs.poll()
    assert (await mine.poll())["others"] == []
    await theirs.poll(at=there)
    with patch("storewright.core.live.presence.time") as clock:
        clock.time.return_value = time.time() + 100
        assert (await mine.poll())["others"] == []


@on_both_back_ends
async def test_chats_and_settings_are_topics(chat, fake):
    tab = Tab(chat, topics=["chats", "settings", "releases", "orders", "forms"])
    assert len((await tab.poll())["topics"]) == 5
    fake.play(Reply("Hello."))
    await chat.turn("Hi")
    assert (await tab.poll())["topics"] == ["chats"]
    await chat.token("editor")
    assert (await tab.poll())["topics"] == ["settings"]
    assert (await tab.poll())["topics"] == []


async def test_a_change_to_an_older_order_is_told_to_those_who_may_see_orders(shop):
    await buy(shop, visitor=1)
    (older,) = await orders(shop)
    await buy(shop, 2, visitor=2)
    owner = Tab(shop, topics=["orders"])
    editor = Tab(shop, topics=["orders"], token=await shop.token("editor"))
    await owner.poll()
    await editor.poll()
    await set_status(shop, older, "cancelled")
    assert ((await owner.poll())["topics"], (await editor.poll())["topics"]) == (["orders"], [])


async def test_the_deletion_of_an_older_form_entry_is_told(shop):
    await send(shop, GOOD)
    (older,) = await entries(shop)
    await send(shop, GOOD | {"name": "Another"})
    tab = Tab(shop, topics=["forms"])
    await tab.poll()
    await shop.api("/project/customers/delete", ids=[older["id"]])
    assert (await tab.poll())["topics"] == ["forms"]
