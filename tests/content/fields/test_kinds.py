"""A kind of field is one declaration: everything else follows from the table."""

from pathlib import Path

import pytest

import storewright
from scripts.reference import field_controls
from storewright.ai.prompts.rules import compose_rule
from storewright.content.fields.kinds import KINDS, FieldKind, RuleRow
from tests.support.importing import imported, uploaded

CONTROLS = Path(storewright.__file__).parent / "console" / "fields"
RATING = FieldKind(
    lambda value: type(value) is int and 1 <= value <= 5,
    "a whole number of stars from 1 to 5",
    RuleRow("1 to 5", "`{{number key}}`"),
    holds="a number",
    control="number",
    from_cell=lambda cell: cell.text.count("★") or cell.number(),
    tag="{{number %s}}",
    is_plain=True,
)
FIELDS = [{"key": "title", "kind": "text"}, {"key": "stars", "kind": "rating"}]


@pytest.fixture
def rating(monkeypatch):
    monkeypatch.setitem(KINDS, "rating", RATING)


async def test_a_new_kind_is_written_checked_imported_filtered_and_rendered(shop, rating):
    await shop.ok("registerCollection", {"key": "reviews", "label": "Reviews", "route": "reviews"})
    await shop.ok("writeSchema", {"id": "reviews", "fields": FIELDS})
    await shop.write("en/reviews/fair", {"title": "Fair", "stars": 3})
    too_many = {"path": "en/reviews/odd", "values": {"title": "Odd", "stars": 9}}
    refusal = await shop.refused("invalid", "updateStoreDocument", too_many)
    assert "must be a whole number of stars from 1 to 5" in str(refusal)

    sheet = "Title,Stars\nSuperb,★★★★★\nGood,4\nPoor,★".encode()
    await imported(shop, await uploaded(shop, sheet), collection="reviews")
    best = {"path": "en/reviews", "where": {"stars": {">=": 4}}, "orderBy": "stars desc", "fields": ["stars"]}
    listed = await shop.ok("listStoreCollection", best)
    assert [(each["path"], each["values"]["stars"]) for each in listed["documents"]] == [
        ("en/reviews/superb", 5),
        ("en/reviews/good", 4),
    ]
    refusal = await shop.refused("invalid", "listStoreCollection", best | {"where": {"stars": "many"}})
    assert "holds a number" in str(refusal)

    html = '<p>{{{stars}}}:{{#list "reviews" (where "stars" ">" stars) order="stars"}} {{title}}{{/list}}</p>'
    written = await shop.ok("writeWebTemplate", {"schemaId": "reviews", "html": html})
    assert "reads a rating field as HTML" in str(written)
    await shop.api("/project/publish")
    assert "<p>3: Good Superb</p>" in (await shop.page("/reviews/fair")).text


async def test_a_kind_that_is_not_in_the_table_is_refused(shop):
    for kind in ("rating", ["text"], None):
        fields = [{"key": "stars", "kind": kind}]
        refusal = await shop.refused("invalid", "writeSchema", {"id": "reviews", "fields": fields})
        assert ", ".join(storewright.FIELD_KINDS) in str(refusal)


def test_a_new_kind_reaches_the_rule_and_the_console(rating):
    assert "| `rating` | 1 to 5 | `{{number key}}` |" in compose_rule("field-kinds")
    assert '  rating: "number",' in field_controls.source()


def test_the_console_has_every_kind():
    """TypeScript then holds the console to a control for each."""
    assert (CONTROLS / "kinds.ts").read_text("utf-8") == field_controls.source()
