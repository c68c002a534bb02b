"""One sheet of an xlsx workbook, as lines of the text that it shows."""

import io
import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from openpyxl import load_workbook

from storewright.content.importing.cells import Shown, tidy
from storewright.content.importing.number_formats import shown_moment, shown_number
from storewright.content.importing.plan import Plan
from storewright.errors import ApiError
from storewright.jsontext import is_number

_MAX_UNPACKED_BYTES = 200 * 2**20
# What a sheet holds beside its cells' text. Each pattern finds a cell's column and row.
_BESIDE_TEXT = {
    "Links behind cells": rb'<hyperlink\b[^<>]*? ref="([A-Z]+)(\d+)',
    "Formulas that were saved without a result": (
        rb'<c r="([A-Z]+)(\d+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
    ),
}


def sheet_lines(content: bytes, name: str | None, unread: Plan) -> Iterator[tuple[int, list[str]]]:
    """`unread` is told of all else that the workbook holds."""
    try:
        archive = ZipFile(io.BytesIO(content))
        if sum(each.file_size for each in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise ApiError("too_large", "This workbook unpacks to more than 200 MiB. Split it.")
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheets: list[Any] = list(book.worksheets)
        for sheet in sheets:
            # Some programs state a wrong size, beyond which nothing would be read.
            sheet.reset_dimensions()
        filled = [sheet for sheet in sheets if any(map(any, sheet.values))]
        if not filled:
            return
        chosen = _chosen(filled, name)
        for sheet in filled:
            if sheet is not chosen:
                unread.leave_out("The workbook's other sheets", 1, sheet.title)
        _report_beside_text(archive, chosen._worksheet_path, unread)
        for line, row in enumerate(chosen.iter_rows(min_row=1), 1):
            yield line, list(map(_text_of, row))
    except (BadZipFile, ZlibError, KeyError, IndexError, ValueError, TypeError, OSError, SyntaxError):
        raise ApiError(
            "invalid", "This is not a whole xlsx workbook. Save it again as .xlsx or CSV."
        ) from None


def _chosen(sheets: list[Any], name: str | None) -> Any:
    if name:
        fitting = [sheet for sheet in sheets if sheet.title.strip().casefold() == name.strip().casefold()]
    else:
        fitting = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if len(fitting) == 1:
        return fitting[0]
    names = ", ".join(f'"{sheet.title}"' for sheet in sheets)
    problem = f'has no rows in a sheet "{name}"' if name else "has several sheets" if fitting else "is hidden"
    raise ApiError(
        "invalid", f'This workbook {problem}. It has {names}. Give the "sheet" (--sheet) to import.'
    )


def _report_beside_text(archive: ZipFile, sheet_path: str, unread: Plan) -> None:
    source = archive.read(sheet_path)
    for what, pattern in _BESIDE_TEXT.items():
        for column, row in re.findall(pattern, source):
            unread.leave_out(what, int(row), f"cell {column.decode()}{int(row)}")
    for path in archive.namelist():
        if path.startswith("xl/media/"):
            unread.leave_out("Pictures in the workbook", 1, path.rpartition("/")[2])
        elif re.fullmatch(r"xl/comments[\w/]*\.xml", path):
            for column, row in re.findall(rb'<comment\b[^<>]*? ref="([A-Z]+)(\d+)', archive.read(path)):
                unread.leave_out("Comments on cells", int(row), f"cell {column.decode()}{int(row)}")


def _text_of(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if is_number(value):
        return Shown.of(shown_number(value, cell.number_format or "General"), value)
    if isinstance(value, date | time | timedelta):
        text = shown_moment(value, cell.number_format or "General")
        return Shown.of(text, value) if isinstance(value, datetime) else text
    # Excel writes a carriage return in this way.
    return "" if value is None else tidy(str(value).replace("_x000D_", "\r"))
