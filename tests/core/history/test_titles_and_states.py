import random

import pytest

from storewright.api.contracts.restoring import ROLL_BACK
from storewright.content.comparison.titles import as_title, title_of_request
from storewright.core.journal.records import change_shelf
from storewright.core.space import Space
from storewright.storage.records import Put, Query, scan
from tests.support.bulk import one_change
from tests.support.importing import catalogue, imported, uploaded
from tests.support.marks import on_both_back_ends
from tests.support.mcp import call

MUG = "en/notes/mug"
CUP = "en/notes/cup"


async def listed(store, **filters):
    """Every page of the list, of which none but an only one may be empty."""
    changes = []
    cursor = None
    while True:
        page = await store.api("/project/changes/list", **{"limit": 25, **filters}, cursor=cursor)
        assert page["changes"] or not (cursor or "cursor" in page)
        changes += page["changes"]
        if not (cursor := page.get("cursor")):
            return changes


async def ids(store, **filters):
    return [change["changeId"] for change in await listed(store, **filters)]


async def about(store, change_id):
    return await store.api("/project/changes/describe", changeId=change_id)


async def states(store, *change_ids):
    return [(await about(store, each))["state"] for each in change_ids]


async def undo(store, change_id, **options):
    return await store.ok("undoChange", {"changeId": change_id}, **options)


async def notes(store, count, values, **options):
    for number in range(count):
        await store.write(f"en/notes/n{number}", values, **options)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("  Add a\n\nteam\u202e section ", "Add a team section"),
        (
            "Raise the price of every mug by ten percent. " + "Then " * 30,
            "Raise the price of every mug by ten percent.",
        ),
        ("word " * 50, "word " * 19 + "word…"),
        ("字" * 200, "字" * 99 + "…"),
        (" \n", None),
    ],
)
def test_a_title_is_one_short_line(text, title):
    assert as_title(text) == title


def test_mere_assent_is_no_title():
    assert title_of_request("Yes, please. Go ahead!") is None
    assert title_of_request("Yes, in blue") == "Yes, in blue"


@on_both_back_ends
async def test_each_change_says_what_it_did(store):
    await store.write(MUG, {"title": "Morning mug"})
    await store.write(MUG, {"n": 1}, changeId="grows")
    assert (await about(store, "grows"))["title"] == "Edited Morning mug"
    await store.write(CUP, {"title": "Cup"}, changeId="grows")
    await store.write("fr/notes/mug", {"title": "Tasse"})
    published = await store.ok("publishSite", {"paths": [CUP]})
    await undo(store, (await undo(store, published["changeId"]))["changeId"])
    await store.write(CUP, {"n": 2}, changeTitle="<b>Spring</b>\nsale")
    await store.ok("updateStoreDocument", {"path": CUP, "values": {"n": 3}, "changeTitle": "Summer sale"})
    await notes(store, 20, {"n": 1}, changeId="many")
    await notes(store, 15, {"n": 2}, changeId="many")
    assert [change["title"] for change in reversed(await listed(store))] == [
        "Added Morning mug",
        "Changed Cup and Morning mug",
        "Translated Morning mug (French)",
        "Published Cup",
        "Undid “Published Cup”",
        "Redid “Published Cup”",
        "<b>Spring</b> sale",
        "Summer sale",
        "Changed 20 notes",
    ]
    await store.refused("invalid", "updateStoreDocument", {"path": CUP, "values": {"n": 4}, "changeTitle": 1})


