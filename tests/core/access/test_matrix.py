"""Every tool and route against every kind of caller. New ones join by themselves.

Each request carries a key that nothing accepts. So a caller who may not call gets 401 or 403, one who
may gets as far as "invalid", and nothing runs.
"""

import re

import pytest

from storewright.ai.tools import toolsets
from storewright.ai.tools.registry import tools_on
from storewright.core.routes import all_routes
from tests.support.endpoints import endpoints
from tests.support.mcp import call, post, tool_names
from tests.support.oauth import App

# Written out, so that a slip in the product's own table shows.
VIEWER = {"store.read", "ai.chat"}
EDITOR = VIEWER | {"content.write", "files.write"}
DESIGNER = EDITOR | {"schemas.write", "templates.write", "styles.write", "scripts.write"}
RIGHTS = {
    "viewer": VIEWER,
    "editor": EDITOR,
    "designer": DESIGNER,
    "owner": DESIGNER | {"settings.write", "brief.write", "reports.read", "members.manage", "publish"},
}
JUNK = {"notAnArgument": True}
ALL_TOOLS = "/mcp/plain?toolsets=all"
# These say nothing about any store.
FOR_ANY_TOKEN = {"GET /config"}


def may_call(role, tool, env):
    is_writer = role == "owner" if env == "prod" else role != "viewer"
    rights = RIGHTS[role] | (set() if role == "viewer" else {"ai.tools.write"})
    return tool.needs in rights and (is_writer or not tool.writes or tool.name == "runScript")


def guarded(store):
    return [each for each in endpoints(store.backend) if not each.is_public]


async def status_of(store, endpoint, token):
    known = {"storeId": store.store, "env": "demo", "name": "listCollections"}
    path = re.sub(r"{(\w+)}", lambda name: known.get(name[1], "x"), endpoint.path)
    if path.rstrip("/") == "/mcp":
        return (await post(store, "ping", token=token, path=f"{path.rstrip('/')}/{store.store}")).status_code
    body = {"storeId": store.store, **(JUNK if path in all_routes() else {})}
    if endpoint.method in ("GET", "DELETE"):
        return (await store.send(endpoint.method, path, None, token, params=body)).status_code
    return (await store.send(endpoint.method, path, body, token)).status_code


async def tool_status(store, name, token, env="demo"):
    body = {"storeId": store.store, "env": env, "args": JUNK}
    response = await store.send("POST", f"/admin/tools/{name}", body, token)
    assert response.status_code != 200 or response.json()["error"] == "invalid", name
    return response.status_code


@pytest.mark.parametrize("kind", ["none", "made up", "revoked", "of a removed member"])
async def test_nothing_answers_without_a_working_token(store, kind):
    made = await store.api("/admin/tokens", subject="ada", role="owner")
    if kind == "revoked":
        await store.api("/admin/tokens/revoke", tokenId=made["tokenId"])
    if kind == "of a removed member":
        await store.api("/admin/members/remove", subject="ada")
    token = {"none": None, "made up": made["token"] + "x"}.get(kind, made["token"])
    for endpoint in guarded(store):
        assert await status_of(store, endpoint, token) == 401, endpoint.name
    for name in tools_on("api"):
        assert await tool_status(store, name, token) == 401, name
    for name in toolsets.offered("mcp"):
        assert (await post(store, "tools/call", {"name": name}, token, ALL_TOOLS)).status_code == 401


async def test_an_oauth_token_opens_nothing_but_mcp(store):
    token = (await (await App.registered(store)).connect(role="owner", publish=True))["access_token"]
    for endpoint in guarded(store):
        assert (await status_of(store, endpoint, token) == 401) is not endpoint.path.startswith("/mcp")


async def test_another_stores_owner_gets_nothing(store):
    await store.api("/project/stores/create", storeId="other")
    token = await store.token("owner", storeId="other")
    for endpoint in guarded(store):
        # Outside the core, a route may find its body incomplete, or its session unknown, first.
        refusals = (
            {403} if endpoint.path in all_routes() or endpoint.path.startswith("/mcp") else {400, 403, 404}
        )
        assert await status_of(store, endpoint, token) in refusals or endpoint.name in FOR_ANY_TOKEN, (
            endpoint.name
        )
    for name in tools_on("api"):
        assert await tool_status(store, name, token) == 403, name
    for name in toolsets.offered("mcp"):
        assert (await post(store, "tools/call", {"name": name}, token, ALL_TOOLS)).status_code == 403


@pytest.mark.parametrize("role", RIGHTS)
async def test_a_role_reaches_the_routes_that_it_has_the_right_for(store, role):
    token = await store.token(role)
    for endpoint in guarded(store):
        status = await status_of(store, endpoint, token)
        if route := all_routes().get(endpoint.path):
            assert status == (400 if route.needs in {None, *RIGHTS[role]} else 403), endpoint.name
        else:
            assert status not in (401, 500), endpoint.name


@pytest.mark.parametrize("env", ["demo", "prod"])
@pytest.mark.parametrize("role", RIGHTS)
async def test_a_role_sees_and_calls_the_tools_that_it_has_the_right_for(store, role, env):
    options = {"token": await store.token(role), "path": f"{ALL_TOOLS}&env={env}"}
    for name, tool in tools_on("api").items():
        expected = 200 if may_call(role, tool, env) else 403
        assert await tool_status(store, name, options["token"], env) == expected, name
    offered = toolsets.offered("mcp")
    allowed = {name for name, tool in offered.items() if may_call(role, tool, env)}
    assert await tool_names(store, **options) == allowed
    for name in offered:
        result = await call(store, name, JUNK, **options)
        assert result["error"] == ("invalid" if name in allowed else "forbidden"), name
