"""A schema that renames a field or changes its kind carries the entries and templates along."""

import pytest

from storewright.core.jobs import batches, leases
from storewright.core.schemas import entries
from tests.core.jobs.editions import another_instance, running
from tests.fakes.providers import Call, Reply
from tests.support.comparison import differences_of
from tests.support.due import tick


def field(key, kind="text", **more):
    return {"key": key, "kind": kind, **more}


def schema(*fields, name="notes", **renames):
    return {"id": name, "fields": list(fields), **({"renames": renames} if renames else {})}


async def plant(store, documents):
    for path, values in documents.items():
        await store.api("/admin/create", path=path, values=values)


async def notes(store, fields, *values, **others):
    documents = {"schemas/notes": {"fields": fields}}
    documents["setup/data"] = {"collections": [{"key": "notes", "route": "notes", "columns": ["title"]}]}
    documents |= {f"en/notes/n{n}": each for n, each in enumerate(values)}
    await plant(store, documents | others)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 2)
    monkeypatch.setattr(entries, "AT_ONCE", 2)
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0)


async def test_a_rename_moves_values_and_bindings_by_their_scope(store):
    rows = field("rows", "list", fields=[field("by"), field("size")])
    own = (
        "{{by}} {{#each rows as |row|}}{{by}} {{row.size}} {{../by}} {{@root.by}}{{/each}} "
        "{{rows.[0].size}} "
        '{{#list "team"}}{{by}} {{../by}}{{else}}{{by}}{{/list}} {{element "card" by=by}} '
        '{{lookup this "by"}} '
        "{{#if x}}{{else if by}}{{~by~}}{{/if}} "
        "{{#each tags as |maker|}}{{#with ../this}}{{by}}{{/with}}{{/each}}"
    )
    other = (
        '{{by}} {{#list "notes" (any (where "by" by) (where "rows.size" "S")) order="by desc"}}'
        "{{by}}{{/list}}"
        "{{#each (facets 'notes' 'by')}}{{value}}{{/each}} "
        '{{#entry "notes" note}}{{by}} {{../by}}{{/entry}}'
    )
    others = {
        "setup/data": {
            "collections": [{"key": "notes", "columns": ["by"]}, {"key": "team", "columns": ["by"]}]
        },
        "fr/notes/n0": {"by": "Ève"},
        "schemas/team": {"fields": [field("by")]},
        "en/team/ada": {"by": "Ada"},
        "templates/web/notes": {"html": own},
        "templates/web/team": {"html": other},
        "templates/web/layout": {"html": "<head>{{@head}}</head><body>{{by}}{{@content}}</body>"},
        "elements/card": {"html": '{{by}} {{count "notes" (where "by" by)}}', "fields": [field("by")]},
    }
    await notes(store, [field("by"), rows], {"by": "Eve", "rows": [{"by": "a", "size": "S"}]}, **others)
    before = await store.everything()

    new = [field("maker"), field("lines", "list", fields=[field("by"), field("cut")])]
    answer = await store.ok("writeSchema", schema(*new, by="maker", rows="lines", **{"rows.size": "cut"}))

    after = await store.everything()
    assert after["en/notes/n0"] == {"maker": "Eve", "lines": [{"by": "a", "cut": "S"}]}
    assert (after["fr/notes/n0"], after["en/team/ada"]) == ({"maker": "Ève"}, {"by": "Ada"})
    assert after["templates/web/notes"]["html"] == (
        "{{maker}} {{#each lines as |row|}}{{by}} {{row.cut}} {{../maker}} {{@root.maker}}{{/each}} "
        '{{lines.[0].cut}} {{#list "team"}}{{by}} {{../maker}}{{else}}{{maker}}{{/list}} '
        '{{element "card" by=maker}} {{lookup this "maker"}} {{#if x}}{{else if maker}}{{~maker~}}{{/if}} '
        "{{#each tags as |maker|}}{{#with ../this}}{{this.maker}}{{/with}}{{/each}}"
    )
    assert after["templates/web/team"]["html"] == (
        '{{by}} {{#list "notes" (any (where "maker" by) (where "lines.cut" "S")) order="maker desc"}}'
        "{{maker}}"
        "{{/list}}{{#each (facets 'notes' 'maker')}}{{value}}{{/each}} "
        '{{#entry "notes" note}}{{maker}} {{../by}}{{/entry}}'
    )
    assert after["elements/card"]["html"] == '{{by}} {{count "notes" (where "maker" by)}}'
    assert [row["columns"] for row in after["setup/data"]["collections"]] == [["maker"], ["by"]]
    assert "templates/web/layout line 1: {{by}}" in answer["warning"]
    assert "No longer declared" not in answer["warning"]
    await store.ok("undoChange", {"changeId": answer["changeId"]})
    assert await store.everything() == before


