"""The two-endpoint bridge."""

import base64
from contextlib import ExitStack, aclosing
from dataclasses import replace

import pytest

from storewright.ai.tools.registry import all_tools, in_toolset
from tests.fakes.providers import Call, Reply
from tests.support.editor import ABOUT, Editor, html_of, uid
from tests.support.install import running_install
from tests.support.marks import on_firestore
from tests.support.material import picture
from tests.support.processes import running_function
from tests.support.script import AUTO, errors, step

SITE_TOOLS = in_toolset("site", all_tools())
CONTENT_TOOLS = in_toolset("content", all_tools())

BUTTON = Call(
    "site_insert_html",
    {"parentId": "activePage.rootNodeId", "html": '<button class="btn-primary">Subscribe</button>'},
)
GLAZE = {"documentId": "articles/finding-a-glaze"}
PNG = {"mimeType": "image/png", "data": base64.b64encode(picture()).decode()}


@pytest.fixture
async def shop(storage_env, fake):
    async with running_install(storage_env | fake.env_of_all()) as install:
        yield install


def kinds(lines):
    return [line["type"] for line in lines]


async def until_request(lines):
    async with aclosing(lines):
        async for line in lines:
            if line["type"] == "toolRequest":
                return line
    raise AssertionError("The turn asked the editor for nothing.")


@on_firestore
async def test_the_articles_two_examples_with_each_endpoint_in_another_process(shop, storage_env, fake):
    await shop.write("en/articles/42", {"title": "The answer", "status": "draft"})
    with ExitStack() as stack:
        first, second = (
            replace(
                shop,
                url=stack.enter_context(running_function("agent", storage_env | fake.env("anthropic"))).url,
            )
            for _ in range(2)
        )
        site = Editor(first, other=second, admin=shop)
        fake.play(step(BUTTON), Reply("Added."))
        *_, card, _, paused = await site.chat('Add a primary button labeled "Subscribe".')
        assert (card["type"], card["name"], paused["status"]) == ("confirm", "site_insert_html", "paused")
        lines = await site.chat(answer={"callId": card["callId"], "value": "allow"})
        assert kinds(lines) == [
            "bridgeReady",
            "toolCall",
            "toolRequest",
            "toolResult",
            "text",
            "context",
            "usage",
            "done",
        ]
        assert (lines[1]["input"], lines[-2]["costUsd"] > 0) == (BUTTON.args, True)
        assert ">Subscribe</button>" in (await shop.ok("renderPage", {"address": "/about"}))["html"]
        assert (await shop.ok("undoChange", {"changeId": lines[-1]["changeId"]}))["total"] == 1

        async def from_the_browsers_store(request):
            result = await content.run(request)
            return {"ok": True, "data": {"title": result["title"], "html": result["html"]}}

        content = Editor(second, "content", {"activeTableId": "articles"}, other=first, admin=shop)
        read = Call("content_read_document", {"document": {"type": "collectionEntry", "id": "42"}})
        fake.play(
            step(read), lambda seen: Reply(seen.results[0][1]["title"]), lambda seen: Reply(str(seen.results))
        )
        said = await content.chat("What is the title of entry 42?", from_the_browsers_store)
        later = await content.chat("And again?")
    for lines in (said, later):
        assert "The answer" in "".join(line["text"] for line in lines if line["type"] == "text")


