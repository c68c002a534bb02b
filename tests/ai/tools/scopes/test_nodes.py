"""Editing pages by their nodes, with no editor."""

import asyncio
import random
import re

import pytest

from storewright.content.templates.check import template_problems
from storewright.content.templates.nodes.tree import Tree
from storewright.errors import ApiError
from tests.support.editor import html_of, uid

SOURCE = """<!-- kept --><section  class='a {{#if wide}}wide{{/if}}' data-x=1>
  <h1>{{title}}</h1><P>Tom &amp; Jerry &# <img src="/files/mug.svg" alt="A > B"/></P>
  {{#if intro}}<p class="lead">{{intro}}</p>{{else}}<em>{{t "more"}}</em>{{/if}}
  <ul>{{#list "products" limit=2}}<li><a href="{{@url}}"{{#if @first}} id="first"{{/if}}>{{title}}</a></li>{{/list}}</ul>
</section>
<div>{{{body}}}</div>"""
SNIPPETS = [
    "<p>New</p>",
    "<div><b>x</b><br></div>",
    "text",
    "{{#if title}}<i>y</i>{{/if}}",
    "<li>a",
    "</div>",
    "<b>",
]
ROOT = "page:about#root"


@pytest.fixture
async def page(shop):
    await shop.ok("writeWebTemplate", {"schemaId": "pages", "html": SOURCE, "baseVersion": 1})
    await shop.write("en/pages/plain", {"title": "Plain"})
    return await html_of(shop)


async def source_of(shop, schema_id="general/pages/about"):
    return (await shop.ok("readWebTemplate", {"schemaId": schema_id}))["html"]


def random_edit(rng, keys):
    node, other = rng.choice(keys), rng.choice(keys)
    return rng.choice(
        [
            (
                "site_insert_html",
                {"parentId": node, "html": rng.choice(SNIPPETS), "index": rng.choice([None, 0, 1])},
            ),
            (
                "site_replace_node_html",
                {"nodeId": rng.choice(keys[1:] or keys), "html": rng.choice(SNIPPETS)},
            ),
            ("site_delete_node", {"nodeId": node}),
            ("site_duplicate_node", {"nodeId": node, "count": 2}),
            *[("site_move_node", {"nodeId": node, "newParentId": other, "newIndex": rng.randint(0, 2)})] * 2,
            (
                "site_update_node_props",
                {"nodeId": node, "patch": {rng.choice(["id", "title", "tag"]): "span"}},
            ),
            ("site_assign_class", {"nodeId": node, "classId": "button"}),
        ]
    )


@pytest.mark.parametrize("seed", range(6))
async def test_after_any_edits_it_parses_and_all_else_keeps_its_ids_and_bytes(shop, page, seed):
    async def nodes():
        """Each node's source, with the uids in it."""
        tree = Tree(await html_of(shop))
        sources = [tree.source[each.start : each.end] for each in tree.parsed.elements]
        return {ROOT: tree.source} | {re.search('uid="(.*?)"', source)[1]: source for source in sources}

    async def others():
        return [(await shop.api("/project/render", address=a))["html"] for a in ("/plain", "/", "/products")]

    rng, elsewhere, done = random.Random(seed), await others(), 0
    for _ in range(25):
        before = await nodes()
        name, args = random_edit(rng, list(before))
        result, after = await shop.tool(name, args), await nodes()
        assert result.get("error") in (None, "invalid"), result
        named = [args[key] for key in ("nodeId", "parentId", "newParentId") if key in args and result["ok"]]
        emptied = before[args["nodeId"]] if result["ok"] and ("delete" in name or "replace" in name) else ""
        for node, source in before.items():
            if (
                node != ROOT
                and not any(f'"{each}"' in source for each in named)
                and f'"{node}"' not in emptied
            ):
                assert after[node] == source, (name, args)
        assert before.keys() - after.keys() <= {node for node in before if f'"{node}"' in emptied}
        done += result["ok"]
    assert (done > 5, template_problems(await source_of(shop), "", layout=False)) == (True, [])
    assert await others() == elsewhere


async def test_an_edit_forks_the_page_and_touches_no_other_byte_and_no_id_shows(shop, page):
    image = uid(page, "<img")
    result = await shop.ok(
        "site_update_node_props", {"nodeId": image, "patch": {"title": 'a "{{b}}"', "src": None}}
    )
    expected = SOURCE.replace(' src="/files/mug.svg"', "").replace(
        'B"/', 'B" title="a &quot;&#123;&#123;b}}&quot;"/'
    )
    assert (result["forked"], await source_of(shop), await source_of(shop, "pages")) == (
        True,
        expected,
        SOURCE,
    )
    await shop.ok("site_rename_node", {"nodeId": image, "label": "The mug"})
    assert re.findall('uid="(.*?)"', await html_of(shop)) == re.findall('uid="(.*?)"', page)
    assert 'uid-label="The mug"' in (await shop.ok("site_get_node_html", {"nodeId": image}))["html"]
    await shop.ok("publishSite")
    shown = [
        (await shop.page("/about")).text,
        await shop.ok("readStoreDocument", {"path": "templates/web/general/pages/about"}),
        await shop.ok("listChanges", {"changeId": result["changeId"]}),
    ]
    assert not re.search(f"uid|_nodes|The mug|{image[-6:]}", str(shown))


async def test_ids_outlive_an_edit_by_another_tool(shop, page):
    await shop.ok("site_duplicate_node", {"nodeId": uid(page, "<h1")})
    before = set(re.findall('uid="(.*?)"', await html_of(shop)))
    edits = [{"search": "Tom", "replace": "Tim"}, {"search": "<div>", "replace": "<hr><div>"}]
    await shop.ok("writeWebTemplate", {"schemaId": "general/pages/about", "baseVersion": 1, "edits": edits})
    assert before < set(re.findall('uid="(.*?)"', await html_of(shop)))


