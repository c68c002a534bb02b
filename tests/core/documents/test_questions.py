"""A question is answered, or refused with the reason; it is never answered with nothing."""

import pytest

from tests.core.documents.test_reads import fill, listed


async def products(shop, **args):
    return await listed(shop, path="en/products", **args)


async def test_where_and_fields_pass_through_lists(store):
    await fill(
        store,
        {
            "wide": {"variants": [{"price": 5, "tags": ["a"]}, {"price": 50}]},
            "middle": {"variants": [{"price": 15, "tags": ["b"]}, {"name": "Unpriced"}]},
            "none": {"variants": []},
        },
    )
    for test, expected in [
        (50, ["wide"]),
        ({"<": 20}, ["middle", "wide"]),
        ({">": 10, "<": 20}, ["middle"]),
        ({"!=": 5}, ["middle", "none"]),
        ({"in": [15, 16]}, ["middle"]),
        (7, []),
    ]:
        assert await listed(store, where={"variants.price": test}) == expected
    assert await listed(store, where={"variants.tags": {"contains": "b"}}) == ["middle"]
    assert await listed(store, where={"variants.tags": {"in": ["a", "c"]}}) == ["wide"]
    page = await store.ok("listStoreCollection", {"path": "en/notes", "fields": ["variants.price"]})
    assert [each["values"]["variants.price"] for each in page["documents"]] == [[15, None], [], [5, 50]]
    read = await store.ok(
        "readStoreDocument", {"path": "en/notes/wide", "fields": ["variants.price", "titel"]}
    )
    assert read["values"] == {"variants.price": [5, 50]}
    assert "titel" in read["warning"]
    written_back = {"path": "en/notes/wide", "values": read["values"]}
    await store.refused("invalid", "updateStoreDocument", written_back)


async def test_what_no_entry_could_answer_is_refused(shop):
    for args, cause in [
        ({"where": {"titel": "Morning mug"}}, 'Did you mean "title"'),
        ({"where": {"titel": {"!=": "Morning mug"}}}, 'Did you mean "title"'),
        ({"where": {"variants.prise": {"<": 20}}}, 'Did you mean "variants.price"'),
        ({"where": {"variants.price": {"<": "20"}}}, "holds a number"),
        ({"where": {"variants": "x"}}, "holds a list"),
        ({"where": {"title": {">": None}}}, "takes a number"),
        ({"where": {"title": {}}}, "is empty"),
        ({"where": {"status": "drafts"}}, "published, draft, scheduled"),
        ({"where": {"publishAt": {"<": "tomorrow"}}}, "holds a date"),
        ({"where": {"seo.noindex": "true"}}, "true or false"),
        ({"orderBy": "titel"}, 'Did you mean "title"'),
        ({"orderBy": "variants desc"}, "has no order"),
    ]:
        assert cause in await shop.refused("invalid", "listStoreCollection", {"path": "en/products", **args})
    for tool, args in [("listStoreCollection", {}), ("searchStore", {"query": "mug"})]:
        assert '"products"' in await shop.refused("not_found", tool, {"path": "en/prodcts", **args})


async def test_a_true_nothing_is_still_an_answer(shop):
    await shop.write("en/products/tide-teapot", {"badge": "new", "extra": {"sizes": [1]}})
    assert await products(shop, where={"badge": "old"}) == []
    assert await products(shop, where={"extra.sizes": {"contains": 2}}) == []
    assert await products(shop, where={"status": "draft", "publishAt": {">": "2027-03"}}) == []
    assert await listed(shop, path="fr/products", where={"badge": "new"}) == []
    assert (await products(shop, orderBy="badge"))[0] == "tide-teapot"
    await shop.write("en/notes/gone", {"title": "Gone"})
    await shop.ok("deleteStoreDocument", {"path": "en/notes/gone"})
    assert await listed(shop, where={"anything": 1}) == []


@pytest.mark.parametrize(
    ("listing", "cause"),
    [
        ('(where "titel" "x")', 'Did you mean "title"'),
        ('order="titel"', 'Did you mean "title"'),
        ('(where "variants.price" "<" "20")', "holds a number"),
        ('(where "variants.price" "<" 1)', None),
    ],
)
async def test_a_listing_that_cannot_work_is_a_finding_and_the_page_still_shows(shop, listing, cause):
    html = f'{{{{#list "products" {listing}}}}}{{{{title}}}}{{{{else}}}}None{{{{/list}}}}'
    await shop.ok("writeWebTemplate", {"schemaId": "general/pages/about", "html": html})
    page = await shop.ok("renderPage", {"address": "/about"})
    assert page["status"] == 200
    assert [cause in finding["message"] for finding in page["findings"]] == ([True] if cause else [])


async def test_search_reaches_settings_and_code(shop):
    async def found(query, path):
        return [
            hit["path"] for hit in (await shop.ok("searchStore", {"query": query, "path": path}))["results"]
        ]

    await shop.write("setup/web", {"description": "Glazed in Besançon"}, rev=1)
    assert await found("besancon", "setup") == ["setup/web"]
    assert await found("currency eur", "setup") == ["setup/commerce"]
    assert await found("variants", "schemas") == ["schemas/products"]
    assert "templates/web/products" in await found("buy", "templates/web")
    assert await found("teapot", "files") == ["files/teapot.svg"]
    assert '"setup"' in (await shop.ok("searchStore", {"query": "besancon"}))["note"]
    first = await shop.ok("searchStore", {"query": "svg", "path": "files", "limit": 10})
    rest = await shop.ok("searchStore", {"query": "svg", "path": "files", "cursor": first["cursor"]})
    assert len({hit["path"] for hit in first["results"] + rest["results"]}) == 12


async def test_a_collection_that_never_had_an_entry_is_empty_and_says_so(shop):
    page = await shop.ok("listStoreCollection", {"path": "en/blog"})
    assert page["documents"] == []
    assert "pages, articles, products" in page["warning"]


async def test_an_order_that_no_entry_has_yet_gives_every_entry_and_says_so(shop):
    page = await shop.ok("listStoreCollection", {"path": "en/products", "orderBy": "rank"})
    assert len(page["documents"]) == 6
    assert '"rank" is not declared' in page["warning"]
