"""The default locale's document decides whether an entry is shown, in every language."""

import secrets

import pytest

from tests.support import services
from tests.support.entries import (
    BUYER,
    FRENCH_ADDRESS,
    ITEMS,
    MUG,
    TASSE,
    publish,
    set_locales,
    sold_at,
    status_at,
    undo,
    write_template,
)
from tests.support.marks import on_both_back_ends

LATER = {"status": "scheduled", "publishAt": "2099-01-01T00:00:00Z"}
NEW, NOUVEAU = "en/pages/new", "fr/pages/new"
READING = """return Response.json([(await env.content.get("fr/products/morning-mug"))?.title ?? null,
  (await env.content.list("fr/products")).filter(({ id }) => id === "morning-mug").length]);"""


async def delete(shop, path):
    return await shop.ok("deleteStoreDocument", {"path": path})


async def traces(shop):
    """Where the French site has the mug."""
    cart = {"items": ITEMS, "locale": "fr", "customer": BUYER, "key": secrets.token_hex(16)}
    checkout = await shop.http.post(f"{shop.site_url}/cart/checkout", json=cart)
    found = {
        "page": await status_at(shop, FRENCH_ADDRESS) != 404,
        "former address": await status_at(shop, "/fr/products/ancienne") != 404,
        "listing": "tasse-du-matin" in (await shop.page("/fr/boutique")).text,
        "reference and link": "tasse-du-matin" in (await shop.page("/fr/links")).text,
        "sitemap": "tasse-du-matin" in (await shop.page("/sitemap.xml")).text,
        "cart": await sold_at(shop, "fr") is not None,
        "checkout": checkout.is_success,
        "service": (await shop.page("/fn/s")).json() != [None, 0],
    }
    return {place for place, is_there in found.items() if is_there}


@on_both_back_ends
async def test_a_hidden_entry_is_hidden_on_every_route_and_comes_back_whole(shop):
    await services.publish(shop, READING)
    await shop.write("en/pages/links", {"title": "Links"})
    html = '{{#entry "products" "morning-mug"}}{{@url}}{{/entry}} {{link "products" "morning-mug"}}'
    await write_template(shop, "general/pages/links", html)
    await shop.write("fr/pages/products", {"slug": "boutique"})
    for slug in ("ancienne", "tasse-du-matin"):
        await shop.write(TASSE, {"slug": slug})
        await publish(shop)
    everywhere = await traces(shop)
    assert len(everywhere) == 8
    for values in ({"status": "draft"}, LATER, None):
        hiding = await (shop.write(MUG, values) if values else delete(shop, MUG))
        await publish(shop, MUG)
        assert await traces(shop) == set()
        (finding, *_) = (await shop.ok("renderPage", {"address": FRENCH_ADDRESS}))["findings"]
        assert f"{MUG} is" in finding["message"]
        await undo(shop, hiding)
        await publish(shop)
        assert await traces(shop) == everywhere


async def test_a_hidden_page_leaves_the_menu_and_takes_no_form_entry(shop):
    await shop.write("fr/pages/contact", {"slug": "ecrire"})
    await shop.write("en/pages/contact", {"status": "draft"})
    await publish(shop)
    assert "/fr/ecrire" not in (await shop.page("/fr")).text
    message = {"_form": "contact", "name": "Ada", "email": "ada@example.com", "message": "Bonjour"}
    assert (await shop.http.post(f"{shop.site_url}/fr/ecrire", data=message)).status_code in (404, 405)
    assert (await shop.api("/project/customers/list", env="prod"))["entries"] == []


async def test_check_site_skips_the_translations_of_hidden_entries_but_the_editor_previews_them(shop):
    async def is_reported():
        return TASSE in [finding["path"] for finding in (await shop.ok("checkSite"))["findings"]]

    await shop.write(TASSE, {"seo.description": None})
    assert await is_reported()
    await shop.write(MUG, {"status": "draft"})
    assert not await is_reported()
    assert (await shop.ok("readStoreDocument", {"path": TASSE}))["entryStatus"] == "draft"
    assert (await shop.api("/project/canvas", path=TASSE))["path"] == TASSE
    assert TASSE in (await delete(shop, MUG))["warning"]
    assert not await is_reported()
    assert "is deleted" in (await shop.write(TASSE, {"title": "Tasse"}))["warning"]


async def test_a_held_back_translation_falls_back_until_it_is_released(shop):
    await shop.write(TASSE, {"status": "draft"})
    # Hiding the entry for a while does not release it, whichever tool does that.
    for status in ("draft", "published"):
        await shop.ok("content_set_document_status", {"documentId": "products/morning-mug", "status": status})
    await publish(shop)
    for address in (FRENCH_ADDRESS, "/fr/products/morning-mug"):
        page = await shop.page(address)
        assert (page.status_code, "Tasse du matin" in page.text, "Morning mug" in page.text) == (
            200,
            False,
            True,
        )
    assert 'rel="alternate"' not in (await shop.page("/products/morning-mug")).text
    assert "tasse-du-matin" not in (await shop.page("/sitemap.xml")).text
    assert (await shop.page("/fr")).text.count('href="/fr/products/morning-mug"') == 1
    assert await sold_at(shop, "fr") == 24
    await shop.write(TASSE, {"status": "published"})
    await publish(shop)
    assert "Tasse du matin" in (await shop.page(FRENCH_ADDRESS)).text


