"""Which matches are words, and that replacing them leaves everything else as it was."""

import json
import random
from html.parser import HTMLParser

import pytest

from storewright.content.replacing.documents import hits_in
from storewright.content.replacing.markup import markup_runs
from storewright.content.replacing.matching import Finder
from storewright.content.replacing.places import Place, file_runs
from storewright.content.templates.handlebars.compiler import compile_template
from storewright.content.templates.handlebars.scanner import Tag, scan

ELEMENTS = {"card": [{"key": "heading", "kind": "text"}, {"key": "look", "kind": "select"}]}
PLAIN = file_runs("text/plain")


def template(source):
    return markup_runs(source, ELEMENTS)


def replaced(source, runs, search="Galet", replace="Silex", **options):
    """The new text, and why each other match is left."""
    hits = hits_in([Place((), source, runs)], Finder(search, replace, **options))
    if not hits:
        return source, []
    return hits[0].replaced, [match.reason for match in hits[0].matches if match.reason]


@pytest.mark.parametrize(
    "source",
    [
        "<p>Galet's, (Galet), Galet. Galet/Paris, Galet-made</p>",
        '<img alt="By Galet" title=\'Galet\'><input placeholder="Galet" aria-label=Galet>',
        '<title>Galet</title><meta property="og:site_name" content="Galet">',
        '{{t "by" name="Galet"}}{{image photo alt="Galet"}}{{or title "Galet"}}',
        '{{element "card" heading=(or title \'Galet\')}}<img alt="{{or alt "Galet"}} Galet">',
        '<script type="application/ld+json">{"name": "Galet"}</script>',
        "{{#if a}}Galet{{else}}Galet{{/if}}<p>欢迎Galet光临</p>",
    ],
)
def test_words_are_replaced(source):
    assert replaced(source, template) == (source.replace("Galet", "Silex"), [])


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ('<p class="Galet">x</p>', "markup"),
        ("<Galet>x", "markup"),
        ("<!-- Galet -->", "markup"),
        ('<a href="/Galet">x</a>', "address"),
        ("{{Galet}}", "binding"),
        ('{{t "Galet"}}', "binding"),
        ('<p class="{{or a "Galet"}}">', "binding"),
        ('{{element "card" look="Galet"}}', "choice"),
        ('{{#list "products" (where "vendor" "Galet")}}{{/list}}', "compared"),
        ("<script>Galet()</script>", "code"),
        ("<code>Galet</code>", "code"),
        ("<b>Gal</b>et", "split"),
        ("Galette", "insideWord"),
        ("GALET", "case"),
        *(
            (f"Write to {address} now", "address")
            for address in (
                "Galet@example.com",
                "hi@Galet.com",
                "https://example.com/a?b=Galet",
                "www.Galet.fr",
                "Galet.com",
                "Galet-logo.png",
                "/about/Galet",
                "@Galet",
            )
        ),
    ],
)
def test_the_rest_is_left_with_its_reason(source, reason):
    assert replaced(source, template) == (source, [reason])


@pytest.mark.parametrize(
    ("source", "search"),
    [
        ("Tom &amp; Co", "Tom & Co"),
        ("Tom&nbsp;&#38;\n  Co", "Tom & Co"),
        ("Cafe\u0301", "Café"),
        ("Caf&eacute;", "Cafe\u0301"),
        ("Booking.com", "Booking.com"),
    ],
)
def test_text_is_matched_as_it_is_read(source, search):
    assert replaced(f"<p>{source}!</p>", markup_runs, search) == ("<p>Silex!</p>", [])


@pytest.mark.parametrize(
    ("source", "search"), [("a &amp; b", "amp"), ("Cafe\u0301", "Cafe"), ("a<p>b", "ab")]
)
def test_what_no_reader_sees_is_no_match(source, search):
    assert replaced(source, markup_runs, search) == (source, [])


def test_what_already_reads_as_the_replacement_does_not_grow():
    once, _ = replaced("Galet and Galet & Co", PLAIN, replace="Galet & Co")
    assert once == "Galet & Co and Galet & Co"
    assert replaced(once, PLAIN, replace="Galet & Co") == (once, [])
    assert replaced("Galet Collection", PLAIN, replace="Galet Co") == ("Galet Co Collection", [])


def test_parts_of_words_only_on_request_and_no_value_is_emptied():
    assert replaced("Galets", PLAIN, inside_words=True) == ("Silexs", [])
    assert replaced("Galet", PLAIN, replace="") == ("Galet", ["emptied"])


def test_files_keep_their_format():
    text, left = replaced('{"name": "Galet", "id": "Galet"}', file_runs("application/json"), replace='"A\\')
    assert (json.loads(text), left) == ({"name": '"A\\', "id": "Galet"}, ["id"])
    assert replaced("a,Galet", file_runs("text/csv"), replace="A, B") == ("a,Galet", ["unsafe"])


class Outline(HTMLParser):
    """Python's own parser, as a second opinion: the structure, and apart from it the words."""

    def __init__(self, source):
        super().__init__()
        self.structure = []
        self.words = ""
        self.feed(source)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.structure.append((tag, [(name, None if name == "alt" else value) for name, value in attrs]))
        self.words += f"|{dict(attrs).get('alt')}|"

    def handle_endtag(self, tag):
        self.structure.append(tag)
        self.words += "|"

    def handle_comment(self, data):
        self.structure.append(data)

    def handle_data(self, data):
        self.words += data


def parts(source):
    pieces = scan(source)
    bindings = [
        (tag.kind, [word for word in tag.words if word.kind != "string"], len(tag.words))
        for tag in pieces
        if isinstance(tag, Tag)
    ]
    outline = Outline("".join("§" if isinstance(piece, Tag) else piece.text for piece in pieces))
    return bindings, outline.structure, outline.words


WORDS = ["Galet", " Galet ", "Galet", " ", "&amp;", "& ", "< ", "{", "}", "\\", "'", '"', ";", "\\{{", "é"]
MARKUP = [
    "<p>",
    "</p>",
    '<a href="/Galet" class="Galet">',
    "</a>",
    '<img alt="a Galet">',
    "<img alt='Galet {{x}}'>",
    "<img alt=Galet>",
    "<!-- Galet -->",
    "{{Galet}}",
    "{{{Galet}}}",
    '{{t "Galet" name="Galet"}}',
    "{{or a 'Galet'}}",
    "{{#if Galet}}Galet{{/if}}",
]
REPLACEMENTS = ["<", ">", "&", '"', "'", "{{", "}}", "{", "\\", "<b>", "amp;", "{{x}}", " ", "a", "-->", "="]


def test_markup_and_bindings_are_never_broken():
    rng = random.Random(21)
    changed = 0
    for _ in range(1500):
        source = "".join(rng.choices(WORDS + MARKUP, k=rng.randint(1, 8)))
        if compile_template(source).errors:
            continue
        replace = "".join(rng.choices(REPLACEMENTS, k=rng.randint(0, 3)))
        after, left = replaced(source, template, replace=replace, inside_words=True)
        case = (source, replace, after)
        assert not compile_template(after).errors, case
        *structure, words = parts(source)
        *structure_after, words_after = parts(after)
        assert structure_after == structure, case
        if not {"unsafe", "emptied", "address"} & set(left):
            assert words_after == words.replace("Galet", replace), case
        changed += after != source
    assert changed > 500
