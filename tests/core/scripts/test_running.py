"""What a script can do with its store, and what stops it."""

import asyncio
import json
from dataclasses import replace

import pytest

from storewright.core.owned import records_of
from storewright.core.scripts import allowance, running, workspace
from tests.core.forgetting.test_purge import purge
from tests.support.scripting import BURTON, add_products, burton_prices, script

pytestmark = pytest.mark.anyio
ABOUT = "en/pages/about"
RETITLE = f'await store.update("{ABOUT}", {{ title: "Changed" }});'


async def result(shop, body, **options):
    return (await shop.ok("runScript", script(body), **options))["result"]


async def test_one_vendors_prices_are_shown_raised_and_taken_back(shop):
    await add_products(shop, 204)
    before = await shop.everything()
    shown = await shop.ok("runScript", BURTON | {"dryRun": True})
    assert (shown["result"], shown["total"], "changeId" in shown) == ({"raised": 102}, 102, False)
    assert shown["summary"] == "102 products: prices up 11%."
    entry = await shop.ok("readReview", {"reviewId": shown["reviewId"], "path": "en/products/p98"})
    assert "110.95" in json.dumps(entry)
    assert await burton_prices(shop) == [100] * 102
    done = await shop.ok("runScript", BURTON)
    assert (done["summary"], done["total"]) == (shown["summary"], 102)
    assert await burton_prices(shop) == [110.95] * 102
    undone = await shop.ok("undoChange", {"changeId": done["changeId"]})
    assert await shop.everything() == before
    assert len(json.dumps([BURTON, BURTON, shown, done, undone], separators=(",", ":"))) < 10_000


async def test_it_reads_its_own_writes(store):
    for name, rank in (("a", 1), ("b", 2), ("c", 3), ("d", 9)):
        await store.write(f"en/notes/{name}", {"title": name, "rank": rank, "extra": 1})
    body = """
    const all = async (options) =>
      (await Array.fromAsync(store.list("en/notes", options))).map((d) => d.values.title);
    await store.update("en/notes/new", { title: "new", rank: 0 });
    await store.update("en/notes/d", { rank: 4 });
    await store.remove("en/notes/a");
    await store.unset("en/notes/b", ["extra"]);
    const met = [];
    for await (const { path, values } of store.list("en/notes", { where: { rank: { "<": 5 } } })) {
      met.push([values.title, values.rank]);
      if (values.title !== "b") continue;
      await store.update("en/notes/c", { rank: 8 });
      await store.update("en/notes/d", { rank: 3 });
    }
    console.log("met", met.length);
    return [met, await all({ orderBy: "rank desc", limit: 3 }), await store.read("en/notes/a"),
      (await store.read("en/notes/b")).values];"""
    done = await store.ok("runScript", script(body))
    met = [["b", 2], ["d", 3], ["new", 0]]
    assert done["result"] == [met, ["c", "d", "b"], None, {"title": "b", "rank": 2}]
    assert (done["logs"], done["total"]) == (["met 3"], 5)
    assert await store.values("en/notes/a") is None


async def test_a_general_value_reaches_the_translations(shop):
    await add_products(shop, 1)
    await shop.write("fr/products/p0", {"title": "Un"})
    body = """await store.update("en/products/p0", { "variants.0.price": 7 });
    return (await store.read("fr/products/p0")).values.variants[0].price;"""
    done = await shop.ok("runScript", script(body))
    assert (done["result"], done["total"]) == (7, 2)


async def test_a_fault_anywhere_changes_nothing_and_says_where(shop):
    await add_products(shop, 2)
    before = await shop.everything()
    product = 'store.update("en/products/p0"'
    for line, code, said in [
        ("null.x;", "invalid", "TypeError"),
        ("let let;", "invalid", "SyntaxError"),
        (f'await {product}, {{ "variants.0.price": "dear" }});', "invalid", "en/products/p0"),
        (f"try {{ await {product}, {{ title: 5 }}); }} catch {{}}", "invalid", "en/products/p0"),
        (f'await {product}, {{ "variants.0.price": undefined * 2 }});', "invalid", "NaN"),
        (f"await {product}, {{ variants: [] }});", "invalid", "read it first"),
        (f'await {product}, {{ slug: "p1" }});', "conflict", "en/products/p1 has it"),
        (f'{product}, {{ title: "x" }});', "invalid", "Await it"),
        ('await store.remove("en/products/none");', "not_found", "en/products/none"),
        ('await store.update("templates/web/layout", { html: "" });', "invalid", "writeWebTemplate"),
        ('await store.update("services/x", { code: "" });', "forbidden", "writeService"),
        ('await store.read("customers/orders/1");', "invalid", "closed to every tool"),
        ('for await (const each of store.list("customers/forms"));', "invalid", "closed to every tool"),
        ('await store.read("store/another/en/pages/home");', "invalid", "outside this store"),
        ('for await (const each of store.list("en/prodcts"));', "invalid", "Did you mean"),
        ('for (const each of store.list("en/products"));', "invalid", "for await"),
        ('await fetch("/");', "invalid", "fetch is not defined"),
    ]:
        message = await shop.refused(code, "runScript", script(f"{RETITLE}\n{line}"))
        assert "line 3" in message, (line, message)
        assert said in message, (line, message)
    assert "at most" in await shop.refused(
        "too_large", "runScript", script(f'{RETITLE} return "x".repeat(1e5);')
    )
    assert await shop.everything() == before


