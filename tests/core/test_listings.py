"""Many entries are changed or exported at once, a file is replaced everywhere, and deletions come back."""

import base64
import csv
import io

import pytest
from PIL import Image

from tests.support.entries import MUG, TASSE

CHANGE = "/admin/entries/change"


async def add_notes(shop, count):
    writes = [
        {"path": f"en/notes/n{n:03}", "rev": 0, "values": {"title": f"Note {n}", "even": n % 2 == 0}}
        for n in range(count)
    ]
    for start in range(0, count, 100):
        await shop.api("/admin/replace", writes=writes[start : start + 100])


async def refusal(shop, route, **body):
    with pytest.raises(AssertionError) as refused:
        await shop.api(route, **body)
    return str(refused.value)


async def exported(shop, **body):
    page = await shop.api("/admin/entries/export", **body)
    text = page["csv"]
    while "cursor" in page:
        page = await shop.api("/admin/entries/export", **body, cursor=page["cursor"])
        text += page["csv"]
    return list(csv.DictReader(io.StringIO(text)))


async def add_picture(shop, name, size):
    content = io.BytesIO()
    Image.new("RGB", size, "teal").save(content, "PNG")
    return await shop.api(
        "/project/images/add", name=name, data=base64.b64encode(content.getvalue()).decode()
    )


async def test_all_that_match_are_one_change_and_only_if_they_are_as_many_as_were_seen(shop):
    await add_notes(shop, 130)
    asked = {"path": "en/notes", "where": {"even": True}, "action": "hide"}
    assert "expected" in await refusal(shop, CHANGE, **asked)
    assert "now has 65 entries" in await refusal(shop, CHANGE, **asked, expected=64)
    done = await shop.api(CHANGE, **asked, expected=65)
    assert (await shop.api("/admin/list", path="en/notes", entryStatus="draft"))["total"] == 65
    await shop.ok("undoChange", {"changeId": done["changeId"]})
    assert (await shop.api("/admin/list", path="en/notes", entryStatus="draft"))["total"] == 0


async def test_an_entry_that_is_not_complete_stays_a_draft_and_the_others_are_shown(shop):
    await shop.ok("writeSchema", {"id": "team", "fields": [{"key": "job", "kind": "text", "required": True}]})
    await shop.write("en/team/ann", {"title": "Ann", "status": "draft", "job": "Potter"})
    await shop.write("fr/team/ann", {"title": "Anne", "job": "Potière"})
    await shop.write("fr/team/ann", {"status": "draft"})
    await shop.write("en/team/bob", {"title": "Bob", "status": "draft"})
    done = await shop.api(CHANGE, path="fr/team", ids=["ann", "bob", "gone"], action="show")
    assert [each["path"] for each in done["conflicts"]] == ["en/team/bob"]
    statuses = {row["id"]: row["status"] for row in await exported(shop, path="fr/team")}
    assert statuses == {"ann": "published", "bob": "draft"}


async def test_entries_get_a_category_and_a_place(shop):
    await add_notes(shop, 4)
    await shop.ok("registerCollection", {"key": "notes", "categories": [{"key": "tea"}]})
    asked = {"path": "en/notes", "ids": ["n003"]}
    assert "no category" in await refusal(shop, CHANGE, **asked, action="categorise", category="ale")
    await shop.api(CHANGE, **asked, action="categorise", category="tea")
    assert (await shop.values("en/notes/n003"))["seo"] == {"category": "tea"}
    await shop.api(CHANGE, **asked, action="move", position=1)
    rows = await exported(shop, path="en/notes", orderBy="order")
    assert [row["id"] for row in rows] == ["n000", "n003", "n001", "n002"]
    assert "no entries" in await refusal(shop, CHANGE, path="elements", ids=["hero"], action="delete")


async def test_one_of_the_entries_that_were_deleted_together_comes_back_in_all_its_languages(shop):
    before = [await shop.values(path) for path in (MUG, TASSE)]
    total = (await shop.api("/admin/list", path="en/products"))["total"]
    await shop.api(CHANGE, path="en/products", action="delete", expected=total)
    assert (await shop.api("/admin/list", path="fr/products"))["total"] == 0
    deleted = (await shop.api("/project/deleted/list"))["deleted"]
    assert {each["path"]: each["title"] for each in deleted}[MUG] == "Morning mug"
    await shop.api("/project/deleted/restore", path=MUG)
    assert [await shop.values(path) for path in (MUG, TASSE)] == before
    assert (await shop.api("/admin/list", path="en/products"))["total"] == 1
    assert "not deleted" in await refusal(shop, "/project/deleted/restore", path=MUG)


async def test_an_export_has_every_entry_and_key_and_its_text_stays_text(shop):
    await add_notes(shop, 230)
    await shop.write("en/notes/n000", {"title": '=HYPERLINK("x")'})
    await shop.write("en/notes/n001", {"title": 'Łódź, "007"\nagain'})
    rows = await exported(shop, path="fr/notes")
    assert [row["id"] for row in rows] == [f"n{n:03}" for n in range(230)]
    assert [row["title"] for row in rows[:2]] == ['\'=HYPERLINK("x")', 'Łódź, "007"\nagain']
    assert rows[0]["(other)"] == '{"even": true}'
    assert await exported(shop, path="fr/notes", ids=[row["id"] for row in rows]) == rows


async def test_a_picture_is_replaced_wherever_it_is_used_as_one_change(shop):
    old = await add_picture(shop, "Old shop.png", (400, 200))
    new = await add_picture(shop, "new.png", (300, 300))
    await shop.write(MUG, {"image": old["image"] | {"alt": "A shop"}})
    await shop.write(TASSE, {"image.alt": "Une boutique"})
    other = f"https://example.com{old['url']}"
    html = f'<p><img src="{old["url"]}" width="200" height="100"><a href="{other}">Theirs</a></p>'
    await shop.write("en/notes/a", {"title": "A", "body": {"type": "html", "value": html}})
    await shop.ok("writeStoreFile", {"path": "a.css", "content": f"a {{ background: url({old['url']}) }}"})
    before = await shop.values(TASSE)

    done = await shop.api("/project/files/replace", path=old["path"], replacement=new["path"])
    assert (done["total"], done["conflicts"]) == (4, [])
    assert new["url"] in (await shop.api("/project/files/read", path="a.css"))["content"]
    assert (await shop.values(TASSE))["image"] == new["image"] | {"alt": "Une boutique"}
    body = (await shop.values("en/notes/a"))["body"]["value"]
    assert f'src="{new["url"]}" width="200" height="200"' in body
    assert other in body
    await shop.ok("undoChange", {"changeId": done["changeId"]})
    assert await shop.values(TASSE) == before
    refused = await refusal(shop, "/project/files/replace", path=old["path"], replacement="a.css")
    assert "by a picture" in refused


async def test_files_are_found_by_words_and_a_deleted_one_comes_back(shop):
    await shop.ok("writeStoreFile", {"path": "Été/Price list.txt", "content": "x"})

    async def found(**asked):
        return [each["path"] for each in (await shop.api("/project/files/list", **asked))["files"]]

    assert await found(search="LIST ete") == ["files/Été/Price list.txt"]
    assert await found(search="list", kind="image") == []
    await shop.ok("deleteStoreDocument", {"path": "files/mug.svg"})
    await shop.api("/project/deleted/restore", path="files/mug.svg")
    assert await found(search="mug.svg") == ["files/mug.svg"]
