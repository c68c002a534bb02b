"""One Chromium, which has no network of its own and serves one look at a time."""

import asyncio
import logging
import os
import signal
from contextlib import suppress
from pathlib import Path
from typing import Self

from playwright.async_api import Browser, CDPSession, Error, Playwright, async_playwright

from storewright.errors import ApiError
from storewright.frozen import frozen

_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    # No name resolves, and no address but that of a look's guard.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Only a look's own context has a proxy that exists.
    "--proxy-server=http://nowhere.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    # WebRTC would send UDP past any proxy. Chrome reads the first of these, and its headless shell the other.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=512",
)
# Chromium is given no other variable, since ours hold keys.
_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "LOCALAPPDATA", "USERPROFILE")
_CLOSING_SECONDS = 3
_log = logging.getLogger(__name__)


@frozen
class Chromium:
    browser: Browser
    _session: CDPSession
    # Its own, since a page can flood or crash Playwright's driver too.
    _playwright: Playwright

    @classmethod
    async def start(cls, program: str, *, is_sandboxed: bool) -> Self:
        playwright = await async_playwright().start()
        try:
            browser = await playwright.chromium.launch(
                executable_path=program,
                args=_FLAGS,
                env={name: os.environ[name] for name in _INHERITED if name in os.environ},
                chromium_sandbox=is_sandboxed,
                handle_sigint=False,
            )
        except Error as error:
            await playwright.stop()
            _log.error("%s did not start: %s", program, error.message)
            advice = "The server's log has the cause."
            if is_sandboxed and "sandbox" in error.message.lower():
                advice = "This machine does not allow its sandbox: see STOREWRIGHT_BROWSER_UNSANDBOXED."
            raise ApiError("unavailable", f"The browser did not start. {advice}") from None
        return cls(browser, await browser.new_browser_cdp_session(), playwright)

    async def process_ids(self) -> list[int]:
        found = await self._session.send("SystemInfo.getProcessInfo")
        return [process["id"] for process in found["processInfo"]]

    async def memory_bytes(self) -> int:
        """What its processes hold, beside the program's own code. It is zero on a system with no /proc."""
        return sum(map(_held_bytes, await self.process_ids()))

    async def kill(self) -> None:
        """Ends it at once, whatever its page is doing."""
        # A driver that has died raises a plain Exception.
        with suppress(Exception):
            async with asyncio.timeout(_CLOSING_SECONDS):
                for process_id in await self.process_ids():
                    with suppress(OSError):
                        os.kill(process_id, getattr(signal, "SIGKILL", signal.SIGTERM))
        # The driver kills what is left, and removes the browser's files.
        with suppress(Exception):
            await asyncio.wait_for(asyncio.shield(self._playwright.stop()), _CLOSING_SECONDS)


def _held_bytes(process_id: int) -> int:
    try:
        lines = Path(f"/proc/{process_id}/status").read_text().splitlines()
    except OSError:
        return 0
    return 1024 * sum(int(line.split()[1]) for line in lines if line.startswith(("RssAnon:", "RssShmem:")))
