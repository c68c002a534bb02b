"""checkSite shows whether a language is complete, and what has changed since it was translated."""

from storewright.core.journal.records import revision_put
from storewright.core.space import Space
from storewright.storage.records import Query, scan

CHECKS = ["untranslated", "outdated_translation"]
DISH = [{"key": "name", "kind": "text"}, {"key": "price", "kind": "money"}]
FIELDS = [
    {"key": "dishes", "kind": "list", "fields": DISH},
    {"key": "intro", "kind": "html"},
    {"key": "chef", "kind": "text"},
    {"key": "size", "kind": "text"},
    {"key": "motto", "kind": "text", "translate": False},
    {"key": "shared", "kind": "text", "general": True},
]


async def findings(store, *checks):
    return (await store.ok("checkSite", {"checks": list(checks or CHECKS)}))["findings"]


async def places(store, *checks):
    return {(each["path"], each.get("key")) for each in await findings(store, *checks)}


def dishes(*names):
    return [{"name": name, "price": 9} for name in names]


async def translate_a_new_store(store):
    assert await places(store) == {("fr/pages/home", None)}
    await store.write("fr/pages/home", {"title": "Accueil"})


async def test_the_sites_own_words_are_asked_for_only_in_a_language_that_does_not_ship(store):
    await store.write(f"store/{store.store}", {"locales": ["en", "fr", "it"]})
    asked = {key for path, key in await places(store) if path == "setup/translations"}
    assert asked == {f"it.notFound.{key}" for key in ("title", "text", "home")}


async def test_the_sample_is_complete(shop):
    assert await findings(shop) == []


async def test_what_is_missing_or_left_in_the_original(store):
    await translate_a_new_store(store)
    await store.ok("writeSchema", {"id": "menus", "fields": FIELDS})
    same = {"chef": "Ada Lovelace", "size": "250 ml", "motto": "eat and be glad", "shared": "for all of us"}
    english = dishes("Leek soup", "Fish and chips", "Roast Chicken", "Tiramisu", "Apple pie")
    intro = {"type": "html", "value": "<p>Served all day.</p>"}
    await store.write("en/menus/lunch", {"title": "Our lunch", "intro": intro, "dishes": english, **same})
    await store.write("en/menus/hidden", {"title": "Not yet", "status": "draft"})
    assert await places(store) == {("fr/menus/lunch", None)}

    french = dishes("Soupe de poireaux", "Fish and chips", "Roast Chicken", "Tiramisu")
    await store.write("fr/menus/lunch", {"title": "Le déjeuner", "dishes": french, **same})
    keys = {"intro", "dishes.1.name", "dishes.2.name", "dishes.3.name", "dishes.4.name"}
    assert await places(store) == {("fr/menus/lunch", key) for key in keys}
    await store.write("setup/translations", {"fr": {"_accepted": ["Fish and chips", "Tiramisu"]}})
    assert await places(store) == {
        ("fr/menus/lunch", key) for key in keys - {"dishes.1.name", "dishes.3.name"}
    }


async def test_capitals_hide_no_word_of_a_page_or_menu_and_supposed_names_are_listed(store):
    await translate_a_new_store(store)
    await store.ok("writeSchema", {"id": "dishes", "fields": [{"key": "productType", "kind": "text"}]})
    words = {"more": "Read More", "shop": "Basket"}
    await store.write("setup/translations", {"en": words, "fr": words})
    for locale in ("en", "fr"):
        await store.write(f"{locale}/pages/about", {"title": "About"})
        await store.write(f"{locale}/pages/contact", {"title": "Contact"})
        await store.write(f"{locale}/dishes/one", {"title": "Pancakes", "productType": "Puddings"})
    assert await places(store) == {
        ("fr/pages/about", "title"),
        ("fr/dishes/one", "productType"),
        ("setup/translations", "fr.more"),
        ("setup/translations", "fr.shop"),
    }
    assert (await store.ok("checkSite", {"checks": CHECKS}))["takenAsNames"] == [
        {"path": "fr/dishes", "key": "title", "count": 1, "examples": ["Pancakes"]}
    ]
    await store.write(f"store/{store.store}", {"locales": ["en", "fr", "de"]})
    await store.write("de/pages/contact", {"title": "Contact"})
    assert ("de/pages/contact", "title") in await places(store)