async def mutations(shop):
    """Arguments for every tool that writes."""
    page, hidden = await html_of(shop), {"document": {"id": GLAZE["documentId"]}}
    node, text = {"nodeId": uid(page, "<h1")}, await shop.ok("content_read_document", hidden)
    asset = await shop.ok("site_write_code_asset", {"path": "a.css", "type": "style", "content": "p{}"})
    await shop.ok("site_set_page_template", {"pageId": "contact", "target": {"kind": "notFound"}})
    await shop.token("editor", "ada")
    paragraph, titled = {"nodeId": uid(text["html"], "<p")}, {"pageId": "about", "title": "Us"}
    return {
        "site_insert_html": BUTTON.args,
        "site_replace_node_html": node | {"html": "<i>x</i>"},
        "site_delete_node": node,
        "site_update_node_props": node | {"patch": {"text": "Us", "id": "top"}},
        "site_move_node": node | {"newParentId": "page:about#root", "newIndex": 9},
        "site_rename_node": node | {"label": "Heading"},
        "site_duplicate_node": node,
        "site_update_placement": {
            "document": {"type": "page", "id": "home"},
            "placementId": "hero",
            "data": {"heading": "Here alone"},
        },
        "site_assign_class": node | {"classId": "button"},
        "site_remove_class": {"nodeId": uid(page, '<p class="lead"'), "classId": "lead"},
        "site_apply_css": {"operation": "merge", "css": ".x { top: 0 }"},
        "site_write_code_asset": {"path": "a.js", "type": "script", "content": "go()"},
        "site_patch_code_asset": {
            "path": "a.css",
            "expectedHash": asset["hash"],
            "replacements": [{"oldText": "p", "newText": "b"}],
        },
        "site_add_page": {"title": "New"},
        "site_delete_page": {"pageId": "about"},
        "site_rename_page": titled | {"slug": "us"},
        "site_duplicate_page": titled,
        "site_set_page_template": {
            "pageId": "about",
            "target": {"kind": "postTypes", "tableSlugs": ["articles"]},
        },
        "site_clear_page_template": {"pageId": "contact"},
        "site_set_color_tokens": {"tokens": [{"slug": "primary", "lightValue": "#111"}]},
        "site_set_font_tokens": {"tokens": [{"name": "body", "fallback": "serif"}]},
        "site_set_type_scale": {},
        "site_set_spacing_scale": {},
        "content_create_document": {"tableId": "articles", "fields": {"title": "New"}},
        "content_delete_document": GLAZE,
        "content_set_document_status": GLAZE | {"status": "unpublished"},
        "content_set_document_field": GLAZE | {"fieldId": "title", "value": "New"},
        "content_set_document_fields": GLAZE | {"fields": {"date": "2027-01-01"}},
        "content_set_document_author": GLAZE | {"userId": "ada"},
        "content_insert_html": {"parentId": text["rootNodeId"], "html": "<hr>"},
        "content_replace_node_html": paragraph | {"html": "New"},
        "content_update_node_props": paragraph | {"patch": {"class": "lead"}},
    }


async def test_each_write_leaves_the_same_store_bridged_and_headless_and_is_undone(shop, fake):
    async def state():
        documents = await shop.everything()
        for values in documents.values():
            # An undo raises the version of the template that a page's own was copied from.
            values.get("_from", {}).pop("version", None)
        return documents, await html_of(shop) if await shop.values("en/pages/about") else None

    calls, before = await mutations(shop), await state()
    assert (len(SITE_TOOLS), len(CONTENT_TOOLS)) == (36, 20)
    assert set(calls) == {tool.name for tool in (*SITE_TOOLS, *CONTENT_TOOLS) if tool.writes}
    for name, args in calls.items():
        scope, outcomes = name.partition("_")[0], []
        for has_editor in (True, False):
            fake.play(step(Call(name, args)), Reply("Done."))
            editor = Editor(shop, scope, {"currentDocument": ABOUT} if scope == "site" else {})
            lines = await editor.chat("Go", approval=AUTO | {"allowed": [name]}, editor=has_editor)
            assert (errors(fake.requests[-1].results), "toolRequest" in kinds(lines)) == (
                [None],
                has_editor,
            ), name
            outcomes.append(await state())
            await shop.ok("undoChange", {"changeId": lines[-1]["changeId"]})
            assert await state() == before, name
        assert outcomes[0] == outcomes[1] != before, name


