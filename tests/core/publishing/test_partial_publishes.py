"""A partial publish carries what it needs and no more, and its review says what it would break."""

import pytest

from storewright.core.publishing import dry_runs
from tests.support.entries import publish, write_template

pytestmark = pytest.mark.anyio

MUG = "en/products/morning-mug"
ABOUT = "en/pages/about"
OTHERS = ("/products/dune-vase", "/fr", "/contact")


async def trial_of(shop, *paths):
    return await shop.ok("publishSite", {"dryRun": True, "paths": paths or None})


async def other_pages(shop):
    pages = [await shop.page(address) for address in OTHERS]
    assert {page.status_code for page in pages} == {200}
    return [page.text for page in pages]


async def merge(shop, path, values):
    await shop.api("/admin/create", path=path, values=values)


async def add_field(shop, path, *fields):
    await merge(shop, path, {"fields": [*(await shop.values(path))["fields"], *fields]})


def carried(answer):
    return sorted(document["path"] for document in answer["changes"])


async def test_one_product_leaves_an_unfinished_shared_template_behind(shop):
    before = await other_pages(shop)
    await write_template(shop, "products", '<h1>{{title}}</h1>{{t "unfinished"}}')
    await shop.write("setup/translations", {"en.unfinished": "Soon", "en.care": "Reworded"})
    await merge(shop, "elements/product-card", {"html": "<p>Unfinished</p>"})
    await shop.write(MUG, {"summary": "Our best mug."})
    trial = await trial_of(shop, MUG)
    assert (trial["alsoPublishes"], trial["breaks"]) == ([], [])
    assert carried(await publish(shop, MUG)) == [MUG]
    assert "Our best mug." in (await shop.page("/products/morning-mug")).text
    assert await other_pages(shop) == before


async def test_a_new_page_brings_only_the_keys_that_it_needs(shop):
    await shop.write("setup/translations", {"en.hello": "Hello", "fr.hello": "Salut", "en.care": "Reworded"})
    await shop.write(
        "setup/design", {"color.team": "var(--color-clay)", "color.clay": "#a53", "radius.sm": "9px"}
    )
    await merge(
        shop, "elements/badge", {"html": '<b>{{t "hello"}}</b>', "css": "b { color: var(--color-team) }"}
    )
    await merge(shop, "elements/unused", {"html": "<hr>"})
    await write_template(shop, "general/pages/team", '{{element "badge"}}')
    await shop.write("en/pages/team", {"title": "Our team"})
    before = await shop.everything("prod")
    trial = await trial_of(shop, "en/pages/team")
    assert (trial["alsoPublishes"], trial["breaks"]) == ([], [])
    assert {"path": "elements/badge", "why": "“Our team” needs the element “badge”."} in trial["brings"]
    await publish(shop, "en/pages/team")
    assert "Salut" in (await shop.page("/fr/team")).text
    after = await shop.everything("prod")
    assert after.keys() - before.keys() == {
        "en/pages/team",
        "elements/badge",
        "templates/web/general/pages/team",
    }
    assert after["setup/translations"]["en"] == before["setup/translations"]["en"] | {"hello": "Hello"}
    design = before["setup/design"]
    assert after["setup/design"] == design | {
        "color": design["color"] | {"team": "var(--color-clay)", "clay": "#a53"}
    }
    await publish(shop)
    assert await shop.everything("prod") == await shop.everything()


async def test_an_entry_brings_its_field_its_category_and_its_word(shop):
    await add_field(
        shop, "schemas/products", {"key": "glaze", "kind": "text"}, {"key": "clay", "kind": "text"}
    )
    rows = (await shop.values("setup/data"))["collections"]
    place = [row["key"] for row in rows].index("products")
    categories = [{"key": "mugs", "label": "Mugs"}, {"key": "jugs", "label": "Jugs"}]
    await shop.write(
        "setup/data", {f"collections.{place}.categories": categories, f"collections.{place}.route": "shop"}
    )
    await shop.write("setup/translations", {"en.size.huge": "Enormous", "en.size.tiny": "Tiny"})
    await shop.write(MUG, {"glaze": "Ash", "seo.category": "mugs", "variants.0.options.size": "huge"})
    await publish(shop, MUG)
    live = await shop.everything("prod")
    assert {"glaze", "clay"} & {field["key"] for field in live["schemas/products"]["fields"]} == {"glaze"}
    assert live["setup/data"]["collections"][place] == rows[place] | {"categories": categories[:1]}
    assert "tiny" not in live["setup/translations"]["en"]["size"]
    assert "Enormous" in (await shop.page("/products/morning-mug")).text


