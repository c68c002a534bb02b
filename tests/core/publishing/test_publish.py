from storewright.core.jobs import batches
from tests.support.marks import on_both_back_ends

NOTE = "en/notes/a"


def paths(result):
    return sorted(change["path"] for change in result["changes"])


async def test_publishing_carries_creations_updates_and_deletions(store):
    await store.write(NOTE, {"n": 1})
    await store.write("en/pages/home", {"title": "New"})
    await store.ok("deleteStoreDocument", {"path": "schemas/pages"})
    await store.write("en/notes/brief", {"n": 1})
    await store.ok("deleteStoreDocument", {"path": "en/notes/brief"})
    live = await store.everything("prod")

    planned = await store.ok("publishSite", {"dryRun": True})
    assert {change["path"]: change["action"] for change in planned["changes"]} == {
        NOTE: "created",
        "en/pages/home": "updated",
        "schemas/pages": "deleted",
    }
    assert await store.everything("prod") == live

    assert (await store.ok("publishSite"))["changes"] == planned["changes"]
    assert await store.everything("prod") == await store.everything()
    assert await store.ok("publishSite") == {"ok": True, "changes": [], "total": 0, "conflicts": []}


@on_both_back_ends
async def test_a_live_edit_survives_and_a_clash_is_reported(store):
    for path in (NOTE, "en/notes/b"):
        await store.write(path, {"x": 1, "y": 1})
    await store.ok("publishSite")
    for path in (NOTE, "en/notes/b"):
        await store.write(path, {"x": "hotfix"}, env="prod")
    await store.write(NOTE, {"y": 2})
    await store.write("en/notes/b", {"x": 2, "y": 2})

    result = await store.ok("publishSite")
    assert (paths(result), result["conflicts"]) == ([NOTE], [{"path": "en/notes/b", "keys": ["x"]}])
    assert await store.values(NOTE, "prod") == {"x": "hotfix", "y": 2}
    assert await store.values("en/notes/b", "prod") == {"x": "hotfix", "y": 1}

    assert (await store.ok("publishSite", {"force": True}))["conflicts"] == []
    assert await store.values("en/notes/b", "prod") == {"x": 2, "y": 2}


async def test_chosen_paths_bring_what_they_need_and_nothing_else(store):
    for key in ("team", "notes"):
        await store.ok("writeSchema", {"id": key, "fields": [{"key": "intro", "kind": "element"}]})
        await store.ok("registerCollection", {"key": key, "route": key})
    for name in ("placed", "templated", "unused"):
        await store.write(f"elements/{name}", {"html": f"<b>{name}</b>"})
    await store.ok(
        "writeWebTemplate", {"schemaId": "team", "html": '{{element intro}}{{element "templated"}}'}
    )
    await store.write("en/team/a", {"intro": {"type": "element", "id": "placed"}})
    await store.write("en/team/b", {"title": "Not yet"})

    published = await store.ok("publishSite", {"paths": ["en/team/a"]})
    needs = ["elements/placed", "elements/templated", "schemas/team", "setup/data", "templates/web/team"]
    assert paths(published) == sorted(["en/team/a", *needs])
    page = (await store.page("/team/a")).text
    assert "<b>placed</b>" in page
    assert "<b>templated</b>" in page
    assert [row["key"] for row in (await store.values("setup/data", "prod"))["collections"]] == [
        "pages",
        "team",
    ]

    assert paths(await store.ok("publishSite", {"paths": ["en/team"]})) == ["en/team/b"]
    await store.refused("not_found", "publishSite", {"paths": ["en/team/typo"]})
    await store.ok("publishSite")
    assert await store.everything("prod") == await store.everything()


async def test_publishing_one_locale_keeps_general_fields_equal_on_the_site(store):
    await store.ok(
        "writeSchema", {"id": "notes", "fields": [{"key": "price", "kind": "money", "general": True}]}
    )
    await store.write(NOTE, {"price": 1})
    await store.write("fr/notes/a", {"title": "Un"})
    await store.ok("publishSite")
    await store.write("fr/notes/a", {"title": "Pas prêt", "price": 2})
    await store.ok("publishSite", {"paths": [NOTE]})
    assert await store.values("fr/notes/a", "prod") == {"price": 2, "title": "Un"}
    assert (await store.ok("publishSite"))["conflicts"] == []


async def test_swapped_slugs_publish_even_from_different_batches(store, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 1)
    for name in "ab":
        await store.write(f"en/pages/{name}", {"title": f"Page {name}"})
    await store.ok("publishSite")
    for name, slug in [("a", "spare"), ("b", "a"), ("a", "b")]:
        await store.write(f"en/pages/{name}", {"slug": slug})
    assert (await store.ok("publishSite"))["conflicts"] == []
    assert "Page b" in (await store.page("/a")).text


async def test_a_slug_that_is_taken_on_the_site_is_a_conflict_for_that_entry_alone(store):
    await store.write("en/pages/live", {"slug": "sale"}, env="prod")
    await store.write("en/pages/new", {"slug": "sale"})
    await store.write(NOTE, {"n": 1})
    result = await store.ok("publishSite")
    assert paths(result) == [NOTE]
    assert "en/pages/live has it" in result["conflicts"][0]["message"]
