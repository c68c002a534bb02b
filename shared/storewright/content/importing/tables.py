"""A CSV or xlsx file as rows under a header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise, zip_longest

from storewright.content.documents.spelling import composed
from storewright.content.importing.cells import tidy
from storewright.content.importing.plan import Plan
from storewright.decoding import text_of
from storewright.errors import ApiError

MAX_ROWS = 100_000
_HEADER_WITHIN = 30
_SNIFFED_CHARACTERS = 20_000
csv.field_size_limit(2**22)

Line = tuple[int, list[str]]


@dataclass
class Spreadsheet:
    """Each row is its line, and its cells by their columns' keys. `names` has each key's heading."""

    names: dict[str, str]
    rows: list[tuple[int, dict[str, str]]]

    def column(self, *keys: str) -> list[str]:
        return [cells.get(key, "") for _, cells in self.rows for key in keys]

    def renamed(self, keys: dict[str, str]) -> "Spreadsheet":
        """The table with other keys for some columns, unless it has those too."""
        new = {key: key if keys.get(key, key) in self.names else keys[key] for key in self.names}
        rows = [(line, {new[key]: cell for key, cell in cells.items()}) for line, cells in self.rows]
        return Spreadsheet({new[key]: name for key, name in self.names.items()}, rows)


def column_key(name: str) -> str:
    """What headings have in common that differ only in case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", composed(name).casefold()) or name


def read_table(
    content: bytes,
    known: Collection[str],
    unread: Plan,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Spreadsheet:
    """Reads a file. `known` are column keys that mark the header. `unread` is told what is in no column."""
    is_workbook = content.startswith(b"PK\x03\x04")
    if is_workbook:
        from storewright.content.importing.workbooks import sheet_lines

        lines = sheet_lines(content, sheet, unread)
    else:
        lines = _csv_lines(content, encoding)
    filled = list(islice((row for row in lines if any(row[1])), MAX_ROWS + 2))
    if len(filled) > MAX_ROWS + 1:
        raise ApiError("too_large", f"An import holds at most {MAX_ROWS:,} rows. Split the file.")
    if not filled:
        raise ApiError("invalid", "This file has no rows.")
    start, header = _header(filled[:_HEADER_WITHIN], known)
    keys = _keys(start, header)
    table = Spreadsheet({key: str(name) for key, name in zip(keys, header, strict=True) if key}, [])
    for line, cells in filled:
        if line < start:
            unread.leave_out("Rows above the header", line, " ".join(filter(None, cells)))
        elif any(cells[len(keys) :]) and not is_workbook:
            unread.skip(line, "It has more cells than the header. A separator inside a cell needs quotes.")
        elif cells != header:
            table.rows.append((line, {key: cell for key, cell in zip(keys, cells, strict=False) if key}))
            for number, (key, cell) in enumerate(zip_longest(keys, cells), 1):
                if cell and not key:
                    unread.leave_out(f"Column {number}, which has no heading", line, cell)
    return table


def _header(rows: list[Line], known: Collection[str]) -> Line:
    """The row with the most known headings, or else the first that is no title above the table."""

    def matches(row: Line) -> int:
        return len({key for key in map(column_key, row[1]) if key in known})

    def width(row: Line) -> int:
        return sum(1 for cell in row[1] if cell)

    if matches(likeliest := max(rows, key=matches)) > 1:
        return likeliest
    fullest = max(rows, key=width)
    for row, following in pairwise(rows[: rows.index(fullest) + 1]):
        is_worded = not any(cell[:1].isdigit() or cell.endswith(":") for cell in row[1])
        if is_worded and following[0] == row[0] + 1 and (2 * width(row) > width(fullest) or matches(row)):
            return row
    return fullest


def _keys(line: int, header: list[str]) -> list[str]:
    """A key for each heading. Of "Price" and "Price ($)", the later is keyed by its whole heading."""
    headings = Counter(name.casefold() for name in header)
    if twice := next((name for name in header if name and headings[name.casefold()] > 1), None):
        raise ApiError("invalid", f'Line {line} has the column "{twice[:60]}" twice. Rename one.')
    keys = []
    taken: set[str] = set()
    for name in header:
        key = column_key(name)
        keys.append(f"={name}" if key and key in taken else key)
        taken.add(key)
    return keys


def _csv_lines(content: bytes, encoding: str | None) -> Iterator[Line]:
    from clevercsv import Detector

    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ApiError(
            "invalid", "This is an old .xls file, or one with a password. Save it as .xlsx or CSV."
        )
    text = text_of(content, encoding)
    if stated := re.match(r"sep=([,;\t|])(?=[\r\n])", text):
        delimiter = stated[1]
        text = text[stated.end() :]
    else:
        dialect = Detector().detect(text[:_SNIFFED_CHARACTERS], list(",;\t|"))
        delimiter = dialect.delimiter if dialect and dialect.delimiter else ","
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, strict=True, skipinitialspace=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, list(map(tidy, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise ApiError(
            "invalid", f"The row at line {line} has a stray or unclosed quote ({error})."
        ) from None
