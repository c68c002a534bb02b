"""A store can go back to the changes of the first release, whose revisions have no times."""

import pytest

from tests.support.going_back import restore, roll_back
from tests.support.install import running_install

pytestmark = pytest.mark.xdist_group("upgrades")


async def test_each_of_them_comes_back(run_under_release, storage_env):
    moments = run_under_release("past_changes")
    async with running_install(storage_env, store=None) as shop:
        for to, then in moments.items():
            await restore(shop, to)
            assert await shop.everything() == then, to
        await restore(shop, "live")
        assert await shop.everything() == await shop.everything("prod")
        _, published, _ = (await shop.api("/project/editions/list"))["editions"]
        assert (await roll_back(shop, published["id"]))["changes"] == [
            {"path": "en/pages/contact", "action": "updated"}
        ]
        await roll_back(shop, "start")
        assert await shop.everything("prod") == moments["start"]
