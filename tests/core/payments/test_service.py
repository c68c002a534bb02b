"""A payment service has the powers over an order that Stripe has."""

import pytest

from tests.core.commerce.buying import buy, left, orders, set_status

CODE = """export default {
  async fetch(request, env) {
    const body = await request.json();
    if (request.route === "/checkout") return Response.json({ url: "https://pay.example.com/1" });
    if (request.route === "/cancel") return Response.json(await env.state.put("closed", body.number));
    if (request.route === "/refund") return Response.json({ reference: `r-${body.key}-${body.amount}` });
    if (!body.power) return Response.json(await env.state.get("closed"));
    const failed = (error) => ({ error: error.message });
    return Response.json(await env.orders[body.power](...body.args).catch(failed));
  },
};"""


async def serve(shop, *paths):
    routes = [{"method": "POST", "path": path} for path in ("/checkout", "/webhook", *paths)]
    await shop.ok("writeService", {"id": "pay", "code": CODE, "publish": True, "routes": routes}, env="prod")
    await shop.write("setup/commerce", {"payment": {"provider": None, "service": "pay"}}, env="prod")


@pytest.fixture
def use(shop):
    async def call(power=None, *args):
        return (
            await shop.http.post(f"{shop.site_url}/fn/pay/webhook", json={"power": power, "args": args})
        ).json()

    return call


async def test_it_reads_extends_awaits_and_releases(shop, use):
    await serve(shop)
    order = (await buy(shop)).json()
    await use("extend", order["id"], 120)
    read = await use("get", order["id"])
    assert (read["reservedUntil"] > order["reservedUntil"], read["total"], "asked" in read) == (
        True,
        "36.00",
        False,
    )
    await use("markProcessing", order["id"], "p1")
    assert (await orders(shop))[0]["isProcessing"]
    assert ((await use("release", order["id"], "p1"))["status"], await left(shop)) == ("lapsed", 5)
    assert (await use("markProcessing", order["id"], "p1"))["status"] == "lapsed"


async def test_it_checks_the_amount_and_reports_refunds_and_disputes(shop, use):
    await serve(shop)
    order = (await buy(shop)).json()
    assert (
        "36.00 EUR"
        in (await use("markPaid", order["id"], "p0", {"amount": "3.60", "currency": "EUR"}))["error"]
    )
    assert (await use("markPaid", order["id"], "p1", {"amount": "36", "currency": "eur"}))["status"] == "paid"
    assert (await use("release", order["id"]))["status"] == "paid"
    await use("markDisputed", order["id"], "d1")
    assert "disputes" in (await orders(shop))[0]["paymentProblem"]
    assert "at most 36.00" in (await use("markRefunded", order["id"], "r1", "37"))["error"]
    for _ in range(2):
        await use("markRefunded", order["id"], "r1", "6")
    body = {"storeId": "sample", "id": order["id"], "key": "the-first"}
    assert "no route POST /refund" in (await shop.send("POST", "/project/orders/refund", body)).text
    assert (await shop.api("/project/orders/refund", **body, byHand=True))["order"]["refunded"] == "36.00"


async def test_it_is_asked_to_cancel_and_to_refund(shop, use):
    await serve(shop, "/cancel", "/refund")
    order = (await buy(shop)).json()
    await set_status(shop, order, "cancelled")
    assert await use() == 1001
    await use("markPaid", order["id"], "p1")
    refunded = (await shop.api("/project/orders/refund", id=order["id"], key="the-first"))["order"]
    assert (refunded["status"], refunded["refunds"][0]["id"]) == ("refunded", "r-the-first-36.00")
