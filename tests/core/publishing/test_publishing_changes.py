"""A change is published by its id, and other work stays behind."""

import random
from copy import deepcopy

import pytest

from storewright.content.documents.parts import changed_parts, with_part
from tests.support.comparison import headlines
from tests.support.entries import publish, undo

pytestmark = pytest.mark.anyio

MUG = "en/products/morning-mug"
HOME = "en/pages/home"


async def publish_change(shop, change, **args):
    return await shop.ok("publishSite", {"changes": [change["changeId"]], **args})


async def live(shop, key, path=MUG):
    return (await shop.values(path, "prod"))[key]


async def test_a_change_goes_in_all_its_languages_between_other_work(shop):
    was = await shop.values(MUG, "prod")
    await shop.write(MUG, {"title": "Earlier", "variants.0.price": 91})
    await shop.write(MUG, {"summary": "Ours", "variants.1.price": 92}, changeId="ours")
    change = await shop.write("fr/products/morning-mug", {"summary": "Le nôtre"}, changeId="ours")
    await shop.write(MUG, {"imageAlt": "Later", "summary": "Theirs"})
    working = await shop.everything()
    trial = await publish_change(shop, change, dryRun=True)
    assert "title" not in "".join(await headlines(shop, reviewId=trial["reviewId"]))
    await publish_change(shop, change)
    was["variants"][1]["price"] = 92
    assert await shop.values(MUG, "prod") == was | {"summary": "Ours"}
    french = await shop.values("fr/products/morning-mug", "prod")
    assert (french["summary"], french["variants"]) == ("Le nôtre", was["variants"])
    assert (await publish_change(shop, change))["total"] == 0
    assert await shop.everything() == working
    await publish(shop)
    assert await shop.everything("prod") == working


async def test_a_change_that_is_undone_or_overtaken_publishes_nothing(shop):
    await shop.write(MUG, {"summary": "Earlier"})
    undone = await shop.write(MUG, {"summary": "Undone"})
    await undo(shop, undone)
    assert (await publish_change(shop, undone))["total"] == 0
    overtaken = await shop.write(MUG, {"summary": "Overtaken"})
    await publish_change(shop, await shop.write(MUG, {"summary": "Live"}))
    await shop.write(MUG, {"summary": "Next"})
    assert (await publish_change(shop, overtaken))["total"] == 0
    assert await live(shop, "summary") == "Live"


async def test_a_new_page_goes_as_the_change_left_it(shop):
    path = "en/pages/team"
    made = await shop.write(path, {"title": "Team"})
    edited = await shop.write(path, {"title": "Our team"})
    await shop.write(path, {"summary": "Unfinished"})
    trial = await publish_change(shop, edited, dryRun=True)
    assert "builds on earlier work" in trial["brings"][0]["why"]
    await publish_change(shop, made)
    assert await shop.values(path, "prod") == {"title": "Team"}
    deleted = await shop.ok("deleteStoreDocument", {"path": path})
    await publish_change(shop, deleted)
    assert await shop.values(path, "prod") is None
    assert (await publish_change(shop, made))["total"] == 0


async def test_one_item_of_a_list_goes_without_another(shop):
    await shop.write(HOME, {"promises.0.heading": "Earlier"})
    await publish_change(shop, await shop.write(HOME, {"promises.1.heading": "Ours"}))
    assert [each["heading"] for each in await live(shop, "promises", HOME)][:2] == ["Thrown by hand", "Ours"]


async def test_an_edit_of_an_unfinished_template_takes_a_review(shop):
    path = "templates/web/products"
    html = (await shop.values(path))["html"]
    await shop.api("/admin/create", path=path, values={"html": f"<p>Unfinished</p> {html}"})
    await shop.api(
        "/admin/create", path=path, values={"html": f"<p>Unfinished</p> {html} <hr>"}, changeId="ours"
    )
    assert "earlier work" in await shop.refused("conflict", "publishSite", {"changes": ["ours"]})


async def test_what_is_no_change_of_the_working_copy_is_refused(shop):
    direct = await shop.write(MUG, {"summary": "Direct"}, env="prod")
    await shop.refused("invalid", "publishSite", {"changes": [direct["changeId"]]})
    await shop.refused("not_found", "publishSite", {"changes": ["unknown"]})
    await shop.refused("invalid", "publishSite", {"changes": []})


def made_up(chance, depth=0):
    kind = chance.choice(["text", "map", "rows", "list", "texts"][: 5 if depth < 3 else 1])
    names = chance.sample("abcd", chance.randrange(4))
    if kind == "map":
        return {name: made_up(chance, depth + 1) for name in names}
    if kind == "rows":
        return [{"key": name, "value": made_up(chance, depth + 1)} for name in names]
    if kind == "list":
        return [made_up(chance, depth + 1) for _ in names]
    return names if kind == "texts" else chance.choice("xyz")


def edited(chance, value):
    if chance.random() < 0.15 or isinstance(value, str):
        return made_up(chance, 1) if chance.random() < 0.5 else value
    if isinstance(value, dict):
        return {name: item if name == "key" else edited(chance, item) for name, item in value.items()}
    items = [edited(chance, item) for item in value if chance.random() < 0.9]
    return items[::-1] if chance.random() < 0.2 else items


async def test_all_the_parts_of_a_change_make_the_whole_of_it():
    chance = random.Random(20)
    for _ in range(3000):
        before = {"a": made_up(chance), "b": made_up(chance)}
        after = {name: edited(chance, deepcopy(value)) for name, value in before.items()}
        built = before
        for key in changed_parts(before, after, before):
            built = with_part(built, after, key)
        assert built == after, before
