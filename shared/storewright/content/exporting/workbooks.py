"""Rows as an xlsx workbook, in which text is text whatever it looks like."""

import io
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter

from storewright.content.exporting.cells import LONGEST_CELL, TOO_LONG, Cell, units_in
from storewright.content.exporting.stamps import UNWRITABLE, for_workbook

_TEXT = "@"
_WIDTH = 22


def as_workbook(rows: list[list[Cell]]) -> tuple[bytes, int]:
    """The file, and how many of its cells only say that their text is too long."""
    book = Workbook(write_only=True)
    sheet: Any = book.create_sheet("Entries")
    sheet.freeze_panes = "B2"
    for number, cells in enumerate(zip(*rows, strict=True), 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width = _WIDTH
        # What is typed into its empty cells then stays text too.
        if any(cells[1:]) and all(isinstance(cell, str) for cell in cells):
            column.number_format = _TEXT
    too_long = 0

    def written(cell: Cell) -> Any:
        nonlocal too_long
        if not isinstance(cell, str):
            return cell
        if not (text := UNWRITABLE.sub("", cell).replace("\r\n", "\n").replace("\r", "\n")):
            return None
        if units_in(text) > LONGEST_CELL:
            too_long += 1
            text = TOO_LONG
        result = WriteOnlyCell(sheet, text)
        # The library would take "=…" for a formula, and "#N/A" for an error.
        result.data_type = "s"
        result.number_format = _TEXT
        return result

    sheet.append(list(map(written, rows[0])))
    for *values, stamp in rows[1:]:
        sheet.append(list(map(written, [*values, for_workbook(str(stamp))])))
    book.save(content := io.BytesIO())
    return content.getvalue(), too_long
