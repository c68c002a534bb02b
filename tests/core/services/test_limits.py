import asyncio
import subprocess
import sys
from dataclasses import replace

import pytest

from storewright.core.services import slots
from storewright.core.services.running import Platform, ServiceRequest, run_service
from storewright.core.space import Space, View
from tests.support.marks import on_both_back_ends
from tests.support.services import call, evaluated, handler, publish
from tests.support.waiting import until

SLOW = {
    "endless loop": "for (;;) try { for (;;) {} } catch {}",
    "promise loop": "const again = () => Promise.resolve().then(again, again); await again();",
    "await loop": "for (;;) await null;",
    "regex blow-up": '/(a+)+$/.test("a".repeat(60) + "!");',
    "slow built-in": '"a".repeat(4e6).indexOf("a".repeat(1e5) + "b");',
    "logging loop": 'for (;;) console.log("again");',
}
OTHER = {
    "growing array": ('const all = []; for (;;) all.push("x".repeat(999).toUpperCase());', "memory_limit"),
    "many objects": ("const all = []; for (;;) all.push({ n: all.length });", "memory_limit"),
    "huge typed array": ("new Uint8Array(5e8).fill(1);", "memory_limit"),
    "deep recursion": ("const down = (n) => down(n + 1) + 1; down(0);", "stack_limit"),
    "deep JSON": ('JSON.parse("[".repeat(1e6));', "stack_limit"),
    "large response": ("return new Response(new Uint8Array(2 ** 20 + 1));", "size_limit"),
    "huge response": ("return new Response(new Uint8Array(2 ** 22));", "size_limit"),
    "operations": ("for (;;) setTimeout(() => {}, 1);", "call_limit"),
}
RUNAWAYS = {name: (code, "time_limit") for name, code in SLOW.items()} | OTHER


@pytest.mark.parametrize(("code", "error"), RUNAWAYS.values(), ids=RUNAWAYS)
async def test_a_runaway_ends_with_a_clear_error_and_the_next_request_is_served(store, limit, code, error):
    await publish(store, f'if (request.params["*"]) {{ {code} }} return new Response("fine");', env="prod")
    limit(cpu_seconds=0.15 if error == "time_limit" else 10)
    response = await store.page("/fn/s/go")
    assert (response.status_code, response.json()["error"]) == (500, error)
    logs = await store.ok("readServiceLogs", {"id": "s"}, env="prod")
    assert logs["lines"][-1]["text"] == response.json()["message"]
    limit(cpu_seconds=10)
    assert (await store.page("/fn/s")).text == "fine"


@pytest.mark.parametrize("code", [SLOW[name] for name in ("endless loop", "promise loop", "regex blow-up")])
async def test_pages_are_served_while_code_computes(store, upstream, code):

    await publish(store, f'await fetch("{upstream.url}"); {code}', egress=[upstream.host])
    backend = store.backend
    platform, view = (
        Platform(backend.signer, backend.hosts, backend.fetcher),
        View(backend.documents, Space("plain", "demo")),
    )
    computing = asyncio.create_task(run_service(platform, view, "s", ServiceRequest("store", "GET", "/")))
    await until(lambda: upstream.seen)
    for _ in range(5):
        assert (await store.page("/")).status_code == 200
    assert not computing.done()
    computing.cancel()
    await asyncio.wait([computing])


async def test_waiting_has_a_limit_and_so_has_the_top_level(store, limit):
    await publish(store, "await new Promise((resolve) => setTimeout(resolve, 1e9));")
    limit(seconds=0.2)
    assert "did not answer within its time limit" in (await call(store))["message"]
    limit(seconds=50, cpu_seconds=0.1)
    checked = await store.ok("writeService", {"id": "s", "code": "for (;;);" + handler("")})
    assert "computed for longer" in checked["errors"][0]["message"]


