"""One look, in a fresh context whose only way out is its guard."""

import asyncio
import json
import re
from functools import partial
from typing import Self

from playwright.async_api import Browser, Error, Page, Route

from storewright.api.contracts.looks import LookOrder, Seen
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.resources import CONSOLE_FOLDER
from storewright.web.browser.guard import Guard
from storewright.web.browser.inspecting import inspect_page
from storewright.web.browser.refusals import WEBRTC_HOST

_STAYING = (CONSOLE_FOLDER / "look-staying.js").read_text("utf-8")


@frozen
class Visit:
    """It is opened ahead of its look, which saves that look much of its time, and it is used once."""

    guard: Guard
    page: Page

    @classmethod
    async def open(cls, browser: Browser, guard: Guard) -> Self:
        context = await browser.new_context(
            reduced_motion="reduce",
            accept_downloads=False,
            # Chromium would otherwise reach this machine's own ports directly.
            proxy={"server": await guard.listen(), "bypass": "<-loopback>"},
        )
        return cls(guard, await context.new_page())

    async def look(self, order: LookOrder) -> Seen:
        """Closes its context unless it is cancelled. Whoever cancels it must end the browser."""
        guard = self.guard
        page = self.page
        options = order.options
        guard.admit(order.site_pass, order.origins)
        try:
            await asyncio.gather(
                page.set_viewport_size({"width": options.width, "height": options.height}),
                page.emulate_media(color_scheme=options.color_scheme),
                _watch(page, guard),
            )
            seen = await inspect_page(page, guard.origin + options.address, options)
        except (ApiError, Error) as error:
            await page.context.close()
            raise _explained(error, guard) from None
        await page.context.close()
        for finding in seen["findings"]:
            finding["message"] = finding["message"].replace(guard.origin, "")
        seen["findings"] += guard.refusals.findings()
        return seen


def _explained(error: ApiError | Error, guard: Guard) -> ApiError | Error:
    if isinstance(error, ApiError):
        return ApiError(error.code, error.message.replace(guard.origin, ""), **error.details)
    if "net::" not in error.message:
        return error
    reasons = [finding["message"] for finding in guard.refusals.findings()]
    reason = reasons[0] if reasons else error.message.splitlines()[0].replace(guard.origin, "")
    return ApiError("invalid", f"The page did not open. {reason}")


async def _watch(page: Page, guard: Guard) -> None:
    context = page.context

    def note(url: str) -> None:
        if url.startswith(("http", "ws")) and guard.address_of(url) is None:
            guard.refusals.note_url(url)

    context.on("request", lambda request: note(request.url))
    page.on("websocket", lambda socket: note(socket.url))
    given = {"origins": [guard.origin, *guard.public_origins], "webrtcHost": WEBRTC_HOST}
    await context.add_init_script(f"(() => {{ {_STAYING}\nlook.stay({json.dumps(given)}) }})()")
    if secure := [re.escape(origin) for origin in guard.public_origins if origin.startswith("https:")]:
        await context.route(re.compile(f"^({'|'.join(secure)})/"), partial(_answer_secure, guard))


async def _answer_secure(guard: Guard, route: Route) -> None:
    """Answers for the site's own HTTPS addresses, which a proxy cannot read."""
    request = route.request
    address = guard.address_of(request.url) or "/"
    if request.is_navigation_request():
        await route.fulfill(status=307, headers={"location": guard.origin + address})
    elif answer := await guard.ask_site(
        request.method, address, request.headers, request.post_data_buffer or b""
    ):
        await route.fulfill(status=answer.status, headers=dict(answer.headers), body=answer.body)
    else:
        await route.abort()
