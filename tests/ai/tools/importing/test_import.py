"""Real exports, and files as people save them."""

# One line is one row of a spreadsheet.
# ruff: noqa: E501

import asyncio
import csv
import io
import re
from datetime import datetime

import pytest
from openpyxl import Workbook

from storewright.net.fetch import Fetcher
from tests.support.command import Command
from tests.support.importing import imported, on_loopback, sample, uploaded
from tests.support.install import OWNER
from tests.support.material import picture

COLLECTIONS = ("pages", "products", "posts", "team")
HEADER = "Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant SKU,Variant Inventory Qty,Variant Price,Image Src"
TEAM = [
    {"key": "title", "kind": "text"},
    {"key": "pay", "kind": "money", "label": "Day rate"},
    {"key": "since", "kind": "date"},
]
CLEAN = 'Title,Day rate,Since\nZoé Müller,1234.5,2026-03-20\n"Potter, first",80,2026-01-02\n'


class Pictures(dict):
    def get(self, path, missing):
        return missing if "gone" in path else (200, picture((8, 8)), {"Content-Type": "image/png"})


@pytest.fixture
def web(web, monkeypatch):
    """Serves a picture at any path. No other host is dialled, whatever a sample names."""
    web.pages, get = Pictures(), Fetcher.get

    async def only_here(self, url, *rest):
        return await get(self, url if web.address in url else f"http://{web.address}/gone", *rest)

    monkeypatch.setattr(Fetcher, "get", only_here)
    return web


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "found", "drafts", "images"),
    [
        ("shopify-home-and-garden.csv", {"products": 20, "variants": 21, "images": 21}, 0, True),
        ("shopify-snowdevil.csv", {"products": 278, "variants": 622, "images": 412}, 1, False),
        ("wordpress-theme-unit-test.xml", {"posts": 58, "pages": 21, "attachments": 37}, 2, True),
    ],
)
async def test_a_real_export_imports_whole_renders_and_is_undone(shop, web, name, found, drafts, images):
    path = await uploaded(shop, on_loopback(sample(name), web.address), name)
    before = await shop.everything(collections=COLLECTIONS)
    (dry,) = await imported(shop, path, dryRun=True)
    assert (await shop.everything(collections=COLLECTIONS), web.requests) == (before, [])
    results = await imported(shop, path, images=images)
    assert found.items() <= results[0]["found"].items()
    assert [row for result in results for row in result["skipped"]] == []
    after = await shop.everything(collections=COLLECTIONS)
    entries = {path: values for path, values in after.items() if "importedFrom" in values}
    assert len(entries) == dry["created"] == sum(found.get(key, 0) for key in COLLECTIONS)
    assert sum(values["status"] == "draft" for values in entries.values()) == drafts
    for entry in entries:
        page = await shop.api("/project/canvas", path=entry)
        assert (page["status"], page["path"]) == (200, entry)
        assert not images or not re.search(rf'<img[^>]* src="http://{web.address}/(?!gone)', page["html"]), (
            entry
        )

    fetched = [path for _, path, *_ in web.requests if "gone" not in path]
    assert not any("changeId" in result for result in await imported(shop, path, images=images))
    assert [path for _, path, *_ in web.requests if "gone" not in path] == fetched
    assert (await shop.ok("undoChange", {"changeId": results[0]["changeId"]}))["conflicts"] == []
    assert await shop.everything(collections=COLLECTIONS) == before


async def test_wordpress_keeps_hierarchy_schedules_categories_and_old_addresses(shop):
    path = await uploaded(shop, sample("wordpress-theme-unit-test.xml"), "blog.xml", private=False)
    about = await shop.values("en/pages/about")
    await imported(shop, path, images=False)
    await shop.ok("publishSite")
    assert await shop.values("en/pages/about") == about
    assert (await shop.values("en/posts/template-password-protected"))["status"] == "draft"
    assert (await shop.values("en/posts/scheduled"))["publishAt"].startswith("20")
    statuses = [
        (await shop.page(at)).status_code
        for at in ("/level-1/level-2/level-3", "/posts", "/posts/classic", f"/{path}")
    ]
    assert statuses == [200, 200, 200, 404]
    for old in ("/2012/01/07/template-sticky/", "/?p=1241"):
        assert (await shop.page(old)).headers["location"] == "/posts/template-sticky"


