"""Template bundles."""

import pytest

from tests.support.material import THEME, on_both_blob_stores, try_upload, upload, zipped


@on_both_blob_stores
async def test_a_theme_keeps_its_paths_and_is_published_with_what_it_needs(store):
    litter = {"__MACOSX/clay/._index.html": "x", "clay/.DS_Store": "x", "clay/.git/config": "x"}
    file = await upload(store, "Clay theme.zip", zipped(THEME | litter), bundle=True)
    root = "/files/themes/Clay-theme/"
    assert file["bundle"] == {"name": "Clay-theme", "url": root, "files": 3}
    assert (await store.ok("listTemplateAssets"))["bundles"] == ["Clay-theme"]
    assets = (await store.ok("listTemplateAssets", {"bundle": "Clay-theme"}))["assets"]
    assert [each["path"] for each in assets] == ["css/theme.css", "fonts/a b.woff2", "index.html"]

    html = f'<!doctype html><link rel="stylesheet" href="{root}css/theme.css">{{{{@head}}}}{{{{@content}}}}'
    await store.ok("writeWebTemplate", {"schemaId": "layout", "html": html})
    await store.ok("publishSite", {"paths": ["templates/web/layout"]})
    assert (await store.page(f"{root}fonts/a%20b.woff2?v=2")).content == THEME["clay/fonts/a b.woff2"]
    await store.ok("publishSite")
    assert (await store.page(file["url"])).status_code == 404


async def test_an_asset_is_edited_and_the_whole_bundle_undone(store):
    file = await upload(store, "clay.zip", zipped(THEME), bundle=True)
    sheet = {"bundle": "clay", "path": "./css/theme.css"}
    edited = await store.ok(
        "writeTemplateAsset", sheet | {"edits": [{"search": "#9c4423", "replace": "red"}]}
    )
    assert "color: red" in (await store.ok("readTemplateAsset", sheet))["content"]
    await store.refused("not_found", "writeTemplateAsset", sheet | {"bundle": "other", "content": "x"})
    await store.refused("invalid", "readTemplateAsset", sheet | {"path": "../../bundles/clay.zip"})
    for change in (edited, file):
        await store.ok("undoChange", {"changeId": change["changeId"]})
    assert (await store.ok("listStoreFiles"))["files"] == []


async def test_another_theme_of_the_same_name_replaces_nothing(store):
    names = [
        (await upload(store, "clay.zip", zipped({"index.html": text}), bundle=True))["bundle"]["name"]
        for text in ("one", "two")
    ]
    read = [await store.ok("readTemplateAsset", {"bundle": name, "path": "index.html"}) for name in names]
    assert [each["content"] for each in read] == ["one", "two"]


REFUSED = {
    "not a zip": (lambda: b"<html>", "not a whole one"),
    "cut short": (lambda: zipped(THEME)[:-30], "not a whole one"),
    "empty": (lambda: zipped({".DS_Store": ""}), "no files"),
    "parent": (lambda: zipped({"a.css": "", "css/../../b.css": ""}), "outside"),
    "absolute": (lambda: zipped({"/etc/b.css": ""}), "outside"),
    "backslash": (lambda: zipped({"..\\b.css": ""}), "outside"),
    "long name": (lambda: zipped({"a" * 300: ""}), "cannot be unpacked"),
    "many": (lambda: zipped({f"{n}.css": "" for n in range(2001)}), "2000 files"),
    "large": (lambda: zipped({"a.css": bytes(25 * 2**20 + 1)}), "25 MiB"),
}


@pytest.mark.parametrize(("make", "cause"), REFUSED.values(), ids=REFUSED)
async def test_a_faulty_zip_is_refused_whole(store, make, cause):
    response = await try_upload(store, "a.zip", make(), bundle=True)
    assert cause in response.json()["message"]
    assert (await store.ok("listStoreFiles"))["files"] == []
