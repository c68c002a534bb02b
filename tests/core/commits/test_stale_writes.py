"""No tool overwrites what someone changed after the agent read it in this turn."""

import asyncio
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import pytest

from storewright.ai.tools.registry import all_tools
from tests.fakes.providers import Call, Reply
from tests.support.editor import ABOUT, Editor, html_of, uid
from tests.support.importing import uploaded
from tests.support.install import running_install
from tests.support.material import upload, zipped
from tests.support.script import AUTO, answer, step
from tests.support.services import ROUTES, handler, publish

GLAZE = "articles/finding-a-glaze"
ENTRY = {"documentId": GLAZE}
TAKES = count(1000)
PAGES = {"type": "template", "id": "pages"}


@pytest.fixture
async def shop(storage_env, fake):
    async with running_install(storage_env | fake.env_of_all()) as install:
        yield install


async def played(shop, fake, script, mode="code", editor=None):
    """Runs one turn, allowing each card, and returns its results.

    The script's calls are the model's, a step each. Its other items are what a person does meanwhile.
    """
    loop, script = asyncio.get_running_loop(), list(script)

    def respond(seen):
        while script and callable(script[0]):
            asyncio.run_coroutine_threadsafe(script.pop(0)(), loop).result(30)
        if not script:
            return Reply("Done.")
        calls = script.pop(0)
        return step(*calls) if isinstance(calls, list) else step(calls)

    fake.respond = respond
    if editor:
        lines = await editor.chat("Go", approval=AUTO)
        while cards := [line for line in lines if line["type"] == "confirm"]:
            lines = await editor.chat(answer={"callId": cards[0]["callId"], "value": "allow"})
    else:
        stream = await shop.turn("Go", mode=mode, approval=AUTO)
        while stream.of("interactive"):
            stream = await shop.turn(mode=mode, **answer(stream, "allow"))
    assert script == []
    return [result for _, result in fake.requests[-1].results]


def doing(shop, name, args):
    return lambda: shop.ok(name, args)


def typing(shop, path, values):
    return lambda: shop.write(path, values)


def retyping(shop, path, key, search, replace):
    """A change to one span of a text."""
    edits = [{"key": key, "search": search, "replace": replace}]
    return lambda: shop.api("/admin/create", path=path, edits=edits)


@dataclass
class Case:
    read: Call
    meanwhile: Callable
    write: Call


def document(path, **more):
    return Call("readStoreDocument", {"path": path, **more})


