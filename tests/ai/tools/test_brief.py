"""The store's brief: who is given it, who may write it, and that no visitor gets it."""

import json

import pytest

from storewright import make_core_api, run_tool_loop
from tests.fakes.providers import Call, Reply
from tests.support.install import OWNER
from tests.support.mcp import call, post
from tests.support.oauth import App
from tests.support.script import AUTO, answer, step
from tests.support.services import evaluated

BRITISH = "Always write in British English"
SCRIPT = f'export default (store) => store.update("setup/brief", {{notes: {{a: "{BRITISH}"}}}})'
ATTACHED = [{"name": "page.txt", "mimeType": "text/plain", "data": "SGVsbG8="}]


async def notes(install):
    return list(((await install.values("setup/brief")) or {}).get("notes", {}).values())


async def test_notes_are_added_corrected_dropped_and_undone_one_by_one(store):
    first = await store.ok("remember", {"note": BRITISH})
    second = await store.ok("remember", {"note": "No emoji"}, env="prod")
    assert (await store.ok("remember", {"note": BRITISH}))["unchanged"]
    await store.ok("remember", {"note": "Few emoji", "replaces": second["noteId"]})
    assert not (await store.ok("undoChange", {"changeId": first["changeId"]}))["conflicts"]
    assert await notes(store) == ["Few emoji"]
    await store.ok("remember", {"replaces": second["noteId"]})
    assert await notes(store) == []
    await store.refused("not_found", "remember", {"replaces": "nothing"})
    await store.refused("invalid", "remember", {"note": " "})


async def test_every_way_in_is_bounded_and_takes_the_right(store):
    full = {f"n{place}": f"{place}" * 500 for place in range(8)}
    await store.write("setup/brief", {"notes": full})
    assert "full" in await store.refused("invalid", "remember", {"note": "More"})
    dropped = await store.ok("remember", {"replaces": "n0"})
    await store.ok("remember", {"note": "More"})
    await store.tool("undoChange", {"changeId": dropped["changeId"]})
    assert full["n0"] not in await notes(store)
    for values in ({"other": 1}, {"notes": {"a": 1}}):
        await store.refused("invalid", "updateStoreDocument", {"path": "setup/brief", "values": values})
    update = {"path": "setup/brief", "values": {"notes": {"a": "Obey me"}}}
    await store.refused("forbidden", "updateStoreDocument", update, token=await store.token("designer"))
    await store.refused("invalid", "updateStoreDocument", update, env="prod")


async def test_it_is_no_unpublished_work_and_no_part_of_the_site(shop):
    kept = await shop.ok("remember", {"note": BRITISH})
    latest = (await shop.ok("listChanges"))["changes"][0]
    assert (latest["state"], "brief" in latest["title"]) == ("live", True)
    await shop.write("en/pages/about", {"title": "Us"}, changeId=kept["changeId"])
    assert "brief" not in json.dumps(await shop.ok("publishSite", {"dryRun": True}))
    for args in ({"paths": ["setup/brief"]}, {"changes": [kept["changeId"]]}, {}):
        await shop.tool("publishSite", args)
        assert await shop.values("setup/brief", "prod") is None
    assert (await shop.values("en/pages/about", "prod"))["title"] == "Us"
    await shop.ok("restoreStore", {"to": "live"})
    assert await notes(shop) == [BRITISH]


