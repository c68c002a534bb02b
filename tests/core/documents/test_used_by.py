"""What uses a file, an element or an entry, as people and agents ask it."""

import random
import re
from urllib.parse import urljoin, urlsplit

import pytest

from tests.support.marks import on_both_back_ends

BRAND = {"key": "brand", "kind": "reference", "collection_ref": "brands"}


def linking(*addresses):
    links = "".join(f'<a href="{address}">Go</a>' for address in addresses)
    return {"type": "html", "value": f"<p>{links}</p>"}


async def used_by(install, path, limit=200, **options):
    found = []
    cursor = None
    while True:
        page = await install.api("/admin/used-by", path=path, cursor=cursor, limit=limit, **options)
        found += [user["path"] for user in page["usedBy"]]
        if not (cursor := page.get("cursor")):
            assert page["total"] == len(found)
            return found


async def replace(install, documents):
    """Writes whole documents, or with None deletes them, in one change."""
    writes = []
    for path, values in documents.items():
        stored = await install.send("POST", "/admin/read", {"storeId": install.store, "path": path})
        writes.append({"path": path, "rev": stored.json().get("rev", 0), "values": values})
    return await install.send("POST", "/admin/replace", {"storeId": install.store, "writes": writes})


async def test_every_way_of_linking_to_a_page_counts(store):
    await store.write("en/pages/team", {"title": "Team", "slug": "crew"})
    await store.write("en/pages/team", {"slug": "people", "body": linking("/people")})
    await store.write("fr/pages/team", {"title": "Équipe", "slug": "équipe"})
    links = {
        "plain": "/people",
        "decorated": "/people/?a=1&amp;b=2#ann",
        "former": "/crew",
        "translated": "/fr/%C3%A9quipe",
        "decomposed": "/fr/e\u0301quipe",
        "fallback": "/fr/people",
        "absolute": "https://PLAIN.localhost/people",
        "schemeless": "//plain.localhost/fr/équipe",
        "relative": "people",
    }
    others = ["https://elsewhere.test/people", "/people/ann", "/équipe", "#people", "mailto:people", "//[x"]
    for name, address in links.items():
        await store.write(f"en/pages/{name}", {"title": name, "body": linking(address)})
    await store.write("en/pages/other", {"title": "Not /people", "body": linking(*others)})
    await store.write("fr/notes/button", {"status": "draft", "rows": [{"url": "/people"}]})
    await store.write("setup/web", {"nav": {"team": {"page": "team"}}})
    await store.write("elements/by-id", {"html": '<a href="{{link "pages" "team"}}">Team</a>'})
    await store.write("elements/by-address", {"html": '<a href="{{link "/people"}}">Team</a>'})
    await store.write("elements/by-origin", {"html": '<a href="{{@site.url}}/people">Team</a>'})
    await store.write("elements/unrelated", {"html": "<p></p>", "sample": {"url": "/people"}})
    redirect = await store.ok("setRedirect", {"from": "/staff", "redirect": "/people"})

    expected = [f"en/pages/{name}" for name in links] + ["fr/notes/button", "setup/web", redirect["path"]]
    expected += ["elements/by-id", "elements/by-address", "elements/by-origin"]
    assert await used_by(store, "en/pages/team", limit=4) == sorted(expected)
    assert await used_by(store, "fr/pages/team") == sorted(expected)

    await store.write("en/pages/newcomer", {"title": "New", "slug": "crew"})
    assert await used_by(store, "en/pages/newcomer") == ["en/pages/former"]
    assert "en/pages/former" not in await used_by(store, "en/pages/team")


async def test_references_follow_the_fields_that_declare_them(store):
    await store.write("en/brands/acme", {"title": "Acme"})
    await store.write("en/notes/a", {"title": "A", "brand": "acme"})
    await store.write("en/notes/b", {"block": {"type": "element", "id": "logo", "data": {"brand": "acme"}}})
    assert await used_by(store, "en/brands/acme") == []
    await store.write("schemas/notes", {"fields": [BRAND, {"key": "block", "kind": "element"}]})
    await store.write("elements/logo", {"html": "{{brand}}", "fields": [BRAND]})
    assert await used_by(store, "en/brands/acme") == ["en/notes/a", "en/notes/b"]
    await store.write("schemas/general/notes/a", {"fields": [{"key": "brand", "kind": "text"}]})
    deleted = await store.ok("deleteStoreDocument", {"path": "en/brands/acme"})
    assert 'It removes the entry "brands/acme", which is in use by en/notes/b.' in deleted["warning"]


