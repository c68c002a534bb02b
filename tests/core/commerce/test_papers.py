"""An order's page, invoice and CSV row never change with later settings."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.core.commerce.buying import buy, orders
from tests.support.marks import on_both_back_ends

INVOICE = "templates/store/invoice"
ROOT = "store/sample"


async def papers(shop, order):
    page, invoice = [await shop.http.get(order["url"] + part) for part in ("", "/invoice")]
    assert (page.status_code, invoice.status_code) == (200, 200)
    csv = (await shop.api("/project/orders/export"))["csv"].splitlines()[:2]
    return re.search("<main.*</main>", page.text, re.S)[0], invoice.text, csv, (await orders(shop))[-1]


@on_both_back_ends
async def test_no_later_setting_changes_an_orders_papers(shop):
    await shop.write("setup/web", {"address": "1 Old Street", "timeZone": "Asia/Tokyo"}, env="prod")
    await shop.write("elements/terms", {"html": "<p>Old terms</p>"}, env="prod")
    extras = '{{@site.address}} {{date at format="HH:mm"}} {{@now}} {{element "terms"}}</body>'
    template = (await shop.values(INVOICE))["data"].replace("</body>", extras)
    await shop.write(INVOICE, {"data": template}, env="prod")
    order = (await buy(shop, 3, locale="fr")).json()
    before = await papers(shop, order)
    assert all(text in before[1] for text in ("92,00\xa0€", "Galet", "1 Old Street", "Old terms"))
    for path, values in (
        ("setup/commerce", {"currency": "USD", "tax": {"rate": 5, "included": False}}),
        ("setup/commerce", {"currency": "JPY"}),
        ("setup/web", {"address": "2 New Street", "timeZone": "America/Lima"}),
        (ROOT, {"name": "Pebble"}),
        ("setup/translations", {"fr.invoice.total": "Somme", "fr.cart.Total": "Somme"}),
        ("fr/products/everyday-bowl", {"title": "Jatte", "variants.1.price": 99}),
        ("elements/terms", {"html": "<p>New terms</p>"}),
        (INVOICE, {"data": "New {{@site.name}} {{money total}}"}),
    ):
        await shop.write(path, values, env="prod")
        assert await papers(shop, order) == before, path
    assert (await shop.http.get((await buy(shop)).json()["url"] + "/invoice")).text.startswith("New Pebble ¥")
    await shop.api("/admin/delete", env="prod", path=INVOICE)
    await shop.api("/admin/create", env="prod", path=ROOT, values={"locales": ["en"]}, whole=["locales"])
    await shop.api("/admin/delete", env="prod", path="setup/commerce")
    assert await papers(shop, order) == before


async def test_a_script_that_was_taken_out_does_not_live_on_in_old_orders(shop):
    script = "<script>window.old = 1</script>"
    await shop.write("setup/web", {"headTags": script}, env="prod")
    await shop.write(INVOICE, {"data": script}, env="prod")
    url = (await buy(shop)).json()["url"]
    assert "script-src" not in (await shop.http.get(f"{url}/invoice")).headers.get(
        "content-security-policy", ""
    )
    await shop.write("setup/web", {"headTags": None}, env="prod")
    await shop.write(INVOICE, {"data": "Clean"}, env="prod")
    assert "script-src 'none'" in (await shop.http.get(f"{url}/invoice")).headers["content-security-policy"]
    assert script not in (await shop.http.get(url)).text


async def test_an_invoice_whose_template_could_not_be_rendered_is_the_built_in_one(shop):
    await shop.write(INVOICE, {"data": '{{#list "products" limit=0}}{{/list}}'}, env="prod")
    assert "€36.00</td>" in (await shop.http.get((await buy(shop)).json()["url"] + "/invoice")).text


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
async def test_an_order_is_dated_in_the_shops_time_zone(shop, zone):
    await shop.write("setup/web", {"timeZone": zone}, env="prod")
    order = (await buy(shop)).json()
    assert order["date"] == str(datetime.fromisoformat(order["at"]).astimezone(ZoneInfo(zone)).date())
