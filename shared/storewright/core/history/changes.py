"""The history: change sets, newest first, and what each one did."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from itertools import pairwise

from pydantic import Field

from storewright.api.contracts.route import ChangeId, StoreBody
from storewright.api.cursors import Cursors
from storewright.clock import iso_time
from storewright.content.documents.keys import list_index
from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call, Route, Routes
from storewright.core.commits.batches import action_of
from storewright.core.commits.diffs import shown_diff, top_keys
from storewright.core.journal import (
    Span,
    change_shelf,
    find_change,
    revision_key,
    revisions_of,
    spans_of,
)
from storewright.core.space import Space, View, missing_document
from storewright.jsontext import Json, size_of
from storewright.storage.records import Position, Query, Record, scan

_VERSIONS_SHOWN = 20
_PATHS_SHOWN = 10
_REVISIONS_AT_ONCE = 50


class ChangesBody(StoreBody):
    limit: int = Field(default=10, ge=1, le=25)
    cursor: str | None = None


class ChangeBody(StoreBody):
    change_id: ChangeId
    cursor: str | None = None


class VersionsBody(StoreBody):
    path: str
    cursor: str | None = None


async def list_changes(call: Call, body: ChangesBody) -> Json:
    await call.view(body).root()
    cursors = Cursors("changes")
    after = Position(*cursors.place(body.cursor, 2)) if body.cursor else None
    query = Query(change_shelf(body.store_id), "at", descending=True, after=after, limit=body.limit + 1)
    headers = await call.documents.query(query)

    async def summary(header: Record) -> Json:
        revisions = revisions_of(Space(body.store_id, header.data["env"]), header.key.id)
        some = await call.documents.query(replace(revisions, limit=_PATHS_SHOWN + 1))
        paths = list(dict.fromkeys(record.data["path"] for record in some[:_PATHS_SHOWN]))
        return _header(header) | {"paths": paths} | ({"morePaths": True} if len(some) > _PATHS_SHOWN else {})

    answer: Json = {"changes": await asyncio.gather(*map(summary, headers[: body.limit]))}
    return answer | ({"cursor": cursors.at(*headers[-2].position)} if len(headers) > body.limit else {})


async def read_change(call: Call, body: ChangeBody) -> Json:
    header = await find_change(call.documents, body.store_id, body.change_id)
    cursors = Cursors(body.change_id)
    last = cursors.place(body.cursor, 1)[0] if body.cursor else ""
    view = call.view(body, header.data["env"])
    documents: list[Json] = []
    answer = {"changes": [_header(header) | {"documents": documents}]}
    size = 0
    async for path, spans in _spans_after(view, body.change_id, last):
        document = _document(path, spans)
        size += size_of(document)
        if documents and size > MAX_READ_BYTES:
            return answer | {"cursor": cursors.at(documents[-1]["path"])}
        documents.append(document)
    return answer


async def _spans_after(view: View, change_id: str, last: str) -> AsyncIterator[tuple[DocPath, list[Span]]]:
    """What a change did to each document after the path `last`, in order, read as it is asked for."""
    # A revision's id is its path, a tab and digits, so this sorts after all of that path's.
    after = Position(change_id, f"{last}\t~") if last else None
    query = replace(revisions_of(view.space, change_id), after=after, limit=_REVISIONS_AT_ONCE)
    path = None
    revisions: list[int] = []
    async for record in scan(view.documents, query):
        following = DocPath.stored(record.data["path"])
        if path and following != path:
            yield path, await spans_of(view, path, revisions)
            revisions = []
        path = following
        revisions.append(record.data["rev"])
    if path:
        yield path, await spans_of(view, path, revisions)


async def list_versions(call: Call, body: VersionsBody) -> Json:
    """One document's revisions, newest first, each with its change and the keys that it touched."""
    view = call.view(body)
    path = await view.path(body.path)
    latest = await view.record(view.space.document(path)) or await view.record(view.space.grave(path))
    if latest is None:
        raise missing_document(path)
    cursors = Cursors("versions", str(path))
    below = list_index(cursors.place(body.cursor, 1)[0]) if body.cursor else None
    newest = min(below or latest.data["rev"], latest.data["rev"])
    oldest = max(1, newest - _VERSIONS_SHOWN + 1)
    records = await view.fetch(revision_key(view.space, path, rev) for rev in range(newest, oldest - 2, -1))
    pairs = [(new.data, old.data["values"] if old else None) for new, old in pairwise(records) if new]
    headers = await view.fetch(change_shelf(body.store_id).key(new["changeId"]) for new, _ in pairs)
    versions = [
        {"version": new["rev"], "action": action_of(old, new["values"])}
        | {"keys": top_keys(old, new["values"])}
        | (_header(header) if header else {})
        for (new, old), header in zip(pairs, headers, strict=True)
    ]
    answer = {"path": str(path), "versions": versions}
    return answer | ({"cursor": cursors.at(str(oldest - 1))} if oldest > 1 else {})


def _header(record: Record) -> Json:
    return {"changeId": record.key.id, **record.data, "at": iso_time(record.data["at"])}


def _document(path: DocPath, spans: list[Span]) -> Json:
    document: Json = {"path": str(path), "action": action_of(spans[0].before, spans[-1].after)}
    return document | shown_diff((span.before, span.after) for span in spans)


ROUTES: Routes = {
    "/admin/versions": Route(VersionsBody, "store.read", list_versions),
    "/project/changes/list": Route(ChangesBody, "store.read", list_changes),
    "/project/changes/read": Route(ChangeBody, "store.read", read_change),
}
