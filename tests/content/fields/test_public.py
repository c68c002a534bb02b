"""What counts as shown of an entry is what the renderer prints of it."""

import json
import re

import pytest

from storewright.content.fields.public import PublicFields

ELEMENTS = {
    "card": "{{#if open}}{{text}}{{/if}}",
    "echo": '{{text}}{{element "echo" text=text}}',
}
ENTRY = {
    "note": "TOP",
    "count": 3,
    "photo": {"src": "/files/a.png", "alt": "ALT"},
    "day": "2020-01-02",
    "flags": {"secret": True, "note": "FLAG"},
    "rows": [{"note": "ONE", "rank": 1}, {"note": "TWO", "rank": 2}],
    "first": {"type": "element", "id": "card", "data": {"open": True, "text": "OPEN", "memo": "MEMO"}},
    "second": {"type": "element", "id": "card", "data": {"text": "SHUT"}},
}


def fields(html, listing=""):
    return PublicFields.of("products", {"html": html}, None, {"html": listing}, ELEMENTS.get)


def shown(html, listing=""):
    public, _ = fields(html, listing).divided(ENTRY, ELEMENTS.get)
    return " ".join(re.findall("[A-Z]{3,}", json.dumps(public)))


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("{{#each rows}}{{note}}{{/each}}", "ONE TWO"),
        ("{{#each rows}}{{../note}}{{/each}}", "TOP"),
        ("{{#each missing}}{{@root.note}}{{/each}}", ""),
        ("{{#each rows as |row|}}{{#if (gt row.rank 1)}}{{row.note}}{{/if}}{{/each}}", "TWO"),
        ("{{#each rows}}{{#if @first}}{{note}}{{/if}}{{/each}}", "ONE"),
        ("{{rows.[1].note}}", "TWO"),
        ("{{image photo alt=note}}", "TOP"),
        ("{{image photo alt=missing}}", "ALT"),
        ("{{#with flags}}{{note}}{{/with}}", "FLAG"),
        ("{{#if (gt count 5)}}{{note}}{{else}}{{flags.note}}{{/if}}", "FLAG"),
        ('{{#if (lte day "2020-01-02")}}{{note}}{{/if}}', "TOP"),
        ("{{#unless flags.secret}}{{note}}{{/unless}}", ""),
        ("{{#if (or (eq count 1) (not flags.secret))}}{{note}}{{/if}}", ""),
        ("{{#if (or @paging.next count)}}{{note}}{{/if}}", "TOP"),
        ("{{#if (lt day @now)}}{{note}}{{else}}{{flags.note}}{{/if}}", ""),
        ("{{#if (lt day @now)}}{{note}}{{else}}{{note}}{{/if}}", "TOP"),
        ('{{or note flags.note}}{{eq rows.[0].note "x"}}', "TOP"),
        ("{{note.length}}{{lookup flags note}}", ""),
        ('{{#list "others"}}{{note}}{{/list}}', ""),
        ("{{element first}}{{second}}", "OPEN"),
        ('{{element first text="Other"}}', ""),
        ('{{element "card" open=count text=note memo=flags.note}}', "TOP"),
        ('{{element "card" text=note}}', ""),
        ('{{element "echo" text=note}}{{flags.note}}', "TOP FLAG"),
    ],
)
def test_only_what_is_printed_is_public(html, expected):
    assert shown(html) == expected


def test_a_listing_shows_only_the_entries_that_it_lists():
    listing = '{{#list "products" (where "count" ">" LEAST)}}{{note}}{{/list}}'
    assert [shown("", listing.replace("LEAST", least)) for least in "25"] == ["TOP", ""]


def test_a_value_that_some_entries_hide_is_no_filter():
    browsed = '{{#list "products" browse=true}}{{/list}}'
    assert fields("{{#if variants}}{{buy @id}}{{/if}}").shows("price")
    assert fields("{{#each (variants @id)}}{{label}}{{money price}}{{/each}}").shows("variants.options.Size")
    assert not fields("{{#if (lt price 500)}}{{buy @id}}{{/if}}", browsed).shows("price")
    assert not fields("{{#if terms.open}}{{vendor}}{{/if}}", browsed).shows("vendor")
