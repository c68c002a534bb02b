"""An instance's latest pages, which it sends again without routing or rendering."""

import time
from collections.abc import Hashable
from contextlib import suppress

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.web.site.arrivals import Arrival, Arrivals

# Where a request that found its kept page outdated carries what it has read, so as not to read it again.
ARRIVAL = "storewright.arrival"
# Briefly, because a schedule changes a page without any write.
_SECONDS = 2
_MAX_PAGES = 200
_MAX_BYTES = 250_000
_VARIES_BY = (b"host", b"accept-encoding", b"if-none-match")


@frozen
class _CachedPage:
    until: float
    host: str
    arrival: Arrival
    response: Response


class PageCache:
    def __init__(self, app: ASGIApp, arrivals: Arrivals) -> None:
        self.app = app
        self._arrivals = arrivals
        self._pages: dict[Hashable, _CachedPage] = {}

    def keep(self, scope: Scope, host: str, arrival: Arrival, response: Response) -> None:
        if len(response.body) <= _MAX_BYTES:
            until = time.monotonic() + _SECONDS
            self._pages[_cache_key(scope)] = _CachedPage(until, host, arrival, response)
            if len(self._pages) > _MAX_PAGES:
                del self._pages[next(iter(self._pages))]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        cached = self._pages.get(_cache_key(scope)) if scope["type"] == "http" else None
        if cached and cached.until > time.monotonic():
            # The app meets the same refusal, and words it.
            with suppress(ApiError):
                scope[ARRIVAL] = await self._arrivals.at_host(cached.host)
            if ARRIVAL in scope and _is_same_site(scope[ARRIVAL], cached.arrival):
                await cached.response(scope, receive, send)
                return
        await self.app(scope, receive, send)


def _is_same_site(one: Arrival, other: Arrival) -> bool:
    return one.head["live"] == other.head["live"] and one.domains == other.domains


def _cache_key(scope: Scope) -> Hashable:
    headers = (header for header in scope["headers"] if header[0] in _VARIES_BY)
    return scope["method"], scope["scheme"], scope["path"], scope["query_string"], *headers
