"""What is read from Ghost's JSON."""

import json

import pytest

from storewright.errors import ApiError
from tests.support.blogs import bodies, ghost, read


def test_a_post_keeps_its_author_tags_date_and_links():
    first = {
        "slug": "first",
        "html": '<p><a href="__GHOST_URL__/about/">Us</a></p>',
        "feature_image": "__GHOST_URL__/content/images/cup.jpg",
        "published_at": "2021-05-05T06:30:00.000Z",
        "codeinjection_head": "<script>x()</script>",
    }
    content = ghost(
        first,
        {"slug": "about", "type": "page"},
        posts_meta=[{"id": "m", "post_id": "p1", "meta_title": "First of all", "feature_image_alt": "A cup"}],
        tags=[{"id": "t1", "name": "Clay", "slug": "clay"}, {"id": "t2", "name": "#hidden"}],
        posts_tags=[{"post_id": "p1", "tag_id": "t1"}, {"post_id": "p1", "tag_id": "t2"}],
        users=[{"id": "u", "name": "The Kiln Desk", "password": "hush"}],
        posts_authors=[{"post_id": "p1", "author_id": "u"}],
        settings=[
            {"key": "timezone", "value": "America/Los_Angeles"},
            {"key": "navigation", "value": '[{"label": "Clay", "url": "/tag/clay/"}]'},
            {"key": "mailgun_api_key", "value": "hush"},
        ],
    )
    plan = read(content, old_site="https://old.example/")
    assert plan.items[0].values == {
        "title": "first",
        "status": "published",
        "body": {"type": "html", "value": '<p><a href="/about">Us</a></p>'},
        "author": "The Kiln Desk",
        "date": "2021-05-04",
        "tags": ["Clay"],
        "image": {"src": "https://old.example/content/images/cup.jpg", "alt": "A cup"},
        "imageAlt": "A cup",
        "seo": {"title": "First of all"},
    }
    assert (plan.items[1].collection, plan.menu) == ("pages", [{"label": "Clay", "href": "/posts/tag/Clay"}])
    assert "The column codeinjection_head of posts" in plan.left_out
    assert "hush" not in repr(plan)
    assert any("--old-site" in what for what in read(content).left_out)


def test_what_only_members_could_read_is_a_draft():
    plan = read(
        ghost(
            {"slug": "paid", "visibility": "paid"},
            {"slug": "letter", "status": "sent"},
            {"slug": "soon", "status": "scheduled", "published_at": 4102444800000},
        )
    )
    assert [item.values["status"] for item in plan.items] == ["draft", "draft", "scheduled"]
    assert (plan.changed["Statuses"]["count"], plan.items[2].values["publishAt"]) == (
        2,
        "2100-01-01T00:00:00+00:00",
    )


def test_a_post_without_html_is_read_from_its_editors_form():
    paragraph = {"type": "paragraph", "children": [{"type": "text", "text": "A", "format": 1}]}
    lexical = {"root": {"type": "root", "children": [paragraph]}}
    mobiledoc = {"markups": [["strong"]], "sections": [[1, "p", [[0, [0], 1, "A"]]]]}
    plan = read(
        ghost(
            {"slug": "a", "lexical": json.dumps(lexical)},
            {"slug": "b", "mobiledoc": json.dumps(mobiledoc)},
            {"slug": "c", "markdown": "**A**"},
            {"slug": "d", "lexical": "{", "plaintext": "A"},
        )
    )
    assert bodies(plan) == ["<p><strong>A</strong></p>"] * 3 + ["<p>A</p>"]
    assert plan.left_out["Texts in an editor's form that cannot be read"]["line"] == 4


@pytest.mark.parametrize("content", [ghost({"slug": "a"})[:-5], b'{"db": []}', b'[{"title": "A"}]'])
def test_other_json_is_refused(content):
    with pytest.raises(ApiError, match="This JSON is"):
        read(content)


def test_a_public_post_loses_its_cards_for_members():
    gated = '<!--kg-gated-block:begin nonMember:{} memberSegment:"status:-free" -->'
    gated += "<p>{}</p><!--kg-gated-block:end-->"
    cards = [
        {"type": "html", "html": f"<p>{words}</p>", "visibility": {"web": {"nonMember": is_public}}}
        for is_public, words in ((False, "Hush"), (True, "Join"))
    ]
    plan = read(
        ghost(
            {"slug": "a", "html": gated.format("false", "Hush") + gated.format("true", "Join")},
            {"slug": "b", "lexical": json.dumps({"root": {"type": "root", "children": cards}})},
        )
    )
    assert bodies(plan) == ["<p>Join</p>"] * 2
    assert plan.left_out["Cards for members or for email only"]["count"] == 2
