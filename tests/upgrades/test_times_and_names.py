"""Times and names that the first release stored, and indexed, as they were typed."""

from urllib.parse import quote

import pytest

from tests.core.documents.test_reads import listed
from tests.core.documents.test_unicode import nfd, shows
from tests.support.install import running_install

pytestmark = pytest.mark.xdist_group("upgrades")


async def test_older_times_and_names_come_out_right(run_under_release, storage_env):
    run_under_release("times_and_names")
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
