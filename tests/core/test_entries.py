"""Making an entry, and telling where it stands."""

import pytest

from tests.support.entries import MUG

pytestmark = pytest.mark.anyio


async def add(shop, title, collection="pages", **more):
    return await shop.api("/admin/entries/add", collection=collection, title=title, **more)


async def standing(shop, collection, entry_id):
    found = await shop.api("/admin/entries/read", collection=collection, id=entry_id)
    return {each.pop("locale"): each for each in found["languages"]} | {"liveSkus": found["liveSkus"]}


async def test_an_id_is_made_of_the_title_and_is_never_one_that_is_or_was_taken(shop):
    await shop.write("en/pages/other", {"title": "Other", "slug": "kiln"})
    await shop.write("en/pages/gone", {"title": "Gone"})
    await shop.ok("deleteStoreDocument", {"path": "en/pages/gone"})
    wanted = {
        "Große Töpfe für Łódź": "grosse-topfe-fur-lodz",
        "Cre\u0300me bru\u0302le\u0301e": "creme-brulee",
        "やきもの": "yakimono",
        "About": "about-2",
        "Kiln": "kiln-2",
        "Gone": "gone-2",
        "Cart": "cart-2",
        "FR": "fr-2",
        "?!": "entry",
    }
    assert {title: (await add(shop, title))["id"] for title in wanted} == wanted
    assert await shop.values("en/pages/kiln-2") == {"title": "Kiln", "status": "draft"}


async def test_an_entry_is_made_in_the_language_asked_for_and_only_once(shop):
    answers = [await add(shop, "Soldes", locale="fr", idempotencyKey="a") for _ in range(2)]
    assert [each["path"] for each in answers] == ["fr/pages/soldes"] * 2
    assert await shop.values("en/pages/soldes") is None
    found = await standing(shop, "pages", "soldes")
    assert (found["fr"]["address"], "address" in found["en"]) == ("/fr/soldes", False)


@pytest.mark.parametrize(
    "body", [{"locale": "de"}, {"locale": "templates", "collection": "web"}, {"copyOf": "nothing"}]
)
async def test_what_is_no_entry_is_refused(shop, body):
    answer = await shop.send(
        "POST", "/admin/entries/add", {"storeId": shop.store, "collection": "pages", "title": "A"} | body
    )
    assert answer.status_code in (400, 404)


async def test_a_copy_has_every_language_its_own_fields_and_its_own_skus(shop):
    await add(shop, "Evening mug", "products", copyOf="morning-mug")
    english, french = [await shop.values(f"{locale}/products/evening-mug") for locale in ("en", "fr")]
    assert (english["title"], english["status"], "status" in french) == ("Evening mug", "draft", False)
    assert french["title"] == (await shop.values("fr/products/morning-mug"))["title"]
    assert [each["sku"] for each in french["variants"]] == ["evening-mug-1", "evening-mug-2"]

    await add(shop, "Second home", copyOf="home")
    for folder in ("schemas", "templates/web"):
        own = await shop.values(f"{folder}/general/pages/home")
        assert own
        assert await shop.values(f"{folder}/general/pages/second-home") == own


async def test_standing_tells_the_working_copy_from_the_live_site(shop):
    before = await standing(shop, "products", "morning-mug")
    assert (before["en"]["isLive"], before["en"]["isChanged"], before["liveSkus"]) == (True, False, {})
    await shop.write(MUG, {"slug": "cup", "variants.0.sku": "CUP-S"})
    after = await standing(shop, "products", "morning-mug")
    assert (after["en"]["address"], after["en"]["liveAddress"]) == ("/products/cup", "/products/morning-mug")
    assert (after["en"]["isChanged"], after["liveSkus"]) == (True, {"CUP-S": "MUG-S"})