async def test_the_tool_gives_titles_and_says_when_there_is_no_such_thing(shop):
    found = await shop.ok("findUses", {"path": "files/shelves.svg"})
    assert found["usedBy"][0] == {
        "path": "en/pages/about",
        "title": (await shop.values("en/pages/about"))["title"],
    }
    missing = await shop.ok("findUses", {"path": "files/shelfs.svg"})
    assert (missing["total"], missing["note"]) == (0, "There is no files/shelfs.svg.")
    assert "Ask about a file" in await shop.refused("invalid", "findUses", {"path": "setup/web"})
    await shop.refused("invalid", "findUses", {"path": "files/mug.svg", "cursor": "nonsense"})


@pytest.mark.parametrize(
    "hiding", [{"status": "draft"}, {"status": "scheduled", "publishAt": "2999-01-01"}, None]
)
async def test_hiding_or_deleting_a_linked_page_warns_and_so_does_publishing_that(store, hiding):
    await store.write("en/pages/team", {"title": "Team", "slug": "people"})
    await store.write("fr/pages/team", {"title": "Équipe"})
    await store.write("en/pages/jobs", {"title": "Jobs", "body": linking("/people")})
    await store.ok("publishSite")
    sentence = "It removes the page pages/team, which is in use by en/pages/jobs."
    assert "in use" not in str(await store.write("fr/pages/team", {"status": "draft"}))
    if hiding:
        assert sentence in (await store.write("en/pages/team", hiding))["warning"]
        assert "in use" not in str(await store.write("en/pages/team", {"title": "Soon"}))
    else:
        assert sentence in (await store.ok("deleteStoreDocument", {"path": "en/pages/team"}))["warning"]
    for is_dry in (True, False):
        assert sentence in (await store.ok("publishSite", {"dryRun": is_dry}))["warning"]


async def test_a_page_goes_without_a_word_with_its_links_or_for_another_at_its_address(store):
    page = {"title": "Team", "slug": "people"}
    jobs = {"title": "Jobs", "body": linking("/people")}
    for change in ({"en/pages/jobs": {"title": "Jobs"}}, {"en/pages/staff": page}):
        await replace(store, {"en/pages/team": page, "en/pages/jobs": jobs})
        answer = await replace(store, {"en/pages/team": None, **change})
        assert (answer.status_code, "in use" in answer.text) == (200, False)


async def test_a_link_that_a_redirect_takes_over_is_no_reason_to_warn(store):
    await store.write("en/pages/team", {"title": "Team"})
    await store.write("en/pages/jobs", {"title": "Jobs", "body": linking("/team", "/fr/team")})
    await store.ok("publishSite")
    await store.ok("deleteStoreDocument", {"path": "en/pages/team"})
    await store.ok("setRedirect", {"from": "/team", "redirect": "/jobs"})
    for is_dry in (True, False):
        assert "warning" not in await store.ok("publishSite", {"dryRun": is_dry})


ENTRIES = [f"{collection}/{name}" for collection in ("pages", "brands") for name in "abc"]
SLUGS = ["a", "b", "c", "x", "y"]
FILES = ["one.svg", "two.svg"]
ELEMENTS = ["card", "logo"]
FOLDERS = ("pages", "brands")


def some_link(rng):
    address = rng.choice(["", "/fr"]) + rng.choice(["", "/brands", "/makers"]) + f"/{rng.choice(SLUGS)}"
    spellings = [
        address,
        f"{address}/#top",
        f"https://plain.localhost{address}",
        f"https://far.test{address}",
    ]
    return rng.choice([*spellings, f"..{address}"])


