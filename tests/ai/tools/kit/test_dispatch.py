"""Arguments, results and their limits, for every tool."""

import json
from typing import Any

import pytest

from storewright.ai.tools.kit.tool import tool
from storewright.api.shapes import Shape

NOTE = "en/notes/a"


def size(result):
    return len(json.dumps(result, ensure_ascii=False, separators=(",", ":")).encode())


async def test_json_text_is_decoded_only_where_an_object_or_array_is_declared(store):
    entry = json.dumps({"path": NOTE, "values": json.dumps({"title": '{"a": 1}', "tags": "[1]"})})
    await store.ok("updateStoreDocuments", {"updates": json.dumps([entry])})
    assert await store.values(NOTE) == {"title": '{"a": 1}', "tags": "[1]"}
    await store.ok("writeWebTemplate", {"schemaId": "notes", "html": "[1]"})
    assert (await store.ok("readWebTemplate", '{"schemaId": "notes"}'))["html"] == "[1]"
    cut = {"path": NOTE, "values": '{"menu": ["home", "shop"'}
    assert '"values" must be a JSON object' in await store.refused("invalid", "updateStoreDocument", cut)


async def test_bad_arguments_are_named(store):
    assert (await store.ok("readStoreDocument", {"path": "en/pages/home", "fields": None}))["rev"] == 1
    for args, cause in [
        (None, '"path" is required'),
        ({"path": 5}, '"path"'),
        ({"path": NOTE, "feilds": []}, "known: path, fields"),
        ([], "JSON object"),
    ]:
        assert cause in await store.refused("invalid", "readStoreDocument", args)
    unknown = await store.send("POST", "/admin/tools/readDocument", {"storeId": "plain"})
    assert (unknown.status_code, "readStoreDocument" in unknown.json()["message"]) == (404, True)


@pytest.mark.parametrize("annotation", [Any, int | str, list, list[Any], list[int | str]])
def test_a_schema_that_some_client_refuses_cannot_be_declared(annotation):
    arguments = type("Arguments", (Shape,), {"__annotations__": {"value": annotation}})

    async def run(ctx, args: arguments):
        """Does nothing."""

    with pytest.raises(TypeError, match=r"Arguments\.value"):
        tool("odd", "read")(run)


async def test_a_batch_saves_each_entry_on_its_own(store):
    updates = [
        {"path": NOTE, "values": {"price": "free"}},
        {"path": "en/notes/b", "values": {"price": 1, "extra": 1}},
        {"path": "schemas/notes", "values": {"fields": [{"key": "price", "kind": "money"}]}},
    ]
    result = await store.tool("updateStoreDocuments", {"updates": updates})
    assert (result["ok"], [entry["ok"] for entry in result["results"]]) == (False, [False, True, True])
    assert (result["results"][0]["error"], "extra" in result["results"][1]["warning"]) == ("invalid", True)
    assert (await store.ok("undoChange", {"changeId": result["changeId"]}))["total"] == 2

    twice = [updates[1], {"path": "store/plain/en/notes/b", "values": {"n": 2}}]
    assert "twice" in await store.refused("invalid", "updateStoreDocuments", {"updates": twice})
    many = [{"path": f"en/notes/n{n}", "values": {"n": n}} for n in range(51)]
    assert "50" in await store.refused("too_large", "updateStoreDocuments", {"updates": many})
    assert (await store.ok("listStoreCollection", {"path": "en/notes"}))["documents"] == []


async def test_a_large_document_is_read_in_parts_and_edited_by_span(store):
    body = 'Début "€"\n' + "€\n" * 70_000 + "The end"
    await store.write(NOTE, {"title": "Long", "body": body})
    read = await store.ok("readStoreDocument", {"path": NOTE})
    assert (read["values"], read["omitted"]) == ({"title": "Long"}, ["body"])
    await store.write(NOTE, read["values"], rev=read["rev"])

    first = await store.ok("readStoreDocument", {"path": NOTE, "part": 1})
    parts = [
        await store.ok("readStoreDocument", {"path": NOTE, "part": n + 1}) for n in range(first["parts"])
    ]
    assert max(map(size, parts)) <= 60_000
    assert json.loads("".join(part["json"] for part in parts))["body"] == body

    await store.refused("invalid", "updateStoreDocument", {"path": NOTE, "values": {"body": body[:20_000]}})
    await store.ok(
        "updateStoreDocument",
        {"path": NOTE, "edits": [{"key": "body", "search": "The end", "replace": "Fin"}]},
    )
    assert (await store.values(NOTE))["body"] == body.replace("The end", "Fin")


async def test_a_listing_stops_at_the_size_limit_and_goes_on_by_cursor(store):
    for name, length in zip("abcd", (25_000, 25_000, 90_000, 25_000), strict=True):
        await store.write(f"en/notes/{name}", {"text": "x" * length})
    pages, cursor = [], None
    while not pages or cursor:
        pages.append(await store.ok("listStoreCollection", {"path": "en/notes", "cursor": cursor}))
        cursor = pages[-1].get("cursor")
    assert [[document["path"][-1] for document in page["documents"]] for page in pages] == [
        ["a", "b"],
        ["c"],
        ["d"],
    ]
    assert max(map(size, pages)) <= 60_000


async def test_fields_read_back_under_names_that_can_be_written(store):
    await store.write(NOTE, {"seo": {"title": "A", "noindex": True}, "n": 1})
    read = await store.ok("readStoreDocument", {"path": NOTE, "fields": ["seo.title", "absent"]})
    assert read["values"] == {"seo.title": "A"}
    assert (await store.write(NOTE, read["values"]))["unchanged"]
