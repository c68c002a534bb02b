"""What a write of content or settings is refused for, warned of, or completed with."""

import pytest

from storewright.content.fields.markup import markup_problems
from storewright.content.fields.typed import Typed
from tests.fakes.providers import Call, Reply

RICH = {"type": "html", "value": "<p>Hi</p>"}
TEXT = {"key": "role", "kind": "text"}


def placed(element, **data):
    return {"type": "element", "id": element, "data": data}


async def refusal(store, path, values, code="invalid", **options):
    return await store.refused(code, "updateStoreDocument", {"path": path, "values": values}, **options)


@pytest.mark.parametrize(
    ("path", "kept"), [("store/plain", {"name": "New"}), ("setup/elements", {"js": "go()", "css": "a{}"})]
)
async def test_a_masked_document_takes_only_its_own_keys(store, path, kept):
    before = await store.values(path) or {}
    assert "owner, html.x" in (await store.write(path, kept | {"owner": "me", "html.x": 1}))["warning"]
    assert "holds only" in await refusal(store, path, {"owner": "me"})
    assert "holds only" in await store.refused("invalid", "deleteStoreKeys", {"path": path, "keys": ["x"]})
    assert await store.values(path) == before | kept


async def test_deleting_shared_code_is_masked_too(store):
    await store.write("setup/elements", {"js": "go()", "css": "a{}"})
    assert "must be text" in await refusal(store, "setup/elements", {"js": 1})
    deleted = await store.ok("deleteStoreKeys", {"path": "setup/elements", "keys": ["js", "html"]})
    assert "html" in deleted["warning"]
    assert await store.values("setup/elements") == {"css": "a{}"}


async def test_head_tags_that_load_a_store_script_are_steered_to_elements(store):
    outside = '<script defer src="https://stats.example/a.js"></script>'
    assert "warning" not in await store.write("setup/web", {"headTags": outside})
    own = {"path": "setup/web", "values": {"headTags": '<script src="/files/js/menu.js"></script>'}}
    (result,) = (await store.ok("updateStoreDocuments", {"updates": [own]}))["results"]
    assert "/files/js/menu.js on every page" in result["warning"]
    assert "writeStoreElement" in result["warning"]


async def test_scripts_need_their_own_right(store):
    await store.write("setup/web", {"headTags": '<meta name="a" content="b">'})
    token = await store.token("designer", capabilities=["store.read", "content.write", "templates.write"])
    await store.write("setup/web", {"favicon": "/files/a.svg"}, token=token)
    await store.ok("writeStoreElement", {"elementId": "a", "html": "<p></p>"}, token=token)
    for name, args in [
        ("updateStoreDocument", {"path": "setup/web", "values": {"headTags": "<script>go()</script>"}}),
        ("deleteStoreKeys", {"path": "setup/web", "keys": ["headTags"]}),
        ("writeStoreElement", {"elementId": "a", "js": "go()"}),
    ]:
        assert "scripts.write" in await store.refused("forbidden", name, args, token=token)


async def test_scripts_and_unlocking_always_ask(chat, fake):
    await chat.ok("writeSchema", {"id": "team", "fields": [], "locked": True})
    plain = '<head>{{@head}}</head>{{element "menu"}}{{@content}}'
    await chat.ok("writeWebTemplate", {"schemaId": "layout", "html": plain + "<script>go()</script>"})
    await chat.ok("writeWebTemplate", {"schemaId": "layout", "html": plain, "baseVersion": 1})
    await chat.ok("writeStoreElement", {"elementId": "menu", "js": "open()"})
    await chat.write("setup/web", {"headTags": "<script>go()</script>"})
    removal = await chat.write("setup/web", {"headTags": ""})
    edits = {"baseVersion": 1, "edits": [{"search": "open", "replace": "shut"}]}
    for name, args in [
        ("updateStoreDocument", {"path": "store/plain/setup/web", "values": {"headTags": "<meta>"}}),
        ("updateStoreDocuments", {"updates": [{"path": "schemas/team", "values": {"locked": None}}]}),
        ("writeSchema", {"id": "team", "fields": [TEXT], "locked": False}),
        ("writeStoreElement", {"elementId": "menu", **edits}),
        ("restoreTemplateVersion", {"path": "templates/web/layout", "version": 1}),
        ("undoChange", {"changeId": removal["changeId"]}),
    ]:
        fake.play(Reply(calls=[Call(name, args)]))
        stream = await chat.turn("Go", approval={"mode": "auto"})
        assert stream.ending["status"] == "paused", name
    fake.play(Reply(calls=[Call("writeStoreElement", {"elementId": "menu", "css": "p{}"})]), Reply("Done"))
    assert (await chat.turn("Go", approval={"mode": "auto"})).tools == [("writeStoreElement", "ok")]


@pytest.mark.parametrize(
    "text",
    [
        "a < b",
        "<3",
        "I <3 you >_<",
        "1<2 and 3>2",
        "a<b and c>d",
        "x<a, y>b",
        "if a<b then x=1, else a>b",
        "Ada <ada@example.com>",
        "<https://example.com/?a=b>",
        "List<String>",
        "Press <Enter>",
        "<< back",
        "&lt;b&gt;",
    ],
)
def test_angle_brackets_alone_are_text(text):
    assert markup_problems([Typed("a", text, {})]) == {}


