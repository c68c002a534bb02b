"""The last cell of an exported row, by which an import tells which of the others have been edited."""

import re
from base64 import urlsafe_b64encode
from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple, Self

from storewright.content.documents.spelling import composed
from storewright.content.exporting.cells import Cell, text_of, unguarded
from storewright.content.importing.cells import tidy
from storewright.content.importing.plan import ExportedFrom

STAMP = "(exported)"
# No workbook can hold these.
UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# A stamp's first part says whether the row's text has guards, which it keeps in whatever form it is saved.
_IN_CSV = "c1"
_IN_WORKBOOK = "x1"
_COLUMN_CHARACTERS = 4
_CELL_CHARACTERS = 7
_SAMPLED_CHARACTERS = 12
_FORM = re.compile(
    r"[cx]1:([\w-]{7}):([\w-]{7}):(demo|prod):([\w-]{1,40}):([1-9]\d{0,8}):(\d{1,6}):(\d{1,6}):([\w-]*):([\w-]{7}):(?s:(.*))",
    re.ASCII,
)


def _digest(text: str, length: int = _CELL_CHARACTERS) -> str:
    return urlsafe_b64encode(blake2b(text.encode(errors="replace"), digest_size=6).digest()).decode()[:length]


@lru_cache(1024)
def _column_mark(heading: str) -> str:
    return _digest(heading, _COLUMN_CHARACTERS)


def _as_read(text: str) -> str:
    """The text without what a spreadsheet, or the reading of its file, does to every cell."""
    return tidy(UNWRITABLE.sub("", text))


class Source(NamedTuple):
    """The entry that rows are made of."""

    store_id: str
    collection: str
    id: str
    version: ExportedFrom


def stamp_of(source: Source, cells: Mapping[str, Cell], row: int = 0, rows: int = 1) -> str:
    """`cells` are by heading. An entry may take several `rows`."""
    texts = {heading: _as_read(text_of(cell)) for heading, cell in cells.items()}
    marks = "".join(_column_mark(heading) + _digest(text) for heading, text in texts.items() if text)
    # An encoding that lacks some of the row's characters spoils these too.
    rare = sorted(each for each in set("".join(texts.values())) if not each.isascii() and each.isprintable())
    sample = composed("".join(rare[:: len(rare) // _SAMPLED_CHARACTERS + 1] + rare[-1:]))
    entry = _entry_mark(source.collection, source.id)
    parts = [
        _IN_CSV,
        _digest(source.store_id),
        entry,
        *source.version,
        row,
        rows,
        marks,
        _digest(sample),
        sample,
    ]
    return ":".join(map(str, parts))


def for_workbook(stamp: str) -> str:
    return _IN_WORKBOOK + stamp.removeprefix(_IN_CSV)


def is_from_workbook(stamp: str) -> bool:
    return stamp.startswith(_IN_WORKBOOK)


def _entry_mark(collection: str, entry_id: str) -> str:
    return _digest(f"{collection}/{composed(entry_id)}")


class Stamp(NamedTuple):
    version: ExportedFrom
    row: int
    rows: int
    # Of each cell that was filled: its column's, and that with its text's.
    marks: frozenset[str]

    @classmethod
    def read(cls, cell: str, store_id: str, collection: str, entry_id: str) -> Self | None:
        """None for a row that is new, or of another entry or store. A spoilt row raises `ValueError`."""
        if not cell:
            return None
        if not (found := _FORM.fullmatch(cell)):
            raise ValueError(f'Its cell "{STAMP}" has been changed. Export again, or empty that cell')
        store, entry, env, locale, rev, row, rows, marks, sample_mark, sample = found.groups()
        if _digest(sample) != sample_mark:
            raise ValueError('It lost characters when the file was saved. Save as "CSV UTF-8" or as xlsx')
        if (store, entry) != (_digest(store_id), _entry_mark(collection, entry_id)):
            return None
        pairs = re.findall(f".{{{_COLUMN_CHARACTERS + _CELL_CHARACTERS}}}", marks)
        known = frozenset([*pairs, *(pair[:_COLUMN_CHARACTERS] for pair in pairs)])
        return cls(ExportedFrom(env, locale, int(rev)), int(row), int(rows), known)

    def unedited(self, heading: str, cell: str) -> str | None:
        """The cell as it was exported, if only a spreadsheet has rewritten it; None if it is edited."""
        column = _column_mark(heading)
        if not cell:
            return None if column in self.marks else ""
        for text in _readings(cell) if column in self.marks else ():
            if column + _digest(_as_read(text)) in self.marks:
                return text
        return None


def _readings(cell: str) -> Iterator[str]:
    """What the cell may have been before a spreadsheet saved it in its own language."""
    yield unguarded(cell)
    yield cell
    if re.fullmatch(r"-?\d+,\d+", cell):
        yield cell.replace(",", ".")
    elif day := re.fullmatch(r"(\d\d?)[./-](\d\d?)[./-](\d\d(?:\d\d)?)", cell):
        first, second, year = day.groups()
        for century in ("",) if len(year) == 4 else ("20", "19"):
            yield f"{century}{year}-{first:0>2}-{second:0>2}"
            yield f"{century}{year}-{second:0>2}-{first:0>2}"
    elif cell.casefold() in ("true", "vrai", "wahr", "verdadero", "vero", "waar"):
        yield "TRUE"
    elif cell.casefold() in ("false", "faux", "falsch", "falso", "onwaar"):
        yield "FALSE"