async def test_a_variants_options_are_words_too(shop):
    options = {"Color": "Sea Green", "Length": "158cm", "Fit": "XXL", "Glaze": "Tenmoku"}
    await shop.write("en/products/dune-vase", {"variants.0.options": options})
    assert await places(shop) == {
        ("setup/translations", f"fr.{key}") for key in ("Color.Sea Green", "Glaze.Tenmoku")
    }
    assert (await shop.ok("renderPage", {"address": "/cart"}))["findings"] == []
    await shop.write("setup/translations", {"fr.Color.Sea Green": "Vert d'eau", "fr._accepted": ["Glaze"]})
    assert await places(shop) == set()
    assert "Vert d" in (await shop.ok("renderPage", {"address": "/cart?locale=fr"}))["html"]


async def test_settings_templates_and_mails(store):
    await translate_a_new_store(store)
    await store.write(
        "setup/translations", {"en": {"more": "Read more", "top": "To the top"}, "fr": {"top": "To the top"}}
    )
    nav = {"shop": {"href": "/shop", "label": "Our shop"}}
    await store.write("setup/web", {"description": {"en": "Good food."}, "nav": nav})
    await store.ok("registerCollection", {"key": "menus", "categories": [{"key": "soups", "label": "Soups"}]})
    chosen = '{{#if (eq @locale "fr")}}Bonjour à tous{{else}}Hello to all{{/if}} {{t "unwritten"}}'
    await store.api("/admin/create", path="templates/web/pages", values={"html": chosen})
    await store.api("/admin/create", path="templates/web/menus", values={"html": "<p>Book a table</p>"})
    await store.api("/admin/create", path="templates/store/invoice", values={"subject": "Your invoice"})
    found = await places(store)
    (category,) = [key for path, key in found if path == "setup/data"]
    assert category.endswith("categories.0.labels.fr")
    assert found - {("setup/data", category)} == {
        *(("setup/translations", key) for key in ("fr.more", "fr.top", "fr.unwritten")),
        ("setup/web", "description.fr"),
        ("setup/web", "nav.shop.label"),
        ("templates/web/menus", "html"),
        ("templates/store/invoice", "subject"),
    }


async def test_a_changed_original_is_reported_by_field_until_it_is_dealt_with(shop):
    french = "fr/products/morning-mug"
    edit = await shop.write(
        "en/products/morning-mug", {"summary": "Now with two handles.", "featured": False}
    )
    await shop.write(french, {"title": "Grande tasse"})
    assert await places(shop) == {(french, "summary")}
    await shop.ok("undoChange", {"changeId": edit["changeId"]})
    assert await places(shop) == set()

    await shop.write("en/products/morning-mug", {"summary": "Now with two handles."})
    translated = await shop.write(french, {"summary": "Avec deux anses."})
    assert await places(shop) == set()
    await shop.ok("undoChange", {"changeId": translated["changeId"]})
    fields = (await shop.values("schemas/products"))["fields"]
    fields = [each | {"key": "blurb"} if each["key"] == "summary" else each for each in fields]
    await shop.ok("writeSchema", {"id": "products", "fields": fields, "renames": {"summary": "blurb"}})
    (finding,) = await findings(shop)
    assert (finding["check"], finding["key"]) == ("outdated_translation", "blurb")

    code = finding["label"].split('"')[-2]
    await shop.write("setup/translations", {"fr": {"_accepted": [code]}, "en": {"related": "Try these too"}})
    assert await places(shop) == {("setup/translations", "fr.related")}


async def test_revisions_of_format_1_have_no_times_of_their_own(shop):
    await shop.write("en/pages/about", {"title": "Who we are"})
    await shop.write("fr/pages/about", {"title": "Qui nous sommes"})
    await shop.write("en/pages/about", {"seo": {"description": "Two potters and a kiln by the sea."}})
    documents = shop.backend.documents
    async for record in scan(documents, Query(Space(shop.store, "demo").shelf("journal"))):
        if record.data["path"].endswith("pages/about"):
            untimed = {key: value for key, value in record.data.items() if key != "at"}
            await documents.commit([revision_put(record.key, untimed, record)])
    assert await places(shop) == {("fr/pages/about", "seo.description")}


async def test_a_refusal_says_how_to_add_a_language(shop):
    message = await shop.refused("invalid", "updateStoreDocument", {"path": "de/pages/about", "values": {}})
    assert 'add it to "locales" in store/sample' in message
