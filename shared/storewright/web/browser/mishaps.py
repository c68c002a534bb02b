"""Follows a page as it runs: what it is still waiting for, its scripts' errors and its failed requests."""

import asyncio
import re
from contextlib import suppress
from urllib.parse import urldefrag, urlsplit

from playwright.async_api import CDPSession, Error, Page, Request, Response

from storewright.jsontext import Json

_KEPT = 50
_MESSAGE_CHARACTERS = 300
_REFUSED_HEADER = "x-storewright-refused"
_NO_CONTENT = 204
_QUIET_SECONDS = 3
_INLINE_SCRIPT = re.compile(r"<script\b[^>]{0,2000}>", re.IGNORECASE)


class Mishaps:
    """What has gone wrong in one page, through all of its navigations."""

    def __init__(self, page: Page, session: CDPSession, url: str) -> None:
        self.document: Response | None = None
        self._page = page
        self._origin = "{}://{}/".format(*urlsplit(url))
        self._failed: list[Json] = []
        self._thrown: list[Json] = []
        self._waiting: set[Request] = set()
        self._is_quiet = asyncio.Event()
        self._is_quiet.set()
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_end)
        page.on("requestfailed", self._on_end)
        session.on("Runtime.exceptionThrown", self._on_exception)

    async def quiet(self) -> None:
        """Waits, for a short time, until no request is open."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_QUIET_SECONDS):
                await self._is_quiet.wait()

    async def described(self) -> list[Json]:
        """Each mishap, with the `url` or the script's `source` by which the page can name its node."""
        html = ""
        if self._thrown and self.document:
            with suppress(Error, UnicodeDecodeError):
                html = await self.document.text()
        return [*(self._script_error(details, html) for details in self._thrown), *self._failed]

    def _script_error(self, details: Json, html: str) -> Json:
        thrown = details.get("exception", {})
        said = str(thrown.get("description") or thrown.get("value") or details["text"])
        message = said.partition("\n")[0][:_MESSAGE_CHARACTERS]
        url = details.get("url", "")[:2000]
        line = details["lineNumber"]
        if self.document and urldefrag(url).url == urldefrag(self.document.url).url:
            source = _script_at(html, line, details["columnNumber"])
            return {"check": "script_error", "message": message, "source": source}
        where = f" ({url[:200]}, line {line + 1})" if url else ""
        return {"check": "script_error", "message": message + where, "url": url}

    def _on_exception(self, event: Json) -> None:
        if len(self._thrown) < _KEPT:
            self._thrown.append(event["exceptionDetails"])

    def _on_request(self, request: Request) -> None:
        # These stay open for as long as the page does.
        if request.resource_type not in ("media", "eventsource"):
            self._waiting.add(request)
            self._is_quiet.clear()

    def _on_end(self, request: Request) -> None:
        self._waiting.discard(request)
        if not self._waiting:
            self._is_quiet.set()

    def _on_response(self, response: Response) -> None:
        request = response.request
        # An answer whose body no script reads never ends.
        if request.resource_type == "fetch" and not response.ok:
            self._on_end(request)
        # Whoever refuses a request reports it.
        if _REFUSED_HEADER in response.headers or not response.url.startswith(self._origin):
            return
        is_page = request.is_navigation_request() and request.frame == self._page.main_frame
        if is_page and response.status != _NO_CONTENT:
            self.document = response
        is_browsers_own = response.url == f"{self._origin}favicon.ico"
        if response.status >= 400 and not is_browsers_own and len(self._failed) < _KEPT:
            message = f"{request.method} {response.url[:_MESSAGE_CHARACTERS]} answered {response.status}."
            self._failed.append({"check": "failed_request", "message": message, "url": response.url[:2000]})


def _script_at(html: str, line: int, column: int) -> str:
    """The start of the inline script that holds this place."""
    lines = html.replace("\r\n", "\n").split("\n")
    text = "\n".join(lines)
    place = sum(len(each) + 1 for each in lines[:line]) + column
    starts = [tag.end() for tag in _INLINE_SCRIPT.finditer(text, 0, place)]
    return text[starts[-1] : starts[-1] + 400].partition("</")[0] if starts else ""
