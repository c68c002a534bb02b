"""What an unfinished job keeps beside its record: its plan, and what its batches noted for its end."""

import time
from collections.abc import AsyncIterator
from typing import Any

from storewright.content.documents.paths import DocPath
from storewright.core.jobs.records import Job
from storewright.ids import new_id
from storewright.jsontext import Json
from storewright.storage.records import Delete, DocumentStore, Key, Put, Query, Shelf, retrying, scan

_PLANNED_A_PAGE = 2000
_READ_AT_ONCE = 20
# They are deleted when the job ends. This is for a kill just then.
_KEPT_SECONDS = 90 * 24 * 3600


def part_key(job: Job, name: str) -> Key:
    return _shelf(job).key(name)


def part_expiry() -> float:
    return time.time() + _KEPT_SECONDS


def note_put(job: Job, topic: str, data: Json) -> Put:
    """A note of the batch that starts where the job now is."""
    return Put(part_key(job, f"{topic}/{job['done']:010d}"), data, expires=part_expiry())


async def notes(documents: DocumentStore, job: Job, topic: str) -> AsyncIterator[Json]:
    """Oldest first."""
    async for record in scan(documents, Query(_shelf(job), limit=_READ_AT_ONCE).starting_with(f"{topic}/")):
        yield record.data


async def save_planned(documents: DocumentStore, job: Job, planned: dict[DocPath, Any]) -> str:
    """Gives the name that they are saved under. It is a new one, since two runners may both be planning."""
    name = new_id("plan")
    items = list(planned.items())
    for start in range(0, len(items), _PLANNED_A_PAGE):
        page = {"documents": [[str(path), item] for path, item in items[start : start + _PLANNED_A_PAGE]]}
        await documents.commit([Put(part_key(job, f"{name}/{start:010d}"), page, expires=part_expiry())])
    return name


async def load_planned(documents: DocumentStore, job: Job, name: str) -> dict[DocPath, Any]:
    return {
        DocPath.stored(path): item
        async for page in notes(documents, job, name)
        for path, item in page["documents"]
    }


async def delete_parts(documents: DocumentStore, job: Job) -> None:
    async def delete_some() -> bool:
        records = await documents.query(Query(_shelf(job), limit=_READ_AT_ONCE))
        if records:
            await documents.commit([Delete(record) for record in records])
        return len(records) == _READ_AT_ONCE

    while await retrying(delete_some):
        pass


def _shelf(job: Job) -> Shelf:
    return Shelf("jobParts", f"{job['storeId']}/{job['nonce']}")
