"""checkSite, on a store with one of each fault."""

from storewright.content.documents.limits import MAX_RESULT_BYTES
from storewright.jsontext import size_of
from tests.support.marks import on_both_back_ends
from tests.support.reviews import plant, reported

SEO, JSONLD = {"key": "seo", "kind": "seo"}, {"key": "jsonld", "kind": "jsonld"}
COVER = {"src": "https://example.com/a.png"}


def page(title, /, **seo):
    description = f"What a visitor should know about {title[:30]}, said at a proper length."
    return {"title": title, "seo": {"description": description, **seo}}


PLANTED = {
    "setup/web": {"favicon": "/files/gone.png", "sitemap": {"collections": ["articles"]}},
    "setup/data": {"collections": [{"key": key, "route": key} for key in ("articles", "team")]},
    "schemas/pages": {"fields": [{"key": "body", "kind": "html"}, SEO]},
    "schemas/general/pages/own": {"fields": []},
    "schemas/articles": {"fields": [{"key": "photo", "kind": "image"}, SEO, JSONLD]},
    "schemas/team": {"fields": [SEO]},
    "schemas/notes": {"fields": []},
    "en/pages/home": page("Home"),
    "fr/pages/home": page("Home"),
    "en/pages/own": page("Own"),
    "fr/pages/bare": {
        "title": "Nu",
        "body": {"type": "html", "value": "<p>Caf&eacute; <b>n</b>oir</p>" * 60},
    },
    "en/pages/untitled": page(""),
    "en/pages/twin": page("Twin") | {"title": " HOME "},
    "en/pages/wordy": page("x" * 61),
    "en/pages/short": page("Short", description="x" * 49),
    "en/pages/long": page("Long", description="x" * 161),
    "en/pages/repeat": page("Own") | {"title": "Repeat"},
    "en/pages/echo": page("Echo", description="echo."),
    "en/articles/plain": page("Plain") | {"jsonld": {"@type": "Article"}},
    "en/articles/silent": page("Silent") | {"photo": COVER},
    "en/team/ada": page("Ada"),
    # None of these is at fault.
    "en/pages/least": page("x" * 60, description="y" * 50),
    "en/pages/most": page("z" * 80, title="Most", description="y" * 160),
    "en/pages/hidden": {"seo": {"noindex": True}},
    "en/pages/unfinished": {"status": "draft"},
    "en/pages/404": {"title": "Lost"},
    "en/notes/a": {"title": "Home"},
}
MENDS = {
    ("cover", "en/articles/plain"): COVER,
    ("descriptions.copiesTitle", "en/pages/echo"): "a" * 50,
    ("descriptions.duplicate", "en/pages/repeat"): "b" * 50,
    ("descriptions.long", "en/pages/long"): "c" * 50,
    ("descriptions.missing", "fr/pages/bare"): "d" * 50,
    ("descriptions.short", "en/pages/short"): "e" * 50,
    ("favicon", "setup/web"): COVER["src"],
    ("seo.noContainer", "schemas/general/pages/own"): [SEO],
    ("shareImage", "setup/web"): COVER,
    ("sitemap", "setup/web"): ["articles", "team"],
    ("structuredData.noContainer", "schemas/team"): [SEO, JSONLD],
    ("structuredData.noRecord", "en/articles/silent"): {"@type": "Article"},
    ("titles.duplicate", "en/pages/twin"): "Twin",
    ("titles.long", "en/pages/wordy"): "Brief",
    ("titles.missing", "en/pages/untitled"): "Titled",
}


@on_both_back_ends
async def test_each_planted_fault_is_found_once_and_can_be_mended_where_it_points(store):
    await plant(store, PLANTED)
    checks = [check for check, _ in MENDS]
    result = await store.ok("checkSite", {"excerpt": True, "checks": checks})
    assert (reported(result["findings"]), result["total"]) == (list(MENDS), len(MENDS))
    found = {finding["check"]: finding for finding in result["findings"]}
    assert "en/pages/home" in found["titles.duplicate"]["label"]
    assert found["descriptions.missing"]["excerpt"] == "Café noir " * 29 + "Café noir…"
    assert "excerpt" not in str(await store.ok("checkSite"))

    for finding in result["findings"]:
        await store.write(finding["path"], {finding["key"]: MENDS[finding["check"], finding["path"]]})
    await store.write("en/team/ada", {"jsonld": {"@type": "Person"}})
    assert await store.ok("checkSite", {"checks": checks}) == {
        "ok": True,
        "findings": [],
        "total": 0,
        "counts": {},
    }


async def test_the_sample_has_no_findings(shop):
    assert (await shop.ok("checkSite"))["findings"] == []


async def test_slugs_with_no_route_are_found_and_the_front_page_may_use_the_sites_description(store):
    web = {"description": {"en": "x" * 50}}
    await plant(store, {"setup/web": web, "schemas/notes": {"fields": []}, "en/notes/a": {"slug": "first"}})
    found = reported((await store.ok("checkSite"))["findings"])
    assert ("sitemap", "setup/data") in found
    assert "en/pages/home" not in dict(found).values()


async def test_pages_of_findings_fit_and_mending_one_does_not_shift_the_next(store):
    body = {"type": "html", "value": "語 " * 200}
    paths = [f"en/pages/p{n:03}" for n in range(210)]
    await plant(store, {path: {"title": f"Page {path}", "body": body} for path in paths})
    seen, cursor = [], None
    while True:
        result = await store.ok("checkSite", {"excerpt": True, "cursor": cursor})
        assert size_of(result) <= MAX_RESULT_BYTES
        missing = [each["path"] for each in result["findings"] if each["check"] == "descriptions.missing"]
        await plant(store, {path: {"seo.noindex": True} for path in missing[:3]})
        seen += missing
        if not (cursor := result.get("cursor")):
            break
    assert seen == ["en/pages/home", *paths]
    await store.refused("invalid", "checkSite", {"cursor": "nonsense"})
