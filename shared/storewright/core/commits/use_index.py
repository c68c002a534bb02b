"""An index from each thing to the documents that name it. Every commit keeps it in step.

It is derived, so no backup holds it. A store that lacks it gets it when it is first asked.
"""

from collections.abc import AsyncIterator, Collection
from dataclasses import replace
from functools import partial
from typing import NotRequired, TypedDict, cast

from storewright.content.documents.paths import DocPath
from storewright.content.guards.uses import Thing, named_by
from storewright.core.space import Space, View
from storewright.core.stored import document_in
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.storage.records import (
    Delete,
    DocumentStore,
    Key,
    Put,
    Query,
    Record,
    Write,
    get,
    retrying,
    scan,
)

# Stands for the terms of a document that names too many things to index; every lookup also asks for it.
_OVERFLOW = "*"
_MAX_TERMS = 200
_PAGE = 100
_FIRST_PAGE = 10


class _BuildProgress(TypedDict):
    """The stored record of how far the index has been built."""

    done: bool
    # The folder and the id of the last document that was indexed.
    after: NotRequired[list[str]]


def entry_key(space: Space, path: DocPath) -> Key:
    return space.shelf("uses").key(str(path))


def complete(space: Space) -> Put:
    """The record which says that a new store's index holds all of its documents."""
    return Put(_progress_key(space), dict(_BuildProgress(done=True)))


async def index_writes(view: View, path: DocPath, values: Json | None) -> list[Write]:
    key = entry_key(view.space, path)
    old = await view.record(key)
    terms = _terms(named_by(path, values))
    if not terms:
        return [Delete(old)] if old else []
    put = _put(key, terms, old)
    return [] if old and old.data == put.data else [put]


async def candidates(documents: DocumentStore, space: Space, thing: Thing) -> AsyncIterator[DocPath]:
    """Every stored document that names the thing, and perhaps a few that do not. Call `build` first."""
    query = Query(space.shelf("uses"), terms=(*_terms([thing]), _OVERFLOW), limit=_FIRST_PAGE)
    async for entry in scan_from_few(documents, query):
        yield DocPath.stored(entry.key.id)


async def scan_from_few(documents: DocumentStore, query: Query) -> AsyncIterator[Record]:
    """Every match: first the query's own few, within which most callers stop, and then larger pages."""
    first = await documents.query(query)
    for record in first:
        yield record
    if len(first) == query.limit:
        async for record in scan(documents, replace(query, after=first[-1].position, limit=_PAGE)):
            yield record


async def is_built(view: View) -> bool:
    progress = await view.record(_progress_key(view.space))
    return progress is not None and _progress_in(progress)["done"]


async def build(documents: DocumentStore, space: Space) -> None:
    """Indexes what was stored before there was an index. If it is interrupted, it goes on from there."""
    while not await retrying(partial(_build_more, documents, space)):
        pass


def path_of(record: Record) -> DocPath:
    """The path of a record on one of the documents' shelves."""
    return DocPath(record.key.shelf.scope.split("/", 2)[2], record.key.id)


async def _build_more(documents: DocumentStore, space: Space) -> bool:
    progress = await get(documents, _progress_key(space))
    if progress and _progress_in(progress)["done"]:
        return True
    after = space.document(DocPath(*_progress_in(progress)["after"])) if progress else None
    records = await documents.below(space.shelf("documents"), after, _PAGE)
    paths = [path_of(record) for record in records]
    entries = await documents.get_many([entry_key(space, path) for path in paths])
    writes: list[Write] = []
    for path, record, entry in zip(paths, records, entries, strict=True):
        # An entry that is there already came from a commit, and is no older than this reading.
        if entry is None and (terms := _terms(named_by(path, document_in(record)["values"]))):
            writes.append(_put(entry_key(space, path), terms, None))
    state = _BuildProgress(done=not paths)
    if paths:
        state["after"] = [paths[-1].folder, paths[-1].id]
    await documents.commit([*writes, Put(_progress_key(space), dict(state), progress)])
    return not paths


def _progress_in(record: Record) -> _BuildProgress:
    return cast(_BuildProgress, record.data)


def _progress_key(space: Space) -> Key:
    return space.shelf("stamps").key("uses")


def _put(key: Key, terms: list[str], over: Record | None) -> Put:
    return Put(key, {"of": digest(terms)[:16]}, over, terms=terms)


def _terms(things: Collection[Thing]) -> list[str]:
    """The things as digests: a name can be long, and Firestore counts each term in a commit's size."""
    return [_OVERFLOW] if len(things) > _MAX_TERMS else sorted({digest(each.term)[:12] for each in things})
