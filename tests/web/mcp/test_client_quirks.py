"""What real MCP clients and hosts have tripped over."""

import json
from contextlib import aclosing
from typing import Any

import httpx
import pytest

from storewright.ai.tools import toolsets
from storewright.ai.tools.kit.tool import tool
from storewright.ai.tools.registry import all_tools
from storewright.api.shapes import Shape
from storewright.web.backend import Backend
from storewright.web.mcp import app as mcp
from storewright.web.settings import Settings
from tests.support.install import OWNER, Install, bearer
from tests.support.mcp import HELLO, call, message, post, rpc
from tests.support.oauth import App, consent, register

LISTING = [each.listing() for each in (toolsets.offered("mcp") | toolsets.offered("stdio")).values()]
PUBLIC = "https://shop.example/fn/app"


def nodes(schema):
    yield schema
    for child in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        yield from nodes(child)


def declare(annotation):
    arguments = type("Arguments", (Shape,), {"__annotations__": {"value": annotation}})

    async def run(ctx, args: arguments):
        """A tool."""

    return tool("example", "read")(run)


@pytest.fixture
async def deployed(shop):
    """The function alone, below a path prefix on a public host that speaks plain HTTP to it."""
    env = {"STOREWRIGHT_MCP_URL": PUBLIC + "/", "STOREWRIGHT_ALLOWED_ORIGINS": "https://admin.example"}
    async with aclosing(Backend(Settings(shop.backend.settings.env | env))) as backend:
        function = mcp.app(backend)

        async def host(scope, receive, send):
            assert scope["path"].startswith("/fn/app/"), "the host routes nothing else here"
            await function(
                scope | {"path": scope["path"].removeprefix("/fn/app"), "scheme": "http"}, receive, send
            )

        headers = {"X-Forwarded-Proto": "https"}
        async with httpx.AsyncClient(transport=httpx.ASGITransport(host), headers=headers) as http:
            yield Install(http, PUBLIC)


def test_every_schema_is_in_the_subset_that_all_clients_accept():
    for entry in LISTING:
        root = entry["inputSchema"]
        assert (root["type"], type(root["properties"])) == ("object", dict), entry["name"]
        for node in nodes(root):
            assert node["type"] in ("object", "array", "string", "integer", "number", "boolean")
            assert not {"$ref", "$defs", "anyOf", "oneOf", "allOf", "not"} & node.keys()
            assert ("items" in node) is (node["type"] == "array")
            assert set(node.get("required", [])) <= node.get("properties", {}).keys()


@pytest.mark.parametrize("annotation", [int | str, Any, list, list[Any], list[int | str], tuple[int, str]])
def test_a_union_or_an_untyped_node_is_refused_at_registration(annotation):
    with pytest.raises(TypeError, match="value"):
        declare(annotation)


def test_a_list_of_optional_objects_is_inlined_with_one_type():
    class Row(Shape):
        id: str

    assert declare(list[Row | None]).declaration.parameters["properties"]["value"] == {
        "type": "array",
        "items": {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]},
    }


def test_names_leave_room_for_a_prefix():
    assert max(len(f"mcp__storewright__{entry['name']}") for entry in LISTING) <= 60


def test_annotations_follow_the_declared_effect():
    for entry in LISTING:
        declared, hints = all_tools()[entry["name"]], entry["annotations"]
        assert hints["readOnlyHint"] is (declared.effect == "read" and not declared.outside_effects)
        assert hints["destructiveHint"] is (declared.effect == "destructive")
    hints = {entry["name"]: entry["annotations"] for entry in LISTING}
    assert hints["readStoreDocument"]["readOnlyHint"]
    assert hints["deleteStoreDocument"]["destructiveHint"]


async def test_json_text_is_decoded_only_where_an_object_or_array_is_declared(shop):
    await call(shop, "updateStoreDocument", {"path": "en/pages/a", "values": '{"title":"Hi"}'})
    update = json.dumps({"path": "en/pages/b", "values": json.dumps({"title": '{"kept":1}'})})
    await call(shop, "updateStoreDocuments", {"updates": [update]})
    assert (await shop.values("en/pages/a"))["title"] == "Hi"
    assert (await shop.values("en/pages/b"))["title"] == '{"kept":1}'


