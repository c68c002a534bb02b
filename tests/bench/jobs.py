"""How a whole shop's publish, and its undo, grow with the shop."""

import json
import re
import resource
import shutil
import tempfile
import time
from pathlib import Path

from tests.bench.large_shop import large_shop
from tests.bench.rig import report
from tests.support.command import Command


def measured(command, tool, args):
    """A tool's result, with the CPU seconds and the peak megabytes of the process that ran it."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = 0.0
    with command.start("call", tool, json.dumps(args)) as process:
        # A child's `ru_maxrss` starts at its parent's.
        while process.poll() is None:
            if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                peak = int(found[1]) / 1024
            time.sleep(0.05)
        result = json.loads(process.stdout.read())
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert result["ok"], result
    return result, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak


async def jobs(sizes=(30_000, 3000)):
    runs = {"Undo a publish": [], "Publish": []}
    for size in sizes:
        env = await large_shop(size)
        with tempfile.TemporaryDirectory() as folder:
            data = shutil.copytree(env["STOREWRIGHT_DATA"], Path(folder, "data"))
            command = Command(Path(folder), env | {"STOREWRIGHT_DATA": str(data)})
            changes = command.json("call", "listChanges")["changes"]
            published = next(change["changeId"] for change in changes if change["env"] == "prod")
            runs["Undo a publish"].append(measured(command, "undoChange", {"changeId": published}))
            runs["Publish"].append(measured(command, "publishSite", {}))
    compared = f"{sizes[0]:,} products to {sizes[1]:,}"
    for name, both in runs.items():
        each = [seconds * 1000 / result["total"] for result, seconds, _ in both]
        report(f"{name}, CPU for each product: {compared}", *each, "ms", "≤ 1.2")
        report(f"{name}, peak memory: {compared}", *(peak for *_, peak in both), "MiB", "≤ 2")
