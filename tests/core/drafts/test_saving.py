import asyncio

import pytest

from storewright.core.owned import records_of
from tests.core.forgetting.test_purge import purge

pytestmark = pytest.mark.anyio

PATH = "en/articles/tea"
FIELDS = [
    {"key": "title", "kind": "text", "required": True},
    {"key": "body", "kind": "html"},
    {"key": "contact", "kind": "email"},
    {"key": "cups", "kind": "number", "general": True},
    {"key": "shade", "kind": "select", "options": ["dark green", "pale green", "dark blue", "pale blue"]},
]


def html(source):
    return {"type": "html", "value": source}


BODY = html("<p>Boil water.</p><p>Pour it.</p>")


@pytest.fixture
async def site(store):
    await store.api("/admin/create", path="schemas/articles", values={"fields": FIELDS})
    await store.write(PATH, {"title": "Green tea", "body": BODY, "cups": 1, "shade": "dark green"})
    return store


async def save(site, path=PATH, rev=1, options=None, **edits):
    listed = [{"key": key, "before": before, "after": after} for key, (before, after) in edits.items()]
    return await site.api("/admin/save", path=path, rev=rev, edits=listed, via="console", **options or {})


async def test_two_people_in_one_article_keep_both_sentences(site):
    other = {"token": await site.token("editor")}
    await asyncio.gather(
        save(site, body=(BODY, html("<p>Boil water. Let it cool.</p><p>Pour it.</p>"))),
        save(site, options=other, body=(BODY, html("<p>Boil water.</p><p>Pour it. Wait.</p>"))),
    )
    assert (await site.values(PATH))["body"] == html("<p>Boil water. Let it cool.</p><p>Pour it. Wait.</p>")


@pytest.mark.parametrize(("side", "title"), [("mine", "White tea, hot"), ("theirs", "Black tea, hot")])
async def test_an_overlap_is_asked_about_and_holds_back_no_other_field(site, side, title):
    await site.write(PATH, {"title": "Black tea"})
    mine = ("Green tea", "White tea, hot")
    answer = await save(site, title=mine, cups=(1, 2))
    (conflict,) = answer["conflicts"]
    assert (conflict["key"], conflict["mine"], conflict["theirs"]) == ("title", mine[1], "Black tea, hot")
    assert answer["unsaved"] == ["title"]
    assert answer["document"]["values"].items() >= {"title": "Black tea", "cups": 2}.items()

    answer = await save(site, title=mine, options={"choices": {conflict["id"]: side}})
    assert (answer["unsaved"], answer["document"]["values"]["title"]) == ([], title)


async def test_a_choice_does_not_cover_what_was_written_after_it_was_asked(site):
    await site.write(PATH, {"cups": 3})
    (conflict,) = (await save(site, cups=(1, 2)))["conflicts"]
    await site.write(PATH, {"cups": 4})
    answer = await save(site, cups=(1, 2), options={"choices": {conflict["id"]: "mine"}})
    assert [each["theirs"] for each in answer["conflicts"]] == [4]


async def test_two_options_are_not_pieced_into_a_third(site):
    await site.write(PATH, {"shade": "pale green"})
    assert (await save(site, shade=("dark green", "dark blue")))["unsaved"] == ["shade"]


async def test_a_refused_field_is_named_in_plain_words_and_the_rest_is_saved(site):
    await site.write("en/articles/coffee", {"title": "Coffee"})
    answer = await save(
        site, title=("Green tea", ""), contact=(None, "ann"), slug=(None, "coffee"), cups=(1, 2)
    )
    assert {each["key"]: each["message"] for each in answer["problems"]} == {
        "title": "Fill this in.",
        "contact": "This must be an e-mail address.",
        "slug": "Another page has this address. Choose a different one.",
    }
    assert answer["unsaved"] == ["title", "contact", "slug"]
    assert (await site.values(PATH))["cups"] == 2


async def test_a_status_that_needs_a_time_waits_for_it(site):
    answer = await save(site, status=(None, "scheduled"), cups=(1, 2))
    assert (answer["unsaved"], answer["problems"][0]["key"]) == (["status"], "publishAt")


@pytest.mark.parametrize(("path", "rev"), [(PATH, 1), ("fr/articles/tea", 0)])
async def test_a_deleted_entry_is_never_brought_back(site, path, rev):
    await site.api("/admin/delete", path=PATH)
    body = {"storeId": site.store, "path": path, "rev": rev, "edits": [{"key": "title", "after": "Tea"}]}
    response = await site.send("POST", "/admin/save", body)
    assert (response.status_code, response.json()["deleted"]) == (404, True)
    assert await site.values(path) is None


async def test_a_repeat_changes_nothing_and_shows_the_present(site):
    once = {"idempotencyKey": "one", "changeId": "chg_a"}
    await save(site, title=("Green tea", "Green tea pot"), options=once)
    await site.write(PATH, {"title": "Green tea"})
    answer = await save(site, title=("Green tea", "Green tea pot"), options=once)
    assert (answer["document"]["rev"], answer["document"]["values"]["title"]) == (3, "Green tea")


async def test_one_sitting_is_one_change_until_it_is_published_or_undone(site):
    async def typed(cups, change_id):
        now = (await site.values(PATH))["cups"]
        return (await save(site, cups=(now, cups), options={"changeId": change_id}))["changeId"]

    assert await typed(2, "chg_a") == "chg_a"
    await site.write(PATH, {"title": "Tea"})
    assert await typed(3, "chg_a") == "chg_a"
    await site.api("/project/publish")
    second = await typed(4, "chg_a")
    assert second != "chg_a"
    assert await typed(5, second) == second
    await site.ok("undoChange", {"changeId": second})
    assert (await site.values(PATH))["cups"] == 3
    assert await typed(6, second) not in ("chg_a", second)


async def test_a_new_translation_begins_from_its_start_and_keeps_a_typed_shared_value(site):
    await site.write(PATH, {"cups": 2})
    start = {"start": await site.values(PATH)}
    answer = await save(site, "fr/articles/tea", 0, start, title=("Green tea", "Thé vert"), cups=(2, 1))
    assert answer["document"]["values"].items() >= {"title": "Thé vert", "body": BODY, "cups": 1}.items()
    assert (await site.values(PATH))["cups"] == 1


async def test_a_save_needs_the_right_to_its_document(site):
    body = {"storeId": site.store, "path": "setup/web", "rev": 0, "edits": [{"key": "a", "after": 1}]}
    assert (await site.send("POST", "/admin/save", body, await site.token("editor"))).status_code == 403


async def test_a_purge_takes_the_values_that_a_conflict_quoted(site):
    await site.write(PATH, {"title": "Secret tea"})
    assert (await save(site, title=("Green tea", "Black tea")))["conflicts"]
    await site.api("/admin/delete", path=PATH)
    await purge(site, PATH)
    receipts = await records_of(site.backend.documents, "receipts", site.store)
    assert receipts
    assert not any("Secret" in str(receipt.data) for receipt in receipts)
