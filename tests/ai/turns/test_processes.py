"""Two real agent processes on the Firestore emulator."""

import asyncio
import random
import threading
from contextlib import aclosing, suppress
from dataclasses import replace
from itertools import count

import httpx
import pytest

from tests.fakes.providers import Call, Reply
from tests.support.install import OWNER, bearer, collect, frames
from tests.support.processes import ROOT, running_function
from tests.support.script import AUTO, step, write
from tests.support.waiting import until


@pytest.fixture
def back_end():
    return "firestore"


@pytest.fixture
def env(storage_env, fake):
    return storage_env | fake.env("anthropic")


def update(path, **args):
    return Call("updateStoreDocument", {"path": path, **args})


# Most of these would fail, or do harm, if they ran twice.
TEN_STEPS = [
    Call("writeSchema", {"id": "notes", "fields": [{"key": "tags", "kind": "list", "general": True}]}),
    Call("registerCollection", {"key": "notes", "route": "notes"}),
    update("en/notes/a", values={"title": "One.", "tags": ["x", "y", "z"]}, rev=0),
    update("en/notes/a", edits=[{"key": "title", "search": ".", "replace": " more."}]),
    Call(
        "updateStoreDocuments",
        {"updates": [{"path": f"fr/notes/{name}", "values": {"title": name}, "rev": 0} for name in "ab"]},
    ),
    Call("deleteStoreKeys", {"path": "en/notes/a", "keys": ["tags.0"]}),
    Call("writeWebTemplate", {"schemaId": "notes", "html": "<h1>{{title}}</h1>"}),
    Call(
        "writeWebTemplate",
        {"schemaId": "notes", "baseVersion": 1, "edits": [{"search": "<h1>", "replace": "<hr><h1>"}]},
    ),
    Call("deleteStoreDocument", {"path": "fr/notes/b"}),
    update("en/notes/a", values={"slug": "first"}),
]


def ten_steps(seen):
    assert all(result["ok"] for _, result in seen.results), seen.results
    return step(TEN_STEPS[seen.step], input_tokens=1000 + seen.step) if seen.step < 10 else Reply("Done.")


async def outcome(install):
    """The store, its journal and its wallet."""
    (change,) = [each for each in (await install.ok("listChanges"))["changes"] if each["via"] == "agent"]
    (journal,) = (await install.ok("listChanges", {"changeId": change["changeId"]}))["changes"]
    paths = [document["path"] for document in journal["documents"]]
    return {
        "store": await asyncio.gather(*(install.tool("readStoreDocument", {"path": path}) for path in paths)),
        "journal": journal["documents"],
        "usage": (await install.api("/project/usage"))["usage"],
        "balance": (await install.api("/project/wallet/read"))["balanceUsd"],
    }


async def test_a_turn_killed_at_any_save_point_ends_as_an_undisturbed_one(chat, env, fake, tmp_path):
    fake.respond, note, rng = ten_steps, tmp_path / "death-note", random.Random(4)
    request = {"requestId": "r", "approval": {"allowed": [call.name for call in TEN_STEPS]}}
    mortal_env = env | {"DEATH_NOTE": str(note), "STOREWRIGHT_LEASE_SECONDS": "0.6"}

    async def recover(store):
        other = replace(chat, url=survivor.url, store=store)
        seen = await other.turn("Go", **request)
        if seen.ending["status"] == "interrupted":
            assert (await other.turn(sessionId=seen.session_id)).ending["status"] == "done"
        return seen.ending["status"], await outcome(replace(chat, store=store))

    with (
        running_function("agent", mortal_env, ROOT / "tests/fakes/mortal_agent.py") as mortal,
        running_function("agent", env) as survivor,
    ):
        recoveries = []
        for point in count(1):
            store = f"killed-{point}"
            await chat.api("/project/stores/create", storeId=store, locales=["en", "fr"])
            # Just after this save, or just before the next.
            note.write_text(rng.choice([f"{point} after", f"{point + 1} before"]))
            with suppress(httpx.TransportError):
                await replace(chat, url=mortal.url, store=store).turn("Go", **request)
            undisturbed = await outcome(replace(chat, store=store)) if note.exists() else None
            if undisturbed:
                break
            recoveries.append(asyncio.create_task(recover(store)))
        statuses, outcomes = zip(*await asyncio.gather(*recoveries), strict=True)

    # The opening; then for each step its call, its write and its result; and the batch's second write.
    assert statuses[:32] == ("interrupted",) * 32
    assert (undisturbed["usage"][0]["calls"], len(undisturbed["store"])) == (11, 6)
    for point, recovered in enumerate(outcomes, 1):
        assert recovered == undisturbed, f"killed at save point {point}"


async def test_fifty_disconnects_lose_nothing_and_stop_and_sigterm_reach_the_turn(chat, env, fake):
    with running_function("agent", env) as one, running_function("agent", env) as two:
        first, second = (replace(chat, url=each.url) for each in (one, two))
        await fifty_disconnects(first, second, fake)

        fake.play(Reply("Held words", hold=threading.Event()))
        async with first.open_turn("Go") as events:
            session = (await anext(events))[1]["sessionId"]
            await anext(events)
            await second.send("POST", f"/agent/demo/sessions/{session}/stop")
            assert (await collect(events)).ending["status"] == "aborted"

        fake.holding.clear()
        fake.play(step(write("a")), Reply("Held words", hold=threading.Event()), Reply("Done."))
        async with first.open_turn("Write", sessionId=session, approval=AUTO) as events:
            await until(fake.holding.is_set)
            one.terminate()
            cut = await collect(events)
        assert (cut.ending["status"], cut.of("truncated")[0]["reason"]) == ("truncated", "shutdown")
        await until(lambda: one.poll() is not None)
        rest = await second.turn(sessionId=session)
        assert (rest.text, rest.tools, rest.ending["changeId"]) == ("Done.", [], cut.ending["changeId"])


async def fifty_disconnects(first, second, fake):
    text, rng = " ".join(f"wörd{n}" for n in range(400)), random.Random(7)
    fake.play(Reply(text, delay=0.008))
    async with first.open_turn("Go") as events:
        received = [await anext(events)]
    session = received[0][1]["sessionId"]
    unbroken = asyncio.create_task(first.events(session))
    for _ in range(50):
        install = rng.choice([first, second])
        url = f"{install.url}/agent/demo/sessions/{session}/events"
        headers = bearer(OWNER) | {"Last-Event-ID": str(received[-1][0])}
        async with (
            install.http.stream("GET", url, headers=headers) as response,
            aclosing(frames(response)) as events,
        ):
            received += [await anext(events) for _ in range(rng.randint(0, 12))]
    rest, whole = await second.events(session, after=received[-1][0]), await unbroken
    assert [*received, *zip(rest.ids, rest.events, strict=True)] == list(
        zip(whole.ids, whole.events, strict=True)
    )
    assert whole.text == text
