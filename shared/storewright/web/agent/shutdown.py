"""Finishes work before the process stops. functions-framework gives a mounted app no shutdown hook."""

import asyncio
import signal
from collections.abc import Callable, Coroutine
from types import FrameType
from typing import Any

from starlette.types import ASGIApp, Receive, Scope, Send


class DrainOnSigterm:
    def __init__(self, app: ASGIApp, drain: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self._app = app
        self._drain = drain
        self._is_watching = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Not sooner: the server forks after importing the app, and then sets its own handler.
        if not self._is_watching:
            self._is_watching = True
            self._watch(asyncio.get_running_loop())
        await self._app(scope, receive, send)

    def _watch(self, loop: asyncio.AbstractEventLoop) -> None:
        servers_handler = signal.getsignal(signal.SIGTERM)

        async def drain_then_stop() -> None:
            try:
                await self._drain()
            finally:
                signal.signal(signal.SIGTERM, servers_handler)
                signal.raise_signal(signal.SIGTERM)

        def on_sigterm(number: int, frame: FrameType | None) -> None:
            asyncio.run_coroutine_threadsafe(drain_then_stop(), loop)

        signal.signal(signal.SIGTERM, on_sigterm)
