"""The catalogue's answers equal those of a plain scan of the records, whatever was written before."""

import random
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from storewright.content.commerce.products import with_derived
from storewright.content.documents.paths import DocPath
from storewright.content.fields.listing import Question
from storewright.content.fields.selection import OPERATORS, RANGES, Selection
from storewright.core.catalogue import asking, bits, ordering
from storewright.core.catalogue.asking import ask
from storewright.core.catalogue.audiences import Editors, Visitors
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.commits.originals import as_read, entry_status
from storewright.core.documents.site_reader import StoreReader
from storewright.core.space import Space, View
from storewright.storage.records import Query, scan
from tests.support.install import running_install
from tests.support.scan import scanned

LONG = "A long story of green tea, " * 5
TITLES = [
    "Tea",
    "tea",
    "Green tea",
    "Théière",
    "The\u0301ie\u0300re",
    "Teapot, green",
    "東京都の緑茶",
    "京都",
    LONG,
]
TEXTS = ["a", "A", "b", "", "é", "e\u0301", "2026", "10 cups", "ชาเขียว", "유기농녹차", LONG, LONG + "!"]
TIMES = [
    *("2026-01-01", "2025-12-31", "2026-03-09", "2026-01-01T00:30", "2025-12-31T23:30:00Z"),
    *("2026-01-01T08:30:00+09:00", "2025-12-31T20:00:00-08:00", "2026-01-01 12:00"),
]
NUMBERS = [0, 1, 1.0, 2.5, 10, 12, -3, 2**53, 2**53 + 1]
SCALARS = [*TEXTS, *TIMES, *NUMBERS, True, False, None]
POOLS = {
    "title": [*TITLES, "green"],
    "vendor": TEXTS,
    "tags": [*TEXTS[:6], ["a"], [], None],
    "when": [*TIMES, "2026", "2026-01", "2025-12-3", None],
    "mixed": [*SCALARS, {"deep": 1}, [1]],
    "mixed.deep": SCALARS,
    "price": [*NUMBERS, None],
    "variants.price": NUMBERS,
    "variants.0.price": [*NUMBERS, None],
    "seo.category": ["hot", "cold", None],
    "status": ["published", "draft", "scheduled"],
    "slug": ["p1", "p2", "p3-x"],
    "body": ["green", "GREEN TEA", "<p>"],
}
QUERIES = [
    "tea",
    "green tea",
    "theiere",
    "te",
    "gre",
    "京都",
    "東京 緑茶",
    "都京",
    "เขียว",
    "녹차",
    'a" OR "b',
    "*",
]
NOWS = [datetime(2025, 12, 31, hour, tzinfo=UTC) for hour in (1, 16, 23)] + [datetime(2027, 1, 1, tzinfo=UTC)]
FIELDS = {"vendor": "text", "tags": "list", "when": "text"}
STEPS = [*["write"] * 4, "delete", "delete", "schema", "own schema", "zone", "locales", "undo", "publish"]


def a_product(chance, name):
    def some(pool, most):
        return chance.choices(pool, k=chance.randint(0, most))

    values = {
        "title": chance.choice(TITLES),
        "slug": f"{name}-x",
        "vendor": chance.choice(TEXTS),
        "tags": some(TEXTS, 3),
        "when": chance.choice(TIMES),
        "mixed": chance.choice(
            [*chance.sample(SCALARS, 3), some(SCALARS, 3), [[{"deep": 1}], {"deep": [2.5]}]]
        ),
        "variants": [{"sku": f"{name}-{n}", "price": each} for n, each in enumerate(some(NUMBERS[:6], 2))],
        "seo": {"category": chance.choice(["hot", "cold"])},
        "body": {"type": "html", "value": f"<p>{chance.choice(TITLES)} <b>{chance.choice(TEXTS)}</b></p>"},
    }
    schedule = chance.choice(
        [
            {},
            {},
            {"status": "published"},
            {"status": "draft"},
            {"status": "scheduled", "publishAt": chance.choice(TIMES[3:7])},
        ]
    )
    return {key: value for key, value in values.items() if chance.random() < 0.75} | schedule


def a_where(chance, depth=0):
    where = {}
    for key in chance.sample(sorted(POOLS), chance.choice([1, 1, 1, 2] if depth else [0, 1, 1, 1, 2])):
        where[key] = {}
        for operator in chance.sample(OPERATORS, chance.choice([1, 1, 1, 2])):
            pool = POOLS[key]
            if operator in RANGES:
                pool = [each for each in pool if isinstance(each, str | int | float)]
            where[key][operator] = chance.sample(pool, 2) if operator == "in" else chance.choice(pool)
    if depth < 2 and chance.random() < 0.2:
        where["@any"] = [a_where(chance, depth + 1) for _ in range(2)]
    return where


def a_question(chance):
    order = chance.choice([None, None, "title", "price", "when", "mixed", "vendor", "slug", "@updated", "no"])
    where = a_where(chance)
    if where and chance.random() < 0.3:
        order = next((key for key in where if "." not in key), order)
    return Question(
        Selection.parse(where, order and order + chance.choice(["", " desc"])),
        search=chance.choice(QUERIES) if chance.random() < 0.3 else None,
        limit=chance.randint(1, 6),
        facets=chance.sample(sorted(POOLS), chance.randint(0, 2)),
        without=chance.choice([None, None, "p1"]),
    )


def writing(path, values):
    return "/admin/create", {"path": path, "values": values, "whole": list(values)}


