"""Paying through Stripe Checkout, against a strict fake. Stripe itself is never reached."""

import asyncio
import json
import time
from datetime import datetime
from itertools import permutations

import pytest

from tests.core.commerce.buying import BOWL, BUYER, buy, left, orders, set_status
from tests.fakes.stripe import LIVE_KEY, SECRET_KEY, WEBHOOK_SECRET, signed_event
from tests.support.marks import on_both_back_ends
from tests.support.stripe_shop import STUDIO, new_mail, send_event, text_of

COMPLETED = "checkout.session.completed"
SUCCEEDED = "checkout.session.async_payment_succeeded"
FAILED = "checkout.session.async_payment_failed"
EXPIRED = "checkout.session.expired"
CONNECT = "/project/payments/stripe/connect"


async def latest(shop):
    return (await orders(shop))[0]


async def alerts(shop):
    return [each["values"]["problem"] for each in (await shop.api("/project/customers/list"))["entries"]]


def later(monkeypatch, seconds):
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + seconds)


@on_both_back_ends
async def test_an_order_is_confirmed_once_and_only_when_it_is_paid(shop, stripe, smtp):
    order = (await buy(shop, locale="fr")).json()
    given = stripe.session["given"]
    assert (order["status"], order["paymentUrl"], "stripeSession" in order) == (
        "pending",
        stripe.session["url"],
        False,
    )
    assert (given["client_reference_id"], given["cancel_url"], given["locale"]) == (
        order["id"],
        order["url"],
        "fr",
    )
    assert await new_mail(shop, smtp) == []
    paid = stripe.pay()
    assert await asyncio.gather(*(send_event(shop, COMPLETED, paid) for _ in range(3))) == [200] * 3
    stored = await latest(shop)
    assert (stored["status"], stored["paymentReference"], await left(shop)) == ("paid", "pi_1", 4)
    assert stored["payment"] == {"via": "stripe", "amount": "36.00", "isTest": True}
    to_buyer, to_shop = await new_mail(shop, smtp)
    assert (to_buyer["Subject"], to_shop["To"]) == ("Galet: Commande 1001 payée", STUDIO)
    assert (to_shop["Reply-To"], BUYER["address"] in text_of(to_shop)) == (BUYER["email"], True)
    assert await alerts(shop) == []


async def test_a_test_payment_is_never_taken_for_a_sale(shop, stripe, smtp):
    own = {"name": "Own", "subject": "Thanks", "data": "<p>Thank you for {{money total}}</p>"}
    await shop.write("templates/store/order-confirmation", own, env="prod")
    order = (await buy(shop)).json()
    await send_event(shop, COMPLETED, stripe.pay())
    papers = [(await shop.http.get(order["url"] + part)).text for part in ("", "/invoice")]
    papers += map(text_of, await new_mail(shop, smtp))
    assert [each.count("This was a test payment") for each in papers] == [1] * 4
    for show, count in (("toShip", 0), ("attention", 1)):
        assert len((await shop.api("/project/orders/list", show=show))["orders"]) == count
    assert (await shop.api("/project/reports/read", report="sales"))["totals"] == []
    assert '"test"' in (await shop.api("/project/orders/export", env="prod"))["csv"]

    waiting = (await buy(shop)).json()
    await shop.api(CONNECT, secretKey=LIVE_KEY, webhookSecret=WEBHOOK_SECRET)
    await shop.api("/project/orders/refund", id=order["id"], key="the-whole-order", restock=True)
    assert (stripe.refunds, await left(shop)) == ([], 4)
    onward = await shop.http.post(waiting["url"])
    assert (onward.headers["location"], stripe.session["livemode"]) == (stripe.session["url"], True)
    await send_event(shop, COMPLETED, stripe.pay(), livemode=True)
    await shop.api("/project/orders/refund", id=waiting["id"], key="a-part-of-it", amount="10")
    (total,) = (await shop.api("/project/reports/read", report="sales"))["totals"]
    assert (total["amount"], "unpaid" in total) == ("26.00", False)


