"""Totals of orders and of forms' entries."""

import json

from storewright.core.form_entries import customer_shelf, entry_fields
from storewright.core.space import Space
from storewright.storage.records import Put
from tests.core.commerce.buying import BUYER, buy, orders, set_status


async def report(shop, name="sales", **args):
    return await shop.ok("readReport", {"report": name, **args})


async def keep(shop, kind, *records):
    shelf = customer_shelf(Space("sample", "prod"), kind)
    numbered = [{"id": f"old{place}", **each} for place, each in enumerate(records)]
    await shop.backend.documents.commit(
        [Put(shelf.key(r["id"]), r, fields=entry_fields(r)) for r in numbered]
    )


def order(at, status="paid", currency="EUR", product="gone", **more):
    line = {"product": product, "sku": "A", "title": "Gone", "options": {}, "quantity": 1, "amount": "0.10"}
    sums = {"currency": currency, "lines": [line], "total": "0.10"}
    return {"at": f"{at}:00.000000+00:00", "status": status, **sums, **more}


async def test_one_call_says_what_sold_best_and_nothing_personal(shop):
    for quantity in (1, 2, 3):
        assert (await buy(shop, quantity, locale="fr")).is_success
    three, two, one = await orders(shop)
    await set_status(shop, three, "cancelled")
    await set_status(shop, two, "paid")
    sales = await report(shop, **{"from": "month"})
    (row,) = sales["rows"]
    assert row["title"] == (await shop.values("en/products/everyday-bowl"))["title"]
    assert (row["orders"], row["units"]) == (2, 3)
    assert row["unpaid"] == {"orders": 1, "units": 1, "amount": one["subtotal"]}
    assert "1 cancelled" in sales["note"]
    by_variant = await report(shop, by="variant")
    assert by_variant["rows"][0]["sku"] == "BOWL-M"
    assert not any(value in json.dumps([sales, by_variant], ensure_ascii=False) for value in BUYER.values())
    assert (await report(shop, env="demo"))["rows"] == []


async def test_days_are_the_stores_money_is_exact_and_currencies_stay_apart(shop):
    await shop.write("setup/web", {"timeZone": "Europe/Paris"}, env="prod")
    await keep(
        shop,
        "orders",
        order("2025-09-30T21:59"),
        *(order("2025-09-30T22:00") for _ in range(3)),
        order("2025-10-31T22:59", currency="USD", code="TEN"),
        order("2025-10-31T23:00"),
        order("2025-10-05T10:00", "pending", reservedUntil="2025-10-05T10:30:00.000000+00:00"),
    )
    october = {"from": "2025-10", "to": "2025-10"}
    rows = (await report(shop, by="day", **october))["rows"]
    assert [(r["day"], r["currency"], r["amount"]) for r in rows] == [
        ("2025-10-01", "EUR", "0.30"),
        ("2025-10-31", "USD", "0.10"),
    ]
    assert [r["code"] for r in (await report(shop, by="code", **october))["rows"]] == [None, "TEN"]
    for wrong in (
        {"from": "soon"},
        {"to": "9999-12"},
        {"from": "2026-01", "to": "2025-01"},
        {"by": "choice"},
    ):
        await shop.refused("invalid", "readReport", {"report": "sales", **wrong})


async def test_an_order_whose_dispute_was_lost_is_no_sale(shop):
    disputed = [{"dispute": {"id": "dp", "status": status}} for status in ("open", "won", "lost")]
    await keep(shop, "orders", *(order("2025-10-01T10:00", **each) for each in disputed))
    for by in ("product", "day"):
        sales = await report(shop, by=by)
        assert [(row["orders"], row["amount"]) for row in (*sales["rows"], *sales["totals"])] == [
            (2, "0.20")
        ] * 2
        assert "1 lost in a dispute" in sales["note"]


async def test_many_rows_come_in_pages(shop):
    await keep(shop, "orders", *(order("2025-10-01T10:00", product=f"p{n % 50}") for n in range(250)))
    first = await report(shop)
    second = await report(shop, cursor=first["cursor"])
    assert len({row["product"] for row in first["rows"] + second["rows"]}) == first["total"] == 50
    assert ("cursor" in second, first["totals"][0]["amount"]) == (False, "25.00")


async def test_only_what_a_form_offered_is_counted(shop):
    topic = {"key": "topic", "kind": "select", "options": ["Trade", "Press"]}
    form = {"name": "ask", "fields": [topic, {"key": "words"}]}
    await shop.api(
        "/admin/create",
        env="prod",
        path="en/pages/contact",
        values={"contact": form},
        whole=["contact"],
        rev=1,
    )
    sent = await shop.http.post(
        f"{shop.site_url}/contact", data={"_form": "ask", "topic": "Trade", "words": "Press"}
    )
    assert sent.status_code == 303
    old = {"at": "2025-10-01T10:00:00.000000+00:00", "form": "ask", "page": "/contact", "locale": "en"}
    typed = old | {"values": {"topic": "I am Ada"}}
    await keep(shop, "forms", old | {"values": {"topic": "Trade"}}, typed, typed | {"page": "/gone"})
    assert (await report(shop, "forms"))["rows"] == [{"form": "ask", "entries": 4}]
    choices = await report(shop, "forms", by="choice")
    assert choices["rows"] == [{"form": "ask", "field": "topic", "choice": "Trade", "entries": 2}]
    assert choices["note"].endswith(": 1.")


async def test_the_right_to_totals_opens_no_order(shop):
    narrow = await shop.token("owner", capabilities=["store.read", "reports.read"])
    await shop.ok("readReport", {"report": "sales"}, token=narrow)
    assert (
        await shop.send("POST", "/project/customers/list", {"storeId": "sample"}, narrow)
    ).status_code == 403
    designer = await shop.token("designer")
    assert (
        await shop.send("POST", "/admin/tools/readReport", {"storeId": "sample"}, designer)
    ).status_code == 403


async def test_listing_orders_points_to_the_report(shop):
    for path in ("orders", "en/orders", "customers/orders"):
        assert "readReport" in json.dumps(await shop.tool("listStoreCollection", {"path": path}))
