"""Numbers, dates and yes or no, as people write them.

A faulty cell raises ValueError, and a doubtful file ApiError.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Self
from unicodedata import normalize

from storewright.content.documents.spelling import composed
from storewright.errors import ApiError

_AROUND_NUMBER = re.compile(r"[\s'’$€£¥₹]|^[A-Z]{3}|[A-Z]{3}$")
_OTHER_MARK = {".": ",", ",": "."}
_DOUBTFUL = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_NUMERIC_DATE = re.compile(r"(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d\d)\b")
# As JavaScript prints one, and so Webflow.
_SCRIPT_DATE = re.compile(r"\w{3} (\w{3} \d\d \d{4} [\d:]{8} GMT[-+]\d{4})(?: \(.*\))?")
_TWELVE_HOURS = ("%Y-%m-%d %I:%M %p", "%Y-%m-%d %I:%M:%S %p", "%B %d, %Y %I:%M %p", "%b %d, %Y %I:%M %p")
_NAMED_DATES = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %b %y", "%Y %m %d")
_FLAGS = dict.fromkeys(["true", "yes", "y", "1", "x", "vrai", "wahr", "oui", "ja"], True)
_FLAGS |= dict.fromkeys(["verdadero", "verdadeiro", "vero", "waar"], True)
_FLAGS |= dict.fromkeys(["false", "no", "n", "0", "faux", "falsch", "non", "nein", "falso", "onwaar"], False)


class Shown(str):
    """What a workbook's cell shows. Its `value` is exact, and no style of writing makes that ambiguous."""

    value: int | float | datetime

    @classmethod
    def of(cls, text: str, value: float | datetime) -> Self:
        cell = cls(text)
        cell.value = value
        return cell


def tidy(cell: str) -> str:
    return composed(cell.replace("\r\n", "\n").replace("\r", "\n")).strip(" \t\n\xa0\u200b\ufeff")


def flag(cell: str) -> bool:
    if (said := stated_flag(cell)) is None:
        raise ValueError(f'"{cell[:40]}" is neither true nor false')
    return said


def stated_flag(cell: str) -> bool | None:
    return _FLAGS.get(whole_number(cell).casefold())


def whole_number(cell: str) -> str:
    """Without the ".0" that some programs put after each number of a column that has gaps."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell)


def _bare(cell: str) -> str:
    return _AROUND_NUMBER.sub("", normalize("NFKC", cell)).replace("−", "-")


class Numbers:
    """Learns the decimal mark from those `cells` that leave no doubt."""

    def __init__(self, cells: Iterable[str], decimal: str | None) -> None:
        texts = (_bare(cell) for cell in cells if not isinstance(cell, Shown))
        marks = {self._own_mark(text) for text in texts if not _DOUBTFUL.fullmatch(text)} - {None}
        self._given = decimal
        self._usual = marks.pop() if len(marks) == 1 else None

    @staticmethod
    def _own_mark(text: str) -> str | None:
        if not re.fullmatch(r"[-+\d.,]+", text) or not (marks := re.findall("[.,]", text)):
            return None
        last: str = marks[-1]
        # A mark that is repeated parts thousands.
        return last if marks.count(last) == 1 else _OTHER_MARK[last]

    def read(self, cell: str, line: int) -> int | float:
        if isinstance(cell, Shown) and not isinstance(cell.value, datetime):
            return _whole_if_possible(float(f"{cell.value:.15g}"))
        text = _bare(cell)
        if re.fullmatch(r"-?\d([.,]\d+)?[eE][-+]?(0?\d|1[0-4])", text):
            return _whole_if_possible(float(text.replace(",", ".")))
        mark = self._given
        if not mark and _DOUBTFUL.fullmatch(text):
            mark = self._usual
            if not mark:
                raise ApiError(
                    "invalid",
                    f'Line {line}: is the mark in "{cell}" for decimals or thousands? '
                    'Give "decimal" as "." or ",".',
                )
        mark = mark or self._own_mark(text) or "."
        group = _OTHER_MARK[mark]
        if not re.fullmatch(
            rf"[-+]?(\d{{1,15}}|\d{{1,3}}(\{group}\d{{2,3}}){{0,4}}\{group}\d{{3}}|(?=.\d))(\{mark}\d*)?",
            text,
        ):
            raise ValueError(f'"{cell[:40]}" is not a number')
        return _whole_if_possible(float(text.replace(group, "").replace(mark, ".")))


def _whole_if_possible(number: float) -> int | float:
    return int(number) if number.is_integer() else number


class Dates:
    """Learns whether the day comes first from those `cells` that leave no doubt."""

    def __init__(self, cells: Iterable[str], order: str | None) -> None:
        found = [
            match for cell in cells if not isinstance(cell, Shown) and (match := _NUMERIC_DATE.match(cell))
        ]
        orders = set()
        if any(int(match[1]) > 12 for match in found):
            orders.add("dmy")
        if any(int(match[2]) > 12 for match in found):
            orders.add("mdy")
        self._order = order or (orders.pop() if len(orders) == 1 else None)

    def read(self, cell: str, line: int) -> datetime:
        if isinstance(cell, Shown) and isinstance(cell.value, datetime):
            return cell.value
        text = cell
        if match := _SCRIPT_DATE.fullmatch(cell):
            with suppress(ValueError):
                return datetime.strptime(match[1], "%b %d %Y %H:%M:%S GMT%z")
        if re.fullmatch(r"[1-7]\d{4}(\.\d+)?", cell):
            # A spreadsheet's own count of days.
            return datetime(1899, 12, 30) + timedelta(float(cell))
        if match := _NUMERIC_DATE.match(cell):
            if not self._order and int(match[1]) != int(match[2]):
                raise ApiError(
                    "invalid", f'Line {line}: is "{cell}" day or month first? Give "dateOrder" as dmy or mdy.'
                )
            day = match[2] if self._order == "mdy" else match[1]
            month = match[1] if self._order == "mdy" else match[2]
            year = datetime.strptime(match[3], "%Y" if len(match[3]) == 4 else "%y").year
            text = f"{year}-{month:0>2}-{day:0>2}" + re.sub(r" (\d):", r" 0\1:", cell[match.end() :])
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        for pattern in _TWELVE_HOURS:
            with suppress(ValueError):
                return datetime.strptime(text, pattern)
        for pattern in _NAMED_DATES:
            with suppress(ValueError):
                return datetime.strptime(" ".join(re.findall(r"\w+", cell)), pattern)
        raise ValueError(f'"{cell[:40]}" is not a date')
