"""The mails that follow an order, and its invoice."""

import re

import pytest

from tests.core.commerce.buying import BUYER, buy, left, set_status
from tests.support.stripe_shop import new_mail, send_event, text_of

SELLER = {
    "name": "Galet SARL",
    "address": "2 Example Road\nLyon",
    "email": "shop@example.com",
    "taxId": "FR00",
}
TRACKING = "https://example.com/track?a=1&b=2"
INVOICE = "templates/store/invoice"
BARE_INVOICE = "<!doctype html><html><head></head><body>{{number}} {{money total}}</body></html>"


@pytest.fixture
async def shop(shop):
    payment = {"provider": None, "instructions": "IBAN XX00 0000"}
    settings = {"payment": payment, "seller": SELLER, "discounts": [{"code": "TEN", "percent": 10}]}
    await shop.write("setup/commerce", settings, env="prod")
    return shop


async def invoice(shop, order):
    return (await shop.http.get(order["url"] + "/invoice")).text


async def test_mails_follow_the_order_in_the_buyers_language(shop, smtp):
    await shop.api("/admin/create", env="prod", path="store/sample", values={"locales": ["en", "fr", "de"]})
    order = (await buy(shop, locale="de")).json()
    placed, copy = await new_mail(shop, smtp)
    assert ("IBAN XX00" in text_of(placed), placed["Reply-To"]) == (True, SELLER["email"])
    assert '<html lang="de">' in placed.get_body(["html"]).get_content()
    assert (copy["Subject"], copy["Reply-To"]) == ("Galet: Order 1001 from Example Café", BUYER["email"])
    mails = [placed]
    for route, body in (
        ("status", {"status": "paid"}),
        ("ship", {"trackingUrl": TRACKING, "carrier": "Example Post"}),
        ("status", {"status": "cancelled"}),
        ("refund", {"key": "the-first"}),
    ):
        for _ in range(2):
            await shop.api(f"/project/orders/{route}", id=order["id"], **body)
        mails += await new_mail(shop, smtp)
    assert [mail["Subject"].removeprefix("Galet: ") for mail in mails] == [
        "Bestellung 1001 ist bestätigt",
        "Bestellung 1001 ist bezahlt",
        "Bestellung 1001 ist unterwegs",
        "Bestellung 1001 wurde storniert",
        "Erstattung zu Bestellung 1001",
    ]
    assert len({mail["Message-ID"] for mail in mails}) == 5
    assert (
        TRACKING in text_of(mails[2]),
        all(f"{shop.site_url}/cart/order/" in text_of(mail) for mail in mails),
    ) == (
        True,
        True,
    )


@pytest.mark.parametrize("included", [True, False])
async def test_the_rows_of_a_mail_add_up_to_its_total(shop, smtp, included):
    await shop.write("setup/commerce", {"tax.included": included}, env="prod")
    order = (await buy(shop, 3, code="ten")).json()
    text = text_of((await new_mail(shop, smtp))[0])
    rows = re.findall(r"(−?)€(\d+)\.(\d\d)\r?$", text[text.index("Subtotal") :], re.M)
    *parts, total = [int(f"{'-' if minus else ''}{whole}{cents}") for minus, whole, cents in rows]
    assert (sum(parts), len(parts)) == (total, 3 if included else 4)
    assert f"€{order['tax']}" in text
    assert "(20%)" in text


async def test_a_mail_is_a_template_that_starts_from_the_built_in_one(shop, smtp):
    order = (await buy(shop)).json()
    await new_mail(shop, smtp)
    for template in (await shop.api("/project/orders/templates"))["templates"]:
        rendered = await shop.api("/project/render/template", templateId=template["id"], locale="fr")
        assert rendered["findings"] == [], template["id"]
    await shop.ok("writeStoreTemplate", {"templateId": "order-shipped", "subject": "Off it goes"}, env="prod")
    await shop.api("/project/orders/ship", id=order["id"])
    (mail,) = await new_mail(shop, smtp)
    assert (mail["Subject"], "has been shipped" in text_of(mail)) == ("Off it goes", True)


async def test_a_stores_own_confirmation_waits_for_the_payment(shop, stripe, smtp):
    await shop.write("setup/commerce", {"payment.provider": "stripe"}, env="prod")
    own = {"templateId": "order-confirmation", "subject": "Confirmed", "data": "{{money total}}"}
    await shop.ok("writeStoreTemplate", own, env="prod")
    await buy(shop, code="TEN")
    assert await new_mail(shop, smtp) == []
    await send_event(shop, "checkout.session.completed", stripe.pay())
    mail = (await new_mail(shop, smtp))[0]
    assert (mail["Subject"], "−€2.80" in text_of(mail)) == ("Confirmed", True)


@pytest.mark.parametrize("template", ["sample", "built-in", "bare"])
async def test_an_invoice_says_who_sells_how_to_pay_and_how_it_stands(shop, tab, template):
    if template == "built-in":
        await shop.api("/admin/delete", env="prod", path=INVOICE)
    elif template == "bare":
        await shop.write(INVOICE, {"data": BARE_INVOICE}, env="prod")
    order = (await buy(shop, code="TEN", customer=BUYER | {"name": "W" * 80})).json()
    due = await invoice(shop, order)
    for text in ("Galet SARL", "FR00", "IBAN XX00", "(20%)", "−€2.80", "width=device-width"):
        assert due.count(text) == 1, text
    assert (await shop.api("/project/orders/invoice", id=order["id"]))["html"] == due
    await tab.set_viewport_size({"width": 320, "height": 700})
    await tab.goto(order["url"] + "/invoice")
    assert await tab.evaluate("document.documentElement.scrollWidth") == 320
    for status, words in (("cancelled", "Please do not pay"), ("paid", ">Paid<")):
        await set_status(shop, order, status)
        text = await invoice(shop, order)
        assert (text.count(words), "IBAN" in text) == (1, False)


async def test_a_shipped_invoice_keeps_its_goods_and_its_buyer_gets_the_link(shop):
    order, cancelled = [(await buy(shop)).json() for _ in range(2)]
    await set_status(shop, cancelled, "cancelled")
    for body, status in (
        ({"id": cancelled["id"]}, 409),
        ({"id": order["id"], "trackingUrl": "javascript:1"}, 400),
    ):
        assert (
            await shop.send("POST", "/project/orders/ship", {"storeId": "sample", **body})
        ).status_code == status
    shipped = (await shop.api("/project/orders/ship", id=order["id"], trackingUrl=TRACKING))["order"]
    assert "reservedUntil" not in shipped
    assert 'href="https://example.com/track?a' in (await shop.http.get(order["url"])).text
    await shop.api("/project/customers/delete", kind="orders", ids=[order["id"]])
    assert await left(shop) == 4