async def test_rights_follow_from_its_writes(shop):
    viewer = {"token": await shop.token("viewer")}
    editor = {"token": await shop.token("editor")}
    for env in ("demo", "prod"):
        assert await result(shop, f'return (await store.read("{ABOUT}")).path;', env=env, **viewer) == ABOUT
    await shop.refused("forbidden", "runScript", script(RETITLE), **viewer)
    await shop.refused("forbidden", "runScript", script(RETITLE), env="prod", **editor)
    tags = 'await store.update("setup/web", { headTags: "<script>1</script>" });'
    await shop.refused("forbidden", "runScript", script(RETITLE + tags), **editor)
    assert (await shop.values(ABOUT))["title"] != "Changed"
    assert (await shop.ok("runScript", script(RETITLE), **editor))["total"] == 1


async def test_a_private_files_content_is_not_shown(shop):
    await shop.ok("writeStoreFile", {"path": "private/notes.txt", "content": "the combination"})
    listed = await result(shop, 'return Array.fromAsync(store.list("files"));')
    assert "files/private/notes.txt" in [each["path"] for each in listed]
    assert "combination" not in json.dumps(listed)


async def test_an_endless_script_is_stopped_and_a_long_one_is_not(shop, monkeypatch):
    monkeypatch.setattr(allowance, "LIMITS", replace(allowance.LIMITS, cpu_seconds=0.3))
    monkeypatch.setattr(allowance, "FIRST_CALLS", 30)
    await add_products(shop, 60)
    monkeypatch.setattr(workspace, "MAX_DOCUMENTS", 40)
    for body, said in [
        ("while (true);", "time limit"),
        ("while (true) await null;", "time limit"),
        (f'while (true) try {{ await store.read("{ABOUT}"); }} catch {{}}', "limit of calls"),
        ("for (let n = 0; ; n++) await store.read(`en/pages/${n}`);", "limit of calls"),
        ('while (true) for await (const each of store.list("en/pages"));', "limit of calls"),
        (f'for (let n = 0; ; n++) await store.update("{ABOUT}", {{ title: `T${{n}}` }});', "limit of calls"),
        ("for (let n = 0; ; n++) await store.update(`en/notes/${n}`, { n });", "at most 40"),
        ("const kept = []; while (true) kept.push(new Uint8Array(1e7));", "memory"),
        ("await new Promise(() => {});", "nothing will settle"),
    ]:
        assert said in (await shop.tool("runScript", script(body)))["message"], body
    logs = (await shop.ok("runScript", script("for (let n = 0; n < 1e4; n++) console.log(n);")))["logs"]
    assert len(logs) == 101


async def test_a_stores_scripts_hold_up_no_other_store_and_no_service(shop):
    call = shop.backend.core.acting_as(None)
    await shop.api("/project/stores/create", storeId="second", locales=["en"])
    async with running.slot(call, "sample"), running.slot(call, "sample"):
        waiting = asyncio.create_task(result(shop, "return 1;"))
        assert await result(shop, "return 2;", storeId="second") == 2
        code = 'export default { fetch: () => new Response("up") }'
        await shop.ok(
            "writeService",
            {"id": "ping", "code": code, "publish": True, "routes": [{"method": "GET", "path": "/"}]},
        )
        assert "up" in json.dumps(await shop.ok("callService", {"id": "ping"}))
        assert not waiting.done()
    assert await waiting == 1


async def test_a_purge_leaves_nothing_of_a_kept_run(store):
    await store.write("en/notes/ada", {"title": "Ada Lovelace"})
    body = """await store.update("en/notes/ada", { seen: true });
    return (await store.read("en/notes/ada")).values.title;"""
    await store.ok("runScript", script(body, dryRun=True))
    assert await records_of(store.backend.documents, "rehearsals", store.store)
    await store.ok("deleteStoreDocument", {"path": "en/notes/ada"})
    await purge(store, "en/notes/ada")
    assert await records_of(store.backend.documents, "rehearsals", store.store) == []


async def test_an_undefined_filter_does_not_list_everything(shop):
    loop = 'let n = 0; for await (const each of store.list("en/products", {{ where: {} }})) n++; return n;'
    for where in ("{ title: input.typo }", '{ price: { "<": input.typo } }'):
        message = await shop.refused("invalid", "runScript", script(loop.format(where), input={}))
        assert ("line 2" in message, "is undefined" in message) == (True, True)
    assert await result(shop, loop.format("undefined")) == 6


async def test_sums_are_saved_without_their_binary_error(shop):
    path = "en/products/dune-vase"
    body = f'await store.update("{path}", {{ "variants.0.price": 127.46 + 1, "jsonld.ratio": 1 / 3 }});'
    await result(shop, body)
    values = await shop.values(path)
    assert (values["variants"][0]["price"], values["jsonld"]["ratio"]) == (128.46, 1 / 3)