async def general_cases(shop):
    await shop.ok("writeStoreFile", {"path": "print.css", "content": "a{}"})
    await shop.ok("setStock", {"product": "morning-mug", "sku": (sku := await first_sku(shop)), "count": 5})
    await upload(shop, "clay.zip", zipped({"clay/index.html": b"<p>", "clay/a.css": b"a{}"}), bundle=True)
    for name in ("written", "rolled"):
        await publish(shop, "return new Response('1');", name)
    await publish(shop, "return new Response('2');", "rolled")
    await shop.ok("deleteStoreKeys", {"path": "en/pages/contact", "keys": ["seo", "intro"]})
    await shop.write("en/notes/moved", {"title": "Moved"})
    design = await shop.ok("previewDesign", {"primary": "#225588"})
    about, menu = "en/pages/about", [{"kind": "collection", "collection": "articles"}]
    asset, stock = {"bundle": "clay", "path": "a.css"}, {"product": "morning-mug", "sku": sku}
    fields = (await shop.values("schemas/articles"))["fields"]

    def retitled(read, write, path=about):
        return Case(read, lambda: shop.write(path, {"title": f"A glaze, take {next(TAKES)}"}), write)

    def update(path=about):
        return Call("updateStoreDocument", {"path": path, "values": {"title": "Mine"}})

    def redirected(source, write):
        theirs = doing(shop, "setRedirect", {"from": source, "redirect": "/about"})
        return Case(Call("resolveAddress", {"address": source}), theirs, write)

    return [
        retitled(document(about), update()),
        retitled(document(about, fields=["intro"]), update()),
        retitled(document(about, part=1), update()),
        retitled(Call("listStoreCollection", {"path": "en/pages", "fields": ["title"]}), update()),
        retitled(Call("searchStore", {"query": "pebble"}), update()),
        retitled(Call("renderPage", {"address": "/about"}), update()),
        retitled(Call("checkSite"), update("en/pages/contact"), "en/pages/contact"),
        retitled(document("en/notes/new"), update("en/notes/new"), "en/notes/new"),
        retitled(document(about), Call("updateStoreDocuments", {"updates": [update().args]})),
        retitled(document(about), Call("deleteStoreKeys", {"path": about, "keys": ["title"]})),
        retitled(document(about), Call("deleteStoreDocument", {"path": about})),
        retitled(document(about), Call("runScript", {"code": f"export default (s) => s.remove({about!r})"})),
        Case(
            document("en/notes/moved"),
            doing(shop, "deleteStoreDocument", {"path": "en/notes/moved"}),
            update("en/notes/moved"),
        ),
        Case(
            document("schemas/articles"),
            doing(shop, "writeSchema", {"id": "articles", "fields": [*fields, {"key": "a", "kind": "text"}]}),
            Call("writeSchema", {"id": "articles", "fields": [*fields, {"key": "b", "kind": "text"}]}),
        ),
        Case(
            Call("listCollections"),
            doing(shop, "registerCollection", {"key": "articles", "label": "Theirs"}),
            Call("registerCollection", {"key": "articles", "label": "Mine"}),
        ),
        Case(
            Call("listCollections"),
            doing(shop, "writeDataGroups", {"groups": [{"name": "Theirs"}]}),
            Call("writeDataGroups", {"groups": [{"name": "Mine"}]}),
        ),
        redirected("/a", Call("setRedirect", {"from": "/a", "redirect": "/contact"})),
        redirected("/b", Call("setRedirects", {"redirects": [{"from": "/b", "clear": True}]})),
        Case(
            Call("readWebTemplate", {"schemaId": "articles"}),
            doing(shop, "writeWebTemplate", {"schemaId": "articles", "html": "Theirs", "baseVersion": 1}),
            # The version is guessed.
            Call("writeWebTemplate", {"schemaId": "articles", "html": "Mine", "baseVersion": 2}),
        ),
        Case(
            Call("readWebTemplate", {"schemaId": "products"}),
            doing(shop, "writeWebTemplate", {"schemaId": "products", "html": "Theirs", "baseVersion": 1}),
            Call("restoreTemplateVersion", {"path": "templates/web/products", "version": 1}),
        ),
        Case(
            document("elements/hero"),
            doing(shop, "writeStoreElement", {"elementId": "hero", "css": "theirs{}"}),
            Call("writeStoreElement", {"elementId": "hero", "css": "mine{}"}),
        ),
        Case(
            document("templates/store/invoice"),
            doing(shop, "writeStoreTemplate", {"templateId": "invoice", "data": "Theirs"}),
            Call("writeStoreTemplate", {"templateId": "invoice", "data": "Mine"}),
        ),
        Case(
            document("setup/design"),
            typing(shop, "setup/design", {"color.primary": {"light": "#111111", "dark": "#eeeeee"}}),
            Call("commitDesign", {"previewId": design["previewId"]}),
        ),
        Case(
            Call("readStoreFile", {"path": "/files/print.css"}),
            doing(shop, "writeStoreFile", {"path": "print.css", "content": "theirs{}"}),
            Call("writeStoreFile", {"path": "print.css", "content": "mine{}"}),
        ),
        Case(
            Call("readTemplateAsset", asset),
            doing(shop, "writeTemplateAsset", asset | {"content": "theirs{}"}),
            Call("writeTemplateAsset", asset | {"content": "mine{}"}),
        ),
        Case(
            Call("readStock", {"product": "morning-mug"}),
            doing(shop, "setStock", stock | {"count": 4}),
            Call("setStock", stock | {"count": 15}),
        ),
        Case(
            Call("readService", {"id": "written", "code": True}),
            lambda: publish(shop, "return new Response('theirs');", "written"),
            Call("writeService", {"id": "written", "routes": ROUTES, "code": handler(""), "publish": True}),
        ),
        Case(
            Call("listServices"),
            lambda: publish(shop, "return new Response('theirs');", "rolled"),
            Call("rollbackService", {"id": "rolled"}),
        ),
        Case(
            Call("readConsoleSettings"),
            doing(shop, "writeConsoleMenu", {"items": menu}),
            Call("writeConsoleMenu", {"items": []}),
        ),
        Case(
            Call("readConsoleSettings"),
            doing(shop, "writeConsoleOverview", {"widgets": [{"kind": "orders", "days": 7}]}),
            Call("writeConsoleOverview", {"widgets": []}),
        ),
    ]