@pytest.mark.parametrize(
    ("code", "error", "said"),
    [
        ("await new Promise(() => {});", "no_response", "nothing will settle"),
        ("return { status: 200 };", "no_response", "must return a Response"),
        ("return new Response({ a: 1 });", "exception", "Response.json"),
        ('return Response.redirect("/", 200);', "exception", "not a redirect"),
        ('return new Response("", { headers: { a: "b\\r\\nc: d" } });', "exception", "line break"),
        ('return Object.assign(new Response(""), { status: 101 });', "no_response", "status"),
        ('return Object.assign(new Response(""), { headers: [["a", "b\\nc"]] });', "no_response", "headers"),
        ('throw "\\ud800 text";', "exception", "? text"),
        ("await eval('import(\"os\")');", "import", 'cannot import "os"'),
    ],
)
async def test_a_wrong_answer_is_explained(store, code, error, said):
    await publish(store, code)
    result = await call(store)
    assert (result["error"], said in result["message"]) == (error, True), result


async def test_the_log_is_capped_and_names_dropped_work(store):
    await publish(store, 'for (let n = 0; n < 500; n++) console.log(n); return new Response("");')
    logs = (await call(store))["logs"]
    assert (len(logs), "log is full" in logs[-1]["text"]) == (101, True)
    await publish(
        store, 'for (let n = 0; n < 50; n++) console.log("x".repeat(9e3)); return new Response("");'
    )
    assert sum(len(line["text"]) for line in (await call(store))["logs"]) < 16_100
    await publish(store, 'env.state.put("a", 1); return new Response("");')
    assert "state.put. Await it" in (await call(store))["logs"][0]["text"]


async def test_no_request_sees_anothers_globals_or_anything_of_the_host(store):
    look = """
        const seen = [globalThis.left, [].left, typeof host, typeof tell, typeof std, typeof os, typeof process];
        globalThis.left = Array.prototype.left = 1;
        return Response.json([seen, Math.random(), crypto.randomUUID()]);"""
    await publish(store, look)
    first, second = [(await call(store))["body"] for _ in range(2)]
    assert first[0] == second[0] == [None, None, *["undefined"] * 5]
    assert (first[1] != second[1], first[2] != second[2]) == (True, True)


@on_both_back_ends
async def test_state_belongs_to_one_service_in_one_environment_of_one_store(store):
    await store.api("/project/stores/create", storeId="other")
    places = [(store, "s", "demo"), (store, "t", "demo"), (store, "s", "prod")]
    places.append((replace(store, store="other"), "s", "demo"))
    for install, service, env in places:
        await publish(install, 'return Response.json(await env.state.increment("../a/b"));', service, env)
        assert [(await call(install, service, env))["body"] for _ in range(2)] == [1, 2]


async def test_a_busy_store_queues_then_refuses_and_holds_up_no_other(store, upstream, monkeypatch):
    monkeypatch.setattr(slots, "WAITING_PER_STORE", 1)
    monkeypatch.setattr(slots, "WAIT_SECONDS", 50)
    await store.api("/project/stores/create", storeId="other")
    await publish(store, f'return fetch("{upstream.url}/hold");', env="prod", egress=[upstream.host])
    visits = [asyncio.create_task(store.page("/fn/s")) for _ in range(6)]
    refused = await next(asyncio.as_completed(visits))
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    await until(lambda: len(upstream.seen) == 4)
    assert await evaluated(replace(store, store="other"), "1 + 1") == 2
    assert len(upstream.seen) == 4
    upstream.release.set()
    assert sorted(visit.status_code for visit in await asyncio.gather(*visits)) == [200] * 5 + [503]


def test_the_sandbox_is_not_imported_until_a_service_runs():
    modules = "web.site.app, storewright.web.admin.app, storewright.ai.tools.registry, storewright.cli.main"
    sandbox = ("wasmtime", "storewright.core.services.sandbox")
    loaded = f"[name for name in sys.modules if name.startswith({sandbox})]"
    script = f"import sys, storewright.{modules}; print({loaded})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