async def test_what_changes_other_pages_is_said_and_takes_the_review(shop):
    await add_field(shop, "elements/hero", {"key": "note", "kind": "text"})
    await merge(shop, "elements/hero", {"html": "<h1>{{heading}}</h1><p>{{note}}</p>"})
    hero = {"type": "element", "id": "hero", "data": {"heading": "Us", "note": "Since 1999"}}
    await shop.write(ABOUT, {"banner": hero})
    trial = await trial_of(shop, ABOUT)
    (also,) = trial["alsoPublishes"]
    assert also["path"] == "elements/hero"
    assert also["why"].endswith("needs the element “hero”. That also changes “Home”.")
    before = await shop.everything("prod")
    assert also["why"] in await shop.refused("conflict", "publishSite", {"paths": [ABOUT]})
    assert await shop.everything("prod") == before
    assert "elements/hero" in carried(await shop.ok("publishSite", {"reviewId": trial["reviewId"]}))


async def test_an_entry_that_is_referred_to_goes_only_when_reviewed(shop):
    article = "en/articles/finding-a-glaze"
    await shop.write("en/products/cup", {"title": "Cup"})
    await shop.write(article, {"product": "cup"})
    trial = await trial_of(shop, article)
    assert [each["path"] for each in trial["alsoPublishes"]] == ["en/products/cup"]
    assert (await trial_of(shop, article, "en/products/cup"))["alsoPublishes"] == []


async def test_a_pages_own_template_and_element_go_with_it(shop):
    await write_template(shop, "general/pages/home", "{{element hero}}<p>New</p>")
    await merge(shop, "elements/hero", {"css": "h1 { margin: 0 }"})
    assert carried(await publish(shop, "en/pages/home")) == [
        "elements/hero",
        "templates/web/general/pages/home",
    ]


def faults(answer):
    return {(each["check"], each["address"]) for each in answer["breaks"]}


async def test_a_review_names_what_would_break_and_not_what_is_broken(shop):
    old = "".join(f'<a href="/gone-{number}">Gone</a>' for number in range(12))
    await write_template(shop, "general/pages/about", f"{old}{{{{{{body}}}}}}")
    layout = (await shop.values("templates/web/layout"))["html"]
    await write_template(shop, "layout", layout.replace("</body>", '<a href="/lost">Lost</a></body>'))
    await publish(shop)
    await shop.write("en/pages/team", {"title": "Our team"})
    assert (await trial_of(shop, "en/pages/team"))["breaks"] == []
    body = {"type": "html", "value": '<p><a href="/team">Team</a><img src="/files/none.png" alt=""></p>'}
    await shop.write(ABOUT, {"body": body})
    trial = await trial_of(shop, ABOUT)
    assert faults(trial) == {("dead_link", "/about"), ("missing_image", "/about")}
    assert faults(await trial_of(shop)) == {("missing_image", "/about")}


async def test_a_removal_breaks_the_pages_that_use_it(shop):
    await shop.write(ABOUT, {"body": {"type": "html", "value": '<a href="/products/dune-vase">Vase</a>'}})
    await publish(shop)
    await shop.ok("deleteStoreDocument", {"path": "en/products/dune-vase"})
    await shop.ok("deleteStoreDocument", {"path": "files/table.svg"})
    assert faults(await trial_of(shop)) >= {("dead_link", "/about"), ("missing_image", "/")}


async def test_every_page_of_a_large_publish_can_be_checked(shop, monkeypatch):
    await merge(shop, "elements/loop", {"html": '{{element "loop"}}'})
    await write_template(shop, "articles", '{{element "loop"}}')
    await shop.write("setup/design", {"radius.sm": "9px"})
    trial = await trial_of(shop)
    assert trial["unchecked"] == "25 of the 28 pages that it may change have been checked."
    monkeypatch.setattr(dry_runs, "_CHECKED_AT_ONCE", 1)
    trial = await trial_of(shop)
    assert (trial["breaks"], "no page has been checked" in trial["unchecked"]) == ([], True)
    found = []
    cursor = trial["breaksCursor"]
    while cursor:
        page = await shop.ok("readReview", {"reviewId": trial["reviewId"], "breaks": True, "cursor": cursor})
        found += page["breaks"]
        cursor = page.get("cursor")
    assert {each["check"] for each in found} == {"template_error"}
    assert (sum(1 + each.get("morePages", 0) for each in found), page["checked"]) == (6, 28)
