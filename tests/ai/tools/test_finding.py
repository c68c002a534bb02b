"""Tools that a model is not shown: over MCP, and in the built-in loop."""

import json

from storewright.ai.tools import toolsets
from tests.fakes.providers import Call, Reply
from tests.support.importing import catalogue, uploaded
from tests.support.mcp import call, official_client, rpc, tool_names
from tests.support.script import AUTO, answer, errors, step

REDIRECT = {"from": "/old", "redirect": "/about"}
ASSETS = {"listTemplateAssets", "readTemplateAsset", "writeTemplateAsset"}


def through(name, **args):
    return "callTool", {"name": name, "args": args}


def found(result):
    return [tool["name"] for tool in result["tools"]]


async def hints_of(shop, **options):
    tools = (await rpc(shop, "tools/list", **options))["tools"]
    return next(tool["annotations"] for tool in tools if tool["name"] == "callTool")


async def test_every_tool_is_listed_or_found(shop):
    listed = await tool_names(shop)
    unlisted = {name for names in (await call(shop, "findTools"))["toolsets"].values() for name in names}
    assert (listed & unlisted, listed | unlisted) == (set(), set(toolsets.offered("mcp")))
    for query, name in [
        ("importContent", "importContent"),
        ("import products from a CSV", "importContent"),
        ("set stock", "setStock"),
        ("write a service", "writeService"),
        ("redirects", "setRedirect"),
    ]:
        result = await call(shop, "findTools", {"query": query})
        assert name in found(result)[:2], (query, found(result))
        assert all(tool["inputSchema"] and tool["annotations"] for tool in result["tools"])


async def test_a_call_through_call_tool_is_the_direct_call(shop):
    name, args = through("setRedirect", **REDIRECT)
    written = await call(shop, name, args | {"changeTitle": "Keep the old link"})
    change = (await shop.ok("listChanges"))["changes"][0]
    assert (change["changeId"], change["via"]) == (written["changeId"], "mcp")
    assert change["title"] == "Keep the old link"
    direct = await call(shop, "resolveAddress", {"address": "/old"})
    assert direct["locales"]["en"]["location"] == "/about"
    assert await call(shop, "callTool", {"name": "resolveAddress", "args": '{"address": "/old"}'}) == direct
    for args, code in [
        ({}, "invalid"),
        ({"name": "setRedirect", "args": [1]}, "invalid"),
        ({"name": "setRedirect"}, "invalid"),
        ({"name": "callTool", "args": {"name": "listCollections"}}, "invalid"),
        ({"name": "setRedirct"}, "not_found"),
        ({"name": "pickColor"}, "not_found"),
    ]:
        assert (await call(shop, "callTool", args))["error"] == code, args


async def test_neither_reaches_past_rights_or_chosen_toolsets(shop):
    viewer = await shop.token("viewer")
    before = await shop.everything()
    redirect = through("setRedirect", **REDIRECT)
    assert (await call(shop, *redirect, token=viewer))["error"] == "forbidden"
    assert "setRedirect" not in json.dumps(await call(shop, "findTools", token=viewer))
    limited = {"path": "/mcp?toolsets=default"}
    assert 'toolset "routing"' in (await call(shop, *redirect, **limited))["message"]
    asked = await call(shop, "findTools", {"query": "setRedirect"}, **limited)
    assert (asked["tools"], asked["withheld"]) == ([], {"routing": ["setRedirect"]})
    assert set((await call(shop, "findTools", **limited))["toolsets"]["files"]) == ASSETS
    assert (await call(shop, "listTemplateAssets", **limited))["ok"]
    assert await shop.everything() == before
    assert await hints_of(shop) == {"readOnlyHint": False, "destructiveHint": True, "openWorldHint": True}
    assert (await hints_of(shop, token=viewer))["readOnlyHint"]
    code = "export default async (store) => { await store.update('en/pages/about', { title: 'x' }) }"
    assert (await call(shop, *through("runScript", code=code), token=viewer))["error"] == "forbidden"


async def test_progress_comes_through_call_tool(shop):
    path = await uploaded(shop, catalogue(3))
    reports = []

    async def note(done, total, message):
        reports.append((done, total))

    async with official_client(f"{shop.url}/mcp") as client:
        result = await client.call_tool(*through("importContent", path=path), progress_callback=note)
    assert (result.structured_content["created"], reports[-1]) == (3, (3, 3))


async def test_the_code_agent_finds_a_tool_and_its_request_stays_small_and_the_same(chat, fake):
    fake.play(
        step(Call("findTools", {"query": "redirect"})),
        step(Call(*through("setRedirect", **REDIRECT))),
        Reply("Done."),
    )
    turn = await chat.turn("Go", approval={"allowed": ["setRedirect"]})
    first, _, last = fake.requests
    assert turn.tools == [("findTools", "ok"), ("setRedirect", "ok")]
    assert "setRedirect" in found(last.results[0][1])
    assert "setRedirect" not in first.tool_names
    assert (first.system, first.body["tools"]) == (last.system, last.body["tools"])
    # A kilobyte is left for the context of a real shop.
    assert len(json.dumps(first.body, separators=(",", ":"))) < 31_000


async def test_a_tool_on_demand_gets_its_own_card(chat, fake):
    await chat.write("en/notes/a", {"title": "A"})
    delete = ("deleteStoreDocument", {"path": "en/notes/a"})
    wrapped = Call(*through(delete[0], **delete[1]))
    cards = []
    for made in (Call(*delete), wrapped):
        fake.play(step(made))
        asked = await chat.turn("Go", approval=AUTO | {"allowed": ["callTool"]})
        cards.append({key: asked.card[key] for key in ("name", "args", "reasons", "paths", "title")})
    assert cards[0] == cards[1]
    fake.play(Reply("Done."))
    assert (await chat.turn(**answer(asked, "allow"))).tools == [(delete[0], "ok")]
    assert await chat.values("en/notes/a") is None

    fake.play(step(Call(*through("pickRadius", question="How round?"))))
    assert (await chat.turn("Go")).card["kind"] == "picker"
    fake.play(step(Call(*through("setRedirect", **REDIRECT)), Call("callTool", {})), Reply("No."))
    await chat.turn("Go", readOnly=True)
    assert errors(fake.requests[-1].results) == ["forbidden", "invalid"]
