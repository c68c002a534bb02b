"""A count stays with its variant, whatever happens to the SKU."""

import random

import pytest

from tests.core.commerce.buying import BOWL, buy, set_status, stock
from tests.support.importing import imported, uploaded
from tests.support.marks import on_both_back_ends

PATH = "en/products/everyday-bowl"
RENAMED = BOWL | {"sku": "NEW"}


async def is_sold_out(shop, item):
    return "sold out" in (await buy(shop, item=item)).text


async def put_variants(shop, path, variants, env="prod"):
    values = {"title": "Bowl", "variants": variants}
    return await shop.api("/admin/create", env=env, path=path, values=values, whole=["variants"])


@on_both_back_ends
async def test_a_count_follows_a_rename_through_publish_and_undo(shop):
    await shop.ok("setStock", BOWL | {"count": 2}, env="prod")
    order = (await buy(shop, 2)).json()
    await shop.write("fr/products/everyday-bowl", {"variants.1.sku": "NEW"})
    assert await is_sold_out(shop, BOWL)
    published = await shop.ok("publishSite")
    assert (await is_sold_out(shop, RENAMED), await stock(shop)) == (True, {"NEW": 0})
    await set_status(shop, order, "cancelled")
    await buy(shop, item=RENAMED)
    await shop.ok("undoChange", {"changeId": published["changeId"]})
    assert await stock(shop) == {"BOWL-M": 1}


async def test_a_live_count_follows_renames_that_come_before_its_sku_is_published(shop):
    async def bring_in(sku):
        header = "Handle,Title,Variant SKU,Variant Price,Variant Inventory Tracker,Variant Inventory Qty"
        export = f"{header}\ncup,Cup,{sku},9,shopify,4"
        await imported(shop, await uploaded(shop, export.encode()))

    await bring_in("A")
    await shop.api("/project/stock/set", env="prod", counts=[{"product": "cup", "sku": "A", "count": 2}])
    await bring_in("B")
    await shop.write("en/products/cup", {"variants.0.sku": "C"})
    undone = await shop.write("en/products/cup", {"variants.0.sku": "D"})
    await shop.ok("undoChange", {"changeId": undone["changeId"]})
    await shop.ok("publishSite")
    assert await stock(shop, "cup") == {"C": 2}


@pytest.mark.parametrize("counts", [(5, 9), (None, 9), (5, None)])
async def test_counts_and_orders_follow_a_chain_of_renames(shop, counts):
    def counted(*skus, less=(0, 0)):
        return {sku: count - n for sku, count, n in zip(skus, counts, less, strict=True) if count}

    for sku, count in counted("BOWL-S", "BOWL-M").items():
        await shop.ok("setStock", BOWL | {"sku": sku, "count": count}, env="prod")
    order = (await buy(shop, 2)).json()
    chain = await shop.write(PATH, {"variants.0.sku": "BOWL-M", "variants.1.sku": "NEW"}, env="prod")
    assert await stock(shop) == counted("BOWL-M", "NEW", less=(0, 2))
    await buy(shop)
    await set_status(shop, order, "cancelled")
    assert await stock(shop) == counted("BOWL-M", "NEW", less=(1, 0))
    await shop.ok("undoChange", {"changeId": chain["changeId"]})
    await buy(shop, 3)
    assert await stock(shop) == counted("BOWL-S", "BOWL-M", less=(1, 3))


async def test_a_count_set_for_the_new_sku_stands_and_so_does_no_count(shop):
    await shop.ok("setStock", BOWL | {"count": 0}, env="prod")
    await shop.api("/project/stock/set", env="prod", counts=[RENAMED | {"count": 7}])
    await shop.write(PATH, {"variants.1.sku": "NEW"}, env="prod")
    assert (await stock(shop))["NEW"] == 7
    await shop.ok("setStock", RENAMED, env="prod")
    assert (await buy(shop, 50, RENAMED)).status_code == 200