@pytest.mark.parametrize("schedule", [{"status": "draft"}, LATER])
@pytest.mark.parametrize("way", ["without a status", "as a copy", "by a scope's tool", "hidden with it"])
async def test_a_translation_goes_live_with_its_entry(store, schedule, way):
    await store.write(NEW, {"title": "New"} | ({} if way == "hidden with it" else schedule))
    if way == "by a scope's tool":
        await store.ok(
            "content_set_document_field", {"documentId": NOUVEAU, "fieldId": "title", "value": "Nouveau"}
        )
    else:
        await store.write(NOUVEAU, {"title": "Nouveau"} | (schedule if way == "as a copy" else {}))
    for path in (NOUVEAU, NEW) if way == "hidden with it" else ():
        await store.write(path, schedule, changeId="one-turn")
    await publish(store, NOUVEAU)
    assert await status_at(store, "/fr/new") == 404
    assert "/new" not in (await store.page("/sitemap.xml")).text
    await store.write(NEW, {"status": "published"})
    await publish(store)
    assert "Nouveau" in (await store.page("/fr/new")).text


async def test_the_translation_of_a_draft_may_be_incomplete_and_held_back_for_longer(store):
    await store.ok(
        "writeSchema", {"id": "pages", "fields": [{"key": "body", "kind": "text", "required": True}]}
    )
    await store.write(NEW, {"title": "New", "status": "draft"})
    await store.write(NOUVEAU, {"title": "Nouveau"})
    await store.write(NOUVEAU, {"status": "draft"})
    assert NOUVEAU in (await store.write(NEW, {"status": "published", "body": "Text"}))["warning"]
    await publish(store)
    assert "Nouveau" not in (await store.page("/fr/new")).text


async def test_an_entry_deleted_before_it_was_ever_live_does_not_arrive_as_its_translation(store):
    await store.write(NEW, {"title": "New"})
    await store.write(NOUVEAU, {"title": "Nouveau"})
    deletion = await delete(store, NEW)
    await publish(store)
    assert await status_at(store, "/fr/new") == 404
    await undo(store, deletion)
    await publish(store)
    assert "Nouveau" in (await store.page("/fr/new")).text


async def test_an_entry_of_one_other_locale_stays_when_its_late_original_is_taken_back(store):
    await store.write(NOUVEAU, {"title": "Nouveau"})
    await publish(store)
    assert [await status_at(store, address) for address in ("/fr/new", "/new")] == [200, 404]
    assert "/fr/new" in (await store.page("/sitemap.xml")).text
    added = await store.write(NEW, {"title": "New"})
    await undo(store, await publish(store))
    assert await status_at(store, "/fr/new") == 200
    await publish(store)
    await undo(store, added)
    await publish(store)
    assert [await status_at(store, address) for address in ("/fr/new", "/new")] == [200, 404]


@pytest.mark.parametrize("paths", [(), ("store/sample",)])
async def test_another_default_locale_shows_and_hides_the_same_entries(shop, paths):
    await shop.write(MUG, {"status": "draft"})
    await shop.write("en/products/dune-vase", LATER)
    await delete(shop, "en/products/harvest-jug")
    await delete(shop, "fr/products/shore-plate")
    await publish(shop)
    before = await shop.everything()

    switch = await set_locales(shop, "fr", "en")
    assert "en/products/shore-plate" in switch["warning"]
    await publish(shop, *paths)
    sitemap = (await shop.page("/sitemap.xml")).text
    assert (sitemap.count("/en/products/"), sitemap.count("/products/")) == (3, 5)
    assert await status_at(shop, "/en/products/shore-plate") == 200
    assert [await sold_at(shop, locale) for locale in ("fr", "en")] == [None, None]

    release = await shop.write(TASSE, {"status": "published"})
    await publish(shop)
    assert "Morning mug" in (await shop.page("/en/products/morning-mug")).text
    await undo(shop, release)
    await undo(shop, switch)
    assert await shop.everything() == before
    await publish(shop)
    assert (await shop.page("/sitemap.xml")).text.count("/products/") == 5
    assert await shop.everything("prod") == before


async def test_a_locale_with_held_back_translations_cannot_become_the_default(shop):
    await shop.write(TASSE, {"status": "draft"})
    refusal = await set_locales(shop, "fr", "en")
    assert (refusal["error"], TASSE in refusal["message"]) == ("conflict", True)
