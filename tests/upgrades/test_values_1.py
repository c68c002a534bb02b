"""Times and names that the first release stored, and indexed, as they were typed."""

import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.core.documents.test_reads import listed
from tests.core.documents.test_unicode import nfd, shows
from tests.support.install import running_install
from tests.upgrades.test_format_1 import release  # noqa: F401

pytestmark = pytest.mark.xdist_group("upgrades")


async def test_older_times_and_names_come_out_right(release, storage_env):  # noqa: F811
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(release / "shared"), str(release)])}
    command = [sys.executable, Path(__file__).with_name("values_1.py"), json.dumps(storage_env)]
    subprocess.run(command, cwd=release, env=env, check=True)
    async with running_install(storage_env, store=None) as store:
        store.store = "plain"
        assert await listed(store, orderBy="starts", limit=1) == ["first", "second", "third"]
        late = {"starts": {">": "2027-03-01T09:30:00Z"}}
        assert await listed(store, where=late, orderBy="starts") == ["second", "third"]
        assert await listed(store, where={"maker": "ガラス"}) == ["first", "second"]

        for address, title in [("/été", "Summer"), ("/한글", "Hangul"), ("/écrits/first", "")]:
            assert await shows(store, address, title)
        assert (await store.page(quote("/écrits/vieux-thé"))).headers["location"].endswith("/tea")
        assert (await store.page("/?q=" + quote("thé"))).headers["location"].endswith("/tea")
        await store.ok("setRedirect", {"from": "/?q=thé", "clear": True})

        # Both were accepted, so each keeps its own spelling for as long as the other is there.
        assert "Composed" in (await store.page(quote("/café"))).text
        assert "Decomposed" in (await store.page(quote(nfd("/café")))).text
        await store.write("en/pages/decomposed", {"slug": "bar"}, env="prod")
        assert await shows(store, "/café", "Composed")

        await store.refused(
            "conflict", "updateStoreDocument", {"path": "en/pages/b", "values": {"slug": "été"}}
        )
        await store.write("en/pages/summer", {"slug": "winter"})
        await store.write("en/pages/b", {"slug": "été"})
        for locale in ("en", "fr"):
            written = await store.write(f"{locale}/pages/한글", {"title": "Again"})
            assert written["path"] == nfd(f"{locale}/pages/한글")
