"""A choice of nearly all that is unpublished is reviewed without reading all of it, and goes as any other."""

import pytest

from tests.support.bulk import counted_reads, one_change

MANY = 210
CHOICES = [{"changes": ["many"]}, {"paths": ["en/products"]}]


async def dry_run(shop, **choice):
    return await shop.ok("publishSite", {"dryRun": True, **choice})


@pytest.mark.parametrize("choice", CHOICES, ids=["changes", "paths"])
async def test_the_rest_is_neither_shown_nor_published(shop, choice):
    await one_change(shop, MANY, "many")
    await shop.write("en/pages/about", {"title": "Not yet"})
    await shop.write("en/articles/new", {"title": "Not yet", "date": "2026-01-01"})
    await shop.write("setup/web", {"nav.about.order": 1})

    first = await dry_run(shop, **choice)
    assert (first["summary"], first["total"]) == (f"{MANY} new products.", MANY)
    page = first
    listed = [each["path"] for each in page["changes"]]
    while "cursor" in page:
        page = await dry_run(shop, cursor=page["cursor"])
        listed += [each["path"] for each in page["changes"]]
    assert sorted(listed) == sorted(f"en/products/many-{number}" for number in range(MANY))

    await shop.write("en/pages/about", {"title": "Still not"})
    await shop.write("en/products/later", {"title": "Later"})
    assert (await shop.ok("publishSite", {"reviewId": first["reviewId"]}))["total"] == MANY
    assert (await dry_run(shop))["total"] == 4


async def test_its_first_page_reads_no_more_as_it_grows(shop, monkeypatch):
    monkeypatch.setattr("storewright.core.publishing.dry_runs._STAGED_WHOLE", 200)
    await shop.write("en/products/other", {"title": "By a colleague"})
    reads = []
    changes = []
    for change in ("first", "second"):
        await one_change(shop, MANY, change)
        changes.append(change)
        with counted_reads() as read:
            trial = await dry_run(shop, changes=changes)
        assert trial["summary"] == f"{MANY * len(changes)} new products."
        reads.append(len(read))
    assert reads[1] < reads[0] + MANY

    await shop.write("en/products/first-7", {"title": "Edited since"})
    await shop.refused("conflict", "publishSite", {"reviewId": trial["reviewId"]})


async def test_it_still_brings_what_it_needs(shop):
    await shop.ok("writeStoreFile", {"path": "guide.txt", "content": "Wash by hand."})
    await one_change(shop, MANY, "many")
    body = {"type": "html", "value": '<a href="/files/guide.txt">Guide</a>'}
    await shop.write("en/products/many-7", {"description": body}, changeId="many")
    trial = await dry_run(shop, changes=["many"])
    assert [each["path"] for each in trial["brings"]] == ["files/guide.txt"]
