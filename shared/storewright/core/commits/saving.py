"""The records that save a draft."""

import time

from storewright.content.documents.paths import DocPath
from storewright.content.fields.search import index_terms
from storewright.core.commits.draft import Draft, published_base, rebase
from storewright.core.commits.former_addresses import Departures
from storewright.core.commits.indexing import index_fields
from storewright.core.commits.locales import grave_note, keep_general_equal
from storewright.core.commits.slugs import slug_writes
from storewright.core.commits.use_index import index_writes
from storewright.core.stock.renames import stock_writes
from storewright.jsontext import Json
from storewright.storage.records import Delete, Put, Write


async def document_writes(draft: Draft) -> list[Write]:
    """The staged documents, with their slugs, indexes and revisions."""
    await draft.prepare(draft.changed)
    writes = await slug_writes(draft, draft.changed)
    for path, values in draft.changed.items():
        rev = await draft.rev(path)
        writes += await _replacing(draft, path, values, rev)
        writes += await _search_entry(draft, path, values) if path.is_content else []
        writes += await index_writes(draft, path, values)
        writes.append(draft.change.revision(path, rev, values))
    return writes


async def all_writes(draft: Draft) -> list[Write]:
    """Everything that saves the draft as part of its change."""
    if not draft.changed:
        return list(draft.also)
    await keep_general_equal(draft)
    departures = await Departures.of(draft, draft.changed)
    draft.changed |= dict.fromkeys(await departures.outdated_retirements())
    writes = [*await document_writes(draft), *await departures.writes(), *draft.also]
    writes += await stock_writes(draft, draft.changed)
    writes += draft.change.opening(await draft.record(draft.change.key))
    if draft.space.env == "demo":
        for path, values in draft.changed.items():
            writes += await rebase(draft, path, await published_base(draft, path), values)
    else:
        writes.append(Put(draft.space.stamp, {"at": time.time()}, await draft.record(draft.space.stamp)))
    return writes


async def _replacing(draft: Draft, path: DocPath, values: Json | None, rev: int) -> list[Write]:
    old, grave = await draft.fetch([draft.space.document(path), draft.space.grave(path)])
    if values is None:
        assert old
        return [
            Delete(old),
            Put(draft.space.grave(path), {"rev": rev} | await grave_note(draft, path), grave),
        ]
    data = {"rev": rev, "values": values, "created": old.data["created"] if old else time.time()}
    data["updated"] = time.time()
    put = Put(draft.space.document(path), data, old, fields=index_fields(data, path.folder))
    return [put, Delete(grave)] if grave else [put]


async def _search_entry(draft: Draft, path: DocPath, values: Json | None) -> list[Write]:
    key = draft.space.search_entry(path)
    old = await draft.record(key)
    if values is None:
        return [Delete(old)] if old else []
    return [Put(key, {}, old, terms=index_terms(values))]