async def test_a_buyer_changes_an_order_only_once_it_cannot_be_paid(shop, stripe, smtp):
    await shop.write(
        "setup/commerce", {"discounts": [{"code": "ONE", "amount": 1, "maxUses": 1}]}, env="prod"
    )
    order = (await buy(shop, 5, code="one")).json()

    async def change(of):
        return await shop.http.post(of["url"] + "/change", follow_redirects=True)

    stripe.faults = [500, 500]
    assert "cannot be changed" in (await change(order)).text
    assert await left(shop) == 0
    cart = (await change(order)).text
    assert all(part in cart for part in ('value="5"', "Discount (ONE)", BUYER["email"]))
    assert (stripe.session["status"], await left(shop), await new_mail(shop, smtp)) == ("expired", 5, [])

    order = (await buy(shop, code="one")).json()
    stripe.pay()
    assert "Your order is paid" in (await change(order)).text
    assert await left(shop) == 4


@pytest.mark.parametrize(
    ("currency", "price", "minor", "charged"),
    [
        ("JPY", 1234, 1234, "1234"),
        ("HUF", 1234, 123400, "1234"),
        ("ISK", 1234, 123400, "1234"),
        ("UGX", 1234, 123400, "1234"),
        ("KWD", 1.239, 1230, "1.230"),
        ("EUR", 19.99, 1999, "19.99"),
    ],
)
async def test_amounts_are_in_stripes_own_minor_units(shop, stripe, currency, price, minor, charged):
    await shop.write("setup/commerce", {"currency": currency, "shipping": None}, env="prod")
    await shop.write("en/products/everyday-bowl", {"variants.1.price": price}, env="prod")
    order = (await buy(shop)).json()
    await send_event(shop, COMPLETED, stripe.pay())
    refunded = (await shop.api("/project/orders/refund", id=order["id"], key="the-first"))["order"]
    assert (stripe.session["amount_total"], stripe.refunds[0]["amount"]) == (minor, minor)
    assert (refunded["status"], refunded["refunded"]) == ("refunded", charged)


async def test_only_a_fresh_event_with_the_right_signature_counts(shop, stripe):
    await buy(shop)
    paid = stripe.pay()
    address = f"{shop.site_url}/_sw/stripe"
    good = signed_event(COMPLETED, paid)
    signature = good["headers"]["Stripe-Signature"]
    assert await send_event(shop, COMPLETED, paid, secret="whsec_other") == 400
    assert await send_event(shop, COMPLETED, paid, age=310) == 400
    for body, header in (
        (good["content"] + " ", signature),
        (good["content"], signature.replace("v1", "v0")),
        ("", ""),
    ):
        assert (
            await shop.http.post(address, content=body, headers={"Stripe-Signature": header})
        ).status_code == 400
    assert await send_event(shop, COMPLETED, paid, livemode=True) == 200
    assert (
        await send_event(shop, COMPLETED, paid | {"metadata": paid["metadata"] | {"storewright": "x/prod"}})
        == 200
    )
    assert await send_event(shop, "charge.refunded", {"payment_intent": "pi_of_another"}) == 200
    assert await send_event(shop, "customer.created", {}) == 200
    assert ((await latest(shop))["status"], await alerts(shop)) == ("pending", [])
    good["headers"]["Stripe-Signature"] = signature.replace(",", ",v1=00,") + ",v0=11"
    await shop.http.post(address, **good)
    assert (await latest(shop))["status"] == "paid"


@pytest.mark.parametrize("wrong", [{"amount_total": 3599}, {"currency": "usd"}])
async def test_a_payment_of_another_amount_pays_nothing_and_the_owner_is_told(shop, stripe, wrong):
    order = (await buy(shop)).json()
    paid = stripe.pay() | wrong
    await send_event(shop, COMPLETED, paid)
    stored = await latest(shop)
    assert (stored["status"], "not marked paid" in stored["paymentProblem"]) == ("pending", True)
    await shop.api("/project/orders/dismiss", id=order["id"])
    await send_event(shop, COMPLETED, paid)
    assert ("paymentProblem" in await latest(shop), len(await alerts(shop))) == (False, 1)


