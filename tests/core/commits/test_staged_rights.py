"""Rights follow from what a write stages, so no route, restore or undo goes round them."""

import pytest

CODE_FILES = {"app.js": ("go()", "goSafely()"), "site.css": ("p{}", "p{color:red}")}
NO_SCRIPTS = ["store.read", "content.write", "files.write", "templates.write", "schemas.write"]


async def write_file(store, name, content, **options):
    return await store.ok("writeStoreFile", {"path": name, "content": content}, **options)


async def content_of(store, name, env="demo"):
    return (await store.api("/project/files/read", path=name, env=env))["content"]


@pytest.mark.parametrize("name", [*CODE_FILES, "themes/a/index.html"])
async def test_an_editor_cannot_change_a_code_file_in_any_way(store, name):
    old, fixed = CODE_FILES.get(name, ("a", "b"))
    editor, path = await store.token("editor"), f"files/{name}"
    created = await write_file(store, name, old)
    fix = await write_file(store, name, fixed)
    attempts = [
        ("/project/files/write", {"path": name, "content": "x"}),
        ("/project/files/write", {"path": name, "private": True}),
        ("/project/uploads/start", {"name": name, "size": 1}),
        ("/admin/delete", {"path": path}),
        ("/admin/update", {"path": path, "action": "delete", "keys": ["md5"]}),
        ("/admin/replace", {"writes": [{"path": path, "rev": 2}]}),
        ("/admin/restore", {"path": path, "version": 1}),
        ("/project/changes/undo", {"undo": fix["changeId"]}),
    ]
    for route, body in attempts:
        response = await store.send("POST", route, {"storeId": "plain", **body}, editor)
        assert response.status_code == 403, (route, response.text)
    assert await content_of(store, name) == fixed

    await store.ok("undoChange", {"changeId": fix["changeId"]})
    await store.refused("forbidden", "undoChange", {"changeId": created["changeId"]}, token=editor)
    deleted = await store.ok("deleteStoreDocument", {"path": path})
    await store.refused("forbidden", "writeStoreFile", {"path": name, "content": "x"}, token=editor)
    await store.refused("forbidden", "undoChange", {"changeId": deleted["changeId"]}, token=editor)
    assert await store.values(path) is None


async def test_an_editor_still_writes_deletes_and_restores_other_files(store):
    editor = await store.token("editor")
    await write_file(store, "notes.txt", "a", token=editor)
    deleted = await store.ok("deleteStoreDocument", {"path": "files/notes.txt"}, token=editor)
    await store.ok("undoChange", {"changeId": deleted["changeId"]}, token=editor)
    assert await content_of(store, "notes.txt") == "a"


async def test_an_undo_that_is_allowed_only_in_part_does_nothing(store):
    """Files go in order of name, so the script is in a later commit than the others."""
    await write_file(store, "z.js", "go()")
    for number in range(55):
        await write_file(store, f"n{number}.txt", "a", changeId="job")
    await write_file(store, "z.js", "goSafely()", changeId="job")
    before = await store.everything()
    await store.refused("forbidden", "undoChange", {"changeId": "job"}, token=await store.token("editor"))
    assert await store.everything() == before


async def test_a_publisher_takes_back_their_own_publish_but_not_the_owners_fix(store):
    publisher = await store.token("editor", publish=True)
    await write_file(store, "app.js", "go()")
    own = await store.ok("publishSite", token=publisher)
    await store.ok("undoChange", {"changeId": own["changeId"]}, token=publisher)
    await store.ok("publishSite", token=publisher)
    await write_file(store, "app.js", "goSafely()")
    fix = await store.ok("publishSite")
    await store.refused("forbidden", "undoChange", {"changeId": fix["changeId"]}, token=publisher)
    assert await content_of(store, "app.js", "prod") == "goSafely()"


@pytest.mark.parametrize(
    ("path", "key", "text"),
    [
        ("templates/web/notes", "html", "<p>a</p><script>{}()</script>"),
        ("templates/store/mail", "data", '<img src="/a.png" onerror="{}()">'),
        ("elements/box", "html", '<a href="javascript:{}()">a</a>'),
        ("elements/box", "js", "{}()"),
        ("setup/web", "headTags", "<script>{}()</script>"),
    ],
)
async def test_a_script_in_a_document_takes_the_right_to_scripts(store, path, key, text):
    token = await store.token("designer", capabilities=NO_SCRIPTS)

    async def status(route, **body):
        return (await store.send("POST", route, {"storeId": "plain", **body}, token)).status_code

    assert await status("/admin/create", path=path, values={key: text.format("go")}) == 403
    first = await store.api("/admin/create", path=path, values={key: text.format("go")})
    fix = await store.api("/admin/create", path=path, values={key: text.format("safe")})
    assert await status("/project/changes/undo", undo=fix["changeId"]) == 403
    assert await status("/admin/restore", path=path, version=first["rev"]) == 403
    assert await status("/admin/delete", path=path) == 403
    assert await status("/admin/create", path=path, values={"description": "Beside it"}) == 200
    assert (await store.values(path))[key] == text.format("safe")


@pytest.mark.parametrize("source", ["/files/app.js", "/js/app.mjs?v=2", "/files/*", "/files/site.css?v=2"])
async def test_an_editor_cannot_redirect_a_script_or_a_stylesheet(store, source):
    editor, target = await store.token("editor"), "https://cdn.example/a"
    await store.refused("forbidden", "setRedirect", {"from": source, "redirect": target}, token=editor)
    await store.ok("setRedirect", {"from": "/files/menu.pdf", "redirect": target}, token=editor)


async def test_an_undo_leaves_a_locked_structure_as_it_is(store):
    one, two = ({"key": key, "kind": "text"} for key in "ab")
    created = await store.ok("writeSchema", {"id": "notes", "fields": [one]})
    added = await store.ok("writeSchema", {"id": "notes", "fields": [one, two]})
    await store.ok("writeSchema", {"id": "notes", "fields": [one, two], "locked": True})
    assert "locked" in await store.refused("invalid", "undoChange", {"changeId": added["changeId"]})
    await store.tool("undoChange", {"changeId": created["changeId"]})
    assert await store.values("schemas/notes") == {"fields": [one, two], "locked": True}


async def test_a_model_writes_only_with_its_own_right_on_any_route(store):
    token = await store.token("editor", capabilities=["store.read", "content.write"])
    body = {"storeId": "plain", "path": "en/notes/a", "values": {"title": "A"}}
    for via, expected in [("agent", 403), ("mcp", 403), ("api", 200)]:
        assert (await store.send("POST", "/admin/create", body | {"via": via}, token)).status_code == expected
