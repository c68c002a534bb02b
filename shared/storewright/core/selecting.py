"""Walks a folder in a selection's order, using the indexes as far as they go."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import NamedTuple

from storewright.content.selection import Selection, sort_key
from storewright.core.indexing import index_fields
from storewright.storage.records import DocumentStore, Position, Query, Record, Shelf, scan

# Up to this many matches of an equality filter are sorted here, instead of walking the order's index.
_FEW = 100


class Place(NamedTuple):
    """`value` is the sort key; it is empty for an entry that has none, and those come last, by id."""

    value: str
    id: str

    def precedes(self, other: "Place", descending: bool) -> bool:
        if not self.value or not other.value:
            return bool(self.value) or (not other.value and self.id < other.id)
        return self > other if descending else self < other


async def candidates(
    documents: DocumentStore, shelf: Shelf, selection: Selection, after: Place | None, batch: int
) -> AsyncIterator[tuple[Place, Record]]:
    """Every record that may match, in order. The caller applies the filter, and decides when to stop."""
    everything = Query(shelf, limit=batch)
    narrowed = _by_equality(everything, selection)
    if selection.order and narrowed.field:
        few = await documents.query(replace(narrowed, limit=_FEW + 1))
        if len(few) <= _FEW:
            for place, record in _sorted(few, selection.order, selection.descending):
                if not after or after.precedes(place, selection.descending):
                    yield place, record
            return
    if selection.order and (not after or after.value):
        ordered = _by_order(everything, selection)
        async for record in scan(documents, replace(ordered, after=after and Position(*after))):
            yield Place(*record.position), record
        is_bounded = ordered.low or ordered.high
        if is_bounded or await documents.count(ordered) == await documents.count(everything):
            return
        after = None
    async for record in scan(
        documents, replace(narrowed, after=after and Position(narrowed.low or "", after.id))
    ):
        if not selection.order or selection.order not in index_fields(record.data):
            yield Place("", record.key.id), record


def _by_equality(query: Query, selection: Selection) -> Query:
    for condition in selection.conditions:
        key = sort_key(condition.value)
        if condition.operator == "==" and key and "." not in condition.key and not condition.holds({}):
            return replace(query, field=condition.key, low=key, high=key)
    return query


def _by_order(query: Query, selection: Selection) -> Query:
    query = replace(query, field=selection.order, descending=selection.descending)
    for condition in selection.conditions:
        if condition.key == selection.order and not condition.holds({}):
            if condition.operator in (">", ">=", "=="):
                query = replace(query, low=sort_key(condition.value))
            if condition.operator in ("<", "<=", "=="):
                query = replace(query, high=sort_key(condition.value))
    return query


def _sorted(records: list[Record], order: str, descending: bool) -> list[tuple[Place, Record]]:
    placed = [(Place(index_fields(r.data).get(order, ""), r.key.id), r) for r in records]
    keyed = sorted((pair for pair in placed if pair[0].value), key=lambda pair: pair[0], reverse=descending)
    return keyed + [pair for pair in placed if not pair[0].value]
