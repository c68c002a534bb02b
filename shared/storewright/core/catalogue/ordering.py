"""Puts matching entries in order, going no further than the page that is asked for."""

import heapq
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from storewright.content.fields.listing import Found
from storewright.content.fields.places import LAST, Place, place_of, places_near
from storewright.content.fields.selection import UPDATED, Condition, Selection
from storewright.core.catalogue import bits
from storewright.core.catalogue.facts import PLACE, VALUE, is_indexed_key
from storewright.core.catalogue.folders import Folder

# Reading a document costs about as much as passing this many entries in the index.
_COST_OF_READING = 100
# The names of up to this many entries are looked up. More are picked out of all names, in order.
_FEW_NAMES = 250


class Part(NamedTuple):
    """Entries that are read from one folder. The parts of a listing have no entry in common."""

    folder: Folder
    entries: int


class Tie(NamedTuple):
    """Entries that stand at one place, as a set or as a list of numbers."""

    place: str
    entries: int | list[int]

    @property
    def size(self) -> int:
        return self.entries.bit_count() if isinstance(self.entries, int) else len(self.entries)


def all_in(parts: Sequence[Part]) -> int:
    return sum(part.entries for part in parts)


def by_key(
    parts: Sequence[Part], key: str, descending: bool, start: str | None, wanted: int
) -> Iterator[Tie]:
    """The ties from the place `start`. The last is of the entries that have nothing to sort by."""
    if start != "":
        walks = [_ties(part, key, descending, start, wanted) for part in parts if part.entries]
        merged = heapq.merge(*walks, key=itemgetter(0), reverse=descending)
        for place, ties in groupby(merged, itemgetter(0)):
            yield _joined(place, list(ties))
    yield Tie("", sum(part.entries & ~_with_place(part.folder, key) for part in parts))


def first_place(selection: Selection) -> str | None:
    """Where the selection's bounds on the key that it is ordered by let its order start."""
    leading = "<" if selection.descending else ">"
    for each in selection.conditions:
        if isinstance(each, Condition) and each.key == selection.order and each.operator.startswith(leading):
            low, high = places_near(each.value)
            return (high if selection.descending else low) or None
    return None


def _with_place(folder: Folder, key: str) -> int:
    if key == UPDATED:
        return bits.bits_of(folder.changes()[1])
    return folder.having(key, (VALUE, PLACE), "a") if is_indexed_key(key) else 0


def _joined(place: str, ties: list[Tie]) -> Tie:
    if len(ties) == 1:
        return ties[0]
    sets = [tie.entries for tie in ties if isinstance(tie.entries, int)]
    numbers = [number for tie in ties if isinstance(tie.entries, list) for number in tie.entries]
    return Tie(place, sum(sets) | bits.bits_of(numbers) if sets else numbers)


def _ties(part: Part, key: str, descending: bool, start: str | None, wanted: int) -> Iterator[Tie]:
    folder = part.folder
    digits = bits.digits_of(part.entries).ljust(folder.present.bit_length(), "0")
    if key == UPDATED:
        yield from _by_change(folder, digits, descending, start)
    elif not is_indexed_key(key):
        return
    elif part.entries.bit_count() ** 2 * _COST_OF_READING < wanted * len(digits):
        # So few that the walk would pass too many others on its way to them.
        read = ((number, values.get(key)) for number, values in folder.read(part.entries))
        yield from _sorted(folder, read, descending, start)
    else:
        for place, packed in folder.places(key, (VALUE, PLACE), digits.encode(), start, descending):
            if isinstance(packed, bytes):
                yield Tie(place, bits.unpacked(packed) & part.entries)
            elif numbers := [number for number in bits.listed(packed) if digits[number] == "1"]:
                yield Tie(place, numbers)


def _by_change(folder: Folder, digits: str, descending: bool, start: str | None) -> Iterator[Tie]:
    """A tie for each entry. Those at one place come together."""
    times, numbers = folder.changes()
    place = partial(place_of, zone=folder.zone)
    indexes: Iterable[int]
    if descending:
        indexes = reversed(range(bisect_right(times, start or LAST, key=place)))
    else:
        indexes = range(bisect_left(times, start or "", key=place), len(times))
    return (Tie(place(times[each]), [numbers[each]]) for each in indexes if digits[numbers[each]] == "1")


def _sorted(
    folder: Folder, values: Iterable[tuple[int, object]], descending: bool, start: str | None
) -> Iterator[Tie]:
    at: defaultdict[str, list[int]] = defaultdict(list)
    for number, value in values:
        at[place_of(value, folder.zone)].append(number)
    for place in sorted(at, reverse=descending):
        if place and (start is None or (place <= start if descending else place >= start)):
            yield Tie(place, at[place])


def by_merits(entries: int, merits: Sequence[int], start: str | None, place: str = "r") -> Iterator[Tie]:
    """Those with the first merit come first, and within each half those with the second, and so on."""
    if not entries or (start is not None and place + LAST < start) or start == "":
        return
    if not merits:
        yield Tie(place, entries)
        return
    yield from by_merits(entries & merits[0], merits[1:], start, place + "0")
    yield from by_merits(entries & ~merits[0], merits[1:], start, place + "1")


def page_of(
    parts: Sequence[Part], ties: Iterable[Tie], descending: bool, after: Place | None, offset: int, limit: int
) -> list[Found]:
    """The entries of a page. `ties` start at the place of `after`, or later."""
    folder = next(part.folder for part in parts if part.entries)
    assert not (after and offset), "A page starts after a place, or at an offset."
    found: list[Found] = []
    for tie in ties:
        if offset >= tie.size:
            offset -= tie.size
            continue
        last_name = after.id if after and after.value == tie.place else None
        is_reversed = descending and bool(tie.place)
        for name, number in _names(folder, tie, is_reversed, last_name, offset, limit - len(found)):
            holder = next(part.folder for part in parts if part.entries >> number & 1)
            found.append(Found(holder.name, Place(tie.place, name)))
        offset = 0
        if len(found) == limit:
            break
    return found


def _names(
    folder: Folder, tie: Tie, descending: bool, after: str | None, offset: int, limit: int
) -> list[tuple[str, int]]:
    entries = tie.entries
    if tie.size <= _FEW_NAMES:
        named = folder.names(bits.numbers_in(entries) if isinstance(entries, int) else entries)
        if after is not None:
            named = [each for each in named if (each[0] < after if descending else each[0] > after)]
        return sorted(named, reverse=descending)[offset : offset + limit]
    digits = bits.digits_of(entries if isinstance(entries, int) else bits.bits_of(entries))
    beyond, direction, first = ("<", "DESC", LAST) if descending else (">", "ASC", "")
    sql = (
        f"SELECT name, number FROM numbers WHERE numbering = ? AND name {beyond} ? "
        f"AND substr(?, number + 1, 1) = x'31' ORDER BY name {direction} LIMIT ? OFFSET ?"
    )
    given = (folder.numbering, first if after is None else after, digits.encode(), limit, offset)
    return folder.db.execute(sql, given).fetchall()