async def test_a_result_counts_once_from_the_owner_and_its_snapshot_is_checked_and_swapped_in(shop, fake):
    editor = Editor(shop, token=await shop.token("designer", "ada"))
    opening = Call("site_open_document", {"document": {"type": "page", "id": "contact"}})
    fake.play(step(opening, Call("site_list_documents"), Call("site_list_breakpoints")), Reply("Open."))
    request, done = await until_request(editor.lines("Open it")), {"ok": True}
    moved = {"page": {"id": "unsaved", "title": "Only here", "nodes": {}}, "activeBreakpointId": "mobile"}
    attempts = [
        await editor.answer(request, done, token=await shop.token("owner", "bo")),
        await editor.answer({"requestId": "req_other"}, done),
        await editor.answer(request, done, snapshot={"currentDocument": {"type": "entry"}}),
        await editor.answer(request, {"data": 1}),
        await editor.answer(request, done, snapshot=moved),
        await editor.answer(request, {"ok": False, "error": "Too late"}),
    ]
    assert [each.status_code for each in attempts] == [404, 404, 400, 400, 200, 404]
    assert [line async for line in editor.stream("GET", f"/conversations/{editor.conversation}/events")][-1][
        "status"
    ] == "done"
    (_, opened), (_, listed), (_, widths) = fake.requests[-1].results
    assert (opened, listed["documents"][0]["title"], widths["activeBreakpointId"]) == (
        done,
        "Only here",
        "mobile",
    )


async def test_the_content_snapshot_is_what_the_next_server_read_sees(shop, fake):
    editor = Editor(shop, "content", {})

    async def typing(request):
        editor.snapshot = {
            "activeDocument": {"id": GLAZE["documentId"], "tableId": "articles", "title": "Just typed"}
        }
        return {"ok": False, "error": "It is open already"}

    fake.play(
        step(Call("content_set_active_document", GLAZE), Call("content_get_document", GLAZE)), Reply(".")
    )
    await editor.chat("Look", typing)
    (_, failed), (_, read) = fake.requests[-1].results
    assert (failed["message"], read["document"]["title"]) == ("It is open already", "Just typed")
    body = {"conversationId": editor.conversation, "content": [{"kind": "text", "text": "x"}]}
    for scope, snapshot in [("content", {"activeDocument": {"id": 1}}), ("site", {}), ("other", {})]:
        assert (await editor.ask("POST", f"/chat/{scope}", body | {"snapshot": snapshot})).status_code == 400


async def test_a_reloaded_tab_is_given_only_what_is_still_pending(shop, fake):
    editor = Editor(shop)
    fake.play(step(BUTTON, BUTTON), Reply("Added."))
    first = await until_request(editor.lines("Two", approval=AUTO))
    await editor.answer(first, await editor.run(first))
    one = f"/conversations/{editor.conversation}"
    async for line in editor.stream("GET", f"{one}/events"):
        if line["type"] == "toolRequest" and line["requestId"] != first["requestId"]:
            assert await until_request(editor.stream("GET", f"{one}/events")) == line
            assert (await editor.ask("GET", one)).json()["conversation"]["toolRequest"]["requestId"] == line[
                "requestId"
            ]
            await editor.answer(line, await editor.run(line))
    assert (line["status"], (await html_of(shop)).count("Subscribe")) == ("done", 2)


