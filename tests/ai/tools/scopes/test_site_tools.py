"""The Site scope's sheet, tokens, code assets, pages and listings."""

import pytest

from storewright.ai.tools.scopes import fonts
from storewright.content.design.sheet import Sheet
from tests.support import mcp
from tests.support.editor import ABOUT, html_of, uid
from tests.support.install import running_install
from tests.support.material import Web, published

CSS = "/* a */\n.a{color:red;margin:0}\n@media (width > 1px){ .a{color:blue} .b { top : 0 } }\n.c{ }"


async def rendered(shop, address):
    page = await shop.api("/project/render", address=address)
    return page["html"] if page["status"] != 500 else page


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (
            lambda s: s.apply(".a { color: green; top: 0 }", "merge"),
            ".a{color:red;margin:0}",
            ".a { color: green; margin:0; top: 0; }",
        ),
        (
            lambda s: s.apply("@media (width > 1px) { .b { left: 0 } }", "merge"),
            ".b { top : 0 }",
            ".b { top: 0; left: 0; }",
        ),
        (lambda s: s.apply(".d { top: 0 } .a { top: 0 }", "skip"), ".c{ }", ".c{ }\n.d { top: 0 }"),
        (
            lambda s: s.apply(".a { top: 0 }", "replace"),
            "{color:red;margin:0}\n@media (width > 1px){ .a{color:blue}",
            " { top: 0; }\n@media (width > 1px){ ",
        ),
        (lambda s: s.delete([".b"]), ".b { top : 0 }", ""),
        (lambda s: s.remove_properties([".a"], ["margin"]), ".a{color:red;margin:0}", ".a { color:red; }"),
    ],
)
def test_a_css_edit_changes_only_its_own_rules(edit, old, new):
    edit(sheet := Sheet.of(CSS))
    assert str(sheet) == CSS.replace(old, new)


async def test_a_class_is_defined_assigned_and_deleted_everywhere(shop):
    node = {"nodeId": uid(await html_of(shop), "<h1"), "classId": "loud"}
    await shop.refused("not_found", "site_assign_class", node)
    assert (await shop.ok("site_apply_css", {"operation": "merge", "css": ".loud { top: 0 }"}))[
        "cssRulesCreated"
    ] == 1
    assert ".loud" not in (await shop.ok("site_read_document", {"document": ABOUT}))["css"]
    await shop.ok("site_assign_class", node)
    assert ".loud" in (await shop.ok("site_read_document", {"document": ABOUT}))["css"]
    await shop.refused(
        "not_found", "site_apply_css", {"operation": "delete", "selectors": [".loud", ".absent"]}
    )
    await shop.refused("invalid", "site_apply_css", {"operation": "merge", "css": ".a {"})
    await shop.ok("site_apply_css", {"operation": "delete", "selectors": [".loud"]})
    assert "loud" not in await rendered(shop, "/about")


async def test_tokens_reach_the_page_and_a_google_font_is_served_by_the_site(storage_env, monkeypatch):
    with Web() as web:
        font = web.add("/lora.woff2", b"wOF2")
        face = f"@font-face {{ font-family: 'Lora'; src: url({font}) format('woff2') }}"
        web.add(
            "/css2?family=Lora:ital,wght@0,400;0,700&display=swap", f"/* greek */ {face} /* latin */ {face}"
        )
        monkeypatch.setattr(fonts, "GOOGLE_FONTS", f"http://{web.address}/css2")
        async with running_install(storage_env | web.env) as shop:
            await shop.ok("site_set_font_tokens", {"tokens": [{"name": "Heading", "googleFamily": "Lora"}]})
            await shop.refused(
                "not_found", "site_set_font_tokens", {"tokens": [{"name": "a", "googleFamily": "None"}]}
            )
            await shop.ok(
                "site_set_color_tokens", {"tokens": [{"slug": "Sea Green", "lightValue": "#123456"}]}
            )
            ends = {"min": {"size": 8, "scaleRatio": 2}, "max": {"size": 8, "scaleRatio": 2}}
            await shop.ok("site_set_spacing_scale", {"steps": "sm, md, lg", **ends})
            html = await rendered(shop, "/")
            for text in (
                '--font-heading:"Lora"',
                "url(/files/fonts/lora-latin.woff2)",
                "sea-green:#123456",
                "space-lg:1rem",
            ):
                assert html.count(text) == 1
            assert await published(shop, "/files/fonts/lora-latin.woff2") == b"wOF2"
            listed = (await shop.ok("site_list_tokens", {"family": "colors"}))["tokens"]
            assert (list(listed), listed["colors"][-1]["ref"]) == (["colors"], "var(--color-sea-green)")


