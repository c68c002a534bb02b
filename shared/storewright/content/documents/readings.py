"""What a model has been shown of a store's documents, so that a write over anything newer can be refused."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from unicodedata import normalize
from urllib.parse import unquote

from storewright.content.documents.keys import overlap
from storewright.content.documents.paths import DocPath
from storewright.ids import digest
from storewright.jsontext import Json

WHOLE = ""
# Stands for the keys that a reading left out. Someone's later change to those is news to the reader too.
REST = "*"
# The revision at which a document that does not exist is read.
ABSENT = 0
# Stock has no revisions, so its readings hold each SKU's count. This one stands for no count.
UNCOUNTED = -1

# The revision at which a key was read. Where the screen showed an unsaved value, that value's digest follows.
Mark = int | tuple[int, str]
# {path: {dotted key: mark}}
Readings = dict[str, dict[str, Mark]]


@dataclass
class Shown:
    """Collects what one call shows."""

    readings: Readings = field(default_factory=dict)

    def whole(self, path: str, rev: int) -> None:
        self.keys(path, rev, [WHOLE])

    def part(self, path: str, rev: int, keys: Iterable[str] = ()) -> None:
        self.keys(path, rev, [REST, *keys])

    def keys(self, path: str, rev: int, keys: Iterable[str]) -> None:
        """Notes only these keys, for a reader that cannot see the rest and so is not held to it."""
        self.readings.setdefault(path, {}).update(dict.fromkeys(keys, rev))

    def unsaved(self, path: str, rev: int, values: Json) -> None:
        """Notes values that the person's editor will save, which will then be no news."""
        self.readings.setdefault(path, {}).update(
            {key: (rev, digest(value)) for key, value in values.items()}
        )


def rev_of(mark: Mark) -> int:
    return mark if isinstance(mark, int) else mark[0]


def covers(read_key: str, key: str) -> bool:
    return read_key != REST and overlap(read_key, key) and _depth(read_key) <= _depth(key)


def joined(earlier: Readings, later: Readings) -> Readings:
    """Joins two sets of readings: a later one replaces those that it covers. Neither is changed."""
    readings = dict(earlier)
    for path, marks in later.items():
        old = {} if WHOLE in marks else earlier.get(path, {})
        # The rest was last seen when it was first left out, or when the whole was read.
        has_rest = REST in old or WHOLE in old
        new = dict(marks)
        if has_rest:
            new.pop(REST, None)
        # The paths stay in the order in which they were last read.
        readings.pop(path, None)
        readings[path] = old | new
    return readings


def concerning(readings: Readings, paths: Collection[str]) -> Readings:
    """Leaves out the entries and files that a write of these paths cannot reach, however each is spelt."""
    names = {_name(spelling) for path in paths for spelling in (path, unquote(path.partition("?")[0]))}
    return {
        path: marks for path, marks in readings.items() if _name(path) in names or not _is_one_of_many(path)
    }


def marks_at(marks: Mapping[str, Mark], key: str) -> list[Mark]:
    """The latest reading that showed this key or, if none did, all that bear on it."""
    showing = [mark for read_key, mark in marks.items() if covers(read_key, key)]
    if showing:
        return [max(showing, key=lambda mark: (rev_of(mark), not isinstance(mark, int)))]
    return [mark for read_key, mark in marks.items() if read_key == REST or overlap(read_key, key)]


def _depth(key: str) -> int:
    return key.count(".") + 1 if key else 0


def _name(path: str) -> str:
    return normalize("NFC", path.rstrip("/").rpartition("/")[2])


def _is_one_of_many(path: str) -> bool:
    return "/" in path and (path.startswith("files/") or DocPath.stored(path).is_content)
