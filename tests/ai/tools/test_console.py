from tests.support.marks import on_both_back_ends

ITEMS = [
    {"kind": "page", "page": "orders"},
    {"kind": "collection", "collection": "products", "label": "Pots"},
    {"kind": "document", "path": "en/pages/home"},
    {"kind": "link", "url": "https://example.com/help", "label": "Help"},
]


@on_both_back_ends
async def test_both_environments_share_settings_that_can_be_undone(shop):
    start = await shop.ok("readConsoleSettings")
    assert start["menu"] == {"items": [], "rev": 0}
    assert start["vocabulary"]["widgetKinds"]["orders"] == ["days"]
    await shop.ok("writeConsoleOverview", {"widgets": start["overview"]["widgets"], "rev": 0})
    await shop.ok("writeConsoleMenu", {"items": ITEMS})
    await shop.refused("conflict", "writeConsoleMenu", {"items": [], "rev": 0})
    shorter = await shop.ok("writeConsoleMenu", {"items": [ITEMS[0] | {"label": None}]}, env="prod")
    widgets = [{"kind": "latest", "collection": "articles"}, {"kind": "forms", "days": 7}]
    await shop.ok("writeConsoleOverview", {"widgets": widgets})
    for env in ("demo", "prod"):
        read = await shop.ok("readConsoleSettings", env=env)
        assert (read["menu"]["items"], read["overview"]["widgets"]) == (ITEMS[:1], widgets)

    await shop.ok("undoChange", {"changeId": shorter["changeId"]})
    assert (await shop.ok("publishSite"))["conflicts"] == []
    assert (await shop.ok("readConsoleSettings", env="prod"))["menu"]["items"] == ITEMS


async def test_only_an_owner_changes_or_undoes_them(shop):
    written = await shop.ok("writeConsoleMenu", {"items": ITEMS})
    token = await shop.token("designer")
    for route, body in [
        ("/project/console/menu", {"items": []}),
        ("/admin/tools/writeConsoleOverview", {"args": {"widgets": []}}),
        ("/project/changes/undo", {"undo": written["changeId"]}),
        ("/admin/delete", {"path": "store/console/menu"}),
    ]:
        assert (await shop.send("POST", route, {"storeId": "sample", **body}, token)).status_code == 403
    assert (await shop.ok("readConsoleSettings", token=token))["menu"]["items"] == ITEMS


async def test_faulty_settings_are_refused_by_the_tool_and_by_the_core(shop):
    for name, rows, cause in [
        ("menu", [{"kind": ["page"]}], '"items.0.kind" must be one of page'),
        ("menu", [{"kind": "page", "page": "cart"}], "one of overview"),
        ("menu", [{"kind": "link", "url": "javascript:go()", "label": "A"}], "https"),
        ("menu", [{"kind": "link", "url": "https://example.com"}], '"items.0.label"'),
        ("menu", [ITEMS[0], ITEMS[0] | {"label": "Again"}], '"items.1" repeats'),
        ("menu", [{"kind": "document", "path": "en/pages/nothing"}], "there is no"),
        ("menu", ITEMS * 8, "at most 30"),
        ("overview", [{"kind": "count", "collection": "nothing"}], "not a collection"),
        ("overview", [{"kind": "orders", "days": True}], "[1, 7, 30, 90]"),
        ("overview", [{"kind": "findings", "days": 7}], 'has no "days"'),
    ]:
        args = {"items" if name == "menu" else "widgets": rows}
        assert cause in (await shop.tool(f"writeConsole{name.title()}", args))["message"]
        response = await shop.send("POST", f"/project/console/{name}", {"storeId": "sample", **args})
        assert cause in response.json()["message"]
    assert (await shop.ok("listChanges"))["changes"] == []
