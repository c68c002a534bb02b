"""The changes that may pass History's filters, newest first, from the narrowest index that there is.

No query has a composite index, so whoever takes these checks each against the other filters.
"""

import math
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, field, replace

from storewright.content.documents.paths import DocPath
from storewright.content.fields.selection import sort_key
from storewright.core.history.states import named_by_marks
from storewright.core.journal.records import (
    change_fields,
    change_shelf,
    header_in,
    maker_field,
    revision_in,
    revision_key,
)
from storewright.core.space import Space, View
from storewright.storage.records import Position, Query, Record

_MAX_AT_ONCE = 200
_REVISIONS_AT_ONCE = 12


def place_of(header: Record) -> Position:
    return Position(change_fields(header.data)["at"], header.key.id)


async def in_index(
    demo: View, name: str, prefix: str, after: Position | None, at_once: int
) -> AsyncIterator[Record]:
    place = Position(prefix + after.value, after.id) if after else None
    query = Query(change_shelf(demo.space.store_id), name, descending=True, after=place, limit=at_once)
    if prefix:
        query = query.starting_with(prefix)
    while True:
        records = await demo.documents.query(query)
        for record in records:
            demo.remember(record)
            yield record
        if len(records) < query.limit:
            return
        query = replace(query, after=records[-1].position, limit=min(2 * query.limit, _MAX_AT_ONCE))


def made_by(
    demo: View, subject: str | None, via: str | None, after: Position | None, at_once: int
) -> AsyncIterator[Record]:
    return in_index(demo, *maker_field(subject, via), after, at_once)


async def after_last_live_write(demo: View) -> Position | None:
    """No change that began later than this is live. None where only format 1 has written the live site."""
    journal = Space(demo.space.store_id, "prod").shelf("journal")
    last = await demo.documents.query(Query(journal, "at", descending=True, limit=1))
    # A header's time is taken a moment after its first revisions'.
    return Position(str(sort_key(last[0].data["at"] + 1)), "-") if last else None


async def maybe_unpublished(
    demo: View, latest: AsyncIterator[Record], at_once: int, unfinished: Iterable[str]
) -> AsyncIterator[Record]:
    """The first of `latest`, which fill the page where much is unpublished, and then what the marks name."""
    last = None
    for _ in range(at_once):
        if (last := await anext(latest, None)) is None:
            return
        yield last
    assert last
    shelf = change_shelf(demo.space.store_id)
    found: dict[str, Record] = {}
    wanted = await named_by_marks(demo) | set(unfinished)
    while wanted:
        records = [record for record in await demo.fetch(map(shelf.key, wanted)) if record]
        found |= {record.key.id: record for record in records}
        # Undoing an undo makes the first change unpublished again.
        wanted = {each for record in records for each in header_in(record).get("undid", ())} - found.keys()
    for record in sorted(found.values(), key=place_of, reverse=True):
        if place_of(record) < place_of(last):
            yield record


@dataclass
class _Walk:
    """Down one document's revisions."""

    space: Space
    path: DocPath
    # The newest revision that has not been read.
    rev: int
    # No change of an unread revision began after this.
    reached: float = math.inf
    read: list[tuple[int, Position]] = field(default_factory=list)


@dataclass
class EntryChanges:
    """The changes to a document, or to an entry in all its languages, in both environments."""

    demo: View
    walks: list[_Walk]

    @classmethod
    async def of(cls, demo: View, paths: list[DocPath], resumed: list[int]) -> "EntryChanges":
        walks = [_Walk(space, path, 0) for space in Space.both(demo.space.store_id) for path in paths]
        await demo.fetch(
            key(walk.path) for walk in walks for key in (walk.space.document, walk.space.deletion)
        )
        for number, walk in enumerate(walks):
            records = await demo.fetch([walk.space.document(walk.path), walk.space.deletion(walk.path)])
            walk.rev = max((record.data["rev"] for record in records if record), default=0)
            if len(resumed) == len(walks):
                walk.rev = min(walk.rev, resumed[number])
        return cls(demo, walks)

    def resumption(self, after: Position) -> list[int]:
        """Where each document's revisions go on, for the page that follows this place."""
        return [
            max((rev for rev, place in walk.read if place < after), default=walk.rev) for walk in self.walks
        ]

    async def newest_first(self, after: Position | None) -> AsyncIterator[Record]:
        waiting: dict[Position, Record] = {}
        while True:
            unread = [walk for walk in self.walks if walk.rev > 0]
            furthest = max(unread, key=lambda walk: walk.reached, default=None)
            for place in sorted(waiting, reverse=True):
                if furthest and header_in(waiting[place])["at"] < furthest.reached:
                    break
                after = place
                yield waiting.pop(place)
            if furthest is None:
                return
            found = await self._read(furthest)
            waiting |= {place: header for place, header in found.items() if after is None or place < after}

    async def _read(self, walk: _Walk) -> dict[Position, Record]:
        numbers = range(walk.rev, max(0, walk.rev - _REVISIONS_AT_ONCE), -1)
        records = await self.demo.documents.get_many(
            [revision_key(walk.space, walk.path, n) for n in numbers]
        )
        revisions = [revision_in(record) for record in records if record]
        shelf = change_shelf(walk.space.store_id)
        headers = await self.demo.fetch(shelf.key(revision["changeId"]) for revision in revisions)
        walk.rev = numbers[-1] - 1
        found = {}
        for revision, header in zip(revisions, headers, strict=True):
            # A revision of format 1 has no time, so all of those are read before any is placed.
            walk.reached = revision.get("at", walk.reached)
            if header:
                found[place_of(header)] = header
                walk.read.append((revision["rev"], place_of(header)))
        return found
