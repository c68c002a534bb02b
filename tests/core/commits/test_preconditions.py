"""What a tool checks before it writes still holds when it is saved."""

import asyncio
from dataclasses import replace

import pytest

from storewright.ai.tools.kit.dispatch import dispatch
from storewright.ai.tools.registry import all_tools
from storewright.api.seam import WriteTicket
from storewright.core.space import Space
from storewright.storage.records import Put
from storewright.web.common.tool_access import Access
from tests.support.importing import uploaded
from tests.support.install import OWNER
from tests.support.marks import on_both_back_ends

SHEET = {"path": "a.css", "type": "style"}


def patch(expected, old, new):
    return {"path": "a.css", "expectedHash": expected, "replacements": [{"oldText": old, "newText": new}]}


async def overtaken(store, name, args, rival):
    """The result of a call, just before whose first write `rival` runs."""
    context = (await Access.of(store.backend, OWNER)).context(store.store, "demo", WriteTicket())
    rivals = [rival]

    async def api(route, body):
        if rivals and "replayOnly" in body:
            await rivals.pop()()
        return await context.store.api(route, body)

    result = await dispatch(all_tools(), replace(context, store=replace(context.store, api=api)), name, args)
    assert rivals == []
    return result


@on_both_back_ends
async def test_of_two_patches_with_one_hash_exactly_one_is_saved(store):
    for number in range(5):
        written = await store.ok("site_write_code_asset", SHEET | {"content": f"a{{}} b{{}} /*{number}*/"})
        patches = [patch(written["hash"], f"{name}{{}}", f"{name}{{top:0}}") for name in "ab"]
        results = await asyncio.gather(*(store.tool("site_patch_code_asset", each) for each in patches))
        assert sorted(each.get("error", "ok") for each in results) == ["conflict", "ok"]
        (winner,) = [each for each in results if each["ok"]]
        assert (await store.ok("site_read_code_asset", {"path": "a.css"}))["hash"] == winner["hash"]


async def test_a_patch_is_held_to_its_hash_against_any_writer_and_repeats_harmlessly(store):
    written = await store.ok("site_write_code_asset", SHEET | {"content": "a{}"})
    result = await overtaken(
        store,
        "site_patch_code_asset",
        patch(written["hash"], "a", "mine"),
        lambda: store.ok("writeStoreFile", {"path": "a.css", "content": "a{} theirs{}"}),
    )
    assert result["error"] == "conflict"
    read = await store.ok("site_read_code_asset", {"path": "a.css"})
    assert read["content"] == "a{} theirs{}"
    again = [patch(read["hash"], "a{}", "mine{}")] * 2
    first, second = [await store.ok("site_patch_code_asset", each, idempotencyKey="k") for each in again]
    assert first == second


async def test_an_edit_is_worked_out_again_if_what_it_only_read_has_changed(shop):
    result = await overtaken(
        shop,
        "site_duplicate_page",
        {"pageId": "about", "title": "Copy"},
        lambda: shop.write("en/pages/about", {"intro": "Newer"}),
    )
    assert (await shop.values(f"en/pages/{result['pageId']}"))["intro"] == "Newer"


async def test_a_category_that_comes_into_use_meanwhile_is_not_removed(shop):
    await shop.ok("registerCollection", {"key": "products", "categories": [{"key": "mugs"}]})
    result = await overtaken(
        shop,
        "registerCollection",
        {"key": "products", "categories": [], "confirmRemove": True},
        lambda: shop.write("en/products/morning-mug", {"seo.category": "mugs"}),
    )
    assert (result["error"], "en/products/morning-mug" in result["message"]) == ("conflict", True)


@pytest.mark.parametrize(
    ("path", "theirs"),
    [
        ("schemas/products", {"fields": [{"key": "theirs", "kind": "text"}]}),
        ("setup/data", {"collections": [{"key": "theirs", "label": "Theirs"}]}),
        ("templates/web/products", {"html": "theirs"}),
        ("en/pages/products", {"title": "theirs"}),
        ("en/products/mug", {"title": "theirs"}),
    ],
)
async def test_an_import_overwrites_nothing_that_appears_while_it_runs(store, path, theirs, monkeypatch):
    source = await uploaded(store, b"Handle,Title,Variant SKU,Variant Price\nmug,Mug,M,5\n")

    async def rival():
        rev = (
            (await store.send("POST", "/admin/read", {"storeId": store.store, "path": path}))
            .json()
            .get("rev")
        )
        await store.api("/admin/create", path=path, values=theirs, rev=rev)

    commit = store.backend.documents.commit
    folder, _, name = path.rpartition("/")
    key = Space(store.store, "demo").folder(folder).key(name)
    rivals = [rival]

    async def overtaken_commit(writes):
        if rivals and any(isinstance(write, Put) and write.key == key for write in writes):
            # As from another instance: this one's commits take turns.
            with monkeypatch.context() as apart:
                apart.setattr("storewright.core.editions.appending._locks", {})
                await rivals.pop()()
        return await commit(writes)

    monkeypatch.setattr(store.backend.documents, "commit", overtaken_commit)
    result = await store.tool("importContent", {"path": source})
    assert rivals == []
    assert (result["ok"], result["created"], result["skipped"]) == (True, 1, [])
    assert "theirs" in str(await store.values(path))
