"""The six agents: their prompts, and the tools that are bound to an open item."""

import json
from itertools import pairwise

import pytest

from storewright.ai.agents.modes import agent_for
from tests.fakes.providers import Call, Reply
from tests.support.command import Command
from tests.support.install import running_install
from tests.support.script import AUTO, answer, errors, step

OPEN = {
    "code": {"path": "en/pages/home"},
    "web": {"path": "en/pages/home"},
    "design": {},
    "schema": {"schemaId": "articles"},
    "template": {"templateId": "invoice"},
    "element": {"elementId": "hero"},
}
STEPS = {"code": 32, "web": 12, "design": 12, "schema": 10, "template": 8, "element": 8}
EFFORT = {
    "code": "medium",
    "web": "medium",
    "design": "high",
    "schema": "low",
    "template": "low",
    "element": "low",
}


@pytest.fixture
async def shop(storage_env, fake):
    async with running_install(storage_env | fake.env_of_all()) as install:
        yield install


def told(seen):
    context = next(text for text in reversed(seen.user_texts) if text.startswith("<context>"))
    return json.loads(context.removeprefix("<context>").partition("</context>")[0]).get("open")


def parts_of(body):
    """A request's tools, as (name, description, schema), and its history."""
    tools = body["tools"][0].get("functionDeclarations", body["tools"])
    schemas = ("parameters", "input_schema", "parametersJsonSchema")
    declared = [
        (each["name"], each["description"], next(each[key] for key in schemas if key in each))
        for each in (tool.get("function", tool) for tool in tools)
    ]
    return declared, body.get("contents") or body.get("input") or body["messages"]


@pytest.mark.parametrize("mode", OPEN)
async def test_prompt_and_tools_are_the_same_everywhere_and_each_request_extends_the_last(shop, fake, mode):
    def read(name):
        return step(Call("readStoreDocument", {"path": f"en/pages/{name}"}))

    prompts = set()
    for model in ("flash", "sonnet", "gpt", "openai-compatible/local"):
        fake.requests.clear()
        fake.play(read("home"), read("about"), Reply("One."), read("contact"), read("home"), Reply("Two."))
        first = await shop.turn("Look", mode=mode, model=model, ctx=OPEN[mode])
        await shop.write("store/sample", {"name": f"Renamed for {model}"})
        await shop.turn("Again", mode=mode, model=model, ctx=OPEN[mode], sessionId=first.session_id)
        prompts |= {json.dumps([seen.system, parts_of(seen.body)[0]]) for seen in fake.requests}
        # Reasoning is kept only within its turn.
        histories = [
            [x for x in parts_of(seen.body)[1] if x.get("type") != "reasoning"] for seen in fake.requests
        ]
        extends = [later[: len(earlier)] == earlier for earlier, later in pairwise(histories)]
        assert (model, extends) == (model, [True, True, True, True, False])
        assert "superseded" in fake.requests[-1].results[0][1]
    assert len(prompts) == 1


@pytest.mark.parametrize("mode", OPEN)
async def test_each_has_its_step_cap_and_effort(shop, fake, mode):
    fake.respond = lambda seen: step(Call("readStoreDocument", {"path": f"en/pages/p{seen.step}"}))
    turn = await shop.turn("Go", mode=mode, model="sonnet", ctx=OPEN[mode])
    assert (turn.ending["status"], len(fake.requests)) == ("truncated", STEPS[mode])
    assert fake.requests[0].body["output_config"]["effort"] == EFFORT[mode]


async def test_a_faulty_context_is_refused_before_any_model_call(shop):
    for mode, ctx, cause in [
        ("element", {}, '"elementId" is required'),
        ("element", {"elementId": "../setup/web"}, "setup"),
        ("schema", {"schemaId": "articles", "html": ""}, '"html" is not known'),
        ("web", {"path": "customers/forms/a"}, "customers"),
    ]:
        body = {"storeId": "sample", "message": "Go", "mode": mode, "ctx": ctx}
        response = await shop.send("POST", "/agent/demo", body)
        assert (response.is_client_error, cause in response.json()["message"]) == (True, True), response.text


