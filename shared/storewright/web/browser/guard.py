"""The one way out of a look: a proxy that answers from the store's own site, and refuses all else.

A proxy sees what Playwright's routing does not: redirects, workers, WebSockets and preconnections.
"""

import asyncio
import logging
import re
import secrets
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit

import h11
import httpx

from storewright.api.contracts.look_transport import PASS_HEADER, REFUSED_HEADER, SITE_PREFIX
from storewright.frozen import frozen
from storewright.web.browser.refusals import Refusals

MAX_REQUESTS = 1000
MAX_BYTES = 100 * 2**20
_MAX_BODY_BYTES = 2**20
_RANGE_BYTES = 2 * 2**20
_MAX_CONNECTIONS = 64
_PASSED_ON = (
    "accept",
    "accept-language",
    "content-type",
    "cookie",
    "range",
    "user-agent",
    "x-requested-with",
)
_FRAMING = ("connection", "keep-alive", "content-length", "content-encoding", "transfer-encoding")
# The browser's own services, such as autofill, call these. Playwright reports a page's calls to them.
_BROWSER_MAKERS = (".googleapis.com", ".google.com", ".gstatic.com", ".microsoft.com", ".bing.com")
_log = logging.getLogger(__name__)


@frozen
class Answer:
    status: int
    headers: list[tuple[str, str]]
    body: bytes = b""


class Guard:
    def __init__(self, site: httpx.AsyncClient) -> None:
        # Nobody else on this machine can guess it. Chromium trusts such a name as it does HTTPS.
        self.origin = f"http://{secrets.token_hex(12)}.localhost"
        self.public_origins: frozenset[str] = frozenset()
        self.refusals = Refusals()
        self._site = site
        self._pass = ""
        self._server: asyncio.Server | None = None
        self._requests = 0
        self._bytes = 0
        self._connections: set[asyncio.Task[None]] = set()

    def address_of(self, url: str) -> str | None:
        """The path and query, if the URL is of the store's own site."""
        for origin in (self.origin, *self.public_origins):
            if url == origin or url.startswith(f"{origin}/"):
                return url.removeprefix(origin) or "/"
        return None

    async def listen(self) -> str:
        """Gives the proxy's URL."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        return f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def admit(self, site_pass: str, public_origins: Iterable[str]) -> None:
        """Opens the way to one view of one store."""
        self._pass = site_pass
        self.public_origins = frozenset(public_origins)

    def close(self) -> None:
        if self._server:
            self._server.close()
        for connection in self._connections:
            connection.cancel()

    async def ask_site(
        self, method: str, address: str, headers: dict[str, str], body: bytes
    ) -> Answer | None:
        """None where the page gets no answer."""
        self._requests += 1
        if self._requests > MAX_REQUESTS or self._bytes > MAX_BYTES:
            self.refusals.note_excess(MAX_REQUESTS, MAX_BYTES)
            return None
        sent = {name: headers[name].encode("latin-1", "replace") for name in _PASSED_ON if name in headers}
        sent |= {PASS_HEADER: self._pass.encode(), "accept-encoding": b"identity"}
        # A video asks for all of itself, and is content with a first piece.
        if found := re.fullmatch(r"bytes=(\d{1,15})-", headers.get("range", "")):
            sent["range"] = f"{found[0]}{int(found[1]) + _RANGE_BYTES - 1}".encode()
        encoded = {name.encode(): value for name, value in sent.items()}
        try:
            request = self._site.build_request(method, SITE_PREFIX + address, headers=encoded, content=body)
            # Dot segments could otherwise lead out of the prefix, to where the site takes us for a visitor.
            if not request.url.raw_path.startswith(f"{SITE_PREFIX}/".encode()):
                return None
            # A site in this process must finish its request, as it would for a visitor who has left.
            response = await asyncio.shield(self._site.send(request))
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            _log.warning("The site did not answer a look: %r", error)
            return Answer(502, [("content-type", "text/plain")], b"The site did not answer.")
        self._bytes += len(response.content)
        if REFUSED_HEADER in response.headers:
            self.refusals.note_not_sent(method, address)
            if method != "GET" and headers.get("sec-fetch-mode") == "navigate":
                # The page stays as it is, with what was typed.
                return Answer(204, [(REFUSED_HEADER, "1")])
        return Answer(response.status_code, self._headers_of(response), response.content)

    def _headers_of(self, response: httpx.Response) -> list[tuple[str, str]]:
        headers = []
        for raw_name, raw_value in response.headers.raw:
            name = raw_name.decode("latin-1").lower()
            value = raw_value.decode("latin-1")
            if name == "location" and (address := self.address_of(value)):
                value = self.origin + address
            if name not in _FRAMING:
                headers.append((name, value))
        return headers

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._connections) >= _MAX_CONNECTIONS:
            writer.close()
            return
        connection = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """A refused request has its connection closed, which the page sees as a failure of the network."""
        http = h11.Connection(h11.SERVER)
        with suppress(OSError, h11.ProtocolError):
            while isinstance(request := await _next_event(http, reader), h11.Request):
                method = request.method.decode()
                target = request.target.decode()
                if (address := self.address_of(target)) is None:
                    self._note_outside(method, target)
                    return
                if (body := await _read_body(http, reader)) is None:
                    self.refusals.note_not_sent(method, address)
                    return
                headers = {name.decode(): value.decode("latin-1") for name, value in request.headers}
                if (answer := await self.ask_site(method, address, headers, body)) is None:
                    return
                writer.write(_on_the_wire(http, answer))
                await writer.drain()
                http.start_next_cycle()

    def _note_outside(self, method: str, target: str) -> None:
        host = urlsplit(f"//{target}" if method == "CONNECT" else target).netloc.removesuffix(":443")
        # Chromium opens a tunnel ahead of a link that Playwright's routing then answers.
        if f"https://{host}" not in self.public_origins and not host.endswith(_BROWSER_MAKERS):
            self.refusals.note_host(host)


async def _next_event(http: h11.Connection, reader: asyncio.StreamReader) -> object:
    while (event := http.next_event()) is h11.NEED_DATA:
        http.receive_data(await reader.read(65_536))
    return event


async def _read_body(http: h11.Connection, reader: asyncio.StreamReader) -> bytes | None:
    body = bytearray()
    while isinstance(event := await _next_event(http, reader), h11.Data):
        body += event.data
        if len(body) > _MAX_BODY_BYTES:
            return None
    return bytes(body)


def _on_the_wire(http: h11.Connection, answer: Answer) -> bytes:
    headers = [(name.encode(), value.encode("latin-1")) for name, value in answer.headers]
    headers.append((b"content-length", b"%d" % len(answer.body)))
    events = (
        h11.Response(status_code=answer.status, headers=headers),
        *([h11.Data(answer.body)] if answer.body else []),
        h11.EndOfMessage(),
    )
    return b"".join(http.send(event) or b"" for event in events)
