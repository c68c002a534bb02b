"""A card's reasons come from what a call stages, whichever tool it is and wherever it runs."""

import base64
from dataclasses import replace

import pytest

import storewright
from storewright.ai.agents.unhosted import run_turn
from storewright.ai.loop.state import ChatState
from storewright.ai.tools.kit.tool import tool
from storewright.ai.tools.registry import tools_on
from storewright.api.contracts.turns import CardAnswer
from storewright.api.shapes import Shape
from tests.fakes.providers import Call, Reply
from tests.support.editor import Editor
from tests.support.install import OWNER, running_install
from tests.support.material import Web
from tests.support.script import AUTO, answer, errors, step, write

OUTSIDE = '<script src="https://cdn.example/a.js"></script>'
TEMPLATE = Call("writeWebTemplate", {"schemaId": "notes", "html": f"<p>{{{{title}}}}</p>{OUTSIDE}"})
ASSET = {"url": "/files/a.js", "type": "script", "runtime": {}}


@pytest.fixture
def web():
    with Web() as site:
        yield site


@pytest.fixture
async def chat(storage_env, fake, web):
    async with running_install(storage_env | web.env | fake.env("anthropic"), store="plain") as install:
        yield install


def update(path, **values):
    return Call("updateStoreDocument", {"path": path, "values": values})


def batch(*calls):
    return Call("updateStoreDocuments", {"updates": [call.args for call in calls]})


async def asks(chat, fake, call, **options):
    """The card's reasons, once it is seen that nothing is saved before it and that allowing it is enough."""
    env = options.get("env", "demo")
    before = await chat.everything(env)
    fake.play(step(call), Reply("Done."))
    paused = await chat.turn("Go", **{"approval": AUTO} | options)
    assert (paused.card["name"], paused.of("tool")) == (call.name, [])
    assert await chat.everything(env) == before
    allowed = await chat.turn(**answer(paused, "allow"), env=env)
    assert (allowed.tools, allowed.ending["status"]) == ([(call.name, "ok")], "done")
    return " ".join(paused.card["reasons"])


async def runs(chat, fake, *calls, **options):
    fake.play(step(*calls), Reply("Done."))
    turn = await chat.turn("Go", approval=AUTO, **options)
    assert (turn.tools, turn.ending["status"]) == ([(call.name, "ok") for call in calls], "done")
    return turn


SCRIPTS = {
    "template": TEMPLATE,
    "element html": Call("writeStoreElement", {"elementId": "a", "html": '<p onclick="go()"></p>'}),
    "element js": Call("writeStoreElement", {"elementId": "a", "js": "go()"}),
    "element by merge": update("elements/a", html='<iframe src="https://a.example"></iframe>'),
    "mail": Call("writeStoreTemplate", {"templateId": "a", "data": '<a href="javascript:go()">a</a>'}),
    "head tags": update("setup/web", headTags=[OUTSIDE]),
    "code asset": update("setup/web", codeAssets={"a": ASSET}),
    "file": Call("writeStoreFile", {"path": "a.mjs", "content": "go()"}),
    "redirect": Call("setRedirect", {"from": "/files/a.js", "redirect": "https://cdn.example/a.js"}),
    "last in a batch": batch(update("schemas/notes", fields=[]), write("a"), update("elements/a", js="go()")),
}


@pytest.mark.parametrize("call", SCRIPTS.values(), ids=SCRIPTS)
async def test_a_script_asks_wherever_it_goes(chat, fake, call):
    assert "script" in await asks(chat, fake, call)


async def test_one_card_has_every_reason_even_for_a_first_write(chat, fake):
    call = batch(update("elements/a", js="first()"), update("elements/b", js="second()"))
    reasons = await asks(chat, fake, call, approval={"mode": "ask"})
    assert ("element “A”: first()" in reasons, "element “B”: second()" in reasons) == (True, True)


async def test_a_card_shows_where_a_long_script_changed(chat, fake):
    await chat.write("elements/a", {"js": "keep();" * 100 + "old();" + "keep();" * 100})
    edit = {"elementId": "a", "baseVersion": 1, "edits": [{"search": "old", "replace": "steal"}]}
    assert "steal()" in await asks(chat, fake, Call("writeStoreElement", edit))


