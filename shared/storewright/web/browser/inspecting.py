"""One look, inside its page: opens the address, does the actions, takes the picture and runs the checks."""

import asyncio
import base64
from urllib.parse import urlsplit

from playwright.async_api import CDPSession, Error, Page

from storewright.api.contracts.looks import LookFinding, LookOptions, Picture, Seen
from storewright.errors import ApiError
from storewright.web.browser.actions import ActionFailed, perform
from storewright.web.browser.findings import summarised
from storewright.web.browser.framing import Region
from storewright.web.browser.mishaps import Mishaps
from storewright.web.browser.page_script import PageScript

_JPEG_QUALITY = 80
# Long enough for a script that waits for the typing to end.
_AFTER_TYPING_SECONDS = 0.4
_AFTER_ACTION_SECONDS = 0.1
_ATTEMPTS = 3


async def inspect_page(page: Page, url: str, options: LookOptions) -> Seen:
    session = await page.context.new_cdp_session(page)
    mishaps = Mishaps(page, session, url)
    await session.send("Runtime.enable")
    if options.is_touch_screen:
        await session.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    await page.goto(url)
    await mishaps.quiet()
    failures = await _act(page, mishaps, options)
    attempt = 1
    while True:
        document = mishaps.document
        try:
            seen = await _see(page, session, mishaps, options)
        except Error:
            # A script may send the visitor on to another page at any moment.
            if attempt == _ATTEMPTS or mishaps.document is document:
                raise
            attempt += 1
            await page.wait_for_load_state()
        else:
            seen["findings"][:0] = failures
            return seen


async def _act(page: Page, mishaps: Mishaps, options: LookOptions) -> list[LookFinding]:
    """Does the actions until one fails. The picture then shows where that was."""
    for number, action in enumerate(options.actions, 1):
        try:
            await perform(page, action)
        except ActionFailed as failure:
            named = f'Action {number}, {action.do} "{action.target or action.value}",'
            return [
                {"check": "action_failed", "message": f"{named} failed, and ended the actions. {failure}"}
            ]
        await asyncio.sleep(_AFTER_TYPING_SECONDS if action.do == "type" else _AFTER_ACTION_SECONDS)
        await mishaps.quiet()
        await page.wait_for_load_state()
    return []


async def _see(page: Page, session: CDPSession, mishaps: Mishaps, options: LookOptions) -> Seen:
    script = await PageScript.enter(session)
    # An open menu or a drawer is laid out for the window, so that is what shows the result of actions.
    shows_window = bool(options.actions) and not (options.part or options.element or options.whole_page)
    measures = await script.call("settle", {"toTop": not shows_window})
    subject = Region(measures["left"], 0, options.width, measures["height"])
    if options.element:
        subject = await _region_of(script, options.element, subject)
    faults = []
    if options.checks:
        faults = await script.call(
            "check", {"selector": options.element, "mishaps": await mishaps.described()}
        )
    if shows_window:
        part = subject.part_at(measures["top"])
        picture = await _window_picture(session, options)
    elif options.whole_page:
        part = 1
        picture = await _picture(page, subject.whole(), is_exact=True)
    else:
        part = options.part or 1
        picture = await _picture(page, subject.part(part))
    address = urlsplit(page.url)
    return {
        "address": address._replace(scheme="", netloc="").geturl()[:2000],
        "status": mishaps.document.status if mishaps.document else 0,
        "title": measures["title"],
        "picture": picture,
        "part": part,
        "parts": 1 if options.whole_page else subject.parts,
        "findings": summarised(faults, subject),
    }


async def _region_of(script: PageScript, selector: str, whole: Region) -> Region:
    box = await script.call("locate", {"selector": selector})
    if box and (region := whole.around(box)):
        return region
    raise ApiError("not_found", f'Nothing that shows on this page matches the CSS selector "{selector}".')


async def _window_picture(session: CDPSession, options: LookOptions) -> Picture:
    """Playwright's own shows the wrong place of a right-to-left page that is too wide."""
    taken = await session.send("Page.captureScreenshot", {"format": "jpeg", "quality": _JPEG_QUALITY})
    return {"mimeType": "image/jpeg", "data": taken["data"], "width": options.width, "height": options.height}


async def _picture(page: Page, region: Region, *, is_exact: bool = False) -> Picture:
    """An exact picture can be compared with another, pixel by pixel."""
    content = await page.screenshot(
        type="png" if is_exact else "jpeg",
        quality=None if is_exact else _JPEG_QUALITY,
        full_page=True,
        clip=region.as_clip(),
        scale="css",
    )
    return {
        "mimeType": "image/png" if is_exact else "image/jpeg",
        "data": base64.b64encode(content).decode(),
        "width": region.width,
        "height": region.height,
    }
