"""Reads the journal. A revision may be compressed, so only `read_revisions` gives its values."""

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from typing import cast

from storewright.content.documents.paths import DocPath
from storewright.core.journal.records import (
    ChangeHeader,
    Revision,
    RevisionFacts,
    change_shelf,
    header_in,
    revision_in,
    revision_key,
    revisions_of,
    stored_revision_in,
)
from storewright.core.packing import unpack
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json, encode
from storewright.storage.records import DocumentStore, Record, get, scan


@frozen
class Span:
    """What an unbroken run of one set's revisions did to a document. None is no document."""

    before: Json | None
    after: Json | None
    published: bool
    is_purged: bool = False


async def read_revisions(view: View, wanted: Sequence[tuple[DocPath, int]]) -> list[Revision | None]:
    """These revisions, in at most two round trips. None where there is no such revision."""
    records = await view.fetch(revision_key(view.space, path, rev) for path, rev in wanted)
    base_keys = {
        record.key: revision_key(view.space, path, record.data["base"])
        for (path, _), record in zip(wanted, records, strict=True)
        if record and "base" in record.data
    }
    distinct = list(dict.fromkeys(base_keys.values()))
    base_texts = {base.key: _text_of(base) for base in await view.fetch(distinct) if base}
    return [
        _whole(record, base_texts[base_keys[record.key]] if record.key in base_keys else b"")
        if record
        else None
        for record in records
    ]


def _text_of(base: Record) -> bytes | None:
    """None if it has just been purged."""
    if "packed" in base.data:
        return unpack(base.data["packed"])
    # It was fetched before it was compressed.
    return None if base.data["values"] is None else encode(base.data["values"])


def _whole(record: Record, base_text: bytes | None) -> Revision:
    if "packed" not in record.data:
        return cast(Revision, record.data)
    revision = stored_revision_in(record).copy()
    packed = revision.pop("packed")
    revision.pop("base", None)
    revision["values"] = None if base_text is None else json.loads(unpack(packed, base_text))
    return cast(Revision, revision)


async def find_revision(view: View, path: DocPath, rev: int) -> Revision | None:
    return (await read_revisions(view, [(path, rev)]))[0]


async def values_at(view: View, path: DocPath, rev: int) -> Json:
    revision = await find_revision(view, path, rev)
    if revision and "purged" in revision:
        raise ApiError("not_found", f"Version {rev} of {path} has been purged, and cannot be brought back.")
    if revision is None or revision["values"] is None:
        raise ApiError("not_found", f"{path} has no version {rev}.")
    return revision["values"]


async def recent_revisions(
    view: View, path: DocPath, limit: int, at_once: int = 1
) -> AsyncIterator[Revision]:
    """The document's last revisions, newest first, read `at_once` at a time as they are asked for."""
    newest = await view.latest_rev(path)
    numbers = range(newest, max(0, newest - limit), -1)
    for start in range(0, len(numbers), at_once):
        wanted = [(path, rev) for rev in numbers[start : start + at_once]]
        for revision in filter(None, await read_revisions(view, wanted)):
            yield revision


async def find_header(view: View, change_id: str) -> ChangeHeader | None:
    record = await view.record(change_shelf(view.space.store_id).key(change_id))
    return header_in(record) if record else None


async def start_of(view: View, change_id: str) -> float:
    """When a change began. A store's creation is no listed change, and comes before everything."""
    header = await find_header(view, change_id)
    return header["at"] if header else 0


async def time_of(view: View, revision: RevisionFacts) -> float:
    """When a revision was saved or, for one with no time of its own, when its change began."""
    return revision.get("at") or await start_of(view, revision["changeId"])


async def find_change(documents: DocumentStore, store_id: str, change_id: str) -> Record:
    header = await get(documents, change_shelf(store_id).key(change_id))
    if header is None:
        raise ApiError(
            "not_found", f'There is no change "{change_id}" in this store. listChanges shows them.'
        )
    return header


async def revisions_by_path(
    documents: DocumentStore, space: Space, change_id: str
) -> dict[DocPath, list[int]]:
    revisions: dict[DocPath, list[int]] = defaultdict(list)
    async for record in scan(documents, revisions_of(space, change_id)):
        revision = revision_in(record)
        revisions[DocPath.stored(revision["path"])].append(revision["rev"])
    return revisions


async def spans_of(view: View, path: DocPath, revisions: list[int]) -> list[Span]:
    """The spans of these revisions, oldest first. Someone else's revision in between starts a new one."""
    ours = set(revisions)
    befores = [rev - 1 for rev in revisions if rev - 1 not in ours]
    afters = [rev for rev in revisions if rev + 1 not in ours]
    found = await read_revisions(view, [(path, rev) for rev in befores + afters])
    return [
        Span(before["values"] if before else None, after["values"], after["published"], "purged" in after)
        for before, after in zip(found[: len(befores)], found[len(befores) :], strict=True)
        if after
    ]