async def attempt(install, chance, step, changes):
    """Whether the step was taken. The store refuses some, such as deleting what is not there."""
    name = f"p{chance.randrange(20)}"
    path = f"{chance.choice(['en', 'fr'])}/products/{name}"
    fields = [{"key": key, "kind": kind, "general": chance.random() < 0.5} for key, kind in FIELDS.items()]
    zone = chance.choice(["UTC", "Asia/Tokyo", "America/Los_Angeles"])
    route, body = {
        "write": writing(path, a_product(chance, name)),
        "delete": ("/admin/delete", {"path": path}),
        "schema": writing("schemas/products", {"fields": fields}),
        "own schema": writing(f"schemas/general/products/{name}", {"fields": fields}),
        "zone": writing("setup/web", {"timeZone": zone}),
        "locales": writing("store/shop", {"locales": chance.choice([["en", "fr"], ["fr", "en"], ["en"]])}),
        "undo": ("/admin/tools/undoChange", {"args": {"changeId": chance.choice(changes[-3:])}}),
        "publish": ("/admin/tools/publishSite", {"args": {}}),
    }[step]
    response = await install.send("POST", route, {"storeId": install.store, **body})
    assert response.status_code < 500, response.text
    answer = response.json()
    if "changeId" in answer and step != "publish" and not answer.get("unchanged"):
        changes.append(answer["changeId"])
    return response.status_code == 200 and answer.get("ok", True)


async def stored_in(view, folder):
    return {
        each.key.id: each.data["values"]
        async for each in scan(view.documents, Query(view.space.folder(folder)))
    }


async def rows_for(view, locale, audience):
    """Each entry's folder and values, from the records."""
    folders = [f"{each}/products" for each in dict.fromkeys((await view.default_locale(), locale))]
    rows = {}
    for folder in folders if isinstance(audience, Visitors) or audience.with_originals else folders[-1:]:
        for name, values in (await stored_in(view, folder)).items():
            path = DocPath(folder, name)
            if isinstance(audience, Visitors):
                now = audience.now.astimezone(await view.time_zone())
                if entry := await StoreReader(view).entry(locale, "products", name, now):
                    rows[name] = (f"{entry.locale}/products", entry.values)
                continue
            rows.pop(name, None)
            status = await entry_status(view, path)
            if status == "deleted":
                if audience.with_originals:
                    continue
                status = None
            if audience.status in (None, status or values.get("status") or "published"):
                read = values if audience.stored else await as_read(view, path, values)
                rows[name] = (folder, with_derived(folder, read))
    return rows


async def check(install, chance, env):
    space = Space(install.store, env)
    records = View(install.backend.documents, space)
    catalogue = catalogue_of(await install.backend.catalogues.edition(space))
    zone = await records.time_zone()
    matched = 0
    for locale in await records.locales():
        folder = f"{locale}/products"
        status = chance.choice([None, *POOLS["status"]])
        others = [Editors(stored=True), Editors(with_originals=True, status=status)]
        for audience in (*map(Visitors, chance.sample(NOWS, 2)), Editors(), chance.choice(others)):
            rows = await rows_for(records, locale, audience)
            updated = {
                name: (await records.document(DocPath(row[0], name)))["updated"] for name, row in rows.items()
            }
            for question in (a_question(chance) for _ in range(6)):
                values = {name: row[1] for name, row in rows.items()}
                expected = scanned(folder, values, question, zone, updated)
                about = (env, folder, audience, question)
                answer = await ask(catalogue, folder, audience, question)
                assert (answer.total, answer.facets) == (len(expected.ids), expected.facets), about
                listed = list(answer.found)
                while len(answer.found) == question.limit:
                    following = replace(question, after=listed[-1].place, facets=())
                    answer = await ask(catalogue, folder, audience, following)
                    listed += answer.found
                assert [(each.folder, each.id) for each in listed] == [
                    (rows[name][0], name) for name in expected.ids
                ], about
                offset = chance.randint(0, len(listed))
                answer = await ask(catalogue, folder, audience, replace(question, offset=offset))
                assert answer.found == listed[offset : offset + question.limit], (offset, about)
                matched += len(listed)
    return matched


@pytest.mark.parametrize("seed", range(4))
async def test_answers_equal_a_plain_scan_after_any_writes_undos_and_publishes(tmp_path, monkeypatch, seed):
    if seed % 2:
        # A few entries then take the paths that thousands do.
        monkeypatch.setattr(bits, "_FEW", 2)
        monkeypatch.setattr(ordering, "_FEW_NAMES", 1)
        monkeypatch.setattr(asking, "_MILESTONE", 2)
    monkeypatch.setattr(ordering, "_COST_OF_READING", 50 if seed % 4 else 1)
    chance = random.Random(seed)
    async with running_install({"STOREWRIGHT_DATA": str(tmp_path)}, store="shop") as install:
        for number in range(16):
            for locale in chance.choice([["en"], ["en", "fr"], ["en", "fr"], ["fr"]]):
                await install.write(f"{locale}/products/p{number}", a_product(chance, f"p{number}"))
        changes = [(await install.write("en/products/p19", {"title": "Tea"}))["changeId"]]
        await install.ok("publishSite", {})
        taken = set()
        matched = 0
        for _ in range(8):
            for step in chance.sample(STEPS, 8):
                if await attempt(install, chance, step, changes):
                    taken.add(step)
            matched += await check(install, chance, chance.choice(["demo", "demo", "prod"]))
        assert taken == set(STEPS)
        assert matched > 500
