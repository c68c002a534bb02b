"""A page declares the language and direction of the text that it shows."""

import pytest
from babel import Locale, localedata

from storewright.core.render.language import direction_of
from tests.support.entries import publish, root_tag, set_locales, write_template


async def test_arabic_runs_right_to_left_and_its_english_stand_ins_do_not(shop, tab):
    await set_locales(shop, "en", "fr", "ar")
    await shop.write("ar/pages/about", {"title": "من نحن"})
    await shop.write("setup/translations", {"ar": {"menu": "القائمة"}})
    await publish(shop)
    assert await root_tag(shop, "/fr") == '<html lang="fr">'
    assert await root_tag(shop, "/ar/about") == '<html lang="ar" dir="rtl">'
    assert await root_tag(shop, "/ar/contact") == await root_tag(shop, "/ar/missing") == '<html lang="en">'
    assert await root_tag(shop, "/cart?locale=fr") == '<html lang="fr">'
    assert await root_tag(shop, "/cart?locale=ar") == '<html lang="en" dir="ltr">'
    described = "(each) => [each.closest('[lang]').lang, getComputedStyle(each).direction]"
    for address, expected in [("/ar/about", ["ar", "rtl"]), ("/ar/contact", ["en", "ltr"])]:
        await tab.goto(shop.site_url + address)
        assert await tab.locator("h1").evaluate(described) == expected
        assert await tab.locator(".site-header").evaluate(described) == ["ar", "rtl"]


@pytest.mark.parametrize(
    ("opening", "english", "arabic"),
    [
        ("", '<html lang="en">', '<html lang="ar" dir="rtl">'),
        (
            "<!doctype html><HTML DIR=ltr class='a > b' lang=en-GB>",
            """<html lang="en-GB" dir="ltr" class='a > b'>""",
            """<html lang="ar" dir="rtl" class='a > b'>""",
        ),
        ('<html lang="ar" dir="rtl">', '<html lang="en" dir="ltr">', '<html lang="ar" dir="rtl">'),
    ],
)
async def test_any_stored_layout_gets_them(store, opening, english, arabic):
    await set_locales(store, "en", "ar")
    await store.write("ar/pages/home", {"title": "الرئيسية"})
    await write_template(store, "layout", opening + "<head>{{@head}}</head><body>{{@content}}</body>")
    await publish(store)
    for address, tag in [("/", english), ("/ar", arabic)]:
        assert (await store.page(address)).text.count(tag) == 1


async def test_a_mail_has_the_language_and_direction_of_its_words(shop):
    await set_locales(shop, "en", "fr", "ar")
    invoice = await shop.api("/project/render/template", templateId="invoice", locale="ar")
    assert '<html lang="en">' in invoice["html"]
    await shop.write("setup/translations", {"ar.invoice.title": "فاتورة {number}"})
    invoice = await shop.api("/project/render/template", templateId="invoice", locale="ar")
    assert '<html lang="ar" dir="rtl">' in invoice["html"]


def test_directions_are_those_of_the_unicode_data():
    codes = [
        code for code in localedata.locale_identifiers() if len(code.split("_")[-1]) != 2 or "_" not in code
    ]
    wrong = [
        code for code in codes if direction_of(code.replace("_", "-")) != Locale.parse(code).text_direction
    ]
    # Traditional Mongolian runs downwards, which is no matter for `dir`.
    assert wrong == ["mn_Mong"]
