"""A page in a look reaches its own site and nothing else, has no effect, and can spoil only its own look."""

import asyncio
import os
import signal
import socket
from contextlib import suppress

import pytest

from storewright.core.looks import line
from storewright.core.looks.routes import whole_page
from storewright.core.owned import records_of
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.web.browser import pool
from tests.support import services
from tests.support.looking import failed_look, look, messages, needs_chromium, put_page

pytestmark = needs_chromium
# The page adds this once it has tried everything, and the click waits for it.
WHEN_DONE = [{"do": "click", "target": "#done"}]
DONE = """document.body.insertAdjacentHTML("afterbegin", "<button id=done>Done</button>")"""


class Listener:
    """A loopback port of the test's own, for TCP and UDP."""

    def __init__(self):
        self.tcp = socket.create_server(("127.0.0.1", 0))
        self.port = self.tcp.getsockname()[1]
        self.udp = socket.socket(type=socket.SOCK_DGRAM)
        self.udp.bind(("127.0.0.1", self.port))
        self.tcp.setblocking(False)
        self.udp.setblocking(False)

    def was_reached(self):
        for receive in (self.tcp.accept, lambda: self.udp.recv(1)):
            with suppress(BlockingIOError):
                receive()
                return True
        return False


@pytest.fixture
def listen():
    made = []

    def listener():
        made.append(Listener())
        return made[-1]

    yield listener
    for each in made:
        each.tcp.close()
        each.udp.close()


def worker(kind, code):
    return f"new {kind}(URL.createObjectURL(new Blob([`{code}`], {{type: 'text/javascript'}})))"


WAYS_OUT = {
    "fetch": "fetch('http://HOST/')",
    "fetch by name": "fetch('http://localhost:PORT/')",
    "https": "fetch('https://HOST/')",
    "image": "new Image().src = 'http://HOST/a.png'",
    "beacon": "navigator.sendBeacon('http://HOST/', 'a')",
    "events": "new EventSource('http://HOST/')",
    "frame": "document.body.append(Object.assign(document.createElement('iframe'), {src: 'http://HOST/'}))",
    "window": "open('http://HOST/')",
    "redirect": "fetch('/fn/s/away?HOST')",
    "websocket": "new WebSocket('ws://HOST/')",
    "worker": worker("Worker", "fetch('http://HOST/')"),
    "worker's websocket": worker("Worker", "new WebSocket('ws://HOST/')"),
    "shared worker": worker("SharedWorker", "fetch('http://HOST/')"),
    "service worker": "navigator.serviceWorker.register('/fn/s/worker.js?HOST')",
}
UNNAMED_WAYS_OUT = {
    "stun": "call({urls: 'stun:HOST'})",
    "turn": "call({urls: ['turn:HOST', 'turn:HOST?transport=tcp'], username: 'a', credential: 'b'})",
    "webtransport": "new WebTransport('https://HOST/').ready",
    "preconnect": "document.head.insertAdjacentHTML('beforeend', '<link rel=preconnect href=http://HOST>')",
}
CALL = """const call = async (server) => {
  const peer = new RTCPeerConnection({iceServers: [server]});
  peer.createDataChannel('a');
  await peer.setLocalDescription(await peer.createOffer());
};"""
HELPER = """const to = `http://${new URL(request.url).search.slice(1)}/`;
if (request.url.includes("away")) return new Response(null, {status: 302, headers: {location: to}});
return new Response(`fetch("${to}")`, {headers: {"content-type": "text/javascript"}});"""


async def try_ways(store, listen, ways):
    listeners = {name: listen() for name in ways}
    tries = [
        code.replace("HOST", "127.0.0.1:PORT").replace("PORT", str(listeners[name].port))
        for name, code in ways.items()
    ]
    script = CALL + "".join(f"(async () => await ({code}))().catch(() => 0);" for code in tries)
    address = await put_page(
        store, f"<script>{script} setTimeout(() => {DONE}, 1500)</script>", f"p{len(tries)}"
    )
    seen = await look(store, address, actions=WHEN_DONE)
    assert [name for name, each in listeners.items() if each.was_reached()] == []
    return listeners, " ".join(messages(seen, "not_loaded"))


async def test_no_way_out_reaches_another_port_and_each_is_reported(store, listen):
    await services.publish(store, HELPER)
    ways = list(WAYS_OUT.items())
    # A look lists ten hosts.
    for some in (dict(ways[:8]), dict(ways[8:])):
        listeners, reported = await try_ways(store, listen, some)
        assert [name for name, each in listeners.items() if f":{each.port}" not in reported] == []
    _, reported = await try_ways(store, listen, UNNAMED_WAYS_OUT)
    assert "WebRTC" in reported

    away = listen()
    refusal = await failed_look(store, f"/fn/s/away?127.0.0.1:{away.port}")
    assert f"127.0.0.1:{away.port}" in refusal["message"]
    assert not away.was_reached()