@on_both_back_ends
async def test_a_state_follows_publishes_and_undos(store):
    await store.write(MUG, {"n": 1}, changeId="both")
    await store.write(CUP, {"n": 1}, changeId="both")
    await store.ok("publishSite", {"paths": [MUG]})
    assert (await about(store, "both")).items() >= {"state": "unpublished", "partlyLive": True}.items()
    await store.ok("publishSite")
    await store.write(MUG, {"n": 2}, changeId="second")
    await store.write(MUG, {"n": 3}, changeId="third")
    assert await states(store, "both", "second", "third") == ["live", "unpublished", "unpublished"]

    publish = (await store.ok("publishSite"))["changeId"]
    assert await ids(store, state="unpublished") == []
    back = (await undo(store, publish))["changeId"]
    assert await ids(store, state="unpublished") == ["third", "second"]
    assert await states(store, "both", publish) == ["live", "undone"]
    await undo(store, back)
    assert await states(store, "third", publish, back) == ["live", "live", "undone"]

    await undo(store, "third")
    assert (await about(store, "third")).items() >= {"state": "undone", "stillLive": True}.items()
    await store.ok("publishSite")
    assert "stillLive" not in await about(store, "third")

    await store.write(CUP, {"n": 5}, changeId="tried")
    await undo(store, (await undo(store, "tried"))["changeId"])
    assert "tried" in await ids(store, state="unpublished", limit=1)
    await store.write(CUP, {"n": 1})
    assert await states(store, "tried") == ["replaced"]


async def test_an_undo_says_how_far_it_got(store):
    await store.write(MUG, {"a": 1, "b": 1})
    await store.write(MUG, {"a": 2, "b": 2}, changeId="mine")
    await store.write(MUG, {"a": 3, "b": 3})
    blocked = await undo(store, "mine")
    assert (blocked["outcome"], "undone" in blocked) == ("blocked", False)
    assert blocked["summary"].startswith("Nothing was undone")
    assert "undoneBy" not in await about(store, "mine")

    await store.write(MUG, {"a": 2})
    assert (await undo(store, "mine"))["outcome"] == "partly"
    assert (await about(store, "mine")).items() >= {"state": "unpublished", "partlyUndone": True}.items()
    await store.write(MUG, {"b": 2})
    assert (await undo(store, "mine"))["outcome"] == "undone"
    assert await ids(store, state="undone") == ["mine"]

    await store.write(MUG, {"a": 2, "b": 2})
    assert (await undo(store, "mine"))["outcome"] == "already"
    assert await store.values(MUG) == {"a": 2, "b": 2}
    await store.write(CUP, {"a": 1}, changeId="mine")
    assert (await about(store, "mine"))["partlyUndone"]


async def test_a_long_undo_inside_another_change_marks_what_it_undid(store):
    await notes(store, 50, {"n": 1}, changeId="many")
    await store.write(MUG, {"n": 1}, changeId="many")
    await store.write(CUP, {"n": 1}, changeId="turn")
    await undo(store, "many", changeId="turn")
    assert await states(store, "many") == ["undone"]
    await undo(store, "turn")
    assert await states(store, "many", "turn") == ["unpublished", "undone"]


@on_both_back_ends
async def test_filters_alone_and_together_agree_with_the_whole_list(store):
    chance = random.Random(20)
    tokens = {name: await store.token("owner", name) for name in ("ann", "bob")}
    made = []
    for number in range(30):
        maker = {"token": tokens[chance.choice(["ann", "bob"])], "via": chance.choice(["console", "cli"])}
        if number % 9 == 8:
            await store.ok("publishSite", {"paths": ["en/notes"]}, **maker)
        elif number % 7 == 6:
            await undo(store, made[-1], **maker)
        else:
            path = chance.choice([MUG, MUG, "fr/notes/mug", CUP]) if made else MUG
            made.append((await store.write(path, {f"k{number}": 1}, **maker))["changeId"])
    everything = await listed(store)
    assert {change["state"] for change in everything} >= {"unpublished", "live", "undone"}
    asked = [{"state": state} for state in ("unpublished", "live", "undone")]
    asked += [{"subject": "ann"}, {"via": "cli"}, {"path": "fr/notes/mug"}, {"subject": "bob", "via": "cli"}]
    asked += [{"subject": "ann", "state": "live"}, {"path": MUG, "via": "console", "state": "live"}]
    for filters in [*asked, {"subject": "nobody"}]:
        expected = [
            change["changeId"]
            for change in everything
            if all(change[key] == value for key, value in filters.items() if key != "path")
            and ("path" not in filters or any(path.endswith("/mug") for path in change["paths"]))
        ]
        assert await ids(store, limit=3, **filters) == expected, filters
    assert await store.api("/project/changes/makers") == {
        "subjects": ["ann", "bob"],
        "vias": ["cli", "console"],
    }