async def test_swaps_chains_and_what_a_rename_refuses(store):
    a, b, c, d = map(field, "abcd")
    await notes(
        store, [a, b, c], {"a": "1", "b": "2", "c": "3"}, **{"templates/web/notes": {"html": "{{a}}{{b}}"}}
    )
    await store.ok("writeSchema", schema(a, b, c, a="b", b="a"))
    await store.ok("writeSchema", schema(b, c, d, a="b", b="c", c="d"))
    assert await store.values("en/notes/n0") == {"c": "1", "b": "2", "d": "3"}
    assert (await store.values("templates/web/notes"))["html"] == "{{c}}{{b}}"
    for renames, words in (
        ({"b": "c"}, "would replace the value"),
        ({"x": "a"}, 'no field "x"'),
        ({"b": "z"}, "does not declare"),
        ({"title": "a"}, "built-in"),
        ({"b": "a", "c": "a"}, "two fields"),
    ):
        assert words in await store.refused("invalid", "writeSchema", schema(a, c, d, **renames))


async def test_the_cart_keeps_its_fields_and_a_service_is_named(shop):
    fields = (await shop.values("schemas/products"))["fields"]

    def renamed(old, new):
        changed = [each | {"key": new} if each["key"] == old else each for each in fields]
        return schema(*changed, name="products", **{old: new})

    assert "cart" in await shop.refused("invalid", "writeSchema", renamed("price", "cost"))
    code = "export default { async fetch() { return Response.json({}.summary) } }"
    await shop.ok(
        "writeService",
        {"id": "feed", "code": code, "publish": True, "routes": [{"method": "GET", "path": "/"}]},
    )
    assert "services/feed" in (await shop.ok("writeSchema", renamed("summary", "blurb")))["warning"]


async def test_kinds_convert_without_loss(store):
    rich = {"type": "html", "value": "<p>a &lt; b<br>c</p><p>d</p>"}
    cases = [
        (field("a"), "x, y", field("a", "list", of={"kind": "text"}), ["x, y"]),
        (field("b"), "12.50", field("b", "money"), 12.5),
        (field("c"), "a < b\nc\n\nd", field("c", "html"), rich),
        (field("d", "html"), rich, field("d", "textarea"), "a < b\nc\n\nd"),
        (
            field("e", "list", of={"kind": "text"}),
            ["1", "20"],
            field("e", "list", of={"kind": "number"}),
            [1, 20],
        ),
        (field("f", "list"), [100], field("f"), "100"),
        (field("g"), "Yes", field("g", "boolean"), True),
        (field("h", "url"), "/files/a.png", field("h", "image"), {"src": "/files/a.png"}),
    ]
    await notes(store, [case[0] for case in cases], {case[0]["key"]: case[1] for case in cases}, {"b": ""})
    await store.write("schemas/notes", {"fields": [case[2] for case in cases]})
    assert await store.values("en/notes/n0") == {case[0]["key"]: case[3] for case in cases}
    assert await store.values("en/notes/n1") == {}


async def test_what_does_not_fit_refuses_every_way_of_writing_a_schema(store):
    await notes(store, [field("a")], {"a": "7"}, {"a": "007"}, {"a": "about 3"}, {"a": "1.500"})
    before = await store.everything()
    fields = [field("a", "number")]
    refused = await store.refused("invalid", "writeSchema", schema(*fields))
    assert [f"en/notes/n{n}" in refused for n in range(4)] == [False, True, True, True]
    for route, body in (
        ("/admin/create", {"path": "schemas/notes", "values": {"fields": fields}}),
        ("/admin/update", {"path": "schemas/notes", "values": {"fields.0.kind": "number"}}),
        ("/admin/create", {"path": "schemas/general/notes/n1", "values": {"fields": fields}}),
        ("/admin/replace", {"writes": [{"path": "schemas/notes", "rev": 1, "values": {"fields": fields}}]}),
        ("/admin/schemas/change", {"path": "schemas/notes", "values": {"fields": fields}}),
    ):
        response = await store.send("POST", route, {"storeId": store.store, **body})
        assert "en/notes/n1" in response.json()["message"]
    await store.refused("invalid", "writeSchema", schema(field("a", "reference", collection_ref="notes")))
    assert await store.everything() == before


