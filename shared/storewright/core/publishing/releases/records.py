"""A release as it is stored. Its documents are its pins, which have its id."""

from typing import NotRequired, TypedDict, cast

from storewright.api.contracts.history import Conflict
from storewright.api.contracts.releases import ReleaseStatus
from storewright.core.due.records import due_put
from storewright.core.jobs.records import Starter
from storewright.errors import ApiError
from storewright.storage.records import DocumentStore, Key, Put, Query, Record, Shelf, get, scan

DUE_KIND = "release"
KEPT_SECONDS = 90 * 24 * 3600


class Release(TypedDict):
    id: str
    status: ReleaseStatus
    by: Starter
    made: float
    at: float
    until: NotRequired[float]
    # When it is forgotten, with its pins.
    expires: float
    summary: str
    total: int
    force: bool
    changeId: str
    # Its publish changed the live site.
    hasChange: NotRequired[bool]
    problem: NotRequired[str]
    conflicts: NotRequired[list[Conflict]]
    needsAttention: NotRequired[bool]
    # Its taking back left something that had been changed since.
    isPartlyLive: NotRequired[bool]


def release_key(store_id: str, release_id: str) -> Key:
    return Shelf("releases", store_id).key(release_id)


def release_in(record: Record) -> Release:
    return cast(Release, record.data)


def next_time(release: Release) -> float | None:
    """When its next step is due. None once it has ended."""
    if release["status"] in ("scheduled", "publishing"):
        return release["at"]
    return release["until"] if release["status"] in ("live", "takingBack") else None


def release_put(store_id: str, release: Release, over: Record | None) -> Put:
    is_open = next_time(release) is not None or release.get("needsAttention")
    key = release_key(store_id, release["id"])
    return Put(key, dict(release), over, {"open": "yes"} if is_open else {}, expires=release["expires"])


def new_release_puts(store_id: str, release: Release) -> list[Put]:
    """Saves a release that is new to this store, and has the tick see to it."""
    puts = [release_put(store_id, release, None)]
    if (due := next_time(release)) is not None:
        puts.append(due_put(DUE_KIND, store_id, due, {}, release["id"]))
    return puts


async def find_release(documents: DocumentStore, store_id: str, release_id: str) -> Record:
    record = await get(documents, release_key(store_id, release_id))
    if record is None:
        raise ApiError("not_found", f'There is no release "{release_id}" in this store.')
    return record


async def releases_of(documents: DocumentStore, store_id: str, *, ended: bool = False) -> list[Release]:
    """Those that have a step to come or need attention or, with `ended`, all."""
    shelf = Shelf("releases", store_id)
    query = Query(shelf) if ended else Query(shelf, "open")
    return [release_in(record) async for record in scan(documents, query)]