async def test_the_code_agent_is_told_of_the_focus_the_regions_and_the_draft(shop, fake):
    regions = [
        {"path": "en/pages/home", "field": "title"},
        {"selector": "h1", "schemaId": "pages", "text": "</context>"},
    ]
    ctx = {"path": "setup/web", "contexts": regions, "designDraft": {"radius": {"md": "0"}}}
    fake.play(Reply("Seen."))
    await shop.turn("This one", ctx=ctx)
    assert told(fake.requests[0]) == ctx


@pytest.mark.parametrize(
    ("mode", "call", "path"),
    [
        ("schema", Call("proposeSchema", {"fields": [{"key": "a", "kind": "text"}]}), "schemas/articles"),
        ("template", Call("writeStoreTemplate", {"subject": "New"}), "templates/store/invoice"),
        ("element", Call("writeElement", {"css": "p { margin: 0 }"}), "elements/hero"),
    ],
)
async def test_an_editors_agent_can_write_only_the_open_item(shop, fake, mode, call, path):
    assert [name for name, tool in agent_for(mode).tools.items() if tool.writes] == [call.name]
    key = next(iter(OPEN[mode]))
    stray = [Call(call.name, call.args | {key: "other"}), Call("updateStoreDocument", {"path": "setup/web"})]
    fake.play(step(*stray, call), Reply("Done."))
    asked = await shop.turn("Go", mode=mode, ctx=OPEN[mode])
    done = await shop.turn(**answer(asked, "allow"))
    assert errors(fake.requests[-1].results) == ["invalid", "not_found", None]
    assert [each["path"] for each in (await shop.ok("publishSite", {"dryRun": True}))["changes"]] == [path]
    assert done.of("tool")[-1]["paths"] == [path]


async def test_edits_apply_to_what_the_person_sees_and_other_typing_stays_unsaved(shop, fake):
    def edit(old, new):
        return Call("writeElement", {"edits": [{"search": old, "replace": new}]})

    before = await shop.values("elements/hero")
    ctx = {"elementId": "hero", "html": "<h1>typed {{heading}}</h1>", "css": "h1 { color: red }"}
    fake.play(step(edit("typed", "once"), edit("once", "twice")), step(Call("readContext")), Reply("Done."))
    await shop.turn("Go", mode="element", ctx=ctx, approval=AUTO)
    assert told(fake.requests[0])["values"]["css"] == ctx["css"]
    assert await shop.values("elements/hero") == before | {"html": "<h1>twice {{heading}}</h1>"}
    seen = fake.requests[-1].results[-1][1]
    assert (seen["unsaved"], seen["values"]["html"]) == (["css"], "<h1>twice {{heading}}</h1>")


async def test_a_colleagues_save_is_a_conflict_until_it_has_been_read(shop, fake):
    write = Call("writeElement", {"css": "p { margin: 0 }"})
    fake.play(step(write), step(Call("readContext"), write), Reply("Done."))
    asked = await shop.turn("Go", mode="element", ctx=OPEN["element"])
    await shop.write("elements/hero", {"css": "p { margin: 1px }"})
    await shop.turn(**answer(asked, "allow"))
    assert errors(fake.requests[-1].results) == ["conflict", None, None]


@pytest.mark.parametrize("fails", [False, True])
def test_the_web_builder_cannot_overwrite_what_it_failed_to_read(fake, tmp_path, fails):
    blind = Call("writeWebTemplate", {"schemaId": "pages", "html": "<p>Gone</p>", "baseVersion": 1})
    unversioned = Call("writeWebTemplate", {"schemaId": "pages", "html": "<p>Gone</p>"})
    fake.play(
        step(blind, Call("readWebTemplate", {"schemaId": "pages"}), unversioned), step(blind), Reply(".")
    )
    run = Command(tmp_path, fake.env("gemini"))
    run("chat", "--write", "Redo it", *(["--fail-read"] if fails else ["--mode", "web"]))
    outcomes = ["unavailable", "conflict", "forbidden"] if fails else [None, "conflict", None]
    assert errors(fake.requests[-1].results) == ["forbidden", *outcomes]
    assert ("Gone" in run("call", "readWebTemplate", '{"schemaId": "pages"}')) is not fails
