"""A CSV or xlsx file as rows under a header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice
from typing import Any
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

from storewright.content.documents.spelling import composed
from storewright.errors import ApiError
from storewright.jsontext import is_number

MAX_ROWS = 100_000
_MAX_UNPACKED_BYTES = 200 * 2**20
_HEADER_WITHIN = 30
_SNIFFED_CHARACTERS = 20_000
csv.field_size_limit(2**22)

Line = tuple[int, list[str]]


class Number(str):
    """A spreadsheet's own number, which no style of writing makes ambiguous."""


@dataclass
class Spreadsheet:
    """Each row is its line, and its cells by `column_key`. `names` has each key's heading."""

    names: dict[str, str]
    rows: list[tuple[int, dict[str, str]]]
    overfull: list[int]

    def column(self, *keys: str) -> list[str]:
        return [cells.get(key, "") for _, cells in self.rows for key in keys]


def column_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", composed(name).casefold())


def read_table(content: bytes, known: Collection[str], encoding: str | None = None) -> Spreadsheet:
    """Reads a file. Its header is the early row with the most `known` column keys, or the fullest."""
    lines = _sheet_lines(content) if content.startswith(b"PK\x03\x04") else _csv_lines(content, encoding)
    filled = [(line, cells) for line, cells in islice(lines, MAX_ROWS + 1) if any(cells)]
    if next(lines, None):
        raise ApiError("too_large", f"An import holds at most {MAX_ROWS:,} rows. Split the file.")
    if not filled:
        raise ApiError("invalid", "This file has no rows.")

    def likeness(cells: list[str]) -> tuple[int, int]:
        matches = sum(1 for cell in cells if column_key(cell) in known)
        written = sum(1 for cell in cells if cell)
        return (matches if matches > 1 else 0), written

    start, header = max(filled[:_HEADER_WITHIN], key=lambda row: likeness(row[1]))
    keys = [column_key(name) for name in header]
    uses = Counter(keys)
    if twice := next((name for name, key in zip(header, keys, strict=True) if key and uses[key] > 1), None):
        raise ApiError("invalid", f'Line {start} has the column "{twice[:60]}" twice. Rename one.')
    table = Spreadsheet({key: name for key, name in zip(keys, header, strict=True) if key}, [], [])
    for line, cells in filled:
        if line > start and any(cells[len(keys) :]):
            table.overfull.append(line)
        elif line > start and cells != header:
            table.rows.append((line, dict(zip(keys, cells, strict=False))))
    return table


def _tidy(cell: str) -> str:
    return normalize("NFC", cell.replace("\r\n", "\n").replace("\r", "\n")).strip(" \t\n\xa0\u200b\ufeff")


def _csv_lines(content: bytes, encoding: str | None) -> Iterator[Line]:
    from charset_normalizer import from_bytes
    from clevercsv import Detector

    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ApiError(
            "invalid", "This is an old .xls file, or one with a password. Save it as .xlsx or CSV."
        )
    tried = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    # The least strange reading that decodes at all: a catalogue is no prose, so none is too strange.
    reading = from_bytes(content, cp_isolation=tried, threshold=100, enable_fallback=False).best()
    if reading is None or "\0" in (text := str(reading)):
        raise ApiError(
            "invalid", "This file is not text in UTF-8, UTF-16 or Windows-1252. Give its encoding."
        )

    dialect = Detector().detect(text[:_SNIFFED_CHARACTERS], list(",;\t|"))
    delimiter = dialect.delimiter if dialect and dialect.delimiter else ","
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, strict=True, skipinitialspace=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, list(map(_tidy, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise ApiError(
            "invalid", f"The row at line {line} has a stray or unclosed quote ({error})."
        ) from None


def _sheet_lines(content: bytes) -> Iterator[Line]:
    from openpyxl import load_workbook

    try:
        if sum(each.file_size for each in ZipFile(io.BytesIO(content)).infolist()) > _MAX_UNPACKED_BYTES:
            raise ApiError("too_large", "This workbook unpacks to more than 200 MiB. Split it.")
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheets = [s for s in book.worksheets if s.sheet_state == "visible" and any(map(any, s.values))]
        if len(sheets) > 1:
            names = ", ".join(sheet.title for sheet in sheets)
            raise ApiError(
                "invalid", f"This workbook has several sheets ({names}). Save the one to import alone."
            )
        for sheet in sheets:
            for line, row in enumerate(sheet.iter_rows(min_row=1, values_only=True), 1):
                yield line, list(map(_cell_text, row))
    except (BadZipFile, KeyError, ValueError, OSError, SyntaxError):
        raise ApiError(
            "invalid", "This is not a whole xlsx workbook. Save it again as .xlsx or CSV."
        ) from None


def _cell_text(value: Any) -> str:
    if isinstance(value, datetime):
        return (value.date() if value.time() == time() else value).isoformat()
    if is_number(value):
        return Number(f"{value:.15g}")
    return "" if value is None else _tidy(str(value))
