"""Removing what is in use says what uses it, and what names a missing thing goes on working."""

from tests.support.marks import on_both_back_ends
from tests.support.services import publish


async def warning_of_deleting(store, path):
    return (await store.ok("deleteStoreDocument", {"path": path})).get("warning", "")


@on_both_back_ends
async def test_each_kind_of_deletion_names_its_users(shop):
    await publish(shop, "return new Response('');", "pay")
    await shop.write("setup/commerce", {"payment": {"service": "pay"}})
    await shop.ok("writeStoreFile", {"path": "a.css", "content": "a { background: url(dot.svg) }"})
    await shop.ok("writeStoreFile", {"path": "dot.svg", "content": "<svg/>"})
    await shop.write("en/pages/contact", {"contact.notice": "form-notice"})
    users = {
        "elements/hero": "en/pages/home",
        "elements/product-card": "templates/web/general/pages/products",
        "files/shelves.svg": "en/pages/about",
        "files/favicon.svg": "setup/web",
        "files/dot.svg": "files/a.css",
        "schemas/products": "en/products/dune-vase",
        "schemas/general/pages/home": "en/pages/home",
        "templates/web/articles": "en/articles/finding-a-glaze",
        "templates/web/layout": "en/pages/about",
        "templates/store/form-notice": "en/pages/contact",
        "services/pay": "setup/commerce",
        "en/pages/about": "setup/web",
        "en/pages/home": "the front page",
    }
    warnings = {path: await warning_of_deleting(shop, path) for path in users}
    assert {path: warnings[path] for path, user in users.items() if user not in warnings[path]} == {}
    assert warnings["schemas/products"].endswith("and more.")


async def test_what_nothing_uses_goes_without_a_word(shop):
    await shop.ok("writeStoreElement", {"elementId": "products", "html": "A namesake of a collection"})
    await shop.ok("writeStoreFile", {"path": "once.svg", "content": "<svg/>"})
    await shop.write("en/notes/a", {"cover": {"src": "/files/once.svg"}})
    await shop.write("en/notes/a", {"cover": {"src": "/files/once.svg.png"}})
    await shop.ok("writeSchema", {"id": "empty", "fields": []})
    for path in ("elements/products", "files/once.svg", "schemas/empty", "fr/pages/home", "en/notes/a"):
        assert "in use" not in await warning_of_deleting(shop, path)
    assert "warning" not in await shop.ok("site_delete_page", {"pageId": "contact"})


async def test_the_warning_comes_whichever_way_it_is_removed(shop):
    category = {"key": "products", "categories": [{"key": "mugs"}]}
    await shop.ok("registerCollection", category)
    await shop.write("en/products/morning-mug", {"seo.category": "mugs"})
    await shop.ok("publishSite")
    rev = (await shop.api("/admin/read", path="setup/data"))["rev"]
    emptied = await shop.write("setup/data", {"collections.1.categories": []}, rev)
    assert (
        'the category "mugs" of products, which is in use by en/products/morning-mug.' in emptied["warning"]
    )
    replaced = await shop.api("/admin/replace", writes=[{"path": "elements/hero", "rev": 1}])
    assert "en/pages/home" in replaced["warning"]
    assert "front page" in (await shop.ok("content_delete_document", {"documentId": "pages/home"}))["warning"]
    await shop.api("/admin/delete", path="files/shelves.svg")
    for is_dry in (True, False):
        warning = (await shop.ok("publishSite", {"dryRun": is_dry}))["warning"]
        assert "files/shelves.svg, which is in use by en/pages/about" in warning
        # Its only user goes in the same publish.
        assert "elements/hero" not in warning

    await shop.write("en/notes/a", {"block": {"type": "element", "id": "late"}})
    made = await shop.ok("writeStoreElement", {"elementId": "late", "html": "Late"})
    undone = await shop.ok("undoChange", {"changeId": made["changeId"]})
    assert (undone["conflicts"], "elements/late, which is in use by en/notes/a" in undone["warning"]) == (
        [],
        True,
    )


async def fill(store, count, values):
    for start in range(0, count, 200):
        numbers = range(start, min(count, start + 200))
        writes = [{"path": f"en/notes/n{n:05d}", "rev": 0, "values": values(n)} for n in numbers]
        await store.api("/admin/replace", writes=writes)


