"""Carts, stock, orders and payment, as buyers and owners meet them."""

import asyncio
import csv
import hmac
import io
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.core.commerce.buying import BOWL, BUYER, buy, left, orders, set_status
from tests.support.console import Console
from tests.support.marks import on_both_back_ends
from tests.web.site.test_forms import GOOD, entries, send

EXAMPLE = re.search(r"```js\n(.*?)```", (Path(__file__).parents[3] / "docs/payments.md").read_text(), re.S)[1]


async def test_a_visitor_picks_a_variant_and_orders_and_the_owner_exports_it(shop, tab):
    await shop.ok("setStock", BOWL | {"count": 2}, env="prod")
    await tab.goto(f"{shop.site_url}/products/everyday-bowl")
    await tab.get_by_label("Medium").check()
    await tab.get_by_role("button", name="Add to cart").click()
    await tab.wait_for_url("**/cart")
    await tab.get_by_label("Quantity").fill("3")
    await tab.get_by_role("button", name="Update").click()
    await expect(tab.get_by_text("Left in stock: 2")).to_be_visible()
    for label, text in {
        "Name": "=1+1",
        "E-mail": BUYER["email"],
        "Address": "<b>Here</b>",
        "City": "Cork",
    }.items():
        await tab.get_by_label(label).fill(text)
    await tab.get_by_label("Country").select_option("IE")
    await tab.get_by_role("button", name="Place the order").click()
    await expect(tab.get_by_role("alert")).to_have_text("Everyday bowl: only 2 left.")
    await expect(tab.get_by_label("Name")).to_have_value("=1+1")
    await shop.ok("setStock", BOWL | {"count": 3}, env="prod")
    await tab.get_by_role("button", name="Place the order").click()
    await expect(tab.locator("h1")).to_have_text("Order 1001")
    await tab.get_by_role("link", name="Invoice").click()
    await expect(tab.locator("body")).to_contain_text(re.compile(r"<b>Here</b>.*€92\.00", re.S))
    await tab.goto(f"{shop.site_url}/cart?locale=fr")
    await expect(tab.get_by_text("Votre panier est vide")).to_be_visible()

    console = await Console.signed_in(shop, tab)
    await console.go("orders")
    async with tab.expect_download() as download:
        await console.click("Export CSV")
    (row,) = csv.DictReader(io.StringIO((await (await download.value).path()).read_text("utf-8-sig")))
    assert (row["name"], row["items"], row["total"], await left(shop)) == (
        "'=1+1",
        "3 × Everyday bowl (BOWL-M)",
        "92.00",
        0,
    )
    await tab.get_by_role("link", name="Order 1001").click()
    await console.click("More actions")
    await console.click("Cancel order")
    await console.click("Cancel the order")
    await expect(tab.get_by_text("Cancelled", exact=True)).to_be_visible()
    assert await left(shop) == 3


@on_both_back_ends
async def test_twenty_buyers_of_the_last_item_make_one_order_and_a_repeat_makes_none(shop):
    await shop.ok("setStock", BOWL | {"count": 1}, env="prod")
    answers = await asyncio.gather(*(buy(shop) for _ in range(20)))
    assert sorted(each.status_code for each in answers) == [200] + [409] * 19
    await shop.ok("setStock", BOWL | {"count": 1}, env="prod")
    twins = await asyncio.gather(*(buy(shop, key="k" * 16) for _ in range(5)))
    assert {each.json()["number"] for each in twins} == {1002}
    assert (await buy(shop, 2, key="k" * 16)).status_code == 409
    assert (len(await orders(shop)), await left(shop)) == (2, 0)


@pytest.mark.parametrize(
    ("settings", "price", "sums"),
    [
        ({"shipping": None, "tax": None}, 0.1, ["0.30", "0.00", "0.00", "0.30"]),
        ({}, 19.99, ["59.97", "8.00", "11.33", "67.97"]),
        ({"tax": {"rate": 7.5, "included": False}}, 33.335, ["100.02", "0.00", "7.50", "107.52"]),
        ({"currency": "JPY"}, 1000.5, ["3003", "0", "501", "3003"]),
    ],
)
async def test_a_cart_is_priced_in_exact_decimals(shop, settings, price, sums):
    await shop.write("setup/commerce", settings, env="prod")
    await shop.write("en/products/everyday-bowl", {"variants.1.price": price}, env="prod")
    cart = (
        await shop.http.post(f"{shop.site_url}/cart", json={"items": [BOWL, BOWL | {"quantity": 2}]})
    ).json()
    assert [cart[key] for key in ("subtotal", "shipping", "tax", "total")] == sums


async def test_what_may_not_be_bought_or_set_is_refused(shop):
    tries = [{"items": [BOWL | {"price": 1}]}, {"quantity": -1}, {"customer": BUYER | {"email": "a\nb"}}]
    tries += [{"items": [BOWL | {"sku": "NONE"}]}, {"items": []}, {"total": "1.00"}]
    assert [(await buy(shop, **each)).status_code for each in tries] == [400] * 3 + [409] * 3
    await shop.write("en/products/everyday-bowl", {"status": "draft"}, env="prod")
    assert ((await buy(shop)).status_code, await orders(shop)) == (409, [])
    assert (await shop.page("/cart/order/guess")).status_code == 404
    for path, values in (("setup/commerce", {"tax": {"rate": "20%"}}), ("en/pages/about", {"slug": "cart"})):
        await shop.refused("invalid", "updateStoreDocument", {"path": path, "values": values})


