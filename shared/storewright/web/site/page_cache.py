"""An instance's latest pages, which it sends again without rendering."""

import time
from collections.abc import Hashable

from starlette.requests import Request
from starlette.responses import Response

from storewright.frozen import frozen

# Briefly, because a schedule changes a page without any write.
_SECONDS = 2
_MAX_PAGES = 200
_MAX_BYTES = 250_000
_VARIES_BY = (b"host", b"accept-encoding", b"if-none-match")


@frozen
class _CachedPage:
    until: float
    response: Response


class PageCache:
    def __init__(self) -> None:
        self._pages: dict[Hashable, _CachedPage] = {}

    @staticmethod
    def key(request: Request, edition: str, origin: str) -> Hashable:
        scope = request.scope
        headers = (header for header in scope["headers"] if header[0] in _VARIES_BY)
        return edition, origin, scope["method"], scope["path"], scope["query_string"], *headers

    def find(self, key: Hashable) -> Response | None:
        cached = self._pages.get(key)
        return cached.response if cached and cached.until > time.monotonic() else None

    def keep(self, key: Hashable, response: Response) -> None:
        if len(response.body) <= _MAX_BYTES:
            self._pages[key] = _CachedPage(time.monotonic() + _SECONDS, response)
            if len(self._pages) > _MAX_PAGES:
                del self._pages[next(iter(self._pages))]
