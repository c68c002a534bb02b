"""What spreadsheets do to a file that is opened, edited and saved."""

import csv
import io
import re
from datetime import date

from openpyxl import load_workbook

# The separator, the decimal mark, a date's pattern, and the words for true and false.
HABITS = {
    "Excel": (",", ".", "{0.month}/{0.day}/{0.year}", "TRUE", "FALSE"),
    "German Excel": (";", ",", "{0:%d.%m.%Y}", "WAHR", "FALSCH"),
    "French LibreOffice": (",", ",", "{0:%d/%m/%y}", "VRAI", "FAUX"),
}


def rows_in(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def saved(rows, program=None, encoding="utf-8-sig"):
    """As CSV. A program rewrites whatever it takes for a value, and runs what it takes for a formula."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=HABITS[program][0] if program else ",")
    writer.writerow(rows[0])
    writer.writerows(
        [_rewritten(cell, program) if program else cell for cell in row.values()] for row in rows
    )
    return text.getvalue().encode(encoding, "replace")


def _rewritten(cell, program):
    _, mark, day, yes, no = HABITS[program]
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", cell.strip(), re.IGNORECASE):
        return f"{float(cell):.10G}".replace(".", mark)
    if cell.lstrip().startswith(tuple("=+-@")):
        return "#NAME?"
    if re.fullmatch(r"\d{4}-\d\d-\d\d", cell):
        return day.format(date.fromisoformat(cell))
    if re.fullmatch(r"\d+[-/:]\d+|(mar|sep)[a-z]* ?\d+", cell, re.IGNORECASE):
        return "02-Jan"
    return {"true": yes, "false": no}.get(cell.lower(), cell.replace("\r\n", "\n")[:32767])


def edited_workbook(content, edits):
    """`edits` are values by (row from 0, heading)."""
    book = load_workbook(io.BytesIO(content))
    sheet = book.active
    headings = [cell.value for cell in sheet[1]]
    for (row, heading), value in edits.items():
        cell = sheet.cell(row + 2, headings.index(heading) + 1)
        cell.value = value
        if isinstance(value, str):
            cell.data_type = "s"
    book.save(out := io.BytesIO())
    return out.getvalue()