@pytest.mark.parametrize(
    "text",
    [
        "<p>Hi",
        "a<br>b",
        "a<BR />b",
        '<a href="/x">y',
        "<img\nsrc=x>",
        "<video muted src='a'>",
        "<x-y>z</x-y>",
    ],
)
def test_tags_are_markup(text):
    assert markup_problems([Typed("a", text, {})]).keys() == {"a"}


async def test_markup_is_refused_in_plain_strings_at_any_depth(store):
    fields = [TEXT, {"key": "icon", "kind": "icon"}, {"key": "code", "kind": "textarea", "literal": True}]
    await store.ok("writeSchema", {"id": "team", "fields": fields})
    for values, key in [
        ({"role": "<b>Chef</b>"}, "role"),
        ({"seo": {"title": "A<br>B"}}, "seo.title"),
        ({"rows": [{"cells": ["<p>a</p>"]}]}, "rows.0.cells.0"),
        ({"block": placed("card", text="<em>a</em>")}, "block.data.text"),
    ]:
        message = await refusal(store, "en/team/ada", values)
        assert f'"{key}" is plain text' in message
        assert '{"type": "html"' in message
    allowed = {"role": "a < b <3", "icon": "<svg></svg>", "code": "<div></div>", "more": [RICH]}
    await store.write("en/team/ada", allowed)
    assert await store.values("en/team/ada") == allowed


async def test_the_registry_of_addresses_is_not_written_directly(store):
    for path in ("slugs/en/pages/a", "redirects/old", "/store/plain/redirects/old"):
        assert "setRedirect" in await refusal(store, path, {"to": "/"}, "forbidden")
        await store.refused("forbidden", "deleteStoreKeys", {"path": path, "keys": ["to"]})
        await store.refused("forbidden", "deleteStoreDocument", {"path": path})


async def test_an_entrys_own_schema_is_stamped_on_it_in_every_locale(store):
    own, paths = "general/pages/faq", ["en/pages/faq", "fr/pages/faq"]
    for path in paths:
        await store.write(path, {"title": "FAQ"})
    written = await store.ok("writeSchema", {"id": own, "fields": [TEXT]})
    assert written["alsoWritten"] == paths
    await store.write("store/plain", {"locales.2": "de"})
    assert "warning" not in await store.write("de/pages/faq", {"title": "FAQ"})
    paths.append("de/pages/faq")
    assert [await store.values(path) for path in paths] == [{"title": "FAQ", "schemaId": own}] * 3

    await store.write("en/pages/copy", await store.values("en/pages/faq"))
    await store.ok("deleteStoreDocument", {"path": f"schemas/{own}"})
    assert [await store.values(path) for path in (*paths, "en/pages/copy")] == [{"title": "FAQ"}] * 4


async def test_a_lock_holds_on_every_route(store):
    tags = {"key": "tags", "kind": "list", "of": {"kind": "text"}}
    await store.ok("writeSchema", {"id": "team", "fields": [TEXT, tags], "locked": True})
    for name, args in [
        ("writeSchema", {"id": "team", "fields": [TEXT, tags | {"of": {"kind": "number"}}]}),
        ("updateStoreDocument", {"path": "schemas/team", "values": {"fields.0.kind": "html"}}),
        ("updateStoreDocument", {"path": "schemas/team", "values": {"locked": "no"}}),
        ("deleteStoreKeys", {"path": "schemas/team", "keys": ["fields.0"]}),
        ("deleteStoreDocument", {"path": "schemas/team"}),
    ]:
        assert "locked" in await store.refused("invalid", name, args)
    await store.ok("writeSchema", {"id": "team", "fields": [tags, TEXT | {"label": "Role"}]})


async def test_placements_are_held_to_their_elements_at_any_depth(store):
    card = [{"key": "heading", "kind": "text", "required": True}, {"key": "points", "kind": "text"}]
    grid = [{"key": "cells", "kind": "list", "of": {"kind": "element"}}]
    updates = [
        {"path": "en/pages/a", "values": {"block": placed("grid", cells=[placed("card", heading="A")])}},
        {"path": "elements/card", "values": {"fields": card}},
        {"path": "elements/grid", "values": {"fields": grid}},
    ]
    assert "not exist" not in str(await store.ok("updateStoreDocuments", {"updates": updates}))

    inner = "block.data.cells.0.data"
    message = await refusal(store, "en/pages/a", {f"{inner}.points": ["a", "b"]})
    assert f'"{inner}.points" must be text, as elements/card declares' in message
    assert '{"key":"points","kind":"list","of":{"kind":"text"}}' in message
    assert f'"{inner}.heading" is required' in await refusal(store, "en/pages/a", {f"{inner}.heading": ""})
    assert "must be an object" in await refusal(store, "en/pages/a", {inner: "text"})
    assert '"footer.data.heading"' in await refusal(store, "setup/web", {"footer": placed("card", heading=1)})

    warning = (await store.write("en/pages/a", {f"{inner}.body": RICH}))["warning"]
    assert '{"key":"body","kind":"html"}' in warning
    for absent in ("nothing", "../x"):
        assert "does not exist" in (await store.write("en/pages/a", {"other": placed(absent)}))["warning"]


async def test_a_placement_left_behind_by_its_element_does_not_block_its_neighbours(store):
    await store.ok("writeStoreElement", {"elementId": "card", "fields": [TEXT]})
    await store.write("en/pages/a", {"blocks": [placed("card", role="A"), placed("card")]})
    await store.ok("writeStoreElement", {"elementId": "card", "fields": [TEXT | {"kind": "number"}]})
    assert "Still to fix" in (await store.write("en/pages/a", {"blocks.1.data.role": 2}))["warning"]
