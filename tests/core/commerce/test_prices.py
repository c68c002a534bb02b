"""A product's lowest price and its structured data come from its variants."""

import json
import re

import pytest

from tests.core.commerce.buying import buy
from tests.support.marks import on_both_back_ends

MUG = "en/products/morning-mug"
RAISED = {"variants.0.price": 310, "variants.1.price": 300}


async def offers(shop, address="/products/morning-mug"):
    html = (await shop.page(address)).text
    record = json.loads(re.search(r'ld\+json">(.*?)</script>', html)[1])
    return record.get("@graph", [record])[0].get("offers")


@on_both_back_ends
async def test_pages_cards_filters_and_order_follow_the_variants(shop):
    await shop.write(MUG, RAISED)
    listing = '{{#list "products" (where "price" ">" 200)}}[{{@id}} {{price}}]{{/list}}'
    await shop.api("/admin/create", path="templates/web/general/pages/about", values={"html": listing})
    await shop.ok("publishSite")
    assert "From €300.00" in (await shop.page("/products/morning-mug")).text
    assert "morning-mug" not in (await shop.page("/products?maxPrice=200")).text
    assert re.findall(r"(\d+),00\xa0€", (await shop.page("/fr/products")).text)[-1] == "300"
    assert "[morning-mug 300]" in (await shop.page("/about")).text
    for asked in ({"where": {"price": 300}}, {"orderBy": "price desc", "limit": 1}):
        found = await shop.api("/admin/list", path="fr/products", fields=["price"], **asked)
        assert [(each["path"], each["values"]) for each in found["documents"]] == [
            ("fr/products/morning-mug", {"price": 300})
        ]


async def test_writing_the_lowest_price_itself_changes_nothing_and_says_so(shop):
    assert "variants.0.price" in (await shop.write(MUG, {"price": 1}, env="prod"))["warning"]
    assert "From €24.00" in (await shop.page("/products/morning-mug")).text
    assert (await shop.values(MUG, "prod"))["price"] == 24


async def test_structured_data_has_the_variants_prices_in_the_shops_currency(shop):
    await shop.write("setup/commerce", {"currency": "USD"}, env="prod")
    await shop.write(MUG, RAISED | {"jsonld.offers.seller": "Galet"}, env="prod")
    spread = {"@type": "AggregateOffer", "priceCurrency": "USD", "lowPrice": 300, "highPrice": 310}
    assert await offers(shop) == spread | {"offerCount": 2, "seller": "Galet"}
    graph = {"@graph": [{"@type": "Product", "offers": [{"sku": "MUG-L", "price": "1", "gtin": "7"}]}]}
    await shop.api("/admin/create", env="prod", path=MUG, values={"jsonld": graph}, whole=["jsonld"])
    large = {"@type": "Offer", "sku": "MUG-L", "gtin": "7", "price": 300, "priceCurrency": "USD"}
    small, found = await offers(shop)
    assert (small["price"], "gtin" in small, found) == (310, False, large)


@pytest.mark.parametrize("key", ["price", "variants.0.price", "variants.0.compareAt"])
async def test_a_price_below_zero_or_beyond_reason_is_refused(shop, undeclared_product, key):
    for path in (MUG, undeclared_product):
        for price in (-5, -0.001, 1e300, float("inf"), float("nan")):
            body = {"storeId": "sample", "path": path, "values": {key: price}}
            assert (await shop.send("POST", "/admin/update", body)).status_code == 400


@pytest.fixture
async def undeclared_product(shop):
    """The path of a product whose own schema declares nothing."""
    await shop.write("schemas/general/products/dune-vase", {"fields": []})
    return "en/products/dune-vase"


async def test_a_product_has_one_price_even_where_its_variants_are_translated(store):
    await store.write("setup/commerce", {"currency": "EUR"}, env="prod")
    await store.write("en/products/cup", {"variants": [{"sku": "C", "price": 9}]}, env="prod")
    french = [{"sku": "C", "price": 1, "options": {"taille": "petite"}}, {"sku": "D", "price": 1}]
    await store.write("fr/products/cup", {"variants": french}, env="prod")

    async def line(sku):
        body = {"items": [{"product": "cup", "sku": sku}], "locale": "fr"}
        host = {"Host": "plain.localhost"}
        return (await store.http.post(f"{store.site_url}/cart", json=body, headers=host)).json()["lines"]

    assert [(each["price"], each["options"]) for each in await line("C")] == [("9.00", {"taille": "petite"})]
    assert await line("D") == []


@pytest.mark.parametrize(
    "hidden", [{"status": "draft"}, {"status": "scheduled", "publishAt": "2099-01-01T00:00Z"}, None]
)
async def test_what_is_hidden_in_the_default_locale_is_sold_in_none(shop, hidden):
    path = "en/products/everyday-bowl"
    await (
        shop.write(path, hidden, env="prod") if hidden else shop.api("/admin/delete", env="prod", path=path)
    )
    assert (await buy(shop, locale="fr")).status_code == 409


@pytest.mark.parametrize("locale", ["en", "fr"])
async def test_the_price_goes_with_the_last_variant(shop, locale):
    path = f"{locale}/products/morning-mug"
    raised = await shop.write(path, {"variants.0.price": 99, "variants.1.price": 120})
    await shop.write(path, {"variants": []}, rev=raised["rev"])
    await shop.ok("publishSite")
    for address in ("/products/morning-mug", "/fr/products/tasse-du-matin"):
        assert 'class="price"' not in (await shop.page(address)).text.partition("</article>")[0]
    await shop.write(path, {"price": 30})
    assert (await shop.values("en/products/morning-mug"))["price"] == 30


async def test_two_variants_with_one_sku_are_pointed_out(shop):
    written = await shop.write("en/products/everyday-bowl", {"variants.0.sku": "BOWL-M"})
    assert 'Several variants have the SKU "BOWL-M"' in written["warning"]