async def first_sku(shop):
    return (await shop.values("en/products/morning-mug"))["variants"][0]["sku"]


async def content_cases(shop):
    await shop.write(f"en/{GLAZE}", {"body": {"type": "html", "value": "<div><p>Word 0</p></div>"}})
    await shop.api("/admin/members/set", subject="ada", role="editor")
    opened = {"document": {"id": GLAZE}}
    root = (await shop.ok("content_read_document", opened))["rootNodeId"]
    get, read, path = (
        Call("content_get_document", ENTRY),
        Call("content_read_document", opened),
        f"en/{GLAZE}",
    )
    title = Call("content_set_document_field", ENTRY | {"fieldId": "title", "value": "Mine"})

    def retitled(read, write=title, path=path):
        return Case(read, typing(shop, path, {"title": f"A glaze, take {next(TAKES)}"}), write)

    def reworded(number, write):
        return Case(read, retyping(shop, path, "body.value", f"Word {number}", f"Word {number + 1}"), write)

    return [
        retitled(get),
        retitled(read),
        retitled(Call("content_list_documents", {"tableId": "articles"})),
        retitled(Call("content_search_documents", {"query": "glaze"})),
        retitled(get, Call("content_set_document_fields", ENTRY | {"fields": {"title": "Mine"}})),
        retitled(get, Call("content_delete_document", ENTRY), f"fr/{GLAZE}"),
        Case(
            read,
            typing(shop, path, {"status": "draft"}),
            Call("content_set_document_status", ENTRY | {"status": "published"}),
        ),
        Case(
            get,
            typing(shop, path, {"authorUserId": "grace"}),
            Call("content_set_document_author", ENTRY | {"userId": "ada"}),
        ),
        reworded(0, Call("content_replace_node_html", {"nodeId": root, "html": "Mine"})),
        reworded(1, Call("content_update_node_props", {"nodeId": root, "patch": {"html": "Mine"}})),
    ]


