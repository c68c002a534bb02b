import random
from copy import deepcopy

import pytest

from storewright.content.comparison.plain_text import in_plain_text
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.core.commits import unpublished
from storewright.core.comparison import reader, source
from storewright.core.journal import records
from storewright.core.publishing import dry_runs
from storewright.jsontext import same, size_of
from tests.support.bulk import counted_reads
from tests.support.comparison import differences_of, entries, headlines, lines, pages, rebuilt
from tests.support.marks import on_both_back_ends

pytestmark = pytest.mark.anyio


@pytest.fixture(params=["compared on request", "from stored gists"])
def either_index(request, monkeypatch):
    if request.param == "from stored gists":
        monkeypatch.setattr(source, "COMPARED_ON_REQUEST", 0)


async def said(shop, path, **of):
    return [
        in_plain_text(each) for found in (await differences_of(shop, path, **of)).values() for each in found
    ]


async def products(shop, count, price_of, locale="en", **options):
    for start in range(0, count, 50):
        updates = [
            {
                "path": f"{locale}/products/p{number}",
                "values": {
                    "title": f"Pot {number}",
                    "variants": [{"sku": f"P{number}", "price": price_of(number)}],
                },
            }
            for number in range(start, min(count, start + 50))
        ]
        await shop.ok("updateStoreDocuments", {"updates": updates}, **options)


async def test_entries_fields_and_languages_have_their_names(shop):
    await shop.write("en/pages/team", {"title": "Our team"})
    await shop.write("fr/pages/team", {"title": "Notre équipe"})
    await shop.write("fr/pages/home", {"hero.data.heading": "Fait à la main"})
    await shop.write("en/products/morning-mug", {"variants.1.price": 31.9})
    await shop.ok("deleteStoreDocument", {"path": "en/articles/finding-a-glaze"})
    found = await headlines(shop)
    assert found[:2] == ["New page: Our team", "Home (French): heading changed"]
    assert found[2].startswith("Deleted article: ")
    assert found[3:] == ["Morning mug: price up 10%"]
    assert await said(shop, "en/products/morning-mug") == ["Variants › large › Price: €29.00 → €31.90"] * 2
    summary = (await shop.ok("publishSite", {"dryRun": True}))["summary"]
    assert summary == f"{'; '.join(found[:3])}; and 1 more change."


async def test_words_added_late_in_a_long_body_are_shown_with_their_surroundings(shop):
    body = "".join(f"<p>Paragraph {number} is about clay.</p>" for number in range(200))
    await shop.write("en/pages/about", {"body": {"type": "html", "value": body}})
    edited = body.replace("190 is about clay.", "190 is about clay. FREE SHIPPING ON EVERYTHING")
    change = await shop.write("en/pages/about", {"body": {"type": "html", "value": edited}})
    (text,) = await said(shop, "en/pages/about", changeId=change["changeId"])
    assert "190 is about clay.[+ FREE SHIPPING ON EVERYTHING+]" in text
    assert len(text) < 200
    whole = await said(shop, "en/pages/about", changeId=change["changeId"], whole=True)
    assert "Paragraph 0 " in whole[0]
    assert "Paragraph 199 " in whole[-1]


async def test_settings_and_structure_read_as_an_owner_knows_them(shop):
    await shop.write("setup/commerce", {"shipping.freeFrom": 80})
    await shop.write("setup/design", {"font.heading": "Lora, serif", "color.primary.light": "#112233"})
    await shop.write("setup/web", {"nav.start": {"page": "home", "label": {"fr": "Début"}}})
    await shop.write("setup/translations", {"fr.skip": "Passer"})
    await shop.ok("setRedirect", {"from": "/old", "redirect": "/about"})
    fields = (await shop.values("schemas/products"))["fields"]
    guide = {"key": "guide", "kind": "reference", "collection_ref": "articles", "label": "Care guide"}
    await shop.ok("writeSchema", {"id": "products", "fields": [*fields, guide]})
    await shop.write("en/products/dune-vase", {"guide": "caring-for-stoneware"})
    await shop.write("setup/web", {"timeZone": "Europe/Paris"})
    await shop.write("en/pages/about", {"status": "scheduled", "publishAt": "2031-03-01T09:00:00Z"})
    found = await headlines(shop)
    assert "Shop settings: shipping changed" in found
    assert "Products (set of fields): field “Care guide” added" in found
    assert "Fixed wording: French texts changed" in found
    assert "New redirect: /old" in found
    assert await said(shop, "setup/commerce") == ["Shipping › Free from: €100.00 → €80.00"]
    assert "Care guide: added Caring for stoneware" in await said(shop, "en/products/dune-vase")
    assert "Goes live on: added 1 March 2031 at 10:00" in await said(shop, "en/pages/about")
    assert "Menu › Start › Page: added Home" in await said(shop, "setup/web")
    design = (await differences_of(shop, "setup/design"))["setup/design"]
    by_label = {" › ".join(each["labels"]): each["after"] for each in design}
    assert by_label["Fonts › Heading"] == {"text": "Lora, serif"}
    assert by_label["Colours › Links and buttons › Light mode"]["color"] == "#112233"


