"""The product page and the cart, as a buyer meets them on a phone."""

import re

import pytest
from playwright.async_api import expect

from tests.core.commerce.buying import BOWL, buy, orders
from tests.support.browser import open_tab

PHONE = {"width": 390, "height": 844}
DETAILS = {
    "name": "Example Café",
    "email": "cafe@example.com",
    "line1": "1 Rue",
    "postalCode": "75001",
    "city": "Paris",
}
TERMS = {
    "country": "FR",
    "discounts": [{"code": "TEN", "percent": 10}],
    "shipping": {
        "methods": [
            {"id": "post", "name": "Post", "price": 5, "countries": ["FR"]},
            {"id": "abroad", "name": "Abroad", "price": 15, "countries": ["DE"]},
        ]
    },
}
HAND_WRITTEN = """<h1>{{title}}</h1><form method="post" action="/cart">
<input type="hidden" name="product" value="{{@id}}">%s<button>Add</button></form>"""
TEMPLATES = {
    "built-in": "<h1>{{title}}</h1>{{buy @id}}",
    "menu": HAND_WRITTEN
    % '<select name="sku">{{#each variants}}<option value="{{sku}}">{{sku}}</option>{{/each}}</select>',
    "radios": HAND_WRITTEN
    % '{{#each variants}}<input type="radio" name="sku" value="{{sku}}"{{#if @first}} checked{{/if}}>{{/each}}',
}


async def open_cart(shop, tab):
    await shop.write("setup/commerce", TERMS, env="prod")
    await tab.goto(f"{shop.site_url}/products/everyday-bowl")
    await tab.get_by_role("button", name="Add to cart").click()
    await tab.wait_for_url("**/cart")
    for name, text in DETAILS.items():
        await tab.locator(f"[name={name}]").fill(text)


async def test_sold_out_variants_are_marked_and_one_in_stock_is_chosen_in_any_template(shop, tab):
    for count, chosen in ((1, "BOWL-L"), (0, None)):
        for sku, left in {"BOWL-S": 0, "BOWL-M": 0, "BOWL-L": count}.items():
            await shop.ok("setStock", BOWL | {"sku": sku, "count": left}, env="prod")
        for html in TEMPLATES.values():
            version = (await shop.ok("readWebTemplate", {"schemaId": "products"}, env="prod"))["version"]
            await shop.ok(
                "writeWebTemplate", {"schemaId": "products", "html": html, "baseVersion": version}, env="prod"
            )
            await tab.goto(f"{shop.site_url}/fr/products/everyday-bowl")
            form = tab.locator("main form")
            assert await form.evaluate("(form) => new FormData(form).get('sku')") == chosen
            assert await form.locator("[value=BOWL-S]").is_disabled()
            assert await form.locator("button").is_enabled() == bool(chosen)
            assert (await form.text_content()).count("Épuisé") == (2 if chosen else 4)


async def test_every_photo_is_shown_once(shop):
    photos = [{"src": f"/files/{name}.svg", "alt": name} for name in ("bowl", "jug", "mug")]
    await shop.write(
        "en/products/everyday-bowl", {"images": photos[:2], "variants.1.image": photos[2]}, env="prod"
    )
    html = (await shop.page("/products/everyday-bowl")).text
    assert re.findall(r'id="photo-[^"]+"><img src="([^"]+)"', html) == [each["src"] for each in photos]


async def test_with_no_script_the_cart_keeps_what_was_typed_and_orders_the_quantity_shown(shop, browser):
    async with open_tab(browser, viewport=PHONE, java_script_enabled=False) as tab:
        await open_cart(shop, tab)
        await tab.get_by_label("Discount code").fill("nope")
        await tab.get_by_role("button", name="Apply").click()
        await expect(tab.get_by_text("This discount code is not valid.")).to_be_visible()
        await tab.get_by_label("Discount code").fill("ten")
        await tab.get_by_label("Country").select_option("DE")
        await tab.get_by_role("button", name="Place the order").click()
        # Nobody is charged for shipping that they have not seen.
        await expect(tab.get_by_role("alert")).to_be_visible()
        await expect(tab.get_by_label("Abroad")).to_be_checked()
        await tab.get_by_label("Quantity").fill("3")
        await tab.get_by_role("button", name="Place the order").click()
        await expect(tab.locator("h1")).to_have_text("Order 1001")
        assert "sw_buyer" not in [cookie["name"] for cookie in await tab.context.cookies()]
    (order,) = await orders(shop)
    assert (order["lines"][0]["quantity"], order["discount"], order["total"]) == (3, "6.60", "74.40")
    assert order["customer"]["address"] == "1 Rue\n75001 Paris\nGermany"


async def test_the_sums_follow_what_is_typed_and_the_language_switch_keeps_it(shop, browser):
    async with open_tab(browser, viewport=PHONE) as tab:
        await open_cart(shop, tab)
        await tab.get_by_label("Quantity").fill("2")
        await tab.get_by_label("Country").focus()
        await tab.get_by_label("Country").select_option("DE")
        await expect(tab.locator(".total")).to_contain_text("€59.00")
        for language, heading in (("Français", "Votre panier"), ("English", "Your cart")):
            await tab.get_by_role("link", name=language).click()
            await expect(tab.locator("h1")).to_have_text(heading)
            await expect(tab.locator("[name=city]")).to_have_value("Paris")
        assert await tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        await tab.get_by_role("button", name="Place the order").click()
        await expect(tab.locator("h1")).to_have_text("Order 1001")
        await tab.get_by_role("link", name="Français").click()
        await expect(tab.locator("h1")).to_have_text("Commande 1001")


@pytest.mark.parametrize(
    ("locale", "words"),
    [
        ("de", ("Ihr Warenkorb ist leer", "ganze Zahl", "gibt es nichts", "Dieses Formular", "ausverkauft")),
        ("es", ("Su carrito está vacío", "número entero", "No hay nada", "Este formulario", "agotado")),
    ],
)
async def test_a_store_with_no_translations_refuses_in_the_visitors_language(shop, locale, words):
    await shop.write("store/sample", {"locales": ["en", "fr", locale]}, env="prod")
    await shop.ok("setStock", BOWL | {"count": 0}, env="prod")
    answers = [
        await shop.http.get(f"{shop.site_url}/{locale}/cart", follow_redirects=True),
        await shop.http.post(f"{shop.site_url}/cart", data=BOWL | {"quantity": "1.5", "locale": locale}),
        await shop.http.get(f"{shop.site_url}/cart/order/none"),
        await shop.http.post(f"{shop.site_url}/{locale}/about", data={"_form": "gone"}),
        await buy(shop, locale=locale),
    ]
    assert [each.status_code for each in answers] == [200, 400, 404, 400, 409]
    for answer, expected in zip(answers, words, strict=True):
        assert expected in answer.text
    assert all(f'<html lang="{locale}"' in each.text for each in answers[:4])
