"""Counts the documents that wait to be published."""

from collections.abc import Iterable

from storewright.core.jobs.records import Job
from storewright.core.space import Space
from storewright.storage.records import DocumentStore, Query


async def count_unpublished(documents: DocumentStore, store_id: str, running: Iterable[Job]) -> int:
    marks = await documents.count(Query(Space(store_id, "demo").shelf("unpublished")))
    # An unfinished edition has moved marks, and nothing on the live site.
    cleared: int = sum(job["state"].get("marksCleared", 0) for job in running)
    return max(0, marks + cleared)