@pytest.mark.parametrize("then", ["continued", "headless", "answered late", "a new message"])
async def test_a_silent_editor_pauses_the_turn_and_its_edit_is_made_once(storage_env, fake, then):
    async with running_install(
        storage_env | fake.env("gemini") | {"STOREWRIGHT_EDITOR_SECONDS": "0.3"}
    ) as shop:
        editor = Editor(shop)
        fake.play(step(BUTTON), Reply("Added."))
        lines = [line async for line in editor.lines("Add it", approval=AUTO)]
        assert (kinds(lines)[-3:], lines[-1]["status"]) == (["toolRequest", "usage", "done"], "paused")
        result = await editor.run(lines[-3])
        if then == "answered late":
            await editor.answer(lines[-3], result)
        message = "Well?" if then == "a new message" else None
        async for line in editor.lines(message, editor=then != "headless"):
            if line["type"] == "toolRequest" and then == "continued":
                assert line["requestId"] == lines[-3]["requestId"]
                await editor.answer(line, await editor.run(line))
        if line["status"] == "paused":
            # On a busy machine, even a prompt answer can take longer than this short wait.
            *_, line = [line async for line in editor.lines()]
        assert (line["status"], fake.requests[-1].results[0][1]) == ("done", result)
        assert (await html_of(shop)).count("Subscribe") == 1


async def test_a_stop_while_waiting_still_names_what_the_editor_wrote(shop, fake):
    editor = Editor(shop)
    fake.play(step(BUTTON))
    async for line in editor.lines("Add it", approval=AUTO):
        if line["type"] == "toolRequest":
            request, result = line, await editor.run(line)
            await editor.ask("POST", f"/conversations/{editor.conversation}/stop")
    assert (line["status"], line["changeId"]) == ("aborted", result["changeId"])
    assert (await editor.answer(request, result)).status_code == 404


@pytest.mark.parametrize("model", ["sonnet", "flash", "gpt", "openai-compatible/local"])
async def test_a_reader_has_no_write_tools_and_its_screenshot_reaches_the_model(shop, fake, model):
    async def screen(request):
        is_picture = request["toolName"] == "site_render_snapshot"
        return (
            {"ok": True, "data": {"width": 375}, "images": [PNG]} if is_picture else await editor.run(request)
        )

    editor = Editor(shop, token=await shop.token("viewer"))
    editor.conversation = (
        await editor.ask("POST", "/conversations", {"scope": "site", "modelId": model})
    ).json()["conversation"]["id"]
    fake.play(
        step(Call("site_render_snapshot"), Call("site_read_document"), BUTTON), Reply("Seen."), Reply(".")
    )
    await editor.chat("Look", screen)
    seen = fake.requests[-1]
    assert (errors(seen.results), len(seen.files)) == ([None, None, "not_found"], 1)
    assert {tool.name for tool in SITE_TOOLS if not tool.writes} == {
        n for n in seen.tool_names if n.startswith("site_")
    }
    await editor.chat("With no editor", editor=False)
    assert ("site_render_snapshot" in fake.requests[-1].tool_names, fake.requests[-1].files) == (True, [])


async def test_conversations_are_listed_changed_and_deleted_by_their_owner(shop, fake):
    editor = Editor(shop, token=await shop.token("editor", "ada"))
    fake.respond = lambda seen: Reply("Hello.")
    await Editor(shop, "content", {}, editor.token).chat("Another scope")
    await editor.chat(content=[{"kind": "text", "text": "First  words"}, {"kind": "image", **PNG}])
    one = f"/conversations/{editor.conversation}"
    assert [
        each["title"]
        for each in (await editor.ask("GET", "/conversations?scope=site")).json()["conversations"]
    ] == ["First words"]
    assert (await editor.ask("GET", f"{one}/messages/1/images/0")).headers["content-type"] == "image/png"
    assert (await editor.ask("PUT", one, {"credentialId": "cred_absent"})).status_code == 404
    changed = (await editor.ask("PUT", one, {"title": "Renamed", "modelId": "opus"})).json()["conversation"]
    await editor.chat("Again")
    assert (changed["title"], len(changed["turns"]), fake.requests[-1].model) == (
        "Renamed",
        1,
        "claude-opus-5-5",
    )
    assert (await editor.ask("GET", one, token=await shop.token("owner"))).status_code == 404
    await editor.ask("DELETE", one)
    assert (await editor.ask("GET", one)).status_code == 404
