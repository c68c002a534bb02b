"""What a backup costs, while someone saves all the time."""

import asyncio
import os
import shutil
import tempfile
import time
from itertools import count
from pathlib import Path

from storewright.api.clients.backups import back_up
from storewright.api.seam import StoreClient
from storewright.embedding import make_core_api
from tests.bench.large_shop import large_shop
from tests.bench.rig import function, report, usage, whole
from tests.support.install import OWNER

_LARGE = int(os.environ.get("BENCH_BACKUP_PRODUCTS", "30000"))


async def _measured(size):
    """The admin function's CPU milliseconds for each 1,000 records, and its peak megabytes."""
    env = await large_shop(size)
    with tempfile.TemporaryDirectory() as folder:
        data = shutil.copytree(env["STOREWRIGHT_DATA"], Path(folder, "data"))
        with function("admin", env | {"STOREWRIGHT_DATA": str(data)}) as admin:
            saves = count()

            async def save():
                body = {"storeId": "sample", "path": "en/pages/about", "values": {"title": str(next(saves))}}
                assert (await whole(admin, "/admin/create", body)).startswith(b"HTTP/1.1 200")

            async def keep_saving():
                while True:
                    await asyncio.sleep(1)
                    await save()

            await save()
            saving = asyncio.create_task(keep_saving())
            before, _ = usage(admin)
            started = time.monotonic()
            async with make_core_api(f"http://127.0.0.1:{admin.port}", OWNER) as api:
                manifest = await back_up(StoreClient(api, "sample"), Path(folder, "a.zip"), lambda *_: None)
            cpu, peak = usage(admin)
            assert not saving.done()
            saving.cancel()
            seconds = time.monotonic() - started
            print(
                f"| A backup of {size:,} products, through {next(saves) - 1} saves | {seconds:.1f} s | | | |"
            )
            return (cpu - before) * 1000 / manifest.records, peak


async def backups():
    large, small = await _measured(_LARGE), await _measured(_LARGE // 10)
    sizes = f"{_LARGE:,} products to {_LARGE // 10:,}"
    report(f"A backup's CPU for 1,000 records: {sizes}", large[0], small[0], "ms", "≤ 1.2")
    report(f"The admin function's peak memory in a backup: {sizes}", large[1], small[1], "MiB", "≤ 1.5")
