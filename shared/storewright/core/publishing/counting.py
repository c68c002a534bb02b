"""Counts the documents that wait to be published."""

from collections.abc import Iterable

from storewright.api.contracts import history as routes
from storewright.api.contracts.history import UnpublishedCount
from storewright.api.contracts.route import StoreBody
from storewright.core.calls import Call, implements
from storewright.core.jobs.records import Job, running_jobs
from storewright.core.space import Space
from storewright.storage.records import DocumentStore, Query


@implements(routes.COUNT_UNPUBLISHED)
async def count(call: Call, body: StoreBody) -> UnpublishedCount:
    running = await running_jobs(call.documents, body.store_id)
    return {"total": await count_unpublished(call.documents, body.store_id, running)}


async def count_unpublished(documents: DocumentStore, store_id: str, running: Iterable[Job]) -> int:
    marks = await documents.count(Query(Space(store_id, "demo").shelf("unpublished")))
    # An unfinished edition has moved marks, and nothing on the live site.
    cleared: int = sum(job["state"].get("marksCleared", 0) for job in running)
    return max(0, marks + cleared)
