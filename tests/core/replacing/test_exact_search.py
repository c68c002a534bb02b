"""Exact search, over everything in a store."""


async def found(shop, query, **more):
    rows = []
    cursor = None
    while True:
        page = await shop.ok("searchStore", {"query": query, "exact": True, "cursor": cursor, **more})
        rows += [(row["path"], row["key"]) for row in page["results"]]
        if not (cursor := page.get("cursor")):
            assert page["total"] == len(rows)
            return rows


async def test_it_reaches_everything_and_pages_to_the_end(shop):
    await shop.write(
        "fr/pages/about", {"body": {"type": "html", "value": "<p>Tom &amp; <b>Zoe\u0301</b></p>"}}
    )
    await shop.write("setup/translations", {"fr": {"by": "Tom & Zoé"}})
    await shop.ok(
        "writeStoreElement", {"elementId": "by", "html": "<p>Tom &amp; Zoé</p>", "js": "// Tom & Zoé"}
    )
    await shop.ok("writeStoreTemplate", {"templateId": "hi", "subject": "Tom & Zoé", "data": "TOM & ZOÉ"})
    await shop.ok("writeStoreFile", {"path": "humans.txt", "content": "By Tom & Zoé"})
    assert await found(shop, "Tom & Zoé", limit=1) == [
        ("elements/by", "html"),
        ("elements/by", "js"),
        ("files/humans.txt", "content"),
        ("fr/pages/about", "body.value"),
        ("setup/translations", "fr.by"),
        ("templates/store/hi", "subject"),
    ]
    page = await shop.ok("searchStore", {"query": "Tom & Zoé", "exact": True})
    assert page["otherSpellings"] == {"TOM & ZOÉ": 1}
    assert await found(shop, "Tom & Zoé", path="fr") == [("fr/pages/about", "body.value")]
    assert (await shop.ok("searchStore", {"query": "Tom & Zoé", "exact": True}, env="prod"))["total"] == 0


async def test_bad_requests_are_refused(shop):
    await shop.refused("invalid", "searchStore", {"query": " ", "exact": True})
    await shop.refused("invalid", "searchStore", {"query": "a", "exact": True, "cursor": "x"})
    await shop.refused("not_found", "searchStore", {"query": "a", "exact": True, "path": "en/pages/none"})
    await shop.refused("forbidden", "searchStore", {"query": "a", "exact": True, "path": "customers/orders"})
