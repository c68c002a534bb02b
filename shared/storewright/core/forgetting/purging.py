"""Carries out a purge that has been confirmed. Each step may be repeated, so due work can finish it.

A revision's record stays, without its values, so that history keeps its shape and its numbers.
"""

import re
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import cast

from storewright.api.contracts.route import Written
from storewright.content.documents.paths import DocPath
from storewright.content.files.names import file_url
from storewright.core.backups.spools import end_backups
from storewright.core.calls import Call
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.kept_writes import SCRIPT
from storewright.core.commits.receipts import purged_receipt
from storewright.core.due.records import Due
from storewright.core.editions.appending import commit_logged
from storewright.core.editions.pins import review_shelf
from storewright.core.files.upload_start import STAGING, UPLOADS
from storewright.core.forgetting.job_records import remove_job_records
from storewright.core.forgetting.pinned import purge_pinned
from storewright.core.forgetting.purge_plans import Purge, is_present
from storewright.core.forgetting.titles import remove_titles
from storewright.core.forgetting.unnamed_blobs import Place, namings, remove_unnamed
from storewright.core.journal.change_set import ChangeSet
from storewright.core.journal.records import revision_key, revision_put
from storewright.core.space import Space, View
from storewright.ids import new_id
from storewright.jsontext import as_text
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import (
    Delete,
    DocumentStore,
    Put,
    Query,
    Record,
    Shelf,
    Write,
    get,
    in_halves,
    retrying,
    scan,
)
from storewright.storage.scrubbing import scrub

_REVISIONS_AT_ONCE = 50
_SCANNED_AT_ONCE = 300
_BLOBS_AT_ONCE = 20
_PICTURES_AT_ONCE = 5


async def handle(call: Call, due: Due) -> None:
    await carry_out(call, due.store_id, cast(Purge, due.args), due.now)


async def carry_out(call: Call, store_id: str, purge: Purge, now: float) -> None:
    spaces: dict[Space, dict[DocPath, int]] = {}
    for document in purge["documents"]:
        spaces.setdefault(Space(store_id, document["env"]), {})[DocPath.stored(document["path"])] = document[
            "rev"
        ]
    for space, revs in spaces.items():
        await _delete_leftovers(call, space, DocPath.stored(purge["path"]), revs)
    for space, revs in spaces.items():
        for path, rev in revs.items():
            await _empty_revisions(call.documents, space, path, rev)
            await remove_titles(call.documents, space, path)
            await guarding(call.documents, partial(_remove_quoting_records, space, path))
            if path.is_content:
                await _remove_former_slugs(call.documents, space, path)
    await _remove_answers(call, store_id, purge)
    await purge_pinned(call.documents, store_id, {document["path"] for document in purge["documents"]})
    for space in spaces:
        await call.catalogues.save_snapshot(space, rebuild=True)
    await end_backups(call.documents, call.blobs, store_id)
    await _remove_blobs(call, store_id, set(purge["blobs"]), now)
    await scrub(call.documents)


async def _delete_leftovers(call: Call, space: Space, main: DocPath, revs: dict[DocPath, int]) -> None:
    """Deletes the translations or variants that outlasted it, unless it has been brought back."""

    async def plan(draft: Draft) -> Written:
        if not await is_present(draft, main):
            for path, rev in revs.items():
                if (document := await draft.document(path)) and document["rev"] == rev:
                    await draft.stage(path, None)
        return {}

    await commit(call, ChangeSet(new_id("chg"), space, call.caller, "purge"), plan, is_whole_change=False)


async def _empty_revisions(documents: DocumentStore, space: Space, path: DocPath, rev: int) -> None:
    """Empties those up to the deletion, which is `rev` or, for a leftover, the next one."""
    records = await documents.get_many([revision_key(space, path, rev), revision_key(space, path, rev + 1)])
    deletions = [each.data["rev"] for each in records if each and each.data.get("values", {}) is None]

    async def empty(newest: int) -> None:
        numbers = range(newest, max(0, newest - _REVISIONS_AT_ONCE), -1)
        records = await documents.get_many([revision_key(space, path, number) for number in numbers])
        if puts := [_emptied(record) for record in records if record and "purged" not in record.data]:
            await in_halves(puts, documents.commit)

    # Newest first, since a compressed revision is read with an older one.
    for newest in range(min(deletions, default=0), 0, -_REVISIONS_AT_ONCE):
        await retrying(partial(empty, newest))


