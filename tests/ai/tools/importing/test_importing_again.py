"""A repeated import clears what the file has emptied, and keeps what was edited here."""

from itertools import count

from tests.support.importing import blog, imported, uploaded

HEADER = (
    "Handle,Title,Body (HTML),Tags,Published,Option1 Name,Option1 Value,Variant SKU,Variant Price,"
    "Variant Compare At Price,SEO Title"
)
CUP = "en/products/cup"
_numbers = count()


async def load(store, *lines, **args):
    path = await uploaded(store, "\n".join(lines).encode(), f"file-{next(_numbers)}.csv")
    (report,) = await imported(store, path, images=False, **args)
    assert report["skipped"] == []
    return report


async def edit(store, path, values):
    await store.ok("updateStoreDocument", {"path": path, "values": values})


async def test_an_emptied_cell_clears_an_absent_column_changes_nothing_and_undo_is_no_edit(store):
    await load(store, HEADER, "cup,Cup,<p>Half price</p>,sale,FALSE,Size,S,CUP,5,10,Cup on sale")
    first = await store.values(CUP)
    await load(store, "Handle,Title,Option1 Name,Option1 Value,Variant Price", "cup,Cup,Size,S,6")
    second = await store.values(CUP)
    assert second == first | {"price": 6, "variants": [first["variants"][0] | {"price": 6}]}

    await load(store, "Handle,Variant SKU,Variant Compare At Price", "cup,CUP,12")
    second["variants"][0]["compareAt"] = 12
    assert await store.values(CUP) == second

    emptied = (HEADER, "cup,Cup,,,FALSE,Size,S,CUP,10,,")
    report = await load(store, *emptied)
    cleared = await store.values(CUP)
    assert not cleared.keys() & {"description", "tags", "seo"}
    assert cleared["variants"] == [{"sku": "CUP", "options": {"Size": "S"}, "price": 10}]
    await store.ok("undoChange", {"changeId": report["changeId"]})
    assert (await load(store, *emptied))["notes"] == []
    assert await store.values(CUP) == cleared


async def test_an_edit_made_here_stays_and_is_named_until_the_import_overwrites(store):
    await load(store, HEADER, "cup,Cup,,a,TRUE,Size,S,S,5,,", "cup,,,,,,M,M,6,,", "cup,,,,,,L,L,7,,")
    own = {"sku": "XL", "options": {"Size": "XL"}, "price": 9}
    await edit(store, CUP, {"title": "My cup", "seo.title": "Mine", "variants.0.price": 4, "variants.3": own})
    again = (HEADER, "cup,Mug,,b,TRUE,Size,S,S,15,,", "cup,,,,,,M,M,16,,")
    for is_dry in (True, False):
        notes = " ".join((await load(store, *again, dryRun=is_dry))["notes"])
        assert 'price of "S", title' in notes
        assert '"L" is removed' in notes
    cup = await store.values(CUP)
    assert (cup["title"], cup["tags"], cup["seo"]) == ("My cup", ["b"], {"title": "Mine"})
    assert {each["sku"]: each["price"] for each in cup["variants"]} == {"S": 4, "M": 16, "XL": 9}
    await load(store, *again, overwrite=True)
    cup = await store.values(CUP)
    assert (cup["title"], cup["variants"][0]["price"], cup["price"]) == ("Mug", 15, 9)


async def test_a_sheet_with_ids(store):
    await store.ok("writeSchema", {"id": "notes", "fields": [{"key": key, "kind": "text"} for key in "ab"]})
    await store.write("en/notes/own", {"title": "Own", "a": "0", "b": "0"})
    await load(store, "id,title,a,b", "own,Own,1,", "new,New,1,", collection="notes")
    for name in ("own", "new"):
        await edit(store, f"en/notes/{name}", {"title": "Edited", "b": "here"})
    await load(store, "id,title,a,b", "own,Own,,", "new,New,,", collection="notes")
    for name in ("own", "new"):
        values = await store.values(f"en/notes/{name}")
        assert (values["title"], values.get("a"), values["b"]) == ("Edited", None, "here")


async def test_a_post_loses_what_its_export_has_lost(store):
    await imported(store, await uploaded(store, blog(1), "a.xml"))
    await edit(store, "en/posts/n0", {"seo.description": "Mine"})
    before = await store.values("en/posts/n0")
    await imported(store, await uploaded(store, blog(1).replace(b"<p>Text</p>", b""), "b.xml"))
    assert "Text" in str(before)
    assert await store.values("en/posts/n0") == {k: v for k, v in before.items() if "Text" not in str(v)}
