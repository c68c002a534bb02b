"""What the readers of tables make of a file, before any store is asked."""

# One line is one row of a spreadsheet.
# ruff: noqa: E501

import io
from datetime import datetime, time, timedelta

import pytest
from openpyxl import Workbook
from openpyxl.comments import Comment

from storewright.ai.tools.importing.options import ImportOptions
from storewright.ai.tools.importing.source import plan_of
from storewright.content.importing.identities import fit_categories
from storewright.errors import ApiError
from storewright.media.texts import uploaded_text


def read(content, fields=None, **options):
    content = content.encode() if isinstance(content, str) else content
    return plan_of(content, ImportOptions.parse({"collection": "products", **options}), fields)


def told(differences):
    return {each["what"]: (each["count"], each["example"]) for each in differences.values()}


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("copies", [1, 60])
@pytest.mark.parametrize(
    ("encoding", "row"),
    [
        ("cp1251", "Москва,Россия"),
        ("cp1250", "Łódź,Żółta gęś"),
        ("cp1252", "Crème brûlée,Zoé Müller"),
        ("cp1253", "Αθήνα,Ελλάδα"),
        ("cp1254", "İstanbul,Ağrı şehri"),
        ("cp1254", "Ayşe,İstanbul"),
        ("cp1254", "Çağla,Muğla"),
        ("cp1252", "Mug,from 5 €"),
        ("cp1252", "Mug®,5 × 3 ½"),
        ("cp1255", "ירושלים,ישראל"),
        ("cp1256", "القاهرة,مصر"),
        ("cp932", "東京タワー,大阪"),
        ("gbk", "衬衣,北京"),
        ("cp949", "서울,대한민국"),
        ("mac_roman", "Café,Zoë"),
        ("utf-16-le", "Москва,Россия"),
    ],
)
def test_a_code_page_gives_the_right_text_or_shows_it_among_the_readings(encoding, row, copies):
    content = ("title,city\n" + f"{row}\n" * copies).encode(encoding)
    title, city = row.split(",")
    try:
        answer = read(content).items[0].values
    except ApiError as error:
        answer = error.message
    is_asked = "--encoding" in answer and (title in answer or city in answer)
    assert is_asked or answer == {"title": title, "city": city}
    assert read(content, encoding=encoding).items[0].values == {"title": title, "city": city}


def test_turkish_is_not_taken_for_western_text():
    with pytest.raises(ApiError, match="Muğla"):
        read("Ad;Şehir\rAyşe;İstanbul\rÇağla;Muğla\r".encode("cp1254"))


def test_an_uploaded_text_is_read_in_its_code_page():
    text = "Москва, столица России и крупнейший город страны.\n" * 3
    assert uploaded_text(text.encode("koi8-r")) == text
    with pytest.raises(ApiError, match=r"Łódź.*Save it as UTF-8"):
        uploaded_text("Łódź,Kraków\nŻółw,Gdańsk".encode("cp1250"))


@pytest.mark.parametrize("encoding", ["nonsense", "utf-8", "hex"])
def test_a_wrong_encoding_is_refused(encoding):
    with pytest.raises(ApiError, match="--encoding"):
        read("title\nМосква".encode("cp1251"), encoding=encoding)


@pytest.mark.parametrize(
    ("heading", "cells", "kind"),
    [
        ("Body", ["<p>Hi</p>", "plain"], "html"),
        ("Rule", ["a < b", "c > d"], "text"),
        ("Count", ["1", "2.5"], "number"),
        ("Price", ["9.50", "12"], "money"),
        ("Pay", ["$1", "€2"], "text"),
        ("Agent", ["007", "12"], "text"),
        ("Zip", ["75001", "10115"], "text"),
        ("Card", ["4006381333931", "1"], "text"),
        ("Size", ["1.234", "2.345"], "text"),
        ("Open", ["yes", "No"], "boolean"),
        ("Since", ["2026-03-20", "31/01/2026"], "date"),
        ("Starts", ["2026-03-20 10:30", "3/20/26 4:00 PM"], "datetime"),
        ("When", ["01/02/2026", "03/04/2026"], "text"),
        ("Photo", ["https://a.example/a.jpg", ""], "image"),
        ("Site", ["https://a.example/", "https://b.example/b.jpg"], "url"),
        ("Mail", ["a@a.example"], "email"),
        ("Story", ["word " * 60], "textarea"),
        ("Status", ["Sold", "draft"], "text"),
    ],
)
def test_a_new_field_has_the_kind_of_its_cells(heading, cells, kind):
    plan = read(f"Title;{heading}\n" + "".join(f"T{at};{cell}\n" for at, cell in enumerate(cells)))
    (field,) = plan.collections[0].fields
    assert (field["label"], field["kind"], plan.skipped) == (heading, kind, [])
    again = read(f"Title;{heading}\nT;{cells[0]}", [field], dateOrder="dmy")
    assert field["key"] in again.items[0].values


def test_headings_that_sound_or_look_alike_fill_fields_of_their_own():
    content = "Title,衬衣,晨衣,C++,C#,#\nA,a,b,c,d,e"
    plan = read(content)
    assert list(plan.items[0].values.values()) == list("Aabcde")
    assert read(content, plan.collections[0].fields).items[0].values == plan.items[0].values


