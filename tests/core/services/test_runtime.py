import asyncio
import json
import shutil
import subprocess

import pytest

from storewright.api.shapes import Shape
from storewright.core.services import state
from storewright.core.services.operations import operation
from storewright.core.services.running import Platform, ServiceRequest, run_service
from storewright.core.space import Space, View
from tests.support.marks import on_both_back_ends
from tests.support.services import call, evaluated, publish
from tests.support.waiting import until

URLS = [
    'HTTPS://Me@Example.COM:443/a/./b/../c d/é?q=é "x"&r=a+b%zz#f g',
    *("", "?x", "#y", "..", "../../../z/", "/a//b/%2E%2e/c", "//other.example:80", "g;x?y/../z", "\\a\\b"),
    *(
        "http://[::1]:8080/",
        "http://h:080",
        "https:path",
        "mailto:a@b.example",
        "http://",
        "http://h:99999",
        "http://a b/",
    ),
]
EXPRESSIONS = [
    *(
        f"""{{ const url = new URL({json.dumps(text)}, "https://base.example/one/two?q#h");
        return [url.href, url.origin, url.host, url.pathname, url.search, url.hash, [...url.searchParams]]; }}"""
        for text in URLS
    ),
    'new URL("/relative")',
    '{ const url = new URL("https://a.example/?b=1&a=2&b=3"); url.searchParams.set("b", "é &~*"); url.searchParams.sort(); url.pathname = "x y"; return url; }',
    '{ const url = new URL("https://a.example/?b=1"); url.search = "c=2"; url.searchParams.append("d", 3); return [url, url.searchParams.has("b")]; }',
    'String(new URLSearchParams({ "a[0]": "x=y", b: "😀" }))',
    '[...new URLSearchParams("?a&=b&&c==d&e=%F0%9F%98%80%FF")]',
    '[...new Headers([["B", " 1 "], ["a", 2], ["b", 3], ["Set-Cookie", "x"], ["set-cookie", "y"]])]',
    'new Headers({ "a b": 1 })',
    '[...new TextEncoder().encode("aé😀\\ud800")]',
    'new TextDecoder().decode(new TextEncoder().encode("\\ufeff" + "é😀\\0".repeat(400)))',
    "new TextDecoder().decode(new Uint8Array([0, 97, 255, 195, 98, 240, 159]).subarray(1))",
    'new TextDecoder("utf-8", { fatal: true }).decode(new Uint8Array([255]))',
    "{ const answer = Response.json({ a: 1 }, { status: 404 }); return [answer.ok, [...answer.headers], await answer.clone().json()]; }",
    'new Response("", { status: 99 })',
    'new Request("https://a.example", { body: "x" })',
    '{ const sent = new Request(new Request("https://a.example", { method: "post", body: new URLSearchParams("a=é") })); return [sent.url, sent.method, [...sent.headers], (await sent.formData()).get("a")]; }',
    '[...new Uint8Array(await crypto.subtle.digest("sha-256", new Uint16Array([1, 2, 3]).subarray(1)))]',
    "/^[\\da-f]{8}-[\\da-f]{4}-4[\\da-f]{3}-[89ab][\\da-f]{3}-[\\da-f]{12}$/.test(crypto.randomUUID())",
    "new Promise((resolve) => { clearTimeout(setTimeout(resolve, 0, 1)); setTimeout(resolve, 2, 2); })",
]


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
async def test_the_web_apis_answer_as_nodes_do(store):
    cases = ",\n".join(f"async () => {expression}" for expression in EXPRESSIONS)
    every = f"Promise.all([{cases}].map((run) => run().catch((error) => error.name)))"
    script = f"{every}.then((all) => console.log(JSON.stringify(all)))"
    expected = json.loads(subprocess.check_output(["node", "-e", script]))
    found = await evaluated(store, every)
    assert dict(zip(EXPRESSIONS, found, strict=True)) == dict(zip(EXPRESSIONS, expected, strict=True))


async def test_content_is_what_a_visitor_could_see(store):
    for name, values in {"a": {"n": 2}, "b": {"n": 1}, "hidden": {"n": 3, "status": "draft"}}.items():
        await store.write(f"en/notes/{name}", {"title": name, **values})
    reading = """Promise.all([
        ...["en/notes/a", "fr/notes/a", "en/notes/hidden", "en/notes/late"].map((path) => env.content.get(path).then((values) => values?.title)),
        env.content.list("en/notes", { orderBy: "n", where: { n: { ">": 0 } } }).then((all) => all.map(({ id }) => id)),
        ...["customers/orders/1", "services/s", "setup/commerce", "store/other/en/notes/a"].map((path) => env.content.get(path).catch((error) => error.code)),
        ...["customers/orders", "services", "templates/web"].map((path) => env.content.list(path).catch((error) => error.code)),
    ])"""
    expected = ["a", "a", None, None, ["b", "a"], *["forbidden"] * 7]
    assert await evaluated(store, reading) == expected
    await store.ok("publishSite")
    await store.write("en/notes/late", {"title": "late", "n": 4})
    assert (await store.page("/fn/s")).json() == expected


@on_both_back_ends
async def test_state_keeps_values_within_its_limits(store, monkeypatch):
    monkeypatch.setattr(state, "MAX_KEYS", 2)
    steps = [
        ('get("a")', None),
        ('put("a", { list: [null, "é"] })', None),
        ('add("a", 2)', False),
        ('get("a")', {"list": [None, "é"]}),
        ('increment("a")', "invalid"),
        ('put("b", "x".repeat(17000))', "too_large"),
        ('put("", 1)', "invalid"),
        ('put("\\ud800", 1)', "invalid"),
        ('increment("__b__", 5)', 5),
        ('add("c", 1)', "too_large"),
        ('delete("a")', None),
        ('add("c", 0)', True),
    ]
    calls = ", ".join(f"env.state.{step}.catch((error) => error.code)" for step, _ in steps)
    assert await evaluated(store, f"Promise.all([{calls}])") == [result for _, result in steps]


@on_both_back_ends
async def test_state_is_atomic_and_expires(store):
    await publish(
        store, 'return Response.json([await env.state.add("once", 1), await env.state.increment("n")]);'
    )
    results = await asyncio.gather(*(call(store) for _ in range(6)))
    added, counts = zip(*(result["body"] for result in results), strict=True)
    assert (added.count(True), sorted(counts)) == (1, [1, 2, 3, 4, 5, 6])
    await publish(store, 'return Response.json(await env.state.add("brief", 1, { ttl: 0.05 }));')

    async def is_new():
        return (await call(store))["body"]

    assert await is_new()
    await until(is_new)


async def test_the_stores_own_code_runs_a_route_with_a_binding_of_its_own(store):
    class Paid(Shape):
        order_id: str

    paid = []

    async def mark_paid(args):
        paid.append(args.order_id)
        return "marked"

    await publish(
        store, "return Response.json([env.caller, await env.orders.markPaid((await request.json()).id)]);"
    )
    backend = store.backend
    response = await run_service(
        Platform(backend.signer, backend.hosts, backend.fetcher),
        View(backend.documents, Space("plain", "demo")),
        "s",
        ServiceRequest("store", "POST", "/pay", body=b'{"id": "o1"}'),
        {"orders.markPaid": operation(Paid, mark_paid)},
    )
    assert (json.loads(response.body), paid) == (["store", "marked"], ["o1"])
    assert (await call(store, method="POST", body={"id": "o2"}))["error"] == "exception"