async def test_code_is_compared_by_lines_with_the_pages_that_it_affects(shop):
    css = (await shop.values("elements/hero"))["css"]
    await shop.write("elements/hero", {"css": css + ".hero { margin: 0 }\n"})
    await shop.ok("writeStoreFile", {"path": "files/extra.css", "content": "a { color: red }\n"})
    await shop.ok("publishSite", {"paths": ["files/extra.css"]})
    await shop.ok("writeStoreFile", {"path": "files/extra.css", "content": "a { color: blue }\n"})
    entry = await shop.ok("readReview", {"path": "elements/hero"})
    assert entry["documents"][0]["differences"][0].endswith(".hero { margin: 0 }")
    assert entry["affects"] == "It affects Home and Accueil (French)."
    assert (await said(shop, "files/extra.css"))[
        1
    ] == "Contents, line 1:\n- a { color: red }\n+ a { color: blue }"


@on_both_back_ends
async def test_a_group_says_its_range_and_opens_into_all_of_its_entries(shop, either_index):
    await products(shop, 102, lambda number: 100)
    await products(shop, 5, lambda number: 100, "fr")
    await shop.ok("publishSite")
    # In two steps, of which the review must count the sum, once.
    await products(shop, 102, lambda number: 50, changeId="rise")
    await products(shop, 102, lambda number: 110 + number % 3, changeId="rise")
    for of in ({}, {"changeId": "rise"}):
        review = await shop.api("/project/review", **of)
        assert (review["summary"], review["total"]) == ("102 products: prices up 10 to 12%.", 107)
        inside = await lines(shop, "/group", group=review["lines"][0]["group"], **of)
        assert sorted(line["headline"] for line in inside) == sorted(
            f"Pot {number}: price up {10 + number % 3}%" for number in range(102)
        )
    assert (await shop.ok("listChanges", {"changeId": "rise"}))["summary"] == review["summary"]


async def test_a_dry_run_pages_to_its_end_and_its_first_page_knows_every_conflict(shop, monkeypatch):
    monkeypatch.setattr(dry_runs, "_STAGED_WHOLE", 150)
    await products(shop, 250, lambda number: 10)
    await shop.ok("publishSite")
    await products(shop, 250, lambda number: 11)
    await shop.write("en/products/p99", {"variants.0.price": 12}, env="prod")
    answers = [await shop.ok("publishSite", {"dryRun": True})]
    while cursor := answers[-1].get("cursor"):
        answers.append(await shop.ok("publishSite", {"dryRun": True, "cursor": cursor}))
    listed = [each["path"] for answer in answers for each in answer["changes"]]
    assert sorted(listed) == sorted(f"en/products/p{number}" for number in range(250) if number != 99)
    assert [answer["total"] for answer in answers] == [249] * 3
    assert [each["path"] for each in answers[0]["conflicts"]] == ["en/products/p99"]
    await shop.refused("invalid", "publishSite", {"cursor": answers[0]["cursor"]})


async def test_a_first_page_reads_no_more_of_a_larger_review(shop, monkeypatch):
    monkeypatch.setattr(dry_runs, "_STAGED_WHOLE", 150)
    counts = []
    for count in (210, 420):
        await products(shop, count, lambda number: 10, changeId=f"made-{count}")
        with counted_reads() as read:
            await shop.ok("publishSite", {"dryRun": True})
            await shop.api("/project/review", changeId=f"made-{count}")
        counts.append(len(read))
    assert counts[1] <= counts[0]


async def test_a_partial_review_shows_only_what_that_publish_carries(shop):
    await shop.write("en/products/morning-mug", {"featured": False})
    await shop.write("fr/products/morning-mug", {"summary": "Brouillon"})
    await shop.write("en/pages/about", {"title": "Us"})
    chosen = {"paths": ["en/products/morning-mug"]}
    assert await headlines(shop, **chosen) == ["Morning mug: show on the front page changed"]
    assert await said(shop, "en/products/morning-mug", **chosen) == ["Show on the front page: Yes → No"] * 2


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("", {"cursor": "nonsense"}, 400),
        ("", {"changeId": "none"}, 404),
        ("", {"changeId": "one", "paths": ["setup/web"]}, 400),
        ("", {"rehearsalId": "r" * 20}, 404),
        ("/group", {"group": "\ud800"}, 400),
        ("/entry", {"path": "setup/web"}, 404),
        ("/entry", {"path": "/"}, 404),
        ("/pages", {"path": "customers/orders/1"}, 404),
    ],
)
async def test_a_wrong_question_is_refused(shop, route, body, status):
    response = await shop.send("POST", f"/project/review{route}", {"storeId": shop.store, **body})
    assert response.status_code == status


