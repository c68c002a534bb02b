"""An edit to an element says where it shows, and Site mode can change one placement alone."""

from storewright.core.jobs import batches
from tests.support.editor import html_of, uid
from tests.support.scripting import script

HOME = {"type": "page", "id": "home"}
HERO = {"type": "visualComponent", "id": "hero"}


async def shown(shop, address):
    return (await shop.api("/project/render", address=address))["html"]


def places(result):
    (reach,) = result["reach"]
    return {page["path"]: page["locales"] for page in reach["pages"]}


async def test_every_way_of_editing_an_element_tells_its_reach(shop, monkeypatch):
    await shop.write("en/pages/about", {"top": {"type": "element", "id": "hero", "data": {"heading": "Us"}}})
    both = {"en/pages/about": ["en"], "en/pages/home": ["en", "fr"]}
    written = await shop.ok("writeStoreElement", {"elementId": "hero", "css": "h1 { margin: 0 }"})
    assert places(written) == both
    assert written["reach"][0]["summary"].startswith("It is on 2 pages, in English and French: ")
    assert places(await shop.write("elements/hero", {"name": "Top"})) == both
    batch = await shop.ok(
        "updateStoreDocuments", {"updates": [{"path": "elements/hero", "values": {"name": "A"}}]}
    )
    assert places(batch["results"][0]) == both
    assert places(await shop.ok("restoreTemplateVersion", {"path": "elements/hero", "version": 1})) == both
    parent = uid(await html_of(shop, HERO), "<div")
    assert places(await shop.ok("site_insert_html", {"parentId": parent, "html": "<a>Buy</a>"})) == both
    code = 'await store.update("elements/hero", { name: "B" });'
    assert places(await shop.ok("runScript", script(code))) == both
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 1)
    code = code.replace("B", "C") + 'await store.update("en/pages/home", { title: "C" });'
    assert places(await shop.ok("runScript", script(code))) == both


async def test_reach_follows_nesting_languages_and_the_layout(shop):
    await shop.ok("writeStoreElement", {"elementId": "inner", "html": "a"})
    assert (await shop.write("elements/inner", {"html": "b"}))["reach"][0]["summary"] == "No page places it."
    await shop.ok("writeStoreElement", {"elementId": "outer", "html": '{{element "inner"}}'})
    placed = {"extra": {"type": "element", "id": "outer"}}
    await shop.write("en/pages/untranslated", {"title": "New", **placed})
    await shop.write("fr/pages/about", placed)
    reached = places(await shop.write("elements/inner", {"html": "c"}))
    assert reached == {"en/pages/untranslated": ["en", "fr"], "fr/pages/about": ["fr"]}
    await shop.ok("site_insert_html", {"parentId": "template:layout#root", "html": '{{element "outer"}}'})
    assert (await shop.write("elements/inner", {"html": "d"}))["reach"][0]["everyPage"]


async def test_one_placement_takes_data_or_markup_of_its_own(shop):
    read = await shop.ok("site_read_document", {"document": HOME})
    assert [each["id"] for each in read["placements"]] == ["hero", "marker:1", "marker:2"]
    hero = {"document": HOME, "placementId": "hero"}
    await shop.ok("site_update_placement", {**hero, "locale": "fr", "data": {"action.label": "Par ici"}})
    assert ["Par ici" in await shown(shop, address) for address in ("/fr", "/")] == [True, False]
    assert "detach" in await shop.refused("invalid", "site_update_placement", {**hero, "data": {"x": "y"}})

    detached = await shop.ok("site_update_placement", {**hero, "detach": True})
    edit = await shop.ok("site_insert_html", {"parentId": detached["rootNodeId"], "html": "<a>Buy now</a>"})
    assert places(edit) == {"en/pages/home": ["en", "fr"]}
    assert ["Buy now" in await shown(shop, address) for address in ("/", "/fr", "/about")] == [
        True,
        True,
        False,
    ]


async def test_a_placement_in_a_template_is_changed_in_its_marker(shop):
    page = {"type": "page", "id": "contact"}
    await shop.ok(
        "site_insert_html", {"parentId": "page:contact#root", "html": '{{element "hero" heading="A"}}' * 2}
    )
    data = {"heading": 'Say "hi" }}', "text": "More"}
    await shop.ok(
        "site_update_placement", {"document": page, "placementId": "marker:2", "data": data, "detach": True}
    )
    assert (await shop.values("templates/web/general/pages/contact"))["html"].endswith(
        '{{element "hero" heading="A"}}{{element "hero-contact" heading="Say \\"hi\\" }}" text="More"}}'
    )
    bound = {"document": HOME, "placementId": "marker:1", "data": {"title": "X"}}
    assert "is bound" in await shop.refused("invalid", "site_update_placement", bound)
