"""Walks an index field in the order of its values, with times in the order of their moments.

An index holds a time as it was written, and what a time with no offset means changes with the store's zone.
So the index finds the neighbourhood, and the days around the walk's position are put in order here.
"""

from bisect import insort
from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import UTC, date, tzinfo
from itertools import groupby
from typing import NamedTuple

from storewright.content.documents.moments import is_day, moment_of
from storewright.frozen import frozen
from storewright.storage.records import DocumentStore, Position, Query, Record, scan

# How far the day that a time is written with can be from its day in any zone.
_DRIFT_DAYS = 2
# Past this many waiting runs, their records are let go and read again in their turn.
_MAX_HELD_RUNS = 500
_LAST_CHARACTER = "\U0010ffff"
# Makes every timestamp since the year 1 positive, so that its digits sort as it does.
_EPOCH_SHIFT = 10**11


class Place(NamedTuple):
    """An entry's place in an order. One with nothing to sort by has no `value`, and comes last, by id."""

    value: str
    id: str

    def precedes(self, other: "Place", descending: bool) -> bool:
        if not self.value:
            return not other.value and self.id < other.id
        if not other.value:
            return True
        return self > other if descending else self < other


def place_of(index_key: str, entry_id: str, zone: tzinfo) -> Place:
    """The place of an index key. A time keeps a leading date, to stay among the texts indexed with it."""
    if (moment := moment_of(index_key[1:], zone)) is None:
        return Place(index_key, entry_id)
    seconds = int(moment.replace(microsecond=0).timestamp()) + _EPOCH_SHIFT
    return Place(f"s{moment.date()}t{seconds:012}{moment.microsecond:06}{index_key}", entry_id)


def keys_around(key: str) -> tuple[str, str] | None:
    """The index keys between which every time of this key's day lies; None unless it starts with a date."""
    if not is_day(key[1:11]) or (start := moment_of(key[1:11], UTC)) is None:
        return None
    first = date.fromordinal(max(start.toordinal() - _DRIFT_DAYS, 1))
    last = date.fromordinal(min(start.toordinal() + _DRIFT_DAYS, date.max.toordinal()))
    return f"s{first}", f"s{last}{_LAST_CHARACTER}"


@frozen
class _EqualKeys:
    """All the records with one index key: those that have been read, or else the query that reads them."""

    value: str
    records: list[Record]
    query: Query


async def in_order(
    documents: DocumentStore, query: Query, zone: tzinfo, after: Place | None
) -> AsyncIterator[tuple[Place, Record]]:
    """The records of a query by an index field, from the one that follows `after`."""
    descending = query.descending
    if after and (around := keys_around(after.value)):
        query = _starting_at(query, around[1] if descending else around[0])
    elif after:
        query = replace(query, after=Position(*after))
        after = None
    async for run in _sorted_runs(documents, query, zone):
        if after and run.value != after.value and Place(run.value, "").precedes(after, descending):
            continue
        resumed = after if after and run.value == after.value else None
        for record in run.records:
            place = Place(run.value, record.key.id)
            if not resumed or resumed.precedes(place, descending):
                yield place, record
        if not run.records:
            start = Position(run.query.low or "", resumed.id) if resumed else None
            async for record in scan(documents, replace(run.query, after=start)):
                yield Place(run.value, record.key.id), record


async def _sorted_runs(documents: DocumentStore, query: Query, zone: tzinfo) -> AsyncIterator[_EqualKeys]:
    """The runs in order. One of times waits until nothing unread can come before it."""
    waiting: list[_EqualKeys] = []
    end = -1 if query.descending else 0

    def is_settled(run: _EqualKeys, around: tuple[str, str]) -> bool:
        return run.value > around[1] if query.descending else run.value < around[0]

    async for run in _runs(documents, query, zone):
        around = keys_around(run.query.low or "")
        while waiting and (around is None or is_settled(waiting[end], around)):
            yield waiting.pop(end)
        if around is None:
            yield run
        else:
            held = run if len(waiting) < _MAX_HELD_RUNS else replace(run, records=[])
            insort(waiting, held, key=lambda each: each.value)
    while waiting:
        yield waiting.pop(end)


async def _runs(documents: DocumentStore, query: Query, zone: tzinfo) -> AsyncIterator[_EqualKeys]:
    """The runs in the index's order. Only a run of something other than times may come in several parts."""
    while True:
        page = await documents.query(query)
        groups = [(key, list(records)) for key, records in groupby(page, lambda record: record.sorted_as)]
        following = None
        if len(page) == query.limit:
            last_key = page[-1].sorted_as
            if keys_around(last_key) is None:
                following = replace(query, after=page[-1].position)
            elif len(groups) > 1:
                # The page may have cut its last run, so the next page starts with that.
                groups.pop()
                following = _starting_at(query, last_key)
            else:
                # Thousands of entries can share a date. They are read only when their turn comes.
                groups = [(last_key, [])]
                following = _starting_at(query, _next_key(last_key, query.descending))
        for key, records in groups:
            yield _EqualKeys(
                place_of(key, "", zone).value, records, replace(query, low=key, high=key, after=None)
            )
        if following is None:
            return
        query = following


def _starting_at(query: Query, key: str) -> Query:
    if query.descending:
        return replace(query, high=min(key, query.high or key), after=None)
    return replace(query, low=max(key, query.low or key), after=None)


def _next_key(key: str, descending: bool) -> str:
    """A bound that leaves out this key, and no other printable one."""
    if not descending:
        return key + "\x01"
    lowered = chr(max(ord(key[-1]) - 1, 0))
    return key[:-1] + lowered + _LAST_CHARACTER
