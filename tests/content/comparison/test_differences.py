from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storewright.content.comparison.alignment import aligned
from storewright.content.comparison.differences import differences
from storewright.content.comparison.plain_text import in_plain_text
from storewright.content.comparison.vocabulary import Vocabulary
from storewright.content.documents.paths import DocPath
from storewright.jsontext import same, size_of
from tests.support.comparison import rebuilt

PAGE = DocPath("en/pages", "about")
WORDS = Vocabulary(["en"])
TEXTS = st.lists(
    st.sampled_from(
        ["a", "mug", " ", "  ", "\n", "<p>", "</p>", '<a href="/x">', "&amp;", "茶", "é", "<", "9.5"]
    )
).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | TEXTS,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["id", "title", "a.b", "src", "alt", ""]), inner, max_size=3)
        | st.fixed_dictionaries({"type": st.just("html"), "value": TEXTS})
        | st.fixed_dictionaries({"type": st.just("element"), "id": st.sampled_from("ab"), "data": inner})
    ),
    max_leaves=10,
)
DOCUMENTS = st.dictionaries(st.sampled_from(["body", "slug", "status"]), VALUES)


def said(before, after):
    return [in_plain_text(each) for each in differences(PAGE, {"body": before}, {"body": after}, WORDS)]


def html(value):
    return {"type": "html", "value": value}


@settings(max_examples=400)
@given(DOCUMENTS, DOCUMENTS, st.booleans())
def test_any_document_is_rebuilt_from_its_differences(before, after, whole):
    found = list(differences(PAGE, before, after, WORDS, whole=whole))
    assert same(rebuilt(before, found), after)
    assert all(map(in_plain_text, found))


@given(st.lists(st.integers(0, 30), max_size=200), st.lists(st.integers(0, 30), max_size=200))
def test_aligned_items_are_equal_and_in_order(old, new):
    pairs = aligned(old, new)
    assert all(old[left] == new[right] for left, right in pairs)
    assert all(first[0] < second[0] and first[1] < second[1] for first, second in pairwise(pairs))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("Made slowly, used daily", "Made by hand, used daily", "Made [-slowly-][+by hand+], used daily"),
        ("It costs 9.50 now", "It costs 9.95 now", "It costs [-9.50-][+9.95+] now"),
        ("one two", "one  two", "one[-(space)-][+(2 spaces)+]two"),
        ("one two", "one\xa0two", "one[-(space)-][+(no-break space)+]two"),
        ("送料は無料です", "送料は有料です", "送料は[-無-][+有+]料です"),
        (
            html('<p>See <a href="/a">this</a></p>'),
            html('<p>See <a href="/b">this</a></p>'),
            "See [-(link to /a)-][+(link to /b)+]this",
        ),
        (html("<p>A mug</p>"), html("<p>A <b>mug</b></p>"), "A [+(bold)+]mug[+(end of bold)+]"),
        (["a", "b", "c"], ["a", "c"], "removed b"),
    ],
)
def test_the_smallest_difference_shows(before, after, expected):
    assert said(before, after) == [f"Body: {expected}"]


def test_a_moved_item_is_one_difference():
    rows = [{"heading": name} for name in ("Clay", "Glaze", "Kiln", "Table")]
    assert said(rows, [rows[3], *rows[:3]]) == ["Body › Table: Position 4 → Position 1"]


@pytest.mark.parametrize("vocabulary", [7, 30_000])
def test_a_long_text_shows_only_the_passages_that_differ(vocabulary):
    words = [f"w{number * number % 30_011 % vocabulary}" for number in range(15_000)]
    edited = [f"new{number}" if number % 5000 == 2500 else word for number, word in enumerate(words)]
    found = said(" ".join(words), " ".join(edited))
    assert len(found) == 3
    assert all(len(text) < 200 and "[+new" in text for text in found)


def test_a_long_addition_comes_in_short_passages():
    after = {"body": "x" * 50_000}
    found = list(differences(PAGE, None, after, WORDS))
    assert max(map(size_of, found)) < 3000
    assert rebuilt(None, found) == after