async def test_the_goods_are_held_for_as_long_as_the_session_is_open(shop, stripe, smtp):
    order = (await buy(shop)).json()
    until = datetime.fromisoformat((await latest(shop))["reservedUntil"]).timestamp()
    assert until == stripe.session["expires_at"]
    assert (await shop.http.post(order["url"])).headers["location"] == order["paymentUrl"]
    await send_event(shop, EXPIRED, stripe.expire())
    assert ((await latest(shop))["status"], await left(shop), await new_mail(shop, smtp)) == ("lapsed", 5, [])


async def test_a_long_reservation_outlives_its_session_and_gets_another(shop, stripe, monkeypatch):
    await shop.write("setup/commerce", {"payment.reserveMinutes": 10_080}, env="prod")
    order = (await buy(shop)).json()
    first = stripe.session
    later(monkeypatch, 86_400)
    assert (await shop.http.post(order["url"])).headers["location"].endswith("/cs_2")
    await send_event(shop, EXPIRED, stripe.expire(first))
    assert (await latest(shop))["stripeSession"]["id"] == "cs_2"
    await send_event(shop, EXPIRED, stripe.expire())
    assert ((await latest(shop))["status"], await left(shop)) == ("pending", 4)


async def test_a_delayed_payment_holds_the_goods_for_days(shop, stripe, smtp, monkeypatch):
    order = (await buy(shop)).json()
    await send_event(shop, COMPLETED, stripe.pay(is_delayed=True))
    assert (await new_mail(shop, smtp))[0]["Subject"] == "Galet: Order 1001 is waiting for your payment"
    later(monkeypatch, 10 * 86_400)
    assert ((await latest(shop))["status"], await left(shop)) == ("pending", 4)
    assert "Pay now" not in (await shop.http.get(order["url"])).text
    await send_event(shop, FAILED, stripe.session)
    assert ((await latest(shop))["status"], await left(shop)) == ("lapsed", 5)
    (mail,) = await new_mail(shop, smtp)
    assert "did not go through" in text_of(mail)


async def test_events_in_any_order_and_repeated_end_the_same(shop, stripe):
    await shop.ok("setStock", BOWL | {"count": 50}, env="prod")
    for names in permutations([COMPLETED, SUCCEEDED, "charge.refunded"]):
        await buy(shop)
        subjects = {COMPLETED: stripe.pay(is_delayed=True), SUCCEEDED: stripe.pay()}
        subjects["charge.refunded"] = stripe.refund(stripe.session["payment_intent"], 3600)
        assert [await send_event(shop, name, subjects[name]) for name in names * 2] == [200] * 6
        order = await latest(shop)
        assert (order["status"], len(order["refunds"]), "isProcessing" in order) == ("refunded", 1, False)
    for names in permutations([COMPLETED, FAILED]):
        await buy(shop)
        session = stripe.pay(is_delayed=True)
        assert [await send_event(shop, name, session) for name in names * 2] == [200] * 4
        assert (await latest(shop))["status"] == "lapsed"
    assert (await left(shop), await alerts(shop)) == (44, [])


async def test_a_buyer_who_is_back_before_the_webhook_sees_the_order_paid(shop, stripe):
    order = (await buy(shop)).json()
    assert "waiting for its payment" in (await shop.http.get(stripe.session["given"]["success_url"])).text
    stripe.pay()
    assert "Your order is paid" in (await shop.http.get(stripe.session["given"]["success_url"])).text
    assert (await shop.http.post(order["url"])).status_code == 200