def test_whatever_fills_no_field_is_reported():
    fields = [{"key": "since", "kind": "date"}]
    plan = read("Our team,,,\nTitle,Since,Job,\nA,2026-03-20 10:30,Potter,x\nB,,Cook,", fields)
    assert told(plan.left_out) == {
        "Rows above the header": (1, "Our team"),
        "Column 4, which has no heading": (1, "x"),
        'The column "Job", which matches no field': (2, "Potter"),
    }
    assert told(plan.changed) == {'Times of day in the column "Since"': (1, "2026-03-20 10:30 → 2026-03-20")}
    assert plan.items[1].emptied == ["since"]


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (501, "00000", "00501"),
        (0.155, "0.0%", "15.5%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-1234.5, "#,##0.00_);[Red](#,##0.00)", "(1,234.50)"),
        (2.5, r"0\ [$€-407]", "3 €"),
        (0.5, "#.0#", ".5"),
        (1234567, '0.0,,"M"', "1.2M"),
        (2125550100, "(000) 000-0000", "(212) 555-0100"),
        (4006381333931, "General", "4006381333931"),
        (0.1 + 0.2, "General", "0.3"),
        (True, "General", "TRUE"),
        (datetime(2026, 3, 5), "d mmmm yyyy", "5 March 2026"),
        (datetime(2026, 3, 5), "mmm-yy", "Mar-26"),
        (datetime(2026, 3, 5), "mm-dd-yy", "2026-03-05"),
        (datetime(2026, 3, 5, 16, 7), "dd/mm/yyyy h:mm AM/PM", "05/03/2026 4:07 PM"),
        (time(9, 30), "hh:mm", "09:30"),
        (timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    ],
)
def test_text_is_what_the_sheet_shows(value, pattern, shown):
    book = Workbook()
    book.active.append(["Title", "Note"])
    book.active.append(["A", value])
    book.active["B2"].number_format = pattern
    assert read(saved(book), [{"key": "note", "kind": "text"}]).items[0].values["note"] == shown


def test_a_sheet_is_chosen_and_the_rest_of_the_workbook_reported():
    book = Workbook()
    book.active.append(["Other"])
    sheet = book.create_sheet("Team")
    sheet.append(["Title", "Pay", "Twice"])
    sheet.append(["Ada", 1.234, "=B2*2"])
    sheet["B2"].number_format = "0"
    sheet["A2"].hyperlink = "https://ada.example/"
    sheet["A2"].comment = Comment("New", "Bo")
    for wrong in ({}, {"sheet": "Tema"}):
        with pytest.raises(ApiError, match=r'"Sheet", "Team".*--sheet'):
            read(saved(book), **wrong)
    plan = read(saved(book), [{"key": "pay", "kind": "number"}], sheet="team")
    assert plan.items[0].values == {"title": "Ada", "pay": 1.234}
    assert told(plan.left_out) == {
        "The workbook's other sheets": (1, "Sheet"),
        "Links behind cells": (1, "cell A2"),
        "Formulas that were saved without a result": (1, "cell C2"),
        "Comments on cells": (1, "cell A2"),
    }


def test_shopify_keeps_codes_and_weights_and_reports_the_rest():
    plan = read(
        "Handle,Title,Type,Status,Option1 Name,Option1 Value,Variant SKU,Variant Barcode,Variant Grams,Variant Price,Variant Inventory Qty,Variant Inventory Tracker,Cost per item\n"
        "cup,Cup,Tea ware,archived,Size,S,C,'0012,250,9,-2,shopify,4\n"
        "cup,Mug,,,,L,C,,,11,,,5\n"
    )
    (cup,) = plan.items
    assert cup.values["variants"] == [
        {"sku": "C", "options": {"Size": "S"}, "price": 9, "barcode": "0012", "grams": 250},
        {"sku": "cup-l", "options": {"Size": "L"}, "price": 11},
    ]
    assert plan.collections[0].categories == [{"key": cup.values["seo"]["category"], "label": "Tea ware"}]
    assert told(plan.left_out) == {
        'The column "Cost per item"': (2, "4"),
        'The column "Title", where it differs from the product\'s first row': (1, "Mug"),
    }
    examples = {example for _, example in told(plan.changed).values()}
    assert examples == {"'0012 → 0012", "-2 → 0", "C → cup-l", "archived → draft"}


def test_categories_beyond_the_limit_are_reported():
    plan = read("Handle,Title,Type,Variant Price\n" + "".join(f"p{n},P,T{n},1\n" for n in range(202)))
    fit_categories(plan, None)
    assert (len(plan.collections[0].categories), plan.items[-1].values["productType"]) == (200, "T201")
    assert told(plan.left_out) == {"Categories beyond a collection's 200": (2, "T200")}


@pytest.mark.parametrize(
    "content",
    [
        "Title,Status\nA,publish\nB,private",
        "Title,Published\nA,TRUE\nB,FALSE",
        "Title,Draft\nA,no\nB,yes",
        "Name;Slug;Collection ID;Item ID;Draft\nA;a;c;1;FALSCH\nB;b;c;2;WAHR",
        "Name;Slug;Collection ID;Item ID;Archived\nA;a;c;1;\nB;b;c;2;PRAWDA",
        "ID,Type,Name,Published,Regular price\n1.0,simple,A,1.0,5\n2.0,simple,B,0.0,5",
    ],
)
def test_a_row_that_says_it_is_not_public_is_a_draft(content):
    assert [item.values["status"] for item in read(content).items] == ["published", "draft"]


def test_a_price_list_fills_the_products_of_an_imported_shop():
    fields = read("Handle,Title,Variant Price\ncup,Cup,5").collections[0].fields
    plan = read("Name,Price,Stock\nJug,4,7", fields)
    assert plan.items[0].values == {"title": "Jug", "price": 4}
    assert told(plan.left_out) == {'The column "Stock", which matches no field': (1, "7")}