async def test_missing_arguments_mean_none(shop):
    assert (await rpc(shop, "tools/call", {"name": "listCollections"}))["structuredContent"]["ok"]


async def test_long_results_come_in_bounded_pieces(shop):
    await shop.write("en/pages/long", {"title": "Long", "body": {"type": "html", "value": "word " * 60_000}})
    updates = [{"path": f"en/notes/n{n}", "values": {"title": "note " * 500}} for n in range(50)]
    await shop.ok("updateStoreDocuments", {"updates": updates})
    for name, arguments, way_on in [
        ("readStoreDocument", {"path": "en/pages/long", "part": 1}, "parts"),
        ("readStoreDocument", {"path": "en/pages/long"}, "note"),
        ("renderPage", {"address": "/long"}, "parts"),
        ("listStoreCollection", {"path": "en/notes", "limit": 50}, "cursor"),
    ]:
        text = (await rpc(shop, "tools/call", {"name": name, "arguments": arguments}))["content"][0]["text"]
        assert len(text.encode()) <= 60 * 1024
        assert way_on in json.loads(text), text[:300]


@pytest.mark.parametrize("path", ["/mcp", "/mcp/", "/mcp/sample", "/mcp/sample/?toolsets=core"])
async def test_the_challenge_leads_to_the_login_server_in_the_clients_spelling(deployed, path):
    refused = await post(deployed, "initialize", HELLO, token=None, path=path)
    assert refused.status_code == 401
    address = refused.headers["www-authenticate"].split('resource_metadata="')[1].rstrip('"')
    metadata = (await deployed.http.get(address)).json()
    assert (metadata["resource"], metadata["authorization_servers"]) == (PUBLIC + path, [PUBLIC])
    for name in ("oauth-authorization-server", "openid-configuration"):
        server = (await deployed.http.get(f"{PUBLIC}/.well-known/{name}")).json()
        assert (server["issuer"], server["token_endpoint"]) == (PUBLIC, f"{PUBLIC}/token")
    app = await App.registered(deployed)
    allowed = await consent(deployed, app.request(resource=PUBLIC + path))
    assert allowed.status_code == 200


async def test_both_spellings_are_served_directly_on_a_public_host(deployed):
    token = (await (await App.registered(deployed)).connect())["access_token"]
    for path in ("/mcp", "/mcp/"):
        assert (await rpc(deployed, "initialize", HELLO, path=path, token=token))["serverInfo"]


async def test_only_listed_pages_may_call(deployed):
    for origin, status in [
        ("https://shop.example", 200),
        ("https://admin.example", 200),
        ("https://other.example", 403),
        ("http://localhost:3000", 403),
        ("null", 403),
    ]:
        assert (await post(deployed, "ping", Origin=origin)).status_code == status


@pytest.mark.parametrize("accept", [None, "*/*", "application/json"])
async def test_any_accept_header_gets_json(deployed, accept):
    request = deployed.http.build_request(
        "POST", f"{PUBLIC}/mcp", json=message("initialize", HELLO), headers=bearer(OWNER)
    )
    del request.headers["accept"]
    request.headers.update({"Accept": accept} if accept else {})
    response = await deployed.http.send(request)
    assert (response.status_code, response.headers["content-type"]) == (200, "application/json")


async def test_callbacks_match_exactly_but_for_a_loopback_port(shop):
    cursor = "cursor://anysphere.cursor-mcp/oauth/callback"
    app = await App.registered(
        shop, "http://localhost/cb", "http://127.0.0.1:1/cb", cursor, "https://a.example/cb"
    )
    for callback, status in [
        ("http://localhost:53124/cb", 200),
        ("http://127.0.0.1:53124/cb", 200),
        (cursor, 200),
        ("https://a.example/cb", 200),
        ("http://localhost:53124/other", 400),
        ("http://localhost:1@b.example/cb", 400),
        ("https://a.example:8443/cb", 400),
        ("https://a.example/cb/", 400),
    ]:
        assert (await consent(shop, app.request(redirect_uri=callback))).status_code == status, callback
    for callback in (
        "javascript:alert(1)",
        "http://a.example/cb",
        "https://a.example/#x",
        "file:///x",
        "a.b",
    ):
        assert (await register(shop, callback)).json()["error"] == "invalid_redirect_uri", callback
