"""Reading a turn's events, from anywhere."""

import threading
import time

from tests.fakes.providers import Reply
from tests.support.install import OWNER, bearer, collect
from tests.support.marks import on_both_back_ends
from tests.support.script import AUTO, write
from tests.support.waiting import until

WORDS = " ".join(f"w{n}" for n in range(300))


@on_both_back_ends
async def test_a_turn_outlives_its_connection(chat, instance, fake):
    other, hold = await instance(), threading.Event()
    fake.play(Reply("First words", [write("a")], hold=hold), Reply(" and last."))
    async with chat.open_turn("Go", approval=AUTO) as events:
        (_, opened), (last_id, first) = await anext(events), await anext(events)
    hold.set()
    await until(lambda: chat.values("en/notes/a"))
    rest = await other.events(opened["sessionId"], after=last_id)
    assert first["text"] + rest.text == "First words and last."
    assert rest.ids == list(range(last_id + 1, last_id + 1 + len(rest.ids)))
    assert (await chat.api("/project/usage"))["usage"][0]["calls"] == 2
    assert (await other.events(opened["sessionId"], after=rest.ids[-1])).events == []


async def test_deltas_are_stored_in_batches_that_expire(instance, fake):
    recorded, batches = await instance(), []
    recorded.backend.documents.fails = lambda writes: batches.extend(
        put for put in writes if hasattr(put, "key") and put.key.shelf.kind == "events"
    )
    fake.play(Reply(WORDS))
    turn = await recorded.turn("Go")
    assert len(batches) < len(turn.events) / 10
    assert all(time.time() < put.expires < time.time() + 2 * 86400 for put in batches)


async def test_the_events_route_gives_the_latest_turn_whatever_id_an_earlier_one_left(chat, fake):
    fake.play(Reply("One."), Reply("Two."))
    first = await chat.turn("Go")
    second = await chat.turn("Again", sessionId=first.session_id)
    assert await chat.events(first.session_id, after=first.ids[1]) == second
    bad = await chat.send(
        "GET", f"/agent/demo/sessions/{first.session_id}/events", headers={"Last-Event-ID": "x"}
    )
    assert (bad.status_code, "Last-Event-ID" in bad.json()["message"]) == (400, True)


async def test_heartbeats_go_on_while_the_turn_is_silent(instance, fake):
    beating, hold, body = await instance(heartbeat_seconds=0.02), threading.Event(), b""
    fake.play(Reply("Slow words", hold=hold))
    request = {"json": {"storeId": "plain", "message": "Go"}, "headers": bearer(OWNER)}
    async with beating.http.stream("POST", f"{beating.url}/agent/demo", **request) as response:
        async for chunk in response.aiter_bytes():
            body += chunk
            if body.partition(b"Slow")[2].count(b": alive\n\n") >= 3:
                hold.set()
    assert b'"status":"done"' in body


async def test_behind_a_buffering_proxy_a_client_polls(chat, instance, fake):
    other, hold = await instance(heartbeat_seconds=0.3), threading.Event()
    fake.play(Reply("Held words", hold=hold))
    # `send` reads each response to its end, as such a proxy does.
    started = await chat.send("POST", "/agent/demo?poll=true", {"storeId": "plain", "message": "Go"})
    events = started.json()["events"]
    session = events[0]["data"]["sessionId"]
    while events[-1]["data"]["type"] != "done":
        after = {"Last-Event-ID": str(events[-1]["id"])}
        polled = await other.send("GET", f"/agent/demo/sessions/{session}/events?poll=true", headers=after)
        events += polled.json()["events"]
        if not polled.json()["events"] and len(events) > 1:
            hold.set()
    whole = await chat.events(session)
    assert [(event["id"], event["data"]) for event in events] == list(
        zip(whole.ids, whole.events, strict=True)
    )


async def test_a_revoked_token_ends_its_turn_s_writes(chat, fake, monkeypatch):
    monkeypatch.setattr("storewright.core.gateway._RECHECK_SECONDS", 0)
    made, hold = await chat.api("/admin/tokens", subject="ada", role="editor"), threading.Event()
    fake.play(Reply("Now.", [write("a")], hold=hold), Reply("Refused."))
    async with chat.open_turn("Go", approval=AUTO, token=made["token"]) as events:
        await until(fake.holding.is_set)
        await chat.api("/admin/tokens/revoke", tokenId=made["tokenId"])
        hold.set()
        assert (await collect(events)).tools == [("updateStoreDocument", "error")]
    assert await chat.values("en/notes/a") is None
