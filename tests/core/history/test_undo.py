import random

import pytest

from tests.support.marks import on_both_back_ends

NOTE = "en/notes/a"


async def undo(store, change_id, **options):
    return await store.ok("undoChange", {"changeId": change_id}, **options)


@on_both_back_ends
async def test_undo_leaves_what_others_changed_since_and_reports_it(store):
    await store.write(NOTE, {"a": 1, "b": 1, "gone": 1})
    await store.write(NOTE, {"a": 2, "b": 2, "seo.title": "T"}, changeId="mine")
    await store.ok("deleteStoreKeys", {"path": NOTE, "keys": ["gone"]}, changeId="mine")
    await store.write(NOTE, {"b": 3, "c": 3, "seo.description": "D"})
    theirs = await store.values(NOTE)

    undone = await undo(store, "mine")
    assert undone["conflicts"] == [{"path": NOTE, "keys": ["b"]}]
    assert "live" not in undone
    assert await store.values(NOTE) == {"a": 1, "b": 3, "gone": 1, "c": 3, "seo": {"description": "D"}}

    await undo(store, undone["changeId"])
    assert await store.values(NOTE) == theirs


async def test_an_edit_between_two_writes_of_one_change_survives(store):
    await store.write(NOTE, {"a": 1, "b": 1})
    await store.write(NOTE, {"a": 2}, changeId="mine")
    await store.write(NOTE, {"b": 2})
    await store.write(NOTE, {"a": 3}, changeId="mine")
    assert (await undo(store, "mine"))["conflicts"] == []
    assert await store.values(NOTE) == {"a": 1, "b": 2}


async def test_a_new_document_that_someone_has_worked_on_is_kept_whole(store):
    created = await store.write(NOTE, {"title": "A", "n": 1})
    await store.write(NOTE, {"n": 2})
    assert (await undo(store, created["changeId"]))["conflicts"] == [{"path": NOTE, "keys": ["n"]}]
    assert await store.values(NOTE) == {"title": "A", "n": 2}


async def test_an_earlier_collection_can_be_undone_past_a_later_one(store):
    first = await store.ok("registerCollection", {"key": "team"})
    await store.ok("registerCollection", {"key": "notes"})
    assert (await undo(store, first["changeId"]))["conflicts"] == []
    assert [row["key"] for row in (await store.ok("listCollections"))["collections"]] == ["pages", "notes"]


async def test_undoing_twice_changes_nothing_more(store):
    created = await store.write(NOTE, {"n": 1})
    await undo(store, created["changeId"])
    again = await undo(store, created["changeId"])
    assert (again["restored"], again["conflicts"], "changeId" in again) == ([], [], False)
    await store.refused("not_found", "undoChange", {"changeId": "nothing"})
    await store.refused("not_found", "undoChange", {"changeId": "creation"})


async def test_a_deleted_page_does_not_take_back_a_slug_that_is_in_use(store):
    await store.write("en/pages/old", {"slug": "sale"})
    deleted = await store.ok("deleteStoreDocument", {"path": "en/pages/old"})
    await store.write("en/pages/new", {"slug": "sale"})
    assert "en/pages/new has it" in (await undo(store, deleted["changeId"]))["conflicts"][0]["message"]


async def test_a_later_translation_gives_back_its_general_fields_too(store):
    await store.ok(
        "writeSchema", {"id": "notes", "fields": [{"key": "price", "kind": "money", "general": True}]}
    )
    await store.write(NOTE, {"price": 1})
    raised = await store.write(NOTE, {"price": 2})
    await store.write("fr/notes/a", {"title": "Un"})
    await undo(store, raised["changeId"])
    assert await store.values("fr/notes/a") == {"price": 1, "title": "Un"}


@on_both_back_ends
async def test_undoing_a_publish_restores_the_site_and_the_work_can_be_published_again(store):
    live = await store.everything("prod")
    await store.write(NOTE, {"n": 1})
    await store.write("en/pages/home", {"title": "New"})
    work = await store.everything()
    undone = await undo(store, (await store.ok("publishSite"))["changeId"])
    assert (undone["env"], await store.everything("prod"), await store.everything()) == ("prod", live, work)

    redone = await undo(store, undone["changeId"])
    assert (await store.everything("prod"), (await store.ok("publishSite"))["total"]) == (work, 0)
    await undo(store, redone["changeId"])
    assert (await store.ok("publishSite"))["total"] == 2
    assert await store.everything("prod") == work


async def test_undo_needs_the_right_to_every_document_of_the_change(store):
    await store.write(NOTE, {"n": 1}, changeId="mixed")
    await store.ok("writeSchema", {"id": "team", "fields": []}, changeId="mixed")
    editor = await store.token("editor")
    await store.refused("forbidden", "undoChange", {"changeId": "mixed"}, token=editor)
    assert await store.values(NOTE) == {"n": 1}
    published = await store.ok("publishSite")
    await store.refused("forbidden", "undoChange", {"changeId": published["changeId"]}, token=editor)
    joining = {"path": NOTE, "values": {"n": 2}}
    assert "another person" in await store.refused(
        "invalid", "updateStoreDocument", joining, token=editor, changeId="mixed"
    )


