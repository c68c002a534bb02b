"""Gives History's index fields to the records that lack them: format 1's, and a restored store's marks.

It runs when History is read. A store that lacks none pays for a few counts.
"""

import asyncio
from collections.abc import AsyncIterator
from functools import partial

from storewright.content.documents.paths import DocPath
from storewright.core.commits.unpublished import mark_writes, marks_by_changes
from storewright.core.commits.unpublished_work import holds
from storewright.core.comparison.past_change import spans_after
from storewright.core.journal.reading import read_revisions, revisions_by_path
from storewright.core.journal.records import UndoNote, change_shelf, header_in, header_put, revisions_of
from storewright.core.past.view import PastView
from storewright.core.space import Space, View
from storewright.core.stored import mark_in
from storewright.jsontext import same
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import DocumentStore, Key, Query, Write, in_halves, scan

_AT_ONCE = 50


async def bring_up_to_date(documents: DocumentStore, store_id: str) -> None:
    demo = Space(store_id, "demo")

    async def marks() -> None:
        async for keys in _lacking(documents, marks_by_changes(demo)):
            await in_halves(keys, lambda some: guarding(documents, partial(_index_marks, demo, list(some))))

    await asyncio.gather(index_headers(documents, store_id), marks())


async def index_headers(documents: DocumentStore, store_id: str) -> None:
    demo = Space(store_id, "demo")
    async for keys in _lacking(documents, Query(change_shelf(store_id), "maker")):
        await guarding(documents, partial(_index_headers, demo, keys))


async def _lacking(documents: DocumentStore, indexed: Query) -> AsyncIterator[list[Key]]:
    every = Query(indexed.shelf)
    before = await documents.count(every)
    found = await documents.count(indexed)
    # Counted on both sides, so that a job which adds or removes records meanwhile is no false alarm.
    if found >= before or found >= await documents.count(every):
        return
    known = {record.key.id async for record in scan(documents, indexed)}
    keys = [record.key async for record in scan(documents, every) if record.key.id not in known]
    for start in range(0, len(keys), _AT_ONCE):
        yield keys[start : start + _AT_ONCE]


async def _index_marks(space: Space, keys: list[Key], documents: GuardedStore) -> None:
    demo = View(documents, space)
    marks = {DocPath.stored(mark.key.id): mark_in(mark) for mark in await demo.fetch(keys) if mark}
    await demo.fetch(key(path) for path in marks for key in (space.document, space.deletion))
    await read_revisions(
        demo, [(path, await demo.latest_rev(path) - back) for path in marks for back in (0, 1)]
    )
    writes: list[Write] = []
    for path, mark in marks.items():
        writes += await mark_writes(demo, path, mark["base"], await demo.stored(path))
    await documents.commit(writes)


async def _index_headers(space: Space, keys: list[Key], documents: GuardedStore) -> None:
    view = View(documents, space)
    records = {record.key: record for record in await view.fetch(keys) if record}
    headers = {key: header_in(record).copy() for key, record in records.items()}
    for key, header in list(headers.items()):
        if "undoes" not in header or "undid" in header:
            continue
        header["undid"] = [header["undoes"]]
        if record := await view.record(key.shelf.key(header["undoes"])):
            records[record.key] = record
            undone = headers.setdefault(record.key, header_in(record).copy())
            past = View(documents.unguarded, Space(space.store_id, header["env"]))
            note = await _note_of(past, record.key.id, key.id, header["at"])
            undone["undos"] = sorted([*undone.get("undos", []), note], key=lambda each: each["at"])
    await documents.commit([header_put(key, header, records[key]) for key, header in headers.items()])


async def _note_of(view: View, undone_id: str, undo_id: str, at: float) -> UndoNote:
    """Format 1 did not keep whether an undo was whole, so this looks at what it left."""
    written = await revisions_by_path(view.documents, view.space, undo_id)
    whole = True
    async for path, spans in spans_after(view, undone_id, ""):
        reader = view.only([])
        if path in written:
            (revision,) = await read_revisions(reader, [(path, written[path][-1])])
            left = revision["values"] if revision else None
        else:
            left = await PastView(reader, at).values(path)
        if spans and not same(left, spans[0].before) and not holds(left, spans[-1].after, spans[0].before):
            whole = False
            break
    size = await view.documents.count(revisions_of(view.space, undone_id))
    return UndoNote(by=undo_id, at=at, whole=whole, revisions=size)
