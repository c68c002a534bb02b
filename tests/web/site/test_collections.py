"""A collection's columns, order, groups and categories."""

import pytest

from tests.fakes.providers import Call, Reply
from tests.support import mcp
from tests.support.reviews import plant
from tests.support.script import AUTO, errors, step

SOUPS = {"key": "soups", "label": "Soups", "labels": {"fr": "Soupes"}, "segments": {"fr": "soupes"}}
BREAD = {"key": "bread"}
WITHOUT_BREAD = {"key": "recipes", "categories": [SOUPS]}
CONFIRMED = WITHOUT_BREAD | {"confirmRemove": True}


@pytest.fixture
async def recipes(chat):
    fields = [{"key": "cover", "kind": "image"}, {"key": "order", "kind": "number", "general": True}]
    await chat.ok("writeSchema", {"id": "recipes", "fields": fields})
    await chat.ok("registerCollection", {"key": "recipes", "route": "recipes", "categories": [SOUPS, BREAD]})
    soup = {"title": "Leek", "order": 2, "seo": {"category": "soups"}}
    entries = {
        "en/recipes/leek": soup,
        "fr/recipes/leek": soup,
        "en/recipes/tart": {"title": "Tart", "order": 1},
    }
    await plant(chat, entries | {"en/pages/recipes": {"title": "Recipes"}})
    html = '[{{@category.label}}:{{#list "recipes" category=@category}}{{title}};{{/list}}]'
    await chat.ok("writeWebTemplate", {"schemaId": "general/pages/recipes", "html": html})
    return chat


async def row(install, key="recipes"):
    return next(each for each in (await install.ok("listCollections"))["collections"] if each["key"] == key)


async def test_a_category_has_an_address_in_each_locale(recipes):
    await recipes.ok("registerCollection", {"key": "recipes", "reorder": True})
    await recipes.ok("publishSite")
    for address, shown in {
        "/recipes": "[:Tart;Leek;]",
        "/recipes/soups": "[Soups:Leek;]",
        "/fr/recipes/soupes": "[Soupes:Leek;]",
    }.items():
        assert shown in (await recipes.page(address)).text
    renamed = [SOUPS | {"segments": {"fr": "potages"}}, BREAD]
    await recipes.ok("registerCollection", {"key": "recipes", "categories": renamed})
    await recipes.ok("publishSite")
    assert (await recipes.page("/fr/recipes/soupes")).headers["location"] == "/fr/recipes/potages"


async def test_a_category_and_an_entry_cannot_share_an_address(recipes):
    await recipes.refused(
        "conflict", "updateStoreDocument", {"path": "en/recipes/bread", "values": {"order": 1}}
    )
    clashing = {"key": "recipes", "categories": [SOUPS, BREAD, {"key": "tart"}]}
    assert "en/recipes/tart" in await recipes.refused("conflict", "registerCollection", clashing)


async def test_columns_reach_one_level_into_a_field(recipes):
    wanted = {"key": "recipes", "columns": ["cover.src", "title", "colour"]}
    assert (await recipes.ok("registerCollection", wanted))["warning"].endswith("schema: colour.")
    await recipes.refused("invalid", "registerCollection", {"key": "recipes", "columns": ["a.b.c"]})
    assert ((await row(recipes))["columns"], (await row(recipes))["route"]) == (wanted["columns"], "recipes")


async def test_groups_are_replaced_and_a_removed_one_leaves_every_row(recipes):
    groups = [{"name": "Café", "members": ["recipes", "pages"]}, {"name": "Other"}]
    made = await recipes.ok("writeDataGroups", {"groups": groups})
    assert [group["id"] for group in made["groups"]] == ["cafe", "other"]
    await recipes.ok("registerCollection", {"key": "recipes", "groups": ["cafe", "other"]})
    await recipes.refused("invalid", "registerCollection", {"key": "recipes", "groups": ["absent"]})
    await recipes.refused("not_found", "writeDataGroups", {"groups": [{"name": "A", "members": ["absent"]}]})
    await recipes.ok("writeDataGroups", {"groups": [{"id": "other", "name": "Renamed"}]})
    assert ((await row(recipes))["groups"], (await row(recipes, "pages")).get("groups")) == (["other"], None)
    await recipes.ok("writeDataGroups", {"groups": [{"name": "Renamed", "members": ["pages"]}]})
    assert ((await row(recipes)).get("groups"), (await row(recipes, "pages"))["groups"]) == (None, ["other"])


async def test_a_removal_asks_and_one_in_use_needs_force(recipes):
    shorter = {"key": "recipes", "categories": [{"key": "soups"}]}
    asked = await recipes.tool("registerCollection", shorter)
    assert (asked["needsConfirmation"], asked["key"], asked["removed"]) == (True, "recipes", ["bread"])
    assert asked["removedSegments"] == [{"category": "soups", "locale": "fr", "segment": "soupes"}]

    emptied = {"key": "recipes", "categories": [], "confirmRemove": True}
    assert (await recipes.tool("registerCollection", emptied))["inUse"] == {"soups": {"en": 1, "fr": 1}}
    assert (await row(recipes))["categories"] == [SOUPS, BREAD]
    assert (await mcp.call(recipes, "registerCollection", emptied | {"force": True}, path="/mcp/plain"))["ok"]
    assert "categories" not in await row(recipes)


async def test_under_an_agent_the_flag_counts_only_after_the_person_has_spoken(recipes, fake):
    remove = step(Call("registerCollection", CONFIRMED))
    fake.play(remove, remove, Reply("May I?"))
    first = await recipes.turn("Remove bread", approval=AUTO)
    assert errors(fake.requests[-1].results) == ["needs_confirmation"] * 2
    assert (await row(recipes))["categories"] == [SOUPS, BREAD]

    wider = step(Call("registerCollection", CONFIRMED | {"categories": [], "force": True}))
    restore = step(Call("registerCollection", {"key": "recipes", "categories": [SOUPS, BREAD]}))
    fake.play(wider, remove, restore, remove, Reply("Done."))
    await recipes.turn("Yes", sessionId=first.session_id, approval=AUTO)
    assert errors(fake.requests[-1].results[2:]) == ["needs_confirmation", None, None, "needs_confirmation"]
