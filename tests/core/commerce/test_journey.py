"""A buyer's whole way through an imported shop, on a phone."""

import re

import pytest
from playwright.async_api import expect

from tests.core.commerce.buying import orders, stock
from tests.support.browser import open_tab
from tests.support.importing import imported, on_loopback, sample, uploaded
from tests.support.install import running_install
from tests.support.stripe_shop import connect, environment, new_mail, send_event, smtp, stripe, text_of

__all__ = ["smtp", "stripe"]

PHONE = {"width": 390, "height": 844}
TERMS = {
    "currency": "USD",
    "country": "US",
    "tax": {"rate": 8, "included": False},
    "discounts": [{"code": "SNOW", "percent": 10, "maxUses": 1}],
    "shipping": {"methods": [{"id": "ground", "name": "Ground", "price": 9, "countries": ["US"]}]},
}
DETAILS = {
    "Name": "Example Club",
    "E-mail": "club@example.com",
    "Address": "1 Slope Road",
    "Postcode": "05401",
    "City": "Burlington",
}
PHOTO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4.5" cy="4.5" r="4" fill="#9ab"/></svg>'


@pytest.fixture
async def shop(storage_env, stripe, smtp):
    export = sample("shopify-snowdevil.csv")
    settings = storage_env | environment(stripe, smtp) | {"STOREWRIGHT_DEFAULT_STORE": "snow"}
    async with running_install(settings, store=None) as install:
        install.store = "snow"
        await install.api("/project/stores/create", locales=["en", "fr"])
        export = on_loopback(export, install.site_url.removeprefix("http://"))
        await imported(install, await uploaded(install, export), images=False)
        await install.write("setup/commerce", TERMS)
        await install.ok("publishSite")
        await connect(install)
        yield install


async def answer_locally(route):
    if route.request.resource_type == "image":
        await route.fulfill(body=PHOTO, content_type="image/svg+xml")
    elif route.request.url.startswith("http://127.0.0.1:"):
        await route.continue_()
    else:
        await route.abort()


async def test_a_buyer_finds_a_boot_pays_with_a_code_and_is_refunded(shop, stripe, smtp, browser):
    async with open_tab(browser, viewport=PHONE) as tab:
        await tab.route("**/*", answer_locally)

        async def fits():
            assert await tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

        await tab.goto(f"{shop.site_url}/search")
        await tab.locator("main [name=q]").fill("undefeated boot")
        await tab.keyboard.press("Enter")
        await tab.locator("main a[href$=fiend-ltd-undefeated-boot-2016]").first.click()
        await expect(tab.get_by_label(re.compile(r"9\.5.*Sold out", re.S))).to_be_disabled()
        await expect(tab.get_by_label("10.5")).to_be_checked()
        await fits()

        await tab.goto(f"{shop.site_url}/products?sort=price")
        await tab.locator(".sw-filters > summary").click()
        for name, value in (("vendor", "Burton"), ("productType", "Snowboard Boots")):
            box = tab.locator(f'[name={name}][value="{value}"]')
            if not await box.is_visible():
                await tab.locator(f".sw-filter:has([name={name}]) > summary").click()
            await box.check()
        await tab.locator(".sw-apply button").click()
        await tab.locator("main a[href$=burton-invader-mens-boot-2015]").first.click()
        await tab.get_by_label("12 / Black/Cyan").check()
        await fits()
        await tab.get_by_role("button", name="Add to cart").click()
        await tab.get_by_label("Discount code").fill("snow")
        await tab.get_by_label("Quantity").fill("3")
        for label, text in DETAILS.items():
            await tab.get_by_label(label, exact=True).fill(text)
        await expect(tab.locator(".total")).to_contain_text("$337.65")
        await fits()
        await tab.get_by_role("button", name="Place the order").click()
        await tab.wait_for_url("**/pay/*")
        assert stripe.session["amount_total"] == 33765
        assert await new_mail(shop, smtp) == []

        await tab.go_back()
        await expect(tab.locator("h1")).to_have_text("Order 1001")
        await tab.get_by_role("button", name="Change the order").click()
        await expect(tab.get_by_label("City")).to_have_value("Burlington")
        await tab.get_by_role("button", name="Place the order").click()
        await tab.wait_for_url("**/pay/*")
        await tab.go_back()
        await tab.get_by_role("button", name="Pay now").click()
        await tab.get_by_role("button", name="Pay", exact=True).click()
        await tab.wait_for_url("**/cart/order/**")
        await send_event(shop, "checkout.session.completed", stripe.session)
        await tab.reload()
        await expect(tab.get_by_role("status")).to_contain_text("Your order is paid")
        (mail,) = await new_mail(shop, smtp)
        assert all(part in text_of(mail) for part in ("Invader", "SNOW", "$33.74", "$337.65"))

        order, _ = await orders(shop)
        await shop.api("/project/orders/refund", id=order["id"], key="the-whole-order", restock=True)
        await tab.reload()
        await expect(tab.get_by_role("status")).to_contain_text("This order is refunded")
        await fits()
    assert [refund["amount"] for refund in stripe.refunds] == [33765]
    assert "refunded $337.65" in text_of((await new_mail(shop, smtp))[0])
    (line,) = order["lines"]
    assert (await stock(shop, line["product"]))[line["sku"]] == 3
