"""Which calls wait for the person."""

import json

import pytest

from tests.fakes.providers import Call, Reply
from tests.support.script import AUTO, answer, errors, read, step, write

DELETE = Call("deleteStoreDocument", {"path": "en/notes/a"})


def batch(*updates):
    return Call("updateStoreDocuments", {"updates": [{"path": p, "values": v} for p, v in updates]})


async def test_a_chat_asks_once_for_its_first_write(chat, fake):
    schema = Call("writeSchema", {"id": "notes", "fields": []})
    fake.play(step(read("a"), write("a"), schema), Reply("Done."), step(write("b")), Reply("Again."))
    asked = await chat.turn("Go")
    assert (asked.ending["status"], asked.card["paths"]) == ("paused", ["en/notes/a"])
    assert await chat.values("en/notes/a") is None

    allowed = await chat.turn(**answer(asked, "allow"))
    assert allowed.tools == [("updateStoreDocument", "ok"), ("writeSchema", "ok")]
    later = await chat.turn("More", sessionId=asked.session_id)
    assert (later.ending["status"], later.tools) == ("done", [("updateStoreDocument", "ok")])
    assert later.ending["changeId"] != allowed.ending["changeId"]


async def test_a_denial_skips_the_rest_of_the_step_and_the_next_write_asks_again(chat, fake):
    fake.play(step(write("a"), write("b")), step(write("c")))
    denied = await chat.turn(**answer(await chat.turn("Go"), "deny"))
    assert errors(fake.requests[-1].results) == ["denied", "not_run"]
    assert denied.card["paths"] == ["en/notes/c"]
    assert not [path for path in await chat.everything() if "notes" in path]


async def test_a_write_that_was_let_through_counts_as_the_first(chat, fake):
    fake.play(step(write("a")), Reply("Done."), step(write("b")), Reply("Done."))
    first = await chat.turn("Go", approval=AUTO)
    assert (await chat.turn("More", sessionId=first.session_id)).ending["status"] == "done"


@pytest.mark.parametrize(
    "call",
    [
        DELETE,
        Call("deleteStoreKeys", {"path": "en/notes/a", "keys": ["title"]}),
        Call("publishSite"),
        Call("updateStoreDocument", {"path": "store/plain/setup/elements", "values": {"js": "go()"}}),
        batch(("en/notes/b", {"title": "B"}), ("setup/elements", {"js": "go()"})),
    ],
    ids=["delete", "delete keys", "publish", "script", "script in a batch"],
)
async def test_a_risky_call_always_asks_unless_its_tool_is_allowed(chat, fake, call):
    await chat.write("en/notes/a", {"title": "A", "kept": True})
    before = await chat.everything()
    fake.respond = lambda seen: Reply("Done.") if seen.step else step(call)
    assert (await chat.turn("Go", approval=AUTO)).card["name"] == call.name
    assert await chat.everything() == before
    assert (await chat.turn("Go", approval={"allowed": [call.name]})).tools == [(call.name, "ok")]


async def test_allowing_one_call_does_not_allow_its_twin(chat, fake):
    await chat.write("en/notes/a", {"title": "A"})
    fake.play(step(DELETE, Call("deleteStoreDocument", {"path": "en/pages/home"})))
    second = await chat.turn(**answer(await chat.turn("Go"), "allow"))
    assert (second.tools, second.card["paths"]) == ([("deleteStoreDocument", "ok")], ["en/pages/home"])


async def test_a_script_in_the_layout_asks_and_other_layout_edits_do_not(chat, fake):
    await chat.api("/project/stores/create", storeId="shop", sample=True)
    chat.store = "shop"
    layout = await chat.ok("readWebTemplate", {"schemaId": "layout"})

    def edit(added, version):
        edits = [{"search": "</body>", "replace": f"{added}</body>"}]
        return Call("writeWebTemplate", {"schemaId": "layout", "baseVersion": version, "edits": edits})

    fake.play(
        step(edit("<p>Hi</p>", layout["version"]), edit("<script>go()</script>", layout["version"] + 1))
    )
    turn = await chat.turn("Go", approval=AUTO)
    assert (turn.tools, turn.card["name"]) == ([("writeWebTemplate", "ok")], "writeWebTemplate")


@pytest.mark.parametrize("granted", ["updateStoreDocument", "updateStoreDocuments"])
async def test_a_grant_of_either_merge_tool_covers_the_other(chat, fake, granted):
    fake.play(step(write("a"), batch(("en/notes/b", {"title": "B"}))), Reply("Done."))
    assert (await chat.turn("Go", approval={"allowed": [granted]})).ending["status"] == "done"


async def test_no_card_is_shown_for_a_dry_run_or_a_call_that_cannot_run(chat, fake):
    fake.play(step(Call("publishSite", {"dryRun": True}), Call("deleteStoreDocument")), Reply("Done."))
    assert (await chat.turn("Go")).tools == [("publishSite", "ok"), ("deleteStoreDocument", "error")]


async def test_a_card_shows_short_json_and_every_path(chat, fake):
    values = {"seo": {"description": "x" * 500, "noindex": True}}
    fake.play(
        step(Call("updateStoreDocument", {"path": "en/notes/a", "values": values})),
        step(batch(*((f"en/notes/n{n}", values) for n in range(30)))),
    )
    one, many = [(await chat.turn("Go")).card for _ in range(2)]
    assert json.loads(one["args"]["values"]) == {"seo": {"description": "x" * 79 + "…", "noindex": True}}
    assert (len(many["args"]["updates"]), len(many["paths"])) == (300, 30)


async def test_a_message_settles_a_waiting_card_and_a_late_allow_does_nothing(chat, fake):
    await chat.write("en/notes/a", {"title": "A"})
    fake.play(step(DELETE, write("b")), Reply("Left as it is."))
    asked = await chat.turn("Delete it")
    await chat.turn("Never mind", sessionId=asked.session_id)
    assert errors(fake.requests[-1].results) == ["denied", "not_run"]

    late = await chat.send("POST", "/agent/demo", {"storeId": "plain", **answer(asked, "allow")})
    assert (late.status_code, late.json()["error"]) == (400, "nothing_pending")
    assert (await chat.values("en/notes/a"), len(fake.requests)) == ({"title": "A"}, 2)


async def test_a_card_outlasts_an_answer_that_is_neither_allow_nor_deny(chat, fake):
    fake.play(step(write("a")), Reply("Done."))
    asked = await chat.turn("Go")
    refused = await chat.send("POST", "/agent/demo", {"storeId": "plain", **answer(asked, "yes")})
    assert (refused.status_code, '"allow" or "deny"' in refused.json()["message"]) == (400, True)
    assert (await chat.turn(**answer(asked, "allow"))).ending["status"] == "done"
