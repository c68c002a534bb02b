"""What unpaid orders may hold, and for how long."""

import time

import pytest

from tests.core.commerce.buying import BOWL, buy, left, orders, set_status, stock
from tests.support.install import running_install
from tests.support.marks import on_both_back_ends


@pytest.fixture
async def shop(storage_env):
    async with running_install(storage_env | {"STOREWRIGHT_PROXY_HOPS": "1"}) as install:
        await install.ok("setStock", BOWL | {"count": 500}, env="prod")
        yield install


@pytest.fixture
def wait_days(monkeypatch):
    def wait(days):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + days * 86_400)

    return wait


async def every_variant(shop, count):
    products = (await shop.api("/admin/list", path="en/products"))["documents"]
    items = [
        {"product": each["path"].rpartition("/")[2], "sku": variant["sku"]}
        for each in products
        for variant in each["values"]["variants"]
    ]
    await shop.api("/project/stock/set", env="prod", counts=[item | {"count": count} for item in items])
    return items


async def test_one_order_and_one_visitor_are_bounded_until_they_pay(shop):
    everything = [item | {"quantity": 500} for item in await every_variant(shop, 500)]
    greedy = await buy(shop, items=everything)
    assert (greedy.status_code, "up to 200 items" in greedy.text, await orders(shop)) == (409, True, [])
    first = (await buy(shop, 200, visitor=1)).json()
    assert "not paid yet" in (await buy(shop, 101, visitor=1)).json()["message"]
    assert (await buy(shop, 101, visitor=2)).status_code == 200
    await set_status(shop, first, "paid")
    assert ((await buy(shop, 199, visitor=1)).status_code, await left(shop)) == (200, 0)


async def test_many_visitors_are_bounded_and_leave_the_shop_open_to_others(shop):
    items = await every_variant(shop, 500)
    for visitor in range(1, 41):
        await buy(shop, 200, items[visitor % len(items)], visitor)
    placed = await orders(shop)
    assert sum(order["lines"][0]["quantity"] for order in placed) == 1000
    crowded = items[1]
    assert "up to 12 items" in (await buy(shop, 13, crowded, 50)).json()["message"]
    assert (await buy(shop, 12, crowded, 50)).status_code == 200
    assert (await buy(shop, 100, items[0], 51)).status_code == 200
    await shop.api("/project/orders/keep", id=placed[0]["id"])
    assert (await buy(shop, 13, crowded, 52)).status_code == 200


async def test_an_owner_changes_the_bounds_and_uncounted_goods_have_none(shop):
    small = BOWL | {"sku": "BOWL-S"}
    uncounted = (await buy(shop, 999, small)).json()
    await shop.ok("setStock", small | {"count": 3}, env="prod")
    await set_status(shop, uncounted, "cancelled")
    assert (await stock(shop))["BOWL-S"] == 3
    await shop.write("setup/commerce", {"unpaid": {"maxPerOrder": 500}}, env="prod")
    assert ((await buy(shop, 500)).status_code, await left(shop)) == (200, 0)
    wrong = {"path": "setup/commerce", "values": {"unpaid": {"invoiceDays": -1}}}
    assert "invoiceDays" in await shop.refused("invalid", "updateStoreDocument", wrong)


async def test_an_invoice_gives_its_goods_back_and_can_still_be_paid(shop, wait_days):
    late, too_late, sent = [(await buy(shop, quantity)).json() for quantity in (100, 150, 5)]
    await shop.api("/project/orders/keep", id=sent["id"])
    wait_days(13)
    assert await left(shop) == 245
    wait_days(2)
    assert await left(shop) == 495
    states = [(order["status"], order.get("released")) for order in await orders(shop)]
    assert states == [("invoiced", None), ("invoiced", True), ("invoiced", True)]
    assert "no longer set aside" in (await shop.http.get(late["url"])).text
    assert ((await set_status(shop, late, "paid"))["oversold"], await left(shop)) == (False, 395)
    await shop.ok("setStock", BOWL | {"count": 10}, env="prod")
    assert ((await set_status(shop, too_late, "paid"))["oversold"], await left(shop)) == (True, 10)
    await set_status(shop, too_late, "cancelled")
    await set_status(shop, late, "cancelled")
    assert await left(shop) == 110


@on_both_back_ends
async def test_deleting_orders_frees_what_is_unpaid_and_nothing_else(shop):
    placed = [(await buy(shop, quantity)).json() for quantity in (200, 50, 4, 8)]
    await set_status(shop, placed[2], "paid")
    await set_status(shop, placed[3], "cancelled")
    for _ in range(2):
        await shop.api("/project/customers/delete", kind="orders", ids=[order["id"] for order in placed])
    assert (await left(shop), (await buy(shop, 200)).status_code) == (496, 200)