async def test_a_page_reads_its_own_site_by_any_of_its_names_and_no_other_store_or_function(store):
    await store.api("/project/stores/create", storeId="other", sample=True)
    port = store.site_url.rpartition(":")[2]
    urls = [
        f"http://plain.localhost:{port}/robots.txt",
        f"http://other.localhost:{port}/robots.txt",
        f"{store.url}/health",
    ]
    script = f"""Promise.allSettled({urls}.map((url) => fetch(url, {{mode: "no-cors"}})))
      .then((all) => {{ document.title = all.map((each) => each.status).join(); {DONE} }})"""
    seen = await look(store, await put_page(store, f"<script>{script}</script>"), actions=WHEN_DONE)
    assert seen["title"] == "fulfilled,rejected,rejected"
    assert len(messages(seen, "not_loaded")) == 2


async def test_a_link_that_leads_away_leaves_the_page_where_it_is(store, listen):
    away = listen()
    links = f'<a id="away" href="https://127.0.0.1:{away.port}/shop">Away</a>'
    seen = await look(store, await put_page(store, links), actions=[{"do": "click", "target": "#away"}])
    assert (seen["address"], away.was_reached()) == ("/trial", False)
    assert f"https://127.0.0.1:{away.port}/shop" in messages(seen, "not_loaded")[0]


async def test_each_look_begins_with_nothing_kept(store):
    script = """document.title = `[${document.cookie}|${localStorage.getItem("a")}]`;
      document.cookie = "a=1; max-age=600"; localStorage.setItem("a", 1);"""
    address = await put_page(store, f"<script>{script}</script>")
    assert [(await look(store, address))["title"] for _ in range(2)] == ["[|null]"] * 2


async def test_an_endless_script_costs_its_own_look_and_not_the_one_beside_it(store, monkeypatch):
    endless = await put_page(store, "<script>for (;;);</script>", "endless")
    plain = await put_page(store, "<p>Fine</p>")
    await look(store, plain)
    with monkeypatch.context() as hurried:
        hurried.setattr(pool, "LOOK_SECONDS", 3)
        failing = asyncio.create_task(failed_look(store, endless))
        while store.backend.browser._idle:
            await asyncio.sleep(0.01)
    beside = await look(store, plain)
    refusal = await failing
    assert "never end" in refusal["message"]
    assert beside["status"] == (await look(store, plain))["status"] == 200


async def test_a_page_that_takes_too_much_memory_is_closed(store, monkeypatch):
    script = "const all = []; while (all.length < 16) all.push(new Uint8Array(5e7).fill(1)); for (;;);"
    hungry = await put_page(store, f"<script>{script}</script>")
    monkeypatch.setattr(pool, "MAX_MEMORY_BYTES", 600 * 2**20)
    assert "600 MiB" in (await failed_look(store, hungry))["message"]
    assert (await look(store, "/robots.txt", checks=False))["status"] == 200


async def test_a_browser_that_dies_costs_one_look(store):
    plain = await put_page(store, "<p>Fine</p>")
    endless = await put_page(store, "<script>for (;;);</script>", "endless")
    await look(store, plain)
    browsers = store.backend.browser
    (ready,) = browsers._idle
    looking = asyncio.create_task(failed_look(store, endless))
    while browsers._idle:
        await asyncio.sleep(0.01)
    for process_id in await ready.chromium.process_ids():
        with suppress(ProcessLookupError):
            os.kill(process_id, signal.SIGKILL)
    assert (await looking)["error"] == "unavailable"
    assert (await look(store, plain))["status"] == 200


async def test_looks_past_the_queue_are_refused_at_once(store, monkeypatch):
    monkeypatch.setattr(pool, "MAX_WAITING", 0)
    monkeypatch.setattr(pool, "LOOKS_AT_ONCE", 1)
    body = {"storeId": store.store, "address": await put_page(store, "<p>Fine</p>")}
    answers = await asyncio.gather(*(store.send("POST", "/project/look", body) for _ in range(3)))
    assert sorted(answer.json().get("error", "") for answer in answers) == ["", "busy", "busy"]


async def test_one_stores_endless_pages_leave_a_browser_for_another_store(store, monkeypatch):
    monkeypatch.setattr(line, "MAX_WAITING", 2)
    # However slow the machine, no look ends by itself.
    monkeypatch.setattr(pool, "LOOK_SECONDS", 300)
    monkeypatch.setattr(line, "WAITING_SECONDS", 300)
    monkeypatch.setattr(line, "HELD_SECONDS", 300)
    await store.api("/project/stores/create", storeId="other", starter="bare")
    endless = await put_page(store, "<script>for (;;);</script>", "endless")
    looks = [
        asyncio.create_task(whole_page(store.backend.own_call, Space("plain", "demo"), endless))
        for _ in range(5)
    ]
    try:
        with pytest.raises(ApiError, match="This store has too many looks"):
            await next(asyncio.as_completed(looks))
        assert (await look(store, "/robots.txt", storeId="other", checks=False))["status"] == 200
        assert sum(each.done() for each in looks) == 1
    finally:
        for each in looks:
            each.cancel()
        await asyncio.gather(*looks, return_exceptions=True)
    assert await records_of(store.backend.documents, "lookLines", "plain") == []
