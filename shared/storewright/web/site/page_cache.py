"""An instance's latest pages, which it sends again without routing or rendering."""

import time
from collections.abc import Hashable, Sequence

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from storewright.core.space import View
from storewright.frozen import frozen
from storewright.storage.records import Key

# Briefly, because a schedule changes a page without any write.
_SECONDS = 2
_MAX_PAGES = 200
_MAX_BYTES = 250_000
_VARIES_BY = (b"host", b"accept-encoding", b"if-none-match")


@frozen
class _CachedPage:
    until: float
    # Holds the records that the page stands or falls with, as they were before it was rendered.
    watching: View
    response: Response


class PageCache:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._pages: dict[Hashable, _CachedPage] = {}

    def keep(self, scope: Scope, response: Response, view: View, watched: Sequence[Key]) -> None:
        if len(response.body) <= _MAX_BYTES:
            self._pages[_cache_key(scope)] = _CachedPage(
                time.monotonic() + _SECONDS, view.only(watched), response
            )
            if len(self._pages) > _MAX_PAGES:
                del self._pages[next(iter(self._pages))]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        cached = self._pages.get(_cache_key(scope)) if scope["type"] == "http" else None
        if cached and cached.until > time.monotonic() and await cached.watching.is_current():
            await cached.response(scope, receive, send)
        else:
            await self.app(scope, receive, send)


def _cache_key(scope: Scope) -> Hashable:
    headers = (header for header in scope["headers"] if header[0] in _VARIES_BY)
    return scope["method"], scope["scheme"], scope["path"], scope["query_string"], *headers
