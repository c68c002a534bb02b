"""All the functions in one process: the site on one socket, the rest on another."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from storewright.web.admin import app as admin
from storewright.web.agent import app as agent
from storewright.web.backend import Backend
from storewright.web.common.http import api_app
from storewright.web.mcp import app as mcp
from storewright.web.site import app as site
from storewright.web.uploads import app as uploads


def api_functions(backend: Backend) -> ASGIApp:
    routes = [route for function in (agent, mcp, uploads, admin) for route in function.routes(backend)]
    return api_app(backend.settings, routes)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves signals to the caller, which must end the turns before it stops the servers."""
        yield


class Together:
    """Serves while its `async with` block runs."""

    def __init__(self, backend: Backend, api_socket: socket.socket, site_socket: socket.socket) -> None:
        self._backend = backend
        self._servers = {
            listening: _Server(
                uvicorn.Config(app, lifespan="off", log_config=None, timeout_graceful_shutdown=3)
            )
            for listening, app in ((api_socket, api_functions(backend)), (site_socket, site.app(backend)))
        }

    async def __aenter__(self) -> None:
        for listening in self._servers:
            # asyncio sets this only on sockets that it made; without it each answer waits 40 ms.
            listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._serving = asyncio.gather(*(server.serve([each]) for each, server in self._servers.items()))

    async def __aexit__(self, *_: object) -> None:
        await self._backend.turns.drain()
        for server in self._servers.values():
            server.should_exit = True
        await self._serving