@on_both_back_ends
async def test_the_last_of_many_entries_is_found_in_a_few_reads(store, monkeypatch):
    await fill(
        store, 400, lambda n: {"cover": {"src": f"/files/{n}.svg"}, "logo": {"src": "/files/logo.svg"}}
    )
    await store.write("en/notes/gallery", {"all": [f"/files/g{n}.svg" for n in range(300)]})
    for name in ("0", "399", "logo", "none", "g299"):
        await store.ok("writeStoreFile", {"path": f"{name}.svg", "content": "<svg/>"})
    documents = store.backend.documents
    assert "en/notes/n00000" in await warning_of_deleting(store, "files/0.svg")

    fetched = []
    for name in ("get_many", "query", "below"):

        async def counted(*arguments, read=getattr(documents, name)):  # noqa: B008
            fetched.extend(records := await read(*arguments))
            return records

        monkeypatch.setattr(documents, name, counted)
    assert (await warning_of_deleting(store, "files/399.svg")).endswith("in use by en/notes/n00399.")
    assert (await warning_of_deleting(store, "files/logo.svg")).endswith("and more.")
    assert (await warning_of_deleting(store, "files/g299.svg")).endswith("in use by en/notes/gallery.")
    assert await warning_of_deleting(store, "files/none.svg") == ""
    assert len(fetched) < 120


async def test_a_code_asset_whose_file_is_gone_is_listed_as_missing_and_can_be_written_again(shop):
    for name in ("a.css", "b.css"):
        await shop.ok("site_write_code_asset", {"path": name, "type": "style", "content": "a{}"})
    assert "setup/web" in await warning_of_deleting(shop, "files/a.css")
    listed = (await shop.ok("site_list_code_assets"))["assets"]
    assert [(each["path"], each.get("missing"), "hash" in each) for each in listed] == [
        ("a.css", True, False),
        ("b.css", None, True),
    ]
    assert "site_write_code_asset" in await shop.refused(
        "not_found", "site_read_code_asset", {"path": "a.css"}
    )
    await shop.ok("site_write_code_asset", {"path": "a.css", "type": "style", "content": "b{}"})
    assert (await shop.ok("site_read_code_asset", {"path": "a.css"}))["content"] == "b{}"


LISTINGS = {
    **dict.fromkeys(("getStoreOverview", "listCollections", "listStoreFiles", "listServices", "listChanges")),
    **dict.fromkeys(("readConsoleSettings", "checkSite", "auditProject", "listTemplateAssets")),
    **dict.fromkeys(("site_list_documents", "site_list_modules", "site_list_tokens", "site_list_post_types")),
    **dict.fromkeys(("site_list_loop_sources", "site_list_code_assets")),
    **dict.fromkeys(("content_list_collections", "content_list_media")),
    "site_read_document": {"document": {"type": "page", "id": "about"}},
    "site_inspect_code_runtime": {"document": {"type": "page", "id": "about"}},
    "content_get_collection_schema": {"tableId": "products"},
    "content_list_documents": {"tableId": "products"},
    "content_search_documents": {"query": "mug"},
    "searchStore": {"query": "mug"},
    "readStock": {"product": "everyday-bowl"},
    "publishSite": {"dryRun": True},
}


async def test_no_listing_or_page_fails_for_something_that_it_names_being_gone(shop):
    await shop.ok("site_write_code_asset", {"path": "a.css", "type": "style", "content": "a{}"})
    pinned = [
        {"kind": "document", "path": "en/pages/contact"},
        {"kind": "collection", "collection": "articles"},
    ]
    await shop.ok("writeConsoleMenu", {"items": pinned})
    everything = await shop.everything()
    doomed = [path for path in everything if path.startswith(("files/", "elements/", "schemas/"))]
    doomed += ["templates/web/products", "setup/design", "en/pages/contact", "en/pages/home"]
    doomed += ["en/products/morning-mug", "setup/translations"]
    await shop.api("/admin/replace", writes=[{"path": path, "rev": 1} for path in doomed])
    await shop.ok("deleteStoreKeys", {"path": "setup/data", "keys": ["collections.0"]})
    results = {name: await shop.tool(name, args) for name, args in LISTINGS.items()}
    assert {name: result for name, result in results.items() if not result["ok"]} == {}
    await shop.ok("publishSite")
    addresses = ("/about", "/fr/products", "/products", "/products/dune-vase", "/sitemap.xml", "/cart")
    assert {(await shop.page(address)).status_code for address in addresses} <= {200, 301}


async def test_making_a_file_private_is_removing_it(store):
    await store.ok("writeStoreFile", {"path": "prices.txt", "content": "Mug: 24"})
    await store.write("en/notes/a", {"link": "/files/prices.txt"})
    hidden = await store.ok("writeStoreFile", {"path": "prices.txt", "content": "Mug: 25", "private": True})
    assert "It removes files/prices.txt, which is in use by en/notes/a." in hidden["warning"]
    again = await store.ok("writeStoreFile", {"path": "prices.txt", "content": "Mug: 26", "private": True})
    assert "warning" not in again


async def test_making_the_front_page_a_draft_is_removing_it(shop):
    assert "front page" not in str(await shop.write("fr/pages/home", {"status": "draft"}))
    assert "as the front page" in (await shop.write("en/pages/home", {"status": "draft"}))["warning"]
    assert "front page" not in str(await shop.write("en/pages/home", {"title": "Soon"}))