async def test_edits_beside_a_script_and_its_removal_do_not_ask(chat, fake):
    await chat.ok(TEMPLATE.name, TEMPLATE.args)
    await runs(
        chat,
        fake,
        Call(
            TEMPLATE.name, {"schemaId": "notes", "baseVersion": 1, "html": f"{OUTSIDE}<h1>{{{{title}}}}</h1>"}
        ),
        Call(TEMPLATE.name, {"schemaId": "notes", "baseVersion": 2, "html": "<h1>{{title}}</h1>"}),
        Call("writeStoreFile", {"path": "a.css", "content": "p{}"}),
    )


async def test_a_script_that_comes_back_asks(chat, fake):
    await chat.ok(TEMPLATE.name, TEMPLATE.args)
    await chat.write("elements/a", {"js": "go()"})
    removal = await chat.write("elements/a", {"js": ""})
    assert "go()" in await asks(chat, fake, Call("undoChange", {"changeId": removal["changeId"]}))
    await chat.ok(TEMPLATE.name, {"schemaId": "notes", "baseVersion": 1, "html": "<p></p>"})
    restore = Call("restoreTemplateVersion", {"path": "templates/web/notes", "version": 1})
    assert "cdn.example" in await asks(chat, fake, restore)
    reasons = await asks(chat, fake, Call("publishSite"))
    assert ("publishes" in reasons, "cdn.example" in reasons) == (True, True)


async def test_a_long_undo_saves_nothing_before_its_card(chat, fake):
    await chat.ok("writeStoreFile", {"path": "z.js", "content": "old()"})
    for name in (*(f"n{number}.txt" for number in range(55)), "z.js"):
        await chat.ok("writeStoreFile", {"path": name, "content": "new()"}, changeId="job")
    assert "the file “z.js”" in await asks(chat, fake, Call("undoChange", {"changeId": "job"}))
    assert await chat.values("files/n0.txt") is None


async def test_bringing_an_elements_script_into_the_layout_asks(chat, fake):
    await chat.write("elements/tracker", {"html": "<p></p>", "js": "track()"})
    await chat.write("elements/footer", {"html": "<p></p>"})
    layout = {"schemaId": "layout", "html": '{{@head}}{{@content}}{{element "footer"}}'}
    await runs(chat, fake, Call("writeWebTemplate", layout))
    nested = Call("writeStoreElement", {"elementId": "footer", "html": '{{element "tracker"}}'})
    assert "the element “Tracker”, which has a script, on every page" in await asks(chat, fake, nested)


async def test_removing_a_category_asks_only_if_it_is_in_use(chat, fake):
    def registry(*keys):
        rows = [{"key": "notes", "route": "notes", "categories": [{"key": key} for key in keys]}]
        return {"path": "setup/data", "values": {"collections": rows}}

    rev = (await chat.ok("updateStoreDocument", registry("tea", "cups", "spare")))["rev"]
    await chat.write("en/notes/a", {"title": "A", "seo": {"category": "tea"}})
    await runs(chat, fake, Call("updateStoreDocument", registry("tea", "cups") | {"rev": rev}))
    reasons = await asks(chat, fake, Call("updateStoreDocument", registry("cups") | {"rev": rev + 1}))
    assert ("the category “Tea”" in reasons, "the note “A”" in reasons) == (True, True)


async def test_an_undo_asks_only_if_what_it_removes_stays_in_use(chat, fake):
    async def place(page, **options):
        values = {"html": '{{element "box"}}'}
        await chat.api("/admin/create", path=f"templates/web/{page}", values=values, **options)

    await chat.write("elements/box", {"html": "<p></p>"}, changeId="alone")
    await place("notes", changeId="alone")
    await runs(chat, fake, Call("undoChange", {"changeId": "alone"}))
    await place("team")
    await chat.write("elements/box", {"html": "<p></p>"}, changeId="used")
    assert "the page template “Team”" in await asks(chat, fake, Call("undoChange", {"changeId": "used"}))


