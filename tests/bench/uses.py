"""What the sitemap and "what uses this" cost in a large shop."""

import asyncio
import re
import time

from tests.bench.large_shop import large_shop
from tests.bench.rig import report
from tests.support.install import running_install

_SIZES = (30_000, 3000)


async def _measured(work):
    """The work's result, the process's CPU milliseconds for it, and the most that one turn of the loop took."""
    task = asyncio.ensure_future(work)
    start = time.process_time()
    longest = 0
    while not task.done():
        before = time.thread_time()
        await asyncio.sleep(0.001)
        longest = max(longest, time.thread_time() - before)
    return task.result(), (time.process_time() - start) * 1000, longest * 1000


async def _costs(size):
    async with running_install(await large_shop(size), store=None) as shop:
        shop.http.timeout = None
        parts = re.findall(r"/sitemap.xml\?part=[\w-]+", (await shop.page("/sitemap.xml")).text)
        pages = [await _measured(shop.page(part)) for part in parts or ["/sitemap.xml"]]
        addresses = [address for page, _, _ in pages for address in re.findall("<loc>(.*?)</loc>", page.text)]
        assert len(addresses) == len(set(addresses)) > size
        await shop.api("/admin/used-by", path="en/pages/about")
        _, asking, _ = await _measured(shop.api("/admin/used-by", path="en/pages/products"))
    return max(cpu for _, cpu, _ in pages), max(stall for _, _, stall in pages), asking


async def uses(sizes=_SIZES):
    large, small = [await _costs(size) for size in sizes]
    titles = ("CPU for a sitemap's part", "Its longest turn of the event loop", "What links to a page")
    for title, ours, theirs in zip(titles, large, small, strict=True):
        report(f"{title}: {sizes[0]:,} products to {sizes[1]:,}", ours, theirs, "ms", "≤ 2")