def some_write(rng):
    fields = rng.choice([[BRAND], [{"key": "brand", "kind": "text"}]])
    kind = rng.choice(["entry"] * 6 + ["deletion", "element", "schema"])
    if kind == "element":
        html = f'<a href="{some_link(rng)}"><img alt="" src="/files/{rng.choice(FILES)}"></a>'
        return {f"elements/{rng.choice(ELEMENTS)}": rng.choice([{"html": html, "fields": fields}, None])}
    if kind == "schema":
        return {
            f"schemas/{rng.choice(['brands', 'general/pages/a'])}": rng.choice([{"fields": fields}, None])
        }
    values = {
        "slug": rng.choice(SLUGS),
        "body": linking(some_link(rng), some_link(rng), some_link(rng)),
        "cover": {"src": f"/files/{rng.choice(FILES)}"},
        "brand": rng.choice("abc"),
        "block": {"type": "element", "id": rng.choice(ELEMENTS), "data": {"brand": rng.choice("abc")}},
    }
    kept = {"title": "T"} | {key: value for key, value in values.items() if rng.random() < 0.7}
    return {f"{rng.choice(['en', 'en', 'fr'])}/{rng.choice(ENTRIES)}": kept if kind == "entry" else None}


async def scanned(store, env):
    """Who uses what, from every document, with the site's own routing to say where each link leads."""
    documents = await store.everything(env, FOLDERS)
    (route,) = (row["route"] for row in documents["setup/data"]["collections"] if row["key"] == "brands")
    users = {path: set() for path in (*(f"files/{f}" for f in FILES), *(f"elements/{e}" for e in ELEMENTS))}
    users |= {f"en/{entry}": set() for entry in ENTRIES if f"en/{entry}" in documents}

    def note(used, user):
        if used in users and used[3:] != user[3:]:
            users[used].add(user)

    for path, values in documents.items():
        for name in FILES:
            if f"/files/{name}" in str(values):
                note(f"files/{name}", path)
        base = None
        if path[:3] in ("en/", "fr/"):
            locale, collection, name = path.split("/")
            segments = [locale != "en" and locale, collection != "pages" and route, values.get("slug", name)]
            base = "/" + "/".join(filter(None, segments))
            schema = documents.get(f"schemas/general/{collection}/{name}") or documents.get(
                f"schemas/{collection}"
            )
            if "brand" in values and BRAND in (schema or {}).get("fields", ()):
                note(f"en/brands/{values['brand']}", path)
        if block := values.get("block"):
            note(f"elements/{block['id']}", path)
            if BRAND in documents.get(f"elements/{block['id']}", {}).get("fields", ()):
                note(f"en/brands/{block['data']['brand']}", path)
        for link in re.findall('href="(.*?)"', values.get("html") or values.get("body", {}).get("value", "")):
            if "far.test" not in link and (base or not link.startswith("..")):
                address = urlsplit(urljoin(base or "/", link)).path
                answers = (await store.ok("resolveAddress", {"address": address}, env=env))["locales"]
                if shown := answers["fr" if address.startswith("/fr/") else "en"].get("path"):
                    note(f"en{shown[2:]}", path)
    return {path: sorted(found) for path, found in users.items()}


@on_both_back_ends
@pytest.mark.parametrize("seed", range(2))
async def test_the_answer_equals_a_plain_scan_after_any_writes_undos_and_publishes(store, seed):
    rng = random.Random(seed)
    await store.ok("registerCollection", {"key": "brands", "route": "brands"})
    await store.ok("publishSite")
    changes = []
    compared = 0
    for step in range(1, 61):
        action = rng.choice(["write"] * 9 + ["undo", "undo", "publish", "route"])
        if action == "write":
            answer = (await replace(store, some_write(rng))).json()
        elif action == "undo" and changes:
            answer = await store.tool("undoChange", {"changeId": rng.choice(changes[-6:])})
        elif action == "route":
            route = rng.choice(["brands", "makers"])
            answer = await store.tool("registerCollection", {"key": "brands", "route": route})
        else:
            answer = await store.tool("publishSite")
        changes += filter(None, [answer.get("changeId")])
        for env in ("demo", "prod") if step % 15 == 0 else ():
            expected = await scanned(store, env)
            assert {path: await used_by(store, path, 3, env=env) for path in expected} == expected
            compared += sum(len(users) for path, users in expected.items() if path.startswith("en/"))
    assert compared > 10
