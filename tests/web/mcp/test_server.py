"""Hosted MCP, as its clients use it."""

import json
from dataclasses import replace

import pytest
from mcp.shared.exceptions import MCPError

from storewright.ai.prompts.rules import rule_names
from storewright.ai.tools import toolsets
from storewright.ai.tools.registry import all_tools, tools_on
from tests.support.marks import on_both_back_ends
from tests.support.mcp import (
    HELLO,
    assert_page_is_live,
    build_a_page,
    call,
    official_client,
    post,
    rpc,
    tool_names,
)


@on_both_back_ends
@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
async def test_the_python_client_builds_and_publishes_a_page(shop, mode, version):
    token = await shop.token("designer", publish=True)
    async with official_client(f"{shop.url}/mcp", token, mode) as client:
        assert client.protocol_version == version
        await build_a_page(client)
    await assert_page_is_live(shop)
    assert {change["via"] for change in (await shop.ok("listChanges"))["changes"]} == {"mcp"}


async def test_older_revisions_are_spoken_with_no_session(shop):
    for version in ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"):
        response = await post(shop, "initialize", HELLO | {"protocolVersion": version})
        assert response.json()["result"]["protocolVersion"] == version
        assert "mcp-session-id" not in response.headers
        assert (await call(shop, "listCollections", **{"MCP-Protocol-Version": version}))["ok"]


async def test_the_default_listing_is_small(shop):
    listing = await post(shop, "tools/list")
    assert len(listing.json()["result"]["tools"]) <= 40
    assert len(listing.content) <= 30_000


async def test_every_tool_that_needs_no_person_is_in_a_toolset(shop):
    expected = [tool for tool in tools_on("mcp").values() if tool.effect != "interactive"]
    assert await tool_names(shop, path="/mcp?toolsets=all") == {tool.name for tool in expected}
    for toolset in {tool.toolset for tool in expected}:
        own = {tool.name for tool in expected if tool.toolset == toolset}
        assert await tool_names(shop, path=f"/mcp?toolsets={toolset}") == own | {
            "getStoreOverview",
            "readRule",
        }
    refused = await post(shop, "tools/list", path="/mcp?toolsets=core,nope")
    assert (refused.status_code, "Choose from: core" in refused.json()["message"]) == (400, True)


async def test_a_new_tool_appears_by_itself(shop, monkeypatch):
    model = all_tools()["listCollections"]
    new = replace(model, declaration=replace(model.declaration, name="countThings"), toolset="counting")
    monkeypatch.setattr(toolsets, "tools_on", lambda surface: {**tools_on(surface), new.name: new})
    assert 'toolset "counting"' in (await call(shop, new.name, path="/mcp?toolsets=default"))["message"]
    assert (await call(shop, "findTools", {"query": "count things"}))["tools"][0]["name"] == new.name
    assert new.name in await tool_names(shop, path="/mcp?toolsets=default,counting")
    assert (await call(shop, new.name, path="/mcp?toolsets=all"))["locales"] == ["en", "fr"]


async def test_the_address_picks_the_store_and_the_environment(shop):
    await shop.api("/project/stores/create", storeId="other")
    await shop.write("en/pages/about", {"title": "Not live yet"})
    read = ("readStoreDocument", {"path": "en/pages/about"})
    assert (await call(shop, *read))["values"]["title"] == "Not live yet"
    assert (await call(shop, *read, path="/mcp/sample?env=prod"))["values"]["title"] != "Not live yet"
    assert (await call(shop, *read, path="/mcp/other"))["error"] == "not_found"
    theirs = await shop.token("viewer", storeId="other")
    assert (await call(shop, "getStoreOverview", token=theirs))["storeId"] == "other"
    for path in ("/mcp?env=live", "/mcp/Not%20a%20store"):
        assert (await post(shop, "ping", path=path)).status_code == 400


async def test_a_failure_is_a_result_that_says_what_to_try(shop):
    for name, arguments, code, advice in [
        ("readStoreDocumnt", {}, "not_found", "Did you mean readStoreDocument"),
        ("readStoreDocument", {}, "invalid", '"path" is required'),
        ("readStoreDocument", {"path": "x", "feilds": []}, "invalid", "known: path"),
        ("listStoreCollection", {"path": "en/pages", "limit": "many"}, "invalid", "limit"),
        ("updateStoreDocument", {"path": "en/pages/a", "values": "{oops"}, "invalid", "JSON object"),
        ("readRule", {"name": "nope"}, "not_found", "handlebars-binding"),
    ]:
        result = await call(shop, name, arguments)
        assert (result["error"], advice in result["message"]) == (code, True), result