async def test_a_code_asset_loads_where_its_scope_says_and_is_patched_by_hash(shop, tab):
    scope = {"scope": {"type": "pages", "pageIds": ["about"]}, "timing": "idle"}
    asset = {"path": "scripts/a.js", "type": "script", "content": "document.title = 'one' + 'one'"}
    made = await shop.ok("site_write_code_asset", asset | {"runtime": scope})
    await shop.refused("invalid", "site_write_code_asset", asset | {"type": "style"})

    def patch(expected, **replacement):
        return {
            "fileId": made["fileId"],
            "expectedHash": expected,
            "replacements": [{"oldText": "one", "newText": "two", **replacement}],
        }

    await shop.refused("conflict", "site_patch_code_asset", patch("stale", replaceAll=True))
    await shop.refused("invalid", "site_patch_code_asset", patch(made["hash"]))
    patched = await shop.ok("site_patch_code_asset", patch(made["hash"], replaceAll=True))
    read = await shop.ok("site_read_code_asset", {"path": "scripts/a.js"})
    assert (read["hash"], (await shop.ok("site_list_code_assets"))["assets"][0]["hash"]) == (
        patched["hash"],
    ) * 2
    loaded = [(await shop.ok("site_inspect_code_runtime", {"document": d}))["scripts"] for d in (ABOUT, None)]
    assert ([len(each) for each in loaded], "a.js" in await rendered(shop, "/")) == ([1, 0], False)
    await shop.ok("publishSite", {"paths": ["setup/web"]})
    await tab.goto(f"{shop.site_url}/about")
    await tab.wait_for_function("document.title === 'twotwo'")


async def test_a_page_is_copied_renamed_made_the_front_page_and_deleted(shop):
    home = await rendered(shop, "/")
    copy = await shop.ok("site_duplicate_page", {"pageId": "contact", "title": "Write to us"})
    assert "<form" in await rendered(shop, "/fr/write-to-us")
    await shop.ok("site_rename_page", {"pageId": copy["pageId"], "title": "Write", "slug": "index"})
    assert ("<form" in await rendered(shop, "/"), "Made slowly" in await rendered(shop, "/write-to-us")) == (
        True,
        True,
    )
    await shop.ok("site_rename_page", {"pageId": copy["pageId"], "title": "Galet", "slug": "index"})
    assert "Made slowly" in home
    assert "Made slowly" in await rendered(shop, "/")
    await shop.refused("invalid", "site_delete_page", {"pageId": "home"})
    await shop.ok("site_delete_page", {"pageId": "contact"})
    assert (await shop.ok("renderPage", {"address": "/fr"}))["findings"] == []


@pytest.mark.parametrize(
    ("target", "address"),
    [
        ({"kind": "everywhere"}, "/about"),
        ({"kind": "notFound"}, "/absent"),
        ({"kind": "postTypes", "tableSlugs": ["articles"]}, "/articles/finding-a-glaze"),
    ],
)
async def test_a_page_becomes_a_template_and_a_page_again(shop, target, address):
    made, rival = [await shop.ok("site_add_page", {"title": title}) for title in ("Frame", "Rival")]
    for page in (made, rival):
        await shop.ok(
            "site_insert_html", {"parentId": page["rootNodeId"], "html": "<p>Framed</p><instatic-outlet>"}
        )
    await shop.refused("invalid", "site_clear_page_template", {"pageId": "frame"})
    await shop.ok("site_set_page_template", {"pageId": "frame", "target": target})
    await shop.refused(
        "conflict", "site_set_page_template", {"pageId": "rival", "target": target, "priority": 1}
    )
    assert "<p>Framed</p>" in await rendered(shop, address)
    await shop.ok("site_clear_page_template", {"pageId": "frame"})
    assert ("Framed" in await rendered(shop, address), "Framed" in await rendered(shop, "/frame")) == (
        False,
        True,
    )


async def test_the_listings_describe_the_store_over_mcp_and_outside_the_default_set(shop):
    async def call(name, **args):
        return await mcp.call(shop, f"site_{name}", args, path="/mcp?toolsets=site")

    assert not any(name.startswith(("site_", "content_")) for name in await mcp.tool_names(shop))
    both = await mcp.tool_names(shop, path="/mcp?toolsets=site,content")
    assert [sum(name.startswith(scope) for name in both) for scope in ("site_", "content_")] == [36, 20]
    documents = (await call("list_documents"))["documents"]
    assert (documents[0]["document"]["id"], documents[0]["isHomepage"]) == ("home", True)
    for each in documents:
        assert (await call("read_document", document=each["document"]))["rootNodeId"] == each["rootNodeId"]
    assert "hero" in [each["id"] for each in (await call("list_modules", category="Components"))["modules"]]
    assert [each["routeBase"] for each in (await call("list_post_types"))["postTypes"]] == [
        "/articles",
        "/products",
    ]
    assert "{{money price}}" in str((await call("list_loop_sources"))["dataTables"])
    assert [each["width"] for each in (await call("list_breakpoints"))["breakpoints"]] == [375, 768, 1440]
