import nh3
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storewright.content.merging.texts import merged_text
from storewright.content.merging.values import LeafMerge


def html(source):
    return {"type": "html", "value": source}


def link(label, url):
    return {"label": label, "url": url}


HOME, SHOP, BLOG = link("Home", "/"), link("Shop", "/shop"), link("Blog", "/blog")


def hero(**data):
    return {"element": "hero", "data": {"heading": "Hi", "text": "Welcome"} | data}


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        ("one two three", "1 two three", "one two 3", "1 two 3"),
        ("Tea.", "Tea. Mine.", "Tea. Theirs.", "Tea. Theirs. Mine."),
        ("緑茶を飲む", "紅茶を飲む", "緑茶を買う", "紅茶を買う"),
        ("a\nb", "a\nb\nmine", "a\nb\ntheirs", "a\nb\ntheirs\nmine"),
        ("a b", "a b c", "x b c", "x b c"),
        (
            html("<p>a</p>"),
            html("<p>a</p><p>m</p>"),
            html("<p>a</p><p>t</p>"),
            html("<p>a</p><p>t</p><p>m</p>"),
        ),
        (
            html("<p>a b c</p>"),
            html("<p><b>a</b> b c</p>"),
            html("<p>a b x</p>"),
            html("<p><b>a</b> b x</p>"),
        ),
        (html("<p>a b</p>"), html("<h2>a b</h2>"), html("<p>a x b</p>"), html("<h2>a x b</h2>")),
        (html("<p>a</p><p>b</p>"), html("<p>b</p>"), html("<p>a</p><p>b c</p>"), html("<p>b c</p>")),
        (hero(), hero(heading="Hello"), hero(text="Enter"), hero(heading="Hello", text="Enter")),
        (None, {"title": "T"}, {"description": "D"}, {"title": "T", "description": "D"}),
        ([HOME, SHOP], [HOME, link("Store", "/shop")], [SHOP, HOME], [link("Store", "/shop"), HOME]),
        (
            [HOME, SHOP],
            [HOME, link("Store", "/shop")],
            [BLOG, link("Shop", "/store"), HOME],
            [BLOG, link("Store", "/store"), HOME],
        ),
        ([HOME, SHOP, BLOG], [SHOP, BLOG], [HOME, SHOP], [SHOP]),
        (["a"], ["a", "b"], ["a", "b", "c"], ["a", "b", "c"]),
        (
            [{"sku": "s", "price": 1}],
            [{"sku": "s", "price": 2}],
            [{"sku": "t", "price": 1}],
            [{"sku": "t", "price": 2}],
        ),
    ],
)
def test_edits_that_do_not_overlap_are_both_kept(base, mine, theirs, merged):
    merge = LeafMerge()
    assert (merge.merged("field", base, mine, theirs), merge.overlaps) == (merged, [])


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "key"),
    [
        ("Tea", "Tea pot", "Tea cup", "field"),
        (None, "Mine.", "Theirs.", "field"),
        ("2027-03-01", "2027-04-01", "2027-03-31", "field"),
        (html("<p>a b c</p>"), html("<p><b>a b</b> c</p>"), html("<p>a <i>b c</i></p>"), "field.value"),
        (html("<p>a</p><p>b</p>"), html("<p>x a</p><p>b</p>"), html("<p>b</p>"), "field.value"),
        (
            html("<p>a b c</p>"),
            html('<p><a href="/">a b c</a></p>'),
            html('<p>a <a href="/b">b</a> c</p>'),
            "field.value",
        ),
        ({"src": "a"}, {"src": "a", "alt": "A cup"}, {"src": "b"}, "field"),
        ([HOME, SHOP], [HOME, link("Store", "/shop")], [HOME], "field.1"),
        ([HOME, SHOP], [HOME, link("Store", "/shop")], [link("Buy", "/shop"), HOME], "field.1.label"),
        ("text", None, "more text", "field"),
    ],
)
def test_an_overlap_is_noted_at_its_leaf(base, mine, theirs, key):
    merge = LeafMerge()
    merge.merged("field", base, mine, theirs)
    assert [overlap["key"] for overlap in merge.overlaps] == [key]


EDITS = st.lists(st.tuples(st.sampled_from("ibdsex"), st.integers(0, 99), st.integers(0, 99)), max_size=3)
PARAGRAPHS = [[f"w{row}{column}" for column in range(4)] for row in range(3)]


def edited(edits, side):
    """Rich text after these edits, with the words that they typed."""
    paragraphs = [list(words) for words in PARAGRAPHS]
    for number, (kind, row, column) in enumerate(edits):
        row %= len(paragraphs)
        words = paragraphs[row]
        place = column % (len(words) + 1)
        if kind == "i":
            words.insert(place, f"{side}{number}")
        elif kind in "be" and words[place : place + 2]:
            tag = "strong" if kind == "b" else "em"
            words[place : place + 2] = [f"<{tag}>{' '.join(words[place : place + 2])}</{tag}>"]
        elif kind == "d":
            del words[place : place + 1]
        elif kind == "s":
            paragraphs[row : row + 1] = [words[:place], words[place:]]
        elif len(paragraphs) > 1:
            del paragraphs[row]
    source = "".join(f"<p>{' '.join(words)}</p>" for words in paragraphs)
    return source, [word for word in (f"{side}{number}" for number in range(3)) if word in source]


@settings(max_examples=400)
@given(EDITS, EDITS)
def test_a_merge_is_sound_markup_with_every_typed_word_once(my_edits, their_edits):
    mine, my_words = edited(my_edits, "mine")
    theirs, their_words = edited(their_edits, "theirs")
    merged = merged_text(edited([], "")[0], mine, theirs, is_markup=True)
    assert [nh3.clean(text) for text in merged] == list(merged)
    assert [merged.mine.count(word) for word in my_words] == [1] * len(my_words)
    assert [merged.theirs.count(word) for word in their_words] == [1] * len(their_words)
