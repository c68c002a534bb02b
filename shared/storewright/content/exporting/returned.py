"""The rows of a file that Storewright has exported, with what a spreadsheet did to them taken back."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from storewright.content.exporting.cells import LONGEST_CELL, TOO_LONG, unguarded, units_in
from storewright.content.exporting.stamps import STAMP, Stamp, is_from_workbook
from storewright.content.importing.plan import Plan
from storewright.content.importing.tables import Spreadsheet

# Where a spreadsheet cuts a text, the spaces at its end are not read.
_CUT_LENGTHS = range(LONGEST_CELL - 16, LONGEST_CELL + 1)


class ReturnedRow(NamedTuple):
    line: int
    # By heading.
    cells: dict[str, str]
    # None unless this store exported it, for the same entry.
    stamp: Stamp | None
    # The headings of the cells that count: with no stamp, all.
    edited: set[str]


class Returned:
    """Reads the rows, and learns from the unedited cells how the spreadsheet writes numbers and dates."""

    def __init__(self, plan: Plan, store_id: str, collection: str) -> None:
        self._plan = plan
        self._store_id = store_id
        self._collection = collection
        self._has_guards = True
        self.decimal: str | None = None
        self.date_order: str | None = None

    def rows(self, table: Spreadsheet, id_heading: str, headings: Iterable[str]) -> list[ReturnedRow]:
        """`headings` are those that an export has, which the file may spell in another case."""
        spelled = {heading.casefold(): heading for heading in (*headings, id_heading, STAMP)}
        names = {key: spelled.get(name.casefold(), name) for key, name in table.names.items()}
        stamps = table.column(*(key for key, name in names.items() if name == STAMP))
        self._has_guards = not any(map(is_from_workbook, stamps))
        rows = []
        for line, given in table.rows:
            cells = {name: given.get(key, "") for key, name in names.items()}
            entry_id = self._text(cells.get(id_heading, ""))
            try:
                stamp = Stamp.read(cells.pop(STAMP, ""), self._store_id, self._collection, entry_id)
            except ValueError as problem:
                self._plan.skip(line, f"{problem}.")
                continue
            row = ReturnedRow(line, {}, stamp, set())
            for heading, cell in cells.items():
                self._add(row, heading, cell)
            rows.append(row)
        return rows

    def _add(self, row: ReturnedRow, heading: str, cell: str) -> None:
        if row.stamp and (exported := row.stamp.unedited(heading, cell)) is not None:
            row.cells[heading] = exported
            self._learn(cell, exported)
        elif cell == TOO_LONG or (len(cell) > LONGEST_CELL // 3 and units_in(cell) in _CUT_LENGTHS):
            row.cells[heading] = ""
            self._plan.leave_out("Texts that are too long for a spreadsheet's cell", row.line, heading)
        else:
            row.cells[heading] = self._text(cell)
            row.edited.add(heading)

    def _text(self, cell: str) -> str:
        return unguarded(cell) if self._has_guards else cell

    def _learn(self, cell: str, exported: str) -> None:
        if "," in cell and cell.replace(",", ".") == exported:
            self.decimal = ","
        day = re.match(r"(\d\d?)\D(\d\d?)\D", cell) if cell != exported else None
        if day and int(day[1]) != int(day[2]) and re.fullmatch(r"\d{4}-\d\d-\d\d", exported):
            self.date_order = "dmy" if int(day[1]) == int(exported[-2:]) else "mdy"
