"""A space's head: the one record that names its latest commit, and the edition that visitors get."""

from typing import Literal, NotRequired, TypedDict, cast

from storewright.core.space import Space, missing_store
from storewright.ids import new_id
from storewright.storage.records import DocumentStore, Key, Put, Record, get, retrying

Which = Literal["live", "latest"]


class Point(TypedDict):
    """A space's documents just after one commit."""

    number: int
    # Random, so that no other history, such as a deleted store's, has the same point.
    token: str
    # How many records the commits up to here have changed, which says how far apart two points are.
    written: int


class Snapshot(TypedDict):
    """A blob that holds the catalogue at a point."""

    blob: str
    point: Point
    layout: str
    size: int
    crc32: int


class Head(TypedDict):
    latest: Point
    # The same as `latest`, unless a job holds the head.
    live: Point
    heldBy: NotRequired[str]
    # A catalogue of another lineage is thrown away: it may hold traces of what has been purged.
    lineage: str
    # Oldest first.
    snapshots: list[Snapshot]
    # The time of the latest commit's revisions.
    at: NotRequired[float]
    # When the last snapshot that a commit asked for is due.
    snapshotDue: NotRequired[float]


def head_key(space: Space) -> Key:
    return space.shelf("heads").key("documents")


def head_in(record: Record) -> Head:
    return cast(Head, record.data)


def head_put(space: Space, head: Head, over: Record | None) -> Put:
    return Put(head_key(space), dict(head), over)


def first_head(space: Space) -> Put:
    """The head of a space whose records are all there is to know: it has no log yet."""
    start = Point(number=0, token=new_id("pt"), written=0)
    return head_put(space, Head(latest=start, live=start, lineage=new_id("lin"), snapshots=[]), None)


async def read_head(documents: DocumentStore, space: Space) -> Record:
    """The head's record. A space of format 1, or one that has just been restored, is given one."""

    async def attempt() -> Record:
        if record := await get(documents, head_key(space)):
            return record
        root = await get(documents, space.document(space.root))
        if root is None:
            raise missing_store(space.store_id)
        # Every commit reads the root. In today's format it stops an older instance, which keeps no log.
        head, _ = await documents.commit([first_head(space), Put(root.key, root.data, root)])
        return head

    return await retrying(attempt)
