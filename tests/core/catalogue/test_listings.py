"""Filters, totals, facet counts and search, as tools, templates and services ask for them."""

import asyncio
import threading
from collections import defaultdict

from storewright.core.catalogue import asking
from storewright.core.catalogue.handle import Catalogue
from tests.support.services import evaluated

TEAS = {
    "assam": {"title": "Assam", "vendor": "Acme", "tags": ["black", "sale"], "n": 5},
    "matcha": {"title": "Matcha", "vendor": "Zeta", "tags": ["green"], "n": 30, "slug": "powder"},
    "sencha": {"title": "Sencha", "vendor": "Acme", "tags": ["green", "sale"], "n": 12},
    "hidden": {"title": "Hidden", "vendor": "Acme", "tags": ["green"], "n": 1, "status": "draft"},
}


async def fill(store, documents, folder="en/notes"):
    writes = [{"path": f"{folder}/{name}", "rev": 0, "values": values} for name, values in documents.items()]
    for start in range(0, len(writes), 100):
        await store.api("/admin/replace", writes=writes[start : start + 100])


def ids(rows):
    return [row["path"].rpartition("/")[2] for row in rows]


async def listed(store, where):
    return ids((await store.ok("listStoreCollection", {"path": "en/notes", "where": where}))["documents"])


async def found(store, query, **more):
    return ids((await store.ok("searchStore", {"query": query, **more}))["results"])


async def publish_home(store, html):
    await store.ok("writeWebTemplate", {"schemaId": "general/pages/home", "html": f"<p>[{html}]</p>"})
    await store.ok("publishSite")


async def shown(store, address="/"):
    return (await store.page(address)).text.partition("<p>[")[2].partition("]</p>")[0]


async def test_a_list_has_alternatives_a_total_and_facet_counts(store):
    await fill(store, TEAS)
    assert await listed(store, {"tags": {"in": ["black", "white"]}}) == ["assam"]
    either = {"@any": [{"vendor": "Zeta"}, {"tags": {"contains": "sale"}, "n": {"<": 10}}]}
    assert await listed(store, either) == ["assam", "matcha"]
    asked = {"path": "en/notes", "where": {"n": {"<": 20}}, "facets": ["tags", "status"], "limit": 1}
    page = await store.ok("listStoreCollection", asked)
    assert (page["total"], len(page["documents"])) == (3, 1)
    counts = {key: [(each["value"], each["count"]) for each in rows] for key, rows in page["facets"].items()}
    assert counts == {
        "tags": [("green", 2), ("sale", 2), ("black", 1)],
        "status": [("published", 2), ("draft", 1)],
    }
    for where, said in (({"@any": []}, "takes a list"), ({"@any": [{"vendr": "Acme"}]}, '"vendor"')):
        assert said in await store.refused(
            "invalid", "listStoreCollection", {"path": "en/notes", "where": where}
        )


async def test_facet_counts_push_no_document_out_of_a_page(store):
    notes = {
        f"n{n:03}": {"title": "Tea", "text": "leaf " * 150, "code": f"{n:070}", "link": f"{n:400}"}
        for n in range(200)
    }
    await fill(store, notes | {"large": {"title": "Tea", "text": "leaf " * 10_000}})
    asked = {"path": "en/notes", "facets": ["code", "link", "title"], "limit": 200}
    pages = [await store.ok("listStoreCollection", asked)]
    while "cursor" in pages[-1]:
        pages.append(await store.ok("listStoreCollection", asked | {"cursor": pages[-1]["cursor"]}))
    assert [name for page in pages for name in ids(page["documents"])] == ["large", *notes]
    assert pages[0]["documents"][0]["omitted"] == ["text"]
    for page in pages:
        assert page["facets"]["title"] == [{"value": "Tea", "count": 201}]
        assert len(page["facets"]["code"]) == 200
        assert 20 < len(page["facets"]["link"]) < 200
        assert "commonest values of link fit" in page["warning"]


