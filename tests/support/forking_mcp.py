"""The mcp function, with a new process for every request. It prints its address, and names the process."""

import asyncio
import os
from contextlib import aclosing
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import ForkingMixIn

import httpx

from storewright.web.backend import Backend
from storewright.web.mcp import app as mcp
from storewright.web.mcp import transports  # noqa: F401 (imported once, rather than by each process)
from storewright.web.settings import Settings


class Server(ForkingMixIn, HTTPServer):
    pass


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        response = asyncio.run(self.answer(self.rfile.read(int(self.headers.get("content-length", 0)))))
        self.send_response(response.status_code)
        for name, value in [*response.headers.items(), ("X-Process", os.getpid())]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.content)

    do_POST = do_GET

    async def answer(self, body):
        url = os.environ["STOREWRIGHT_MCP_URL"] + self.path
        async with aclosing(Backend(Settings(os.environ))) as backend:
            request = httpx.Request(self.command, url, headers=self.headers.items(), content=body)
            response = await httpx.ASGITransport(mcp.app(backend)).handle_async_request(request)
            await response.aread()
            return response


if __name__ == "__main__":
    with Server(("127.0.0.1", 0), Handler) as server:
        os.environ["STOREWRIGHT_MCP_URL"] = f"http://127.0.0.1:{server.server_port}"
        print(os.environ["STOREWRIGHT_MCP_URL"], flush=True)
        server.serve_forever()