async def site_cases(shop):
    source = "<section><h1>{{title}}</h1><p>Word 0</p><hr></section>"
    await shop.ok("writeWebTemplate", {"schemaId": "pages", "html": source, "baseVersion": 1})
    # A node that a tool has edited keeps its id when its content changes.
    await shop.ok("site_insert_html", {"parentId": "template:pages#root", "html": "<hr>"})
    html = await html_of(shop, PAGES)
    section, page_html = uid(html, "<section"), await html_of(shop)
    sheet = {"path": "a.css", "type": "style"}
    await shop.ok("site_write_code_asset", sheet | {"content": "a{}"})
    await shop.ok("site_apply_css", {"operation": "merge", "css": ".loud { color: red }"})
    made = (await shop.ok("site_add_page", {"title": "Lost"}))["pageId"]
    await shop.ok("site_set_page_template", {"pageId": made, "target": {"kind": "notFound"}})
    read_page = Call("site_read_document", {"document": ABOUT})
    read_template, tokens = Call("site_read_document", {"document": PAGES}), Call("site_list_tokens")
    home = {"type": "page", "id": "home"}
    lost, products = {"type": "page", "id": "404"}, {"type": "template", "id": "products"}

    def retitled(read, write):
        return Case(read, typing(shop, "en/pages/about", {"title": f"A glaze, take {next(TAKES)}"}), write)

    def reworded(number, write, read=read_template):
        theirs = retyping(shop, "templates/web/pages", "html", f"Word {number}", f"Word {number + 1}")
        return Case(read, theirs, write)

    def retokened(key, value, write):
        return Case(tokens, typing(shop, "setup/design", {key: value}), write)

    return [
        retitled(
            read_page,
            Call("site_update_node_props", {"nodeId": uid(page_html, "<h1"), "patch": {"text": "Mine"}}),
        ),
        retitled(Call("site_list_documents"), Call("site_rename_page", {"pageId": "about", "title": "Mine"})),
        retitled(read_page, Call("site_delete_page", {"pageId": "about"})),
        Case(
            Call("site_read_document", {"document": home}),
            typing(shop, "en/pages/home", {"hero.data.heading": "Theirs"}),
            Call(
                "site_update_placement",
                {"document": home, "placementId": "hero", "data": {"heading": "Mine"}},
            ),
        ),
        reworded(0, Call("site_replace_node_html", {"nodeId": "template:pages#root", "html": "Mine"})),
        reworded(
            1,
            Call("site_replace_node_html", {"nodeId": section, "html": "Mine"}),
            Call("site_get_node_html", {"nodeId": section}),
        ),
        reworded(2, Call("site_delete_node", {"nodeId": section})),
        Case(
            Call("site_read_document", {"document": {"type": "template", "id": "layout"}}),
            doing(shop, "site_apply_css", {"operation": "merge", "css": ".loud { color: blue }"}),
            Call("site_apply_css", {"operation": "replace", "css": ".loud { color: pink }"}),
        ),
        retokened(
            "color.primary",
            {"light": "#111111", "dark": "#eeeeee"},
            Call("site_set_color_tokens", {"tokens": [{"slug": "primary", "lightValue": "#222222"}]}),
        ),
        retokened("font.body", "serif", Call("site_set_font_tokens", {"tokens": [{"name": "body"}]})),
        retokened("text.md", "19px", Call("site_set_type_scale")),
        retokened("space.md", "19px", Call("site_set_spacing_scale")),
        Case(
            Call("site_list_code_assets"),
            doing(shop, "site_write_code_asset", sheet | {"content": "theirs{}"}),
            Call("site_write_code_asset", sheet | {"content": "mine{}"}),
        ),
        Case(
            Call("site_read_code_asset", {"path": "a.css"}),
            doing(shop, "writeStoreFile", {"path": "a.css", "content": "again{}"}),
            Call(
                "site_patch_code_asset",
                {"path": "a.css", "expectedHash": hashlib.sha256(b"theirs{}").hexdigest()}
                | {"replacements": [{"oldText": "{}", "newText": "{ }"}]},
            ),
        ),
        Case(
            Call("site_read_document", {"document": products}),
            doing(shop, "writeWebTemplate", {"schemaId": "products", "html": "Theirs", "baseVersion": 1}),
            Call(
                "site_set_page_template",
                {"pageId": "contact", "target": {"kind": "postTypes", "tableSlugs": ["products"]}},
            ),
        ),
        Case(
            Call("site_read_document", {"document": lost}),
            doing(shop, "site_insert_html", {"parentId": "page:404#root", "html": "<p>Theirs</p>"}),
            Call("site_clear_page_template", {"pageId": made}),
        ),
    ]


CASES = {"code": general_cases, "content": content_cases, "site": site_cases}
ONLY_ADD = (
    *("uploadStoreFile", "startUpload", "finishUpload", "requestUpload", "importImageFromUrl"),
    *("generateImage", "retireFormerUrl", "site_add_page", "site_duplicate_page", "content_create_document"),
)
# These change one span of a text, and are tested below on a span beside someone else's.
KEEP_THE_REST = (
    *("site_insert_html", "site_move_node", "site_rename_node", "site_duplicate_node"),
    *("site_assign_class", "site_remove_class", "content_insert_html"),
)
OF_THEIR_OWN = (
    # These work on what is there when they run, and report conflicts by key, entry or row.
    *("undoChange", "publishSite", "restoreStore", "rollBackSite", "replaceInStore", "importContent"),
    # It changes one note, by its id.
    "remember",
    # These write no document.
    *("callService", "cancelRelease", "shareChanges", "withdrawSharedLink"),
)


