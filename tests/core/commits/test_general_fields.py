"""A general field, and a category, has one value. An image's alt has one for each language."""

import random

import pytest

from tests.support.entries import MUG, TASSE, publish, set_locales, sold_at, undo, write_template
from tests.support.marks import on_both_back_ends

EN, FR, DE = (f"{locale}/notes/a" for locale in ("en", "fr", "de"))
PRICE = {"key": "price", "kind": "money", "general": True}
FIELDS = [
    PRICE,
    {"key": "cover", "kind": "image", "general": True},
    {"key": "gallery", "kind": "list", "of": {"kind": "image"}, "general": True},
    {"key": "box", "kind": "object", "fields": [PRICE, {"key": "name", "kind": "text"}]},
    {
        "key": "sizes",
        "kind": "list",
        "fields": [{"key": "sku", "kind": "text"}, PRICE, {"key": "name", "kind": "text"}],
    },
]


def image(name, alt):
    return {"src": f"/files/{name}.png", "alt": alt}


@pytest.fixture
async def notes(store):
    await store.ok("writeSchema", {"id": "notes", "fields": FIELDS})
    return store


async def stored(store, folder, env="demo"):
    listed = await store.api("/admin/list", path=folder, env=env, stored=True)
    return {document["path"]: document["values"] for document in listed["documents"]}


@on_both_back_ends
async def test_a_locale_that_comes_back_has_the_present_price(shop):
    drop = await set_locales(shop, "en")
    await shop.write(MUG, {"variants.0.price": 99})
    await undo(shop, drop)
    await publish(shop)
    assert [await sold_at(shop, locale) for locale in ("en", "fr")] == [99, 99]
    for env in ("demo", "prod"):
        assert (await stored(shop, "fr/products", env))[TASSE]["variants"][0]["price"] == 99


async def test_a_new_translation_from_an_old_copy_leaves_the_price_alone(notes):
    await notes.write(EN, {"title": "A", "price": 1, "seo.category": "old"})
    opened = await notes.values(EN)
    await notes.write(EN, {"price": 2, "cover": image("a", "A"), "seo.category": "new"})
    copy = opened | {"title": "Un"}
    answer = await notes.api("/admin/create", path=FR, values=copy, whole=list(copy))
    assert "price" in answer["warning"]
    assert await notes.values(FR) == await notes.values(EN) | {"title": "Un"}
    assert (await notes.values(EN))["price"] == 2
    await notes.ok("deleteStoreDocument", {"path": FR})
    await notes.write(FR, {"price": 3})
    assert (await notes.values(EN))["price"] == 3


async def test_a_deleted_translation_comes_back_with_the_present_price(notes):
    await notes.write(EN, {"price": 1})
    await notes.write(FR, {"title": "Un"})
    deletion = await notes.ok("deleteStoreDocument", {"path": FR})
    await notes.write(EN, {"price": 2})
    await undo(notes, await undo(notes, deletion))
    await notes.api("/admin/restore", path=FR, version=1)
    assert [(await stored(notes, f"{each}/notes")).popitem()[1]["price"] for each in ("en", "fr")] == [2, 2]


@pytest.mark.parametrize("path", [EN, FR])
async def test_publishing_one_locale_carries_the_price_and_leaves_no_conflict_behind(notes, path):
    await notes.write(EN, {"price": 1, "title": "A"})
    await notes.write(FR, {"title": "Un"})
    await publish(notes)
    await notes.write(path, {"price": 2})
    await publish(notes, path)
    assert [(await notes.values(each, "prod"))["price"] for each in (EN, FR)] == [2, 2]
    assert (await notes.api("/project/publish/count"))["total"] == 0
    await notes.write(path, {"price": 3})
    await publish(notes)
    assert await notes.everything("prod") == await notes.everything()


async def test_a_field_that_becomes_general_has_the_default_locales_value_at_once(store):
    await store.ok("writeSchema", {"id": "notes", "fields": [PRICE | {"general": False}]})
    for name, english, french in [("a", 1, 9), ("b", 2, 5), ("c", 3, 3)]:
        await store.write(f"en/notes/{name}", {"price": english, "title": name})
        await store.write(f"fr/notes/{name}", {"price": french, "title": name.upper()})
    lists = '{{#list "notes" order="price"}}{{title}}{{price}}{{/list}} '
    lists += '{{#list "notes" (where "price" 2)}}{{title}}{{/list}}'
    await write_template(store, "pages", f"<p>{lists}</p>")
    made = await store.ok("writeSchema", {"id": "notes", "fields": [PRICE]})
    assert "fr/notes/a, fr/notes/b." in made["warning"]
    await publish(store)
    assert "<p>A1B2C3 B</p>" in (await store.page("/fr")).text
    # An edit of the French words neither spreads the French price nor keeps it.
    await store.write(FR, {"title": "Un"})
    assert [(await stored(store, f"{each}/notes"))[f"{each}/notes/a"]["price"] for each in ("en", "fr")] == [
        1,
        1,
    ]
    assert (await store.values("fr/notes/b"))["price"] == 2
    await undo(store, made)
    assert (await store.values("fr/notes/b"))["price"] == 5


