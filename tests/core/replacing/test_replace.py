"""replaceInStore: one change, checked whole, that survives a kill and other people's edits."""

import html

from storewright.core.jobs import batches, leases
from tests.core.jobs.editions import another_instance, running
from tests.core.replacing.test_exact_search import found
from tests.fakes.providers.script import Call, Reply
from tests.support.importing import uploaded

RENAME = {"search": "Galet", "replace": "Silex"}


async def test_the_brand_is_renamed_in_one_change_that_can_be_undone(shop):
    await shop.ok("writeStoreFile", {"path": "humans.txt", "content": "Galet, hi@Galet.com"})
    await shop.write("en/products/dune-vase", {"variants.0.sku": "Galet-1", "summary": "By GALET"})
    before = await shop.everything()
    trial = await shop.ok("replaceInStore", {**RENAME, "dryRun": True})
    assert (await shop.everything(), "changeId" in trial) == (before, False)
    for path in ("store/sample", "files/humans.txt"):
        assert "Silex" in str(await shop.ok("readReview", {"reviewId": trial["reviewId"], "path": path}))

    done = await shop.ok("replaceInStore", {**RENAME, "reviewId": trial["reviewId"]})
    assert (done["total"], done["left"]) == (trial["total"], trial["left"])
    left = {(row["path"], row["key"]): row["reason"] for row in done["left"]}
    assert left["en/products/dune-vase", "variants.0.sku"] == "id"
    assert left["files/humans.txt", "content"] == "address"
    assert done["otherSpellings"]["GALET"] == 1
    assert set(await found(shop, "Galet")) <= set(left)
    assert "Silex, hi@Galet.com" in str(await shop.ok("readStoreFile", {"path": "humans.txt"}))
    for address in ("/", "/fr", "/about"):
        page = (await shop.api("/project/render", address=address))["html"]
        assert ("Silex" in page, "Galet" in page) == (True, False)
    assert (await shop.ok("listChanges"))["changes"][0]["title"] == "Replaced “Galet” with “Silex”"
    await shop.ok("undoChange", {"changeId": done["changeId"]})
    assert await shop.everything() == before


async def test_a_replacement_stays_text_wherever_it_lands(shop):
    name = '<b>Tom</b> & "Zoé\'s" {{title}}'
    source = '<p title="Galet">Galet {{or nothing "Galet"}}</p>'
    await shop.ok("writeStoreElement", {"elementId": "hero", "html": source})
    await shop.ok("writeStoreTemplate", {"templateId": "hi", "subject": "Galet", "data": "<p>Galet</p>"})
    before = (await shop.api("/project/render", address="/"))["html"]
    done = await shop.ok("replaceInStore", {"search": "Galet", "replace": name})
    after = (await shop.api("/project/render", address="/"))["html"]
    assert after.count("<") == before.count("<")
    assert html.unescape(after.partition("<body")[2]) == html.unescape(before.partition("<body")[2]).replace(
        "Galet", name
    )
    assert done["reach"][0]["element"] == "elements/hero"


async def test_one_missing_right_or_outdated_review_changes_nothing(shop, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 3)
    editor = await shop.token("editor")
    before = await shop.everything()
    assert "paths" in await shop.refused("forbidden", "replaceInStore", RENAME, token=editor)
    assert await shop.everything() == before
    french = {**RENAME, "paths": ["fr"]}
    trial = await shop.ok("replaceInStore", {**french, "dryRun": True}, token=editor)
    await shop.write("fr/pages/home", {"title": "Chez Galet"})
    await shop.refused("conflict", "replaceInStore", {**french, "reviewId": trial["reviewId"]}, token=editor)
    await shop.ok("replaceInStore", french, token=editor)
    changed = {path for path, values in (await shop.everything()).items() if values != before[path]}
    assert {path[:3] for path in changed} == {"fr/"}


