"""The sample shop and the starters have no finding, on a phone or a laptop."""

import re

import pytest

from tests.support.install import running_install
from tests.support.looking import look, needs_chromium

FILLING_THE_CART = [{"do": "click", "target": "Add to cart"}]
# For each site: its pages, and the listing whose first entry is opened.
SITES = {
    "sample": (["/fr", "/products", "/contact"], "products"),
    "shop": (["/", "/products"], "products"),
    "blog": (["/fr", "/articles"], "articles"),
    "business": (["/", "/contact"], None),
}


@needs_chromium
@pytest.mark.parametrize("site", SITES)
async def test_a_shipped_site_has_no_finding(storage_env, site):
    addresses, collection = SITES[site]
    async with running_install(storage_env, store="sample" if site == "sample" else None) as install:
        if site != "sample":
            install.store = site
            await install.api("/project/stores/create", starter=site, locales=["en", "fr"])
        visits = [(address, []) for address in addresses]
        if collection:
            html = (await install.page(f"/{collection}")).text
            slug = re.search(rf'href="/{collection}/([\w-]+)"', html)[1]
            visits.append((f"/{collection}/{slug}", []))
        if collection == "products":
            visits.append((f"/products/{slug}", FILLING_THE_CART))
        for address, actions in visits:
            for width in (390, 1280):
                seen = await look(install, address, width=width, actions=actions)
                assert (address, width, seen["status"], seen["findings"]) == (address, width, 200, [])
                assert seen["address"].startswith("/cart" if actions else address)
