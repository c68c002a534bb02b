"""What a space has gained since a moment, from the journal, at a cost that follows how much that is.

A commit's revisions share one time, and times follow the order of commits, so cutting the journal at any
time gives a state that the space had. A revision of format 1 has no time: it counts from its change's start.
"""

import math
from collections.abc import AsyncIterator
from dataclasses import dataclass, field, replace

from storewright.content.documents.paths import DocPath
from storewright.content.fields.selection import sort_key
from storewright.core.journal.reading import revisions_by_path, start_of
from storewright.core.journal.records import (
    RevisionFacts,
    change_shelf,
    header_in,
    revision_in,
    revision_key,
    revisions_of,
    revisions_since,
)
from storewright.core.space import Space, View
from storewright.frozen import frozen
from storewright.storage.records import DocumentStore, Query, scan

# The change that made the store. It has revisions, and no header.
CREATION = "creation"
_AT_ONCE = 200


@frozen
class Moment:
    at: float
    # For the end of a change of format 1: its last revision of each document. Any higher one came later.
    last_revs: dict[DocPath, int] = field(default_factory=dict)


@dataclass
class Since:
    """A document's revisions after a moment."""

    first: int
    last: int
    # One of them was written straight to the live site.
    has_direct: bool = False


async def end_of(documents: DocumentStore, space: Space, change_id: str) -> Moment:
    """Just after a change's last commit."""
    view = View(documents, space)
    began = await start_of(view, change_id)
    newest_first = replace(revisions_since(space, began), descending=True, limit=10)
    while records := await documents.query(newest_first):
        for revision in map(revision_in, records):
            if revision["changeId"] == change_id:
                return Moment(revision["at"])
        newest_first = replace(newest_first, after=records[-1].position, limit=_AT_ONCE)
    return await _untimed_end_of(view, change_id, began)


async def _untimed_end_of(view: View, change_id: str, began: float) -> Moment:
    """A change of format 1 lasted at least until the start of each change whose revision it wrote over."""
    end = began
    revisions = await revisions_by_path(view.documents, view.space, change_id)
    wanted = [(path, rev - 1) for path, revs in revisions.items() for rev in revs if rev > 1]
    for start in range(0, len(wanted), _AT_ONCE):
        keys = [revision_key(view.space, path, rev) for path, rev in wanted[start : start + _AT_ONCE]]
        for record in filter(None, await view.documents.get_many(keys)):
            end = max(end, await start_of(view, revision_in(record)["changeId"]))
    return Moment(end, {path: max(revs) for path, revs in revisions.items()})


async def written_since(documents: DocumentStore, space: Space, moment: Moment) -> dict[DocPath, Since]:
    """Each document that has a revision after the moment. What is saved meanwhile is left out whole."""
    after = math.nextafter(moment.at, math.inf)
    found: dict[DocPath, Since] = {}

    def note(revision: RevisionFacts) -> None:
        rev = revision["rev"]
        since = found.setdefault(DocPath.stored(revision["path"]), Since(rev, rev))
        since.first = min(since.first, rev)
        since.last = max(since.last, rev)
        since.has_direct |= space.env == "prod" and not revision["published"]

    async for record in scan(documents, replace(revisions_since(space, after), descending=True)):
        note(revision_in(record))
    timed = set(found)
    async for change_id in _untimed_changes(documents, space, after):
        async for record in scan(documents, revisions_of(space, change_id)):
            note(revision_in(record))
    # A change of format 1 that began before the moment may have gone on writing after it.
    for path, rev in moment.last_revs.items():
        found.setdefault(path, Since(rev + 1, rev)).first = rev + 1
    untimed = [path for path in found if path not in timed]
    for start in range(0, len(untimed), _AT_ONCE):
        paths = untimed[start : start + _AT_ONCE]
        view = View(documents, space)
        await view.fetch(key(path) for path in paths for key in (space.document, space.deletion))
        for path in paths:
            found[path].last = await view.latest_rev(path)
    return {path: since for path, since in found.items() if since.first <= since.last}


async def _untimed_changes(documents: DocumentStore, space: Space, since: float) -> AsyncIterator[str]:
    """The space's changes of format 1 that began at this time or later."""
    query = Query(change_shelf(space.store_id), "at", low=str(sort_key(since)))
    if timed := await documents.query(replace(revisions_since(space, 0), limit=1)):
        # Its own change began a little earlier, and may be among them.
        query = replace(query, high=str(sort_key(revision_in(timed[0])["at"])))
    async for header in scan(documents, query):
        if header_in(header)["env"] == space.env:
            first = await _first_revision(documents, space, header.key.id)
            if first and "at" not in first:
                yield header.key.id


async def _first_revision(documents: DocumentStore, space: Space, change_id: str) -> RevisionFacts | None:
    records = await documents.query(replace(revisions_of(space, change_id), limit=1))
    return revision_in(records[0]) if records else None


async def is_all_since(documents: DocumentStore, space: Space, change_id: str, began: float) -> bool:
    """Whether no other change has written to the space since this one began."""
    first = await _first_revision(documents, space, change_id)
    if first is None or "at" not in first:
        return False
    own = await documents.count(revisions_of(space, change_id))
    return own == await documents.count(revisions_since(space, began))