async def test_what_is_left_is_listed_to_the_end(store):
    fields = [{"key": "vendor", "kind": "text", "general": True}]
    await store.ok("writeSchema", {"id": "notes", "fields": fields})
    await store.write("en/notes/a", {"vendor": "Galet"})
    await store.write("fr/notes/a", {"title": "Galet", "skus": ["Galet"] * 30})
    upload = await uploaded(store, b"Galet,galet")
    fixed = await store.ok("replaceInStore", {**RENAME, "paths": [upload]})
    assert (fixed["total"], list(fixed["leftBecause"])) == (0, ["uploaded"])
    request = {**RENAME, "paths": ["fr/notes"]}
    done = await store.ok("replaceInStore", request)
    rest = await store.ok("replaceInStore", {**request, "dryRun": True, "cursor": done["cursor"]})
    assert {name: each["count"] for name, each in done["leftBecause"].items()} == {"shared": 1, "id": 30}
    assert (len({row["key"] for row in done["left"] + rest["left"]}), done["leftTotal"]) == (31, 31)


async def test_a_killed_replace_goes_on_once_and_spares_an_edit(shop, storage_env, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 3)
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0)
    request = {"search": "Galet", "replace": "Galet & Co"}
    async with another_instance(shop, storage_env) as other:
        other.backend.documents.dies_after(5)
        await other.send("POST", "/project/text/replace", {"storeId": other.store, **request})
    (job,) = await running(shop)
    assert 0 < job["done"] < job["total"]
    await shop.write("en/products/dune-vase", {"summary": "Formerly Galet"})
    done = await shop.ok("replaceInStore", request)
    assert done["changeId"] == job["changeId"]
    assert {each["path"] for each in done["conflicts"]} == {"en/products/dune-vase", "fr/products/dune-vase"}
    assert (await shop.values("en/products/dune-vase"))["summary"] == "Formerly Galet"
    assert (await shop.ok("replaceInStore", request))["total"] == 2
    assert (await shop.values("store/sample"))["name"] == "Galet & Co"
    assert await found(shop, "Co & Co") == []


async def test_its_card_says_what_it_staged(chat, fake):
    await chat.write("en/pages/team", {"title": "Galet team"})
    fake.play(Reply(calls=[Call("replaceInStore", RENAME)]))
    asked = await chat.turn("Rename", approval={"mode": "ask"})
    assert asked.card["title"].startswith("Replace a text: Silex team (English): ")
    assert (await chat.values("en/pages/team"))["title"] == "Galet team"
    fake.play(Reply("Done."))
    await chat.turn(sessionId=asked.session_id, answer={"callId": asked.card["callId"], "value": "allow"})
    assert (await chat.values("en/pages/team"))["title"] == "Silex team"

    await chat.write("setup/web", {"headTags": '<meta property="og:site_name" content="Galet">'})
    fake.play(Reply(calls=[Call("replaceInStore", RENAME)]))
    asked = await chat.turn("Rename", approval={"mode": "auto"})
    assert "changes a script in “Site settings”" in asked.card["reasons"][0]


async def test_a_filter_follows_the_values_that_it_looks_for(store):
    fields = [{"key": "vendor", "kind": "text"}, {"key": "line", "kind": "select", "options": ["Galet"]}]
    await store.ok("writeSchema", {"id": "notes", "fields": fields})
    await store.ok("registerCollection", {"key": "notes", "route": "notes"})
    for name in "abcd":
        await store.write(f"en/notes/{name}", {"title": name, "vendor": "Galet", "line": "Galet"})
    source = (
        '[{{count "notes" (where "vendor" "Galet")}} {{count "notes" (where "vendor" "in" "x" "Galet")}} '
        '{{count "notes" (where "line" "Galet")}} {{count "notes" search="Galet"}} '
        '{{#list "notes" limit=1}}{{eq vendor "Galet"}} {{ne \'Galet\' this.vendor}}{{/list}}]{{vendor}}'
    )
    await store.ok("writeWebTemplate", {"schemaId": "notes", "html": source})
    shown = "[4 4 4 4 true false]"
    assert shown in (await store.ok("renderPage", {"address": "/notes/a"}))["html"]
    request = {"search": "Galet", "replace": 'L\'Or & "Co"'}
    part = await store.ok("replaceInStore", {**request, "paths": ["en/notes/a", "templates"], "dryRun": True})
    assert (part["total"], part["leftBecause"]["compared"]["count"]) == (1, 6)

    done = await store.ok("replaceInStore", request)
    assert done["leftBecause"]["compared"]["count"] == 1
    assert shown in (await store.ok("renderPage", {"address": "/notes/a"}))["html"]
