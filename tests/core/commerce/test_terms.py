"""Discount codes, and shipping and tax by country."""

import asyncio
import time
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from tests.core.commerce.buying import BOWL, BUYER, buy, orders, set_status
from tests.support.importing import imported, uploaded
from tests.support.marks import on_both_back_ends

METHODS = [
    {"id": "post", "name": {"en": "Post", "fr": "La poste"}, "price": 5, "freeFrom": 50, "countries": ["FR"]},
    {"id": "express", "name": "Express", "price": 15, "countries": ["FR", "DE"]},
]


async def sell(shop, **values):
    await shop.write("setup/commerce", values, env="prod")


async def priced(shop, quantity=1, **more):
    body = {"items": [BOWL | {"quantity": quantity}], **more}
    return (await shop.http.post(f"{shop.site_url}/cart", json=body)).json()


def living_in(country, **more):
    return BUYER | {
        "address": {
            "line1": "1 Example Street",
            "postalCode": "10115",
            "city": "Town",
            "country": country,
            **more,
        }
    }


async def test_a_code_lowers_the_cart_and_the_order_and_is_reported(shop):
    await sell(
        shop, discounts=[{"code": "Ten", "percent": 10, "minSubtotal": 50}, {"code": "BIG", "amount": 500}]
    )
    cart = await priced(shop, 2, code=" tEN ")
    assert (cart["code"], cart["discount"], cart["total"], cart["tax"]) == ("Ten", "5.60", "58.40", "9.73")
    assert (await priced(shop, code="BIG"))["total"] == "8.00"
    small = await priced(shop, code="ten", locale="fr")
    assert (small["discount"], small["total"]) == ("0.00", "36.00")
    assert "à partir de 50,00\xa0€" in small["codeProblem"]
    for code, reason in (("ten", "codeMinimum"), ("nope", "codeUnknown")):
        refused = await buy(shop, code=code)
        assert (refused.status_code, refused.json()["reason"]) == (409, reason)

    order = (await buy(shop, 2, code="ten", key="k" * 16)).json()
    assert (order["code"], order["discount"], order["total"]) == ("Ten", "5.60", "58.40")
    assert (await buy(shop, 2, code="BIG", key="k" * 16)).status_code == 409
    report = await shop.ok("readReport", {"report": "sales", "by": "code"})
    assert [(row["code"], row["amount"]) for row in report["rows"]] == [("Ten", "58.40")]


async def test_a_codes_dates_are_in_the_stores_time_zone(shop):
    # At any hour, one of these has another date than UTC.
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):
        now = datetime.now(UTC).astimezone(ZoneInfo(zone)).replace(tzinfo=None)
        day = timedelta(days=1)
        hour = timedelta(hours=1)
        dates = {
            "today": {"starts": now.date(), "ends": now.date()},
            "now": {"starts": now - hour, "ends": now + hour},
            "yesterday": {"ends": now.date() - day},
            "tomorrow": {"starts": now.date() + day},
            "earlier": {"ends": now - hour},
        }
        await shop.write("setup/web", {"timeZone": zone}, env="prod")
        await sell(
            shop,
            discounts=[
                {"code": code, "amount": 1} | {key: each.isoformat() for key, each in given.items()}
                for code, given in dates.items()
            ],
        )
        assert [code for code in dates if "code" in await priced(shop, code=code)] == ["today", "now"]


@on_both_back_ends
async def test_a_limit_on_uses_holds_under_a_race_and_a_cancelled_order_gives_its_use_back(shop):
    await sell(shop, discounts=[{"code": "FEW", "percent": 50, "maxUses": 2}])
    answers = await asyncio.gather(*(buy(shop, code="few") for _ in range(10)))
    assert sorted(each.status_code for each in answers) == [200] * 2 + [409] * 8
    assert "used up" in (await priced(shop, code="FEW"))["codeProblem"]
    first, second = await orders(shop)
    await set_status(shop, second, "paid")
    for _ in range(2):
        await set_status(shop, first, "cancelled")
    assert [(await buy(shop, code="FEW")).status_code for _ in range(2)] == [200, 409]


async def test_a_whole_refund_gives_a_codes_use_back(shop):
    await sell(shop, discounts=[{"code": "ONCE", "percent": 50, "maxUses": 1}])
    order = (await buy(shop, code="once")).json()
    await set_status(shop, order, "paid")
    assert (await shop.api("/project/orders/codes", codes=["Once", "other"]))["uses"] == [1, 0]
    await set_status(shop, order, "cancelled")
    await shop.api("/project/orders/refund", id=order["id"], key="the-whole-order")
    assert (await buy(shop, code="once")).status_code == 200


