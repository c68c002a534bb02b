"""Whatever an entry holds, its export comes back with the edited cells changed, and nothing else."""

import io
import random

import pytest
from openpyxl import load_workbook

from storewright.ai.tools.importing.options import ImportOptions
from storewright.ai.tools.importing.source import plan_of
from storewright.content.exporting.cells import as_csv
from storewright.content.exporting.columns import columns_of, header_of, row_of
from storewright.content.exporting.stamps import Source
from storewright.content.exporting.workbooks import as_workbook
from storewright.content.fields.kinds import KINDS
from storewright.content.importing.merging import Earlier, FileValues, by_place, marks_of, merged
from storewright.content.importing.plan import ExportedFrom
from tests.support.spreadsheets import HABITS, edited_workbook, rows_in, saved

TEXTS = [
    *[
        "=1+1",
        "+33 6 12",
        "-x",
        "@me",
        "007",
        "1e5",
        "1/2",
        "8-10",
        "12:30",
        "MARCH1",
        "true",
        "#N/A",
        "1.50",
    ],
    *[
        "'tis",
        "'007",
        "''=a",
        'a "b", c; d',
        "two\nlines",
        "Łódź 東京 😀",
        "1234567890123456789",
        "2026-03-04",
    ],
    *["[draft]", "{a}", "a < b", "plain"],
]
# No cell gives these back, so they last only by being left alone.
UNTIDY = [" padded ", "cr\r\nlf", "e\u0301", "bell\x07", "\ttab", "long " * 6600]
NUMBERS = [0, -3, 9.5, 1.234, 1234.5, 0.1 + 0.2, 123456789012345678, 1e-7, 1e22, -0.25]
SAMPLES = {
    "html": [{"type": "html", "value": f'<p style="a">{word}</p>\n\n<hr>'} for word in ("a", "b &amp; c")],
    "number": NUMBERS,
    "money": NUMBERS,
    "boolean": [True, False],
    "date": ["2026-03-04", "2026-11-25", "1950-01-02", "1850-06-07"],
    "datetime": ["2026-03-04T09:00:00Z", "2026-03-04T09:00", "2026-03-04"],
    "select": ["1", "No", "no way"],
    "image": [{"src": "/files/a.png", "alt": "=A"}, {"src": "/files/b.png"}],
    "file": [{"src": "/files/a.pdf"}, {"src": "/files/b.pdf"}],
    "object": [{"a": 1, "b": {"c": [True, "é"]}}, {"a": "007"}],
    "list": [["a", "b"], ["1"], ["a, b", "c"], ["[x]"], [1, 2], [{"a": 1}], ["=a"]],
    "element": [{"type": "element", "id": name, "data": {"a": 1}} for name in "ab"],
    "form": [{"fields": [name]} for name in "ab"],
    "seo": [{"title": "1"}, {"title": "b", "noindex": True}],
    "jsonld": [{"@type": "Thing"}, [{"@type": "Place"}]],
}
FIELDS = [{"key": f"a_{kind}", "kind": kind, "options": SAMPLES["select"]} for kind in KINDS]
FIELDS += [{"key": key, "kind": "text"} for key in ("id", "Title", "atext")]
COLUMNS = columns_of(FIELDS)


def an_entry(chance, texts):
    values = {each["key"]: chance.choice(SAMPLES.get(each["kind"], texts)) for each in FIELDS}
    values |= {"title": chance.choice(texts), "seo": {"description": chance.choice(texts)}}
    return {key: value for key, value in values.items() if chance.random() < 0.8}


def exported(entries):
    sources = (
        Source("shop", "notes", f"{at:03}", ExportedFrom("demo", "en", 1)) for at in range(len(entries))
    )
    rows = (row_of(COLUMNS, source, "en", each) for source, each in zip(sources, entries, strict=True))
    return [header_of(COLUMNS), *rows]


def read(content, store="shop"):
    return plan_of(content, ImportOptions(collection="notes"), FIELDS, store)


def imported(content, entries):
    plan = read(content)
    assert plan.skipped == []
    results = []
    for item, entry in zip(plan.items, entries, strict=True):
        marks = {place: {mark} for place, mark in marks_of(entry).items()}
        earlier = Earlier(marks, exported=by_place(entry))
        result = merged(entry, FileValues(item.values, item.emptied), earlier, is_product=False)
        assert result.kept == []
        results.append(result.values)
    return results


@pytest.mark.parametrize("program", [None, *HABITS, "xlsx"])
@pytest.mark.parametrize("seed", range(2))
def test_only_the_edited_cells_change(program, seed):
    chance = random.Random(f"{program}{seed}")
    entries = [an_entry(chance, TEXTS + UNTIDY) for _ in range(20)]
    wanted = []
    for entry in entries:
        other = an_entry(chance, TEXTS)
        keys = chance.sample(["title", "seo", *(each["key"] for each in FIELDS)], chance.randrange(4))
        wanted.append({key: each for key, each in entry.items() if key not in keys})
        wanted[-1] |= {key: other[key] for key in keys if key in other}
    header, *before = exported(entries)
    edits = {
        (at, heading): new
        for at, rows in enumerate(zip(before, exported(wanted)[1:], strict=True))
        for heading, old, new in list(zip(header, *rows, strict=True))[:-1]
        if (old, type(old)) != (new, type(new))
    }
    if program == "xlsx":
        content = edited_workbook(as_workbook([header, *before])[0], edits)
    else:
        rows = [
            [edits.get((at, key), cell) for key, cell in zip(header, row, strict=True)]
            for at, row in enumerate(before)
        ]
        content = saved(rows_in(as_csv([header, *rows])), program)
    assert edits
    for got, entry in zip(imported(content, entries), wanted, strict=True):
        assert got == entry


def test_another_store_gets_every_value():
    chance = random.Random(1)
    entries = [an_entry(chance, TEXTS) | {"extra": [1]} for _ in range(20)]
    plan = read(as_workbook(exported(entries))[0], "another")
    got = [merged({}, FileValues(item.values), Earlier(), is_product=False).values for item in plan.items]
    assert (got, plan.skipped) == (entries, [])


def test_a_workbook_holds_text_as_text_with_no_guard():
    sheet = load_workbook(io.BytesIO(as_workbook(exported([{"title": each} for each in TEXTS]))[0])).active
    assert [(cell.value, cell.data_type) for cell in sheet["C"][1:]] == [(each, "s") for each in TEXTS]


def test_a_row_that_lost_characters_in_saving_is_skipped():
    rows = rows_in(as_csv(exported([{"title": "Plain"}, {"title": "Łódź"}])))
    plan = read(saved(rows, "Excel", "cp1252"))
    assert [(item.id, item.values) for item in plan.items] == [("000", {})]
    assert [(each["line"], "UTF-8" in each["reason"]) for each in plan.skipped] == [(3, True)]


def test_added_rows_and_broken_cells():
    row, broken = rows_in(as_csv(exported([{"title": "A", "a_number": 1}, {"a_object": {"a": 1}}])))
    rows = [row, broken | {"a_object": '{"a":'}, row | {"id": "copy"}, row | {"id": "", "title": "New"}, row]
    plan = read(saved(rows))
    assert [(item.id, item.values) for item in plan.items] == [
        ("000", {}),
        ("copy", {"title": "A", "a_number": 1}),
        ("new", {"title": "New", "a_number": 1}),
    ]
    assert [each["line"] for each in plan.skipped] == [3, 6]