def _emptied(record: Record) -> Put:
    revision = {key: value for key, value in record.data.items() if key not in ("packed", "base")}
    if revision["path"].startswith("files/") and (revision["values"] or {}).get("permanent"):
        revision["wasPermanent"] = True
    return revision_put(record.key, {**revision, "values": None, "purged": True}, record)


async def _remove_quoting_records(space: Space, path: DocPath, documents: GuardedStore) -> None:
    """Its mark, which outlasts a deletion made in prod, what it was imported with, and format 1's indexes."""
    view = View(documents, space)
    kinds = ("importedValues", "search", "uses")
    keys = [space.unpublished(path), *(space.shelf(kind).key(str(path)) for kind in kinds)]
    records = [record for record in await view.fetch(keys) if record]
    if records and not await view.document(path) and not await view.in_env("prod").document(path):
        await documents.commit([Delete(record) for record in records])


async def _remove_former_slugs(documents: DocumentStore, space: Space, path: DocPath) -> None:
    async def remove(record: Record, guarded: GuardedStore) -> None:
        if (current := await get(guarded, record.key)) and current.data.get("entry") == path.id:
            await commit_logged(guarded, space, [Delete(current)])

    shelf = space.former_slug(path.locale, path.collection, "").shelf
    async for record in scan(documents, Query(shelf, limit=_SCANNED_AT_ONCE)):
        if record.data.get("entry") == path.id:
            await guarding(documents, partial(remove, record))


async def _remove_answers(call: Call, store_id: str, purge: Purge) -> None:
    """The saved answers that name it, and so may quote it: of writes, rehearsals, uploads and jobs."""
    paths = [DocPath.stored(document["path"]) for document in purge["documents"]]
    names = {*map(str, paths), *(file_url(path) for path in paths if not path.is_content)}
    naming = re.compile(f"(?:{'|'.join(re.escape(as_text(name)[1:-1]) for name in names)})(?![\\w-])")

    async def quoting(shelf: Shelf, key: str = "answer") -> AsyncIterator[Record]:
        async for record in scan(call.documents, Query(shelf, limit=_SCANNED_AT_ONCE)):
            is_ours = record.data.get("storeId", store_id) == store_id
            if is_ours and naming.search(as_text(record.data.get(key))):
                yield record

    async def rewrite(record: Record, write: Callable[[Record], Write]) -> None:
        async def attempt() -> None:
            if current := await get(call.documents, record.key):
                await call.documents.commit([write(current)])

        await retrying(attempt)

    for space in Space.both(store_id):
        async for receipt in quoting(space.shelf("receipts")):
            await rewrite(receipt, purged_receipt)
        async for rehearsal in quoting(space.shelf("rehearsals"), "writes"):
            await rewrite(rehearsal, Delete)
        # What a script returned or logged may quote anything.
        async for run in scan(call.documents, Query(space.shelf("rehearsals")).starting_with(SCRIPT)):
            await rewrite(run, Delete)
    # A review's reasons quote titles, and the log that it is checked by is gone.
    async for review in scan(call.documents, Query(review_shelf(store_id), limit=_SCANNED_AT_ONCE)):
        await rewrite(review, Delete)
    # Any picture may show it.
    async for pictures in scan(
        call.documents, Query(Shelf("reviewPictures", store_id), limit=_PICTURES_AT_ONCE)
    ):
        await rewrite(pictures, Delete)
    await remove_job_records(call.documents, store_id, naming)
    if purge["path"].startswith("files/"):
        async for upload in quoting(UPLOADS):
            await call.blobs.delete(f"{STAGING}/{upload.key.id}")
            await rewrite(upload, Delete)


async def _remove_blobs(call: Call, store_id: str, blobs: set[str], now: float) -> None:
    if blobs:
        async for naming in namings(call.documents, store_id, Place()):
            blobs.discard(naming.blob)
    unnamed = sorted(blobs)
    for start in range(0, len(unnamed), _BLOBS_AT_ONCE):
        await remove_unnamed(call, store_id, unnamed[start : start + _BLOBS_AT_ONCE], now)
