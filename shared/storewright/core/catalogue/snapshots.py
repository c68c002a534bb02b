"""Snapshots: a catalogue's file as a blob, so that a new instance need not read every record."""

import asyncio
import logging
import time
import zlib
from collections.abc import AsyncIterator
from contextlib import closing

from storewright.core.catalogue.copy import Copy
from storewright.core.catalogue.indexes import LAYOUT
from storewright.core.catalogue.scratch import ScratchFile
from storewright.core.editions.head import Head, Point, Snapshot, head_in, head_put, read_head
from storewright.core.editions.log import trim
from storewright.core.editions.pins import earliest_pinned
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.storage.blobs import BlobStore
from storewright.storage.records import DocumentStore, retrying

# The one before stays, for instances that are loading it, and for the live site while a job ends.
_KEPT = 2
_PIECE_BYTES = 4 * 2**20
_log = logging.getLogger(__name__)


def snapshot_folder(space: Space) -> str:
    """No store's id starts with an underscore, so this is in no store's folder of files."""
    return f"_catalogues/{space.store_id}/{space.env}"


def distance(one: Point, other: Point) -> int:
    return abs(one["written"] - other["written"])


def nearest(head: Head, point: Point) -> Snapshot | None:
    usable = [snapshot for snapshot in reversed(head["snapshots"]) if snapshot["layout"] == LAYOUT]
    return min(usable, key=lambda snapshot: distance(snapshot["point"], point), default=None)


async def load(documents: DocumentStore, blobs: BlobStore, space: Space, snapshot: Snapshot) -> Copy | None:
    """The snapshot's copy; None if it is lost, damaged or out of reach."""
    file = ScratchFile()
    checksum = 0
    try:
        with file.path.open("wb") as target:
            async for piece in blobs.stream(snapshot["blob"], 0, snapshot["size"]):
                checksum = zlib.crc32(piece, checksum)
                await asyncio.to_thread(target.write, piece)
    except (OSError, ApiError) as error:
        _log.warning("The snapshot %s cannot be read: %r", snapshot["blob"], error)
        return None
    if checksum != snapshot["crc32"]:
        _log.warning("The snapshot %s is damaged.", snapshot["blob"])
        return None
    copy = Copy(documents, space, file, snapshot["point"])
    copy.allow_readers()
    return copy


def compacted(copy: Copy) -> ScratchFile:
    """A file of its own, with no free pages. The copy must not move meanwhile."""
    file = ScratchFile()
    with closing(copy.file.connect()) as db:
        db.execute("VACUUM INTO ?", (str(file.path),))
    return file


async def upload(blobs: BlobStore, space: Space, file: ScratchFile, point: Point) -> Snapshot:
    # Names sort by time, so whatever a killed upload left is deleted with the snapshots of its day.
    name = f"{snapshot_folder(space)}/{new_id(f'{time.time_ns():020d}')}"
    snapshot = Snapshot(blob=name, point=point, layout=LAYOUT, size=file.path.stat().st_size, crc32=0)

    async def pieces() -> AsyncIterator[bytes]:
        with file.path.open("rb") as source:
            while piece := await asyncio.to_thread(source.read, _PIECE_BYTES):
                snapshot["crc32"] = zlib.crc32(piece, snapshot["crc32"])
                yield piece

    await blobs.put_stream(name, snapshot["size"], pieces())
    return snapshot


async def adopt(
    documents: DocumentStore, blobs: BlobStore, space: Space, snapshot: Snapshot, lineage: str | None
) -> None:
    """Names the snapshot in the head, and deletes what it outdates. With no `lineage`, it starts one."""

    async def attempt() -> Head | None:
        record = await read_head(documents, space)
        head = head_in(record).copy()
        if lineage is None:
            head["lineage"] = new_id("lin")
            head["snapshots"] = [snapshot]
        elif lineage != head["lineage"] or any(_is_newer(each, snapshot) for each in head["snapshots"]):
            return None
        else:
            elsewhere = [each for each in head["snapshots"] if each["point"] != snapshot["point"]]
            head["snapshots"] = [*elsewhere, snapshot][-_KEPT:]
        await documents.commit([head_put(space, head, record)])
        return head

    try:
        head = await retrying(attempt)
    except ApiError as error:
        if error.code == "not_found":
            await blobs.delete(snapshot["blob"])
        raise
    if head is None:
        await blobs.delete(snapshot["blob"])
        return
    oldest = head["snapshots"][0]
    await blobs.delete_folder(snapshot_folder(space), before=oldest["blob"].rpartition("/")[2])
    if lineage is None or len(head["snapshots"]) == _KEPT:
        # A new lineage must forget what was purged, even if that ends the open reviews.
        pinned = [] if lineage is None else await earliest_pinned(documents, space)
        await trim(documents, space, min(oldest["point"]["number"], head["live"]["number"], *pinned))


def _is_newer(one: Snapshot, other: Snapshot) -> bool:
    return one["blob"] > other["blob"] or one["point"]["number"] > other["point"]["number"]
