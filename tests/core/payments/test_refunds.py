"""Refunds, from the console's route and from Stripe's dashboard."""

import asyncio

import pytest

from tests.core.commerce.buying import buy, left, orders, set_status
from tests.support.stripe_shop import new_mail, send_event, text_of


@pytest.fixture
async def order(shop, stripe, smtp):
    placed = (await buy(shop)).json()
    await send_event(shop, "checkout.session.completed", stripe.pay())
    await new_mail(shop, smtp)
    return placed


async def refund(shop, order, key="the-first", **more):
    return await shop.send(
        "POST", "/project/orders/refund", {"storeId": "sample", "id": order["id"], "key": key, **more}
    )


async def test_a_part_and_then_the_rest_are_each_sent_and_mailed_once(shop, stripe, smtp, order):
    stripe.faults = ["lost"]
    answers = await asyncio.gather(*(refund(shop, order, amount="10") for _ in range(3)))
    await send_event(shop, "refund.created", stripe.refunds[0])
    assert {(each.json()["order"]["status"], each.json()["order"]["refunded"]) for each in answers} == {
        ("paid", "10.00")
    }
    (mail,) = await new_mail(shop, smtp)
    assert "We have refunded €10.00" in text_of(mail)
    for wrong in (
        {"amount": "26.01"},
        {"amount": "0"},
        {"amount": "1.005"},
        {"amount": "1", "restock": True},
    ):
        assert (await refund(shop, order, "the-second", **wrong)).status_code == 400
    assert (await refund(shop, order, amount="11")).status_code == 409
    whole = (await refund(shop, order, "the-second", restock=True)).json()["order"]
    await refund(shop, order, "the-second", restock=True)
    assert (whole["status"], [each["amount"] for each in stripe.refunds], await left(shop)) == (
        "refunded",
        [1000, 2600],
        5,
    )
    assert (await refund(shop, order, "the-third")).status_code == 409
    assert "We have refunded €26.00" in text_of((await new_mail(shop, smtp))[0])
    assert "1 refunded" in (await shop.ok("readReport", {"report": "sales"}, env="prod"))["note"]


async def test_a_refund_made_at_stripe_is_recorded_and_leaves_the_stock_to_the_owner(shop, stripe, order):
    await send_event(shop, "charge.refunded", stripe.refund("pi_1", 3600))
    assert ((await orders(shop))[0]["status"], await left(shop)) == ("refunded", 4)
    assert ((await set_status(shop, order, "cancelled"))["status"], await left(shop)) == ("refunded", 5)


@pytest.mark.parametrize(("restock", "status"), [(False, "paid"), (True, "cancelled")])
async def test_a_refund_that_fails_later_is_flagged_and_can_be_sent_again(
    shop, stripe, smtp, order, restock, status
):
    stripe.refund_status = "pending"
    await refund(shop, order, restock=restock)
    await new_mail(shop, smtp)
    stripe.refunds[0]["status"] = "failed"
    await send_event(shop, "refund.failed", stripe.refunds[0])
    (stored,) = await orders(shop)
    assert (stored["status"], "refunded" in stored, "failed" in stored["paymentProblem"]) == (
        status,
        False,
        True,
    )
    assert [mail["To"] for mail in await new_mail(shop, smtp)] == ["studio@example.com"]
    again = (await refund(shop, order, "the-second", restock=True)).json()["order"]
    await send_event(shop, "refund.created", stripe.refunds[1])
    assert (again["status"], "paymentProblem" in (await orders(shop))[0], await left(shop)) == (
        "refunded",
        False,
        5,
    )


async def test_nothing_is_recorded_while_stripe_is_down(shop, stripe, order):
    stripe.faults = [503, 503]
    assert (await refund(shop, order)).status_code == 503
    assert "refunds" not in (await orders(shop))[0]


async def test_an_invoice_is_refunded_by_hand_and_never_past_what_was_paid(shop, stripe):
    await shop.write("setup/commerce", {"payment": None}, env="prod")
    order = (await buy(shop)).json()
    assert (await refund(shop, order)).status_code == 409
    await set_status(shop, order, "paid")
    await asyncio.gather(*(refund(shop, order, f"number-{each}", amount="20") for each in range(3)))
    assert ((await shop.api("/project/orders/read", id=order["id"]))["refundable"], stripe.refunds) == (
        "16.00",
        [],
    )
