"""An import calls the document store at most once for ten entries."""

import pytest

from storewright.ai.tools.importing import job, tool
from storewright.storage.sqlite import SqliteStore
from tests.support.importing import blog, catalogue, imported, sample, uploaded
from tests.support.material import picture


@pytest.fixture
def trips(monkeypatch):
    """The name of each call of the document store."""
    calls = []
    # A busy machine would otherwise cut the batches short.
    monkeypatch.setattr(job, "_BATCH_SECONDS", 600)
    monkeypatch.setattr(tool, "_SECONDS_PER_CALL", 600)

    def count(name, real):
        async def counted(self, *args):
            calls.append(name)
            return await real(self, *args)

        monkeypatch.setattr(SqliteStore, name, counted)

    for name in ("get_many", "query", "count", "below", "commit"):
        count(name, getattr(SqliteStore, name))
    return calls


async def counted(store, trips, path, **args):
    trips.clear()
    report = (await imported(store, path, **args))[-1]
    entries = report["created"] + report["updated"] + report["unchanged"]
    assert 10 * len(trips) <= entries, trips
    return report


def sheet(count, word):
    return "\n".join(["id,title", *(f"n{at},{word} {at}" for at in range(count))]).encode()


@pytest.mark.parametrize(("make", "collection"), [(blog, "posts"), (catalogue, "products"), (sheet, "notes")])
async def test_a_dry_run_an_import_and_its_repeats(store, trips, make, collection):
    args = {"collection": collection} if make is sheet else {}
    path = await uploaded(store, make(300, "First"))
    assert (await counted(store, trips, path, dryRun=True, **args))["created"] == 300
    assert (await counted(store, trips, path, **args))["created"] == 300
    for at in range(0, 300, 10):
        await store.write(f"fr/{collection}/n{at}", {"title": "Traduit"})
    assert (await counted(store, trips, path, **args))["unchanged"] == 300
    # Every title changes, and every product's SKU.
    path = await uploaded(store, make(300, "Second"), "again.csv")
    assert (await counted(store, trips, path, dryRun=True, **args))["updated"] == 300
    report = await counted(store, trips, path, **args)
    assert (report["updated"], report["skipped"], report["notes"]) == (300, [], [])
    if make is blog:
        answers = (await store.ok("resolveAddress", {"address": "/2020/n299/"}))["locales"]
        assert [each["location"] for each in answers.values()] == ["/posts/n299", "/fr/posts/n299"]
    if make is catalogue:
        assert (await store.ok("readStock", {"product": "n299"}))["stock"] == {"Second-299": 5}


async def test_a_real_shop(store, trips):
    path = await uploaded(store, sample("shopify-snowdevil.csv"))
    assert (await counted(store, trips, path, images=False))["created"] == 278
    assert (await counted(store, trips, path, images=False))["unchanged"] == 278


async def test_pictures_are_recorded_together(shop, trips, web):
    content = picture((8, 8))
    rows = [f"n{at},Cup,5,{web.add(f'/{at}.png', content, 'image/png')}" for at in range(300)]
    path = await uploaded(shop, "\n".join(["Handle,Title,Variant Price,Image Src", *rows]).encode())
    assert (await counted(shop, trips, path))["filesCopied"] == 300
    assert (await shop.values("en/products/n299"))["image"]["src"].startswith("/files/imported/299-")


async def test_a_bad_row_is_named_and_costs_the_others_nothing(store, trips):
    fields = [{"key": "title", "kind": "text", "required": True}, {"key": "text", "kind": "text"}]
    await store.ok("writeSchema", {"id": "notes", "fields": fields})
    await store.write("en/notes/own", {"title": "Own", "slug": "taken"})
    rows = [f"n{at},Fine,n{at}," for at in range(400)]
    rows[10] = "n10,,n10,"
    rows[20] = "n20,Clash,taken,"
    rows[30] = "n30,Clash within the batch,n29,"
    rows[40] = "n40,Huge,n40," + "x" * 2**20
    path = await uploaded(store, "\n".join(["id,title,slug,text", *rows]).encode())
    report = await counted(store, trips, path, collection="notes")
    reasons = {row["line"]: row["reason"] for row in report["skipped"]}
    assert (report["created"], list(reasons)) == (396, [12, 22, 32, 42])
    for line, cause in {12: "required", 22: "en/notes/own", 32: 'slug "n29"', 42: "900 KiB"}.items():
        assert cause in reasons[line]