async def test_cancelling_paying_by_hand_and_deleting_close_the_session(shop, stripe):
    placed = [(await buy(shop)).json() for _ in range(3)]
    await set_status(shop, placed[0], "cancelled")
    await set_status(shop, placed[1], "paid")
    await shop.api("/project/customers/delete", kind="orders", ids=[placed[2]["id"]])
    assert [session["status"] for session in stripe.sessions.values()] == ["expired"] * 3
    # Each was paid in the same instant.
    for session in stripe.sessions.values():
        assert await send_event(shop, COMPLETED, stripe.pay(session)) == 200
    assert [each.split(". ")[0][-20:] for each in await alerts(shop)] == [
        "er that is not there",
        "hat was paid already",
        " order was cancelled",
    ]
    refunded = (await shop.api("/project/orders/refund", id=placed[0]["id"], key="the-first"))["order"]
    assert (refunded["status"], "paidAfterCancel" in refunded) == ("refunded", False)
    await set_status(shop, placed[0], "cancelled")
    assert await left(shop) == 4


async def test_a_failure_leaves_the_order_to_be_tried_again(shop, stripe):
    stripe.faults = [500, 500]
    order = (await buy(shop)).json()
    assert (order["paymentUrl"], "Stripe answered 500" in (await latest(shop))["paymentProblem"]) == (
        None,
        True,
    )
    stripe.faults = ["lost"]
    answers = await asyncio.gather(*(shop.http.post(order["url"]) for _ in range(3)))
    assert len({answer.headers["location"] for answer in answers}) == 1
    assert "paymentProblem" not in await latest(shop)


async def test_an_order_too_small_for_stripe_becomes_an_invoice(shop, smtp):
    await shop.write("setup/commerce", {"shipping": None}, env="prod")
    await shop.write("en/products/everyday-bowl", {"variants.1.price": 0.3}, env="prod")
    order = (await buy(shop)).json()
    assert (order["status"], order["paymentUrl"], len(await new_mail(shop, smtp))) == ("invoiced", None, 2)


async def test_a_dispute_is_told_to_the_owner_and_stays_closed(shop, stripe, smtp):
    await buy(shop)
    stripe.pay()
    dispute = {"id": "dp_1", "payment_intent": "pi_1", "status": "needs_response"}
    await send_event(shop, "charge.dispute.created", dispute)
    assert any("disputes this payment" in text_of(mail) for mail in await new_mail(shop, smtp))
    await send_event(shop, "charge.dispute.closed", dispute | {"status": "won"})
    await send_event(shop, "charge.dispute.created", dispute)
    assert ((await latest(shop))["dispute"]["status"], len(await alerts(shop))) == ("won", 2)


async def test_secrets_are_checked_sealed_and_only_an_owners(shop):
    async def tried(key, secret=WEBHOOK_SECRET, env="prod", **options):
        body = {"storeId": "sample", "env": env, "secretKey": key, "webhookSecret": secret}
        return await shop.send("POST", CONNECT, body, **options)

    wrong = [await tried("pk_test_k"), await tried(SECRET_KEY, "w"), await tried(LIVE_KEY, env="demo")]
    wrong.append(await tried("sk_test_revoked"))
    assert [each.status_code for each in wrong] == [400] * 4
    assert "revoked" not in wrong[-1].text
    assert (await tried(SECRET_KEY, token=await shop.token("designer"))).status_code == 403
    connection = (await tried(f" {LIVE_KEY}\n")).json()
    assert (connection["mode"], connection["webhookUrl"]) == ("live", f"{shop.site_url}/_sw/stripe")
    data = b"".join(file.read_bytes() for file in shop.backend.settings.data.glob("storewright.db*"))
    assert all(
        each.encode() not in data + json.dumps(connection).encode() for each in (LIVE_KEY, WEBHOOK_SECRET)
    )
    await shop.api("/project/stores/copy", to="twin")
    assert not (await shop.api("/project/payments/stripe/read", storeId="twin"))["connected"]
    assert not (await shop.api("/project/payments/stripe/disconnect"))["connected"]
    assert "Nobody can pay" in str(await shop.write("setup/commerce", {"payment.provider": "stripe"}))
    assert (await buy(shop)).json()["paymentUrl"] is None
    assert "not connected" in (await latest(shop))["paymentProblem"]
