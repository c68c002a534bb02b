"""Long lists and large changes give the right results, for work in proportion to their size."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from storewright.content.documents.diff import three_way
from tests.fakes.providers import Call, Reply
from tests.support.bulk import counted_reads, one_change, rows

PATH = "en/notes/long"


async def test_a_long_list_edited_in_both_environments_merges(store):
    listed = rows(24_000)
    await store.write(PATH, {"rows": listed})
    await store.ok("publishSite")
    await store.write(PATH, {"rows": [*listed[:5], {"id": "ours", "n": 1}, *listed[5:]]})
    await store.write(PATH, {"rows.23999.n": 2}, env="prod")

    report = await store.api("/project/publish", token=await store.token("viewer"), dryRun=True)
    assert (report["total"], report["conflicts"]) == (1, [])
    await store.ok("publishSite")
    listed[-1]["n"] = 2
    assert (await store.values(PATH, "prod"))["rows"] == [*listed[:5], {"id": "ours", "n": 1}, *listed[5:]]


async def test_many_keys_are_set_removed_and_reported_in_conflict(store):
    await store.write(PATH, {"rows": rows(3000)})
    await store.ok("publishSite")
    for env, value in (("demo", 1), ("prod", 2)):
        await store.write(PATH, {f"rows.{number}.n": value for number in range(3000)}, env=env)
    (conflict,) = (await store.ok("publishSite", {"dryRun": True}))["conflicts"]
    assert (len(conflict["keys"]), conflict["moreKeys"]) == (100, 2900)

    await store.ok("deleteStoreKeys", {"path": PATH, "keys": [f"rows.{n}" for n in range(1, 3000)]})
    assert (await store.values(PATH))["rows"] == [{"id": "r0", "n": 1}]


_NAMES = st.lists(st.sampled_from("abcdefgh"), unique=True)


@given(_NAMES, _NAMES, _NAMES)
def test_merged_rows_keep_one_order_and_follow_their_neighbours_from_the_other(base, source, target):
    def document(names, **first):
        return {"rows": [{"id": "0", **first}, *({"id": name} for name in names)]}

    merged, conflicts = three_way(document(base), document(source, ours=1), document(target, theirs=1))
    order = [row["id"] for row in merged["rows"]]
    kept = {name for name in (*source, *target) if name not in base or (name in source and name in target)}
    assert (sorted(order), conflicts) == (["0", *sorted(kept)], [])
    is_reordered = [name for name in base if name in source] != [name for name in source if name in base]
    leading, following = (source, target) if is_reordered else (target, source)
    assert [name for name in order if name in leading] == [name for name in leading if name in kept]
    followers = ["0", *(name for name in following if name in kept)]
    for before, name in pairwise(followers):
        assert name in leading or order[order.index(name) - 1] == before


async def test_a_page_of_a_diff_costs_the_same_reads_in_a_change_of_any_size(shop):
    reads = {}
    for count in (200, 600):
        await one_change(shop, count, f"c{count}")
        with counted_reads() as reads[count]:
            await shop.ok("listChanges", {"changeId": f"c{count}"})
    assert len(reads[600]) <= len(reads[200])

    paths, cursor = [], None
    with counted_reads() as read:
        while cursor or not paths:
            page = await shop.ok("listChanges", {"changeId": "c600", "cursor": cursor})
            paths += [document["path"] for document in page["changes"][0]["documents"]]
            cursor = page.get("cursor")
    assert paths == sorted(f"en/products/c600-{number}" for number in range(600))
    assert len(read) < 4 * 600


async def test_the_card_for_an_undo_reads_a_few_records_for_each_entry(chat, fake):
    # More than a review compares on request, which costs a fixed few hundred reads.
    await one_change(chat, 250, "import")
    fake.play(Reply(calls=[Call("undoChange", {"changeId": "import"})]))
    with counted_reads() as read:
        assert (await chat.turn("Undo the import.", approval={"mode": "ask"})).card
    assert len(read) < 7 * 250


async def test_many_equal_elements_each_get_an_id(store):
    await store.write("en/pages/long", {"title": "Long", "body": {"type": "html", "value": "<br>" * 5000}})
    read = await store.ok("content_read_document", {"document": {"id": "pages/long"}, "fieldId": "body"})
    ids = [piece.partition('"')[0] for piece in read["html"].split('uid="')[1:-1]]
    assert len(set(ids)) == len(ids) > 500


async def test_replacing_all_cannot_multiply_a_file_without_end(store):
    await store.ok("site_write_code_asset", {"path": "a.css", "type": "style", "content": "a{}"})
    read = await store.ok("site_read_code_asset", {"path": "a.css"})
    growth = [{"oldText": "a", "newText": "a" * 1000, "replaceAll": True}] * 3
    args = {"path": "a.css", "expectedHash": read["hash"], "replacements": growth}
    assert "3 MiB" in await store.refused("too_large", "site_patch_code_asset", args)
