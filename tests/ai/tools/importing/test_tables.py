"""Shops' exports and spreadsheets, imported into a store."""

# One line is one row of a spreadsheet.
# ruff: noqa: E501

import pytest

from tests.support.importing import imported, uploaded

SHOPIFY = "Handle,Title,Type,Variant SKU,Variant Price\n"
SHIRT = "衬衣,衬衣,衬衣,A1,120\n"
GOWN = "晨衣,晨衣,晨衣,B1,300\n"
WOOCOMMERCE = """ID,Type,SKU,Name,Published,Description,Tax status,In stock?,Stock,Weight (kg),Sale price,Regular price,Date sale price ends,Categories,Tags,Parent,Upsells,Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s)
3,variation,T-R,Tee - Red,1,,taxable,1,4,,15,20,,,,id:1,,Colour,Red,Size,S
1,variable,,Tee,1,One\\n\\nTwo,taxable,1,,.5,,,,"Clothes, Clothes > Tees","soft, a\\, b",,CAP,Colour,"Red, Blue",Size,"S, L"
4,variation,T-B,Tee - Blue,1,,taxable,1,,,,22,,,,id:1,,Colour,Blue,Size,
2,simple,CAP,Cap,'-1,,none,0,,,5,9,2020-01-01,,,,,,,,
5,variation,X,Lost,1,,taxable,1,,,,1,,,,id:9,,,,,
6,grouped,SET,Set,1,,taxable,1,,,,,,,,,,,,,
"""
MONDAY = "Mon Jan 15 2024 10:00:00 GMT+0000 (Coordinated Universal Time)"
WEBFLOW = f"""Name,Slug,Collection ID,Locale ID,Item ID,Archived,Draft,Created On,Post Body,Status,Gallery,Topics
Live,live,c1,l1,i1,false,false,{MONDAY},<p>Hello</p>,Open,https://a.example/1.png; https://a.example/2.png,tea; clay
Early,early,c1,l1,i2,false,true,{MONDAY},<p>Soon</p>,,,tea
Old,old,c1,l1,i3,true,false,{MONDAY},,,,
"""


async def run(shop, content, **options):
    content = content.encode() if isinstance(content, str) else content
    (report,) = await imported(shop, await uploaded(shop, content), images=False, **options)
    return report


async def titles(shop, collection):
    listed = (await shop.api("/admin/list", path=f"en/{collection}", fields=["title", "importedFrom"]))[
        "documents"
    ]
    return {
        each["path"].rpartition("/")[2]: each["values"]["title"]
        for each in listed
        if "importedFrom" in each["values"]
    }


@pytest.mark.parametrize("files", [[SHIRT + GOWN, GOWN + SHIRT], [SHIRT, GOWN, GOWN + SHIRT]])
async def test_handles_and_types_that_sound_alike_stay_apart(shop, files):
    for rows in files:
        report = await run(shop, SHOPIFY + rows)
    assert (report["unchanged"], report["skipped"]) == (2, [])
    assert await titles(shop, "products") == {"chenyi": "衬衣", "chenyi-2": "晨衣"}
    await shop.ok("publishSite")
    assert (await shop.page("/products/晨衣")).headers["location"] == "/products/chenyi-2"
    category = (await shop.page("/products/category-chenyi-2")).text
    assert ('href="/products/chenyi-2"' in category, 'href="/products/chenyi"' in category) == (True, False)


@pytest.mark.parametrize("header", ["Title,Note", "id,Title", "Slug,Title"])
async def test_rows_that_sound_alike_stay_apart_across_files(shop, header):
    for names in (["衬衣", "C++"], ["晨衣", "C#"], ["C#", "晨衣", "衬衣"]):
        rows = [name for name in names if header != "Slug,Title" or "C" not in name]
        report = await run(shop, "\n".join([header, *(f"{name},{name}" for name in rows)]), collection="team")
        assert report["skipped"] == []
    assert report["unchanged"] == len(rows)
    assert {"chenyi": "衬衣", "chenyi-2": "晨衣"}.items() <= (await titles(shop, "team")).items()


async def test_entries_that_are_known_by_their_sound_alone_are_not_doubled(shop):
    await run(shop, SHOPIFY + "other,Other,,O,1")
    await run(shop, "Title\nOther", collection="team")
    for path, values in {
        "en/products/chenyi": {"title": "衬衣", "importedFrom": "shopify:chenyi"},
        "en/team/zoe": {"title": "Renamed", "importedFrom": "sheet:zoe"},
        "en/team/a-1": {"title": "Ada"},
    }.items():
        await shop.write(path, values)
    assert (await run(shop, SHOPIFY + GOWN + SHIRT))["created"] == 1
    assert (await titles(shop, "products"))["chenyi-2"] == "晨衣"
    assert (await run(shop, "Title\nZoé", collection="team"))["created"] == 0
    assert (await run(shop, "id,Title\nA 1,Ada", collection="team"))["created"] == 0


async def test_a_product_and_a_category_of_one_name_both_get_an_address(shop):
    await run(shop, SHOPIFY + "mugs,Mugs,Cups,M,1")
    report = await run(shop, SHOPIFY + "cups,Cups,Mugs,C,1")
    assert (report["skipped"], await titles(shop, "products")) == ([], {"mugs": "Mugs", "cups-2": "Cups"})


async def test_a_code_page_is_read(shop):
    await run(shop, "title,city\nМосква,Россия\nСамовар,Тула\n".encode("cp1251"), collection="team")
    assert (await titles(shop, "team"))["moskva"] == "Москва"


