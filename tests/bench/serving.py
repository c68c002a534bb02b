"""What it costs to serve a large shop."""

import asyncio
import shutil
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from statistics import median

from tests.bench.large_shop import PAGES, large_shop
from tests.bench.rig import function, report, usage, whole
from tests.bench.wagtail_peer import running_wagtail
from tests.support.bulk import counted_reads
from tests.support.install import running_install

_SIZES = (30_000, 3000)
# A new query string each time, so that no kept page answers.
_visits = count()


async def _listing(process, address):
    page = await whole(process, f"{address}?visit={next(_visits)}")
    assert page.startswith(b"HTTP/1.1 200")
    assert page.count(b'<li><a href="/products/') == 24


async def _cpu_for_each(wanted):
    """The server's milliseconds for one request: the median of five interleaved rounds of 60."""
    rounds = defaultdict(list)
    for process, address in wanted:
        await _listing(process, address)
    for _ in range(5):
        for process, address in wanted:
            before, _ = usage(process)
            for _ in range(60):
                await _listing(process, address)
            rounds[process, address].append((usage(process)[0] - before) / 60)
    return [median(rounds[each]) for each in wanted]


async def wagtail():
    with function("site", await large_shop(3000)) as site, running_wagtail(3000) as peer:
        for name, title in (("all", "all products"), ("vendor", "one vendor")):
            figures = await _cpu_for_each([(site, f"/{name}"), (peer, f"/{name}/")])
            report(f"CPU for an uncached listing, to Wagtail: {title}", *figures, "ms", "≤ 0.4")


async def listings():
    with ExitStack() as stack:
        sites = [stack.enter_context(function("site", await large_shop(size))) for size in _SIZES]
        for name, title, target in (
            ("vendor", "One vendor, by price", "≤ 1.5"),
            ("filtered", "A tag and a range of variants' prices, by price", "≤ 1.5"),
            ("facets", "The same with a total and facet counts", "≤ 5"),
            ("search", "A ranked search by prefix", "≤ 5"),
        ):
            if name in PAGES:
                figures = await _cpu_for_each([(site, f"/{name}") for site in sites])
                report(f"{title}: 30,000 products to 3,000", *figures, "ms", target)


async def waking():
    envs = [await large_shop(size) for size in (30_000, 0)]
    samples = defaultdict(list)
    for _ in range(5):
        for number, env in enumerate(envs):
            with function("site", env) as site:
                assert (await whole(site, "/products")).startswith(b"HTTP/1.1 200")
                samples[number].append((time.perf_counter() - site.started) * 1000)
    figures = map(median, samples.values())
    report("Cold start to a listing: 30,000 products to the sample shop", *figures, "ms", "≤ 2.5")


async def visitors():
    async def visitor(site, number):
        for step, name in enumerate(PAGES):
            await _listing(site, f"/{name}")
            page = await whole(site, f"/products/p{(number * 371 + step * 53) % 30_000}")
            assert page.startswith(b"HTTP/1.1 200")

    env = await large_shop(30_000)
    with tempfile.TemporaryDirectory() as scratch, function("site", env | {"TMPDIR": scratch}) as site:
        await asyncio.gather(*(visitor(site, number) for number in range(80)))
        # On a function these files are memory too. The pages that were read are counted twice.
        files = sum(each.stat().st_size for each in Path(scratch).rglob("*")) / 2**20
        report("80 visitors at once on 30,000 products, from cold", usage(site)[1] + files, 400, "MiB", "≤ 1")


async def reads():
    async with running_install(await large_shop(30_000), store=None) as shop:
        await shop.page("/about")
        for title, address in (("a new listing", "/vendor"), ("a new product", "/fr/products/p7")):
            with counted_reads() as read:
                assert (await shop.page(address)).status_code == 200
            records = [key for key in read if key.shelf.kind != "stock"]
            report(f"Record reads, stock aside, for {title}", len(records), 2, "reads", "≤ 1")


async def publishing():
    samples = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        copies = [Path(folder, str(size)) for size in _SIZES]
        for size, copy in zip(_SIZES, copies, strict=True):
            shutil.copytree((await large_shop(size))["STOREWRIGHT_DATA"], copy)
        large, small = (running_install({"STOREWRIGHT_DATA": str(copy)}, store=None) for copy in copies)
        async with large as one, small as other:
            for number in range(30):
                for shop in (one, other):
                    await shop.write("en/products/p7", {"title": f"Title {number}"})
                    started = time.perf_counter()
                    await shop.ok("publishSite")
                    assert f"Title {number}" in (await shop.page("/products/p7")).text
                    samples[shop.url].append((time.perf_counter() - started) * 1000)
    figures = map(median, samples.values())
    report("Publish one change, and see it live: 30,000 products to 3,000", *figures, "ms", "≤ 1.5")
