"""The one contract that both document stores keep."""

import asyncio
import sqlite3
import time
from contextlib import aclosing, closing
from dataclasses import replace

import pytest

from storewright.errors import ApiError
from storewright.storage.records import Contended, Delete, Put, Query, Shelf, get, retrying, scan
from storewright.storage.sqlite import SqliteStore
from tests.support.marks import on_both_back_ends

SHELF = Shelf("things", "a/b")
KEY = SHELF.key("one")


async def ids(documents, query):
    return [record.key.id async for record in scan(documents, query)]


@on_both_back_ends
class TestContract:
    async def test_the_shelves_below_a_scope_are_read_in_pages(self, documents):
        below = [
            Shelf("things", scope).key(name) for scope in ("a/b", "a/b/c.d", "a/~é") for name in ("x/y", "z")
        ]
        beside = [Shelf("things", scope).key("x") for scope in ("a", "a-b/c", "a0", "ab/c", "a.~")]
        await documents.commit([Put(key, {}) for key in (*below, *beside, Shelf("other", "a/b").key("x"))])
        found = []
        while page := await documents.below(Shelf("things", "a"), found[-1] if found else None, 4):
            found += [record.key for record in page]
        assert found == below

    async def test_any_json_comes_back_as_it_went_in(self, documents):
        deep = "bottom"
        for _ in range(60):
            deep = {"in": deep}
        data = {
            "z": 1,
            "a": [["S", 1], ["M", 2.5]],
            "": None,
            "__x__": True,
            "a.b": "\x00 é 🙂 \ud83d",
            "deep": deep,
        }
        await documents.commit([Put(KEY, data)])
        found = (await get(documents, KEY)).data
        assert found == data
        assert list(found) == list(data)

    async def test_reads_answer_in_the_order_asked(self, documents):
        await documents.commit([Put(SHELF.key(name), {"name": name}) for name in "ab"])
        found = await documents.get_many([SHELF.key(name) for name in "bxab"])
        assert [record and record.data["name"] for record in found] == ["b", None, "a", "b"]
        assert await documents.get_many([]) == []

    async def test_shelves_are_apart(self, documents):
        await documents.commit([Put(KEY, {})])
        for other in (Shelf("things", "a"), Shelf("things", "a.b"), Shelf("other", "a/b"), Shelf("things")):
            assert await get(documents, other.key("one")) is None
            assert await ids(documents, Query(other)) == []

    async def test_a_stale_write_saves_nothing_of_its_commit(self, documents):
        (first,) = await documents.commit([Put(KEY, {"n": 1})])
        (second,) = await documents.commit([Put(KEY, {"n": 1}, first)])
        for stale in (Put(KEY, {"n": 9}), Put(KEY, {"n": 9}, first), Delete(first)):
            with pytest.raises(Contended):
                await documents.commit([Put(SHELF.key("beside"), {}), stale])
        assert await ids(documents, Query(SHELF)) == ["one"]
        await documents.commit([Delete(second)])
        with pytest.raises(Contended):
            await documents.commit([Put(KEY, {"n": 9}, second)])

    async def test_racing_writers_all_land(self, documents):
        await documents.commit([Put(KEY, {"n": 0})])

        async def increment():
            record = await get(documents, KEY)
            await documents.commit([Put(KEY, {"n": record.data["n"] + 1}, record)])

        await asyncio.gather(*(retrying(increment) for _ in range(8)))
        assert (await get(documents, KEY)).data == {"n": 8}

    async def test_ids_of_any_shape_sort_by_code_point(self, documents):
        names = ["a", "a.b", "a/b", "a-b", "a0", "..", "__x__", "A", "é", "🙂", "a\tb", "a/"]
        await documents.commit([Put(SHELF.key(name), {}) for name in names])
        assert await ids(documents, Query(SHELF, limit=5)) == sorted(names)
        assert await ids(documents, Query(SHELF).starting_with("a/")) == ["a/", "a/b"]

    async def test_a_field_orders_bounds_and_counts(self, documents):
        ranks = {"a": "2", "b": "1", "c": "2", "d": "3"}
        puts = [Put(SHELF.key(name), {}, fields={"odd name.é": rank}) for name, rank in ranks.items()]
        records = await documents.commit([*puts, Put(SHELF.key("e"), {})])
        ranked = Query(SHELF, "odd name.é", limit=2)
        assert await ids(documents, ranked) == list("bacd")
        assert await ids(documents, replace(ranked, descending=True)) == list("dcab")
        assert await ids(documents, replace(ranked, low="2", high="2", limit=1)) == list("ac")
        assert [await documents.count(query) for query in (ranked, Query(SHELF))] == [4, 5]
        await documents.commit([Put(SHELF.key("a"), {}, records[0]), Delete(records[1])])
        assert await ids(documents, ranked) == list("cd")

    async def test_terms_match_any(self, documents):
        terms = {"x/1": ["red", "mug"], "x/2": ["blue"], "y/1": ["mug"], "y/2": ["*"]}
        await documents.commit([Put(SHELF.key(name), {}, terms=words) for name, words in terms.items()])
        assert await ids(documents, Query(SHELF, terms=["mug", "red", "*"], limit=2)) == ["x/1", "y/1", "y/2"]
        assert await ids(documents, Query(SHELF, terms=["mug"]).starting_with("y/")) == ["y/1"]

    async def test_a_record_may_pass_one_mebibyte(self, documents):
        (large,) = await documents.commit([Put(KEY, {"text": "€" * 600_000})])
        assert (await documents.query(Query(SHELF)))[0].data == {"text": "€" * 600_000}
        await documents.commit([Put(KEY, {"text": "€" * 300_000}, large)])
        assert (await get(documents, KEY)).data == {"text": "€" * 300_000}

    async def test_an_oversized_commit_is_refused(self, documents):
        with pytest.raises(ApiError, match="9 MiB"):
            await documents.commit([Put(KEY, {"text": "x" * 10_000_000})])


async def test_sqlite_sweeps_what_has_expired(tmp_path):
    async with aclosing(SqliteStore(tmp_path / "db")) as documents:
        await documents.commit([Put(SHELF.key("old"), {}, expires=1), Put(KEY, {}, expires=time.time() + 60)])
        assert await ids(documents, Query(SHELF)) == ["one"]


async def test_data_from_a_newer_release_is_not_misread(tmp_path):
    async with aclosing(SqliteStore(tmp_path / "db")) as documents:
        await documents.commit([Put(KEY, {})])
        with closing(sqlite3.connect(tmp_path / "db")) as db, db:
            db.execute("UPDATE records SET format = format + 1")
        with pytest.raises(ApiError, match="Upgrade"):
            await get(documents, KEY)
