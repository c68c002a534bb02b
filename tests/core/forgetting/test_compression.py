"""History is compressed by due work, and reads back as it was."""

import json
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from storewright.core.due.records import due_put
from storewright.core.packing import pack, unpack
from tests.core.forgetting.storage import as_in_format_1, history, stored, stored_bytes
from tests.support import services
from tests.support.due import tick
from tests.support.entries import publish, undo
from tests.support.marks import on_both_back_ends

PAGE = "en/notes/long"


def prose(words, seed=0):
    pick = random.Random(seed)
    known = ["".join(pick.choices("etaoinshrdlu", k=pick.randint(2, 9))) for _ in range(3000)]
    return pick.choices(known, k=words)


SHORT = " ".join(prose(400))


async def edit_often(store, times):
    """A title, a word inside a long text, and an item inside a long list. Gives each change."""
    words, items = prose(10_000), [{"z": n, "a": float(n)} for n in range(1500)]
    changes = []
    for n in range(times):
        words[n * 97], items[n * 31] = f"{words[n * 97]}-{n}", {"a": 2**53 + n, "z": 1e22, "é": [True, None]}
        values = {"title": f"Title {n}", "text": " ".join(words), "items": items}
        changes.append(await store.write(PAGE, values))
        if n % 4 == 0:
            await publish(store)
    return changes


@on_both_back_ends
async def test_small_edits_cost_little_and_every_revision_reads_back_exactly(store):
    changes = await edit_often(store, 20)
    before, size = await history(store), await stored_bytes(store)
    read = await store.api("/project/changes/read", changeId=changes[7]["changeId"])
    versions = await store.api("/admin/versions", path=PAGE)

    assert "failed" not in await tick(store)

    assert await stored_bytes(store) < size / 15
    assert await history(store) == before
    assert await store.api("/project/changes/read", changeId=changes[7]["changeId"]) == read
    assert await store.api("/admin/versions", path=PAGE) == versions
    assert (await store.api("/admin/read", path=PAGE, rev=8))["values"]["title"] == "Title 7"
    await undo(store, changes[-1])
    assert (await store.values(PAGE))["title"] == "Title 18"


async def test_a_much_edited_document_does_not_wait_for_the_hour(store):
    await tick(store)
    await tick(store)
    await edit_often(store, 16)
    await tick(store)
    assert await stored_bytes(store) < 200_000


async def test_the_releases_history_is_compressed_too_in_runs_that_are_cut_short(store, monkeypatch):
    await edit_often(store, 10)
    await store.ok("deleteStoreDocument", {"path": PAGE})
    await store.write(PAGE, {"title": "Again"})
    await as_in_format_1(store)
    before = await history(store)
    monkeypatch.setattr("storewright.core.forgetting.compressing._AT_ONCE", 4)
    monkeypatch.setattr("storewright.core.due.records.Due.is_out_of_time", True)
    monkeypatch.setattr("storewright.core.due.rounds._STORES_EVERY_SECONDS", float("inf"))
    await store.backend.documents.commit([due_put("compression", store.store, 0, {}, "")])
    for _ in range(12):
        assert "failed" not in await tick(store)
    assert await stored_bytes(store) < 200_000
    assert await history(store) == before


async def test_a_revision_takes_two_records_however_long_its_history(store):
    await edit_often(store, 12)
    await tick(store)
    journal = {
        (each.key.shelf, each.data["path"], each.data["rev"]): each.data
        for each in await stored(store, "journal")
    }
    bases = [
        journal[shelf, path, data["base"]] for (shelf, path, _), data in journal.items() if "base" in data
    ]
    assert len(bases) > 10
    assert not any("base" in base for base in bases)


async def test_a_services_versions_cost_their_differences(store):
    comment = f"/* {' '.join(prose(5000))} */"
    for n in range(4):
        await services.publish(store, f"{comment} return new Response('{n}');")
    assert await stored_bytes(store, "serviceVersions") < len(comment)
    assert "Response('2')" in (await store.ok("readService", {"id": "s", "version": 3}))["code"]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 3000), st.text(max_size=200)), max_size=30))
def test_any_run_of_edits_unpacks_to_itself(edits):
    text, base, texts = SHORT, None, {}
    for number, (start, length, inserted) in enumerate(edits):
        text = text[:start] + inserted + text[start + length :]
        texts[number] = json.dumps(text).encode()
        packed, base = pack(number, texts[number], base)
        assert unpack(packed["packed"], texts.get(packed.get("base"))) == texts[number]
