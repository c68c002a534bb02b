import pytest

from tests.support.marks import on_both_back_ends
from tests.support.services import ROUTES, call, handler, publish


async def findings(install, code, kind):
    result = await install.ok("writeService", {"id": "s", "code": code})
    return [(found["check"], found.get("line")) for found in result[kind] if found["check"] != "routes"]


async def test_the_check_names_each_fault_and_its_line(store):
    await store.ok("writeService", {"id": "s", "egress": ["api.example.com"]})
    for code, expected in [
        (handler("\nconst a = ;"), [("syntax", 3)]),
        ("\ufeff" + handler("\nconst a = ;").replace("\n", "\r\n"), [("syntax", 3)]),
        ("", [("handler", None)]),
        ("export function fetch() {}", [("handler", None)]),
        ('import fs from "node:fs";' + handler(""), [("unsupported", None)]),
        ("\nsetUp();" + handler(""), [("load", 2)]),
        (handler('require("fs");\nprocess.env.A;'), [("unsupported", 2), ("unsupported", 3)]),
        (handler('`${Buffer.from("a")}`;'), [("unsupported", 2)]),
        (handler("crypto.subtle.encrypt();"), [("unsupported", 2)]),
        (handler('await fetch(\n  "https://other.example.com/a");'), [("host", 3)]),
        (handler("await fetch(`https://api.example.com:8443/${1}`);"), [("host", 2)]),
        (handler('const key = "sk_' + 'test_a1b2c3d4e5f6g7h8";'), [("credential", 2)]),
        (handler('// password: "a1b2c3d4e5f6g7h8i9"'), [("credential", 2)]),
    ]:
        assert await findings(store, code, "errors") == expected, code
    doubtful = handler('const link = "https://example.org/";\nenv.NOPE;')
    assert await findings(store, doubtful, "warnings") == [("host", 2), ("env", 3)]


async def test_the_check_leaves_sound_code_alone(store):
    await store.ok("writeService", {"id": "s", "egress": ["api.example.com"]})
    for body in [
        '// require("fs"), fetch("https://other.example.com/")\n/* process.env */',
        "const html = `<script>document.title = ${JSON.stringify({ a: `window.b` })}; window.go()</script>`;",
        "const quote = /[\"'`]/, text = 'process.exit()', half = 1 / 2, other = \"Buffer.from()\";",
        "const process = (document) => document.title; process({}); request.window.a;",
        "class Job { process(item) { return item; } }",
        'if (typeof Intl !== "undefined") new Intl.NumberFormat();',
        'await fetch("https://API.example.com:443/v1"); await fetch(`https://${env.store.id}.example.com`);',
        'const tokenHeader = "x-api-token", token = "X_SIGNATURE_SHA256_V1", css = "sk-a-long-class-name-with-no-digits";',
    ]:
        assert await findings(store, handler(body), "errors") == [], body


async def test_a_refused_publish_leaves_live_code_and_its_settings_as_they_were(store):
    broken = {"id": "s", "routes": ROUTES, "code": "export default {", "publish": True}
    assert "only the settings were saved" in await store.refused("invalid", "writeService", broken)
    await publish(store, 'return new Response("one");', routes=None)
    assert "nothing was saved" in await store.refused("invalid", "writeService", broken | {"routes": []})
    assert (await call(store))["body"] == "one"


@on_both_back_ends
async def test_versions_are_journaled_published_undone_and_never_renumbered(store):
    async def live(env="demo"):
        result = await call(store, env=env)
        return result.get("version"), result.get("body")

    await publish(store, 'return new Response("one");')
    assert (await publish(store, 'return new Response("one");'))["unchanged"]
    second = await publish(store, 'return new Response("two");')
    assert await live("prod") == (None, None)
    published = await store.ok("publishSite", {"paths": ["services/s"]})
    assert await live("prod") == (2, "two")
    await store.ok("rollbackService", {"id": "s", "version": 1}, env="prod")
    assert (await live(), await live("prod")) == ((2, "two"), (1, "one"))
    await store.ok("rollbackService", {"id": "s", "version": 2}, env="prod")
    await store.ok("undoChange", {"changeId": published["changeId"]})
    await store.ok("undoChange", {"changeId": second["changeId"]})
    assert (await live(), await live("prod")) == ((1, "one"), (None, None))
    await store.refused("not_found", "rollbackService", {"id": "s"})
    await store.refused("not_found", "rollbackService", {"id": "s", "version": 9})
    assert (await publish(store, 'return new Response("three");'))["version"] == 3
    assert "two" in (await store.ok("readService", {"id": "s", "version": 2}))["code"]
    assert (await store.ok("rollbackService", {"id": "s"}))["version"] == 2