async def test_changes_are_listed_newest_first_with_their_diffs(store):
    for n in range(11):
        await store.write(NOTE, {"n": n, "text": "a" * 1000 + str(n)}, changeId=f"c{n}")
    page = await store.ok("listChanges")
    rest = await store.ok("listChanges", {"cursor": page["cursor"]})
    assert [change["changeId"] for change in page["changes"] + rest["changes"]] == [
        f"c{n}" for n in range(10, -1, -1)
    ]
    assert page["changes"][0] | {"at": 0} == {
        "changeId": "c10", "env": "demo", "subject": "owner", "via": "api", "at": 0, "paths": [NOTE],
        "title": "Edited A", "state": "unpublished",
    }  # fmt: skip
    (document,) = (await store.ok("listChanges", {"changeId": "c3"}))["changes"][0]["documents"]
    assert document["diff"] == [
        {"key": "n", "before": 2, "after": 3},
        {"key": "text", "before": "…" + "a" * 50 + "2", "after": "…" + "a" * 50 + "3"},
    ]


def random_call(rng):
    path = f"{rng.choice(['en', 'fr'])}/{rng.choice(['notes', 'pages'])}/{rng.choice('abc')}"
    keys = ["price", "seo.title", "deep.a.b", "deep", "rows", "rows.0.v", "rows.1", "flag"]

    def value():
        rows = [{"id": name, "v": rng.randint(0, 2)} for name in rng.sample("wxyz", rng.randint(0, 3))]
        return rng.choice([None, True, 0, 1, 2, "a", "b", {"a": {"b": 1}}, [[1], [2]], rows, rows])

    fields = [
        {"key": key, "kind": "number" if key == "price" else "list", "general": rng.random() < 0.7}
        for key in rng.sample(["price", "rows"], 2)
    ]
    update = {"path": path, "values": {rng.choice(keys): value()}}
    return rng.choice(
        [
            *[("updateStoreDocument", update)] * 4,
            ("updateStoreDocument", update | {"rev": rng.randint(1, 4)}),
            ("updateStoreDocument", {"path": path, "values": {"price": rng.randint(0, 3)}}),
            *[("updateStoreDocument", {"path": path, "values": {"slug": rng.choice("abcd")}})] * 2,
            ("updateStoreDocuments", {"updates": [update, {"path": "setup/web", "values": {"x": value()}}]}),
            ("deleteStoreKeys", {"path": path, "keys": rng.sample([*keys, "slug"], 2)}),
            ("deleteStoreDocument", {"path": rng.choice([path, path, "schemas/notes", "setup/web"])}),
            ("writeSchema", {"id": "notes", "fields": fields[: rng.randint(0, 2)]}),
            (
                "registerCollection",
                {"key": rng.choice(["notes", "team"]), "route": rng.choice(["", "x", "y"])},
            ),
            (
                "writeWebTemplate",
                {"schemaId": "notes", "html": f"<p>{rng.random()}</p>", "baseVersion": rng.randint(0, 2)},
            ),
        ]
    )


async def snapshot(store):
    """The documents, and what the indexes say of them."""
    answers = [(await store.ok("resolveAddress", {"address": f"/{slug}"}))["locales"] for slug in "ad"]
    ordered = await store.ok("listStoreCollection", {"path": "en/notes", "orderBy": "price"})
    return (
        await store.everything(collections=("pages", "notes")),
        # An address that an undo takes away goes on redirecting, like any other former one.
        [each["path"] if each["kind"] == "page" else None for answer in answers for each in answer.values()],
        [document["path"] for document in ordered["documents"]],
        [hit["path"] for hit in (await store.ok("searchStore", {"query": "a", "limit": 50}))["results"]],
    )


@pytest.mark.parametrize(("back_end", "seed"), [*(("sqlite", seed) for seed in range(8)), ("firestore", 8)])
async def test_any_writes_followed_by_undo_restore_the_store(store, seed):
    rng = random.Random(seed)
    undoable = []
    for number in range(4):
        before, change_id = await snapshot(store), f"change-{number}"
        results = [await store.tool(*random_call(rng), changeId=change_id) for _ in range(rng.randint(8, 25))]
        assert "internal" not in [result.get("error") for result in results]
        undoable.append((change_id, before))
        if rng.random() < 0.5:
            assert (await store.ok("publishSite"))["conflicts"] == []
    last = await snapshot(store)
    undos = []
    for change_id, before in reversed(undoable):
        undos.append(await undo(store, change_id))
        assert undos[-1]["conflicts"] == []
        assert await snapshot(store) == before
    for undone in reversed(undos):
        assert "changeId" not in undone or (await undo(store, undone["changeId"]))["conflicts"] == []
    assert await snapshot(store) == last
    assert (await store.ok("publishSite"))["conflicts"] == []
    assert await store.everything("prod") == await store.everything()