async def test_a_key_of_any_length_pushes_no_document_out_of_a_page(store):
    await fill(store, {"a": {"text": "leaf " * 9000}, "b": {"k" * 30_000: 1}})
    page = await store.ok(
        "listStoreCollection", {"path": "en/notes", "orderBy": "weight", "fields": ["text"]}
    )
    assert ids(page["documents"]) == ["a", "b"]


async def test_a_misspelt_key_is_named_in_facets_and_in_a_search_of_every_folder(store):
    await fill(store, TEAS)
    page = await store.ok("listStoreCollection", {"path": "en/notes", "facets": ["vendr"], "fields": ["nn"]})
    assert 'Did you mean "vendor"' in page["warning"]
    assert "Nothing here has nn" in page["warning"]
    none_left = {"path": "en/notes", "facets": ["vendor"], "where": {"n": 0}}
    assert "warning" not in await store.ok("listStoreCollection", none_left)
    for within in ({}, {"path": "en"}):
        asked = {"query": "assam", "where": {"vendr": "Acme"}, **within}
        assert 'Did you mean "vendor"' in await store.refused("invalid", "searchStore", asked)
    await fill(store, {"mug": {"title": "Mug"}}, "en/things")
    assert await found(store, "mug", where={"vendor": "Acme"}) == []
    await store.ok("registerCollection", {"key": "notes", "label": "Notes"})
    html = '{{#each (facets "notes" "vendr")}}{{value}}{{/each}}'
    await store.ok("writeWebTemplate", {"schemaId": "general/pages/home", "html": html})
    assert 'Did you mean "vendor"' in str((await store.ok("renderPage", {"address": "/"}))["findings"])


async def test_no_connection_serves_both_the_event_loop_and_a_worker(store, monkeypatch):
    threads = defaultdict(set)
    connected = Catalogue._connected

    def traced(catalogue):
        db = connected(catalogue)
        name = object()
        db.set_trace_callback(lambda _: threads[name].add(threading.current_thread() is loop_thread))
        return db

    loop_thread = threading.current_thread()
    monkeypatch.setattr(Catalogue, "_connected", traced)
    await fill(store, TEAS)
    assert await listed(store, {"tags.0": "black"}) == ["assam"]
    assert await found(store, "matcha") == ["matcha"]
    await store.ok("findUses", {"path": "en/notes/assam"})
    assert set(map(frozenset, threads.values())) == {frozenset([True]), frozenset([False])}


async def test_a_slug_that_is_the_id_is_found(store):
    await fill(store, TEAS)
    assert await listed(store, {"slug": {"in": ["assam", "matcha", "powder"]}}) == ["assam", "matcha"]
    assert await listed(store, {"slug": "matcha"}) == []


async def test_a_cursor_stays_right_while_others_write(store):
    await fill(store, {f"n{n}": {"title": "Tea", "n": n} for n in range(1, 7)})
    asked = [
        ("listStoreCollection", {"path": "en/notes", "orderBy": "n", "limit": 3}, "documents"),
        ("searchStore", {"query": "tea", "limit": 3}, "results"),
    ]
    first = [await store.ok(tool, args) for tool, args, _ in asked]
    await store.api("/admin/delete", path="en/notes/n3")
    await fill(store, {"n0": {"title": "Tea", "n": 0}, "a0": {"title": "Tea", "n": 0}})
    for page, (tool, args, key) in zip(first, asked, strict=True):
        rest = await store.ok(tool, args | {"cursor": page["cursor"]})
        assert (ids(rest[key]), rest["total"], rest.get("cursor")) == (["n4", "n5", "n6"], 7, None)