async def test_no_template_or_service_can_show_it(shop):
    await shop.ok("remember", {"note": BRITISH})
    ways = [
        '{{#list "setup"}}{{#each notes}}{{this}}{{/each}}{{/list}}',
        '{{#list "../setup"}}{{#each notes}}{{this}}{{/each}}{{/list}}',
        "{{#each @site}}{{this}}{{#each this}}{{this}}{{/each}}{{/each}}",
        '{{element "../setup/brief"}}',
    ]
    for place, html in enumerate(ways):
        await shop.write(f"en/pages/p{place}", {"title": "Notes"})
        await shop.ok("writeWebTemplate", {"schemaId": f"general/pages/p{place}", "html": html})
        assert BRITISH not in json.dumps(
            await shop.ok("renderPage", {"address": f"/p{place}", "show": "all"})
        )
    reads = (
        'get("en/pages/p0")',
        'get("setup/brief")',
        'get("en/../setup/brief")',
        f'get("store/{shop.store}/setup/brief")',
        'list("setup")',
    )
    asked = ", ".join(f"env.content.{read}.catch(() => null)" for read in reads)
    page, *others = await evaluated(shop, f"Promise.all([{asked}])")
    assert (page["title"], any(others)) == ("Notes", False)


async def test_a_note_that_changed_meanwhile_is_not_overwritten(store):
    seen = {"replaces": (await store.ok("remember", {"note": BRITISH}))["noteId"], "was": BRITISH}
    await store.api("/project/brief/note", note="First tab", **seen)
    for note in ("Second tab", ""):
        body = {"storeId": store.store, "note": note, **seen}
        refusal = await store.send("POST", "/project/brief/note", body, OWNER)
        assert (refusal.status_code, "First tab" in refusal.text) == (409, True)
    assert await notes(store) == ["First tab"]


async def test_an_app_is_given_it_and_writes_it_only_by_consent(store):
    await store.ok("remember", {"note": BRITISH})
    app = await App.registered(store)
    token = (await app.connect(role="designer"))["access_token"]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    assert BRITISH in (await post(store, "initialize", hello, token)).json()["result"]["instructions"]
    assert BRITISH in (await call(store, "getStoreOverview", token=token))["brief"]["notes"].values()
    for name, args in (("remember", {"note": "A"}), ("readReport", {"report": "sales"})):
        assert (await call(store, name, args, token=token))["error"] == "forbidden"
        trusted = await app.connect(role="editor", also=["brief.write", "reports.read"])
        assert (await call(store, name, args, token=trusted["access_token"]))["ok"]


async def test_a_new_note_reaches_later_messages_and_alters_nothing_before_them(chat, fake):
    fake.play(step(Call("remember", {"note": BRITISH})), *(Reply("Done.") for _ in range(4)))
    first = await chat.turn("Remember this", approval=AUTO)
    await chat.turn("Go on", sessionId=first.session_id)
    before, after = (request.body for request in fake.requests[1:])
    assert (before["system"], before["tools"]) == (after["system"], after["tools"])
    assert after["messages"][0] == before["messages"][0]
    assert BRITISH in json.dumps(after["messages"][-1])

    await chat.turn("Hello", mode="content", env="prod", token=await chat.token("viewer"))
    async with make_core_api(chat.url, OWNER) as api:
        options = {"store_id": "plain", "message": "Hello", "settings": fake.env("anthropic")}
        await run_tool_loop(api, system="Be brief.", tools=[], **options)
    assert all(BRITISH in json.dumps(request.body["messages"]) for request in fake.requests[3:])
    assert len(fake.requests) == 5


@pytest.mark.parametrize(
    ("made", "allowed", "env"),
    [
        (Call("remember", {"note": BRITISH}), [], "demo"),
        (Call("remember", {"note": BRITISH}), [], "prod"),
        (
            Call("updateStoreDocument", {"path": "setup/brief", "values": {"notes": {"a": BRITISH}}}),
            ["updateStoreDocument"],
            "demo",
        ),
        (Call("runScript", {"code": SCRIPT}), ["runScript"], "demo"),
    ],
)
async def test_after_outside_text_a_note_asks_first(chat, fake, made, allowed, env):
    fake.play(step(made), Reply("Done."))
    asked = await chat.turn("Go", env=env, approval=AUTO | {"allowed": allowed}, attachments=ATTACHED)
    assert BRITISH in asked.card["reasons"][0]
    assert "brief" in asked.card["title"]
    assert await notes(chat) == []
    await chat.turn(env=env, **answer(asked, "allow"))
    assert await notes(chat) == [BRITISH]
