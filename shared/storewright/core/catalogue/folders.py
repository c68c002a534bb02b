"""Reads the index of one folder, in one reading."""

import json
import sqlite3
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from storewright.content.documents.paths import DocPath
from storewright.content.fields.places import LAST
from storewright.core.catalogue import bits
from storewright.core.catalogue.entry_index import FOLDER_SHIFT, READINGS_SHIFT
from storewright.core.catalogue.facts import PRESENT, value_in
from storewright.core.catalogue.memory import Memory
from storewright.core.catalogue.readings import Documents
from storewright.jsontext import Json, well_formed

_FIELD = "field = (SELECT id FROM fields WHERE folder = :folder AND key = :key) AND readings & :reading"


class Folder:
    """Its answers are sets of entries, as `bits.py` has them."""

    def __init__(
        self, db: sqlite3.Connection, documents: Documents, memory: Memory, name: str, reading: int
    ) -> None:
        self.db = db
        self.name = name
        self.zone = documents.zone
        self._documents = documents
        self._memory = memory
        self._reading = reading
        row = db.execute("SELECT id, numbering FROM folders WHERE name = ?", (name,)).fetchone()
        self._id: int = row[0] if row else 0
        self.numbering: int = row[1] if row else 0

    def remembered(self, question: object, work_out: Callable[[], int]) -> int:
        return self._memory.bits(repr((self._id, self._reading, question)), work_out)

    @property
    def present(self) -> int:
        return self.having(PRESENT)

    def having(self, key: str, forms: Sequence[int] = (), low: str = "", high: str = LAST) -> int:
        """The entries with a fact under the key and within these places, of one of the forms, if given."""

        def work_out() -> int:
            of_forms = f"AND form IN ({_listed(forms)})" if forms else ""
            rows = f"FROM facts WHERE {_FIELD} AND place BETWEEN :low AND :high {of_forms}"
            given = self._given(key, low=low, high=high)
            is_dense = "typeof(entries) = 'blob'"
            sql = f"SELECT group_concat(entries) FILTER (WHERE NOT {is_dense}), max({is_dense}) {rows}"
            sparse, has_dense = self.db.execute(sql, given).fetchone()
            dense = self.db.execute(f"SELECT entries {rows} AND {is_dense}", given) if has_dense else ()
            return bits.union([sparse, *(each for (each,) in dense)])

        return self.remembered((key, forms, low, high), work_out)

    def members(self, key: str) -> list[str]:
        """The names that entries have in the group at this key."""
        sql = "SELECT substr(key, ?) FROM fields WHERE folder = ? AND key > ? AND key < ?"
        rows = self.db.execute(sql, (len(key) + 2, self._id, f"{key}.", f"{key}/"))
        return [name for (name,) in rows if "." not in name]

    def values(
        self, key: str, forms: Sequence[int], low: str = "", high: str = LAST
    ) -> Iterator[tuple[Any, bits.Packed]]:
        """Each value under the key, with entries that have it. A value may come more than once."""
        sql = (
            f"SELECT place, written, entries FROM facts WHERE {_FIELD} "
            f"AND place BETWEEN :low AND :high AND form IN ({_listed(forms)})"
        )
        for place, written, entries in self.db.execute(sql, self._given(key, low=low, high=high)):
            yield value_in(place, written), entries

    def passing(
        self, key: str, forms: Sequence[int], test: Callable[[Any], bool], low: str = "", high: str = LAST
    ) -> int:
        return bits.union(entries for value, entries in self.values(key, forms, low, high) if test(value))

    def places(
        self, key: str, forms: Sequence[int], among: bytes, start: str | None, descending: bool
    ) -> Iterator[tuple[str, bits.Packed]]:
        """The key's places from `start`, less those of a single entry that is not `among` the digits."""
        sql = (
            f"SELECT place, entries FROM facts WHERE {_FIELD} AND place BETWEEN :low AND :high "
            f"AND form IN ({_listed(forms)}) "
            "AND (typeof(entries) != 'integer' OR substr(:among, entries + 1, 1) = x'31') "
            f"ORDER BY place {'DESC' if descending else 'ASC'}"
        )
        # What has no order has the empty place.
        low = "a" if descending else start or "a"
        high = (start or LAST) if descending else LAST
        return self.db.execute(sql, self._given(key, low=low, high=high, among=among))

    def with_words(self, expression: str) -> int:
        """The entries that an FTS5 query finds."""

        def work_out() -> int:
            sql = (
                f"SELECT group_concat(rowid & {2**READINGS_SHIFT - 1}) FROM words "
                f"WHERE words MATCH ? AND rowid >= ? AND rowid < ? AND (rowid >> {READINGS_SHIFT}) & ?"
            )
            given = (expression, self._id << FOLDER_SHIFT, (self._id + 1) << FOLDER_SHIFT, self._reading)
            return bits.unpacked(self.db.execute(sql, given).fetchone()[0])

        return self.remembered(expression, work_out)

    def changes(self) -> tuple[Sequence[float], Sequence[int]]:
        """When the documents were last changed, from the earliest, and their numbers in that order."""

        def work_out() -> tuple[Sequence[float], Sequence[int]]:
            sql = (
                "SELECT updated, number FROM documents CROSS JOIN numbers ON numbering = ? "
                "AND numbers.name = documents.name WHERE folder = ? AND updated NOT NULL ORDER BY updated"
            )
            rows = self.db.execute(sql, (self.numbering, self.name)).fetchall()
            return array("d", map(itemgetter(0), rows)), array("I", map(itemgetter(1), rows))

        return self._memory.kept(f"changes in {self.name}", work_out, lambda both: 12 * len(both[0]))

    def named(self, names: Iterable[str]) -> int:
        sql = "SELECT number FROM numbers WHERE numbering = ? AND name = ?"
        rows = (self.db.execute(sql, (self.numbering, well_formed(name))).fetchone() for name in names)
        return bits.bits_of([row[0] for row in rows if row])

    def names(self, numbers: Sequence[int]) -> list[tuple[str, int]]:
        sql = (
            "SELECT name, number FROM json_each(?) "
            "CROSS JOIN numbers INDEXED BY numbers_in_order ON numbering = ? AND number = value"
        )
        return self.db.execute(sql, (json.dumps(numbers), self.numbering)).fetchall()

    def read(self, entries: int) -> Iterator[tuple[int, Json]]:
        """These entries' numbers and values, for what the index cannot tell."""
        for name, number in self.names(bits.numbers_in(entries)) if entries else ():
            yield number, self._documents.readings(DocPath(self.name, name), self._reading)[self._reading]

    def _given(self, key: str, **more: object) -> dict[str, object]:
        return {"folder": self._id, "key": key, "reading": self._reading, **more}


def _listed(forms: Sequence[int]) -> str:
    return ", ".join(map(str, forms))
