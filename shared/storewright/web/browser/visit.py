"""One look, in a fresh context whose only way out is its guard."""

import re
from functools import partial

import httpx
from playwright.async_api import Browser, BrowserContext, Error, Route

from storewright.api.contracts.looks import LookOrder, Seen
from storewright.errors import ApiError
from storewright.web.browser.guard import Guard
from storewright.web.browser.inspecting import inspect_page
from storewright.web.browser.refusals import WEBRTC_HOST

# This only reports. Chromium's flags and the proxy are what stop the packets.
_REPORT_WEBRTC = f"""
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) {{
  if (!window[name]) continue;
  window[name] = new Proxy(window[name], {{
    construct(...given) {{
      fetch("http://{WEBRTC_HOST}/").catch(() => {{}});
      return Reflect.construct(...given);
    }},
  }});
}}
"""


async def visit(browser: Browser, site: httpx.AsyncClient, order: LookOrder) -> Seen:
    """Closes its context unless it is cancelled. Whoever cancels it must end the browser."""
    options = order.options
    guard = Guard(site, order.site_pass, order.origins)
    async with guard.listening() as proxy:
        context = await browser.new_context(
            viewport={"width": options.width, "height": options.height},
            color_scheme=options.color_scheme,
            reduced_motion="reduce",
            accept_downloads=False,
            # Chromium would otherwise reach this machine's own ports directly.
            proxy={"server": proxy, "bypass": "<-loopback>"},
        )
        try:
            await _watch(context, guard)
            seen = await inspect_page(await context.new_page(), guard.origin + options.address, options)
        except (ApiError, Error) as error:
            await context.close()
            raise _explained(error, guard) from None
        await context.close()
    seen["address"] = guard.address_of(seen["address"]) or seen["address"]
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


async def _watch(context: BrowserContext, guard: Guard) -> None:
    def note(url: str) -> None:
        if url.startswith(("http", "ws")) and guard.address_of(url) is None:
            guard.refusals.note_url(url)

    context.on("request", lambda request: note(request.url))
    context.on("page", lambda page: page.on("websocket", lambda socket: note(socket.url)))
    await context.add_init_script(_REPORT_WEBRTC)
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