def mutated(value, dice):
    if isinstance(value, dict):
        kept = {key: each for key, each in value.items() if key in ("type", "value") or dice.random() > 0.1}
        changed = {key: each if key == "type" else mutated(each, dice) for key, each in kept.items()}
        return changed | ({f"k{dice.randrange(40)}": invented(dice)} if dice.random() < 0.3 else {})
    if isinstance(value, list):
        items = [mutated(each, dice) for each in value if dice.random() > 0.15]
        items += [invented(dice) for _ in range(dice.randrange(3))]
        return dice.sample(items, len(items)) if dice.random() < 0.3 else items
    if dice.random() < 0.6:
        return value
    if not isinstance(value, str):
        return invented(dice)
    return (
        " ".join(word if dice.random() > 0.03 else f"茶{dice.randrange(9)}" for word in value.split(" "))
        + " "
    )


def invented(dice):
    text = " ".join(f"word{dice.randrange(50)}" for _ in range(dice.choice([1, 3, 400])))
    rich = {"type": "html", "value": f"<p>{text}</p>"}
    return dice.choice([text, dice.randrange(9), True, None, [text, 1], {"name": text, "inner": [{}]}, rich])


@pytest.mark.parametrize("seed", [1, 2])
async def test_every_difference_is_reachable(store, either_index, monkeypatch, seed):
    for name, size in (("_LINES_A_PAGE", 3), ("_ENTRIES_A_PAGE", 3), ("_DIFFERENCES_BYTES", 6000)):
        monkeypatch.setattr(reader, name, size)
    dice = random.Random(seed)
    paths = [f"{locale}/notes/n{number}" for locale in ("en", "fr") for number in range(12)]

    async def replace(path, values, **options):
        found = await store.send("POST", "/admin/read", {"storeId": store.store, "path": path})
        write = {"path": path, "rev": found.json().get("rev", 0), "values": values}
        await store.api("/admin/replace", writes=[write], **options)

    for path in dice.sample(paths, 18):
        await replace(path, {"title": path, "data": [invented(dice) for _ in range(4)]})
    await store.ok("publishSite")
    before = await store.everything(collections=["notes"])
    for path in dice.choices(paths, k=30):
        if (values := await store.values(path)) and dice.random() < 0.15:
            await store.ok("deleteStoreDocument", {"path": path}, changeId="edits")
        else:
            edited = mutated(deepcopy(values or {"data": [invented(dice)]}), dice)
            await replace(path, edited | {"title": path}, changeId="edits")
    after = await store.everything(collections=["notes"])

    for of in ({}, {"changeId": "edits"}):
        found = {}
        for entry in await entries(store, **of):
            found |= await differences_of(store, entry["path"], **of)
        for path in paths:
            old, new = (without_node_ids(side.get(path, {})) for side in (before, after))
            assert same(rebuilt(old, found.get(path, [])), new), path
        async for page in pages(store, "/entry", path=next(iter(found)), **of):
            assert size_of(page) < 8000


async def test_a_purge_leaves_nothing_in_reviews_or_in_what_a_card_kept(store):
    made = await store.write("en/notes/secret", {"title": "Hush"})
    gate = {"rehearsal": True, "keepAs": "r" * 20}
    write = {"path": "en/notes/secret", "rev": 1, "values": {"title": "Hush hush"}}
    await store.api("/admin/replace", writes=[write], gate=gate)
    assert await headlines(store, rehearsalId="r" * 20) == ["Hush hush (English): title changed"]
    await store.ok("deleteStoreDocument", {"path": "en/notes/secret"})
    asked = await store.api("/project/deleted/purge", path="en/notes/secret", dryRun=True)
    await store.api("/project/deleted/purge", path="en/notes/secret", confirmation=asked["confirmation"])
    assert await headlines(store, changeId=made["changeId"]) == ["Purged note: Secret"]
    response = await store.send("POST", "/project/review", {"storeId": store.store, "rehearsalId": "r" * 20})
    assert response.status_code == 404


async def test_records_that_have_no_gist_are_reviewed_all_the_same(shop, monkeypatch):
    monkeypatch.setattr(source, "COMPARED_ON_REQUEST", 0)
    with monkeypatch.context() as older:
        for module in (records, unpublished):
            older.setattr(module, "gist_fields", lambda *_: {})
        await products(shop, 3, lambda number: 10, changeId="made")
    await products(shop, 7, lambda number: 10, changeId="made")
    assert await headlines(shop) == await headlines(shop, changeId="made") == ["7 new products"]


async def test_a_change_that_others_interrupted_shows_only_its_own_steps(shop, either_index):
    for price in range(1, 5):
        await shop.write("setup/commerce", {"shipping.price": price}, changeId="ours")
        await shop.write("setup/commerce", {"tax.rate": price})
    assert await headlines(shop, changeId="ours") == ["Shop settings: shipping changed"]
    assert len(await said(shop, "setup/commerce", changeId="ours")) == 4
