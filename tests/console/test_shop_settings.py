"""The shop's settings, in Chromium."""

import pytest
from playwright.async_api import expect

from storewright.content.commerce.countries import country_codes
from tests.console.test_settings import refused, submit
from tests.fakes.stripe import SECRET_KEY, WEBHOOK_SECRET
from tests.support.install import running_install
from tests.support.stripe_shop import stripe as stripe


@pytest.fixture
async def shop(storage_env, stripe):
    async with running_install(storage_env | {"STOREWRIGHT_EGRESS_ALLOW": stripe.address}) as install:
        yield install


async def test_an_owner_sets_up_the_shop(console, shop):
    tab = console.tab
    await shop.write("setup/commerce", {"tax.included": None})
    await console.go("settings/shop")
    country = tab.get_by_label("The shop's country")
    await country.select_option(label="Switzerland")
    offered = await country.evaluate("select => [...select.options].map(option => option.value)")
    assert set(offered) == {"", *country_codes()}
    await tab.get_by_label("Currency", exact=True).select_option("CHF")
    rate = tab.get_by_label("Tax rate")
    await rate.fill("810")
    await expect(tab.get_by_text("a number from 0 to 100")).to_be_visible()
    await rate.fill("")
    await rate.press_sequentially("8.10")
    await expect(tab.get_by_label("Prices include tax")).to_be_checked()
    await tab.get_by_label("Prices include tax").uncheck()
    await console.click("Add a country's rate")
    await console.dialog.get_by_label("Country").select_option(label="Germany")
    await console.dialog.get_by_label("Rate").fill("0")
    await submit(console, "Add")
    await tab.get_by_label("Legal name").fill("Galet SA")
    await console.is_saved()
    await expect(rate).to_have_value("8.10")
    await shop.write("setup/commerce", {"tax.rate": 7.7})
    await expect(rate).to_have_value("7.7")

    await console.go("settings/shipping")
    await tab.get_by_label("Price (CHF)").fill("9")
    await console.click("Add a method")
    await console.dialog.get_by_label("Name in English").fill("Post")
    await console.dialog.get_by_label("Countries").select_option(label="France")
    await console.click("Add", console.dialog)
    await console.dialog.get_by_label("Countries").select_option(label="Italy")
    assert await console.serious_findings() == []
    await submit(console, "Save")

    await console.go("settings/discounts")
    await console.click("Add a code")
    await console.dialog.get_by_label("Code").fill("SPRING")
    await console.dialog.get_by_label("Off (%)").fill("10")
    await console.dialog.get_by_label("First day").fill("2020-03-01")
    await console.dialog.get_by_label("Last day").fill("2020-02-01")
    await refused(console, "Save", "before the first")
    await console.dialog.get_by_label("Last day").fill("2020-03-31")
    await submit(console, "Save")
    await expect(tab.get_by_role("list", name="Codes")).to_contain_text("used 0 timesEnded")
    await console.click("Edit SPRING")
    await console.dialog.get_by_label("A fixed amount").check()
    await console.dialog.get_by_label("Off (CHF)").fill("5")
    assert await console.serious_findings() == []
    await submit(console, "Save")
    await console.click("Add a code")
    await console.dialog.get_by_label("Code").fill("spring")
    await console.dialog.get_by_label("Off (%)").fill("1")
    await refused(console, "Save", "Another discount")
    await submit(console, "Cancel")

    await console.go("settings/payment")
    by_card = tab.get_by_label("By card")
    await expect(by_card).to_be_disabled()
    await console.click("Connect: the live site")
    assert (await console.dialog.get_by_label("webhook's address").input_value()).endswith("/_sw/stripe")
    await console.dialog.get_by_label("Secret key").fill("pk_test_public")
    await console.dialog.get_by_label("signing secret").fill(WEBHOOK_SECRET)
    await refused(console, "Connect", "sk_")
    assert await console.serious_findings() == []
    await console.dialog.get_by_label("Secret key").fill(SECRET_KEY)
    await submit(console, "Connect")
    await by_card.check()
    await tab.get_by_label("How to pay").fill("By transfer")
    await console.click("Disconnect: the live site")
    await submit(console, "Disconnect")
    await expect(tab.get_by_text("before you publish, or nobody can pay")).to_be_visible()
    await console.is_saved()

    settings = await shop.values("setup/commerce")
    (method,) = settings.pop("shipping")["methods"]
    del method["id"]
    assert method == {"name": {"en": "Post"}, "price": 9, "freeFrom": 100, "countries": ["FR", "IT"]}
    assert settings == {
        "currency": "CHF",
        "country": "CH",
        "tax": {"rate": 7.7, "included": False, "countries": {"DE": 0}},
        "seller": {"name": "Galet SA"},
        "discounts": [{"code": "SPRING", "amount": 5, "starts": "2020-03-01", "ends": "2020-03-31"}],
        "payment": {"provider": "stripe", "instructions": "By transfer"},
    }
