"""The loop knows a tool only by its declaration, and a turn's writes by their commits."""

import ast
import re
from pathlib import Path

import pytest

from storewright import ai
from storewright.ai.agents.modes import MODES, agent_for
from storewright.ai.tools.registry import all_tools
from tests.fakes.providers import Call, Reply
from tests.support.importing import uploaded
from tests.support.install import running_install
from tests.support.script import AUTO, step

SOURCES = sorted(file for folder in ("loop", "turns") for file in Path(ai.__path__[0], folder).rglob("*.py"))


def every_tool():
    return [*all_tools().values(), *(tool for mode in MODES for tool in agent_for(mode).tools.values())]


def is_arguments(node):
    """Whether this is `args`, `x.args` or `x["args"]`."""
    if isinstance(node, ast.Subscript):
        return getattr(node.slice, "value", None) == "args"
    return "args" in (getattr(node, "id", None), getattr(node, "attr", None))


def test_the_loop_and_the_turns_name_no_tool():
    names = {tool.name for tool in every_tool()}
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
    for tool in every_tool():
        named = {*tool.subject, *(tool.paths_in or "").split(".")[:1]} - {""}
        assert named <= tool.declaration.parameters["properties"].keys(), tool.name


@pytest.fixture
async def shop(storage_env, fake):
    async with running_install(storage_env | fake.env_of_all()) as install:
        yield install


async def importing(shop, fake, path, **options):
    """Runs a turn that only imports, and returns its last event."""
    fake.play(step(Call("importContent", {"path": path, "collection": "notes", **options})), Reply("Done."))
    (done,) = (await shop.turn("Import it", approval=AUTO)).of("done")
    assert fake.requests[-1].results[-1][1]["ok"]
    return done


async def test_a_turn_that_only_imports_can_be_undone(shop, fake):
    done = await importing(shop, fake, await uploaded(shop, b"id,title\na,One\nb,Two\n"))
    assert (await shop.values("en/notes/a"))["title"] == "One"
    assert (await shop.tool("undoChange", {"changeId": done["changeId"]}))["ok"]
    assert await shop.values("en/notes/a") is None


async def test_an_import_that_changes_nothing_offers_no_undo(shop, fake):
    path = await uploaded(shop, b"id,title\na,One\n")
    assert "changeId" not in await importing(shop, fake, path, dryRun=True)
    assert "changeId" in await importing(shop, fake, path)
    assert "changeId" not in await importing(shop, fake, path)
