"""Listing and search."""

import random

from tests.support.marks import on_both_back_ends


async def fill(store, documents, collection="en/notes"):
    updates = [{"path": f"{collection}/{name}", "values": values} for name, values in documents.items()]
    for start in range(0, len(updates), 50):
        await store.ok("updateStoreDocuments", {"updates": updates[start : start + 50]})


async def listed(store, **args):
    names, cursor = [], None
    while True:
        page = await store.ok("listStoreCollection", {"path": "en/notes", "cursor": cursor, **args})
        assert len(page["documents"]) <= args.get("limit", 25)
        names += [document["path"].rpartition("/")[2] for document in page["documents"]]
        if not (cursor := page.get("cursor")):
            return names


@on_both_back_ends
async def test_every_filter_and_order_pages_through_exactly_its_matches(store):
    rng = random.Random(7)
    documents = {f"n{n:02}": {"kind": rng.choice("aaab"), "tags": rng.sample("xyz", 2)} for n in range(40)}
    for values in documents.values():
        values |= rng.choice([{}, {"price": None}, *({"price": p} for p in (-2.5, -1, 0, 2, 2, 10, 10.5))])
        values |= rng.choice([{}, {}, {"status": "draft"}])
    await fill(store, documents)
    filters = [
        (None, lambda v: True),
        ({"kind": "a"}, lambda v: v["kind"] == "a"),
        ({"kind": "b"}, lambda v: v["kind"] == "b"),
        ({"price": {">": -1, "<=": 10}}, lambda v: v.get("price") is not None and -1 < v["price"] <= 10),
        ({"price": None}, lambda v: v.get("price") is None),
        ({"status": "published"}, lambda v: "status" not in v),
        (
            {"tags": {"contains": "x"}, "price": {"in": [2, 0]}},
            lambda v: "x" in v["tags"] and v.get("price") in (2, 0),
        ),
        ({"tags.0": {"!=": "x"}}, lambda v: v["tags"][0] != "x"),
    ]
    for where, keep in filters:
        matches = [name for name, values in documents.items() if keep(values)]
        assert await listed(store, where=where, limit=9) == matches
        priced = sorted(
            (documents[name]["price"], name) for name in matches if documents[name].get("price") is not None
        )
        rest = [name for name in matches if documents[name].get("price") is None]
        ascending = [name for _, name in priced]
        assert await listed(store, where=where, orderBy="price", limit=9) == ascending + rest
        assert await listed(store, where=where, orderBy="price desc", limit=7) == ascending[::-1] + rest


async def test_text_sorts_without_case_or_accents(store):
    await fill(
        store, {str(n): {"title": title} for n, title in enumerate(["zinc", "Émail", "argile", "Four"])}
    )
    assert await listed(store, orderBy="title") == ["2", "1", "3", "0"]


@on_both_back_ends
async def test_entries_can_be_listed_by_when_they_last_changed(store):
    for name in "bca":
        await fill(store, {name: {"title": name}})
    await fill(store, {"b": {"title": "Again"}})
    assert await listed(store, orderBy="@updated desc", limit=2) == ["b", "a", "c"]


async def test_bad_list_arguments_name_their_cause(store):
    await fill(store, {"a": {"n": 1}, "b": {"n": 2}})
    cursor = (await store.ok("listStoreCollection", {"path": "en/notes", "limit": 1}))["cursor"]
    for args, cause in [
        ({"cursor": cursor, "orderBy": "n"}, "cursor"),
        ({"cursor": "é!"}, "cursor"),
        ({"orderBy": "seo.title"}, "top-level"),
        ({"where": {"n": {"$gt": 1}}}, "$gt"),
        ({"where": {"n": {"in": 1}}}, "takes a list"),
        ({"limit": 0}, "limit"),
    ]:
        assert cause in await store.refused("invalid", "listStoreCollection", {"path": "en/notes", **args})


@on_both_back_ends
async def test_search_covers_titles_and_bodies(store):
    body = {"type": "html", "value": '<p class="hidden">Fired &amp; glazed in Besançon</p>'}
    crowded = " ".join(f"{n:05x}word" for n in range(5000))
    await fill(store, {"mug": {"title": "Blue Mugs", "body": body}, "tea": {"title": "日本の茶碗"}})
    await fill(
        store, {"mug": {"title": "Tasses émaillées"}, "long": {"text": f"{crowded} needle"}}, "fr/notes"
    )

    async def found(query, **args):
        return [hit["path"] for hit in (await store.ok("searchStore", {"query": query, **args}))["results"]]

    assert await found("mug") == await found("BESANCON glaz") == ["en/notes/mug"]
    assert await found("emaillees") == ["fr/notes/mug"]
    assert await found("茶碗") == ["en/notes/tea"]
    assert await found("needle") == ["fr/notes/long"]
    assert await found("hidden") == await found("mug green") == await found("mug", path="fr") == []
    assert "Fired & glazed" in (await store.ok("searchStore", {"query": "fired"}))["results"][0]["excerpt"]
    await store.write("en/notes/mug", {"title": "Cups"})
    await store.ok("deleteStoreDocument", {"path": "en/notes/tea"})
    assert (await found("mugs"), await found("cups"), await found("茶")) == ([], ["en/notes/mug"], [])
    await store.refused("invalid", "searchStore", {"query": "?!"})


async def test_search_pages(store):
    await fill(store, {f"n{n}": {"title": "Jug"} for n in range(3)})
    first = await store.ok("searchStore", {"query": "jug", "limit": 2})
    rest = await store.ok("searchStore", {"query": "jug", "limit": 2, "cursor": first["cursor"]})
    assert [hit["path"][-2:] for hit in first["results"] + rest["results"]] == ["n0", "n1", "n2"]
    assert "cursor" not in rest