async def test_codes_cannot_be_found_by_guessing(shop, monkeypatch):
    await sell(shop, discounts=[{"code": "MINE", "percent": 10}, {"code": "STAFF", "percent": 90}])
    for _ in range(25):
        assert "not valid" in (await priced(shop, code="mien"))["codeProblem"]
    assert "code" in await priced(shop, code="mine")
    guesses = await asyncio.gather(*(priced(shop, code=f"guess{each}") for each in range(25)))
    assert sum("not valid" in each["codeProblem"] for each in guesses) == 19
    assert await priced(shop, code="staff") == await priced(shop, code="stuff")
    assert (await buy(shop, code="staff")).json()["reason"] == "manyCodes"
    form = BOWL | {"code": "staff"}
    page = await shop.http.post(f"{shop.site_url}/cart", data=form, follow_redirects=True)
    assert "tried many discount codes" in page.text
    assert (await buy(shop, code="mine")).status_code == 200
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 3601)
    assert "code" in await priced(shop, code="staff")


async def test_an_order_that_a_code_makes_free_asks_for_no_payment(shop):
    await sell(shop, discounts=[{"code": "GIFT", "percent": 100}], shipping=None)
    page = await shop.http.get((await buy(shop, code="gift")).json()["url"])
    assert "Thank you for your order." in page.text
    assert "Please pay" not in page.text


async def test_shipping_and_tax_follow_the_address(shop):
    tax = {"rate": 20, "included": False, "countries": {"DE": 19}}
    await sell(shop, country="FR", tax=tax, shipping={"methods": METHODS})
    cart = await priced(shop, 2, locale="fr")
    assert [(each["name"], each["price"]) for each in cart["shippingMethods"]] == [
        ("La poste", "0.00"),
        ("Express", "15.00"),
    ]

    order = (await buy(shop, customer=living_in("de"), country="FR")).json()
    assert (order["shippingMethod"]["id"], order["taxRate"], order["total"]) == ("express", 19, "51.17")
    assert order["customer"]["address"] == "1 Example Street\n10115 Town\nGermany"
    assert order["customer"]["postalAddress"]["country"] == "DE"
    for reason, body in {
        "noShipping": {"customer": living_in("US")},
        "shippingMethod": {"customer": living_in("DE"), "shippingMethod": "post"},
        "postcode": {"customer": living_in("DE", postalCode="")},
    }.items():
        assert (await buy(shop, **body)).json()["reason"] == reason
    as_text = (await buy(shop)).json()
    assert (as_text["country"], as_text["total"]) == ("FR", "39.60")

    await shop.write("en/products/everyday-bowl", {"taxExempt": True}, env="prod")
    exempt = await priced(shop, locale="fr")
    assert (exempt["tax"], exempt["total"]) == ("0.00", "33.00")


async def test_faulty_terms_are_refused(shop):
    for words, values in {
        "either": {"discounts": [{"code": "A", "percent": 5, "amount": 5}]},
        "percent": {"discounts": [{"code": "A", "percent": 101}]},
        "earlier one": {"discounts": [{"code": "A", "amount": 1}, {"code": "a", "amount": 2}]},
        "a date": {"discounts": [{"code": "A", "amount": 1, "ends": "soon"}]},
        "before it starts": {
            "discounts": [{"code": "A", "amount": 1, "starts": "2027-02-01", "ends": "2027-01-01"}]
        },
        "countries": {"shipping": {"methods": [METHODS[0] | {"countries": ["UK"]}]}},
        "tax.countries": {"tax": {"countries": {"DE": "19"}}},
        '"country"': {"country": "France"},
    }.items():
        assert words in await shop.refused(
            "invalid", "updateStoreDocument", {"path": "setup/commerce", "values": values}
        )


async def test_an_import_keeps_which_products_are_not_taxed(store):
    export = b"Handle,Title,Variant Price,Variant Taxable\nbook,Book,9,false\ncup,Cup,9,true\njug,Jug,9,"
    await imported(store, await uploaded(store, export))
    products = [await store.values(f"en/products/{each}") for each in ("book", "cup", "jug")]
    assert [each.get("taxExempt") for each in products] == [True, None, None]
