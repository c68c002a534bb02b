"""An instance's latest pages, which it sends again without routing or rendering."""

import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from storewright.core.space import View
from storewright.storage.records import Key

# Briefly, because a schedule changes a page without any write.
_SECONDS = 2
_MAX_PAGES, _MAX_BYTES = 200, 250_000
_VARIES_BY = (b"host", b"accept-encoding", b"if-none-match")


@dataclass(frozen=True)
class _Kept:
    until: float
    # Holds the records that the page stands or falls with, as they were before it was rendered.
    watching: View
    response: Response


class KeptPages:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._pages: dict[Hashable, _Kept] = {}

    def keep(self, scope: Scope, response: Response, view: View, watched: Sequence[Key]) -> None:
        if len(response.body) <= _MAX_BYTES:
            self._pages[_asked(scope)] = _Kept(time.monotonic() + _SECONDS, view.only(watched), response)
            if len(self._pages) > _MAX_PAGES:
                del self._pages[next(iter(self._pages))]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        kept = self._pages.get(_asked(scope)) if scope["type"] == "http" else None
        if kept and kept.until > time.monotonic() and await kept.watching.is_current():
            await kept.response(scope, receive, send)
        else:
            await self.app(scope, receive, send)


def _asked(scope: Scope) -> Hashable:
    headers = (header for header in scope["headers"] if header[0] in _VARIES_BY)
    return scope["method"], scope["scheme"], scope["path"], scope["query_string"], *headers
