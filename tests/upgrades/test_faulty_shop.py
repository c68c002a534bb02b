"""A shop that the first release left with stale prices, a renamed SKU and old orders comes out right."""

import re
import time

import pytest

from tests.core.commerce.buying import BOWL, buy, set_status, stock
from tests.support.install import running_install
from tests.support.marks import on_both_back_ends

pytestmark = pytest.mark.xdist_group("upgrades")


def body_of(html):
    return html[html.index("<body") :]


@on_both_back_ends
async def test_its_prices_stock_and_papers_are_right(run_under_release, storage_env, monkeypatch):
    orders = run_under_release("faulty_shop")
    async with running_install(storage_env, store=None) as shop:
        mug = (await shop.page("/products/morning-mug")).text
        assert ("From $300.00" in mug, '"lowPrice":300' in mug, '"EUR"' in mug) == (True, True, False)
        pages = [(await shop.page(f"/fr/products?page={number}")).text for number in (1, 2)]
        prices = [int(price) for price in re.findall(r"(-?\d+),00\xa0\$", "".join(pages))]
        assert (prices == sorted(prices), len(prices), prices[0] > 0, prices[-1]) == (True, 6, True, 300)
        assert "-$5" not in (await shop.page("/products/dune-vase")).text
        vase = (await shop.values("en/products/dune-vase"))["variants"][0]["sku"]
        assert (await buy(shop, item={"product": "dune-vase", "sku": vase})).status_code == 409
        assert "Still to fix" in (await shop.write("en/products/dune-vase", {"title": "Vase"}))["warning"]

        invoice = (await shop.page(f"{orders[0]['path']}/invoice")).text
        assert (body_of(invoice), "92,00\xa0€" in invoice) == (body_of(orders[0]["invoice"]), True)

        # Their goods may have been sent long ago, so only the owner gives them back.
        now = time.time
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: now() + 400 * 86_400)
            assert "sold out" in (await buy(shop, item=BOWL | {"sku": "BOWL-3"})).text
        await set_status(shop, orders[1], "cancelled")
        assert "Annulée" in (await shop.page(f"{orders[1]['path']}/invoice")).text
        await buy(shop, 7, BOWL | {"sku": "BOWL-3"})
        await shop.write("en/products/everyday-bowl", {"variants.1.sku": "BOWL-4"}, env="prod")
        await shop.api("/project/customers/delete", kind="orders", ids=[orders[0]["id"]])
        assert await stock(shop) == {"BOWL-4": 493}

        await set_status(shop, orders[1], "paid")
        await shop.api("/project/orders/refund", id=orders[1]["id"], key="a-part-of-it", amount="10")
        for part in ("", "/invoice"):
            assert "10,00\xa0€" in (await shop.page(orders[1]["path"] + part)).text
        await shop.write("setup/commerce", {"discounts": [{"code": "TEN", "percent": 10}]}, env="prod")
        new = (await buy(shop, item=BOWL | {"sku": "BOWL-4"}, code="ten")).json()
        invoice = (await shop.page(f"{new['path']}/invoice")).text
        assert all(part in invoice for part in ("(TEN): −$2.80", "(5%)", "viewport"))
