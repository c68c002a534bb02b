"""Making an entry, and telling where it stands."""

import pytest

from tests.support.entries import MUG

pytestmark = pytest.mark.anyio


async def add(store, title, collection="pages", **more):
    return await store.api("/admin/entries/add", collection=collection, title=title, **more)


async def standing(store, collection, entry_id):
    found = await store.api("/admin/entries/read", collection=collection, id=entry_id)
    return {each.pop("locale"): each for each in found["languages"]} | {"liveSkus": found["liveSkus"]}


async def test_an_id_is_made_of_the_title_and_is_never_one_that_is_or_was_taken(store):
    await store.write("en/pages/other", {"title": "Other", "slug": "kiln"})
    await store.write("en/pages/gone", {"title": "Gone"})
    await store.ok("deleteStoreDocument", {"path": "en/pages/gone"})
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
    assert {title: (await add(store, title))["id"] for title in wanted} == wanted
    assert await store.values("en/pages/kiln-2") == {"title": "Kiln", "status": "draft"}


async def test_an_entry_is_made_in_the_language_asked_for_and_only_once(store):
    answers = [await add(store, "Soldes", locale="fr", idempotencyKey="a") for _ in range(2)]
    assert [each["path"] for each in answers] == ["fr/pages/soldes"] * 2
    assert await store.values("en/pages/soldes") is None
    found = await standing(store, "pages", "soldes")
    assert (found["fr"]["address"], "address" in found["en"]) == ("/fr/soldes", False)


@pytest.mark.parametrize(
    "body", [{"locale": "de"}, {"locale": "templates", "collection": "web"}, {"copyOf": "nothing"}]
)
async def test_what_is_no_entry_is_refused(store, body):
    answer = await store.send(
        "POST", "/admin/entries/add", {"storeId": store.store, "collection": "pages", "title": "A"} | body
    )
    assert answer.status_code in (400, 404)


async def test_a_copy_has_every_language_its_own_fields_and_its_own_skus(store):
    await add(store, "Evening mug", "products", copyOf="morning-mug")
    english, french = [await store.values(f"{locale}/products/evening-mug") for locale in ("en", "fr")]
    assert (english["title"], english["status"], "status" in french) == ("Evening mug", "draft", False)
    assert french["title"] == (await store.values("fr/products/morning-mug"))["title"]
    assert [each["sku"] for each in french["variants"]] == ["evening-mug-1", "evening-mug-2"]

    await add(store, "Second home", copyOf="home")
    for folder in ("schemas", "templates/web"):
        own = await store.values(f"{folder}/general/pages/home")
        assert own
        assert await store.values(f"{folder}/general/pages/second-home") == own


async def test_standing_tells_the_working_copy_from_the_live_site(store):
    before = await standing(store, "products", "morning-mug")
    assert (before["en"]["isLive"], before["en"]["isChanged"], before["liveSkus"]) == (True, False, {})
    await store.write(MUG, {"slug": "cup", "variants.0.sku": "CUP-S"})
    after = await standing(store, "products", "morning-mug")
    assert (after["en"]["address"], after["en"]["liveAddress"]) == ("/products/cup", "/products/morning-mug")
    assert (after["en"]["isChanged"], after["liveSkus"]) == (True, {"CUP-S": "MUG-S"})
