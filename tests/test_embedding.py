"""The package as a library."""

import asyncio
import json
import re
import sys

import pytest

import storewright
from tests.fakes.providers import Call, Reply
from tests.support.command import Command
from tests.support.install import OWNER
from tests.support.processes import ROOT
from tests.support.script import AUTO, step, write

PAGE = (ROOT / "docs/embedding.md").read_text()
OPEN = {"web": {"path": "en/pages/home"}, "design": {}, "schema": {"schemaId": "pages"}}
OPEN |= {"template": {"templateId": "new"}, "element": {"elementId": "new"}}


async def test_the_manuals_program_runs(shop, fake, tmp_path):
    page = Call("updateStoreDocument", {"path": "en/pages/shipping", "values": {"title": "Shipping"}})
    fake.play(
        step(page), Reply("Added."), step(Call("writeElement", {"css": "p { margin: 2rem }"})), Reply(".")
    )
    fake.play(step(Call("checkSite")), Reply("Nearly."))
    env = fake.env("openai") | {"STOREWRIGHT_URL": shop.url, "STOREWRIGHT_TOKEN": OWNER}
    program = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
    said = await asyncio.to_thread(Command(tmp_path, env, sys.executable), "-c", program)
    assert said.split("\n") == [
        "Allowing updateStoreDocument",
        "Added.",
        "tool",
        "tool",
        "text",
        "Nearly.",
        "Undone: True",
        "",
    ]
    assert (fake.requests[-1].system, fake.requests[-1].tool_names) == ("You review websites.", ["checkSite"])
    assert await shop.values("en/pages/shipping") is None
    assert (await shop.values("elements/hero"))["css"] == "p { margin: 2rem }"


def test_the_manual_names_every_export_and_each_can_be_imported():
    assert [
        name for name in storewright.__all__ if f"`{name}" not in PAGE or not getattr(storewright, name)
    ] == []


@pytest.fixture
async def run(store, fake):
    async with storewright.make_core_api(store.url, OWNER) as core_api:
        options = {"store_id": "plain", "settings": fake.env("anthropic"), "approval": AUTO}
        yield lambda mode, **more: getattr(storewright, f"run_{mode}_agent")(core_api, **options, **more)


def stopping_at(kind):
    signal = storewright.AbortSignal()
    return {"signal": signal, "emit": lambda event: event["type"] == kind and signal.fire()}


@pytest.mark.parametrize("mode", OPEN)
async def test_five_runners_raise_on_abort(run, fake, mode):
    fake.play(Reply("Some words."))
    with pytest.raises(storewright.AbortError):
        await run(mode, message="Go", ctx=OPEN[mode], **stopping_at("text"))


async def test_the_code_agent_returns_the_history_that_it_was_given(run, store, fake):
    fake.play(Reply("Hello."), step(write("a")), Reply("Some words."), Reply("Again."))
    history = json.loads(json.dumps((await run("code", message="Hi")).history))
    kept = json.dumps(history)
    stopped = await run("code", message="Write", history=history, **stopping_at("text"))
    assert (stopped.status, json.dumps(stopped.history), stopped.first_write_seen) == ("aborted", kept, True)
    assert (await store.ok("undoChange", {"changeId": stopped.change_id}))["total"] == 1
    assert (await run("code", history=history)).error == "nothing_pending"
    await run("code", message="And now?", history=history)
    assert fake.requests[-1].user_texts[1::2] == ["Hi", "And now?"]
