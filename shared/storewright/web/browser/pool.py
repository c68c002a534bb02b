"""The browsers of one process. Each serves one look at a time, so that a page can spoil only its own."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx
from playwright.async_api import Error

from storewright.api.contracts.looks import BrowserStatus, LookOrder, Seen
from storewright.errors import ApiError
from storewright.web.browser.chromium import Chromium
from storewright.web.browser.guard import Guard
from storewright.web.browser.programs import ADVICE, find_program
from storewright.web.browser.visit import Visit
from storewright.web.settings import Settings

LOOK_SECONDS = 30.0
MAX_MEMORY_BYTES = 1200 * 2**20
LOOKS_AT_ONCE = 3
MAX_WAITING = 16
_WAITING_SECONDS = 45
_MEMORY_CHECK_SECONDS = 0.25
_BUSY = "The browser is busy with other looks. Try again in a moment."
_log = logging.getLogger(__name__)


class _Ready:
    """A browser, in which the fresh context of its next look is being opened."""

    def __init__(self, chromium: Chromium, site: httpx.AsyncClient) -> None:
        self.chromium = chromium
        self.guard = Guard(site)
        self.opening = asyncio.create_task(Visit.open(chromium.browser, self.guard))

    async def look(self, order: LookOrder) -> Seen:
        return await (await self.opening).look(order)

    async def end(self) -> None:
        self.opening.cancel()
        await asyncio.gather(self.opening, return_exceptions=True)
        self.guard.close()
        await self.chromium.kill()


class BrowserPool:
    def __init__(self, settings: Settings, site_url: str, site: httpx.AsyncBaseTransport) -> None:
        self._program = find_program(settings)
        self._settings = settings
        # Chromium refuses to start its sandbox for root.
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        self._is_sandboxed = not settings.flag("STOREWRIGHT_BROWSER_UNSANDBOXED") and not is_root
        # All looks share the client, so it must keep no cookie.
        no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=()))
        self._site = httpx.AsyncClient(
            base_url=site_url, transport=site, cookies=no_cookies, timeout=LOOK_SECONDS
        )
        self._places = asyncio.Semaphore(LOOKS_AT_ONCE)
        self._waiting = 0
        self._idle: list[_Ready] = []

    def status(self) -> BrowserStatus:
        # One may have been installed since.
        self._program = self._program or find_program(self._settings)
        return {"isAvailable": True} if self._program else {"isAvailable": False, "advice": ADVICE}

    async def look(self, order: LookOrder) -> Seen:
        async with self._place():
            ready = await self._take()
            looking = asyncio.create_task(ready.look(order))
            watching = asyncio.create_task(_until_fault(ready.chromium))
            is_sound = False
            try:
                ended, _ = await asyncio.wait(
                    (looking, watching), timeout=LOOK_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                if looking not in ended:
                    raise watching.result() if ended else _too_slow()
                is_sound = isinstance(looking.exception(), ApiError | None)
                return looking.result()
            except Error as error:
                _log.warning("A look failed: %s", error.message)
                raise _failed() from None
            finally:
                looking.cancel()
                watching.cancel()
                if is_sound:
                    ready.guard.close()
                    self._idle.append(_Ready(ready.chromium, self._site))
                else:
                    await ready.end()
                await asyncio.gather(looking, watching, return_exceptions=True)

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().end()
        await self._site.aclose()

    @asynccontextmanager
    async def _place(self) -> AsyncIterator[None]:
        if self._places.locked() and self._waiting >= MAX_WAITING:
            raise ApiError("busy", _BUSY)
        self._waiting += 1
        try:
            async with asyncio.timeout(_WAITING_SECONDS):
                await self._places.acquire()
        except TimeoutError:
            raise ApiError("busy", _BUSY) from None
        finally:
            self._waiting -= 1
        try:
            yield
        finally:
            self._places.release()

    async def _take(self) -> _Ready:
        while self._idle:
            if (ready := self._idle.pop()).chromium.browser.is_connected():
                return ready
            await ready.end()
        self.status()
        if self._program is None:
            raise ApiError("unavailable", ADVICE)
        return _Ready(await Chromium.start(self._program, is_sandboxed=self._is_sandboxed), self._site)


async def _until_fault(chromium: Chromium) -> ApiError:
    """Watches the browser, since some of Playwright's calls never return once it has died."""
    while chromium.browser.is_connected():
        await asyncio.sleep(_MEMORY_CHECK_SECONDS)
        with suppress(Error):
            if await chromium.memory_bytes() > MAX_MEMORY_BYTES:
                return _too_large()
    return _failed()


def _failed() -> ApiError:
    return ApiError("unavailable", "The browser failed on this page. A script may use too much memory.")


def _too_large() -> ApiError:
    return ApiError(
        "too_large", f"The page took more than {MAX_MEMORY_BYTES // 2**20:,} MiB, and was closed."
    )


def _too_slow() -> ApiError:
    return ApiError(
        "too_large", f"The look took more than {LOOK_SECONDS:g} s, and was stopped. A script may never end."
    )