@pytest.mark.parametrize(
    ("mode", "is_bridged"),
    [("code", False), ("content", False), ("content", True), ("site", False), ("site", True)],
)
async def test_each_tool_refuses_to_overwrite_what_changed_after_the_read(shop, fake, mode, is_bridged):
    cases = await CASES[mode](shop)
    for case in cases:
        editor = Editor(shop, mode, {} if mode == "content" else {"currentDocument": ABOUT})
        script = [case.read, case.meanwhile, case.write]
        read, written = await played(shop, fake, script, mode, editor if is_bridged else None)
        assert "shows" not in read
        is_refused = written.get("error") == "conflict" and "since you read it" in str(written)
        assert is_refused, (case.read.name, case.write.name, written)
    changes = (await shop.ok("listChanges"))["changes"]
    assert "agent" not in {change["via"] for change in changes}
    family = {"content": ("content_",), "site": ("site_",)}.get(mode)
    writers = {name for name, tool in all_tools().items() if tool.writes}
    writers = {
        n for n in writers if (n.startswith(family) if family else not n.startswith(("content_", "site_")))
    }
    assert writers - {case.write.name for case in cases} <= {*ONLY_ADD, *KEEP_THE_REST, *OF_THEIR_OWN}


@pytest.mark.parametrize("is_bridged", [False, True])
async def test_reading_again_clears_the_conflict_in_every_locale(shop, fake, is_bridged):
    mug = {"documentId": "products/morning-mug"}
    write = Call("content_set_document_field", mug | {"fieldId": "featured", "value": False})
    get = Call("content_get_document", mug)
    await shop.write("en/products/morning-mug", {"featured": False})
    script = [get, typing(shop, "fr/products/morning-mug", {"featured": True}), write]
    # Opening it shows nothing, and a read in the write's own step comes too late.
    script += [Call("content_set_active_document", mug), write, [get, write], write]
    results = await played(shop, fake, script, "content", Editor(shop, "content", {}) if is_bridged else None)
    assert [each.get("error") for each in results] == [
        None,
        "conflict",
        None,
        "conflict",
        None,
        "conflict",
        None,
    ]
    assert (await shop.values("fr/products/morning-mug"))["featured"] is False


async def test_the_open_entry_counts_as_read_with_what_is_typed_and_unsaved(shop, fake):
    opened = {"id": GLAZE, "tableId": "articles", "title": "Typed", "fields": {}}
    editor = Editor(shop, "content", {"activeDocument": opened})
    script = [
        typing(shop, f"en/{GLAZE}", {"title": "Typed", "seo.title": "Typed later"}),
        Call("content_set_document_field", ENTRY | {"fieldId": "title", "value": "Mine"}),
        Call("content_set_document_field", ENTRY | {"fieldId": "seoTitle", "value": "Mine"}),
    ]
    results = await played(shop, fake, script, editor=editor)
    assert [each.get("error") for each in results] == [None, "conflict"]


