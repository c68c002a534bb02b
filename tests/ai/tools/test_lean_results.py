"""Results ride in every later step, so they hold what was asked for and no more."""

from collections import Counter

from storewright.jsontext import size_of
from tests.ai.tools.review.test_check_site import MENDS
from tests.support.reviews import plant


async def test_a_page_is_its_own_markup_unless_more_is_asked_for(shop):
    address = {"address": "/products/morning-mug"}
    own = await shop.ok("renderPage", address)
    framed = (await shop.ok("renderPage", address | {"show": "layout"}))["html"]
    whole = (await shop.ok("renderPage", address | {"show": "all"}))["html"]
    assert size_of(own) <= 4000
    assert ("<h1" in own["html"], "<nav" in own["html"]) == (True, False)
    assert (own["html"] in framed, "<title>" in framed, "<style" in framed) == (True, True, False)
    assert (own["html"] in whole, "<style" in whole) == (True, True)


async def test_the_cart_is_rendered_and_checked_with_a_product_in_it(shop):
    cart = await shop.ok("renderPage", {"address": "/cart"})
    assert (cart["status"], cart["findings"], "path" in cart) == (200, [], False)
    assert "Place the order" in cart["html"]
    french = await shop.ok("renderPage", {"address": "/cart?locale=fr"})
    assert ("panier" in french["html"], french["findings"]) == (True, [])
    await shop.ok("writeWebTemplate", {"schemaId": "cart", "html": "{{#each lines}}{{titel}}{{/each}}"})
    (finding,) = (await shop.ok("renderPage", {"address": "/cart"}))["findings"]
    assert (finding["check"], finding["path"]) == ("empty_binding", "templates/web/cart")


async def test_a_common_finding_hides_no_rare_one(store):
    common = {f"en/pages/p{n:02}": {"title": f"Page {n}"} for n in range(40)}
    await plant(store, common | {f"en/pages/z{n}": {"title": f"{n}" * 70} for n in range(5)})
    outline = await store.ok("checkSite")
    shown = Counter(finding["check"] for finding in outline["findings"])
    assert (shown["titles.long"], shown["descriptions.missing"]) == (5, 5)
    assert outline["counts"]["descriptions.missing"] == 46
    rest = await store.ok("checkSite", {"cursor": outline["cursor"]})
    assert len(outline["findings"] + rest["findings"]) == outline["total"]

    assert (await store.ok("checkSite", {"checks": ["titles"]}))["counts"] == {"titles.long": 5}
    assert len((await store.ok("checkSite", {"checks": ["descriptions.missing"]}))["findings"]) == 46
    assert (await store.ok("checkSite", {"path": "en/pages/z1"}))["total"] == 2
    assert (await store.ok("checkSite", {"path": "en/pages/z"}))["total"] == 0
    await store.ok("checkSite", {"checks": [check for check, _ in MENDS]})
    await store.refused("invalid", "checkSite", {"checks": ["title"]})
    await store.refused("invalid", "checkSite", {"checks": ["titles"], "cursor": outline["cursor"]})
