"""What stands in the way, and what is overwritten, is said by titles and labels."""

MUG = "en/products/morning-mug"


async def differences(shop, path, **source):
    entry = await shop.api("/project/review/entry", path=path, **source)
    return entry["documents"][0]["differences"]


async def test_a_forced_review_shows_the_live_value_that_is_lost(shop):
    await shop.write(MUG, {"variants.0.price": 30}, env="prod")
    await shop.write(MUG, {"variants.0.price": 26})
    trial = await shop.ok("publishSite", {"dryRun": True})
    why = "The live site was changed too: Variants › small › Price."
    assert trial["conflictsInWords"] == [{"title": "The product “Morning mug”", "why": why}]
    forced = await shop.ok("publishSite", {"dryRun": True, "force": True})
    (price,) = await differences(shop, MUG, reviewId=forced["reviewId"])
    assert (price["before"]["text"], price["after"]["text"]) == ("€30.00", "€26.00")


async def test_an_undo_names_what_is_in_its_way(shop):
    first = await shop.write("en/pages/home", {"hero.data.heading": "One"})
    await shop.write("en/pages/home", {"hero.data.heading": "Two"})
    undone = await shop.ok("undoChange", {"changeId": first["changeId"]})
    assert undone["conflictsInWords"] == [
        {"title": "The page “Home”", "why": "It has been changed since: Hero › Heading."}
    ]


async def test_a_variant_with_a_new_sku_is_the_same_variant(shop):
    await shop.write(MUG, {"variants.0.sku": "CUP-S"})
    assert [each["labels"] for each in await differences(shop, MUG)] == [["Variants", "small", "SKU"]]


async def test_a_first_status_or_address_is_no_addition(shop):
    await shop.write(MUG, {"status": "draft", "slug": "mug"})
    summary = (await shop.api("/project/review"))["summary"]
    assert ("status set to draft" in summary, "address changed" in summary) == (True, True)


async def test_an_entrys_own_template_goes_by_the_entrys_title(shop):
    await shop.ok("writeWebTemplate", {"schemaId": "general/products/morning-mug", "html": "<h1>Mug</h1>"})
    newest, *_ = (await shop.ok("listChanges"))["changes"]
    assert newest["title"] == "Added Morning mug (page template)"


async def test_an_undone_edit_is_not_called_live_when_a_later_one_is(shop):
    edit = await shop.write(MUG, {"title": "Never live"})
    await shop.ok("undoChange", {"changeId": edit["changeId"]})
    await shop.write(MUG, {"title": "Breakfast mug"})
    await shop.ok("publishSite")
    change = await shop.api("/project/changes/describe", changeId=edit["changeId"])
    assert (change["state"], change.get("stillLive")) == ("undone", None)