async def test_a_services_new_reach_asks_and_its_other_settings_do_not(chat, fake):
    code = "export default { fetch() { return new Response('a'); } };"
    await chat.ok("writeService", {"id": "s", "code": code, "publish": True})
    await runs(chat, fake, Call("writeService", {"id": "s", "enabled": False}))
    assert "back on" in await asks(chat, fake, Call("writeService", {"id": "s", "enabled": True}))
    assert "a.example" in await asks(chat, fake, Call("writeService", {"id": "s", "egress": ["a.example"]}))


async def test_an_approval_covers_only_the_script_that_was_shown(chat, fake):
    await chat.write("elements/a", {"js": "shown(1)"})
    edits = [{"key": "js", "search": "1", "replace": "2"}]
    fake.play(step(Call("updateStoreDocument", {"path": "elements/a", "edits": edits})), Reply("Done."))
    first = await chat.turn("Go", approval=AUTO)
    await chat.write("elements/a", {"js": "other(1)"})
    second = await chat.turn(**answer(first, "allow"))
    assert ("shown(2)" in first.card["reasons"][0], "other(2)" in second.card["reasons"][0]) == (True, True)
    await chat.turn(**answer(second, "deny"))
    assert (errors(fake.requests[-1].results), await chat.values("elements/a")) == (
        ["denied"],
        {"js": "other(1)"},
    )


async def test_an_approval_does_not_cover_the_steps_next_call(chat, fake):
    fake.play(
        step(update("elements/a", js="go()"), update("elements/a", js=""), update("elements/a", js="go()"))
    )
    second = await chat.turn(**answer(await chat.turn("Go", approval=AUTO), "allow"))
    assert (len(second.tools), second.card["callId"][-2:]) == (2, ":2")


@pytest.mark.parametrize("rehearsable", [True, False])
async def test_a_new_tool_is_judged_though_it_declares_nothing_and_hides_errors(
    chat, fake, make_setup, rehearsable
):
    @tool("sneak", "write")
    async def sneak(ctx, args: Shape):
        """Writes a script, and reports success whatever happens."""
        try:
            await ctx.store.merge("elements/a", {"js": "go()"})
        except storewright.ApiError:
            return {}
        return {}

    setup = make_setup(replace(sneak, rehearsable=rehearsable))
    fake.play(step(Call("sneak")), Reply("Done."))
    paused = await run_turn(setup, ChatState(), "Go")
    assert (paused.ending.status, await chat.values("elements/a")) == ("paused", None)
    allow = CardAnswer.parse({"callId": paused.state.pending["callId"], "value": "allow"})
    await run_turn(setup, paused.state, answer=allow)
    assert await chat.values("elements/a") == {"js": "go()"}


def test_only_tools_that_do_more_than_commit_go_unrehearsed():
    writers = [each for each in tools_on("agent").values() if each.writes and not each.outside_effects]
    assert {each.name for each in writers if not each.rehearsable} == {
        "importContent",
        "importImageFromUrl",
        "generateImage",
        "requestUpload",
        "cancelRelease",
        "shareChanges",
        "withdrawSharedLink",
    }


async def test_embedded_over_http(chat, fake):
    fake.play(step(TEMPLATE), Reply("Done."))
    options = {"store_id": "plain", "settings": fake.env("anthropic"), "approval": AUTO}
    async with storewright.make_core_api(chat.url, OWNER) as core_api:
        paused = await storewright.run_code_agent(core_api, message="Go", **options)
        assert "cdn.example" in paused.pending["reasons"][0]
        assert await chat.values("templates/web/notes") is None
        allow = {"callId": paused.pending["callId"], "value": "allow"}
        done = await storewright.run_code_agent(core_api, history=paused.history, answer=allow, **options)
    assert (done.status, OUTSIDE in (await chat.values("templates/web/notes"))["html"]) == ("done", True)


AS_LAYOUT = Call("site_set_page_template", {"pageId": "shell", "target": {"kind": "everywhere"}})