async def test_a_dry_run_refuses_what_the_import_does(shop):
    content = "title,body\nFirst,<p>Hello</p>\nSecond,<p>Again</p>\n<b>Third</b>,x"
    dry = await run(shop, content, collection="notes", dryRun=True)
    done = await run(shop, content, collection="notes")
    assert (dry["created"], dry["skipped"]) == (done["created"], done["skipped"])
    assert (done["created"], [row["line"] for row in done["skipped"]]) == (2, [4])
    assert (await shop.values("en/notes/first"))["body"] == {"type": "html", "value": "<p>Hello</p>"}
    args = {"path": await uploaded(shop, b"title,a\nA,b"), "collection": "team", "mapping": {"a": "no key"}}
    refusal = await shop.refused("invalid", "importContent", args)
    assert await shop.refused("invalid", "importContent", args | {"dryRun": True}) == refusal


async def test_a_variant_alone_can_be_exempt_from_tax(shop):
    await run(
        shop,
        "Handle,Title,Option1 Value,Variant SKU,Variant Price,Variant Taxable\nb,Book,Paper,P,10,false\nb,,Audio,A,10,true",
    )
    await shop.ok("publishSite")
    items = [{"product": "b", "sku": sku, "quantity": 1} for sku in "PA"]
    host = {"Host": f"{shop.store}.localhost"}
    priced = await shop.http.post(f"{shop.site_url}/cart", json={"items": items}, headers=host)
    assert [line.get("taxExempt") for line in priced.json()["lines"]] == [True, None]


async def test_woocommerce_products_come_with_their_variations(shop):
    report = await run(shop, WOOCOMMERCE)
    assert (report["format"], report["created"], [row["line"] for row in report["skipped"]]) == (
        "woocommerce",
        3,
        [6],
    )
    tee = await shop.values("en/products/tee")
    assert tee["variants"] == [
        {"sku": "T-R", "options": {"Colour": "Red", "Size": "S"}, "price": 15, "compareAt": 20, "grams": 500},
        {"sku": "T-B-S", "options": {"Colour": "Blue", "Size": "S"}, "price": 22, "grams": 500},
        {"sku": "T-B-L", "options": {"Colour": "Blue", "Size": "L"}, "price": 22, "grams": 500},
    ]
    assert (tee["tags"], tee["description"]["value"]) == (
        ["soft", "a, b"],
        "<p>One</p><p>Two</p>",
    )
    assert (await shop.ok("readStock", {"product": "tee"}))["stock"]["T-R"] == 4
    cap = await shop.values("en/products/cap")
    assert (cap["status"], cap["price"], cap["taxExempt"]) == ("draft", 9, True)
    assert (await shop.ok("readStock", {"product": "cap"}))["stock"] == {"CAP": 0}
    assert {"what": 'The column "Upsells"', "count": 1, "line": 3, "example": "CAP"} in report["leftOut"]
    renamed = await run(shop, WOOCOMMERCE.replace(",Tee,", ",Shirt,"))
    assert (renamed["created"], renamed["updated"]) == (0, 1)


async def test_webflow_dates_are_read_and_drafts_hidden(shop):
    report = await run(shop, WEBFLOW, collection="notes")
    assert (report["format"], report["created"], report["skipped"]) == ("webflow", 3, [])
    live, early, old = [await shop.values(f"en/notes/{name}") for name in ("live", "early", "old")]
    assert [each["status"] for each in (live, early, old)] == ["published", "draft", "draft"]
    assert (live["title"], live["status_2"], live["topics"]) == ("Live", "Open", ["tea", "clay"])
    assert live["created_on"].startswith("2024-01-15T10:00:00")
    assert (len(live["gallery"]), live["post_body"]["value"]) == (2, "<p>Hello</p>")
    assert (await run(shop, WEBFLOW, collection="notes"))["unchanged"] == 3


async def test_a_shops_export_that_a_spreadsheet_has_rounded_or_cut_down_spoils_nothing(shop):
    header = "Handle,Title,Option1 Value,Variant SKU,Variant Barcode,Variant Price,Variant Inventory Qty\n"
    await run(shop, header + "z,Zed,S,100200300400,886260123456,5,3\nz,,M,100200300401,886260123457,6,4")
    wanted = await shop.values("en/products/z")
    report = await run(shop, header + "z,Zed,S,1.002E+11,8.8626E+11,5,3\nz,,M,1.002E+11,8.8626E+11,7,4")
    assert [(each["count"], each["example"]) for each in report["leftOut"]] == [(4, "8.8626E+11")]
    wanted["variants"][1]["price"] = 7
    assert await shop.values("en/products/z") == wanted
    assert (await shop.ok("readStock", {"product": "z"}))["stock"] == {"100200300400": 3, "100200300401": 4}

    report = await run(
        shop, header + "z,Zed,S,100200300400,886260123456,5,9\nz,,M,100200300401,886260123457,7,4"
    )
    assert ['1, such as 9 of "100200300400"' in note for note in report["notes"]] == [True]
    for options in ({}, {"collection": "products"}):
        assert (await run(shop, "URL handle,Title,Tags\nz,Zed,new", **options))["created"] == 0
    assert await shop.values("en/products/z") == wanted | {"tags": ["new"]}


async def test_a_sheet_of_ones_own_has_a_name_for_a_title_and_a_tag_in_its_text(shop):
    await run(shop, "Name,Price\nJam pot,4", collection="products")
    assert (await shop.values("en/products/jam-pot"))["title"] == "Jam pot"
    await run(shop, "Title,Hint\nBold,use <b> for it", collection="notes")
    assert (await shop.values("en/notes/bold"))["hint"] == "use <b> for it"
