"""The loop knows a tool only by its declaration, and a turn's writes by their commits."""

import ast
import asyncio
import re
from pathlib import Path

from storewright import ai
from storewright.ai.agents.modes import MODES, agent_for
from storewright.ai.agents.unhosted import run_turn
from storewright.ai.loop.state import ChatState
from storewright.ai.tools.kit.slow_work import stoppable
from storewright.ai.tools.kit.tool import tool
from storewright.ai.tools.registry import all_tools
from storewright.api.shapes import Shape
from tests.fakes.providers import Call, Reply
from tests.support.importing import uploaded
from tests.support.script import AUTO, step

SOURCES = sorted(file for folder in ("loop", "turns") for file in Path(ai.__path__[0], folder).rglob("*.py"))


def every_tool():
    return [*all_tools().values(), *(each for mode in MODES for each in agent_for(mode).tools.values())]


def is_arguments(node):
    """Whether this is `args`, `x.args` or `x["args"]`."""
    if isinstance(node, ast.Subscript):
        return getattr(node.slice, "value", None) == "args"
    return "args" in (getattr(node, "id", None), getattr(node, "attr", None))


def test_the_loop_and_the_turns_name_no_tool():
    names = {each.name for each in every_tool()}
    assert len(SOURCES) > 20
    for file in SOURCES:
        assert not names & set(re.findall(r"\w+", file.read_text("utf-8"))), file.name


def test_the_loop_and_the_turns_never_look_inside_a_call_s_arguments():
    for file in SOURCES:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Subscript):
                assert not is_arguments(node.value), (file.name, node.lineno)
            elif isinstance(node, ast.Attribute) and is_arguments(node.value):
                assert node.attr in ("items", "model_dump"), (file.name, node.lineno)


def test_a_declaration_names_only_arguments_that_its_tool_has():
    for each in every_tool():
        named = {*each.subject, *(each.paths_in or "").split(".")[:1]} - {""}
        assert named <= each.declaration.parameters["properties"].keys(), each.name


async def importing(chat, fake, path, **options):
    """Runs a turn that only imports, and returns its last event."""
    fake.play(step(Call("importContent", {"path": path, "collection": "notes", **options})), Reply("Done."))
    (done,) = (await chat.turn("Import it", approval=AUTO)).of("done")
    assert fake.requests[-1].results[-1][1]["ok"]
    return done


async def test_a_turn_that_only_imports_can_be_undone(chat, fake):
    done = await importing(chat, fake, await uploaded(chat, b"id,title\na,One\nb,Two\n"))
    assert (await chat.values("en/notes/a"))["title"] == "One"
    assert (await chat.tool("undoChange", {"changeId": done["changeId"]}))["ok"]
    assert await chat.values("en/notes/a") is None


async def test_an_import_that_changes_nothing_offers_no_undo(chat, fake):
    path = await uploaded(chat, b"id,title\na,One\n")
    assert "changeId" not in await importing(chat, fake, path, dryRun=True)
    assert "changeId" in await importing(chat, fake, path)
    assert "changeId" not in await importing(chat, fake, path)


async def test_a_tool_that_is_stopped_after_a_write_can_be_undone(chat, fake, make_setup):
    @tool("writeThenWait", "write")
    async def write_then_wait(ctx, args: Shape):
        """Writes, and then waits for the web, as an import does."""
        await ctx.store.merge("en/notes/a", {"title": "One"})
        setup.signal.fire()
        await stoppable(ctx, asyncio.Event().wait())

    setup = make_setup(write_then_wait)
    fake.play(step(Call("writeThenWait")))
    turn = await run_turn(setup, ChatState(), "Go")
    assert (turn.ending.status, await chat.values("en/notes/a")) == ("aborted", {"title": "One"})
    await chat.ok("undoChange", {"changeId": turn.change_id})
    assert await chat.values("en/notes/a") is None


async def test_a_stop_ends_a_tool_that_only_pauses_between_its_writes(chat, fake, make_setup):
    @tool("writeMany", "write")
    async def write_many(ctx, args: Shape):
        """Writes row after row, as an import does."""
        for name in "abc":
            await ctx.store.for_entry(name).merge(f"en/notes/{name}", {"title": name})
            setup.signal.fire()
            await stoppable(ctx, asyncio.sleep(0))

    setup = make_setup(write_many)
    fake.play(step(Call("writeMany")))
    assert (await run_turn(setup, ChatState(), "Go")).ending.status == "aborted"
    assert (await chat.values("en/notes/a"), await chat.values("en/notes/b")) == ({"title": "a"}, None)
