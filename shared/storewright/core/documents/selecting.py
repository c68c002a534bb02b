"""Walks a folder in a selection's order, using the indexes as far as they go."""

from collections.abc import AsyncIterator
from dataclasses import replace

from storewright.content.documents.moments import moment_of
from storewright.content.documents.spelling import spellings
from storewright.content.fields.selection import Condition, Selection, sort_key, text_key
from storewright.core.commits.indexing import index_fields
from storewright.core.documents.price_index import ensure_prices_indexed
from storewright.core.documents.time_order import Place, in_order, keys_around, place_of
from storewright.storage.records import DocumentStore, Position, Query, Record, Shelf, scan

__all__ = ["Place", "candidates"]

# Up to this many matches of an equality filter are sorted here, instead of walking the order's index.
_FEW = 100


async def candidates(
    documents: DocumentStore, shelf: Shelf, selection: Selection, after: Place | None, batch: int
) -> AsyncIterator[tuple[Place, Record]]:
    """Every record that may match, in order. The caller applies the filter, and decides when to stop."""
    await ensure_prices_indexed(documents, shelf, selection)
    everything = Query(shelf, limit=batch)
    equal = _by_equality(everything, selection)
    # Only the records under a single index key come in the order of their ids.
    narrowed = equal[0] if len(equal) == 1 and equal[0].low == equal[0].high else everything
    if equal and (selection.order or narrowed is everything):
        few = [record for query in equal for record in await documents.query(replace(query, limit=_FEW + 1))]
        if len(few) <= _FEW:
            for place, record in _sorted(few, shelf, selection):
                if not after or after.precedes(place, selection.descending):
                    yield place, record
            return
    if selection.order and (not after or after.value):
        ordered = _by_order(everything, selection)
        async for place, record in in_order(documents, ordered, selection.zone, after):
            yield place, record
        is_bounded = ordered.low or ordered.high
        if is_bounded or await documents.count(ordered) == await documents.count(everything):
            return
        after = None
    start = Position(narrowed.low or "", after.id) if after else None
    async for record in scan(documents, replace(narrowed, after=start)):
        if not selection.order or selection.order not in index_fields(record.data, shelf.scope):
            yield Place("", record.key.id), record


def _index_ranges(condition: Condition, selection: Selection) -> list[tuple[str, str]]:
    """Where the index may hold a value that equals the condition's, however that was written."""
    value = condition.value
    if (moment := moment_of(value, selection.zone)) and (around := keys_around(f"s{moment.date()}")):
        return [around]
    keys = set(map(text_key, spellings(value))) if isinstance(value, str) else {sort_key(value)}
    return [(key, key) for key in sorted(filter(None, keys))]


def _by_equality(query: Query, selection: Selection) -> list[Query]:
    """Queries that between them find every match; none if no condition can use an index."""
    for condition in selection.conditions:
        is_indexed = condition.operator == "==" and "." not in condition.key and not condition.holds({})
        if is_indexed and (ranges := _index_ranges(condition, selection)):
            return [replace(query, field=condition.key, low=low, high=high) for low, high in ranges]
    return []


def _by_order(query: Query, selection: Selection) -> Query:
    query = replace(query, field=selection.order, descending=selection.descending)
    for condition in selection.conditions:
        is_indexed = condition.key == selection.order and not condition.holds({})
        if is_indexed and (ranges := _index_ranges(condition, selection)):
            if condition.operator in (">", ">=", "=="):
                query = replace(query, low=ranges[0][0])
            if condition.operator in ("<", "<=", "=="):
                query = replace(query, high=ranges[-1][1])
    return query


def _sorted(records: list[Record], shelf: Shelf, selection: Selection) -> list[tuple[Place, Record]]:
    order = selection.order or ""
    placed = []
    for record in sorted(records, key=lambda record: record.key.id):
        index_key = index_fields(record.data, shelf.scope).get(order, "")
        placed.append((place_of(index_key, record.key.id, selection.zone), record))
    keyed = [pair for pair in placed if pair[0].value]
    keyed.sort(key=lambda pair: pair[0], reverse=selection.descending)
    return keyed + [pair for pair in placed if not pair[0].value]