async def test_generic_tools_cannot_rewrite_it_and_a_deletion_is_undone_with_its_state(store):
    await publish(store, 'return Response.json(await env.state.increment("n"));')
    await call(store)
    edit = {"path": "services/s", "values": {"code": "other"}}
    await store.refused("forbidden", "updateStoreDocument", edit)
    await store.refused("forbidden", "updateStoreDocument", edit | {"path": "services/new"})
    await store.refused("forbidden", "deleteStoreKeys", {"path": "services/s", "keys": ["routes"]})
    deleted = await store.ok("deleteStoreDocument", {"path": "services/s"})
    assert ((await call(store))["error"], (await store.ok("listServices"))["services"]) == ("not_found", [])
    await store.ok("undoChange", {"changeId": deleted["changeId"]})
    assert (await call(store))["body"] == 2


@on_both_back_ends
async def test_a_repeated_key_publishes_and_calls_once(store):
    code = handler('return Response.json(await env.state.increment("n"));')
    args = {"id": "s", "routes": ROUTES, "code": code, "publish": True}
    post = {"id": "s", "method": "POST"}
    await store.refused("not_found", "callService", post, idempotencyKey="call")
    for name, each, key in [("writeService", args, "write"), ("callService", post, "call")]:
        assert await store.ok(name, each, idempotencyKey=key) == await store.ok(
            name, each, idempotencyKey=key
        )
    assert (await call(store))["body"] == 2
    body = {"storeId": "plain", **post, "idempotencyKey": "new", "replayOnly": True}
    assert (await store.send("POST", "/public/service", body)).json()["error"] == "not_run"


async def test_rights(store):
    await publish(store, 'return new Response("");', env="prod")
    code = {"id": "s", "code": handler("")}
    for role, route, body, status in [
        ("viewer", "/project/services/read", {"id": "s"}, 200),
        ("editor", "/project/services/logs", {"id": "s"}, 403),
        ("editor", "/project/services/check", code, 403),
        ("editor", "/public/service", {"id": "s"}, 403),
        ("designer", "/public/service", {"id": "s"}, 200),
        ("designer", "/public/service", {"id": "s", "method": "POST"}, 403),
        ("designer", "/project/services/publish", code, 403),
        ("designer", "/project/services/rollback", {"id": "s"}, 403),
        ("designer", "/project/services/write", {"id": "s", "settings": {"enabled": False}}, 403),
    ]:
        response = await store.send(
            "POST", route, {"storeId": "plain", "env": "prod", **body}, await store.token(role)
        )
        assert response.status_code == status, (role, route)


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ({}, 'Send "code"'),
        ({"publish": True, "enabled": True}, 'Send "code"'),
        ({"id": "a/b", "enabled": True}, "an id is"),
        ({"routes": [{"method": "GET", "path": "hook"}]}, '"/hook"'),
        ({"egress": ["https://api.example.com/v1"]}, "no scheme"),
        ({"egress": ["*.example.com"]}, "whole host"),
        ({"origins": ["example.com"]}, "give an origin"),
        ({"env": {"state": "x"}}, "capitals"),
        ({"env": {"A": "x"}, "secretNames": ["A"]}, "in both"),
        ({"code": "x" * 48_001}, "48 KB"),
    ],
)
async def test_bad_settings_name_their_cause(store, args, said):
    assert said in await store.refused("invalid", "writeService", {"id": "s"} | args)


async def test_the_largest_service_and_answer_fit_a_tool_result(store):
    body = 'return new Response(request.params["*"] ? new Uint8Array([255]) : "é\\n".repeat(3e5));'
    await publish(store, f"{body} //{'x' * 47_000}", settings={"env": {"TEXT": "x" * 6500}})
    assert len((await store.ok("readService", {"id": "s", "code": True}))["code"]) > 47_000
    cut = await call(store)
    assert (cut["truncated"], cut["size"], cut["body"][:4]) == (True, 900_000, "é\né\n")
    assert (await call(store, path="/bytes"))["bodyBase64"] == "/w=="


@on_both_back_ends
async def test_logs_are_in_order_and_can_be_narrowed(store):
    body = 'console.warn(request.params["*"], new Map([[1, 2]])); return new Response("", { status: +request.params["*"] });'
    await publish(store, body)
    for status in (200, 502, 404):
        await call(store, path=f"/{status}?private=1")

    async def texts(**options):
        return [line["text"] for line in (await store.ok("readServiceLogs", {"id": "s", **options}))["lines"]]

    assert await texts() == ["200 [[1,2]]", "502 [[1,2]]", "404 [[1,2]]"]
    assert (await texts(limit=1), await texts(failedOnly=True)) == (["404 [[1,2]]"], ["502 [[1,2]]"])
    used, unused = (await store.ok("readServiceLogs", {"id": "s"}))["health"]
    assert (used["requests"], used["failed"], used["lastStatus"], unused["requests"]) == (3, 1, 404, 0)
