import pytest

from storewright.content.fields.bindings import binding_warnings
from storewright.content.templates.handlebars.compiler import compile_template

FIELDS = [
    {"key": "name", "kind": "text"},
    {"key": "body", "kind": "html"},
    {"key": "icon", "kind": "icon"},
    {"key": "photo", "kind": "image"},
    {
        "key": "rows",
        "kind": "list",
        "fields": [{"key": "name", "kind": "html"}, {"key": "q", "kind": "text"}],
    },
]


@pytest.mark.parametrize(
    ("html", "advice"),
    [
        ("{{{name}}}", "Write {{name}}"),
        ("{{icon}}", "Write {{{icon}}}"),
        ("{{body.value}}", "Write {{{body}}}"),
        ("{{photo}}", "Write {{image photo}}"),
        ("{{#each name}}{{/each}}", "not a list"),
        ("{{#each rows}}{{{q}}}{{/each}}", "Write {{q}}"),
        ("{{#each rows}}{{#if q}}{{{../name}}}{{/if}}{{/each}}", "Write {{../name}}"),
        ("{{#each rows as |row|}}{{{row.q}}}{{/each}}", "Write {{row.q}}"),
        ("{{#each rows}}{{else}}{{{name}}}{{/each}}", "Write {{name}}"),
        ("{{#with rows.[0]}}{{{@root.name}}}{{/with}}", "Write {{@root.name}}"),
        ('{{#list "team"}}{{{role}}}{{/list}}', "Write {{role}}"),
        ("{{name}} {{{body}}} {{body}} {{{icon}}} {{image photo}} {{photo.src}} {{{unknown}}}", None),
        ("{{#each rows}}{{{name}}}{{/each}} {{! {{icon}} }}", None),
        ('{{#list "other"}}{{{name}}}{{/list}}', None),
    ],
)
def test_braces_are_held_against_kinds(html, advice):
    found = binding_warnings(
        compile_template(html).nodes, FIELDS, {"team": [{"key": "role", "kind": "text"}]}
    )
    assert [advice in warning for warning in found] == ([True] if advice else [])


async def test_a_web_template_with_the_wrong_braces_is_saved_with_a_warning(store):
    await store.ok("writeSchema", {"id": "team", "fields": FIELDS})
    for schema_id, html in [
        ("team", "\n{{{name}}}"),
        ("general/team/ada", "\n{{{name}}}"),
        ("pages", '{{#list "team"}}\n{{{name}}}{{/list}}{{#list "no such"}}{{/list}}'),
    ]:
        written = await store.ok("writeWebTemplate", {"schemaId": schema_id, "html": html})
        assert written["warning"].startswith("Line 2: {{{name}}} reads a text field as HTML")


async def test_an_element_is_created_merged_and_edited(store):
    async def write(**args):
        return await store.tool("writeStoreElement", {"elementId": "card", **args})

    first = await write(fields=FIELDS, html="<b>{{name}}</b>", css="b { color: red }", sample={"name": "A"})
    assert first.keys() == {"ok", "path", "version", "changeId"}
    await write(js="root.hidden = false", fields=FIELDS[:2], sample={"body": {"type": "html", "value": "B"}})
    edits = [{"search": "red", "replace": "blue"}, {"search": "false", "replace": "true"}]
    for _ in range(2):
        call = {"elementId": "card", "edits": edits, "baseVersion": 2}
        assert (await store.ok("writeStoreElement", call, idempotencyKey="k"))["version"] == 3
    for args, cause in [
        ({}, "at least one"),
        ({"edits": edits}, "baseVersion"),
        ({"edits": edits, "baseVersion": 2}, "at version 3"),
        ({"edits": edits, "baseVersion": 3}, "Edit 1"),
        ({"edits": edits, "baseVersion": 3, "css": ""}, "either"),
        ({"html": "{{#if a}}"}, "line 1"),
        ({"fields": [{"key": "a", "kind": "string"}]}, "fields.0"),
        ({"sample": {"name": "<b>A</b>"}}, '"sample.name" is plain text'),
        ({"sample": {"body": "B"}}, '"sample.body" must be rich text'),
        ({"elementId": "a/b", "html": ""}, "cannot be an id"),
    ]:
        assert cause in (await write(**args))["message"]
    assert await store.values("elements/card") == {
        "html": "<b>{{name}}</b>",
        "css": "b { color: blue }",
        "js": "root.hidden = true",
        "fields": FIELDS[:2],
        "sample": {"body": {"type": "html", "value": "B"}},
    }


async def test_an_element_warns_of_its_braces_and_of_a_sample_left_out_of_shape(store):
    card = {"elementId": "card", "fields": FIELDS, "html": "{{icon}} {{name}}", "sample": {"name": "A"}}
    assert "Write {{{icon}}}" in (await store.ok("writeStoreElement", card))["warning"]
    changed = {"elementId": "card", "fields": [{"key": "name", "kind": "image"}]}
    warning = (await store.ok("writeStoreElement", changed))["warning"]
    assert '"sample.name" must be an image' in warning
    assert "Write {{image name}}" in warning


async def test_a_store_template_keeps_what_is_left_out_and_replaces_its_sample(store):
    async def write(**args):
        return await store.tool("writeStoreTemplate", {"templateId": "note", **args})

    assert (await write(sample={"a": 1}))["error"] == "not_found"
    data = "<style>p { margin: 0 }</style><p>{{a}}</p>"
    await write(data=data, subject="Hello {{a}}", name="Note", sample={"a": 1, "list": [1, 2]})
    await write(sample={"list": [3]})
    assert (await write(edits=[{"search": "Hello", "replace": "Hi"}], baseVersion=2))["version"] == 3
    assert "data line 2" in (await write(data="\n{{#each a}}"))["message"]
    assert "subject line 1" in (await write(subject="{{shout a}}"))["message"]
    expected = {"data": data, "subject": "Hi {{a}}", "name": "Note", "sample": {"list": [3]}}
    assert await store.values("templates/store/note") == expected


async def test_versions_are_listed_and_restored_even_after_a_deletion(shop):
    path = "elements/product-card"
    original = await shop.values(path)
    for n in range(21):
        await shop.ok("writeStoreElement", {"elementId": "product-card", "js": f"go({n})"})
    await shop.ok("deleteStoreDocument", {"path": path})
    first = await shop.ok("listTemplateVersions", {"path": path})
    second = await shop.ok("listTemplateVersions", {"path": path, "cursor": first["cursor"]})
    versions = first["versions"] + second["versions"]
    assert ([version["version"] for version in versions], "cursor" in second) == ([*range(23, 0, -1)], False)
    assert [versions[n]["action"] for n in (0, 1, -1)] == ["deleted", "updated", "created"]
    assert (versions[1]["keys"], versions[1]["subject"]) == (["js"], "owner")

    await shop.ok("restoreTemplateVersion", {"path": path, "version": 22})
    restored = await shop.ok("restoreTemplateVersion", {"path": path, "version": 1})
    assert (restored["version"], await shop.values(path)) == (25, original)
    await shop.ok("undoChange", {"changeId": restored["changeId"]})
    assert (await shop.values(path))["js"] == "go(20)"
    for version in (23, 99):
        await shop.refused("not_found", "restoreTemplateVersion", {"path": path, "version": version})
    await shop.refused("invalid", "restoreTemplateVersion", {"path": "en/pages/home", "version": 1})
    await shop.refused("not_found", "listTemplateVersions", {"path": "templates/web/nothing"})
