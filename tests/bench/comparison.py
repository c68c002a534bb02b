"""How a review scales.

Two published shops, of 1,200 and 12,000 products on SQLite, have every price raised in one change. A first
page's time is the CPU time of the very first request after that, and the least of five. A walk opens every line
of the review and of its groups, or takes every page of the dry run.
"""

import shutil
import tempfile
import time
from functools import partial

from tests.bench.large_shop import large_shop, product
from tests.bench.rig import report
from tests.support.comparison import entries
from tests.support.install import running_install

SIZES = (1_200, 12_000)


async def raise_prices(shop, size):
    for start in range(0, size, 100):
        writes = []
        for number in range(start, start + 100):
            values = product(number)
            for variant in values["variants"]:
                variant["price"] = round(variant["price"] * (1.1 + number % 3 / 100), 2)
            writes.append({"path": f"en/products/p{number}", "rev": 1, "values": values})
        await shop.api("/admin/replace", writes=writes, changeId="rise")


async def timed(work):
    started = time.process_time()
    answer = await work()
    return (time.process_time() - started) * 1000, answer


async def dry_run_paths(shop):
    paths = []
    cursor = None
    while True:
        page = await shop.ok("publishSite", {"dryRun": True, "cursor": cursor})
        paths += [each["path"] for each in page["changes"]]
        if not (cursor := page.get("cursor")):
            return paths


async def measure(size):
    env = await large_shop(size)
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(env["STOREWRIGHT_DATA"], folder, dirs_exist_ok=True)
        async with running_install(env | {"STOREWRIGHT_DATA": folder}, store=None) as shop:
            # Loads the routes' modules.
            await shop.ok("publishSite", {"dryRun": True})
            await raise_prices(shop, size)
            first_pages = {
                "what is unpublished": partial(shop.api, "/project/review"),
                "a change": partial(shop.api, "/project/review", changeId="rise"),
                "a dry run": partial(shop.ok, "publishSite", {"dryRun": True}),
                "a dry run of a change": partial(
                    shop.ok, "publishSite", {"dryRun": True, "changes": ["rise"]}
                ),
                "a dry run of a folder": partial(
                    shop.ok, "publishSite", {"dryRun": True, "paths": ["en/products"]}
                ),
            }
            for name, work in first_pages.items():
                runs = [await timed(work) for _ in range(5)]
                assert runs[0][1]["summary"] == f"{size:,} products: prices up 10 to 12%."
                figures[f"First page of {name}, first request", "≤ 3"] = runs[0][0]
                figures[f"First page of {name}, best of five", "≤ 3"] = min(spent for spent, _ in runs)
            for name, work in (("review", partial(entries, shop)), ("dry run", partial(dry_run_paths, shop))):
                figures[f"Walking the whole {name}", "≤ 12"], found = await timed(work)
                assert len(found) == size
    return figures


async def comparison():
    small, large = [await measure(size) for size in SIZES]
    for (name, target), spent in large.items():
        report(f"{name}: 12,000 products to 1,200", spent, small[name, target], "ms", target)
