"""Entries that the first release let disagree between their languages are one thing again."""

import pytest

from tests.support.entries import MUG, TASSE, publish, set_locales, sold_at
from tests.support.install import running_install

pytestmark = pytest.mark.xdist_group("upgrades")


async def test_they_are_right_without_a_migration(run_under_release, storage_env):
    run_under_release("divided_entries")
    async with running_install(storage_env, store=None) as shop:
        assert [await sold_at(shop, locale) for locale in ("en", "fr")] == [99, 99]
        assert (await shop.values(TASSE))["variants"] == (await shop.values(MUG))["variants"]
        listing = (await shop.page("/fr/products/cups")).text
        assert "[everyday-bowl][morning-mug]</div>" in listing
        assert (await shop.page("/sitemap.xml")).text.count("/fr/products/") == 4 + 1

        for page in ("new", "held"):
            await shop.write(f"en/pages/{page}", {"status": "published"})
        await publish(shop)
        assert "Nouveau" in (await shop.page("/fr/new")).text
        assert "Retenu" not in (await shop.page("/fr/held")).text

        await shop.ok("deleteStoreDocument", {"path": "fr/pages/held"})
        assert (await set_locales(shop, "fr", "en"))["ok"]
        await publish(shop)
        assert [await sold_at(shop, locale) for locale in ("en", "fr")] == [99, 99]
