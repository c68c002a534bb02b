"""Merging, revisions, validation and locales, through the tools."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.support.install import running_install
from tests.support.marks import on_both_back_ends

NOTE = "en/notes/a"
RICH = {"type": "html", "value": "<p>Hi</p>"}


@pytest.mark.parametrize(
    ("stored", "patch", "expected"),
    [
        ({"a": {"b": 1}}, {"a": {"c": 2}}, {"a": {"b": 1, "c": 2}}),
        ({"a": {"b": 1}}, {"a.c.d": 2}, {"a": {"b": 1, "c": {"d": 2}}}),
        ({"a": 1}, {"b": {"c.d": [{"e.f": 1}]}}, {"a": 1, "b": {"c": {"d": [{"e": {"f": 1}}]}}}),
        ({"a": [{"x": 1}, {"x": 2}]}, {"a.1.y": 3}, {"a": [{"x": 1}, {"x": 2, "y": 3}]}),
        ({"a": [1]}, {"a.1": 2, "b.0": 3}, {"a": [1, 2], "b": [3]}),
        ({"a": [{"x": 1}]}, {"a": [{"y": 2}]}, {"a": [{"y": 2}]}),
        ({"a": 1}, {"a": None}, {"a": None}),
        ({"a": 1}, {"a": True}, {"a": True}),
        ({"seo": {"title": "A"}}, {"seo": {}, "other": {}}, {"seo": {"title": "A"}}),
        ({"a": 1}, {"rows": [["S", 1], ["M", 2]]}, {"a": 1, "rows": [["S", 1], ["M", 2]]}),
    ],
)
async def test_merging(store, stored, patch, expected):
    await store.write(NOTE, stored)
    await store.write(NOTE, patch)
    assert repr(await store.values(NOTE)) == repr(expected)


async def test_bad_values_name_their_cause_and_change_nothing(store):
    await store.write(NOTE, {"list": [1], "text": "a"})
    deep = 1
    for _ in range(64):
        deep = {"in": deep}
    for code, values, cause in [
        ("invalid", {"list.5": 1}, "index 1 appends"),
        ("invalid", {"list.x": 1}, "is a list"),
        ("invalid", {"text.inner": 1}, '"text" is not an object'),
        ("invalid", {"a..b": 1}, "empty part"),
        ("invalid", {"n": float("nan")}, "finite"),
        ("invalid", {"n": 10**400}, "too large a number"),
        ("invalid", {"t": "\ud83d"}, "surrogate"),
        ("too_large", {"top": deep}, "top.in.in"),
        ("too_large", {".".join("a" * 70): 1}, "64 levels"),
        ("too_large", {"t": "€" * 320_000}, "900 KiB"),
    ]:
        assert cause in await store.refused(
            code, "updateStoreDocument", {"path": NOTE, "values": {"ok": 1, **values}}
        )
    assert await store.values(NOTE) == {"list": [1], "text": "a"}


async def test_a_list_shrinks_only_with_the_revision_and_says_so(store):
    await store.write(NOTE, {"blocks": ["a", "b", "c"]})
    for shorter in (["b2"], [], None, {"x": 1}):
        message = await store.refused(
            "invalid", "updateStoreDocument", {"path": NOTE, "values": {"blocks": shorter}}
        )
        assert '"blocks" from 3 items' in message
    assert "from 3 items to 1" in (await store.write(NOTE, {"blocks": ["b2"]}, rev=1))["warning"]
    assert await store.values(NOTE) == {"blocks": ["b2"]}


async def test_a_stale_revision_conflicts_even_after_the_document_was_made_again(store):
    await store.write(NOTE, {"n": 1})
    await store.ok("deleteStoreDocument", {"path": NOTE})
    stale = {"path": NOTE, "values": {"n": 9}, "rev": 1}
    assert "does not exist" in await store.refused("conflict", "updateStoreDocument", stale)
    assert (await store.write(NOTE, {"n": 2}))["rev"] == 3
    assert "Read it again" in await store.refused("conflict", "updateStoreDocument", stale)


async def test_sending_a_create_or_an_append_twice_is_harmless(store):
    for values in ({"items": ["a"]}, {"items.1": "b"}):
        first, second = [await store.write(NOTE, values) for _ in range(2)]
        assert (second["rev"], second["unchanged"]) == (first["rev"], True)
    assert await store.values(NOTE) == {"items": ["a", "b"]}
    assert len((await store.ok("listChanges"))["changes"]) == 2


@on_both_back_ends
async def test_an_idempotency_key_returns_the_first_answer(store):
    await store.write(NOTE, {"items": ["a", "b", "c"]})
    remove = ("deleteStoreKeys", {"path": NOTE, "keys": ["items.0"]})
    answers = await asyncio.gather(*(store.ok(*remove, idempotencyKey="k") for _ in range(3)))
    assert answers[0] == answers[1] == answers[2]
    assert await store.values(NOTE) == {"items": ["b", "c"]}
    assert "different call" in await store.refused(
        "conflict", "deleteStoreDocument", {"path": NOTE}, idempotencyKey="k"
    )


@on_both_back_ends
async def test_twenty_writers_of_different_keys_lose_none(store, storage_env):
    async with AsyncExitStack() as stack:
        # Separate instances share no lock, so only the store's compare-and-swap keeps them apart.
        instances = [
            await stack.enter_async_context(running_install(storage_env, store=None)) for _ in range(20)
        ]
        written = await asyncio.gather(
            *(each.write(NOTE, {f"k{n}": n}, storeId="plain") for n, each in enumerate(instances))
        )
    assert await store.values(NOTE) == {f"k{n}": n for n in range(20)}
    assert sorted(answer["rev"] for answer in written) == list(range(1, 21))


async def test_of_writers_with_one_revision_only_one_succeeds(store):
    await store.write(NOTE, {"n": 0})
    calls = [
        store.tool("updateStoreDocument", {"path": NOTE, "values": {"n": n}, "rev": 1}) for n in range(1, 6)
    ]
    assert sorted(result.get("error", "") for result in await asyncio.gather(*calls)) == [
        "",
        *["conflict"] * 4,
    ]


async def test_deleting_keys(store):
    await store.write(NOTE, {"a": {"b": 1, "c": 2}, "items": [0, 1, 2], "gone": 1})
    result = await store.ok(
        "deleteStoreKeys", {"path": NOTE, "keys": ["a.b", "items.0", "items.1", "gone", "x.y"]}
    )
    assert "x.y" in result["warning"]
    assert await store.values(NOTE) == {"a": {"c": 2}, "items": [2]}


async def test_an_empty_selector_never_widens(store):
    await store.write(NOTE, {"n": 1})
    before = await store.everything()
    for name, args in [
        ("updateStoreDocuments", {"updates": []}),
        ("deleteStoreKeys", {"path": NOTE, "keys": []}),
        ("deleteStoreKeys", {"path": NOTE, "keys": [""]}),
        ("publishSite", {"paths": []}),
        ("publishSite", {"paths": [""]}),
        *(
            ("deleteStoreDocument", {"path": path})
            for path in ("", "/", "en", "en/notes", "en/notes/", "schemas")
        ),
    ]:
        await store.refused("invalid", name, args)
    await store.refused("forbidden", "deleteStoreDocument", {"path": "store/plain"})
    assert await store.everything() == before
    assert await store.values(NOTE, "prod") is None


async def test_paths_are_confined_to_the_store(store):
    await store.api("/project/stores/create", storeId="other")
    assert (await store.write("store/plain/en/notes/a", {"n": 1}))["path"] == NOTE
    for code, path in [
        ("forbidden", "store/other/en/pages/home"),
        ("forbidden", "store/other"),
        ("forbidden", "customers/orders/1"),
        ("forbidden", "/store/plain/Customers/1"),
        ("invalid", "en/../../other/en/pages/home"),
        ("invalid", "en/customers/1"),
        ("invalid", "en//a"),
        ("invalid", "de/notes/a"),
        ("invalid", "en/notes/a b"),
        ("invalid", "en/notes/" + "a" * 500),
        ("invalid", "setup/unknown"),
    ]:
        await store.refused(code, "readStoreDocument", {"path": path})
        await store.refused(code, "updateStoreDocument", {"path": path, "values": {"n": 1}})
    await store.refused("forbidden", "listStoreCollection", {"path": "customers/orders"})
    await store.refused("forbidden", "searchStore", {"query": "a", "path": "customers"})
    await store.refused("forbidden", "updateStoreDocument", {"path": "files/a.png", "values": {"blob": "x"}})


async def test_a_path_needs_its_locale_unless_there_is_only_one(store):
    write = {"path": "notes/sale", "values": {"n": 1}}
    assert "en/notes/sale or fr/notes/sale" in await store.refused("invalid", "updateStoreDocument", write)
    await store.api("/project/stores/create", storeId="solo", locales=["de"])
    assert (await store.ok("updateStoreDocument", write, storeId="solo"))["path"] == "de/notes/sale"


async def test_general_fields_reach_every_locale_and_the_rest_stay_apart(store):
    fields = [{"key": "price", "kind": "money", "general": True}, {"key": "faq", "kind": "list"}]
    await store.ok("writeSchema", {"id": "notes", "fields": fields})
    await store.write(NOTE, {"price": 5, "faq": [{"id": "r1", "q": "Why?"}]})
    await store.write("fr/notes/a", {"faq": [{"id": "r1", "q": "Pourquoi ?"}]})
    assert (await store.values("fr/notes/a"))["price"] == 5
    assert (await store.write("fr/notes/a", {"price": 6}))["alsoWritten"] == [NOTE]
    assert await store.values(NOTE) == {"price": 6, "faq": [{"id": "r1", "q": "Why?"}]}
    await store.ok("deleteStoreKeys", {"path": NOTE, "keys": ["price"]})
    assert await store.values("fr/notes/a") == {"faq": [{"id": "r1", "q": "Pourquoi ?"}]}


async def test_the_merged_document_is_checked_against_its_schema(store):
    fields = [
        {"key": "name", "kind": "text", "required": True},
        {"key": "blocks", "kind": "list", "of": {"kind": "element"}},
        {"key": "size", "kind": "select", "options": ["S", "M"]},
        *({"key": kind, "kind": kind} for kind in ("html", "money", "date", "url", "image", "boolean")),
    ]
    await store.ok("writeSchema", {"id": "notes", "fields": fields})
    await store.write(
        NOTE, {"name": "A", "html": RICH, "url": "/a?b=c:d", "date": "2027-01-31", "money": 1.5}
    )
    for values, key in [
        ({"blocks.0": {"id": "hero", "data": {}}}, "blocks.0"),
        ({"name": ""}, "name"),
        ({"size": "XL"}, "size"),
        ({"html": "<p>Hi</p>"}, "html"),
        ({"html.type": "md"}, "html"),
        ({"money": "1,50"}, "money"),
        ({"date": "31/01/2027"}, "date"),
        ({"url": " JavaScript:alert(1)"}, "url"),
        ({"image": "/files/a.png"}, "image"),
        ({"boolean": 1}, "boolean"),
        ({"status": "live"}, "status"),
        ({"status": "scheduled"}, "publishAt"),
        ({"seo.noindex": "yes"}, "seo.noindex"),
    ]:
        assert f'"{key}"' in await store.refused(
            "invalid", "updateStoreDocument", {"path": NOTE, "values": values}
        )
    await store.refused("invalid", "deleteStoreKeys", {"path": NOTE, "keys": ["name"]})
    assert "extra" in (await store.write(NOTE, {"extra": 1}))["warning"]
    await store.write("en/notes/unfinished", {"status": "draft"})


async def test_a_fault_from_a_schema_change_warns_but_does_not_block_other_edits(store):
    await store.write(NOTE, {"price": "five"})
    await store.ok("writeSchema", {"id": "notes", "fields": [{"key": "price", "kind": "money"}]})
    assert "Still to fix" in (await store.write(NOTE, {"title": "A"}))["warning"]
    await store.refused("invalid", "updateStoreDocument", {"path": NOTE, "values": {"price": "six"}})


async def test_structure_is_checked_on_every_route(store):
    before = await store.everything()
    for path, values, cause in [
        ("store/plain", {"locales": ["en", "English"]}, "language tags"),
        ("schemas/notes", {"fields": [{"key": "a", "kind": "string"}]}, "fields.0"),
        ("schemas/notes", {"fields": [{"key": "a", "kind": "text"}] * 2}, "repeats"),
        ("schemas/notes", {"fields": [{"key": "slug", "kind": "number"}]}, "built in"),
        ("schemas/notes", {"fields": [{"key": "a", "kind": "image", "variants": [{}]}]}, "variants.0"),
        ("setup/data", {"collections": [{"key": "a", "route": "fr"}]}, "cannot be a route"),
        ("setup/data", {"collections": [{"key": "a", "route": "x"}, {"key": "b", "route": "x"}]}, "already"),
        ("templates/web/notes", {"html": "<p>\n{{#if a}}</p>"}, "line 2"),
        ("elements/box", {"html": "<p></p>", "css": "} body { color: red }"}, "css"),
    ]:
        response = await store.send(
            "POST", "/admin/create", {"storeId": "plain", "path": path, "values": values}
        )
        assert response.status_code == 400
        assert cause in response.json()["message"].lower()
    assert await store.everything() == before


@on_both_back_ends
async def test_no_two_entries_share_an_address(store):
    await store.ok("registerCollection", {"key": "notes", "route": "notes"})
    racing = [
        store.tool("updateStoreDocument", {"path": f"en/notes/{n}", "values": {"slug": "x"}}) for n in "abc"
    ]
    results = await asyncio.gather(*racing)
    assert sorted(result.get("error", "") for result in results) == ["", "conflict", "conflict"]
    (holder,) = (result["path"] for result in results if result["ok"])
    page = {"path": "en/pages/p", "values": {"slug": "notes/x"}}
    assert holder in await store.refused("conflict", "updateStoreDocument", page)
    await store.write("fr/notes/z", {"slug": "x"})
    await store.write(holder, {"slug": "y"})
    await store.ok("updateStoreDocument", page)

    await store.write("en/team/x", {"title": "T"})
    await store.write("en/pages/q", {"slug": "team/x"})
    await store.refused("conflict", "registerCollection", {"key": "team", "route": "team"})
    for slug in ("a b", "/a", "a?b", "fr/a", "files/a", "a/../b"):
        await store.refused(
            "invalid", "updateStoreDocument", {"path": "en/pages/p", "values": {"slug": slug}}
        )
