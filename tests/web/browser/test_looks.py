"""A look through the route: in this process, and through a browser function of its own."""

import asyncio
import json
import threading
from contextlib import aclosing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from storewright.core.looks.routes import whole_page
from storewright.core.space import Space
from storewright.web.backend import Backend
from storewright.web.settings import Settings
from storewright.web.site import app as site
from tests.support.command import Command
from tests.support.emulator import free_port
from tests.support.install import OWNER, SECRETS, running_install
from tests.support.looking import failed_look, look, messages, needs_chromium, picture_of, put_page
from tests.support.processes import running_function

RED = '<div style="position:fixed;inset:0;z-index:99999;background:#f00"></div>'


def is_red(seen):
    red, green, _ = picture_of(seen).getpixel((50, 50))
    return red > 240 and green < 15


@needs_chromium
async def test_it_shows_the_working_copy_the_live_site_or_a_proposal(store):
    address = await put_page(store, RED)
    link = await store.api("/project/links/create")
    assert is_red(await look(store, address))
    assert (await look(store, address, env="prod"))["status"] == 404
    assert is_red(await look(store, address, proposed=link["linkId"]))
    assert (await failed_look(store, proposed="rel_none"))["error"] == "not_found"
    assert is_red(await whole_page(store.backend.own_call, Space("plain", "demo"), address))


@needs_chromium
async def test_the_cart_can_be_tried_and_a_form_is_not_sent(shop):
    add = [{"do": "click", "target": 'form[action="/cart"] button:not([type=button])'}]
    sku = (await shop.values("en/products/morning-mug"))["variants"][0]["sku"]
    inputs = '<input type="hidden" name="product" value="morning-mug">'
    inputs += f'<input type="hidden" name="sku" value="{sku}">'
    buying = await put_page(shop, f'<form method="post" action="/cart">{inputs}<button>Add</button></form>')
    cart = await look(shop, buying, actions=add)
    assert (cart["address"], messages(cart, "not_sent"), messages(cart, "not_loaded")) == ("/cart", [], [])

    form = '<form method="post" action="/contact"><button id="send">Go</button></form>'
    sent = await look(shop, await put_page(shop, form, "form"), actions=[{"do": "click", "target": "#send"}])
    assert sent["address"] == "/form"
    assert [message.split(" was ")[0] for message in messages(sent, "not_sent")] == ["POST /contact"]


@needs_chromium
async def test_the_sites_own_https_addresses_are_answered_by_the_site(storage_env):
    env = storage_env | {"STOREWRIGHT_SITE_URL": "https://shop.invalid", "STOREWRIGHT_DEFAULT_STORE": "plain"}
    async with running_install(env, store="plain") as store:
        await store.write("en/pages/next", {"title": "Next"})
        script = """fetch("https://shop.invalid/next").then((answer) => answer.ok && document.body
          .insertAdjacentHTML("afterbegin", '<a id="on" href="https://shop.invalid/next">On</a>'))"""
        address = await put_page(store, f"<script>{script}</script>")
        seen = await look(store, address, actions=[{"do": "click", "target": "#on"}])
        assert (seen["address"], messages(seen, "not_loaded")) == ("/next", [])


async def test_with_no_browser_all_else_works_and_each_says_how_to_get_one(storage_env, tmp_path):
    async with running_install(storage_env | {"STOREWRIGHT_BROWSER": str(tmp_path / "none")}) as shop:
        status = await shop.api("/project/browser")
        assert (status["isAvailable"], "Install Chrome" in status["advice"]) == (False, True)
        assert await failed_look(shop) == {"error": "unavailable", "message": status["advice"]}
        await shop.api("/admin/tick")
        run = Command(tmp_path, {"STOREWRIGHT_URL": shop.url, "STOREWRIGHT_TOKEN": OWNER})
        assert f"note  {status['advice']}" in await asyncio.to_thread(run, "doctor")


@needs_chromium
async def test_the_function_looks_with_no_key_and_the_doctor_minds_that_it_is_open(storage_env, tmp_path):
    port = free_port()
    env = storage_env | {"STOREWRIGHT_BROWSER_URL": f"http://127.0.0.1:{port}"}
    async with running_install(env, store="plain") as store:
        own = dict.fromkeys(SECRETS, "") | {"STOREWRIGHT_SITE_URL": store.site_url}
        with running_function("browser", own, port=port):
            assert is_red(await look(store, await put_page(store, RED)))
            missing = await failed_look(store, "/trial", element="#none")
            assert missing["error"] in ("invalid", "not_found")
            await store.api("/admin/tick")
            run = Command(tmp_path, {"STOREWRIGHT_URL": store.url, "STOREWRIGHT_TOKEN": OWNER})
            said = await asyncio.to_thread(run, "doctor")
        assert "ok    browser, a look" in said
        assert "note  The browser function answers a caller with no identity" in said
        assert (await failed_look(store))["error"] == "unavailable"


@contextmanager
def cloud_run(answer):
    """Stands in for the metadata server, and for the door that Cloud Run keeps before a function."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            audience = f"audience=http%3A%2F%2F127.0.0.1%3A{self.server.server_port}"
            is_right = self.headers["Metadata-Flavor"] == "Google" and self.path.endswith(
                f"/identity?{audience}"
            )
            self.send(200 if is_right else 403, "text/plain", "an-id-token")

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            if self.headers["Authorization"] == "Bearer an-id-token":
                self.send(200, "application/json", json.dumps(answer))
            else:
                self.send(403, "text/html", "Forbidden")

        def send(self, status, media_type, text):
            self.send_response(status)
            self.send_header("Content-Type", media_type)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


async def test_on_cloud_run_a_look_carries_the_accounts_id_token(storage_env):
    picture = {"mimeType": "image/png", "data": "", "width": 1, "height": 1}
    seen = {
        "address": "/",
        "status": 200,
        "title": "",
        "picture": picture,
        "part": 1,
        "parts": 1,
        "findings": [],
    }
    with cloud_run(seen) as host:
        env = storage_env | {"STOREWRIGHT_BROWSER_URL": f"http://{host}", "GCE_METADATA_HOST": host}
        async with running_install(env | {"K_SERVICE": "admin"}, store="plain") as store:
            assert await look(store) == seen
        async with running_install(env, store=None) as elsewhere:
            assert "may not call" in (await failed_look(elsewhere, storeId="plain"))["message"]


async def test_the_site_shows_a_proposal_without_the_operators_token(store):
    await store.write("en/pages/linked", {"title": "Linked"})
    link = await store.api("/project/links/create")
    backend = Backend(Settings(store.backend.settings.env | {"STOREWRIGHT_OWNER_TOKEN": ""}))
    async with aclosing(backend), httpx.AsyncClient(transport=httpx.ASGITransport(site.app(backend))) as http:
        assert "Linked" in (await http.get(link["url"])).text