async def test_fields_inside_an_object_or_named_rows_can_be_general(notes):
    def sizes(*rows):
        return [dict(zip(("sku", "name", "price"), row, strict=True)) for row in rows]

    await notes.write(
        EN, {"box": {"name": "Box", "price": 1}, "sizes": sizes(("S", "Small", 1), ("L", "Large", 2))}
    )
    await notes.write(FR, {"box.name": "Boîte", "sizes": sizes(("L", "Grand", 2), ("S", "Petit", 1))})
    await notes.write(FR, {"box.price": 5, "sizes.0.price": 7})
    assert await notes.values(EN) == {
        "box": {"name": "Box", "price": 5},
        "sizes": sizes(("S", "Small", 1), ("L", "Large", 7)),
    }
    unnamed = {"key": "rows", "kind": "list", "fields": [PRICE]}
    assert (
        "rows.*.price"
        in (await notes.ok("writeSchema", {"id": "notes", "fields": [*FIELDS, unnamed]}))["warning"]
    )


async def test_a_category_belongs_to_the_entry(shop):
    async def listed():
        await publish(shop)
        return "tasse-du-matin" in (await shop.page("/fr/products/cups")).text

    await shop.ok("registerCollection", {"key": "products", "categories": [{"key": "cups"}]})
    await write_template(
        shop, "general/pages/products", '{{#list "products" category=@category}}{{@url}}{{/list}}'
    )
    french = (await shop.values(TASSE))["seo"]
    await shop.write(MUG, {"seo.category": "cups"})
    assert await listed()
    assert (await shop.values(TASSE))["seo"] == french | {"category": "cups"}
    await shop.ok("deleteStoreKeys", {"path": TASSE, "keys": ["seo.category"]})
    assert not await listed()
    assert "category" not in (await shop.values(MUG))["seo"]


async def test_an_alt_belongs_to_its_language_and_stays_with_its_picture(notes):
    await notes.write(EN, {"cover": image("a", "Cover"), "gallery": [image("b", "Bowl"), image("c", "Cup")]})
    english = await notes.values(EN)
    await notes.write(FR, {"cover.alt": "Couverture", "gallery.0.alt": "Bol", "gallery.1.alt": "Tasse"})
    assert await notes.values(EN) == english
    await publish(notes)

    await notes.write(EN, {"gallery": [image("j", "Jug"), image("c", "A cup"), image("b", "Bowl")]})
    assert FR in (await notes.write(EN, {"cover": image("z", "Another")}))["warning"]
    replaced = await notes.write(EN, {"gallery.1": image("v", "Vase"), "gallery.2.src": "/files/b2.png"})
    assert (await notes.values(FR))["gallery"] == [image("j", "Jug"), image("v", "Vase"), image("b2", "Bol")]
    await undo(notes, replaced)
    await publish(notes, EN)
    french = {
        "cover": image("z", "Couverture"),
        "gallery": [image("j", "Jug"), image("c", "Tasse"), image("b", "Bol")],
    }
    assert await notes.values(FR) == await notes.values(FR, "prod") == french


def shared(values):
    pictures = [each["src"] for each in values.get("gallery", [])]
    return (
        values.get("price"),
        pictures,
        values.get("box", {}).get("price"),
        values.get("seo", {}).get("category"),
    )


@pytest.mark.parametrize("seed", [0, 1, 2, 25])
async def test_general_values_agree_after_anything(notes, seed):
    chance, changes = random.Random(seed), []
    await set_locales(notes, "en", "fr", "de")
    await notes.write(EN, {"title": "A", "seo.category": "c"})

    async def act():
        path, number = chance.choice([EN, FR, DE]), chance.randrange(4)
        gallery = [image(name, path) for name in chance.sample("abc", 3)]
        values = chance.choice(
            [
                {"price": number},
                {"title": f"T{number}"},
                {"gallery": gallery},
                {"box.price": number},
                {"seo.category": f"c{number}"},
            ]
        )
        match chance.randrange(14):
            case 0:
                return await notes.tool("deleteStoreDocument", {"path": path})
            case 1:
                return await notes.tool("deleteStoreKeys", {"path": path, "keys": ["price"]})
            case 2 | 3:
                return await set_locales(notes, *chance.sample(["en", "fr", "de"], chance.choice([2, 3, 3])))
            case 4 | 5 if changes:
                return await notes.tool("undoChange", {"changeId": chance.choice(changes[-6:])})
            case 6:
                return (
                    await notes.send(
                        "POST",
                        "/admin/restore",
                        {"storeId": notes.store, "path": path, "version": number + 1},
                    )
                ).json()
            case 7 | 8:
                return await notes.tool("publishSite", chance.choice([None, {"paths": [path]}]))
        env = "prod" if chance.random() < 0.1 else "demo"
        return await notes.tool("updateStoreDocument", {"path": path, "values": values}, env=env)

    for step in range(50):
        result = await act()
        assert result.get("error") != "internal"
        changes += [result["changeId"]] if "changeId" in result else []
        for env in ("demo", "prod"):
            if await notes.values("schemas/notes", env):
                locales = (await notes.values(f"store/{notes.store}", env))["locales"]
                found = [
                    shared(values)
                    for each in locales
                    for values in (await stored(notes, f"{each}/notes", env)).values()
                ]
                assert all(each == found[0] for each in found), (step, env, found)


async def test_a_picture_that_is_replaced_and_described_in_french_keeps_its_english_alt(shop):
    english = (await shop.values(MUG))["image"]["alt"]
    result = await shop.write(TASSE, {"image": {"src": "/files/jug.svg", "alt": "Une cruche"}})
    images = [(await shop.values(path))["image"] for path in (MUG, TASSE)]
    assert [image["src"] for image in images] == ["/files/jug.svg"] * 2
    assert [image["alt"] for image in images] == [english, "Une cruche"]
    assert f'The "alt" in {MUG}' in result["warning"]