async def test_changes_to_other_spans_rows_and_keys_all_stand(shop, fake):
    source = "<main><h1>Heading</h1><p>One</p><hr><p>Middle</p><footer>Small print</footer></main>"
    await shop.ok("writeWebTemplate", {"schemaId": "pages", "html": source, "baseVersion": 1})
    await shop.ok("site_apply_css", {"operation": "merge", "css": ".loud { color: red }"})
    html = await html_of(shop, PAGES)
    main, heading, rule = (uid(html, start) for start in ("<main", "<h1", "<hr"))
    script = [
        Call("site_read_document", {"document": PAGES}),
        Call("site_update_node_props", {"nodeId": heading, "patch": {"text": "A much longer heading"}}),
        retyping(shop, "templates/web/pages", "html", "Small print", "Theirs"),
        Call("site_insert_html", {"parentId": main, "html": "<nav>New</nav>", "index": 0}),
        Call("site_move_node", {"nodeId": rule, "newParentId": main, "newIndex": 0}),
        Call("site_rename_node", {"nodeId": heading, "label": "Top"}),
        Call("site_duplicate_node", {"nodeId": heading}),
        Call("site_assign_class", {"nodeId": heading, "classId": "loud"}),
        Call("site_remove_class", {"nodeId": heading, "classId": "loud"}),
        Call("site_replace_node_html", {"nodeId": main, "html": "Mine"}),
    ]
    results = await played(shop, fake, script, "site")
    assert [each.get("error") for each in results] == [*[None] * 8, "conflict"]
    assert "<footer>Theirs</footer>" in (await shop.values("templates/web/pages"))["html"]

    script = [Call("listCollections"), doing(shop, "registerCollection", {"key": "theirs"})]
    results = await played(shop, fake, [*script, Call("registerCollection", {"key": "mine"})])
    assert results[-1]["ok"]
    assert [row["key"] for row in (await shop.values("setup/data"))["collections"]][-2:] == ["theirs", "mine"]


async def test_a_deleted_entry_can_be_written_anew_once_it_has_been_found_missing(shop, fake):
    await shop.write("en/notes/a", {"title": "First"})
    write = Call("updateStoreDocument", {"path": "en/notes/a", "values": {"title": "Mine"}})
    read, delete = document("en/notes/a"), doing(shop, "deleteStoreDocument", {"path": "en/notes/a"})
    results = await played(shop, fake, [read, delete, write, read, write, Call(write.name, write.args)])
    assert [each.get("error") for each in results] == [None, "conflict", "not_found", None, None]
    assert "deleted en/notes/a" in results[1]["message"]


async def test_an_import_skips_the_row_that_changed_after_the_read(shop, fake):
    await shop.write("en/notes/a", {"title": "First"})
    path = await uploaded(shop, b"id,title\na,Imported\nb,Imported too\n")
    script = [document("en/notes/a"), typing(shop, "en/notes/a", {"title": "Theirs"})]
    _, report = await played(
        shop, fake, [*script, Call("importContent", {"path": path, "collection": "notes"})]
    )
    assert (report["created"], "since you read it" in str(report["skipped"])) == (1, True)
    assert (await shop.values("en/notes/a"))["title"] == "Theirs"


@pytest.mark.parametrize("path", [f"en/{GLAZE}", f"fr/{GLAZE}", "en/notes/new"])
async def test_what_the_agent_wrote_counts_as_read(shop, fake, path):
    def write(**values):
        return Call("updateStoreDocument", {"path": path, "values": values})

    script = [write(title="First"), write(title="Second"), typing(shop, path, {"title": "Typed"})]
    script += [
        write(summary="Beside it"),
        write(title="Third"),
        document(path),
        write(title="Typed, and more"),
    ]
    results = await played(shop, fake, script)
    assert [each.get("error") for each in results] == [None, None, None, "conflict", None, None]
    assert results[4]["values"]["title"] == "Typed"


async def test_what_was_read_for_an_earlier_message_is_not_written_over_a_persons_edit(shop, fake):
    about = "en/pages/about"
    session_id = None

    async def message(*calls):
        nonlocal session_id
        fake.play(*map(step, calls), Reply("Done."))
        session_id = (await shop.turn("Go on", sessionId=session_id, approval=AUTO)).session_id
        return [result.get("error") for _, result in fake.requests[-1].results][-len(calls) :]

    def retitle(title):
        return Call("updateStoreDocument", {"path": about, "values": {"title": title}})

    assert await message(document(about), retitle("First")) == [None, None]
    assert await message(retitle("Second")) == [None]
    await shop.write(about, {"title": "Typed"})
    assert await message(retitle("Third")) == ["conflict"]
    assert (await shop.values(about))["title"] == "Typed"
    assert await message(document(about), retitle("Typed, and more")) == [None, None]
