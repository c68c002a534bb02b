"""A proposed edition shows what a publish would make of the live site, and saves nothing."""

from storewright.api.contracts.history import PublishBody
from storewright.api.rights import OPERATOR
from storewright.core.documents.site_reader import StoreReader
from storewright.core.publishing.proposals import proposed_edition
from storewright.core.publishing.publish import Publish
from storewright.core.render.page import render_page
from tests.support.bulk import one_change
from tests.support.entries import MUG, publish

ADDRESSES = (
    "/products",
    "/products?stock=in&sort=-price",
    "/fr/products",
    "/about",
    "/story",
    "/products/dune-vase",
)


async def test_a_proposed_edition_is_the_site_that_the_publish_makes(shop):
    await one_change(shop, 60, "new")
    await shop.write("en/pages/about", {"slug": "story"})
    await shop.write(MUG, {"variants": [{"sku": "MUG-S", "price": 1}]}, rev=1)
    await shop.ok("deleteStoreDocument", {"path": "en/products/dune-vase"})

    async def live():
        pages = [await shop.page(address) for address in ADDRESSES]
        return [(page.status_code, page.text) for page in pages]

    before = await live()
    work = await Publish.of(shop.backend.core.acting_as(OPERATOR), PublishBody.parse({"storeId": "sample"}))
    view = await proposed_edition(work, await work.plan())
    pages = [await render_page(StoreReader(view), address, origin=shop.site_url) for address in ADDRESSES]
    assert await live() == before
    await publish(shop)
    assert [(page.status, page.html) for page in pages] == await live() != before