async def test_a_variant_that_is_removed_and_added_again_is_known_by_its_options(shop):
    await shop.ok("setStock", BOWL | {"count": 0}, env="prod")
    small, medium, large = (await shop.values(PATH))["variants"]
    await put_variants(shop, PATH, [small, large])
    huge = {"sku": "HUGE", "options": {"size": "huge"}, "price": 90}
    await put_variants(shop, PATH, [huge, small, large, medium | {"sku": "NEW"}])
    assert await stock(shop) == {"NEW": 0}


@pytest.mark.parametrize("way", ["removed first", "added first", "published together"])
async def test_a_count_follows_its_sku_to_another_product(shop, way):
    await shop.ok("setStock", BOWL | {"count": 1}, env="prod")
    order = (await buy(shop)).json()
    small, medium, large = (await shop.values(PATH))["variants"]
    steps = [(PATH, [small, large]), ("en/products/other", [medium])]
    for path, variants in steps if way == "removed first" else reversed(steps):
        await put_variants(shop, path, variants, "demo" if way == "published together" else "prod")
    await shop.ok("publishSite")
    assert await is_sold_out(shop, BOWL | {"product": "other"})
    await shop.write("en/products/other", {"variants.0.sku": "NEW"}, env="prod")
    await set_status(shop, order, "cancelled")
    assert (await stock(shop, "other"), await stock(shop)) == ({"NEW": 1}, {})


async def test_an_import_that_renames_a_sku_keeps_its_count(shop):
    head = "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price,Variant Inventory Qty\n"
    for name, row in (("a.csv", "cup,Cup,Size,S,OLD,9,1"), ("b.csv", "cup,Cup,Size,S,NEW,9,")):
        await imported(shop, await uploaded(shop, (head + row).encode(), name))
        await shop.ok("publishSite")
        await buy(shop, item={"product": "cup", "sku": "OLD"})
    assert (await stock(shop, "cup"), await stock(shop, "cup", "demo")) == ({"NEW": 0}, {"NEW": 1})


async def test_no_run_of_edits_parts_a_variant_from_its_count(shop):
    rng = random.Random(17)
    products = {"a": [], "b": []}
    counts = {}
    for number in range(6):
        products["a"].append({"sku": f"S{number}", "options": {"n": str(number)}, "price": 1})
        counts[str(number)] = number if number % 3 else None
    await put_variants(shop, "en/products/a", products["a"])
    given = [{"product": "a", "sku": f"S{n}", "count": count} for n, count in counts.items()]
    await shop.api("/project/stock/set", env="prod", counts=given)
    for step in range(40):
        source, target = rng.sample(sorted(products), 2)
        rng.shuffle(products[source])
        if rng.random() < 0.4 and products[source]:
            products[target].append(products[source].pop())
        else:
            for variant in products[source][: rng.randint(1, 3)]:
                variant["sku"] = f"S{variant['options']['n']}-{rng.choice([step, 'again'])}"
        for name in rng.sample([source, target], 2):
            await put_variants(shop, f"en/products/{name}", products[name])
        for name, variants in products.items():
            found = await stock(shop, name)
            assert [found.get(v["sku"]) for v in variants] == [counts[v["options"]["n"]] for v in variants]


async def test_stock_is_read_by_either_unicode_form_and_never_for_a_misspelt_product(shop):
    composed, decomposed = "caf\u00e9", "cafe\u0301"
    await shop.write(f"en/products/{composed}", {"title": "C", "variants": [{"sku": decomposed, "price": 3}]})
    await shop.ok("setStock", {"product": decomposed, "sku": composed, "count": 4})
    for product in (composed, decomposed):
        assert await stock(shop, product, "demo") == {decomposed: 4}
    assert await stock(shop, "dune-vase") == {}
    await shop.refused("not_found", "readStock", {"product": "dune-vaze"})
