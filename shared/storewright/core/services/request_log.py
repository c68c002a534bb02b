"""The log of the requests that a service has answered, which is kept for a week."""

import time
from typing import cast

from storewright.content.services.records import LoggedRequest
from storewright.core.space import View
from storewright.ids import new_id
from storewright.storage.records import Put, Query

_KEPT_SECONDS = 7 * 24 * 3600
_REQUESTS_READ = 100


def has_failed(request: LoggedRequest) -> bool:
    return request["status"] >= 500


async def record_request(view: View, service_id: str, request: LoggedRequest) -> None:
    # Newest first in the order by id, which needs no index.
    key = view.space.shelf("serviceLogs", service_id).key(new_id(f"{10**20 - time.time_ns():020d}"))
    terms = ["failed"] if has_failed(request) else []
    await view.documents.commit([Put(key, dict(request), terms=terms, expires=time.time() + _KEPT_SECONDS)])


async def latest_requests(view: View, service_id: str, failed_only: bool = False) -> list[LoggedRequest]:
    """Gives the service's latest requests, the newest first."""
    shelf = view.space.shelf("serviceLogs", service_id)
    terms = ("failed",) if failed_only else ()
    records = await view.documents.query(Query(shelf, terms=terms, limit=_REQUESTS_READ))
    return [cast(LoggedRequest, record.data) for record in records]
