"""Keeps a commit from naming a blob that is being removed, or has been.

Blobs are named by their content, so saving bytes that are there already does nothing, and they may then go
before the commit. Whoever removes a blob therefore saves a `Removal` first, and only then asks whether a
revision names it. A commit that came before that record is found, and one that comes after it sees it.
"""

import time
from typing import TypedDict, cast

from storewright.core.commits.draft import Draft
from storewright.ids import digest
from storewright.storage.blobs import BlobRemoved, BlobStore
from storewright.storage.records import Contended, Key, Record, Shelf


class Removal(TypedDict):
    # Until then the blob may go at any moment.
    until: float


def removal_key(store_id: str, blob: str) -> Key:
    return Shelf("blobRemovals", store_id).key(digest(blob))


def removal_in(record: Record) -> Removal:
    return cast(Removal, record.data)


async def require_blobs(draft: Draft, blobs: BlobStore) -> None:
    store_id = draft.space.store_id
    files = [values for path, values in draft.changed.items() if values and path.folder == "files"]
    named = {file["blob"] for file in files if "blob" in file}
    removals = await draft.fetch(removal_key(store_id, blob) for blob in named)
    for blob, removal in zip(named, removals, strict=True):
        if removal is None:
            continue
        if removal_in(removal)["until"] > time.time():
            raise Contended
        if await blobs.facts(f"{store_id}/{blob}") is None:
            raise BlobRemoved
