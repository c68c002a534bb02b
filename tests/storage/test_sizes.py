"""A commit's size counts its index entries, and every large job splits or is refused clearly."""

import random
import string

import pytest

from storewright.ai.turns.segments import Segments
from storewright.api.clients import backups
from storewright.api.seam import StoreClient
from storewright.errors import ApiError
from storewright.storage import sizes
from storewright.storage.chats import history_shelf
from storewright.storage.records import Delete, Put, Query, Shelf, TooLarge, scan
from tests.fakes.firestore import MIB, fails
from tests.support.install import OWNER
from tests.support.marks import on_both_back_ends, on_firestore

SHELF = Shelf("things", "a")
# Every index entry repeats its document's name, so long names reach the limit with few words.
LONG_ID = "-" * 100


def searchable(name, terms):
    return Put(SHELF.key(name.ljust(1000, "-")), {}, terms=[f"w{number}" for number in range(terms)])


@on_both_back_ends
async def test_index_entries_count_when_added_and_when_removed(documents, firestore):
    puts = [searchable(name, 3000) for name in "abcd"]
    with pytest.raises(TooLarge, match=r"12\.\d MiB"):
        await documents.commit(puts)
    for put in puts:
        await documents.commit([put])
    records = await documents.query(Query(SHELF))
    with pytest.raises(TooLarge):
        await documents.commit([Delete(record) for record in records])
    # Entries that stay as they are cost nothing.
    await documents.commit([searchable_over(record, 3001) for record in records])
    assert not (firestore and firestore.refused)


def searchable_over(record, terms):
    return Put(record.key, {}, record, terms=searchable("", terms).terms)


@on_firestore
async def test_our_count_is_firestore_s(documents, firestore, monkeypatch):
    fields = {f"field {number}": "é" * number * 10 for number in range(100)}
    writes = [searchable("a", 500), Put(SHELF.key("b"), {"text": "€" * 400_000}, fields=fields)]
    records = await documents.commit(writes)
    deletes = [Delete(record) for record in records]
    monkeypatch.setattr(sizes, "MAX_COMMIT_BYTES", firestore.largest_commit)
    with pytest.raises(TooLarge):
        await documents.commit(deletes)
    monkeypatch.setattr(sizes, "MAX_COMMIT_BYTES", firestore.largest_commit * 1.001)
    await documents.commit(deletes)


@on_both_back_ends
@pytest.mark.parametrize(
    ("put", "limit"),
    [
        (Put(SHELF.key("a"), {}, terms=[str(number) for number in range(40_001)]), "40,000 index entries"),
        (searchable("a", 8000), "8 MiB of index entries"),
        (Put(SHELF.key("a"), {"text": "x" * 800_000}, fields={"a": "x" * 300_000}), "1 MiB"),
        (Put(SHELF.key("é" * 750), {}), "too long to store"),
    ],
    ids=["entries", "their size", "document", "id"],
)
async def test_one_record_s_limits(documents, firestore, put, limit):
    with pytest.raises(ApiError, match=limit):
        await documents.commit([put])
    assert not (firestore and firestore.refused)


@on_firestore
async def test_firestore_s_own_refusal_for_size_is_named(documents, firestore, monkeypatch):
    monkeypatch.setattr(sizes, "MAX_COMMIT_BYTES", 99 * MIB)
    with pytest.raises(TooLarge):
        await documents.commit([searchable(name, 3000) for name in "abcd"])
    assert firestore.refused == ["Transaction too big. Decrease transaction size."]


@on_firestore
async def test_any_other_invalid_argument_is_no_500(store, firestore):
    firestore.on_commit(*[fails("INVALID_ARGUMENT", "Property contains an invalid nested entity.")] * 2)
    await store.refused("invalid", "updateStoreDocument", {"path": "en/notes/a", "values": {"title": "A"}})


def posts(count, words=1800):
    """By path. Each has a word of its own, `post7only`, among random ones."""
    chance = random.Random(1)

    def text(number):
        vocabulary = ("".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(words))
        return f"p{number}only {' '.join(vocabulary)}"

    return {f"en/notes/n{number}{LONG_ID}n": {"title": text(number)} for number in range(count)}


async def replace(store, documents):
    writes = [{"path": path, "rev": 0, "values": values} for path, values in documents.items()]
    return await store.api("/admin/replace", writes=writes)


async def found(store, word, env):
    return len((await store.ok("searchStore", {"query": word}, env=env))["results"])


@on_both_back_ends
async def test_long_posts_are_written_published_copied_and_undone(store, firestore, tmp_path):
    await replace(store, posts(14))
    published = await store.ok("publishSite")
    assert (published["total"], published["conflicts"]) == (14, [])
    assert await found(store, "p7only", "prod") == 1

    await backups.copy_store(StoreClient(store.backend.core.api(OWNER), "plain", "demo"), "twin")
    store.store = "twin"
    assert await found(store, "p7only", "prod") == 1
    undone = await store.ok("undoChange", {"changeId": published["changeId"]})
    assert (undone["total"], undone["conflicts"]) == (14, [])
    assert await found(store, "p7only", "prod") == 0
    assert not (firestore and firestore.refused)


async def test_a_replace_that_cannot_be_split_is_refused_whole(store, monkeypatch):
    monkeypatch.setattr(sizes, "MAX_COMMIT_BYTES", MIB)
    texts = (random.Random(number).randbytes(4000).hex() for number in range(100))
    writes = [
        {"path": f"en/notes/n{at}", "rev": 0, "values": {"text": text}} for at, text in enumerate(texts)
    ]
    response = await store.send("POST", "/admin/replace", {"storeId": "plain", "writes": writes})
    assert (response.status_code, response.json()["error"]) == (413, "too_large")
    assert "Send less at a time" in response.json()["message"]
    assert await store.values(writes[0]["path"]) is None
    for part in (writes[:50], writes[50:]):
        await store.api("/admin/replace", writes=part)
    assert (await store.ok("publishSite"))["total"] == 100


async def test_an_entry_too_large_to_publish_says_so_and_holds_back_no_other(store):
    locales = ["en", "fr", "de", "es"]
    await store.write("store/plain", {"locales": locales})
    for locale in locales:
        await store.write(f"{locale}/notes/huge", {"title": "x" * 900_000})
    await store.write("en/notes/small", {"title": "Small"})
    await store.ok("publishSite")
    for locale in locales:
        await store.write(f"{locale}/notes/huge", {"title": "y" * 900_000})
    await store.write("en/notes/small", {"title": "Smaller"})
    published = await store.ok("publishSite")
    assert "over the limit of 9 MiB" in published["conflicts"][0]["message"]
    assert "changed too" not in published["warning"]
    assert await store.values("en/notes/small", "prod") == {"title": "Smaller"}


async def test_a_history_of_any_length_can_be_replaced(documents):
    segments = Segments(documents, "ses")
    for contents in (
        [{"text": f"{number}" + "x" * 700_000} for number in range(15)],
        [{"text": "A summary"}],
    ):
        plan = await segments.prepare(contents, pack=True)
        await segments.adopt(plan, await documents.commit(plan.writes))
    assert [each.data["contents"] async for each in scan(documents, Query(history_shelf("ses")))] == [
        contents
    ]