async def test_a_malformed_request_is_refused_and_changes_nothing(shop):
    before = await shop.everything()
    write = {"name": "updateStoreDocument", "arguments": {"path": "en/pages/a", "values": {"x": "HOLE"}}}
    whole = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": write})
    headers = {"Authorization": f"Bearer {await shop.token('editor')}", "Content-Type": "application/json"}
    for version in ("2025-11-25", "2026-07-28"):
        for body in [
            "",
            "{oops",
            "[]",
            "null",
            b"\xff\xfe",
            "[" * 100_000,
            " " * 5 * 2**20,
            whole.replace('"HOLE"', "NaN"),
            whole.replace('"HOLE"', "[" * 100 + "]" * 100),
            whole.replace("updateStoreDocument", "\\ud83d"),
        ]:
            sent = headers | {"MCP-Protocol-Version": version}
            response = await shop.http.post(f"{shop.url}/mcp", content=body, headers=sent)
            assert response.status_code < 500, (body[:200], response.text)
            assert "error" in response.json() or response.json()["result"]["isError"]
    assert await shop.everything() == before


async def test_half_a_surrogate_pair_in_a_document_can_still_be_read(shop):
    stored = await shop.tool(
        "updateStoreDocument", {"path": "en/pages/about", "values": {"title": "a\ud83d"}}
    )
    result = await call(shop, "readStoreDocument", {"path": "en/pages/about"})
    assert result["values"]["title"].startswith("a") is stored["ok"]


async def test_the_overview_has_the_guide_and_the_structure(shop):
    overview = await call(shop, "getStoreOverview", token=await shop.token("editor"))
    assert (overview["locales"], overview["role"], overview["env"]) == (["en", "fr"], "editor", "demo")
    assert all(f"`{name}`" in overview["guide"] for name in rule_names())
    assert {"articles", "products"} <= {row["key"] for row in overview["collections"]}
    paths = {row["path"] for kind in ("schemas", "pages", "templates", "elements") for row in overview[kind]}
    assert {"schemas/products", "en/pages/about", "templates/web/layout", "elements/hero"} <= paths
    assert "note" not in overview


async def test_the_overview_of_a_large_store_says_where_the_rest_is(shop):
    updates = [{"path": f"en/pages/p{n}", "values": {"title": "long " * 200}} for n in range(50)]
    await shop.ok("updateStoreDocuments", {"updates": updates})
    overview = await call(shop, "getStoreOverview")
    assert "en/pages" in overview["note"]
    assert overview["pages"]
    assert "omitted" not in overview


async def test_the_preview_link_opens_the_working_copy(shop):
    await shop.write("en/pages/about", {"title": "Not live yet"})
    link = await call(shop, "getPreviewLink", {"address": "/about"}, path="/mcp?env=prod")
    _, _, host, address = link["url"].split("/", 3)
    assert (await shop.page("/about", host)).status_code == 403
    entered = await shop.page(f"/{address}", host)
    cookie = entered.headers["set-cookie"].partition(";")[0]
    assert "Not live yet" in (await shop.page(entered.headers["location"], host, Cookie=cookie)).text


async def test_resources_are_the_guide_and_the_rules_with_markers_filled(shop):
    async with official_client(f"{shop.url}/mcp") as client:
        uris = [resource.uri for resource in (await client.list_resources()).resources]
        assert uris == ["drop-core://docs/agents", *(f"drop-core://rules/{name}" for name in rule_names())]
        for uri in uris:
            (content,) = (await client.read_resource(uri)).contents
            assert (content.text[:2], "{%" in content.text) == ("# ", False)
        for uri in ("drop-core://rules/agent-code", "drop-core://rules/../README"):
            with pytest.raises(MCPError, match="no such resource"):
                await client.read_resource(uri)


async def test_prompts_take_their_argument_as_it_is(shop):
    prompts = (await rpc(shop, "prompts/list"))["prompts"]
    assert [prompt["name"] for prompt in prompts] == ["build-site", "audit-site", "translate-site"]
    for prompt in prompts:
        asked = {"name": prompt["name"], "arguments": {prompt["arguments"][0]["name"]: "a {0} {{bakery}}"}}
        assert "a {0} {{bakery}}" in (await rpc(shop, "prompts/get", asked))["messages"][0]["content"]["text"]
    assert '"brief"' in (await post(shop, "prompts/get", {"name": "build-site"})).json()["error"]["message"]