async def test_faulty_rows_and_images_are_reported_and_a_cursor_keeps_one_change(shop, web, monkeypatch):
    monkeypatch.setattr("storewright.ai.tools.importing.tool._SECONDS_PER_CALL", 0)
    here = f"http://{web.address}"
    rows = [
        f'cup,Cup,"<p onclick=x>Fine</p><script>x</script>\n<img src={here}/in.png>",Size,S,\'01,3,9.50,{here}/cup.png',
        "cup,,,,L,,,lots,",
        ",Nameless,,,,,,1,",
        f"pot,Pot,,Title,Default Title,,,20,{here}/gone.png",
        "jar,Jar,a,b,c,d,1,2,,extra",
    ]
    first, second = await imported(shop, await uploaded(shop, "\n".join([HEADER, *rows]).encode()))
    assert [row["line"] for row in first["skipped"]] == [4, 5, 7]
    assert (first["created"], second["created"], second["skipped"]) == (1, 1, [])
    assert '"lots" is not a number' in first["skipped"][0]["reason"]
    assert (second["failedImages"][0]["line"], second["changeId"]) == (6, first["changeId"])
    cup, pot = await shop.values("en/products/cup"), await shop.values("en/products/pot")
    assert cup["variants"] == [{"sku": "01", "options": {"Size": "S"}, "price": 9.5}]
    assert re.fullmatch(r'<p>Fine</p>\n<img src="/files/imported/in-[\w.]+">', cup["description"]["value"])
    assert (cup["image"]["width"], pot["image"]["src"]) == (8, f"{here}/gone.png")
    assert (await shop.ok("readStock", {"product": "cup"}, env="prod"))["stock"] == {"01": 3}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        (CLEAN.replace("1234.5,2026-03-20", "1.2345E+03,46101") + "Total,1314.5,").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        "Our team;;\n\nTITLE;day_rate;since\n;;\n Zoé Müller ;1.234,50 €;20.03.2026\nPotter, first;80;02.01.2026".encode(
            "cp1252"
        ),
        'Title\tDay rate\tSince\nZoé Müller\t"$1,234.50"\t3/20/26\nPotter, first\t80.00\tJan 2, 2026\n'.encode(),
        workbook(
            ["Our team"],
            [],
            ["Title", "Pay", "Since"],
            ["Zoé Müller", 1234.5, datetime(2026, 3, 20)],
            ["Potter, first", 80, "2026-01-02"],
        ),
    ],
    ids=["bom", "unformatted", "utf-16", "german", "american", "xlsx"],
)
async def test_a_spreadsheet_reads_the_same_however_it_was_saved(shop, content):
    await shop.ok("writeSchema", {"id": "team", "fields": TEAM})
    await imported(shop, await uploaded(shop, content), collection="team")
    listed = (await shop.api("/admin/list", path="en/team", fields=["title", "pay", "since"]))["documents"]
    assert [each["values"] for each in listed] == [
        {"title": "Potter, first", "pay": 80, "since": "2026-01-02"},
        {"title": "Zoé Müller", "pay": 1234.5, "since": "2026-03-20"},
    ]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("title", ["Clay, glaze, fire, rest", "Throw; trim; dry; glaze; fire"])
async def test_marks_inside_cells_are_not_taken_for_the_separator(shop, separator, title):
    rows = [["Title", "Pay"], *([f"{title} {number}", number] for number in range(5))]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(rows)
    await shop.ok("writeSchema", {"id": "team", "fields": TEAM})
    await imported(shop, await uploaded(shop, saved.getvalue().encode()), collection="team")
    listed = (await shop.api("/admin/list", path="en/team", fields=["title", "pay"]))["documents"]
    assert [[each["values"]["title"], each["values"]["pay"]] for each in listed] == rows[1:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Title,Pay\nA,1.234", 'Line 2: is the mark in "1.234"'),
        (b"Title,Since\nA,01/02/2026", "day or month first"),
        (b'Title,Pay\nA,1\n"B,2', "line 3"),
        (b"Title,title\nA,B", "twice"),
        (b"Who,What\nA,B", "mapping"),
        (b"PK\x03\x04cut", "not a whole xlsx"),
        (b"<rss><channel>", "cut short"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><rss/>', "entities"),
    ],
)
async def test_a_doubtful_file_is_refused_with_its_cause(shop, content, cause):
    await shop.ok("writeSchema", {"id": "team", "fields": TEAM})
    args = {"path": await uploaded(shop, content), "collection": "team"}
    assert cause in await shop.refused("invalid", "importContent", args)
    assert (await shop.api("/admin/list", path="en/team"))["documents"] == []


async def test_the_command_makes_a_collection_by_a_mapping_and_uploads_no_source(shop, tmp_path):
    (tmp_path / "people.csv").write_text("Full name,Job\nAda,Potter\n")
    command = Command(tmp_path, {"STOREWRIGHT_URL": shop.url, "STOREWRIGHT_TOKEN": OWNER})
    words = ("import", "people.csv", "--collection", "team", "--map", "Full name=title")
    assert (await asyncio.to_thread(command.json, *words, "--dry-run"))["created"] == 1
    assert await shop.values("en/team/ada") is None
    change = (await asyncio.to_thread(command.json, *words))["changeId"]
    assert await shop.values("en/team/ada") == {"title": "Ada", "job": "Potter", "importedFrom": "sheet:Ada"}
    documents = (await shop.ok("listChanges", {"changeId": change}))["changes"][0]["documents"]
    assert [each["path"] for each in documents] == ["en/team/ada", "schemas/team", "setup/data"]