async def test_search_ranks_titles_first_and_pages_across_folders(store):
    ranked = [
        ("fr/notes/e", {"title": "Green Téa"}),
        ("en/notes/d", {"title": "Our green tea bags"}),
        ("en/team/c", {"title": "Teapot, greenish"}),
        ("en/notes/b", {"title": "Tea", "text": "It is green."}),
        ("en/notes/z", {"title": "Sencha", "text": "A green tea."}),
        ("en/notes/a", {"title": "Cups", "text": "For tea, in green.", "n": 1}),
        ("en/team/a", {"title": "Mugs", "text": "For tea, in green."}),
    ]
    for path, values in [*ranked, ("en/notes/no", {"title": "Green steam"})]:
        await store.write(path, values)
    paths = []
    page = {"cursor": None}
    while "cursor" in page:
        page = await store.ok("searchStore", {"query": "green tea", "limit": 2, "cursor": page["cursor"]})
        assert page["total"] == 7
        paths += [each["path"] for each in page["results"]]
    assert paths == [path for path, _ in ranked]
    assert await found(store, "green tea", path="en/notes", where={"n": 1}) == ["a"]


async def test_unspaced_scripts_match_as_phrases(store):
    # The text, a part of it, and the same characters in another order or across a gap.
    cases = {
        "zh": ("我们的绿茶来自杭州。西湖", "绿茶", "州西"),
        "ja": ("東京都のガラス工房iPhone", "ｶﾞﾗｽ ipho", "カラス"),
        "ko": ("유기농녹차를 팝니다", "녹차", "차녹"),
        "th": ("ร้านชา\u200bเขียวอร่อย", "ชาเขียว", "เขียวชา"),
        "lo": ("ຮ້ານຊາຂຽວແຊບ", "ຊາຂຽວ", "ຂຽວຊາ"),
        "km": ("ហាងតែបៃតងឆ្ងាញ់", "តែបៃតង", "បៃតងតែ"),
        "my": ("လက်ဖက်ရည်ဆိုင်", "ရည်ဆိုင်", "ဆိုင်ရည်"),
        "hi": ("हरी चाय की दुकान", "चाय", "चुय"),
    }
    await fill(store, {name: {"text": text} for name, (text, _, _) in cases.items()})
    for name, (text, part, scrambled) in cases.items():
        (hit,) = (await store.ok("searchStore", {"query": part}))["results"]
        assert (hit["path"], hit["excerpt"]) == (f"en/notes/{name}", text)
        assert await found(store, scrambled) == [], name


async def test_a_word_is_found_as_people_type_it(store):
    written = {
        "coeur": "Cœur",
        "lodz": "Łódź",
        "soren": "Søren",
        "dong": "Đồng",
        "kirmizi": "K\u0131rm\u0131z\u0131",
        "كتاب": "كِتَاب",
        "שלום": "שָׁלוֹם",
    }
    await fill(store, {f"n{n}": {"title": title} for n, title in enumerate(written.values())})
    for n, spellings in enumerate(written.items()):
        for query in spellings:
            assert await found(store, query) == [f"n{n}"], query


async def test_search_leaves_out_what_nobody_wrote(store):
    noted = {
        "importedFrom": "shopify:assam",
        "authorUserId": "shopkeeper",
        "data": {"@type": "ShoppingCenter"},
    }
    await fill(store, {"assam": {"title": "Assam", **noted}, "visit": {"title": "Our shop"}})
    assert await found(store, "shop") == ["visit"]


async def test_a_query_is_never_syntax(store):
    await fill(store, {"a": {"title": "Tea or coffee", "text": "not near the title"}, "b": {"title": "Tea"}})
    for query in (
        'tea" OR "coffee',
        "tea NOT coffee",
        "title: coffee",
        "NEAR(tea coffee)",
        "^coffee* \x00",
    ):
        assert await found(store, query) == ["a"], query
    assert "no words" in await store.refused("invalid", "searchStore", {"query": '"*" ¦'})


async def test_a_search_of_one_document_names_its_folder(store):
    for path, folder in (("en/pages/home", "en/pages"), ("setup/web", "setup")):
        said = await store.refused("invalid", "searchStore", {"query": "tea", "path": path})
        assert said.endswith(
            f'is one document, and a search takes a folder. Read it, or search its folder, "{folder}".'
        )