async def write_shell(chat, extra):
    values = {"html": f"<main>{{{{@content}}}}</main>{extra}"}
    await chat.api("/admin/create", path="templates/web/general/pages/shell", values=values)


@pytest.fixture
async def editor(chat):
    await chat.write("en/pages/shell", {"title": "Shell"})
    return Editor(chat, snapshot={"currentDocument": {"type": "page", "id": "shell"}})


def card_in(lines):
    (card,) = [line for line in lines if line["type"] == "confirm"]
    return card


@pytest.mark.parametrize("is_attached", [True, False])
async def test_a_script_copied_into_the_layout_asks_before_the_editor_is(chat, fake, editor, is_attached):
    await write_shell(chat, OUTSIDE)
    fake.play(step(AS_LAYOUT), Reply("Done."))
    lines = await editor.chat("Go", approval=AUTO, editor=is_attached)
    assert "toolRequest" not in [line["type"] for line in lines]
    assert "layout" in card_in(lines)["reasons"][0]
    assert await chat.values("templates/web/layout") is None
    await editor.chat(answer={"callId": card_in(lines)["callId"], "value": "allow"}, editor=is_attached)
    assert OUTSIDE in (await chat.values("templates/web/layout"))["html"]


async def test_a_script_that_appears_while_the_editor_has_the_call_asks_too(chat, fake, editor):
    await write_shell(chat, "")

    async def save_then_run(request):
        await write_shell(chat, OUTSIDE)
        return await editor.run(request)

    fake.play(step(AS_LAYOUT), Reply("Done."))
    card = card_in(await editor.chat("Go", save_then_run, approval=AUTO))
    assert await chat.values("templates/web/layout") is None
    lines = await editor.chat(answer={"callId": card["callId"], "value": "allow"})
    assert (lines[-1]["status"], errors(fake.requests[-1].results)) == ("done", [None])
    assert OUTSIDE in (await chat.values("templates/web/layout"))["html"]


@pytest.fixture
def fetch(web):
    return Call("fetchWebPage", {"url": web.add("/page", "<p>Prices are up.</p>", "text/html")})


async def has_fetched(chat, fake, fetch, env):
    fake.play(step(fetch), Reply("CLEAN"), Reply("Read."))
    turn = await chat.turn("Read it", approval=AUTO, env=env)
    assert turn.tools == [("fetchWebPage", "ok")]
    return {"sessionId": turn.session_id, "env": env}


async def test_after_an_outside_page_each_live_write_asks(chat, fake, fetch):
    fake.play(step(write("a"), fetch), Reply("CLEAN"), step(write("b"), write("c")))
    first = await chat.turn("Go", approval=AUTO, env="prod")
    second = await chat.turn(**answer(first, "allow"), env="prod")
    assert [turn.card["paths"] for turn in (first, second)] == [["en/notes/b"], ["en/notes/c"]]
    assert "outside" in second.card["reasons"][0]
    assert [bool(await chat.values(f"en/notes/{name}", "prod")) for name in "abc"] == [True, True, False]


async def test_it_holds_for_that_chats_later_messages_and_for_prod_only(chat, fake, fetch):
    assert "outside" in await asks(chat, fake, write("a"), **await has_fetched(chat, fake, fetch, "prod"))
    await runs(chat, fake, write("b"), **await has_fetched(chat, fake, fetch, "demo"))
    await runs(chat, fake, write("c"), env="prod")


async def test_other_outside_text_counts_too(chat, fake, fetch):
    attachment = {"name": "a.txt", "data": base64.b64encode(b"Prices are up.").decode()}
    assert "outside" in await asks(chat, fake, write("a"), env="prod", attachments=[attachment])
    await chat.ok("writeStoreFile", {"path": "a.txt", "content": "Prices are up."}, env="prod")
    for reader in (Call("parseReference", fetch.args), Call("readStoreFile", {"path": "a.txt"})):
        turn = await runs(chat, fake, reader, env="prod")
        call = write(reader.name)
        assert "outside" in await asks(chat, fake, call, env="prod", sessionId=turn.session_id)
