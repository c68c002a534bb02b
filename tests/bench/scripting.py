"""How a script that reads, and one that changes, every product grow with the shop."""

import shutil
import tempfile
from pathlib import Path

from tests.bench.jobs import measured
from tests.bench.large_shop import large_shop
from tests.bench.rig import report
from tests.support.command import Command
from tests.support.scripting import script

_EACH = """let count = 0;
for await (const { path, values } of store.list("en/products", { where: { vendor: { "!=": null } } })) {
  count += 1;
  const variants = values.variants.map((v) => ({ ...v, price: v.price + 1 }));
  if (input.writes) await store.update(path, { variants });
}
return count;"""


async def scripts(sizes=(30_000, 3000)):
    runs = {"A script that reads": [], "A script that raises every price": []}
    for size in sizes:
        env = await large_shop(size)
        with tempfile.TemporaryDirectory() as folder:
            data = shutil.copytree(env["STOREWRIGHT_DATA"], Path(folder, "data"))
            command = Command(Path(folder), env | {"STOREWRIGHT_DATA": str(data)})
            for writes, both in enumerate(runs.values()):
                both.append(measured(command, "runScript", script(_EACH, input={"writes": writes})))
                assert (both[-1][0]["result"], both[-1][0]["total"]) == (size, size * writes)
    compared = f"{sizes[0]:,} products to {sizes[1]:,}"
    for name, both in runs.items():
        report(f"{name}, CPU: {compared}", *(seconds for _, seconds, _ in both), "s", "≤ 12")
        report(f"{name}, peak memory: {compared}", *(peak for *_, peak in both), "MiB", "≤ 2")