@pytest.mark.usefixtures("small_batches")
async def test_a_plain_write_becomes_a_job_that_is_safe_to_repeat(store):
    await notes(store, [field("a")], *[{"a": "x"}] * 5)
    change = {"fields": [field("a", "list", of={"kind": "text"})]}
    first = await store.write("schemas/notes", change, idempotencyKey="once")
    assert (first["total"], await store.values("en/notes/n4")) == (6, {"a": ["x"]})
    assert await store.write("schemas/notes", change, idempotencyKey="once") == first


@pytest.mark.usefixtures("small_batches")
async def test_a_killed_job_is_finished_and_keeps_what_was_edited_meanwhile(store, storage_env):
    await notes(store, [*map(field, "abc")], *[{"a": "A", "b": "B", "c": "1"}] * 8)
    change = schema(field("a"), field("b"), field("d", "number"), a="b", b="a", c="d")
    async with another_instance(store, storage_env) as other:
        other.backend.documents.dies_after(4)
        await other.send("POST", "/admin/tools/writeSchema", {"storeId": store.store, "args": change})
    (job,) = await running(store)
    assert 0 < job["done"] < 6
    await store.write("en/notes/n5", {"title": "Meanwhile"})
    await store.write("en/notes/n6", {"a": "Mine", "d": 5})
    await store.write("en/notes/n7", {"c": "9"})
    await tick(store, after=60)
    done = {"a": "B", "b": "A", "d": 1}
    edits = [{}] * 5 + [{"title": "Meanwhile"}, {"a": "Mine", "d": 5}, {"d": 9}]
    assert [await store.values(f"en/notes/n{n}") for n in range(8)] == [done | each for each in edits]


async def test_whoever_may_not_write_a_follower_changes_nothing(store):
    await notes(store, [field("a")], {"a": "x"}, **{"templates/web/notes": {"html": "{{a}}"}})
    token = await store.token("designer", capabilities=["store.read", "schemas.write", "content.write"])
    await store.refused("forbidden", "writeSchema", schema(field("b"), a="b"), token=token)
    assert await store.values("en/notes/n0") == {"a": "x"}


async def test_a_rename_is_published_whole(store):
    await notes(store, [field("a")], {"a": "x"}, {"a": "y"}, **{"templates/web/notes": {"html": "{{a}}"}})
    await store.ok("publishSite")
    await store.write("en/notes/new", {"a": "z"})
    await store.write("en/notes/n1", {"title": "Not yet"})
    await store.ok("writeSchema", schema(field("b"), a="b"))
    unrelated = await store.write("en/notes/n0", {"title": "First"})
    await store.ok("publishSite", {"changes": [unrelated["changeId"]]})
    assert await store.values("en/notes/n0", "prod") == {"a": "x", "title": "First"}

    review = await store.ok("publishSite", {"paths": ["en/notes/n0"], "dryRun": True})
    assert "goes live whole" in review["alsoPublishes"][0]["why"]
    await store.ok("publishSite", {"paths": ["en/notes/n0"], "reviewId": review["reviewId"]})
    live = await store.everything("prod")
    assert (live["en/notes/n1"], live["templates/web/notes"]["html"]) == ({"b": "y"}, "{{b}}")
    assert (live["schemas/notes"]["fields"], "en/notes/new" in live) == ([field("b")], False)


async def test_publishing_a_rename_leaves_out_what_was_never_live(store):
    await notes(store, [field("a")], {"a": "x"})
    await store.ok("publishSite")
    await store.write("en/notes/new", {"a": "z"})
    renamed = await store.ok("writeSchema", schema(field("b"), a="b"))
    await store.ok("publishSite", {"changes": [renamed["changeId"]]})
    assert [await store.values(f"en/notes/{name}", "prod") for name in ("n0", "new")] == [{"b": "x"}, None]


async def test_the_card_of_a_rename_has_its_entries_and_saves_nothing(chat, fake):
    await notes(chat, [field("a")], {"a": "x"})
    fake.play(Reply(calls=[Call("writeSchema", schema(field("b"), a="b"))]))
    card = (await chat.turn("Rename it", approval={"mode": "ask"})).card
    assert await differences_of(chat, "en/notes/n0", **card["review"]["of"])
    assert await chat.values("en/notes/n0") == {"a": "x"}


async def test_a_filter_still_finds_a_text_that_became_a_list(store):
    source = """[{{count "notes" (where "sort" "Hat")}} {{count "notes" (where 'sort' '==' 'Hat')}}]"""
    values = [{"title": "A", "sort": each} for each in ("Hat", "Hat", "Hat box")]
    await notes(store, [field("sort")], *values, **{"templates/web/notes": {"html": source}})
    await store.ok("writeSchema", schema(field("sorts", "list", of={"kind": "text"}), sort="sorts"))
    assert "[2 2]" in (await store.ok("renderPage", {"address": "/notes/n0"}))["html"]
