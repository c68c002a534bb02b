"""What the first release imported can be imported again, around the edits made since."""

import pytest

from tests.support.importing import imported, uploaded
from tests.support.install import running_install

pytestmark = pytest.mark.xdist_group("upgrades")


async def test_emptied_cells_clear_and_edits_stay(run_under_release, storage_env):
    run_under_release("imported_entries")
    async with running_install(storage_env, store=None) as shop:
        content = b"Handle,Title,Tags,Variant SKU,Variant Price\ncup,Cup,,CUP,6"
        (report,) = await imported(shop, await uploaded(shop, content, "again.csv"))
        cup = await shop.values("en/products/cup")
        assert (cup["title"], cup.get("tags"), cup["vendor"], cup["price"]) == ("Edited", None, "Kiln", 6)
        assert (report["created"], len(report["notes"])) == (0, 1)
        await imported(shop, await uploaded(shop, b"id,title,job\nada,Ada,", "crew.csv"), collection="crew")
        assert await shop.values("en/crew/ada") == {"title": "Edited"}