async def test_bound_text_is_written_to_its_field_in_the_active_locale(shop, page):
    english, editor = await shop.values("en/pages/about"), await shop.token("editor")
    for start, patch in [("<h1", {"text": "Nous < vous"}), ("<div", {"html": "<p>Riche</p>"})]:
        args = {"nodeId": uid(page, start), "patch": patch}
        await shop.ok("site_update_node_props", args, token=editor, snapshot={"locale": "fr"})
    french = await shop.values("fr/pages/about")
    assert (french["title"], french["body"]["value"]) == ("Nous < vous", "<p>Riche</p>")
    assert (await shop.values("en/pages/about"), await shop.values("templates/web/general/pages/about")) == (
        english,
        None,
    )
    await shop.ok(
        "site_update_node_props", {"nodeId": uid(page, "<em"), "patch": {"text": "Plus"}, "locale": "fr"}
    )
    assert (await shop.values("setup/translations"))["fr"]["more"] == "Plus"
    for start, patch in [
        ("<a", {"text": "A product's"}),
        ("<a", {"href": "/"}),
        ("<section", {"class": "b"}),
    ]:
        assert "binding" in await shop.refused(
            "invalid", "site_update_node_props", {"nodeId": uid(page, start), "patch": patch}
        )
    await shop.refused(
        "forbidden",
        "site_update_node_props",
        {"nodeId": uid(page, "<img"), "patch": {"alt": ""}},
        token=editor,
    )


async def test_a_move_across_a_block_is_refused(shop, page):
    def move(start, parent, index):
        return {"nodeId": uid(page, start), "newParentId": uid(page, parent), "newIndex": index}

    for args in (move("<li", "<section", 0), move("<h1", "<li", 0), move('<p class="lead"', "<section", 0)):
        assert "block" in await shop.refused("invalid", "site_move_node", args)
    await shop.refused("invalid", "site_move_node", move("<section", "<ul", 0))
    await shop.ok("site_move_node", move("<h1", "<section", 9))
    assert await source_of(shop) == SOURCE.replace("<h1>{{title}}</h1>", "").replace(
        "</section>", "<h1>{{title}}</h1></section>"
    )
    await shop.ok("site_insert_html", {"parentId": uid(page, "<ul"), "html": "<li>Once</li>", "index": 0})
    assert "<ul><li>Once</li>{{#list" in await source_of(shop)


async def test_a_shared_template_is_edited_by_its_own_ref_and_says_how_far_that_reaches(shop, page):
    await shop.ok("site_duplicate_node", {"nodeId": uid(page, "<h1")})
    for name, pages in {"products": 6, "pages": 1, "layout": 15}.items():
        html = await html_of(shop, {"type": "template", "id": name})
        node = uid(html, "<main" if name == "layout" else "<h1")
        assert (await shop.ok("site_update_node_props", {"nodeId": node, "patch": {"title": "x"}}))[
            "pagesAffected"
        ] == pages


async def test_inserted_html_loses_its_scripts_and_gains_listings(shop):
    made = await shop.ok("site_add_page", {"title": "About"})
    html = """<style>.button { color: red } .mine { color: blue }</style><script>go()</script>
<a class="mine" uid="x" onclick="go()" href=" java&#115;cript:go()">Go</a>
<instatic-loop data-source-id="data.rows" data-table-id="products" data-order-by="price" data-direction="desc"
 data-limit="1"><b>{currentEntry.title}</b></instatic-loop>"""
    result = await shop.ok("site_insert_html", {"parentId": made["rootNodeId"], "html": html})
    assert (made["pageId"], len(result["warnings"]), result["created"][0]["classes"]) == (
        "about-2",
        4,
        ["mine"],
    )
    rendered = (await shop.api("/project/render", address="/about-2"))["html"]
    assert '<a class="mine">Go</a>\n<b>Tide teapot</b>' in rendered
    assert (".mine { color: blue }" in rendered, "color: red" in rendered, "go()" in rendered) == (
        True,
        False,
        False,
    )


async def test_an_unknown_node_is_an_error_for_every_tool(shop, page):
    for node in ("page:about#fff", "page:absent#root", "42", "entry:en/pages/about:body#root"):
        for name, more in [
            ("site_delete_node", {}),
            ("site_get_node_html", {}),
            ("site_rename_node", {"label": "x"}),
        ]:
            await shop.refused("not_found", name, {"nodeId": node, **more})
    await shop.refused("invalid", "site_delete_node", {"nodeId": ROOT})
    await shop.refused(
        "invalid", "site_insert_html", {"parentId": uid(page, '<p class="lead"'), "html": "<div></div>"}
    )
    assert await shop.values("templates/web/general/pages/about") is None


async def test_a_repeated_key_edits_once_and_two_writers_both_land(shop, page):
    args = {"nodeId": uid(page, "<h1")}
    first = await shop.ok("site_delete_node", args, idempotencyKey="k")
    assert await shop.ok("site_delete_node", args, idempotencyKey="k") == first
    await asyncio.gather(
        *(shop.ok("site_insert_html", {"parentId": ROOT, "html": f"<i>{n}</i>"}) for n in range(4))
    )
    assert (await source_of(shop)).count("<i>") == 4


def test_an_element_that_opens_and_closes_in_different_blocks_is_left_alone():
    tree = Tree("{{#if a}}<b>{{/if}}x{{#if a}}</b>{{/if}}")
    with pytest.raises(ApiError, match="different"):
        tree.delete(tree.key_of(tree.parsed.elements[0]))
