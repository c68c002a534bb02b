"""A collection goes out, through a spreadsheet, and back in."""

import asyncio
import base64
from itertools import count

from tests.support.command import Command
from tests.support.importing import imported, sample, uploaded
from tests.support.install import OWNER
from tests.support.spreadsheets import edited_workbook, rows_in, saved

EXPORT = "/admin/entries/export"
FIELDS = [{"key": "text", "kind": "text"}, {"key": "size", "kind": "number", "general": True}]
_numbers = count()


async def load(store, content, **args):
    path = await uploaded(store, content, f"back-{next(_numbers)}.csv")
    (report,) = await imported(store, path, images=False, **args)
    return report


async def notes_in(store):
    return {path: each for path, each in (await store.everything()).items() if "/notes/" in path}


async def test_every_language_comes_back_around_what_was_edited_meanwhile(store):
    await store.ok("writeSchema", {"id": "notes", "fields": FIELDS})
    for name in "abc":
        await store.write(f"en/notes/{name}", {"title": name, "text": "007", "size": 1.5})
    await store.write("fr/notes/a", {"title": "à", "text": "un"})
    rows = rows_in((await store.api(EXPORT, path="en/notes", everyLanguage=True))["csv"])
    assert [row["id"] + row["(language)"] for row in rows] == ["aen", "afr", "ben", "cen"]
    assert "changeId" not in await load(store, saved(rows, "German Excel"), collection="notes")

    await store.ok("updateStoreDocument", {"path": "en/notes/b", "values": {"title": "Here", "text": "Here"}})
    wanted = await notes_in(store)
    rows[1] |= {"text": "", "size": "2.25"}
    rows[2] |= {"title": "There", "size": "3"}
    for title in ("Tpyo", "Typo"):
        rows[3]["title"] = title
        report = await load(store, saved(rows, "German Excel"), collection="notes")
        assert ["title" in note for note in report["notes"]] == [True]
    del wanted["fr/notes/a"]["text"]
    wanted["en/notes/a"]["size"] = wanted["fr/notes/a"]["size"] = 2.25
    wanted["en/notes/b"]["size"] = 3
    wanted["en/notes/c"]["title"] = "Typo"
    assert await notes_in(store) == wanted

    # Of the rows that have no translation, only the edited one gets one.
    book = base64.b64decode((await store.api(EXPORT, path="fr/notes", format="xlsx"))["xlsx"])
    report = await load(store, edited_workbook(book, {(2, "title"): "Faute"}), collection="notes")
    assert (report["created"], report["unchanged"]) == (1, 2)
    assert await notes_in(store) == wanted | {"fr/notes/c": wanted["en/notes/c"] | {"title": "Faute"}}

    report = await load(store, saved(rows), collection="copies")
    assert (report["created"], len(report["skipped"])) == (3, 1)


async def test_a_real_shop_in_shopifys_columns_and_its_own(store):
    await load(store, sample("shopify-home-and-garden.csv"))
    before = await store.everything()
    rows = rows_in((await store.api(EXPORT, path="en/products", columns="shopify"))["csv"])
    assert len(rows) >= 21
    report = await load(store, saved(rows[::-1], "French LibreOffice"))
    assert (report["unchanged"], report["skipped"], "changeId" in report) == (20, [], False)

    small, large = [row for row in rows if row["Handle"] == "clay-plant-pot"]
    small |= {"Vendor": "", "Status": "draft"}
    large["Variant Price"] = "17.25"
    rows.append(
        dict.fromkeys(large, "") | {"Handle": large["Handle"], "Option1 Value": "Huge", "Variant Price": "30"}
    )
    report = await load(store, saved(rows, "German Excel"))
    assert (report["updated"], report["skipped"], report["notes"]) == (1, [], [])
    pot = before["en/products/clay-plant-pot"]
    del pot["vendor"]
    pot["status"] = "draft"
    pot["variants"][1]["price"] = 17.25
    pot["variants"].append({"sku": "clay-plant-pot-huge", "options": {"Size": "Huge"}, "price": 30})
    assert await store.values("en/products/clay-plant-pot") == pot

    before = await store.everything()
    rows = rows_in((await store.api(EXPORT, path="en/products"))["csv"])
    rows[0]["price"] = "1.25"
    assert (await load(store, saved(rows, "Excel"), collection="products"))["updated"] == 1
    first = before[f"en/products/{rows[0]['id']}"]
    first["price"] = first["variants"][0]["price"] = 1.25
    after = await store.everything()
    assert {path: after[path] for path in before} == before


async def test_the_command_writes_a_file_and_replaces_none_unasked(shop, tmp_path):
    command = Command(tmp_path, {"STOREWRIGHT_URL": shop.url, "STOREWRIGHT_TOKEN": OWNER})
    told = await asyncio.to_thread(command.json, "export", "products", "all.xlsx")
    content = (tmp_path / "all.xlsx").read_bytes()
    report = await load(shop, content, collection="products")
    assert (report["unchanged"] >= told["entries"] > 0, report["updated"], report["skipped"]) == (True, 0, [])
    await asyncio.to_thread(command, "export", "products", "all.xlsx", "--shopify", status=1)
    assert (tmp_path / "all.xlsx").read_bytes() == content
