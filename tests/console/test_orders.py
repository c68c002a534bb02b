"""Orders and form entries, in Chromium."""

import csv
import io

from playwright.async_api import expect

from storewright.core.orders import listing
from tests.core.commerce.buying import BUYER, buy, left, orders
from tests.support.stripe_shop import send_event, shop, smtp, stripe  # noqa: F401
from tests.web.site.test_forms import GOOD, send


async def fits(console):
    assert await console.tab.evaluate("document.querySelector('.screen').scrollWidth <= innerWidth")
    assert await console.serious_findings() == []


async def test_an_owner_finds_ships_and_refunds_an_order_on_a_phone(console, shop, stripe, monkeypatch):  # noqa: F811
    tab = console.tab
    await tab.set_viewport_size({"width": 390, "height": 800})
    await buy(shop, customer=BUYER | {"name": "Zoë <b>Łuk</b>"})
    await send_event(shop, "checkout.session.completed", stripe.pay())
    await console.go("orders")
    rows = tab.get_by_role("list", name="Orders").get_by_role("listitem")
    await expect(rows).to_contain_text(["Size: medium"])
    for visitor in (1, 2):
        await buy(shop, visitor=visitor, customer=BUYER | {"email": f"{visitor}@example.com"})
    await expect(rows).to_have_count(3, timeout=15_000)
    await fits(console)

    await tab.get_by_label("Show").select_option("Awaiting payment")
    await expect(rows).to_have_count(2)
    await tab.get_by_label("To", exact=True).fill("2001-01-01")
    await console.click("Show all orders")
    monkeypatch.setattr(listing, "_MOST_READ", 1)
    await tab.get_by_role("searchbox").fill("zoe")
    await expect(rows).to_have_count(1)
    await tab.get_by_role("link", name="Order 1001").click()
    await expect(tab.get_by_text("Zoë <b>Łuk</b>")).to_be_visible()
    await fits(console)

    await console.click("Invoice")
    invoice = console.dialog.locator("iframe").last.content_frame
    await expect(invoice.locator("body")).to_contain_text("Everyday bowl")
    await console.click("Close")
    await console.click("Ship")
    await tab.get_by_label("Tracking link").fill("https://post.example/1")
    await console.click("Mark as shipped")
    await expect(tab.get_by_role("link", name="Track it")).to_be_visible()

    await console.click("Refund")
    for typed, problem in (("1,000", "Type an amount such as"), ("900", "at most")):
        await tab.get_by_label("Amount in EUR").fill(typed)
        await console.click("Refund", console.dialog)
        await expect(console.dialog.get_by_role("alert")).to_contain_text(problem)
    await fits(console)

    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await tab.route("**/project/orders/refund", lose_the_answer, times=1)
    await tab.get_by_label("Amount in EUR").fill("5,50")
    await console.click("Refund", console.dialog)
    await expect(console.dialog.get_by_role("alert")).to_contain_text("did not answer")
    await console.click("Refund", console.dialog)
    await expect(tab.get_by_role("dialog")).to_have_count(0)
    await expect(tab.get_by_text("Partly refunded")).to_be_visible()
    assert [each["amount"] for each in stripe.refunds] == [550]
    before = await left(shop)
    await console.click("Refund")
    await tab.get_by_label("Return the goods").check()
    await console.click("Refund", console.dialog)
    await expect(tab.get_by_role("button", name="Refund", exact=True)).to_have_count(0)
    assert ((await orders(shop))[-1]["status"], await left(shop)) == ("refunded", before + 1)

    await tab.get_by_role("link", name="All orders").click()
    await expect(tab.get_by_role("searchbox")).to_have_value("zoe")


async def test_form_entries_are_exported_and_deleted(console, shop):  # noqa: F811
    tab = console.tab
    await console.go("forms")
    await expect(tab.get_by_text("No entries yet")).to_be_visible()
    await send(shop, GOOD | {"name": "=1+1"})
    await expect(tab.get_by_role("article")).to_contain_text("lines <b>&</b>", timeout=15_000)
    await fits(console)
    async with tab.expect_download() as download:
        await console.click("Export CSV")
    (row,) = csv.DictReader(io.StringIO((await (await download.value).path()).read_text("utf-8-sig")))
    assert (row["name"], row["email"]) == ("'=1+1", GOOD["email"])
    await console.click("Delete this entry")
    await console.click("Delete")
    await expect(tab.get_by_text("No entries yet")).to_be_visible()
