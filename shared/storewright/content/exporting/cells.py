"""Values as cells that a spreadsheet leaves alone, and CSV of them."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

from storewright.content.spreadsheets import as_text
from storewright.jsontext import is_number

# Excel's limit, in UTF-16 units.
LONGEST_CELL = 32_767
TOO_LONG = "(Too long for a spreadsheet. Edit it in the console.)"
# Excel saves CSV with no more digits than a narrow column shows.
_SAFE_NUMBER = re.compile(r"-?(?!0\.0000)[\d.]{1,10}")
_MONTH = r"(?:jan|feb|fév|m[aä]r|apr|avr|ma[iy]|ju[nli]|aug|aoû|sep|o[ck]t|nov|d[eé][cz])[^\W\d]{0,6}"
_WORDS_IN_VALUES = re.compile(rf"{_MONTH}|[ap]m?\b|(?<=\d)[etz]|\b(?:eur|usd|kr|chf)\b", re.IGNORECASE)
_CONSTANT = re.compile(r"true|false|vrai|faux|wahr|falsch|verdadero|falso|#[\w/]+[!?]|#n/a", re.IGNORECASE)
_LONGEST_VALUE = 40


class Verbatim(str):
    """Text that needs no guard, since it comes back right however a spreadsheet rewrites it."""


Cell = str | int | float | bool


def cell_of(value: Any) -> Cell:
    """A structure is JSON, and a number that a spreadsheet would round is text."""
    if value in (None, [], {}):
        return ""
    if isinstance(value, str | bool):
        return value
    if is_number(value):
        number: int | float = int(value) if abs(value) < 10**15 and value == int(value) else value
        return number if _SAFE_NUMBER.fullmatch(str(number)) else str(number)
    return json.dumps(value, ensure_ascii=False)


def text_of(cell: Cell) -> str:
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _is_at_risk(text: str) -> bool:
    """Whether a spreadsheet would run it, or take it for a number, a date, a time or a constant."""
    bare = text.lstrip("'")
    if as_text(bare) != bare or _CONSTANT.fullmatch(bare := bare.strip()):
        return True
    if len(bare) > _LONGEST_VALUE or not re.search(r"\d", bare):
        return False
    return not re.search(r"[^\W\d]", _WORDS_IN_VALUES.sub("", bare))


def guarded(cell: Cell) -> str:
    is_text = isinstance(cell, str) and not isinstance(cell, Verbatim)
    text = text_of(cell)
    return f"'{text}" if is_text and _is_at_risk(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _is_at_risk(text[1:]) else text


def units_in(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def as_csv(rows: Iterable[Iterable[Cell]]) -> str:
    text = io.StringIO()
    # A spreadsheet that expects semicolons could otherwise part a cell, and find a formula in it.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(guarded, row) for row in rows)
    return text.getvalue()
