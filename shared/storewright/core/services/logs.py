"""What each request to a service did, and the health of its routes."""

import time
from statistics import median_low

from pydantic import Field

from storewright.api.contracts.route import StoreBody
from storewright.api.contracts.services import ServiceId
from storewright.clock import iso_time
from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.core.calls import Call
from storewright.core.services.documents import find_service
from storewright.core.space import View
from storewright.ids import new_id
from storewright.jsontext import Json, size_of
from storewright.storage.records import Put, Query

_KEPT_SECONDS = 7 * 24 * 3600
_REQUESTS_READ = 100


class LogsBody(StoreBody):
    id: ServiceId
    failed_only: bool = False
    limit: int = Field(default=50, ge=1, le=500)


async def record_request(view: View, service_id: str, request: Json) -> None:
    """`request` has its route, version, status, ms and lines: never its query, headers or body."""
    # Newest first in the order by id, which needs no index.
    key = view.space.shelf("serviceLogs", service_id).key(new_id(f"{10**20 - time.time_ns():020d}"))
    terms = ["failed"] if _failed(request) else []
    put = Put(key, {"at": iso_time(), **request}, terms=terms, expires=time.time() + _KEPT_SECONDS)
    await view.documents.commit([put])


async def read_logs(call: Call, body: LogsBody) -> Json:
    view = call.view(body)
    service, shelf = await find_service(view, body.id), view.space.shelf("serviceLogs", body.id)

    async def latest(*terms: str) -> list[Json]:
        records = await call.documents.query(Query(shelf, terms=terms, limit=_REQUESTS_READ))
        return [record.data for record in records]

    requests = await latest()
    routes = [f"{route['method']} {route['path']}" for route in service["routes"]]
    health = [_health(route, [each for each in requests if each["route"] == route]) for route in routes]
    lines: list[Json] = []
    room = MAX_READ_BYTES - size_of(health)
    for request in await latest("failed") if body.failed_only else requests:
        about = {key: request[key] for key in ("at", "route", "version", "status")}
        for line in reversed(request["lines"]):
            room -= size_of(about | line) + 1
            if room < 0 or len(lines) == body.limit:
                return {"lines": lines[::-1], "olderLeftOut": True, "health": health}
            lines.append(about | line)
    return {"lines": lines[::-1], "health": health}


def _failed(request: Json) -> bool:
    return bool(request["status"] >= 500)


def _health(route: str, requests: list[Json]) -> Json:
    failed = [request for request in requests if _failed(request)]
    health: Json = {"route": route, "requests": len(requests), "failed": len(failed)}
    if requests:
        times = [request["ms"] for request in requests]
        health |= {"medianMs": median_low(times), "slowestMs": max(times)}
        health |= {"lastAt": requests[0]["at"], "lastStatus": requests[0]["status"]}
    return health | ({"lastFailedAt": failed[0]["at"]} if failed else {})
