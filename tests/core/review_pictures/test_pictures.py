"""A review's pages, before and after, through a real browser."""

import pytest

from tests.support.looking import needs_chromium, picture_of

pytestmark = needs_chromium

TEMPLATE = (
    '<div style="height:200px">{{title}}</div>'
    '{{#if extra}}<div style="height:300px;background:#f00"></div>{{/if}}'
    "<p>The same, further down</p>"
)


@pytest.fixture
async def live(shop):
    fields = [{"key": "title", "kind": "text"}, {"key": "extra", "kind": "boolean"}]
    await shop.ok("writeSchema", {"id": "notes", "fields": fields})
    await shop.ok("registerCollection", {"key": "notes", "route": "notes"})
    await shop.ok("writeWebTemplate", {"schemaId": "notes", "html": TEMPLATE})
    for name in "abcde":
        await shop.write(f"en/notes/{name}", {"title": f"Note {name}"})
    await shop.ok("publishSite")
    return shop


async def pages(shop, path, **review):
    return [
        each["page"] for each in (await shop.api("/project/review/pictured", path=path, **review))["pages"]
    ]


def pictures(shop, page, **review):
    return shop.api("/project/review/pictures", page=page, width=390, **review)


def has_red(side):
    return any(
        red > 240 and green < 20 for _, (red, green, _) in picture_of({"picture": side}).getcolors(10**6)
    )


async def test_only_what_changed_is_marked_and_the_pictures_are_kept(live, monkeypatch):
    change = await live.write("en/notes/a", {"extra": True})
    assert await pages(live, "en/notes/a") == ["en/notes/a"]
    shown = await pictures(live, "en/notes/a")
    assert (has_red(shown["before"]), has_red(shown["after"])) == (False, True)
    (region,) = shown["after"]["regions"]
    assert 300 <= region["height"] < 380
    assert shown["before"]["regions"][0]["height"] < 80
    assert "leftOut" not in shown
    assert (await pictures(live, "en/pages/home"))["after"]["regions"] == []

    with monkeypatch.context() as patch:
        patch.setattr("storewright.core.review_pictures.routes.whole_page", None)
        assert await pictures(live, "en/notes/a") == shown

    await live.ok("publishSite")
    await live.write("en/notes/a", {"extra": False})
    assert not has_red((await pictures(live, "en/notes/a"))["after"])
    past = await pictures(live, "en/notes/a", changeId=change["changeId"])
    assert (has_red(past["before"]), has_red(past["after"])) == (False, True)


async def test_a_choice_shows_nobody_elses_work_and_a_new_page_has_no_before(live):
    await live.ok(
        "writeWebTemplate",
        {"schemaId": "notes", "html": TEMPLATE.replace("extra", "title"), "baseVersion": 1},
    )
    assert await pages(live, "templates/web/notes") == ["en/notes/a", "en/notes/b", "en/notes/c"]
    await live.write("en/notes/new", {"title": "New"})
    chosen = await live.ok("publishSite", {"dryRun": True, "paths": ["en/notes/new"]})
    shown = await pictures(live, "en/notes/new", reviewId=chosen["reviewId"])
    assert list(shown) == ["after"]
    assert not has_red(shown["after"])
    assert has_red((await pictures(live, "en/notes/new"))["after"])

    await live.write("setup/web", {"timeZone": "Europe/Paris"})
    everywhere = await pages(live, "setup/web")
    assert everywhere[0] == "en/pages/home"
    assert len({page.split("/")[1] for page in everywhere}) == 3


async def test_what_the_pictures_lack_is_said(live):
    html = '<img src="https://photos.invalid/a.jpg" alt=""><div style="height:17000px"></div>'
    await live.ok("writeWebTemplate", {"schemaId": "notes", "html": html, "baseVersion": 1})
    assert (await pictures(live, "en/notes/a"))["leftOut"] == ["outside", "end"]
