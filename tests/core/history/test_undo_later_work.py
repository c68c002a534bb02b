"""An undo leaves in place what later work depends on, and says so."""

from storewright.storage.records import Delete
from tests.fakes.providers import Call, Reply
from tests.support.install import running_install
from tests.support.marks import on_both_back_ends
from tests.support.script import AUTO, step

CHANGE = {"changeId": "the-agents"}
TEMPLATE = '<h1>{{title}}</h1><p>{{role}}</p>{{element "badge"}}'


async def undone(store, change="the-agents", **options):
    result = await store.ok("undoChange", {"changeId": change}, **options)
    return result, {conflict["path"] for conflict in result["conflicts"]}


async def add_team(store, entries=("ada",)):
    """One change, with a collection and all that goes with it."""
    await store.ok("writeSchema", {"id": "team", "fields": [{"key": "role", "kind": "text"}]}, **CHANGE)
    await store.ok("writeDataGroups", {"groups": [{"name": "People"}]}, **CHANGE)
    row = {"key": "team", "route": "team", "groups": ["people"], "categories": [{"key": "a"}, {"key": "b"}]}
    await store.ok("registerCollection", row, **CHANGE)
    await store.ok("registerCollection", {"key": "notes"}, **CHANGE)
    for name in ("star", "unused"):
        await store.ok("writeStoreFile", {"path": f"{name}.svg", "content": f"<svg id='{name}'/>"}, **CHANGE)
    elements = {"badge": '{{element "star"}}', "star": '<img src="/files/star.svg" alt="">', "unused": "No"}
    for name, html in elements.items():
        await store.ok("writeStoreElement", {"elementId": name, "html": html}, **CHANGE)
    await store.ok("writeWebTemplate", {"schemaId": "team", "html": TEMPLATE}, **CHANGE)
    for name in entries:
        await store.write(f"en/team/{name}", {"title": name, "seo": {"category": "b"}}, **CHANGE)


NEEDED = {
    "schemas/team",
    "setup/data",
    "templates/web/team",
    "elements/badge",
    "elements/star",
    "files/star.svg",
}


async def test_with_no_later_work_all_of_it_goes_without_a_word(store):
    before = await store.everything()
    await add_team(store, [f"p{number}" for number in range(60)])
    result, conflicts = await undone(store)
    assert (conflicts, result.get("warning")) == (set(), None)
    assert await store.everything() == before


@on_both_back_ends
async def test_a_colleagues_entry_keeps_all_that_it_needs_and_no_more(store):
    before = await store.everything()
    await add_team(store)
    grace = {"title": "Grace", "role": "Potter", "seo": {"category": "a"}}
    await store.write("en/team/grace", grace, token=await store.token("editor"))
    result, conflicts = await undone(store)
    assert conflicts == NEEDED
    assert "en/team/grace depends on schemas/team" in str(result["conflicts"])
    assert (await store.everything()).keys() - before.keys() == (NEEDED | {"en/team/grace"}) - before.keys()
    registry = await store.values("setup/data")
    *rows, row = registry["collections"]
    assert rows == before["setup/data"]["collections"]
    assert (row["route"], registry["groups"]) == ("team", [{"id": "people", "name": "People"}])
    page = await store.ok("renderPage", {"address": "/team/grace"})
    assert ("<p>Potter</p>" in page["html"], "/files/star.svg" in page["html"]) == (True, True)

    await store.ok("deleteStoreDocument", {"path": "en/team/grace"})
    assert (await undone(store))[1] == set()
    assert await store.everything() == before


async def test_an_entry_that_is_kept_for_its_edit_or_its_translation_is_not_stranded_either(store):
    await add_team(store, ["ada", "bo", "cy"])
    await store.write("en/team/ada", {"role": "Edited"})
    await store.write("fr/team/bo", {"title": "Bo, en français"})
    assert (await undone(store))[1] == NEEDED | {"en/team/ada", "en/team/bo"}
    assert (await store.ok("renderPage", {"address": "/fr/team/bo"}))["status"] == 200
    assert await store.values("en/team/cy") is None


