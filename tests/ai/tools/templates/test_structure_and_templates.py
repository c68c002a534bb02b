import asyncio

TEXT = {"key": "role", "kind": "text"}


async def test_a_schema_is_replaced_whole_unless_it_is_locked(store):
    await store.ok("writeSchema", {"id": "team", "fields": [TEXT, {"key": "age", "kind": "number"}]})
    assert (
        "age" in (await store.ok("writeSchema", {"id": "team", "fields": [TEXT], "locked": True}))["warning"]
    )
    await store.ok("writeSchema", {"id": "team", "fields": [TEXT | {"label": "Role"}]})
    assert "locked" in await store.refused("invalid", "writeSchema", {"id": "team", "fields": []})
    await store.ok("writeSchema", {"id": "team", "fields": [], "locked": False})
    for reserved in ("layout", "customers", "general/pages", "../x"):
        await store.refused("invalid", "writeSchema", {"id": reserved, "fields": []})


async def test_a_document_of_its_own_schema_is_checked_against_that(store):
    await store.ok("writeSchema", {"id": "general/pages/faq", "fields": [{"key": "body", "kind": "number"}]})
    await store.write("fr/pages/faq", {"body": 1})
    await store.refused("invalid", "updateStoreDocument", {"path": "fr/pages/other", "values": {"body": 1}})


async def test_registering_changes_only_what_is_given(store):
    await asyncio.gather(
        *(store.ok("registerCollection", {"key": key, "route": f"/{key}/"}) for key in "abcd")
    )
    await store.ok("registerCollection", {"key": "a", "label": "A"})
    await store.ok("registerCollection", {"key": "b", "route": ""})
    await store.write("en/a/one", {"title": "One"})
    rows = {row["key"]: row for row in (await store.ok("listCollections"))["collections"]}
    assert rows.keys() == {"pages", *"abcd"}
    assert rows["a"] == {"key": "a", "label": "A", "route": "a", "count": 1}
    assert "route" not in rows["b"]
    assert "reserved" in await store.refused("invalid", "registerCollection", {"key": "customers"})


async def test_a_template_is_versioned(store):
    async def write(**args):
        return await store.tool("writeWebTemplate", {"schemaId": "team", **args})

    assert (await write(html="<h1>One</h1>", css="h1 { color: red }"))["version"] == 1
    for stale in ({}, {"baseVersion": 7}):
        assert (await write(html="<p></p>", **stale))["error"] == "conflict"
    edits = [{"search": "One", "replace": "Two"}, {"search": "red", "replace": "blue"}]
    assert (await write(edits=edits, baseVersion=1))["version"] == 2
    assert "version 2" in (await write(edits=edits, baseVersion=1))["message"]
    assert (await write(html="<h2>Three</h2>", baseVersion=2))["version"] == 3

    for bad, cause in [
        ({"edits": [{"search": "Three", "replace": "x"}, {"search": "absent", "replace": ""}]}, "Edit 2"),
        ({"edits": [{"search": "h2", "replace": "p"}]}, "more than once"),
        ({"edits": edits, "html": "<p></p>"}, "either"),
        ({"html": "<p>\n\n{{#each a}}</p>"}, "line 3"),
    ]:
        assert cause in (await write(baseVersion=3, **bad))["message"]
    read = await store.ok("readWebTemplate", {"schemaId": "team"})
    assert read == {"ok": True, "html": "<h2>Three</h2>", "css": "h1 { color: blue }", "version": 3}
    assert (await store.ok("readWebTemplate", {"schemaId": "team", "version": 1}))["html"] == "<h1>One</h1>"
    await store.refused(
        "invalid", "updateStoreDocument", {"path": "templates/web/team", "values": {"html": ""}}
    )


async def test_a_partly_read_template_cannot_be_saved_as_the_whole(store):
    html = "<p>start</p>" + "<p>" + "words " * 35_000 + "</p><p>tail</p>"
    await store.ok("writeWebTemplate", {"schemaId": "team", "html": html, "css": "p { margin: 0 }"})
    first = await store.ok("readWebTemplate", {"schemaId": "team"})
    parts = [
        await store.ok("readWebTemplate", {"schemaId": "team", "part": n + 1}) for n in range(first["parts"])
    ]
    assert ("".join(part.get("html", "") for part in parts), parts[-1]["css"]) == (html, "p { margin: 0 }")

    base = {"schemaId": "team", "baseVersion": first["version"]}
    assert "edits" in await store.refused("invalid", "writeWebTemplate", base | {"html": first["html"]})
    await store.ok("writeWebTemplate", base | {"edits": [{"search": "start", "replace": "head"}]})
    assert (await store.values("templates/web/team"))["html"].endswith("<p>tail</p>")


async def test_render_page_reports_what_is_wrong(shop):
    html = '<h1>{{title}}</h1>\n{{nothing}}\n<a href="/nowhere">a</a><a href="/about">b</a>'
    html += '\n<img src="/files/no.png">'
    await shop.write("en/pages/new", {"title": "New"})
    await shop.ok("writeWebTemplate", {"schemaId": "general/pages/new", "html": html})
    page = await shop.ok("renderPage", {"address": "/new"})
    found = {finding["check"]: finding for finding in page["findings"]}
    assert (page["status"], found.keys()) == (
        200,
        {"empty_binding", "dead_link", "missing_image", "missing_alt"},
    )
    assert (found["empty_binding"]["line"], "/nowhere" in found["dead_link"]["message"]) == (2, True)

    broken = {
        "schemaId": "general/pages/new",
        "baseVersion": 1,
        "html": '\n\n{{#list "pages" order="a b c"}}{{/list}}',
    }
    await shop.ok("writeWebTemplate", broken)
    page = await shop.ok("renderPage", {"address": "/new"})
    assert (page["status"], page["findings"][0]["check"], page["findings"][0]["line"]) == (
        500,
        "template_error",
        3,
    )
    await shop.refused("invalid", "renderPage", {"address": "https://example.com/"})
