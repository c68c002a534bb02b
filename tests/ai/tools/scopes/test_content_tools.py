"""The Content scope, with no editor."""

from tests.fakes.providers import Call, Reply
from tests.support.editor import uid
from tests.support.install import running_install
from tests.support.script import AUTO, errors, step

GLAZE = "articles/finding-a-glaze"


async def test_an_entry_is_created_filled_scheduled_and_found(shop):
    fields = {
        "title": "Finding a glaze",
        "body": "Some **zircon** <b>",
        "featuredMedia": {"id": "files/mug.svg", "alt": "A"},
    }
    made = {
        "documentId": (await shop.ok("content_create_document", {"tableId": "articles", "fields": fields}))[
            "documentId"
        ]
    }
    assert made["documentId"] == f"{GLAZE}-2"
    await shop.ok(
        "content_set_document_fields",
        made | {"fields": {"seoTitle": "Zircon", "product": {"rowId": "products/dune-vase"}}},
    )
    await shop.ok("content_set_document_field", made | {"fieldId": "jsonld", "value": '{"@type": "Article"}'})
    await shop.ok("content_set_document_field", made | {"fieldId": "date", "value": "2027-01-01"})
    entry = (await shop.ok("content_get_document", made))["document"]
    values = entry["fields"]
    assert values["body"]["value"] == "<p>Some <strong>zircon</strong> &lt;b&gt;</p>"
    assert (entry["status"], values["seo"], values["product"]) == ("draft", {"title": "Zircon"}, "dune-vase")
    assert (values["jsonld"], {"src": "/files/mug.svg", "alt": "A"} in values.values()) == (
        {"@type": "Article"},
        True,
    )

    await shop.refused("invalid", "content_set_document_status", made | {"status": "scheduled"})
    await shop.ok(
        "content_set_document_status", made | {"status": "scheduled", "scheduledAt": "2999-01-01T00:00:00Z"}
    )
    await shop.refused("not_found", "content_set_document_author", made | {"userId": "ada"})
    await shop.token("editor", "ada")
    await shop.ok(
        "content_set_document_author",
        made | {"userId": (await shop.ok("content_list_users"))["users"][0]["id"]},
    )
    for narrowing in ({"status": "scheduled"}, {"authorUserId": "ada"}, {"offset": 3}):
        listed = await shop.ok("content_list_documents", {"tableId": "articles", **narrowing})
        assert [each["id"] for each in listed["documents"]] == [made["documentId"]]
    (hit,) = (await shop.ok("content_search_documents", {"query": "zircon"}))["results"]
    assert hit["id"] == made["documentId"]


async def test_the_listings_describe_the_store(shop):
    collections = (await shop.ok("content_list_collections"))["collections"]
    assert {each["id"]: each["rowCount"] for each in collections}.items() >= {
        "articles": 3,
        "products": 6,
    }.items()
    fields = (await shop.ok("content_get_collection_schema", {"tableId": "products"}))["collection"]["fields"]
    assert {each["id"]: each["type"] for each in fields}["price"] == "money"
    media = await shop.ok("content_list_media", {"query": "SHA", "mimeType": "image/"})
    assert [each["publicPath"] for each in media["media"]] == ["/files/share.png"]
    await shop.refused("not_found", "content_list_documents", {"tableId": "customers"})


async def test_rich_text_is_edited_by_node_in_one_locale(shop):
    async def read():
        return await shop.ok(
            "content_read_document", {"document": {"type": "collectionEntry", "id": f"fr/{GLAZE}"}}
        )

    english = await shop.values(f"en/{GLAZE}")
    await shop.write(f"fr/{GLAZE}", {"body.value": "<p>Un {{</p><table><tr><td>a<td>b</table>"})
    before = await read()
    await shop.ok(
        "content_insert_html",
        {"parentId": before["rootNodeId"], "html": "<h2 onclick=x>Titre</h2>", "index": 0},
    )
    await shop.ok(
        "content_update_node_props", {"nodeId": uid(before["html"], "<td"), "patch": {"text": "1 < 2"}}
    )
    await shop.ok("content_replace_node_html", {"nodeId": uid(before["html"], "<p"), "html": "Deux"})
    expected = "<h2>Titre</h2><p>Deux</p><table><tr><td>1 &lt; 2<td>b</table>"
    assert (await shop.values(f"fr/{GLAZE}"))["body"] == {"type": "html", "value": expected}
    assert await shop.values(f"en/{GLAZE}") == english


async def test_a_bare_id_is_found_unless_it_is_ambiguous(shop):
    await shop.write("en/articles/about", {"title": "An article", "status": "draft"})
    assert "pages/about" in await shop.refused("invalid", "content_get_document", {"documentId": "about"})
    found = await shop.ok(
        "content_get_document", {"documentId": "about"}, snapshot={"activeTableId": "articles"}
    )
    assert found["document"]["title"] == "An article"


async def test_a_field_that_a_colleague_changed_since_it_was_read_is_a_conflict(storage_env, fake):
    entry = {"documentId": GLAZE}
    write = Call("content_set_document_fields", entry | {"fields": {"title": "The agent's"}})
    fake.play(step(Call("content_get_document", entry)), step(write), Reply("No."))
    async with running_install(storage_env | fake.env("gemini")) as shop:
        asked = await shop.turn("Retitle it", mode="content")
        await shop.write(f"en/{GLAZE}", {"title": "A colleague's"})
        await shop.turn(sessionId=asked.session_id, approval=AUTO)
    assert errors(fake.requests[-1].results) == [None, "conflict"]
