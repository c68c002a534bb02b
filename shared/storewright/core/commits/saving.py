"""The records that save a draft."""

import time

from storewright.content.documents.paths import DocPath
from storewright.core.commits.draft import Draft
from storewright.core.commits.entry_deletion import entry_remains
from storewright.core.commits.revisions import revision_writes
from storewright.core.commits.slugs import slug_writes
from storewright.core.commits.unpublished import mark_writes, published_base
from storewright.core.due.records import due_put
from storewright.core.stored import Deletion, StoredDocument, document_in
from storewright.jsontext import Json
from storewright.storage.records import Delete, Put, Write

# A document that is edited this often does not wait for the hourly compression of history.
_REVISIONS_A_COMPRESSION = 16


async def document_writes(draft: Draft) -> list[Write]:
    """The staged documents, with their slugs, indexes and revisions. Raises if two would share an address."""
    await draft.prepare(draft.changed)
    writes = await slug_writes(draft, draft.changed) if draft.claims_slugs else []
    is_much_edited = False
    outlasted: set[DocPath] = set()
    for path, values in draft.changed.items():
        rev = await draft.rev(path)
        is_much_edited |= rev % _REVISIONS_A_COMPRESSION == 0
        if values is None:
            if path.is_content and await entry_remains(draft, path):
                outlasted.add(path)
            writes += await _deleting(draft, path, rev, is_outlasted=path in outlasted)
        else:
            writes += await _storing(draft, path, values, rev)
    writes += await revision_writes(draft, outlasted)
    if is_much_edited:
        writes.append(due_put("compression", draft.space.store_id, time.time(), {}))
    return writes


async def change_writes(draft: Draft) -> list[Write]:
    """The change set's header, with demo's marks for publishing."""
    writes: list[Write] = [*draft.change.opening(await draft.record(draft.change.key))]
    if draft.space.env == "demo":
        for path, values in draft.changed.items():
            base = draft.bases[path] if path in draft.bases else await published_base(draft, path)
            writes += await mark_writes(draft, path, base, values, draft.change.id)
    return writes


async def _deleting(draft: Draft, path: DocPath, rev: int, *, is_outlasted: bool) -> list[Write]:
    old, earlier_deletion = await draft.fetch([draft.space.document(path), draft.space.deletion(path)])
    assert old
    deletion = Deletion(rev=rev)
    if is_outlasted:
        deletion["entryRemains"] = True
    return [Delete(old), Put(draft.space.deletion(path), dict(deletion), earlier_deletion)]


async def _storing(draft: Draft, path: DocPath, values: Json, rev: int) -> list[Write]:
    old, deletion = await draft.fetch([draft.space.document(path), draft.space.deletion(path)])
    created = document_in(old)["created"] if old else time.time()
    data = dict(StoredDocument(rev=rev, values=values, created=created, updated=time.time()))
    put = Put(draft.space.document(path), data, old)
    return [put, Delete(deletion)] if deletion else [put]
