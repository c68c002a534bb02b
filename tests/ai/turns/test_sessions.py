"""Listing, replaying and deleting chats."""

import threading

from storewright.storage.records import Query, Shelf
from tests.fakes.providers import Reply
from tests.support.install import collect
from tests.support.marks import on_both_back_ends
from tests.support.script import read, step, write

SESSIONS = "/agent/demo/sessions"


@on_both_back_ends
async def test_sessions_are_listed_by_page_latest_first(chat, fake):
    fake.respond = lambda seen: Reply("Hello.")
    ids = [(await chat.turn(f"Chat\n{n}")).session_id for n in range(5)]
    await chat.turn("Back to this", sessionId=ids[1])
    pages, cursor = [], {}
    while not pages or cursor:
        page = (await chat.send("GET", SESSIONS, params={"storeId": "plain", "limit": 2, **cursor})).json()
        pages.append([session["title"] for session in page["sessions"]])
        cursor = {"cursor": page["cursor"]} if "cursor" in page else {}
    assert pages == [["Chat 1", "Chat 4"], ["Chat 3", "Chat 2"], ["Chat 0"]]


async def test_a_session_is_its_owner_s_alone(chat, fake):
    fake.respond = lambda seen: Reply("Hello.")
    session = (await chat.turn("Hi", token=await chat.token("editor", "ada"))).session_id
    await chat.api("/project/stores/create", storeId="other")
    for token in (await chat.token("owner", "bo"), await chat.token("owner", "ada", storeId="other")):
        for method, route in [("GET", ""), ("GET", "/events"), ("POST", "/stop"), ("DELETE", "")]:
            assert (await chat.send(method, f"{SESSIONS}/{session}{route}", token=token)).status_code == 404
        posted = await chat.send("POST", "/agent/demo", {"storeId": "plain", "sessionId": session}, token)
        assert posted.status_code in (403, 404)
        assert session not in (await chat.send("GET", f"{SESSIONS}?storeId=plain", token=token)).text
    again = await chat.token("editor", "ada")
    assert (await chat.send("GET", f"{SESSIONS}/{session}", token=again)).status_code == 200
    assert (await chat.send("GET", f"/agent/prod/sessions/{session}", token=again)).status_code == 404


async def test_a_replay_shows_what_the_person_saw_and_the_waiting_card(chat, fake):
    fake.play(Reply("Let me look.", [read("a")]), Reply("Dropped", stream_error=True), Reply("Not there."))
    fake.play(step(write("a")))
    session = (await chat.turn("Find it")).session_id
    asked = await chat.turn("Make it", sessionId=session)
    replay = (await chat.send("GET", f"{SESSIONS}/{session}")).json()
    assert [turn["message"] for turn in replay["turns"]] == ["Find it", "Make it"]
    shown = [item.get("text") or item["status"] for item in replay["turns"][0]["items"]]
    assert shown == ["Let me look.", "error", "Not there."]
    assert (replay["status"], {"type": "interactive", **replay["pending"]}) == ("paused", asked.card)


@on_both_back_ends
async def test_deleting_a_session_leaves_none_of_its_words(chat, fake):
    hold = threading.Event()
    fake.play(step(read("a")), Reply("Slow words", hold=hold))
    async with chat.open_turn("Go") as events:
        session = (await anext(events))[1]["sessionId"]
        assert (await chat.send("DELETE", f"{SESSIONS}/{session}")).status_code == 409
        assert (await chat.send("GET", f"{SESSIONS}/{session}")).json()["running"]["message"] == "Go"
        hold.set()
        await collect(events)

    async def kept():
        shelves = [Shelf("sessions"), *(Shelf(kind, session) for kind in ("history", "turns", "events"))]
        return [await chat.backend.documents.count(Query(shelf)) for shelf in shelves]

    assert all(await kept())
    assert (await chat.send("DELETE", f"{SESSIONS}/{session}")).status_code == 200
    assert not any(await kept())
    assert (await chat.send("GET", f"{SESSIONS}/{session}")).status_code == 404