async def test_an_element_and_a_file_stay_for_a_page_that_the_change_also_wrote(store):
    await store.ok("writeStoreElement", {"elementId": "badge", "html": "New"}, **CHANGE)
    await store.ok("writeStoreFile", {"path": "a b.svg", "content": "<svg/>"}, **CHANGE)
    title = (await store.values("en/pages/home"))["title"]
    await store.write("en/pages/home", {"title": "Retitled"}, **CHANGE)
    later = {"block": {"type": "element", "id": "badge"}, "cover": {"src": "/files/a%20b.svg"}}
    await store.write("en/pages/home", later)
    assert (await undone(store))[1] == {"elements/badge", "files/a b.svg"}
    assert (await store.values("en/pages/home"))["title"] == title


@on_both_back_ends
async def test_a_use_that_is_saved_just_before_the_undo_commits_keeps_its_file(store, storage_env):
    await store.ok("writeStoreFile", {"path": "a.svg", "content": "<svg/>"}, **CHANGE)
    documents = store.backend.documents
    commit = documents.commit

    async def after_a_colleague(writes):
        if any(isinstance(write, Delete) and write.key.id == "a.svg" for write in writes):
            documents.commit = commit
            await colleague.write("en/notes/late", {"cover": {"src": "/files/a.svg"}})
        return await commit(writes)

    # Another instance, since those of one take turns.
    async with running_install(storage_env, store=None) as colleague:
        colleague.store = store.store
        documents.commit = after_a_colleague
        assert (await undone(store))[1] == {"files/a.svg"}


async def test_a_category_stays_for_an_entry_that_was_put_in_it_later(shop):
    categories = [{"key": "mugs"}, {"key": "jugs"}]
    await shop.ok("registerCollection", {"key": "products", "categories": categories}, **CHANGE)
    await shop.write("en/products/morning-mug", {"seo.category": "mugs"})
    assert (await undone(shop))[1] == {"setup/data"}
    assert (await shop.values("setup/data"))["collections"][1]["categories"] == [{"key": "mugs"}]


async def test_a_locale_stays_for_a_later_translation(store):
    root = f"store/{store.store}"
    await store.write(root, {"locales": ["en", "fr", "de", "it"], "name": "Renamed"}, **CHANGE)
    await store.write("it/pages/home", {"title": "Casa"}, **CHANGE)
    await store.write("de/pages/home", {"title": "Heim"})
    assert (await undone(store))[1] == {root}
    kept = await store.values(root)
    assert (kept["locales"], kept["name"] != "Renamed") == (["en", "fr", "de"], True)


async def test_an_older_page_goes_back_to_the_template_that_it_had(shop):
    await shop.ok("site_insert_html", {"parentId": "page:about#root", "html": "<p>More</p>"}, **CHANGE)
    await shop.write("en/pages/about", {"title": "A typo mended"})
    result, conflicts = await undone(shop)
    assert (conflicts, await shop.values("templates/web/general/pages/about")) == (set(), None)
    assert "warning" not in result


async def test_undoing_a_publish_keeps_what_a_later_live_entry_needs(store):
    await add_team(store)
    published = await store.ok("publishSite")
    await store.write("en/team/grace", {"title": "Grace", "role": "Potter"})
    await store.ok("publishSite")
    assert (await undone(store, published["changeId"]))[1] == NEEDED
    assert "<p>Potter</p>" in (await store.page("/team/grace")).text
    assert (await store.page("/team/ada")).status_code == 404
    await store.ok("publishSite")
    assert await store.everything("prod") == await store.everything()


async def test_an_agents_undo_asks_about_nothing_that_it_will_keep(chat, fake):
    await add_team(chat)
    await chat.write("en/team/grace", {"title": "Grace", "seo": {"category": "a"}})
    fake.play(step(Call("undoChange", CHANGE)), Reply("Done."))
    assert (await chat.turn("Undo it", approval=AUTO)).of("interactive") == []
    assert {conflict["path"] for conflict in fake.requests[-1].results[0][1]["conflicts"]} == NEEDED
