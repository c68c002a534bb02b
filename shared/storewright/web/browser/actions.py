"""Does in a page what a visitor would: clicks, types, chooses and scrolls."""

import re
from collections.abc import Iterator
from contextlib import suppress

from playwright.async_api import Error, Locator, Page
from playwright.async_api import TimeoutError as TimedOut

from storewright.api.contracts.look_shapes import Action

_ACTION_MS = 3000
_FIELDS = "input, textarea, select, [contenteditable]"
_IN_THE_WAY = re.compile(r"(<[^>]{1,120}>).*intercepts pointer events")
# On some pages it is the body that scrolls.
_SCROLL = """by => new Set([document.scrollingElement, document.body]).forEach(
  each => each?.scrollBy({top: Number(by ?? innerHeight), behavior: 'instant'}))"""


class ActionFailed(Exception):
    """A visitor could not have done this. Its text says why."""


async def perform(page: Page, action: Action) -> None:
    try:
        if action.target:
            await _on_target(page, await _find(page, action.target, action.do), action)
        elif action.do == "press":
            await page.keyboard.press(action.value or "Enter")
        else:
            await _scroll(page, action.value or "")
    except TimedOut as error:
        cover = _IN_THE_WAY.search(error.message)
        reason = f"{cover[1]} covers it." if cover else "It is disabled, or out of reach."
        raise ActionFailed(reason) from None
    except Error as error:
        if page.is_closed() or "crashed" in error.message:
            raise
        raise ActionFailed(error.message.partition("\n")[0].rpartition(": ")[2][:200]) from None


async def _on_target(page: Page, target: Locator, action: Action) -> None:
    value = action.value or ""
    match action.do:
        case "click":
            await target.click(timeout=_ACTION_MS)
        case "hover":
            await target.hover(timeout=_ACTION_MS)
        case "press":
            await target.press(value or "Enter", timeout=_ACTION_MS)
        case "scroll":
            await target.evaluate("node => node.scrollIntoView({block: 'center', behavior: 'instant'})")
        case "type":
            await target.fill(value, timeout=_ACTION_MS)
            # Some scripts listen for keys and not for input.
            await page.keyboard.press("Shift")
        case "choose":
            await _choose(target, value)


async def _choose(target: Locator, value: str) -> None:
    """Picks an option of a list, or a button of a group."""
    options = await target.evaluate("node => node.options && [...node.options].map(o => [o.label, o.value])")
    if not options:
        choice = target.get_by_text(value, exact=True).or_(target.get_by_label(value, exact=True))
        await (choice.first if await choice.count() else target).click(timeout=_ACTION_MS)
        return
    wanted = value.casefold()
    exact = [index for index, option in enumerate(options) if value in option]
    close = [index for index, (label, _) in enumerate(options) if wanted in label.casefold()]
    if not exact and not close:
        raise ActionFailed(f"Its options are: {', '.join(label for label, _ in options)[:300]}.")
    await target.select_option(index=(exact or close)[0], timeout=_ACTION_MS)


async def _scroll(page: Page, value: str) -> None:
    distance = {"top": -(10**7), "bottom": 10**7, "": None}.get(value, value)
    await page.evaluate(_SCROLL, distance)


async def _find(page: Page, target: str, verb: str) -> Locator:
    is_hidden = False
    for candidate in _readings(page, target, verb):
        # Words need not be a valid selector.
        with suppress(Error):
            shown = candidate.filter(visible=True)
            if await shown.count():
                return shown.first
            is_hidden = is_hidden or await candidate.count() > 0
    raise ActionFailed("It is there, but hidden." if is_hidden else "Nothing on the page matches it.")


def _readings(page: Page, target: str, verb: str) -> Iterator[Locator]:
    """What the target may mean, the likeliest first."""
    for exact in (True, False):
        if verb in ("type", "choose", "press"):
            named = page.get_by_label(target, exact=exact).or_(page.get_by_placeholder(target, exact=exact))
            yield named.and_(page.locator(_FIELDS))
            yield page.get_by_role("group", name=target, exact=exact)
        if verb != "type":
            button = page.get_by_role("button", name=target, exact=exact)
            yield button.or_(page.get_by_role("link", name=target, exact=exact))
            yield page.get_by_text(target, exact=exact).or_(page.get_by_label(target, exact=exact))
        if exact:
            yield page.locator(f"css={target}")
