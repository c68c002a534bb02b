"""A warm look, with its checks, beside a bare Playwright screenshot of the same page in a fresh context."""

import statistics
import tempfile
import time

from tests.bench.rig import report
from tests.support.browser import running_chromium
from tests.support.install import running_install
from tests.support.looking import look

_ROUNDS = 7


async def _screenshot(browser, url, width, height):
    async with await browser.new_context(viewport={"width": width, "height": height}) as context:
        page = await context.new_page()
        await page.goto(url)
        await page.screenshot()


async def _milliseconds(work):
    start = time.perf_counter()
    await work
    return (time.perf_counter() - start) * 1000


async def looks(rounds=_ROUNDS):
    with tempfile.TemporaryDirectory() as data:
        async with running_install({"STOREWRIGHT_DATA": data}) as shop, running_chromium() as browser:
            for address, width, height in (("/", 1280, 800), ("/products", 390, 844)):
                ours = []
                in_a_row = []
                bare = []
                # In turns, so that both meet the same load. The first round warms them.
                for _ in range(rounds + 1):
                    ours.append(await _milliseconds(look(shop, address, width=width, env="prod")))
                    # The next look's context is opened while the model reads this one.
                    (ready,) = shop.backend.browser._idle
                    in_a_row.append(ours[-1] + await _milliseconds(ready.opening))
                    url = shop.site_url + address
                    bare.append(await _milliseconds(_screenshot(browser, url, width, height)))
                for title, times in (("A warm look", ours), ("A look with no pause before it", in_a_row)):
                    medians = statistics.median(times[1:]), statistics.median(bare[1:])
                    report(f"{title}, at {address} and {width} px, to a screenshot", *medians, "ms", "≤ 1.5")