async def test_stock_is_neither_published_nor_undone(shop):
    await shop.ok("setStock", BOWL | {"count": 5}, env="prod")
    await shop.ok("setStock", BOWL | {"count": 99})
    await shop.write("en/products/everyday-bowl", {"title": "Bowl"})
    published = await shop.ok("publishSite")
    await buy(shop, locale="fr")
    await shop.ok("undoChange", {"changeId": published["changeId"]})
    assert await left(shop) == 4


@on_both_back_ends
async def test_the_documented_payment_service_and_a_reservation_that_lapses(shop, web):
    service = {
        "id": "pay",
        "code": EXAMPLE,
        "publish": True,
        "secretNames": ["WEBHOOK_KEY"],
        "egress": [web.address],
    }
    service |= {
        "env": {"API": f"http://{web.address}"},
        "routes": [{"method": "POST", "path": p} for p in ("/checkout", "/webhook")],
    }
    assert (await shop.ok("writeService", service, env="prod"))["errors"] == []
    await shop.api(
        "/project/services/secrets/set", env="prod", id="pay", name="WEBHOOK_KEY", value="a-webhook-key"
    )
    await shop.write("setup/commerce", {"payment": {"service": "pay"}}, env="prod")
    await shop.ok("setStock", BOWL | {"count": 2}, env="prod")

    async def webhook(order, key=b"a-webhook-key"):
        body = json.dumps(
            {"reference": order["id"], "paymentId": "p1", "amount": order["total"], "currency": "EUR"}
        ).encode()
        signature = {"Signature": hmac.new(key, body, "sha256").hexdigest()}
        return (
            await shop.http.post(f"{shop.site_url}/fn/pay/webhook", content=body, headers=signature)
        ).status_code

    order = (await buy(shop)).json()
    assert (order["status"], order["paymentUrl"]) == ("pending", None)
    web.add("/sessions", '{"url": "https://pay.example.com/1"}')
    assert (await shop.http.post(order["url"], data={"go": ""})).headers[
        "location"
    ] == "https://pay.example.com/1"
    assert json.loads(web.requests[-1][3])["amount"] == "36.00"
    assert [await webhook(order, b"wrong"), await webhook(order), await webhook(order)] == [401, 200, 200]
    assert ("Your order is paid" in (await shop.http.get(order["url"])).text, await left(shop)) == (True, 1)

    await shop.write("setup/commerce", {"payment.reserveMinutes": 1e-9}, env="prod")
    late = (await buy(shop)).json()
    assert (await left(shop), (await orders(shop))[0]["status"]) == (1, "lapsed")
    await shop.ok("setStock", BOWL | {"count": 0}, env="prod")
    await webhook(late)
    assert ((await orders(shop))[0]["oversold"], await left(shop)) == (True, 0)

    await shop.write("setup/commerce", {"payment.reserveMinutes": 30}, env="prod")
    await shop.ok("setStock", BOWL | {"count": 2}, env="prod")
    unwanted = (await buy(shop)).json()
    await set_status(shop, unwanted, "cancelled")
    assert await webhook(unwanted) == 200
    flagged = (await orders(shop))[0]
    assert (flagged["status"], flagged["paidAfterCancel"], await left(shop)) == ("cancelled", True, 2)
    assert "arrived after the order was cancelled" in (await shop.http.get(unwanted["url"])).text
    assert (await shop.api("/project/orders/export"))["csv"].count('"paidAfterCancel"') == 1
    revived = await set_status(shop, unwanted, "paid")
    assert (revived["status"], "paidAfterCancel" in revived, await left(shop)) == ("paid", False, 1)
    await set_status(shop, unwanted, "cancelled")
    await webhook(unwanted)
    repeated = (await orders(shop))[0]
    assert (repeated["status"], "paidAfterCancel" in repeated, await left(shop)) == ("cancelled", False, 2)

    await shop.api("/project/customers/delete", kind="orders", ids=[(await buy(shop, 2)).json()["id"]])
    assert await left(shop) == 2
    await shop.write("setup/commerce", {"payment.service": None}, env="prod")
    assert await webhook(late) == 500


async def test_a_copy_of_the_store_has_its_orders_and_stock(shop):
    await shop.ok("setStock", BOWL | {"count": 5}, env="prod")
    await buy(shop)
    await shop.api("/project/stores/copy", to="twin")
    twin = replace(shop, store="twin")
    assert (await orders(twin), await left(twin)) == (await orders(shop), 4)


@pytest.mark.parametrize(
    "address", ["a@[x.fr", 'a"b@x.fr', "a@x..fr", "(a@x.fr", "a:b@x.fr", "a@x.fr\\", "a@x"]
)
async def test_an_address_that_mail_cannot_go_to_is_refused_before_anything_is_saved(shop, address):
    answer = await buy(shop, customer=BUYER | {"email": address})
    assert (answer.status_code, "must be an e-mail address" in answer.text) == (400, True)
    await shop.http.post(f"{shop.site_url}/cart", data=BOWL)
    typed = BUYER | {"email": address, "key": "k" * 16}
    page = await shop.http.post(f"{shop.site_url}/cart/checkout", data=typed)
    assert (page.status_code, "check your e-mail address" in page.text) == (400, True)
    assert (await send(shop, GOOD | {"email": address})).status_code == 422
    await shop.refused(
        "invalid", "updateStoreDocument", {"path": "setup/web", "values": {"notify": [address]}}
    )
    assert (await orders(shop), await entries(shop)) == ([], [])
