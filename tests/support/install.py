"""A whole install on loopback, driven over HTTP as its users drive it."""

import json
import os
import socket
import ssl
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field

import httpx

from storewright.web.backend import Backend
from storewright.web.settings import Settings
from storewright.web.together import Together

# Also for the benchmarks and evals, which run without pytest: no library may probe a metadata address.
os.environ["NO_GCE_CHECK"] = "true"

OWNER = "the-operators-token-in-tests"
SECRETS = {"STOREWRIGHT_OWNER_TOKEN": OWNER, "STOREWRIGHT_SECRET_KEY": "the-signing-key-in-tests"}
# Loading the certificate bundle for every client would be most of a test's time.
_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def http_client():
    return httpx.AsyncClient(timeout=60, verify=_TLS)


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


@dataclass
class Stream:
    """The events of one response."""

    ids: list = field(default_factory=list)
    events: list = field(default_factory=list)

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]

    @property
    def session_id(self):
        return self.events[0]["sessionId"]

    @property
    def ending(self):
        assert self.of("done") + self.of("error") == self.events[-1:]
        return self.events[-1]

    @property
    def card(self):
        (card,) = self.of("interactive")
        return card

    @property
    def text(self):
        return "".join(event["text"] for event in self.of("text"))

    @property
    def tools(self):
        return [(event["name"], event["status"]) for event in self.of("tool") if event["status"] != "start"]


async def frames(response):
    assert response.status_code == 200, await response.aread()
    rest = b""
    async for chunk in response.aiter_bytes():
        *whole, rest = (rest + chunk).split(b"\n\n")
        for frame in whole:
            if not frame.startswith(b":"):
                id_line, data_line = frame.split(b"\n")
                yield int(id_line.removeprefix(b"id: ")), json.loads(data_line.removeprefix(b"data: "))


@dataclass
class Install:
    http: httpx.AsyncClient
    url: str
    site_url: str = ""
    backend: Backend | None = None
    store: str = "sample"

    async def send(self, method, path, body=None, token=OWNER, **options):
        content = None if body is None else json.dumps(body)
        headers = bearer(token) | options.pop("headers", {})
        return await self.http.request(method, self.url + path, content=content, headers=headers, **options)

    async def api(self, route, /, token=OWNER, **body):
        response = await self.send("POST", route, {"storeId": self.store, **body}, token)
        assert response.status_code == 200, response.text
        return response.json()

    async def tool(self, name, args=None, **options):
        """The tool's result, ok or not. Options are the request's: env, token, changeId, idempotencyKey."""
        return await self.api(f"/admin/tools/{name}", args=args, **options)

    async def ok(self, name, args=None, **options):
        result = await self.tool(name, args, **options)
        assert result["ok"], result
        return result

    async def refused(self, code, name, args=None, **options):
        """The message of a call that must fail with this code."""
        result = await self.tool(name, args, **options)
        assert (result["ok"], result.get("error")) == (False, code), result
        return result["message"]

    async def write(self, path, values, rev=None, **options):
        return await self.ok("updateStoreDocument", {"path": path, "values": values, "rev": rev}, **options)

    async def values(self, path, env="demo"):
        response = await self.send("POST", "/admin/read", {"storeId": self.store, "env": env, "path": path})
        assert response.status_code in (200, 404), response.text
        return response.json().get("values")

    async def token(self, role, subject=None, **grant):
        return (await self.api("/admin/tokens", subject=subject or f"the-{role}", role=role, **grant))[
            "token"
        ]

    async def everything(self, env="demo", collections=("pages", "articles", "products", "team", "notes")):
        """Every document's values, by path."""
        root = await self.values(f"store/{self.store}", env)
        folders = ["setup", "schemas", "elements", "templates/web", "templates/store", "files"]
        folders += [f"{locale}/{collection}" for locale in root["locales"] for collection in collections]
        found = {"store": root}
        for folder in folders:
            cursor = None
            while True:
                page = await self.api("/admin/list", path=folder, env=env, limit=200, cursor=cursor)
                found |= {document["path"]: document["values"] for document in page["documents"]}
                if not (cursor := page.get("cursor")):
                    break
        return found

    async def page(self, address, host=None, **headers):
        """As a visitor gets it."""
        host = host or f"{self.store}.localhost"
        return await self.http.get(self.site_url + address, headers={"Host": host, **headers})

    @asynccontextmanager
    async def open_turn(self, message=None, token=OWNER, env="demo", **body):
        body = {"storeId": self.store, "mode": "code", "message": message, **body}
        async with (
            self.http.stream("POST", f"{self.url}/agent/{env}", json=body, headers=bearer(token)) as response,
            aclosing(frames(response)) as events,
        ):
            yield events

    async def turn(self, message=None, **body):
        async with self.open_turn(message, **body) as events:
            return await collect(events)

    async def events(self, session_id, after=None, token=OWNER):
        headers = bearer(token) | ({"Last-Event-ID": str(after)} if after else {})
        url = f"{self.url}/agent/demo/sessions/{session_id}/events"
        async with self.http.stream("GET", url, headers=headers) as response:
            return Stream() if response.status_code == 204 else await collect(frames(response))


async def collect(events):
    stream = Stream()
    async for event_id, event in events:
        stream.ids.append(event_id)
        stream.events.append(event)
    return stream


@asynccontextmanager
async def running_install(env, documents=None, store="sample"):
    """`store` is "sample", another id for a bare store in en and fr, or None to create none."""
    api_socket, site_socket = (socket.create_server(("127.0.0.1", 0)) for _ in range(2))
    url, site_url = (f"http://127.0.0.1:{each.getsockname()[1]}" for each in (api_socket, site_socket))
    urls = {
        "STOREWRIGHT_ADMIN_URL": url,
        "STOREWRIGHT_SITE_URL": site_url,
        "STOREWRIGHT_SITE_DOMAIN": "localhost",
    }
    urls |= {f"STOREWRIGHT_{name}_URL": url for name in ("AGENT", "MCP", "UPLOADS")}
    backend = Backend(Settings(SECRETS | urls | env), documents)
    async with aclosing(backend), Together(backend, api_socket, site_socket), http_client() as http:
        install = Install(http, url, site_url, backend, store or "sample")
        if store:
            start = {"sample": True} if store == "sample" else {"starter": "bare"}
            await install.api("/project/stores/create", locales=["en", "fr"], **start)
        yield install