async def test_values_that_the_index_cannot_hold_are_still_found(store):
    odd = {"deep": {"n": 9, "k" * 300: 1, "a.b": 2, "7": 3}, "text": "a\x00b", "": 1}
    await fill(store, {"odd": odd, "plain": {"deep": {"n": 1}, "text": "a"}})
    for where in (
        {"deep.n": {">": 5}},
        {"deep." + "k" * 300: 1},
        {"deep.7": 3},
        {"text": {">": "a"}},
        {"": 1},
    ):
        assert await listed(store, where) == ["odd"], where


async def test_a_template_counts_searches_and_offers_alternatives(store):
    await fill(store, TEAS)
    await fill(store, {"matcha": {**TEAS["matcha"], "title": "Poudre", "vendor": "Acme"}}, "fr/notes")
    parts = (
        '{{count "notes" (where "vendor" "Acme")}}',
        '{{#each (facets "notes" "tags" (where "n" ">" 5))}}{{value}}={{count}};{{/each}}',
        '{{#list "notes" (where "tags" "in" "black" "white")}}{{@id}}{{/list}}',
        '{{#list "notes" (any (where "n" 5) (all (where "n" ">" 9) (where "n" "<" 13)))}}{{@id}};{{/list}}',
        '{{#list "notes" search="poud"}}{{title}}{{else}}none{{/list}}',
        '{{#list "notes" search=nothing limit=1 except="assam"}}{{@id}}/{{@total}}{{/list}}',
    )
    await publish_home(store, " ".join(parts))
    assert await shown(store) == "2 green=2;sale=1; assam assam;sencha; none matcha/2"
    assert await shown(store, "/fr") == "3 green=2;sale=1; assam assam;sencha; Poudre matcha/2"


async def test_a_listing_pages_to_its_end(store, monkeypatch):
    monkeypatch.setattr(asking, "_MILESTONE", 20)
    await fill(store, {f"n{n:03}": {"n": n // 2} for n in range(101)})
    listing = '{{#list "notes" order="n desc" limit=2 paged=true}}{{@id}} {{/list}}'
    await publish_home(
        store,
        listing + "{{@paging.page}}/{{@paging.pages}} {{@paging.total}} {{#if @paging.next}}more{{/if}}",
    )
    assert await shown(store, "/?page=50") == "n002 n001 50/51 101 more"
    assert await shown(store, "/?page=51") == "n000 51/51 101 "
    for page in (52, 999_999_999):
        assert (await store.page(f"/?page={page}")).status_code == 404


async def test_a_service_pages_searches_and_counts(store):
    await fill(store, TEAS)
    asking_all = """Promise.all([
        env.content.list("en/notes", { orderBy: "n", offset: 1 }).then((all) => all.map(({ id }) => id)),
        env.content.list("en/notes", { search: "sen" }).then((all) => all.map(({ id }) => id)),
        env.content.count("en/notes", { where: { tags: { contains: "green" } }, facets: ["vendor"] }),
    ])"""
    vendors = [{"value": "Acme", "count": 1}, {"value": "Zeta", "count": 1}]
    expected = [["sencha", "matcha"], ["sencha"], {"total": 2, "facets": {"vendor": vendors}}]
    assert await evaluated(store, asking_all) == expected


async def test_a_slow_question_holds_up_no_other_store(store, monkeypatch):
    await fill(store, TEAS)
    await store.api("/project/stores/create", storeId="other")
    started = threading.Event()
    released = threading.Event()
    matching = asking.matching

    def slowly(folder, filters, among):
        if folder.name == "en/notes":
            started.set()
            assert released.wait(30)
        return matching(folder, filters, among)

    monkeypatch.setattr(asking, "matching", slowly)
    # More than there are worker threads.
    slow = asyncio.gather(*(store.api("/admin/list", path="en/notes", limit=n + 1) for n in range(40)))
    try:
        assert await asyncio.to_thread(started.wait, 30)
        assert (await store.api("/admin/list", storeId="other", path="en/pages"))["total"] == 1
        assert not slow.done()
    finally:
        released.set()
    assert {page["total"] for page in await slow} == {4}