async def test_a_run_of_calls_is_one_group_that_opens(store):
    await store.write(MUG, {"title": "Mug"}, via="console", changeId="first")
    for number in range(7):
        await store.write(MUG, {"n": number}, changeId=f"call{number}")
    await store.write(MUG, {"n": "last"}, via="console", changeId="last")
    last, run, first = await listed(store, grouped=True, limit=1)
    assert (last["changeId"], first["changeId"], "group" in last) == ("last", "first", False)
    assert (run["group"]["count"], run["group"]["title"]) == (7, "Edited Mug, and 6 earlier changes")
    assert await ids(store, group=run["group"]["id"], limit=2) == [f"call{n}" for n in reversed(range(7))]


async def test_a_purge_leaves_no_title_that_quotes_it(store):
    await store.write(MUG, {"title": "Jane Doe"}, changeTitle="Add Jane Doe")
    edit = await store.write(MUG, {"n": 1})
    await undo(store, edit["changeId"])
    await store.ok("deleteStoreDocument", {"path": MUG})
    plan = await store.api("/project/deleted/purge", path=MUG, dryRun=True)
    await store.api("/project/deleted/purge", path=MUG, confirmation=plan["confirmation"])
    titles = [change["title"] for change in await listed(store)]
    assert "Undid “Changed a purged note”" in titles
    assert "Jane" not in str(titles)


async def test_changes_of_format_1_get_titles_states_and_filters(store):
    await store.write(MUG, {"title": "Mug", "a": 1, "b": 1}, changeId="added")
    await store.ok("publishSite")
    await store.write(MUG, {"a": 2, "b": 2}, changeId="half", via="cli")
    await store.write(MUG, {"b": 3})
    await undo(store, "half")
    await store.write(CUP, {"title": "Cup"}, changeId="gone")
    await undo(store, "gone")
    expected = await listed(store)

    documents = store.backend.documents
    async for record in scan(documents, Query(change_shelf(store.store), "at")):
        data = {key: value for key, value in record.data.items() if key not in ("undid", "undos")}
        await documents.commit([Put(record.key, data, record, {"at": record.sorted_as})])
    async for record in scan(documents, Query(Space(store.store, "demo").shelf("unpublished"))):
        await documents.commit([Put(record.key, {"base": record.data["base"]}, record)])
    assert await ids(store, via="cli") == ["half"]
    assert await ids(store, state="undone") == ["gone"]
    assert await listed(store) == expected


async def test_a_roll_back_takes_publishes_off_the_site(store):
    publishes = []
    for number in range(3):
        await store.write(MUG, {"n": number}, changeId=f"edit{number}")
        publishes.append((await store.ok("publishSite"))["changeId"])
    await store.api(ROLL_BACK.path, to=publishes[0])
    assert await states(store, *publishes) == ["live", "replaced", "replaced"]
    assert await ids(store, state="unpublished") == ["edit2", "edit1"]


async def test_an_mcp_client_and_an_import_give_titles(store):
    await call(
        store,
        "updateStoreDocument",
        {"path": MUG, "values": {"n": 1}, "changeTitle": "Spring sale"},
        path=f"/mcp/{store.store}",
    )
    await imported(store, await uploaded(store, catalogue(3), "cups.csv"), images=False)
    titles = [change["title"] for change in await listed(store)]
    assert titles == ["Imported cups.csv", "Uploaded cups.csv", "Spring sale"]


async def test_a_large_change_counts_the_entries_of_each_language(shop):
    await one_change(shop, 20, "many")
    await shop.write("en/pages/team", {"title": "Our team"})
    await shop.write("fr/pages/about", {"title": "Nous"})
    await shop.ok("publishSite")
    assert (await shop.ok("listChanges"))["changes"][0]["title"] == "Published 20 products and 2 pages"


async def test_a_count_that_may_be_too_few_says_so(shop):
    await one_change(shop, 60, "many")
    await shop.write("fr/products/morning-mug", {"title": "Tasse"})
    await shop.ok("publishSite")
    assert (await shop.ok("listChanges"))["changes"][0]["title"] == "Published at least 60 products"
