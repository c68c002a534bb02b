"""Changing an element's fields carries what its placements hold."""

import pytest

from storewright.core.jobs import batches

CARD = "elements/card"
TITLE = {"key": "title", "kind": "text"}
SIZE = {"key": "size", "kind": "text"}
HTML = "<h2>{{title}}</h2>{{size}}{{#list 'articles'}}{{title}}{{/list}}"


def card(**data):
    return {"type": "element", "id": "card", "data": data}


async def post(shop, path, body, status=200):
    response = await shop.send("POST", path, {"storeId": shop.store} | body)
    assert response.status_code == status, response.text
    return response.json()


async def place(shop, sizes):
    await shop.write(CARD, {"fields": [TITLE, SIZE], "html": HTML, "sample": {"title": "Eg", "size": "big"}})
    blocks = {"key": "blocks", "kind": "list", "of": {"kind": "element"}}
    await shop.write("schemas/notes", {"fields": [TITLE, blocks]})
    await shop.ok("registerCollection", {"key": "notes"})
    other = {"type": "element", "id": "other", "data": {"title": "Stays"}}
    for number, size in enumerate(sizes):
        await shop.write(
            f"en/notes/n{number}", {"title": "Note", "blocks": [card(title="Hi", size=size), other]}
        )
    await shop.write("fr/notes/n0", {"title": "Note", "blocks": [card(title="Salut", size="1")]})


@pytest.mark.parametrize("is_job", [False, True])
async def test_a_rename_and_a_new_kind_reach_each_placement_and_are_undone_together(
    shop, monkeypatch, is_job
):
    await place(shop, ["3", "4", "5"])
    if is_job:
        monkeypatch.setattr(batches, "BATCH_FAMILIES", 2)
    fields = [{"key": "heading", "kind": "text"}, {"key": "size", "kind": "number"}]
    body = {"elementId": "card", "fields": fields, "renames": {"title": "heading"}}
    done = await post(shop, "/admin/elements/change", body)
    assert done["total"] == 5
    element = await shop.values(CARD)
    assert element["html"] == HTML.replace("<h2>{{title}}", "<h2>{{heading}}")
    assert element["sample"] == {"heading": "Eg"}
    own, other = (await shop.values("en/notes/n2"))["blocks"]
    assert (own, other["data"]) == (card(heading="Hi", size=5), {"title": "Stays"})
    assert (await shop.values("fr/notes/n0"))["blocks"] == [card(heading="Salut", size=1)]

    await post(shop, "/project/changes/undo", {"undo": done["changeId"]})
    assert (await shop.values("en/notes/n2"))["blocks"][0] == card(title="Hi", size="5")
    assert (await shop.values(CARD))["html"] == HTML


async def test_a_value_that_would_be_lost_refuses_the_whole_change(shop):
    await place(shop, ["3", "huge"])
    body = {"elementId": "card", "fields": [TITLE, {"key": "size", "kind": "number"}]}
    refusal = await post(shop, "/admin/elements/change", body, status=400)
    assert 'en/notes/n1: "size" must be a number; it has "huge"' in refusal["message"]
    assert (await shop.values(CARD))["fields"] == [TITLE, SIZE]
    await post(shop, "/admin/elements/change", body | {"fields": [{"kind": "text"}]}, status=400)
    await post(shop, "/admin/elements/change", body | {"elementId": "none"}, status=404)


async def test_a_template_is_checked_by_line_without_being_saved(shop):
    body = {"html": "<p>\n{{#if a}}", "css": "a {}\n\n}"}
    checked = await post(shop, "/project/templates/check", body)
    assert [(each["part"], each["line"]) for each in checked["problems"]] == [("html", 2), ("css", 3)]
    assert await post(shop, "/project/templates/check", {"kind": "mail", "html": "<style></style>"}) == {
        "problems": []
    }
    layout = await post(shop, "/project/templates/check", {"kind": "layout", "html": "{{@head}}"})
    assert [each["line"] for each in layout["problems"]] == [None]
